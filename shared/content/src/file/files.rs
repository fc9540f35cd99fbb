//! A game folder in memory, and the difference between two of them.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use bytes::Bytes;
use itertools::{EitherOrBoth, Itertools};

use super::layout;
use crate::{fold, limits};

/// Every file of a game folder, dot files apart.
pub type Files = BTreeMap<GamePath, FileData>;

/// A path inside a game folder, with `/` between its parts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GamePath {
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

    /// Every path of either table in order, with what each has there.
    #[doc(hidden)]
    pub fn pairs<'a, A, B>(
        left: &'a BTreeMap<Self, A>,
        right: &'a BTreeMap<Self, B>,
    ) -> impl Iterator<Item = (&'a Self, Option<&'a A>, Option<&'a B>)> {
        let pairs = left.iter().merge_join_by(right, |a, b| a.0.cmp(b.0));
        pairs.map(|pair| match pair {
            EitherOrBoth::Both((path, a), (_, b)) => (path, Some(a), Some(b)),
            EitherOrBoth::Left((path, a)) => (path, Some(a), None),
            EitherOrBoth::Right((path, b)) => (path, None, Some(b)),
        })
    }

    /// The entries of `files` in or below a folder, however that is spelled.
    #[doc(hidden)]
    pub fn below<'a, T>(
        folder: &str,
        files: &'a BTreeMap<Self, T>,
    ) -> impl Iterator<Item = (&'a Self, &'a T)> + use<'a, T> {
        // `0` is the letter after `/`.
        let [first, end] = ['/', '0'].map(|letter| Self {
            folded: format!("{}{letter}", fold(folder)).into(),
            text: Arc::default(),
        });
        files.range(first..end)
    }

    /// Whether Dungeon only carries this file about, or plays it as a sound, so that it need not be held.
    #[doc(hidden)]
    pub fn is_carried(&self) -> bool {
        !layout::may_be_parsed(self)
    }

    /// The entry of `files` at this path, however that is spelled.
    pub fn find_in<'a, T>(&self, files: &'a BTreeMap<Self, T>) -> Option<(&'a Self, &'a T)> {
        self.spellings_in(files).next()
    }
}

/// The spellings of one path sort together.
impl Ord for GamePath {
    fn cmp(&self, other: &Self) -> Ordering {
        // Two states of a game share most of their paths, whose letters then need not be fetched.
        if Arc::ptr_eq(&self.text, &other.text) && Arc::ptr_eq(&self.folded, &other.folded) {
            return Ordering::Equal;
        }
        (&self.folded, &self.text).cmp(&(&other.folded, &other.text))
    }
}

impl PartialOrd for GamePath {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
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

impl Changes {
    pub fn between(old: &Files, new: &Files) -> Self {
        let mut changes = Self::default();
        for (path, old, new) in GamePath::pairs(old, new) {
            match new {
                None => changes.removed.push(path.clone()),
                Some(data) if old != new => changes.written.push((path.clone(), data.clone())),
                Some(_) => {}
            }
        }
        changes
    }

    pub fn is_empty(&self) -> bool {
        self.written.is_empty() && self.removed.is_empty()
    }
}
