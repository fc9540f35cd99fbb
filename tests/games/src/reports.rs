//! What Dungeon says of a game, in forms that are easy to compare.

use dungeon_content::{Content, Stored, dump};
use serde_json::Value;

/// An actor's effective properties, as `dungeon dump` gives them.
pub fn dumped_actor(content: &Content, name: &str) -> Value {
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

/// The game's problems, as `dungeon check` prints them.
pub fn problems(game: &Stored) -> Vec<String> {
    game.problems(game.content())
        .iter()
        .map(ToString::to_string)
        .collect()
}
