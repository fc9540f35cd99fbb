//! The solver and the balance, on what format 2 adds.

use dungeon_sim::{Mode, Solution, Verdict, balance, solve};

use super::*;

#[track_caller]
pub(super) fn solved(game: &Stored, verdict: Verdict) -> Solution {
    let solution = solve(game.content(), &mut |_| true).unwrap();
    assert_eq!(solution.verdict, verdict, "{:?}", solution.reasons);
    if let Some(script) = &solution.script {
        assert_eq!(check(game, script).mode(), Mode::Won);
    }
    solution
}

#[test]
fn it_follows_calls_own_values_joins_and_changed_tiles() {
    let lay = json!({"When": "call", "Name": "Lay", "If": "has(\"Gem\")", "Do": [{"Set Tile": "{self.Tile}", "Layer": "ground", "At": {"X": 3, "Y": 0}}]});
    for (tile, item, verdict) in [
        ("floor", "Gem", Verdict::Winnable),
        ("wall", "Gem", Verdict::Unwinnable),
        ("floor", "Key", Verdict::Unwinnable),
    ] {
        let (mut lever, mut wren) = (
            doing(json!([{"Call": "Lay"}])),
            doing(json!([{"Join": "self"}])),
        );
        lever["Tile"] = tile.into();
        wren["Inventory"] = json!([item]);
        let game = rpg(
            &["aH.#G", "#w###"],
            json!({"a": lever, "w": wren}),
            json!([]),
            json!({"Rules": [lay]}),
        );
        solved(&game, verdict);
    }
}

#[test]
fn a_roll_takes_each_of_its_values() {
    let gamble = |wanted: u32| {
        let once = json!([{"If": "not die", "Do": [{"Roll": "die", "From": 1, "To": 6}, {"If": format!("die == {wanted}"), "Do": [{"Give": "Key"}]}]}]);
        rpg(&["aHDG"], json!({"a": doing(once)}), json!([]), json!({}))
    };
    assert!(!solved(&gamble(6), Verdict::Winnable).dead_ends.is_empty());
    solved(&gamble(7), Verdict::Unwinnable);
}

fn ogre_behind(letter: char) -> Stored {
    let cast = json!({
        "H": {"Ess": 5, "Speed": 2, "Growth": {"Attack": 6}},
        "o": {"Hostile": true, "HP": 18, "Attack": 5},
        "r": {"Hostile": true, "HP": 1, "Attack": 0, "XP": 10},
        "s": {"Blocking": true, "Trade": true, "Inventory": ["Sword"]},
    });
    rpg(
        &[&format!("{letter}......H...oG")],
        cast,
        json!([]),
        json!({"Growth": {"Level XP": [10]}}),
    )
}

#[test]
fn it_gains_a_level_or_buys_a_sword_before_a_fight_that_needs_it() {
    for (letter, word) in [('r', "r0"), ('s', "Sword")] {
        let script = solved(&ogre_behind(letter), Verdict::Winnable)
            .script
            .unwrap();
        assert!(script.contains(word), "{script}");
    }
}

#[test]
fn the_balance_gives_each_fight_its_chance_and_says_what_an_edit_changed() {
    let duel = |hp: u32| {
        let ogre = json!({"Hostile": true, "HP": hp, "Attack": 4, "Rules": [{"When": "turn", "Do": [{"Roll": "die", "From": 0, "To": 1}, {"If": "die", "Do": [{"Use": "nothing"}]}]}]});
        let game = rpg(
            &["H.oG"],
            json!({"H": {"Speed": 2, "Ess": 3}, "o": ogre}),
            json!([]),
            json!({}),
        );
        balance(game.content(), 200, &mut |_| true).unwrap()
    };
    let (easy, hard) = (duel(9), duel(18));
    assert_eq!(
        (easy.fights.len(), easy.fights[0].win_rate, easy.win_rate),
        (1, 1.0, 1.0)
    );
    // The Hero needs six blows, and outlasts two of the five that may come between them: half of all cases.
    let fight = &hard.fights[0];
    assert!((0.4..0.6).contains(&fight.win_rate), "{fight:?}");
    assert_eq!(
        (fight.actor.as_str(), fight.hp.median, fight.ess.median),
        ("o2", 10.0, 3.0)
    );
    assert!(
        hard.changes_since(&easy)
            .iter()
            .any(|line| line.starts_with("o2 is won") && line.ends_with("was 100%"))
    );
    assert_eq!(easy.changes_since(&easy), [""; 0]);

    let trained = balance(ogre_behind('r').content(), 5, &mut |_| true).unwrap();
    let levels: Vec<_> = trained
        .fights
        .iter()
        .map(|fight| (fight.actor.as_str(), fight.level.median))
        .collect();
    assert_eq!(levels, [("r0", 1.0), ("o11", 2.0)]);
}

#[test]
fn a_state_that_was_made_on_a_map_leaves_no_doubt() {
    let cast = json!({"b": {"Granter": true, "Attack": 2}, "a": doing(json!([{"Afflict": "b0"}]))});
    let corridor = format!("baH{}G", ".".repeat(500));
    let solution = solved(
        &rpg(&[&corridor], cast, json!([]), json!({})),
        Verdict::Winnable,
    );
    assert!(solution.dead_ends_complete, "{:?}", solution.reasons);
}

fn stepped_on(actions: Value) -> Value {
    json!({"Rules": [{"When": "step", "Do": actions}]})
}

#[test]
fn levels_and_states_decide_whether_a_wound_is_survived() {
    let states = json!([{"Unique Name": "Stout", "Granter": true, "HP": 50}, {"Unique Name": "Frail", "Granter": true, "HP": 2}]);
    let trap = |gift: Value, harm: u32| {
        let cast = json!({"H": {"Growth": {"HP": 10}}, "a": doing(json!([{"If": "not done", "Do": [{"Set": "done"}, gift, {"Heal": 99}]}])), "t": stepped_on(json!([{"Hurt": harm}]))});
        rpg(&["aH.tG"], cast, states.clone(), json!({}))
    };
    for gift in [
        json!({"Gain": 10}),
        json!({"Set": "Hero.Level", "To": 2}),
        json!({"Afflict": "Stout"}),
    ] {
        solved(&trap(gift, 15), Verdict::Winnable);
    }
    assert!(
        !solved(&trap(json!({"Afflict": "Frail"}), 5), Verdict::Winnable)
            .dead_ends
            .is_empty()
    );
}

#[test]
fn a_state_that_a_rule_can_notice_is_followed() {
    for condition in ["count(\"Blessed\") > 0", "leader.Light > 0"] {
        let cast = json!({"a": doing(json!([{"Afflict": "Blessed"}])), "b": doing(json!([{"If": condition, "Do": [{"Win": true}]}]))});
        let state = json!([{"Unique Name": "Blessed", "Granter": true, "Light": 2}]);
        solved(&rpg(&["aHb"], cast, state, json!({})), Verdict::Winnable);
    }
}

#[test]
fn a_companion_can_hand_over_a_key_before_leaving_and_can_fall() {
    let mut wren = doing(json!([{"Join": "self"}]));
    wren["Inventory"] = json!(["Key"]);
    let parting = stepped_on(json!([{"Leave": "w0"}, {"Remove": "w0"}]));
    solved(
        &rpg(
            &["wH.tDG"],
            json!({"w": wren, "t": parting}),
            json!([]),
            json!({}),
        ),
        Verdict::Winnable,
    );

    wren["HP"] = 5.into();
    wren["Rules"]
        .as_array_mut()
        .unwrap()
        .push(json!({"When": "defeat", "Do": [{"Win": true}]}));
    let cast = json!({"w": wren, "t": doing(json!([{"Hurt": 7, "Actor": "party"}]))});
    solved(
        &rpg(&["wH.t"], cast, json!([]), json!({})),
        Verdict::Winnable,
    );
}

#[test]
fn the_balance_uses_things_up_to_win_and_gives_up_a_battle_that_gets_nowhere() {
    let rate = |hero: Value, ogre: Value| {
        let game = rpg(
            &["HoG"],
            json!({"H": hero, "o": ogre}),
            json!([]),
            json!({}),
        );
        balance(game.content(), 3, &mut |_| true).unwrap().fights[0].win_rate
    };
    assert_eq!(
        rate(
            json!({"Inventory": ["Bomb"]}),
            json!({"Hostile": true, "HP": 40, "Attack": 6})
        ),
        1.0
    );
    let mender =
        json!({"Hostile": true, "HP": 30, "Rules": [{"When": "turn", "Do": [{"Use": "Mend"}]}]});
    assert_eq!(rate(json!({"Inventory": ["Mend"]}), mender), 0.0);
}

#[test]
fn it_finds_the_dead_end_of_a_wall_that_is_laid_underfoot() {
    let wall = json!({"Set Tile": "wall", "Layer": "ground", "At": {"X": 2, "Y": 0}});
    let cast = json!({"b": {"Rules": [{"When": "interact", "Do": [wall]}]}});
    let game = rpg(&["H..bG"], cast, json!([]), json!({}));
    assert!(!solved(&game, Verdict::Winnable).dead_ends.is_empty());
}

#[test]
fn nobody_flees_from_a_boss_with_no_escape_and_the_solver_knows_it() {
    for (no_escape, mode, dead_ends) in [(false, "world", 1), (true, "battle", 0)] {
        let boss = json!({"Unique Name": "Boss", "Granter": true, "HP": 1, "Attack": 0, "Speed": 0,
            "No Escape": no_escape});
        // The fight comes once, so a flight loses the game for good.
        let fight = json!([{"When": "interact", "If": "not met",
            "Do": [{"Set": "met"}, {"Battle": "Boss", "Do": [{"Win": true}]}]}]);
        let conditions = json!({"Battle": {"Flee Chance": 100}});
        let cast = json!({"a": {"Rules": fight, "Blocking": true}});
        let game = rpg(&["Ha"], cast, json!([boss]), conditions);
        check(
            &game,
            &format!("move right; choose Flee; expect mode == \"{mode}\""),
        );
        assert_eq!(solved(&game, Verdict::Winnable).dead_ends.len(), dead_ends);
    }
}
