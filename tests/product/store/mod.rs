//! The Store. Apart from those in `disk`, `others` and `streams`, every test runs on a local home and through a server.

mod disk;
mod others;
mod publishing;
mod slots;
mod streams;
mod versions;

use dungeon_content::{Files, GamePath};
use dungeon_slots::{Edits, IfExists, Place, Store};
use dungeon_tests::*;

pub(crate) fn slot(text: &str) -> Place {
    Place::Slot(name(text))
}

/// `two_rooms` with one more file, or with one changed.
pub(crate) fn game_with(path: &str, text: &str) -> Files {
    two_rooms_with(&[(path, text)]).files().clone()
}

/// Edits of `two_rooms`.
pub(crate) fn writing(path: &str, text: &str) -> Edits {
    Edits::between(two_rooms().files(), &game_with(path, text))
}

pub(crate) fn put(store: &dyn Store, slot: &str, files: &Files) {
    store
        .write_slot(&name(slot), files, IfExists::Replace)
        .unwrap();
}

fn slot_names(store: &dyn Store) -> Vec<String> {
    store
        .slots()
        .unwrap()
        .iter()
        .map(|slot| slot.name.to_string())
        .collect()
}

/// The newest first.
pub(crate) fn deeds(store: &dyn Store, place: &Place) -> Vec<String> {
    store
        .history(place)
        .unwrap()
        .iter()
        .map(|version| version.deed())
        .collect()
}

fn set(files: &mut Files, path: &str, text: &str) {
    files.insert(GamePath::new(path), text.as_bytes().to_vec().into());
}
