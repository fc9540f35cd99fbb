//! The rules of play, each as a script.

use dungeon_content::{Direction, Stored};
use dungeon_sim::{Action, Game, Input};
use dungeon_test_games::*;
use proptest::prelude::*;
use serde_json::{Value, json};

const ABILITIES: &str = "Name,Kind,Depletion,Stack,Opens\nKey,key,,,Lock\nThin Key,key,3,,Lock\nMaster,key,0,,Lock\nLock,lock\nSeal,lock\nSigil,key,,,Seal\nGem,item,,2\n";

/// The map of `two_rooms`, with the Hero at 1, 1 and these other actors. Those that say no map are on `hall`, in row 1.
fn hall(others: Value) -> Stored {
    let mut actors = vec![
        json!({"Unique Name": "Hero", "Map": "hall", "X": 1, "Y": 1}),
        json!({"Unique Name": "Solid", "Granter": true, "Blocking": true}),
    ];
    for other in others.as_array().unwrap() {
        let mut actor = json!({"Map": "hall", "Y": 1});
        actor
            .as_object_mut()
            .unwrap()
            .extend(other.as_object().unwrap().clone());
        actors.push(actor);
    }
    let cellar = json!({"Width": 3, "Height": 1, "Legend": ["wall"], "Layers": [{"Name": "unseen", "Hidden": true}]});
    two_rooms_with(&[
        ("actor.json", json!(actors).to_string()),
        ("abilities.csv", ABILITIES.into()),
        ("maps/cellar/map.json", cellar.to_string()),
        ("maps/cellar/unseen.csv", ".,.,1".into()),
    ])
}

#[track_caller]
fn check(others: Value, steps: &str) {
    play(&hall(others), steps).map(drop).unwrap();
}

fn door(locks: Value) -> Value {
    json!([{"Unique Name": "Door", "X": 2, "Type": "Door", "Inventory": locks}])
}

#[test]
fn walls_blocking_actors_and_the_edge_stop_the_hero() {
    check(
        json!([]),
        "move right 9; expect x == 3; move up 2; expect y == 1",
    );
    check(
        json!([{"Unique Name": "Wide", "X": 1, "Y": 2, "Width": 2, "Receiver": "Solid", "Hidden": true}]),
        "move right; move down; expect y == 1; move right; move down; expect y == 2",
    );
    check(
        json!([]),
        "start \"cellar\" 0 0; move left; move up; move right 3; expect x == 1 and y == 0",
    );
}

#[test]
fn a_held_direction_walks_at_the_pace_of_the_conditions_and_an_early_press_is_buffered() {
    check(
        json!([]),
        "start hall 1 2; hold right; wait 18; expect x == 3; release right; wait 60; expect x == 3",
    );
    check(
        json!([]),
        "press right; wait 2; press down; wait 30; expect x == 2 and y == 2",
    );
    check(
        json!([]),
        "press right; wait 1; press down; wait 30; expect x == 2 and y == 1",
    );
    let quick = two_rooms_with(&[("conditions.json", r#"{"movement": {"step ticks": 2}}"#)]);
    assert_eq!(play(&quick, "move right 2").unwrap().ticks(), 4);
}

#[test]
fn keys_and_locks_keep_their_fractions() {
    let lock = |amount: f64| door(json!([{"Name": "Lock", "Amount": amount}]));
    check(
        lock(1.0),
        r#"move right 2; expect x == 1 and not open("Door")"#,
    );
    check(
        lock(1.0),
        r#"give Key 0.5; move right; expect amount("Lock", "Door") == 0.5 and not has("Key") and not open("Door")"#,
    );
    check(
        lock(0.25),
        r#"give Key 1; move right; expect open("Door") and amount("Key") == 0.75 and x == 1; move right; expect x == 2"#,
    );
    check(
        lock(1.0),
        r#"give "Thin Key" 1; move right; expect amount("Lock", "Door") == 0.666666"#,
    );
    check(
        lock(5.0),
        r#"give Master 0.1; move right; expect open("Door") and amount("Master") == 0.1"#,
    );
    check(
        door(json!(["Lock", "Seal"])),
        r#"give Key; give Sigil; move right; expect not open("Door"); press confirm; expect open("Door")"#,
    );
    check(
        door(json!([])),
        r#"move right; expect open("Door") and x == 1; move right; expect x == 2"#,
    );
}

#[test]
fn a_pickup_is_taken_whole_or_not_at_all() {
    let heap = || json!([{"Unique Name": "Heap", "X": 2, "Pickup": true, "Inventory": [{"Name": "gem", "Amount": 1.5}, "Key"]}]);
    let game = play(
        &hall(heap()),
        "give Gem 1; move right; move left; move right",
    )
    .unwrap()
    .report();
    assert_eq!(
        game["actors"]["Hero"]["Inventory"],
        json!([{"Name": "Gem", "Amount": 2}, {"Name": "Gem", "Amount": 0.5}, {"Name": "Key", "Amount": 1}])
    );
    assert_eq!(game["actors"]["Heap"], Value::Null);
    check(
        heap(),
        r#"give Gem 28; move right; expect amount("Gem") == 28 and not has("Key") and amount("Gem", "Heap") == 1.5"#,
    );
}

#[test]
fn portals_lead_once_and_auto_walk_goes_round_them() {
    let stairs = || {
        json!([
            {"Unique Name": "Down", "X": 2, "Portal": {"Map": "cellar", "X": 0, "Y": 0}},
            {"Unique Name": "Up", "Map": "cellar", "X": 0, "Y": 0, "Portal": {"Map": "hall", "X": 2, "Y": 1}},
        ])
    };
    check(
        stairs(),
        r#"move right; wait 30; expect map == "Cellar" and x == 0; move right; move left; expect map == "hall" and x == 2"#,
    );
    check(
        stairs(),
        r#"walk-to 3 1; expect map == "hall" and x == 3; walk-to 2 1; expect map == "cellar""#,
    );
}

#[test]
fn a_goal_wins_when_stepped_on_or_interacted_with_unless_it_is_locked() {
    check(
        json!([{"Unique Name": "Out", "X": 2, "Goal": true}]),
        "move right 2; expect won and x == 2",
    );
    check(
        json!([{"Unique Name": "Out", "X": 1, "Y": 2, "Goal": true}]),
        "press confirm; expect won and y == 1",
    );
    let locked = json!([{"Unique Name": "Out", "X": 2, "Goal": true, "Blocking": true, "Inventory": ["Lock"]}]);
    let behind_a_rock = json!([{"Unique Name": "Rock", "X": 2, "Blocking": true}, {"Unique Name": "Out", "X": 2, "Goal": true}]);
    check(
        behind_a_rock,
        "move right; press confirm; click 2 1; wait 9; expect not won",
    );
    let on_a_rock = json!([{"Unique Name": "Out", "X": 2, "Goal": true, "ZIndex": 5}, {"Unique Name": "Rock", "X": 2, "Blocking": true}]);
    check(
        on_a_rock.clone(),
        "move right; expect not won; press confirm; expect won",
    );
    check(on_a_rock, "click 2 1; wait 9; expect won and x == 1");
    check(locked.clone(), "move right 3; expect not won");
    check(
        locked,
        "give Key; move right; expect not won; move right; expect won",
    );
}

#[test]
fn the_pause_card_holds_the_world_still() {
    check(
        json!([]),
        "press pause; move right; expect x == 1; press cancel; move right; expect x == 2",
    );
}

#[test]
fn expressions_are_exact_and_bind_as_expected() {
    for truth in [
        "0.1 + 0.2 == 0.3",
        "1 + 2 * 3 == 7",
        "-(2 - 5) % 2 == 1",
        "not 1 > 2 and 1 or 1 / 0",
        "unset == 0",
        "FED == 2 # a comment",
        "\"a#b\" != \"a\"",
        "hp(\"hero\") == 10 and ess == 0",
    ] {
        check(json!([]), &format!("set fed 1 + 1; expect {truth}"));
    }
}

#[test]
fn a_failing_script_says_where_and_why() {
    for (steps, expected) in [
        (
            "move down;;expect x == 3 and y == 1",
            "line 3: expected x == 3 and y == 1, but x is 1 and y is 2",
        ),
        (
            "walk-to 7 2",
            "line 1: there is no way from 1, 1 to 7, 2 on hall",
        ),
        (
            "expect not has(\"Potoin\")",
            "line 1: there is no ability named \"Potoin\"",
        ),
        (
            "wait 1;give Potion 1",
            "line 2: give is set-up, so it must come before any other step",
        ),
        (
            "move sideways",
            "line 1: sideways is not up, down, left or right",
        ),
        ("expect x = 1", "line 1: write == to compare"),
        ("expect (x", "line 1: ) is missing before the end"),
        (
            &format!("expect {}1", "(".repeat(9999)),
            "line 1: the expression is nested more than 64 deep",
        ),
    ] {
        assert_eq!(play(&two_rooms(), steps).err().as_deref(), Some(expected));
    }
}

#[test]
fn the_same_inputs_give_the_same_hash_and_a_clone_goes_on_as_the_original_does() {
    let stored = two_rooms();
    let input = prop_oneof![
        prop::sample::select(Action::ALL.to_vec()).prop_map(Input::Press),
        prop::sample::select(Direction::ALL.to_vec())
            .prop_map(|direction| Input::Release(Action::Move(direction))),
        (-1..10, -1..6).prop_map(|(x, y)| Input::WalkTo(at(x, y))),
    ];
    let run = |game: &mut Game, inputs: &[(Input, u8)]| {
        for (input, wait) in inputs {
            game.tick(&[*input]);
            for _ in 0..*wait {
                game.tick(&[]);
            }
        }
        game.hash()
    };
    let check = |inputs: Vec<(Input, u8)>| {
        let (before, after) = inputs.split_at(inputs.len() / 2);
        let mut whole = Game::new(stored.content(), 7).unwrap();
        let mut halted = Game::new(two_rooms().content(), 7).unwrap();
        let half_way = run(&mut halted, before);
        let end = run(&mut whole, &inputs);
        prop_assert_eq!(&run(&mut halted.clone(), after), &end);
        prop_assert_ne!(half_way, end);
        prop_assert_ne!(
            cell(
                whole.content(),
                "hall",
                "ground",
                whole.position().x,
                whole.position().y
            ),
            "wall"
        );
        Ok(())
    };
    property_runner(100)
        .run(&prop::collection::vec((input, 0..30_u8), 2..60), check)
        .unwrap();
}
