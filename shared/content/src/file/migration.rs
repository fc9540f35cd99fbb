//! Bringing a legacy folder to format 1 or a game to format 2, and back.

use super::legacy::{actors_path, modernised, old_actors};
use super::{FileData, Files, GamePath, Notes, OpenError, Stored, abilities, json, layout};
use crate::{Changes, Format};
use serde_json::json;

const BACKUP_SUFFIX: &str = ".c2-migration.bak";

/// Reverting sets a file aside under this if it was edited after the migration.
const EDITED_SUFFIX: &str = ".before-revert.bak";

/// This key and value mark a `game.json` or a `conditions.json` that the migration made, so that reverting removes it.
const ORIGIN_KEY: &str = "Made By";
const ORIGIN_VALUE: &str = "dungeon migrate";

/// A folder as migrating or reverting leaves it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Migration {
    pub files: Files,
    /// A line for each thing that is done. It is empty if there is nothing to do.
    pub report: Vec<String>,
}

fn with_suffix(path: &GamePath, suffix: &str) -> GamePath {
    GamePath::new(&format!("{path}{suffix}"))
}

impl Migration {
    /// Brings a folder to format 1. Each file that changes is kept as `<name>.c2-migration.bak`.
    pub fn of(old: &Files) -> Result<Self, String> {
        let stored = Stored::read(old.clone()).map_err(|error| error.to_string())?;
        let mut migration = Self {
            files: old.clone(),
            report: Vec::new(),
        };
        let actors = actors_path(old);
        if let Some(problem) = stored
            .content
            .kept_file(&actors)
            .and_then(|(_, kept)| kept.problem.as_ref())
            .filter(|_| stored.is_legacy())
        {
            return Err(format!(
                "{}: {}; mend that first",
                problem.place(),
                problem.message
            ));
        }
        for (path, data) in old
            .iter()
            .filter(|(path, _)| actors == old_actors() || !path.is_same(&old_actors()))
        {
            let Ok(bytes) = data.bytes() else { continue };
            let (mut new, mut lines) =
                modernised(path, bytes).unwrap_or_else(|| (Vec::new(), Vec::new()));
            let current = if lines.is_empty() {
                &bytes[..]
            } else {
                &new[..]
            };
            let rows = if path.is_same(&layout::abilities()) {
                abilities::read(current, &mut Notes::default()).ok()
            } else {
                None
            };
            let needs_columns = rows.filter(|rows| {
                !rows.has_frames
                    && (stored.is_legacy()
                        || rows.table.rows.iter().any(|row| !row.frames.is_empty()))
            });
            if let Some(rows) = needs_columns {
                new = abilities::write(&rows.table, Some(current));
                lines.push(format!(
                    "{path}: gets the columns Frame 1 to Frame 4, and keeps its sprite: tokens"
                ));
            }
            let data = if lines.is_empty() {
                data.clone()
            } else {
                new.into()
            };
            let is_moved = path.is_same(&old_actors());
            if is_moved {
                lines.push(format!("{path}: becomes {}", layout::actors()));
            }
            if !lines.is_empty() {
                migration.report.append(&mut lines);
                migration.replace(
                    path,
                    if is_moved {
                        layout::actors()
                    } else {
                        path.clone()
                    },
                    data,
                );
            }
        }
        if layout::settings().find_in(old).is_none() {
            let mut settings = stored.content.settings.to_json();
            migration
                .report
                .push(format!("game.json: is made, with {}", json!(settings)));
            settings.insert(ORIGIN_KEY.to_owned(), ORIGIN_VALUE.into());
            migration.files.insert(
                layout::settings(),
                json::write(&settings.into(), None).into(),
            );
            if layout::conditions().find_in(old).is_none() {
                migration
                    .report
                    .push("conditions.json: is made, with every value at its default".to_owned());
                let conditions = json!({"Types": {}, ORIGIN_KEY: ORIGIN_VALUE});
                migration
                    .files
                    .insert(layout::conditions(), json::write(&conditions, None).into());
            }
        }
        Ok(migration)
    }

    /// Like [`Self::of`], and then raises the game to format 2.
    pub fn to_format_2(old: &Files) -> Result<Self, String> {
        let mut migration = Self::of(old)?;
        let stored = Stored::read(migration.files.clone()).map_err(|error| error.to_string())?;
        if let Some(problem) = stored.content.kept_files().find_map(|(path, kept)| {
            kept.problem
                .as_ref()
                .filter(|_| path.folded().ends_with(".json"))
        }) {
            return Err(format!(
                "{}: {}; mend that first",
                problem.place(),
                problem.message
            ));
        } else if stored.content.format() == Format::Two {
            return Ok(migration);
        }
        migration.report.push("game.json: gets Format 2".to_owned());
        migration.report.extend(stored.content.renamed_by_raising());
        for (path, data) in Changes::between(
            stored.files(),
            stored.write(&stored.content.raised()).files(),
        )
        .written
        {
            if old.get(&path) == stored.files().get(&path) {
                migration.replace(&path, path.clone(), data);
            } else {
                migration.files.insert(path, data);
            }
        }
        Ok(migration)
    }

    /// The first backup is the one that reverting needs, so a later one gets a number.
    fn replace(&mut self, old: &GamePath, new: GamePath, data: FileData) {
        let backup = self.set_aside(old, BACKUP_SUFFIX);
        self.report.push(format!("{old}: is backed up as {backup}"));
        self.files.insert(new, data);
    }

    fn set_aside(&mut self, path: &GamePath, suffix: &str) -> GamePath {
        let mut names = (1..).map(|number| {
            with_suffix(
                path,
                &if number == 1 {
                    suffix.to_owned()
                } else {
                    format!("{suffix}{number}")
                },
            )
        });
        let free = names
            .find(|name| name.find_in(&self.files).is_none())
            .unwrap_or_else(|| path.clone());
        if let Some(data) = self.files.remove(path) {
            self.files.insert(free.clone(), data);
        }
        free
    }

    /// Puts every backup back, and removes what the migration made.
    pub fn reverting(migrated: &Files) -> Result<Self, String> {
        Stored::check_format(migrated).map_err(|error: OpenError| error.to_string())?;
        let originals: Vec<_> = migrated
            .iter()
            .filter_map(|(path, data)| {
                Some((
                    path,
                    GamePath::new(path.as_str().strip_suffix(BACKUP_SUFFIX)?),
                    data,
                ))
            })
            .collect();
        let is_made = |(path, data): &(&GamePath, &FileData)| {
            data.bytes().is_ok_and(|bytes| {
                super::parse_json(path, bytes).is_ok_and(|json| json[ORIGIN_KEY] == ORIGIN_VALUE)
            })
        };
        let mut replaced: Vec<_> = [layout::settings(), layout::conditions()]
            .iter()
            .filter_map(|path| path.find_in(migrated))
            .filter(is_made)
            .map(|(path, _)| path.clone())
            .collect();
        let mut old = migrated.clone();
        for (backup, original, _) in &originals {
            let present = if original.is_same(&old_actors()) {
                layout::actors()
            } else {
                original.clone()
            };
            if let Some((path, _)) = present.find_in(migrated) {
                replaced.push(path.clone());
            }
            old.remove(backup);
        }
        for path in &replaced {
            old.remove(path);
        }
        old.extend(
            originals
                .iter()
                .map(|(_, original, data)| (original.clone(), (*data).clone())),
        );
        Stored::check_format(&old).map_err(|_| "the backups are gone, so it cannot be reverted")?;

        let present = Stored::read(migrated.clone())
            .map(|stored| stored.content)
            .unwrap_or_default();
        let migrate = if present.format() == Format::Two {
            Self::to_format_2
        } else {
            Self::of
        };
        let expected = migrate(&old)
            .map(|migration| migration.files)
            .unwrap_or_default();
        let mut migration = Self {
            files: old,
            report: Vec::new(),
        };
        let is_lowered = Stored::read(migration.files.clone())
            .is_ok_and(|stored| stored.content.format() == Format::One);
        if is_lowered
            && present
                .records()
                .iter()
                .any(|(_, record)| record.needs_format_2())
        {
            migration.report.push("The properties of format 2 that the game has gained are custom ones now, and do nothing".to_owned());
        }
        for path in replaced {
            if expected.get(&path) != migrated.get(&path) {
                let restored = migration
                    .files
                    .insert(path.clone(), migrated[&path].clone());
                let kept = migration.set_aside(&path, EDITED_SUFFIX);
                if let Some(data) = restored {
                    migration.files.insert(path.clone(), data);
                }
                migration.report.push(format!(
                    "{path}: has changed since the migration, and is kept as {kept}"
                ));
            }
            if !migration.files.contains_key(&path) {
                migration.report.push(format!("{path}: is removed"));
            }
        }
        migration.report.extend(
            originals
                .iter()
                .map(|(backup, original, _)| format!("{original}: is restored from {backup}")),
        );
        Ok(migration)
    }
}
