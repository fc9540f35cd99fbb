//! Joining maps: at their edges, and by doors.

use std::sync::Arc;

use super::{EditError, Transaction};
use crate::property::{actor, map};
use crate::{
    ActorKey, Animation, Direction, Map, Name, Portal, Position, Properties, Resolver, Subject,
    Surface, Value, Walls, fold,
};

impl Transaction<'_> {
    /// Gives a map its `World`.
    pub fn place_map(&mut self, name: &Name, corner: Position) -> Result<(), EditError> {
        let place = Value::Pair([corner.x.into(), corner.y.into()]);
        self.set_property(&Subject::Map(name.clone()), map::WORLD.name, Some(place))
    }

    /// Adds a Portal on each of two cells, which leads to the floor beside the other. A cell in a wall is freed.
    pub fn add_door(&mut self, ends: [(Name, Position); 2]) -> Result<[ActorKey; 2], EditError> {
        if ends[0] == ends[1] {
            return Err("a door needs two different cells".to_owned().into());
        }
        let sprites = [self.door_sprite(&ends[0])?, self.door_sprite(&ends[1])?];
        for (map, at) in &ends {
            self.set_blocking(map, &[*at], false)?;
        }
        let mut add = |(map, at): &(Name, Position),
                       (other, exit): &(Name, Position),
                       sprite: Option<Name>| {
            let mut door = Properties::new(actor::ALL);
            door.set(
                actor::UNIQUE_NAME.name,
                Value::Text(format!("Door to {other}")),
            );
            door.set_place(map, *at);
            if let Some(sprite) = sprite {
                door.set(
                    actor::SPRITE.name,
                    Value::Animation(Animation::new([sprite.as_str()])),
                );
            }
            door.set(
                actor::PORTAL.name,
                Value::Portal(Portal::new(other.as_str(), self.doorstep(other, *exit))),
            );
            self.add_actor(door)
        };
        let [first, second] = sprites;
        Ok([
            add(&ends[0], &ends[1], first)?,
            add(&ends[1], &ends[0], second)?,
        ])
    }

    /// The game's image of a door for a cell in a wall, and of stairs for one on the floor, unless either is painted
    /// there already. It refuses a cell that nobody could step out of.
    fn door_sprite(&self, (name, at): &(Name, Position)) -> Result<Option<Name>, EditError> {
        let (content, map) = (self.content(), Arc::new(self.map(name)?.clone()));
        let walls = Walls::of(&map, &Resolver::new(content));
        if !Direction::ALL
            .iter()
            .any(|way| is_floor(&map, &walls, at.step(*way)))
        {
            return Err(format!(
                "{name} has no floor beside {at}, so nobody could reach a door there"
            )
            .into());
        }
        let mut tiles = (map.layers().iter())
            .filter(|layer| layer.is_drawn_in_play())
            .filter_map(|layer| map.tile(layer.cells().get(*at)));
        if tiles.any(|tile| is_named_for(tile, "door") || is_named_for(tile, "stair")) {
            return Ok(None);
        }
        let word = if walls.contain(*at) { "door" } else { "stair" };
        let named = content
            .images()
            .names()
            .filter(|image| is_named_for(image, word));
        Ok(named
            .min_by_key(|image| (!fold(image).contains("down"), image.len()))
            .cloned())
    }

    /// The free cell beside a door that is nearest to the middle of its map, or else the door's own.
    fn doorstep(&self, name: &str, door: Position) -> Position {
        let content = self.content();
        let Some(map) = content.maps().get(name) else {
            return door;
        };
        let walls = Walls::of(map, &Resolver::new(content));
        let actors = content.actors_on(name);
        let is_free = |at: &Position| {
            is_floor(map, &walls, *at) && actors.iter().all(|(_, taken)| taken != at)
        };
        let last = map.size().area().last();
        let from_middle = |at: &Position| (2 * at.x - last.x).pow(2) + (2 * at.y - last.y).pow(2);
        Direction::ALL
            .map(|way| door.step(way))
            .into_iter()
            .filter(is_free)
            .min_by_key(from_middle)
            .unwrap_or(door)
    }
}

fn is_floor(map: &Map, walls: &Walls, at: Position) -> bool {
    map.size().contains(at) && !walls.contain(at) && !map.is_beyond_plan(at)
}

/// Whether a name has the word in it, as `trapdoor_2` has "door" and `outdoor_grass` has not.
fn is_named_for(name: &str, word: &str) -> bool {
    let places = ["indoor", "outdoor", "upstairs"];
    fold(name)
        .split(|letter: char| !letter.is_alphabetic())
        .any(|part| part.contains(word) && !places.iter().any(|place| part.starts_with(place)))
}
