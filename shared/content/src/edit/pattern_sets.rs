//! Edits of pattern sets, and the renames that they follow.

use super::{EditError, Transaction};
use crate::file::brushes::Brush;
use crate::file::layout;
use crate::patterns::{Makes, PatternSet, PatternValue, repeated_name};
use crate::property::{game, layer};
use crate::{Color, Image, Map, Name, Size, Subject, Value, numbered, same_name};

/// The colours of new values, in turn.
const VALUE_COLORS: [u32; 8] = [
    0xC9A26B, 0x55607A, 0x4F9FD8, 0x6FB86A, 0xD9705C, 0xA57FD6, 0xE0CE62, 0x5FC4B8,
];

impl Transaction<'_> {
    pub(crate) fn pattern_sets(&self) -> Result<Vec<PatternSet>, EditError> {
        self.content()
            .pattern_sets()
            .map_err(|_| EditError::Unreadable(layout::patterns()))
    }

    pub(super) fn pattern_set(&self, name: &str) -> Result<PatternSet, EditError> {
        let found = self
            .pattern_sets()?
            .into_iter()
            .find(|set| same_name(&set.name, name));
        found.ok_or_else(|| EditError::Missing(format!("The pattern set {name}")))
    }

    /// Changes the sets, and nothing on any map.
    pub(crate) fn write_pattern_sets(&mut self, sets: Vec<PatternSet>) -> Result<(), EditError> {
        for set in &sets {
            set.check_limits()?;
        }
        if let Some(name) = repeated_name(&sets, |set| &set.name) {
            return Err(EditError::Taken {
                noun: "a pattern set",
                name: name.to_owned(),
            });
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
        let tile = Name::new(&numbered(&tile, |tile| {
            set.values.iter().any(|value| same_name(&value.tile, tile))
        }))?;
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

    pub(super) fn add_value_tile(&mut self, tile: &Name, color: Color) -> Result<(), EditError> {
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

    /// Follows the rename of a map's layer in the sets that draw on it, and on those sets' other maps.
    pub(super) fn follow_layer_rename(
        &mut self,
        map: &str,
        old: &str,
        new: &Name,
    ) -> Result<(), EditError> {
        let Ok(mut sets) = self.pattern_sets() else {
            return Ok(());
        };
        let content = self.content().clone();
        let mut pending: Vec<Map> = vec![self.map(map)?.clone()];
        let mut renamed = Vec::new();
        while let Some(own) = pending.pop() {
            for (number, set) in sets.iter_mut().enumerate() {
                let target = set
                    .layers
                    .iter_mut()
                    .find(|target| same_name(&target.name, old));
                let Some(target) = target
                    .filter(|_| own.plan_of(&set.name).is_some() && !renamed.contains(&number))
                else {
                    continue;
                };
                target.name = new.clone();
                renamed.push(number);
                for (name, other) in content.maps().iter() {
                    let index = self.map(name)?.layer_index(old);
                    let Some(index) = index.filter(|_| other.plan_of(&set.name).is_some()) else {
                        continue;
                    };
                    if self
                        .map(name)?
                        .layer_index(new)
                        .is_some_and(|taken| taken != index)
                    {
                        return Err(format!("the pattern set {} draws on this layer in {name} too, which has a layer {new}", set.name).into());
                    }
                    self.change_map(name, |map| map.layers[index].name = new.clone())?;
                    pending.push(Map::clone(other));
                }
            }
        }
        if renamed.is_empty() {
            Ok(())
        } else {
            self.write_pattern_sets(sets)
        }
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
