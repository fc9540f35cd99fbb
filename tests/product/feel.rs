//! `dungeon feel` and its panel.

use dungeon_content::conditions::{feel, sounds};
use dungeon_content::property::Kind;
use dungeon_content::{Stored, Subject};
use dungeon_stage::measure::{FeelScore, Measure, measure};
use dungeon_tests::*;
use serde_json::{Value, json};

fn score(game: &Stored) -> FeelScore {
    let feel = measure(game.content(), &mut |_| true).unwrap();
    assert_eq!(feel.measures.iter().map(|own| own.most).sum::<u32>(), 100);
    for own in &feel.measures {
        let named: u32 = own.advice.iter().map(|advice| advice.points).sum();
        assert_eq!(own.points + named, own.most, "{own:?}");
    }
    feel
}

fn named<'a>(feel: &'a FeelScore, name: &str) -> &'a Measure {
    feel.measures.iter().find(|own| own.name == name).unwrap()
}

fn places(feel: &FeelScore, name: &str) -> Vec<String> {
    named(feel, name)
        .advice
        .iter()
        .map(|own| own.place())
        .collect()
}

fn with_conditions(game: &Stored, change: impl FnOnce(&mut Value)) -> Stored {
    let mut conditions = serde_json::from_str(&text_of(game.files(), "conditions.json")).unwrap();
    change(&mut conditions);
    with_files(game, &[("conditions.json", conditions.to_string())])
}

#[test]
fn each_sample_reaches_85_and_loses_20_with_its_feel_and_sounds_zeroed() {
    for name in ["catacombs", "moonfall-cove", "stolen-wind"] {
        let game = sample_game(name);
        let zeroed = with_conditions(&game, |conditions| {
            for row in feel::ALL.iter().chain(sounds::ALL) {
                let is_track = matches!(row.kind, Kind::Reference(_));
                conditions[row.group][row.name] = if is_track { json!("") } else { json!(0) };
            }
        });
        let (own, bare) = (score(&game), score(&zeroed));
        assert!(
            own.score >= 85 && bare.score + 20 <= own.score,
            "{name}: {own:#?} {bare:#?}"
        );
        for part in ["stop", "flash", "shake", "number", "sound"] {
            // Some of the cove's blows set off a rule that plays a sound of its own.
            assert!(
                named(&bare, &format!("Blows with a {part}")).value.unwrap() < 0.1,
                "{name} {part}"
            );
        }
    }
}

#[test]
fn what_the_settings_promise_counts_for_nothing_if_it_is_not_drawn_or_mixed() {
    let game = with_conditions(&sample_game("catacombs"), |conditions| {
        conditions["Sounds"]["Step"] = json!("hush");
        conditions["Feel"] = json!({"Shake": 0.0001});
    });
    let feel = score(&with_files(
        &game,
        &[("sounds/hush.wav", crate::sound::wav(0))],
    ));
    assert!(matches!(&places(&feel, "Sounds of actions")[..], [only] if only.ends_with("Step")));
    assert_eq!(named(&feel, "Blows with a shake").points, 0);
}

/// The Hero slides along a corridor, past a Sage who keeps her waiting and an earthquake that never ends.
fn dull() -> Stored {
    let sage = json!({"Unique Name": "Sage", "Rules": [{"When": "step", "Do": [{"Shake": true}, {"Wait": 400}]}]});
    let mut sketch = Sketch::drawn(
        &["H....s...G"],
        json!({"s": sage, "H": {"Sprite": "floor"}}),
    );
    sketch.conditions = json!({"Feel": {"Trauma Decay": 0.05}});
    sketch.game()
}

#[test]
fn with_no_playtest_the_solvers_way_is_played_and_each_fault_has_its_place() {
    let feel = score(&dull());
    assert!(feel.notes[0].contains("the solver's way"));
    assert_eq!(places(&feel, "Walk animations"), ["Hero, Animations"]);
    assert!(places(&feel, "A shake dies down")[0].ends_with("Trauma Decay"));
    assert_eq!(named(&feel, "Blows with a stop").value, None);
    assert_eq!(named(&feel, "Ticks to an answer").value, Some(0.0));

    let steady = with_conditions(&dull(), |conditions| *conditions = json!({}));
    assert_eq!(
        places(&score(&steady), "Empty stretches"),
        ["Sage, rule 1, action 2"]
    );
    let idle = with_files(&steady, &[("playtests/idle.play", "wait 1300")]);
    assert_eq!(
        named(&score(&idle), "Empty stretches").advice[0].subject,
        Subject::Map(name("hall"))
    );
}

#[test]
fn the_command_prints_the_score_and_refuses_a_game_with_nothing_to_play() {
    let sandbox = Sandbox::with_game(&dull());
    let json = sandbox.dungeon("feel game --json").succeeded().json();
    assert_eq!(json["score"], score(&dull()).score);
    assert_eq!(json["measures"].as_array().unwrap().len(), 10);
    assert!(
        sandbox
            .dungeon("feel game")
            .succeeded()
            .stdout
            .contains("-12 Hero, Animations: Hero slides")
    );
    Sandbox::with_game(&Sketch::drawn(&["H#G"], json!({})).game())
        .dungeon("feel game")
        .refused(1, "record a playtest");
}

#[test]
fn a_lost_point_leads_to_what_to_change_and_the_change_wins_it_back() {
    let mut editor = Driver::editing(&dull());
    let is_measured = |editor: &Driver| editor.has("Measure again");
    editor
        .click_through(&["Play", "Measure the feel"])
        .wait_for(is_measured);
    let before = score(&dull());
    let link = |name| format!("Go to {}", places(&before, name)[0]);
    assert!(editor.says(&format!("{} of 100", before.score)));
    editor
        .click(&link("A shake dies down"))
        .enter("Trauma Decay", "1.5");
    editor.click_through(&["View", "The feel, as last measured"]);
    assert!(editor.says("edited since"));
    editor.click("Measure again").wait_for(is_measured);
    assert!(
        editor.says(&format!("It was {}", before.score)) && !editor.has(&link("A shake dies down"))
    );
    assert!(
        editor
            .click("Go to Sage, rule 1, action 2")
            .has("Rules panel")
    );
}

#[test]
fn a_playtest_that_does_nothing_does_not_raise_the_score() {
    let idle = with_files(&dull(), &[("playtests/idle.play", "wait 1")]);
    assert_eq!(score(&idle).score, score(&dull()).score);
}

#[test]
fn a_rule_that_shows_nothing_is_a_late_answer() {
    let switch = json!({"Unique Name": "Switch", "Blocking": true, "Rules": [{"When": "interact", "Do": [{"Set": "on"}]}]});
    let game = Sketch::drawn(&["HsG"], json!({"s": switch, "H": {"Facing": "right"}})).game();
    let feel = score(&with_files(
        &game,
        &[("playtests/press.play", "press confirm")],
    ));
    assert_eq!(
        places(&feel, "Ticks to an answer"),
        ["Switch, rule 1, action 1"]
    );
}
