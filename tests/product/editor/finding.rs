//! The palette, Find uses, the Problems panel and the undo list.

use dungeon_tests::*;
use egui::Key;

#[test]
fn the_palette_finds_commands_maps_actors_tiles_and_abilities() {
    let mut editor = Driver::editing(&two_rooms());
    for (search, shown) in [
        ("iron door", "Actor on hall at 4, 2"),
        ("wall", "from Solid"),
        ("hall", "Map"),
        ("iron k", "Of the kind key"),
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
            .has("Of the kind lock")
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
