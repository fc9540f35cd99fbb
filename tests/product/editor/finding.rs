//! The palette, Find uses, the Problems panel and the undo list.

use dungeon_tests::*;
use egui::{Key, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use serde_json::json;

#[test]
fn the_palette_finds_commands_maps_actors_tiles_and_abilities() {
    let mut editor = Driver::editing(&two_rooms());
    for (search, shown) in [
        ("iron door", "Actor on hall at 4, 2"),
        ("wall", "from Solid"),
        ("hall", "Map of 9×5 cells"),
        ("iron k", "Key, in abilities.csv"),
        ("new layer", "Create"),
    ] {
        assert!(
            editor
                .ctrl(Key::K)
                .type_text(search)
                .key(Key::Enter)
                .has(shown),
            "{search}"
        );
    }
    assert!(
        editor
            .key(Key::Escape)
            .ctrl(Key::K)
            .type_text("iron")
            .key(Key::ArrowDown)
            .key(Key::ArrowDown)
            .key(Key::Enter)
            .has("Lock, in abilities.csv")
    );
}

#[test]
fn the_palette_shows_a_command_that_does_not_apply_but_none_of_a_publishers() {
    let mut editor = Driver::editing(&two_rooms());
    editor.ctrl(Key::K).type_text("as a playtest");
    assert!(
        editor
            .key(Key::Enter)
            .says("Save as a playtest does not apply just now")
    );
    editor.key(Key::Escape).key(Key::Escape);
    assert!(
        editor
            .ctrl(Key::K)
            .type_text("roll back")
            .says("No results")
    );
}

#[test]
fn uses_are_listed_and_lead_to_themselves_and_stand_before_a_delete() {
    let mut editor = Driver::editing(&two_rooms());
    assert!(
        editor
            .right_click("Solid")
            .click_through(&["Find uses…", "The tile wall"])
            .has("from Solid")
    );
    assert!(editor.click("Solid").key(Key::Delete).has("Delete Solid?"));
    assert!(
        editor
            .click("Cancel")
            .content()
            .actor_named("Solid")
            .is_some()
    );
    assert!(
        editor
            .click("Old Chest")
            .key(Key::Delete)
            .content()
            .actor_named("Old Chest")
            .is_none(),
        "nothing uses it"
    );
}

#[test]
fn problems_keep_up_with_editing_and_lead_to_their_cause() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .click("Problems panel")
        .click("Dropped Key")
        .key(Key::Delete)
        .click("Old Chest")
        .enter("X", "4")
        .enter("ZIndex", "3");
    editor
        .click("Solid")
        .click_through(&["Actions", "Make a copy", "Add to Receiver", "Solid"])
        .click("Solid")
        .click_through(&["Add to Receiver", "Solid 2"]);
    for (problem, cause) in [
        (
            "Iron Door: it is locked by Iron Lock, and nobody holds its key, Iron Key",
            "Actor on hall at 4, 2",
        ),
        (
            "Old Chest: it stands in a wall, at 4, 3 on hall",
            "Actor on hall at 4, 3",
        ),
        (
            "Iron Door: this door has ZIndex 1, so it sorts below Old Chest, which has 3",
            "Actor on hall at 4, 2",
        ),
        (
            "Solid: its Granters form a cycle: Solid → Solid 2 → Solid",
            "Receiver 1",
        ),
    ] {
        assert!(editor.click(problem).has(cause), "{problem}");
    }
    assert!(
        editor
            .click_through(&["Undo panel", "As it was opened", "Problems panel"])
            .says("No problems")
    );
    assert_eq!(
        editor
            .click_through(&["Undo panel", "Set X"])
            .editor()
            .undo_steps(),
        ["Delete Dropped Key", "Set X"]
    );
}

#[test]
fn a_problem_leads_past_any_search_to_its_reference_which_is_marked() {
    let rules = json!([{"When": "interact", "Do": [{"Open": "Lost Gate"}, {"Remove": "self"}]}]);
    let actors = json!([
        {"Unique Name": "Hero", "X": 1, "Y": 1},
        {"Unique Name": "Lever", "X": 2, "Y": 1, "Rules": rules},
    ]);
    let mut editor = Driver::editing(&cast(actors, "Name", &[]));
    editor
        .type_into("Find a property", "crossf")
        .click("Problems panel");
    editor.harness.get_by_label_contains("Lost Gate").click();
    editor.settle();
    let mark = |label| editor.node(label).accesskit_node().description();
    assert_eq!(
        mark("Open of rule 1, action 1").unwrap(),
        "The game has no Lost Gate. Choose another."
    );
    assert_eq!(mark("Remove of rule 1, action 2"), None);
}

#[test]
fn the_lists_and_the_sheet_follow_the_selection_to_another_map() {
    let mut editor = Driver::first_start("ann");
    let content = editor.content().clone();
    let last = content.actors().filter(|(_, own)| own.place().is_some());
    let (_, last) = last
        .max_by_key(|(_, own)| own.place().map(|(map, _)| map.to_lowercase()))
        .unwrap();
    let name = last.unique_name();
    let layer = content.maps().iter().next().unwrap().1.layers()[0].name();
    assert!(!editor.has(name) && editor.click(layer).says("Layer of "));

    editor.ctrl(Key::K).type_text(name).key(Key::Enter);
    assert!(
        editor
            .harness
            .query_by_role_and_label(Role::Button, name)
            .is_some()
    );
    editor.key(Key::Escape);
    assert!(!editor.says("Layer of ") && editor.says("Map of "));
}
