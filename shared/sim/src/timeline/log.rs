//! What happened in a run, in words.

use std::collections::VecDeque;

use dungeon_content::expression::Markup;

use crate::battle::Side;
use crate::puzzle::PuzzleEvent;
use crate::{Event, Game};

/// This many entries are kept, and as many marks.
const MOST_KEPT: usize = 5000;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// When it first happened.
    pub moment: u64,
    pub kind: EntryKind,
    pub text: String,
    /// How many times in a row.
    pub count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EntryKind {
    Travel,
    /// Something was found, opened or won.
    Progress,
    Fight,
    /// The party fell, or a rule was stopped.
    Trouble,
    /// The level was edited, or a flag was set by hand.
    Edit,
    Rule,
    Detail,
}

#[derive(Clone, Default)]
pub(super) struct Log {
    pub(super) entries: VecDeque<Entry>,
    pub(super) marks: VecDeque<Entry>,
}

impl EntryKind {
    pub(super) fn is_marked(self) -> bool {
        !matches!(self, Self::Rule | Self::Detail)
    }
}

impl Log {
    pub(super) fn note_tick(&mut self, moment: u64, game: &Game) {
        for (kind, text) in game.events.iter().filter_map(|event| describe(game, event)) {
            self.note(moment, kind, text);
        }
    }

    pub(super) fn note(&mut self, moment: u64, kind: EntryKind, text: String) {
        let entry = Entry {
            moment,
            kind,
            text,
            count: 1,
        };
        let marks = kind.is_marked().then_some(&mut self.marks);
        for list in marks.into_iter().chain([&mut self.entries]) {
            // Repeats are one entry, unless they are marks that are far enough apart to tell.
            let is_repeat = |last: &&mut Entry| {
                last.text == entry.text && (!kind.is_marked() || moment < last.moment + 120)
            };
            match list.back_mut().filter(is_repeat) {
                Some(last) => last.count = last.count.saturating_add(1),
                None => list.push_back(entry.clone()),
            }
            if list.len() > MOST_KEPT {
                list.pop_front();
            }
        }
    }

    pub(super) fn forget_after(&mut self, moment: u64) {
        for list in [&mut self.entries, &mut self.marks] {
            list.truncate(list.partition_point(|entry| entry.moment <= moment));
        }
    }
}

/// `None` for what is too small to tell. `game` is as the event's tick left it.
pub(crate) fn describe(game: &Game, event: &Event) -> Option<(EntryKind, String)> {
    use EntryKind::*;
    let name = |actor: &_| game.name_of(*actor);
    Some(match event {
        Event::EnteredMap => (
            Travel,
            format!("Came to {} at {}", game.map().0, game.position()),
        ),
        Event::Restarted => (Travel, "The game started afresh, or from a save".to_owned()),
        Event::Found { item, amount } => (Progress, format!("Found {amount} {item}")),
        Event::Opened(actor) => (Progress, format!("{} opened", name(actor))),
        Event::Lit(actor) => (Progress, format!("{} was lit", name(actor))),
        Event::NewObjective => (Progress, format!("Objective: {}", game.objective())),
        Event::Won => (Progress, "The game was won".to_owned()),
        Event::BattleStarted => {
            let enemies: Vec<_> = game.standing(Side::Enemies).iter().map(name).collect();
            (Fight, format!("A battle began with {}", enemies.join(", ")))
        }
        Event::Lost => (Trouble, "The game was lost".to_owned()),
        Event::Fainted => (Trouble, "The leader fainted".to_owned()),
        Event::RuleStopped(why) => (Trouble, why.clone()),
        Event::RuleFired(rule, trigger) => (Rule, format!("On {}: {rule}", trigger.name())),
        Event::FoundEss(ess) => (Detail, format!("Found {ess} Ess")),
        Event::KeyTurned {
            actor,
            key,
            lock_left,
        } => (
            Detail,
            if lock_left.is_zero() {
                format!("{key} undid a lock of {actor}")
            } else {
                format!("{key} turned in {actor}, leaving {lock_left} of the lock")
            },
        ),
        Event::Refusal(why) => (Detail, why.to_string()),
        Event::NoWay { target } => (Detail, format!("There was no way to {target}")),
        Event::Traded(ess) => (Detail, format!("Traded for {ess} Ess")),
        Event::Move(actor, ability) => (
            Detail,
            format!(
                "{} used {}",
                name(actor),
                ability.as_deref().unwrap_or("Attack")
            ),
        ),
        Event::Hurt { actor, amount, .. } => (Detail, format!("{} lost {amount} HP", name(actor))),
        Event::Healed { actor, amount } => {
            (Detail, format!("{} got {amount} HP back", name(actor)))
        }
        Event::Ailment(actor, ailment) => (Detail, format!("{} {}", name(actor), ailment.phrase())),
        Event::Defeated(actor) => (Detail, format!("{} fell", name(actor))),
        Event::Victory { ess } => (Detail, format!("The battle was won, for {ess} Ess")),
        Event::Fled => (Detail, "The party fled".to_owned()),
        Event::Closed(actor) => (Detail, format!("{} closed", name(actor))),
        Event::Spawned(actor) => (Detail, format!("{} appeared", name(actor))),
        Event::Toast(text) | Event::Banner(text) => (Detail, text.clone()),
        Event::Spoke => game.speech().map(|speech| {
            let markup = Markup::read(&speech.text, game.content().format());
            (
                Detail,
                format!(
                    "{} “{}”",
                    speech.speaker,
                    markup.text(0..markup.letters.len())
                )
                .trim()
                .to_owned(),
            )
        })?,
        Event::Saved => (Detail, "The game was saved".to_owned()),
        Event::Joined(actor) => (Progress, format!("{} joined", name(actor))),
        Event::Left(actor) => (Progress, format!("{} left", name(actor))),
        Event::LevelUp { actor, level, .. } => {
            (Progress, format!("{} reached level {level}", name(actor)))
        }
        Event::Experience(xp) => (Detail, format!("Gained {xp} experience")),
        Event::Learned { actor, ability } => (Detail, format!("{} learned {ability}", name(actor))),
        Event::Restored { actor, amount } => {
            (Detail, format!("{} got {amount} MP back", name(actor)))
        }
        Event::StateGiven { actor, state } => (Detail, format!("{} received {state}", name(actor))),
        Event::TilesChanged => (Detail, "Tiles were changed".to_owned()),
        Event::Puzzle(PuzzleEvent::Opened) => (Detail, "A puzzle opened".to_owned()),
        Event::Puzzle(PuzzleEvent::Charged { now, .. }) => {
            (Detail, format!("The puzzle reached charge {now}"))
        }
        Event::Puzzle(PuzzleEvent::Won(_)) => (Progress, "The puzzle was won".to_owned()),
        Event::Puzzle(PuzzleEvent::GivenUp) => (Detail, "The puzzle was given up".to_owned()),
        _ => return None,
    })
}
