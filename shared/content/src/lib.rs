//! What a game is: images, maps, actors, abilities and conditions; their files, edits and checks.
//!
//! [`Stored::read`] turns [`Files`] into [`Content`]. A [`Document`] changes content by [`Edit`]s and
//! keeps their history, and [`Stored::write`] turns it back into files. Nothing here touches a disk,
//! a window or a GPU.

mod amount;
#[doc(hidden)]
pub mod assets;
mod check;
mod compat;
pub mod diff;
mod dump;
mod edit;
#[cfg(feature = "exchange")]
pub mod exchange;
pub mod expression;
mod file;
#[doc(hidden)]
pub mod fonts;
#[doc(hidden)]
pub mod language;
pub mod limits;
pub mod merge;
mod model;
mod name;
#[doc(hidden)]
pub mod pack;
pub mod patterns;
#[doc(hidden)]
pub mod pictures;
mod position;
mod problem;
pub mod property;
mod raster;
mod references;
pub mod rules;
#[doc(hidden)]
pub mod sound;

pub use amount::{Amount, Decimal, NumberError};
pub use check::check;
pub use dump::dump;
pub use edit::{Clip, Document, Edit, EditError, MapPart, Revision, Transaction};
pub use file::{
    Alias, Changes, Control, FileData, Files, GamePath, Migration, OpenError, Stored, csv_to_json,
    decode_text, parse_json, read_image, write_image,
};
#[doc(hidden)]
pub use file::{Reader, Stream};
pub use model::{
    Ability, AbilityKind, AbilityTable, ActorKey, Animation, Cell, Color, Column, Conditions,
    Content, Flips, Format, Grid, Image, Joins, Kept, Layer, Map, Portal, SavedStamp, Stack, Stamp,
    StatToken, Terrain, TileRef, conditions,
};
#[doc(hidden)]
pub use model::{Neighbour, Token, TokenValue, Tokens, WallCause, Walls, undotted};
pub use name::{Name, NameError, NameMap, fold, numbered, same_name};
pub use position::{Area, Direction, Position, Size};
pub use problem::{Problem, Severity, Subject};
pub use property::{Properties, Resolver, Source, Traits, Value};
pub use raster::{Raster, Rearrangement, Region, Surface, Transform, shape};
pub use references::Use;
