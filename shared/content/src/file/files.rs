//! A game folder in memory, and the difference between two of them.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use bytes::Bytes;

use crate::fold;

/// Every file of a game folder, dot files apart.
pub type Files = BTreeMap<GamePath, FileData>;

/// A path inside a game folder, with `/` between its parts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GamePath {
    /// First, so that the spellings of one path sort together.
    folded: Arc<str>,
    text: Arc<str>,
}

#[derive(Clone, Debug)]
pub enum FileData {
    Bytes(Bytes),
    /// The file exists and was not loaded, for this reason. A save leaves it where it is.
    Unread(Arc<str>),
}

/// What turns one folder into another.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    pub written: Vec<(GamePath, FileData)>,
    pub removed: Vec<GamePath>,
}

impl GamePath {
    pub fn new(text: &str) -> Self {
        Self {
            folded: fold(text).into(),
            text: text.into(),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Whether it stays inside its folder on this platform, and names no dot file.
    pub fn is_safe(&self) -> bool {
        let forbidden: &[char] = if cfg!(windows) {
            &['\\', ':', '\0']
        } else {
            &['\0']
        };
        let is_plain =
            |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(forbidden);
        self.text.split('/').all(is_plain)
    }

    pub(crate) fn folded(&self) -> &str {
        &self.folded
    }

    /// The entries of `files` that spell this path in any way.
    pub(crate) fn spellings_in<'a, T>(
        &self,
        files: &'a BTreeMap<Self, T>,
    ) -> impl Iterator<Item = (&'a Self, &'a T)> + use<'a, T> {
        let folded = self.folded.clone();
        let first = Self {
            folded: folded.clone(),
            text: Arc::default(),
        };
        files
            .range(first..)
            .take_while(move |(path, _)| path.folded == folded)
    }

    /// The entry of `files` at this path, however that is spelled.
    pub fn find_in<'a, T>(&self, files: &'a BTreeMap<Self, T>) -> Option<(&'a Self, &'a T)> {
        self.spellings_in(files).next()
    }
}

impl fmt::Display for GamePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

impl serde::Serialize for GamePath {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl FileData {
    /// The bytes, or why there are none.
    pub fn bytes(&self) -> Result<&Bytes, &str> {
        match self {
            Self::Bytes(bytes) => Ok(bytes),
            Self::Unread(reason) => Err(reason),
        }
    }
}

impl From<Vec<u8>> for FileData {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Bytes(bytes.into())
    }
}

impl From<&'static [u8]> for FileData {
    fn from(bytes: &'static [u8]) -> Self {
        Self::Bytes(bytes.into())
    }
}

impl PartialEq for FileData {
    fn eq(&self, other: &Self) -> bool {
        match (self.bytes(), other.bytes()) {
            (Ok(a), Ok(b)) if std::ptr::eq::<[u8]>(a.as_ref(), b.as_ref()) => true,
            (a, b) => a == b,
        }
    }
}

impl Eq for FileData {}

impl Changes {
    pub fn between(old: &Files, new: &Files) -> Self {
        let written = new
            .iter()
            .filter(|(path, data)| old.get(path) != Some(data));
        Self {
            written: written
                .map(|(path, data)| (path.clone(), data.clone()))
                .collect(),
            removed: old
                .keys()
                .filter(|path| !new.contains_key(path))
                .cloned()
                .collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.written.is_empty() && self.removed.is_empty()
    }
}
