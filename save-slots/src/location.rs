//! Names a game, wherever it is: the GAME of the command line.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use dungeon_content::{Changes, Files, Name, Stored};

use crate::{IfExists, Release, Sample, Store, StoreError, folder};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    Folder(PathBuf),
    Slot(Name),
    /// Read-only: only publishing changes a release.
    Public(Release),
    /// Read-only.
    Sample(Sample),
}

impl Location {
    pub fn is_read_only(&self) -> bool {
        matches!(self, Self::Public(_) | Self::Sample(_))
    }

    pub fn open(&self, store: &dyn Store) -> Result<Stored, StoreError> {
        let files = match self {
            Self::Folder(path) => folder::read(path)?,
            Self::Slot(slot) => store.read_slot(slot)?,
            Self::Public(release) => store.read_release(*release)?,
            Self::Sample(sample) => sample.files(),
        };
        Stored::read(files).map_err(|cause| StoreError::Open {
            place: self.to_string(),
            cause,
        })
    }

    /// Saves changes to the game that is here.
    pub fn update(&self, store: &dyn Store, changes: &Changes) -> Result<(), StoreError> {
        match self {
            Self::Folder(path) => folder::update(path, changes),
            Self::Slot(slot) => store.update_slot(slot, changes),
            Self::Public(_) | Self::Sample(_) => Err(StoreError::ReadOnly(self.to_string())),
        }
    }

    /// Makes this place hold exactly `files`, and any dot files that it had.
    pub fn write(
        &self,
        store: &dyn Store,
        files: &Files,
        if_exists: IfExists,
    ) -> Result<(), StoreError> {
        match self {
            Self::Folder(path) => folder::write(path, files, if_exists),
            Self::Slot(slot) => store.write_slot(slot, files, if_exists),
            Self::Public(_) | Self::Sample(_) => Err(StoreError::ReadOnly(self.to_string())),
        }
    }
}

impl FromStr for Location {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once(':') {
            Some(("slot", name)) => Name::new(name).map(Self::Slot).map_err(|cause| cause.to_string()),
            Some(("public", release)) => release.parse().map(Self::Public),
            Some(("sample", name)) => name.parse().map(Self::Sample),
            Some(("http" | "https", _)) => Err("a game cannot be read from a URL; give a folder, slot:NAME, public:RELEASE or sample:NAME".to_owned()),
            _ if text.is_empty() => Err("give a folder, slot:NAME, public:RELEASE or sample:NAME".to_owned()),
            _ => Ok(Self::Folder(text.into())),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(path) => path.display().fmt(f),
            Self::Slot(slot) => write!(f, "slot:{slot}"),
            Self::Public(release) => write!(f, "public:{release}"),
            Self::Sample(sample) => write!(f, "sample:{sample}"),
        }
    }
}
