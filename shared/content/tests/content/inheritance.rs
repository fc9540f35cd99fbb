//! Granters, Types and defaults.

use dungeon_content::{Resolver, Stored};
use dungeon_test_games::*;
use serde_json::{Value, json};

fn game(actors: Value) -> Stored {
    let types = json!({"Types": {"door": {"ZIndex": 7}, "Rock": {"Receiver": "Solid"}, "Beast": {"HP": 1, "Attack": 1, "Defense": 1, "Speed": 9, "Rules": ["type"]}}});
    let tiles = json!({"floor": {"Receiver": "Solid"}});
    two_rooms_with(&[
        ("actor.json", format!("{actors:#}")),
        ("conditions.json", types.to_string()),
        ("tiles.json", tiles.to_string()),
    ])
}

#[test]
fn a_value_comes_from_the_actor_then_the_last_granter_then_the_type() {
    let game = game(json!([
        {"Unique Name": "Rat", "Receiver": ["first", "Last"], "HP": 4, "Rules": ["own"]},
        {"Unique Name": "First", "Granter": true, "HP": 2, "Attack": 2, "Defense": 2, "Type": "Beast", "Mood": "shy", "Rules": ["first"]},
        {"Unique Name": "Last", "Granter": 1, "Id": "x", "Map": "hall", "X": 3, "Receiver": "Deep", "Rules": ["last"]},
        {"Unique Name": "Deep", "Granter": "yes", "HP": 3, "Attack": 3, "Rules": ["deep"]},
    ]));
    let rat = dumped_actor(game.content(), "Rat");
    assert_eq!(
        json!([
            rat["HP"],
            rat["Attack"],
            rat["Defense"],
            rat["Speed"],
            rat["Mood"]
        ]),
        json!([4, 3, 2, 9, "shy"])
    );
    assert_eq!(
        rat["Rules"],
        json!(["own", "last", "deep", "first", "type"])
    );
    assert_eq!(
        json!([rat["Id"], rat["Granter"], rat["Map"], rat["X"]]),
        json!(["Rat", false, null, null])
    );
}

#[test]
fn built_in_types_can_be_adjusted_and_overridden() {
    let game = game(json!([
        {"Unique Name": "Gate", "Type": "Door"},
        {"Unique Name": "Boulder", "Type": "Rock"},
        {"Unique Name": "Box", "Type": "Chest", "Blocking": false},
        {"Unique Name": "Solid", "Granter": true, "Blocking": true},
    ]));
    let gate = dumped_actor(game.content(), "Gate");
    let chest = dumped_actor(game.content(), "Box");
    assert_eq!(
        json!([
            gate["Blocking"],
            gate["ZIndex"],
            chest["Trade"],
            chest["Purge"],
            chest["Blocking"]
        ]),
        json!([true, 7, true, true, false])
    );
    assert_eq!(dumped_actor(game.content(), "Boulder")["Blocking"], true);
    assert!(Resolver::new(game.content()).tile("floor").blocking);
}

#[test]
fn cycles_and_missing_granters_are_errors_that_name_the_actors() {
    let found = problems(&game(json!([
        {"Unique Name": "A", "Granter": true, "Receiver": "B"},
        {"Unique Name": "B", "Granter": true, "Receiver": "A"},
        {"Unique Name": "Hero", "Map": "hall", "X": 1, "Y": 1, "Receiver": ["Ghost", "Plain"]},
        {"Unique Name": "Plain"},
        {"Unique Name": "plain"},
    ])));
    for expected in [
        "actor.json:5: error: A: its Granters form a cycle: A → B → A",
        "Hero: Receiver names \"Ghost\", and there is no such Granter",
        "Hero: Receiver names \"Plain\", which is not a Granter",
        "plain: another actor has this Unique Name",
        "tiles.json:1: error: The tile floor: Receiver names \"Solid\"",
    ] {
        assert!(
            found.iter().any(|problem| problem.contains(expected)),
            "{expected} is not among {found:#?}"
        );
    }
}
