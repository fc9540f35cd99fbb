//! Folders from before `game.json`, with their actors in `npc.json`. One opens as it is, and means what it will mean
//! once it has been migrated.

use super::text::{self, line_at};
use super::{Files, GamePath, Stored, layout};
use crate::property::{Properties, actor, game};
use crate::{Content, Problem, Resolver, Subject, Surface, Value};

pub(super) const OLD_ACTORS: &str = "npc.json";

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
    let resolver = Resolver::new(content);
    let mut settings = Properties::new(game::ALL);
    settings.set(game::FORMAT.name, crate::Format::One.value());
    let images = content.images().iter();
    let mut sides: Vec<_> = images.map(|(_, image)| image.size().width).collect();
    sides.sort_unstable();
    let commonest = sides
        .chunk_by(|a, b| a == b)
        .rev()
        .max_by_key(|run| run.len())
        .map_or(game::TILE_SIZE.default(), |run| run[0] as i32);
    settings.set(game::TILE_SIZE.name, Value::Integer(commonest));
    let mut actors = content.actors().map(|(_, own)| own);
    let leader = actors.find(|own| {
        own.place().is_some()
            && !own.get(&actor::GRANTER)
            && !resolver.traits(own).get(&actor::HIDDEN)
    });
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
    let mut new = String::new();
    let mut report = Vec::new();
    let mut offset = 0;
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

/// Rewrites the old references in one string of JSON, or in one cell.
fn modern_text(text: &str) -> String {
    let lower = text.to_ascii_lowercase();
    if !["npc.json", "ink.php", ".mp3", ".ogg", ".wav"]
        .iter()
        .any(|sign| lower.contains(sign))
    {
        return text.to_owned();
    }
    // A name may hold spaces, so the one file of an ink.php path runs to its extension.
    let start = lower
        .find("ink.php")
        .map_or(text.len(), |at| at + "ink.php".len());
    let end = [".csv", ".json", ".mp3", ".ogg", ".wav"]
        .iter()
        .filter_map(|extension| lower[start..].find(extension))
        .min()
        .map_or(start, |length| start + length);
    let mut words = String::new();
    let mut from = 0;
    let breaks = text
        .match_indices([' ', ',', ';'])
        .filter(|(at, _)| !(start..end).contains(at) || text[start..end].contains([':', ',', ';']));
    for (at, mark) in breaks.chain([(text.len(), "")]) {
        let word = &text[from..at];
        let is_next_frame = from > start && text[..from].ends_with(',');
        words += &(modern_word(
            word.strip_prefix("tiles/")
                .filter(|_| is_next_frame)
                .unwrap_or(word),
        ) + mark);
        from = at + mark.len();
    }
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
        .find(|part| part.contains(['.', '/']) && part.contains(char::is_alphabetic))?;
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
    let lower = text.to_ascii_lowercase();
    let mut result = String::new();
    let mut done = 0;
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
            let rest = &lower[*at..end];
            let before = lower[..*at].chars().next_back();
            let has_drive = matches!(rest.as_bytes(), [b'a'..=b'z', b':', b'\\' | b'/', ..]);
            let is_path = has_drive
                || ["/", "\\", "~/", "../", "./", "sounds/", "assets/", "file:"]
                    .iter()
                    .any(|start| rest.starts_with(start))
                    && !rest.starts_with("//")
                    && !rest.starts_with("/ ");
            // It is the whole value, or that of a token. A path in the middle of prose is somebody's words.
            before.is_none_or(|c| ":=".contains(c))
                && (is_path || rest.starts_with("http") && rest.contains("/assets/sounds/"))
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

impl Stored {
    /// Whether it is from before format 1, so that a [`Migration`](crate::Migration) should be offered.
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
