//! Which cells of a map block. Play, the checks and the editor all ask this.

use std::sync::Arc;

use crate::property::layer;
use crate::{Map, Position, Resolver, Surface};

#[derive(Clone)]
pub struct Walls {
    map: Arc<Map>,
    /// Whether each tile of the legend blocks.
    tiles: Vec<bool>,
    blocking_layers: Vec<usize>,
    passable_layers: Vec<usize>,
}

/// What makes a cell block. Each has the index of a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WallCause {
    Tile(usize),
    Layer(usize),
}

impl Walls {
    pub fn of(map: &Arc<Map>, resolver: &Resolver<'_>) -> Self {
        Self::with_tiles(
            map,
            map.legend()
                .iter()
                .map(|tile| resolver.tile(tile).blocking)
                .collect(),
        )
    }

    /// `tiles` says of each entry of the legend whether it blocks.
    pub fn with_tiles(map: &Arc<Map>, tiles: Vec<bool>) -> Self {
        let layers_with = |key| {
            (0..map.layers.len())
                .filter(|index| map.layers[*index].properties.get(key))
                .collect()
        };
        Self {
            map: map.clone(),
            tiles,
            blocking_layers: layers_with(&layer::BLOCKING),
            passable_layers: layers_with(&layer::PASSABLE),
        }
    }

    /// A cell off the map has none.
    pub fn causes(&self, at: Position) -> impl Iterator<Item = WallCause> {
        let tile_on = move |layer: usize| self.map.layers[layer].cells.get(at).legend_index();
        let is_freed = self
            .passable_layers
            .iter()
            .any(|layer| tile_on(*layer).is_some());
        let layers = 0..if is_freed { 0 } else { self.map.layers.len() };
        layers.filter_map(move |layer| {
            if self.tiles.get(tile_on(layer)?) == Some(&true) {
                Some(WallCause::Tile(layer))
            } else {
                self.blocking_layers
                    .contains(&layer)
                    .then_some(WallCause::Layer(layer))
            }
        })
    }

    pub fn contain(&self, at: Position) -> bool {
        self.causes(at).next().is_some()
    }
}
