//! Many files in one stream: zstd round a run of parts, each eight bytes of length (little-endian) and then that
//! many bytes. The first part is JSON, and each of the others is one file's contents.

use std::io::{self, BufRead, BufReader, Read, Write};

use bytes::Bytes;
use dungeon_content::limits;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{LONGEST_LISTING, MOST_FILES};
use crate::manifest::Contents;
use crate::{Hash, StoreError};

/// The fastest level, since a designer may be waiting.
const COMPRESSION_LEVEL: i32 = 1;

pub(crate) fn pack<'a>(
    header: &impl Serialize,
    contents: impl IntoIterator<Item = &'a Bytes>,
) -> Result<Vec<u8>, StoreError> {
    let pack = || -> io::Result<_> {
        let mut encoder = zstd::Encoder::new(Vec::new(), COMPRESSION_LEVEL)?;
        encoder.include_checksum(true)?;
        let mut part = |bytes: &[u8]| {
            encoder
                .write_all(&(bytes.len() as u64).to_le_bytes())
                .and_then(|()| encoder.write_all(bytes))
        };
        part(&serde_json::to_vec(header)?)?;
        contents.into_iter().try_for_each(|bytes| part(bytes))?;
        encoder.finish()
    };
    pack().map_err(|cause| StoreError::Refused(format!("could not pack the files: {cause}")))
}

/// Stops before it has more than `largest` bytes of contents, whatever the stream claims or unpacks to.
pub(crate) fn unpack<T: DeserializeOwned>(
    packed: &[u8],
    largest: u64,
) -> Result<(T, Contents), StoreError> {
    let mut stream = BufReader::new(zstd::Decoder::new(packed).map_err(damaged)?);
    let header = read_part(&mut stream, |length| {
        at_most(length, LONGEST_LISTING, "a list of files")
    })?;
    let header =
        serde_json::from_slice(&header).map_err(|cause| StoreError::Refused(cause.to_string()))?;
    let mut contents = Contents::new();
    let mut total = 0;
    let mut count = 0;
    while !stream.fill_buf().map_err(damaged)?.is_empty() {
        let bytes = read_part(&mut stream, |length| {
            at_most(length, limits::FILE_BYTES, "a file")?;
            total += length;
            count += 1;
            check_size(count, total, largest)
        })?;
        contents.insert(Hash::of(&bytes), bytes.into());
    }
    Ok((header, contents))
}

pub(crate) fn check_size(files: usize, bytes: u64, largest: u64) -> Result<(), StoreError> {
    if files > MOST_FILES {
        return Err(StoreError::TooLarge(format!(
            "a game on a server has {MOST_FILES} files at most"
        )));
    }
    at_most(bytes, largest, "a game on this server")
}

fn at_most(bytes: u64, largest: u64, what: &str) -> Result<(), StoreError> {
    if bytes > largest {
        return Err(StoreError::TooLarge(format!(
            "{what} has {} MiB at most",
            largest >> 20
        )));
    }
    Ok(())
}

fn read_part(
    stream: &mut impl Read,
    permit: impl FnOnce(u64) -> Result<(), StoreError>,
) -> Result<Vec<u8>, StoreError> {
    let mut length = [0; 8];
    let mut bytes = Vec::new();
    stream.read_exact(&mut length).map_err(damaged)?;
    let length = u64::from_le_bytes(length);
    permit(length)?;
    stream
        .take(length)
        .read_to_end(&mut bytes)
        .map_err(damaged)?;
    if bytes.len() as u64 != length {
        return Err(damaged(io::ErrorKind::UnexpectedEof.into()));
    }
    Ok(bytes)
}

fn damaged(cause: io::Error) -> StoreError {
    StoreError::Refused(format!("the bundle of files is damaged: {cause}"))
}
