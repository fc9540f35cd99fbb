//! Every tunable number and switch, and the Types: the one table behind `conditions.json`.

use std::sync::LazyLock;

use super::Unknown;
use crate::property::{self, FromValue, Key, Kind, Properties, Property, Value, table};
use crate::{Decimal, same_name};

/// What a game sets in `conditions.json`. Whatever it leaves out has its default.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conditions {
    /// One for each of [`GROUPS`].
    pub(crate) groups: Vec<Properties>,
    /// The Types that the game adds or adjusts, with actor properties.
    pub types: Vec<(String, Properties)>,
    pub(crate) unknown: Unknown,
}

pub const GROUPS: &[&[Property]] = &[movement::ALL, animation::ALL, camera::ALL, hud::ALL];

pub mod movement {
    use super::{Key, Kind, Property, table};

    table! {
        group "Movement" {
            STEP_TICKS: i32 = "Step Ticks", Kind::integer(9, 1, 120), "How long a step from one cell to the next takes.", unit "ticks";
            BUMP_TICKS: i32 = "Bump Ticks", Kind::integer(12, 1, 120), "The pause after walking into something, before a held direction tries again.", unit "ticks";
            BUFFER_TICKS: i32 = "Buffer Ticks", Kind::integer(6, 0, 60), "How early a press may come and still count when the step ends.", unit "ticks";
        }
    }
}

pub mod animation {
    use super::{Key, Kind, Property, table};

    table! {
        group "Animation" {
            IDLE_RATE: i32 = "Idle Rate", Kind::integer(5, 1, 60), "The speed of tiles, items and actors that stand still.", unit "frames/s";
            WALK_RATE: i32 = "Walk Rate", Kind::integer(10, 1, 60), "The speed of walk animations.", unit "frames/s";
        }
    }
}

pub mod camera {
    use super::{Decimal, Key, Kind, Property, table};

    table! {
        group "Camera" {
            CELLS_IN_VIEW: i32 = "Cells In View", Kind::integer(11, 3, 200), "The fewest cells that the short side of the view shows. The zoom is a whole number.", unit "cells";
            DEAD_ZONE: Decimal = "Dead Zone", Kind::decimal(1000, 0, 20_000), "How far the leader may stray from the centre before the camera follows.", unit "cells";
            SMOOTHING: Decimal = "Smoothing", Kind::decimal(150, 0, 5000), "How long the camera takes to catch up.", unit "s";
            FADE: Decimal = "Fade", Kind::decimal(300, 0, 5000), "How long a map takes to fade in after a portal.", unit "s";
        }
    }
}

pub mod hud {
    use super::{Decimal, Key, Kind, Property, table};

    table! {
        group "HUD" {
            MESSAGE_TIME: Decimal = "Message Time", Kind::decimal(2500, 100, 30_000), "How long a message such as \"Found Iron Key\" stays.", unit "s";
            CARD_FADE: Decimal = "Card Fade", Kind::decimal(300, 0, 5000), "How long a card takes to fade up.", unit "s";
        }
    }
}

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
        ("Body Bag", with(&[&PURGE])),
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
    pub fn get<T: FromValue>(&self, key: &Key<T>) -> T {
        let group = self.groups().find(|(name, _)| *name == key.group);
        group.map_or_else(|| key.default(), |(_, values)| values.get(key))
    }

    /// Each group's name, with the values that the game sets in it.
    pub fn groups(&self) -> impl Iterator<Item = (&'static str, &Properties)> {
        GROUPS.iter().map(|group| group[0].group).zip(&self.groups)
    }

    pub fn group_mut(&mut self, name: &str) -> Option<&mut Properties> {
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
