//! Why a call of a store fails.

use std::path::{Path, PathBuf};

use dungeon_content::{GamePath, Name, OpenError};
use serde::{Deserialize, Serialize};

use crate::{Release, VersionNumber};

/// Why a game could not be read or written. Unless it says otherwise, nothing has changed.
///
/// A server sends those that are not about its own disk as they are, so both Stores fail alike.
#[derive(Debug, thiserror::Error, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StoreError {
    #[error("could not {action} {}: {cause}", path.display())]
    #[serde(skip)]
    Disk {
        #[serde(skip)]
        action: &'static str,
        path: PathBuf,
        cause: std::io::Error,
    },
    #[error("could not use {}: {cause}", path.display())]
    #[serde(skip)]
    Database { path: PathBuf, cause: String },
    #[error("{place}: {cause}")]
    #[serde(skip)]
    Open { place: String, cause: OpenError },
    #[error("{user} has no slot named \"{slot}\"")]
    NoSuchSlot { user: Name, slot: Name },
    #[error("{place} has no version {version}")]
    NoSuchVersion {
        place: String,
        version: VersionNumber,
    },
    #[error("there is already a game at {0}")]
    Exists(String),
    #[error("{} holds other files and no game; choose an empty folder", .0.display())]
    #[serde(skip)]
    NotEmpty(PathBuf),
    #[error("{0} is read-only; copy it to a slot or a folder to change it")]
    ReadOnly(String),
    #[error("something else has changed {} since it was read", .0.iter().map(GamePath::as_str).collect::<Vec<_>>().join(", "))]
    Conflict(Vec<GamePath>),
    #[error("{user} may not publish; the Publishers in home.json are {}", if publishers.is_empty() { "nobody".to_owned() } else { publishers.join(", ") })]
    NotPublisher { user: Name, publishers: Vec<String> },
    /// The errors and the failing playtests, a line each.
    #[error("the game has problems:\n{}", .0.join("\n"))]
    Objections(Vec<String>),
    #[error("{0} has changed since it was reviewed")]
    NotAsReviewed(String),
    #[error("there is nothing earlier for {0} to go back to")]
    NothingEarlier(Release),
    #[error(
        "the save is recorded but not finished, and will be when the game is next opened or saved: {0}"
    )]
    Unfinished(String),
    /// A file that is not as it must be: `home.json`, a journal, a link, or one that could not be loaded.
    #[error("{place}: {cause}")]
    #[serde(skip)]
    BadFile { place: String, cause: String },
    /// Both sides of a merge changed these things, a line each, and no winner was chosen.
    #[error("both sides changed these:\n{}", .0.join("\n"))]
    Undecided(Vec<String>),
    /// There is no such offer, report, link or shared slot, or the user may not know of it.
    #[error("there is no {0}")]
    Missing(String),
    #[error("{0}")]
    TooSoon(String),
    #[error("{0}")]
    TooLarge(String),
    /// There is no token, or it has expired or was revoked.
    #[error("{0}")]
    NotSignedIn(String),
    /// A save that ends so may have arrived or not. Making it again is safe either way.
    #[error("could not reach {server}: {cause}")]
    #[serde(skip)]
    Unreachable { server: String, cause: String },
    /// Any other refusal, or an answer of a server that makes no sense.
    #[error("{0}")]
    Refused(String),
}

impl StoreError {
    pub(crate) fn bad_file(place: &Path, cause: impl ToString) -> Self {
        Self::BadFile {
            place: place.display().to_string(),
            cause: cause.to_string(),
        }
    }

    pub(crate) fn unless_decided(merge: &dungeon_content::merge::Merge) -> Result<(), Self> {
        let line = |conflict: &dungeon_content::merge::Conflict| {
            conflict.to_string().replace(char::is_control, " ")
        };
        let lines: Vec<_> = merge.undecided().map(line).collect();
        if lines.is_empty() {
            Ok(())
        } else {
            Err(Self::Undecided(lines))
        }
    }

    pub(crate) fn opening(place: &impl ToString) -> impl FnOnce(OpenError) -> Self {
        |cause| Self::Open {
            place: place.to_string(),
            cause,
        }
    }
}

/// Adds to an error of the disk what was being done, and to which path.
pub(crate) trait During<T> {
    fn during(self, action: &'static str, path: &Path) -> Result<T, StoreError>;
}

impl<T> During<T> for std::io::Result<T> {
    fn during(self, action: &'static str, path: &Path) -> Result<T, StoreError> {
        self.map_err(|cause| StoreError::Disk {
            action,
            path: path.to_owned(),
            cause,
        })
    }
}
