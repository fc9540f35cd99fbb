//! Tiled's files, with its own `tmxrasterizer` as the judge of pictures.

use std::io::Write;

use base64::Engine;
use dungeon_content::dump;
use dungeon_tests::*;
use serde_json::json;

use super::*;
use crate::dumped_actor;

/// Twelve tiles of 8×8, with a margin of 2 and a spacing of 1.
pub(super) const SHEET: &str = r#"name="sheet" tilewidth="8" tileheight="8" margin="2" spacing="1" tilecount="12" columns="4"><image source="art/sheet.png" width="39" height="30"/>"#;

pub(crate) fn with_art() -> Sandbox {
    let sandbox = Sandbox::default();
    sandbox.write("art/sheet.png", png(noise(39, 30, 1, true)));
    sandbox.write("art/solid.png", png(noise(16, 16, 2, false)));
    sandbox.write("art/tree.png", png(noise(13, 21, 3, true)));
    sandbox.write(
        "art/sheet.tsx",
        format!("<tileset {}</tileset>", SHEET.replace("art/", "")),
    );
    sandbox
}

/// 6×5 cells from `first` to `last`, some empty, in all eight flips.
fn gids(seed: u64, first: u32, last: u32) -> Vec<u32> {
    let mut dice = Dice::new(seed);
    (0..30)
        .map(|index| {
            if dice.below(5) == 0 {
                0
            } else {
                (first + dice.below((last - first + 1) as usize) as u32) | ((index % 8) << 29)
            }
        })
        .collect()
}

fn csv(gids: &[u32]) -> String {
    gids.iter()
        .map(u32::to_string)
        .collect::<Vec<_>>()
        .join(",")
}

fn packed(gids: &[u32], compression: &str) -> String {
    let bytes: Vec<_> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&bytes).unwrap();
    base64::prelude::BASE64_STANDARD.encode(match compression {
        "zlib" => zlib(&bytes),
        "gzip" => gzip.finish().unwrap(),
        "zstd" => zstd::encode_all(&bytes[..], 1).unwrap(),
        _ => bytes,
    })
}

pub(super) fn layer(attributes: &str, gids: &[u32]) -> String {
    format!(
        "<layer name=\"L\" width=\"6\" height=\"5\" {attributes}><data encoding=\"csv\">{}</data></layer>\n",
        csv(gids)
    )
}

pub(super) fn map(attributes: &str, body: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<map version=\"1.8\" orientation=\"orthogonal\" width=\"6\" height=\"5\" tilewidth=\"8\" tileheight=\"8\" {attributes}>\n{body}</map>"
    )
}

pub(crate) fn plain_map() -> String {
    map(
        "",
        &format!(
            "<tileset firstgid=\"1\" source=\"art/sheet.tsx\"/>\n{}",
            layer("", &gids(1, 1, 12))
        ),
    )
}

#[cfg(target_os = "linux")]
pub(super) fn tiled_draws(sandbox: &Sandbox, file: &str) -> RgbaImage {
    let mut command = assert_cmd::Command::new("tmxrasterizer");
    Outcome::of(
        command
            .current_dir(sandbox.path(""))
            .env("QT_QPA_PLATFORM", "offscreen")
            .args(["--no-smoothing", file, "theirs.png"]),
    )
    .succeeded();
    picture(sandbox, "theirs.png")
}

/// Each is a file, and what must be warned of.
pub(super) fn cases() -> Vec<(&'static str, String, &'static str)> {
    let sheet = format!("<tileset firstgid=\"1\" {SHEET}</tileset>\n");
    let cells = gids(1, 1, 12);
    let solid = "<tileset firstgid=\"20\" name=\"solid\" tilewidth=\"8\" tileheight=\"8\" tilecount=\"4\" columns=\"2\"><image source=\"art/solid.png\" width=\"16\" height=\"16\"/></tileset>";
    let key = noise(16, 16, 2, false).get_pixel(3, 3).0;
    let keyed = solid.replace(
        "<image ",
        &format!(
            "<image trans=\"{:02x}{:02x}{:02x}\" ",
            key[0], key[1], key[2]
        ),
    );
    let trees = |inside: &str| {
        format!(
            "<tileset firstgid=\"30\" name=\"trees\" tilewidth=\"13\" tileheight=\"21\" tilecount=\"1\" columns=\"0\">{inside}<tile id=\"2\"><image source=\"art/tree.png\" width=\"13\" height=\"21\"/></tile></tileset>"
        )
    };
    let data = |data: String| {
        map(
            "",
            &format!("{sheet}<layer name=\"L\" width=\"6\" height=\"5\">{data}</layer>"),
        )
    };
    let base64 = |compression| {
        data(format!(
            "<data encoding=\"base64\" compression=\"{compression}\">\n {}\n</data>",
            packed(&cells, compression)
        ))
    };
    let chunk = |x, y| {
        format!(
            "<chunk x=\"{x}\" y=\"{y}\" width=\"16\" height=\"16\">{}</chunk>",
            csv(&cells.repeat(9)[..256])
        )
    };
    let animated = sheet.replace(
        "</tileset>",
        "<tile id=\"0\"><animation><frame tileid=\"5\" duration=\"200\"/><frame tileid=\"0\" duration=\"400\"/></animation></tile></tileset>",
    );
    let ground = layer("", &[20, 21, 22, 23, 20].repeat(6));
    let both = format!("{sheet}{solid}");
    let tmj = json!({"type": "map", "orientation": "orthogonal", "width": 6, "height": 5, "tilewidth": 8, "tileheight": 8, "layers": [
        {"type": "tilelayer", "name": "A", "width": 6, "height": 5, "opacity": 1, "visible": true, "data": gids(4, 20, 23)},
        {"type": "group", "name": "G", "opacity": 1, "visible": true, "offsetx": 3, "layers": [
            {"type": "tilelayer", "name": "B", "width": 6, "height": 5, "opacity": 1, "visible": true, "encoding": "base64", "compression": "zlib", "data": packed(&cells, "zlib")}]}],
        "tilesets": [{"firstgid": 1, "source": "art/sheet.tsx"},
            {"firstgid": 20, "name": "solid", "tilewidth": 8, "tileheight": 8, "tilecount": 4, "columns": 2, "image": "art/solid.png", "imagewidth": 16, "imageheight": 16}]});
    vec![
        ("external.tmx", plain_map(), ""),
        (
            "xml.tmx",
            data(format!(
                "<data>{}</data>",
                cells
                    .iter()
                    .map(|gid| format!("<tile gid=\"{gid}\"/>"))
                    .collect::<String>()
            )),
            "",
        ),
        (
            "base64.tmx",
            base64("").replace(" compression=\"\"", ""),
            "",
        ),
        ("zlib.tmx", base64("zlib"), ""),
        ("gzip.tmx", base64("gzip"), ""),
        ("zstd.tmx", base64("zstd"), ""),
        (
            "infinite.tmx",
            data(format!(
                "<data encoding=\"csv\">{}{}</data>",
                chunk(-32, -16),
                chunk(0, 0)
            ))
            .replace("<map ", "<map infinite=\"1\" "),
            "its cell -32, -16 becomes 0, 0",
        ),
        (
            "keyed.tmx",
            map(
                "",
                &format!(
                    "{sheet}{keyed}{}{}",
                    layer("", &cells),
                    layer("", &gids(2, 20, 23))
                ),
            ),
            "",
        ),
        (
            "groups.tmx",
            map(
                "",
                &format!(
                    "{both}{ground}<group offsetx=\"3\" offsety=\"-2\">{}<group visible=\"0\">{ground}</group></group>",
                    layer("offsetx=\"-8\"", &cells)
                ),
            ),
            "",
        ),
        (
            "opacity.tmx",
            map(
                "",
                &format!(
                    "{both}{ground}<group opacity=\"0.5\">{}</group>",
                    layer("opacity=\"0.6\"", &cells)
                ),
            ),
            "",
        ),
        (
            "animated.tmx",
            map("", &format!("{animated}{}", layer("", &cells))),
            "last unequally",
        ),
        (
            "large.tmx",
            map("", &format!("{}{}", trees(""), layer("", &gids(3, 32, 32)))),
            "",
        ),
        (
            "upward.tmx",
            map(
                "renderorder=\"left-up\"",
                &format!("{}{}", trees(""), layer("", &gids(3, 32, 32))),
            ),
            "cut into cells",
        ),
        (
            "shifted.tmx",
            map(
                "",
                &format!(
                    "{}{}",
                    trees("<tileoffset x=\"-3\" y=\"5\"/>"),
                    layer("", &gids(3, 32, 32))
                ),
            ),
            "cut into cells",
        ),
        (
            "backdrop.tmx",
            map(
                "",
                "<imagelayer name=\"sky\" offsetx=\"5\"><image source=\"art/tree.png\" width=\"13\" height=\"21\"/></imagelayer>",
            ),
            "The image layer sky",
        ),
        ("json.tmj", tmj.to_string(), ""),
    ]
}

#[test]
#[cfg(target_os = "linux")]
fn imports_are_drawn_as_tiled_draws_them() {
    let sandbox = with_art();
    for (file, text, warning) in cases() {
        sandbox.write(file, text);
        assert!(
            sandbox
                .dungeon(&format!("import {file} game"))
                .succeeded()
                .stderr
                .contains(warning),
            "{file}"
        );
        let ours = rendered(
            &sandbox,
            &format!("game --no-actors --map {}", &file[..file.len() - 4]),
        );
        assert_alike(&ours, &tiled_draws(&sandbox, file), 0, file);
    }
    sandbox.dungeon("check game").succeeded();
}

pub(super) fn with_objects() -> String {
    let tiles = "<tile id=\"1\"><properties><property name=\"collides\" type=\"bool\" value=\"true\"/><property name=\"depth\" type=\"float\" value=\"1234567.25\"/></properties></tile>\
        <tile id=\"2\"><animation><frame tileid=\"2\" duration=\"200\"/><frame tileid=\"3\" duration=\"200\"/></animation></tile>";
    let objects = r#"<objectgroup name="things">
        <object id="1" name="player" x="8" y="8"/>
        <object id="2" template="art/rat.tx" x="32" y="40"><properties><property name="hunts" type="object" value="1"/><property name="x" value="marks"/></properties></object>
        <object id="3" type="Zone" x="0" y="16" width="24" height="16" visible="0"><properties><property name="Portal" value='{"Map": "cave", "X": 1, "Y": 1}'/></properties></object>
        <object id="4" name="walk" x="4" y="4" rotation="9"><polyline points="0,0 16,0"/></object></objectgroup>"#;
    map(
        "",
        &format!(
            "<tileset firstgid=\"1\" {SHEET}{tiles}</tileset>{}{objects}",
            layer("", &[1, 1, 1, 2, 3, 1].repeat(5))
        ),
    )
}

pub(super) const TEMPLATE: &str = r#"<template><tileset firstgid="1" source="sheet.tsx"/><object name="Rat" gid="5" width="8" height="8"><properties><property name="hp" type="int" value="3"/></properties></object></template>"#;

#[test]
fn objects_become_actors_and_the_map_can_be_walked() {
    let sandbox = with_art();
    sandbox.write("cave.tmx", with_objects());
    sandbox.write("art/rat.tx", TEMPLATE);
    let said = sandbox
        .dungeon("import cave.tmx slot:new")
        .succeeded()
        .stderr;
    assert!(
        said.contains("become their actors' Paths (things)")
            && said.contains("kept as \"Imported x\""),
        "{said}"
    );
    let game = sandbox.open("guest", "slot:new");
    assert_eq!(
        crate::problems(&game)
            .iter()
            .filter(|problem| problem.contains("error"))
            .count(),
        0
    );
    for (_, own) in game
        .content()
        .actors()
        .filter(|(_, own)| own.place().is_some())
    {
        let id = &dumped_actor(game.content(), own.unique_name())["Id"];
        assert_eq!(*id, format!("cave/{}", own.unique_name()));
    }
    let values = |actor: &str, names: &[&str]| {
        names
            .iter()
            .map(|name| dumped_actor(game.content(), actor)[name].clone())
            .collect::<serde_json::Value>()
    };
    assert_eq!(
        values("Rat", &["X", "Y", "HP", "hunts", "Imported x", "Sprite"]),
        json!([4, 4, 3, "player", "marks", ["sheet-04.csv"]])
    );
    assert_eq!(
        values(
            "Zone",
            &["Type", "Y", "Width", "Height", "Hidden", "Portal"]
        ),
        json!(["Zone", 2, 3, 2, true, {"Map": "cave", "X": 1, "Y": 1}])
    );
    assert_eq!(
        values("walk", &["Path"]),
        json!([[{"X": 0, "Y": 0}, {"X": 2, "Y": 0}]])
    );
    let tiles = &dump(game.content())["tiles"];
    assert_eq!(
        (
            tiles["sheet-01"]["depth"].to_string(),
            tiles["sheet-02"]["Frames"].as_array().unwrap().len()
        ),
        ("1234567.25".to_owned(), 2)
    );
    assert_eq!(
        play(&game, "move right 4").unwrap().position(),
        at(2, 1),
        "the tile that collides blocks"
    );

    let again = sandbox.dungeon("import cave.tmx slot:new").succeeded();
    assert_eq!(
        (
            again.stdout.trim(),
            sandbox.open("guest", "slot:new").content().images().len()
        ),
        ("cave 2", game.content().images().len())
    );
}

#[test]
#[cfg(target_os = "linux")]
fn tiled_draws_an_export_as_we_do_and_it_comes_back_the_same() {
    let sandbox = Sandbox::default();
    for (game, map) in [
        ("sample:catacombs", "Crypt"),
        ("sample:catacombs", "Sanctum"),
    ] {
        sandbox
            .dungeon(&format!("export {game} --map {map} -o {map}.tmx"))
            .succeeded();
        // The sample's shadows are translucent, and Tiled rounds once for each layer.
        assert_alike(
            &rendered(&sandbox, &format!("{game} --map {map}")),
            &tiled_draws(&sandbox, &format!("{map}.tmx")),
            1,
            map,
        );
        sandbox
            .dungeon(&format!("import {map}.tmx back"))
            .succeeded();
        assert_alike(
            &rendered(&sandbox, &format!("back --map {map}")),
            &rendered(&sandbox, &format!("{game} --map {map}")),
            0,
            map,
        );
    }
    assert_eq!(
        dump(sandbox.open("guest", "back").content())["tiles"]["pillar"]["Blocking"],
        true
    );
}
