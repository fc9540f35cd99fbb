//! The cells that differ between two states of a map. They are compared by tile, whatever the legends' order.

use serde::Serialize;

use crate::{Area, Cell, Layer, Map, Position, Size, Surface, fold};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LayerChange {
    pub layer: String,
    pub count: usize,
    /// The first [`Self::MOST_LISTED`] cells that differ, row by row.
    pub cells: Vec<CellChange>,
    /// The smallest area round all of them.
    #[serde(skip)]
    pub area: Area,
}

/// A cell that differs. Each side is a tile's name and any flips, such as `wall (hv)`, or `.` for nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CellChange {
    pub x: i32,
    pub y: i32,
    pub before: String,
    pub after: String,
}

impl LayerChange {
    pub const MOST_LISTED: usize = 1000;
}

pub(super) fn between(old: &Map, new: &Map) -> Vec<LayerChange> {
    let mut numbers = std::collections::BTreeMap::new();
    let legends = [old, new].map(|map| -> Vec<usize> {
        let number = |tile: &'_ String| {
            let next = numbers.len();
            *numbers.entry(fold(tile).into_owned()).or_insert(next)
        };
        map.legend().iter().map(number).collect()
    });
    let removed = old
        .layers()
        .iter()
        .filter(|layer| new.layer_index(layer.name()).is_none());
    let names = new.layers().iter().chain(removed).map(Layer::name);
    names
        .filter_map(|name| of_layer(name, [old, new], &legends))
        .collect()
}

fn of_layer(name: &str, maps: [&Map; 2], legends: &[Vec<usize>; 2]) -> Option<LayerChange> {
    let grids = maps.map(|map| {
        map.layer_index(name)
            .map(|index| map.layers()[index].cells())
    });
    if grids[0] == grids[1]
        && legends[0]
            .iter()
            .zip(&legends[1])
            .all(|(old, new)| old == new)
    {
        return None;
    }
    let cell = |side: usize, at| grids[side].map_or(Cell::EMPTY, |grid| grid.get(at));
    let shown = |side: usize, at| {
        let cell = cell(side, at);
        Some((legends[side].get(cell.legend_index()?), cell.flips()))
    };
    let area = maps[0].size().area().union(maps[1].size().area());
    let mut changed = area
        .positions()
        .filter(|at| shown(0, *at) != shown(1, *at))
        .peekable();
    let only = |at: Position| Area::new(at, Size::ONE);
    let mut change = LayerChange {
        layer: name.to_owned(),
        count: 0,
        cells: Vec::new(),
        area: only(*changed.peek()?),
    };
    for at in changed {
        change.count += 1;
        change.area = change.area.union(only(at));
        if change.cells.len() < LayerChange::MOST_LISTED {
            let [before, after] = [0, 1].map(|side| describe_cell(maps[side], cell(side, at)));
            change.cells.push(CellChange {
                x: at.x,
                y: at.y,
                before,
                after,
            });
        }
    }
    Some(change)
}

pub(crate) fn describe_cell(map: &Map, cell: Cell) -> String {
    let flips = cell.flips();
    let letters = [
        (flips.diagonal, 'd'),
        (flips.horizontal, 'h'),
        (flips.vertical, 'v'),
    ];
    let letters: String = letters
        .into_iter()
        .filter_map(|(is_on, letter)| is_on.then_some(letter))
        .collect();
    match map.tile(cell) {
        None => ".".to_owned(),
        Some(tile) if letters.is_empty() => tile.to_owned(),
        Some(tile) => format!("{tile} ({letters})"),
    }
}
