//! What the whole-product tests share: games in memory and on disk, the real binaries, and a driver for the editor.

mod browser;
mod driver;
mod folders;
mod host;
mod players;
mod relay;
mod sandbox;
mod server;

pub use browser::Browser;
pub use driver::Driver;
pub use dungeon_test_games::*;
pub use folders::files_of;
pub use host::{FRAMED_FOLDER, Host};
pub use players::{give_players, test_players};
pub use relay::Relay;
pub use sandbox::{Outcome, Sandbox, binary};
pub use server::{PASSWORD, Server, on_both_stores};
