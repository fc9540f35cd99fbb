//! `tiles/<name>.csv`: a row of cells for each row of pixels.

use super::table::{Row, Table, TableStyle, Writer};
use super::{Fault, Notes};
use crate::{Color, GamePath, Image, Position, Problem, Size, Subject, Surface, limits};

/// Reads an image file, with what reading noticed. `path` names it in those problems.
pub fn read_image(path: &GamePath, bytes: &[u8]) -> Result<(Image, Vec<Problem>), Box<Problem>> {
    let mut notes = Notes::default();
    let image = read(path, bytes, &mut notes).map_err(|fault| fault.into_problem(path))?;
    let dropped = notes.unwritable.map(|what| {
        Problem::warning(
            Subject::File(path.clone()),
            format!("its {what} is not written back"),
        )
    });
    Ok((image, notes.warnings.into_iter().chain(dropped).collect()))
}

/// An image file, with the separator, line ends and encoding of the `old` one.
pub fn write_image(image: &Image, old: Option<&[u8]>) -> Vec<u8> {
    let mut writer = Writer::new(TableStyle::of(old, is_colour));
    for row in image.values().chunks(image.size().width.max(1) as usize) {
        for color in row {
            writer.plain(color);
        }
        writer.end_row();
    }
    writer.finish()
}

struct PixelRow {
    pixels: Vec<Color>,
    /// Whether all of its cells are empty.
    is_blank: bool,
}

pub(super) fn read(path: &GamePath, bytes: &[u8], notes: &mut Notes) -> Result<Image, Fault> {
    standard_pixels(bytes).map_or_else(|| read_any_form(path, bytes, notes), Ok)
}

/// A quick way through a file that is exactly as one is written. `None` leaves any other to the full reader, which
/// gives the same pixels for these.
fn standard_pixels(mut bytes: &[u8]) -> Option<Image> {
    let mut pixels = Vec::with_capacity(bytes.len().min(1 << 16) / 6);
    let (mut size, mut column) = (Size::default(), 0);
    while let Some((first, rest)) = bytes.split_first() {
        let (mut value, mut digits) = (0_u32, 0);
        while let Some(digit) = rest
            .get(digits)
            .and_then(|byte| char::from(*byte).to_digit(16))
        {
            value = value << 4 | digit;
            digits += 1;
        }
        pixels.push(match (first, digits) {
            (b'.', 0) => Color::TRANSPARENT,
            (b'#', 6) => Color((value << 8 | 0xFF).to_be_bytes()),
            (b'#', 8) => Color(value.to_be_bytes()),
            _ => return None,
        });
        column += 1;
        bytes = match &rest[digits..] {
            [b',', rest @ ..] if column < limits::IMAGE_SIDE => rest,
            [b'\r', b'\n', rest @ ..] | [b'\n', rest @ ..]
                if size.height == 0 || column == size.width =>
            {
                size = Size::new(std::mem::take(&mut column), size.height + 1);
                rest
            }
            _ => return None,
        };
        if size.height > limits::IMAGE_SIDE {
            return None;
        }
    }
    let pixel = |at: Position| pixels[at.y as usize * size.width as usize + at.x as usize];
    (column == 0 && size.count() > 0).then(|| Image::from_fn(size, pixel))
}

fn read_any_form(path: &GamePath, bytes: &[u8], notes: &mut Notes) -> Result<Image, Fault> {
    const SIDE: usize = limits::IMAGE_SIDE as usize;
    let too_large = format!("an image has {SIDE}×{SIDE} pixels at most");
    let table = Table::decode(bytes, is_colour)?;
    let mut rows: Vec<PixelRow> = Vec::new();
    let mut used = Size::default();
    table.for_each_row(|row| {
        if used.height == 0 && is_title(&row, |cell| cell.parse::<Color>().is_ok()) {
            notes.unwritable = Some("title row");
            rows.clear();
            return Ok(());
        }
        let width = row
            .cells()
            .enumerate()
            .filter(|(_, cell)| !cell.is_empty())
            .last()
            .map_or(0, |(index, _)| index + 1);
        used = Size::new(
            used.width.max(width as u32),
            used.height + u32::from(width > 0),
        );
        if width > SIDE || used.height as usize > SIDE || rows.len() >= 2 * SIDE {
            return Err(table.fault(&row, &too_large));
        }
        let pixel = |(column, cell): (usize, &str)| {
            cell.parse()
                .map_err(|cause| table.fault(&row, format!("column {}: {cause}", column + 1)))
        };
        rows.push(PixelRow {
            pixels: row
                .cells()
                .take(SIDE)
                .enumerate()
                .map(pixel)
                .collect::<Result<_, _>>()?,
            is_blank: width == 0,
        });
        Ok(())
    })?;

    // An empty cell is a transparent pixel. But a spreadsheet also leaves empty rows and columns round a table, and
    // where the image is square only without them, that is what they are taken for.
    let mut size = Size::new(
        rows.iter().map(|row| row.pixels.len()).max().unwrap_or(0) as u32,
        rows.len() as u32,
    );
    if used.count() > 0 && used.width == used.height && size.width != size.height {
        let message = format!(
            "its empty rows and columns are left out, which makes it {used}; write . to keep them"
        );
        notes
            .warnings
            .push(Problem::warning(Subject::File(path.clone()), message).at_line(1));
        rows.retain(|row| !row.is_blank);
        size = used;
    }
    if size.count() == 0 {
        return Err(Fault::new("the file has no pixels"));
    }
    if size.height > limits::IMAGE_SIDE {
        return Err(Fault::at(SIDE + 1, too_large));
    }
    Ok(Image::from_fn(size, |at| {
        rows[at.y as usize]
            .pixels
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

pub(super) fn is_colour(cell: &str) -> bool {
    !cell.is_empty() && cell.parse::<Color>().is_ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::with_cases(3000) })]

        #[test]
        fn the_quick_reader_agrees_with_the_full_one(
            text in "((\\.|#[0-9a-fA-F]{6}|#[0-9A-F]{7,9})(,|,|\r\n|\n|,\n)){1,6}"
        ) {
            if let Some(quick) = standard_pixels(text.as_bytes()) {
                let mut notes = Notes::default();
                let full = read_any_form(&GamePath::new("tiles/a.csv"), text.as_bytes(), &mut notes);
                prop_assert_eq!(full.ok(), Some(quick));
                prop_assert!(notes.warnings.is_empty() && notes.unwritable.is_none());
            }
        }
    }
}
