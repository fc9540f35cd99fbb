//! The requests of a team's calls.

use std::collections::BTreeSet;

use dungeon_content::Name;
use dungeon_sim::BugReport;
use serde::{Deserialize, Serialize};

use crate::{Handed, Hash, Release};

#[derive(Serialize, Deserialize)]
pub(crate) struct Game {
    pub(crate) game: Handed,
}

/// Asks for files of the game whose listing had the hash `version`.
#[derive(Serialize, Deserialize)]
pub(crate) struct GameContents {
    pub(crate) game: Handed,
    pub(crate) version: Hash,
    pub(crate) hashes: BTreeSet<Hash>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct NewOffer {
    pub(crate) slot: Name,
    #[serde(default)]
    pub(crate) release: Release,
    #[serde(default)]
    pub(crate) note: String,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Note {
    pub(crate) note: String,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Share {
    pub(crate) user: Name,
    pub(crate) shared: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Days {
    pub(crate) days: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct LinkToken {
    pub(crate) token: Hash,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct NewReport {
    /// The game, as the command line names it.
    pub(crate) on: String,
    pub(crate) report: BugReport,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Answer {
    #[serde(default)]
    pub(crate) answer: String,
    pub(crate) closed: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Quota {
    pub(crate) user: Name,
    pub(crate) mebibytes: Option<u32>,
}
