//! Merging maps by cell and images by pixel. Cells are compared by tile, whatever each legend has become.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::conflict::{About, Merger};
use super::{MINE, Sides, THEIRS, pick};
use crate::diff::{Topic, describe_cell};
use crate::{Area, Cell, Grid, Image, Layer, Map, NameMap, Position, Size, Surface, fold};

/// A layer with more patches in conflict than this has them as one, since nobody would choose them singly.
const MOST_PATCHES: usize = 30;

/// A map's layers, with cells that refer to `legend`, which gains the tiles that it lacks. It is a map with no layers.
pub(super) fn layers_in(legend: &mut Map, map: &Map) -> Vec<Layer> {
    let indices: Vec<_> = (map.legend().iter())
        .map(|tile| legend.cell_for(tile, Default::default()).legend_index())
        .collect();
    let mut layers = map.layers.clone();
    if indices
        .iter()
        .enumerate()
        .all(|(old, new)| *new == Some(old))
    {
        return layers;
    }
    for layer in &mut layers {
        let mut cells = Grid::new(map.size);
        for (at, cell) in layer.cells.filled_cells() {
            if let Some(index) = cell.legend_index().and_then(|index| *indices.get(index)?) {
                cells.set(at, Cell::new(index, cell.flips()));
            }
        }
        layer.cells = Arc::new(cells);
    }
    layers
}

pub(super) fn only(at: Position) -> Area {
    Area::new(at, Size::ONE)
}

fn bounds(cells: &[Position]) -> Area {
    cells
        .iter()
        .copied()
        .map(only)
        .reduce(Area::union)
        .unwrap_or_default()
}

/// Groups cells that touch, at a side or a corner.
fn patches(cells: Vec<Position>) -> Vec<Vec<Position>> {
    let mut left: BTreeSet<_> = cells.iter().copied().collect();
    let mut patches = Vec::new();
    while let Some(first) = left.pop_first() {
        let mut patch = vec![first];
        let mut done = 0;
        while let Some(at) = patch.get(done).copied() {
            let around = Area::between(at - Position::new(1, 1), at + Position::new(1, 1));
            patch.extend(around.positions().filter(|near| left.remove(near)));
            done += 1;
        }
        patches.push(patch);
        if patches.len() > MOST_PATCHES {
            return vec![cells];
        }
    }
    patches
}

/// Gives `merged`, which is theirs, what only mine changed. Gives the places that both changed.
fn take_mine<S: Surface>(merged: &mut S, sides: Sides<&S>) -> Vec<Position> {
    let mut contested = Vec::new();
    for at in merged.size().area().positions() {
        let values = sides.map(|side| side.get(at));
        match pick(values) {
            Some(value) if value != values[THEIRS] => merged.set(at, value),
            Some(_) => {}
            None => contested.push(at),
        }
    }
    contested
}

impl Merger<'_> {
    pub(super) fn images(&mut self, sides: Sides<&NameMap<Arc<Image>>>) -> NameMap<Arc<Image>> {
        self.named(sides, |merger, name, sides| {
            let about = About::new(Topic::Image, name);
            let images = match sides {
                [Some(base), Some(mine), Some(theirs)]
                    if base.size() == mine.size() && base.size() == theirs.size() =>
                {
                    [base, mine, theirs].map(AsRef::as_ref)
                }
                _ => {
                    return merger.whole(&about, sides, |image| {
                        format!("an image of {}", image.size())
                    });
                }
            };
            let mut merged = images[THEIRS].clone();
            let contested = take_mine(&mut merged, images);
            if let Some(first) = contested.first() {
                let values = [MINE, THEIRS].map(|side| match contested.len() {
                    1 => format!("{} at {first}", images[side].get(*first)),
                    count => format!("{count} pixels, from {}", images[side].get(*first)),
                });
                let winner = merger.conflict(&about.at(bounds(&contested)), values);
                for at in contested {
                    merged.set(at, images[winner].get(at));
                }
            }
            Some(merged.into())
        })
    }

    pub(super) fn maps(&mut self, sides: Sides<&NameMap<Arc<Map>>>) -> NameMap<Arc<Map>> {
        self.named(sides, |merger, name, sides| {
            let about = About::new(Topic::Map, name);
            match sides {
                [Some(base), Some(mine), Some(theirs)]
                    if base.size == mine.size && base.size == theirs.size =>
                {
                    Some(merger.map(&about, [base, mine, theirs]).into())
                }
                _ => {
                    let mut about = about;
                    about.places = [MINE, THEIRS]
                        .map(|side| Some((name.to_string(), sides[side]?.size.area())));
                    merger.whole(&about, sides, |map| format!("a map of {}", map.size))
                }
            }
        })
    }

    fn map(&mut self, about: &About, sides: Sides<&Map>) -> Map {
        // Their legend comes first, so that their files change least.
        let mut legend = Map::new(sides[THEIRS].size);
        legend.legend = sides[THEIRS].legend.clone();
        let entries = sides.map(|side| {
            let layers = layers_in(&mut legend, side).into_iter();
            layers
                .map(|layer| (fold(&layer.name).into_owned(), layer))
                .collect()
        });
        let layers = self.list(&about.part("layers"), entries, |merger, layers| {
            let name = &layers.into_iter().flatten().next_back()?.name;
            let about = about.part(name);
            let unpainted = Layer::new(name.clone(), legend.size);
            let [base, Some(mine), Some(theirs)] = layers else {
                return merger.whole(&about.at(legend.size.area()), layers, |_| {
                    "changed".to_owned()
                });
            };
            Some(merger.layer(&about, [base.unwrap_or(&unpainted), mine, theirs], &legend))
        });
        let mut merged = Map::new(legend.size);
        merged.legend = sides[THEIRS].legend.clone();
        merged.properties = self.properties(about, sides.map(|side| &side.properties));
        merged.layers = layers;
        adopt_tiles(&mut merged, &legend);
        merged
    }

    fn layer(&mut self, about: &About, sides: Sides<&Layer>, legend: &Map) -> Layer {
        let mut merged = sides[THEIRS].clone();
        merged.properties = self.properties(about, sides.map(|side| &side.properties));
        if let Some(cells) = pick(sides.map(|side| &side.cells)) {
            merged.cells = cells.clone();
            return merged;
        }
        let grids = sides.map(|side| side.cells.as_ref());
        let cells = Arc::make_mut(&mut merged.cells);
        for patch in patches(take_mine(cells, grids)) {
            let values = [MINE, THEIRS].map(|side| {
                let tiles: BTreeSet<_> = patch
                    .iter()
                    .take(1000)
                    .map(|at| describe_cell(legend, grids[side].get(*at)))
                    .collect();
                let names = tiles
                    .iter()
                    .take(4)
                    .map(|tile| if tile == "." { "nothing" } else { tile });
                names.collect::<Vec<_>>().join(", ")
            });
            let part = match patch.len() {
                1 => format!("the cell at {}", patch[0]),
                count => format!("{count} cells from {}", patch[0]),
            };
            let winner = self.conflict(&about.part(&part).at(bounds(&patch)), values);
            for at in patch {
                cells.set(at, grids[winner].get(at));
            }
        }
        merged
    }
}

/// Makes cells that refer to `legend` refer to the map's own, which `legend` starts with. Only tiles that are painted
/// join it.
pub(super) fn adopt_tiles(map: &mut Map, legend: &Map) {
    let known = map.legend.len();
    let mut adopted = HashMap::new();
    for index in 0..map.layers.len() {
        for (at, cell) in map.layers[index].cells.clone().filled_cells() {
            if let Some(tile) = legend
                .tile(cell)
                .filter(|_| cell.legend_index() >= Some(known))
            {
                let own = *adopted
                    .entry(cell.bits())
                    .or_insert_with(|| map.cell_for(tile, cell.flips()));
                Arc::make_mut(&mut map.layers[index].cells).set(at, own);
            }
        }
    }
}
