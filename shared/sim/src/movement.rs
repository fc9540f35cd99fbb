//! Steps on the grid, four ways, by hand or by auto-walk.

use std::collections::HashSet;

use dungeon_content::{Area, Direction, Position};
use pathfinding::directed::astar::astar;

use crate::state::Motion;
use crate::world::ActorIndex;
use crate::{Action, Event, Game};

impl Game {
    /// One tick of the leader: a press is answered on the tick on which it arrives, if the leader is free.
    pub(crate) fn move_leader(&mut self) {
        let leader = self.leader();
        // A bump only keeps a held direction from repeating: a fresh press cuts it short.
        if self.state.controls.buffered.is_some() {
            self.actor_mut(leader)
                .motion
                .take_if(|motion| !motion.is_step);
        }
        if self.actor(leader).motion.is_none() {
            let controls = &mut self.state.controls;
            let pressed = controls.buffered.take().map(|(action, _)| action);
            let steered = || {
                controls
                    .route
                    .pop()
                    .or(controls.held.last().copied())
                    .map(Action::Move)
            };
            match pressed.or_else(steered) {
                Some(Action::Move(direction)) => self.attempt_step(direction),
                Some(Action::Confirm) => {
                    self.interact_with(self.area_ahead(self.actor(leader).facing))
                }
                _ => {}
            }
        }

        let window = self.world.buffer_ticks;
        let buffered = &mut self.state.controls.buffered;
        *buffered = buffered
            .filter(|(_, age)| *age < window)
            .map(|(action, age)| (action, age + 1));
        let motion = &mut self.actor_mut(leader).motion;
        let advance = |motion: &mut Motion| {
            motion.ticks_done += 1;
            motion.ticks_done >= motion.ticks
        };
        if motion.take_if(advance).is_some_and(|ended| ended.is_step) {
            self.arrive();
        }
    }

    fn area_ahead(&self, direction: Direction) -> Area {
        let area = self.area(self.leader());
        Area::new(area.origin.step(direction), area.size)
    }

    fn attempt_step(&mut self, direction: Direction) {
        let ahead = self.area_ahead(direction);
        let blocker = self
            .actors_in(ahead)
            .into_iter()
            .any(|actor| self.blocks(actor));
        let is_step = !blocker && !self.is_walled(ahead);
        let ticks = if is_step {
            self.world.step_ticks
        } else {
            self.world.bump_ticks
        };
        let leader = self.actor_mut(self.leader());
        (leader.facing, leader.motion) = (
            direction,
            Some(Motion {
                is_step,
                ticks_done: 0,
                ticks,
            }),
        );
        if is_step {
            leader.position = ahead.origin;
            return;
        }
        self.state.controls.route.clear();
        if blocker {
            self.interact_with(ahead);
        }
    }

    fn is_walled(&self, area: Area) -> bool {
        let terrain = self.world.terrain(self.state.map);
        area.positions().any(|at| terrain.blocks(at))
    }

    pub(crate) fn blocks(&self, actor: ActorIndex) -> bool {
        let role = self.world.role(actor);
        role.is_blocking && !(role.is_door && self.actor(actor).is_open)
    }

    /// The other actors that overlap `area`, in the order of clicks: the one drawn in front comes first.
    pub(crate) fn actors_in(&self, area: Area) -> Vec<ActorIndex> {
        let overlaps = |actor: &ActorIndex| {
            *actor != self.leader() && !self.area(*actor).intersection(area).is_empty()
        };
        let mut actors: Vec<_> = self.actors_here().filter(overlaps).collect();
        actors.sort_by_key(|actor| {
            std::cmp::Reverse((
                self.world.role(*actor).z_index,
                self.area(*actor).last().y,
                actor.0,
            ))
        });
        actors
    }

    pub(crate) fn start_walk(&mut self, target: Position) {
        let route = self.route_to(target);
        if route.is_none() {
            self.events.push(Event::NoWay { target });
        }
        self.state.controls.buffered = None;
        self.state.controls.route = route.unwrap_or_default();
    }

    /// The steps to `target`, the first one last. On the way it avoids portals and Goals, which would end it.
    fn route_to(&self, target: Position) -> Option<Vec<Direction>> {
        let size = self.area(self.leader()).size;
        let at_target = self.actors_in(Area::new(target, size));
        let destinations: Vec<_> = at_target
            .iter()
            .filter(|actor| self.blocks(**actor))
            .map(|actor| self.area(*actor))
            .collect();
        let touches_destination = |at| {
            destinations
                .iter()
                .any(|area| !area.intersection(Area::new(at, size)).is_empty())
        };
        if destinations.is_empty() && self.is_walled(Area::new(target, size)) {
            return None;
        }

        let is_obstacle = |actor: &ActorIndex| {
            let role = self.world.role(*actor);
            *actor != self.leader()
                && !at_target.contains(actor)
                && (self.blocks(*actor) || role.is_goal || role.portal.is_some())
        };
        let bounds = self.world.terrain(self.state.map).map.size().area();
        let obstacles = self
            .actors_here()
            .filter(is_obstacle)
            .flat_map(|actor| self.area(actor).intersection(bounds).positions());
        let obstacles: HashSet<_> = obstacles.collect();
        let is_free = |at| {
            !self.is_walled(Area::new(at, size))
                && !Area::new(at, size)
                    .positions()
                    .any(|cell| obstacles.contains(&cell))
        };

        let neighbours = |at: &Position| {
            let next = Direction::ALL.map(|direction| at.step(direction));
            next.into_iter()
                .filter(|next| touches_destination(*next) || is_free(*next))
                .map(|next| (next, 1))
        };
        let distance = |at: &Position| at.x.abs_diff(target.x) + at.y.abs_diff(target.y);
        let (path, _) = astar(&self.position(), neighbours, distance, |at| {
            *at == target || touches_destination(*at)
        })?;
        let direction = |pair: &[Position]| {
            Direction::ALL
                .into_iter()
                .find(|direction| pair[0].step(*direction) == pair[1])
        };
        path.windows(2).rev().map(direction).collect()
    }
}
