//! Fighting on the map in real time: touches, fainting, and what wears off. Pressure plates work in any game.

mod abilities;

use dungeon_content::Amount;
use dungeon_content::conditions::{field, movement};
use dungeon_content::rules::Trigger;

pub use abilities::FieldAbility;

use crate::state::Checkpoint;
use crate::story::{Owner, RuleEvent};
use crate::{ActorId, Event, Game};

impl Game {
    /// Whether enemies are fought on the map, and not in Battle Mode.
    pub fn is_real_time(&self) -> bool {
        self.world.is_real_time
    }

    /// The leader and an enemy have met.
    pub(crate) fn engage(&mut self, enemy: ActorId) {
        if !self.is_real_time() {
            return self.start_battle(enemy);
        }
        let leader = self.leader();
        let live = self.actor(enemy);
        if self.actor(leader).immune == 0
            && live.stunned == 0
            && live.scared == 0
            && !self.stats(enemy).attack.is_zero()
        {
            self.actor_mut(leader).immune = self.count(&field::IMMUNE_TICKS);
            self.reaches(None, leader);
            let damage = self.blow(enemy, None, leader);
            self.wound(leader, damage);
        }
    }

    /// Hurts someone, who may fall. In a battle, its end sees to the fallen.
    pub(crate) fn wound(&mut self, actor: ActorId, amount: Amount) {
        if self.actor(actor).is_removed || amount.is_zero() {
            return;
        }
        self.hurt(actor, amount);
        if !self.actor(actor).hp.is_zero()
            || self.fighters().iter().any(|fighter| fighter.id == actor)
        {
            return;
        }
        if actor == self.leader() {
            self.state.story.has_fainted = true;
        } else if !self.party().contains(&actor) {
            let ess = self.leave_body_bag(actor);
            self.reward(&self.standing_members(), self.role(actor).talents().xp);
            if !ess.is_zero() {
                self.events.push(Event::FoundEss(ess));
            }
            self.state.story.has_won |= self.role(actor).is_goal;
        }
        self.queue_event(RuleEvent::new(Owner::Actor(actor), Trigger::Defeat));
    }

    /// The party is healed at its checkpoint. The enemies there go home, and hold still for a moment.
    pub(crate) fn wake_up(&mut self) {
        let Checkpoint { map: name, at } = self.state.progress.checkpoint.clone();
        let known = self
            .world
            .map_named(&name)
            .filter(|map| !self.play_map(*map).blocks(at))
            .map(|map| (map, at));
        let (map, at) = known.unwrap_or((self.start.map, self.home(self.leader())));
        self.travel(map, at);
        let leader = self.leader();
        let grace = self.count(&movement::GRACE_TICKS);
        for enemy in self
            .actors_here()
            .filter(|actor| self.role(*actor).is_hostile && !self.party().contains(actor))
            .collect::<Vec<_>>()
        {
            let home = self.free_cell_near(enemy, self.home(enemy));
            let enemy = self.actor_mut(enemy);
            enemy.position = home;
            enemy.motion = None;
            enemy.pulled = None;
            enemy.rest = grace;
        }
        self.place_party(map, self.free_cell_near(leader, at));
        for member in self.party().to_vec() {
            self.actor_mut(member).hp = self.stats(member).full_hp;
            self.actor_mut(member).mp_spent = Amount::ZERO;
        }
        self.actor_mut(leader).immune = self.count(&field::IMMUNE_TICKS);
    }

    pub(crate) fn advance_field(&mut self) {
        self.state.progress.cooldowns.retain(|_, ticks| {
            *ticks = ticks.saturating_sub(1);
            *ticks > 0
        });
        let mut plates = Vec::new();
        let mut affected = Vec::new();
        let mut afflicted = Vec::new();
        for id in self.actors_here() {
            let actor = self.actor(id);
            if actor.role.is_plate {
                plates.push(id);
            }
            if actor.stunned > 0 || actor.scared > 0 || actor.immune > 0 {
                affected.push(id);
            }
            if !actor.states.is_empty() {
                afflicted.push(id);
            }
        }
        self.advance_states(&afflicted);
        for id in affected {
            let state = &mut self.actor_mut(id).live;
            for ticks in [&mut state.stunned, &mut state.scared, &mut state.immune] {
                *ticks = ticks.saturating_sub(1);
            }
        }
        for plate in plates {
            let is_down = self.is_weighed_down(plate);
            if is_down != self.actor(plate).is_open {
                self.set_open(plate, is_down);
                self.events.push(Event::PlateMoved);
                self.queue_event(RuleEvent::new(
                    Owner::Actor(plate),
                    if is_down {
                        Trigger::Press
                    } else {
                        Trigger::Release
                    },
                ));
            }
        }
    }

    /// Something presses it once it has arrived, and keeps it down while stepping from one of its cells to another.
    pub(crate) fn is_weighed_down(&self, plate: ActorId) -> bool {
        let presses = |actor: ActorId| {
            let role = self.role(actor);
            let live = self.actor(actor);
            let has_weight = if self.party().contains(&actor) {
                !self.role(plate).is_heavy
            } else {
                role.is_pullable && !role.is_pickup
            };
            let has_arrived =
                live.motion.is_none_or(|motion| !motion.is_step) || self.actor(plate).is_open;
            actor != plate
                && has_weight
                && has_arrived
                && !self.area(actor).intersection(self.area(plate)).is_empty()
        };
        self.actors_here().any(presses)
    }
}
