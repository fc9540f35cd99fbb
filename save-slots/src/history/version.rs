//! One entry of a history: who, when and what.

use std::fmt;

use chrono::{DateTime, Utc};
use dungeon_content::Name;
use serde::{Deserialize, Serialize};

use crate::{Hash, OfferNumber, Release};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Version {
    pub version: VersionNumber,
    /// Who made the version, or `None` if Dungeon found it on the disk.
    pub user: Option<Name>,
    pub time: DateTime<Utc>,
    pub action: Deed,
    /// What changed, in a few words.
    pub changes: String,
    pub note: String,
    /// The slot that was published.
    pub slot: Option<Name>,
    /// The release that was promoted, or that a slot was updated from.
    pub release: Option<Release>,
    /// The version that was restored, or rolled back to.
    pub from: Option<VersionNumber>,
    /// The offer that was accepted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offer: Option<OfferNumber>,
    /// Whose offer that was. `user` is the publisher who accepted it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub author: Option<Name>,
    /// The hash of another game that it grew from: the release's in an update, the offered one in an acceptance, or
    /// the original of an edited copy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<Hash>,
    /// How many errors and failing playtests the publisher accepted.
    pub accepted_problems: usize,
    /// The hash of the game's manifest.
    pub hash: Hash,
    /// Orders the versions of all games of a home, whatever its clock did.
    pub sequence: i64,
}

/// Counts one game's versions from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct VersionNumber(pub u32);

/// The first release's client refuses a history with any other deed in it, so a new kind of version is told by a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Deed {
    /// The files were not as the last version left them, or there was none.
    Found,
    Created,
    Saved,
    /// Another whole game was put in its place.
    Replaced,
    Restored,
    /// Edits that the designer did not save. The game itself never was like this.
    SetAside,
    Deleted,
    Published,
    RolledBack,
}

impl Version {
    /// What was done, such as `Published draft`.
    pub fn deed(&self) -> String {
        let from = self.from.map(|from| from.to_string()).unwrap_or_default();
        match self.action {
            Deed::Found if self.version == VersionNumber(1) => "As first seen".to_owned(),
            Deed::Found => "Changed by another program".to_owned(),
            Deed::Saved if let Some(release) = self.release => format!("Updated from {release}"),
            Deed::Created | Deed::Saved | Deed::Replaced | Deed::Deleted => {
                format!("{:?}", self.action)
            }
            Deed::Restored => format!("Restored version {from}"),
            Deed::SetAside => "Unsaved edits, set aside".to_owned(),
            Deed::RolledBack => format!("Rolled back to version {from}"),
            Deed::Published => {
                let deed = match (self.offer.zip(self.author.as_ref()), &self.slot) {
                    (Some((offer, author)), _) => format!("Accepted offer {offer} by {author}"),
                    (None, Some(slot)) => format!("Published {slot}"),
                    (None, None) => format!("Promoted {}", self.release.unwrap_or_default()),
                };
                match self.accepted_problems {
                    0 => deed,
                    1 => format!("{deed} with 1 problem"),
                    count => format!("{deed} with {count} problems"),
                }
            }
        }
    }

    /// The time on this machine's clock, to the minute.
    pub fn local_time(&self) -> String {
        local_time(self.time)
    }

    /// The version that its `changes` are counted from, in a history with the newest first.
    pub fn previous<'a>(&self, history: &'a [Self]) -> Option<&'a Self> {
        history
            .iter()
            .find(|other| other.version < self.version && other.action != Deed::SetAside)
    }

    /// The newest version, the one that it was made from, and so on. What a rollback took back is passed over.
    pub(crate) fn lineage(history: &[Self]) -> impl Iterator<Item = &Self> {
        let newest = history
            .iter()
            .find(|version| version.action != Deed::SetAside);
        std::iter::successors(newest, |version| match version.from {
            Some(from) => history
                .iter()
                .find(|other| other.version == from && from < version.version),
            None => version.previous(history),
        })
    }

    /// What a rollback goes to: the last game that differs, before the present one first came.
    pub fn rollback_target(history: &[Self]) -> Option<&Self> {
        let origin = |version: &Self| {
            let mut number = version.version;
            for earlier in history
                .iter()
                .filter(|earlier| earlier.action == Deed::RolledBack)
            {
                if earlier.version == number {
                    number = earlier.from?;
                }
            }
            history.iter().find(|version| version.version == number)
        };
        let present = history.first()?;
        let mut candidate = origin(present)?;
        // They differ if the version that was put back had files that a folder does not take.
        let passed = [present.hash, candidate.hash];
        while passed.contains(&candidate.hash) {
            candidate = origin(candidate.previous(history)?)?;
        }
        Some(candidate)
    }
}

/// A time on this machine's clock, to the minute.
pub fn local_time(time: DateTime<Utc>) -> String {
    time.with_timezone(&chrono::Local)
        .format("%Y-%m-%d %H:%M")
        .to_string()
}

/// The present time, to the second.
pub(crate) fn now() -> DateTime<Utc> {
    chrono::SubsecRound::trunc_subsecs(Utc::now(), 0)
}

impl fmt::Display for VersionNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::str::FromStr for VersionNumber {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse()
            .map(Self)
            .map_err(|_| "a version is a number, as the history lists it")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rollback_goes_past_a_version_that_could_not_be_put_back_exactly() {
        let version = |number: u32, action, from: Option<u32>| Version {
            version: VersionNumber(number),
            user: None,
            time: DateTime::UNIX_EPOCH,
            action,
            changes: String::new(),
            note: String::new(),
            slot: None,
            release: None,
            from: from.map(VersionNumber),
            offer: None,
            author: None,
            parent: None,
            accepted_problems: 0,
            hash: Hash::of(&number.to_le_bytes()),
            sequence: number.into(),
        };
        let history = [
            version(4, Deed::RolledBack, Some(2)),
            version(3, Deed::Published, None),
            version(2, Deed::Published, None),
            version(1, Deed::Found, None),
        ];
        assert_eq!(Version::rollback_target(&history), history.last());
    }
}
