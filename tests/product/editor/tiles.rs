//! The pixel editor's tools and frames, and what can be done to a tile.

use dungeon_content::{Color, Surface, dump};
use dungeon_tests::*;
use egui::{Event, Key, Modifiers};
use serde_json::json;

use super::canvas::rows;
use crate::{dumped_actor, problems};

/// In the pixel editor, on a new blank tile of 5×3, drawing in red.
fn on_new_tile() -> Driver {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .click("New tile")
        .type_text("gem")
        .type_into("Width", "5")
        .type_into("Height", "3")
        .click("Create")
        .enter("Colour", "#FF0000");
    editor
}

/// `r` for red, `.` for nothing and `o` for any other colour.
fn pixels(editor: &Driver, name: &str) -> Vec<String> {
    let image = editor.content().image(name).unwrap();
    let letter = |color: &Color| {
        if color.0 == [255, 0, 0, 255] {
            'r'
        } else if color.0[3] == 0 {
            '.'
        } else {
            'o'
        }
    };
    image
        .values()
        .chunks(image.size().width as usize)
        .map(|row| row.iter().map(letter).collect())
        .collect()
}

#[test]
fn the_pixel_tools_draw_mirror_fill_and_replace() {
    let mut editor = on_new_tile();
    editor
        .click("Mirror left and right")
        .click_cell(0, 0)
        .click("Mirror top and bottom")
        .click_cell(1, 0);
    assert_eq!(pixels(&editor, "gem"), ["rr.rr", ".....", ".r.r."]);
    editor
        .click_through(&["Mirror left and right", "Mirror top and bottom", "#FFC45E"])
        .key(Key::R)
        .click_cell(0, 0);
    editor
        .enter("Colour", "ff0000")
        .key(Key::F)
        .click_cell(2, 0)
        .key(Key::E)
        .click_cell(0, 1);
    assert_eq!(pixels(&editor, "gem"), ["ooroo", ".rrrr", "roror"]);
    editor
        .key(Key::I)
        .click_cell(0, 0)
        .key(Key::L)
        .drag(&[(0, 1), (3, 1)]);
    assert_eq!(pixels(&editor, "gem")[1], "oooor");
    assert_eq!(
        pixels(
            editor
                .enter("Colour", "#FF0000")
                .key(Key::O)
                .drag(&[(0, 0), (4, 2)]),
            "gem"
        ),
        ["orrro", "rrrrr", "rrrrr"]
    );
    assert_eq!(
        pixels(
            editor
                .enter("Colour", ".")
                .key(Key::U)
                .drag(&[(3, 1), (4, 2)]),
            "gem"
        ),
        ["orrro", "rrr..", "rrr.."]
    );
}

#[test]
fn on_a_five_by_three_image_two_flips_or_a_full_roll_give_the_original() {
    let mut editor = on_new_tile();
    editor.drag(&[(0, 0), (1, 0)]).click_cell(0, 1);
    for selects in [false, true] {
        if selects {
            editor.key(Key::M).drag(&[(0, 0), (4, 2)]);
        }
        for (modifiers, key, times) in [
            (Modifiers::SHIFT, Key::H, 2),
            (Modifiers::SHIFT, Key::V, 2),
            (Modifiers::ALT, Key::ArrowLeft, 5),
            (Modifiers::ALT, Key::ArrowDown, 3),
        ] {
            for time in 1..=times {
                assert_eq!(
                    pixels(editor.chord(modifiers, key), "gem") == ["rr...", "r....", "....."],
                    time == times,
                    "{key:?} {time}"
                );
            }
        }
    }
}

#[test]
fn selected_pixels_flip_move_and_paste() {
    let mut editor = on_new_tile();
    editor
        .drag(&[(0, 0), (1, 0)])
        .click_cell(0, 1)
        .key(Key::W)
        .click_cell(0, 0)
        .chord(Modifiers::SHIFT, Key::H);
    assert_eq!(pixels(&editor, "gem"), ["rr...", ".r...", "....."]);
    editor
        .drag(&[(0, 0), (0, 1)])
        .send(Event::Copy)
        .send(Event::Paste("x".into()))
        .click_cell(4, 0);
    assert_eq!(pixels(&editor, "gem"), ["...rr", "rr..r", ".r..."]);
    assert_eq!(
        pixels(editor.key(Key::Delete), "gem"),
        [".....", "rr...", ".r..."]
    );
    editor
        .click("Resize the image")
        .type_into("Width", "1")
        .click("Anchor top left");
    assert!(editor.says("2 pixels will be cut off"));
    assert_eq!(
        pixels(editor.click("Cut off and resize"), "gem"),
        [".", "r", "."]
    );
}

#[test]
fn adding_a_frame_animates_the_tile_and_whatever_shows_it() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .click_through(&[
            "key",
            "Tile panel",
            "Add a frame",
            "Onion skin",
            "Play the frames in the preview",
            "On the map",
        ])
        .enter("Colour", "#FF0000")
        .click_cell(0, 0);
    editor.click_through(&["Add a frame", "Frame 2", "Move this frame earlier"]);
    let saved = editor.saved();
    let frames = json!(["key_1.csv", "key_2.csv", "key_3.csv"]);
    let dump = dump(saved.content());
    assert_eq!(
        [
            &dump["tiles"]["key"]["Frames"],
            &dumped_actor(saved.content(), "Dropped Key")["Sprite"],
            &dump["abilities"][2]["Frames"]
        ],
        [&frames; 3]
    );
    assert_eq!(
        ["key_1", "key_2", "key_3"].map(|frame| pixels(&editor, frame)[0].remove(0)),
        ['r', '.', 'r']
    );
    let saved = editor.click("Delete this frame").saved();
    assert_eq!(
        (
            dumped_actor(saved.content(), "Dropped Key")["Sprite"].clone(),
            problems(&saved).len()
        ),
        (json!(["key_2.csv", "key_3.csv"]), 0)
    );
}

#[test]
fn a_tile_is_renamed_copied_reassigned_replaced_and_deleted() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .click("wall")
        .key(Key::F2)
        .enter("Name", "stone")
        .click("potion_1")
        .key(Key::F2)
        .enter("Name", "flask");
    let saved = editor.saved();
    assert_eq!(
        (rows(&editor, "ground")[0].as_str(), problems(&saved).len()),
        ("sssssssss", 0)
    );
    assert!(
        text_of(saved.files(), "abilities.csv")
            .contains("sprite:flask.csv,potion_2.csv\",flask.csv")
    );

    editor.right_click("stone").click_through(&[
        "Make a copy",
        "Actions",
        "Reassign its image…",
        "door",
    ]);
    assert_eq!(
        json!([
            dump(editor.content())["tiles"]["stone 2"]["Frames"],
            dump(editor.content())["tiles"]["stone 2"]["Blocking"]
        ]),
        json!([["door.csv"], true])
    );
    editor
        .right_click("floor")
        .click_through(&["Replace it on every map…", "key"])
        .right_click("key")
        .click("Delete from the game");
    assert!(
        editor.says("It has 3 uses")
            && editor.has("Dropped Key")
            && editor.has("The layer ground of hall")
    );
    let saved = editor.click("Delete anyway").saved();
    assert_eq!(
        (rows(&editor, "ground")[1].as_str(), problems(&saved).len()),
        ("s...s...s", 0)
    );
}

#[test]
fn pixels_do_not_paste_onto_a_map_and_a_copied_tile_has_frames_of_its_own() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .click_through(&["wall", "Tile panel"])
        .send(Event::Copy)
        .send(Event::Paste("x".into()))
        .click("Map panel")
        .click_cell(0, 0);
    assert!(editor.says("The clipboard holds pixels") && !editor.editor().is_unsaved());
    editor
        .click_through(&["Tile panel", "Add a frame", "Actions", "Make a copy"])
        .key(Key::B)
        .enter("Colour", "#FF0000")
        .click_cell(0, 0);
    assert_eq!(
        ["wall_1", "wall 2_1"].map(|frame| pixels(&editor, frame)[0].remove(0)),
        ['o', 'r']
    );
}

#[test]
fn a_property_is_set_on_all_the_chosen_tiles() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .click("floor")
        .holding(Modifiers::COMMAND, |editor| editor.click("key"));
    assert!(editor.has("2 tiles"));
    editor.click("Blocking");
    let tiles = dungeon_content::Resolver::new(editor.content());
    assert!(tiles.tile("floor").blocking && tiles.tile("key").blocking);
    assert_eq!(editor.editor().undo_steps(), ["Set Blocking"]);
}
