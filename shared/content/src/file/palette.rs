//! `palettes/<name>.csv`: a grid of tile names.

use super::Fault;
use super::table::{Table, TableStyle, Writer, unescape};
use crate::{Stamp, TileRef, limits};

fn is_tile(cell: &str) -> bool {
    !cell.is_empty() && TileRef::parse(cell).is_ok()
}

pub(super) fn read(bytes: &[u8]) -> Result<Stamp, Fault> {
    let table = Table::decode(bytes, is_tile)?;
    let mut rows = Vec::new();
    let mut count = 0;
    table.for_each_row(|row| {
        count += row.cells().count() as u64;
        if count > limits::BRUSH_CELLS {
            return Err(table.fault(
                &row,
                format!("a palette has {} cells at most", limits::BRUSH_CELLS),
            ));
        }
        let tile = |(column, cell): (usize, &str)| {
            TileRef::parse(&unescape(cell))
                .map_err(|cause| table.fault(&row, format!("column {}: {cause}", column + 1)))
        };
        rows.push(
            row.cells()
                .enumerate()
                .map(tile)
                .collect::<Result<Vec<_>, _>>()?,
        );
        Ok(())
    })?;
    Stamp::from_rows(&rows).map_err(Fault::new)
}

pub(super) fn write(palette: &Stamp, old: Option<&[u8]>) -> Vec<u8> {
    let mut writer = Writer::new(TableStyle::of(old, is_tile));
    for row in palette.rows() {
        for cell in row {
            writer.text(&cell);
        }
        writer.end_row();
    }
    writer.finish()
}
