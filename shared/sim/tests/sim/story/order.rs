//! What comes first when rules meet portals, Goals, fainting, timers and each other's mistakes.

use super::*;

fn on(event: &str, actions: Value) -> Value {
    json!([{"When": event, "Do": actions}])
}

#[test]
fn a_goal_and_a_portal_wait_for_their_own_rules() {
    let last_words = on(
        "step",
        json!([{"Camera": "self"}, {"Set": "seen", "To": "x"}, {"Say": "Farewell."}]),
    );
    for (property, value, end) in [
        ("Goal", json!(true), "won"),
        ("Portal", json!({"Map": "hall", "X": 6, "Y": 2}), "x == 6"),
    ] {
        let game = story(
            json!({}),
            json!([{"Unique Name": "Way", "X": 2, "Y": 2, property: value, "Rules": last_words}]),
            json!({}),
        );
        check(
            &game,
            &format!("move right; read; expect seen == 2 and {end}"),
        );
    }
}

#[test]
fn the_leaders_defeat_rule_can_save_the_leader() {
    let trap =
        json!([{"Unique Name": "Trap", "X": 2, "Y": 2, "Rules": on("step", json!([{"Hurt": 9}]))}]);
    let game = story(
        json!({"Rules": on("defeat", json!([{"Heal": 1}]))}),
        trap,
        json!({}),
    );
    check(
        &game,
        "move right; expect mode == \"world\" and hp(\"Hero\") == 1",
    );
}

#[test]
fn timers_of_different_periods_all_run() {
    let timer = |every: u32, flag: &str| json!({"When": "timer", "Every": every, "Do": [{"Set": flag, "To": format!("{flag} + 1")}]});
    let game = story(
        json!({}),
        json!([]),
        json!({"Rules": [timer(10, "fast"), timer(20, "slow")]}),
    );
    check(&game, "wait 40; expect fast == 4 and slow == 2");
}

#[test]
fn no_rule_keeps_the_player_from_the_pause_card() {
    let asking = cook(
        json!([{"While": "1", "Do": [{"Ask": "Again?", "Choices": [{"Text": "Yes"}]}]}]),
        json!([]),
    );
    check(
        &asking,
        "move right; choose Yes; press pause; expect mode == \"paused\"; press cancel; expect mode == \"dialogue\"",
    );
    let again = |action| {
        story(
            json!({}),
            json!([]),
            json!({"Rules": [{"When": "timer", "Every": 1, "Do": [action]}]}),
        )
    };
    check(
        &again(json!({"Say": "Hello"})),
        "wait 2; press pause; press pause; expect mode == \"paused\"",
    );
    assert!(
        play(&again(json!({"Wait": 5})), "wait 40000")
            .is_err_and(|error| error.contains("loops for ever"))
    );
    check(
        &cook(json!([{"Wait": 36000}, {"Set": "done"}]), json!([])),
        "move right; wait 36001; expect done",
    );
}

#[test]
fn a_mistake_costs_nothing_and_stops_no_other_rule() {
    let mut game = Game::new(story(json!({"Inventory": ["Berry"]}), json!([
        {"Unique Name": "Loop", "X": 3, "Y": 1, "Rules": on("start", json!([{"While": "1", "Do": []}]))},
        {"Unique Name": "Cook", "X": 4, "Y": 1, "Rules": on("start", json!([{"Take": "Berry"}, {"Give": "Jelly"}]))},
        {"Unique Name": "Bell", "X": 5, "Y": 1, "Rules": on("start", json!([{"Set": "rung"}]))},
    ]), json!({})).content(), 0).unwrap();
    game.tick(&[]);
    assert_eq!(
        (
            game.party_slots().count(),
            game.report()["flags"].to_string()
        ),
        (1, r#"{"rung":1}"#.to_owned())
    );
}

#[test]
fn an_actor_that_is_brought_back_has_its_things() {
    let chest = json!([{"Unique Name": "Chest", "X": 5, "Y": 1, "Inventory": ["Jam"]}]);
    let game = cook(
        json!([{"Remove": "Chest"}, {"Teleport": {"X": 6, "Y": 1}, "Actor": "Chest"}]),
        chest,
    );
    check(
        &game,
        "move right; expect present(\"Chest\") and amount(\"Jam\", \"Chest\") == 1",
    );
}

#[test]
fn a_spawner_does_not_fill_the_game_with_those_that_are_gone() {
    let moth = json!([{"Unique Name": "Moth", "Granter": true, "Rules": [{"When": "timer", "Every": 1, "Do": [{"Remove": "self"}]}]}]);
    let game = story(
        json!({}),
        moth,
        json!({"Rules": [{"When": "timer", "Every": 1, "Do": [{"Spawn": "Moth"}]}]}),
    );
    let saved = play(&game, "wait 1000; press pause; choose Save").unwrap();
    assert!(saved.last_save().unwrap().to_bytes().len() < 100_000);
}
