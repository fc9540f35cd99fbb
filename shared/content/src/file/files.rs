//! A game folder in memory, and the difference between two of them.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use bytes::Bytes;

use super::layout;
use crate::{fold, limits};

/// Every file of a game folder, dot files apart.
pub type Files = BTreeMap<GamePath, FileData>;

/// A path inside a game folder, with `/` between its parts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GamePath {
    /// This field comes first, so that the spellings of one path sort together.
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
        self.has_plain_parts() && !(cfg!(windows) && self.text.contains(['\\', ':']))
    }

    fn has_plain_parts(&self) -> bool {
        let is_plain =
            |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains('\0');
        self.text.split('/').all(is_plain)
    }

    /// Whether Windows can hold a file of this name.
    pub fn suits_windows(&self) -> bool {
        self.text.split('/').all(|part| {
            !part.contains(['<', '>', ':', '"', '|', '?', '*'])
                && !part.ends_with(['.', ' '])
                && !crate::name::is_device(&fold(part.split('.').next().unwrap_or(part)))
        })
    }

    /// Whether a server and its clients may exchange it: it stays inside its folder, and is short enough for any disk.
    /// Every platform gives the same answer, so such a path need not [suit Windows](Self::suits_windows).
    pub fn is_portable(&self) -> bool {
        let parts = || self.text.split('/');
        self.has_plain_parts()
            && !self.text.contains(|c: char| c == '\\' || c.is_control())
            && self.text.as_bytes().get(1) != Some(&b':')
            && self.text.len() <= limits::PATH_BYTES
            && parts().count() <= limits::NESTING
            && parts().all(|part| part.len() <= limits::FILE_NAME_BYTES)
    }

    /// The `map.json` of the map whose folder holds this file.
    pub fn map_file(&self) -> Option<Self> {
        layout::in_map_folder(self).map(|(map, _)| layout::map(map))
    }

    /// Whether the two differ only in case or normal form.
    pub fn is_same(&self, other: &Self) -> bool {
        self.folded == other.folded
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

impl<'de> serde::Deserialize<'de> for GamePath {
    /// Refuses a path that is not [portable](GamePath::is_portable): whoever sent it is not trusted.
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let path = Self::new(&String::deserialize(deserializer)?);
        if path.is_portable() {
            return Ok(path);
        }
        Err(serde::de::Error::custom(format!(
            "{} is not a path that a game folder can hold",
            super::quoted(path.as_str())
        )))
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
