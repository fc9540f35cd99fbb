//! Painting a plan, and keeping the layers that its set writes in step with it.
//!
//! Nothing records which cells were painted by hand. A cell is the rules' own if they could have made it, and only such a
//! cell follows a change.

use std::collections::HashMap;

use super::{EditError, Transaction};
use crate::file::layout;
use crate::patterns::PatternSet;
use crate::patterns::reading::{Made, Plan, grown, pieces};
use crate::property::layer;
use crate::{
    Area, Cell, Color, Content, Flips, Grid, Map, Name, Position, Region, Size, Surface, Value,
    numbered, same_name,
};

/// Which cells an update writes.
#[derive(Clone, Copy, PartialEq)]
enum Update {
    /// Those that were the rules' own, and those that the same edit has moved or cleared along with the plan.
    AfterEdit,
    AfterMerge,
}

impl Map {
    /// The index of the layer that a set reads.
    pub fn plan_of(&self, set: &str) -> Option<usize> {
        self.layers
            .iter()
            .position(|own| same_name(&own.properties.get(&layer::PATTERNS), set))
    }

    /// Whether a cell is blank on a map that patterns draw. It lies behind their walls, so nobody gets there.
    pub fn is_beyond_plan(&self, at: Position) -> bool {
        self.has_plan()
            && self
                .layers
                .iter()
                .all(|own| own.cells.get(at) == Cell::EMPTY)
    }

    pub(crate) fn has_plan(&self) -> bool {
        self.layers
            .iter()
            .any(|own| own.properties.own(&layer::PATTERNS).is_some())
    }

    pub(crate) fn made(&self, layer: Option<usize>, at: Position) -> Made<'_> {
        let cell = self.layers[layer?].cells.get(at);
        Some((self.tile(cell)?, cell.flips()))
    }
}

/// For each chunk, the bounds of the cells that read differently in two plans.
fn differences(old: &Plan<'_>, new: &Plan<'_>) -> Vec<Area> {
    let empty = Grid::new(new.cells.size());
    let is_same_set = old.set == new.set && old.seed == new.seed;
    let chunks: Vec<_> = if is_same_set {
        new.cells.chunks_changed_since(old.cells).collect()
    } else {
        new.cells
            .chunks_changed_since(&empty)
            .chain(old.cells.chunks_changed_since(&empty))
            .collect()
    };
    let differs = |at: &Position| {
        old.painted(*at) != new.painted(*at) || !is_same_set && new.painted(*at).is_some()
    };
    let mut areas: Vec<_> = chunks
        .iter()
        .filter_map(|(chunk, _)| {
            chunk
                .positions()
                .filter(differs)
                .map(|at| Area::new(at, Size::ONE))
                .reduce(Area::union)
        })
        .collect();
    areas.sort_by_key(|area| area.origin);
    areas.dedup();
    areas
}

impl Content {
    /// The cells of `area` that a set covers, and in which something is painted by hand.
    pub fn painted_by_hand(&self, map: &Map, set: &PatternSet, area: Area) -> Vec<Position> {
        let Some(index) = map.plan_of(&set.name) else {
            return Vec::new();
        };
        let plan = Plan::new(self, set, map, &map.layers[index].cells);
        let layers: Vec<_> = set
            .layers
            .iter()
            .map(|own| map.layer_index(&own.name))
            .collect();
        let reading = plan.read(area);
        let is_by_hand = |at: &Position| {
            plan.covers(*at)
                && layers
                    .iter()
                    .enumerate()
                    .any(|(index, layer)| !reading.could_make(index, *at, map.made(*layer, *at)))
        };
        area.positions().filter(is_by_hand).collect()
    }
}

impl Transaction<'_> {
    /// Gives the index of a set's plan on a map, which gains one if need be.
    pub(crate) fn require_plan(&mut self, map: &str, set: &PatternSet) -> Result<usize, EditError> {
        let own = self.map(map)?;
        if let Some(plan) = own.plan_of(&set.name) {
            return Ok(plan);
        }
        let name = Name::new(&numbered("plan", |name| {
            own.layer_index(name).is_some()
                || set.layers.iter().any(|layer| same_name(&layer.name, name))
        }))?;
        let lowest = own
            .layers
            .iter()
            .map(|layer| layer.z_index())
            .chain(set.layers.iter().map(|layer| layer.z_index))
            .min();
        let index = self.add_layer(map, &name)?;
        let is_used_elsewhere =
            (self.content().maps().iter()).any(|(_, other)| other.plan_of(&set.name).is_some());
        let map_name = map;
        self.change_map(map, |map| {
            // A layer with nothing on it yet, such as a new map's ground, takes its place among the set's.
            for own in map
                .layers
                .iter_mut()
                .filter(|own| own.cells.filled_cells().next().is_none())
            {
                if let Some(wanted) = set
                    .layers
                    .iter()
                    .find(|wanted| same_name(&wanted.name, &own.name))
                {
                    own.properties
                        .set(layer::Z_INDEX.name, Value::Integer(wanted.z_index));
                    own.take_purposes(&wanted.purposes);
                }
            }
            map.layers[index].become_plan_of(&set.name);
            if is_used_elsewhere {
                map.layers[index].take_seed_from(map_name);
            }
            map.layers[index].properties.set(
                layer::Z_INDEX.name,
                Value::Integer((lowest.unwrap_or(0) - 1).max(-1_000_000)),
            );
        })?;
        Ok(index)
    }

    /// Gives cells of a set's plan a value, or with `None` empties them. The layers that the set writes follow.
    pub fn paint_plan(
        &mut self,
        map: &str,
        set: &str,
        value: Option<&str>,
        positions: impl IntoIterator<Item = Position>,
    ) -> Result<(), EditError> {
        let set = self.pattern_set(set)?;
        let tile = match value {
            Some(value) => {
                let index = set
                    .value_index(value)
                    .ok_or_else(|| EditError::Missing(format!("The value {value}")))?;
                let tile = Name::new(&set.values[index].tile)?;
                self.add_value_tile(&tile, Color([0x80, 0x80, 0x80, 0xFF]))?;
                Some(tile)
            }
            None if self.map(map)?.plan_of(&set.name).is_none() => return Ok(()),
            None => None,
        };
        let plan = self.require_plan(map, &set)?;
        self.require_paintable(map, plan)?;
        let before = self.content().clone();
        self.paint(
            map,
            plan,
            tile.as_ref().map(|tile| (tile.as_str(), Flips::default())),
            positions,
        )?;
        self.follow_patterns(map, &before)
    }

    /// Brings a map's layers up to whatever has become of its plans and their sets since `before`.
    pub fn follow_patterns(&mut self, map: &str, before: &Content) -> Result<(), EditError> {
        self.update_patterns(map, before, Update::AfterEdit)
    }

    /// Draws the seams between what two sides have painted on one plan.
    pub(crate) fn follow_merged_patterns(
        &mut self,
        map: &str,
        side: &Content,
    ) -> Result<(), EditError> {
        self.update_patterns(map, side, Update::AfterMerge)
    }

    fn update_patterns(
        &mut self,
        name: &str,
        before: &Content,
        update: Update,
    ) -> Result<(), EditError> {
        let content = self.content().clone();
        let (Some(now), Some(old)) = (content.maps().get(name), before.maps().get(name)) else {
            return Ok(());
        };
        let empty = Grid::new(now.size);
        let old_cells = |layer: &crate::Layer| {
            old.layer_index(&layer.name)
                .map_or(&empty, |index| old.layers[index].cells.as_ref())
        };
        let has_same_sets =
            before.kept_file(&layout::patterns()) == content.kept_file(&layout::patterns());
        let mut plans = now
            .layers
            .iter()
            .filter(|own| own.properties.own(&layer::PATTERNS).is_some())
            .peekable();
        if old.size != now.size
            || plans.peek().is_none()
            || has_same_sets
                && plans.all(|plan| {
                    let old_plan = old.layer_index(&plan.name).map(|index| &old.layers[index]);
                    old_plan.is_none_or(|own| own.pattern_seed() == plan.pattern_seed())
                        && plan
                            .cells
                            .chunks_changed_since(old_cells(plan))
                            .next()
                            .is_none()
                })
        {
            return Ok(());
        }
        let sets = self.pattern_sets()?;
        let old_sets = if has_same_sets {
            Vec::new()
        } else {
            before.pattern_sets().unwrap_or_default()
        };
        for set in &sets {
            let Some(layer) = now.plan_of(&set.name).map(|index| &now.layers[index]) else {
                continue;
            };
            let old_name = old
                .layer_index(&layer.name)
                .map(|index| old.layers[index].properties.get(&layer::PATTERNS));
            let old_set = old_sets
                .iter()
                .find(|own| same_name(&own.name, old_name.as_deref().unwrap_or(&set.name)))
                .unwrap_or(set);
            let (was, is) = (
                Plan::new(before, old_set, old, old_cells(layer)),
                Plan::new(&content, set, now, &layer.cells),
            );
            for area in differences(&was, &is) {
                let area = grown(area, was.reach().max(is.reach())).intersection(now.size.area());
                let (old_reading, reading) = (was.read(area), is.read(area));
                for (index, target) in set.layers.iter().enumerate() {
                    let old_index = old_set
                        .layers
                        .iter()
                        .position(|own| same_name(&own.name, &target.name));
                    let (on_map, on_old_map) =
                        (now.layer_index(&target.name), old.layer_index(&target.name));
                    let change = |at: Position| {
                        let (present, wanted) = (now.made(on_map, at), reading.made(index, at));
                        let is_due =
                            if update == Update::AfterEdit && present != old.made(on_old_map, at) {
                                present.is_none_or(|(tile, _)| is.uses(index, tile))
                                    && !reading.could_make(index, at, present)
                            } else if let Some(old_index) = old_index {
                                old_reading.could_make(old_index, at, present)
                                    && (old_reading.made(old_index, at) != wanted
                                        || !reading.could_make(index, at, present))
                            } else {
                                present.is_none()
                            };
                        (is_due && present != wanted).then_some((at, wanted))
                    };
                    self.write_made(
                        name,
                        set,
                        index,
                        area.positions().filter_map(change).collect(),
                    )?;
                }
            }
        }
        Ok(())
    }

    /// Lets the rules of a map's sets draw every cell of `region` that they cover, over whatever was painted by hand.
    /// A locked layer is left alone.
    pub fn hand_back(&mut self, name: &str, region: &Region) -> Result<(), EditError> {
        self.redraw(name, region, |own| !own.properties.get(&layer::LOCKED))
    }

    /// Draws the margins of a map's plans where they were off the map, which has grown from `old`, and mends its old edges.
    pub(super) fn draw_new_margins(&mut self, name: &str, old: Area) -> Result<(), EditError> {
        if !self.map(name)?.has_plan() || self.pattern_sets().is_err() {
            return Ok(());
        }
        let (margin, Size { width, height }) = (crate::patterns::limits::MARGIN, old.size);
        let (corner, past) = (
            old.origin - Position::new(margin as i32, margin as i32),
            old.last() + Position::new(1, 1),
        );
        let (across, down) = (
            Size::new(width + 2 * margin, margin),
            Size::new(margin, height),
        );
        for strip in [
            Area::new(corner, across),
            Area::new(Position::new(corner.x, past.y), across),
            Area::new(Position::new(corner.x, old.origin.y), down),
            Area::new(Position::new(past.x, old.origin.y), down),
        ] {
            self.redraw(name, &Region::rectangle(strip), |_| true)?;
            self.mend_old_edge(name, old, strip)?;
        }
        Ok(())
    }

    /// Follows, in the cells of `old`, the change that they see in `strip`, which was off the map.
    fn mend_old_edge(&mut self, name: &str, old: Area, strip: Area) -> Result<(), EditError> {
        let (content, map) = (self.content().clone(), self.map(name)?.clone());
        let strip = strip.intersection(map.size.area());
        for set in &self.pattern_sets()? {
            let Some(index) = map.plan_of(&set.name).filter(|_| !strip.is_empty()) else {
                continue;
            };
            let [mut was, is] =
                [(); 2].map(|()| Plan::new(&content, set, &map, &map.layers[index].cells));
            was.bounds = old;
            for area in pieces(
                grown(strip, is.reach())
                    .intersection(old)
                    .intersection(map.size.area()),
            ) {
                let (old_reading, reading) = (was.read(area), is.read(area));
                for (layer, target) in set.layers.iter().enumerate() {
                    let on_map = map.layer_index(&target.name);
                    let change = |at| {
                        let wanted = reading.made(layer, at);
                        let is_due = old_reading.made(layer, at) != wanted
                            && old_reading.could_make(layer, at, map.made(on_map, at));
                        is_due.then_some((at, wanted))
                    };
                    self.write_made(
                        name,
                        set,
                        layer,
                        area.positions().filter_map(change).collect(),
                    )?;
                }
            }
        }
        Ok(())
    }

    fn redraw(
        &mut self,
        name: &str,
        region: &Region,
        may_change: fn(&crate::Layer) -> bool,
    ) -> Result<(), EditError> {
        let content = self.content().clone();
        let map = self.map(name)?.clone();
        for set in &self.pattern_sets()? {
            let Some(index) = map.plan_of(&set.name) else {
                continue;
            };
            let plan = Plan::new(&content, set, &map, &map.layers[index].cells);
            for area in pieces(region.bounds().intersection(map.size.area())) {
                let cells: Vec<_> = area
                    .positions()
                    .filter(|at| region.contains(*at) && plan.covers(*at))
                    .collect();
                if cells.is_empty() {
                    continue;
                }
                let reading = plan.read(area);
                for (layer, target) in set.layers.iter().enumerate() {
                    if map
                        .layer_index(&target.name)
                        .is_some_and(|index| !may_change(&map.layers[index]))
                    {
                        continue;
                    }
                    self.write_made(
                        name,
                        set,
                        layer,
                        cells
                            .iter()
                            .map(|at| (*at, reading.made(layer, *at)))
                            .collect(),
                    )?;
                }
            }
        }
        Ok(())
    }

    /// Writes to one of a set's layers, which the map gains with its first tile. A tile that the game lacks is left out.
    pub(super) fn write_made(
        &mut self,
        map: &str,
        set: &PatternSet,
        layer: usize,
        mut changes: Vec<(Position, Made<'_>)>,
    ) -> Result<(), EditError> {
        let target = &set.layers[layer];
        for (_, made) in &mut changes {
            made.take_if(|(tile, _)| self.content().tile_name(tile).is_none());
        }
        let index = match self.map(map)?.layer_index(&target.name) {
            Some(index) if !changes.is_empty() => index,
            None if changes.iter().any(|(_, made)| made.is_some()) => {
                let index = self.add_layer(map, &target.name)?;
                self.change_map(map, |map| {
                    map.layers[index]
                        .properties
                        .set(layer::Z_INDEX.name, Value::Integer(target.z_index));
                    map.layers[index].take_purposes(&target.purposes);
                })?;
                index
            }
            _ => return Ok(()),
        };
        self.change_cells(map, index, |map, cells| {
            let mut known = HashMap::new();
            for (at, made) in changes {
                cells.set(
                    at,
                    *known.entry(made).or_insert_with(|| {
                        made.map_or(Cell::EMPTY, |(tile, flips)| map.cell_for(tile, flips))
                    }),
                );
            }
        })
    }
}
