//! What the whole-product tests share: games in memory and on disk, the real binaries, and a driver for the editor.

mod browser;
mod driver;
mod dungeons;
mod games;
mod host;
mod players;
mod relay;
mod sandbox;
mod server;
mod stacks;

pub use browser::Browser;
pub use driver::Driver;
pub use dungeons::*;
pub use games::{
    at, cast, cell, files_of, fixture, name, play, property_runner, text_of, two_rooms,
    two_rooms_with,
};
pub use host::{FRAMED_FOLDER, Host};
pub use players::{give_players, test_players};
pub use relay::Relay;
pub use sandbox::{Outcome, Sandbox, binary};
pub use server::{PASSWORD, Server, on_both_stores};
pub use stacks::stacked_dungeon;
