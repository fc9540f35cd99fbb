//! Autotile blocks, whose quarter tiles are put together into a terrain's shapes.

use std::path::Path;

use super::ImportResult;
use super::importer::{ImportedTile, Importer, with_suffix};
use crate::property::{actor, tile};
use crate::{Area, Image, Joins, Name, Position, Size, Surface};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(ascii_case_insensitive)]
#[non_exhaustive]
pub enum Autotile {
    /// Floors: a sheet of 8 by 4 blocks, or one block.
    A2,
    /// Walls, which block: a sheet of 8 by 3 tops, each with its face below, or one top and its face.
    A4,
}

/// The height of a block, in tiles. Every block is 2 wide.
const FLOOR_ROWS: u32 = 3;
const FACE_ROWS: u32 = 2;

impl Autotile {
    /// The heights of the blocks that come again down a sheet.
    fn bands(self) -> &'static [u32] {
        match self {
            Self::A2 => &[FLOOR_ROWS],
            Self::A4 => &[FLOOR_ROWS, FACE_ROWS],
        }
    }

    /// The side of a tile, if the picture is a whole sheet or one column of one band.
    fn tile_side(self, picture: Size) -> Option<u32> {
        let band: u32 = self.bands().iter().sum();
        let whole = Size::new(16, if self == Self::A2 { 12 } else { 15 });
        let side = |tiles: Size| {
            Some(picture.width / tiles.width)
                .filter(|side| Size::new(tiles.width * side, tiles.height * side) == picture)
        };
        side(whole).or(side(Size::new(2, band)))
    }
}

/// Which quarter of a block makes one quarter of a cell. `corner` points from the cell's middle to that quarter.
fn quarter(joins: Joins, corner: Position, is_face: bool) -> Position {
    let is_side_open = !joins.joins(Position::new(corner.x, 0));
    let is_end_open = !joins.joins(Position::new(0, corner.y));
    if !is_face && !is_side_open && !is_end_open && !joins.joins(corner) {
        return Position::new(2 + i32::from(corner.x > 0), i32::from(corner.y > 0));
    }
    // In the bordered patch, an open side has the outer quarter, and a joined one the inner quarter across from it.
    let along = |sign: i32, is_open: bool| match (sign < 0, is_open) {
        (true, true) => 0,
        (true, false) => 2,
        (false, false) => 1,
        (false, true) => 3,
    };
    Position::new(
        along(corner.x, is_side_open),
        along(corner.y, is_end_open) + if is_face { 0 } else { 2 },
    )
}

fn shape(block: &Image, joins: Joins, is_face: bool) -> Image {
    let side = block.size().width / 2;
    let half = side as i32 / 2;
    Image::from_fn(Size::new(side, side), |at| {
        let corner = Position::new(at.x / half * 2 - 1, at.y / half * 2 - 1);
        let source = quarter(joins, corner, is_face);
        block.get(Position::new(
            source.x * half + at.x % half,
            source.y * half + at.y % half,
        ))
    })
}

/// Whether every corner between two joined sides is joined too. A face has only such shapes.
fn has_no_notch(joins: Joins) -> bool {
    joins == Joins::from_fn(|offset| offset.x != 0 && offset.y != 0 || joins.joins(offset))
}

pub(super) fn import(
    importer: &mut Importer<'_>,
    path: &Path,
    name: &Name,
    kind: Autotile,
    side: Option<u32>,
) -> ImportResult<()> {
    let sheet = importer.picture(path)?;
    let size = sheet.size();
    let Some(side) = side
        .or(kind.tile_side(size))
        .filter(|side| *side > 0 && side % 2 == 0 && *side <= crate::limits::IMAGE_SIDE)
    else {
        return Err(format!("the picture is {size}. An A2 sheet is 16×12 tiles and an A4 sheet 16×15, with tiles of an even side; for part of one, give the grid").into());
    };
    importer.compare_tile_size(Size::new(side, side));
    let (mut top, mut number) = (0, 0);
    for rows in kind.bands().iter().cycle() {
        if (top + rows) * side > size.height {
            break;
        }
        for column in 0..size.width / (2 * side) {
            let area = Area::new(
                Position::new((2 * column * side) as i32, (top * side) as i32),
                Size::new(2 * side, rows * side),
            );
            let block = ImportedTile::plain(String::new(), Image::cut_from(&sheet, area));
            number += 1;
            if !block.is_blank() {
                let part = match (kind, *rows) {
                    (Autotile::A2, _) => "",
                    (_, FACE_ROWS) => " face",
                    _ => " top",
                };
                add_terrain(
                    importer,
                    &with_suffix(name, &format!("{part} {number:02}   ")),
                    &block.frames[0],
                    *rows == FACE_ROWS,
                    kind == Autotile::A4,
                )?;
            }
        }
        top += rows;
    }
    if importer.terrains.is_empty() {
        return Err(format!("the {size} picture has no whole block with anything in it").into());
    }
    Ok(())
}

fn add_terrain(
    importer: &mut Importer<'_>,
    wanted: &str,
    block: &Image,
    is_face: bool,
    blocks: bool,
) -> ImportResult<()> {
    // Importing a sheet again finds its terrains.
    let lone = shape(block, Joins::default(), is_face);
    let name = importer.free_name(wanted, |importer, name| {
        let content = importer.content();
        let picture = |tile: &Name| {
            content
                .image(crate::Resolver::new(content).tile(tile).frames.frame(0)?)
                .cloned()
        };
        content.terrain(name).is_none_or(|known| {
            known
                .nearest(Joins::default())
                .into_iter()
                .any(|tile| picture(tile).as_deref() == Some(&lone))
        })
    });
    for (index, joins) in Joins::every()
        .filter(|joins| !is_face || has_no_notch(*joins))
        .enumerate()
    {
        let mut own = ImportedTile::plain(
            with_suffix(&name, &format!("-{index:02}")).to_string(),
            shape(block, joins, is_face),
        );
        own.properties
            .insert(tile::TERRAIN.name.to_owned(), name.as_str().into());
        own.properties
            .insert(tile::JOINS.name.to_owned(), joins.to_string().into());
        if blocks {
            own.properties
                .insert(actor::BLOCKING.name.to_owned(), true.into());
        }
        importer.tile(&own)?;
    }
    importer.terrains.push(name);
    Ok(())
}
