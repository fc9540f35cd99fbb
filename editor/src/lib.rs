//! The `dungeon` program: the editor, and the commands that need no window.
//!
//! Panels only read the document. They queue [`requests`], and [`Editor`] applies those in one place.

mod app;
mod canvas;
mod cli;
mod command;
mod dialogs;
mod exchange;
mod files;
mod loading;
mod panels;
mod requests;
mod selection;
mod sheet;
mod solving;
mod theme;
mod widgets;

pub use app::{Editor, Launch};
pub use cli::run_command_line;
pub use command::shortcut_table;
