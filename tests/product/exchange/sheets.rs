//! Bought art: characters, autotile blocks, backdrops and the layout of a sheet.

use dungeon_content::{Content, Joins, Surface, dump};
use dungeon_tests::*;
use image::Rgba;
use serde_json::json;

use super::*;

const BACKDROP: Rgba<u8> = Rgba([255, 0, 255, 255]);

/// A figure in each frame, whose red is its column and whose green is its row.
pub(crate) fn character_sheet(
    columns: u32,
    rows: u32,
    (width, height): (u32, u32),
    backdrop: Rgba<u8>,
) -> RgbaImage {
    RgbaImage::from_fn(columns * width, rows * height, |x, y| {
        let is_figure = (2..width - 2).contains(&(x % width)) && y % height > 1;
        if is_figure {
            Rgba([(x / width) as u8, (y / height) as u8, 9, 255])
        } else {
            backdrop
        }
    })
}

/// The column and the row that each frame of an animation was cut from.
fn frames(content: &Content, actor: &str, state: &str) -> serde_json::Value {
    let names = dumped_actor(content, actor)["Animations"][state].clone();
    let place = |name: &serde_json::Value| {
        let image = content
            .image(name.as_str().unwrap().trim_end_matches(".csv"))
            .unwrap();
        assert_eq!(image.get(at(0, 0)).0[3], 0);
        json!(image.get(at(8, 8)).0[..2])
    };
    names.as_array().unwrap().iter().map(place).collect()
}

#[test]
fn a_character_sheet_of_each_layout_gives_eight_animations() {
    let sandbox = Sandbox::default();
    let clear = Rgba([0; 4]);
    sandbox.write("one.png", png(character_sheet(3, 4, (16, 24), clear)));
    sandbox.write("four.png", png(character_sheet(4, 4, (16, 16), clear)));
    sandbox.write("eight.png", png(character_sheet(12, 8, (48, 48), clear)));
    sandbox.write("old.png", png(character_sheet(12, 8, (24, 32), BACKDROP)));
    for file in ["one", "four", "eight", "old"] {
        sandbox
            .dungeon(&format!("import {file}.png game --character"))
            .succeeded();
    }
    let game = sandbox.open("guest", "game");
    for (actor, state, wanted) in [
        ("one", "walk left", json!([[0, 1], [1, 1], [2, 1], [1, 1]])),
        ("one", "idle up", json!([[1, 3]])),
        ("four", "walk down", json!([[0, 0], [1, 0], [2, 0], [3, 0]])),
        ("eight 6", "idle right", json!([[4, 6]])),
        ("old 1", "idle up", json!([[1, 0]])),
        ("old 1", "idle down", json!([[1, 2]])),
    ] {
        assert_eq!(
            frames(game.content(), actor, state),
            wanted,
            "{actor} {state}"
        );
        assert_eq!(
            dumped_actor(game.content(), actor)["Animations"]
                .as_object()
                .unwrap()
                .len(),
            8
        );
    }
    sandbox.write("odd.png", png(noise(50, 31, 1, true)));
    sandbox
        .dungeon("import odd.png game --character")
        .refused(1, "50×31");
}

#[test]
fn autotile_blocks_become_terrains_of_the_right_quarters() {
    let sandbox = Sandbox::default();
    // Each quarter of a tile of 8 pixels tells its column and its row.
    let quarters = |width: u32, height: u32| {
        png(RgbaImage::from_fn(8 * width, 8 * height, |x, y| {
            Rgba([(x / 4) as u8, (y / 4) as u8, 0, 255])
        }))
    };
    sandbox.write("a2.png", quarters(16, 12));
    sandbox.write("a4.png", quarters(16, 15));
    assert!(
        sandbox
            .dungeon("import a2.png game --autotile a2")
            .succeeded()
            .stderr
            .contains("32 terrains")
    );
    assert!(
        sandbox
            .dungeon("import a4.png game --autotile A4")
            .succeeded()
            .stderr
            .contains("48 terrains")
    );
    let game = sandbox.open("guest", "game");
    let content = game.content();
    let [all, sides, none] = [
        |_| true,
        |by: dungeon_content::Position| by.x == 0 || by.y == 0,
        |_| false,
    ]
    .map(Joins::from_fn);
    for (terrain, shapes, joins, wanted) in [
        ("a2 01", 47, all, [[2, 4], [1, 4], [2, 3], [1, 3]]),
        ("a2 01", 47, sides, [[2, 0], [3, 0], [2, 1], [3, 1]]),
        ("a2 02", 47, none, [[4, 2], [7, 2], [4, 5], [7, 5]]),
        ("a4 face 09", 16, all, [[2, 8], [1, 8], [2, 7], [1, 7]]),
    ] {
        let terrain = content.terrain(terrain).unwrap();
        let image = content.image(terrain.nearest(joins)[0]).unwrap();
        let found = [(0, 0), (7, 0), (0, 7), (7, 7)]
            .map(|(x, y)| [0, 1].map(|channel| image.get(at(x, y)).0[channel]));
        assert_eq!(
            (terrain.tiles.len(), found),
            (shapes, wanted),
            "{}",
            terrain.name
        );
    }
    assert_eq!(dump(content)["tiles"]["a4 top 01-00"]["Blocking"], true);
}

#[test]
fn a_cut_sheet_keeps_its_layout_and_loses_its_backdrop() {
    let (sandbox, mut sheet) = (Sandbox::default(), RgbaImage::from_pixel(12, 8, BACKDROP));
    for (x, y, seed) in [(4, 0, 1), (0, 4, 2), (8, 4, 1)] {
        image::imageops::replace(&mut sheet, &noise(4, 4, seed, false), x, y);
    }
    sandbox.write("s.png", png(sheet));
    for (game, key) in [("a", "#FF00FF"), ("b", "corner")] {
        sandbox
            .dungeon(&format!("import s.png {game} --grid 4 --color-key {key}"))
            .succeeded();
        assert_eq!(
            sandbox.read(&format!("{game}/palettes/s.csv")),
            ".,s-1,.\r\ns-3,.,s-1\r\n"
        );
    }
}

#[test]
fn an_import_warns_of_tiles_of_another_size_and_of_animations_that_it_removes() {
    let sandbox = Sandbox::with_game(&sample_game("catacombs"));
    sandbox.write("tiles.png", png(noise(96, 144, 1, true)));
    sandbox.write(
        "pip.png",
        png(character_sheet(3, 4, (16, 24), Rgba([0; 4]))),
    );
    for (arguments, warning) in [
        ("tiles.png game --grid 48x48", "set Tile Size to 48"),
        (
            "tiles.png game --grid 48x48 --autotile a2",
            "set Tile Size to 48",
        ),
        (
            "pip.png game --character --actor Hero",
            "are removed: attack",
        ),
    ] {
        let said = sandbox
            .dungeon(&format!("import {arguments}"))
            .succeeded()
            .stderr;
        assert!(said.contains(warning), "{said}");
    }
}
