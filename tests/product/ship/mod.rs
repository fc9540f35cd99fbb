//! Games as they reach players: exported, or served by a release's page.

mod browser;
mod editor;
mod export;
mod served;

use dungeon_content::Stored;
use dungeon_tests::*;

/// With `game` in the folder `game`, and the players.
fn ready(game: &Stored) -> Sandbox {
    let sandbox = Sandbox::with_game(game);
    give_players(&sandbox);
    sandbox
}

/// `two_rooms`, under this Title.
fn titled(title: &str) -> Stored {
    let settings =
        serde_json::json!({"Format": 1, "Title": title, "Tile Size": 8, "Party": ["Hero"]});
    two_rooms_with(&[("game.json", settings.to_string())])
}

fn names_in(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(sandbox.path(folder)).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}
