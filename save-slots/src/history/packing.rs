//! Compressing the contents that a history lacks. That is slow, so it is done before the transaction.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use dungeon_content::{FileData, GamePath};
use rusqlite::{Connection, MAIN_DB, params};
use tempfile::SpooledTempFile;

use super::History;
use crate::error::During;
use crate::{Hash, StoreError};

const COMPRESSION_LEVEL: i32 = 3;
/// More than this waits in a temporary file.
const MOST_BYTES_HELD: usize = 16 << 20;
const BLOCK_BYTES: usize = 1 << 16;

pub(super) struct Packed {
    /// The compressed contents, one after another.
    bytes: SpooledTempFile,
    /// The hash of each, and where it ends.
    ends: Vec<(Hash, u64)>,
}

impl History {
    pub(super) fn pack_new<'a>(
        &self,
        files: impl Iterator<Item = (&'a GamePath, Hash, &'a FileData)>,
    ) -> Result<Packed, StoreError> {
        let home = self.database.path.parent().unwrap_or(Path::new("."));
        let mut packed = Packed {
            bytes: SpooledTempFile::new_in(MOST_BYTES_HELD, home),
            ends: Vec::new(),
        };
        let by_hash: BTreeMap<_, _> = files
            .map(|(path, hash, data)| (hash, (path, data)))
            .collect();
        for (hash, (path, data)) in by_hash {
            let is_stored = self.database.read(|sql| {
                sql.prepare_cached("SELECT 1 FROM contents WHERE hash = ?")?
                    .exists([hash])
            })?;
            if !is_stored {
                packed
                    .add(hash, data)
                    .during("keep a version of", Path::new(path.as_str()))?;
            }
        }
        Ok(packed)
    }
}

impl Packed {
    fn add(&mut self, hash: Hash, data: &FileData) -> io::Result<()> {
        match data.bytes() {
            Ok(bytes) => self
                .bytes
                .write_all(&zstd::bulk::compress(bytes, COMPRESSION_LEVEL)?)?,
            Err(_) => self.add_stream(hash, data.reader()?)?,
        }
        self.ends.push((hash, self.bytes.stream_position()?));
        Ok(())
    }

    /// It hashes the file again, since other bytes under this hash would spoil every version that has it.
    fn add_stream(&mut self, hash: Hash, mut file: impl Read) -> io::Result<()> {
        let mut encoder = zstd::Encoder::new(&mut self.bytes, COMPRESSION_LEVEL)?;
        let mut hasher = blake3::Hasher::new();
        let mut block = vec![0; BLOCK_BYTES];
        while let count @ 1.. = file.read(&mut block)? {
            hasher.update(&block[..count]);
            encoder.write_all(&block[..count])?;
        }
        encoder.finish()?;
        if hasher.finalize() == hash.0 {
            Ok(())
        } else {
            Err(crate::folder::changed_meanwhile())
        }
    }

    pub(super) fn insert(&mut self, sql: &Connection) -> rusqlite::Result<()> {
        let failure = |error: io::Error| rusqlite::Error::ToSqlConversionFailure(error.into());
        let mut insert = sql.prepare("INSERT OR IGNORE INTO contents VALUES (?, zeroblob(?))")?;
        let mut start = 0;
        for (hash, end) in &self.ends {
            let size = end - start;
            if insert.execute(params![hash, size as i64])? > 0 {
                let row = sql.last_insert_rowid();
                let mut blob = sql.blob_open(MAIN_DB, "contents", "zstd", row, false)?;
                self.bytes
                    .seek(io::SeekFrom::Start(start))
                    .map_err(failure)?;
                io::copy(&mut (&mut self.bytes).take(size), &mut blob).map_err(failure)?;
                blob.close()?;
            }
            start = *end;
        }
        Ok(())
    }
}
