//! Importing from the disk, for the command line and the dialog alike.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use dungeon_content::Content;
use dungeon_content::exchange::{Import, ImportOptions, Sources};

use crate::files::read_file;

/// Lets `read` reach the disk.
fn with_sources<T>(
    progress: &dyn Fn(usize, usize),
    is_cancelled: &AtomicBool,
    read: impl FnOnce(&Sources<'_>) -> T,
) -> T {
    let fetch = |path: &Path| match std::fs::metadata(path) {
        _ if is_cancelled.load(Ordering::Relaxed) => Err("it was cancelled".to_owned()),
        // A map can name anything, and reading a pipe or a device may never end.
        Ok(metadata) if !metadata.is_file() => Err("this is not a plain file".to_owned()),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
            Err("there is no such file".to_owned())
        }
        _ => read_file(path).map_err(|error| error.root_cause().to_string()),
    };
    let list = |path: &Path| {
        Some(
            std::fs::read_dir(path)
                .ok()
                .filter(|_| !is_cancelled.load(Ordering::Relaxed))?
                .flatten()
                .map(|entry| entry.path())
                .collect(),
        )
    };
    let mut sources = Sources::new(&fetch);
    (sources.list, sources.progress) = (&list, progress);
    read(&sources)
}

/// `progress` hears how many files are read, and of how many. Once it `is_cancelled`, what it gives is of no use.
pub(crate) fn read_import(
    content: &Content,
    paths: &[PathBuf],
    options: &ImportOptions,
    progress: &dyn Fn(usize, usize),
    is_cancelled: &AtomicBool,
) -> Result<Import> {
    Ok(with_sources(progress, is_cancelled, |sources| {
        Import::read_from(content, paths, options, sources)
    })?)
}

pub(super) fn is_of_pictures(path: &Path) -> bool {
    with_sources(&|_, _| {}, &AtomicBool::new(false), |sources| {
        Import::is_of_pictures(path, sources)
    })
}
