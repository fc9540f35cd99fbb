//! Rules as blocks in the property sheet, the Flags panel and the preview.

use dungeon_tests::*;
use egui::Key;
use serde_json::{Value, json};

use crate::dumped_actor;

pub(super) fn add(editor: &mut Driver, place: &str, what: &str) {
    editor
        .click(&format!("Add {place}"))
        .type_text(what)
        .key(Key::Enter);
}

pub(super) fn pick(editor: &mut Driver, field: &str, name: &str) {
    editor.click(field).type_text(name).key(Key::Enter);
}

/// With the Hero selected.
fn with_rules(rules: Value) -> Driver {
    let actors = json!([{"Unique Name": "Hero", "X": 1, "Y": 1, "Rules": rules}, {"Unique Name": "Cook", "X": 3, "Y": 3}]);
    Driver::editing(&cast(actors, "Name\nJam", &[]))
}

fn rules(editor: &Driver) -> Value {
    dumped_actor(editor.content(), "Hero")["Rules"].clone()
}

#[test]
fn bring_me_the_jam_and_i_open_the_gate_is_built_from_a_blank_game_and_played() {
    let mut editor = Driver::first_start("guest");
    editor.click_through(&["Slot", "New slot…"]);
    assert!(editor.has("Catacombs") && editor.has("Moonfall Cove"));
    editor.click_through(&["A blank game", "Create", "Game", "New map…", "Create"]);
    editor
        .click_through(&["Game", "New ability"])
        .enter("Name", "Jam")
        .click("Map panel");
    let place = |editor: &mut Driver, name: &str, x, y| {
        _ = editor
            .click("New actor")
            .click_cell(x, y)
            .enter("Unique Name", name)
    };
    place(&mut editor, "Hero", 2, 1);
    place(&mut editor, "Pot", 1, 1);
    pick(editor.click("Pickup"), "Slot 1: empty", "Jam");
    place(&mut editor, "Gate", 3, 1);
    editor.click_through(&["Puzzle group", "Sealed"]);
    place(&mut editor, "Guard", 2, 0);
    editor.click("Blocking");

    add(&mut editor, "rule 1", "interact");
    editor
        .type_into("If of rule 1", "ha")
        .key(Key::Tab)
        .click("Complete \"Jam\"")
        .type_text(" and (1");
    assert!(editor.says(") is missing before the end"));
    editor.type_text(")").key(Key::Enter);
    add(&mut editor, "rule 1, action 1", "take");
    pick(&mut editor, "Take of rule 1, action 1", "Jam");
    add(&mut editor, "rule 1, action 2", "say");
    editor.enter("Say of rule 1, action 2", "Lovely. In you go.");
    add(&mut editor, "rule 1, action 3", "open");
    pick(&mut editor, "Open of rule 1, action 3", "Gate");
    add(&mut editor, "rule 2", "interact");
    add(&mut editor, "rule 2, action 1", "say");
    editor.enter(
        "Say of rule 2, action 1",
        "Bring me the jam and I open the gate.",
    );
    if editor.content().leader().is_none() {
        pick(editor.click("Game settings"), "Add to Party", "Hero");
    }
    assert_eq!(crate::problems(&editor.saved()), [""; 0]);

    let hear = |editor: &mut Driver, line: &str| {
        _ = editor
            .key(Key::ArrowUp)
            .wait_for(|editor| editor.has(line))
            .key(Key::Enter)
    };
    assert_eq!(editor.key(Key::F5).walk(Key::ArrowRight, 1).hero(), (2, 1));
    hear(&mut editor, "Bring me the jam and I open the gate.");
    editor.walk(Key::ArrowLeft, 1).walk(Key::ArrowRight, 1);
    hear(&mut editor, "Lovely. In you go.");
    assert_eq!(editor.walk(Key::ArrowRight, 2).hero(), (4, 1));
    assert_eq!(
        editor
            .editor()
            .running_game()
            .unwrap()
            .party_slots()
            .count(),
        0
    );
}

#[test]
fn blocks_are_dragged_copied_and_given_more_fields() {
    let [toast, wait] = [json!({"Toast": "Hello"}), json!({"Wait": 5})];
    let mut editor = with_rules(json!([{"When": "step", "Do": [toast, wait, {"If": "1"}]}]));
    let mut drag = |from: &str, to: &str| {
        let from = editor.locate(from);
        let to = editor.node(to).rect().center_top() + egui::vec2(0.0, 3.0);
        rules(editor.drag_between(from, to))[0]["Do"].clone()
    };
    assert_eq!(
        drag("Drag rule 1, action 2", "Drag rule 1, action 1"),
        json!([wait, toast, {"If": "1"}])
    );
    assert_eq!(
        drag("Drag rule 1, action 1", "Add rule 1, action 3, action 1"),
        json!([toast, {"If": "1", "Do": [wait]}])
    );
    assert_eq!(editor.editor().undo_steps(), ["Move action", "Move action"]);

    editor.click_through(&[
        "Menu of rule 1, action 1",
        "Cut",
        "Menu of rule 1, action 1",
        "Add Else",
        "Paste rule 1, action 1, else action 1",
    ]);
    assert_eq!(
        rules(&editor)[0]["Do"],
        json!([{"If": "1", "Do": [wait], "Else": [toast]}])
    );
    add(&mut editor, "rule 1, action 2", "teleport");
    editor
        .click("Pick a cell for Teleport of rule 1, action 2")
        .click_cell(4, 2);
    assert_eq!(
        rules(&editor)[0]["Do"][1],
        json!({"Teleport": {"Map": "hall", "X": 4, "Y": 2}})
    );
    editor.click_through(&["Menu of rule 1", "Copy", "Cook", "Paste rule 1"]);
    assert_eq!(
        dumped_actor(editor.content(), "Cook")["Rules"],
        rules(&editor)
    );
}

#[test]
fn the_flags_panel_lists_who_sets_and_reads_each_and_renames_it() {
    let mut editor = with_rules(json!([{"When": "step", "If": "not fed", "Do": [{"Set": "fed"}]}]));
    editor.click_through(&["Cook", "Flags panel"]);
    assert!(
        editor.has("Read by Hero rule 1")
            && editor
                .click("Set by Hero rule 1, action 1")
                .has("If of rule 1")
    );
    editor.click("Rename the flag fed").enter("Name", "full");
    assert_eq!(
        rules(&editor),
        json!([{"When": "step", "If": "not full", "Do": [{"Set": "full"}]}])
    );
}

#[test]
fn a_preview_plays_a_rule_whatever_its_conditions() {
    let choices = json!([{"Text": "Have some", "If": "has(\"Jam\")", "Do": [{"Take": "Jam"}, {"Say": "Thanks."}, {"Wait": 3000}, {"Banner": "The end"}]}]);
    let mut editor = with_rules(
        json!([{"When": "step", "If": "0", "Do": [{"Ask": "Jam?", "Choices": choices}]}]),
    );
    editor
        .click_through(&["Menu of rule 1", "Preview"])
        .wait_for(|editor| editor.has("Have some"))
        .click("Have some");
    editor
        .wait_for(|editor| editor.has("Thanks."))
        .click("Press cancel")
        .wait_for(|editor| editor.has("The end"))
        .click("Close");
    assert!(!editor.editor().is_unsaved());
}

#[test]
fn a_new_block_has_the_keyboard_and_the_edit_menu_is_about_the_chosen_one() {
    let mut editor = with_rules(json!([{"When": "step", "Do": [{"Wait": 5}]}]));
    add(&mut editor, "rule 1, action 2", "say");
    editor.type_text("Got jam?").key(Key::Enter);
    assert_eq!(
        rules(&editor)[0]["Do"],
        json!([{"Wait": 5}, {"Say": "Got jam?"}])
    );
    editor
        .key(Key::A)
        .click("Drag rule 1, action 2")
        .ctrl(Key::D)
        .click("Drag rule 1, action 1")
        .key(Key::Delete);
    assert_eq!(
        rules(&editor)[0]["Do"],
        json!([{"Say": "Got jam?"}, {"Say": "Got jam?"}])
    );
}

#[test]
fn a_problem_unfolds_the_rule_that_it_is_in() {
    let fine = json!({"When": "step", "If": "x == 1", "Do": []});
    let mut editor = with_rules(json!([fine, fine, fine, {"When": "step", "Do": [{"Say": ""}]}]));
    assert!(!editor.has("Say of rule 4, action 1"));
    assert!(
        editor
            .click_through(&["Problems panel", "Hero: rule 4, action 1 has no text"])
            .has("Say of rule 4, action 1")
    );
}
