//! Maps and their layers.

use std::sync::Arc;

use crate::property::{self, Properties};
use crate::{Cell, Flips, Grid, Name, Size, same_name};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    pub(crate) size: Size,
    /// The tile names that cells refer to, without `.csv`. It only grows, so that diffs stay small.
    pub(crate) legend: Arc<Vec<String>>,
    pub(crate) layers: Vec<Layer>,
    /// The properties of [`property::map`], and unknown keys.
    pub properties: Properties,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layer {
    pub(crate) name: Name,
    pub(crate) cells: Arc<Grid>,
    /// The properties of [`property::layer`], and unknown keys.
    pub properties: Properties,
}

impl Map {
    /// A map with no layer.
    pub(crate) fn new(size: Size) -> Self {
        Self {
            size,
            legend: Arc::default(),
            layers: Vec::new(),
            properties: Properties::new(property::map::ALL),
        }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// What players see it called, given its name.
    #[doc(hidden)]
    pub fn display_name(&self, name: &str) -> String {
        let own = self.properties.own(&property::map::DISPLAY_NAME);
        own.filter(|own| !own.trim().is_empty())
            .unwrap_or_else(|| name.to_owned())
    }

    /// Fills cells of a layer with a tile, or empties them.
    #[doc(hidden)]
    pub fn fill(&mut self, layer: usize, area: crate::Area, tile: Option<&str>) {
        let cell = tile.map_or(Cell::EMPTY, |tile| self.cell_for(tile, Flips::default()));
        if let Some(layer) = self.layers.get_mut(layer) {
            Arc::make_mut(&mut layer.cells).fill(area.intersection(self.size.area()), cell);
        }
    }

    pub fn legend(&self) -> &Arc<Vec<String>> {
        &self.legend
    }

    /// The layers in the order of the file, which breaks ties of `ZIndex`.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    pub fn layer_index(&self, name: &str) -> Option<usize> {
        self.layers
            .iter()
            .position(|layer| same_name(&layer.name, name))
    }

    /// Layer indices in drawing order, the lowest first.
    pub fn layer_order(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.layers.len()).collect();
        order.sort_by_key(|index| self.layers[*index].z_index());
        order
    }

    /// The name of a cell's tile.
    pub fn tile(&self, cell: Cell) -> Option<&str> {
        Some(self.legend.get(cell.legend_index()?)?)
    }

    /// The cell that shows `tile`, which joins the legend if it is new there.
    pub fn cell_for(&mut self, tile: &str, flips: Flips) -> Cell {
        let known = self.legend.iter().position(|name| same_name(name, tile));
        let index = known.unwrap_or_else(|| {
            Arc::make_mut(&mut self.legend).push(tile.to_owned());
            self.legend.len() - 1
        });
        Cell::new(index, flips)
    }

    pub(crate) fn cell_count(&self) -> u64 {
        self.size.count() * self.layers.len() as u64
    }
}

impl Layer {
    /// The properties that say what a layer is for. They go along wherever a layer is made after another.
    pub(crate) const PURPOSES: [&property::Key<bool>; 3] = [
        &property::layer::BLOCKING,
        &property::layer::PASSABLE,
        &property::layer::EDITOR_ONLY,
    ];

    pub(crate) fn new(name: Name, size: Size) -> Self {
        Self {
            name,
            cells: Arc::new(Grid::new(size)),
            properties: Properties::new(property::layer::ALL),
        }
    }

    pub fn name(&self) -> &Name {
        &self.name
    }

    pub fn cells(&self) -> &Arc<Grid> {
        &self.cells
    }

    /// Why tools leave it alone, if they do.
    pub(crate) fn obstacle(&self) -> Option<&'static str> {
        let is_hidden = self.properties.get(&property::layer::HIDDEN);
        let is_locked = self.properties.get(&property::layer::LOCKED);
        if is_locked {
            Some("locked; unlock it")
        } else if is_hidden {
            Some("hidden; show it")
        } else {
            None
        }
    }

    pub fn is_drawn_in_play(&self) -> bool {
        !self.properties.get(&property::layer::HIDDEN)
            && !self.properties.get(&property::layer::EDITOR_ONLY)
            && self.properties.get(&property::layer::OPACITY) != crate::Decimal::ZERO
    }

    pub(crate) fn purposes(&self) -> Vec<&'static str> {
        let own = Self::PURPOSES.iter().filter(|key| self.properties.get(key));
        own.map(|key| key.name).collect()
    }

    pub(crate) fn take_purposes(&mut self, purposes: &[&str]) {
        for purpose in purposes {
            self.properties.set(purpose, crate::Value::Flag(true));
        }
    }

    pub(crate) fn pattern_seed(&self) -> u32 {
        (self.properties.get(&property::layer::PATTERN_SEED)).unsigned_abs()
    }

    /// It is worked out from the map's name once, and then stored, so that a rename scatters nothing afresh.
    pub(crate) fn take_seed_from(&mut self, map: &str) {
        let mixed = |seed, byte: u8| crate::Position::new(byte.into(), 0).scrambled(seed);
        let seed = crate::Value::Integer((map.bytes().fold(0, mixed) % 1000) as i32 + 1);
        self.properties
            .set(property::layer::PATTERN_SEED.name, seed);
    }

    /// A plan is drawn in no release: its Opacity is 0.
    pub(crate) fn become_plan_of(&mut self, set: &str) {
        self.properties.set(
            property::layer::PATTERNS.name,
            crate::Value::Text(set.to_owned()),
        );
        self.properties.set(
            property::layer::OPACITY.name,
            crate::Value::Decimal(crate::Decimal::ZERO),
        );
    }

    pub fn z_index(&self) -> i32 {
        self.properties.get(&property::layer::Z_INDEX)
    }
}
