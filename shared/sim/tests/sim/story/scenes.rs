//! Dialogue and cutscenes.

use dungeon_sim::{Action, Input, Mode};
use proptest::prelude::*;

use super::*;

#[test]
fn a_question_offers_the_choices_whose_conditions_hold() {
    let choices = json!([{"Text": "Jam", "If": "has(\"Jam\")", "Do": [{"Set": "picked", "To": "\"jam\""}]}, {"Text": "No", "Do": [{"Say": "Pity.", "Speaker": "leader"}]}]);
    let game = cook(
        json!([{"Say": "Well?"}, {"Ask": "Which?", "Choices": choices}, {"Set": "done"}]),
        json!([]),
    );
    let asked = check(&game, "move right; press cancel; press cancel; press party").report();
    assert_eq!(
        [&asked["dialogue"], &asked["menu"]["rows"][0]["label"]],
        [&json!({"speaker": "Cook", "text": "Which?"}), &json!("No")]
    );
    assert_eq!(
        check(&game, "move right; choose No; expect not done")
            .speech()
            .unwrap()
            .speaker,
        "Hero"
    );
    check(
        &game,
        "give Jam; move right; choose Jam; expect picked == \"jam\" and done and mode == \"world\"",
    );
}

#[test]
fn dialogue_and_the_party_panel_never_meet_and_movement_is_back_on_the_tick_that_either_closes() {
    let timer = json!({"Rules": [{"When": "timer", "Every": 5, "If": "not told", "Do": [{"Set": "told"}, {"Say": "Hark."}]}]});
    let game = story(json!({}), json!([]), timer);
    let step = Input::Press(Action::Move(dungeon_content::Direction::Right));
    for (steps, closing) in [
        (
            "press party; wait 50; expect mode == \"party\"",
            Action::Party,
        ),
        (
            "wait 5; press party; expect mode == \"dialogue\"",
            Action::Confirm,
        ),
    ] {
        let mut run = check(&game, steps);
        run.tick(&[Input::Press(closing), step]);
        assert_eq!((run.mode(), run.position()), (Mode::World, at(2, 2)));
    }
    check(
        &game,
        "wait 5; hold right; wait 30; expect x == 1; press confirm; expect x == 2",
    );
}

fn scene() -> Stored {
    let actions = json!([
        {"Fade": "out"}, {"Teleport": {"X": 1, "Y": 1}}, {"Fade": "in"}, {"Camera": "Rat", "Ticks": 20},
        {"Move": "self", "To": {"X": 6, "Y": 3}}, {"Face": "self", "Way": "left"}, {"Voice": "none", "Caption": "Follow me.", "Ticks": 15},
        {"Move": "leader", "To": "Cook", "Ticks": 3}, {"Say": "Here."}, {"Give": "Jam"}, {"Wait": 10}, {"Spawn": "Chest"}, {"Take": "Key"},
    ]);
    cook(
        actions,
        json!([{"Unique Name": "Rat", "X": 7, "Y": 1, "Movement": "wander"}]),
    )
}

#[test]
fn a_cutscene_holds_the_controls_and_ends_the_same_wherever_it_is_skipped() {
    let game = scene();
    check(
        &game,
        "move right; press party; press up; wait 5; expect mode == \"cutscene\" and y == 2",
    );
    let watched = check(
        &game,
        "move right; read; expect has(\"Jam\") and count(\"Chest\") == 0",
    );
    let report = outcome(&watched);
    assert!(
        report["actors"]["Cook"]["X"] == 6
            && report["actors"]["Cook"]["Facing"] == "left"
            && watched.position().distance(at(6, 3)) == 1
    );
    let mut runner = property_runner(40);
    let result = runner.run(
        &(0..230_u32, prop::sample::select(vec!["cancel", "pause"])),
        |(ticks, key)| {
            prop_assert_eq!(
                &outcome(&check(
                    &game,
                    &format!("move right; wait {ticks}; press {key}")
                )),
                &report
            );
            Ok(())
        },
    );
    result.unwrap();
}
