//! The property sheet and its pickers.

use dungeon_content::property::{Kind, Shape, actor};
use dungeon_tests::*;
use egui::{Key, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use serde_json::json;

use crate::dumped_actor;

#[test]
fn every_property_has_a_control_and_every_boolean_exactly_one_checkbox() {
    let mut editor = Driver::editing(&two_rooms());
    editor.click_through(&[
        "Growth group",
        "Trade group",
        "Movement group",
        "Puzzle group",
        "Sound and light group",
    ]);
    for property in actor::ALL {
        let label = match property.kind {
            _ if property.shape() == Some(Shape::Stats) => format!("HP in {}", property.name),
            _ if property.shape().is_some() => format!("Add to {}", property.name),
            Kind::Path => "Add on the map".to_owned(),
            Kind::References(_) | Kind::Animations => {
                format!("Add to {}", property.name)
            }
            Kind::Inventory => "Slot 15: empty".to_owned(),
            Kind::Rules => "Add rule 1".to_owned(),
            _ => property.name.to_owned(),
        };
        let roles: Vec<_> = editor
            .harness
            .query_all_by_label(&label)
            .map(|node| node.accesskit_node().role())
            .filter(|role| *role != Role::Label)
            .collect();
        assert!(
            roles.len() == 1
                && (roles[0] == Role::CheckBox) == matches!(property.kind, Kind::Flag(_)),
            "{label}: {roles:?}"
        );
    }
}

#[test]
fn an_inherited_value_names_its_source_and_an_override_reverts() {
    let mut editor = Driver::editing(&two_rooms());
    assert!(editor.click("Iron Door").has("from Door") && !editor.has("Revert Blocking"));
    assert_eq!(
        dumped_actor(editor.click("Blocking").content(), "Iron Door")["Blocking"],
        false
    );
    assert_eq!(
        editor.click("Revert Blocking").content(),
        two_rooms().content()
    );
    assert!(editor.click("wall").has("from Solid"));
}

#[test]
fn inventory_slots_are_filled_from_the_abilities_gallery() {
    let mut editor = Driver::editing(&two_rooms());
    assert!(editor.click("Slot 9: empty").has("Abilities Gallery"));
    editor
        .click("Potion")
        .enter("Amount", "0.25")
        .click_through(&["Slot 1: Slash", "Ability in the slot", "Iron Key"]);
    assert_eq!(
        dumped_actor(editor.saved().content(), "Hero")["Inventory"],
        json!([{"Name": "Iron Key", "Amount": 1}, {"Name": "Potion", "Amount": 0.25}])
    );
    assert!(editor.click("Empty the slot").has("Slot 1: Potion"));
}

#[test]
fn the_sprite_gallery_starts_with_empty_and_offers_numbered_images_together() {
    let mut editor = Driver::editing(&two_rooms());
    editor.click("Sprite");
    let (empty, next) = (editor.node("Empty").rect(), editor.node("chest").rect());
    assert!(empty.top() == next.top() && empty.right() <= next.left());
    assert_eq!(
        dumped_actor(editor.click("potion").content(), "Hero")["Sprite"],
        json!(["potion_1.csv", "potion_2.csv"])
    );
    assert_eq!(
        dumped_actor(editor.click_through(&["Sprite", "Empty"]).content(), "Hero")["Sprite"],
        json!([])
    );
}

#[test]
fn what_is_typed_goes_to_the_actor_that_it_was_typed_for_and_esc_drops_it() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .type_into("Ess", "5")
        .click("Old Chest")
        .type_into("Ess", "6")
        .key(Key::Escape);
    assert_eq!(
        ["Hero", "Old Chest"].map(|name| dumped_actor(editor.content(), name)["Ess"].clone()),
        [5, 0]
    );
}

#[test]
fn renaming_an_actor_rewrites_references_and_keeps_its_id() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .enter("Unique Name", "Mira")
        .click("Solid")
        .enter("Unique Name", "mira");
    assert!(editor.says("there is already an actor named \"mira\""));
    let saved = editor.enter("Unique Name", "Stone").saved();
    assert_eq!(
        (
            crate::problems(&saved).len(),
            &dumped_actor(saved.content(), "Mira")["Id"]
        ),
        (0, &json!("Hero"))
    );
}

#[test]
fn many_actors_are_edited_at_once() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .click("Dropped Key")
        .holding(egui::Modifiers::SHIFT, |editor| editor.click("Iron Door"));
    assert!(editor.has("3 actors") && editor.has("differs") && !editor.has("Unique Name"));
    editor.enter("Ess", "1/8").click("Hidden");
    for name in ["Dropped Key", "Old Chest", "Iron Door"] {
        let actor = dumped_actor(editor.content(), name);
        assert_eq!(json!([actor["Ess"], actor["Hidden"]]), json!([0.125, true]));
    }
    assert!(
        editor
            .enter("Ess", "1/3")
            .says("1/3 cannot be written exactly")
            && editor.editor().undo_steps().len() == 2
    );
    assert!(
        !editor.type_into("Search actors", "chest").has("Iron Door") && editor.has("Old Chest")
    );
}

#[test]
fn a_granter_is_made_from_an_actor_and_dragged_onto_the_map() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .click("Old Chest")
        .click_through(&["Add to Custom", "Number"])
        .enter("Name", "Weight")
        .enter("Weight", "2.50");
    let before = dumped_actor(editor.content(), "Old Chest");
    editor
        .click_through(&["Actions", "Make a Granter from this…"])
        .enter("Name", "Coffer");
    let from = editor.locate("Coffer");
    editor.drag_between(from, editor.point(6, 3));
    assert!(editor.has("Actor on hall at 6, 3") && editor.has("from Coffer"));
    for name in ["Old Chest", "Coffer 1"] {
        let actor = dumped_actor(editor.content(), name);
        assert!(
            ["Sprite", "Inventory", "Trade", "Weight"]
                .iter()
                .all(|key| actor[key] == before[key])
                && actor["Receiver"] == json!(["Coffer"]),
            "{name}"
        );
    }
}

#[test]
fn inventory_slots_reorder_by_drag_and_a_sixteenth_is_refused_with_a_reason() {
    let stacks: Vec<_> = (1..=15)
        .map(|amount| json!({"Name": "Potion", "Amount": amount}))
        .collect();
    let actors =
        json!([{"Unique Name": "Hero", "Map": "hall", "X": 1, "Y": 1, "Inventory": stacks}]);
    let mut editor = Driver::editing(&two_rooms_with(&[("actor.json", actors.to_string())]));
    let to = editor.locate("Slot 7: Potion");
    let from = editor.node("Slot 1: Potion").rect().center();
    editor.drag_between(from, to).enter("Amount", "0.000002");
    let inventory = dumped_actor(editor.saved().content(), "Hero")["Inventory"].clone();
    assert_eq!(
        [0, 6, 7].map(|slot| inventory[slot]["Amount"].to_string()),
        ["2", "0.000002", "8"]
    );
    assert!(
        editor
            .click("Add to Inventory")
            .says("An inventory has 15 slots, and all are in use")
    );
}

#[test]
fn a_typed_amount_outlives_the_next_click_and_differing_lists_are_not_overwritten() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .type_into("Amount", "1/4")
        .click_through(&["Slot 2: empty", "Potion"]);
    assert_eq!(
        dumped_actor(editor.content(), "Hero")["Inventory"][0]["Amount"],
        0.25
    );
    editor.holding(egui::Modifiers::COMMAND, |editor| editor.click("Old Chest"));
    assert!(!editor.has("Add to Inventory"));
    assert_eq!(
        dumped_actor(editor.click("Make alike").content(), "Old Chest")["Inventory"][0]["Name"],
        "Slash"
    );
}

#[test]
fn a_search_narrows_a_form_and_opens_the_groups_that_match() {
    let mut editor = Driver::editing(&two_rooms());
    assert!(!editor.has("Crossfade"));
    editor
        .type_into("Find a property", "crossf")
        .click("Crossfade");
    assert!(!editor.has("Blocking") && editor.editor().undo_steps() == ["Set Crossfade"]);
    assert!(
        editor
            .type_into("Find a property", "zzz")
            .says("Nothing here is about")
    );

    editor
        .click("Conditions panel")
        .type_into("Find a condition", "swarm");
    assert!(editor.has("Swarm") && !editor.has("Step Ticks"));
}

#[test]
fn a_panel_fills_the_window_until_another_is_needed() {
    let mut editor = Driver::editing(&two_rooms());
    editor.click_through(&["Abilities panel", "Enlarge this panel"]);
    assert!(!editor.has("Layers panel") && editor.has("Sort by Battle Stats"));
    assert!(
        editor
            .click("Bring the other panels back")
            .has("Layers panel")
    );
    editor
        .click("Enlarge this panel")
        .chord(egui::Modifiers::COMMAND | egui::Modifiers::SHIFT, Key::R);
    assert!(editor.has("Solver panel"));
}

#[test]
fn esc_or_the_cross_clears_a_search_and_leaves_the_actor_selected() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .type_into("Find a property", "crossf")
        .key(Key::Escape);
    assert!(editor.has("Blocking") && editor.has("Unique Name"));
    editor
        .type_into("Find a property", "crossf")
        .click("Clear the search");
    assert!(editor.has("Blocking") && !editor.has("Clear the search"));
    assert!(
        editor
            .click("Unique Name")
            .key(Key::Escape)
            .has("Unique Name")
    );
    assert!(!editor.key(Key::Escape).has("Unique Name"));
}
