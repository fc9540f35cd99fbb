//! The games of `assets/`, compiled into the binaries.

use std::fmt;
use std::str::FromStr;

use dungeon_content::{Files, GamePath};
use include_dir::{Dir, DirEntry, include_dir};

static ASSETS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../assets");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sample(&'static str);

impl Sample {
    /// What a new home's releases hold.
    pub const STARTER: Self = Self("catacombs");
    /// A blank game.
    pub const EMPTY: Self = Self("empty");

    pub fn all() -> impl Iterator<Item = Self> {
        ASSETS
            .dirs()
            .filter_map(|folder| folder.path().to_str())
            .map(Self)
    }

    pub fn name(self) -> &'static str {
        self.0
    }

    /// `Moonfall Cove`, for `moonfall-cove`.
    pub fn title(self) -> String {
        let capitalised = |word: &str| {
            word.chars()
                .take(1)
                .flat_map(char::to_uppercase)
                .chain(word.chars().skip(1))
                .collect::<String>()
        };
        self.0
            .split('-')
            .map(capitalised)
            .collect::<Vec<_>>()
            .join(" ")
    }

    pub fn files(self) -> Files {
        let mut files = Files::new();
        let mut pending: Vec<_> = ASSETS
            .get_dir(self.0)
            .into_iter()
            .flat_map(Dir::entries)
            .collect();
        while let Some(entry) = pending.pop() {
            let parts: Vec<_> = entry
                .path()
                .iter()
                .skip(1)
                .map(|part| part.to_string_lossy())
                .collect();
            let path = GamePath::new(&parts.join("/"));
            match entry {
                DirEntry::Dir(folder) => pending.extend(folder.entries()),
                DirEntry::File(file) => {
                    if path.is_safe() {
                        files.insert(path, file.contents().into());
                    }
                }
            }
        }
        files
    }
}

impl FromStr for Sample {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let names = || Self::all().map(Self::name).collect::<Vec<_>>().join(", ");
        let sample = Self::all().find(|sample| sample.0.eq_ignore_ascii_case(text));
        sample.ok_or_else(|| format!("there is no sample \"{text}\"; the samples are {}", names()))
    }
}

impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}
