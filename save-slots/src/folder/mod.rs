//! A game folder on disk. Every reader and writer takes its lock and first finishes any interrupted save.

pub(crate) mod disk;
#[cfg(test)]
pub(crate) mod fake;
mod journal;
mod loading;
mod lock;
mod operation;
mod record;
mod streamed;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::fs::{self, DirEntry};
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use dungeon_content::{Files, GamePath, OpenError, Stored, limits};

pub(crate) use lock::{FILE as LOCK_FILE, Lock};
pub(crate) use operation::Operation;

pub(crate) use streamed::{CHANGED_MEANWHILE, backed_by_history, changed_meanwhile, held};

use loading::{Loaded, Stamp};
use record::Record;

use crate::error::During;
use crate::{Hash, IfExists, Manifest, StoreError};

/// A folder that is locked, with what it holds.
pub(crate) struct LockedFolder {
    path: PathBuf,
    /// The folder's files, of which a vacant folder has none. Large ones that are only carried are streamed.
    pub(crate) files: Files,
    loaded: Arc<Loaded>,
    manifest: OnceCell<Arc<Manifest>>,
    _lock: Lock,
}

impl LockedFolder {
    fn load(path: &Path, lock: Lock, unfinished: Option<Record>) -> Result<Self, StoreError> {
        let loaded = Arc::new(Loaded::read(path)?);
        let mut files = loaded.files();
        if let Some(record) = unfinished {
            record.apply_in_memory(path, &mut files);
        }
        Ok(Self {
            path: path.to_owned(),
            files,
            loaded,
            manifest: OnceCell::new(),
            _lock: lock,
        })
    }

    /// A folder with a game in it, which is likely to be wanted again.
    pub(crate) fn game(path: &Path) -> Result<Self, StoreError> {
        let folder = Self::game_once(path)?;
        folder.loaded.remember();
        Ok(folder)
    }

    fn game_once(path: &Path) -> Result<Self, StoreError> {
        let (lock, unfinished) = open(path)?;
        // Checked first, so that naming a large folder by mistake does not load all of it.
        if !holds_game(path) {
            return Err(StoreError::opening(&path.display())(OpenError::NotAGame));
        }
        Self::load(path, lock, unfinished)
    }

    /// A folder that a whole game may be written to. It is created if need be.
    pub(crate) fn for_writing(path: &Path, if_exists: IfExists) -> Result<Self, StoreError> {
        disk::create_folders(path)?;
        let (lock, unfinished) = open(path)?;
        if !is_vacant(path) {
            if !holds_game(path) {
                return Err(StoreError::NotEmpty(path.to_owned()));
            } else if if_exists == IfExists::Refuse {
                return Err(StoreError::Exists(path.display().to_string()));
            }
        }
        let folder = Self::load(path, lock, unfinished)?;
        if !folder.files.is_empty() {
            Stored::check_format(&folder.files).map_err(StoreError::opening(&path.display()))?;
        }
        Ok(folder)
    }

    /// A folder that a home has for a game, with whatever it holds. One that has lost its `game.json` can so be
    /// recorded and restored.
    pub(crate) fn in_home(path: &Path) -> Result<Self, StoreError> {
        disk::create_folders(path)?;
        let (lock, unfinished) = open(path)?;
        Self::load(path, lock, unfinished)
    }

    pub(crate) fn manifest(&self) -> &Arc<Manifest> {
        self.manifest
            .get_or_init(|| Arc::new(self.manifest_of(&self.files)))
    }

    /// Like [`Manifest::of`], but what this folder holds is hashed only once.
    pub(crate) fn manifest_of(&self, files: &Files) -> Manifest {
        self.loaded.manifest_of(files)
    }

    /// `files` without those that this folder would not show again: those that are left alone, and on Windows those
    /// whose names it cannot hold.
    pub(crate) fn storable_files<'a>(&self, files: &'a Files) -> Cow<'a, Files> {
        let mut storable = Cow::Borrowed(files);
        for (path, old, _) in GamePath::pairs(&self.files, files) {
            let is_left_out = || {
                path.as_str()
                    .split('/')
                    .any(|name| is_left_alone(name.as_bytes()))
                    || cfg!(windows) && !path.suits_windows()
            };
            // A path that leads out of the folder stays, so that the save refuses it.
            if old.is_none() && is_left_out() && path.is_portable() {
                storable.to_mut().remove(path);
            }
        }
        storable
    }

    /// Makes the folder hold `files`, which [`Self::storable_files`] gave, and any dot files that it had.
    pub(crate) fn replace(&self, files: &Files) -> Result<(), StoreError> {
        // It may have failed for a change that no stamp shows.
        journal::save(&self.path, &self.files, files).inspect_err(|_| self.loaded.forget())
    }
}

/// Reads every byte, under the lock.
pub(crate) fn read(folder: &Path) -> Result<Files, StoreError> {
    let folder = LockedFolder::game_once(folder)?;
    Ok(held(&folder.files))
}

pub(crate) fn read_streamed(folder: &Path) -> Result<Files, StoreError> {
    Ok(LockedFolder::game_once(folder)?.files)
}

/// Like [`read_streamed`], for a game that is likely to be read or saved again.
pub(crate) fn read_and_remember(folder: &Path) -> Result<Files, StoreError> {
    Ok(LockedFolder::game(folder)?.files)
}

pub(crate) fn write(folder: &Path, files: &Files, if_exists: IfExists) -> Result<(), StoreError> {
    let folder = LockedFolder::for_writing(folder, if_exists)?;
    folder.replace(&folder.storable_files(files))
}

/// A hash of the names, sizes and times of the files.
pub(crate) fn stamp(folder: &Path) -> Result<Hash, StoreError> {
    let (_lock, _) = open(folder)?;
    let mut lines: Vec<_> = (walk(folder)?.into_iter())
        .map(|(path, entry)| (path, entry.metadata().ok().as_ref().map(Stamp::of)))
        .collect();
    lines.sort_unstable();
    let mut hasher = DefaultHasher::new();
    std::hash::Hash::hash(&lines, &mut hasher);
    Ok(Hash::of(&hasher.finish().to_le_bytes()))
}

/// Whether there is a game here, or will be once its first save is rolled forward.
pub(crate) fn holds_game(folder: &Path) -> bool {
    let is_marker = |entry: DirEntry| {
        Stored::MARKER_FILES
            .iter()
            .any(|name| entry.file_name().eq_ignore_ascii_case(name))
    };
    folder.join(Stored::MARKER_FILES[0]).exists()
        || journal::is_committed(folder)
        || visible_entries(folder).is_ok_and(|entries| entries.into_iter().any(is_marker))
}

/// Whether there is nothing here but dot files.
pub(crate) fn is_vacant(folder: &Path) -> bool {
    !journal::is_committed(folder)
        && (!folder.exists() || visible_entries(folder).is_ok_and(|entries| entries.is_empty()))
}

/// The bytes of the files below a folder.
pub(crate) fn size(folder: &Path) -> u64 {
    let entries = walk(folder).unwrap_or_default();
    entries
        .iter()
        .filter_map(|(_, entry)| Some(entry.metadata().ok()?.len()))
        .sum()
}

/// Whether a game folder holds nothing but `files`, each of which was loaded, and its lock.
pub(crate) fn holds_only(folder: &Path, files: &Files) -> bool {
    fn count(folder: &Path) -> std::io::Result<usize> {
        let mut files = 0;
        for entry in std::fs::read_dir(folder)? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                files += count(&entry.path())?;
            } else if entry.file_name() != LOCK_FILE {
                files += 1;
            }
        }
        Ok(files)
    }
    count(folder).ok() == Some(files.values().filter(|data| data.fault().is_none()).count())
}

/// When a file of the game last changed.
pub(crate) fn last_change(folder: &Path) -> SystemTime {
    let times = walk(folder)
        .unwrap_or_default()
        .into_iter()
        .filter_map(|(_, entry)| entry.metadata().ok()?.modified().ok());
    times.max().unwrap_or(SystemTime::UNIX_EPOCH)
}

/// Locks a folder and finishes any interrupted save. Gives the save that was committed, if it cannot be finished now.
fn open(folder: &Path) -> Result<(Lock, Option<Record>), StoreError> {
    let lock = Lock::on(folder)?;
    Ok((lock, journal::recover_for_reading(folder)?))
}

/// Everything below `folder` that is not a folder, and is not left alone.
fn walk(folder: &Path) -> Result<Vec<(String, DirEntry)>, StoreError> {
    let mut found = Vec::new();
    let mut pending = vec![(String::new(), folder.to_owned())];
    while let Some((prefix, folder)) = pending.pop() {
        for entry in visible_entries(&folder).during("list", &folder)? {
            let path = [prefix.as_str(), &entry.file_name().to_string_lossy()].concat();
            if entry.file_type().is_ok_and(|kind| kind.is_dir())
                && path.matches('/').count() < limits::NESTING
            {
                pending.push((format!("{path}/"), entry.path()));
            } else {
                found.push((path, entry));
            }
        }
    }
    Ok(found)
}

fn visible_entries(folder: &Path) -> std::io::Result<Vec<DirEntry>> {
    let is_hidden = |entry: &DirEntry| is_left_alone(entry.file_name().as_encoded_bytes());
    fs::read_dir(folder)?
        .filter(|entry| !entry.as_ref().is_ok_and(is_hidden))
        .collect()
}

/// Whether a file of this name is another program's: a dot file, the one that Excel keeps beside a file that it has
/// open, or one of Explorer's.
fn is_left_alone(name: &[u8]) -> bool {
    name.starts_with(b".")
        || name.starts_with(b"~$")
        || name.eq_ignore_ascii_case(b"desktop.ini")
        || name.eq_ignore_ascii_case(b"Thumbs.db")
}
