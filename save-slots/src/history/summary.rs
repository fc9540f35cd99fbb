//! What a version changed, in a few words.

use std::collections::BTreeSet;

use dungeon_content::diff::{self, Change, Topic};
use dungeon_content::{Files, GamePath, Stored};

use crate::Manifest;

const MOST_NAMED: usize = 6;

/// Gives text such as `added actor Rat, removed image torch, map Crypt`.
///
/// `old` and `new` need hold only the changed files that `is_read` asks for: maps are named by their paths, since
/// reading a large one would hold up a save.
pub(super) fn summarise(manifests: [&Manifest; 2], old: Files, new: Files) -> String {
    let maps: BTreeSet<_> = manifests[0]
        .differences(manifests[1])
        .filter_map(GamePath::map_file)
        .collect();
    let mut changes = Vec::new();
    for file in maps {
        let change = match manifests.map(|side| file.find_in(&side.0).is_some()) {
            [false, true] => Change::Added,
            [true, false] => Change::Removed,
            _ => Change::Changed,
        };
        changes.push((
            change,
            format!(
                "map {}",
                file.as_str().split('/').nth(1).unwrap_or_default()
            ),
        ));
    }
    let read = |mut files: Files| {
        let settings = GamePath::new("game.json");
        if settings.find_in(&files).is_none() {
            files.insert(settings, b"{}".as_slice().into());
        }
        Stored::read(files).ok()
    };
    if let Some((old, new)) = read(old).zip(read(new)) {
        for found in diff::between(&old, &new) {
            changes.push(match found.topic {
                Topic::File => (found.change, found.name),
                Topic::Conditions => (Change::Changed, format!("{} conditions", found.name)),
                // An image is a tile with an entry or without.
                Topic::Tile => (Change::Changed, format!("tile {}", found.name)),
                topic => (found.change, format!("{topic} {}", found.name)),
            });
        }
    }
    // What came or went is named first, so that a long list does not hide it.
    changes.sort_by_key(|(change, _)| *change == Change::Changed);
    let in_words = |(change, name): &(Change, String)| match change {
        Change::Changed => name.clone(),
        Change::Added | Change::Removed => format!("{change} {name}"),
    };
    let mut names: Vec<_> = changes.iter().take(MOST_NAMED).map(in_words).collect();
    if changes.len() > MOST_NAMED {
        names.push(format!("and {} more", changes.len() - MOST_NAMED));
    }
    names.join(", ")
}

pub(super) fn is_read(path: &GamePath) -> bool {
    path.map_file().is_none()
}
