//! An IntGrid, as a layer of plain tiles.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use serde_json::json;

use super::Reader;
use super::file::Layer;
use crate::exchange::cutting::whole;
use crate::exchange::importer::{ImportedTile, MarkKind};
use crate::exchange::map_builder::MapBuilder;
use crate::exchange::{ImportResult, words};
use crate::property::actor;
use crate::{Color, Flips, Image, Position, Size};

/// The values that a pattern set has beyond LDtk's: that of a cell with none, and that of one off the map.
pub(super) const EMPTY: i32 = 0;
pub(super) const OUTSIDE: i32 = -1;

impl Reader<'_, '_> {
    pub(super) fn value_name(&self, layer: &Layer, value: i32) -> String {
        let mut defined = self
            .definitions
            .of(layer)
            .into_iter()
            .flat_map(|definition| definition.values());
        match (
            value,
            defined
                .find(|(own, _)| *own == value)
                .and_then(|(_, own)| own.identifier.clone()),
        ) {
            (EMPTY, _) => "empty".to_owned(),
            (OUTSIDE, _) => "outside".to_owned(),
            (_, label) => label.unwrap_or_else(|| value.to_string()),
        }
    }

    /// A value goes by its own name. It goes by its layer's if it has none, or if no value's name there says wall.
    fn value_blocks(&mut self, layer: &Layer, value: i32, tile: &str) -> bool {
        let defined: Vec<_> = self
            .definitions
            .of(layer)
            .into_iter()
            .flat_map(|definition| definition.values())
            .collect();
        let label = defined
            .iter()
            .find(|(own, _)| *own == value)
            .and_then(|(_, own)| own.identifier.as_deref());
        let has_named_wall = defined
            .iter()
            .any(|(_, own)| own.identifier.as_deref().is_some_and(words::says_wall));
        let by_layer = self
            .importer
            .choice(&layer.name)
            .unwrap_or_else(|| match label {
                Some(label) => {
                    words::says_wall(label)
                        || words::says_wall(&layer.name)
                            && !has_named_wall
                            && !words::says_open_ground(label)
                }
                None => words::says_wall(&layer.name),
            });
        self.importer.allow_choice(&layer.name);
        self.importer
            .blocks(MarkKind::Value, label.unwrap_or(tile), by_layer)
            == Some(true)
    }

    pub(super) fn value_tile(&mut self, layer: &Layer, value: i32) -> ImportResult<ImportedTile> {
        let mut defined = self
            .definitions
            .of(layer)
            .into_iter()
            .flat_map(|definition| definition.values());
        let color = match value {
            EMPTY => Color([40, 44, 56, 255]),
            OUTSIDE => Color([16, 18, 24, 255]),
            _ => defined
                .find(|(own, _)| *own == value)
                .and_then(|(_, own)| own.color.parse().ok())
                .unwrap_or(Color([128, 128, 128, 255])),
        };
        let size = Size::new(layer.grid_size.into(), layer.grid_size.into());
        self.importer.allow_picture(size)?;
        let mut tile = ImportedTile::plain(
            format!("{} {}", layer.name, self.value_name(layer, value)),
            Image::filled(size, color),
        );
        tile.properties.insert("Value".to_owned(), json!(value));
        if value > EMPTY {
            let blocks = self.value_blocks(layer, value, &tile.name);
            if blocks {
                tile.properties
                    .insert(actor::BLOCKING.name.to_owned(), json!(true));
            }
            let verb = if blocks { "blocks" } else { "does not block" };
            self.importer.warn(format!(
                "The IntGrid value {} {verb}; Blocking on its tile changes that",
                tile.name
            ));
        }
        Ok(tile)
    }

    /// As a plan, it has a tile in its empty cells too, since LDtk's rules draw on those.
    pub(super) fn values(
        &mut self,
        builder: &mut MapBuilder,
        layer: &Layer,
        is_plan: bool,
    ) -> ImportResult<()> {
        let columns = usize::from(layer.columns.max(1));
        let mut known = HashMap::new();
        for (index, value) in layer.values() {
            let [x, y] = [index % columns, index / columns]
                .map(|cells| whole(cells as f64 * f64::from(layer.grid_size)));
            let (at, within) = builder.split(
                Position::new(x, y) + Position::new(layer.offset_x.into(), layer.offset_y.into()),
            );
            let pieces = match known.entry((value, within)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(vacant) => {
                    let tile = self.value_tile(layer, value)?;
                    let mut pieces =
                        self.pieces(builder, layer, &tile, Flips::default(), within)?;
                    // It is one colour all over, and holds for every cell that it covers.
                    if let Some((_, first)) =
                        pieces.first().copied().filter(|_| within == Position::ZERO)
                    {
                        for (_, cell) in &mut pieces {
                            *cell = first;
                        }
                    }
                    vacant.insert(pieces)
                }
            };
            if !builder.place_all(at, pieces)? {
                self.importer.warn(format!(
                    "What {} has outside its level is left out",
                    layer.name
                ));
            }
        }
        if is_plan {
            let empty = self.value_tile(layer, EMPTY)?;
            let cell = builder.cell(self.importer, &empty, Flips::default())?;
            builder.fill_gaps(cell)?;
        }
        Ok(())
    }
}
