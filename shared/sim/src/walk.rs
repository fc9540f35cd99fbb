//! Auto-walk. It goes round whatever moves into its way, and waits only while there is no way round.

use dungeon_content::conditions::movement;
use dungeon_content::{Area, Direction, Position};
use pathfinding::directed::astar::astar;

use crate::collections::OrderedSet;
use crate::state::Walk;
use crate::world::MapIndex;
use crate::{ActorId, Event, Game};

impl Game {
    /// A click on an actor that blocks means that actor, wherever it goes.
    pub(crate) fn start_walk(&mut self, target: Position) {
        let game = &*self;
        let beyond = game
            .across(game.state.map, target)
            .into_iter()
            .flat_map(|(map, at)| {
                game.actors_on(map)
                    .filter(move |actor| game.area(*actor).contains(at))
            });
        let followed = self
            .actors_in(Area::between(target, target))
            .into_iter()
            .chain(beyond)
            .find(|actor| self.blocks(*actor));
        self.start_walk_after(target, followed);
    }

    pub(crate) fn start_walk_after(&mut self, target: Position, followed: Option<ActorId>) {
        let walk = Walk {
            target,
            followed,
            route: Vec::new(),
            waited: 0,
        };
        self.state.controls.visit = None;
        let has_way = self.plan(&walk, false).is_some();
        if !has_way {
            self.events.push(Event::NoWay { target });
        }
        self.state.controls.buffered = None;
        self.state.controls.walk = has_way.then_some(walk);
    }

    /// `None` while it waits, and once it has ended.
    pub(crate) fn next_walk_step(&mut self) -> Option<Direction> {
        let mut walk = self.state.controls.walk.take().filter(|walk| {
            walk.followed
                .is_none_or(|followed| self.seen_position(followed).is_some())
        })?;
        let is_obstructed = |direction: &Direction| {
            self.actors_in(self.ahead(self.leader(), *direction))
                .into_iter()
                .any(|actor| self.blocks(actor) && Some(actor) != walk.followed)
        };
        let followed_at = walk
            .followed
            .and_then(|followed| self.seen_position(followed));
        let has_moved = followed_at.is_some_and(|at| std::mem::replace(&mut walk.target, at) != at);
        if has_moved || walk.route.last().is_none_or(is_obstructed) {
            match self.plan(&walk, true) {
                Some(route) => (walk.route, walk.waited) = (route, 0),
                None if walk.waited < self.count(&movement::PATIENCE) => {
                    self.state.controls.walk = Some(Walk {
                        waited: walk.waited + 1,
                        route: Vec::new(),
                        ..walk
                    });
                    return None;
                }
                None => {
                    self.events.push(Event::NoWay {
                        target: walk.target,
                    });
                    return None;
                }
            }
        }
        let step = walk.route.pop();
        self.state.controls.walk = (!walk.route.is_empty()).then_some(walk);
        step
    }

    /// The steps of a walk, the first one last. On the way it avoids portals and Goals, which would end it.
    pub(crate) fn plan(&self, walk: &Walk, minds_movers: bool) -> Option<Vec<Direction>> {
        let target = walk
            .followed
            .and_then(|followed| self.seen_position(followed))
            .unwrap_or(walk.target);
        let is_here = walk
            .followed
            .is_none_or(|followed| self.actor(followed).map == Some(self.state.map));
        let within = is_here
            .then(|| self.plan_within(walk, target, minds_movers))
            .flatten();
        within.or_else(|| self.plan_across(walk, target, minds_movers))
    }

    /// The cells of a map that a walk to `target` there keeps off.
    pub(crate) fn obstacles(
        &self,
        map: MapIndex,
        solid: Option<ActorId>,
        target: Position,
        minds_movers: bool,
    ) -> OrderedSet<Position> {
        let is_obstacle = |actor: &ActorId| {
            let role = self.role(*actor);
            let is_at_target = self.area(*actor).contains(target);
            let blocks = self.blocks(*actor) && (minds_movers || role.movement.is_none());
            !self.party().contains(actor)
                && Some(*actor) != solid
                && (blocks || !is_at_target && (role.is_goal || role.portal.is_some()))
        };
        let bounds = self.play_map(map).map.size().area();
        self.actors_on(map)
            .filter(is_obstacle)
            .flat_map(|actor| self.area(actor).intersection(bounds).positions())
            .collect()
    }

    fn plan_within(
        &self,
        walk: &Walk,
        target: Position,
        minds_movers: bool,
    ) -> Option<Vec<Direction>> {
        let size = self.area(self.leader()).size;
        let solid = walk.followed.filter(|followed| self.blocks(*followed));

        let touches_followed = |at| {
            solid.is_some_and(|followed| {
                !self
                    .area(followed)
                    .intersection(Area::new(at, size))
                    .is_empty()
            })
        };
        if solid.is_none() && self.is_walled(Area::new(target, size)) {
            return None;
        }
        let obstacles = self.obstacles(self.state.map, solid, target, minds_movers);
        let is_free = |at| {
            touches_followed(at)
                || !self.is_walled(Area::new(at, size))
                    && !Area::new(at, size)
                        .positions()
                        .any(|cell| obstacles.contains(&cell))
        };
        route(self.position(), target, is_free, |at| {
            at == target || touches_followed(at)
        })
    }
}

/// The shortest steps from `from` to a cell that `is_end`, the first one last.
pub(crate) fn route(
    from: Position,
    towards: Position,
    is_free: impl Fn(Position) -> bool,
    is_end: impl Fn(Position) -> bool,
) -> Option<Vec<Direction>> {
    let neighbours = |at: &Position| {
        Direction::ALL
            .map(|direction| at.step(direction))
            .into_iter()
            .filter(|next| is_free(*next))
            .map(|next| (next, 1))
    };
    let (path, _) = astar(
        &from,
        neighbours,
        |at| at.distance(towards),
        |at| is_end(*at),
    )?;
    let direction = |pair: &[Position]| {
        Direction::ALL
            .into_iter()
            .find(|direction| pair[0].step(*direction) == pair[1])
    };
    path.windows(2).rev().map(direction).collect()
}
