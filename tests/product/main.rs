//! Whole-product tests. They are one binary, since each binary links everything.

mod battle;
mod command_line;
mod commands_shown;
#[cfg(target_os = "linux")]
mod desktop;
mod diff;
mod editing;
mod editor;
mod exchange;
mod files;
mod format_1;
mod inheritance;
mod ink;
mod manual;
mod pictures;
mod rules;
mod scale;
mod server;
#[cfg(target_os = "linux")]
mod ship;
mod solver;
mod sound;
mod stage;
mod store;
mod story;
mod text;
mod timeline;
mod trade;
mod warnings;
mod world;

use dungeon_content::{Content, dump};
use serde_json::Value;

/// An actor's effective properties, as `dungeon dump` gives them.
fn dumped_actor(content: &Content, name: &str) -> Value {
    let dump = dump(content);
    let actor = dump["actors"]
        .as_array()
        .unwrap()
        .iter()
        .find(|actor| actor["Unique Name"] == name);
    actor
        .unwrap_or_else(|| panic!("there is no actor {name}"))
        .clone()
}

fn problems(game: &dungeon_content::Stored) -> Vec<String> {
    game.problems(game.content())
        .iter()
        .map(ToString::to_string)
        .collect()
}
