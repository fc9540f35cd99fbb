//! From other programs' pixels to our cells.

use super::ImportResult;
use super::importer::{ImportedTile, Importer, with_suffix};
use crate::{Area, Flips, Image, Position, Size, Surface, Transform, limits};

/// Cuts a number down to whole cells or pixels, small enough for any sum of a few.
pub(super) fn whole(value: f64) -> i32 {
    value.clamp(-1e8, 1e8) as i32
}

/// The cells of a rectangle given in pixels, and whether it lies on the grid. A point is in one cell.
pub(super) fn cells_of([left, top, width, height]: [f64; 4], tile_size: u32) -> (Area, bool) {
    let side = f64::from(tile_size);
    let span = |start: f64, length: f64| {
        let count = whole((length / side).round()).clamp(1, limits::MAP_SIDE as i32);
        (
            whole(((start + length / 2.0) / side - f64::from(count - 1) / 2.0).floor()),
            count as u32,
        )
    };
    let ((x, columns), (y, rows)) = (span(left, width), span(top, height));
    (
        Area::new(Position::new(x, y), Size::new(columns, rows)),
        [left, top, width, height]
            .iter()
            .all(|pixels| pixels % side == 0.0),
    )
}

pub(super) fn flipped(image: &Image, flips: Flips) -> Image {
    let mut steps = Vec::new();
    if flips.diagonal {
        steps.extend([Transform::Turn, Transform::FlipHorizontally]);
    }
    if flips.horizontal {
        steps.push(Transform::FlipHorizontally);
    }
    if flips.vertical {
        steps.push(Transform::FlipVertically);
    }
    steps
        .into_iter()
        .fold(image.clone(), |image, step| image.transformed(step))
}

/// The cell of a pixel, and where in that it is.
pub(super) fn split(pixel: Position, tile_size: u32) -> (Position, Position) {
    let side = tile_size as i32;
    (
        Position::new(pixel.x.div_euclid(side), pixel.y.div_euclid(side)),
        Position::new(pixel.x.rem_euclid(side), pixel.y.rem_euclid(side)),
    )
}

/// Cuts a tile whose corner is `within` its cell. Its properties go to the piece at `home`.
pub(super) fn cut_tile(
    importer: &mut Importer<'_>,
    tile: &ImportedTile,
    tile_size: u32,
    within: Position,
    home: Position,
) -> ImportResult<Vec<(Position, ImportedTile)>> {
    let size = tile.size();
    let side = tile_size as i32;
    let mut pieces = Vec::new();
    let covered = Area::between(
        Position::ZERO,
        split(Area::new(within, size).last(), tile_size).0,
    );
    importer
        .count_pixels(covered.size.count() * (side * side) as u64 * tile.frames.len() as u64)?;
    for at in covered
        .positions()
        .chain((!covered.contains(home)).then_some(home))
    {
        let corner = Position::new(
            at.x.saturating_mul(side).clamp(-1 << 28, 1 << 28),
            at.y.saturating_mul(side).clamp(-1 << 28, 1 << 28),
        ) - within;
        let mut piece = tile.with_frames(|frame| {
            // Frames of different heights stand on one line.
            let raised = Position::new(0, (size.height - frame.size().height) as i32);
            Image::cut_from(
                frame,
                Area::new(corner - raised, Size::new(tile_size, tile_size)),
            )
        });
        if at != home {
            piece.properties.clear();
        }
        if !piece.is_blank() || !piece.properties.is_empty() {
            piece.name = with_suffix(&tile.name, &format!(" {}-{}", at.x, at.y)).to_string();
            pieces.push((at, piece));
        }
    }
    Ok(pieces)
}
