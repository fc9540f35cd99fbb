//! Unsaved edits, kept in the home's `recovery` folder and never in the game's own.
//!
//! Each editor has one file there, and holds the lock of another beside it. The system lets go of a lock when its
//! program dies, so edits whose lock is free were abandoned.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

use chrono::{DateTime, Utc};
use dungeon_content::fold;
use serde::{Deserialize, Serialize};

use crate::error::During;
use crate::folder::disk;
use crate::wire::{LARGEST_GAME, bundle};
use crate::{Edits, Hash, Location, Manifest, Store, StoreError};

const FORMAT: u32 = 1;
const EXTENSION: &str = "edits";

/// One editor's place for its unsaved edits. Dropping it leaves them to be found.
#[derive(Default)]
pub struct Recovery {
    file: Option<LockedFile>,
}

/// What an editor had not saved when it died. While this lives, no other editor offers it.
pub struct Abandoned {
    pub location: Location,
    pub time: DateTime<Utc>,
    pub edits: Edits,
    file: LockedFile,
}

struct LockedFile {
    path: PathBuf,
    _lock: File,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    game: String,
    time: DateTime<Utc>,
    before: Manifest,
    after: Manifest,
}

/// The folder of unsaved edits. There is one for each user of each home.
fn folder(store: &dyn Store) -> PathBuf {
    let server = store
        .server()
        .map(|server| format!("@{}", Hash::of(server.to_string().as_bytes()).short()));
    store.home().path().join("recovery").join(format!(
        "{}{}",
        fold(&store.user()),
        server.unwrap_or_default()
    ))
}

impl LockedFile {
    /// Locks the file at `path`, or gives `None` if a running editor has it.
    fn new(path: PathBuf) -> Result<Option<Self>, StoreError> {
        let lock_path = path.with_extension("lock");
        let lock = File::options()
            .create(true)
            .append(true)
            .read(true)
            .open(&lock_path)
            .during("create", &lock_path)?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(Self { path, _lock: lock })),
            Err(fs::TryLockError::WouldBlock) => Ok(None),
            Err(fs::TryLockError::Error(cause)) => Err(cause).during("lock", &lock_path),
        }
    }

    fn remove(self) {
        // Edits that stay are offered once more, which loses nothing.
        let _ = fs::remove_file(&self.path);
        let _ = fs::remove_file(self.path.with_extension("lock"));
    }
}

impl Recovery {
    /// Keeps these edits on the disk, in place of those that were kept before.
    pub fn keep(
        &mut self,
        store: &dyn Store,
        location: &Location,
        edits: &Edits,
    ) -> Result<(), StoreError> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let folder = folder(store);
        if edits.is_empty() {
            self.clear();
            return Ok(());
        }
        disk::create_folders(&folder)?;
        let moved = self
            .file
            .take_if(|file| file.path.parent() != Some(&folder));
        let time = Utc::now();
        if self.file.is_none() {
            let name = format!(
                "{}-{}-{}",
                time.timestamp_millis(),
                std::process::id(),
                COUNT.fetch_add(1, Ordering::Relaxed)
            );
            self.file = LockedFile::new(folder.join(name).with_extension(EXTENSION))?;
        }
        let file = self.file.as_ref().ok_or_else(|| {
            StoreError::bad_file(&folder, "another editor has taken this one's file")
        })?;
        let game = match location {
            Location::Folder(path) => std::path::absolute(path)
                .during("find", path)?
                .display()
                .to_string(),
            other => other.to_string(),
        };
        // A sound whose bytes are gone must not take the other edits with it. Nothing is then done to its path.
        let contents = edits.after.contents(&edits.files);
        let (mut before, mut after) = (edits.before.clone(), edits.after.clone());
        for (path, _) in edits
            .after
            .0
            .iter()
            .filter(|(_, hash)| !contents.contains_key(hash))
        {
            before.0.remove(path);
            after.0.remove(path);
        }
        let header = Header {
            format: FORMAT,
            game,
            time,
            before,
            after,
        };
        disk::replace_file(&file.path, &bundle::pack(&header, contents.values())?)?;
        if let Some(file) = moved {
            file.remove();
        }
        Ok(())
    }

    /// Deletes what was kept, once the edits are saved or given up.
    pub fn clear(&mut self) {
        if let Some(file) = self.file.take() {
            file.remove();
        }
    }
}

impl Abandoned {
    /// Finds the abandoned edits of the store's user, the oldest first. A file that cannot be read is renamed, and
    /// reported once.
    pub fn find(store: &dyn Store) -> Vec<Result<Self, StoreError>> {
        let entries = fs::read_dir(folder(store)).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| {
            path.extension()
                .is_some_and(|extension| extension == EXTENSION)
        });
        paths.sort_unstable();
        let files = paths
            .into_iter()
            .filter_map(|path| LockedFile::new(path).transpose());
        files
            .filter(|file| file.as_ref().map_or(true, |file| file.path.exists()))
            .map(|file| Self::read(file?))
            .collect()
    }

    fn read(file: LockedFile) -> Result<Self, StoreError> {
        let bytes = fs::read(&file.path).during("read", &file.path)?;
        let parse = || -> Result<_, String> {
            let (header, contents): (Header, _) =
                bundle::unpack(&bytes, LARGEST_GAME).map_err(|error| error.to_string())?;
            let files = header.after.files(|path, hash| {
                contents
                    .get(&hash)
                    .cloned()
                    .ok_or_else(|| format!("it lacks {path}"))
            })?;
            Ok((header.game.parse()?, header, files))
        };
        match parse() {
            Ok((_, header, _)) if header.format > FORMAT => Err(StoreError::bad_file(
                &file.path,
                "a newer Dungeon kept these edits; update Dungeon to recover them",
            )),
            Ok((
                location,
                Header {
                    time,
                    before,
                    after,
                    ..
                },
                files,
            )) => Ok(Self {
                location,
                time,
                edits: Edits {
                    before,
                    after,
                    files,
                },
                file,
            }),
            Err(cause) => Err(mark_damaged(&file.path, &cause)),
        }
    }

    pub fn discard(self) {
        self.file.remove();
    }
}

fn mark_damaged(path: &Path, cause: &str) -> StoreError {
    let apart = path.with_extension("damaged");
    let place = if fs::rename(path, &apart).is_ok() {
        &apart
    } else {
        path
    };
    StoreError::bad_file(
        place,
        format!("these unsaved edits cannot be read: {cause}"),
    )
}
