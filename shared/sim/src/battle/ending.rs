//! The end of a battle: who gets up, and what the fallen leave.

use dungeon_content::Amount;
use dungeon_content::conditions::{battle, movement};
use dungeon_content::limits::INVENTORY_SLOTS;
use dungeon_content::rules::Trigger;
use serde::Serialize;

use super::{Fighter, Side};
use crate::story::{Owner, RuleEvent};
use crate::{ActorId, Event, Game, Slot};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) enum Outcome {
    Won,
    Fled,
    Lost,
}

/// One battle, with how the party came to it.
#[derive(Clone)]
pub(crate) struct FightRecord {
    /// The one that was met first.
    pub(crate) enemies: Vec<String>,
    pub(crate) map: String,
    pub(crate) hp: Amount,
    pub(crate) full_hp: Amount,
    /// The leader's.
    pub(crate) level: u32,
    pub(crate) ess: Amount,
    pub(crate) ticks_played: u64,
    pub(crate) outcome: Option<Outcome>,
    /// The game as the battle began, if it keeps those.
    pub(crate) arrival: Option<std::sync::Arc<Game>>,
}

impl Game {
    pub(super) fn record_fight(&mut self, enemies: &[ActorId]) {
        let Some(mut fights) = self.fights.take() else {
            return;
        };
        let all = self.party().iter().map(|member| self.stats(*member));
        let sum = |amounts: &mut dyn Iterator<Item = Amount>| {
            amounts.fold(Amount::ZERO, Amount::saturating_add)
        };
        fights.push(FightRecord {
            enemies: enemies.iter().map(|enemy| self.name(*enemy)).collect(),
            map: self.map().0.to_string(),
            hp: sum(&mut all.clone().map(|stats| stats.hp)),
            full_hp: sum(&mut all.map(|stats| stats.full_hp)),
            level: self.level(self.leader()),
            ess: self.purse(),
            ticks_played: self.ticks_played(),
            outcome: None,
            arrival: self.keeps_arrivals.then(|| {
                Self {
                    keeps_arrivals: false,
                    ..self.clone()
                }
                .into()
            }),
        });
        self.fights = Some(fights);
    }

    pub(crate) fn end_battle(&mut self) {
        let standing = self.standing(Side::Party);
        let enemies_left = self.standing(Side::Enemies);
        let Some(battle) = self.state.battle.take() else {
            return;
        };
        let outcome = match (standing.is_empty(), enemies_left.is_empty()) {
            (true, _) => Outcome::Lost,
            (false, true) => Outcome::Won,
            (false, false) => Outcome::Fled,
        };
        if let Some(record) = self.fights.as_mut().and_then(|fights| fights.last_mut()) {
            record.outcome = Some(outcome);
        }
        for fighter in &battle.fighters {
            self.end_states(fighter.id, |state| state.turns.is_some());
        }
        for fallen in self.party().to_vec() {
            if self.actor(fallen).hp.is_zero() {
                self.queue_event(RuleEvent::new(Owner::Actor(fallen), Trigger::Defeat));
            }
        }
        let may_be_lost = self.state.story.end_fight(outcome);
        if outcome == Outcome::Lost && !may_be_lost {
            for enemy in enemies_left {
                self.actor_mut(enemy).rest = self.count(&movement::GRACE_TICKS);
            }
            return self.state.story.has_fainted = true;
        }
        let (mut ess, mut xp) = (Amount::ZERO, Amount::ZERO);
        let revived = self.content().conditions().get(&battle::REVIVE_HP);
        let has_won = battle.fighters.iter().any(|fighter| {
            fighter.is_enemy && self.role(fighter.id).is_goal && self.actor(fighter.id).hp.is_zero()
        });
        for Fighter { id, is_enemy, .. } in battle.fighters {
            match (is_enemy, self.actor(id).hp.is_zero()) {
                (true, true) if self.actor(id).is_removed => {}
                (true, true) => {
                    ess = ess.saturating_add(self.leave_body_bag(id));
                    xp = xp.saturating_add(self.role(id).talents().xp);
                    self.queue_event(RuleEvent::new(Owner::Actor(id), Trigger::Defeat));
                }
                (true, false) => self.actor_mut(id).rest = self.count(&movement::GRACE_TICKS),
                (false, true) => self.actor_mut(id).hp = revived.min(self.stats(id).full_hp),
                (false, false) => {}
            }
        }
        match outcome {
            Outcome::Won => self.events.push(Event::Victory { ess }),
            Outcome::Lost => self.events.push(Event::Fainted),
            Outcome::Fled => {}
        }
        self.reward(&standing, xp);
        self.state.story.has_won |= has_won;
    }

    /// Replaces a defeated enemy by a Body Bag with its things, and gives the Ess that went to the purse.
    pub(crate) fn leave_body_bag(&mut self, enemy: ActorId) -> Amount {
        let mut loot = self.actor(enemy).inventory.clone();
        loot.retain(|slot| self.is_tradable(&slot.name));
        for slot in &mut loot {
            slot.is_equipped = false;
        }
        let role = self.actor(enemy).role.whole.clone();
        for drop in &role.talents().drops {
            let item = self.world.item_name(&drop.name);
            if loot.len() < INVENTORY_SLOTS && self.drops(&item, drop.number) {
                loot.push(Slot::new(item, Amount::ONE));
            }
        }
        let ess = self.take_ess(enemy);
        // On the map, an empty bag after every blow would only be litter.
        let leaves_empty =
            !self.world.is_real_time && self.content().conditions().get(&battle::EMPTY_BAGS);
        if leaves_empty || !loot.is_empty() {
            let bag = self.make_body_bag(self.actor(enemy).position);
            self.actor_mut(bag).inventory = loot;
            self.actor_mut(bag).map = self.actor(enemy).map.or(self.actor(bag).map);
        }
        self.remove(enemy);
        ess
    }
}
