//! Imports, exports and the migration, on files that are made here.

mod bad_input;
mod cases;
mod ldtk;
mod ldtk_rules;
mod legacy;
mod pictures;
pub(crate) mod sheets;
pub(crate) mod tiled;
mod tolerance;
mod updates;
pub(crate) mod walls;
pub(crate) mod worlds;

use std::io::Write;

use dungeon_content::{Content, Document, EditError, Resolver, Transaction, Walls};
use dungeon_slots::{Edits, Location};
use dungeon_tests::*;
use image::{Rgba, RgbaImage};

/// No two pixels are alike, and with `has_holes` a fifth of them are transparent.
pub(crate) fn noise(width: u32, height: u32, seed: u64, has_holes: bool) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| {
        let [red, green, blue, hole, ..] = at(x as i32, y as i32).scrambled(seed).to_le_bytes();
        Rgba(if has_holes && hole < 50 {
            [0; 4]
        } else {
            [red, green, blue, 255]
        })
    })
}

pub(crate) fn png(picture: impl Into<image::DynamicImage>) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture
        .into()
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn picture(sandbox: &Sandbox, file: &str) -> RgbaImage {
    image::open(sandbox.path(file)).unwrap().into_rgba8()
}

fn rendered(sandbox: &Sandbox, arguments: &str) -> RgbaImage {
    sandbox
        .dungeon(&format!("render {arguments} -o ours.png"))
        .succeeded();
    picture(sandbox, "ours.png")
}

/// The size must be equal, and no channel may differ by more than `tolerance`.
#[track_caller]
fn assert_alike(ours: &RgbaImage, theirs: &RgbaImage, tolerance: u8, what: &str) {
    assert_eq!(ours.dimensions(), theirs.dimensions(), "{what}");
    let differs = |((_, _, a), b): &((u32, u32, &Rgba<u8>), &Rgba<u8>)| {
        a[3].max(b[3]) > 0 && a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > tolerance)
    };
    let wrong: Vec<_> = ours
        .enumerate_pixels()
        .zip(theirs.pixels())
        .filter(differs)
        .collect();
    assert!(
        wrong.is_empty(),
        "{what}: {} pixels differ, first {:?}",
        wrong.len(),
        wrong[0]
    );
}

/// Imports into the folder `game`, which must then have no errors, and gives what the command said.
#[track_caller]
fn import(sandbox: &Sandbox, arguments: &str) -> String {
    let said = sandbox
        .dungeon(&format!("import {arguments} game"))
        .succeeded()
        .stderr;
    sandbox.dungeon("check game").succeeded();
    said
}

fn content(sandbox: &Sandbox) -> Content {
    sandbox.open("guest", "game").content().clone()
}

/// Changes the game as a designer would.
fn edit(sandbox: &Sandbox, change: impl FnOnce(&mut Transaction<'_>) -> Result<(), EditError>) {
    let game = sandbox.open("guest", "game");
    let mut document = Document::new(game.content().clone());
    document.edit("", change).unwrap();
    let edits = Edits::between(game.files(), game.write(document.content()).files());
    Location::Folder(sandbox.path("game"))
        .save(&sandbox.store("guest"), &edits)
        .unwrap();
}

/// A row of `#` and `.` for each row of a map, with spaces between.
pub(crate) fn walls_of(content: &Content, map: &str) -> String {
    let map = content.maps().get(map).unwrap();
    let walls = Walls::of(map, &Resolver::new(content));
    let row = |y| {
        (0..map.size().width as i32)
            .map(|x| if walls.contain(at(x, y)) { '#' } else { '.' })
            .collect::<String>()
    };
    (0..map.size().height as i32)
        .map(row)
        .collect::<Vec<_>>()
        .join(" ")
}

fn actor_names(content: &Content) -> Vec<&str> {
    content.actors().map(|(_, own)| own.unique_name()).collect()
}
