//! Painting a plan, and keeping the layers that its set writes in step with it.
//!
//! Nothing records which cells were painted by hand. A cell is the rules' own if they could have made it, and only such a
//! cell follows a change.

use std::collections::HashMap;

use super::{EditError, Transaction};
use crate::file::brushes::Brush;
use crate::file::layout;
use crate::patterns::reading::{Made, Plan, grown, pieces};
use crate::patterns::{Makes, PatternSet, PatternValue};
use crate::property::{game, layer};
use crate::{
    Area, Cell, Color, Content, Flips, Grid, Image, Map, Name, Position, Region, Size, Subject,
    Surface, Value, numbered, same_name,
};

/// The colours of new values, in turn.
const VALUE_COLORS: [u32; 8] = [
    0xC9A26B, 0x55607A, 0x4F9FD8, 0x6FB86A, 0xD9705C, 0xA57FD6, 0xE0CE62, 0x5FC4B8,
];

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

    pub(crate) fn made(&self, layer: Option<usize>, at: Position) -> Made<'_> {
        let cell = self.layers[layer?].cells.get(at);
        Some((self.tile(cell)?, cell.flips()))
    }
}

/// For each chunk, the bounds of the cells that read differently in two plans.
fn differences(old: &Plan<'_>, new: &Plan<'_>) -> Vec<Area> {
    let empty = Grid::new(new.cells.size());
    let is_same_set = old.set == new.set;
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
    pub(crate) fn pattern_sets(&self) -> Result<Vec<PatternSet>, EditError> {
        self.content()
            .pattern_sets()
            .map_err(|_| EditError::Unreadable(layout::patterns()))
    }

    fn pattern_set(&self, name: &str) -> Result<PatternSet, EditError> {
        let found = self
            .pattern_sets()?
            .into_iter()
            .find(|set| same_name(&set.name, name));
        found.ok_or_else(|| EditError::Missing(format!("The pattern set {name}")))
    }

    /// Changes the sets, and nothing on any map.
    pub(crate) fn write_pattern_sets(&mut self, sets: Vec<PatternSet>) -> Result<(), EditError> {
        for (index, set) in sets.iter().enumerate() {
            set.check_limits()?;
            if sets[..index]
                .iter()
                .any(|other| same_name(&other.name, &set.name))
            {
                return Err(EditError::Taken {
                    noun: "a pattern set",
                    name: set.name.to_string(),
                });
            }
        }
        let unknown = match self.content().brush(&layout::patterns()) {
            Some(Ok(Brush::Patterns(old, _))) if old == sets => return Ok(()),
            Some(Ok(Brush::Patterns(_, unknown))) => unknown,
            _ => Default::default(),
        };
        self.write_brush(&layout::patterns(), &Brush::Patterns(sets, unknown))
    }

    pub fn add_pattern_set(&mut self, set: PatternSet) -> Result<(), EditError> {
        let mut sets = self.pattern_sets()?;
        sets.push(set);
        self.write_pattern_sets(sets)
    }

    /// Changes a set, and every map that it has drawn.
    pub fn change_pattern_set(
        &mut self,
        name: &str,
        change: impl FnOnce(&mut Self, &mut PatternSet) -> Result<(), EditError>,
    ) -> Result<(), EditError> {
        let mut set = self.pattern_set(name)?;
        change(self, &mut set)?;
        let before = self.content().clone();
        let mut sets = self.pattern_sets()?;
        for own in sets.iter_mut().filter(|own| same_name(&own.name, name)) {
            own.clone_from(&set);
        }
        self.write_pattern_sets(sets)?;
        for (map, own) in before.maps().iter() {
            if let Some(plan) = own.plan_of(name) {
                self.set_property(
                    &Subject::Layer(map.clone(), plan),
                    layer::PATTERNS.name,
                    Some(Value::Text(set.name.to_string())),
                )?;
                self.follow_patterns(map, &before)?;
            }
        }
        Ok(())
    }

    /// Removes a set and its plans. What it has drawn stays.
    pub fn remove_pattern_set(&mut self, name: &str) -> Result<(), EditError> {
        for (map, own) in self.content().clone().maps().iter() {
            if let Some(plan) = own.plan_of(name) {
                self.remove(&Subject::Layer(map.clone(), plan))?;
            }
        }
        let mut sets = self.pattern_sets()?;
        sets.retain(|set| !same_name(&set.name, name));
        self.write_pattern_sets(sets)
    }

    /// Adds a value to a set, and to the game the plain tile that stands for it.
    pub fn add_pattern_value(&mut self, set: &mut PatternSet, name: Name) -> Result<(), EditError> {
        let tile = Name::nearest(&format!("plan {name}"));
        let [_, red, green, blue] =
            VALUE_COLORS[set.values.len() % VALUE_COLORS.len()].to_be_bytes();
        self.add_value_tile(&tile, Color([red, green, blue, 0xFF]))?;
        set.values.push(PatternValue {
            name,
            tile: tile.to_string(),
            unknown: Default::default(),
        });
        Ok(())
    }

    fn add_value_tile(&mut self, tile: &Name, color: Color) -> Result<(), EditError> {
        if self.content().tile_name(tile).is_some() {
            return Ok(());
        }
        let side = self
            .content()
            .settings()
            .get(&game::TILE_SIZE)
            .unsigned_abs();
        self.add_image(tile, Image::filled(Size::new(side, side), color))
    }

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
                }
            }
            map.layers[index].become_plan_of(&set.name);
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
                    plan.cells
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
    pub fn hand_back(&mut self, name: &str, region: &Region) -> Result<(), EditError> {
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
                for layer in 0..set.layers.len() {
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
    fn write_made(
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
                        .set(layer::Z_INDEX.name, Value::Integer(target.z_index))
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

    /// Renames a terrain, in its tiles and in the rules that make it.
    pub fn rename_terrain(&mut self, old: &str, new: &Name) -> Result<(), EditError> {
        if !same_name(old, new) && self.content().terrain(new).is_some() {
            return Err(EditError::Taken {
                noun: "a terrain",
                name: new.to_string(),
            });
        }
        for (tile, joins) in self
            .content()
            .terrain(old)
            .into_iter()
            .flat_map(|terrain| terrain.tiles)
        {
            self.set_terrain(&tile, Some((new, joins)))?;
        }
        let Ok(mut sets) = self.pattern_sets() else {
            return Ok(());
        };
        for rule in sets.iter_mut().flat_map(|set| &mut set.rules) {
            if matches!(&rule.makes, Makes::Terrain(name) if same_name(name, old)) {
                rule.makes = Makes::Terrain(new.to_string());
            }
        }
        if sets.is_empty() {
            Ok(())
        } else {
            self.write_pattern_sets(sets)
        }
    }
}
