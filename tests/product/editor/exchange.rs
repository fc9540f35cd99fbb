//! The Import and Export dialogs.

use dungeon_tests::*;
use egui::Key;

use crate::exchange::tiled::{plain_map, with_art};
use crate::exchange::{noise, png};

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
    assert!(editor.says("This adds 1 map and 12 images") && !editor.editor().is_unsaved());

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
