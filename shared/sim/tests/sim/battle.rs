//! Battle Mode and the Party Panel, each rule as a script.

use dungeon_content::Stored;
use dungeon_test_games::*;
use serde_json::{Value, json};

const ABILITIES: &str = "Name,Kind,Depletion,Target,Battle Stats\nBolt,ability,,enemy,damage:3 cost:2\nQuake,ability,,all enemies,damage:1\nBash,ability,,enemy,stun:2\nDart,item,,enemy,poison:2\nTonic,item,0.25,ally,heal:2\nSword,equipment,,,attack:3 slot:hand\nAxe,equipment,,,attack:5 slot:hand\nGem,item\n";

/// The Hero at 1, 1, holding one of everything, and a Rat to its right.
fn arena(rat: Value, others: &[Value], conditions: Value) -> Stored {
    let held = ["Bolt", "Quake", "Bash", "Dart", "Tonic", "Sword", "Axe"]
        .map(|name| json!({"Name": name, "Amount": 1}));
    let mut actors = vec![
        json!({"Unique Name": "Hero", "X": 1, "Y": 1, "HP": 20, "Attack": 2, "Defense": 1, "Speed": 5, "Ess": 3, "Inventory": held}),
        json!({"Unique Name": "Rat", "X": 2, "Y": 1, "Hostile": true, "HP": 10, "Attack": 4, "Speed": 2, "Ess": 7, "Inventory": [{"Name": "Gem", "Amount": 1.5}]}),
    ];
    actors[1]
        .as_object_mut()
        .unwrap()
        .extend(rat.as_object().unwrap().clone());
    actors.extend_from_slice(others);
    cast(
        actors.into(),
        ABILITIES,
        &[("conditions.json", conditions.to_string().into())],
    )
}

#[track_caller]
fn check(rat: Value, others: &[Value], steps: &str) {
    play(&arena(rat, others, json!({})), steps)
        .map(drop)
        .unwrap();
}

#[test]
fn turns_go_by_speed_and_a_blow_is_attack_less_defense_but_never_nothing() {
    check(
        json!({}),
        &[],
        r#"move right; expect mode == "battle"; choose Attack; expect hp("Hero") == 20; choose Rat; expect hp("Rat") == 8 and hp("Hero") == 17"#,
    );
    check(
        json!({"Speed": 9, "Defense": 50}),
        &[],
        r#"move right; choose Attack; expect hp("Hero") == 17; choose Rat; expect hp("Rat") == 9"#,
    );
}

#[test]
fn a_cost_is_paid_and_a_short_purse_takes_no_turn() {
    check(
        json!({}),
        &[],
        r#"move right; choose Bolt; choose Rat; expect hp("Rat") == 5 and ess == 1 and has("Bolt"); choose Bolt; expect hp("Rat") == 5 and hp("Hero") == 17 and ess == 1"#,
    );
}

#[test]
fn the_action_carried_out_is_the_one_last_selected() {
    check(
        json!({}),
        &[],
        r#"move right; choose Bolt; press cancel; choose Attack; choose Rat; expect hp("Rat") == 8 and ess == 3"#,
    );
}

#[test]
fn stun_takes_turns_and_poison_hurts_at_their_start() {
    check(
        json!({}),
        &[],
        r#"move right; choose Bash; choose Rat; choose Dart; choose Rat; expect hp("Hero") == 20 and hp("Rat") == 9 and not has("Dart"); choose Sword; expect hp("Hero") == 17 and hp("Rat") == 8; choose Attack; choose Rat; expect hp("Rat") == 3"#,
    );
}

#[test]
fn enemies_nearby_join_and_the_defeated_leave_body_bags() {
    let others = [
        json!({"Unique Name": "Near", "X": 3, "Y": 2, "Hostile": true, "HP": 3}),
        json!({"Unique Name": "Far", "X": 7, "Y": 2, "Hostile": true, "HP": 3}),
    ];
    check(
        json!({"HP": 3}),
        &others,
        r#"move right; choose Quake; expect mode == "world" and ess == 10 and hp("Far") == 3; press confirm; choose Gem; expect amount("Gem") == 1; choose Gem; expect amount("Gem") == 1.5; press cancel; press confirm; expect mode == "world""#,
    );
}

#[test]
fn fleeing_goes_by_its_chance() {
    for (chance, outcome) in [
        (100, r#"mode == "world" and hp("Hero") == 20"#),
        (0, r#"mode == "battle" and hp("Hero") == 17"#),
    ] {
        play(
            &arena(json!({}), &[], json!({"Battle": {"Flee Chance": chance}})),
            &format!("move right; choose Flee; expect {outcome}"),
        )
        .unwrap();
    }
}

#[test]
fn a_lost_fight_leads_to_a_card_and_the_last_save() {
    check(
        json!({"Attack": 99}),
        &[],
        r#"move down; press pause; choose Save; move right; move up; choose Attack; choose Rat; expect mode == "lost"; choose Continue; expect mode == "world" and x == 1 and y == 2 and hp("Hero") == 20 and hp("Rat") == 10"#,
    );
}

#[test]
fn an_item_heals_by_the_sip_and_spare_items_keeps_it_from_the_healthy() {
    play(
        &arena(json!({}), &[], json!({"Battle": {"Spare Items": true}})),
        r#"use Tonic; expect amount("Tonic") == 1 and mode == "world""#,
    )
    .unwrap();
    check(
        json!({"HP": 4}),
        &[],
        r#"use Tonic; expect amount("Tonic") == 0.75; move right; choose Attack; choose Rat; choose Attack; choose Rat; use Tonic; expect hp("Hero") == 19 and amount("Tonic") == 0.5; use Tonic; expect hp("Hero") == 20"#,
    );
}

#[test]
fn one_thing_is_worn_in_each_slot() {
    check(
        json!({"HP": 20}),
        &[],
        r#"use Sword; use Axe; move right; choose Attack; choose Rat; expect hp("Rat") == 13"#,
    );
}

#[test]
fn the_party_panel_gives_drops_and_sorts() {
    let game = arena(json!({}), &[json!({"Unique Name": "Mate"})], json!({}));
    let steps = r#"press party; choose Sword; choose Give; choose Mate; choose Dart; choose Drop; choose Bolt; choose Drop; press cancel; choose Sort; press party; expect amount("Sword", "Mate") == 1 and not has("Dart")"#;
    let actors = &play(&game, steps).unwrap().report()["actors"];
    let names = |actor: &str| {
        actors[actor]["Inventory"]
            .as_array()
            .unwrap()
            .iter()
            .map(|slot| slot["Name"].as_str().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (names("Hero"), names("Body Bag~1")),
        (vec!["Bash", "Bolt", "Quake", "Axe", "Tonic"], vec!["Dart"])
    );
}

#[test]
fn the_starter_game_is_won_by_its_playtest_with_one_hash() {
    let game = sample_game("catacombs");
    let script = text_of(game.files(), "playtests/win.play").replace(';', ",");
    let [first, second] = [(); 2].map(|()| play(&game, &script).unwrap());
    assert_eq!(
        (first.mode(), first.hash()),
        (dungeon_sim::Mode::Won, second.hash())
    );
    assert!(!script.lines().any(|line| {
        ["give ", "set ", "start \""]
            .iter()
            .any(|cheat| line.starts_with(cheat))
    }));
}

#[test]
fn nobody_joins_through_a_wall_and_defeating_a_goal_wins() {
    let behind = [json!({"Unique Name": "Behind", "X": 5, "Y": 1, "Hostile": true, "HP": 3})];
    check(
        json!({"HP": 3, "Goal": true}),
        &behind,
        r#"start hall 3 1; move left; choose Quake; expect won and hp("Behind") == 3"#,
    );
}

#[test]
fn a_battle_can_be_paused_but_not_saved() {
    let game = play(
        &arena(json!({}), &[], json!({})),
        r#"move right; wait 60; press pause; choose Save; press cancel; choose Attack; choose Rat; expect hp("Rat") == 8"#,
    );
    assert_eq!(game.unwrap().last_save(), None);
}

#[test]
fn a_body_bag_takes_the_games_own_type() {
    let game = arena(
        json!({"HP": 1}),
        &[],
        json!({"Types": {"Body Bag": {"Pickup": true, "Movement": "wander"}}}),
    );
    play(
        &game,
        r#"move right; choose Quake; wait 200; move right; expect amount("Gem") == 1.5"#,
    )
    .unwrap();
}
