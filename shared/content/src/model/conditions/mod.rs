//! What `conditions.json` holds: values for the groups, and the Types.

mod groups;
pub mod look;
mod types;
pub mod words;

use super::Unknown;
use crate::Decimal;
use crate::property::{self, FromValue, Key, Properties, Value};
pub use groups::*;
pub use types::{BODY_BAG, DOOR, TREASURE};

/// What a game sets in `conditions.json`. Whatever it leaves out has its default.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conditions {
    /// The values that the game sets, for each of [`GROUPS`].
    pub(crate) groups: Vec<Properties>,
    /// The Types that the game adds or adjusts, with actor properties.
    pub types: Vec<(String, Properties)>,
    pub(crate) unknown: Unknown,
}

impl Default for Conditions {
    fn default() -> Self {
        let groups = GROUPS.iter().map(|group| Properties::new(group)).collect();
        Self {
            groups,
            types: Vec::new(),
            unknown: Unknown::new(),
        }
    }
}

impl Conditions {
    pub(crate) fn records_mut(&mut self) -> impl Iterator<Item = &mut Properties> {
        self.groups
            .iter_mut()
            .chain(self.types.iter_mut().map(|(_, own)| own))
    }

    pub fn get<T: FromValue>(&self, key: &Key<T>) -> T {
        let group = self.groups().find(|(name, _)| *name == key.group);
        group.map_or_else(|| key.default(), |(_, values)| values.get(key))
    }

    /// A condition that counts ticks, cells or turns.
    pub fn count(&self, key: &Key<i32>) -> u32 {
        self.get(key).unsigned_abs()
    }

    /// A condition as a float. It is for what is only seen or heard, since rules never use floats.
    pub fn float(&self, key: &Key<Decimal>) -> f32 {
        self.get(key).to_f32()
    }

    /// The game-wide rules, as they were written.
    pub fn rules(&self) -> Option<&serde_json::Value> {
        match self.groups.last()?.value(property::actor::RULES.name)? {
            Value::Raw(rules) => Some(rules),
            _ => None,
        }
    }

    /// Each group's name, with the values that the game sets in it.
    pub fn groups(&self) -> impl Iterator<Item = (&'static str, &Properties)> {
        GROUPS.iter().map(|group| group[0].group).zip(&self.groups)
    }

    pub(crate) fn group_mut(&mut self, name: &str) -> Option<&mut Properties> {
        self.groups
            .get_mut(GROUPS.iter().position(|group| group[0].group == name)?)
    }
}
