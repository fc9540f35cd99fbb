//! Palettes and saved stamps in the editor.

use dungeon_content::{Size, dump};
use dungeon_tests::*;
use egui::{Key, PointerButton, Pos2, vec2};

/// `two_rooms` with the palette of a 4×3 sheet shown, whose tiles are `s-00` to `s-11`.
fn with_sheet() -> Driver {
    let mut editor = Driver::editing(&two_rooms());
    let path = editor.sandbox.path("s.png");
    image::RgbaImage::from_fn(32, 24, |x, y| image::Rgba([x as u8, y as u8, 0, 255]))
        .save(&path)
        .unwrap();
    editor
        .ctrl(Key::I)
        .type_text(&path.to_string_lossy())
        .click("Cut into tiles");
    editor
        .wait_for(|editor| editor.says("12 images and 1 palette"))
        .click("Import");
    editor
}

fn in_palette(editor: &Driver, x: i32, y: i32) -> Pos2 {
    editor.node("Palette grid").rect().min + vec2(x as f32 + 0.5, y as f32 + 0.5) * 32.0
}

fn drag_in_palette(editor: &mut Driver, from: (i32, i32), to: (i32, i32)) -> &mut Driver {
    editor.pass_time(1.0);
    editor.drag_between(
        in_palette(editor, from.0, from.1),
        in_palette(editor, to.0, to.1),
    )
}

#[test]
fn a_3_by_3_house_takes_a_drag_and_a_click() {
    let mut editor = with_sheet();
    drag_in_palette(&mut editor, (1, 0), (3, 2)).click_cell(6, 2);
    let mut painted: Vec<_> = Size::new(9, 5)
        .area()
        .positions()
        .map(|at| (cell(editor.content(), "hall", "ground", at.x, at.y), at))
        .collect();
    painted.retain(|(tile, _)| tile.starts_with("s-"));
    let corner = painted[0].1;
    let wanted: Vec<_> = Size::new(3, 3)
        .area()
        .positions()
        .map(|at| (format!("s-{:02}", 4 * at.y + at.x + 1), corner + at))
        .collect();
    assert_eq!(painted, wanted);
    assert!(editor.has("Recent 3×3 stamp"));
}

#[test]
fn blocking_is_painted_onto_a_palette_or_set_on_all_that_is_picked() {
    let mut editor = with_sheet();
    let blocking = |editor: &Driver| {
        (0..12)
            .filter(|index| {
                dump(editor.content())["tiles"][format!("s-{index:02}")]["Blocking"] == true
            })
            .collect::<Vec<_>>()
    };
    drag_in_palette(&mut editor, (0, 1), (1, 2)).click("Blocking");
    assert_eq!(blocking(&editor), [4, 5, 8, 9]);
    drag_in_palette(editor.click("Paint Blocking"), (0, 0), (3, 0));
    drag_in_palette(&mut editor, (0, 1), (2, 1));
    assert_eq!(blocking(&editor), [0, 1, 2, 3, 8, 9]);
    assert_eq!(
        editor.editor().undo_steps()[1..],
        ["Set Blocking", "Paint Blocking", "Paint Blocking"]
    );
}

#[test]
fn a_palette_of_ones_own_is_arranged() {
    let mut editor = with_sheet();
    drag_in_palette(&mut editor, (0, 0), (1, 0))
        .click_through(&["More for palettes", "New palette…"])
        .enter("Name", "Mine");
    editor.click_at(in_palette(&editor, 1, 1), PointerButton::Primary);
    drag_in_palette(&mut editor, (1, 1), (2, 2));
    editor.click_at(in_palette(&editor, 0, 0), PointerButton::Secondary);
    assert_eq!(
        text_of(editor.saved().files(), "palettes/Mine.csv"),
        ".,s-01,.,.\r\n.,.,.,.\r\n.,.,s-00,s-01\r\n"
    );
}

#[test]
fn a_saved_stamp_is_put_down_with_its_layers_and_actors_by_its_number_key() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .key(Key::M)
        .drag(&[(3, 3), (4, 4)])
        .click("Save the selection as a stamp")
        .enter("Name", "Nook")
        .key(Key::Escape);
    let game = editor.saved();
    assert_eq!(dump(game.content())["game"]["Format"], 1);

    let mut editor = Driver::editing(&game);
    editor.key(Key::Num1).click_cell(6, 1).click_cell(2, 2);
    assert_eq!(
        editor.content().actors().count(),
        game.content().actors().count() + 2
    );
    assert_eq!(editor.editor().undo_steps().len(), 2);
    assert_ne!(
        editor.content().maps().get("hall"),
        game.content().maps().get("hall")
    );
}

#[test]
fn a_tap_that_ends_within_a_frame_picks_from_a_palette() {
    let mut editor = with_sheet();
    let pos = in_palette(&editor, 2, 1);
    editor.move_to(pos).tap(pos).click_cell(6, 2);
    assert_eq!(cell(editor.content(), "hall", "ground", 6, 2), "s-06");
}

#[test]
fn palettes_stamps_and_terrains_are_found_by_name() {
    let mut editor = Driver::editing(&sample_game("catacombs"));
    let mut go = |search| {
        editor
            .ctrl(Key::K)
            .type_text(search)
            .key(Key::Enter)
            .click_cell(12, 9)
            .key(Key::Escape);
    };
    go("shrine stamp");
    go("rock terrain");
    assert_eq!(editor.editor().undo_steps().len(), 2);
    editor
        .ctrl(Key::K)
        .type_text("walls palette")
        .key(Key::Enter);
    assert_eq!(
        editor.node("Palette to show").value().as_deref(),
        Some("Walls")
    );
}
