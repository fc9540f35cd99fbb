//! What a committed save does, and the carrying out of it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use dungeon_content::{FileData, Files, GamePath, limits};

use super::journal::{STAGING, staged};
use super::{Operation, disk};
use crate::error::During;
use crate::{Hash, StoreError};

/// The new bytes of the file written at index `n` are in the staging file `n`.
#[derive(Default, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Record {
    pub(super) written: Vec<String>,
    pub(super) removed: Vec<String>,
    /// What each of those paths held, if anything. Whatever else is found there is another program's work.
    #[serde(default)]
    pub(super) replaced: BTreeMap<String, Hash>,
    /// The hash of each written file. A journal of the first release has none.
    #[serde(default)]
    pub(super) hashes: Vec<Hash>,
}

/// Where the new bytes of a written file are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    Staged,
    /// It was renamed into place. Another program may have changed it since.
    Moved,
    /// The staged file cannot be read now.
    Unreadable,
    /// The staged file is gone or damaged.
    Lost,
}

/// The hash of the file at `path`, or `None` unless that is a plain file that can be read.
fn hash_of_file(path: &Path) -> Option<Hash> {
    fs::symlink_metadata(path)
        .ok()
        .filter(|metadata| metadata.is_file() && metadata.len() <= limits::FILE_BYTES)?;
    dungeon_disk::retry_while_in_use(|| Hash::of_stream(fs::File::open(path)?)).ok()
}

impl Record {
    /// Refuses a path that leads out of the folder, and, while that is still possible, one that no rename could fill.
    pub(super) fn check(&self, folder: &Path) -> Result<(), StoreError> {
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
    pub(super) fn is_foreign(&self, folder: &Path, path: &str) -> bool {
        let target = folder.join(path);
        fs::symlink_metadata(&target).is_ok()
            && hash_of_file(&target).is_none_or(|hash| self.replaced.get(path) != Some(&hash))
    }

    /// How far the save has got with each written file.
    pub(super) fn progress(&self, folder: &Path) -> Vec<Progress> {
        let of_file = |(index, path): (usize, &String)| {
            let staged = staged(folder, index);
            let wanted = self.hashes.get(index);
            match (fs::symlink_metadata(&staged), wanted) {
                (Ok(metadata), _) if !metadata.is_file() => Progress::Lost,
                (Ok(_), None) => Progress::Staged,
                (Ok(_), Some(wanted)) => match hash_of_file(&staged) {
                    Some(hash) if hash == *wanted => Progress::Staged,
                    Some(_) => Progress::Lost,
                    None => Progress::Unreadable,
                },
                (Err(error), _) if error.kind() != ErrorKind::NotFound => Progress::Unreadable,
                (Err(_), Some(_)) if !self.is_foreign(folder, path) => Progress::Lost,
                (Err(_), _) => Progress::Moved,
            }
        };
        self.written.iter().enumerate().map(of_file).collect()
    }

    /// Whether the folder is still wholly as it was before the save.
    pub(super) fn is_untouched(&self, folder: &Path, progress: &[Progress]) -> bool {
        !progress.contains(&Progress::Moved)
            && self.removed.iter().all(|path| folder.join(path).exists())
    }

    /// The first written file that does not hold its new bytes.
    pub(super) fn first_not_in_place(&self, folder: &Path) -> Option<PathBuf> {
        let targets = self.written.iter().map(|path| folder.join(path));
        let mut pairs = targets.zip(&self.hashes);
        pairs
            .find(|(target, hash)| hash_of_file(target) != Some(**hash))
            .map(|(target, _)| target)
    }

    /// Makes `files`, which were read from `folder`, what they will be once the save is finished.
    pub(super) fn apply_in_memory(&self, folder: &Path, files: &mut Files) {
        for path in &self.removed {
            files.remove(&GamePath::new(path));
        }
        for (index, progress) in self.progress(folder).into_iter().enumerate() {
            let data = match progress {
                Progress::Moved => continue,
                Progress::Staged | Progress::Unreadable => fs::read(staged(folder, index))
                    .map_or_else(
                        |error| FileData::Unread(error.to_string().into()),
                        FileData::from,
                    ),
                Progress::Lost => FileData::Unread(lost_cause().into()),
            };
            files.insert(GamePath::new(&self.written[index]), data);
        }
    }

    /// After the commit there is no way back, so what another program has put at `path` since is moved beside it.
    fn move_foreign_aside(&self, folder: &Path, path: &str) -> Result<(), StoreError> {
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
        if let Some(spare) = spare.find(|spare| fs::symlink_metadata(spare).is_err()) {
            disk::rename(&target, &spare)?;
        }
        target.parent().map_or(Ok(()), disk::sync_folder)
    }

    /// Carries out the save. This is safe to repeat after a crash at any point.
    pub(super) fn roll_forward(
        &self,
        folder: &Path,
        progress: &[Progress],
    ) -> Result<(), StoreError> {
        if let Some(index) = progress.iter().position(|file| *file == Progress::Lost) {
            return Err(StoreError::bad_file(
                &folder.join(&self.written[index]),
                lost_cause(),
            ));
        }
        if let Some(index) = progress
            .iter()
            .position(|file| *file == Progress::Unreadable)
        {
            return Err(StoreError::bad_file(
                &staged(folder, index),
                "it cannot be read now",
            ));
        }
        // Removals come first and are not repeated once a file is in place: where the disk ignores case,
        // removing `Crypt.csv` again would remove the new `crypt.csv`.
        if !progress.contains(&Progress::Moved) {
            for text in &self.removed {
                let path = folder.join(text);
                if !path.is_dir() {
                    self.move_foreign_aside(folder, text)?;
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
            let staged = staged(folder, index);
            let target = folder.join(path);
            if progress[index] == Progress::Staged {
                if let Some(parent) = target.parent() {
                    disk::create_folders(parent)?;
                }
                self.move_foreign_aside(folder, path)?;
                disk::rename(&staged, &target)?;
            }
        }
        sync_parents(folder, &self.written)
    }
}

fn lost_cause() -> String {
    format!(
        "a save was interrupted, and its copy of this file is gone or damaged. Delete the game's {STAGING} folder, and then restore a version from its history"
    )
}

/// The nearest folder that exists above each path.
pub(super) fn parents(folder: &Path, paths: &[String]) -> BTreeSet<PathBuf> {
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
