//! A folder's lock. It lies in the folder, so that it also holds between the users and machines that share a drive,
//! and it leaves nothing there.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::disk;
use crate::StoreError;
use crate::error::During;

pub(crate) const FILE: &str = ".dungeon-lock";

/// The lock of a folder. It is held until it is dropped, or its process dies.
pub(crate) struct Lock {
    _file: Option<File>,
    /// The file to remove while it is still locked.
    leftover: Option<PathBuf>,
}

impl Lock {
    /// Waits for every other user of `folder`, in this process or another.
    pub(crate) fn on(folder: &Path) -> Result<Self, StoreError> {
        if !fs::metadata(folder).during("open", folder)?.is_dir() {
            return Err(ErrorKind::NotADirectory.into()).during("open", folder);
        }
        Ok(Self {
            _file: lock_folder(folder).during("lock", folder)?,
            leftover: None,
        })
    }

    /// What whoever changes a game folder holds besides. On Unix, the lock of a folder does not reach other machines,
    /// and that of a file does.
    pub(super) fn for_changes(folder: &Path) -> Result<Self, StoreError> {
        let path = disk::without_links(folder, folder.join(FILE))?;
        let file = lock_file(&path).during("write in", folder)?;
        Ok(Self {
            leftover: file.is_some().then_some(path),
            _file: file,
        })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some(path) = &self.leftover {
            // One that stays is used again.
            let _ = fs::remove_file(path);
        }
    }
}

#[cfg(unix)]
fn lock_folder(folder: &Path) -> io::Result<Option<File>> {
    let file = File::open(folder)?;
    file.lock()?;
    Ok(Some(file))
}

#[cfg(unix)]
fn lock_file(path: &Path) -> io::Result<Option<File>> {
    use std::os::unix::fs::MetadataExt;
    loop {
        let file = match File::options().create(true).append(true).open(path) {
            // A Windows machine has it.
            Err(error) if error.kind() == ErrorKind::ResourceBusy => {
                std::thread::sleep(std::time::Duration::from_millis(5));
                continue;
            }
            // Another user made it.
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                File::open(path).or(Err(error))?
            }
            file => file?,
        };
        file.lock()?;
        // Whoever had it before has removed it, so a lock on that file would keep nobody out.
        let locked = file.metadata()?.ino();
        if fs::metadata(path).is_ok_and(|named| named.ino() == locked) {
            return Ok(Some(file));
        }
    }
}

/// Windows cannot lock a folder. A file in it that one program at a time can open stands in, and goes as it is closed.
/// A folder that takes no new file is read without a lock.
#[cfg(windows)]
fn lock_folder(folder: &Path) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;
    const HIDDEN_AND_TEMPORARY: u32 = 0x102;
    const DELETE_ON_CLOSE: u32 = 0x400_0000;
    const MOST_FAILURES: u32 = 1000;
    let mut options = File::options();
    options
        .create(true)
        .truncate(false)
        .write(true)
        .share_mode(0);
    options
        .attributes(HIDDEN_AND_TEMPORARY)
        .custom_flags(DELETE_ON_CLOSE);
    let mut failures = 0;
    loop {
        match options.open(folder.join(FILE)) {
            Ok(file) => return Ok(Some(file)),
            Err(error) if dungeon_disk::is_in_use(&error) => {}
            Err(_) if !dungeon_disk::is_writable(folder) => return Ok(None),
            Err(error) if failures == MOST_FAILURES => return Err(error),
            // For a moment while it is being removed, access to it is denied.
            Err(_) => failures += 1,
        }
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}

/// Does nothing on Windows, where the folder's own lock is that file already.
#[cfg(windows)]
fn lock_file(_path: &Path) -> io::Result<Option<File>> {
    Ok(None)
}
