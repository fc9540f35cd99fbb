//! An image as a PNG of any size. Each pixel is the nearest of the image's, so the art stays crisp.

use dungeon_content::{Color, Image, Position, Size, Surface, limits};
use image::ImageEncoder;

use super::query::{LONGEST_SIDE, Query, Style};
use super::{InkError, unfit};

pub(super) fn from_rows(rows: &[Vec<String>]) -> Result<Image, String> {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let side = limits::IMAGE_SIDE as usize;
    if width == 0 || width > side || rows.len() > side {
        return Err(format!("an image is from 1×1 to {side}×{side}"));
    }
    let mut image = Image::filled(
        Size::new(width as u32, rows.len() as u32),
        Color::TRANSPARENT,
    );
    for (y, row) in rows.iter().enumerate() {
        for (x, cell) in row.iter().enumerate() {
            let color = cell
                .parse()
                .map_err(|cause| format!("row {}, column {}: {cause}", y + 1, x + 1))?;
            image.set(Position::new(x as i32, y as i32), color);
        }
    }
    Ok(image)
}

pub(super) fn png(image: &Image, query: &Query) -> Result<Vec<u8>, InkError> {
    let own = image.size();
    let in_proportion =
        |side: u32, this: u32, other: u32| ((side * other + this / 2) / this).max(1);
    let size = match (query.width, query.height) {
        (Some(width), Some(height)) => Size::new(width, height),
        (Some(width), None) => Size::new(width, in_proportion(width, own.width, own.height)),
        (None, Some(height)) => Size::new(in_proportion(height, own.height, own.width), height),
        (None, None) => own,
    };
    if size.width.max(size.height) > LONGEST_SIDE {
        return Err(unfit(format!(
            "the picture would be {size}, and a side has {LONGEST_SIDE} pixels at most"
        )));
    }
    let [across, down] = [(size.width, own.width), (size.height, own.height)]
        .map(|(side, own)| f64::from(side) / f64::from(own));
    let [across, down] = match query.style {
        Style::Contain if query.width.and(query.height).is_some() => [across.min(down); 2],
        Style::Cover => [across.max(down); 2],
        Style::Contain | Style::Stretch => [across, down],
    };
    let source = |at: i32, side: u32, own: u32, scale: f64| {
        ((f64::from(at) + 0.5 - f64::from(side) / 2.0) / scale + f64::from(own) / 2.0).floor()
            as i32
    };
    let pixel = |at: Position| {
        image
            .get(Position::new(
                source(at.x, size.width, own.width, across),
                source(at.y, size.height, own.height, down),
            ))
            .0
    };
    let pixels: Vec<u8> = size.area().positions().flat_map(pixel).collect();
    let mut bytes = Vec::new();
    let encoder = image::codecs::png::PngEncoder::new(&mut bytes);
    encoder
        .write_image(
            &pixels,
            size.width,
            size.height,
            image::ExtendedColorType::Rgba8,
        )
        .map_err(unfit)?;
    Ok(bytes)
}
