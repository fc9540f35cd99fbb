//! The versions of one game, kept in step with its folder.
//!
//! A save first records its version as pending, then writes the folder, and then confirms the version. So a file is
//! never replaced before its bytes are in the history. After a crash, the folder decides: a pending version that it
//! matches is confirmed, and any other is dropped.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use dungeon_content::{FileData, Files, GamePath, Name, OpenError, Stored, fold};
use rusqlite::params;

use super::summary::{is_read, summarise};
use super::{Deed, History, Version, VersionNumber};
use crate::folder::LockedFolder;
use crate::{Edits, Hash, Manifest, OfferNumber, Release, Side, StoreError};

/// A group of games, within which each name is unique. Its key is in the `shelf` column.
pub(crate) enum Namespace {
    Releases,
    Slots {
        flavor: Name,
        user: Name,
    },
    /// Plain folders, named by a hash of their path.
    Folders,
    /// Merges of two versions, each of which a slot and a release have both grown from.
    Bases,
    /// Any of those, by the key that the database has for it.
    Keyed(String),
}

/// The versions of one game, which has a row in the `lines` table. Whoever writes to it holds the lock of the game's
/// folder.
pub(crate) struct GameHistory<'a> {
    pub(super) history: &'a History,
    pub(super) namespace: &'a Namespace,
    pub(super) name: &'a str,
    /// The head's manifest, once the folder has been seen to match it. That saves reading a big game's from the tables.
    pub(super) caught_up: RefCell<Option<(Version, Arc<Manifest>)>>,
}

/// What the maker of a [`Version`] says of it.
pub(crate) struct VersionInfo {
    pub(crate) user: Option<Name>,
    pub(crate) action: Deed,
    pub(crate) note: String,
    pub(crate) slot: Option<Name>,
    pub(crate) release: Option<Release>,
    pub(crate) from: Option<VersionNumber>,
    pub(crate) offer: Option<OfferNumber>,
    pub(crate) author: Option<Name>,
    pub(crate) parent: Option<Hash>,
    pub(crate) accepted_problems: usize,
}

/// A subquery for the id of a game, given the key of its namespace and its folded name.
const GAME_ID: &str = "(SELECT id FROM lines WHERE shelf = ?1 AND folded = ?2)";

impl Namespace {
    pub(crate) fn key(&self) -> String {
        match self {
            Self::Releases => "releases".to_owned(),
            Self::Slots { flavor, user } => format!("slots/{}/{}", fold(flavor), fold(user)),
            Self::Folders => "folders".to_owned(),
            Self::Bases => "bases".to_owned(),
            Self::Keyed(key) => key.clone(),
        }
    }
}

impl VersionInfo {
    pub(crate) fn new(user: impl Into<Option<Name>>, action: Deed) -> Self {
        Self {
            user: user.into(),
            action,
            note: String::new(),
            slot: None,
            release: None,
            from: None,
            offer: None,
            author: None,
            parent: None,
            accepted_problems: 0,
        }
    }
}

impl GameHistory<'_> {
    /// The game's versions, the newest first.
    pub(crate) fn versions(&self) -> Result<Vec<Version>, StoreError> {
        self.select("NOT is_pending ORDER BY number DESC")
    }

    /// The version that the folder was last seen to hold.
    pub(crate) fn head(&self) -> Result<Option<Version>, StoreError> {
        Ok(self
            .select("NOT is_pending AND NOT is_aside ORDER BY number DESC LIMIT 1")?
            .pop())
    }

    /// Whether it has no version yet, or one whose save was cut short, so that it must [catch up](Self::catch_up)
    /// before it is relied on.
    pub(crate) fn is_unsettled(&self) -> Result<bool, StoreError> {
        Ok(self.head()?.is_none() || !self.select("is_pending")?.is_empty())
    }

    /// Whether any version has had a sound with these contents.
    pub(crate) fn has_sound(&self, hash: Hash) -> Result<bool, StoreError> {
        let query = format!(
            "SELECT 1 FROM files WHERE line = {GAME_ID} AND hash = ?3 AND path LIKE 'sounds/%'"
        );
        let values = params![self.namespace.key(), fold(self.name), hash];
        self.history
            .database
            .read(|sql| sql.prepare(&query)?.exists(values))
    }

    /// A version with this manifest.
    pub(crate) fn find(&self, hash: Hash) -> Result<Option<Version>, StoreError> {
        Ok(self
            .select(&format!("NOT is_pending AND hash = x'{hash}' LIMIT 1"))?
            .pop())
    }

    /// The manifest of a version, or `None` if there is no such version.
    pub(crate) fn manifest(&self, number: VersionNumber) -> Result<Option<Manifest>, StoreError> {
        let Some(version) = self
            .select(&format!("NOT is_pending AND number = {number}"))?
            .pop()
        else {
            return Ok(None);
        };
        let manifest = self.manifest_at(number)?;
        if manifest.hash() != version.hash {
            return Err(self
                .history
                .database
                .damaged(&format!("version {number} is not as it was stored")));
        }
        Ok(Some(manifest))
    }

    /// Reads the files of a version. `place` names the game in the error, should it have no such version.
    pub(crate) fn files(
        &self,
        number: VersionNumber,
        place: &dyn std::fmt::Display,
    ) -> Result<Files, StoreError> {
        let missing = || StoreError::NoSuchVersion {
            place: place.to_string(),
            version: number,
        };
        self.manifest(number)?
            .ok_or_else(missing)?
            .files(|_, hash| self.history.content(hash))
    }

    /// Brings the history up to what the folder holds, which may be nothing, and gives the [head](Self::head).
    pub(crate) fn catch_up(&self, folder: &LockedFolder) -> Result<Option<Version>, StoreError> {
        match self.caught_up.borrow().clone() {
            Some((head, manifest)) if Arc::ptr_eq(&manifest, folder.manifest()) => {
                return Ok(Some(head));
            }
            _ => {}
        }
        self.catch_up_with(&folder.files, folder.manifest().clone())
    }

    pub(crate) fn catch_up_with(
        &self,
        files: &Files,
        manifest: Arc<Manifest>,
    ) -> Result<Option<Version>, StoreError> {
        let hash = manifest.hash();
        if let Some(pending) = self.select("is_pending")?.pop() {
            self.resolve_pending(&pending, pending.hash == hash)?;
        }
        let head = match self.head()? {
            head if files.is_empty() => return Ok(head),
            Some(head) if head.hash == hash => head,
            _ => self.add(files, &manifest, VersionInfo::new(None, Deed::Found), false)?,
        };
        self.caught_up.replace(Some((head.clone(), manifest)));
        Ok(Some(head))
    }

    /// Makes the folder hold `files`, as a new version.
    pub(crate) fn write(
        &self,
        folder: &LockedFolder,
        files: &Files,
        entry: VersionInfo,
    ) -> Result<Version, StoreError> {
        for game in [&folder.files, files] {
            match Stored::check_format(game) {
                Err(OpenError::NotAGame) if std::ptr::eq(game, &folder.files) => {}
                verdict => verdict.map_err(StoreError::opening(&self.name))?,
            }
        }
        self.catch_up(folder)?;
        let files = &folder.storable_files(files);
        let version = self.add(files, &folder.manifest_of(files), entry, true)?;
        let result = folder.replace(files);
        // The save has happened or not, whatever becomes of this. The next `catch_up` tries again.
        let _ = self.resolve_pending(
            &version,
            matches!(result, Ok(()) | Err(StoreError::Unfinished(_))),
        );
        result.map(|()| version)
    }

    /// Saves edits as a new version. Edits that change nothing, such as those of a save that is made twice, leave no
    /// version, unless it is an update's.
    pub(crate) fn save(
        &self,
        folder: &LockedFolder,
        edits: &Edits,
        entry: VersionInfo,
    ) -> Result<(), StoreError> {
        for path in edits.touched() {
            if let Some(reason) = folder.files.get(path).and_then(FileData::fault) {
                return Err(StoreError::bad_file(Path::new(path.as_str()), reason));
            }
        }
        let conflicts = edits.conflicts(&folder.files);
        if !conflicts.is_empty() {
            return Err(StoreError::Conflict(conflicts));
        }
        let files = edits.onto(&folder.files, Side::Mine);
        if files != folder.files || entry.parent.is_some() {
            self.write(folder, &files, entry)?;
        }
        Ok(())
    }

    /// Makes the folder hold one of its versions again. Files that could not be loaded are in no version, and stay.
    pub(crate) fn restore(
        &self,
        folder: &LockedFolder,
        mut files: Files,
        entry: VersionInfo,
    ) -> Result<Version, StoreError> {
        for (path, data) in folder
            .files
            .iter()
            .filter(|(_, data)| data.fault().is_some())
        {
            files.entry(path.clone()).or_insert_with(|| data.clone());
        }
        self.write(folder, &files, entry)
    }

    /// Adds a version, and writes nothing to the folder.
    pub(crate) fn add_version(
        &self,
        files: &Files,
        entry: VersionInfo,
    ) -> Result<Version, StoreError> {
        self.add(files, &Manifest::of(files), entry, false)
    }

    fn select(&self, condition: &str) -> Result<Vec<Version>, StoreError> {
        let query =
            format!("SELECT facts, sequence FROM versions WHERE line = {GAME_ID} AND {condition}");
        let rows: Vec<(String, i64)> = self.history.database.read(|sql| {
            sql.prepare(&query)?
                .query_map(params![self.namespace.key(), fold(self.name)], |row| {
                    row.try_into()
                })?
                .collect()
        })?;
        let version = |(facts, sequence): (String, i64)| match serde_json::from_str(&facts) {
            Ok(version) => Ok(Version {
                sequence,
                ..version
            }),
            Err(error) => Err(self.history.database.damaged(&error.to_string())),
        };
        rows.into_iter().map(version).collect()
    }

    pub(super) fn manifest_at(&self, number: VersionNumber) -> Result<Manifest, StoreError> {
        // With `max`, SQLite takes the other columns from the row that has it.
        let query = format!(
            "SELECT path, hash, max(number) FROM files WHERE line = {GAME_ID} AND number <= ?3 GROUP BY path"
        );
        let rows: Vec<(String, Option<Hash>)> = self.history.database.read(|sql| {
            sql.prepare(&query)?
                .query_map(
                    params![self.namespace.key(), fold(self.name), number.0],
                    |row| Ok((row.get(0)?, row.get(1)?)),
                )?
                .collect()
        })?;
        Ok(Manifest(
            rows.into_iter()
                .filter_map(|(path, hash)| Some((GamePath::new(&path), hash?)))
                .collect(),
        ))
    }

    fn known_manifest_at(&self, number: VersionNumber) -> Result<Arc<Manifest>, StoreError> {
        match &*self.caught_up.borrow() {
            Some((head, manifest)) if head.version == number => Ok(manifest.clone()),
            _ => self.manifest_at(number).map(Arc::new),
        }
    }

    fn add(
        &self,
        files: &Files,
        manifest: &Manifest,
        entry: VersionInfo,
        is_pending: bool,
    ) -> Result<Version, StoreError> {
        let mut unhashed =
            GamePath::pairs(files, &manifest.0).filter(|(_, _, hash)| hash.is_none());
        if let Some((path, ..)) =
            unhashed.find(|(_, data, _)| data.is_some_and(|data| data.fault().is_none()))
        {
            let cause = format!(
                "it cannot be read now, or {}",
                crate::folder::CHANGED_MEANWHILE
            );
            return Err(StoreError::bad_file(Path::new(path.as_str()), cause));
        }
        let last = self
            .select("true ORDER BY number DESC LIMIT 1")?
            .pop()
            .map_or(VersionNumber(0), |last| last.version);
        let earlier = self.known_manifest_at(last)?;
        let changed: Vec<_> = earlier.differences(manifest).collect();
        let fresh = changed
            .iter()
            .filter_map(|path| Some((*path, *manifest.0.get(path)?, files.get(path)?)));
        let mut packed = self.history.pack_new(fresh)?;
        let VersionInfo {
            user,
            action,
            note,
            slot,
            release,
            from,
            offer,
            author,
            parent,
            accepted_problems,
        } = entry;
        let mut version = Version {
            version: VersionNumber(last.0 + 1),
            time: super::now(),
            changes: self.changes_to(files, manifest)?,
            hash: manifest.hash(),
            sequence: 0,
            user,
            action,
            note,
            slot,
            release,
            from,
            offer,
            author,
            parent,
            accepted_problems,
        };
        let facts = serde_json::json!(version).to_string();
        version.sequence = self.history.database.write(|sql| {
            let game_id: i64 = sql.query_row(
                "INSERT INTO lines (shelf, folded, name) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET name = ?3 RETURNING id",
                params![self.namespace.key(), fold(self.name), self.name],
                |row| row.get(0),
            )?;
            packed.insert(sql)?;
            sql.execute(
                "INSERT INTO versions VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                params![
                    game_id,
                    version.version.0,
                    version.hash,
                    is_pending,
                    action == Deed::SetAside,
                    facts
                ],
            )?;
            let sequence = sql.last_insert_rowid();
            let mut insert = sql.prepare("INSERT INTO files VALUES (?, ?, ?, ?)")?;
            for path in changed {
                insert.execute(params![
                    game_id,
                    version.version.0,
                    path.as_str(),
                    manifest.0.get(path)
                ])?;
            }
            Ok(sequence)
        })?;
        self.caught_up.take();
        Ok(version)
    }

    fn changes_to(&self, files: &Files, manifest: &Manifest) -> Result<String, StoreError> {
        let Some(head) = self.head()? else {
            return Ok(format!(
                "{} file{}",
                files.len(),
                if files.len() == 1 { "" } else { "s" }
            ));
        };
        let old = self.known_manifest_at(head.version)?;
        let changed: Vec<_> = old.differences(manifest).collect();
        let mut old_files = Files::new();
        let mut new_files = Files::new();
        for path in changed.iter().copied().filter(|path| is_read(path)) {
            let before = old.0.get(path).and_then(|hash| {
                if path.is_carried() {
                    // It is only named, so anything that differs will do.
                    return Some(hash.to_string().into());
                }
                // One damaged file in the history is no reason to refuse a save.
                self.history.content(*hash).ok()
            });
            if let Some(bytes) = before {
                old_files.insert(path.clone(), FileData::Bytes(bytes));
            }
            if let Some(data) = files.get(path) {
                new_files.insert(path.clone(), data.clone());
            }
        }
        Ok(summarise([&old, manifest], old_files, new_files))
    }

    fn resolve_pending(&self, pending: &Version, has_happened: bool) -> Result<(), StoreError> {
        let statement = if has_happened {
            "UPDATE versions SET is_pending = false WHERE sequence = ?"
        } else {
            "DELETE FROM versions WHERE sequence = ?"
        };
        self.history
            .database
            .write(|sql| sql.execute(statement, [pending.sequence]).map(drop))
    }
}
