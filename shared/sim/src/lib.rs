//! The rules of the game: fixed ticks, actions in, events out.
//!
//! The same content, seed and inputs always give the same [`Game::hash`], so there is no clock here, no
//! float and no iteration in hash order. The editor's Play, `dungeon-player` and `dungeon run` all run this.

mod action;
mod actors;
mod battle;
mod bug_report;
mod cells;
mod chance;
mod collections;
mod compat;
mod crowd;
mod edges;
mod evaluate;
mod event;
mod field;
mod fingerprint;
mod game;
pub mod generate;
mod growth;
mod inspect;
mod interaction;
mod inventory;
mod journal;
mod live_edit;
mod locks;
mod movement;
mod own_values;
mod panel;
mod party;
mod phrases;
mod play_map;
#[doc(hidden)]
pub mod puzzle;
mod report;
mod residents;
mod role;
mod save;
mod script;
mod solve;
mod spawn;
mod state;
mod states;
mod story;
mod survey;
mod timeline;
mod view;
mod walk;
mod walls;
mod words;
mod world;

pub use action::{Action, Input};
pub use battle::Fighter;
pub use bug_report::{BugReport, ReportError, ReportedRun};
pub use event::Event;
pub use field::FieldAbility;
pub use game::{Game, StartError, TICKS_PER_SECOND, clock};
pub use inspect::{CellReport, LiveValue, RuleReport, TileReport};
pub use inventory::Slot;
pub use panel::{Menu, Row, Screen, Setting};
pub use save::{Save, SaveError};
pub use script::{
    Capture, Heat, PlaytestResult, Replay, Script, ScriptError, Setup, Visits, run_playtests,
    trace_playtests,
};
pub use solve::{
    Balance, BalanceError, Culprit, DeadEnd, FightBalance, Milestone, MilestoneKind, Outline,
    Progress, Solution, SolveOptions, Spread, Verdict, balance, find_loss, solve, solve_from,
    solve_with,
};
pub use state::Mode;
pub use story::{Scene, Speech};
pub use timeline::{Entry, EntryKind, Timeline};
pub use view::{ActorView, Aura, Stats};
#[doc(hidden)]
pub use words::{Ailment, Detail, Refusal, RowId};
pub use world::ActorId;
#[doc(hidden)]
pub use {
    growth::Standing,
    journal::Quest,
    panel::Card,
    save::SaveSlot,
    solve::clock_of_seconds,
    states::Status,
    story::{BlockPlace, RuleOwner},
};
