//! `tiles/<name>.csv`: a row of cells for each row of pixels.

use super::table::{Row, Table, TableStyle, Writer};
use super::{Fault, Notes};
use crate::{Color, GamePath, Image, Problem, Size, Surface, limits};

/// Reads an image file. `path` names it in the problem.
pub fn read_image(path: &GamePath, bytes: &[u8]) -> Result<Image, Box<Problem>> {
    read(bytes, &mut Notes::default()).map_err(|fault| fault.into_problem(path).into())
}

/// An image file, with the separator, line ends and encoding of the `old` one.
pub fn write_image(image: &Image, old: Option<&[u8]>) -> Vec<u8> {
    let mut writer = Writer::new(TableStyle::of(old));
    for row in image.values().chunks(image.size().width.max(1) as usize) {
        row.iter().for_each(|color| writer.plain(color));
        writer.end_row();
    }
    writer.finish()
}

pub(super) fn read(bytes: &[u8], notes: &mut Notes) -> Result<Image, Fault> {
    const SIDE: usize = limits::IMAGE_SIDE as usize;
    let table = Table::decode(bytes)?;
    let mut rows: Vec<Vec<Color>> = Vec::new();
    // Rows and columns of nothing but empty cells, which a spreadsheet leaves round a table.
    let (mut blank_rows, mut used_width, mut writes_dots) = (Vec::new(), 0, false);
    table.for_each_row(|row| {
        if rows.len() == blank_rows.len() && is_title(&row, |cell| cell.parse::<Color>().is_ok()) {
            notes.unwritable = Some("title row");
            rows.clear();
            blank_rows.clear();
            return Ok(());
        }
        if row.is_blank() {
            blank_rows.push(rows.len());
        }
        let used = row
            .cells()
            .enumerate()
            .filter(|(_, cell)| !cell.is_empty())
            .last()
            .map_or(0, |(index, _)| index + 1);
        if used > SIDE
            || rows.len() - blank_rows.len().min(rows.len()) >= SIDE && used > 0
            || rows.len() >= 2 * SIDE
        {
            return Err(table.fault(&row, format!("an image has {SIDE}×{SIDE} pixels at most")));
        }
        used_width = used_width.max(used);
        writes_dots |= row.cells().any(|cell| cell == ".");
        let pixel = |(column, cell): (usize, &str)| {
            cell.parse()
                .map_err(|cause| table.fault(&row, format!("column {}: {cause}", column + 1)))
        };
        rows.push(
            row.cells()
                .take(SIDE)
                .enumerate()
                .map(pixel)
                .collect::<Result<_, _>>()?,
        );
        Ok(())
    })?;

    let full = Size::new(
        rows.iter().map(Vec::len).max().unwrap_or(0) as u32,
        rows.len() as u32,
    );
    let used = Size::new(used_width as u32, (rows.len() - blank_rows.len()) as u32);
    // Where empty cells are the file's only way to say transparent, they are part of the picture, unless it
    // is square just without them.
    let size = if writes_dots || used.width == used.height && full.width != full.height {
        used
    } else {
        full
    };
    if size == used {
        blank_rows
            .into_iter()
            .rev()
            .for_each(|index| drop(rows.remove(index)));
    }
    if size.count() == 0 {
        return Err(Fault::new("the file has no pixels"));
    }
    if size.height > limits::IMAGE_SIDE {
        return Err(Fault::at(
            SIDE + 1,
            format!("an image has {SIDE}×{SIDE} pixels at most"),
        ));
    }
    Ok(Image::from_fn(size, |at| {
        rows[at.y as usize]
            .get(at.x as usize)
            .copied()
            .unwrap_or_default()
    }))
}

/// Whether a row above a grid is words in one cell, and so no row of it.
pub(super) fn is_title(row: &Row<'_>, is_value: impl Fn(&str) -> bool) -> bool {
    let mut filled = row.cells().filter(|cell| !cell.is_empty());
    let is_words =
        |cell: &str| !is_value(cell) && cell.chars().filter(|c| c.is_alphabetic()).count() > 1;
    let is_mistyped_colour = |cell: &str| cell.starts_with('#') && !cell.contains(' ');
    filled
        .next()
        .is_some_and(|cell| is_words(cell) && !is_mistyped_colour(cell))
        && filled.all(|cell| !is_value(cell) && cell.contains(' '))
}
