//! Copying a home while it is in use.

use std::fs;
use std::path::Path;

use crate::error::During;
use crate::folder::{Lock, disk};
use crate::history::database::Database;
use crate::{Home, Release, StoreError, history};

/// The folder of a home that [`Team::back_up`](crate::Team::back_up) writes to.
pub(crate) const BACKUPS: &str = "backups";

impl Home {
    /// Makes `destination`, a new folder, a home of its own with all that this one holds. Others may save and publish
    /// meanwhile: each game is copied under its lock, and each database between two transactions.
    pub fn back_up(&self, destination: &Path) -> Result<(), StoreError> {
        let home = self.open()?;
        let destination = std::path::absolute(destination).during("find", destination)?;
        if destination.exists() {
            return Err(StoreError::Refused(format!(
                "{} is there already; name a new folder",
                destination.display()
            )));
        }
        // Under another name until it is whole, so that half of a backup is never taken for one.
        let mut name = destination.file_name().unwrap_or_default().to_owned();
        name.push(".partial");
        let partial = destination.with_file_name(name);
        disk::create_folders(partial.parent().unwrap_or(&partial))?;
        let builder = &mut fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
        builder.create(&partial).during("create", &partial)?;

        let copy = || {
            let root = self.path().canonicalize().during("find", self.path())?;
            let own = partial.canonicalize().during("find", &partial)?;
            let releases =
                Release::ALL.map(|release| Home::new(Some(root.clone())).release_path(release));
            let is_database = |path: &Path| {
                path.parent() == Some(&root) && path.to_string_lossy().contains(".sqlite")
            };
            let mut databases = Vec::new();
            for entry in fs::read_dir(&root).during("list", &root)? {
                let path = entry.during("list", &root)?.path();
                if path
                    .extension()
                    .is_some_and(|extension| extension == "sqlite")
                {
                    databases.push(path);
                }
            }
            // No publish may come between a release and its log. The history is last, since the others refer to it.
            let locks = Release::ALL.map(|release| Lock::on(&home.release_folder(release)?));
            let locks = locks.into_iter().collect::<Result<Vec<_>, _>>()?;
            databases.sort_by_key(|path| path.ends_with(history::FILE));
            for path in databases {
                Database::copy(&path, &own.join(path.file_name().unwrap_or_default()))?;
            }
            for (release, folder) in Release::ALL.into_iter().zip(&releases) {
                copy_folder(
                    folder,
                    &Home::new(Some(own.clone())).release_path(release),
                    &mut |_| false,
                )?;
            }
            drop(locks);
            // Slots come after the history. One that is newer than its history is caught up with, while an older one would
            // look as if its owner had taken the newer work back.
            copy_folder(&root, &own, &mut |path| {
                is_database(path)
                    || path == own
                    || path == root.join(BACKUPS)
                    || releases.iter().any(|release| release == path)
            })?;
            disk::sync_folder(&own)
        };
        if let Err(error) = copy() {
            let _ = fs::remove_dir_all(&partial);
            return Err(error);
        }
        disk::rename(&partial, &destination)
    }
}

/// Copies plain files and folders, and follows no link.
fn copy_folder(
    from: &Path,
    to: &Path,
    is_left_out: &mut dyn FnMut(&Path) -> bool,
) -> Result<(), StoreError> {
    // Whoever changes a slot holds the lock of the folder that all of that user's are in.
    let _lock = from
        .ends_with("Dungeon/saves")
        .then(|| Lock::on(from))
        .transpose()?;
    disk::create_folders(to)?;
    for entry in fs::read_dir(from).during("list", from)? {
        let entry = entry.during("list", from)?;
        let (path, copy) = (entry.path(), to.join(entry.file_name()));
        if entry.file_name() == crate::folder::LOCK_FILE || is_left_out(&path) {
            continue;
        }
        match entry.file_type().during("read", &path)? {
            kind if kind.is_dir() => copy_folder(&path, &copy, is_left_out)?,
            kind if kind.is_file() => match fs::copy(&path, &copy) {
                // Such as unsaved edits, which go when they are saved.
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
                copied => _ = copied.during("copy", &path)?,
            },
            _ => {}
        }
    }
    Ok(())
}
