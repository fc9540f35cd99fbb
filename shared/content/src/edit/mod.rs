//! Changing a game. An [`Edit`] swaps one part for another and gives back its own inverse; a [`Transaction`]
//! builds what a user does out of edits; a [`Document`] keeps the history.

mod abilities;
mod actors;
mod art;
mod assets;
mod brushes;
mod catalogues;
mod clip;
mod document;
mod format;
mod guard;
#[cfg(feature = "exchange")]
mod hidden_cells;
mod import_record;
mod maps;
mod pattern_sets;
mod patterns;
mod recipes;
mod subjects;
mod terrains;
mod tiles;
mod transaction;
mod walls;
mod world;

use std::sync::Arc;

pub use clip::{Clip, MapPart};
pub use document::{Document, Revision};
pub use transaction::Transaction;
#[cfg(feature = "exchange")]
pub(crate) use walls::{BLOCKED, MARKER_Z_INDEX};

use crate::{
    AbilityTable, ActorKey, Conditions, Content, GamePath, Image, Kept, Map, Name, NameError,
    Properties,
};

/// Puts one part in place, or with `None` removes it. Parts share whatever they have not changed, so an edit
/// of a huge map holds only the chunks that differ.
#[derive(Clone, Debug)]
pub enum Edit {
    Settings(Arc<Properties>),
    Conditions(Arc<Conditions>),
    Abilities(Arc<AbilityTable>),
    Image(Name, Option<Arc<Image>>),
    Tile(Name, Option<Arc<Properties>>),
    Map(Name, Option<Arc<Map>>),
    /// `index` is where an actor that is not in the list goes.
    Actor {
        key: ActorKey,
        index: usize,
        properties: Option<Arc<Properties>>,
    },
    File(GamePath, Option<Kept>),
    /// The whole game, as when it is read again from its files.
    Everything(Content),
}

/// Why an edit was refused. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    #[error(
        "{0} could not be read, so it cannot be changed. Mend the file, or set it aside in the Problems panel."
    )]
    Unreadable(GamePath),
    #[error("{0} already exists and would be overwritten")]
    InTheWay(GamePath),
    #[error("there is already {noun} named \"{name}\"")]
    Taken { noun: &'static str, name: String },
    #[error("{0} no longer exists")]
    Missing(String),
    #[error(transparent)]
    Name(#[from] NameError),
    /// A limit, or a value that does not suit.
    #[error("{0}")]
    Refused(String),
}

impl From<String> for EditError {
    fn from(reason: String) -> Self {
        Self::Refused(reason)
    }
}

impl Edit {
    /// Changes `content`, and gives the edit that changes it back.
    fn apply(self, content: &mut Content) -> Self {
        use std::mem::replace;
        match self {
            Self::Everything(other) => Self::Everything(replace(content, other)),
            Self::Settings(settings) => Self::Settings(replace(&mut content.settings, settings)),
            Self::Conditions(conditions) => {
                Self::Conditions(replace(&mut content.conditions, conditions))
            }
            Self::Abilities(table) => Self::Abilities(replace(&mut content.abilities, table)),
            Self::Image(name, image) => {
                let pixels = |image: &Option<Arc<Image>>| {
                    image
                        .as_ref()
                        .map_or(0, |image| image.values().len() as u64)
                };
                content.pixels += pixels(&image);
                let (name, old) = Arc::make_mut(&mut content.images).swap(name, image);
                content.pixels -= pixels(&old);
                Self::Image(name, old)
            }
            Self::Tile(name, properties) => {
                let (name, old) = Arc::make_mut(&mut content.tiles).swap(name, properties);
                Self::Tile(name, old)
            }
            Self::Map(name, map) => {
                let (name, old) = Arc::make_mut(&mut content.maps).swap(name, map);
                Self::Map(name, old)
            }
            Self::Actor {
                key,
                index,
                properties,
            } => {
                let actors = Arc::make_mut(&mut content.actors);
                actors.granters.take();
                actors.words.take();
                actors.next_key = actors.next_key.max(key.0 + 1);
                let index = actors
                    .by_key
                    .get_index_of(&key)
                    .unwrap_or(index.min(actors.by_key.len()));
                let properties = match properties {
                    Some(properties) => actors.by_key.shift_insert(index, key, properties),
                    None => actors.by_key.shift_remove(&key),
                };
                Self::Actor {
                    key,
                    index,
                    properties,
                }
            }
            Self::File(path, kept) => {
                let files = Arc::make_mut(&mut content.kept);
                let old = match kept {
                    Some(kept) => files.insert(path.clone(), kept),
                    None => files.remove(&path),
                };
                Self::File(path, old)
            }
        }
    }

    /// Whether applying `self` after `other` leaves no trace of `other`.
    fn overrides(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Settings(_), Self::Settings(_))
            | (Self::Conditions(_), Self::Conditions(_))
            | (Self::Abilities(_), Self::Abilities(_)) => true,
            (Self::Image(a, _), Self::Image(b, _))
            | (Self::Tile(a, _), Self::Tile(b, _))
            | (Self::Map(a, _), Self::Map(b, _)) => a == b,
            _ => false,
        }
    }
}
