//! The rules of the game: fixed ticks, actions in, events out.
//!
//! The same content, seed and inputs always give the same [`Game::hash`], so there is no clock here, no
//! float and no iteration in hash order. The editor's Play, `dungeon-player` and `dungeon run` all run this.

mod action;
mod event;
mod expression;
mod game;
mod interaction;
mod inventory;
mod movement;
mod report;
mod script;
mod state;
mod world;

pub use action::{Action, Input};
pub use event::Event;
pub use game::{ActorView, Game, StartError, TICKS_PER_SECOND};
pub use inventory::Slot;
pub use script::{Capture, PlaytestResult, Script, ScriptError, run_playtests};
pub use state::Mode;
