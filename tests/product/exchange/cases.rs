//! The files in `fixtures/imports`, each of a kind that real projects have.

use dungeon_content::{Subject, Surface, Value};
use dungeon_tests::*;
use serde_json::json;

use super::*;
use crate::dumped_actor;

fn case(folder: &str) -> Sandbox {
    let sandbox = Sandbox::default();
    for (path, data) in read_folder(&fixture(&format!("imports/{folder}"))) {
        sandbox.write(path.as_str(), data.bytes().unwrap());
    }
    sandbox
}

#[test]
fn walls_block_and_classes_give_their_defaults() {
    for folder in [
        "tiled-collision-layer",
        "tiled-collision-objects",
        "tiled-class-defaults",
    ] {
        let sandbox = case(folder);
        import(&sandbox, "m.tmx");
        sandbox.dungeon("run game --script walk.play").succeeded();
    }
}

#[test]
fn a_tile_that_was_marked_or_renamed_is_used_by_the_next_map() {
    let sandbox = case("tiled-second-map-loses-blocking");
    import(&sandbox, "a.tmx");
    sandbox.write("game/tiles.json", sandbox.read("tiles.json"));
    let tiles = content(&sandbox).tile_names().len();
    import(&sandbox, "b.tmx");
    sandbox.dungeon("run game --script walk.play").succeeded();

    edit(&sandbox, |transaction| {
        let wall = transaction.rename(&Subject::Tile(name("t-1")), "wall")?;
        transaction.set_property(&wall, "Light", Some(Value::Amount(Default::default())))
    });
    import(&sandbox, "b.tmx --name c");
    let game = content(&sandbox);
    assert_eq!(
        (cell(&game, "c", "ground", 2, 0), game.tile_names().len()),
        ("wall".to_owned(), tiles)
    );
}

#[test]
fn only_the_tiles_in_use_come_if_asked_and_the_palette_fills_up_later() {
    let sandbox = case("tiled-unused-tiles-flood");
    import(&sandbox, "m.tmx --used-only");
    let game = content(&sandbox);
    let palette = game.palette("t").unwrap();
    assert_eq!(
        (
            game.images().len(),
            palette.size().count(),
            palette.tiles().len()
        ),
        (2, 4096, 1)
    );

    let sandbox = case("tiled-collision-layer");
    import(&sandbox, "m.tmx --used-only");
    import(&sandbox, "m.tmx");
    let game = content(&sandbox);
    assert_eq!(
        (
            game.palette_names().count(),
            game.palette("t").unwrap().tiles().len()
        ),
        (1, 8)
    );
}

#[test]
#[cfg(target_os = "linux")]
fn large_and_turned_objects_and_old_animations_are_drawn_as_tiled_draws_them() {
    for (folder, first_column) in [
        ("tiled-large-tile-object", 8),
        ("tiled-rotated-object-place", 8),
        ("tiled-animation-properties", 0),
    ] {
        let sandbox = case(folder);
        import(&sandbox, "m.tmx");
        let flag = if first_column == 0 { "--no-actors" } else { "" };
        // The first column has the player, who is only a rectangle to Tiled.
        let [ours, theirs] = [
            rendered(&sandbox, &format!("game --map m {flag}")),
            super::tiled::tiled_draws(&sandbox, "m.tmx"),
        ]
        .map(|picture| {
            image::imageops::crop_imm(&picture, first_column + 4, 0, 999, 999).to_image()
        });
        assert_alike(&ours, &theirs, 0, folder);
    }
}

#[test]
fn repeated_ids_old_versions_and_unknown_items_come_in() {
    let sandbox = case("tiled-duplicate-object-id");
    assert!(import(&sandbox, "m.tmx").contains("share an id"));
    assert_eq!(content(&sandbox).actors().len(), 2);

    let sprites = ["w.ldtk", "control.ldtk"].map(|file| {
        let sandbox = case("ldtk-old-entity-tile");
        import(&sandbox, file);
        content(&sandbox).image("Player").unwrap().clone()
    });
    assert_eq!(sprites[0], sprites[1]);

    let sandbox = case("ldtk-inventory-field");
    assert!(import(&sandbox, "w.ldtk").contains("added as plain items: Rope"));
    assert_eq!(
        dumped_actor(&content(&sandbox), "Player")["Inventory"],
        json!([{"Name": "Rope", "Amount": 1}])
    );
}

#[test]
fn ldtk_tiles_lie_by_their_pivot_and_an_aseprite_tileset_is_its_frames() {
    let sandbox = case("ldtk-pivot-and-lost-tileset");
    import(&sandbox, "pivot.ldtk");
    let mut expected = RgbaImage::new(64, 64);
    image::imageops::overlay(
        &mut expected,
        &image::imageops::crop_imm(&picture(&sandbox, "t.png"), 0, 0, 32, 32).to_image(),
        0,
        16,
    );
    assert_alike(
        &rendered(&sandbox, "game --map L --no-actors"),
        &expected,
        0,
        "the pivot",
    );
    assert!(import(&sandbox, "no-tileset.ldtk").contains("Trees has lost its tileset"));

    let sandbox = case("ldtk-aseprite-frames-tileset");
    import(&sandbox, "w.ldtk");
    let drawn = rendered(&sandbox, "game --map L --no-actors");
    assert_eq!(
        [0, 8, 16, 24].map(|x| drawn.get_pixel(x, 0).0),
        [
            [255, 0, 0, 255],
            [0, 255, 0, 255],
            [0, 0, 255, 255],
            [255, 255, 0, 255]
        ]
    );
}

#[test]
fn aseprite_files_give_the_pixels_that_aseprite_shows() {
    for (folder, file, pixels) in [
        ("aseprite-blend-modes", "hue", "#3764D7"),
        ("aseprite-blend-modes", "color", "#3264E6"),
        (
            "aseprite-indexed-background",
            "bg",
            "#FF0000 #000000 #000000",
        ),
        (
            "aseprite-palettes-and-groups",
            "palette-per-frame",
            "#FF0000 #0000FF",
        ),
        ("aseprite-palettes-and-groups", "palette-257", "#FF0000"),
        ("aseprite-palettes-and-groups", "hidden-tilemap", "#FF0000"),
        ("aseprite-palettes-and-groups", "group-multiply", "#800000"),
    ] {
        let sandbox = case(folder);
        import(&sandbox, &format!("{file}.aseprite"));
        let game = content(&sandbox);
        let colors = game.images().iter().flat_map(|(_, image)| {
            image
                .size()
                .area()
                .positions()
                .map(|at| image.get(at).to_string())
        });
        assert_eq!(colors.collect::<Vec<_>>().join(" "), pixels, "{file}");
    }
}
