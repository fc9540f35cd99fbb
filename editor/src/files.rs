//! Single files outside any game.

use std::io::{Read, Write};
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
    let write = || -> Result<()> {
        let old = std::fs::symlink_metadata(path)
            .ok()
            .filter(std::fs::Metadata::is_file);
        let (Some(old), Some(folder)) =
            (old, std::path::absolute(path)?.parent().map(Path::to_owned))
        else {
            return Ok(std::fs::write(path, bytes)?);
        };
        let mut staged = tempfile::NamedTempFile::new_in(folder)?;
        staged.write_all(bytes)?;
        staged.as_file().set_permissions(old.permissions())?;
        staged.as_file().sync_all()?;
        staged.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("could not write {}", path.display()))
}
