//! Warnings about maps that are placed in the world.

use super::Checker;
use crate::property::{actor, map};
use crate::{Area, Name, Neighbour, Position, Problem, Subject, Walls};

impl Checker<'_> {
    pub(super) fn check_world(&mut self) {
        let content = self.content;
        for (name, own) in content.maps().iter() {
            if own.properties.own(&map::WORLD).is_some() && own.world_area().is_none() {
                self.report(
                    Problem::error,
                    &Subject::Map(name.clone()),
                    map::WORLD.name,
                    "World must be in whole cells".to_owned(),
                );
            }
        }
        let placed: Vec<_> = content.placed_maps().collect();
        for (index, (name, area)) in placed.iter().enumerate() {
            if let Some((other, _)) = placed[..index]
                .iter()
                .find(|(_, other)| !other.intersection(*area).is_empty())
            {
                let message =
                    format!("it overlaps {other} in the world, so the two are not joined");
                self.report(
                    Problem::warning,
                    &Subject::Map(Name::clone(name)),
                    map::WORLD.name,
                    message,
                );
            }
            for neighbour in content.neighbours(name) {
                self.check_edge(name, &neighbour);
            }
        }
    }

    /// Nothing can be done to an actor from across an edge.
    fn check_edge(&mut self, name: &Name, neighbour: &Neighbour) {
        let content = self.content;
        let Some(other) = content.maps().get(&neighbour.name) else {
            return;
        };
        let walls = std::cell::LazyCell::new(|| Walls::of(other, &crate::Resolver::new(content)));
        let is_way_in = |at: Position| {
            let beyond = at.step(neighbour.side);
            neighbour.area.contains(beyond) && !walls.contain(beyond - neighbour.area.origin)
        };
        for (key, _) in content.actors_on(name) {
            let Some(traits) = content.actor(key).map(|own| self.resolver.traits(own)) else {
                continue;
            };
            let is_dealt_with = traits.is_door()
                || traits.get(&actor::PUSHABLE)
                || traits.get(&actor::HOSTILE) && traits.get(&actor::MOVEMENT) == "still";
            let area = traits.footprint().map_or(Area::default(), |(_, area)| area);
            if is_dealt_with && area.positions().any(is_way_in) {
                let message = format!(
                    "it stands on the edge, so it bars the way in from {}, and cannot be reached from there. Move it a cell in",
                    neighbour.name
                );
                self.report(
                    Problem::warning,
                    &Subject::Actor(key),
                    actor::X.name,
                    message,
                );
            }
        }
    }
}
