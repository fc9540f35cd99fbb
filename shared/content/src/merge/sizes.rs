//! Finding how each side resized a map, and giving it one size in all, so that cells and actors keep their places.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::cells::{adopt_tiles, layers_in, only};
use super::conflict::{About, Merger};
use super::things::actor_id;
use super::{BASE, MINE, Sides, THEIRS, edit, pick};
use crate::diff::Topic;
use crate::property::actor;
use crate::{Area, Content, Layer, Map, Name, Position, Properties, Surface, same_name};

const MOST_SAMPLES: u64 = 20_000;
/// How many matching cells an actor that kept its place counts as.
const ACTOR_WEIGHT: usize = 8;

/// A map in one side, with cells in a legend that all sides share.
struct Floor<'a> {
    map: &'a Map,
    layers: Vec<Layer>,
    actors: BTreeMap<String, (Position, &'a Properties)>,
    /// The cells that portals and rules name.
    named_cells: BTreeSet<Position>,
}

impl<'a> Floor<'a> {
    fn of(content: &'a Content, name: &str, legend: &mut Map) -> Option<Self> {
        let map = content.maps().get(name)?;
        let actors = content.actors_on(name).into_iter().filter_map(|(key, at)| {
            let own = content.actor(key)?;
            Some((actor_id(own), (at, own)))
        });
        let named_cells = RefCell::new(BTreeSet::new());
        for (_, record) in content.records() {
            let portal = record
                .get(&actor::PORTAL)
                .filter(|portal| same_name(&portal.map, name));
            named_cells
                .borrow_mut()
                .extend(portal.map(|portal| portal.position));
            record.rules_with_cells_moved(name, |at| {
                named_cells.borrow_mut().insert(at);
                None
            });
        }
        Some(Self {
            map,
            named_cells: named_cells.into_inner(),
            layers: layers_in(legend, map),
            actors: actors.collect(),
        })
    }

    /// Its counterpart of another side's layer: that of the same name, or else in the same place, as after a rename.
    fn layer_like(&self, layer: &Layer, other: &Self) -> Option<&Layer> {
        let renamed = || {
            let own = self.layers.get(other.map.layer_index(&layer.name)?)?;
            other.map.layer_index(&own.name).is_none().then_some(own)
        };
        self.layers
            .iter()
            .find(|own| own.name == layer.name)
            .or_else(renamed)
    }

    fn painted_area(&self) -> Area {
        let cells = self
            .layers
            .iter()
            .flat_map(|layer| layer.cells.filled_cells());
        cells
            .map(|(at, _)| only(at))
            .reduce(Area::union)
            .unwrap_or_default()
    }

    /// What it covers, in the coordinates of `base`. The files do not say, so this takes the shift under which most
    /// cells and actors have stayed as they were.
    fn area_in(&self, base: &Self) -> Area {
        let (size, old) = (self.map.size, base.map.size);
        if size == old {
            return old.area();
        }
        let anchors = |old: u32, new: u32| {
            let spare = old as i32 - new as i32;
            [0, spare, spare / 2, spare - spare / 2]
        };
        let mut shifts = Vec::new();
        for y in anchors(old.height, size.height) {
            shifts.extend(anchors(old.width, size.width).map(|x| Position::new(x, y)));
        }
        let (before, after) = (base.painted_area(), self.painted_area());
        shifts.extend([before.origin - after.origin, before.last() - after.last()]);
        let moves: Vec<_> = (self.actors.iter())
            .filter_map(|(id, (at, _))| Some(base.actors.get(id)?.0 - *at))
            .collect();
        shifts.extend(moves.iter().take(20));
        let stride = (old.count() / MOST_SAMPLES) as usize | 1;
        let mut samples = Vec::new();
        for layer in &base.layers {
            if let Some(own) = self.layer_like(layer, base) {
                samples.extend(
                    layer
                        .cells
                        .filled_cells()
                        .step_by(stride)
                        .map(|(at, cell)| (own, at, cell)),
                );
            }
        }
        let score = |shift: &Position| {
            let cells = samples
                .iter()
                .filter(|(own, at, cell)| own.cells.get(*at - *shift) == *cell);
            cells.count() + ACTOR_WEIGHT * moves.iter().filter(|by| *by == shift).count()
        };
        Area::new(
            shifts
                .into_iter()
                .rev()
                .max_by_key(score)
                .unwrap_or_default(),
            size,
        )
    }

    /// Whether it has any change to a cell or an actor outside `kept`. It lies at `origin` of the base.
    fn has_changes_outside(&self, origin: Position, base: &Self, kept: Area) -> bool {
        let is_repainted = |layer: &Layer| {
            let old = base.layer_like(layer, self);
            layer.cells.filled_cells().any(|(at, cell)| {
                !kept.contains(at + origin)
                    && old.is_none_or(|old| old.cells.get(at + origin) != cell)
            })
        };
        let is_changed = |(id, (at, own)): (&String, &(Position, &Properties))| {
            let is_as_it_was = |(old_at, old): &(Position, &Properties)| {
                *old_at == *at + origin
                    && Properties::clone(old).without_place()
                        == Properties::clone(own).without_place()
            };
            !kept.contains(*at + origin) && !base.actors.get(id).is_some_and(is_as_it_was)
        };
        self.layers.iter().any(is_repainted)
            || self.actors.iter().any(is_changed)
            || self.named_cells.iter().any(|at| {
                !kept.contains(*at + origin) && !base.named_cells.contains(&(*at + origin))
            })
    }
}

/// Each edge is where the side that moved it has it. If both did, it is the outer one.
fn merged_area(areas: Sides<Area>) -> Area {
    let edge = |of: fn(&Area) -> i32, outer: fn(i32, i32) -> i32| {
        let edges = areas.each_ref().map(of);
        pick(edges).unwrap_or(outer(edges[MINE], edges[THEIRS]))
    };
    Area::between(
        Position::new(
            edge(|area| area.origin.x, i32::min),
            edge(|area| area.origin.y, i32::min),
        ),
        Position::new(
            edge(|area| area.last().x, i32::max),
            edge(|area| area.last().y, i32::max),
        ),
    )
}

impl Merger<'_> {
    pub(super) fn follow_resizes(&mut self, sides: &mut Sides<Content>) {
        for (name, map) in sides[BASE].clone().maps().iter() {
            let is_resized = |side: &Content| {
                side.maps()
                    .get(name)
                    .is_some_and(|own| own.size != map.size)
            };
            if sides.iter().any(is_resized) {
                self.follow_resize(name, sides);
            }
        }
    }

    fn follow_resize(&mut self, name: &Name, sides: &mut Sides<Content>) {
        let before = sides.clone();
        let mut legend = Map::new(Default::default());
        let [Some(base), Some(mine), Some(theirs)] = before
            .each_ref()
            .map(|side| Floor::of(side, name, &mut legend))
        else {
            return;
        };
        let floors = [&base, &mine, &theirs];
        let areas = floors.map(|floor| floor.area_in(&base));
        let mut target = merged_area(areas);
        for side in [MINE, THEIRS] {
            if floors[side].has_changes_outside(areas[side].origin, &base, target) {
                let mut values = [
                    "changed in the part that is cut off".to_owned(),
                    format!("cut to {}", target.size),
                ];
                values.rotate_left(side - MINE);
                let about = About::new(Topic::Map, name)
                    .part("size")
                    .at(target.size.area());
                if self.conflict(&about, values) == side {
                    target = target.union(areas[side]);
                }
            }
        }
        for (side, area) in sides
            .iter_mut()
            .zip(areas)
            .filter(|(_, area)| *area != target)
        {
            edit(side, |transaction| {
                transaction.resize_map(name, Area::new(target.origin - area.origin, target.size))
            });
        }
        // What a side cut off, and the other keeps, has not been erased.
        let Some(base) = sides[BASE].maps().get(name).cloned() else {
            return;
        };
        for side in [MINE, THEIRS] {
            let own = Area::new(areas[side].origin - target.origin, areas[side].size);
            edit(&mut sides[side], |transaction| {
                transaction.change_map(name, |map| fill_around(map, own, &base))
            });
        }
    }
}

/// Gives the cells outside `own` those of `base`.
fn fill_around(map: &mut Map, own: Area, base: &Map) {
    let mut legend = map.clone();
    for old in layers_in(&mut legend, base) {
        if let Some(layer) = map.layers.iter_mut().find(|layer| layer.name == old.name) {
            for (at, cell) in old
                .cells
                .filled_cells()
                .filter(|(at, _)| !own.contains(*at))
            {
                Arc::make_mut(&mut layer.cells).set(at, cell);
            }
        }
    }
    adopt_tiles(map, &legend);
}
