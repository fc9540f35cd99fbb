//! History, recovery after a crash, and changes by other programs.

use dungeon_slots::{Location, Store, VersionNumber};
use dungeon_tests::*;
use egui::Key;

use super::slots::{saved_cell, with_unsaved_wall};
use crate::store::{deeds, slot};

const GROUND: &str = "maps/hall/ground.csv";

pub(super) fn shown_cell(editor: &Driver, x: i32, y: i32) -> String {
    cell(editor.content(), "hall", "ground", x, y)
}

/// Makes the corner of the hall floor, as a spreadsheet would.
fn open_the_corner(sandbox: &Sandbox) {
    let path = Sandbox::slot_file("guest", "draft", GROUND);
    sandbox.write(&path, sandbox.read(&path).replacen('2', "1", 1));
}

fn after_five_seconds(mut editor: Driver) -> Sandbox {
    editor.pass_time(4.5);
    editor.settle();
    editor.abandon()
}

#[test]
fn the_history_shows_each_save_and_restores_one() {
    let mut editor = with_unsaved_wall();
    editor.click("History panel").saved();
    assert!(editor.says("Saved") && editor.says("map hall"));
    assert!(
        editor
            .click("Changes of version 2")
            .says("The map hall was changed: 1 cell of ground")
    );
    editor.click_through(&["Close", "Restore version 1"]);
    assert_eq!(
        [shown_cell(&editor, 2, 2), saved_cell(&editor, "slot:draft")],
        ["floor", "floor"]
    );
    assert!(!editor.editor().is_unsaved() && editor.has("Restored version 1"));
    assert!(editor.ctrl(Key::Z).editor().is_unsaved() && shown_cell(&editor, 2, 2) == "wall");
}

#[test]
fn a_deleted_slot_is_brought_back() {
    let mut editor = with_unsaved_wall();
    editor.saved();
    editor.click_through(&[
        "Slot",
        "Delete slot…",
        "Delete slot",
        "History panel",
        "Deleted slots",
        "draft",
        "Restore version 3",
    ]);
    assert!(
        editor.editor().location().to_string() == "slot:draft"
            && shown_cell(&editor, 2, 2) == "wall"
    );
}

#[test]
fn a_plain_folder_has_versions_too_and_nothing_is_added_to_it() {
    let sandbox = Sandbox::with_game(&two_rooms());
    let folder = sandbox.path("game");
    let mut editor = Driver::start(sandbox, "guest", Some(Location::Folder(folder.clone())));
    editor.click("wall").click_cell(2, 2).ctrl(Key::S);
    assert_ne!(&files_of(&folder), two_rooms().files());
    editor.click_through(&["History panel", "Restore version 1"]);
    assert_eq!(&files_of(&folder), two_rooms().files());
}

#[test]
fn unsaved_edits_are_offered_after_a_crash_and_never_touch_the_slot() {
    let sandbox = after_five_seconds(with_unsaved_wall());
    assert_eq!(
        sandbox.open("guest", "slot:draft").files(),
        two_rooms().files()
    );
    let mut editor = Driver::start(sandbox, "guest", None);
    assert!(editor.says(GROUND) && editor.click("Not now").content() == two_rooms().content());

    // They outlast a second crash, and are offered whichever game is open.
    let mut editor = Driver::start(
        editor.abandon(),
        "guest",
        Some(Location::Slot(name("other"))),
    );
    editor.click("Recover");
    let mut editor = Driver::start(editor.abandon(), "guest", None);
    assert!(editor.click("Recover").editor().is_unsaved() && !editor.has("Recover"));
    assert_eq!(
        [shown_cell(&editor, 2, 2), saved_cell(&editor, "slot:draft")],
        ["wall", "floor"]
    );
    editor.saved();
    assert!(!Driver::start(editor.abandon(), "guest", None).has("Recover"));
}

#[test]
fn edits_that_are_given_up_or_belong_to_a_living_editor_are_not_offered() {
    let mut editor = with_unsaved_wall();
    editor.pass_time(4.5);
    assert!(dungeon_slots::Abandoned::find(&editor.settle().sandbox.store("guest")).is_empty());
    editor.ctrl(Key::Q).click("Discard changes");
    assert!(!Driver::start(editor.abandon(), "guest", None).has("Recover"));

    let mut editor = Driver::start(after_five_seconds(with_unsaved_wall()), "guest", None);
    editor.click("Discard");
    assert!(!Driver::start(editor.abandon(), "guest", None).has("Recover"));
}

#[test]
fn recovered_edits_are_merged_with_newer_changes() {
    let sandbox = after_five_seconds(with_unsaved_wall());
    open_the_corner(&sandbox);
    let mut editor = Driver::start(sandbox, "guest", None);
    assert!(!editor.click("Recover").says("Recovered over newer changes"));
    let saved = editor.saved();
    assert_eq!(
        [(0, 0), (2, 2)].map(|(x, y)| cell(saved.content(), "hall", "ground", x, y)),
        ["floor", "wall"]
    );
    assert_eq!(
        deeds(&editor.sandbox.store("guest"), &slot("draft")),
        ["Saved", "Changed by another program", "Created"]
    );
}

#[test]
fn a_file_with_no_unsaved_edits_reloads_and_other_edits_stay() {
    let mut editor = with_unsaved_wall();
    editor.sandbox.write(
        &Sandbox::slot_file("guest", "draft", "abilities.csv"),
        "Name\nLantern",
    );
    editor.wait_for(|editor| editor.content().abilities().get("Lantern").is_some());
    assert!(
        editor.says("Reloaded abilities.csv")
            && editor.editor().is_unsaved()
            && shown_cell(&editor, 2, 2) == "wall"
    );
    assert_eq!(
        text_of(editor.saved().files(), "abilities.csv"),
        "Name\nLantern"
    );

    open_the_corner(&editor.sandbox);
    editor.wait_for(|editor| shown_cell(editor, 0, 0) == "floor");
    assert!(!editor.editor().is_unsaved());
    assert!(
        editor.ctrl(Key::Z).says("Undo someone else's changes?")
            && shown_cell(&editor, 0, 0) == "floor"
    );
}

#[test]
fn when_both_sides_changed_a_file_the_designer_chooses_and_the_other_is_kept() {
    let cells = |content: &dungeon_content::Content| {
        [(0, 0), (2, 2)].map(|(x, y)| cell(content, "hall", "ground", x, y))
    };
    let (mine, theirs) = (["wall", "wall"], ["floor", "floor"]);
    for (answer, chosen, kept, version) in [
        ("Keep mine", mine, theirs, 2),
        ("Take theirs", theirs, mine, 3),
        ("Keep both", ["floor", "wall"], theirs, 2),
    ] {
        let mut editor = with_unsaved_wall();
        open_the_corner(&editor.sandbox);
        editor
            .wait_for(|editor| editor.has("Decide later"))
            .click("Decide later");
        // Saving asks again, and overwrites nothing meanwhile.
        assert_eq!(
            cells(
                editor
                    .ctrl(Key::S)
                    .sandbox
                    .open("guest", "slot:draft")
                    .content()
            ),
            theirs
        );
        assert!(!editor.click(answer).editor().is_unsaved());
        assert_eq!(
            [
                cells(editor.content()),
                cells(editor.sandbox.open("guest", "slot:draft").content())
            ],
            [chosen; 2]
        );
        let other = editor
            .sandbox
            .store("guest")
            .read_version(&slot("draft"), VersionNumber(version))
            .unwrap();
        assert_eq!(
            cells(dungeon_content::Stored::read(other).unwrap().content()),
            kept
        );
    }
}
