//! Opening a game without holding its sounds, or the files that are not its own.

use std::path::Path;

use dungeon_content::{Content, FileData, Files, Problem, Stored};

use crate::folder::{self, LockedFolder};
use crate::{GameSource, Location, Store, StoreError};

/// An editor holds this many bytes of them, rather than make a version of a game that has only been looked at.
const MOST_BYTES_HELD: u64 = 16 << 20;

#[doc(hidden)]
impl Location {
    /// Large files that are only carried stay on the disk, and can be read until something changes them there. A game
    /// that comes from a server is held whole.
    pub fn read_streamed(&self, store: &dyn Store) -> Result<Files, StoreError> {
        self.read_by(store, folder::read_streamed)
    }

    pub fn open_streamed(&self, store: &dyn Store) -> Result<Stored, StoreError> {
        Stored::read(self.read_streamed(store)?).map_err(StoreError::opening(self))
    }

    /// Like [`Self::read_streamed`], and the next read or save reads only the files that have changed.
    pub fn read_and_remember(&self, store: &dyn Store) -> Result<Files, StoreError> {
        self.read_by(store, folder::read_and_remember)
    }

    /// Every file can be read for as long as the game is open, whatever becomes of its folder: undo may need it.
    pub fn open_for_editing(&self, store: &dyn Store) -> Result<Stored, StoreError> {
        let files = self.read_and_remember(store)?;
        Stored::check_format(&files).map_err(StoreError::opening(self))?;
        let streams = files.values().filter_map(FileData::stream);
        let is_heavy = streams.map(|stream| stream.size()).sum::<u64>() > MOST_BYTES_HELD;
        // A history that cannot be written is no reason not to open the game.
        let files = match is_heavy.then(|| self.read_into_history(store)).flatten() {
            Some(files) => files,
            None => folder::held(&files),
        };
        Stored::read(files).map_err(StoreError::opening(self))
    }

    fn read_by(
        &self,
        store: &dyn Store,
        read: fn(&Path) -> Result<Files, StoreError>,
    ) -> Result<Files, StoreError> {
        match (self, self.place().zip(store.as_local())) {
            (Self::Folder(path), _) => read(path),
            (_, Some((place, store))) => store.in_folder(&place, read),
            _ => self.read(store),
        }
    }

    fn read_into_history(&self, store: &dyn Store) -> Option<Files> {
        let backed = |folder: &LockedFolder| {
            let files = folder.files.iter();
            files
                .map(|(path, data)| {
                    (
                        path.clone(),
                        folder::backed_by_history(data, store.home().path()),
                    )
                })
                .collect()
        };
        if let Self::Folder(path) = self {
            return self
                .in_folder(store, path, |_, folder| Ok(backed(folder)))
                .ok();
        }
        let files = store
            .as_local()?
            .with_history(&self.place()?, |_, folder| Ok(folder.map(backed)));
        files.ok()?
    }
}

#[doc(hidden)]
impl GameSource {
    /// See [`Location::read_streamed`].
    fn read_streamed(&self, store: &dyn Store) -> Result<Files, StoreError> {
        match self {
            Self::At(location) => location.read_streamed(store),
            Self::Handed(_) => self.read(store),
        }
    }

    /// See [`Stored::read_and_check`].
    pub fn check(&self, store: &dyn Store) -> Result<(Content, Vec<Problem>), StoreError> {
        Stored::read_and_check(self.read_streamed(store)?).map_err(StoreError::opening(self))
    }

    /// See [`Location::read_streamed`].
    pub fn open_streamed(&self, store: &dyn Store) -> Result<Stored, StoreError> {
        Stored::read(self.read_streamed(store)?).map_err(StoreError::opening(self))
    }

    /// See [`Location::open_for_editing`].
    pub fn open_for_editing(&self, store: &dyn Store) -> Result<Stored, StoreError> {
        match self {
            Self::At(location) => location.open_for_editing(store),
            Self::Handed(_) => self.open(store),
        }
    }
}
