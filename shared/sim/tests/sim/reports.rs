//! Testers' reports, and playtests whose outcome has changed.

use dungeon_content::{Content, Position};
use dungeon_sim::*;
use dungeon_test_games::*;
use proptest::prelude::*;

fn any_input() -> impl Strategy<Value = Input> {
    let action = || prop::sample::select(Action::ALL.to_vec());
    let cell = || (-1..20, -1..20).prop_map(|(x, y)| Position::new(x, y));
    prop_oneof![
        4 => action().prop_map(Input::Press),
        3 => action().prop_map(Input::Release),
        1 => cell().prop_map(Input::WalkTo),
        1 => cell().prop_map(Input::Visit),
        1 => (0..6_usize).prop_map(Input::Point),
        2 => (0..6_usize).prop_map(Input::Choose),
    ]
}

fn replayed(report: &BugReport, content: &Content) -> ReportedRun {
    let sent = BugReport::from_bytes(report.to_json().as_bytes()).unwrap();
    sent.replay(content, &mut || true).unwrap()
}

#[test]
fn any_run_is_replayed_to_the_same_hash_with_its_seed_and_its_save() {
    let game = sample_game("catacombs");
    let saved = play(
        &game,
        "set motto \"say \\\"#1\\\"\"; move up 2; press pause; choose Save",
    )
    .unwrap();
    let ticks = prop::collection::vec((prop::collection::vec(any_input(), 0..3), 0..12), 1..120);
    let check = |(seed, in_page, has_save, ticks): (u64, bool, bool, Vec<(Vec<Input>, i32)>)| {
        let mut start = Game::new(game.content(), seed).unwrap();
        if in_page {
            start.leave_out_quit();
        }
        start.show_title();
        if has_save {
            start.offer_save(saved.last_save().unwrap().clone());
        }
        let mut timeline = Timeline::new(start);
        for (inputs, idle) in ticks {
            timeline.tick(&inputs);
            for _ in 0..idle {
                timeline.tick(&[]);
            }
        }
        if seed % 3 == 0 {
            timeline.set_flag("debt", "0 - 2.5").unwrap();
        }
        let report = BugReport::of(&timeline, "", "").unwrap();
        prop_assert!(replayed(&report, game.content()).is_as_reported);
        let played = report
            .script
            .parse::<Script>()
            .unwrap()
            .play(game.content())
            .unwrap();
        prop_assert_eq!(played.hash(), timeline.game().hash());
        Ok(())
    };
    property_runner(60)
        .run(&(0..1000_u64, any::<bool>(), any::<bool>(), ticks), check)
        .unwrap();
}

#[test]
fn a_run_longer_than_the_timeline_is_still_reported_whole() {
    let game = two_rooms_with(&[(
        "conditions.json",
        r#"{"Playtesting": {"Rewind Minutes": 1}}"#,
    )]);
    let mut timeline = Timeline::new(Game::new(game.content(), 0).unwrap());
    timeline.tick(&[Input::WalkTo(at(3, 1))]);
    for _ in 0..15_000 {
        timeline.tick(&[]);
    }
    assert!(*timeline.span().start() > 0);
    let report = BugReport::of(&timeline, "", "").unwrap();
    let run = replayed(&report, game.content());
    assert!(run.is_as_reported);
    assert_eq!(run.heat.on("hall").count(), 2);

    let mut checks = 0..3;
    let stopped = report
        .replay(game.content(), &mut || checks.next().is_some())
        .unwrap();
    assert!(!stopped.is_as_reported && stopped.timeline.moment() < 100);
}

#[test]
fn a_report_that_is_damaged_or_past_a_limit_is_refused_without_being_played() {
    let timeline = Timeline::new(Game::new(two_rooms().content(), 0).unwrap());
    let sound: serde_json::Value =
        serde_json::from_str(&BugReport::of(&timeline, "", "").unwrap().to_json()).unwrap();
    for (key, value, words) in [
        ("format", 2.into(), "a newer version"),
        ("script", "wait 216000\n".repeat(7).into(), "6 hours"),
        ("script", "hold up\n".repeat(140_000).into(), "1024 KiB"),
        ("script", "screenshot a.png".into(), "only inputs and waits"),
        ("script", "save \"{}\"".into(), "the save cannot be used"),
        ("note", "é".repeat(2001).into(), "2000 characters"),
        ("at", serde_json::Value::Null, "is damaged"),
    ] {
        let mut json = sound.clone();
        json[key] = value;
        let error = BugReport::from_bytes(json.to_string().as_bytes()).unwrap_err();
        assert!(error.to_string().contains(words), "{key}: {error}");
    }
}

#[test]
fn a_failure_quotes_only_what_was_false() {
    let failure = |steps| play(&two_rooms(), steps).err().unwrap();
    assert_eq!(
        failure(r#"expect map == "hall" and x == 3 and y == 1 and has("Potion")"#),
        r#"line 1: expected x == 3 and has("Potion"), but x is 1 and has("Potion") is false"#
    );
    assert_eq!(
        failure("expect y == 1 and x == 2 or won"),
        "line 1: expected y == 1 and x == 2 or won, but y is 1 and x is 1 and won is false"
    );
}

#[test]
fn accepting_an_outcome_rewrites_only_what_was_false() {
    let game = two_rooms();
    let old = "# A note.\nmove right 1\nexpect map == \"crypt\" and y == 1 and x == 7  # there\nexpect won\nexpect not has(\"Slash\")\nexpect ess > 50\nexpect ess == 20\n";
    let new = "# A note.\nmove right 1\nexpect map == \"hall\" and y == 1 and x == 2  # there\nexpect not won\nexpect has(\"Slash\")\nexpect not (ess > 50)\nexpect ess == 20\n";
    assert_eq!(Script::with_new_outcome(old, game.content()).unwrap(), new);
    assert!(play(&game, new).is_ok());
    assert_eq!(
        Script::with_new_outcome("expect won\nwalk-to 0 0", game.content())
            .unwrap_err()
            .line,
        2
    );
}
