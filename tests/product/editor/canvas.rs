//! The tools of the map canvas and the pixel editor.

use dungeon_content::{Color, Stored, Surface, Transform};
use dungeon_slots::Sample;
use dungeon_tests::*;
use egui::{Key, Modifiers, PointerButton, vec2};

use crate::dumped_actor;

/// The first letter of each tile in the rows of a layer of `hall`.
pub(super) fn rows(editor: &Driver, layer: &str) -> Vec<String> {
    let size = editor.content().maps().get("hall").unwrap().size();
    let row = |y| {
        (0..size.width as i32)
            .map(|x| cell(editor.content(), "hall", layer, x, y).remove(0))
            .collect()
    };
    (0..size.height as i32).map(row).collect()
}

pub(super) fn place(editor: &Driver, actor: &str) -> String {
    let actor = dumped_actor(editor.content(), actor);
    format!("{}, {}", actor["X"], actor["Y"])
}

#[test]
fn the_brush_the_eraser_and_the_fill_each_make_one_step() {
    let mut editor = Driver::editing(&two_rooms());
    editor.click("key").drag(&[(1, 1), (3, 1), (3, 3)]);
    editor
        .key(Key::E)
        .click_cell(0, 0)
        .holding(Modifiers::SHIFT, |editor| editor.click_cell(3, 0));
    editor
        .key(Key::F)
        .click("door")
        .click_cell(6, 2)
        .click_cell(6, 2);
    assert_eq!(
        rows(&editor, "ground"),
        [
            "....wwwww",
            "wkkkwdddw",
            "wffkddddw",
            "wffkwdddw",
            "wwwwwwwww"
        ]
    );
    assert_eq!(
        editor.editor().undo_steps(),
        ["Paint", "Erase", "Erase", "Fill"]
    );
    for _ in 0..4 {
        editor.ctrl(Key::Z);
    }
    assert!(editor.content() == two_rooms().content() && !editor.editor().is_unsaved());
    assert_eq!(rows(editor.ctrl(Key::Y), "ground")[1], "wkkkwfffw");
}

#[test]
fn the_right_button_picks_a_tile_or_a_stamp() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .begin_drag(&[(0, 1), (1, 1)], PointerButton::Secondary)
        .release(PointerButton::Secondary);
    editor
        .drag(&[(2, 2), (6, 2)])
        .chord(Modifiers::SHIFT, Key::H)
        .click_cell(2, 3);
    assert_eq!(rows(&editor, "ground")[2..4], ["wfwfwfwfw", "wffwwfffw"]);
    assert!(text_of(editor.saved().files(), "maps/hall/ground.csv").contains("2,1,1h,2h,2"));
}

#[test]
fn painting_goes_to_the_chosen_layer_and_never_to_a_hidden_one() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .click("New layer")
        .enter("Name", "decor")
        .click("key")
        .click_cell(2, 2);
    assert_eq!(
        [&rows(&editor, "ground")[2], &rows(&editor, "decor")[2]],
        ["wfffffffw", "..k......"]
    );
    editor.click("Hide decor").click_cell(3, 2);
    assert!(editor.says("The layer decor is hidden") && rows(&editor, "decor")[2] == "..k......");
}

#[test]
fn the_wheel_zooms_at_the_pointer_and_the_middle_button_pans() {
    let mut editor = Driver::editing(&two_rooms());
    let (fitted, corner) = (editor.point(6, 3), editor.point(0, 0));
    editor.move_to(fitted).wheel(1.0);
    assert!(editor.point(6, 3).distance(fitted) < 2.0 && editor.point(0, 0).x < corner.x - 20.0);
    editor
        .button(fitted, PointerButton::Middle, true)
        .move_to(fitted + vec2(30.0, -20.0))
        .release(PointerButton::Middle);
    assert!(editor.point(6, 3).distance(fitted + vec2(30.0, -20.0)) < 2.0);
    assert!(editor.ctrl(Key::Num0).point(0, 0) == corner && !editor.editor().is_unsaved());
}

#[test]
fn actors_are_placed_moved_and_deleted() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .double_click_cell(6, 1)
        .click("New actor")
        .click_cell(6, 3);
    editor
        .drag(&[(5, 0), (7, 3)])
        .drag(&[(6, 1), (7, 1), (9, 1)]);
    assert_eq!(
        [
            place(&editor, "Actor"),
            place(&editor, "Actor 2"),
            place(&editor, "Way Out")
        ],
        ["7, 1", "7, 3", "8, 2"]
    );
    editor.click_cell(7, 3).key(Key::Delete);
    assert!(
        editor.content().actor_named("Actor 2").is_none()
            && editor.content().actor_named("Actor").is_some()
    );
    assert_eq!(
        editor.editor().undo_steps(),
        [
            "Place an actor",
            "Place an actor",
            "Move actors",
            "Delete Actor 2"
        ]
    );
}

#[test]
fn the_pixel_editor_draws_flips_and_rolls_the_tile_that_is_chosen() {
    let mut editor = Driver::editing(&two_rooms());
    let mut expected = dungeon_content::Image::clone(two_rooms().content().image("key").unwrap());
    editor
        .click("key")
        .click("Tile panel")
        .enter("Colour", "#10203080")
        .drag(&[(0, 0), (1, 0)]);
    for x in 0..2 {
        expected.set(at(x, 0), Color([0x10, 0x20, 0x30, 0x80]));
    }
    for (button, transform) in [
        ("Flip horizontally", Transform::FlipHorizontally),
        ("Roll right", Transform::Roll(at(1, 0))),
        ("Flip vertically", Transform::FlipVertically),
        ("Roll down", Transform::Roll(at(0, 1))),
        ("Roll left", Transform::Roll(at(-1, 0))),
        ("Roll up", Transform::Roll(at(0, -1))),
    ] {
        expected = expected.transformed(transform);
        assert_eq!(
            editor
                .click(button)
                .content()
                .image("key")
                .unwrap()
                .as_ref(),
            &expected,
            "{button}"
        );
    }
    assert_eq!(
        editor.saved().content().image("key").unwrap().as_ref(),
        &expected
    );
}

#[test]
fn a_blank_game_becomes_playable_from_the_editor_alone() {
    let mut editor = Driver::editing(&Stored::read(Sample::EMPTY.files()).unwrap());
    assert!(editor.key(Key::F5).says("Party is empty"));
    editor
        .click("Cancel")
        .click_through(&["Make a map", "Create"])
        .key(Key::A)
        .double_click_cell(2, 2);
    assert_eq!(editor.key(Key::F5).walk(Key::D, 1).hero(), (3, 2));
}

#[test]
fn the_canvas_shows_the_map_and_the_brush_shows_what_a_click_would_do() {
    let mut editor = Driver::editing(&two_rooms());
    let middle = |editor: &mut Driver| {
        let point = editor.point(6, 1);
        editor.harness.render().unwrap()[(point.x as u32 + 5, point.y as u32 - 30)].0
    };
    editor.harness.set_render_cursor(false);
    let floor = middle(editor.click("wall"));
    let previewed = middle(editor.move_to(editor.point(6, 1)).settle());
    assert!(
        floor == [0x23, 0x2C, 0x48, 0xFF] && previewed != floor && !editor.editor().is_unsaved()
    );
    assert_eq!(
        middle(editor.click_cell(6, 1).move_to(egui::Pos2::ZERO).settle()),
        previewed
    );
}

#[test]
fn a_trackpad_pans_with_two_fingers_and_zooms_by_a_pinch() {
    let mut editor = Driver::editing(&two_rooms());
    let cell = |editor: &Driver| editor.editor().canvas_rect(at(4, 2)).unwrap();
    let (before, delta) = (cell(&editor), egui::vec2(30.0, -60.0));
    editor
        .move_to(before.center())
        .send(egui::Event::MouseWheel {
            unit: egui::MouseWheelUnit::Point,
            delta,
            phase: egui::TouchPhase::Move,
            source: egui::MouseWheelSource::Trackpad,
            modifiers: egui::Modifiers::NONE,
        });
    assert_eq!(cell(&editor), before.translate(delta));
    assert!(cell(editor.send(egui::Event::Zoom(1.5))).width() > before.width());
}

#[test]
fn the_actors_that_two_people_add_and_rename_have_different_ids() {
    let ids = ["Smith", "Baker"].map(|name| {
        let mut editor = Driver::editing(&two_rooms());
        editor
            .click("New actor")
            .click_cell(2, 2)
            .key(Key::F2)
            .enter("Name", name);
        editor
            .click_through(&["Actions", "Make a copy"])
            .key(Key::F2)
            .enter("Name", "Twin");
        [name, "Twin"].map(|name| crate::dumped_actor(editor.content(), name)["Id"].to_string())
    });
    assert_eq!(
        ids.as_flattened()
            .iter()
            .collect::<std::collections::BTreeSet<_>>()
            .len(),
        4,
        "{ids:?}"
    );
}
