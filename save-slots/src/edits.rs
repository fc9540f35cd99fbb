//! Changes to a game's files that remember what they replace, so that they never overwrite anyone else's unseen.

use std::collections::BTreeSet;

use dungeon_content::{Changes, Files, GamePath};

use crate::{Hash, Manifest};

/// Some files of a game, before and after a designer's work: those that changed, and the rest of their maps' folders.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Edits {
    pub(crate) before: Manifest,
    pub(crate) after: Manifest,
    /// The bytes of the files in `after`.
    pub(crate) files: Files,
}

/// Whose file stands where both have changed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Mine,
    Theirs,
}

impl Edits {
    pub fn between(old: &Files, new: &Files) -> Self {
        let changes = Changes::between(old, new);
        let touched: BTreeSet<_> = changes
            .written
            .iter()
            .map(|(path, _)| path)
            .chain(&changes.removed)
            .map(part_of)
            .collect();
        let in_scope = |files: &Files| {
            let mut found = Files::new();
            for part in &touched {
                let folder = part.map_file().and(part.as_str().rsplit_once('/'));
                let near = folder
                    .into_iter()
                    .flat_map(|(folder, _)| GamePath::below(folder, files));
                for (path, data) in near.chain(files.get_key_value(part)) {
                    if part_of(path) == *part && data.fault().is_none() {
                        found.insert(path.clone(), data.clone());
                    }
                }
            }
            found
        };
        let files = in_scope(new);
        Self {
            before: Manifest::of(&in_scope(old)),
            after: Manifest::of(&files),
            files,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.before == self.after
    }

    /// Whether `files` have all that the edits replace.
    pub fn were_made_on(&self, files: &Files) -> bool {
        self.before.0.keys().chain(self.touched()).all(|path| {
            let now = files.get(path).and_then(Hash::of_file);
            now.as_ref() == self.before.0.get(path)
        })
    }

    /// The files that they write or remove.
    pub fn touched(&self) -> impl Iterator<Item = &GamePath> {
        self.before.differences(&self.after)
    }

    /// The touched files that `current` has in a third state, neither as they were nor as the edits leave them.
    pub fn conflicts(&self, current: &Files) -> Vec<GamePath> {
        let is_third = |path: &&GamePath| match current.get(path).map(Hash::of_file) {
            Some(None) => true,
            now => ![&self.before, &self.after]
                .iter()
                .any(|side| side.0.get(path) == now.flatten().as_ref()),
        };
        // A new file may also meet one of theirs that is spelled otherwise.
        let has_twin = |path: &&GamePath| {
            !self.before.0.contains_key(path)
                && path
                    .find_in(current)
                    .is_some_and(|(twin, _)| twin != *path && !self.before.0.contains_key(twin))
        };
        self.touched()
            .filter(|path| is_third(path) || has_twin(path))
            .cloned()
            .collect()
    }

    /// Every file that choosing a side decides.
    pub fn contested(&self, current: &Files) -> Vec<GamePath> {
        let changes = Changes::between(
            &self.onto(current, Side::Mine),
            &self.onto(current, Side::Theirs),
        );
        changes
            .written
            .into_iter()
            .map(|(path, _)| path)
            .chain(changes.removed)
            .collect()
    }

    /// `current` with the edits made in it.
    ///
    /// Cells mean nothing without their map's legend and size. So where a map has a conflict and either side has
    /// changed its `map.json`, the winner's whole folder stands.
    pub fn onto(&self, current: &Files, winner: Side) -> Files {
        let conflicts = self.conflicts(current);
        let is_reshaped = |map_file: &GamePath| {
            let now = map_file
                .find_in(current)
                .and_then(|(_, data)| Hash::of_file(data));
            let [before, after] = [&self.before, &self.after]
                .map(|side| map_file.find_in(&side.0).map(|(_, hash)| *hash));
            before != after || before != now
        };
        let maps: Vec<_> = conflicts
            .iter()
            .filter_map(GamePath::map_file)
            .filter(is_reshaped)
            .collect();
        let is_contested = |path: &GamePath| {
            conflicts.iter().any(|other| other.is_same(path))
                || maps.iter().any(|map| map.is_same(&part_of(path)))
        };

        let mut merged = current.clone();
        for path in self.touched().filter(|path| !is_contested(path)) {
            match self.files.get(path) {
                Some(data) => merged.insert(path.clone(), data.clone()),
                None => merged.remove(path),
            };
        }
        if winner == Side::Mine {
            merged.retain(|path, _| !is_contested(path));
            let mine = self.files.iter().filter(|(path, _)| is_contested(path));
            merged.extend(mine.map(|(path, data)| (path.clone(), data.clone())));
        }
        merged
    }
}

/// The file that stands for a file and those that belong with it.
fn part_of(path: &GamePath) -> GamePath {
    path.map_file().unwrap_or_else(|| path.clone())
}
