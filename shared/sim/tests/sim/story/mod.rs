//! Rules, dialogue, cutscenes and fighting on the map, on the map of `two_rooms`.

mod field;
mod order;
mod rules;
mod scenes;

use dungeon_content::Stored;
use dungeon_sim::Game;
use dungeon_test_games::*;
use serde_json::{Value, json};

#[track_caller]
fn check(game: &Stored, steps: &str) -> Game {
    play(game, steps).unwrap_or_else(|error| panic!("{error}, of {steps}"))
}

/// Every way in which a rule can change a run, as its report shows that.
fn outcome(game: &Game) -> Value {
    let mut report = game.report();
    for key in &["tick", "hash"] {
        report[key] = Value::Null;
    }
    report
}
