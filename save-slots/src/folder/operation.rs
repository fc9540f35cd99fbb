//! Every way in which this crate changes a disk. Tests put a fake disk in the way of each.

use std::fs::{self, File};
use std::path::Path;
use std::{io, thread};

use dungeon_content::FileData;
use dungeon_disk::{retry_while_in_use, sync};

const BLOCK_BYTES: usize = 1 << 18;
const MOST_THREADS: usize = 8;
/// Fewer operations than this are not worth a thread.
const LEAST_SHARE: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Operation<'a> {
    CreateFolder(&'a Path),
    /// Creates or replaces a file.
    Write(&'a Path, &'a [u8]),
    /// Like `Write`, for a file that need not be held.
    Copy(&'a Path, &'a FileData),
    /// Makes a file's bytes durable, but not its name.
    SyncFile(&'a Path),
    /// Makes the names in a folder durable.
    SyncFolder(&'a Path),
    Rename(&'a Path, &'a Path),
    RemoveFile(&'a Path),
    /// Removes an empty folder.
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

    /// Runs them in any order, several at a time, since a disk takes the syncs that wait together as one. If any
    /// fails, gives the first of those with its index. None is still running afterwards.
    pub(crate) fn run_together(all: &[Self]) -> Result<(), (usize, io::Error)> {
        let share = all.len().div_ceil(MOST_THREADS).max(LEAST_SHARE);
        // The fake disk belongs to one thread.
        #[cfg(test)]
        let share = if crate::folder::fake::is_in_use() {
            all.len().max(1)
        } else {
            share
        };
        let run_from = |start: usize| {
            let mut own = all.iter().enumerate().skip(start).take(share);
            own.try_for_each(|(index, operation)| operation.run().map_err(|error| (index, error)))
        };
        thread::scope(|scope| {
            let spawn = |start| {
                (
                    start,
                    thread::Builder::new().spawn_scoped(scope, move || run_from(start)),
                )
            };
            let others: Vec<_> = (share..all.len()).step_by(share).map(spawn).collect();
            run_from(0)?;
            others
                .into_iter()
                .try_for_each(|(start, other)| match other {
                    Ok(other) => other
                        .join()
                        .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                    Err(_) => run_from(start),
                })
        })
    }

    pub(super) fn on_real_disk(self) -> io::Result<()> {
        match self {
            Self::CreateFolder(path) => fs::create_dir(path),
            Self::Write(path, bytes) => fs::write(path, bytes),
            Self::Copy(path, data) => match data.bytes() {
                Ok(bytes) => fs::write(path, bytes),
                Err(_) => {
                    let mut blocks = io::BufReader::with_capacity(BLOCK_BYTES, data.reader()?);
                    io::copy(&mut blocks, &mut File::create(path)?).map(drop)
                }
            },
            // Windows syncs only a file that is open for writing, and has no way to sync a folder.
            Self::SyncFile(path) => sync(&retry_while_in_use(|| {
                File::options().read(true).write(cfg!(windows)).open(path)
            })?),
            Self::SyncFolder(path) if cfg!(unix) => sync(&File::open(path)?),
            Self::Rename(from, to) => retry_while_in_use(|| fs::rename(from, to)),
            Self::RemoveFile(path) => retry_while_in_use(|| fs::remove_file(path)),
            Self::RemoveFolder(path) => fs::remove_dir(path),
            Self::SyncFolder(_) | Self::Transaction => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn together_all_are_run_and_the_first_failure_is_given() {
        for count in [0, 1, 4, 5, 33, 139] {
            let folder = tempfile::tempdir().unwrap();
            let paths: Vec<_> = (0..count)
                .map(|index| folder.path().join(index.to_string()))
                .collect();
            let writes: Vec<_> = paths
                .iter()
                .map(|path| Operation::Write(path, b"x"))
                .collect();
            let syncs: Vec<_> = paths.iter().map(|path| Operation::SyncFile(path)).collect();
            Operation::run_together(&writes).unwrap();
            Operation::run_together(&syncs).unwrap();
            for (index, path) in paths.iter().enumerate().rev().step_by(4) {
                fs::remove_file(path).unwrap();
                assert_eq!(Operation::run_together(&syncs).unwrap_err().0, index);
            }
        }
    }
}
