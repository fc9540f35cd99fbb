//! Names a game, wherever it is: the GAME of the command line.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use dungeon_content::{Files, Name, Stored, fold};

use crate::folder::{self, LockedFolder};
use crate::history::{GameHistory, Namespace, VersionInfo};
use crate::{
    Deed, Edits, Hash, IfExists, Place, Release, ReleaseUrl, Sample, Store, StoreError, Version,
    VersionNumber,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    Folder(PathBuf),
    Slot(Name),
    /// A release of the home. It is read-only, since only publishing changes it.
    Public(Release),
    /// A game that is compiled in. It is read-only.
    Sample(Sample),
    /// A release on any server. It is read-only.
    Url(ReleaseUrl),
}

impl Location {
    pub fn is_read_only(&self) -> bool {
        match self {
            Self::Folder(_) | Self::Slot(_) => false,
            Self::Public(_) | Self::Sample(_) | Self::Url(_) => true,
        }
    }

    /// Whether there is nothing here yet, so that a game could be made.
    pub fn is_vacant(&self, store: &dyn Store) -> Result<bool, StoreError> {
        Ok(match self {
            Self::Folder(path) => folder::is_vacant(path),
            Self::Slot(slot) => store
                .slots()?
                .iter()
                .all(|known| !dungeon_content::same_name(&known.name, slot)),
            Self::Public(_) | Self::Sample(_) | Self::Url(_) => false,
        })
    }

    /// Where it is in the store, if it is in it.
    pub fn place(&self) -> Option<Place> {
        match self {
            Self::Slot(slot) => Some(Place::Slot(slot.clone())),
            Self::Public(release) => Some(Place::Release(*release)),
            Self::Folder(_) | Self::Sample(_) | Self::Url(_) => None,
        }
    }

    /// A file name that stands for this place, whatever game it holds.
    pub fn key(&self, store: &dyn Store) -> String {
        let hashed = |text: &dyn fmt::Display| Hash::of(text.to_string().as_bytes()).short();
        let named = fold(&self.to_string()).replace(':', "-");
        match (self, store.server()) {
            (Self::Folder(folder), _) => {
                let folder = folder.canonicalize().unwrap_or_else(|_| folder.clone());
                format!(
                    "folder-{}",
                    Hash::of(folder.as_os_str().as_encoded_bytes()).short()
                )
            }
            (Self::Url(url), _) => format!("{}-public-{}", hashed(&url.server), url.release),
            (Self::Slot(_) | Self::Public(_), Some(server)) => {
                format!("{}-{named}", hashed(server))
            }
            (Self::Slot(_) | Self::Public(_), None) | (Self::Sample(_), _) => named,
        }
    }

    pub fn open(&self, store: &dyn Store) -> Result<Stored, StoreError> {
        Stored::read(self.read(store)?).map_err(StoreError::opening(self))
    }

    pub fn read(&self, store: &dyn Store) -> Result<Files, StoreError> {
        match self {
            Self::Folder(path) => folder::read(path),
            Self::Slot(slot) => store.read(&Place::Slot(slot.clone())),
            Self::Public(release) => store.read(&Place::Release(*release)),
            Self::Sample(sample) => Ok(sample.files()),
            Self::Url(url) => url.read(store.home()),
        }
    }

    /// Reads a release to play it. If its server is out of reach, this gives the copy from the last visit, and why.
    pub fn open_or_cached(
        &self,
        store: &dyn Store,
    ) -> Result<(Stored, Option<StoreError>), StoreError> {
        self.or_cached(store, self.open(store))
    }

    /// Does for `opened` what [`Self::open_or_cached`] does.
    #[doc(hidden)]
    pub fn or_cached(
        &self,
        store: &dyn Store,
        opened: Result<Stored, StoreError>,
    ) -> Result<(Stored, Option<StoreError>), StoreError> {
        let url = match (self, store.server()) {
            (Self::Url(url), _) => Some(url.clone()),
            (Self::Public(release), Some(server)) => Some(ReleaseUrl {
                server: server.clone(),
                release: *release,
            }),
            _ => None,
        };
        match opened {
            Err(error @ StoreError::Unreachable { .. }) => {
                let cached = url.and_then(|url| Stored::read(url.cached(store.home())?).ok());
                match cached {
                    Some(game) => Ok((game, Some(error))),
                    None => Err(error),
                }
            }
            result => result.map(|game| (game, None)),
        }
    }

    /// See [`Store::stamp`]. A read-only game is not watched, and has none.
    pub fn stamp(&self, store: &dyn Store) -> Result<Option<Hash>, StoreError> {
        match self {
            Self::Folder(path) => folder::stamp(path).map(Some),
            Self::Slot(slot) => store.stamp(&Place::Slot(slot.clone())).map(Some),
            Self::Public(_) | Self::Sample(_) | Self::Url(_) => Ok(None),
        }
    }

    /// Saves edits to the game that is here, as a version. Those of a plain folder are kept in this machine's home.
    pub fn save(&self, store: &dyn Store, edits: &Edits) -> Result<(), StoreError> {
        match self {
            Self::Folder(path) => self.in_folder(store, path, |game_history, folder| {
                game_history.save(folder, edits, VersionInfo::new(store.user(), Deed::Saved))
            }),
            _ => store.save_slot(self.writable_slot()?, edits),
        }
    }

    /// Makes this place hold exactly `files`, and any dot files that it had. A plain folder gets no version by it.
    pub fn write(
        &self,
        store: &dyn Store,
        files: &Files,
        if_exists: IfExists,
    ) -> Result<(), StoreError> {
        match self {
            Self::Folder(path) => folder::write(path, files, if_exists),
            _ => store.write_slot(self.writable_slot()?, files, if_exists),
        }
    }

    /// See [`Store::set_aside`].
    pub fn set_aside(&self, store: &dyn Store, files: &Files) -> Result<(), StoreError> {
        let entry = VersionInfo::new(store.user(), Deed::SetAside);
        match self {
            Self::Folder(path) => self.in_folder(store, path, |game_history, _| {
                game_history.add_version(files, entry).map(drop)
            }),
            _ => store.set_aside(self.writable_slot()?, files),
        }
    }

    /// The game's versions, the newest first. A sample and a URL have none.
    pub fn history(&self, store: &dyn Store) -> Result<Vec<Version>, StoreError> {
        match (self, self.place()) {
            (Self::Folder(path), _) => {
                self.in_folder(store, path, |game_history, _| game_history.versions())
            }
            (_, Some(place)) => store.history(&place),
            _ => Ok(Vec::new()),
        }
    }

    pub fn open_version(
        &self,
        store: &dyn Store,
        version: VersionNumber,
    ) -> Result<Stored, StoreError> {
        let files = match (self, self.place()) {
            (Self::Folder(path), _) => self.in_folder(store, path, |game_history, _| {
                game_history.files(version, self)
            })?,
            (_, Some(place)) => store.read_version(&place, version)?,
            _ => {
                return Err(StoreError::NoSuchVersion {
                    place: self.to_string(),
                    version,
                });
            }
        };
        Stored::read(files).map_err(StoreError::opening(self))
    }

    /// See [`Store::restore_slot`].
    pub fn restore(&self, store: &dyn Store, version: VersionNumber) -> Result<(), StoreError> {
        let entry = VersionInfo {
            from: Some(version),
            ..VersionInfo::new(store.user(), Deed::Restored)
        };
        match self {
            Self::Folder(path) => self.in_folder(store, path, |game_history, folder| {
                game_history
                    .restore(folder, game_history.files(version, self)?, entry)
                    .map(drop)
            }),
            _ => store.restore_slot(self.writable_slot()?, version),
        }
    }

    fn writable_slot(&self) -> Result<&Name, StoreError> {
        match self {
            Self::Slot(slot) => Ok(slot),
            _ => Err(StoreError::ReadOnly(self.to_string())),
        }
    }

    pub(crate) fn in_folder<T>(
        &self,
        store: &dyn Store,
        path: &Path,
        work: impl FnOnce(&GameHistory<'_>, &LockedFolder) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let history = store.home().open()?.history()?;
        let name = self.key(store);
        let folder = LockedFolder::game(path)?;
        let game_history = history.of_game(&Namespace::Folders, &name);
        game_history.catch_up(&folder)?;
        work(&game_history, &folder)
    }
}

impl From<Place> for Location {
    fn from(place: Place) -> Self {
        match place {
            Place::Slot(slot) => Self::Slot(slot),
            Place::Release(release) => Self::Public(release),
        }
    }
}

impl FromStr for Location {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once(':') {
            Some(("slot", name)) => Name::new(name)
                .map(Self::Slot)
                .map_err(|cause| cause.to_string()),
            Some(("public", release)) => release.parse().map(Self::Public),
            Some(("sample", name)) => name.parse().map(Self::Sample),
            Some(("http" | "https", _)) => text.parse().map(Self::Url),
            _ if text.is_empty() => Err(
                "give a folder, slot:NAME, public:RELEASE, sample:NAME or a release's URL"
                    .to_owned(),
            ),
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
            Self::Url(url) => url.fmt(f),
        }
    }
}
