//! All-or-nothing saves. New files are staged and synced, one journal record commits them, and each is then
//! renamed into place. The folder itself is never swapped, since it may hold a `.git`.

use std::fs;
use std::path::{Path, PathBuf};

use dungeon_content::{Changes, Files, GamePath};

use super::record::{Progress, Record, parents};
use super::{Lock, Operation, disk};
use crate::error::During;
use crate::{Hash, StoreError};

/// The folder of staged files. It exists only during a save, or after one was interrupted.
pub(super) const STAGING: &str = ".dungeon-save";
const PROBE: &str = ".dungeon-probe";
const RECORD: &str = "journal.json";

/// Changes the folder from `old` to `new`. The caller holds the folder's lock.
pub(super) fn save(folder: &Path, old: &Files, new: &Files) -> Result<(), StoreError> {
    let changes = &Changes::between(old, new);
    if changes.is_empty() {
        return Ok(());
    }
    let _lock = Lock::for_changes(folder)?;
    recover(folder)?;
    let committed = stage(folder, old, changes).and_then(|record| match commit(folder, &record) {
        Err(error) if !is_committed(folder) => Err(error),
        // A record that is in place may be durable, whatever the disk said, so the only safe way is forward.
        _ => Ok(record),
    });
    if committed.is_err() {
        // Best effort: the next `recover` clears whatever is left.
        let _ = recover(folder);
    }
    finish(folder, &committed?)
}

/// Carries out a save that this process has committed. Only the files' hashes say that it has happened, since a
/// program that ignores the lock may have taken the staged files away.
fn finish(folder: &Path, record: &Record) -> Result<(), StoreError> {
    let progress = record.progress(folder);
    if progress.contains(&Progress::Lost) {
        // The caller still has the files, and can save them again.
        let _ = clear(folder);
    } else {
        roll_forward(folder, record, &progress)
            .map_err(|cause| StoreError::Unfinished(cause.to_string()))?;
    }
    match record.first_not_in_place(folder) {
        Some(path) => Err(StoreError::bad_file(
            &path,
            "it was not saved, because another program disturbed the save. Save again",
        )),
        None => Ok(()),
    }
}

pub(super) fn is_committed(folder: &Path) -> bool {
    folder.join(STAGING).join(RECORD).exists()
}

/// Like [`recover`], but a folder that cannot be changed now is no failure. Gives the save that is then still to be
/// finished.
pub(super) fn recover_for_reading(folder: &Path) -> Result<Option<Record>, StoreError> {
    if !staging_folder(folder)?.is_dir() {
        return Ok(None);
    }
    match Lock::for_changes(folder).and_then(|_lock| recover(folder)) {
        Ok(()) => Ok(None),
        Err(_) => committed_record(folder),
    }
}

/// Finishes a save that was committed, and discards one that was not.
fn recover(folder: &Path) -> Result<(), StoreError> {
    if !staging_folder(folder)?.is_dir() {
        return Ok(());
    }
    let Some(record) = committed_record(folder)? else {
        return clear(folder);
    };
    let progress = record.progress(folder);
    if progress.contains(&Progress::Lost) && record.is_untouched(folder, &progress) {
        // It can never be finished, and the old game is whole.
        return clear(folder);
    }
    roll_forward(folder, &record, &progress)
}

fn staging_folder(folder: &Path) -> Result<PathBuf, StoreError> {
    disk::without_links(folder, folder.join(STAGING))
}

fn committed_record(folder: &Path) -> Result<Option<Record>, StoreError> {
    if !is_committed(folder) {
        return Ok(None);
    }
    let path = folder.join(STAGING).join(RECORD);
    let record: Record = serde_json::from_slice(&fs::read(&path).during("read", &path)?)
        .map_err(|error| StoreError::bad_file(&path, format!("the journal is damaged: {error}")))?;
    record.check(folder)?;
    Ok(Some(record))
}

fn roll_forward(folder: &Path, record: &Record, progress: &[Progress]) -> Result<(), StoreError> {
    // Whoever wrote the record may have died before it was durable.
    disk::sync_folder(&folder.join(STAGING))?;
    record.roll_forward(folder, progress)?;
    clear(folder)
}

/// Removes the staging folder.
fn clear(folder: &Path) -> Result<(), StoreError> {
    let staging = folder.join(STAGING);
    if is_committed(folder) {
        // Gone for good before the staging folder is used again, or it could commit the next save's files.
        let path = staging.join(RECORD);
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
    let hash = |(path, data): (&GamePath, &dungeon_content::FileData)| match (
        Hash::of_file(data),
        data.fault(),
    ) {
        (Some(hash), _) => Ok((path.to_string(), hash)),
        (None, None) => Err(StoreError::Conflict(vec![path.clone()])),
        (None, Some(reason)) => Err(StoreError::bad_file(
            &folder.join(path.as_str()),
            format!(
                "this would destroy it, and no version could keep it, because {reason}. Move it away first"
            ),
        )),
    };
    let mut record = Record {
        hashes: Vec::new(),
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
        let staged = staged(folder, index);
        let target = folder.join(path.as_str());
        let hash = Hash::of_file(data)
            .ok_or_else(|| unread(data.fault().unwrap_or(super::CHANGED_MEANWHILE)))?;
        record.hashes.push(hash);
        Operation::Copy(&staged, data)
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
    // So must a file that is read-only, or open in another program.
    for path in record.replaced.keys().map(|path| folder.join(path)) {
        dungeon_disk::check_replaceable(&path).during("replace", &path)?;
    }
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

pub(super) fn staged(folder: &Path, index: usize) -> PathBuf {
    folder.join(STAGING).join(index.to_string())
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
            let game = outer.path().join("game");
            let precious = outer.path().join("precious");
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
                    ..Record::default()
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

    /// A folder with the old game and a committed save of the new.
    fn committed() -> (tempfile::TempDir, [Files; 2], Record) {
        let old = files(&[("a.txt", "old a"), ("game.json", "{}")]);
        let new = files(&[("a.txt", "new a"), ("game.json", "{ }")]);
        let game = tempfile::tempdir().unwrap();
        folder::write(game.path(), &old, crate::IfExists::Refuse).unwrap();
        let record = stage(game.path(), &old, &Changes::between(&old, &new)).unwrap();
        commit(game.path(), &record).unwrap();
        (game, [old, new], record)
    }

    const DISTURBANCES: [fn(&Path); 3] = [
        |game| fs::remove_file(staged(game, 1)).unwrap(),
        |game| fs::write(staged(game, 1), "torn").unwrap(),
        |game| fs::remove_dir_all(game.join(STAGING)).unwrap(),
    ];

    #[test]
    fn a_save_whose_staged_files_are_disturbed_fails_and_leaves_the_old_game() {
        for disturb in DISTURBANCES {
            let (game, [old, _], record) = committed();
            disturb(game.path());
            let error = finish(game.path(), &record).unwrap_err().to_string();
            assert!(error.contains("a.txt: it was not saved"), "{error}");
            assert_eq!(folder::read(game.path()).unwrap(), old);
        }
    }

    #[test]
    fn an_interrupted_save_that_lost_a_file_is_dropped_whole_or_reported() {
        for disturb in DISTURBANCES {
            let (game, [old, _], _) = committed();
            disturb(game.path());
            assert_eq!(folder::read(game.path()).unwrap(), old);
        }
        let (game, [old, _], _) = committed();
        fs::rename(staged(game.path(), 0), game.path().join("a.txt")).unwrap();
        DISTURBANCES[1](game.path());
        let read = folder::read(game.path()).unwrap();
        let cause = read[&GamePath::new("game.json")].bytes().unwrap_err();
        assert!(cause.contains("gone or damaged"), "{cause}");
        assert!(folder::write(game.path(), &old, crate::IfExists::Replace).is_err());
    }

    #[test]
    fn a_journal_of_the_first_release_is_finished() {
        let (game, [_, new], record) = committed();
        let mut json = serde_json::to_value(&record).unwrap();
        json.as_object_mut().unwrap().remove("Hashes").unwrap();
        fs::write(game.path().join(STAGING).join(RECORD), json.to_string()).unwrap();
        fs::rename(staged(game.path(), 0), game.path().join("a.txt")).unwrap();
        assert_eq!(folder::read(game.path()).unwrap(), new);
        assert!(!game.path().join(STAGING).exists());
    }

    #[test]
    fn a_save_that_cannot_be_finished_yet_is_read_as_if_it_were() {
        use crate::folder::fake::{FakeDisk, Ignored, Interruption};
        for stop in 0..4 {
            let (game, [_, new], _) = committed();
            let (_, read) = FakeDisk::during(
                game.path(),
                Interruption::StopAt(stop),
                Ignored::default(),
                || folder::read(game.path()),
            );
            assert!(is_committed(game.path()));
            assert_eq!(read.unwrap(), new);
        }
    }
}
