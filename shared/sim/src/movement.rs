//! The party's steps on the grid, four ways, and what stands in their way.

use dungeon_content::conditions::movement;
use dungeon_content::{Area, Direction, Position};

use crate::state::Motion;
use crate::{Action, ActorId, Event, Game};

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
            let pressed = self
                .state
                .controls
                .buffered
                .take()
                .map(|(action, _)| action);
            let walked = pressed.is_none().then(|| self.next_walk_step()).flatten();
            let controls = &self.state.controls;
            let ends_click =
                walked.is_some() && controls.visit.is_some() && controls.walk.is_none();
            match pressed.or(walked.or(controls.held.last().copied()).map(Action::Move)) {
                Some(Action::Move(direction)) if ends_click => self.end_click(direction),
                Some(Action::Move(direction)) => self.attempt_step(direction),
                Some(Action::Confirm) => self.confirm(),
                _ if self.state.controls.walk.is_none()
                    && self.state.controls.visit.take() == Some(self.position()) =>
                {
                    self.events.push(Event::Tried(Action::Confirm));
                    _ = self.interact_with(self.area(leader))
                }
                _ => {}
            }
        }

        let window = self.count(&movement::BUFFER_TICKS);
        let buffered = &mut self.state.controls.buffered;
        *buffered = buffered
            .filter(|(_, age)| *age < window)
            .map(|(action, age)| (action, age + 1));
        if self.actor_mut(leader).advance() {
            self.arrive();
        }
    }

    /// Interacts with what is ahead, or else with what is underfoot.
    pub(crate) fn confirm(&mut self) {
        let leader = self.leader();
        self.events.push(Event::Tried(Action::Confirm));
        _ = self.interact_with(self.ahead(leader, self.actor(leader).facing))
            || self.interact_with(self.area(leader));
    }

    /// The last step of a click's walk, unless something that is drawn over what blocks that step answers.
    pub(crate) fn end_click(&mut self, direction: Direction) {
        let leader = self.leader();
        self.actor_mut(leader).facing = direction;
        let told = self.events.len();
        match self.first_to_answer(self.over_blockers(self.ahead(leader, direction))) {
            Some(_) => self.events.insert(told, Event::Tried(Action::Confirm)),
            None => self.attempt_step(direction),
        }
    }

    pub(crate) fn ahead(&self, actor: ActorId, direction: Direction) -> Area {
        let area = self.area(actor);
        Area::new(area.origin.step(direction), area.size)
    }

    pub(crate) fn start_step(&mut self, actor: ActorId, direction: Direction, ticks: u32) {
        let actor = self.actor_mut(actor);
        actor.position = actor.position.step(direction);
        actor.facing = direction;
        actor.motion = Some(Motion {
            is_step: true,
            ticks_done: 0,
            ticks,
        });
    }

    pub(crate) fn attempt_step(&mut self, direction: Direction) {
        self.events.push(Event::Tried(Action::Move(direction)));
        let leader = self.leader();
        let ticks = self.count(&movement::STEP_TICKS);
        let ahead = self.ahead(leader, direction);
        if self.cross_edge(direction, ticks) {
            return;
        }
        self.change_places_if_cornered(direction, ticks);
        let blockers: Vec<_> = self
            .actors_in(ahead)
            .into_iter()
            .filter(|actor| self.blocks(*actor))
            .collect();
        let gives_way = |actor: &ActorId| {
            let role = self.role(*actor);
            role.is_pushable
                && !role.is_hostile
                && !self.is_locked(*actor)
                && self.is_free_for(*actor, self.ahead(*actor, direction))
                && !self
                    .actors_in(self.ahead(*actor, direction))
                    .into_iter()
                    .any(|loot| self.role(loot).is_pickup || self.role(loot).is_body_bag)
        };
        if self.is_walled(ahead) || !blockers.iter().all(gives_way) {
            let bump = Motion {
                is_step: false,
                ticks_done: 0,
                ticks: self.count(&movement::BUMP_TICKS),
            };
            self.actor_mut(leader).facing = direction;
            self.state.controls.walk = None;
            self.actor_mut(leader).motion = Some(bump);
            let is_answered = match blockers.is_empty() {
                true => self
                    .tiles_in(ahead)
                    .into_iter()
                    .any(|tile| self.start_interaction(tile)),
                false => self.first_to_answer(blockers).is_some(),
            };
            if !is_answered {
                self.events.push(Event::Bumped);
            }
            return;
        }
        for block in &blockers {
            self.start_step(*block, direction, ticks);
        }
        self.events.push(if blockers.is_empty() {
            Event::Stepped
        } else {
            Event::Pushed
        });
        self.step_party(direction, ticks);
    }

    /// Each follower steps to where the one before it stood.
    pub(crate) fn step_party(&mut self, direction: Direction, ticks: u32) {
        let leader = self.leader();
        let mut vacated = self.position();
        self.start_step(leader, direction, ticks);
        for place in 1..self.party().len() {
            let follower = self.party()[place];
            let from = self.actor(follower).position;
            if let Some(direction) = Direction::ALL
                .into_iter()
                .find(|direction| from.step(*direction) == vacated)
            {
                self.start_step(follower, direction, ticks);
            }
            vacated = from;
        }
    }

    /// So that a friend that moves can never shut the party in.
    fn change_places_if_cornered(&mut self, direction: Direction, ticks: u32) {
        let leader = self.leader();
        let is_shut = |way| {
            self.is_walled(self.ahead(leader, way))
                && self
                    .across(self.state.map, self.position().step(way))
                    .is_none()
                || self
                    .actors_in(self.ahead(leader, way))
                    .into_iter()
                    .any(|actor| self.blocks(actor))
        };
        let is_friend = |actor: &ActorId| {
            self.role(*actor).movement.is_some()
                && !self.role(*actor).is_hostile
                && self.area(*actor) == self.ahead(leader, direction)
        };
        let friend = self
            .actors_in(self.ahead(leader, direction))
            .into_iter()
            .find(is_friend)
            .filter(|_| Direction::ALL.into_iter().all(is_shut));
        if let Some((friend, back)) = friend.zip(
            Direction::ALL
                .into_iter()
                .find(|back| back.offset() + direction.offset() == Position::ZERO),
        ) {
            self.start_step(friend, back, ticks);
        }
    }

    pub(crate) fn is_walled(&self, area: Area) -> bool {
        let play_map = self.play_map(self.state.map);
        area.positions().any(|at| play_map.blocks(at))
    }

    /// An enemy and a pushable actor block whether or not they are Blocking.
    pub(crate) fn blocks(&self, actor: ActorId) -> bool {
        let role = self.role(actor);
        role.is_hostile
            || role.is_pushable
            || role.is_blocking && !(role.is_door && self.actor(actor).is_open)
    }

    /// Whether an actor that is not of the party may go there. Portals and Goals are kept clear.
    pub(crate) fn is_free_for(&self, actor: ActorId, area: Area) -> bool {
        let is_in_the_way = |other: ActorId| {
            other != actor
                && (self.actor(other).role.movement.is_some()
                    || self.blocks(other)
                    || self.role(other).portal.is_some()
                    || self.role(other).is_goal)
        };
        !self.is_walled(area) && !self.is_any_in(area, is_in_the_way)
    }

    /// Whether one of [`Self::actors_in`] passes `test`.
    pub(crate) fn is_any_in(&self, area: Area, test: impl Fn(ActorId) -> bool) -> bool {
        let passes = |actor: ActorId| {
            !self.area(actor).intersection(area).is_empty()
                && !self.party().contains(&actor)
                && test(actor)
        };
        match &self.crowd {
            Some(crowd) => crowd.near(area).any(passes),
            None => self.actors_here().any(passes),
        }
    }

    /// The actors outside the party that overlap `area`, in the order of clicks: the one drawn in front comes first.
    pub(crate) fn actors_in(&self, area: Area) -> Vec<ActorId> {
        let overlaps = |actor: &ActorId| {
            !self.area(*actor).intersection(area).is_empty() && !self.party().contains(actor)
        };
        let mut actors: Vec<_> = self.actors_here().filter(overlaps).collect();
        actors.sort_by_key(|actor| {
            std::cmp::Reverse((
                self.role(*actor).z_index,
                self.area(*actor).last().y,
                actor.0,
            ))
        });
        actors
    }
}
