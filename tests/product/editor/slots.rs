//! The slot drop-down, the user switcher, saving and quitting.

use dungeon_slots::{Location, Sample, Store, VersionNumber};
use dungeon_tests::*;
use egui::{Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};

/// With `two_rooms` in `draft`, a blank game in `other`, and an unsaved wall at 2, 2.
pub(super) fn with_unsaved_wall() -> Driver {
    let mut editor = Driver::editing(&two_rooms());
    editor.sandbox.put(
        &Location::Slot(name("other")),
        "guest",
        &Sample::EMPTY.files(),
    );
    editor.click("wall").click_cell(2, 2);
    editor
}

pub(super) fn saved_cell(editor: &Driver, slot: &str) -> String {
    cell(
        editor.sandbox.open("guest", slot).content(),
        "hall",
        "ground",
        2,
        2,
    )
}

fn slots(editor: &Driver) -> Vec<String> {
    editor
        .sandbox
        .store("guest")
        .slots()
        .unwrap()
        .iter()
        .map(|slot| slot.name.to_string())
        .collect()
}

#[test]
fn switching_slot_or_user_with_unsaved_work_asks_first() {
    for switch in [["Slot", "other"], ["User", "joy"]] {
        for (answer, is_switched, saved) in [
            ("Cancel", false, "floor"),
            ("Discard changes", true, "floor"),
            ("Save changes", true, "wall"),
        ] {
            let mut editor = with_unsaved_wall();
            editor.click_through(&switch).click(answer);
            assert_eq!(
                editor.content().maps().contains("hall"),
                !is_switched,
                "{switch:?} {answer}"
            );
            assert_eq!(
                (
                    editor.editor().is_unsaved(),
                    saved_cell(&editor, "slot:draft").as_str()
                ),
                (!is_switched, saved),
                "{switch:?} {answer}"
            );
        }
    }
}

#[test]
fn closing_the_window_with_unsaved_work_asks_first() {
    let mut editor = with_unsaved_wall();
    editor
        .harness
        .input_mut()
        .viewports
        .entry(ViewportId::ROOT)
        .or_default()
        .events
        .push(ViewportEvent::Close);
    editor.harness.step();
    let has_sent = |editor: &Driver, command| {
        editor.harness.output().viewport_output[&ViewportId::ROOT]
            .commands
            .contains(&command)
    };
    assert!(has_sent(&editor, ViewportCommand::CancelClose));

    editor.settle().node("Save changes").click();
    while !has_sent(&editor, ViewportCommand::Close) {
        editor.harness.step();
    }
    assert_eq!(saved_cell(&editor, "slot:draft"), "wall");
}

#[test]
fn save_as_makes_a_slot_and_replaces_one_only_after_asking() {
    let mut editor = with_unsaved_wall();
    let save_as = |editor: &mut Driver, slot: &str| {
        _ = editor
            .chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::S)
            .enter("Name", slot)
    };
    save_as(&mut editor, "OTHER");
    editor.key(Key::Enter).click("Cancel");
    assert_eq!(
        editor.sandbox.open("guest", "slot:other").files(),
        &Sample::EMPTY.files()
    );
    save_as(&mut editor, "other");
    editor.click("Replace");
    let replaced = editor
        .sandbox
        .store("guest")
        .read_version(&crate::store::slot("other"), VersionNumber(1));
    assert_eq!(replaced.unwrap(), Sample::EMPTY.files());
    save_as(&mut editor, "third");
    assert_eq!(
        ["slot:draft", "slot:other", "slot:third"].map(|slot| saved_cell(&editor, slot)),
        ["floor", "wall", "wall"]
    );
    assert!(
        editor.editor().location().to_string() == "slot:third" && !editor.editor().is_unsaved()
    );
}

#[test]
fn slots_are_duplicated_renamed_and_deleted() {
    let mut editor = with_unsaved_wall();
    editor
        .click_through(&["Slot", "Rename slot…"])
        .type_into("Name", "Other");
    assert!(editor.says("There is already a slot named \"other\""));
    assert!(
        editor
            .type_into("Name", "a/b")
            .says("A name cannot hold '/'")
    );
    editor
        .enter("Name", "Keep")
        .click_through(&["Slot", "Duplicate slot…", "Duplicate"]);
    assert!(editor.editor().is_unsaved() && saved_cell(&editor, "slot:keep") == "floor");
    assert_eq!(slots(&editor), ["Keep", "Keep 2", "other"]);
    assert_eq!(saved_cell(&editor, "slot:keep 2"), "wall");
    editor.click_through(&["Slot", "Delete slot…", "Delete slot"]);
    assert_eq!(slots(&editor), ["Keep 2", "other"]);
    assert_ne!(editor.editor().location().to_string(), "slot:Keep");
}

#[test]
fn a_failed_save_says_why_and_leaves_the_document_unsaved() {
    let mut editor = with_unsaved_wall();
    let in_the_way = editor
        .sandbox
        .path("home/local-private/users/guest/Dungeon/saves/draft/assets/.dungeon-save");
    std::fs::write(&in_the_way, "").unwrap();
    editor.ctrl(Key::S);
    assert!(
        editor.says("Could not create")
            && editor.editor().is_unsaved()
            && saved_cell(&editor, "slot:draft") == "floor"
    );
    std::fs::remove_file(in_the_way).unwrap();
    assert_eq!(
        cell(
            editor.click("Close").saved().content(),
            "hall",
            "ground",
            2,
            2
        ),
        "wall"
    );
}

#[test]
fn a_read_only_game_is_saved_as_a_slot() {
    let mut editor = Driver::start(
        Sandbox::default(),
        "joy",
        Some("public:alpha".parse().unwrap()),
    );
    editor
        .enter("Unique Name", "Mira")
        .ctrl(Key::S)
        .enter("Name", "mine");
    assert!(
        editor
            .sandbox
            .open("joy", "slot:mine")
            .content()
            .actor_named("Hero")
            .is_none()
    );
    assert_eq!(
        editor.sandbox.open("joy", "public:alpha").files(),
        &Sample::STARTER.files()
    );
}

#[test]
fn a_bad_file_is_listed_refuses_edits_and_survives_a_save() {
    let mut editor = Driver::editing(&two_rooms_with(&[
        ("maps/hall/ground.csv", "1,1\n1,?"),
        ("actor.json", "[{\"Unique Name\": \"Hero\"}] // mine"),
    ]));
    editor.enter("Ess", "3").click("wall").click_cell(2, 2);
    assert!(
        editor.says("maps/hall/ground.csv could not be read")
            && editor.click("Problems panel").says("column 2: \"?\"")
    );
    assert!(editor.ctrl(Key::S).says("actor.json loses its comments"));
    assert_eq!(
        text_of(
            editor.click("Save anyway").saved().files(),
            "maps/hall/ground.csv"
        ),
        "1,1\n1,?"
    );
    editor
        .click("Set aside maps/hall/ground.csv")
        .click_cell(2, 2);
    assert_eq!(
        cell(editor.saved().content(), "hall", "ground", 2, 2),
        "wall"
    );
}

#[test]
fn the_last_slot_and_the_theme_are_remembered() {
    let mut editor = with_unsaved_wall();
    editor.click_through(&["Slot", "other", "Save changes", "View", "Light theme"]);
    let Driver { harness, sandbox } = editor;
    drop(harness);
    let editor = Driver::start(sandbox, "guest", None);
    assert_eq!(
        (
            editor.editor().location().to_string().as_str(),
            editor.harness.ctx.theme()
        ),
        ("slot:other", egui::Theme::Light)
    );
}
