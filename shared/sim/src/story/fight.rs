//! A battle that a rule starts. That rule is put aside until the battle and its own rules are over.

use std::collections::VecDeque;

use dungeon_content::property::Referent;
use dungeon_content::rules::{Block, field};
use serde::Serialize;

use super::operands::Operands;
use super::{RuleEvent, Running, Story};
use crate::battle::Outcome;
use crate::edges::Place;
use crate::{ActorId, Game};

#[derive(Clone, Debug, Serialize)]
pub(super) struct Fight {
    pub(super) running: Running,
    /// These three are what was waiting for that rule.
    pub(super) queue: VecDeque<RuleEvent>,
    pub(super) has_won: bool,
    pub(super) portal: Option<Place>,
    #[serde(skip)]
    block: Block,
    /// The enemy, if it was made or brought back for the battle, and so leaves with it.
    pub(super) foe: Option<ActorId>,
    pub(super) outcome: Option<Outcome>,
}

impl Story {
    /// Says whether the game goes on after a loss.
    pub(crate) fn end_fight(&mut self, outcome: Outcome) -> bool {
        if let Some(fight) = self.fights.last_mut() {
            fight.outcome = Some(outcome);
        }
        self.may_lose_fight()
    }

    pub(crate) fn may_lose_fight(&self) -> bool {
        let mut fights = self.fights.iter();
        fights.any(|fight| fight.block.list(&field::ELSE).is_some())
    }

    /// The rule that has started the battle, if one has.
    pub(crate) fn fighting_rule(&self) -> Option<&super::Rule> {
        Some(&self.fights.last()?.running.rule)
    }
}

impl Game {
    pub(super) fn start_fight(&mut self, operands: Operands<'_>) -> Result<(), String> {
        if self.state.battle.is_some() {
            return Err("the party is in a battle already".to_owned());
        }
        let name = operands.name(self, operands.block.main())?;
        let is_made = self.content().has(Referent::Granter, &name);
        let foe = match is_made.then(|| self.make(&name, self.position())).flatten() {
            Some(made) => made,
            None => operands.actor_named(self, &name)?,
        };
        if self.party().contains(&foe) {
            return Err(format!("{} is of the party", self.name(foe)));
        }
        // One that is elsewhere or gone comes for the battle, and leaves what it has at the party's feet.
        let is_placed = !is_made && self.actor(foe).map.is_some();
        let is_gone = is_made || self.actor(foe).is_removed;
        if !is_placed {
            let (at, full_hp) = (self.position(), self.stats(foe).full_hp);
            let actor = self.actor_mut(foe);
            (actor.map, actor.position, actor.is_removed) = (None, at, false);
            if actor.hp.is_zero() {
                actor.hp = full_hp;
            }
        }
        let story = std::mem::take(&mut self.state.story);
        self.state.story.steps = story.steps;
        self.state.story.save = story.save;
        self.state.story.fights = story.fights;
        self.state
            .story
            .fights
            .extend(story.running.map(|running| Fight {
                running,
                queue: story.queue,
                has_won: story.has_won,
                portal: story.portal,
                block: operands.block.clone(),
                foe: is_gone.then_some(foe),
                outcome: None,
            }));
        self.start_battle_with(&[foe]);
        Ok(())
    }

    /// With no Else, the rule ends unless the battle was won.
    pub(super) fn resume_after_fight(&mut self) {
        let story = &mut self.state.story;
        let Some(fight) = story.fights.pop() else {
            return;
        };
        let has_won = fight.outcome == Some(Outcome::Won);
        let actions = fight
            .block
            .list(if has_won { &field::DO } else { &field::ELSE });
        // So a boss's second form can be lost to as its first can.
        if let Some(outer) = story
            .fights
            .last_mut()
            .filter(|_| !has_won && actions.is_none())
        {
            outer.outcome = fight.outcome;
        }
        story.queue = fight.queue;
        story.has_won |= fight.has_won;
        story.portal = story.portal.or(fight.portal);
        story.has_waited = true;
        story.running = (has_won || actions.is_some()).then_some(fight.running);
        if has_won {
            story.begin_harvest();
        }
        story.note_answer();
        story.enter(actions);
        if let Some(made) = fight.foe.filter(|foe| !self.party().contains(foe)) {
            self.remove(made);
        }
    }
}
