//! All-or-nothing saves. New files are staged and synced, one journal record commits them, and each is then
//! renamed into place. The folder itself is never swapped, since it may hold a `.git`.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use dungeon_content::{Changes, GamePath};

use super::disk;
use crate::StoreError;
use crate::error::During;

/// Exists only during a save, or after one was interrupted.
const STAGING: &str = ".dungeon-save";
const PROBE: &str = ".dungeon-probe";
const RECORD: &str = "journal.json";

/// What a committed save does. The new bytes of the file written at index `n` are in the staging file `n`.
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Record {
    written: Vec<String>,
    removed: Vec<String>,
}

/// The caller holds the folder's lock, and has called [`recover`].
pub(super) fn save(folder: &Path, changes: &Changes) -> Result<(), StoreError> {
    if changes.is_empty() {
        return Ok(());
    }
    if let Err(error) = stage(folder, changes).and_then(|record| commit(folder, &record)) {
        // Best effort: the next `recover` clears whatever is left.
        let _ = fs::remove_file(folder.join(STAGING).join(RECORD));
        let _ = fs::remove_dir_all(folder.join(STAGING));
        return Err(error);
    }
    recover(folder).map_err(|cause| StoreError::Unfinished(Box::new(cause)))
}

pub(super) fn is_committed(folder: &Path) -> bool {
    folder.join(STAGING).join(RECORD).exists()
}

/// Finishes a save that was committed, and discards one that was not.
pub(super) fn recover(folder: &Path) -> Result<(), StoreError> {
    let (staging, path) = (folder.join(STAGING), folder.join(STAGING).join(RECORD));
    if !staging.is_dir() {
        return Ok(());
    }
    if is_committed(folder) {
        let damaged = |cause: String| StoreError::BadFile {
            place: path.display().to_string(),
            cause,
        };
        let record = fs::read(&path).during("read", &path)?;
        let record: Record = serde_json::from_slice(&record)
            .map_err(|error| damaged(format!("the journal is damaged: {error}")))?;
        record.check(folder)?;
        record.roll_forward(folder)?;
        // Gone for good before the staging folder is used again, or it could commit the next save's files.
        fs::remove_file(&path).during("remove", &path)?;
        disk::sync_folder(&staging)?;
    }
    fs::remove_dir_all(&staging).during("remove", &staging)
}

fn stage(folder: &Path, changes: &Changes) -> Result<Record, StoreError> {
    let record = Record {
        written: changes
            .written
            .iter()
            .map(|(path, _)| path.to_string())
            .collect(),
        removed: changes.removed.iter().map(GamePath::to_string).collect(),
    };
    record.check(folder)?;
    disk::create_folders(&folder.join(STAGING))?;
    for (index, (path, data)) in changes.written.iter().enumerate() {
        let unread = |reason: &str| StoreError::BadFile {
            place: path.to_string(),
            cause: format!("it cannot be copied, because {reason}"),
        };
        let (staged, target) = (staged(folder, index), folder.join(path.as_str()));
        disk::write_synced(&staged, data.bytes().map_err(unread)?).during("write", &target)?;
        if let Some(old) = fs::symlink_metadata(&target)
            .ok()
            .filter(|old| cfg!(unix) && old.is_file())
        {
            fs::set_permissions(&staged, old.permissions()).during("write", &target)?;
        }
    }
    // A folder that refuses changes must stop the save now: after the commit there is no way back.
    for parent in parents(folder, &record.written).union(&parents(folder, &record.removed)) {
        let probe = parent.join(PROBE);
        fs::File::create(&probe)
            .and_then(|_| fs::remove_file(&probe))
            .during("write in", parent)?;
    }
    disk::sync_folder(&folder.join(STAGING))?;
    Ok(record)
}

/// The only commit point of a save.
fn commit(folder: &Path, record: &Record) -> Result<(), StoreError> {
    let path = folder.join(STAGING).join(RECORD);
    disk::replace_file(
        &path,
        &serde_json::to_vec(record)
            .map_err(std::io::Error::from)
            .during("write", &path)?,
    )
}

fn staged(folder: &Path, index: usize) -> PathBuf {
    folder.join(STAGING).join(index.to_string())
}

impl Record {
    /// Refuses a path that leads out of the folder, and, while that is still possible, one that no rename could fill.
    fn check(&self, folder: &Path) -> Result<(), StoreError> {
        let removed: BTreeSet<_> = self.removed.iter().map(|path| folder.join(path)).collect();
        let is_cleared = |target: &Path| removed.iter().any(|path| path.starts_with(target));
        for text in self.written.iter().chain(&self.removed) {
            let refuse = |cause: &str| {
                Err(StoreError::BadFile {
                    place: folder.join(text).display().to_string(),
                    cause: cause.to_owned(),
                })
            };
            if !GamePath::new(text).is_safe() {
                return refuse("a game folder cannot hold this path");
            }
            let target = folder.join(text);
            for parent in target
                .ancestors()
                .skip(1)
                .take_while(|parent| *parent != folder)
            {
                if fs::symlink_metadata(parent).is_ok_and(|metadata| !metadata.is_dir())
                    && !removed.contains(parent)
                {
                    return refuse("a file or a link stands where its folder should be");
                }
            }
            if fs::symlink_metadata(&target).is_ok_and(|metadata| metadata.is_dir())
                && !removed.contains(&target)
                && !is_cleared(&target)
            {
                return refuse("a folder stands where this file should be");
            }
        }
        Ok(())
    }

    /// Safe to repeat after a crash at any point.
    fn roll_forward(&self, folder: &Path) -> Result<(), StoreError> {
        // Removals come first and are not repeated once a file is in place: where the disk ignores case,
        // removing `Crypt.csv` again would remove the new `crypt.csv`.
        if (0..self.written.len()).all(|index| staged(folder, index).exists()) {
            for path in self.removed.iter().map(|path| folder.join(path)) {
                match fs::remove_file(&path) {
                    Err(error)
                        if !matches!(
                            error.kind(),
                            ErrorKind::NotFound | ErrorKind::NotADirectory
                        ) && !path.is_dir() =>
                    {
                        return Err(error).during("remove", &path);
                    }
                    _ => {}
                }
                // Stops at the first folder that still holds something.
                let _ = path
                    .ancestors()
                    .skip(1)
                    .take_while(|parent| *parent != folder)
                    .try_for_each(fs::remove_dir);
            }
            sync_parents(folder, &self.removed)?;
        }
        for (index, path) in self.written.iter().enumerate() {
            let (staged, target) = (staged(folder, index), folder.join(path));
            if staged.exists() {
                target.parent().map_or(Ok(()), disk::create_folders)?;
                disk::rename(&staged, &target)?;
            }
        }
        sync_parents(folder, &self.written)
    }
}

/// The nearest folder that exists above each path.
fn parents(folder: &Path, paths: &[String]) -> BTreeSet<PathBuf> {
    let parent = |path: &String| {
        folder
            .join(path)
            .ancestors()
            .skip(1)
            .find(|parent| parent.is_dir())
            .map(Path::to_owned)
    };
    paths.iter().filter_map(parent).collect()
}

fn sync_parents(folder: &Path, paths: &[String]) -> Result<(), StoreError> {
    parents(folder, paths)
        .iter()
        .try_for_each(|parent| disk::sync_folder(parent))
}

#[cfg(test)]
mod tests {
    use dungeon_content::{FileData, Files};

    use super::*;
    use crate::{IfExists, folder};

    fn files(entries: &[(&str, &'static str)]) -> Files {
        entries
            .iter()
            .map(|(path, text)| (GamePath::new(path), FileData::from(text.as_bytes())))
            .collect()
    }

    /// A folder with the old game, the old and the new files, and the record of the staged save between them.
    fn staged_save() -> (tempfile::TempDir, Files, Files, Record) {
        let old = files(&[
            ("game.json", "{}"),
            ("maps/Crypt/map.json", "old"),
            ("notes", "a file"),
        ]);
        let new = files(&[
            ("game.json", "{ }"),
            ("maps/crypt/map.json", "new"),
            ("notes/a.txt", "in a folder"),
        ]);
        let home = tempfile::tempdir().unwrap();
        folder::write(home.path(), &old, IfExists::Refuse).unwrap();
        let record = stage(home.path(), &Changes::between(&old, &new)).unwrap();
        (home, old, new, record)
    }

    #[test]
    fn a_save_that_stops_before_its_commit_leaves_the_old_game() {
        let (home, old, ..) = staged_save();
        assert_eq!(folder::read(home.path()).unwrap(), old);
        assert!(!home.path().join(STAGING).exists());
    }

    #[test]
    fn a_save_that_stops_anywhere_after_its_commit_opens_as_the_new_game() {
        for operations in 0..=5 {
            let (home, _, new, record) = staged_save();
            commit(home.path(), &record).unwrap();
            for path in record.removed.iter().take(operations) {
                fs::remove_file(home.path().join(path)).unwrap();
            }
            for (index, path) in record
                .written
                .iter()
                .enumerate()
                .take(operations.saturating_sub(record.removed.len()))
            {
                fs::create_dir_all(home.path().join(path).parent().unwrap()).unwrap();
                fs::rename(staged(home.path(), index), home.path().join(path)).unwrap();
            }
            assert_eq!(
                folder::read(home.path()).unwrap(),
                new,
                "after {operations} operations"
            );
            assert!(!home.path().join(STAGING).exists());
        }
    }

    #[test]
    fn a_journal_cannot_lead_out_of_its_folder() {
        let outer = tempfile::tempdir().unwrap();
        let game = outer.path().join("game");
        fs::create_dir_all(game.join(STAGING)).unwrap();
        fs::write(outer.path().join("precious"), "mine").unwrap();
        commit(
            &game,
            &Record {
                written: Vec::new(),
                removed: vec!["../precious".to_owned()],
            },
        )
        .unwrap();
        assert!(
            folder::read(&game)
                .unwrap_err()
                .to_string()
                .contains("cannot hold this path")
        );
        assert!(outer.path().join("precious").exists());
    }
}
