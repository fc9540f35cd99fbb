//! Loading the files of a folder. Those that have not changed since it was last loaded are neither read nor hashed again.

use std::collections::VecDeque;
use std::fs::{self, DirEntry, Metadata};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, SystemTime};

use dungeon_content::{FileData, Files, GamePath, limits};
use rayon::prelude::*;

use super::streamed::OnDisk;
use crate::{Hash, Manifest, StoreError};

/// A file that is only carried is streamed from this size up.
const LEAST_STREAMED_BYTES: u64 = 16 << 10;
/// Some disks keep times to two seconds, so a younger file could change again and keep its stamp.
const SETTLING_TIME: Duration = Duration::from_secs(3);
const MOST_FOLDERS_REMEMBERED: usize = 2;
/// Fewer files than this are not worth another thread.
const LEAST_SHARE: usize = 256;

/// What changes whenever a file does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Stamp {
    pub(super) size: u64,
    modified: Option<SystemTime>,
    /// A program can set the time of a change back, but not the time at which it did that.
    #[cfg(unix)]
    changed: (u64, i64, i64),
    #[cfg(not(unix))]
    changed: Option<SystemTime>,
}

struct LoadedFile {
    path: GamePath,
    data: FileData,
    /// The stamp by which it can be known again, if it can.
    stamp: Option<Stamp>,
    hash: OnceLock<Hash>,
}

pub(super) struct Loaded {
    folder: PathBuf,
    /// They are in the order of their paths.
    files: Vec<Arc<LoadedFile>>,
    /// The place of each in `files`, in the order in which the disk listed them.
    places: Vec<usize>,
}

impl Stamp {
    pub(super) fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            size: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            changed: (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()),
            #[cfg(not(unix))]
            changed: metadata.created().ok(),
        }
    }

    fn is_settled(self, now: SystemTime) -> bool {
        let age = self.modified.and_then(|time| now.duration_since(time).ok());
        age.is_some_and(|age| age > SETTLING_TIME)
    }
}

impl LoadedFile {
    /// A failure may pass, and is not remembered.
    fn hash(&self) -> Option<Hash> {
        let hash = self
            .hash
            .get()
            .copied()
            .or_else(|| Hash::of_file(&self.data))?;
        Some(*self.hash.get_or_init(|| hash))
    }

    fn read(path: &str, entry: &DirEntry, now: SystemTime) -> Self {
        let path = GamePath::new(path);
        let metadata = entry.metadata().map_err(|error| error.to_string());
        let stamp = metadata.as_ref().ok().map(Stamp::of);
        let data = metadata.and_then(|metadata| load_file(&path, entry, &metadata));
        Self {
            stamp: stamp.filter(|stamp| data.is_ok() && stamp.is_settled(now)),
            data: data.unwrap_or_else(|reason| FileData::Unread(reason.into())),
            path,
            hash: OnceLock::new(),
        }
    }
}

/// The newest comes first.
fn remembered() -> MutexGuard<'static, VecDeque<Arc<Loaded>>> {
    static FOLDERS: Mutex<VecDeque<Arc<Loaded>>> = Mutex::new(VecDeque::new());
    FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Loaded {
    pub(super) fn read(folder: &Path) -> Result<Self, StoreError> {
        let last = remembered()
            .iter()
            .find(|last| last.folder == folder)
            .cloned();
        let now = SystemTime::now();
        let look_up = |(turn, (path, entry)): (usize, (String, DirEntry))| {
            let known = last.as_ref().and_then(|last| last.find(turn, &path));
            let stamp = || Some(Stamp::of(&entry.metadata().ok()?));
            let same = known.filter(|(_, file)| file.stamp.is_some() && file.stamp == stamp());
            (
                known.map(|(place, _)| place),
                same.map(|(_, file)| file.clone()).ok_or((path, entry)),
            )
        };
        let entries = super::walk(folder)?.into_par_iter().enumerate();
        let looked_up: Vec<_> = entries.with_min_len(LEAST_SHARE).map(look_up).collect();
        // They are read on this thread, whose later work can then use their memory once they are dropped.
        let load =
            |(path, entry): (String, DirEntry)| Arc::new(LoadedFile::read(&path, &entry, now));
        let mut files: Vec<_> = (looked_up.into_iter().enumerate())
            .map(|(turn, (place, same))| (place, turn, same.unwrap_or_else(load)))
            .collect();
        // The order of the last time leaves few paths to compare, or none.
        files.sort_unstable_by_key(|(place, ..)| *place);
        if files.first().is_some_and(|(place, ..)| place.is_none()) {
            files.sort_by(|(.., a), (.., b)| a.path.cmp(&b.path));
        }
        let mut places = vec![0; files.len()];
        for (place, (_, turn, _)) in files.iter().enumerate() {
            places[*turn] = place;
        }
        Ok(Self {
            folder: folder.to_owned(),
            files: files.into_iter().map(|(.., file)| file).collect(),
            places,
        })
    }

    /// A file with its place. The disk is likely to list it at the same turn as before.
    fn find(&self, turn: usize, path: &str) -> Option<(usize, &Arc<LoadedFile>)> {
        let search = || {
            let path = GamePath::new(path);
            self.files
                .binary_search_by(|file| file.path.cmp(&path))
                .ok()
        };
        let guess = self.places.get(turn).copied();
        let place = guess
            .filter(|place| self.files[*place].path.as_str() == path)
            .or_else(search)?;
        Some((place, &self.files[place]))
    }

    pub(super) fn remember(self: &Arc<Self>) {
        let mut folders = remembered();
        folders.retain(|other| other.folder != self.folder);
        folders.push_front(self.clone());
        folders.truncate(MOST_FOLDERS_REMEMBERED);
    }

    pub(super) fn forget(&self) {
        remembered().retain(|other| other.folder != self.folder);
    }

    pub(super) fn files(&self) -> Files {
        let files = self.files.iter();
        files
            .map(|file| (file.path.clone(), file.data.clone()))
            .collect()
    }

    pub(super) fn manifest_of(&self, files: &Files) -> Manifest {
        let mut own = self.files.iter().peekable();
        let entry = |(path, data): (&GamePath, &FileData)| {
            while own.next_if(|file| file.path < *path).is_some() {}
            let hash = match own.next_if(|file| file.data == *data) {
                Some(file) => file.hash(),
                None => Hash::of_file(data),
            };
            Some((path.clone(), hash?))
        };
        Manifest(files.iter().filter_map(entry).collect())
    }
}

fn load_file(path: &GamePath, entry: &DirEntry, metadata: &Metadata) -> Result<FileData, String> {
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
        let is_streamed = metadata.len() >= LEAST_STREAMED_BYTES && path.is_carried();
        let read = || match is_streamed {
            true => OnDisk::at(entry.path()),
            false => fs::read(entry.path()).map(FileData::from),
        };
        dungeon_disk::retry_while_in_use(read)
            .map_err(|error| format!("it could not be read: {error}"))
    }
}
