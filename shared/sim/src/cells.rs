//! The cells that rules have changed in this run.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use dungeon_content::rules::NO_TILE;
use dungeon_content::{Area, Map, Position, Resolver, Surface, same_name};
use serde::{Deserialize, Serialize};

use crate::play_map::PlayMap;
use crate::story::RuleCache;
use crate::world::MapIndex;
use crate::{Event, Game};

/// A save and a hash list every cell, so their number has a limit.
pub(crate) const MOST_CHANGED: usize = 100_000;

#[derive(Clone, Default)]
pub(crate) struct ChangedCells(Option<Arc<Changes>>);

#[derive(Clone, Default)]
struct Changes {
    /// By map, layer, row and column, the tile of each cell that is not as the content has it.
    tiles: BTreeMap<(MapIndex, usize, i32, i32), Arc<str>>,
    /// They follow from `tiles`.
    maps: BTreeMap<MapIndex, Arc<PlayMap>>,
}

/// One changed cell by its names, which outlast an edit of the game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct NamedCell {
    pub(crate) map: String,
    pub(crate) layer: String,
    pub(crate) at: Position,
    pub(crate) tile: String,
}

impl ChangedCells {
    pub(crate) fn is_empty(&self) -> bool {
        self.list().next().is_none()
    }

    pub(crate) fn list(&self) -> impl Iterator<Item = (&(MapIndex, usize, i32, i32), &Arc<str>)> {
        self.0.iter().flat_map(|changes| &changes.tiles)
    }
}

impl Serialize for ChangedCells {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.list())
    }
}

impl fmt::Debug for ChangedCells {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.list()).finish()
    }
}

impl Game {
    /// A map as it is now.
    pub(crate) fn play_map(&self, map: MapIndex) -> &PlayMap {
        match self
            .state
            .cells
            .0
            .as_ref()
            .and_then(|own| own.maps.get(&map))
        {
            Some(changed) => changed,
            None => self.world.map(map),
        }
    }

    pub(crate) fn play_maps(&self) -> impl Iterator<Item = &PlayMap> {
        (0..self.world.maps.len()).map(|map| self.play_map(MapIndex(map)))
    }

    /// What a Set Tile does. Cells off the map are passed over.
    pub(crate) fn set_tiles(
        &mut self,
        map: MapIndex,
        layer: &str,
        area: Area,
        tile: &str,
    ) -> Result<(), String> {
        let own = self.play_map(map);
        let index = own.map.layer_index(layer);
        let index = index.ok_or_else(|| format!("{} has no layer \"{layer}\"", own.name))?;
        let area = area.intersection(own.map.size().area());
        if tile != NO_TILE && self.content().tile_name(tile).is_none() {
            return Err(format!("there is no tile named \"{tile}\""));
        }
        let count = self.state.cells.0.as_ref().map_or(0, |own| own.tiles.len());
        if count as u64 + area.size.count() > MOST_CHANGED as u64 {
            return Err(format!("a run changes {MOST_CHANGED} cells at most"));
        }
        self.change_cells(map, area.positions().map(|at| (index, at, tile)));
        self.events.push(Event::TilesChanged);
        Ok(())
    }

    /// Each cell comes with its layer and its tile.
    fn change_cells<'a>(
        &mut self,
        index: MapIndex,
        cells: impl Iterator<Item = (usize, Position, &'a str)>,
    ) {
        let world = self.world.clone();
        let original = world.map(index);
        let mut map = Map::clone(&self.play_map(index).map);
        let changes = Arc::make_mut(self.state.cells.0.get_or_insert_default());
        for (layer, at, tile) in cells {
            let tile = world
                .content
                .tile_name(tile)
                .map_or(NO_TILE, |name| name.as_str());
            map.fill(
                layer,
                Area::between(at, at),
                Some(tile).filter(|tile| *tile != NO_TILE),
            );
            let was = original
                .map
                .tile(original.map.layers()[layer].cells().get(at));
            if same_name(was.unwrap_or(NO_TILE), tile) {
                changes.tiles.remove(&(index, layer, at.y, at.x));
            } else {
                changes
                    .tiles
                    .insert((index, layer, at.y, at.x), tile.into());
            }
        }
        let changed = PlayMap::new(
            &original.name,
            &Arc::new(map),
            original.neighbours.clone(),
            &Resolver::new(&world.content),
            &mut RuleCache::new(world.format),
        );
        changes.maps.insert(index, changed.into());
    }

    pub(crate) fn named_cells(&self) -> Vec<NamedCell> {
        let named = |(&(map, layer, y, x), tile): (_, &Arc<str>)| {
            let own: &PlayMap = self.world.map(map);
            let layer: usize = layer;
            NamedCell {
                map: own.name.to_string(),
                layer: own.map.layers()[layer].name().to_string(),
                at: Position::new(x, y),
                tile: tile.to_string(),
            }
        };
        self.state.cells.list().map(named).collect()
    }

    /// Makes these the changed cells. One whose map, layer or tile is gone is as the content has it.
    pub(crate) fn restore_cells(&mut self, cells: &[NamedCell]) {
        self.state.cells = ChangedCells::default();
        let world = self.world.clone();
        let mut by_map = BTreeMap::<_, Vec<_>>::new();
        for cell in cells.iter().take(MOST_CHANGED) {
            if let Some(index) = world.map_named(&cell.map)
                && let Some(layer) = world.map(index).map.layer_index(&cell.layer)
                && world.map(index).map.size().contains(cell.at)
                && (cell.tile == NO_TILE || world.content.tile_name(&cell.tile).is_some())
            {
                by_map
                    .entry(index)
                    .or_default()
                    .push((layer, cell.at, cell.tile.as_str()));
            }
        }
        for (map, cells) in by_map {
            self.change_cells(map, cells.into_iter());
        }
    }
}
