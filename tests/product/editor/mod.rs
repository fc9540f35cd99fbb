//! The real editor, driven through egui_kittest.

mod brushes;
mod building;
mod canvas;
mod everything;
mod exchange;
mod finding;
mod languages;
mod look;
mod map_tools;
mod maps;
mod monkey;
mod play;
mod playtesting;
mod publishing;
mod rpg;
mod rpg_tools;
mod rule_room;
mod rules;
mod safety;
mod server;
mod sheet;
mod slots;
mod sounds;
mod tables;
mod text;
mod tiles;

use dungeon_content::{Transform, dump};
use dungeon_slots::Sample;
use dungeon_tests::*;
use egui::Key;

#[test]
fn a_slot_is_made_edited_played_saved_and_published() {
    let mut editor = Driver::first_start("guest");
    editor
        .click_through(&["Slot", "New slot…"])
        .type_text("mine")
        .key(Key::Enter);
    assert_eq!(editor.editor().location().to_string(), "slot:mine");

    let edit = |editor: &mut Driver| {
        // The Hero stands at 13, 11. `rubble` is walkable until Blocking is ticked.
        editor.choose_tile("wall").click("walls").click_cell(14, 11);
        editor
            .choose_tile("rubble")
            .click("Blocking")
            .click("decor")
            .click_cell(12, 11);
        editor.click_through(&["Tile panel", "Flip horizontally", "Map panel"]);
    };
    edit(&mut editor);
    assert_eq!(
        editor.editor().undo_steps(),
        ["Paint", "Set Blocking", "Paint", "Flip horizontally"]
    );

    let before = editor.content().clone();
    editor
        .click("Play the game")
        .walk(Key::ArrowRight, 2)
        .walk(Key::ArrowLeft, 2);
    assert_eq!(editor.hero(), (13, 11));
    assert_eq!(editor.walk(Key::ArrowUp, 1).hero(), (13, 10));
    editor.click("Stop the game");
    assert!(
        editor.editor().running_game().is_none()
            && *editor.content() == before
            && editor.editor().is_unsaved()
    );

    editor.click("Save");
    assert_eq!(editor.sandbox.open("guest", "slot:mine").content(), &before);
    assert!(
        !editor.editor().is_unsaved()
            && !editor.says("Publish")
            && !editor.click("File").says("Publish")
    );

    // Slots are private, so joy does the same work in a slot of her own.
    editor.key(Key::Escape).click_through(&["User", "joy"]);
    edit(&mut editor);
    editor.click_through(&["Publish…", "Save and publish to alpha"]);
    assert!(editor.says("Published draft to alpha"));

    let published = editor.sandbox.open("guest", "public:alpha");
    let starter = editor.sandbox.open("guest", "public:official");
    assert_eq!(published.content(), &before);
    assert_eq!(cell(published.content(), "Crypt", "walls", 14, 11), "wall");
    assert_eq!(
        dump(published.content())["tiles"]["rubble"]["Blocking"],
        true
    );
    let [old, new] =
        [&starter, &published].map(|game| game.content().image("rubble").unwrap().as_ref());
    assert!(old != new && old.transformed(Transform::FlipHorizontally) == *new);
    assert_eq!(starter.files(), &Sample::STARTER.files());
}
