//! The solver and the balance, on what format 2 adds.

use dungeon_sim::{Mode, Solution, Verdict, balance, solve};

use super::*;

#[track_caller]
fn solved(game: &Stored, verdict: Verdict) -> Solution {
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
