//! The kinds of action that were made with no sound.

use std::collections::BTreeSet;

use dungeon_content::Content;
use dungeon_content::property::Key;
use dungeon_sim::Event;

use super::Tick;
use super::score::{Fault, Finding};
use crate::audio::cues;

/// Each kind counts once, or steps would outweigh all the rest.
#[derive(Default)]
pub(super) struct Sounds {
    /// Each has whether it was ever silent.
    kinds: Vec<(&'static Key<String>, bool)>,
    /// The names of those that the puzzle has played.
    borrowed: BTreeSet<&'static str>,
}

impl Sounds {
    pub(super) fn watch(&mut self, tick: &Tick<'_>) {
        let events = tick.stage.game().events();
        // A step over an edge is not meant to sound like a portal.
        let has_crossed = events
            .iter()
            .any(|own| matches!(own, Event::Crossed { .. }));
        let events = events
            .iter()
            .filter(|own| !has_crossed || **own != Event::EnteredMap);
        for (event, key) in events.filter_map(|own| Some((own, cues::condition_of(own)?))) {
            if matches!(event, Event::Puzzle(_)) {
                self.borrowed.insert(key.name);
            }
            match self
                .kinds
                .iter_mut()
                .find(|(known, _)| known.name == key.name)
            {
                Some((_, was_silent)) => *was_silent |= !tick.has_sounded,
                None => self.kinds.push((key, !tick.has_sounded)),
            }
        }
    }

    pub(super) fn finding(self, content: &Content) -> Finding {
        let all = self.kinds.len();
        let silent = self.kinds.into_iter().filter(|(_, was_silent)| *was_silent);
        let fault = |(key, _): (&Key<String>, _)| {
            let is_borrowed = self.borrowed.contains(key.name);
            let text = match content.conditions().get(key).as_str() {
                "" if is_borrowed => format!(
                    "The puzzle plays this too, and nothing is heard. Give {} a track",
                    key.name
                ),
                "" => format!("Nothing is heard. Give {} a track", key.name),
                track => format!(
                    "{} has the track {track}, which is missing, damaged or starts silent",
                    key.name
                ),
            };
            (Fault::of_condition(key, text), 1.0 / all as f64)
        };
        let faults: Vec<_> = silent.map(fault).collect();
        Finding {
            name: "Sounds of actions",
            most: 25,
            seen: format!("{} of {all} kinds were silent", faults.len()),
            value: (all > 0).then_some(faults.len() as f64),
            faults,
        }
    }
}
