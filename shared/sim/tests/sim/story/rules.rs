//! Which rule runs, and what its actions do.

use super::*;

#[test]
fn the_example_of_the_format_takes_the_jam_and_opens_a_locked_gate_once() {
    let rules = json!([
        {"when": "Interact", "if": "has(\"Jam\") and not fed", "do": [{"Take": "Jam", "Amount": 1}, {"Set": "fed", "To": 1}, {"Say": "Thank you."}, {"Open": "West Gate"}]},
        {"When": "interact", "Do": [{"Set": "asked", "To": "asked + 1"}]},
    ]);
    let others = json!([
        {"Unique Name": "Guard", "X": 1, "Y": 1, "Blocking": true, "Rules": rules},
        {"Unique Name": "West Gate", "X": 4, "Y": 2, "Type": "Door", "Inventory": ["Lock"]},
    ]);
    let game = story(json!({}), others, json!({}));
    assert_eq!(problems(&game), [""; 0]);
    check(
        &game,
        "move up; expect asked == 1 and mode == \"world\"; move right 4; expect x == 3",
    );
    check(
        &game,
        "give Jam 2; move up; expect fed and not open(\"West Gate\"); press confirm; move up; expect amount(\"Jam\") == 1; move right 4; expect x == 5",
    );
}

#[test]
fn a_key_comes_before_a_rule_and_a_rule_before_all_else() {
    let door = json!([{"Unique Name": "Door", "X": 2, "Y": 2, "Type": "Door", "Inventory": ["Lock"], "Rules": [{"When": "interact", "If": "not told", "Do": [{"Set": "told"}]}]}]);
    let game = story(json!({}), door, json!({}));
    check(
        &game,
        "give Key; move right; expect open(\"Door\") and not told",
    );
    check(&game, "move right 2; expect told and not open(\"Door\")");
    let gate = story(
        json!({}),
        json!([{"Unique Name": "Gate", "X": 2, "Y": 2, "Sealed": true}]),
        json!({}),
    );
    check(&gate, "move right 2; expect x == 1 and not open(\"Gate\")");
}

#[test]
fn own_rules_come_first_then_the_granters_and_then_the_games() {
    let rule = |who: &str| json!([{"When": "interact", "If": format!("not {who}"), "Do": [{"Set": who, "To": "self"}]}]);
    let others = json!([
        {"Unique Name": "Cook", "X": 2, "Y": 2, "Blocking": true, "Receiver": "Trade", "Rules": rule("own")},
        {"Unique Name": "Trade", "Granter": true, "Rules": rule("granted")},
    ]);
    let game = story(json!({}), others, json!({"Rules": rule("shared")}));
    check(
        &game,
        "move right; expect own and not granted; move right; expect granted == \"Cook\" and not shared; move right; expect shared == \"Cook\"",
    );
}

#[test]
fn each_event_reaches_actors_tiles_and_the_game() {
    let count = |when: &str, flag: &str| json!({"When": when, "Every": 20, "Do": [{"Set": flag, "To": format!("{flag} + 1")}]});
    let zone = json!([{"Unique Name": "Zone", "X": 2, "Y": 2, "Width": 2, "Hidden": true,
        "Rules": [count("step", "steps"), count("enter", "entries"), count("enter map", "arrivals"), count("timer", "beats")]}]);
    let mut files = story(
        json!({}),
        zone,
        json!({"Rules": [count("start", "starts"), count("step", "all_steps")]}),
    )
    .files()
    .clone();
    let tiles = json!({"wall": {"Blocking": true, "Rules": [count("interact", "knocks"), count("timer", "drips")]}, "floor": {"Rules": [count("step", "floors")]}});
    files.insert(
        dungeon_content::GamePath::new("tiles.json"),
        tiles.to_string().into_bytes().into(),
    );
    let game = Stored::read(files).unwrap();
    check(
        &game,
        "expect starts == 1 and arrivals == 1; wait 59; expect beats == 2 and drips == 2; wait 1; expect beats == 3",
    );
    check(
        &game,
        "move left; press confirm; move right 3; expect knocks == 2 and steps == 2 and entries == 1 and floors == 3 and all_steps == 3",
    );
    check(
        &game,
        "start title; wait 99; expect not starts and not beats; choose \"New game\"; expect starts == 1",
    );
}

#[test]
fn a_recipe_spends_and_gives_all_or_nothing_exactly_once() {
    let recipe = json!([{"Set": "tries", "To": "tries + 1"}, {"Take": "Berry", "Amount": 2}, {"Take": "Jar"}, {"Pay": 0}, {"Give": "Jam"}, {"Set": "made"}]);
    let game = cook(recipe, json!([]));
    check(
        &game,
        "give Berry 4; give Jar 2; hold right; wait 100; expect amount(\"Jam\") == 1 and amount(\"Berry\") == 2 and tries == 1",
    );
    check(
        &game,
        "give Berry 4; move right; expect amount(\"Berry\") == 4 and not tries and not made",
    );
    check(
        &game,
        "give Berry 3; give Jar 2; give Jam 13; move right; expect amount(\"Berry\") == 3 and amount(\"Jar\") == 2 and not made",
    );

    // Only what came after the last wait is undone.
    let game = cook(
        json!([{"Take": "Berry"}, {"Say": "And a jar."}, {"Take": "Berry"}, {"Spawn": "Chest"}, {"Take": "Jar"}]),
        json!([]),
    );
    check(
        &game,
        "give Berry 2; move right; read; expect amount(\"Berry\") == 1 and count(\"Chest\") == 0",
    );
}

#[test]
fn an_item_is_used_by_a_rule_which_closes_the_party_panel_first() {
    let rules = json!([{"When": "use", "With": "Berry", "Do": [{"Take": "Berry"}, {"Hurt": 1}, {"Say": "{hp(leader)} left, {{ess} {not this one!}"}]}]);
    let game = check(
        &story(json!({}), json!([]), json!({"Rules": rules})),
        "give Berry; use Berry; press party; expect mode == \"dialogue\"",
    );
    assert!(
        game.menus().is_empty() && game.speech().unwrap().text == "2 left, {ess} {not this one!}"
    );
}

#[test]
fn actors_are_made_changed_moved_and_removed_and_a_save_keeps_all_of_it() {
    let actions = json!([
        {"While": "count(\"Rat\") < 2", "Do": [{"Spawn": "Rat", "At": {"X": 6, "Y": 2}}]},
        {"Become": "King", "Actor": "Rat~2"},
        {"If": "hp(\"Rat~2\") == 9", "Do": [{"Objective": "Flee {count(\"King\")}"}, {"Remove": true}], "Else": [{"Lose": true}]},
        {"Teleport": "Rat~1"}, {"Earn": 5}, {"Stop": true}, {"Lose": true},
    ]);
    let granters = json!([
        {"Unique Name": "Rat", "Granter": true, "Blocking": true, "Movement": "wander", "Rules": [{"When": "timer", "Every": 50, "Do": [{"Set": "squeaks", "To": "squeaks + 1"}]}]},
        {"Unique Name": "King", "Granter": true, "Receiver": "Rat", "HP": 9},
    ]);
    let game = cook(actions, granters);
    let start = "move right; expect not present(\"Cook\") and x == 5 and ess == 5; wait 30; press pause; choose Save";
    let unbroken = check(&game, &format!("{start}; wait 200"));
    let loaded = check(
        &game,
        &format!(
            "{start}; wait 77; press pause; choose \"Back to the title\"; choose Continue; wait 200"
        ),
    );
    assert_eq!(
        (unbroken.objective(), unbroken.hash()),
        ("Flee 1", loaded.hash())
    );
    assert_eq!(outcome(&loaded)["flags"]["squeaks"], 8);
}

#[test]
fn rules_run_in_and_after_a_battle() {
    let rules = json!([{"When": "hit", "If": "not hit", "Do": [{"Set": "hit"}, {"Say": "Ouch."}]}, {"When": "defeat", "Do": [{"Give": "Key"}]}]);
    let game = story(
        json!({"Speed": 9}),
        json!([{"Unique Name": "Rat", "X": 2, "Y": 2, "Hostile": true, "HP": 2, "Rules": rules}]),
        json!({}),
    );
    check(
        &game,
        "move right; choose Attack; choose Rat; expect mode == \"dialogue\"; read; choose Attack; choose Rat; expect has(\"Key\") and mode == \"world\"",
    );
}

#[test]
fn a_rule_that_loops_for_ever_or_fails_is_stopped_and_named() {
    for (actions, cause) in [
        (json!([{"While": true}]), "it loops for ever"),
        (
            json!([{"While": "1", "Do": [{"Wait": 600}]}]),
            "it loops for ever",
        ),
        (
            json!([{"Set": "a", "To": "1 / x0"}]),
            "Set: 1 cannot be divided by 0",
        ),
        (
            json!([{"Remove": "leader"}]),
            "Remove: Hero is of the party",
        ),
        (
            json!([{"Teleport": {"X": 99, "Y": 0}}]),
            "Teleport: 99, 0 is outside hall",
        ),
        (
            json!([{"While": true, "Do": [{"Spawn": "Body Bag"}]}]),
            "Spawn: there are already 500",
        ),
    ] {
        let error = play(&cook(actions, json!([])), "move right; read")
            .err()
            .unwrap();
        assert!(
            error.contains(&format!("rule 1 of Cook was stopped: {cause}")),
            "{error}"
        );
    }
    // Rules that set each other off are a loop too, and play goes on afterwards.
    let game = story(
        json!({"Rules": [{"When": "start", "Do": [{"Hurt": 9}]}, {"When": "defeat", "Do": [{"Hurt": 9}]}]}),
        json!([]),
        json!({"Field": {"Combat": "field"}}),
    );
    let mut run = Game::new(game.content(), 0).unwrap();
    let skip = [dungeon_sim::Input::Press(dungeon_sim::Action::Cancel)];
    assert!(run.tick(&skip).iter().any(|event| matches!(event, dungeon_sim::Event::RuleStopped(why) if why.starts_with("rule 2 of Hero"))));
}
