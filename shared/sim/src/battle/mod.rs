//! Battle Mode: rounds of turns, in the order of Speed. A turn's outcome is settled on the tick that it is taken;
//! the pause after it is only so that it can be read, and confirm cuts that short.

mod effect;

use std::sync::Arc;

use dungeon_content::conditions::{battle, movement};
use dungeon_content::rules::Trigger;
use dungeon_content::{AbilityKind, Amount};
use serde::Serialize;

pub(crate) use effect::Aim;

use crate::story::{Owner, RuleEvent};
use crate::{ActorId, Ailment, Event, Game, Refusal, Screen};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Party,
    Enemies,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Battle {
    fighters: Vec<Fighter>,
    /// Who has yet to act in this round, the next one last.
    waiting: Vec<ActorId>,
    /// Whose turn it is, or was last.
    acting: Option<ActorId>,
    pause: u32,
    has_fled: bool,
}

impl Battle {
    /// Gives the fighters their ids after a live edit. Those who are gone leave the battle.
    pub(crate) fn renumber(&mut self, moved: &impl Fn(ActorId) -> Option<ActorId>) {
        let follow = |actor: &mut ActorId| moved(*actor).map(|now| *actor = now).is_some();
        self.fighters.retain_mut(|fighter| follow(&mut fighter.id));
        self.waiting.retain_mut(follow);
        self.acting = self.acting.and_then(moved);
    }
}

/// One of those in a battle.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Fighter {
    pub id: ActorId,
    pub is_enemy: bool,
    /// Turns that it will lose.
    pub stun: u32,
    /// Turns at the start of which it will be hurt.
    pub poison: u32,
}

/// What is done with a turn: a plain attack, or the use of an ability or an item.
pub(crate) type Move = Option<Arc<str>>;

impl Game {
    /// The party first. Empty outside a battle.
    pub fn fighters(&self) -> &[Fighter] {
        self.state
            .battle
            .as_ref()
            .map_or(&[], |battle| &battle.fighters)
    }

    /// Whose turn it is in a battle.
    pub fn acting(&self) -> Option<ActorId> {
        self.state.battle.as_ref()?.acting
    }

    /// Who acts after that, in order, until it is that actor's turn again.
    pub fn next_turns(&self) -> Vec<ActorId> {
        let waiting = self
            .state
            .battle
            .iter()
            .flat_map(|battle| battle.waiting.iter().rev().copied());
        waiting
            .chain(self.by_speed())
            .take_while(|actor| Some(*actor) != self.acting())
            .filter(|actor| !self.actor(*actor).hp.is_zero())
            .collect()
    }

    fn by_speed(&self) -> Vec<ActorId> {
        let mut order: Vec<_> = self.fighters().iter().map(|fighter| fighter.id).collect();
        order.sort_by_key(|actor| std::cmp::Reverse(self.stats(*actor).speed));
        order
    }

    pub(crate) fn start_battle(&mut self, first: ActorId) {
        let gap = |actor: ActorId| {
            self.area(actor)
                .positions()
                .map(|at| at.distance(self.position()))
                .min()
                .unwrap_or(0)
        };
        let joins = |actor: &ActorId| {
            self.role(*actor).is_hostile
                && !self.party().contains(actor)
                && !self.is_locked(*actor)
                && gap(*actor) <= self.count(&battle::JOIN_RADIUS)
                && self.is_in_sight(*actor)
        };
        let mut enemies: Vec<_> = self
            .actors_here()
            .filter(|actor| *actor == first || joins(actor))
            .collect();
        enemies.sort_by_key(|actor| (*actor != first, gap(*actor)));
        enemies.truncate(self.count(&battle::MOST_ENEMIES) as usize);
        let fighter = |is_enemy| {
            move |id: &ActorId| Fighter {
                id: *id,
                is_enemy,
                stun: 0,
                poison: 0,
            }
        };
        let fighters = self
            .party()
            .iter()
            .map(fighter(false))
            .chain(enemies.iter().map(fighter(true)))
            .collect();
        self.state.battle = Some(Battle {
            fighters,
            waiting: Vec::new(),
            acting: None,
            pause: self.count(&battle::TURN_TICKS),
            has_fled: false,
        });
        self.state.controls = Default::default();
        self.events
            .extend([Event::BattleStarted, Event::Met(first)]);
    }

    pub(crate) fn hurry_battle(&mut self) {
        if let Some(battle) = &mut self.state.battle {
            battle.pause = 0;
        }
    }

    /// Those of one side who can still fight.
    pub(crate) fn standing(&self, side: Side) -> Vec<ActorId> {
        let is_enemy = side == Side::Enemies;
        self.fighters()
            .iter()
            .filter(|fighter| fighter.is_enemy == is_enemy && !self.actor(fighter.id).hp.is_zero())
            .map(|fighter| fighter.id)
            .collect()
    }

    fn fighter_mut(&mut self, actor: ActorId) -> Option<&mut Fighter> {
        self.state
            .battle
            .as_mut()?
            .fighters
            .iter_mut()
            .find(|fighter| fighter.id == actor)
    }

    pub(crate) fn advance_battle(&mut self) {
        let Some(battle) = self
            .state
            .battle
            .as_mut()
            .filter(|_| self.state.pages.is_empty())
        else {
            return;
        };
        if battle.pause > 0 {
            battle.pause -= 1;
        } else if battle.has_fled
            || self.standing(Side::Enemies).is_empty()
            || self.standing(Side::Party).is_empty()
        {
            self.end_battle();
        } else {
            self.start_turn();
        }
    }

    fn start_turn(&mut self) {
        let order = self.by_speed();
        let Some(battle) = &mut self.state.battle else {
            return;
        };
        if battle.waiting.is_empty() {
            battle.waiting.extend(order.into_iter().rev());
        }
        let Some(actor) = battle
            .waiting
            .pop()
            .filter(|actor| !self.state.actors[actor.0].hp.is_zero())
        else {
            return;
        };
        battle.acting = Some(actor);
        let Some(fighter) = self.fighter_mut(actor) else {
            return;
        };
        let Fighter {
            is_enemy,
            stun,
            poison,
            ..
        } = *fighter;
        fighter.stun = stun.saturating_sub(1);
        fighter.poison = poison.saturating_sub(1);
        if poison > 0 {
            self.hurt(
                actor,
                self.content().conditions().get(&battle::POISON_DAMAGE),
            );
        }
        if self.actor(actor).hp.is_zero() || stun > 0 {
            if !self.actor(actor).hp.is_zero() {
                self.events.push(Event::Ailment(actor, Ailment::Stunned));
            }
            self.end_turn();
        } else if is_enemy {
            self.take_enemy_turn(actor);
        } else {
            self.open_page(Screen::Actions);
        }
    }

    fn take_enemy_turn(&mut self, actor: ActorId) {
        let is_ability = |name: &&Arc<str>| {
            self.world
                .ability(name)
                .is_some_and(|ability| ability.kind() == AbilityKind::Ability)
        };
        let known = self
            .actor(actor)
            .inventory
            .iter()
            .map(|slot| &slot.name)
            .filter(is_ability)
            .map(|name| Some(name.clone()));
        let options = |chosen: Move| {
            let mut targets = self.targets(actor, &chosen);
            targets.retain(|target| self.why_not(actor, &chosen, Some(*target)).is_none());
            (!targets.is_empty()).then_some((chosen, targets))
        };
        let mut moves: Vec<_> = std::iter::once(None)
            .chain(known)
            .filter_map(options)
            .collect();
        if moves.is_empty() {
            return self.end_turn();
        }
        let (chosen, targets) = moves.swap_remove(self.roll(moves.len()));
        let target = targets[self.roll(targets.len())];
        self.perform(actor, &chosen, target);
    }

    pub(crate) fn end_turn(&mut self) {
        let pause = self.count(&battle::TURN_TICKS);
        if let Some(battle) = &mut self.state.battle {
            battle.pause = pause;
            self.state.pages.clear();
        }
    }

    pub(crate) fn try_to_flee(&mut self) {
        let has_fled = (self.roll(100) as u32) < self.count(&battle::FLEE_CHANCE);
        if let Some(battle) = &mut self.state.battle {
            battle.has_fled = has_fled;
        }
        if has_fled {
            self.events.push(Event::Fled);
        } else {
            self.refuse(Refusal::CannotFlee);
        }
        self.end_turn();
    }

    pub(crate) fn end_battle(&mut self) {
        let is_lost = self.standing(Side::Party).is_empty();
        let enemies_left = self.standing(Side::Enemies);
        let Some(battle) = self.state.battle.take() else {
            return;
        };
        for fallen in self.party().to_vec() {
            if self.actor(fallen).hp.is_zero() {
                self.queue_event(RuleEvent::new(Owner::Actor(fallen), Trigger::Defeat));
            }
        }
        if is_lost {
            for enemy in enemies_left {
                self.actor_mut(enemy).rest = self.count(&movement::GRACE_TICKS);
            }
            return self.state.story.has_fainted = true;
        }
        let mut ess = Amount::ZERO;
        let revived = self.content().conditions().get(&battle::REVIVE_HP);
        let has_won = battle.fighters.iter().any(|fighter| {
            fighter.is_enemy && self.role(fighter.id).is_goal && self.actor(fighter.id).hp.is_zero()
        });
        for Fighter { id, is_enemy, .. } in battle.fighters {
            match (is_enemy, self.actor(id).hp.is_zero()) {
                (true, true) if self.actor(id).is_removed => {}
                (true, true) => {
                    ess = ess.saturating_add(self.leave_body_bag(id));
                    self.queue_event(RuleEvent::new(Owner::Actor(id), Trigger::Defeat));
                }
                (true, false) => self.actor_mut(id).rest = self.count(&movement::GRACE_TICKS),
                (false, true) => self.actor_mut(id).hp = revived.min(self.stats(id).full_hp),
                (false, false) => {}
            }
        }
        if enemies_left.is_empty() {
            self.events.push(Event::Victory { ess });
        }
        self.state.story.has_won |= has_won;
    }

    /// Replaces a defeated enemy by a Body Bag with its things, and gives the Ess that went to the purse.
    pub(crate) fn leave_body_bag(&mut self, enemy: ActorId) -> Amount {
        let mut loot = self.actor(enemy).inventory.clone();
        loot.retain(|slot| self.is_tradable(&slot.name));
        for slot in &mut loot {
            slot.is_equipped = false;
        }
        let ess = self.take_ess(enemy);
        // On the map, an empty bag after every blow would only be litter.
        if !(self.world.is_real_time && loot.is_empty()) {
            let bag = self.make_body_bag(self.actor(enemy).position);
            self.actor_mut(bag).inventory = loot;
            self.actor_mut(bag).map = self.actor(enemy).map.or(self.actor(bag).map);
        }
        self.remove(enemy);
        ess
    }
}
