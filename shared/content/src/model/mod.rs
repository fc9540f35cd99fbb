//! The parts of a game in memory, apart from how they are written in files.

mod ability;
mod animation;
mod battle_stats;
pub mod conditions;
mod content;
mod format;
mod grid;
mod identity;
mod image;
mod map;
mod saved_stamp;
mod stamp;
mod terrain;
mod token;
mod walls;
mod world;

pub use ability::{Ability, AbilityKind, AbilityTable, Column};
pub use animation::Animation;
pub(crate) use animation::image_stem;
pub use battle_stats::StatToken;
pub use conditions::Conditions;
pub(crate) use content::Actors;
pub use content::{ActorKey, Content, Kept};
pub use format::{Format, undotted};
pub use grid::{Cell, Flips, Grid};
pub use image::{Color, Image};
pub use map::{Layer, Map};
pub use saved_stamp::SavedStamp;
pub(crate) use saved_stamp::StampLayer;
pub use stamp::{Stamp, TileRef};
pub use terrain::{Joins, Terrain};
pub use token::{Token, TokenValue, Tokens};
pub use walls::{WallCause, Walls};
pub use world::Neighbour;

use crate::{Amount, Position};

pub(crate) type JsonObject = serde_json::Map<String, serde_json::Value>;

/// Keys that this release does not know, kept so that they are written back.
pub(crate) type Unknown = JsonObject;

/// One slot of an inventory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stack {
    pub name: String,
    pub amount: Amount,
    pub(crate) unknown: Unknown,
}

impl Stack {
    pub fn new(name: impl Into<String>, amount: Amount) -> Self {
        Self {
            name: name.into(),
            amount,
            unknown: Unknown::new(),
        }
    }
}

/// Where stepping on an actor leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Portal {
    pub map: String,
    pub position: Position,
    pub(crate) unknown: Unknown,
}

impl Portal {
    pub fn new(map: impl Into<String>, position: Position) -> Self {
        Self {
            map: map.into(),
            position,
            unknown: Unknown::new(),
        }
    }
}
