//! Files that are cut off, damaged, or larger than they look.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use base64::Engine;
use dungeon_content::exchange::{Import, ImportOptions};
use dungeon_content::{Content, Stored};
use dungeon_tests::*;

use super::tiled::{SHEET, TEMPLATE, cases, layer, map, plain_map, with_art, with_objects};
use super::*;

/// With a correct checksum, so that only its size is against it.
fn png_claiming(side: u32) -> Vec<u8> {
    let mut bytes = png(noise(1, 1, 0, false));
    bytes.splice(16..24, [side.to_be_bytes(), side.to_be_bytes()].concat());
    let mut sum = flate2::Crc::new();
    sum.update(&bytes[12..29]);
    bytes.splice(29..33, sum.sum().to_be_bytes());
    bytes
}

#[test]
fn each_is_refused_by_name_within_a_gibibyte_and_the_game_is_unchanged() {
    let (sandbox, plain) = (with_art(), plain_map());
    sandbox.put(
        &dungeon_slots::Location::Folder(sandbox.path("game")),
        "guest",
        two_rooms().files(),
    );
    sandbox.write(
        "art/loop.tx",
        "<template><object template=\"loop.tx\" gid=\"x\"/></template>",
    );
    sandbox.write(
        "art/long.tx",
        format!(
            "<template><object name=\"{}\"/></template>",
            "a".repeat(200_000)
        ),
    );
    let bomb = base64::prelude::BASE64_STANDARD
        .encode(zstd::encode_all(std::io::Read::take(std::io::repeat(0), 1 << 30), 1).unwrap());
    let data = |data: &str| {
        map(
            "",
            &format!("<tileset firstgid=\"1\" {SHEET}</tileset>\n<layer width=\"6\" height=\"5\">{data}</layer>"),
        )
        .into_bytes()
    };
    let far = format!(
        "<data encoding=\"csv\">{}</data>",
        [0, 9000]
            .map(|x| format!("<chunk x=\"{x}\" y=\"0\" width=\"1\" height=\"1\">1</chunk>"))
            .concat()
    );
    let mut wide = super::pictures::aseprite();
    wide[8..12].fill(255);
    let refusals: Vec<(&str, Vec<u8>, &str)> = vec![
        ("a.tmx", Vec::new(), "a.tmx: the file is empty"),
        (
            "a.tmx",
            png(noise(9, 9, 1, false)),
            "a.tmx:3: this is binary data",
        ),
        (
            "a.tmx",
            plain[..plain.len() - 30].into(),
            "the file is cut off",
        ),
        (
            "a.tmx",
            plain.replace("orthogonal", "isometric").into(),
            "a.tmx:2: the map is isometric",
        ),
        (
            "a.tmx",
            plain.replace("orthogonal", "hexagonal").into(),
            "the map is hexagonal",
        ),
        (
            "a.tmx",
            plain.replace("tileheight=\"8\"", "tileheight=\"4\"").into(),
            "its cells are 8×4 pixels",
        ),
        (
            "a.tmx",
            plain.replace("width=\"6\"", "width=\"2000000000\"").into(),
            "4096×4096",
        ),
        (
            "a.tmx",
            map("", &layer("", &[0; 30]).repeat(65)).into(),
            "64 layers at most",
        ),
        (
            "a.tmx",
            map("", &layer("", &[0; 30]).repeat(9))
                .replacen(
                    "width=\"6\" height=\"5\"",
                    "width=\"4096\" height=\"4096\"",
                    1,
                )
                .into(),
            "more than 134217728 cells",
        ),
        (
            "a.tmx",
            map("", &"<group>".repeat(100_000)).into(),
            "nested more than 64 deep",
        ),
        (
            "a.tmx",
            map(
                "",
                "<objectgroup><object template=\"art/loop.tx\"/></objectgroup>",
            )
            .into(),
            "not as Tiled writes it",
        ),
        (
            "a.tmx",
            data("<data encoding=\"csv\">1,2</data>"),
            "a.tmx:4: this layer cannot be read: it has fewer cells than its 6×5",
        ),
        (
            "a.tmx",
            data(&format!(
                "<data encoding=\"base64\" compression=\"zstd\">{bomb}</data>"
            )),
            "it has more cells than",
        ),
        (
            "a.tmx",
            String::from_utf8(data(&far))
                .unwrap()
                .replace("<map ", "<map infinite=\"1\" ")
                .into(),
            "the map is 9008×16",
        ),
        (
            "a.tmj",
            "{\n\"width\": 1,".into(),
            "a.tmj:2: the file is cut off",
        ),
        ("a.json", "{}".into(), "no map of Tiled's"),
        ("a.ldtk", "{\"levels\": []}".into(), "missing field `defs`"),
        (
            "a.ldtk",
            super::ldtk::project()[0]
                .to_string()
                .replace("\"externalRelPath\"", "\"x\"")
                .replace("24", "2000000000")
                .into(),
            "4096×4096",
        ),
        (
            "a.png",
            png_claiming(60_000),
            "a.png: the picture is 60000×60000",
        ),
        (
            "a.png",
            png(noise(9, 9, 1, false))[..99].into(),
            "the PNG is cut off",
        ),
        ("a.png", b"GIF89a....".into(), "this is a GIF picture"),
        ("a.aseprite", wide, "the picture is 65535×65535"),
        (
            "a.aseprite",
            super::pictures::aseprite()[..300].into(),
            "damaged or cut off",
        ),
        (
            "a.tmx",
            map(
                "",
                &format!(
                    "<objectgroup>{}</objectgroup>",
                    "<object template=\"art/long.tx\"/>".repeat(6000)
                ),
            )
            .into(),
            "could take more than 32 MiB",
        ),
        ("a.txt", "hello".into(), "only Tiled"),
        ("a.world", "{}".into(), "the world has no maps"),
        (
            "a.world",
            r#"{"patterns": [{"regexp": "("}]}"#.into(),
            "the pattern \"(\" cannot be read",
        ),
        (
            "a.world",
            r#"{"maps": [{"fileName": "gone.tmx"}]}"#.into(),
            "gone.tmx: there is no such file",
        ),
        (
            "a.tmx",
            map("", &layer("", &[1; 30])).into(),
            "tile 1 is in no tileset",
        ),
    ];
    for (file, bytes, words) in refusals {
        sandbox.write(file, bytes);
        let mut command = sandbox.command(&format!("import {file} game"));
        if cfg!(target_os = "linux") {
            command = std::process::Command::new("sh");
            command
                .current_dir(sandbox.path(""))
                .args([
                    "-c",
                    "ulimit -v 1048576; exec \"$0\" --home home import \"$1\" game",
                ])
                .arg(binary("dungeon"))
                .arg(file);
        }
        Outcome::of(&mut command.into()).refused(1, words);
    }
    assert_eq!(&files_of(&sandbox.path("game")), two_rooms().files());
}

#[test]
fn no_damage_makes_an_import_panic_or_give_a_game_that_does_not_read_back() {
    const NUMBERS: [&str; 9] = [
        "0",
        "-1",
        "255",
        "4097",
        "65535",
        "2147483647",
        "-2147483648",
        "4294967295",
        "1e308",
    ];
    let ([project, level], art) = (super::ldtk::project(), with_art());
    let names = [
        "art/sheet.png",
        "art/solid.png",
        "art/tree.png",
        "art/sheet.tsx",
    ];
    let mut files: HashMap<PathBuf, Vec<u8>> = names
        .map(|name| (name.into(), std::fs::read(art.path(name)).unwrap()))
        .into();
    files.extend([
        ("art/rat.tx".into(), TEMPLATE.into()),
        ("world/Cellar.ldtkl".into(), level.to_string().into()),
    ]);
    let mut originals: Vec<(&str, Vec<u8>)> = cases()
        .into_iter()
        .map(|(file, text, _)| (file, text.into()))
        .collect();
    originals.extend(
        [
            ("o.tmx", with_objects().into()),
            ("w.ldtk", project.to_string().into()),
            ("r.ldtk", super::ldtk_rules::project().to_string().into()),
            ("s.tmx", super::walls::shapes().into()),
            ("t.tmx", super::worlds::with_wang_set().into()),
            ("a.tmx", super::worlds::with_warps().into()),
            ("m.aseprite", super::pictures::tilemap()),
            ("i.aseprite", super::pictures::aseprite()),
            ("p.png", png(noise(4, 4, 1, true))),
        ]
        .into_iter()
        .cycle()
        .take(36),
    );
    let (mut dice, mut accepted) = (Dice::new(8), 0);
    for _ in 0..std::env::var("DUNGEON_DAMAGE_CASES").map_or(1500, |count| count.parse().unwrap()) {
        let (file, mut bytes) = dice.one_of(&originals);
        let place = dice.below(bytes.len());
        let digits = place
            + bytes[place..]
                .iter()
                .take_while(|byte| !byte.is_ascii_digit())
                .count();
        let number = digits
            ..digits
                + bytes[digits..]
                    .iter()
                    .take_while(|byte| byte.is_ascii_digit())
                    .count();
        match dice.below(6) {
            0 => bytes[place] = dice.one_of(&[0, 1, 127, 255]),
            1 => _ = bytes.drain(place..bytes.len().min(place + dice.below(40))),
            _ if file.ends_with("aseprite") => bytes[place] = dice.below(256) as u8,
            _ => _ = bytes.splice(number, dice.one_of(&NUMBERS).bytes()),
        }
        files.insert(file.into(), bytes);
        let fetch = |path: &Path| {
            files
                .get(path)
                .cloned()
                .ok_or_else(|| "there is no such file".to_owned())
        };
        if let Ok(import) = Import::read(
            &Content::default(),
            &[file.into()],
            &ImportOptions::default(),
            &fetch,
        ) {
            let blank = Stored::read(
                [(
                    dungeon_content::GamePath::new("game.json"),
                    b"{}".as_slice().into(),
                )]
                .into(),
            )
            .unwrap();
            let again = Stored::read(blank.write(&import.content).files().clone()).unwrap();
            assert_eq!(
                dungeon_content::dump(again.content()),
                dungeon_content::dump(&import.content),
                "{}",
                String::from_utf8_lossy(&files[Path::new(file)])
            );
            accepted += 1;
        }
    }
    assert!(accepted > 100, "only {accepted} got past the first checks");
}
