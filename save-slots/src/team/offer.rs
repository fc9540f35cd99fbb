//! A designer's slot, held out to the publishers.

use std::fmt;

use chrono::{DateTime, Utc};
use dungeon_content::merge::{Choices, Merge};
use dungeon_content::{Name, Stored};
use serde::{Deserialize, Serialize};

use super::update::merged;
use crate::{GameSource, Handed, Hash, Location, Release, Review, Reviewed, Store, StoreError};

super::counting_number!(
    /// Counts the offers of a home.
    OfferNumber,
    "offer"
);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Offer {
    pub number: OfferNumber,
    pub author: Name,
    /// The slot's name when it was offered.
    pub slot: Name,
    pub release: Release,
    pub note: String,
    pub time: DateTime<Utc>,
    pub state: OfferState,
    /// The publisher who accepted or declined it.
    pub publisher: Option<Name>,
    /// That publisher's note.
    pub answer: String,
    /// The hash of the manifest of the game that was offered.
    pub hash: Hash,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum OfferState {
    Waiting,
    Accepted,
    Declined,
    Withdrawn,
}

/// Merges an offer into its release, under the checks of a [`Publication`](crate::Publication).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Acceptance {
    pub offer: OfferNumber,
    /// A note for the release's log. Without one, the log has the author's.
    #[serde(default)]
    pub note: String,
    #[serde(default)]
    pub allow_problems: bool,
    /// The winners of the conflicts. The offer is mine, and the release is theirs.
    #[serde(default)]
    pub choices: Choices,
    /// If this is set, it is refused unless the release and the merged game are those that were looked at.
    pub reviewed: Option<Reviewed>,
}

/// What accepting an offer would do.
#[non_exhaustive]
pub struct OfferReview {
    pub merge: Merge,
    pub review: Review,
}

impl Acceptance {
    pub fn new(offer: OfferNumber) -> Self {
        Self {
            offer,
            note: String::new(),
            allow_problems: false,
            choices: Choices::default(),
            reviewed: None,
        }
    }
}

impl Offer {
    pub fn is_waiting(&self) -> bool {
        self.state == OfferState::Waiting
    }

    pub fn review(&self, store: &dyn Store, choices: &Choices) -> Result<OfferReview, StoreError> {
        let (release, merge) = self.merge(store, choices)?;
        Ok(OfferReview {
            review: Review::of([release, merge.game.clone()], Vec::new(), store.user()),
            merge,
        })
    }

    /// Gives the release as it is, and with the offer merged in.
    pub(crate) fn merge(
        &self,
        store: &dyn Store,
        choices: &Choices,
    ) -> Result<(Stored, Merge), StoreError> {
        // The release is read first. Should it move on before the base is found, it no longer matches, which is noticed.
        let release = Location::Public(self.release).open(store)?;
        let base = GameSource::from(Handed::OfferBase(self.number)).open(store)?;
        let offered = GameSource::from(Handed::Offer(self.number)).open(store)?;
        let merge = merged([&base, &offered, &release], choices)?;
        Ok((release, merge))
    }
}

impl fmt::Display for OfferState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}
