//! Games of the kinds that are easy to get wrong or slow, and what the solver shows beside its verdict.

use dungeon_content::{Direction, Stored};
use dungeon_sim::{
    Action, Game, Input, Mode, SolveOptions, Timeline, Verdict, find_loss, solve_from, solve_with,
};
use dungeon_test_games::*;
use serde_json::json;

use super::solution;

#[test]
fn each_hard_case_gets_its_answer() {
    let cases = [
        (
            "plate-after-a-teleport",
            Verdict::Winnable,
            Some("Step on 4, 1"),
        ),
        ("bag-filled-by-a-gift", Verdict::Winnable, None),
        ("shop", Verdict::Winnable, Some("buy Sword")),
        ("crates", Verdict::Winnable, Some("Push Block 2 down")),
        ("respawning-rat", Verdict::Winnable, None),
        ("idle-timer", Verdict::Unwinnable, None),
        ("full-bag", Verdict::Winnable, None),
        ("optional-boss", Verdict::Winnable, None),
        ("key-comes-to-you", Verdict::Winnable, None),
        ("patrolling-guard", Verdict::Winnable, None),
        ("put-down", Verdict::Winnable, Some("Step on Thief")),
        ("use-part", Verdict::Winnable, None),
    ];
    for (case, verdict, dead_end) in cases {
        let game = Stored::read(read_folder(&fixture(&format!("solver/{case}")))).unwrap();
        let mut options = SolveOptions::default();
        options.is_timed = true;
        let solution = solve_with(game.content(), options, &mut |progress| {
            progress.moves < 400_000
        })
        .unwrap();
        let causes: Vec<_> = solution.dead_ends.iter().map(|end| &end.cause).collect();
        assert_eq!(solution.verdict, verdict, "{case}");
        assert!(
            dead_end.map_or(causes.is_empty(), |cause| causes[0].contains(cause)),
            "{case}: {causes:?}"
        );
        if case == "bag-filled-by-a-gift" {
            assert!(
                !solution.dead_ends_complete && solution.reasons[0].contains("bags can fill up")
            );
        } else {
            assert!(
                solution.dead_ends_complete,
                "{case}: {:?}",
                solution.reasons
            );
        }
        if let Some(script) = &solution.script {
            assert_eq!(play(&game, script).unwrap().mode(), Mode::Won, "{case}");
        }
        for end in &solution.dead_ends {
            let there = play(&game, &end.script).unwrap();
            assert_ne!(
                solve_from(&there, options, &mut |progress| progress.moves < 20_000).verdict,
                Verdict::Winnable,
                "{case}"
            );
        }
    }
}

#[test]
fn what_has_no_bearing_adds_no_states() {
    let hall = ["H.....k.D.G", "......#####", "......#####"];
    let plain = solution(&Sketch::drawn(&hall, json!({})).game()).states;
    let on = |when: &str, actions| json!({"Blocking": when == "interact", "Rules": [{"When": when, "Do": actions}]});
    for extra in [
        on(
            "interact",
            json!([{"Set": "visits", "To": "visits + 1"}, {"Say": "{visits}"}]),
        ),
        on("interact", json!([{"Earn": 3}])),
        on(
            "interact",
            json!([{"If": "hp(\"Hero\") < 10", "Do": [{"Heal": 5}]}]),
        ),
        on("timer", json!([{"Set": "blink", "To": "not blink"}])),
        on("step", json!([{"Hurt": 1}])),
        json!({"Hostile": true, "HP": 1, "Rules": [{"When": "defeat", "Do": [{"Spawn": "Rat"}]}]}),
    ] {
        let mut sketch = Sketch::drawn(&hall, json!({}));
        sketch.place("Extra", "hall", at(2, 2), extra.clone());
        sketch.actors.push(json!({"Unique Name": "Rat", "Granter": true, "Hostile": true, "HP": 1, "Rules": [{"When": "defeat", "Do": [{"Spawn": "Rat"}]}]}));
        let solution = solution(&sketch.game());
        assert!(
            solution.is_sound() && solution.dead_ends_complete && solution.states == plain,
            "{extra}: {solution:?}"
        );
    }
}

#[test]
fn a_long_game_with_shops_inns_and_quests_is_searched_to_the_end() {
    let solution = solution(&long_game(12).game());
    assert!(
        solution.is_sound() && solution.dead_ends_complete && solution.states < 50,
        "{:?}",
        solution.reasons
    );
}

#[test]
fn a_room_of_four_blocks_gets_a_full_answer() {
    let solution = solution(&block_room().game());
    assert!(
        solution.verdict == Verdict::Winnable
            && solution.dead_ends_complete
            && !solution.dead_ends.is_empty(),
        "{:?}",
        solution.reasons
    );
}

#[test]
fn the_outline_shows_what_opens_what_and_what_is_never_reached() {
    let cast = json!({"c": {"Type": "Chest"}, "t": {"Type": "Chest"}, "o": {"Type": "Door"}});
    let solution = solution(&Sketch::drawn(&["c#t.oHk.D.G"], cast).game());
    let milestones = &solution.outline.milestones;
    let described: Vec<_> = milestones
        .iter()
        .map(|milestone| {
            let needs: Vec<_> = milestone
                .needs
                .iter()
                .map(|need| milestones[*need].label.as_str())
                .collect();
            format!(
                "{} after {}{}",
                milestone.label,
                needs.join(" and "),
                if milestone.is_needed {
                    ""
                } else {
                    ", optional"
                }
            )
        })
        .collect();
    for line in [
        "Open D8 after Pick up k6",
        "Reach Goal after Open D8",
        "Open o4 after Start, optional",
    ] {
        assert!(
            described.iter().any(|own| own == line),
            "{line}: {described:?}"
        );
    }
    let opener = |x| {
        let (_, milestone) = solution
            .outline
            .floor("hall")
            .iter()
            .find(|(run, _)| run.contains(at(x, 0)))?;
        Some(milestones[*milestone].label.as_str())
    };
    assert_eq!(
        [0, 3, 7, 9].map(opener),
        [None, Some("Open o4"), Some("Start"), Some("Open D8")]
    );
    let unreachable: Vec<_> = solution
        .unreachable
        .iter()
        .map(|culprit| culprit.message.as_str())
        .collect();
    assert_eq!(
        (solution.verdict, unreachable),
        (Verdict::Winnable, vec!["c0 can never be reached"])
    );
}

#[test]
fn a_run_is_solved_from_any_moment_and_its_loss_is_found() {
    let game = Sketch::drawn(&[".D.Hk.D.G"], json!({})).game();
    let mut timeline = Timeline::new(Game::new(game.content(), 0).unwrap());
    for way in [
        Direction::Right,
        Direction::Left,
        Direction::Left,
        Direction::Left,
        Direction::Left,
    ] {
        timeline.tick(&[
            Input::Press(Action::Move(way)),
            Input::Release(Action::Move(way)),
        ]);
        for _ in 0..20 {
            timeline.tick(&[]);
        }
    }
    let lost = find_loss(&timeline, &mut |_| true).unwrap();
    assert_eq!(lost, 3 * 21 + 1, "the tick in which the key is turned");
    for moment in 0..=timeline.moment() {
        let mut branch = timeline.clone();
        branch.seek(moment);
        let solution = solve_from(branch.game(), SolveOptions::default(), &mut |_| true);
        assert_eq!(
            solution.verdict,
            if moment < lost {
                Verdict::Winnable
            } else {
                Verdict::Unwinnable
            },
            "{moment}"
        );
        if let Some(script) = solution.script {
            branch.follow(&script.parse().unwrap()).unwrap();
            branch.seek(u64::MAX);
            assert_eq!(branch.game().mode(), Mode::Won, "{moment}");
        }
    }
}
