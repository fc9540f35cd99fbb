//! The auto-layers that read one IntGrid, as a pattern set.
//!
//! LDtk stacks tiles in a cell, and a layer here holds one. So an auto-layer becomes a group of layers: the rules that end a
//! cell share the lowest, and each that lets others through goes above those that can match along with it.

use std::collections::HashMap;
use std::rc::Rc;

use super::Reader;
use super::file::{Layer, LayerDefinition, Level, PlacedTile, RuleGroup};
use super::rules::{Converted, Values};
use super::values::{EMPTY, OUTSIDE};
use crate::exchange::ImportResult;
use crate::exchange::importer::{value_print, with_suffix};
use crate::exchange::map_builder::Z_STEP;
use crate::patterns::{PatternLayer, PatternSet, PatternValue, limits};
use crate::{Name, numbered, same_name};

/// An auto-layer becomes one layer more than this at most. Past it, rules share the topmost.
const MOST_HEIGHT: u8 = 12;
/// A level with more layers of sets than this would soon have more than a map can.
const MOST_LAYERS: usize = 40;

/// A set keeps the checksum of what it was imported as, so that an update knows it however it has been edited.
const PRINT_KEY: &str = "Imported";

/// The IntGrid, and each auto-layer with its tileset and the groups of rules that are on. Levels may differ in these.
pub(super) type SetKey = (i64, Vec<(i64, Option<i64>, Vec<i64>)>);

pub(super) struct ImportedSet {
    pub(super) name: Name,
    /// The uid of its IntGrid.
    pub(super) source: i64,
    /// By the uids of the auto-layers.
    pub(super) drawings: HashMap<i64, Drawing>,
}

/// Where the rules of one auto-layer draw.
pub(super) struct Drawing {
    pub(super) layer_count: usize,
    /// How far up among its layers each rule draws, by its uid and, if its flips became rules of their own, by those.
    heights: HashMap<(i64, Option<u8>), u8>,
}

impl Drawing {
    pub(super) fn height_of(&self, tile: &PlacedTile) -> u8 {
        let height = |flips| self.heights.get(&(*tile.d.first()?, flips)).copied();
        height(Some(tile.f)).or_else(|| height(None)).unwrap_or(0)
    }
}

pub(super) fn layer_name(layer: &str, height: usize) -> Name {
    with_suffix(
        layer,
        &if height == 0 {
            String::new()
        } else {
            format!(" detail {height}")
        },
    )
}

/// How far a layer's ZIndex is above its auto-layer's. It stays below the next of LDtk's, so the highest ones tie.
pub(super) fn rise(height: usize) -> i32 {
    (height as i32).min(Z_STEP - 1)
}

/// An auto-layer of a level.
struct AutoLayer<'a> {
    layer: &'a Layer,
    definition: &'a LayerDefinition,
    z_index: i32,
    groups: Vec<&'a RuleGroup>,
}

fn is_on(group: &RuleGroup, definition: &LayerDefinition, layer: &Layer, level: &Level) -> bool {
    let biome = level
        .field_instances
        .iter()
        .find(|field| field.definition.is_some() && field.definition == definition.biome_field_uid);
    let Some(biome) = biome.filter(|_| group.active && !group.required_biome_values.is_empty())
    else {
        return group.active && !group.is_optional || layer.optional_rules.contains(&group.uid);
    };
    let has = |value: &String| {
        biome
            .value
            .as_ref()
            .is_some_and(|text| text.get().contains(&format!("\"{value}\"")))
    };
    if group.biome_requirement_mode == 0 {
        group.required_biome_values.iter().any(has)
    } else {
        group.required_biome_values.iter().all(has)
    }
}

/// Gives each rule, from the first, its place among the layers.
fn heights(rules: &[Converted]) -> Vec<u8> {
    let mut heights = vec![0; rules.len()];
    for (index, rule) in rules
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, rule)| rule.lets_through())
    {
        let beneath = (index + 1..rules.len())
            .filter(|later| heights[*later] > 0 && rule.can_meet(&rules[*later]));
        let highest = beneath.map(|later| heights[later]).max().unwrap_or(0);
        heights[index] = (highest + 1).min(MOST_HEIGHT);
    }
    heights
}

impl<'a> Reader<'a, '_> {
    /// The sets that draw a level. `layers` are its layers, each with its ZIndex.
    pub(super) fn pattern_sets(
        &mut self,
        level: &Level,
        layers: &[(&Layer, i32)],
        tile_size: u32,
    ) -> ImportResult<Vec<Rc<ImportedSet>>> {
        let mut sets = Vec::new();
        for (source, uid) in layers.iter().filter_map(|(layer, _)| {
            Some((*layer, layer.layer_def_uid.filter(|_| layer.is_int_grid())?))
        }) {
            let mut readers = Vec::new();
            for (layer, z_index) in layers
                .iter()
                .rev()
                .filter(|(layer, _)| layer.tileset.is_some())
            {
                let reads = |own: &&LayerDefinition| {
                    own.uid == uid
                        || !layer.is_int_grid() && own.auto_source_layer_def_uid == Some(uid)
                };
                if let Some(definition) = self.definitions.of(layer).filter(reads) {
                    let groups = definition
                        .auto_rule_groups
                        .iter()
                        .filter(|group| is_on(group, definition, layer, level))
                        .collect();
                    readers.push(AutoLayer {
                        layer,
                        definition,
                        z_index: *z_index,
                        groups,
                    });
                }
            }
            readers.retain(|reader| !reader.groups.is_empty());
            if readers.is_empty() {
                continue;
            } else if u32::from(source.grid_size) != tile_size
                || (source.offset_x, source.offset_y) != (0, 0)
            {
                self.importer.warn(format!("{} does not lie on the map's own cells, so the rules that read it are left out", source.name));
                continue;
            }
            let groups =
                |reader: &AutoLayer<'_>| reader.groups.iter().map(|group| group.uid).collect();
            let key = (
                uid,
                readers
                    .iter()
                    .map(|reader| (reader.definition.uid, reader.layer.tileset, groups(reader)))
                    .collect(),
            );
            if !self.sets.contains_key(&key) {
                let set = self.pattern_set(source, uid, &readers)?;
                self.sets.insert(key.clone(), set.map(Rc::new));
            }
            sets.extend(self.sets[&key].clone());
        }
        Ok(sets)
    }

    fn pattern_set(
        &mut self,
        source: &Layer,
        uid: i64,
        readers: &[AutoLayer<'_>],
    ) -> ImportResult<Option<ImportedSet>> {
        let defined = self
            .definitions
            .of(source)
            .into_iter()
            .flat_map(|definition| definition.values());
        let mut values = Values(
            defined
                .filter(|(value, _)| *value > EMPTY)
                .map(|(value, own)| (value, own.group_uid))
                .collect(),
        );
        values.0.extend([(EMPTY, -1), (OUTSIDE, -1)]);
        let rule_count: usize = readers
            .iter()
            .flat_map(|reader| &reader.groups)
            .map(|group| group.rules.len())
            .sum();
        if values.0.len() > limits::VALUES || rule_count > limits::RULES / 4 {
            self.importer.warn(format!(
                "{} has too many values or rules for a pattern set, so its rules are left out",
                source.name
            ));
            return Ok(None);
        }
        let mut set = PatternSet::new(Name::nearest(&source.name));
        let mut drawings = HashMap::new();
        for reader in readers {
            let rules = self.rules(reader.layer, reader.definition, &reader.groups, &values)?;
            if rules.is_empty() {
                continue;
            }
            let heights = heights(&rules);
            let layer_count = usize::from(heights.iter().copied().max().unwrap_or(0)) + 1;
            let first = set.layers.len();
            for height in 0..layer_count {
                let mut layer = PatternLayer::new(
                    layer_name(&reader.layer.name, height),
                    reader.z_index + rise(height),
                );
                layer.group = reader.layer.name.clone();
                set.layers.push(layer);
            }
            let by_rule = rules
                .iter()
                .zip(&heights)
                .map(|(rule, height)| (rule.source, *height));
            drawings.insert(
                reader.definition.uid,
                Drawing {
                    layer_count,
                    heights: by_rule.collect(),
                },
            );
            for (converted, height) in rules.into_iter().zip(heights) {
                set.rules
                    .extend(converted.on_layer(first + usize::from(height)));
            }
        }
        if set.rules.is_empty() {
            return Ok(None);
        } else if set.layers.len() > MOST_LAYERS {
            self.importer.warn(format!(
                "The rules that read {} stack too many tiles, and are left out",
                source.name
            ));
            return Ok(None);
        }
        for (value, _) in values.0 {
            let name = numbered(&Name::nearest(&self.value_name(source, value)), |name| {
                set.value_index(name).is_some()
            });
            let tile = self.value_tile(source, value)?;
            set.values.push(PatternValue {
                name: Name::nearest(&name),
                tile: self.importer.tile(&tile)?.to_string(),
                unknown: Default::default(),
            });
        }
        (set.unpainted, set.outside) = (Some(set.values.len() - 2), Some(set.values.len() - 1));
        // What is erased is still drawn on, as in LDtk.
        set.margin = limits::MARGIN;
        Ok(self.add_set(set)?.map(|name| ImportedSet {
            name,
            source: uid,
            drawings,
        }))
    }

    /// Gives its name in the game, which may have the same set already.
    fn add_set(&mut self, mut set: PatternSet) -> ImportResult<Option<Name>> {
        let known = self
            .importer
            .content()
            .pattern_sets()
            .map_err(|problem| problem.message);
        let known = match known.and_then(|known| set.check_limits().map(|()| known)) {
            Ok(known) => known,
            Err(cause) => {
                self.importer.warn(format!(
                    "The rules that read {} are left out: {cause}",
                    set.name
                ));
                return Ok(None);
            }
        };
        let written =
            crate::file::patterns::to_json(std::slice::from_ref(&set), &Default::default());
        let print = serde_json::Value::from(value_print(&crate::Value::Raw(written)));
        let is_same = |own: &&PatternSet| {
            let (name, unknown) = (own.name.clone(), own.unknown.clone());
            self.importer.options.update && own.unknown.get(PRINT_KEY) == Some(&print)
                || PatternSet {
                    name,
                    unknown,
                    ..set.clone()
                } == **own
        };
        if let Some(same) = known.iter().find(is_same) {
            return Ok(Some(same.name.clone()));
        }
        set.unknown.insert(PRINT_KEY.to_owned(), print);
        set.name = self.importer.free_name(&set.name, |_, name| {
            !known.iter().any(|own| same_name(&own.name, name))
        });
        let name = set.name.clone();
        self.importer
            .edit(|transaction| transaction.add_pattern_set(set))?;
        self.importer.pattern_sets.push(name.clone());
        Ok(Some(name))
    }
}
