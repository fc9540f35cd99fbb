//! The review before a publish, the log, and rolling back.

use dungeon_slots::{Location, Sample};
use dungeon_tests::*;

use super::slots::saved_cell;

fn as_joy() -> Driver {
    let sandbox = Sandbox::default();
    sandbox.put(&Location::Slot(name("draft")), "joy", two_rooms().files());
    sandbox.dungeon("--user joy publish draft").succeeded();
    Driver::start(sandbox, "joy", None)
}

#[test]
fn the_review_shows_changes_and_failures_and_those_must_be_accepted() {
    let mut editor = as_joy();
    editor
        .enter("Ess", "31")
        .click("wall")
        .click_cell(2, 2)
        .click("Publish…");
    assert!(
        editor.says("1 cell of ground")
            && editor.says("win fails at line 7")
            && !editor.says("Someone else")
    );
    assert!(editor.click("changed actor Hero").has("31"));
    editor
        .type_into("Note", "A wall")
        .click("Save and publish to alpha");
    assert!(editor.editor().is_unsaved() && saved_cell(&editor, "public:alpha") == "floor");
    editor.click_through(&["Accept the problems", "Save and publish to alpha", "Close"]);
    assert_eq!(saved_cell(&editor, "public:alpha"), "wall");

    assert!(
        editor
            .click_through(&["History panel", "The alpha release"])
            .says("“A wall”")
    );
    editor.click_through(&["Roll back…", "Roll back"]);
    assert!(
        editor.has("Rolled back to version 2") && saved_cell(&editor, "public:alpha") == "floor"
    );
    editor.click_through(&["Promote…", "Promote to official", "Close"]);
    assert_eq!(
        editor.sandbox.open("joy", "public:official").files(),
        two_rooms().files()
    );
}

#[test]
fn publishing_without_saving_promotes_the_saved_state() {
    let mut editor = as_joy();
    editor.click("wall").click_cell(2, 2).click_through(&[
        "Publish…",
        "official",
        "Save my changes first",
    ]);
    assert!(editor.says("win passes"));
    editor.click_through(&["Publish to official", "Close"]);
    assert!(
        editor.editor().is_unsaved()
            && editor.sandbox.open("joy", "public:official").files() == two_rooms().files()
    );
}

#[test]
fn a_publish_by_someone_else_during_the_review_stops_it_and_is_then_warned_of() {
    let mut editor = as_joy();
    editor.click("Publish…");
    editor.sandbox.put(
        &Location::Slot(name("blank")),
        "admin",
        &Sample::EMPTY.files(),
    );
    editor
        .sandbox
        .dungeon("--user admin publish blank")
        .succeeded();
    editor.click("Publish to alpha");
    assert_eq!(
        editor.sandbox.open("joy", "public:alpha").files(),
        &Sample::EMPTY.files()
    );
    assert!(
        editor
            .click("Review again")
            .says("Someone else has published to alpha")
            && editor.says("admin: Published blank")
    );
}
