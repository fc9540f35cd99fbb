//! What a version changed, in a few words.

use std::collections::BTreeSet;

use dungeon_content::diff::{self, Topic};
use dungeon_content::{Files, GamePath, Stored};

const MOST_NAMED: usize = 6;

/// `old` and `new` need hold only the files that `is_read` asks for: maps are named by their paths, since reading
/// a large one would hold up a save.
pub(super) fn summarise(changed: &[&GamePath], old: Files, new: Files) -> String {
    let map_name = |path: &&GamePath| {
        Some(format!(
            "map {}",
            path.map_file()?.as_str().split('/').nth(1)?
        ))
    };
    let maps: BTreeSet<_> = changed.iter().filter_map(map_name).collect();
    let mut names: Vec<_> = maps.into_iter().collect();
    let read = |mut files: Files| {
        let settings = GamePath::new("game.json");
        if settings.find_in(&files).is_none() {
            files.insert(settings, b"{}".as_slice().into());
        }
        Stored::read(files).ok()
    };
    if let Some((old, new)) = read(old).zip(read(new)) {
        names.extend(
            diff::between(&old, &new)
                .iter()
                .map(|found| match found.topic {
                    Topic::File => found.name.clone(),
                    Topic::Conditions => format!("{} conditions", found.name),
                    topic => format!("{topic} {}", found.name),
                }),
        );
    }
    let more = names.len().saturating_sub(MOST_NAMED);
    names.truncate(MOST_NAMED);
    if more > 0 {
        names.push(format!("and {more} more"));
    }
    names.join(", ")
}

pub(super) fn is_read(path: &GamePath) -> bool {
    path.map_file().is_none()
}
