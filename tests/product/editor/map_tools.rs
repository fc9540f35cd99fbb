//! Shapes, scatter, terrains, selections and the clipboard on the map.

use dungeon_content::{Joins, Stored};
use dungeon_slots::{Location, Sample};
use dungeon_tests::*;
use egui::{Event, Key, Modifiers, PointerButton};
use serde_json::json;

use super::canvas::{place, rows};
use crate::{dumped_actor, problems};

fn paste(editor: &mut Driver) -> &mut Driver {
    editor.send(Event::Paste(
        "whatever the system's clipboard holds".to_owned(),
    ))
}

#[test]
fn lines_rectangles_and_ellipses_are_redrawn_as_they_are_dragged() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .click("key")
        .key(Key::L)
        .drag(&[(0, 0), (8, 0), (4, 4)]);
    assert_eq!(
        rows(&editor, "ground"),
        [
            "kwwwwwwww",
            "wkffwfffw",
            "wfkfffffw",
            "wffkwfffw",
            "wwwwkwwww"
        ]
    );
    editor
        .ctrl(Key::Z)
        .key(Key::U)
        .drag(&[(1, 1), (8, 4), (2, 2)])
        .click("Filled")
        .drag(&[(8, 0), (5, 2)]);
    assert_eq!(
        rows(&editor, "ground"),
        [
            "wwwwwkkkk",
            "wkkfwkffk",
            "wkkffkkkk",
            "wfffwfffw",
            "wwwwwwwww"
        ]
    );
    editor
        .ctrl(Key::Z)
        .ctrl(Key::Z)
        .key(Key::O)
        .holding(Modifiers::SHIFT, |editor| editor.drag(&[(0, 0), (4, 1)]));
    assert_eq!(
        rows(&editor, "ground"),
        [
            "wkkkwwwww",
            "kfffkfffw",
            "kfffkfffw",
            "kfffkfffw",
            "wkkkwwwww"
        ]
    );
    assert_eq!(editor.editor().undo_steps(), ["Ellipse"]);
}

#[test]
fn scatter_mixes_the_stamps_tiles_at_its_density() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .click("key")
        .holding(Modifiers::COMMAND, |editor| editor.click("door"))
        .key(Key::D)
        .key(Key::U)
        .drag(&[(0, 0), (8, 4)]);
    let count = |letter| rows(&editor, "ground").concat().matches(letter).count();
    assert!(
        count('k') > 1 && count('d') > 3 && (10..28).contains(&(count('k') + count('d'))),
        "{:?}",
        rows(&editor, "ground")
    );
}

#[test]
fn whatever_interrupts_a_drag_leaves_one_step_or_none() {
    type Interruption = fn(&mut Driver) -> &mut Driver;
    fn moving_with(editor: &mut Driver, key: Key) -> &mut Driver {
        let (moved, modifiers) = (Event::PointerMoved(editor.point(5, 3)), Modifiers::NONE);
        editor.harness.input_mut().events.extend([
            moved,
            Event::Key {
                key,
                physical_key: None,
                pressed: true,
                repeat: false,
                modifiers,
            },
        ]);
        editor.settle().harness.key_up(key);
        editor.settle()
    }
    let interruptions: [(Interruption, usize); 7] = [
        (|editor| moving_with(editor, Key::Escape), 0),
        (|editor| moving_with(editor, Key::E), 1),
        (|editor| editor.ctrl(Key::Z), 0),
        (|editor| editor.key(Key::Escape), 0),
        (
            |editor| {
                editor
                    .button(editor.point(3, 2), PointerButton::Secondary, true)
                    .release(PointerButton::Secondary)
            },
            0,
        ),
        (|editor| editor.key(Key::E), 1),
        (|editor| editor.key(Key::F5).key(Key::F5), 1),
    ];
    let mut editor = Driver::editing(&two_rooms());
    editor.enter("Ess", "1").click("key");
    let before = editor.content().clone();
    for tool in [Key::B, Key::U, Key::A, Key::M] {
        for (index, (interrupt, steps)) in interruptions.into_iter().enumerate() {
            editor.key(Key::Escape).key(tool);
            (tool == Key::M).then(|| editor.drag(&[(0, 0), (2, 1)]));
            interrupt(editor.begin_drag(&[(1, 1), (2, 2), (3, 2)], PointerButton::Primary));
            let interrupted = editor.content().clone();
            editor
                .move_to(editor.point(6, 3))
                .release(PointerButton::Primary);
            assert_eq!(
                (editor.editor().undo_steps().len(), editor.content()),
                (1 + steps, &interrupted),
                "{tool:?}, interruption {index}"
            );
            (steps == 1).then(|| editor.ctrl(Key::Z));
            assert_eq!(editor.content(), &before, "{tool:?}, interruption {index}");
        }
    }
}

#[test]
fn selections_add_subtract_and_confine_painting() {
    let mut editor = Driver::editing(&two_rooms());
    editor.key(Key::W).click_cell(2, 2).key(Key::M);
    editor
        .holding(Modifiers::COMMAND, |editor| editor.drag(&[(4, 0), (8, 4)]))
        .holding(Modifiers::SHIFT, |editor| editor.click_cell(8, 4));
    editor.click("key").key(Key::U).drag(&[(0, 0), (8, 4)]);
    assert_eq!(
        rows(&editor, "ground"),
        [
            "wwwwwwwww",
            "wkkkwfffw",
            "wkkkffffw",
            "wkkkwfffw",
            "wwwwwwwwk"
        ]
    );
    assert_eq!(
        rows(
            editor.key(Key::Escape).key(Key::R).click_cell(0, 0),
            "ground"
        )[1],
        "kkkkkfffk"
    );
}

#[test]
fn a_selection_moves_flips_turns_and_rolls_with_its_actors() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .key(Key::M)
        .drag(&[(0, 1), (2, 3)])
        .drag(&[(1, 2), (9, 2)]);
    assert_eq!(
        (
            rows(&editor, "ground")[1].as_str(),
            place(&editor, "Hero").as_str()
        ),
        ("...fwfwff", "7, 1")
    );
    editor
        .chord(Modifiers::SHIFT, Key::V)
        .chord(Modifiers::ALT, Key::ArrowRight);
    assert_eq!(
        (
            rows(&editor, "ground")[1].as_str(),
            place(&editor, "Hero").as_str()
        ),
        ("...fwffwf", "8, 3")
    );
    editor.key(Key::Z);
    assert_eq!(
        (
            rows(&editor, "ground")[2].as_str(),
            place(&editor, "Hero").as_str()
        ),
        ("...fffwww", "6, 3")
    );
    assert!(text_of(editor.saved().files(), "maps/hall/ground.csv").contains("2d,2d,2d"));

    (0..4).for_each(|_| _ = editor.ctrl(Key::Z));
    editor.click("All layers").key(Key::Delete);
    assert_eq!(
        (
            rows(&editor, "ground")[1].as_str(),
            place(&editor, "Hero").as_str()
        ),
        ("...fwfffw", "1, 1")
    );
}

#[test]
fn pasted_actors_get_new_names_and_references_among_them_follow() {
    let actors = json!([
        {"Unique Name": "Solid", "Granter": true, "Blocking": true},
        {"Unique Name": "Look", "Granter": true, "Map": "hall", "X": 1, "Y": 1, "Sprite": "key"},
        {"Unique Name": "Pad", "Map": "hall", "X": 2, "Y": 1, "Receiver": ["Look", "Solid"], "Portal": {"Map": "hall", "X": 1, "Y": 2}, "Path": [[2, 2]]},
    ]);
    let mut editor = Driver::editing(&two_rooms_with(&[("actor.json", actors.to_string())]));
    paste(editor.key(Key::M).drag(&[(0, 1), (2, 2)]).send(Event::Copy)).click_cell(5, 2);
    let copy = dumped_actor(editor.content(), "Pad 2");
    assert_eq!(
        json!([copy["X"], copy["Receiver"], copy["Portal"], copy["Path"]]),
        json!([7, ["Look 2", "Solid"], {"Map": "hall", "X": 6, "Y": 3}, [{"X": 7, "Y": 3}]])
    );
    assert_eq!(rows(&editor, "ground")[2..4], ["wffffwffw", "wfffwwffw"]);

    paste(
        editor
            .send(Event::Cut)
            .click_through(&["New map", "Create"]),
    )
    .click_cell(0, 0);
    assert_eq!(
        dumped_actor(editor.content(), "Pad 2")["Portal"],
        json!({"Map": "Room", "X": 1, "Y": 1})
    );
    assert_eq!(
        (
            cell(editor.content(), "Room", "ground", 0, 0),
            cell(editor.content(), "hall", "ground", 5, 2)
        ),
        ("wall".into(), "floor".into())
    );
}

#[test]
fn a_paste_into_another_slot_brings_what_it_needs() {
    let mut editor = Driver::editing(&two_rooms());
    editor.sandbox.put(
        &Location::Slot(name("blank")),
        "guest",
        &Sample::EMPTY.files(),
    );
    editor
        .key(Key::M)
        .ctrl(Key::A)
        .send(Event::Copy)
        .click_through(&["Slot", "blank", "Make a map", "Create"]);
    paste(&mut editor).click_cell(0, 0).ctrl(Key::S);
    let pasted = editor.sandbox.open("guest", "slot:blank");
    assert_eq!(
        problems(&pasted),
        ["game.json:5: warning: The game: the Party is empty, so there is nobody to play"]
    );
    assert_eq!(
        (
            pasted.content().images().len(),
            pasted.content().abilities().rows.len(),
            pasted.content().actors().len()
        ),
        (8, 4, 6)
    );
}

#[test]
fn a_terrain_is_set_up_by_pointing_at_pictures_and_then_fits_its_neighbours() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .click_through(&["Terrains panel", "Make a terrain"])
        .enter("Name", "Moss");
    // The shapes of a patch wait in turn, from its top left.
    editor.click_through(&[
        "chest",
        "door",
        "hero",
        "Shape joining n ne e se s sw w nw",
        "key",
    ]);
    let (from, to) = (
        editor.locate("potion_1"),
        editor.locate("Shape joining nothing"),
    );
    editor
        .drag_between(from, to)
        .key(Key::Escape)
        .click_through(&["Map panel", "Moss terrain"])
        .key(Key::U)
        .drag(&[(1, 1), (3, 3)])
        .click_cell(6, 2);
    assert_eq!(rows(&editor, "ground")[1..3], ["wcdhwfffw", "wckhffpfw"]);
    assert_eq!(
        editor.saved().content().terrain("moss").unwrap().tiles[0],
        (name("chest"), "e se s".parse::<Joins>().unwrap())
    );
    assert_eq!(
        rows(editor.key(Key::E).click_cell(1, 1), "ground")[1],
        "w.chwfffw"
    );
}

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
fn what_was_pasted_or_moved_floats_until_something_else_is_selected() {
    let mut editor = Driver::editing(&two_rooms());
    paste(editor.key(Key::M).drag(&[(0, 0), (1, 0)]).send(Event::Copy))
        .click_cell(5, 2)
        .drag(&[(5, 2), (5, 1)])
        .key(Key::Z)
        .drag(&[(5, 1), (2, 1)]);
    assert_eq!(
        rows(&editor, "ground")[1..4],
        ["wfwfwfffw", "wfwfffffw", "wfffwfffw"]
    );
    editor
        .key(Key::Escape)
        .drag(&[(2, 1), (2, 2)])
        .drag(&[(2, 1), (6, 1)])
        .drag(&[(6, 1), (5, 1)]);
    assert_eq!(rows(&editor, "ground")[1..3], ["wf.fwwffw", "wf.ffwffw"]);
}
