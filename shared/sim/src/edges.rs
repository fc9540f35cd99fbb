//! Maps that are joined at their edges, and portals that keep the leader's place.

use dungeon_content::{Area, Direction, Position, Size};
use pathfinding::directed::astar::astar;

use crate::collections::OrderedMap;
use crate::role::Role;
use crate::state::{Motion, Walk};
use crate::world::{MapIndex, World};
use crate::{ActorId, Event, Game};

/// A cell of a map.
pub(crate) type Place = (MapIndex, Position);

/// The most cells that one walk over several maps looks at.
const MOST_LOOKED_AT: usize = 200_000;

impl World {
    /// The corner of `other` in the coordinates of `map`, if both are in the world.
    pub(crate) fn corner_of(&self, other: MapIndex, map: MapIndex) -> Option<Position> {
        if other == map {
            return Some(Position::ZERO);
        }
        Some(self.map(other).map.world_area()?.origin - self.map(map).map.world_area()?.origin)
    }
}

impl Game {
    /// The cell of another map that lies at `at`, just off this one, unless it is a wall.
    pub(crate) fn across(&self, map: MapIndex, at: Position) -> Option<Place> {
        self.beyond(map, at)
            .filter(|(other, at)| !self.play_map(*other).blocks(*at))
    }

    /// Like [`Self::across`], but it may be a wall.
    pub(crate) fn beyond(&self, map: MapIndex, at: Position) -> Option<Place> {
        let mut neighbours = self.world.map(map).neighbours.iter();
        let (other, area) = neighbours.find(|(_, area)| area.contains(at))?;
        Some((*other, at - area.origin))
    }

    /// Where a portal leads one who stands `offset` from its corner.
    pub(crate) fn landing_of(&self, role: &Role, offset: Position) -> Option<Place> {
        let (map, corner) = role.portal?;
        let is_kept = role.keeps_offset && !self.play_map(map).blocks(corner + offset);
        Some((map, if is_kept { corner + offset } else { corner }))
    }

    /// Every cell that a portal can lead to.
    pub(crate) fn landings(&self, role: &Role) -> Vec<Place> {
        let offsets = if role.keeps_offset {
            role.size
        } else {
            Size::ONE
        };
        offsets
            .area()
            .positions()
            .filter_map(|offset| self.landing_of(role, offset))
            .collect()
    }

    /// Where a portal leads one who stands at `at`.
    pub(crate) fn landing(&self, portal: ActorId, at: Position) -> Option<Place> {
        let area = self.area(portal);
        let offset = if area.contains(at) {
            at - area.origin
        } else {
            Position::ZERO
        };
        self.landing_of(self.role(portal), offset)
    }

    /// Whether it keeps the party from coming in over an edge. One that moves by itself does not, since it stands still
    /// while the party is away, and could shut a map for good.
    pub(crate) fn bars_edge(&self, actor: ActorId) -> bool {
        self.blocks(actor) && self.role(actor).movement.is_none() && !self.party().contains(&actor)
    }

    /// Where a step that way puts the leader, if it leaves the map for another.
    fn crossing(&self, direction: Direction) -> Option<Place> {
        let area = self.area(self.leader());
        let offset = direction.offset();
        // A large leader goes over whole.
        let beyond = area.origin
            + Position::new(
                offset.x * area.size.width as i32,
                offset.y * area.size.height as i32,
            );
        let (map, at) = self.across(self.state.map, beyond)?;
        let landing = Area::new(at, area.size);
        let is_barred = landing.positions().any(|at| self.play_map(map).blocks(at))
            || self.actors_on(map).any(|actor| {
                self.bars_edge(actor) && !self.area(actor).intersection(landing).is_empty()
            });
        let is_at_edge = self
            .ahead(self.leader(), direction)
            .positions()
            .any(|at| !self.map().1.size().contains(at));
        (is_at_edge && !is_barred).then_some((map, at))
    }

    /// Starts a step off the map if there is a way in beyond, and says whether there was. The party is on the new map
    /// from the start of that step.
    pub(crate) fn cross_edge(&mut self, direction: Direction, ticks: u32) -> bool {
        let Some((map, at)) = self.crossing(direction) else {
            return false;
        };
        let shift = self
            .world
            .corner_of(self.state.map, map)
            .unwrap_or_default();
        let controls = self.state.controls.clone();
        self.events
            .extend([Event::Stepped, Event::Crossed { shift }]);
        self.travel(map, at);
        self.state.controls.visit = controls.visit.map(|cell| cell + shift);
        self.state.controls.walk = controls.walk.map(|walk| Walk {
            target: walk.target + shift,
            ..walk
        });
        for member in self.party().to_vec() {
            let member = self.actor_mut(member);
            member.facing = direction;
            member.motion = Some(Motion {
                is_step: true,
                ticks_done: 0,
                ticks,
            });
        }
        true
    }

    /// Where an actor is in the coordinates of the leader's map, if it is on that or elsewhere in the same world.
    pub(crate) fn seen_position(&self, actor: ActorId) -> Option<Position> {
        let actor = self.actor(actor);
        Some(actor.position + self.world.corner_of(actor.map?, self.state.map)?)
    }

    /// Like [`Self::plan`], for a way that leads over edges.
    pub(crate) fn plan_across(
        &self,
        walk: &Walk,
        target: Position,
        minds_movers: bool,
    ) -> Option<Vec<Direction>> {
        let here = self.state.map;
        if self.play_map(here).neighbours.is_empty() || self.area(self.leader()).size != Size::ONE {
            return None;
        }
        let seen = |(map, at): Place| at + self.world.corner_of(map, here).unwrap_or_default();
        let solid = walk.followed.filter(|followed| self.blocks(*followed));
        let is_solid = |(map, at): Place| {
            solid.is_some_and(|solid| {
                self.actor(solid).map == Some(map) && self.area(solid).contains(at)
            })
        };
        let mut obstacles = OrderedMap::default();
        let mut looked_at = 0;
        let mut step = |(map, from): Place, way: Direction| {
            let at = from.step(way);
            let onto = if self.play_map(map).map.size().contains(at) {
                (map, at)
            } else {
                self.across(map, at)?
            };
            let taken = obstacles.entry(onto.0).or_insert_with(|| {
                let target = target - seen((onto.0, Position::ZERO));
                self.obstacles(onto.0, solid, target, minds_movers && onto.0 == here)
            });
            looked_at += 1;
            let is_free = if is_solid(onto) {
                onto.0 == map
            } else {
                !self.play_map(onto.0).blocks(onto.1) && !taken.contains(&onto.1)
            };
            (is_free && looked_at < 4 * MOST_LOOKED_AT).then_some((onto, 1))
        };
        let (path, _) = astar(
            &(here, self.position()),
            |from| {
                Direction::ALL
                    .map(|way| step(*from, way))
                    .into_iter()
                    .flatten()
            },
            |place| seen(*place).distance(target),
            |place| seen(*place) == target || is_solid(*place),
        )?;
        let direction = |pair: &[Place]| {
            Direction::ALL
                .into_iter()
                .find(|way| seen(pair[0]).step(*way) == seen(pair[1]))
        };
        path.windows(2).rev().map(direction).collect()
    }
}
