//! Maps and layers, and what the canvas shows of them.

use dungeon_content::Stored;
use dungeon_slots::Sample;
use dungeon_tests::*;
use egui::{Key, PointerButton};
use serde_json::json;

use super::canvas::{place, rows};
use crate::dumped_actor;

#[test]
fn maps_are_copied_renamed_resized_and_deleted() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .right_click("hall")
        .click("Make a copy")
        .key(Key::F2)
        .enter("Name", "Crypt");
    assert!(
        dumped_actor(editor.content(), "Old Chest 2")["Map"] == "Crypt"
            && editor.content().actor_named("Hero 2").is_none()
    );
    let before = editor.saved();

    // A change of case alone moves the folder, and loses nothing.
    let renamed = editor.key(Key::F2).enter("Name", "crypt").saved();
    assert_eq!(
        text_of(renamed.files(), "maps/crypt/ground.csv"),
        text_of(before.files(), "maps/Crypt/ground.csv")
    );
    assert_eq!(
        (
            renamed.files().len(),
            &dumped_actor(renamed.content(), "Old Chest 2")["Map"]
        ),
        (before.files().len(), &json!("crypt"))
    );

    editor
        .right_click("hall")
        .click("Resize…")
        .type_into("Width", "7")
        .click("Anchor middle right");
    assert!(
        editor.says("10 tiles will be cut off")
            && editor.says("taken off the map, and kept: Hero, Dropped Key")
    );
    editor.click("Cut off and resize");
    assert_eq!(
        (
            rows(&editor, "ground")[1].as_str(),
            place(&editor, "Iron Door").as_str(),
            place(&editor, "Hero").as_str()
        ),
        ("ffwfffw", "2, 2", "null, null")
    );

    editor.right_click("crypt").click("Delete from the game");
    assert!(editor.has("Delete crypt?") && editor.says("It has 4 uses"));
    let deleted = editor.click("Delete anyway").saved();
    assert!(
        deleted.content().actor_named("Old Chest 2").is_none()
            && deleted.files().len() == two_rooms().files().len()
    );
}

#[test]
fn layers_are_reordered_locked_and_faded() {
    let mut editor = Driver::editing(&two_rooms());
    let order = |editor: &Driver| {
        let map = editor.content().maps().get("hall").unwrap();
        map.layer_order()
            .into_iter()
            .map(|index| {
                format!(
                    "{} {}",
                    map.layers()[index].name(),
                    map.layers()[index].z_index()
                )
            })
            .collect::<Vec<_>>()
    };
    editor
        .click("New layer")
        .enter("Name", "decor")
        .click("New layer")
        .enter("Name", "roof");
    let (from, to) = (editor.locate("roof"), editor.locate("ground"));
    assert_eq!(
        order(editor.drag_between(from, to)),
        ["roof -10", "ground -9", "decor -8"]
    );
    assert_eq!(
        order(editor.right_click("ground").click("Move the layer up")),
        ["roof -10", "decor -9", "ground -8"]
    );

    editor.click("Lock ground").click("key").click_cell(2, 2);
    assert!(editor.says("The layer ground is locked") && rows(&editor, "ground")[2] == "wfffffffw");
    let slider = editor.node("Layer opacity").rect();
    editor.drag_between(
        slider.right_center() - egui::vec2(4.0, 0.0),
        slider.center(),
    );
    assert_eq!(
        editor.editor().undo_steps()[4..],
        ["Lock ground", "Set Opacity"]
    );
    assert!(text_of(editor.saved().files(), "maps/hall/map.json").contains("\"Opacity\": 0.5"));
}

#[test]
fn a_region_a_path_and_a_portal_are_edited_on_the_map() {
    let mut editor = Driver::editing(&two_rooms());
    editor.click_through(&["New map", "Create", "Way Out"]);
    let corner = editor.editor().canvas_rect(at(7, 2)).unwrap().max;
    editor.drag_between(corner, editor.point(8, 4));
    editor
        .click_through(&["Movement group", "Add on the map"])
        .click_cell(5, 1)
        .click_cell(6, 1)
        .key(Key::Escape)
        .drag(&[(6, 1), (6, 3)]);
    editor
        .click_through(&["Pick on the map", "Room"])
        .click_cell(10, 5);
    let actor = dumped_actor(editor.content(), "Way Out");
    assert_eq!(
        json!([
            actor["Width"],
            actor["Height"],
            actor["Path"],
            actor["Portal"]
        ]),
        json!([2, 3, [{"X": 5, "Y": 1}, {"X": 6, "Y": 3}], {"Map": "Room", "X": 10, "Y": 5}])
    );
    assert!(
        editor.says("Actor on hall at 7, 2"),
        "it goes back to the portal"
    );

    let [hall, room] = ["Thumbnail of hall", "Thumbnail of Room"]
        .map(|label| editor.click("World panel").node(label).rect());
    assert!(room.left() > hall.right(), "the portal is on the east side");
    editor.click_at(room.center(), PointerButton::Primary);
    assert!(editor.click("Map panel").has("24×16"));
}

#[test]
fn each_overlay_changes_what_the_canvas_shows_and_the_minimap_moves_the_view() {
    let mut actors: serde_json::Value =
        serde_json::from_str(&text_of(two_rooms().files(), "actor.json")).unwrap();
    let bat = json!({"Unique Name": "Bat", "Map": "hall", "X": 6, "Y": 1, "BGM": "x", "BGM Radius": 2, "Path": [[6, 3]], "Portal": {"Map": "hall", "X": 2, "Y": 2}});
    actors.as_array_mut().unwrap().push(bat);
    let mut editor = Driver::editing(&two_rooms_with(&[("actor.json", actors.to_string())]));
    editor.harness.set_render_cursor(false);
    editor.click("New layer").enter("Name", "decor");
    let canvas = |editor: &mut Driver| {
        let rect = editor.node("Map canvas").rect();
        image::imageops::crop_imm(
            &editor.harness.render().unwrap(),
            rect.min.x as u32,
            rect.min.y as u32,
            rect.width() as u32,
            rect.height() as u32,
        )
        .to_image()
    };
    let mut last = canvas(&mut editor);
    for overlay in [
        "Grid",
        "What blocks",
        "Hidden actors",
        "BGM ranges",
        "Patrol paths",
        "Portal links",
        "Dim the other layers",
    ] {
        let now = canvas(editor.ctrl(Key::K).type_text(overlay).key(Key::Enter));
        assert!(std::mem::replace(&mut last, now) != last, "{overlay}");
    }

    assert!(!editor.has("Minimap view"));
    let minimap = editor
        .ctrl(Key::Equals)
        .ctrl(Key::Equals)
        .node("Minimap view")
        .rect();
    editor.click_at(
        minimap.lerp_inside(egui::vec2(7.5 / 9.0, 0.5)),
        PointerButton::Primary,
    );
    assert!(
        editor
            .point(7, 2)
            .distance(editor.node("Map canvas").rect().center())
            < 10.0
            && editor.editor().undo_steps().len() == 1
    );
}

#[test]
fn undo_goes_back_to_the_map_that_it_changes() {
    let mut editor = Driver::editing(&Stored::read(Sample::STARTER.files()).unwrap());
    editor
        .key(Key::E)
        .click_cell(13, 11)
        .click("Ossuary")
        .ctrl(Key::Z)
        .key(Key::B)
        .click_cell(13, 11);
    assert_eq!(cell(editor.content(), "Crypt", "ground", 13, 11), "floor");
    assert_eq!(
        editor.content().maps().get("Ossuary"),
        Stored::read(Sample::STARTER.files())
            .unwrap()
            .content()
            .maps()
            .get("Ossuary")
    );
}

#[test]
fn a_click_beside_the_map_does_nothing_while_a_cell_is_waited_for() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .ctrl(Key::Minus)
        .click("Pick on the map")
        .click_cell(4, -1);
    assert!(editor.says("Actor on hall at 1, 1") && editor.editor().undo_steps().is_empty());
    assert_eq!(editor.click_cell(6, 1).editor().undo_steps().len(), 1);
}
