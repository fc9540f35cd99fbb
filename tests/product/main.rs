//! Whole-product tests. They are one binary, since each binary links everything.
//!
//! A test that needs no binary, store, stage or editor belongs in `shared/sim/tests` or `shared/content/tests`.

mod command_line;
mod commands_shown;
#[cfg(target_os = "linux")]
mod desktop;
mod diff;
mod editor;
mod exchange;
mod feel;
mod hud;
mod ink;
mod languages;
mod look;
mod manual;
mod pictures;
mod puzzle;
#[cfg(target_os = "linux")]
mod recipes;
mod released;
mod scale;
mod screens;
mod server;
mod ship;
mod solver;
mod sound;
mod stage;
mod stolen_wind;
mod store;
mod story;
mod team;
mod text;

use dungeon_tests::{dumped_actor, problems};
