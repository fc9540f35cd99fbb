//! One turn: poison, the rules for its start, and what an enemy chooses.

use std::sync::Arc;

use dungeon_content::conditions::battle;
use dungeon_content::rules::{ATTACK, BlockKind, NOTHING, Trigger};
use dungeon_content::{AbilityKind, Format, same_name};
use serde::Serialize;

use super::{Aim, Fighter, Move};
use crate::story::{Owner, RuleEvent};
use crate::{ActorId, Ailment, Event, Game, Refusal, Screen};

/// The start of a turn, with what its rules have chosen.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Opening {
    is_stunned: bool,
    choice: Option<Choice>,
    pub(super) target: Option<ActorId>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
enum Choice {
    Move(Move),
    Pass,
}

impl Game {
    pub(super) fn start_turn(&mut self) {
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
        let Fighter { stun, poison, .. } = *fighter;
        fighter.stun = stun.saturating_sub(1);
        fighter.poison = poison.saturating_sub(1);
        if poison > 0 {
            self.hurt(
                actor,
                self.content().conditions().get(&battle::POISON_DAMAGE),
            );
        }
        let opening = Opening {
            is_stunned: stun > 0,
            choice: None,
            target: None,
        };
        let waiting = self.state.story.queued();
        if !self.actor(actor).hp.is_zero() {
            self.count_states(actor);
            if !opening.is_stunned {
                self.queue_event(RuleEvent::new(Owner::Actor(actor), Trigger::Turn));
            }
        }
        match &mut self.state.battle {
            Some(battle) if self.state.story.queued() > waiting => battle.opening = Some(opening),
            _ => self.take_turn(actor, opening),
        }
    }

    /// Says whether a turn was waiting for its rules.
    pub(super) fn go_on_after_rules(&mut self) -> bool {
        let Some(opening) = self
            .state
            .battle
            .as_mut()
            .and_then(|own| own.opening.take())
        else {
            return false;
        };
        if let Some(actor) = self.acting() {
            self.take_turn(actor, opening);
        }
        true
    }

    /// What a Use does. Of several in one turn, the first counts, so a state has the last word.
    pub(crate) fn choose_move(
        &mut self,
        name: &str,
        target: Option<ActorId>,
    ) -> Result<(), String> {
        let choice = match self.world.ability(name) {
            Some(ability) => Choice::Move(Some(ability.name().into())),
            None if same_name(name, ATTACK) => Choice::Move(None),
            None if same_name(name, NOTHING) => Choice::Pass,
            None => return Err(format!("there is no ability named \"{name}\"")),
        };
        match self
            .state
            .battle
            .as_mut()
            .and_then(|own| own.opening.as_mut())
        {
            Some(opening) if opening.choice.is_none() => {
                opening.choice = Some(choice);
                opening.target = target;
            }
            Some(_) => {}
            // On the map a state's turn comes with no choice to make.
            None if self.world.is_real_time => {}
            None => return Err("it is the start of nobody's turn".to_owned()),
        }
        Ok(())
    }

    fn take_turn(&mut self, actor: ActorId, opening: Opening) {
        if self.actor(actor).hp.is_zero() {
            return self.end_turn();
        } else if opening.is_stunned || opening.choice == Some(Choice::Pass) {
            let why = if opening.is_stunned {
                Ailment::Stunned
            } else {
                Ailment::Idle
            };
            self.events.push(Event::Ailment(actor, why));
            return self.end_turn();
        }
        if let Some(Choice::Move(chosen)) = opening.choice
            && !self.is_out_of(actor, &chosen)
            && let Some(target) = self.target_for(actor, &chosen, opening.target)
        {
            self.perform(actor, &chosen, target);
        } else if !self.party().contains(&actor) {
            self.take_enemy_turn(actor);
        } else {
            // The player has a say, so the rules of a long battle are no loop.
            if self.world.format == Format::Two {
                self.state.story.steps = 0;
            }
            self.open_page(Screen::Actions);
        }
    }

    /// A rule may name any ability, but an item has to be held.
    fn is_out_of(&self, user: ActorId, chosen: &Move) -> bool {
        let ability = chosen.as_ref().and_then(|name| self.world.ability(name));
        ability.is_some_and(|ability| {
            let mut held = self.actor(user).inventory.iter();
            ability.kind() != AbilityKind::Ability
                && !held.any(|slot| same_name(&slot.name, ability.name()))
        })
    }

    /// Whom a move that a rule chose is for: the friend who is worst off, or any foe. `None` if it cannot be made.
    fn target_for(
        &mut self,
        user: ActorId,
        chosen: &Move,
        named: Option<ActorId>,
    ) -> Option<ActorId> {
        let allows = |target: &ActorId| self.why_not(user, chosen, Some(*target)).is_none();
        let fights = |target: &ActorId| {
            !self.actor(*target).hp.is_zero() && self.fighters().iter().any(|own| own.id == *target)
        };
        if let Some(named) = named.filter(fights).filter(allows) {
            return Some(named);
        }
        let mut targets = self.targets(user, chosen);
        targets.retain(allows);
        if targets.len() < 2 || self.aim(chosen) == Aim::Ally {
            let lacks = |target: &ActorId| {
                let stats = self.stats(*target);
                stats.full_hp.saturating_sub(stats.hp)
            };
            return targets.into_iter().rev().max_by_key(lacks);
        }
        Some(targets[self.roll(targets.len())])
    }

    /// Whether one of its rules says when to use the ability, so that it is never used at random.
    fn is_kept_for_rules(&self, actor: ActorId, ability: &str) -> bool {
        let rules = self.rules_of(Owner::Actor(actor), Trigger::Turn);
        let mut blocks = rules.flat_map(|rule| rule.block.with_inner_blocks());
        blocks.any(|block| {
            block.kind == BlockKind::Use
                && block
                    .name(block.main())
                    .is_some_and(|name| same_name(name, ability))
        })
    }

    fn take_enemy_turn(&mut self, actor: ActorId) {
        let is_ability = |name: &&Arc<str>| {
            self.world
                .ability(name)
                .is_some_and(|ability| ability.kind() == AbilityKind::Ability)
                && !self.is_kept_for_rules(actor, name)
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
        if let Some(actor) = self.acting() {
            self.end_spent_states(actor);
        }
    }

    /// The percentage for the battle that is under way.
    pub(crate) fn flee_chance(&self) -> u32 {
        let mut enemies = self.fighters().iter().filter(|fighter| fighter.is_enemy);
        if enemies.any(|enemy| self.role(enemy.id).bars_escape) {
            return 0;
        }
        self.count(&battle::FLEE_CHANCE)
    }

    pub(crate) fn try_to_flee(&mut self) {
        let has_fled = (self.roll(100) as u32) < self.flee_chance();
        if has_fled {
            self.flee();
        } else {
            self.refuse(Refusal::CannotFlee);
        }
        self.end_turn();
    }

    pub(crate) fn flee(&mut self) {
        if let Some(battle) = &mut self.state.battle {
            battle.has_fled = true;
            self.events.push(Event::Fled);
        }
    }
}
