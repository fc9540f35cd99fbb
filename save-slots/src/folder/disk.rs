//! The durable steps that saves are made of.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use dungeon_content::{Name, same_name};

use super::Operation;
use crate::StoreError;
use crate::error::During;

/// Puts `bytes` at `path` so that a crash leaves the old file or the new.
pub(crate) fn replace_file(path: &Path, bytes: &[u8]) -> Result<(), StoreError> {
    let staged = staging_path(path);
    Operation::Write(&staged, bytes)
        .run()
        .and_then(|()| Operation::SyncFile(&staged).run())
        .during("write", path)?;
    rename(&staged, path)?;
    path.parent().map_or(Ok(()), sync_folder)
}

/// Where [`replace_file`] writes first.
pub(crate) fn staging_path(path: &Path) -> PathBuf {
    path.with_extension("new")
}

/// Creates a file that only its owner can read, unless it exists.
pub(crate) fn create_private(path: &Path) -> Result<(), StoreError> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    // Never opens one that exists: closing it would drop the locks that SQLite holds on it in this process.
    match options.write(true).create_new(true).open(path) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error).during("create", path),
        _ => Ok(()),
    }
}

pub(crate) fn rename(from: &Path, to: &Path) -> Result<(), StoreError> {
    Operation::Rename(from, to).run().during("write", to)
}

pub(crate) fn sync_folder(folder: &Path) -> Result<(), StoreError> {
    let folder = if folder.as_os_str().is_empty() {
        Path::new(".")
    } else {
        folder
    };
    Operation::SyncFolder(folder).run().during("sync", folder)
}

pub(crate) fn create_folders(folder: &Path) -> Result<(), StoreError> {
    let missing: Vec<_> = folder
        .ancestors()
        .take_while(|ancestor| !ancestor.as_os_str().is_empty() && !ancestor.is_dir())
        .collect();
    for path in missing.into_iter().rev() {
        match Operation::CreateFolder(path).run() {
            Err(error) if !path.is_dir() => return Err(error).during("create", path),
            _ => path.parent().map_or(Ok(()), sync_folder)?,
        }
    }
    Ok(())
}

/// Removes a folder that holds only files.
pub(crate) fn remove_flat_folder(folder: &Path) -> Result<(), StoreError> {
    let remove = || {
        for entry in fs::read_dir(folder)? {
            Operation::RemoveFile(&entry?.path()).run()?;
        }
        Operation::RemoveFolder(folder).run()
    };
    remove().during("remove", folder)
}

/// Gives `path` back, unless it or a folder between it and `root` is a symbolic link.
pub(crate) fn without_links(root: &Path, path: PathBuf) -> Result<PathBuf, StoreError> {
    let link = path
        .ancestors()
        .take_while(|step| *step != root)
        .find(|step| step.is_symlink());
    match link {
        Some(link) => Err(StoreError::bad_file(
            link,
            "it is a symbolic link, and those are not followed",
        )),
        None => Ok(path),
    }
}

/// The folders in `parent` that have a valid name. A parent that does not exist has none.
pub(crate) fn named_folders(parent: &Path) -> Result<Vec<Name>, StoreError> {
    let entries = match fs::read_dir(parent) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries
            .and_then(Iterator::collect::<Result<Vec<_>, _>>)
            .during("list", parent)?,
    };
    let folders = entries
        .into_iter()
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    Ok(folders
        .filter_map(|entry| Name::new(entry.file_name().to_str()?).ok())
        .collect())
}

/// The folder of that name in `parent`, in the spelling that it has if it exists.
pub(crate) fn child(parent: &Path, name: &Name) -> Result<PathBuf, StoreError> {
    let known = named_folders(parent)?;
    let spelling = known
        .iter()
        .find(|known| *known == name)
        .or_else(|| known.iter().find(|known| same_name(known, name)));
    without_links(parent, parent.join(spelling.unwrap_or(name).as_str()))
}
