//! Edits of maps and their layers.

use std::sync::Arc;

use super::guard::require_size;
use super::{Edit, EditError, Transaction};
use crate::property::layer;
use crate::{Cell, Flips, Layer, Map, Name, Position, Size, Surface, Value, limits};

/// Below actors, whose ZIndex is 0 by default, with room for more layers in between.
const FIRST_LAYER_Z_INDEX: i32 = -10;

impl Transaction<'_> {
    /// Adds a map with one empty layer, `ground`.
    pub fn add_map(&mut self, name: &Name, size: Size) -> Result<(), EditError> {
        require_size(size, limits::MAP_SIDE, "a map")?;
        if self.content().maps().contains(name) {
            return Err(EditError::Taken {
                noun: "a map",
                name: name.to_string(),
            });
        }
        self.apply(Edit::Map(name.clone(), Some(Arc::new(Map::new(size)))))?;
        self.add_layer(name, &Name::new("ground")?).map(drop)
    }

    /// Adds an empty layer above the others that are below actors, and gives its index.
    pub fn add_layer(&mut self, map: &str, name: &Name) -> Result<usize, EditError> {
        if self.map(map)?.layer_index(name).is_some() {
            return Err(EditError::Taken {
                noun: "a layer",
                name: name.to_string(),
            });
        }
        self.change_map(map, |map| {
            let highest = map
                .layers
                .iter()
                .map(Layer::z_index)
                .filter(|z_index| *z_index <= 0)
                .max();
            let z_index = highest.map_or(FIRST_LAYER_Z_INDEX, |highest| (highest + 1).min(0));
            let mut new = Layer::new(name.clone(), map.size);
            new.properties
                .set(layer::Z_INDEX.name, Value::Integer(z_index));
            map.layers.push(new);
            map.layers.len() - 1
        })
    }

    /// Sets cells of a layer to `tile`, or with `None` empties them. Positions off the map are passed over.
    pub fn paint(
        &mut self,
        map: &str,
        layer: usize,
        tile: Option<(&str, Flips)>,
        positions: impl IntoIterator<Item = Position>,
    ) -> Result<(), EditError> {
        self.change_cells(map, layer, |map, cells| {
            let cell = tile.map_or(Cell::EMPTY, |(tile, flips)| map.cell_for(tile, flips));
            positions.into_iter().for_each(|at| cells.set(at, cell));
        })
    }

    /// Changes one layer's cells. `change` gets the map too, for its legend, which grows only if a cell changes.
    pub fn change_cells<T>(
        &mut self,
        map: &str,
        layer: usize,
        change: impl FnOnce(&mut Map, &mut crate::Grid) -> T,
    ) -> Result<T, EditError> {
        let mut new = self.map(map)?.clone();
        let old = new
            .layers
            .get(layer)
            .ok_or_else(|| EditError::Missing("The layer".to_owned()))?
            .cells
            .clone();
        let mut cells = crate::Grid::clone(&old);
        let value = change(&mut new, &mut cells);
        if cells != *old && cells.size() == old.size() {
            new.layers[layer].cells = Arc::new(cells);
            self.change_map(map, |map| *map = new)?;
        }
        Ok(value)
    }

    pub(super) fn map(&self, name: &str) -> Result<&Map, EditError> {
        Ok(self.map_entry(name)?.1)
    }

    fn map_entry(&self, name: &str) -> Result<(&Name, &Arc<Map>), EditError> {
        self.content()
            .maps()
            .entry(name)
            .ok_or_else(|| EditError::Missing(format!("The map {name}")))
    }

    pub(super) fn change_map<T>(
        &mut self,
        name: &str,
        change: impl FnOnce(&mut Map) -> T,
    ) -> Result<T, EditError> {
        let (name, old) = self.map_entry(name)?;
        let (name, mut map) = (name.clone(), Map::clone(old));
        let value = change(&mut map);
        if map != **old {
            self.apply(Edit::Map(name, Some(Arc::new(map))))?;
        }
        Ok(value)
    }
}
