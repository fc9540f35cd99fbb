//! The asset conversions.

use dungeon_slots::ink;
use dungeon_tests::*;

const RED_BLUE: &str = "#FF0000;#0000FF";

fn convert(request: &str) -> Result<Vec<u8>, String> {
    let game = two_rooms_with(&[
        ("tiles/pair.csv", RED_BLUE),
        ("tiles/fire_1.csv", "#FF0000"),
        ("tiles/fire_2.csv", "#00FF00"),
        ("tiles/fire_10.csv", "#0000FF"),
        (
            "tiles.json",
            r#"{"water": {"Frames": ["fire_10", "pair"]}}"#,
        ),
        ("rows.json", r##"[["#FF0000", "."]]"##),
        (
            "frames.json",
            r##"[[["#FF0000"]], [["#00FF00"], ["#0000FF"]]]"##,
        ),
        ("words.csv", "Name,Text\r\n\"a, b\",'=1+1\r\n"),
    ]);
    ink(game.files(), request)
        .map(Vec::from)
        .map_err(|error| error.to_string())
}

/// A letter for each pixel, and `/` between rows.
fn picture(request: &str) -> String {
    let image = image::load_from_memory(&convert(request).unwrap())
        .unwrap()
        .into_rgba8();
    let letter = |pixel: &image::Rgba<u8>| {
        pixel
            .0
            .iter()
            .position(|part| *part == 255)
            .map_or('.', |index| ['r', 'g', 'b'][index])
    };
    image
        .rows()
        .map(|row| row.map(letter).collect::<String>())
        .collect::<Vec<_>>()
        .join("/")
}

#[test]
fn a_csv_is_json_unless_a_flag_says_otherwise() {
    for (request, text) in [
        ("tiles/pair.csv", r##"[["#FF0000","#0000FF"]]"##),
        (
            "assets/TILES/pair.csv?png=0&unknown=1",
            r##"[["#FF0000","#0000FF"]]"##,
        ),
        ("words.csv", r#"[["Name","Text"],["a, b","=1+1"]]"#),
        ("tiles/pair.csv?raw", RED_BLUE),
        ("tiles/pair.csv?plain=1", RED_BLUE),
        ("rows.json", r##"[["#FF0000", "."]]"##),
    ] {
        assert_eq!(
            String::from_utf8(convert(request).unwrap()).unwrap(),
            text,
            "{request}"
        );
    }
}

#[test]
fn a_picture_is_shaped_by_frame_size_and_style() {
    for (request, pixels) in [
        ("tiles/pair.csv?png", "rb"),
        ("tiles/pair.csv?png&w=4", "rrbb/rrbb"),
        ("tiles/pair.csv?png&h=2", "rrbb/rrbb"),
        ("tiles/pair.csv?png&w=4&h=4", "..../rrbb/rrbb/...."),
        ("tiles/pair.csv?png&w=2&h=3&style=stretch", "rb/rb/rb"),
        ("tiles/fire_1.csv?png&w=3&h=1&style=contain", ".r."),
        ("tiles/fire_1.csv?png&w=3&h=1&style=cover", "rrr"),
        ("frames.json?png&frame=1&w=2&h=2&style=cover", "gg/bb"),
        ("tiles/fire_2.csv?png", "g"),
        ("tiles/fire_2.csv?png&frame=0", "r"),
        ("tiles/fire.csv?png&frame=2", "b"),
        ("tiles/water.csv?png&frame=1", "rb"),
        ("tiles/pair.csv?png&frame=0", "b"),
        ("rows.json?png=1&frame=0", "r."),
        ("frames.json?png", "r"),
    ] {
        assert_eq!(picture(request), pixels, "{request}");
    }
}

#[test]
fn a_request_that_makes_no_sense_is_refused_by_name() {
    for (request, words) in [
        (
            "tiles/pair.csv?png&w=0",
            "w takes a whole number from 1 to 2048",
        ),
        ("tiles/pair.csv?png&h=2049", "h takes"),
        ("tiles/pair.csv?png&h=2048", "would be 4096×2048"),
        ("tiles/pair.csv?png&style=tile", "cover, contain or stretch"),
        ("tiles/fire_1.csv?png&frame=3", "its frames are 0 to 2"),
        ("tiles/fire_7.csv?png", "there is no asset"),
        ("actor.json?png", "is not rows of colours"),
        ("words.csv?png", "is not a colour"),
        ("playtests/win.play?png", "cannot be made a picture"),
        ("../home.json", "there is no asset"),
    ] {
        let refusal = convert(request).unwrap_err();
        assert!(refusal.contains(words), "{request}: {refusal}");
    }
}
