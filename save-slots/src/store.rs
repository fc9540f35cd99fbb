//! The interface to a home, whether it is on this disk or not.

use std::fmt;
use std::str::FromStr;

use chrono::{DateTime, Utc};
use dungeon_content::{Files, Name};
use serde::{Deserialize, Serialize};

use crate::{
    Edits, Hash, Home, Publication, Rollback, ServerUrl, StoreError, Team, Version, VersionNumber,
};

/// One user's slots, and the public releases. The first four calls are immediate. Each of the others may wait for a
/// disk or a network, so none belongs on a UI thread.
pub trait Store: Send + Sync {
    /// The home on this machine. With a server, it holds only tokens, a cache and unsaved edits.
    fn home(&self) -> &Home;

    fn server(&self) -> Option<&ServerUrl>;

    fn user(&self) -> Name;

    /// Whether the user was a publisher at the last call of [`Self::slots`]. This only decides what to offer.
    /// Publishing decides for itself.
    fn may_publish(&self) -> bool;

    /// The user's slots, in alphabetical order.
    fn slots(&self) -> Result<Vec<SlotInfo>, StoreError>;

    /// The slots that are gone and still have a history, from which [`Self::restore_slot`] brings them back.
    fn deleted_slots(&self) -> Result<Vec<SlotInfo>, StoreError>;

    fn read(&self, place: &Place) -> Result<Files, StoreError>;

    /// A hash that changes whenever the files do, and costs far less than reading them.
    fn stamp(&self, place: &Place) -> Result<Hash, StoreError>;

    /// The game's versions, the newest first. That of a release is its publish log.
    fn history(&self, place: &Place) -> Result<Vec<Version>, StoreError>;

    fn read_version(&self, place: &Place, version: VersionNumber) -> Result<Files, StoreError>;

    /// Saves edits to a slot that exists, unless they [conflict](Edits::conflicts) with it.
    fn save_slot(&self, slot: &Name, edits: &Edits) -> Result<(), StoreError>;

    /// Makes a slot hold exactly `files`. What it held stays in its history.
    fn write_slot(&self, slot: &Name, files: &Files, if_exists: IfExists)
    -> Result<(), StoreError>;

    /// Adds a game to a slot's history, and leaves the slot as it is.
    fn set_aside(&self, slot: &Name, files: &Files) -> Result<(), StoreError>;

    /// Makes a slot, deleted or not, hold one of its versions again, as a new version.
    fn restore_slot(&self, slot: &Name, version: VersionNumber) -> Result<(), StoreError>;

    fn rename_slot(&self, slot: &Name, new_name: &Name) -> Result<(), StoreError>;

    fn delete_slot(&self, slot: &Name) -> Result<(), StoreError>;

    /// Gives the new entry of the release's log.
    fn publish(&self, publication: &Publication) -> Result<Version, StoreError>;

    /// Gives the new entry of the release's log.
    fn roll_back(&self, rollback: &Rollback) -> Result<Version, StoreError>;

    /// The calls by which users hand each other their work.
    fn team(&self) -> Result<&dyn Team, StoreError> {
        Err(StoreError::Refused(
            "this store has no offers, shares or reports".to_owned(),
        ))
    }

    /// Itself, if its games lie on this machine's disk.
    #[doc(hidden)]
    fn as_local(&self) -> Option<&crate::LocalStore> {
        None
    }

    /// Revokes the token of a server, and forgets it even if the server cannot be told.
    fn sign_out(&self) -> Result<(), StoreError> {
        Ok(())
    }

    /// Ends the calls on other threads that now wait for a server, with [`StoreError::Unreachable`]. As after any lost
    /// connection, the server may still carry them out.
    fn stop_waiting(&self) {}
}

/// A game in a home.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    Slot(Name),
    Release(Release),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SlotInfo {
    pub name: Name,
    /// When a file of it last changed, or when it was deleted.
    pub saved: DateTime<Utc>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfExists {
    Refuse,
    Replace,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Release {
    /// Where work is tried out.
    #[default]
    Alpha,
    /// What players get by default.
    Official,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Slot(slot) => write!(f, "slot:{slot}"),
            Self::Release(release) => write!(f, "public:{release}"),
        }
    }
}

impl TryFrom<String> for Release {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl Release {
    pub const ALL: [Self; 2] = [Self::Alpha, Self::Official];

    /// The path of the page that plays the release, after a server's address.
    #[doc(hidden)]
    pub fn page_route(self) -> String {
        format!("/public/{self}/Dungeon/")
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Alpha => "alpha",
            Self::Official => "official",
        }
    }
}

impl FromStr for Release {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let release = Self::ALL
            .into_iter()
            .find(|release| release.name().eq_ignore_ascii_case(text));
        release.ok_or_else(|| format!("there is no release \"{text}\"; use alpha or official"))
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
