//! `maps/<name>/map.json`, and the CSV of each layer.

use std::fmt;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::image::is_title;
use super::json::{self, Reading, Step, describe, take_key};
use super::records::properties;
use super::table::{Table, TableStyle, Writer};
use super::text::line_at;
use super::{Fault, Notes, quoted};
use crate::model::{Unknown, image_stem};
use crate::property::{self, Kind, Value};
use crate::{
    Cell, Flips, GamePath, Grid, Layer, Map, Name, Position, Problem, Size, Subject, Surface,
    limits,
};

/// The map with empty layers. `cells_left` is how many more cells the game may have.
pub(super) fn read(
    name: &Name,
    bytes: &[u8],
    cells_left: u64,
    notes: &mut Notes,
) -> Result<Map, Fault> {
    json::read(bytes, notes, |reading, json| {
        let mut object = reading.object(&[], json, "a map")?;
        let size = Size::new(
            side(reading, &mut object, "Width")?,
            side(reading, &mut object, "Height")?,
        );
        let mut map = Map::new(size);

        let legend = reading.list(
            &[Step::Key("Legend")],
            take_key(&mut object, "Legend").unwrap_or(json!([])),
            "Legend",
        )?;
        let tile = |(index, entry): (usize, &Json)| match entry {
            Json::String(name) => Ok(image_stem(name).to_owned()),
            Json::Number(name) => Ok(name.to_string()),
            _ => Err(reading.fault(
                &[Step::Key("Legend"), Step::Index(index)],
                format!("{} is not a tile's name", describe(entry)),
            )),
        };
        map.legend = Arc::new(
            legend
                .iter()
                .enumerate()
                .map(tile)
                .collect::<Result<_, _>>()?,
        );

        let at_layers = [Step::Key("Layers")];
        let layers = reading.list(
            &at_layers,
            take_key(&mut object, "Layers").unwrap_or(json!([])),
            "Layers",
        )?;
        if layers.len() > limits::LAYERS {
            return Err(reading.fault(
                &at_layers,
                format!(
                    "there are {} layers, and {} is the most",
                    layers.len(),
                    limits::LAYERS
                ),
            ));
        }
        if size.count() * layers.len() as u64 > cells_left {
            return Err(reading.fault(
                &at_layers,
                format!(
                    "with this map the game has more than {} cells",
                    limits::GAME_CELLS
                ),
            ));
        }
        for (index, json) in layers.into_iter().enumerate() {
            let path = [Step::Key("Layers"), Step::Index(index)];
            let mut entry = reading.object(&path, json, "a layer")?;
            let written = take_key(&mut entry, "Name")
                .ok_or_else(|| reading.fault(&path, "this layer has no Name"))?;
            let text = written
                .as_str()
                .map_or_else(|| written.to_string(), |text| text.trim().to_owned());
            let layer_name = Name::new(&text).map_err(|cause| {
                reading.fault(&path, format!("the layer {}: {cause}", quoted(&text)))
            })?;
            if map.layer_index(&layer_name).is_some() {
                return Err(reading.fault(&path, format!("two layers are named {layer_name}")));
            }
            let properties = properties(
                reading,
                &path,
                entry,
                property::layer::ALL,
                Subject::Layer(name.clone(), index),
            )?;
            map.layers.push(Layer {
                properties,
                ..Layer::new(layer_name, size)
            });
        }
        map.properties = properties(
            reading,
            &[],
            object,
            property::map::ALL,
            Subject::Map(name.clone()),
        )?;
        Ok(map)
    })
}

fn side(reading: &Reading<'_, '_>, object: &mut Unknown, key: &str) -> Result<u32, Fault> {
    let json =
        take_key(object, key).ok_or_else(|| reading.fault(&[], format!("the map has no {key}")))?;
    let text = json
        .as_str()
        .map_or_else(|| json.to_string(), str::to_owned);
    match Kind::integer(1, 1, limits::MAP_SIDE as i32).parse(&text) {
        Ok(Value::Integer(side)) => Ok(side.unsigned_abs()),
        _ => Err(reading.fault(
            &[Step::Key(key)],
            format!(
                "{key} must be from 1 to {}, not {}",
                limits::MAP_SIDE,
                describe(&json)
            ),
        )),
    }
}

pub(super) fn to_json(map: &Map) -> Json {
    let layer = |layer: &Layer| -> Json {
        std::iter::once(("Name".to_owned(), json!(layer.name.as_str())))
            .chain(layer.properties.to_json())
            .collect()
    };
    let structure = [
        ("Width", json!(map.size.width)),
        ("Height", json!(map.size.height)),
        ("Legend", json!(map.legend)),
        ("Layers", map.layers.iter().map(layer).collect()),
    ];
    structure
        .into_iter()
        .map(|(key, json)| (key.to_owned(), json))
        .chain(map.properties.to_json())
        .collect()
}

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

/// The cells, and how many rows the file gave.
fn cells(
    table: &Table<'_>,
    map: &Map,
    skips_blank_rows: bool,
    notes: &mut Notes,
) -> Result<(Grid, u32), Fault> {
    let (mut grid, mut y, mut has_started) = (Grid::new(map.size), 0, false);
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
    let mut writer = Writer::new(TableStyle::of(old, is_cell));
    for y in 0..grid.size().height as i32 {
        (0..grid.size().width as i32)
            .for_each(|x| writer.plain(CellText(grid.get(Position::new(x, y)))));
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
        marks
            .into_iter()
            .filter(|(is_set, _)| *is_set)
            .try_for_each(|(_, mark)| f.write_str(mark))
    }
}
