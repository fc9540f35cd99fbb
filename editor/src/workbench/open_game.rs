//! The game that is open, with its undo history and its problems.

use dungeon_content::{Document, Problem, Revision, Stored};
use dungeon_slots::{GameSource, Handed, Location};

use super::selection::Selection;

/// The label of the undo step that takes in what another program did to the game's files.
pub(crate) const OUTSIDE_CHANGES_STEP: &str = "Take in outside changes";

/// The label of the undo step that merges a release into the slot.
pub(crate) const UPDATE_STEP: &str = "Update from the release";

pub(crate) struct OpenGame {
    pub(crate) location: Location,
    /// Set if it is someone else's, and so takes no edits. It has no location then, and a sample's stands in.
    pub(crate) handed: Option<Handed>,
    /// The game as it was last read or saved.
    pub(crate) stored: std::sync::Arc<Stored>,
    /// The saves since then that got no answer, and so may have arrived.
    pub(crate) unanswered: Vec<std::sync::Arc<Stored>>,
    pub(crate) document: Document,
    /// What was selected when the step after each revision was made, which is where undoing it goes back to.
    pub(crate) before_edits: std::collections::HashMap<Revision, Selection>,
    pub(crate) problems: Vec<Problem>,
    /// The document's change count when the last check started.
    pub(crate) checked: Option<u64>,
    /// The content as it was last seen, while that was in format 1.
    pub(crate) in_format_1: Option<dungeon_content::Content>,
    /// The time of day of the last save.
    pub(crate) saved_at: Option<String>,
}

impl OpenGame {
    pub(crate) fn new(location: Location, stored: Stored) -> Self {
        Self {
            location,
            handed: None,
            document: Document::new(stored.content().clone()),
            stored: stored.into(),
            unanswered: Vec::new(),
            before_edits: Default::default(),
            problems: Vec::new(),
            checked: None,
            in_format_1: None,
            saved_at: None,
        }
    }

    pub(crate) fn source(&self) -> GameSource {
        self.handed
            .clone()
            .map_or_else(|| self.location.clone().into(), GameSource::from)
    }
}

/// What messages call a game.
pub(crate) fn game_name_of(location: &Location) -> String {
    match location {
        Location::Slot(slot) => slot.to_string(),
        Location::Folder(path) => path
            .file_name()
            .unwrap_or(path.as_os_str())
            .to_string_lossy()
            .into_owned(),
        other => other.to_string(),
    }
}
