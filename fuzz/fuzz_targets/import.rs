//! Any bytes as a file to import. What they start with says which kind, so real files serve as seeds.

#![no_main]

use std::path::Path;

use dungeon_content::exchange::{Import, ImportOptions};
use dungeon_content::{Color, Content, Image, Size};

const TILESET: &str =
    r#"<tileset name="s" tilewidth="8" tileheight="8"><image source="s.png"/></tileset>"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let name = match bytes {
        [0x89, ..] => "input.png",
        [_, _, _, _, 0xE0, 0xA5, ..] => "input.aseprite",
        _ if bytes.windows(6).any(|word| word == b"\"defs\"") => "input.ldtk",
        _ => "input.tmx",
    };
    let fetch = |path: &Path| match path.extension().and_then(|extension| extension.to_str()) {
        _ if path == Path::new(name) => Ok(bytes.to_vec()),
        Some("png") => Image::from_fn(Size::new(39, 30), |at| {
            Color([at.x as u8, at.y as u8, 0, 255])
        })
        .to_png(),
        Some("tsx") => Ok(TILESET.into()),
        _ => Ok(bytes.to_vec()),
    };
    let _ = Import::read(
        &Content::default(),
        &[name.into()],
        &ImportOptions::default(),
        &fetch,
    );
});
