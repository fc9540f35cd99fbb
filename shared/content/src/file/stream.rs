//! Files whose bytes stay where they are until they are wanted: sounds, and files that are not the game's.
//!
//! [`FileData`] is released, and can gain no variant. So such a file is an `Unread` one, whose reason is known here by
//! its address. No text that comes from outside can stand for one, and no released call gives one out.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Seek};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use bytes::Bytes;

use super::FileData;

/// Contents that never change. Once they cannot be had any more, the calls fail.
pub trait Stream: Send + Sync {
    fn size(&self) -> u64;

    fn open(&self) -> io::Result<Box<dyn Reader>>;

    /// The BLAKE3 hash of the contents.
    fn hash(&self) -> io::Result<[u8; 32]>;

    fn equals(&self, bytes: &[u8]) -> bool;
}

pub trait Reader: Read + Seek + Send + Sync {}

impl<T: Read + Seek + Send + Sync> Reader for T {}

struct Known {
    /// It keeps the address from being used again.
    reason: Weak<str>,
    stream: Arc<dyn Stream>,
}

fn streams() -> MutexGuard<'static, BTreeMap<usize, Known>> {
    static STREAMS: Mutex<BTreeMap<usize, Known>> = Mutex::new(BTreeMap::new());
    STREAMS.lock().unwrap_or_else(PoisonError::into_inner)
}

#[doc(hidden)]
impl FileData {
    pub fn streamed(stream: Arc<dyn Stream>) -> Self {
        let reason: Arc<str> = "it is read when it is wanted".into();
        let mut streams = streams();
        if streams.len().is_power_of_two() {
            streams.retain(|_, known| known.reason.strong_count() > 0);
        }
        let known = Known {
            reason: Arc::downgrade(&reason),
            stream,
        };
        streams.insert(reason.as_ptr().addr(), known);
        Self::Unread(reason)
    }

    pub fn stream(&self) -> Option<Arc<dyn Stream>> {
        let address = self.bytes().err()?.as_ptr().addr();
        Some(streams().get(&address)?.stream.clone())
    }

    /// Why it has neither bytes nor a stream.
    pub fn fault(&self) -> Option<&str> {
        self.bytes().err().filter(|_| self.stream().is_none())
    }

    /// It is 0 for a file with a fault.
    pub fn size(&self) -> u64 {
        match self.bytes() {
            Ok(bytes) => bytes.len() as u64,
            Err(_) => self.stream().map_or(0, |stream| stream.size()),
        }
    }

    pub fn reader(&self) -> io::Result<Box<dyn Reader>> {
        match (self.bytes(), self.stream()) {
            (Ok(bytes), _) => Ok(Box::new(Cursor::new(bytes.clone()))),
            (_, Some(stream)) => stream.open(),
            (Err(reason), None) => Err(io::Error::other(reason)),
        }
    }

    /// All of its bytes, which are read now if they are not held.
    pub fn load(&self) -> io::Result<Bytes> {
        if let Ok(bytes) = self.bytes() {
            return Ok(bytes.clone());
        }
        let mut bytes = Vec::with_capacity(self.size() as usize);
        self.reader()?.read_to_end(&mut bytes)?;
        Ok(bytes.into())
    }

    /// The same file as a released call gives it: with its bytes, or with why it has none.
    pub fn held(&self) -> Self {
        match self.load() {
            Ok(bytes) => Self::Bytes(bytes),
            Err(_) if self.fault().is_some() => self.clone(),
            Err(error) => Self::Unread(format!("it could not be read: {error}").into()),
        }
    }
}

impl PartialEq for FileData {
    fn eq(&self, other: &Self) -> bool {
        if let (Ok(a), Ok(b)) = (self.bytes(), other.bytes()) {
            return std::ptr::eq::<[u8]>(a.as_ref(), b.as_ref()) || a == b;
        }
        match (self.stream(), other.stream()) {
            (Some(a), Some(b)) => {
                Arc::ptr_eq(&a, &b)
                    || a.size() == b.size()
                        && a.hash().is_ok_and(|hash| b.hash().ok() == Some(hash))
            }
            (Some(stream), None) => other.bytes().is_ok_and(|bytes| stream.equals(bytes)),
            (None, Some(_)) => other == self,
            (None, None) => self.bytes() == other.bytes(),
        }
    }
}

impl Eq for FileData {}
