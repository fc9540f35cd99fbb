//! What the lines that have values were made from, so that a host can show them in another language. It is no part of
//! the hash, and the same whatever the language.

use std::sync::Arc;

use dungeon_content::language::Wording;
use serde::{Deserialize, Serialize};

use crate::Game;

/// How many are remembered beside those of the journal. More than that are never in view at once.
const MOST_RECENT: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Phrase {
    /// What `source` gave with these values.
    pub(crate) text: String,
    pub(crate) source: String,
    pub(crate) values: Vec<String>,
}

/// The latest comes last.
pub(crate) type Phrases = Arc<Vec<Arc<Phrase>>>;

impl Game {
    pub(crate) fn remember(&mut self, phrase: Phrase) {
        let mut phrases = std::mem::take(&mut self.state.phrases);
        let list = Arc::make_mut(&mut phrases);
        list.retain(|own| own.text != phrase.text);
        let mut passing = (0..list.len()).filter(|index| !self.is_in_journal(&list[*index]));
        if let Some(oldest) = passing.next().filter(|_| passing.count() >= MOST_RECENT) {
            list.remove(oldest);
        }
        list.push(Arc::new(phrase));
        self.state.phrases = phrases;
    }

    fn is_in_journal(&self, phrase: &Phrase) -> bool {
        let mut quests = self.quests().iter();
        phrase.text == self.objective()
            || quests.any(|quest| quest.text == phrase.text || quest.name == phrase.text)
    }

    /// Those that a save needs.
    pub(crate) fn lasting_phrases(&self) -> Vec<Arc<Phrase>> {
        let all = self.state.phrases.iter();
        all.filter(|own| self.is_in_journal(own)).cloned().collect()
    }

    /// Any text that this run has given, such as a line, an answer or an objective, as the player reads it.
    #[doc(hidden)]
    pub fn translate(&self, text: &str, wording: &Wording) -> String {
        let Some(phrase) = self.state.phrases.iter().find(|own| own.text == text) else {
            return wording.text(text).to_owned();
        };
        wording.filled(&phrase.source, &phrase.values)
    }
}
