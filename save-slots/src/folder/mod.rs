//! A game folder on disk. Every reader and writer takes its lock and first finishes any interrupted save.

pub(crate) mod disk;
#[cfg(test)]
pub(crate) mod fake;
mod journal;
mod lock;
mod operation;
mod record;

use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use dungeon_content::{FileData, Files, GamePath, OpenError, Stored, limits};

pub(crate) use lock::{FILE as LOCK_FILE, Lock};
pub(crate) use operation::Operation;

use record::Record;

use crate::error::During;
use crate::{Hash, IfExists, StoreError};

/// A folder that is locked, with what it holds.
pub(crate) struct LockedFolder {
    path: PathBuf,
    /// The folder's files, of which a vacant folder has none.
    pub(crate) files: Files,
    _lock: Lock,
}

impl LockedFolder {
    /// A folder with a game in it.
    pub(crate) fn game(path: &Path) -> Result<Self, StoreError> {
        let (lock, unfinished) = open(path)?;
        // Checked first, so that naming a large folder by mistake does not load all of it.
        if !holds_game(path) {
            return Err(StoreError::opening(&path.display())(OpenError::NotAGame));
        }
        Ok(Self {
            path: path.to_owned(),
            files: load(path, unfinished)?,
            _lock: lock,
        })
    }

    /// A folder that a whole game may be written to. It is created if need be.
    pub(crate) fn for_writing(path: &Path, if_exists: IfExists) -> Result<Self, StoreError> {
        disk::create_folders(path)?;
        let (lock, unfinished) = open(path)?;
        let files = if is_vacant(path) {
            Files::new()
        } else if !holds_game(path) {
            return Err(StoreError::NotEmpty(path.to_owned()));
        } else if if_exists == IfExists::Refuse {
            return Err(StoreError::Exists(path.display().to_string()));
        } else {
            let files = load(path, unfinished)?;
            Stored::check_format(&files).map_err(StoreError::opening(&path.display()))?;
            files
        };
        Ok(Self {
            path: path.to_owned(),
            files,
            _lock: lock,
        })
    }

    /// A folder that a home has for a game, with whatever it holds. One that has lost its `game.json` can so be
    /// recorded and restored.
    pub(crate) fn in_home(path: &Path) -> Result<Self, StoreError> {
        disk::create_folders(path)?;
        let (lock, unfinished) = open(path)?;
        Ok(Self {
            path: path.to_owned(),
            files: load(path, unfinished)?,
            _lock: lock,
        })
    }

    /// `files` without those that this folder would not show again: those that are left alone, and on Windows those
    /// whose names it cannot hold.
    pub(crate) fn storable_files(&self, files: &Files) -> Files {
        let mut files = files.clone();
        files.retain(|path, _| {
            let is_left_out = path
                .as_str()
                .split('/')
                .any(|name| is_left_alone(name.as_bytes()))
                || cfg!(windows) && !path.suits_windows();
            // A path that leads out of the folder stays, so that the save refuses it.
            !is_left_out || !path.is_portable() || self.files.contains_key(path)
        });
        files
    }

    /// Makes the folder hold `files`, which [`Self::storable_files`] gave, and any dot files that it had.
    pub(crate) fn replace(&self, files: &Files) -> Result<(), StoreError> {
        journal::save(&self.path, &self.files, files)
    }
}

pub(crate) fn read(folder: &Path) -> Result<Files, StoreError> {
    Ok(LockedFolder::game(folder)?.files)
}

pub(crate) fn write(folder: &Path, files: &Files, if_exists: IfExists) -> Result<(), StoreError> {
    let folder = LockedFolder::for_writing(folder, if_exists)?;
    folder.replace(&folder.storable_files(files))
}

/// A hash of the names, sizes and times of the files.
pub(crate) fn stamp(folder: &Path) -> Result<Hash, StoreError> {
    let (_lock, _) = open(folder)?;
    let line = |(path, entry): (GamePath, DirEntry)| {
        let facts = entry.metadata().ok().map(|metadata| {
            // A program can set the time of a change back, but not the time at which it did that.
            #[cfg(unix)]
            let changed = {
                use std::os::unix::fs::MetadataExt;
                (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
            };
            #[cfg(not(unix))]
            let changed = metadata.created().ok();
            (metadata.len(), metadata.modified().ok(), changed)
        });
        format!("{path} {facts:?}")
    };
    let mut lines: Vec<_> = walk(folder)?.into_iter().map(line).collect();
    lines.sort_unstable();
    Ok(Hash::of(lines.join("\n").as_bytes()))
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
    count(folder).ok() == Some(files.values().filter(|data| data.bytes().is_ok()).count())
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

fn load(folder: &Path, unfinished: Option<Record>) -> Result<Files, StoreError> {
    let data = |path: &GamePath, entry: &DirEntry| {
        load_file(path, entry).unwrap_or_else(|reason| FileData::Unread(reason.into()))
    };
    let mut files = walk(folder)?
        .into_iter()
        .map(|(path, entry)| (path.clone(), data(&path, &entry)))
        .collect();
    if let Some(record) = unfinished {
        record.apply_in_memory(folder, &mut files);
    }
    Ok(files)
}

fn load_file(path: &GamePath, entry: &DirEntry) -> Result<FileData, String> {
    let metadata = entry.metadata().map_err(|error| error.to_string())?;
    if !path.is_safe() || entry.file_name().to_str().is_none() {
        Err("its name is not valid text; rename it".to_owned())
    } else if metadata.is_symlink() {
        Err(
            "it is a symbolic link, and those are not followed; put the file itself here"
                .to_owned(),
        )
    } else if !metadata.is_file() {
        Err("it is not a plain file, or it is nested too deep".to_owned())
    } else if metadata.len() > limits::FILE_BYTES {
        Err(format!(
            "it has {} bytes, and {} MiB is the most",
            metadata.len(),
            limits::FILE_BYTES >> 20
        ))
    } else {
        dungeon_disk::retry_while_in_use(|| fs::read(entry.path()))
            .map(FileData::from)
            .map_err(|error| format!("it could not be read: {error}"))
    }
}

/// Everything below `folder` that is not a folder, and is not left alone.
fn walk(folder: &Path) -> Result<Vec<(GamePath, DirEntry)>, StoreError> {
    let mut found = Vec::new();
    let mut pending = vec![(String::new(), folder.to_owned())];
    while let Some((prefix, folder)) = pending.pop() {
        for entry in visible_entries(&folder).during("list", &folder)? {
            let path = format!("{prefix}{}", entry.file_name().to_string_lossy());
            if entry.file_type().is_ok_and(|kind| kind.is_dir())
                && path.matches('/').count() < limits::NESTING
            {
                pending.push((format!("{path}/"), entry.path()));
            } else {
                found.push((GamePath::new(&path), entry));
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
