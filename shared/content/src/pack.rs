//! A game as it is shipped: the files that play needs, in one.
//!
//! A pack is gzip round a line of JSON, which lists the files, and then their bytes in that order. It is only ever read
//! by the player that it was shipped with.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use crate::assets::Asset;
use crate::file::layout;
use crate::sound::{Track, TrackDecoder};
use crate::{FileData, Files, GamePath, Stored, limits};

/// A program that has a pack joined to it ends with the pack's length and this.
const JOINED_MARK: &[u8; 8] = b"DUNGPACK";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pack {
    /// The game's files. Those that are fetched apart are [`FileData::Unread`].
    pub files: Files,
    /// The address of each file that is fetched apart, from the page's folder.
    pub addresses: BTreeMap<GamePath, String>,
    /// What a tester's report calls this version of the game.
    pub version: String,
}

#[derive(Serialize, Deserialize)]
struct Header {
    version: String,
    entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    path: String,
    length: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    address: Option<String>,
}

impl Pack {
    /// Leaves out whatever play does not read: playtests, backups, notes, and files that are damaged.
    pub fn of(game: &Stored) -> Self {
        let content = game.content();
        let is_played = |path: &GamePath, data: &FileData| {
            if content.kept_file(path).is_none() {
                return true;
            }
            if content.track_name(path).is_some() {
                // One that has changed on the disk stays, so that packing it fails.
                return Track::open(path, data, false).is_ok()
                    || data.stream().is_some_and(|stream| stream.open().is_err());
            }
            if let Some((kind, _)) = Asset::at(path) {
                return kind.usable(data).is_ok();
            }
            matches!(content.catalogue(path), Some(Ok(_)))
                || data.bytes().is_ok() && path.is_same(&layout::input())
        };
        let mut files = game.files().clone();
        files.retain(|path, data| is_played(path, data));
        Self {
            files,
            ..Self::default()
        }
    }

    /// The tracks that a page should not wait for before it starts, the largest first.
    pub fn long_tracks(&self) -> Vec<GamePath> {
        const SECONDS: f32 = 4.0;
        /// A larger file counts as long, since it may not say how long it is.
        const BYTES: u64 = 256 << 10;
        let is_long = |data: &FileData| {
            data.size() > BYTES
                || TrackDecoder::open(data).is_ok_and(|track| track.seconds() > SECONDS)
        };
        let mut tracks: Vec<_> = (self.files.iter())
            .filter(|(path, data)| layout::track_name(path).is_some() && is_long(data))
            .collect();
        tracks.sort_by_key(|(_, data)| std::cmp::Reverse(data.size()));
        tracks.into_iter().map(|(path, _)| path.clone()).collect()
    }

    /// Notes that a file is at `address`, and drops its bytes.
    pub fn set_apart(&mut self, path: GamePath, address: String) {
        let unread = FileData::Unread("it is fetched when it is wanted".into());
        self.files.insert(path.clone(), unread);
        self.addresses.insert(path, address);
    }

    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let entry = |(path, data): (&GamePath, &FileData)| Entry {
            path: path.to_string(),
            length: data.size(),
            address: self.addresses.get(path).cloned(),
        };
        let header = Header {
            version: self.version.clone(),
            entries: self.files.iter().map(entry).collect(),
        };
        let mut stream = GzEncoder::new(Vec::new(), Compression::default());
        writeln!(stream, "{}", serde_json::to_string(&header)?)?;
        for (path, data) in self.files.iter().filter(|(_, data)| data.fault().is_none()) {
            let copied = data
                .reader()
                .and_then(|mut reader| io::copy(&mut reader, &mut stream));
            copied.map_err(|cause| io::Error::other(format!("{path}: {cause}")))?;
        }
        stream.finish()
    }

    pub fn read(source: impl Read) -> io::Result<Self> {
        let mut stream = BufReader::new(GzDecoder::new(source));
        let mut list = Vec::new();
        stream
            .by_ref()
            .take(limits::FILE_BYTES)
            .read_until(b'\n', &mut list)?;
        let Header { version, entries } = serde_json::from_slice(&list)?;
        let mut pack = Self {
            version,
            ..Self::default()
        };
        for Entry {
            path,
            length,
            address,
        } in entries
        {
            if let Some(address) = address {
                pack.set_apart(GamePath::new(&path), address);
                continue;
            }
            let mut bytes = Vec::new();
            stream
                .by_ref()
                .take(length.min(limits::FILE_BYTES))
                .read_to_end(&mut bytes)?;
            if bytes.len() as u64 != length {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            pack.files.insert(GamePath::new(&path), bytes.into());
        }
        // The checksum is at the end.
        if !stream.fill_buf()?.is_empty() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        Ok(pack)
    }

    pub fn join_to(&self, program: &mut Vec<u8>) -> io::Result<()> {
        let bytes = self.to_bytes()?;
        program.extend(&bytes);
        program.extend((bytes.len() as u64).to_le_bytes());
        program.extend(JOINED_MARK);
        Ok(())
    }

    /// The pack that [`Self::join_to`] joined to a program, if there is one.
    pub fn joined_to(mut program: impl Read + Seek) -> io::Result<Option<Self>> {
        let mut length = [0; 8];
        let mut mark = [0; 8];
        let end = program.seek(SeekFrom::End(-16))?;
        program.read_exact(&mut length)?;
        program.read_exact(&mut mark)?;
        if mark != *JOINED_MARK {
            return Ok(None);
        }
        program.seek(SeekFrom::Start(
            end.saturating_sub(u64::from_le_bytes(length)),
        ))?;
        Self::read(program).map(Some)
    }
}
