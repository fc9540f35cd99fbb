//! What `conditions.json` holds: values for the groups, and the Types.

mod groups;

use std::sync::LazyLock;

use super::Unknown;
use crate::property::{self, FromValue, Key, Properties, Value};
use crate::{Decimal, same_name};
pub use groups::*;

/// What a game sets in `conditions.json`. Whatever it leaves out has its default.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conditions {
    /// The values that the game sets, for each of [`GROUPS`].
    pub(crate) groups: Vec<Properties>,
    /// The Types that the game adds or adjusts, with actor properties.
    pub types: Vec<(String, Properties)>,
    pub(crate) unknown: Unknown,
}

/// The Type of what the defeated leave, and of what the party drops.
pub const BODY_BAG: &str = "Body Bag";

/// The Type whose actors open when they are walked into, and then no longer block.
pub const DOOR: &str = "Door";

static BUILT_IN_TYPES: LazyLock<[(&str, Properties); 3]> = LazyLock::new(|| {
    use property::actor::{ALL, BLOCKING, PURGE, TRADE, Z_INDEX};
    let with = |flags: &[&Key<bool>]| {
        let mut properties = Properties::new(ALL);
        for flag in flags {
            properties.set(flag.name, Value::Flag(true));
        }
        properties
    };
    let mut door = with(&[&BLOCKING]);
    door.set(Z_INDEX.name, Value::Integer(1));
    [
        (BODY_BAG, with(&[&PURGE])),
        ("Chest", with(&[&TRADE, &PURGE, &BLOCKING])),
        (DOOR, door),
    ]
});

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

    /// The built-in Types, then the game's own.
    pub fn type_names(&self) -> Vec<&str> {
        let own = self
            .types
            .iter()
            .map(|(name, _)| name.as_str())
            .filter(|name| !Self::is_built_in_type(name));
        BUILT_IN_TYPES
            .iter()
            .map(|(name, _)| *name)
            .chain(own)
            .collect()
    }

    pub fn is_built_in_type(name: &str) -> bool {
        Self::built_in_type(name).is_some()
    }

    pub(crate) fn built_in_type(name: &str) -> Option<(&'static str, &'static Properties)> {
        BUILT_IN_TYPES
            .iter()
            .find(|(built_in, _)| same_name(built_in, name))
            .map(|(name, properties)| (*name, properties))
    }

    /// What the Type gives: first what the game says of it, then what is built in.
    pub(crate) fn type_layers(&self, name: &str) -> impl Iterator<Item = (&str, &Properties)> {
        let own = self
            .types
            .iter()
            .map(|(name, properties)| (name.as_str(), properties));
        let built_in = BUILT_IN_TYPES
            .iter()
            .map(|(name, properties)| (*name, properties));
        let name = name.to_owned();
        own.chain(built_in)
            .filter(move |(known, _)| same_name(known, &name))
    }
}
