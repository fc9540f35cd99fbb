//! The Import and Export dialogs.

use dungeon_tests::*;
use egui::Key;

use crate::exchange::tiled::{plain_map, with_art};
use crate::exchange::walls::{column, floored};
use crate::exchange::{noise, png, walls_of};

#[test]
fn an_import_is_previewed_and_is_one_undo_step() {
    let (art, mut editor) = (with_art(), Driver::editing(&two_rooms()));
    art.write("cave.tmx", plain_map().replace("orthogonal", "isometric"));
    editor
        .ctrl(Key::I)
        .type_text(&art.path("cave.tmx").to_string_lossy())
        .wait_for(|editor| editor.says("the map is isometric"));
    art.write("cave.tmx", plain_map());
    editor
        .type_into("Name of the import", "grotto")
        .wait_for(|editor| editor.has("Preview of grotto"));
    assert!(
        editor.says("This adds 1 map, 12 images and 1 palette") && !editor.editor().is_unsaved()
    );

    assert_eq!(
        editor.key(Key::Enter).editor().undo_steps(),
        ["Import cave.tmx"]
    );
    editor
        .move_to(editor.point(2, 2))
        .chord(egui::Modifiers::SHIFT, Key::F5)
        .walk(Key::D, 1);
    assert_eq!(
        (
            editor.editor().running_game().unwrap().map().0.as_str(),
            editor.hero()
        ),
        ("grotto", (3, 2))
    );
    assert_eq!(
        editor.key(Key::F5).ctrl(Key::Z).content(),
        two_rooms().content()
    );
}

#[derive(Debug)]
struct Dropped(std::path::PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &std::path::Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_dropped_sheet_is_cut_and_a_map_is_exported() {
    let mut editor = Driver::editing(&two_rooms());
    editor.sandbox.write("s.png", png(noise(16, 8, 1, false)));
    let dropped = Dropped(editor.sandbox.path("s.png"));
    editor
        .harness
        .input_mut()
        .dropped_files
        .push(std::sync::Arc::new(dropped));
    editor
        .wait_for(|editor| editor.says("This adds 1 image"))
        .click("Cut into tiles")
        .wait_for(|editor| editor.says("This adds 2 images"))
        .key(Key::Enter);
    assert!(editor.content().image("s-1").is_some());

    let path = editor
        .sandbox
        .path("hall.tmx")
        .to_string_lossy()
        .into_owned();
    editor
        .ctrl(Key::E)
        .enter("Path of the file", &path)
        .wait_for(|editor| editor.says("Its tiles are in hall-tiles.png"));
    assert!(
        editor
            .sandbox
            .read("hall.tmx")
            .contains("name=\"Iron Door\"")
    );
    assert!(
        editor
            .ctrl(Key::E)
            .type_into("Path of the file", &path)
            .has("Replace it")
    );
}

#[test]
fn what_is_imported_or_pasted_is_not_hidden_by_an_old_search() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .sandbox
        .write("sprout.png", png(noise(8, 8, 1, false)));
    let path = editor.sandbox.path("sprout.png");
    editor
        .enter("Search tiles", "wall")
        .ctrl(Key::I)
        .type_text(&path.to_string_lossy());
    editor
        .wait_for(|editor| editor.says("This adds 1 image"))
        .key(Key::Enter);
    assert!(editor.has("floor") && !editor.has("Clear the search"));

    editor
        .enter("Search actors", "door")
        .click("New actor")
        .click_cell(2, 2);
    assert!(editor.has("Actor") && !editor.has("Clear the search"));
    editor
        .click("Abilities panel")
        .enter("Filter abilities", "iron");
    assert!(
        !editor
            .send(egui::Event::Paste("Rope\titem".into()))
            .has("Clear the search")
    );
}

#[test]
fn the_dialog_chooses_what_blocks_which_tiles_come_and_whether_to_update() {
    let (art, mut editor) = (with_art(), Driver::editing(&two_rooms()));
    let path = art.path("cave.tmx").to_string_lossy().into_owned();
    art.write("cave.tmx", floored("", &column("Fences")));
    editor
        .ctrl(Key::I)
        .type_text(&path)
        .wait_for(|editor| editor.says("No tile of cave blocks"));
    editor
        .click("Fences")
        .click("Only the tiles in use")
        .wait_for(|editor| editor.says("This adds 1 map, 2 images"));
    assert!(!editor.says("No tile of cave blocks") && !editor.has("Update cave"));
    editor.click("Import");
    assert_eq!(walls_of(editor.content(), "cave"), ["..#..."; 5].join(" "));
    assert!(editor.says("format 2"));

    let before = editor.content().clone();
    art.write(
        "cave.tmx",
        floored("", &column("Fences").replace("0,2", "2,0")),
    );
    editor
        .ctrl(Key::I)
        .type_text(&path)
        .wait_for(|editor| editor.has("Update cave"));
    editor
        .click("Update cave")
        .wait_for(|editor| editor.says("1 updated map"))
        .click("Import");
    assert_eq!(
        walls_of(editor.content(), "cave"),
        [".#...."; 5].join(" "),
        "what was chosen to block still does"
    );
    assert!(*editor.ctrl(Key::Z).content() == before);
}

#[test]
fn a_click_with_a_terrain_of_corners_paints_its_least_patch() {
    let sandbox = crate::exchange::tiled::with_art();
    sandbox.write(
        "m.tmx",
        crate::exchange::worlds::with_wang_set()
            .replace("1,1,", "10,10,")
            .replace(",1<", ",10<"),
    );
    sandbox.dungeon("import m.tmx game").succeeded();
    let mut app = Driver::editing(&sandbox.open("guest", "game"));
    app.ctrl(Key::K)
        .type_text("Sand")
        .key(Key::Enter)
        .key(Key::B)
        .click_cell(1, 1);
    let patch =
        [(1, 1), (2, 1), (1, 2), (2, 2)].map(|(x, y)| cell(app.content(), "m", "ground", x, y));
    assert_eq!(patch, ["sheet-00", "sheet-02", "sheet-06", "sheet-08"]);
}
