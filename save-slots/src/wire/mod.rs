//! What the server and its clients say to each other.

pub(crate) mod bundle;
pub(crate) mod team;

use std::collections::{BTreeMap, BTreeSet};

use dungeon_content::{GamePath, Name};
use serde::{Deserialize, Serialize};

use crate::{Edits, Hash, IfExists, Manifest, Release, Reviewed, StoreError, VersionNumber};

/// The most files that one game on a server may have.
pub(crate) const MOST_FILES: usize = 50_000;
/// The most bytes that the list of a game's files may have, as JSON.
pub(crate) const LONGEST_LISTING: u64 = 64 << 20;
/// No server takes a larger game, and no client reads one.
pub(crate) const LARGEST_GAME: u64 = 4 << 30;

#[derive(Serialize, Deserialize)]
pub(crate) struct Credentials {
    pub(crate) user: String,
    pub(crate) password: String,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Token {
    pub(crate) token: String,
    /// The user's name, as the server spells it.
    pub(crate) user: Name,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub(crate) user: Name,
    pub(crate) publisher: bool,
}

/// One state of a game.
#[derive(Serialize, Deserialize)]
pub(crate) struct Listing {
    pub(crate) hash: Hash,
    pub(crate) files: Manifest,
    /// The files that the server could not load, and why.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) unread: BTreeMap<GamePath, String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Hashes {
    pub(crate) hashes: BTreeSet<Hash>,
}

/// Asks which contents a save must bring. `bytes` lets the server refuse one that is too large before it is sent.
#[derive(Serialize, Deserialize)]
pub(crate) struct Upload {
    pub(crate) hashes: BTreeSet<Hash>,
    pub(crate) bytes: u64,
}

/// The header of a save's bundle.
#[derive(Serialize, Deserialize)]
pub(crate) struct Save {
    pub(crate) mode: SaveMode,
    /// What the edits replace. Only [`SaveMode::Edit`] uses it.
    #[serde(default)]
    pub(crate) before: Manifest,
    pub(crate) files: Manifest,
    /// The game that an update merged in, or that a whole game is an edited copy of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) parent: Option<Hash>,
    /// The release of an update.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) release: Option<Release>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SaveMode {
    Edit,
    Create,
    Replace,
    SetAside,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Restore {
    pub(crate) version: VersionNumber,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Rename {
    pub(crate) name: Name,
}

/// A request to publish `slot`, or to promote the release `from`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Publish {
    pub(crate) slot: Option<Name>,
    pub(crate) from: Option<Release>,
    #[serde(default)]
    pub(crate) release: Release,
    #[serde(default)]
    pub(crate) note: String,
    #[serde(default)]
    pub(crate) allow_problems: bool,
    pub(crate) reviewed: Option<Reviewed>,
}

/// The body of every answer that is not a success.
#[derive(Serialize, Deserialize)]
pub(crate) struct Failure {
    pub(crate) error: String,
    /// A [`StoreError`]. It is kept as JSON, so that one from a newer server still leaves `error` readable.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) cause: Option<serde_json::Value>,
}

impl Save {
    pub(crate) fn new(mode: SaveMode) -> Self {
        Self {
            mode,
            before: Manifest::default(),
            files: Manifest::default(),
            parent: None,
            release: None,
        }
    }

    /// A save of a whole game.
    pub(crate) fn whole(if_exists: IfExists) -> Self {
        Self::new(match if_exists {
            IfExists::Refuse => SaveMode::Create,
            IfExists::Replace => SaveMode::Replace,
        })
    }

    pub(crate) fn of_edits(edits: &Edits) -> Self {
        Self {
            before: edits.before.clone(),
            ..Self::new(SaveMode::Edit)
        }
    }
}

impl Listing {
    pub(crate) fn new(files: Manifest) -> Self {
        Self {
            hash: files.hash(),
            files: files.portable(),
            unread: BTreeMap::new(),
        }
    }
}

impl From<Failure> for StoreError {
    fn from(failure: Failure) -> Self {
        let cause = failure
            .cause
            .and_then(|cause| serde_json::from_value(cause).ok());
        cause.unwrap_or(Self::Refused(failure.error))
    }
}
