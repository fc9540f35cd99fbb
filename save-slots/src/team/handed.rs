//! Games that can be read and have no [`Location`].

use std::fmt;
use std::str::FromStr;

use dungeon_content::{Files, Name, Stored, fold};
use serde::{Deserialize, Serialize};

use crate::{Hash, Location, OfferNumber, Release, ReportNumber, SharedSlot, Store, StoreError};

/// A game that the store hands over, read-only, to those who may see it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Handed {
    /// The slot as it was offered.
    Offer(OfferNumber),
    /// What an offer and its release both grew from.
    OfferBase(OfferNumber),
    /// What one of the user's slots and a release both grew from.
    SlotBase(Name, Release),
    Shared(SharedSlot),
    /// The version that a report was made on.
    Report(ReportNumber),
}

/// Any game that can be read: the GAME of a command that does not change it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GameSource {
    At(Location),
    Handed(Handed),
}

impl GameSource {
    pub fn read(&self, store: &dyn Store) -> Result<Files, StoreError> {
        match self {
            Self::At(location) => location.read(store),
            Self::Handed(game) => store.team()?.read_handed(game),
        }
    }

    pub fn open(&self, store: &dyn Store) -> Result<Stored, StoreError> {
        Stored::read(self.read(store)?).map_err(StoreError::opening(self))
    }

    /// See [`Location::key`].
    pub fn key(&self, store: &dyn Store) -> String {
        match self {
            Self::At(location) => location.key(store),
            Self::Handed(game) => {
                let server = store.server().map(ToString::to_string).unwrap_or_default();
                let place = format!("{server} {}", fold(&game.to_string()));
                format!("handed-{}", Hash::of(place.as_bytes()).short())
            }
        }
    }

    /// Whether the store takes reports on it. Those on any other game can only be files.
    pub fn takes_reports(&self) -> bool {
        match self {
            Self::At(location) => location.place().is_some(),
            Self::Handed(game) => matches!(game, Handed::Offer(_) | Handed::Shared(_)),
        }
    }
}

impl From<Location> for GameSource {
    fn from(location: Location) -> Self {
        Self::At(location)
    }
}

impl From<Handed> for GameSource {
    fn from(game: Handed) -> Self {
        Self::Handed(game)
    }
}

impl FromStr for GameSource {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(match text.split_once(':') {
            Some(("offer", number)) => Handed::Offer(number.parse()?).into(),
            Some(("report", number)) => Handed::Report(number.parse()?).into(),
            Some(("shared", names)) => {
                let (owner, slot) = names
                    .split_once('/')
                    .ok_or("a shared slot is named shared:USER/SLOT")?;
                let name = |text| Name::new(text).map_err(|cause| cause.to_string());
                Handed::Shared(SharedSlot::new(name(owner)?, name(slot)?)).into()
            }
            _ => Self::At(text.parse()?),
        })
    }
}

impl fmt::Display for Handed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Offer(number) => write!(f, "offer:{number}"),
            Self::OfferBase(number) => write!(f, "the base of offer {number}"),
            Self::SlotBase(slot, release) => write!(f, "the base of {slot} in {release}"),
            Self::Shared(SharedSlot { owner, slot }) => write!(f, "shared:{owner}/{slot}"),
            Self::Report(number) => write!(f, "report:{number}"),
        }
    }
}

impl fmt::Display for GameSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::At(location) => location.fmt(f),
            Self::Handed(game) => game.fmt(f),
        }
    }
}
