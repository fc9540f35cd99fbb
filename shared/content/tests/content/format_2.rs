//! Raising a game to format 2.

use dungeon_content::merge::{Choices, Merge};
use dungeon_content::*;
use dungeon_test_games::*;
use serde_json::json;

/// A game of format 1 whose map has a custom property `world`.
fn with_custom_world() -> Stored {
    let mut map: serde_json::Value =
        serde_json::from_str(&text_of(two_rooms().files(), "maps/hall/map.json")).unwrap();
    map["world"] = json!({"X": 3, "Y": 4});
    two_rooms_with(&[("maps/hall/map.json", map.to_string())])
}

fn messages(content: &Content) -> String {
    check(content)
        .iter()
        .map(|problem| problem.message.clone())
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn a_name_of_format_2_is_the_designers_own_in_format_1() {
    let game = with_custom_world();
    assert_eq!(game.content().placed_maps().count(), 0);
    assert_eq!(
        dump(game.content())["maps"]["hall"]["world"],
        json!({"X": 3, "Y": 4})
    );
    assert!(
        dump(game.content())["actors"][0]
            .get("Keep Offset")
            .is_none()
    );
    assert!(messages(game.content()).contains("format 2 would give it a meaning"));
}

#[test]
fn the_first_use_raises_the_game_in_the_same_undo_step_and_keeps_custom_properties() {
    let game = with_custom_world();
    let mut document = Document::new(game.content().clone());
    document
        .edit("", |game| game.paint("hall", 0, None, [at(1, 1)]))
        .unwrap();
    assert_eq!(document.content().format(), Format::One);
    document.undo();

    document
        .edit("", |game| game.place_map(&name("hall"), at(7, 0)))
        .unwrap();
    let saved = Stored::read(game.write(document.content()).files().clone()).unwrap();
    let dumped = dump(saved.content());
    assert_eq!(dumped["game"]["Format"], 2);
    assert_eq!(dumped["maps"]["hall"]["World"], json!({"X": 7, "Y": 0}));
    assert_eq!(
        dumped["maps"]["hall"]["Custom world"],
        json!({"X": 3, "Y": 4})
    );
    assert_eq!(
        Changes::between(game.files(), saved.files()).written.len(),
        2
    );
    document.undo();
    assert_eq!(game.write(document.content()).files(), game.files());
}

#[test]
fn a_migration_to_format_2_reports_its_renames_and_can_be_reverted() {
    let game = with_custom_world();
    let migration = Migration::to_format_2(game.files()).unwrap();
    assert!(
        migration
            .report
            .contains(&"The map hall: world becomes Custom world".to_owned())
    );
    assert_eq!(
        Stored::read(migration.files.clone())
            .unwrap()
            .content()
            .format(),
        Format::Two
    );
    assert_eq!(
        Migration::to_format_2(&migration.files).unwrap().report,
        [""; 0]
    );
    assert_eq!(
        &Migration::reverting(&migration.files).unwrap().files,
        game.files()
    );
}

#[test]
fn a_merge_with_a_raised_game_gives_no_custom_property_a_meaning() {
    let raised = Stored::read(Migration::to_format_2(two_rooms().files()).unwrap().files).unwrap();
    let merge = Merge::of(
        &two_rooms(),
        &with_custom_world(),
        &raised,
        &Choices::default(),
    )
    .unwrap();
    assert_eq!(merge.game.content().format(), Format::Two);
    assert_eq!(
        dump(merge.game.content())["maps"]["hall"]["Custom world"]["X"],
        3
    );
}

#[test]
fn a_placed_map_keeps_its_place_when_it_grows_and_is_checked_against_its_neighbours() {
    let game = Sketch::drawn(&["H.|D.|.G"], json!({})).joined().game();
    assert!(messages(game.content()).contains("bars the way in from hall"));
    let mut document = Document::new(game.content().clone());
    document
        .edit("", |game| {
            game.resize_map(&name("attic"), Area::between(at(-1, 0), at(1, 0)))
        })
        .unwrap();
    assert_eq!(
        document
            .content()
            .maps()
            .get("attic")
            .unwrap()
            .world_area()
            .unwrap()
            .origin,
        at(3, 0)
    );
    assert!(messages(document.content()).contains("overlaps attic in the world"));
}
