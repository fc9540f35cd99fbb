//! Bursts, lines, touches, plates and fainting.

use super::*;

fn field(others: Value) -> Stored {
    story(
        json!({"Inventory": ["Flash", "Hook"]}),
        others,
        json!({"Field": {"Combat": "field"}}),
    )
}

fn x_of(game: &Game, actor: &str) -> Value {
    game.report()["actors"][actor]["X"].clone()
}

#[test]
fn a_burst_damages_stuns_scares_and_lights_what_is_in_reach_and_then_cools_down() {
    let game = field(json!([
        {"Unique Name": "Rat", "X": 2, "Y": 2, "Hostile": true, "HP": 2, "Movement": "chase", "Ess": 3},
        {"Unique Name": "Near", "X": 2, "Y": 1, "Lightable": true},
        {"Unique Name": "Far", "X": 3, "Y": 1, "Lightable": true},
    ]));
    let run = check(
        &game,
        "press field1; press field1; expect hp(\"Rat\") == 1 and open(\"Near\") and not open(\"Far\"); wait 25; expect hp(leader) == 3",
    );
    assert_eq!(
        (
            x_of(&run, "Rat"),
            run.field_abilities().next().unwrap().cooldown
        ),
        (json!(2), (13, 40))
    );
    assert_eq!(
        x_of(
            &check(&game, "press field1; wait 70; expect hp(leader) == 3"),
            "Rat"
        ),
        3
    );
    check(
        &game,
        "press field1; wait 39; use Flash; expect mode == \"world\"",
    );
    let still =
        field(json!([{"Unique Name": "Rat", "X": 2, "Y": 2, "Hostile": true, "HP": 2, "Ess": 3}]));
    check(
        &still,
        "press field1; wait 39; press field1; expect not present(\"Rat\") and ess == 3 and count(\"Body Bag\") == 0",
    );
}

#[test]
fn a_burst_does_not_reach_behind_a_wall() {
    let game = field(json!([{"Unique Name": "Lamp", "X": 5, "Y": 1, "Lightable": true}]));
    let mut files = game.files().clone();
    files.insert(
        dungeon_content::GamePath::new("abilities.csv"),
        STORY_ABILITIES
            .replace("range:1", "range:3")
            .into_bytes()
            .into(),
    );
    let game = Stored::read(files).unwrap();
    check(
        &game,
        "start hall 3 1; press field1; expect not open(\"Lamp\"); walk-to 7 3; wait 40; press field1; expect open(\"Lamp\")",
    );
}

#[test]
fn a_line_pulls_things_home_or_onto_a_plate() {
    let count =
        |when: &str| json!({"When": when, "Do": [{"Set": when, "To": format!("{when} + 1")}]});
    let game = field(json!([
        {"Unique Name": "Pearl", "X": 6, "Y": 2, "Pullable": true, "Blocking": true},
        {"Unique Name": "Plate", "X": 4, "Y": 2, "Plate": true, "Heavy": true, "Rules": [count("press"), count("release")]},
    ]));
    assert_eq!(
        x_of(
            &check(
                &game,
                "press field2; wait 30; expect open(\"Plate\") and press == 1"
            ),
            "Pearl"
        ),
        4
    );
    assert_eq!(
        x_of(
            &check(
                &game,
                "press field2; wait 30; press field2; wait 30; expect release == 1"
            ),
            "Pearl"
        ),
        2
    );
    check(&game, "move right 3; wait 5; expect x == 4 and not press");
    let loose = field(
        json!([{"Unique Name": "Loot", "X": 6, "Y": 2, "Pickup": true, "Inventory": ["Jam"]}, {"Unique Name": "Plate", "X": 1, "Y": 2, "Plate": true}]),
    );
    check(
        &loose,
        "press field2; wait 30; expect has(\"Jam\") and open(\"Plate\")",
    );
}

#[test]
fn a_shell_keeps_a_burst_off_until_a_line_has_pulled_it_away() {
    let game = field(json!([
        {"Unique Name": "Crab", "X": 2, "Y": 2, "Receiver": "Shelled"},
        {"Unique Name": "Soft", "Granter": true, "Hostile": true, "HP": 1},
        {"Unique Name": "Shelled", "Granter": true, "Receiver": "Soft", "Immune": ["Flash"], "Rules": [{"When": "hit", "With": "Hook", "Do": [{"Become": "Soft"}]}]},
    ]));
    check(
        &game,
        "press field1; press field2; expect hp(\"Crab\") == 1; wait 40; press field1; expect not present(\"Crab\")",
    );
}

#[test]
fn a_touch_hurts_once_in_a_while_and_fainting_wakes_the_party_at_its_checkpoint() {
    let others = json!([
        {"Unique Name": "Rat", "X": 5, "Y": 2, "Hostile": true, "Movement": "chase", "Sight": 1},
        {"Unique Name": "Bed", "X": 2, "Y": 2, "Rules": [{"When": "step", "Do": [{"Checkpoint": true}]}]},
    ]);
    let game = field(others.clone());
    check(
        &game,
        "move right 3; wait 60; expect hp(leader) == 2; wait 60; expect hp(leader) == 1; wait 90; read; expect hp(leader) == 3 and x == 2",
    );
    check(
        &story(
            json!({}),
            others.clone(),
            json!({"Field": {"Combat": "field", "Respawn": false}}),
        ),
        "move right 3; wait 300; expect mode == \"lost\"",
    );
    check(
        &story(json!({"Inventory": ["Flash"]}), others, json!({})),
        "press field1; move right 4; expect mode == \"battle\"",
    );
}
