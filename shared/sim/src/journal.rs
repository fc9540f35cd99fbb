//! The objective on the HUD, and the journal of quests.

use dungeon_content::conditions::story;
use dungeon_content::same_name;
use serde::{Deserialize, Serialize};

use crate::{Event, Game};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Quest {
    /// It is empty for the objective that names no quest.
    pub name: String,
    /// Its last objective.
    pub text: String,
    pub is_done: bool,
}

impl Game {
    /// The quest's line on the HUD. It is empty if there is none.
    pub fn objective(&self) -> &str {
        &self.state.progress.objective
    }

    /// The one that changed last comes first.
    #[doc(hidden)]
    pub fn quests(&self) -> &[Quest] {
        &self.state.progress.quests
    }

    pub(crate) fn has_journal(&self) -> bool {
        !self.quests().is_empty() && self.content().conditions().get(&story::JOURNAL)
    }

    /// Empty text ends the quest, and the HUD goes back to the one that changed before it.
    pub(crate) fn set_objective(&mut self, name: String, text: String) {
        let progress = &mut self.state.progress;
        let known = progress
            .quests
            .iter()
            .position(|own| same_name(&own.name, &name));
        let is_same = match known {
            Some(index) => !progress.quests[index].is_done && progress.quests[index].text == text,
            None => text == progress.objective,
        };
        if !is_same && !text.is_empty() {
            self.events.push(Event::NewObjective);
        }
        if name.is_empty() && progress.quests.is_empty() {
            progress.objective = text;
            return;
        }
        let old = known.map(|index| progress.quests.remove(index));
        if progress.quests.is_empty() && old.is_none() && !progress.objective.is_empty() {
            progress.quests.push(Quest {
                name: String::new(),
                text: progress.objective.clone(),
                is_done: false,
            });
        }
        let quest = match old {
            Some(old) if text.is_empty() => Some(Quest {
                is_done: true,
                ..old
            }),
            None if text.is_empty() => None,
            _ => Some(Quest {
                name,
                text,
                is_done: false,
            }),
        };
        progress.quests.splice(
            ..0,
            quest.filter(|own| !(own.is_done && own.name.is_empty())),
        );
        let open = progress.quests.iter().find(|quest| !quest.is_done);
        progress.objective = open.map(|quest| quest.text.clone()).unwrap_or_default();
    }

    /// The track that a rule has put in the place of the background's. It is empty if there is none.
    #[doc(hidden)]
    pub fn music(&self) -> &str {
        &self.state.progress.music
    }
}
