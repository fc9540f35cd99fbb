//! Names for contents: the hash of a file, and of a whole game.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use bytes::Bytes;
use dungeon_content::{FileData, Files, GamePath};
use serde::{Deserialize, Serialize};

/// BLAKE3, written as 64 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Hash(pub(crate) [u8; 32]);

/// The hash of each file of a game. Files that could not be loaded have none, and are left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest(pub(crate) BTreeMap<GamePath, Hash>);

/// The bytes of files, by their hash.
pub(crate) type Contents = BTreeMap<Hash, Bytes>;

impl Hash {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        Self(*blake3::hash(bytes).as_bytes())
    }

    pub(crate) fn of_stream(stream: impl std::io::Read) -> std::io::Result<Self> {
        Ok(Self(
            blake3::Hasher::new()
                .update_reader(stream)?
                .finalize()
                .into(),
        ))
    }

    /// It has none if it cannot be read.
    pub(crate) fn of_file(data: &FileData) -> Option<Self> {
        match data.bytes() {
            Ok(bytes) => Some(Self::of(bytes)),
            Err(_) => data.stream()?.hash().ok().map(Self),
        }
    }

    /// 32 bytes that nobody can guess.
    pub(crate) fn random() -> Result<Self, crate::StoreError> {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).map_err(|cause| {
            crate::StoreError::Refused(format!("could not make a token: {cause}"))
        })?;
        Ok(Self(bytes))
    }

    /// The first digits of the hash, which are enough to tell a few things apart, in a file's name.
    pub(crate) fn short(self) -> String {
        self.to_string()[..16].to_owned()
    }
}

impl Manifest {
    pub fn of(files: &Files) -> Self {
        let entry =
            |(path, data): (&GamePath, &FileData)| Some((path.clone(), Hash::of_file(data)?));
        Self(files.iter().filter_map(entry).collect())
    }

    /// A hash that is equal for equal games, on any machine. It is the hash of a line `HASH PATH` for each file, in the
    /// order of the paths' bytes.
    pub fn hash(&self) -> Hash {
        let mut files: Vec<_> = self.0.iter().collect();
        // They are nearly in order, which the stable sort is quick at.
        files.sort_by_key(|(path, _)| path.as_str());
        let mut lines = String::new();
        for (path, hash) in files {
            lines.extend([
                &blake3::Hash::from(hash.0).to_hex(),
                " ",
                path.as_str(),
                "\n",
            ]);
        }
        Hash::of(lines.as_bytes())
    }

    /// Leaves out the files that no client of a server would take.
    pub(crate) fn portable(mut self) -> Self {
        self.0.retain(|path, _| path.is_portable());
        self
    }

    /// The paths that `other` lacks, adds, or has other bytes at.
    pub(crate) fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a GamePath> {
        let (own, added): (Vec<_>, Vec<_>) = GamePath::pairs(&self.0, &other.0)
            .filter(|(_, own, other)| own != other)
            .partition(|(_, own, _)| own.is_some());
        own.into_iter().chain(added).map(|(path, ..)| path)
    }

    /// The bytes of `files`, which it is the manifest of.
    pub(crate) fn contents(&self, files: &Files) -> Contents {
        let entry = |(path, hash): (&GamePath, &Hash)| Some((*hash, files.get(path)?.load().ok()?));
        self.0.iter().filter_map(entry).collect()
    }

    /// The game, with the bytes that `find` gives for each file.
    pub(crate) fn files<E>(
        &self,
        mut find: impl FnMut(&GamePath, Hash) -> Result<Bytes, E>,
    ) -> Result<Files, E> {
        let file = |(path, hash): (&GamePath, &Hash)| {
            Ok((path.clone(), FileData::Bytes(find(path, *hash)?)))
        };
        self.0.iter().map(file).collect()
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        blake3::Hash::from(self.0).fmt(f)
    }
}

impl FromStr for Hash {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let hash = blake3::Hash::from_hex(text).map_err(|_| "a hash is 64 hexadecimal digits")?;
        Ok(Self(hash.into()))
    }
}

impl TryFrom<String> for Hash {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Hash> for String {
    fn from(hash: Hash) -> Self {
        hash.to_string()
    }
}
