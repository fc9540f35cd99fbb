//! Folders from before `game.json`, with their actors in `npc.json`. One opens as it is, and means what it will mean
//! once it has been migrated.

use serde_json::json;

use super::text::{self, line_at};
use super::{FileData, Files, GamePath, Notes, OpenError, Stored, abilities, json, layout};
use crate::property::{Properties, actor, game};
use crate::{Content, Problem, Resolver, Subject, Surface, Value, limits};

pub(super) const OLD_ACTORS: &str = "npc.json";
const BACKUP_SUFFIX: &str = ".c2-migration.bak";
/// Reverting sets a file aside under this if it was edited after the migration.
const EDITED_SUFFIX: &str = ".before-revert.bak";
/// In `game.json`, the sign that the migration made the file, so that reverting removes it.
const ORIGIN: (&str, &str) = ("Made By", "dungeon migrate");

/// A folder as migrating or reverting leaves it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Migration {
    pub files: Files,
    /// A line for each thing that is done. It is empty if there is nothing to do.
    pub report: Vec<String>,
}

pub(crate) fn old_actors() -> GamePath {
    GamePath::new(OLD_ACTORS)
}

/// The file that holds the actors.
pub(super) fn actors_path(files: &Files) -> GamePath {
    let is_old = layout::actors().find_in(files).is_none() && old_actors().find_in(files).is_some();
    if is_old {
        old_actors()
    } else {
        layout::actors()
    }
}

pub(super) fn is_legacy(files: &Files) -> bool {
    layout::settings().find_in(files).is_none() || actors_path(files) == old_actors()
}

/// What a game with no `game.json` is taken to say there.
pub(super) fn implied_settings(content: &Content) -> Properties {
    let (resolver, mut settings) = (Resolver::new(content), Properties::new(game::ALL));
    settings.set(game::FORMAT.name, Value::Integer(limits::FORMAT));
    let tiles = content
        .maps()
        .iter()
        .flat_map(|(_, map)| map.legend().iter())
        .filter_map(|tile| content.image(resolver.tile(tile).frames.frame(0)?));
    let mut sides: Vec<_> = tiles.map(|image| image.size().width).collect();
    sides.sort_unstable();
    let commonest = sides
        .chunk_by(|a, b| a == b)
        .rev()
        .max_by_key(|run| run.len())
        .map_or(game::TILE_SIZE.default(), |run| run[0] as i32);
    settings.set(game::TILE_SIZE.name, Value::Integer(commonest));
    let placed = || {
        content
            .actors()
            .map(|(_, own)| own)
            .filter(|own| own.place().is_some() && !own.get(&actor::GRANTER))
    };
    let named = placed().find(|own| {
        ["hero", "player"]
            .iter()
            .any(|name| crate::same_name(name, own.unique_name()))
    });
    let leader = named.or_else(|| placed().find(|own| !resolver.traits(own).get(&actor::HIDDEN)));
    settings.set(
        game::PARTY.name,
        Value::Names(
            leader
                .map(|own| own.unique_name().to_owned())
                .into_iter()
                .collect(),
        ),
    );
    settings
}

/// A file with its old references rewritten, and a line for each. `None` if it has none. All else in it stays, comments too.
pub(super) fn modernised(path: &GamePath, bytes: &[u8]) -> Option<(Vec<u8>, Vec<String>)> {
    let is_json = path.folded().ends_with(".json");
    if !is_json && !path.is_same(&layout::abilities()) && layout::playtest_name(path).is_none() {
        return None;
    }
    let (text, style) = text::decode(bytes).ok()?;
    let ends: &[char] = if is_json {
        &['"', '\r', '\n']
    } else {
        &['"', '\r', '\n', ',', ';', '\t', '|']
    };
    let (mut new, mut report, mut offset) = (String::new(), Vec::new(), 0);
    for piece in text.split_inclusive(ends) {
        let old = piece.strip_suffix(ends).unwrap_or(piece);
        // The backslash of an escaped quote is no part of what stands before it.
        let old = old.strip_suffix('\\').filter(|_| is_json).unwrap_or(old);
        let rewritten = modern_text(old);
        if rewritten != old && report.len() < 1000 {
            report.push(format!(
                "{path}:{}: {} becomes {}",
                line_at(&text, offset),
                old.trim().chars().take(200).collect::<String>(),
                rewritten.trim().chars().take(200).collect::<String>()
            ));
        }
        new += &(rewritten + &piece[old.len()..]);
        offset += piece.len();
    }
    let new = if style.line_end == "\r" {
        new.replace('\n', "\r")
    } else {
        new
    };
    (!report.is_empty()).then(|| (style.encode(new), report))
}

/// One string of JSON, or one cell.
fn modern_text(text: &str) -> String {
    let lower = text.to_ascii_lowercase();
    if !["npc.json", "ink.php", ".mp3", ".ogg", ".wav"]
        .iter()
        .any(|sign| lower.contains(sign))
    {
        return text.to_owned();
    }
    let ends = [' ', ',', ';'];
    let words: String = text
        .split_inclusive(ends)
        .map(|word| {
            modern_word(word.trim_end_matches(ends)) + &word[word.trim_end_matches(ends).len()..]
        })
        .collect();
    without_track_paths(&words)
}

fn modern_word(word: &str) -> String {
    let word = without_ink(word).unwrap_or_else(|| word.to_owned());
    let lower = word.to_ascii_lowercase();
    let is_whole = |at: &usize| {
        !lower[..*at].ends_with(|c: char| c.is_alphanumeric() || "_-".contains(c))
            && !lower[at + "npc.json".len()..].starts_with(char::is_alphanumeric)
    };
    match lower.find("npc.json").filter(is_whole) {
        Some(at) => format!("{}actor{}", &word[..at], &word[at + "npc".len()..]),
        None => word,
    }
}

/// `hero.csv` from `/ink.php?path=Dungeon/assets/tiles/hero.csv&png`.
fn without_ink(word: &str) -> Option<String> {
    let at = word
        .to_ascii_lowercase()
        .find("ink.php")
        .filter(|at| !word[..*at].ends_with(char::is_alphanumeric))?;
    let label = word[..at].split_once(':').filter(|(label, _)| {
        label.len() > 1 && !["http", "https", "file"].contains(&&*label.to_ascii_lowercase())
    });
    let request = word[at + "ink.php".len()..].replace("\\/", "/");
    let file = request
        .split(['?', '&'])
        .map(|part| part.rsplit('=').next().unwrap_or(part))
        .find(|part| {
            part.contains(|c| c == '.' || c == '/') && part.contains(char::is_alphabetic)
        })?;
    let file = percent_encoding::percent_decode_str(file)
        .decode_utf8_lossy()
        .replace('\\', "/")
        .replace(['"', '\n', '\r'], "");
    let inside = file
        .to_ascii_lowercase()
        .rfind("assets/")
        .map_or(&*file, |at| &file[at + "assets/".len()..])
        .trim_start_matches('/');
    let path = GamePath::new(inside);
    let reference = layout::image_name(&path)
        .map(|image| format!("{image}.csv"))
        .or_else(|| layout::track_name(&path).map(str::to_owned));
    Some(
        label
            .map(|(label, _)| format!("{label}:"))
            .unwrap_or_default()
            + &reference.unwrap_or_else(|| inside.to_owned()),
    )
}

/// `catacombs` from `C:\Games\My Music\catacombs.mp3`.
fn without_track_paths(text: &str) -> String {
    let (lower, mut result, mut done) = (text.to_ascii_lowercase(), String::new(), 0);
    let is_track_end = |at: &usize| {
        [".mp3", ".ogg", ".wav"]
            .iter()
            .any(|extension| lower[*at..].starts_with(extension))
            && !lower[at + 4..].starts_with(char::is_alphanumeric)
    };
    for end in lower
        .match_indices('.')
        .map(|(at, _)| at)
        .filter(is_track_end)
    {
        let starts_path = |at: &usize| {
            let (rest, before) = (&lower[*at..end], lower[..*at].chars().next_back());
            let has_drive = matches!(rest.as_bytes(), [b'a'..=b'z', b':', b'\\' | b'/', ..]);
            before.is_none_or(|c| " :=".contains(c))
                && (has_drive
                    || [
                        "/", "\\", "~/", "../", "./", "sounds/", "assets/", "file:", "http:",
                        "https:",
                    ]
                    .iter()
                    .any(|start| rest.starts_with(start)))
        };
        if let Some(start) = (done..end)
            .filter(|at| lower.is_char_boundary(*at))
            .find(starts_path)
        {
            let stem = text[start..end]
                .rsplit(['/', '\\'])
                .next()
                .unwrap_or_default();
            let decoded = percent_encoding::percent_decode_str(stem).decode_utf8_lossy();
            result += &text[done..start];
            result +=
                if text[start..end].contains("://") && !decoded.contains(['"', '\\', '\n', '\r']) {
                    &decoded
                } else {
                    stem
                };
            done = end + 4;
        }
    }
    result + &text[done..]
}

fn with_suffix(path: &GamePath, suffix: &str) -> GamePath {
    GamePath::new(&format!("{path}{suffix}"))
}

impl Stored {
    /// Whether it is from before format 1, so that [`Migration::of`] should be offered.
    pub fn is_legacy(&self) -> bool {
        is_legacy(&self.files)
    }

    pub(super) fn legacy_warning(&self) -> Option<Problem> {
        let (file, message) = match old_actors().find_in(&self.files) {
            _ if self.is_legacy() => (
                actors_path(&self.files),
                "this folder is from before format 1; it works as it is, and `dungeon migrate` or File > Migrate brings it up to date",
            ),
            Some((path, _)) => (
                path.clone(),
                "this file is not read, since there is an actor.json; move what is still needed there",
            ),
            None => return None,
        };
        Some(Problem::warning(Subject::File(file), message).at_line(1))
    }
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
            let rows = path
                .is_same(&layout::abilities())
                .then(|| abilities::read(current, &mut Notes::default()).ok())
                .flatten();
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
            let (data, is_moved) = (
                if lines.is_empty() {
                    data.clone()
                } else {
                    new.into()
                },
                path.is_same(&old_actors()),
            );
            lines.extend(is_moved.then(|| format!("{path}: becomes {}", layout::actors())));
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
            settings.insert(ORIGIN.0.to_owned(), ORIGIN.1.into());
            migration.files.insert(
                layout::settings(),
                json::write(&settings.into(), None).into(),
            );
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
        self.files
            .remove(path)
            .map(|data| self.files.insert(free.clone(), data));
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
                super::parse_json(path, bytes).is_ok_and(|json| json[ORIGIN.0] == ORIGIN.1)
            })
        };
        let mut replaced: Vec<_> = layout::settings()
            .find_in(migrated)
            .filter(is_made)
            .map(|(path, _)| path.clone())
            .into_iter()
            .collect();
        let mut old = migrated.clone();
        for (backup, original, _) in &originals {
            let present = if original.is_same(&old_actors()) {
                layout::actors()
            } else {
                original.clone()
            };
            replaced.extend(present.find_in(migrated).map(|(path, _)| path.clone()));
            old.remove(backup);
        }
        replaced.iter().for_each(|path| _ = old.remove(path));
        old.extend(
            originals
                .iter()
                .map(|(_, original, data)| (original.clone(), (*data).clone())),
        );
        Stored::check_format(&old).map_err(|_| "the backups are gone, so it cannot be reverted")?;

        let (expected, mut migration) = (
            Self::of(&old)
                .map(|migration| migration.files)
                .unwrap_or_default(),
            Self {
                files: old,
                report: Vec::new(),
            },
        );
        for path in replaced {
            if expected.get(&path) != migrated.get(&path) {
                let restored = migration
                    .files
                    .insert(path.clone(), migrated[&path].clone());
                let kept = migration.set_aside(&path, EDITED_SUFFIX);
                migration
                    .files
                    .extend(restored.map(|data| (path.clone(), data)));
                migration.report.push(format!(
                    "{path}: has changed since the migration, and is kept as {kept}"
                ));
            }
            migration.report.extend(
                (!migration.files.contains_key(&path)).then(|| format!("{path}: is removed")),
            );
        }
        migration.report.extend(
            originals
                .iter()
                .map(|(backup, original, _)| format!("{original}: is restored from {backup}")),
        );
        Ok(migration)
    }
}
