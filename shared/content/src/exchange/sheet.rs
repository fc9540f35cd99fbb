//! Images side by side in one picture.

use crate::{Color, Image, Position, Size, Surface};

/// The images in rows, about as wide as high, each at the bottom left of a cell that fits the largest. Gives the sheet
/// and the size of that cell.
pub fn sheet_of(images: &[&Image]) -> Result<(Image, Size), String> {
    let cell = images.iter().fold(Size::ONE, |most, image| {
        Size::new(
            most.width.max(image.size().width),
            most.height.max(image.size().height),
        )
    });
    let columns = columns_for(images.len());
    let size = Size::new(
        columns * cell.width,
        (images.len() as u32).div_ceil(columns).max(1) * cell.height,
    );
    if size.count() > crate::limits::GAME_PIXELS {
        return Err(format!(
            "the sheet would be {size}, and {} pixels is the most; choose fewer images",
            crate::limits::GAME_PIXELS
        ));
    }
    let mut sheet = Image::filled(size, Color::TRANSPARENT);
    for (index, image) in (0..).zip(images) {
        let corner = Position::new(
            (index % columns * cell.width) as i32,
            ((index / columns + 1) * cell.height - image.size().height) as i32,
        );
        for at in image.size().area().positions() {
            sheet.set(corner + at, image.get(at));
        }
    }
    Ok((sheet, cell))
}

pub(super) fn columns_for(count: usize) -> u32 {
    (count as f64).sqrt().ceil().max(1.0) as u32
}
