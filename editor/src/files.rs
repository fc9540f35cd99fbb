//! Single files outside any game.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use dungeon_content::limits;

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let read = || -> Result<_> {
        let (file, mut bytes) = (std::fs::File::open(path)?, Vec::new());
        let too_large = format!("a file has {} MiB at most", limits::FILE_BYTES >> 20);
        ensure!(file.metadata()?.len() <= limits::FILE_BYTES, too_large);
        file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= limits::FILE_BYTES, too_large);
        Ok(bytes)
    };
    read().with_context(|| format!("could not read {}", path.display()))
}

/// Replaces a plain file whole or not at all, since it may be the only copy.
pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let result = if std::fs::symlink_metadata(path).is_ok_and(|old| old.is_file()) {
        dungeon_disk::replace_file(path, bytes)
    } else {
        std::fs::write(path, bytes)
    };
    result.with_context(|| format!("could not write {}", path.display()))
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| {
        extensions
            .iter()
            .any(|known| own.eq_ignore_ascii_case(known))
    })
}
