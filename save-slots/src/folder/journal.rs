//! All-or-nothing saves. New files are staged and synced, one journal record commits them, and each is then
//! renamed into place. The folder itself is never swapped, since it may hold a `.git`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use dungeon_content::{Changes, Files, GamePath, limits};

use super::{Operation, disk};
use crate::error::During;
use crate::{Hash, StoreError};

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
    /// What each of those paths held, if anything. Whatever else is found there is another program's work.
    #[serde(default)]
    replaced: BTreeMap<String, Hash>,
}

/// The caller holds the folder's lock, and has called [`recover`].
pub(super) fn save(folder: &Path, old: &Files, new: &Files) -> Result<(), StoreError> {
    let changes = &Changes::between(old, new);
    if changes.is_empty() {
        return Ok(());
    }
    let result = stage(folder, old, changes).and_then(|record| commit(folder, &record));
    match result {
        // A record that is in place may be durable, whatever the disk said, so the only safe way is forward.
        Err(error) if !is_committed(folder) => {
            // Best effort: the next `recover` clears whatever is left.
            let _ = recover(folder);
            Err(error)
        }
        _ => recover(folder).map_err(|cause| StoreError::Unfinished(cause.to_string())),
    }
}

pub(super) fn is_committed(folder: &Path) -> bool {
    folder.join(STAGING).join(RECORD).exists()
}

/// Finishes a save that was committed, and discards one that was not.
pub(super) fn recover(folder: &Path) -> Result<(), StoreError> {
    let (staging, path) = (folder.join(STAGING), folder.join(STAGING).join(RECORD));
    let staging = disk::without_links(folder, staging)?;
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
        // Whoever wrote the record may have died before it was durable.
        disk::sync_folder(&staging)?;
        record.roll_forward(folder)?;
        // Gone for good before the staging folder is used again, or it could commit the next save's files.
        Operation::RemoveFile(&path).run().during("remove", &path)?;
        disk::sync_folder(&staging)?;
    }
    disk::remove_flat_folder(&staging)
}

fn stage(folder: &Path, old: &Files, changes: &Changes) -> Result<Record, StoreError> {
    let touched = changes
        .written
        .iter()
        .map(|(path, _)| path)
        .chain(&changes.removed);
    let hash = |(path, data): (&GamePath, &dungeon_content::FileData)| match data.bytes() {
        Ok(bytes) => Ok((path.to_string(), Hash::of(bytes))),
        Err(reason) => Err(StoreError::bad_file(
            &folder.join(path.as_str()),
            format!(
                "this would destroy it, and no version could keep it, because {reason}. Move it away first"
            ),
        )),
    };
    let record = Record {
        replaced: touched
            .filter_map(|path| old.get_key_value(path))
            .map(hash)
            .collect::<Result<_, _>>()?,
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
        Operation::Write(&staged, data.bytes().map_err(unread)?)
            .run()
            .during("write", &target)?;
        if let Some(old) = fs::symlink_metadata(&target)
            .ok()
            .filter(|old| cfg!(unix) && old.is_file())
        {
            fs::set_permissions(&staged, old.permissions()).during("write", &target)?;
        }
    }
    // Apart from the writes, so that the disk can take them together.
    let files: Vec<_> = (0..record.written.len())
        .map(|index| staged(folder, index))
        .collect();
    let syncs: Vec<_> = files.iter().map(|file| Operation::SyncFile(file)).collect();
    Operation::run_together(&syncs).or_else(|(index, error)| {
        Err(error).during("write", &folder.join(&record.written[index]))
    })?;
    // A folder that refuses changes must stop the save now: after the commit there is no way back.
    for parent in parents(folder, &record.written).union(&parents(folder, &record.removed)) {
        let probe = parent.join(PROBE);
        Operation::Write(&disk::without_links(parent, probe.clone())?, &[])
            .run()
            .and_then(|()| Operation::RemoveFile(&probe).run())
            .during("write in", parent)?;
    }
    disk::sync_folder(&folder.join(STAGING))?;
    let is_changed =
        |(path, _): &(&String, _)| record.is_foreign(folder, path) && folder.join(path).is_file();
    match record
        .replaced
        .iter()
        .filter(is_changed)
        .map(|(path, _)| GamePath::new(path))
        .collect::<Vec<_>>()
    {
        changed if changed.is_empty() => Ok(record),
        changed => Err(StoreError::Conflict(changed)),
    }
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
        let written: BTreeSet<_> = self.written.iter().map(String::as_str).collect();
        let is_cleared = |target: &Path| removed.iter().any(|path| path.starts_with(target));
        for text in self.written.iter().chain(&self.removed) {
            let refuse = |cause: &str| {
                Err(StoreError::BadFile {
                    place: folder.join(text).display().to_string(),
                    cause: cause.to_owned(),
                })
            };
            let is_too_long = text
                .split('/')
                .any(|part| part.len() > limits::FILE_NAME_BYTES);
            if is_too_long || !GamePath::new(text).is_safe() {
                return refuse("a game folder cannot hold this path");
            }
            if text
                .match_indices('/')
                .any(|(end, _)| written.contains(&text[..end]) && written.contains(text.as_str()))
            {
                return refuse("its folder is to be a file too");
            }
            let target = folder.join(text);
            for parent in target
                .ancestors()
                .skip(1)
                .take_while(|parent| *parent != folder)
            {
                if fs::symlink_metadata(parent).is_ok_and(|metadata| !metadata.is_dir())
                    && (!removed.contains(parent) || parent.is_symlink())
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

    /// Whether something is at `path` that the save did not mean to replace.
    fn is_foreign(&self, folder: &Path, path: &str) -> bool {
        let target = folder.join(path);
        let is_known = |facts: &fs::Metadata| {
            let bytes = (facts.is_file() && facts.len() <= limits::FILE_BYTES)
                .then(|| fs::read(&target).ok())
                .flatten();
            bytes.is_some_and(|bytes| self.replaced.get(path) == Some(&Hash::of(&bytes)))
        };
        fs::symlink_metadata(&target).is_ok_and(|facts| !is_known(&facts))
    }

    /// After the commit there is no way back, so what another program has put at `path` since is moved beside it.
    fn spare_foreign(&self, folder: &Path, path: &str) -> Result<(), StoreError> {
        let target = folder.join(path);
        if !self.is_foreign(folder, path)
            || target.is_dir() && Operation::RemoveFolder(&target).run().is_ok()
        {
            return Ok(());
        }
        let stem: String = target
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .chars()
            .take(limits::FILE_NAME_BYTES / 5)
            .collect();
        let mut spare = (1..).map(|number| target.with_file_name(format!("{stem}.kept-{number}")));
        spare
            .find(|spare| fs::symlink_metadata(spare).is_err())
            .map_or(Ok(()), |spare| disk::rename(&target, &spare))?;
        target.parent().map_or(Ok(()), disk::sync_folder)
    }

    /// Safe to repeat after a crash at any point.
    fn roll_forward(&self, folder: &Path) -> Result<(), StoreError> {
        // Removals come first and are not repeated once a file is in place: where the disk ignores case,
        // removing `Crypt.csv` again would remove the new `crypt.csv`.
        if (0..self.written.len()).all(|index| staged(folder, index).exists()) {
            for text in &self.removed {
                let path = folder.join(text);
                if !path.is_dir() {
                    self.spare_foreign(folder, text)?;
                }
                match Operation::RemoveFile(&path).run() {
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
                    .try_for_each(|parent| Operation::RemoveFolder(parent).run());
            }
            sync_parents(folder, &self.removed)?;
        }
        for (index, path) in self.written.iter().enumerate() {
            let (staged, target) = (staged(folder, index), folder.join(path));
            if staged.exists() {
                target.parent().map_or(Ok(()), disk::create_folders)?;
                self.spare_foreign(folder, path)?;
                if staged.is_symlink() {
                    return Err(StoreError::bad_file(
                        &staged,
                        "the journal is damaged: this is a link",
                    ));
                }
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
    use super::*;
    use crate::folder;

    use dungeon_content::FileData;

    fn files(entries: &[(&str, &'static str)]) -> Files {
        entries
            .iter()
            .map(|(path, text)| (GamePath::new(path), FileData::from(text.as_bytes())))
            .collect()
    }

    #[test]
    fn a_journal_cannot_lead_out_of_its_folder() {
        for (written, removed) in [
            (vec![], vec!["../precious"]),
            (vec![], vec!["link/precious", "link"]),
            (vec!["a", "link/precious"], vec!["link"]),
        ] {
            if cfg!(not(unix))
                && written
                    .iter()
                    .chain(&removed)
                    .any(|path: &&str| path.starts_with("link"))
            {
                continue;
            }
            let outer = tempfile::tempdir().unwrap();
            let (game, precious) = (outer.path().join("game"), outer.path().join("precious"));
            fs::create_dir_all(game.join(STAGING)).unwrap();
            fs::write(&precious, "mine")
                .and(fs::write(staged(&game, 1), "theirs"))
                .unwrap();
            #[cfg(unix)]
            std::os::unix::fs::symlink(outer.path(), game.join("link")).unwrap();
            let [written, removed] =
                [written, removed].map(|paths| paths.into_iter().map(str::to_owned).collect());
            commit(
                &game,
                &Record {
                    written,
                    removed,
                    replaced: BTreeMap::new(),
                },
            )
            .unwrap();
            assert!(folder::read(&game).is_err());
            assert_eq!(fs::read_to_string(precious).unwrap(), "mine");
        }
    }

    #[test]
    fn what_another_program_writes_during_a_save_is_kept() {
        let old = files(&[
            ("game.json", "{}"),
            ("gone.txt", "old"),
            ("notes/a.txt", "old"),
        ]);
        let new = files(&[("game.json", "{ }"), ("notes", "a file now")]);
        let game = tempfile::tempdir().unwrap();
        let write = |path: &str| fs::write(game.path().join(path), "theirs").unwrap();
        folder::write(game.path(), &old, crate::IfExists::Refuse).unwrap();
        let record = stage(game.path(), &old, &Changes::between(&old, &new)).unwrap();
        ["game.json", "gone.txt", "notes/.DS_Store"]
            .into_iter()
            .for_each(write);
        assert!(
            matches!(save(game.path(), &old, &new), Err(StoreError::Conflict(paths)) if paths.len() == 2)
        );

        // Had it been committed just before, the save would go on, and their files would be put beside its own.
        fs::create_dir(game.path().join(STAGING)).unwrap();
        for (index, data) in new.values().enumerate() {
            fs::write(staged(game.path(), index), data.bytes().unwrap()).unwrap();
        }
        commit(game.path(), &record).unwrap();
        let mut expected = files(&[
            ("game.json.kept-1", "theirs"),
            ("gone.txt.kept-1", "theirs"),
        ]);
        expected.extend(new);
        assert_eq!(folder::read(game.path()).unwrap(), expected);
        assert!(game.path().join("notes.kept-1/.DS_Store").exists());
    }
}
