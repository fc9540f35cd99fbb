//! The streams of files that are left on the disk.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use dungeon_content::{FileData, Files, Reader, Stream};

use super::loading::Stamp;
use crate::Hash;
use crate::history::History;

const BLOCK_BYTES: usize = 1 << 17;
pub(crate) const CHANGED_MEANWHILE: &str = "another program has changed or moved it meanwhile";

pub(crate) fn changed_meanwhile() -> io::Error {
    io::Error::other(CHANGED_MEANWHILE)
}

/// `files` with no stream among them.
pub(crate) fn held(files: &Files) -> Files {
    let files = files.iter();
    files
        .map(|(path, data)| (path.clone(), data.held()))
        .collect()
}

/// A file, for as long as it stays as it was.
#[derive(Clone)]
pub(super) struct OnDisk {
    path: PathBuf,
    stamp: Stamp,
    hash: OnceLock<Hash>,
}

impl OnDisk {
    /// Fails now if the file cannot be opened.
    pub(super) fn at(path: PathBuf) -> io::Result<FileData> {
        Ok(FileData::streamed(Arc::new(Self {
            stamp: Stamp::of(&File::open(&path)?.metadata()?),
            path,
            hash: OnceLock::new(),
        })))
    }

    fn require_unchanged(&self, file: &File) -> io::Result<()> {
        if Stamp::of(&file.metadata()?) == self.stamp {
            Ok(())
        } else {
            Err(changed_meanwhile())
        }
    }

    fn file(&self) -> io::Result<File> {
        let file = dungeon_disk::retry_while_in_use(|| File::open(&self.path))?;
        self.require_unchanged(&file).map(|()| file)
    }
}

impl Stream for OnDisk {
    fn size(&self) -> u64 {
        self.stamp.size
    }

    fn open(&self) -> io::Result<Box<dyn Reader>> {
        self.file()?;
        let reader = Reopening {
            file: self.clone(),
            position: 0,
        };
        Ok(Box::new(BufReader::with_capacity(BLOCK_BYTES, reader)))
    }

    fn hash(&self) -> io::Result<[u8; 32]> {
        if let Some(hash) = self.hash.get() {
            return Ok(hash.0);
        }
        let file = self.file()?;
        let hash = Hash::of_stream(&file)?;
        self.require_unchanged(&file)?;
        Ok(self.hash.get_or_init(|| hash).0)
    }

    fn equals(&self, bytes: &[u8]) -> bool {
        bytes.len() as u64 == self.size() && self.hash().ok() == Some(Hash::of(bytes).0)
    }
}

/// It has the file open only while it reads, since Windows would let no save replace a track that is playing.
struct Reopening {
    file: OnDisk,
    position: u64,
}

impl Read for Reopening {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.file()?;
        file.seek(SeekFrom::Start(self.position))?;
        let count = file.read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Reopening {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(step) => self.file.size().checked_add_signed(step),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// A file that a version has too, and so outlasts whatever is done to its folder.
struct InHistory {
    file: Arc<dyn Stream>,
    home: PathBuf,
}

/// The history of `home` must have caught up with `data`, which has thereby been hashed.
pub(crate) fn backed_by_history(data: &FileData, home: &Path) -> FileData {
    match data.stream() {
        Some(file) => FileData::streamed(Arc::new(InHistory {
            file,
            home: home.to_owned(),
        })),
        None => data.clone(),
    }
}

impl Stream for InHistory {
    fn size(&self) -> u64 {
        self.file.size()
    }

    fn open(&self) -> io::Result<Box<dyn Reader>> {
        self.file.open().or_else(|_| {
            let hash = Hash(self.hash()?);
            let bytes = History::open(&self.home).and_then(|history| history.content(hash));
            Ok(Box::new(Cursor::new(bytes.map_err(io::Error::other)?)) as _)
        })
    }

    fn hash(&self) -> io::Result<[u8; 32]> {
        self.file.hash()
    }

    fn equals(&self, bytes: &[u8]) -> bool {
        self.file.equals(bytes)
    }
}
