//! PNG and Aseprite files.

use dungeon_content::{Surface, dump};
use dungeon_tests::*;
use image::{DynamicImage, imageops};
use serde_json::json;

use super::*;

#[test]
fn a_png_of_any_colour_type_or_a_folder_of_them_comes_in_and_goes_out() {
    let (sandbox, art) = (Sandbox::default(), DynamicImage::from(noise(5, 3, 1, true)));
    let kinds: [DynamicImage; 6] = [
        art.to_luma8().into(),
        art.to_luma_alpha8().into(),
        art.to_rgb8().into(),
        art.to_rgb16().into(),
        art.to_rgba16().into(),
        art.clone(),
    ];
    for (index, kind) in kinds.iter().enumerate() {
        sandbox.write(&format!("art/orb_{}.png", index + 1), png(kind.clone()));
    }
    assert!(
        sandbox
            .dungeon("import art game")
            .succeeded()
            .stderr
            .contains("6 images")
    );
    for (index, kind) in kinds.iter().enumerate() {
        sandbox
            .dungeon(&format!("export game --image orb_{} -o out.png", index + 1))
            .succeeded();
        assert_alike(
            &picture(&sandbox, "out.png"),
            &kind.to_rgba8(),
            0,
            "an image",
        );
    }
    sandbox
        .dungeon("export game --sheet orb -o out.png")
        .succeeded();
    assert_alike(
        &imageops::crop_imm(&picture(&sandbox, "out.png"), 10, 3, 5, 3).to_image(),
        &art.to_rgba8(),
        0,
        "the sheet's last",
    );
    assert!(
        sandbox
            .dungeon("import art/orb_1.png game --name orb_2")
            .succeeded()
            .stderr
            .contains("this one is named orb_2 2")
    );
    sandbox
        .dungeon("export game --image orb_1 -o out.tmx")
        .refused(1, "should end in .png");
}

#[test]
fn a_sheet_is_cut_with_blanks_and_duplicates_left_out() {
    let (sandbox, mut sheet) = (Sandbox::default(), RgbaImage::new(300, 9));
    for (column, seed) in &[(0, 1), (1, 2), (3, 1)] {
        imageops::replace(&mut sheet, &noise(4, 6, *seed, false), 3 + column * 6, 3);
    }
    sandbox.write("s.png", png(sheet));
    sandbox
        .dungeon("import s.png game")
        .refused(1, "give a grid to cut it by");
    assert!(!sandbox.path("game").exists());
    assert!(
        sandbox
            .dungeon("import s.png game --grid 4x6 --margin 3 --spacing 2")
            .succeeded()
            .stderr
            .contains("2 images and 1 palette (1 duplicate merged)")
    );
    sandbox
        .dungeon("export game --image s-01 -o out.png")
        .succeeded();
    assert_eq!(picture(&sandbox, "out.png"), noise(4, 6, 2, false));
}

fn words(values: &[u16]) -> Vec<u8> {
    values
        .iter()
        .flat_map(|value| value.to_le_bytes())
        .collect()
}

fn sized(kind: u16, body: &[u8]) -> Vec<u8> {
    [
        &(body.len() as u32 + 6).to_le_bytes()[..],
        &words(&[kind]),
        body,
    ]
    .concat()
}

/// 2×1 pixels in four frames, whose red counts them. The last three are the ping-pong tag `walk`. A green layer is in a
/// hidden group.
pub(super) fn aseprite() -> Vec<u8> {
    let text = |text: &str| [&words(&[text.len() as u16])[..], text.as_bytes()].concat();
    let layer = |flags, kind, level, name| {
        sized(
            0x2004,
            &[words(&[flags, kind, level, 0, 0, 0, 255, 0]), text(name)].concat(),
        )
    };
    let cel = |layer, x, pixel: [u8; 4]| {
        sized(
            0x2005,
            &[
                &words(&[layer, x, 0])[..],
                &[255],
                &words(&[2, 0]),
                &[0; 5],
                &words(&[1, 1]),
                &zlib(&pixel),
            ]
            .concat(),
        )
    };
    let tags = sized(
        0x2018,
        &[
            &words(&[1, 0, 0, 0, 0, 1, 3])[..],
            &[2],
            &[0; 12],
            &text("walk"),
        ]
        .concat(),
    );
    let frame = |number: u8| {
        let mut chunks = if number == 1 {
            vec![
                layer(1, 0, 0, "body"),
                layer(0, 1, 0, "notes"),
                layer(1, 0, 1, "guide"),
                tags.clone(),
            ]
        } else {
            Vec::new()
        };
        chunks.extend([cel(0, 1, [number, 0, 0, 255]), cel(2, 0, [0, 255, 0, 255])]);
        sized(
            0xF1FA,
            &[
                words(&[chunks.len() as u16, 200, 0, chunks.len() as u16, 0]),
                chunks.concat(),
            ]
            .concat(),
        )
    };
    let mut header = words(&[4, 2, 1, 32, 1, 0]);
    header.resize(122, 0);
    sized(
        0xA5E0,
        &[header, (1..=4).flat_map(frame).collect()].concat(),
    )
}

/// One tile of 2×2 pixels with a red top right corner, three times in a row: plain, flipped across, and flipped down.
pub(super) fn tilemap() -> Vec<u8> {
    let numbers = |values: &[u32]| {
        values
            .iter()
            .flat_map(|value| value.to_le_bytes())
            .collect::<Vec<_>>()
    };
    let [across, down] = [1 << 29, 1 << 30];
    let pixels = zlib(&numbers(&[0, 0, 0, 0, 0, 0xFF00_00FF, 0, 0]));
    let tileset = [
        numbers(&[0, 6, 2]),
        words(&[2, 2, 1]),
        vec![0; 14],
        words(&[0]),
        numbers(&[pixels.len() as u32]),
        pixels,
    ];
    let layer = [words(&[1, 2, 0, 0, 0, 0, 255, 0, 0]), numbers(&[0])];
    let masks = numbers(&[across - 1, across, down, 1 << 31]);
    let cel = [
        words(&[0, 0, 0]),
        vec![255],
        words(&[3, 0]),
        vec![0; 5],
        words(&[3, 1, 32]),
        masks,
        vec![0; 10],
        zlib(&numbers(&[1, 1 | across, 1 | down])),
    ];
    let chunks = [
        sized(0x2023, &tileset.concat()),
        sized(0x2004, &layer.concat()),
        sized(0x2005, &cel.concat()),
    ];
    let mut header = words(&[1, 6, 2, 32, 1, 0]);
    header.resize(122, 0);
    sized(
        0xA5E0,
        &[
            header,
            sized(
                0xF1FA,
                &[words(&[3, 100, 0, 3, 0]), chunks.concat()].concat(),
            ),
        ]
        .concat(),
    )
}

#[test]
fn an_aseprite_tilemap_is_drawn_with_its_flips() {
    let sandbox = Sandbox::default();
    sandbox.write("row.aseprite", tilemap());
    import(&sandbox, "row.aseprite");
    let image = content(&sandbox).image("row").unwrap().clone();
    let red: Vec<_> = image
        .size()
        .area()
        .positions()
        .filter(|at| image.get(*at).0 == [255, 0, 0, 255])
        .collect();
    assert_eq!(red, [at(1, 0), at(2, 0), at(5, 1)]);
}

#[test]
fn aseprite_frames_and_tags_become_animations() {
    let sandbox = Sandbox::default();
    sandbox.write("imp.aseprite", aseprite());
    assert!(
        sandbox
            .dungeon("import imp.aseprite game")
            .succeeded()
            .stderr
            .contains("hidden layers of imp are left out: guide")
    );
    let game = sandbox.open("guest", "game");
    let pixels = |name: &str| {
        [0, 1]
            .map(|x| {
                game.content()
                    .image(name)
                    .unwrap()
                    .get(at(x, 0))
                    .to_string()
            })
            .join(" ")
    };
    assert_eq!(
        ["imp", "imp walk_1", "imp walk_3", "imp walk_4"].map(pixels),
        [". #010000", ". #020000", ". #040000", ". #030000"]
    );
    assert_eq!(
        dump(game.content())["tiles"]["imp walk"]["Frames"],
        json!([
            "imp walk_1.csv",
            "imp walk_2.csv",
            "imp walk_3.csv",
            "imp walk_4.csv"
        ])
    );
}

#[test]
fn a_png_of_several_bands_reads_back_even_if_nothing_in_it_repeats() {
    let picture = noise(1031, 1100, 3, false);
    let file =
        dungeon_content::exchange::encode_png(dungeon_content::Size::new(1031, 1100), &picture)
            .unwrap();
    assert!(image::load_from_memory(&file).unwrap().into_rgba8() == picture);
}
