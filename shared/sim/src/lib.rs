//! The rules of the game: fixed ticks, actions in, events out.
//!
//! The same content, seed and inputs always give the same [`Game::hash`], so there is no clock here, no
//! float and no iteration in hash order. The editor's Play, `dungeon-player` and `dungeon run` all run this.

mod action;
mod actors;
mod battle;
mod cast;
mod evaluate;
mod event;
mod field;
mod game;
mod interaction;
mod inventory;
mod movement;
mod panel;
mod report;
mod save;
mod script;
mod state;
mod story;
mod view;
mod walk;
mod world;

pub use action::{Action, Input};
pub use battle::Fighter;
pub use event::Event;
pub use field::FieldAbility;
pub use game::{Game, StartError, TICKS_PER_SECOND};
pub use inventory::Slot;
pub use panel::{Menu, Row, Screen, Setting};
pub use save::{Save, SaveError};
pub use script::{Capture, PlaytestResult, Script, ScriptError, run_playtests};
pub use state::Mode;
pub use story::{Scene, Speech};
pub use view::{ActorView, Aura, Stats};
pub use world::ActorId;
