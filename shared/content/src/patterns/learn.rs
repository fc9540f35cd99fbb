//! Learning a set from a finished room.
//!
//! For each layer, a decision tree over the values round a cell finds the rules that go on anywhere. Whatever those
//! leave wrong becomes a detail: a rule for that one cell, which comes again once in each room's width and height.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::reading::Plan;
use super::{Makes, Need, PatternLayer, PatternRule, PatternSet, limits};
use crate::property::layer;
use crate::{
    EditError, Flips, Map, Name, Position, Raster, Region, Resolver, Size, Surface, Terrain,
    TileRef, Transaction, WallCause, Walls, same_name,
};

const TREE_SIDE: u32 = 5;
/// How many bits a cell two steps away must explain. Less would only be explaining scattered variants.
const FAR_GAIN: f64 = 8.0;
const DETAIL: &str = "Detail";
/// How thick the walls round a new room come out.
const MARGIN: u32 = 2;

/// What a cell of the example shows. All tiles of a terrain are one.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Nothing,
    Tile(String),
    Terrain(String),
}

type Example = (Position, Class);

fn tile_at(map: &Map, layer: usize, at: Position) -> Option<(&str, Flips)> {
    let cell = map.layers()[layer].cells().get(at);
    Some((map.tile(cell)?, cell.flips()))
}

fn class_of(terrains: &[Terrain], tile: Option<(&str, Flips)>) -> Class {
    let Some((name, flips)) = tile else {
        return Class::Nothing;
    };
    match terrains
        .iter()
        .find(|terrain| flips == Flips::default() && terrain.contains(name))
    {
        Some(terrain) => Class::Terrain(terrain.name.clone()),
        None => Class::Tile(TileRef::text(tile)),
    }
}

fn counts<'e>(examples: &[&'e Example]) -> BTreeMap<&'e Class, usize> {
    let mut counts = BTreeMap::new();
    for (_, class) in examples {
        *counts.entry(class).or_default() += 1;
    }
    counts
}

/// The bits that it takes to say the class of each example.
fn bits(examples: &[&Example]) -> f64 {
    let total = examples.len() as f64;
    counts(examples)
        .values()
        .map(|count| *count as f64 * (total / *count as f64).log2())
        .sum()
}

/// The leaves of the tree below `pattern`, each with its commonest class.
fn leaves(
    plan: &Plan<'_>,
    examples: &[&Example],
    pattern: Raster<Need>,
) -> Vec<(Raster<Need>, Class)> {
    let middle = Position::new(TREE_SIDE as i32 / 2, TREE_SIDE as i32 / 2);
    let mut cells: Vec<_> = pattern.size().area().positions().collect();
    cells.sort_by_key(|cell| cell.distance(middle));
    let split = |cell: Position, value| -> (Vec<&Example>, Vec<&Example>) {
        examples
            .iter()
            .partition(|(at, _)| plan.value(*at + cell - middle) == Some(value))
    };
    let before = bits(examples);
    let mut best = (0.5, None);
    for (cell, value) in cells
        .into_iter()
        .flat_map(|cell| (0..plan.set.values.len()).map(move |value| (cell, value)))
    {
        let (with, without) = split(cell, value);
        let away = (cell.x - middle.x).abs().max((cell.y - middle.y).abs());
        let gain = before - bits(&with) - bits(&without) - if away > 1 { FAR_GAIN } else { 0.0 };
        // A cell's own value comes first, or a floor could be taken for a wall.
        let gain = if away == 0 && gain > 0.5 {
            f64::MAX
        } else {
            gain
        };
        if gain > best.0 + 1e-6 {
            best = (gain, Some((cell, value)));
        }
    }
    let commonest = counts(examples)
        .into_iter()
        .max_by_key(|(class, count)| (*count, **class == Class::Nothing))
        .map_or(Class::Nothing, |(class, _)| class.clone());
    let Some((cell, value)) = best.1 else {
        return vec![(pattern, commonest)];
    };
    let (with, without) = split(cell, value);
    let mut found = Vec::new();
    for (examples, need) in [
        (with, Need::only(Some(value))),
        (without, Need::only(Some(value)).opposite()),
    ] {
        let mut narrower = pattern.clone();
        narrower.set(cell, pattern.get(cell).and(need));
        found.extend(leaves(plan, &examples, narrower));
    }
    if found.iter().all(|(_, class)| *class == found[0].1) {
        return vec![(pattern, found.swap_remove(0).1)];
    }
    found
}

/// Whether a layer holds odds and ends: it is mostly empty, and most of its tiles come only once or twice.
fn is_scattered(examples: &[Example]) -> bool {
    let mut counts = counts(&examples.iter().collect::<Vec<_>>());
    let empty = counts.remove(&Class::Nothing).unwrap_or(0);
    let rare: usize = counts.values().filter(|count| **count <= 2).sum();
    2 * empty > examples.len() && 2 * rare > examples.len() - empty
}

fn general_rules(plan: &Plan<'_>, layer: usize, examples: &[Example]) -> Vec<PatternRule> {
    let anywhere = Raster::filled(Size::new(TREE_SIDE, TREE_SIDE), Need::ANY);
    let rule = |(pattern, class): (Raster<Need>, Class)| {
        let (name, makes) = match class {
            Class::Nothing => return None,
            Class::Tile(text) => (
                text.clone(),
                Makes::Tiles(vec![TileRef::parse(&text).ok()?]),
            ),
            Class::Terrain(name) => (name.clone(), Makes::Terrain(name)),
        };
        let mut rule = PatternRule {
            name,
            pattern,
            makes,
            lets_through: true,
            ..PatternRule::new(layer)
        };
        let mut smaller = rule.clone();
        smaller.resize(3);
        let cares = |rule: &PatternRule| {
            rule.pattern
                .values()
                .iter()
                .filter(|need| **need != Need::ANY)
                .count()
        };
        if cares(&smaller) == cares(&rule) {
            rule = smaller;
        }
        Some(rule)
    };
    leaves(plan, &examples.iter().collect::<Vec<_>>(), anywhere)
        .into_iter()
        .filter_map(rule)
        .collect()
}

fn detail(
    plan: &Plan<'_>,
    layer: usize,
    at: Position,
    tile: Option<(&str, Flips)>,
    period: Size,
) -> PatternRule {
    PatternRule {
        name: DETAIL.to_owned(),
        pattern: Raster::from_fn(Size::new(3, 3), |cell| {
            Need::only(plan.value(at + cell - Position::new(1, 1)))
        }),
        makes: Makes::Tiles(vec![tile.map(|(name, flips)| TileRef::new(name, flips))]),
        every: period,
        offset: Position::new(at.x % period.width as i32, at.y % period.height as i32),
        lets_through: true,
        ..PatternRule::new(layer)
    }
}

/// Tells a room's walls from its floor. What blocks on another layer than most walls do is furniture, and stands on floor.
fn values_of(
    map: &Map,
    walls: &Walls,
    layers: &[usize],
    region: &Region,
) -> Vec<(Position, &'static str)> {
    let blocks_on = |layer: usize, at| {
        walls
            .causes(at)
            .any(|(WallCause::Tile(own) | WallCause::Layer(own))| own == layer)
    };
    let wall_layer = (0..map.layers().len()).max_by_key(|layer| {
        region
            .positions()
            .filter(|at| blocks_on(*layer, *at))
            .count()
    });
    let value = |at| {
        if wall_layer.is_some_and(|layer| blocks_on(layer, at)) {
            "wall"
        } else if layers
            .iter()
            .any(|layer| tile_at(map, *layer, at).is_some())
        {
            "floor"
        } else {
            "void"
        }
    };
    region.positions().map(|at| (at, value(at))).collect()
}

impl Transaction<'_> {
    /// Adds a set whose rules repaint `region` of a map exactly. The room gets its plan, unless another set draws on that
    /// map, since two sets would overwrite each other. No other cell changes.
    pub fn learn_patterns(
        &mut self,
        name: &Name,
        map_name: &str,
        region: &Region,
    ) -> Result<(), EditError> {
        let period = region.bounds().size;
        if region.is_empty() || period.width.max(period.height) > limits::EXAMPLE_SIDE {
            return Err(format!(
                "select a finished room of up to {0}×{0} cells",
                limits::EXAMPLE_SIDE
            )
            .into());
        }
        let source = self.map(map_name)?.clone();
        let is_taught = |index: &usize| {
            source.layers()[*index]
                .properties
                .own(&layer::PATTERNS)
                .is_none()
                && region
                    .positions()
                    .any(|at| tile_at(&source, *index, at).is_some())
        };
        let layers: Vec<_> = source.layer_order().into_iter().filter(is_taught).collect();
        if layers.is_empty() {
            return Err("nothing is painted in the selection".to_owned().into());
        }
        let mut set = PatternSet::new(name.clone());
        set.layers = layers
            .iter()
            .map(|index| &source.layers()[*index])
            .map(|own| PatternLayer {
                purposes: own.purposes(),
                ..PatternLayer::new(own.name().clone(), own.z_index())
            })
            .collect();
        self.plan_example(&mut set, map_name, &layers, region)?;

        let content = self.content().clone();
        let map = self.map(map_name)?.clone();
        let cells = map.layers()[self.require_plan(map_name, &set)?].cells();
        let terrains = content.terrains();
        let bare = set.clone();
        let walls = Walls::of(&Arc::new(map.clone()), &Resolver::new(&content));
        let plan = Plan::new(&content, &bare, &map, cells);
        for (index, layer) in layers.iter().enumerate() {
            // Furniture follows no rule: repeated along a wall, it would close the way.
            let is_furniture = |at| {
                plan.value(at) == bare.value_index("floor")
                    && walls
                        .causes(at)
                        .any(|cause| cause == WallCause::Tile(*layer))
                    && Some(*layer) != layers.first().copied()
            };
            let tile = |at| tile_at(&map, *layer, at).filter(|_| !is_furniture(at));
            let examples: Vec<_> = region
                .positions()
                .map(|at| (at, class_of(&terrains, tile(at))))
                .collect();
            if !is_scattered(&examples) {
                set.rules.extend(general_rules(&plan, index, &examples));
            }
        }

        // A detail can change the shape of a terrain beside it, which then needs one too.
        let mut detailed = HashSet::new();
        loop {
            let trial = Plan::new(&content, &set, &map, cells);
            let reading = trial.read(region.bounds());
            let mut wrong = Vec::new();
            for (index, layer) in layers.iter().enumerate() {
                let is_wrong = |at: &Position| {
                    reading.made(index, *at) != tile_at(&map, *layer, *at)
                        && !detailed.contains(&(index, *at))
                };
                wrong.extend(region.positions().filter(is_wrong).map(|at| (index, at)));
            }
            let is_misclassed = |(index, at): &(usize, Position)| {
                class_of(&terrains, reading.made(*index, *at))
                    != class_of(&terrains, tile_at(&map, layers[*index], *at))
            };
            if wrong.iter().any(is_misclassed) {
                wrong.retain(is_misclassed);
            } else if wrong.is_empty() {
                if source.has_plan() {
                    self.change_map(map_name, |map| *map = source)?;
                }
                return self.add_pattern_set(set);
            }
            let details = wrong.iter().map(|(index, at)| {
                detail(
                    &plan,
                    *index,
                    *at,
                    tile_at(&map, layers[*index], *at),
                    period,
                )
            });
            set.rules.splice(..0, details);
            set.check_limits()?;
            detailed.extend(wrong);
        }
    }

    /// Gives a new set its values, and the example its plan. A plan that another set has there is copied.
    fn plan_example(
        &mut self,
        set: &mut PatternSet,
        name: &str,
        layers: &[usize],
        region: &Region,
    ) -> Result<(), EditError> {
        let content = self.content().clone();
        let Some(map) = content.maps().get(name) else {
            return Ok(());
        };
        let is_planned = |plan: &usize| {
            region
                .positions()
                .all(|at| tile_at(map, *plan, at).is_some())
        };
        let sets = self.pattern_sets()?;
        let tiles: Vec<_> = match sets
            .iter()
            .find_map(|other| Some((other, map.plan_of(&other.name).filter(is_planned)?)))
        {
            Some((other, plan)) => {
                *set = PatternSet {
                    name: set.name.clone(),
                    layers: set.layers.clone(),
                    rules: Vec::new(),
                    ..other.clone()
                };
                region
                    .positions()
                    .filter_map(|at| Some((at, tile_at(map, plan, at)?.0.to_owned())))
                    .collect()
            }
            None => {
                let values = values_of(
                    map,
                    &Walls::of(map, &Resolver::new(&content)),
                    layers,
                    region,
                );
                for value in ["floor", "wall", "void"] {
                    if value != "void" || values.iter().any(|(_, own)| *own == value) {
                        self.add_pattern_value(set, Name::new(value)?)?;
                    }
                }
                (set.outside, set.unpainted, set.margin) =
                    (set.value_index("wall"), set.value_index("wall"), MARGIN);
                values
                    .into_iter()
                    .filter_map(|(at, value)| {
                        Some((at, set.values[set.value_index(value)?].tile.clone()))
                    })
                    .collect()
            }
        };
        for index in (0..set.values.len()).rev() {
            let is_shown = tiles
                .iter()
                .any(|(_, tile)| same_name(tile, &set.values[index].tile));
            if !is_shown && ![set.outside, set.unpainted].contains(&Some(index)) {
                set.remove_value(index);
            }
        }
        let plan = self.require_plan(name, set)?;
        self.change_cells(name, plan, |map, cells| {
            for (at, tile) in &tiles {
                cells.set(*at, map.cell_for(tile, Flips::default()));
            }
        })
    }
}
