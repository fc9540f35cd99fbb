//! Damaged game files, which must not stop a playtest from being run either.

use dungeon_content::{Stored, dump};
use dungeon_test_games::*;
use proptest::prelude::*;

#[test]
fn no_damage_to_any_file_makes_reading_or_saving_panic_or_lose_it() {
    let files = two_rooms().files().clone();
    let damage = (
        0..files.len(),
        any::<prop::sample::Index>(),
        0..4_usize,
        prop::collection::vec(
            prop::sample::select(b"\"\n,;.-9e{}[]:\\'#\xC3\xFF".to_vec()),
            0..4,
        ),
    );
    let check = |(file, place, removed, inserted): (usize, prop::sample::Index, usize, Vec<u8>)| {
        let (path, data) = files.iter().nth(file).unwrap();
        let mut bytes = data.bytes().unwrap().to_vec();
        let start = place.index(bytes.len());
        bytes.splice(start..bytes.len().min(start + removed), inserted);
        let mut damaged = files.clone();
        damaged.insert(path.clone(), bytes.into());
        if let Ok(game) = Stored::read(damaged.clone()) {
            let _ = (
                problems(&game),
                dump(game.content()),
                dungeon_sim::run_playtests(game.content()),
            );
            prop_assert_eq!(game.write(game.content()).files().clone(), damaged.clone());
            prop_assert_eq!(
                Stored::read(game.rewritten()).unwrap().files().len() >= damaged.len(),
                true
            );
        }
        Ok(())
    };
    property_runner(1500).run(&damage, check).unwrap();
}
