//! Everything that a run changes. The hash is taken of exactly this.

use std::collections::BTreeMap;

use dungeon_content::{Amount, Direction, Position};
use serde::Serialize;

use crate::Action;
use crate::expression::Datum;
use crate::inventory::Slot;
use crate::world::MapIndex;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct State {
    pub(crate) seed: u64,
    pub(crate) tick: u64,
    pub(crate) mode: Mode,
    /// The map that the leader is on.
    pub(crate) map: MapIndex,
    pub(crate) actors: Vec<Actor>,
    /// By folded name, with the spelling that first set it.
    pub(crate) flags: BTreeMap<String, (String, Datum)>,
    pub(crate) controls: Controls,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    World,
    Paused,
    Won,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Actor {
    /// `None` for Granters, followers and whatever has been removed.
    pub(crate) map: Option<MapIndex>,
    /// During a step, the cell that it is stepping into.
    pub(crate) position: Position,
    pub(crate) facing: Direction,
    pub(crate) motion: Option<Motion>,
    pub(crate) hp: Amount,
    pub(crate) ess: Amount,
    pub(crate) is_open: bool,
    pub(crate) is_removed: bool,
    pub(crate) inventory: Vec<Slot>,
}

/// A step, or the pause after walking into something.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Motion {
    pub(crate) is_step: bool,
    pub(crate) ticks_done: u32,
    pub(crate) ticks: u32,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Controls {
    /// In the order in which they were pressed. The last one steers.
    pub(crate) held: Vec<Direction>,
    /// A press that has not been acted on, with its age in ticks.
    pub(crate) buffered: Option<(Action, u32)>,
    /// What is left of an auto-walk, the next step last.
    pub(crate) route: Vec<Direction>,
}
