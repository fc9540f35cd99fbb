//! The `dungeon` program: the editor, and the commands that need no window.
//!
//! Panels only read the document. They queue requests, and [`Editor`] applies those in one place. Each feature has a
//! folder, and `structure.rs` says which folder may use which.

mod abilities;
mod actors;
mod app;
mod canvas;
mod changes;
mod cli;
mod editing;
mod exchange;
mod files;
mod languages;
mod look;
mod maps;
mod patterns;
mod pickers;
mod playtest;
mod problems;
mod publishing;
mod rules;
mod settings;
mod sheet;
mod slots;
mod solver;
mod sounds;
#[cfg(test)]
mod structure;
mod theme;
mod tiles;
mod widgets;
mod workbench;

pub use app::{Editor, Launch};
pub use cli::run_command_line;
pub use workbench::shortcut_table;
