//! Cells that pattern rules drew on both sides. They are no conflict, since the merged plan draws them afresh.

use super::{MINE, Sides, THEIRS, edit};
use crate::patterns::PatternSet;
use crate::patterns::reading::{Plan, pieces};
use crate::{Cell, Content, Map, Position, Surface};

/// Gives mine their tile in each such cell.
pub(super) fn settle_drawn_cells(sides: &mut Sides<Content>) {
    let before = sides.clone();
    for set in before[THEIRS].pattern_sets().unwrap_or_default() {
        for name in before[MINE].maps().names() {
            let [Some(base), Some(mine), Some(theirs)] =
                before.each_ref().map(|side| side.maps().get(name))
            else {
                continue;
            };
            if base == mine || base == theirs || mine.size != theirs.size {
                continue;
            }
            for (index, target) in set.layers.iter().enumerate() {
                let Some(layer) = mine.layer_index(&target.name) else {
                    continue;
                };
                let cells = drawn_by_both(&before, [base, mine, theirs], &set, index);
                let own = theirs.layer_index(&target.name);
                edit(&mut sides[MINE], |transaction| {
                    transaction.change_cells(name, layer, |map, grid| {
                        for at in cells {
                            grid.set(
                                at,
                                theirs
                                    .made(own, at)
                                    .map_or(Cell::EMPTY, |(tile, flips)| map.cell_for(tile, flips)),
                            );
                        }
                    })
                });
            }
        }
    }
}

/// The cells of one of a set's layers that the two sides changed differently, each by its own plan.
fn drawn_by_both(
    sides: &Sides<Content>,
    maps: Sides<&Map>,
    set: &PatternSet,
    layer: usize,
) -> Vec<Position> {
    let plan = |side: usize| {
        Some(Plan::new(
            &sides[side],
            set,
            maps[side],
            maps[side].layers[maps[side].plan_of(&set.name)?].cells(),
        ))
    };
    let (Some(my_plan), Some(their_plan)) = (plan(MINE), plan(THEIRS)) else {
        return Vec::new();
    };
    let layers = maps.map(|map| map.layer_index(&set.layers[layer].name));
    let tile = |side: usize, at| maps[side].made(layers[side], at);
    let mut drawn = Vec::new();
    for area in pieces(maps[MINE].size.area()) {
        let mut contested: Vec<_> = area
            .positions()
            .filter(|at| {
                super::pick([super::BASE, MINE, THEIRS].map(|side| tile(side, *at))).is_none()
            })
            .collect();
        if !contested.is_empty() {
            let (mine, theirs) = (my_plan.read(area), their_plan.read(area));
            contested.retain(|at| {
                mine.could_make(layer, *at, tile(MINE, *at))
                    && theirs.could_make(layer, *at, tile(THEIRS, *at))
            });
            drawn.extend(contested);
        }
    }
    drawn
}
