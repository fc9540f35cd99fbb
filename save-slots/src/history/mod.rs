//! Every version of every game of a home, in `history.sqlite`. A version lists only the files that differ from the
//! one before, and each file's bytes are stored once, compressed, under their hash.

mod ancestry;
pub(crate) mod database;
mod game;
mod graph;
mod packing;
mod prune;
mod summary;
mod version;

use std::collections::BTreeSet;
use std::path::Path;

use bytes::Bytes;
use dungeon_content::{Name, fold, limits, numbered};
use rusqlite::{OptionalExtension, params};

pub(crate) use game::{GameHistory, Namespace, VersionInfo};
pub(crate) use version::now;
pub use version::{Deed, Version, VersionNumber, local_time};

use crate::{Hash, Manifest, StoreError};
use database::Database;

pub(crate) const FILE: &str = "history.sqlite";
const SCHEMAS: &[&str] = &["
    CREATE TABLE contents (hash BLOB PRIMARY KEY, zstd BLOB NOT NULL);
    CREATE TABLE lines (
        id INTEGER PRIMARY KEY, shelf TEXT NOT NULL, folded TEXT NOT NULL, name TEXT NOT NULL,
        UNIQUE (shelf, folded));
    CREATE TABLE versions (
        sequence INTEGER PRIMARY KEY AUTOINCREMENT, line INTEGER NOT NULL REFERENCES lines,
        number INTEGER NOT NULL, hash BLOB NOT NULL, is_pending INTEGER NOT NULL, is_aside INTEGER NOT NULL,
        facts TEXT NOT NULL, UNIQUE (line, number));
    CREATE TABLE files (
        line INTEGER NOT NULL, number INTEGER NOT NULL, path TEXT NOT NULL, hash BLOB REFERENCES contents,
        PRIMARY KEY (line, number, path),
        FOREIGN KEY (line, number) REFERENCES versions (line, number) ON DELETE CASCADE) WITHOUT ROWID;
    CREATE INDEX files_by_hash ON files (hash);
"];

pub(crate) struct History {
    database: Database,
}

/// Where a version is.
struct Located {
    namespace: Namespace,
    name: String,
    number: VersionNumber,
}

impl History {
    pub(crate) fn open(home: &Path) -> Result<Self, StoreError> {
        Database::open(&home.join(FILE), SCHEMAS).map(|database| Self { database })
    }

    /// The versions of one game. It may have none yet.
    pub(crate) fn of_game<'a>(
        &'a self,
        namespace: &'a Namespace,
        name: &'a str,
    ) -> GameHistory<'a> {
        GameHistory {
            history: self,
            namespace,
            name,
            caught_up: Default::default(),
        }
    }

    /// The games of a namespace that have a version.
    pub(crate) fn names(&self, namespace: &Namespace) -> Result<Vec<Name>, StoreError> {
        let names: Vec<String> = self.database.read(|sql| {
            sql.prepare("SELECT name FROM lines WHERE shelf = ? AND id IN (SELECT line FROM versions WHERE NOT is_pending) ORDER BY folded")?
                .query_map([namespace.key()], |row| row.get(0))?
                .collect()
        })?;
        Ok(names
            .iter()
            .filter_map(|name| Name::new(name).ok())
            .collect())
    }

    /// The manifest with this hash, from whichever game has had it.
    pub(crate) fn manifest(&self, hash: Hash) -> Result<Option<Manifest>, StoreError> {
        let Some(found) = self.locate("hash = ?1", params![hash])? else {
            return Ok(None);
        };
        self.of_game(&found.namespace, &found.name)
            .manifest(found.number)
    }

    /// Finds the newest version of any game for which `condition` holds.
    fn locate(
        &self,
        condition: &str,
        values: &[&dyn rusqlite::ToSql],
    ) -> Result<Option<Located>, StoreError> {
        let query = format!(
            "SELECT shelf, name, number FROM versions JOIN lines ON id = line WHERE NOT is_pending AND {condition} ORDER BY sequence DESC"
        );
        self.database.read(|sql| {
            let located = |row: &rusqlite::Row<'_>| {
                Ok(Located {
                    namespace: Namespace::Keyed(row.get(0)?),
                    name: row.get(1)?,
                    number: VersionNumber(row.get(2)?),
                })
            };
            sql.query_row(&query, values, located).optional()
        })
    }

    /// A number that grows with each version of a release, or of a game of this namespace.
    pub(crate) fn latest(&self, namespace: &Namespace) -> Result<i64, StoreError> {
        let query = "SELECT coalesce(max(sequence), 0) FROM versions JOIN lines ON id = line WHERE NOT is_pending AND shelf IN (?, ?)";
        let shelves = [namespace.key(), Namespace::Releases.key()];
        self.database
            .read(|sql| sql.query_row(query, shelves, |row| row.get(0)))
    }

    /// The bytes that are stored for the games of a namespace, and for no release.
    pub(crate) fn bytes_of(&self, namespace: &Namespace) -> Result<u64, StoreError> {
        let query = "WITH used AS (SELECT hash, shelf FROM files JOIN lines ON id = line)
            SELECT coalesce(sum(length(zstd)), 0) FROM contents
            WHERE hash IN (SELECT hash FROM used WHERE shelf = ? EXCEPT SELECT hash FROM used WHERE shelf = ?)";
        let shelves = [namespace.key(), Namespace::Releases.key()];
        let bytes: i64 = self
            .database
            .read(|sql| sql.query_row(query, shelves, |row| row.get(0)))?;
        Ok(bytes.unsigned_abs())
    }

    /// Renames a game's history. If a deleted slot had the new name, its history gets a number after that name.
    pub(crate) fn rename(
        &self,
        namespace: &Namespace,
        name: &Name,
        new_name: &Name,
        in_use: &[Name],
    ) -> Result<(), StoreError> {
        let known = self.names(namespace)?;
        let stem: String = new_name.chars().take(limits::NAME_CHARACTERS - 8).collect();
        let is_taken = |name: &str| {
            known
                .iter()
                .chain(in_use)
                .any(|other| fold(other) == fold(name))
        };
        let spare = numbered(&format!("{} 2", stem.trim_end()), is_taken);
        self.database.write(|sql| {
            let mut update = sql
                .prepare("UPDATE lines SET name = ?, folded = ? WHERE shelf = ? AND folded = ?")?;
            if fold(name) != fold(new_name) {
                update.execute(params![
                    spare,
                    fold(&spare),
                    namespace.key(),
                    fold(new_name)
                ])?;
            }
            update
                .execute(params![
                    new_name.as_str(),
                    fold(new_name),
                    namespace.key(),
                    fold(name)
                ])
                .map(drop)
        })
    }

    pub(crate) fn content(&self, hash: Hash) -> Result<Bytes, StoreError> {
        let packed: Option<Vec<u8>> = self.database.read(|sql| {
            sql.prepare_cached("SELECT zstd FROM contents WHERE hash = ?")?
                .query_row([hash], |row| row.get(0))
                .optional()
        })?;
        let bytes = packed.and_then(|packed| zstd::decode_all(packed.as_slice()).ok());
        let sound = bytes.filter(|bytes| Hash::of(bytes) == hash);
        sound.map(Bytes::from).ok_or_else(|| {
            self.database
                .damaged("a file in it is not as it was stored")
        })
    }

    /// Finds which of `hashes` are in a game of this namespace or in a release. Whether anyone else has some bytes is
    /// not given away.
    pub(crate) fn known_to(
        &self,
        namespace: &Namespace,
        hashes: impl IntoIterator<Item = Hash>,
    ) -> Result<BTreeSet<Hash>, StoreError> {
        self.database.read(|sql| {
            let mut query = sql.prepare(
                "SELECT 1 FROM files JOIN lines ON id = line WHERE hash = ? AND shelf IN (?, ?)",
            )?;
            let mut known = BTreeSet::new();
            for hash in hashes {
                if query.exists(params![hash, namespace.key(), Namespace::Releases.key()])? {
                    known.insert(hash);
                }
            }
            Ok(known)
        })
    }
}
