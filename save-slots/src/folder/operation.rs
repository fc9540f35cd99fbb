//! Every way in which this crate changes a disk. Tests put a fake disk in the way of each.

use std::fs::{self, File};
use std::io;
use std::path::Path;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Operation<'a> {
    CreateFolder(&'a Path),
    /// Creates or replaces a file.
    Write(&'a Path, &'a [u8]),
    /// Makes a file's bytes durable, but not its name.
    SyncFile(&'a Path),
    /// Makes the names in a folder durable.
    SyncFolder(&'a Path),
    Rename(&'a Path, &'a Path),
    RemoveFile(&'a Path),
    /// Of an empty one.
    RemoveFolder(&'a Path),
    /// Stands before each transaction of a database, which SQLite makes atomic and durable itself.
    Transaction,
}

impl Operation<'_> {
    pub(crate) fn run(self) -> io::Result<()> {
        #[cfg(test)]
        if let Some(result) = crate::folder::fake::intercept(self) {
            return result;
        }
        self.on_real_disk()
    }

    pub(super) fn on_real_disk(self) -> io::Result<()> {
        match self {
            Self::CreateFolder(path) => fs::create_dir(path),
            Self::Write(path, bytes) => fs::write(path, bytes),
            // Windows syncs only a file that is open for writing, and has no way to sync a folder.
            Self::SyncFile(path) => File::options()
                .read(true)
                .write(cfg!(windows))
                .open(path)?
                .sync_all(),
            Self::SyncFolder(path) if cfg!(unix) => File::open(path)?.sync_all(),
            Self::Rename(from, to) => fs::rename(from, to),
            Self::RemoveFile(path) => fs::remove_file(path),
            Self::RemoveFolder(path) => fs::remove_dir(path),
            Self::SyncFolder(_) | Self::Transaction => Ok(()),
        }
    }
}
