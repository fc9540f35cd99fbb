//! Actors that move by themselves. Only those on the leader's map do, and only while the world has the input.

use dungeon_content::conditions::movement;
use dungeon_content::{Area, Direction, Position, shape};

use crate::crowd::Crowd;
use crate::role::Movement;
use crate::walk::route;
use crate::{ActorId, Game, Mode};

/// Among so few, looking at each is quicker than knowing who stands where.
const FEW_ACTORS: usize = 128;

/// The conditions that every actor's move needs, looked up once a tick.
struct Pace {
    step: u32,
    bump: u32,
    wander: u32,
    wander_radius: u32,
    is_swarm: bool,
}

impl Game {
    pub(crate) fn move_actors(&mut self) {
        let leader = self.leader();
        let mut movers = Vec::new();
        let mut chasers = 0;
        let count = self.actors_here().size_hint().1.unwrap_or(0);
        let mut crowd = (count > FEW_ACTORS).then(|| Crowd::with_room_for(count));
        for ActorId(index) in self.actors_here().filter(|actor| *actor != leader) {
            let actor = &self.state.actors[index];
            if let Some(crowd) = &mut crowd {
                crowd.add(ActorId(index), Area::new(actor.position, actor.role.size));
                crowd.has_doors |= actor.role.is_door;
            }
            chasers += u32::from(matches!(actor.role.movement, Some(Movement::Chase)));
            if actor.role.movement.is_some()
                || actor.motion.is_some()
                || actor.pulled.is_some()
                || actor.stroll.is_some()
            {
                movers.push(ActorId(index));
            }
        }
        if movers.is_empty() {
            return;
        }
        let pace = Pace {
            step: self.count(&movement::ACTOR_STEP_TICKS),
            bump: self.count(&movement::BUMP_TICKS),
            wander: self.count(&movement::WANDER_TICKS),
            wander_radius: self.count(&movement::WANDER_RADIUS),
            is_swarm: chasers > self.count(&movement::SWARM),
        };
        self.crowd = crowd;
        for actor in movers {
            let live = self.actor_mut(actor);
            live.rest = live.rest.saturating_sub(1);
            let is_free = live.motion.is_none() && live.rest == 0 && live.stunned == 0;
            let is_scared = live.scared > 0;
            if live.pulled.is_some() || is_free {
                let was = self.actor(actor).position;
                let count = self.state.actors.len();
                if self.actor(actor).pulled.is_some() {
                    self.slide(actor);
                } else if self.actor(actor).stroll.is_some() {
                    self.stroll_on(actor);
                } else if let Some(movement) = self
                    .actor(actor)
                    .role
                    .movement
                    .filter(|_| !self.party().contains(&actor))
                {
                    self.decide(
                        actor,
                        if is_scared { Movement::Flee } else { movement },
                        &pace,
                    );
                }
                // A pull can bring more about than a step, such as a Pickup's end.
                let area = self.area(actor);
                let is_plain = self.state.actors.len() == count && self.actor(actor).map.is_some();
                self.crowd.take_if(|_| !is_plain);
                for crowd in self.crowd.iter_mut().filter(|_| area.origin != was) {
                    crowd.add(actor, area);
                }
                if self.mode() != Mode::World {
                    self.actor_mut(actor).advance();
                    break;
                }
            }
            self.actor_mut(actor).advance();
        }
        self.crowd = None;
    }

    fn decide(&mut self, actor: ActorId, movement: Movement, pace: &Pace) {
        let direction = match movement {
            Movement::Wander => self.wander(actor, pace),
            Movement::Patrol => self.patrol(actor),
            // In a jam few have room to move, and only those need to look.
            Movement::Chase if pace.is_swarm && self.role(actor).path.is_empty() => self
                .press_towards_leader(actor)
                .filter(|_| self.sees_leader(actor)),
            Movement::Chase if self.sees_leader(actor) => match pace.is_swarm {
                true => self.press_towards_leader(actor),
                false => self.step_towards(actor, self.position()),
            },
            // Out of sight, a chaser keeps to its path if it has one.
            Movement::Chase => self.patrol(actor),
            Movement::Flee if self.actor(actor).scared > 0 || self.sees_leader(actor) => {
                let away = |direction: &Direction| {
                    self.ahead(actor, *direction)
                        .origin
                        .distance(self.position())
                        > self.actor(actor).position.distance(self.position())
                };
                Direction::ALL
                    .into_iter()
                    .filter(away)
                    .find(|direction| self.is_free_for(actor, self.ahead(actor, *direction)))
            }
            Movement::Flee => None,
        };
        let ticks = self.role(actor).step_ticks.unwrap_or(pace.step);
        let pause = pace.bump;
        match direction.map(|direction| (direction, self.ahead(actor, direction))) {
            Some((direction, ahead))
                if !ahead.intersection(self.area(self.leader())).is_empty() =>
            {
                self.actor_mut(actor).facing = direction;
                self.actor_mut(actor).rest = pause;
                if self.role(actor).is_hostile && !self.is_locked(actor) {
                    self.engage(actor);
                }
            }
            Some((direction, ahead)) if self.is_free_for(actor, ahead) => {
                self.start_step(actor, direction, ticks)
            }
            _ => self.actor_mut(actor).rest = self.actor(actor).rest.max(pause),
        }
    }

    /// One of a swarm looks for no way round, since the others would block it anyway.
    fn press_towards_leader(&self, actor: ActorId) -> Option<Direction> {
        let gap = self.position() - self.actor(actor).position;
        let gain = |way: &Direction| gap.x * way.offset().x + gap.y * way.offset().y;
        Direction::ALL
            .into_iter()
            .filter(|way| gain(way) > 0 && self.is_free_for(actor, self.ahead(actor, *way)))
            .max_by_key(gain)
    }

    fn wander(&mut self, actor: ActorId, pace: &Pace) -> Option<Direction> {
        let pause = pace.wander;
        self.actor_mut(actor).rest = pause / 2 + self.roll(pause as usize) as u32;
        let direction = Direction::ALL[self.roll(Direction::ALL.len())];
        let home = self.home(actor);
        let now = self.actor(actor).position.distance(home);
        let then = self.ahead(actor, direction).origin.distance(home);
        (then <= pace.wander_radius || then < now).then_some(direction)
    }

    fn patrol(&mut self, actor: ActorId) -> Option<Direction> {
        let role = self.actor(actor).role.clone();
        let at = self.actor(actor).position;
        let path = &role.path;
        let waypoint = &mut self.actor_mut(actor).waypoint;
        *waypoint = waypoint.checked_rem(path.len())?;
        if path[*waypoint] == at {
            *waypoint = (*waypoint + 1) % path.len();
        }
        let target = path[*waypoint];
        let step = self.step_towards(actor, target);
        // A point that cannot be reached is passed over.
        self.actor_mut(actor).waypoint += usize::from(step.is_none());
        step
    }

    /// It looks for a way only so far round the two ends, so that a closed door cannot make it search the whole map.
    fn step_towards(&self, actor: ActorId, target: Position) -> Option<Direction> {
        let area = self.area(actor);
        let detour = self.count(&movement::DETOUR) as i32;
        let between = Area::between(area.origin, target);
        let within = Area::between(
            between.origin - Position::new(detour, detour),
            between.last() + Position::new(detour, detour),
        );
        let reaches = |at| {
            if target == self.position() {
                Area::new(at, area.size).contains(target)
            } else {
                at == target
            }
        };
        // Only what is after the leader walks at it. The rest go round.
        let minds_leader = !self.role(actor).is_hostile && target != self.position();
        let is_clear = |at| !(minds_leader && Area::new(at, area.size).contains(self.position()));
        route(
            area.origin,
            target,
            |at| {
                within.contains(at)
                    && is_clear(at)
                    && self.is_free_for(actor, Area::new(at, area.size))
            },
            reaches,
        )?
        .pop()
    }

    fn sees_leader(&self, actor: ActorId) -> bool {
        self.actor(actor).position.distance(self.position()) <= self.role(actor).sight
            && self.is_in_sight(actor)
    }

    /// Whether no wall and no shut Door is between it and the leader.
    pub(crate) fn is_in_sight(&self, actor: ActorId) -> bool {
        let from = self.actor(actor).position;
        let to = self.position();
        let has_doors = self.crowd.as_ref().is_none_or(|crowd| crowd.has_doors);
        let is_shut = |at| {
            has_doors
                && self.is_any_in(Area::between(at, at), |other| {
                    self.role(other).is_door && self.blocks(other)
                })
        };
        shape::line(from, to).all(|at| !self.play_map(self.state.map).blocks(at) && !is_shut(at))
    }
}
