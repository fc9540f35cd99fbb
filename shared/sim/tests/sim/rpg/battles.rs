//! Levels, elements, states, chances, and enemies that choose.

use dungeon_sim::Ailment;

use super::*;

#[test]
fn experience_brings_levels_with_their_growth_abilities_and_rules() {
    let hero = json!({"MP": 2, "Growth": {"HP": 4, "Attack": 1, "MP": 1}, "Learns": {"Fire": 3},
        "Rules": [{"When": "level up", "Do": [{"Set": "ups", "To": "ups + 1"}]}]});
    let cast = json!({"H": hero, "r": {"Hostile": true, "HP": 1, "XP": 12, "Speed": 0}, "a": doing(json!([{"Gain": 999}]))});
    let game = rpg(
        &["aHr"],
        cast,
        json!([]),
        json!({"Growth": {"Level XP": [10, 30, 70]}}),
    );
    assert_eq!(problems(&game), [""; 0]);
    check(
        &game,
        "move right; choose Attack; choose r2; expect Hero.Level == 2 and Hero.HP == 14 and Hero.Attack == 4 and ups == 1 and not has(\"Fire\")",
    );
    check(
        &game,
        "move left; expect Hero.Level == 4 and Hero.MP == 5 and ups == 3 and has(\"Fire\")",
    );
    assert!(!check(&rpg(&["H"], json!({}), json!([]), json!({})), "wait 1").shows_levels());
}

#[test]
fn an_element_doubles_or_halves_damage_costs_mp_and_is_then_known() {
    for (list, left, found) in [
        ("Weak", 12, Some(Ailment::Weak)),
        ("Resist", 18, Some(Ailment::Resisted)),
        ("Other", 16, None),
    ] {
        let cast = json!({"H": {"MP": 3, "Inventory": ["Fire", "Ether"]}, "r": {"Hostile": true, "HP": 20, list: ["Fire"]}});
        let game = rpg(&["Hr"], cast, json!([]), json!({}));
        let steps =
            format!("move right; choose Fire; choose r1; expect r1.HP == {left} and Hero.MP == 1");
        let played = check(&game, &steps);
        let rat = played.fighters()[1].id;
        assert_eq!(
            played.found_elements(rat).next(),
            found.map(|found| ("fire", found))
        );
        check(
            &game,
            &format!("{steps}; choose Ether; expect Hero.MP == 3"),
        );
    }
}

#[test]
fn a_state_brings_its_traits_and_rules_for_its_turns() {
    let cast = json!({"H": {"HP": 30, "Attack": 1, "Inventory": ["Sting"]}, "r": {"Hostile": true, "HP": 50, "Attack": 4}});
    let game = rpg(&["Hr"], cast, json!([]), json!({}));
    let blow = "choose Attack; choose r1";
    check(&game, &format!(
        "move right; choose Sting; choose r1; expect r1.HP == 45 and Hero.HP == 28 and r1.Attack == 2;
         {blow}; expect r1.HP == 39 and r1.Attack == 4; {blow}; expect r1.HP == 38 and Hero.HP == 22"
    ));
}

#[test]
fn drops_come_by_their_chance() {
    let rat = json!({"Hostile": true, "HP": 1, "Drops": {"Gem": 25, "Key": 100}});
    let game = rpg(&["Hr"], json!({"r": rat}), json!([]), json!({}));
    let gems = (0..200).filter(|seed| {
        let steps = format!(
            "seed {seed}; move right; choose Attack; choose r1; expect has(\"Key\", \"Body Bag~1\")"
        );
        check(&game, &steps).report()["actors"]["Body Bag~1"]["Inventory"]
            .as_array()
            .unwrap()
            .len()
            == 2
    });
    assert!((30..70).contains(&gems.count()));
}

#[test]
fn a_boss_heals_when_low_and_losing_to_it_runs_the_else() {
    let boss = json!({"Unique Name": "Boss", "Granter": true, "HP": 8, "Attack": 4, "Inventory": ["Mend"],
        "Rules": [{"When": "turn", "If": "self.HP < 4", "Do": [{"Use": "Mend"}, {"Set": "healed"}]}]});
    let fight = json!([{"Battle": "Boss", "Do": [{"Set": "beaten"}], "Else": [{"Set": "lost"}]}, {"Set": "after"}]);
    let game = rpg(
        &["Ha"],
        json!({"a": doing(fight), "H": {"Speed": 2}}),
        json!([boss]),
        json!({}),
    );
    let blow = "choose Attack; choose Boss";
    check(&game, &format!(
        "move right; {blow}; expect not healed; {blow}; expect healed and hp(\"Boss~1\") == 8; {blow}; {blow}; {blow};
         expect lost and after and not beaten and mode == \"world\" and count(\"Boss\") == 0"
    ));
    check(
        &game,
        &format!("give Sword; use Sword; move right; {blow}; expect beaten and after and not lost"),
    );
}

#[test]
fn a_defeat_rule_starts_a_second_phase_whose_loss_is_the_first_ones() {
    let phases = json!([
        {"Unique Name": "Shell", "Granter": true, "HP": 1, "Rules": [{"When": "defeat", "Do": [{"Battle": "Core"}]}]},
        {"Unique Name": "Core", "Granter": true, "HP": 9, "Attack": 99},
    ]);
    let fight = json!([{"Battle": "Shell", "Do": [{"Set": "beaten"}], "Else": [{"Set": "lost"}]}]);
    let game = rpg(&["Ha"], json!({"a": doing(fight)}), phases, json!({}));
    let steps =
        "move right; choose Attack; choose Shell; expect not beaten; choose Attack; choose Core";
    check(
        &game,
        &format!("{steps}; expect lost and not beaten and mode == \"world\""),
    );
    check(
        &game,
        &format!("give Sword; use Sword; {steps}; expect beaten and not lost"),
    );
}

#[test]
fn two_states_that_inherit_one_rule_each_run_it() {
    let states = json!([
        {"Unique Name": "Lingering", "Granter": true, "Rules": [{"When": "turn", "Do": [{"Set": "turns", "To": "turns + 1"}]}]},
        {"Unique Name": "Burn", "Granter": true, "Receiver": "Lingering"},
        {"Unique Name": "Chill", "Granter": true, "Receiver": "Lingering"},
    ]);
    let cast =
        json!({"a": doing(json!([{"Afflict": "Burn"}, {"Afflict": "Chill"}, {"Battle": "self"}]))});
    check(
        &rpg(&["Ha"], cast, states, json!({})),
        "move right; wait 200; expect turns == 2",
    );
}
