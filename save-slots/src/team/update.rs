//! Bringing into a slot what has been published since it came from a release.

use dungeon_content::merge::{Choices, Merge};
use dungeon_content::{Name, Stored};
use serde::{Deserialize, Serialize};

use crate::{
    Edits, GameSource, Handed, Hash, Location, Manifest, Place, Release, Store, StoreError, Version,
};

/// Where a slot stands against a release.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Standing {
    /// The hash of the last game that both have all of.
    pub base: Hash,
    /// The entries of the release's log that the slot lacks, the newest first.
    pub behind: Vec<Version>,
}

/// The three games of a merge into a slot. The slot is mine, and the release is theirs.
pub struct Update {
    slot: Name,
    release: Release,
    base: Stored,
    mine: Stored,
    theirs: Stored,
}

pub(super) fn merged(
    [base, mine, theirs]: [&Stored; 3],
    choices: &Choices,
) -> Result<Merge, StoreError> {
    Merge::of(base, mine, theirs, choices).map_err(|cause| StoreError::Refused(cause.to_string()))
}

impl Update {
    /// Reads the slot as it was last saved, and the release as it is.
    pub fn prepare(store: &dyn Store, slot: &Name, release: Release) -> Result<Self, StoreError> {
        // Listing a history records what the files hold now, so both sides can be gone back to.
        store.history(&Place::Slot(slot.clone()))?;
        store.history(&Place::Release(release))?;
        Ok(Self {
            base: GameSource::from(Handed::SlotBase(slot.clone(), release)).open(store)?,
            mine: Location::Slot(slot.clone()).open(store)?,
            theirs: Location::Public(release).open(store)?,
            slot: slot.clone(),
            release,
        })
    }

    /// Whether the release has nothing that the slot lacks.
    pub fn is_needless(&self) -> bool {
        self.base.files() == self.theirs.files()
    }

    /// The slot as it is.
    pub fn mine(&self) -> &Stored {
        &self.mine
    }

    pub fn merge(&self, choices: &Choices) -> Result<Merge, StoreError> {
        merged([&self.base, &self.mine, &self.theirs], choices)
    }

    /// Saves a merge of this update to the slot, as a new version. Every conflict must have its choice.
    pub fn save(&self, store: &dyn Store, merge: &Merge) -> Result<(), StoreError> {
        StoreError::unless_decided(merge)?;
        let edits = Edits::between(self.mine.files(), merge.game.files());
        let merged = Manifest::of(self.theirs.files()).hash();
        store
            .team()?
            .save_update(&self.slot, &edits, self.release, merged)
    }
}
