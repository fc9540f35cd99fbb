//! The layers of a map that is updated. A cell takes the file's tile only where the file has changed it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::ImportedMap;
use super::record::{Record, TileRecord};
use super::update::follow;
use crate::{Cell, Content, Grid, Layer, Map, Name, Position, Surface, same_name};

pub(super) struct LayerUpdate<'a> {
    pub(super) content: &'a Content,
    pub(super) imported: &'a ImportedMap,
    pub(super) record: Option<&'a Record>,
    /// It takes a cell of the map to the same of the record.
    pub(super) shift: Position,
}

impl<'a> LayerUpdate<'a> {
    /// Gives the names of the layers that it removes.
    pub(super) fn apply(&self, map: &mut Map, new: &mut Record) -> Vec<Name> {
        let keys = self.keys();
        let mut place = 0;
        for (layer, key) in self.imported.map.layers().iter().zip(&keys) {
            let known = self
                .record
                .zip(*key)
                .and_then(|(record, key)| Name::new(record.layer_name(key)).ok());
            let name = known.unwrap_or_else(|| layer.name().clone());
            self.follow_layer(map, layer, *key, &name, place);
            place = map.layer_index(&name).map_or(place, |index| index + 1);
            if let Some(own) = new
                .layers
                .get_mut(layer.name().as_str())
                .filter(|_| name != *layer.name())
            {
                own.name = Some(name.to_string());
            }
        }
        let Some(record) = self.record else {
            return Vec::new();
        };
        let lost = record
            .layers
            .keys()
            .filter(|key| !keys.contains(&Some(key)));
        lost.filter_map(|key| self.clear_layer(map, record, key))
            .collect()
    }

    /// What the record calls each of the file's layers. One that was renamed there is known by its cells.
    fn keys(&self) -> Vec<Option<&'a str>> {
        let layers = self.imported.map.layers();
        let Some(record) = self.record else {
            return vec![None; layers.len()];
        };
        let names: HashSet<_> = layers.iter().map(|layer| layer.name().as_str()).collect();
        let mut lost: Vec<_> = record
            .layers
            .keys()
            .filter(|key| !names.contains(key.as_str()))
            .collect();
        let mut key_of = |layer: &Layer| {
            if let Some((key, _)) = record.layers.get_key_value(layer.name().as_str()) {
                return Some(key.as_str());
            }
            let count = layer.cells().filled_cells().count();
            let is_alike = |key: &&String| {
                record.cells(key).is_some_and(|old| {
                    let same = (layer.cells().filled_cells()).filter(|(at, cell)| {
                        old.get(*at + self.shift) == self.imported.cell_print(*cell)
                    });
                    2 * same.count() > count
                })
            };
            Some(lost.remove(lost.iter().position(is_alike)?).as_str())
        };
        layers.iter().map(&mut key_of).collect()
    }

    /// Whether a cell no longer has the tile that the last import gave it. With that tile renamed, nobody can tell.
    fn is_painted_over(&self, map: &Map, cell: Cell, given: &TileRecord) -> bool {
        map.tile(cell)
            .is_none_or(|tile| !same_name(tile, &given.name))
            && self.content.tile_name(&given.name).is_some()
    }

    /// `place` is where it goes if the map lacks it.
    fn follow_layer(
        &self,
        map: &mut Map,
        new: &Layer,
        key: Option<&str>,
        name: &Name,
        place: usize,
    ) {
        let recorded = self.record.zip(key);
        let old_cells = recorded.and_then(|(record, key)| record.cells(key));
        let old_print = |at: Position| Some(old_cells.as_ref()?.get(at + self.shift));
        let has_changed = |at: &Position| {
            let print = self.imported.cell_print(new.cells().get(*at));
            match (old_print(*at), self.record, key) {
                (Some(old), ..) => old != print,
                // It is new in the file, and may have the name of one that was added here.
                (None, Some(_), None) => print != 0,
                _ => true,
            }
        };
        // The tile that a cell was given, if the file has the same there still, and has only changed the tile itself.
        let redrawn = |at: Position| {
            let (old, cell) = (old_print(at)?, new.cells().get(at));
            let given = self.record?.tile(old)?;
            let is_same = given.source == self.imported.sources[cell.legend_index()?].name;
            (is_same && old & 7 == cell.bits() & 7).then_some(given)
        };
        let area = self.imported.map.size().area();
        let known = map.layer_index(name);
        if known.is_none() {
            if key.is_some() && !area.positions().any(|at| has_changed(&at)) {
                return;
            }
            map.layers
                .insert(place, Layer::new(name.clone(), map.size()));
        }
        let place = known.unwrap_or(place);
        let mut cells = Grid::clone(map.layers[place].cells());
        let mut ours = HashMap::new();
        for at in area
            .positions()
            .filter(|at| known.is_none() || has_changed(at))
        {
            if known.is_some()
                && redrawn(at).is_some_and(|given| self.is_painted_over(map, cells.get(at), given))
            {
                continue;
            }
            let theirs = new.cells().get(at);
            let tile = self.imported.map.tile(theirs);
            let cell = || tile.map_or(Cell::EMPTY, |tile| map.cell_for(tile, theirs.flips()));
            cells.set(at, *ours.entry(theirs).or_insert_with(cell));
        }
        map.layers[place].cells = Arc::new(cells);
        let old = recorded
            .filter(|_| known.is_some())
            .map(|(record, key)| &record.layers[key].properties);
        follow(&mut map.layers[place].properties, old, &new.properties);
    }

    /// Empties what the file had on a layer that it has no more. If nothing else was painted there, it removes the layer, and
    /// gives its name.
    fn clear_layer(&self, map: &mut Map, record: &Record, key: &str) -> Option<Name> {
        let (index, old) = (map.layer_index(record.layer_name(key))?, record.cells(key)?);
        let mut cells = Grid::new(map.size());
        for (at, cell) in map.layers[index].cells().filled_cells() {
            let print = old.get(at + self.shift);
            if print == 0
                || record
                    .tile(print)
                    .is_some_and(|given| self.is_painted_over(map, cell, given))
            {
                cells.set(at, cell);
            }
        }
        if cells.filled_cells().next().is_none() {
            return Some(map.layers.remove(index).name);
        }
        map.layers[index].cells = Arc::new(cells);
        None
    }
}
