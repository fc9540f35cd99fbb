//! What the editor's window and the player's have in common, and what differs between Linux, Windows and macOS.
//!
//! This crate is only for Dungeon's other crates, and may change in any release.
#![doc(hidden)]

mod console;
mod window;

pub use console::{attach_console, report_failure};
pub use window::{on_device_loss, run_window};
