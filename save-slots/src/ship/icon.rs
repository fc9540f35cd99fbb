//! A game's icon, in the forms that pages and desktops take.

use std::io;

use dungeon_content::Content;
use image::codecs::ico::{IcoEncoder, IcoFrame};
use image::{ExtendedColorType, ImageFormat, imageops};

/// The icon of a game that has none of its own.
const DEFAULT_ICON: &[u8] = include_bytes!("../../../packaging/dungeon.png");

fn rgba(content: &Content, side: u32) -> io::Result<Vec<u8>> {
    if let Some(icon) = content.icon() {
        return Ok(icon.as_icon(side).to_rgba());
    }
    let own = image::load_from_memory_with_format(DEFAULT_ICON, ImageFormat::Png)
        .map_err(io::Error::other)?;
    Ok(imageops::resize(&own.into_rgba8(), side, side, imageops::Nearest).into_raw())
}

pub(super) fn png(content: &Content, side: u32) -> io::Result<Vec<u8>> {
    let size = dungeon_content::Size::new(side, side);
    dungeon_content::exchange::encode_png(size, &rgba(content, side)?).map_err(io::Error::other)
}

pub(super) fn ico(content: &Content) -> io::Result<Vec<u8>> {
    let mut frames = Vec::new();
    for side in [256, 64, 48, 32, 16] {
        frames.push(
            IcoFrame::with_encoded(png(content, side)?, side, side, ExtendedColorType::Rgba8)
                .map_err(io::Error::other)?,
        );
    }
    let mut bytes = Vec::new();
    IcoEncoder::new(&mut bytes)
        .encode_images(&frames)
        .map_err(io::Error::other)?;
    Ok(bytes)
}

/// An icon file for macOS. It holds one picture of 512 pixels, which is the kind `ic09`. Each length counts its own
/// header.
pub(super) fn icns(content: &Content) -> io::Result<Vec<u8>> {
    let png = png(content, 512)?;
    let length = |header: u32| (png.len() as u32 + header).to_be_bytes();
    Ok([b"icns", &length(16), b"ic09", &length(8), png.as_slice()].concat())
}
