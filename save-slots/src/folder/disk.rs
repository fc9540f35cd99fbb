//! The few operations on the disk that durable writes are made of.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use dungeon_content::{Name, same_name};

use crate::StoreError;
use crate::error::During;

/// Held until it is dropped, or its process dies.
pub(crate) struct Lock {
    _file: File,
}

/// Waits for every other user of `folder`, in this process or another. It leaves nothing in the folder.
pub(crate) fn lock(folder: &Path) -> Result<Lock, StoreError> {
    if !fs::metadata(folder).during("open", folder)?.is_dir() {
        return Err(ErrorKind::NotADirectory.into()).during("open", folder);
    }
    let file = if cfg!(unix) {
        File::open(folder)
    } else {
        // Windows cannot lock a folder, so a file named after it stands in.
        let name = blake3::hash(
            fs::canonicalize(folder)
                .during("open", folder)?
                .as_os_str()
                .as_encoded_bytes(),
        );
        File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(std::env::temp_dir().join(format!("dungeon-{name}.lock")))
    };
    file.and_then(|file| file.lock().map(|()| Lock { _file: file }))
        .during("lock", folder)
}

pub(crate) fn write_synced(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(bytes)?;
    file.sync_all()
}

/// Puts `bytes` at `path` so that a crash leaves the old file or the new.
pub(crate) fn replace_file(path: &Path, bytes: &[u8]) -> Result<(), StoreError> {
    let staged = path.with_extension("new");
    write_synced(&staged, bytes).during("write", path)?;
    rename(&staged, path)?;
    path.parent().map_or(Ok(()), sync_folder)
}

pub(crate) fn rename(from: &Path, to: &Path) -> Result<(), StoreError> {
    fs::rename(from, to).during("write", to)
}

/// Makes the names in a folder durable. Only Unix has a way to ask for that.
pub(crate) fn sync_folder(folder: &Path) -> Result<(), StoreError> {
    let folder = if folder.as_os_str().is_empty() {
        Path::new(".")
    } else {
        folder
    };
    if cfg!(unix) {
        File::open(folder)
            .and_then(|file| file.sync_all())
            .during("sync", folder)
    } else {
        Ok(())
    }
}

pub(crate) fn create_folders(folder: &Path) -> Result<(), StoreError> {
    let missing: Vec<_> = folder
        .ancestors()
        .take_while(|ancestor| !ancestor.as_os_str().is_empty() && !ancestor.is_dir())
        .collect();
    fs::create_dir_all(folder).during("create", folder)?;
    missing
        .into_iter()
        .filter_map(Path::parent)
        .try_for_each(sync_folder)
}

/// The folders in `parent` that have a valid name. A parent that does not exist has none.
pub(crate) fn named_folders(parent: &Path) -> Result<Vec<Name>, StoreError> {
    let entries = match fs::read_dir(parent) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries
            .and_then(Iterator::collect::<Result<Vec<_>, _>>)
            .during("list", parent)?,
    };
    let folders = entries.into_iter().filter(|entry| entry.path().is_dir());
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
    Ok(parent.join(spelling.unwrap_or(name).as_str()))
}
