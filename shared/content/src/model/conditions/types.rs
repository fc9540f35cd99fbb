//! The Types: those that are built in, and those that a game adds or adjusts.

use std::sync::LazyLock;

use super::Conditions;
use crate::property::{self, Key, Properties, Value};
use crate::{Content, Format, same_name};

/// The Type of what the defeated leave, and of what the party drops.
pub const BODY_BAG: &str = "Body Bag";

/// The Type whose actors open when they are walked into, and then no longer block.
pub const DOOR: &str = "Door";

/// The Type of format 2 whose actors give all that they hold at one interaction, and stay open.
pub const TREASURE: &str = "Treasure";

static BUILT_IN_TYPES: LazyLock<[(&str, Properties); 4]> = LazyLock::new(|| {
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
        (TREASURE, with(&[&BLOCKING])),
    ]
});

fn built_in_types(format: Format) -> &'static [(&'static str, Properties)] {
    match format {
        Format::One => &BUILT_IN_TYPES[..3],
        Format::Two => &BUILT_IN_TYPES[..],
    }
}

impl Conditions {
    /// The built-in Types of format 1, then the game's own.
    pub fn type_names(&self) -> Vec<&str> {
        let own = self
            .types
            .iter()
            .map(|(name, _)| name.as_str())
            .filter(|name| !Self::is_built_in_type(name));
        built_in_types(Format::One)
            .iter()
            .map(|(name, _)| *name)
            .chain(own)
            .collect()
    }

    /// Whether it is one of format 1.
    pub fn is_built_in_type(name: &str) -> bool {
        built_in_types(Format::One)
            .iter()
            .any(|(known, _)| same_name(known, name))
    }
}

impl Content {
    /// The Types that its format has built in, then its own.
    #[doc(hidden)]
    pub fn type_names(&self) -> Vec<&str> {
        let built_in = built_in_types(self.format()).iter().map(|(name, _)| *name);
        let own = self.conditions.types.iter().map(|(name, _)| name.as_str());
        built_in
            .chain(own.filter(|name| !self.is_built_in_type(name)))
            .collect()
    }

    #[doc(hidden)]
    pub fn is_built_in_type(&self, name: &str) -> bool {
        self.built_in_type(name).is_some()
    }

    pub(crate) fn built_in_type(&self, name: &str) -> Option<&'static Properties> {
        let mut types = built_in_types(self.format()).iter();
        let found = types.find(|(known, _)| same_name(known, name));
        found.map(|(_, properties)| properties)
    }

    /// What the Type gives: first what the game says of it, then what is built in.
    pub(crate) fn type_layers(
        &self,
        name: &str,
    ) -> impl Iterator<Item = (&str, &Properties)> + use<'_> {
        let own = self.conditions.types.iter();
        let own = own.map(|(name, properties)| (name.as_str(), properties));
        let built_in = built_in_types(self.format()).iter();
        let name = name.to_owned();
        own.chain(built_in.map(|(name, properties)| (*name, properties)))
            .filter(move |(known, _)| same_name(known, &name))
    }
}
