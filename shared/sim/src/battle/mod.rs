//! Battle Mode: rounds of turns, in the order of Speed. A turn's outcome is settled on the tick that it is taken;
//! the pause after it is only so that it can be read, and confirm cuts that short.

mod effect;
mod elements;
mod ending;
mod turn;

use std::sync::Arc;

use dungeon_content::conditions::battle;
use serde::Serialize;

pub(crate) use effect::Aim;
pub(crate) use ending::{FightRecord, Outcome};

use crate::{ActorId, Event, Game};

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
    /// There is one while the rules for the start of a turn run.
    #[serde(skip_serializing_if = "Option::is_none")]
    opening: Option<turn::Opening>,
}

impl Battle {
    /// Gives the fighters their ids after a live edit. Those who are gone leave the battle.
    pub(crate) fn renumber(&mut self, moved: &impl Fn(ActorId) -> Option<ActorId>) {
        let follow = |actor: &mut ActorId| moved(*actor).map(|now| *actor = now).is_some();
        self.fighters.retain_mut(|fighter| follow(&mut fighter.id));
        self.waiting.retain_mut(follow);
        self.acting = self.acting.and_then(moved);
        if let Some(opening) = &mut self.opening {
            opening.target = opening.target.and_then(moved);
        }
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

impl Fighter {
    fn new(id: ActorId, is_enemy: bool) -> Self {
        Self {
            id,
            is_enemy,
            stun: 0,
            poison: 0,
        }
    }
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
        self.start_battle_with(&enemies);
    }

    /// The first is the one that was met.
    pub(crate) fn start_battle_with(&mut self, enemies: &[ActorId]) {
        let fighter = |is_enemy| move |id: &ActorId| Fighter::new(*id, is_enemy);
        let members = self.party().iter().map(fighter(false));
        self.state.battle = Some(Battle {
            fighters: members.chain(enemies.iter().map(fighter(true))).collect(),
            waiting: Vec::new(),
            acting: None,
            pause: self.count(&battle::TURN_TICKS),
            has_fled: false,
            opening: None,
        });
        self.state.controls = Default::default();
        self.events.push(Event::BattleStarted);
        self.events.extend(enemies.first().copied().map(Event::Met));
        self.record_fight(enemies);
    }

    /// A new member fights too, from the next round on.
    pub(crate) fn muster(&mut self, member: ActorId) {
        self.dismiss(member);
        if let Some(battle) = &mut self.state.battle {
            let place = battle.fighters.partition_point(|fighter| !fighter.is_enemy);
            battle.fighters.insert(place, Fighter::new(member, false));
        }
    }

    /// Takes an actor out of the battle, if it is in one.
    pub(crate) fn dismiss(&mut self, actor: ActorId) {
        if let Some(battle) = &mut self.state.battle {
            battle.renumber(&|other| Some(other).filter(|other| *other != actor));
        }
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
        } else if !self.go_on_after_rules() {
            self.start_turn();
        }
    }
}
