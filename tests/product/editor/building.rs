//! Building levels: how many gestures it takes, with patterns, sheets, doors, worlds and the generator.

use dungeon_content::{Area, dump};
use dungeon_tests::*;
use egui::{Key, PointerButton, vec2};
use serde_json::json;

use crate::exchange::sheets::character_sheet;

/// The starter game, with a new map `Rooms` open.
pub(super) fn on_a_new_map() -> Driver {
    let mut editor = Driver::first_start("guest");
    editor.click("New map").enter("Name", "Rooms");
    editor
}

fn two_maps() -> Driver {
    Driver::editing(&Sketch::drawn(&["H...|....", "....|...G"], json!({})).game())
}

#[test]
fn three_joined_rooms_with_faces_and_shadows_take_five_drags() {
    let mut editor = on_a_new_map();
    editor.click("floor · Crypt").key(Key::U);
    for drag in [
        [(2, 2), (6, 5)],
        [(11, 2), (16, 5)],
        [(11, 9), (16, 12)],
        [(7, 4), (10, 4)],
        [(13, 6), (13, 8)],
    ] {
        editor.drag(&drag);
    }
    assert_eq!(editor.editor().undo_steps().len(), 1 + 5);
    let content = editor.content();
    let walls = |x, y| cell(content, "Rooms", "walls", x, y);
    for (x, y) in [(4, 2), (15, 2), (15, 9), (9, 4)] {
        assert!(
            walls(x, y - 1).starts_with("wall") || walls(x, y - 1) == "torch",
            "{}",
            walls(x, y - 1)
        );
        assert_eq!(walls(x, y), "shadow_n");
    }
    assert!(content.terrain("Rock").unwrap().contains(&walls(4, 6)));
    let game = sample_game("catacombs").write(content);
    play(
        &game,
        "start Rooms 2 2; walk-to 16 12; expect x == 16 and y == 12",
    )
    .unwrap();
    play(
        &game,
        "start Rooms 2 2; move up; move left; expect x == 2 and y == 2",
    )
    .unwrap();
}

#[test]
fn a_pattern_rule_is_edited_as_a_picture_and_the_map_follows() {
    let mut editor = on_a_new_map();
    editor
        .click("floor · Crypt")
        .key(Key::U)
        .drag(&[(2, 2), (6, 5)])
        .choose_tile("rug");
    editor.click_through(&["Patterns panel", "Add a pattern rule"]);
    // Floor with a wall below it.
    let middle = editor.locate("Pattern");
    editor
        .click_at(middle, PointerButton::Primary)
        .click("Look for wall")
        .click_at(middle + vec2(0.0, 48.0), PointerButton::Primary)
        .click("Use the brush");
    let rugs = |editor: &Driver| {
        Area::between(at(0, 0), at(9, 9))
            .positions()
            .filter(|at| cell(editor.content(), "Rooms", "ground", at.x, at.y) == "rug")
            .collect::<Vec<_>>()
    };
    assert_eq!(rugs(&editor), [2, 3, 4, 5, 6].map(|x| at(x, 5)));
    editor.enter("One column in", "2");
    assert_eq!(rugs(&editor), [2, 4, 6].map(|x| at(x, 5)));
    assert_eq!(rugs(editor.ctrl(Key::Z)).len(), 5);
    assert_eq!(rugs(editor.click("Delete the pattern rule")), []);
}

#[test]
fn a_set_is_learned_from_a_selected_room_and_is_then_the_brush() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .key(Key::M)
        .ctrl(Key::A)
        .click("Learn patterns from the selection")
        .key(Key::Enter);
    assert_eq!(editor.editor().undo_steps(), ["Learn patterns"]);
    let is_open = |editor: &Driver| {
        play(
            &two_rooms().write(editor.content()),
            "walk-to 7 2; expect won",
        )
        .is_ok()
    };
    assert!(!is_open(&editor));
    assert!(is_open(editor.key(Key::B).click_cell(4, 1)));
}

#[test]
fn a_walking_hero_from_a_sheet_takes_four_clicks() {
    let mut editor = Driver::editing(&two_rooms());
    let path = editor.sandbox.path("knight.png");
    character_sheet(3, 4, (16, 24), image::Rgba([0; 4]))
        .save(&path)
        .unwrap();
    editor
        .click("File")
        .click("Import…")
        .type_text(&path.to_string_lossy());
    editor
        .click("Characters")
        .wait_for(|editor| editor.has("Preview of Hero walking left"))
        .click("Import");
    let animations = &dumped_actor(editor.content(), "Hero")["Animations"];
    assert_eq!(
        (
            animations.as_object().unwrap().len(),
            animations["walk up"].as_array().unwrap().len()
        ),
        (8, 4)
    );
    assert_eq!(editor.editor().undo_steps(), ["Import knight.png"]);
}

#[test]
fn a_two_way_door_takes_three_gestures() {
    let mut editor = two_maps();
    editor
        .key(Key::P)
        .click_cell(3, 0)
        .click("cellar")
        .click_cell(0, 1);
    assert_eq!(editor.editor().undo_steps(), ["Add a door"]);
    let game = editor.saved();
    assert_eq!(
        play(&game, "move right 3").unwrap().map().0.as_str(),
        "cellar"
    );
    assert_eq!(
        play(&game, "move right 3; walk-to 0 1")
            .unwrap()
            .map()
            .0
            .as_str(),
        "hall"
    );

    // In World it is one drag.
    editor
        .ctrl(Key::Z)
        .click_through(&["World panel", "Make doors"]);
    let [from, to] = ["Thumbnail of hall", "Thumbnail of cellar"]
        .map(|label| editor.node(label).rect().center() + vec2(2.0, 2.0));
    editor.drag_between(from, to);
    assert_eq!(editor.editor().undo_steps(), ["Add a door"]);
}

#[test]
fn a_map_that_is_dragged_against_another_is_joined_to_it() {
    let mut editor = two_maps();
    editor.click("World panel");
    let [hall, cellar] =
        ["Thumbnail of hall", "Thumbnail of cellar"].map(|label| editor.node(label).rect());
    editor.drag_between(
        cellar.center(),
        hall.center() + vec2(hall.width() + 3.0, 2.0),
    );
    assert_eq!(editor.editor().undo_steps(), ["Move cellar"]);
    assert!(editor.says("now in format 2"));
    play(&editor.saved(), "move down; move right 7; expect won").unwrap();
    assert_eq!(dump(editor.ctrl(Key::Z).content())["game"]["Format"], 1);
}

#[test]
fn the_blocking_brush_blocks_and_frees_whatever_is_drawn() {
    let mut editor = Driver::editing(&two_rooms());
    editor.key(Key::X).click_cell(4, 1);
    play(&editor.saved(), "walk-to 7 2; expect won").unwrap();
    editor.click("By rectangle").drag(&[(5, 1), (6, 3)]);
    assert!(play(&editor.saved(), "walk-to 7 2; expect won").is_err());
    assert_eq!(editor.editor().undo_steps().len(), 2);
}

#[test]
fn a_generated_dungeon_is_previewed_and_added_in_one_step() {
    let mut editor = Driver::first_start("guest");
    let before = editor.content().clone();
    editor
        .click_through(&["Game", "Generate a dungeon…"])
        .enter("Rooms", "6");
    editor
        .wait_for(|editor| editor.says("6 rooms") && editor.has("Preview of Dungeon"))
        .click("Add the dungeon");
    assert_eq!(editor.editor().undo_steps(), ["Generate Dungeon"]);
    assert_eq!(
        editor.content().playtests().count(),
        before.playtests().count() + 1
    );
    assert!(*editor.ctrl(Key::Z).content() == before);
}

#[test]
fn a_slot_starts_with_only_a_samples_art_and_goes_to_a_folder_and_back() {
    let mut editor = Driver::first_start("guest");
    editor.ctrl(Key::N).type_text("fresh").click_through(&[
        "Moonfall Cove",
        "Only its art, palettes, patterns and sounds",
        "Create",
    ]);
    assert!(
        editor.content().palette("Buildings").is_some()
            && !editor.content().maps().contains("Harbor")
    );
    let (content, folder) = (
        editor.content().clone(),
        editor
            .sandbox
            .path("elsewhere")
            .to_string_lossy()
            .into_owned(),
    );
    editor
        .click_through(&["File", "Save to a folder…"])
        .enter("Path of the folder", &folder);
    assert!(*editor.sandbox.open("guest", "elsewhere").content() == content);

    let mut editor = Driver::start(editor.abandon(), "joy", None);
    editor
        .click_through(&["File", "Save to a folder…"])
        .enter("Path of the folder", &folder);
    assert!(
        *editor.sandbox.open("guest", "elsewhere").content() == content,
        "a game was saved over"
    );
    editor
        .key(Key::Escape)
        .ctrl(Key::O)
        .enter("Path of the folder", &folder);
    assert!(*editor.content() == content);
}

#[test]
fn a_changed_key_works_at_once_and_after_a_restart() {
    let mut editor = Driver::first_start("guest");
    editor
        .click_through(&["Help", "Change keys…"])
        .type_text("new map")
        .click("Keys of New map")
        .key(Key::B);
    assert!(editor.says("Brush had that key"));
    editor.click("Close");
    assert!(editor.key(Key::B).has("Create"));
    assert!(
        Driver::start(editor.abandon(), "guest", None)
            .key(Key::B)
            .has("Create")
    );
}

#[test]
fn find_anything_is_fuzzy_and_knows_settings_flags_dialogue_and_the_usual_words() {
    let cook = cook(
        json!([{"Set": "soup_ready"}, {"Say": "Mind the cauldron."}]),
        json!([]),
    );
    let mut editor = Driver::editing(&cook);
    for (search, found) in [
        ("gnrt dngn", "Generate a dungeon"),
        ("step tic", "Step Ticks"),
        ("soup", "soup_ready"),
        ("cauldron", "Mind the cauldron."),
        ("template", "Solid"),
    ] {
        assert!(editor.ctrl(Key::K).type_text(search).has(found), "{search}");
        editor.key(Key::Escape).key(Key::Escape);
    }
}

#[test]
fn a_map_that_has_no_place_among_the_others_leads_to_the_world_panel() {
    let mut editor = two_maps();
    editor.click("cellar");
    assert!(!editor.has("World X"));
    assert!(editor.click("World").has("Thumbnail of hall"));
}
