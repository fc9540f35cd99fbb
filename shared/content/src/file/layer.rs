//! `maps/<name>/<layer>.csv`: a row of cells for each row of the map.

use std::fmt;

use super::image::is_title;
use super::table::{Table, TableStyle, Writer};
use super::text::line_at;
use super::{Fault, Notes, quoted};
use crate::{Cell, Flips, GamePath, Grid, Map, Position, Problem, Subject, Surface};

/// How much of a file shows its style. All of a layer's cells are ASCII.
const STYLE_SAMPLE: usize = 1 << 16;

pub(super) fn read_cells(
    path: &GamePath,
    bytes: &[u8],
    map: &Map,
    notes: &mut Notes,
) -> Result<Grid, Fault> {
    let table = Table::decode(bytes, is_cell)?;
    // A row of empty cells is a row of the map, unless the map has no room for those rows.
    let (grid, rows) =
        cells(&table, map, false, notes).or_else(|_| cells(&table, map, true, notes))?;
    if rows < map.size.height {
        let message = format!(
            "the file has {rows} of the map's {} rows (an empty line is not one); the rest are read as empty",
            map.size.height
        );
        let last_line = line_at(table.text.trim_end(), usize::MAX);
        notes
            .warnings
            .push(Problem::warning(Subject::File(path.clone()), message).at_line(last_line));
    }
    Ok(grid)
}

/// A quick way through a file that is exactly as one is written. `None` leaves any other to the full reader, which
/// gives the same cells for these.
pub(super) fn standard_cells(bytes: &[u8], map: &Map) -> Option<Grid> {
    let mut grid = Grid::new(map.size);
    let mut row = vec![Cell::EMPTY; map.size.width as usize];
    let mut at = 0;
    for y in 0..map.size.height as usize {
        for (x, cell) in row.iter_mut().enumerate() {
            let byte = |at: usize| bytes.get(at).copied().unwrap_or(b'\n');
            if byte(at) == b'.' {
                *cell = Cell::EMPTY;
                at += 1;
            } else {
                let mut number = 0;
                let mut flips = Flips::default();
                while byte(at).is_ascii_digit() && number <= map.legend.len() {
                    number = number * 10 + usize::from(byte(at) - b'0');
                    at += 1;
                }
                if byte(at) > b',' {
                    for (mark, is_set) in [
                        (b'd', &mut flips.diagonal),
                        (b'h', &mut flips.horizontal),
                        (b'v', &mut flips.vertical),
                    ] {
                        *is_set = byte(at) == mark;
                        at += usize::from(*is_set);
                    }
                }
                *cell = Cell::new(
                    number
                        .checked_sub(1)
                        .filter(|index| *index < map.legend.len())?,
                    flips,
                );
            }
            if byte(at) != b',' && x + 1 < map.size.width as usize {
                return None;
            }
            at += 1;
        }
        at += match bytes.get(at - 1..)? {
            [b'\r', b'\n', ..] => 1,
            [b'\n', ..] | [] => 0,
            _ => return None,
        };
        grid.set_row(y, &row);
    }
    (at >= bytes.len()).then_some(grid)
}

/// The cells, and how many rows the file gave.
fn cells(
    table: &Table<'_>,
    map: &Map,
    skips_blank_rows: bool,
    notes: &mut Notes,
) -> Result<(Grid, u32), Fault> {
    let mut grid = Grid::new(map.size);
    let mut y = 0;
    let mut has_started = false;
    table.for_each_row(|row| {
        if !has_started && is_title(&row, |text| cell(text).is_some()) {
            notes.unwritable = Some("title row");
            y = 0;
            return Ok(());
        }
        if row.is_blank() && (skips_blank_rows || y >= map.size.height as i32) {
            return Ok(());
        }
        if !skips_blank_rows && y >= map.size.height as i32 {
            return Err(table.fault(&row, "the map has no room for this row"));
        }
        has_started |= !row.is_blank();
        for (x, text) in row.cells().enumerate() {
            let refuse =
                |cause: String| Err(table.fault(&row, format!("column {}: {cause}", x + 1)));
            let at = Position::new(x as i32, y);
            match cell(text) {
                None => {
                    return refuse(format!(
                        "{} is not a legend position such as 3 or 3h, or . for nothing",
                        quoted(text)
                    ));
                }
                Some(Cell::EMPTY) => {}
                Some(cell) if map.tile(cell).is_none() => {
                    return refuse(format!(
                        "{text} is past the end of the Legend, which has {} tiles",
                        map.legend.len()
                    ));
                }
                Some(_) if !map.size.contains(at) => {
                    return refuse(format!(
                        "this cell is outside the map, which is {} by its map.json",
                        map.size
                    ));
                }
                Some(cell) => grid.set(at, cell),
            }
        }
        y += 1;
        Ok(())
    })?;
    Ok((grid, y.unsigned_abs()))
}

fn is_cell(text: &str) -> bool {
    !text.is_empty() && cell(text).is_some()
}

fn cell(text: &str) -> Option<Cell> {
    const LONGEST_NUMBER: usize = 8;
    if text.is_empty() || text == "." {
        return Some(Cell::EMPTY);
    }
    let (number, marks) = text.split_at(
        text.bytes()
            .take_while(u8::is_ascii_digit)
            .take(LONGEST_NUMBER)
            .count(),
    );
    let mut flips = Flips::default();
    // Some programs write every number as `2.0`.
    for mark in marks.strip_prefix(".0").unwrap_or(marks).bytes() {
        match mark.to_ascii_lowercase() {
            b'd' => flips.diagonal = true,
            b'h' => flips.horizontal = true,
            b'v' => flips.vertical = true,
            _ => return None,
        }
    }
    Some(
        number
            .parse::<usize>()
            .ok()?
            .checked_sub(1)
            .map_or(Cell::EMPTY, |index| Cell::new(index, flips)),
    )
}

pub(super) fn write_cells(grid: &Grid, old: Option<&[u8]>) -> Vec<u8> {
    let style = TableStyle::of(old.map(|old| &old[..old.len().min(STYLE_SAMPLE)]), is_cell);
    // Each cell's text with its separator, by its bits, and how long that is. None is longer than 14 bytes.
    let mut writer = Writer::new(style);
    let mut texts = Vec::<([u8; 16], usize)>::new();
    let mut line = Vec::new();
    writer.reserve(2 * grid.size().count() as usize);
    line.resize(16 * (grid.size().width as usize + 1), 0);
    for y in 0..grid.size().height as usize {
        let mut end = 0;
        for cell in grid.row(y).flatten() {
            let bits = cell.bits() as usize;
            if texts.get(bits).is_none_or(|(_, length)| *length == 0) {
                texts.resize(texts.len().max(bits + 1), ([0; 16], 0));
                let text = format!("{}{}", CellText(*cell), style.separator);
                texts[bits].0[..text.len()].copy_from_slice(text.as_bytes());
                texts[bits].1 = text.len();
            }
            line[end..end + 16].copy_from_slice(&texts[bits].0);
            end += texts[bits].1;
        }
        writer.plain(str::from_utf8(&line[..end.saturating_sub(1)]).unwrap_or_default());
        writer.end_row();
    }
    writer.finish()
}

struct CellText(Cell);

impl fmt::Display for CellText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(index) = self.0.legend_index() else {
            return f.write_str(".");
        };
        let Flips {
            diagonal,
            horizontal,
            vertical,
        } = self.0.flips();
        (index + 1).fmt(f)?;
        let marks = [(diagonal, "d"), (horizontal, "h"), (vertical, "v")];
        for (is_set, mark) in marks {
            if is_set {
                f.write_str(mark)?;
            }
        }
        Ok(())
    }
}
