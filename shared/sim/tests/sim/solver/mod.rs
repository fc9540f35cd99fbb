//! The solver.

mod brute_force;
mod cases;
mod every_input;

use dungeon_content::Stored;
use dungeon_sim::{Mode, Script, Solution, SolveOptions, Verdict, solve, solve_with};
use dungeon_test_games::*;
use serde_json::{Value, json};

fn solution(game: &Stored) -> Solution {
    let mut options = SolveOptions::default();
    options.takes_playtests = false;
    solve_with(game.content(), options, &mut |_| true).unwrap()
}

/// The verdict, and each finding.
#[track_caller]
fn check(rows: &[&str], cast: Value, verdict: Verdict, findings: &[&str]) -> Solution {
    let game = Sketch::drawn(rows, cast).game();
    let solution = solution(&game);
    let culprits = solution
        .obstacles
        .iter()
        .chain(&solution.out_of_reach)
        .map(|culprit| &culprit.message);
    let found: Vec<_> = solution
        .dead_ends
        .iter()
        .map(|end| &end.cause)
        .chain(culprits)
        .chain(&solution.reasons)
        .collect();
    assert_eq!(
        (solution.verdict, found),
        (
            verdict,
            findings
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
                .iter()
                .collect()
        )
    );
    assert_eq!(
        solution
            .script
            .as_ref()
            .map(|script| play(&game, script).unwrap().mode()),
        (verdict == Verdict::Winnable).then_some(Mode::Won)
    );
    solution
}

#[test]
fn the_only_key_spent_on_the_wrong_door_is_a_dead_end() {
    let solution = check(
        &[".D.Hk.D.G"],
        json!({}),
        Verdict::Winnable,
        &["Turn Key in D1"],
    );
    assert!(solution.dead_ends_complete && solution.dead_ends[0].script.contains("move left"));
    check(&["kD.Hk.D.G"], json!({}), Verdict::Winnable, &[]);
}

#[test]
fn halves_of_a_key_can_be_split_between_two_doors() {
    let cast = json!({"k": {"Inventory": holding("Key", 0.5)}, "g": {"Goal": true}});
    check(
        &["gD.kHk.DG"],
        cast,
        Verdict::Winnable,
        &["Turn Key in D7", "Turn Key in D1"],
    );
}

#[test]
fn a_key_left_before_a_one_way_portal_is_a_dead_end() {
    check(
        &["k.HP|..DG"],
        json!({"P": {"Portal": {"Map": "cellar", "X": 0, "Y": 0}}}),
        Verdict::Winnable,
        &["Step on P3"],
    );
    check(
        &["k.HP|Q.DG"],
        json!({"P": {"Portal": {"Map": "cellar", "X": 1, "Y": 0}}, "Q": {"Portal": {"Map": "hall", "X": 2, "Y": 0}}}),
        Verdict::Winnable,
        &[],
    );
}

#[test]
fn what_is_out_of_reach_is_named_and_shaded() {
    let findings = [
        "D2 is locked: Lock ×1; the party never gets Key",
        "k4, with Key, is out of reach",
        "Goal, the Goal, is out of reach",
    ];
    let solution = check(&["H.D.kG"], json!({}), Verdict::Unwinnable, &findings);
    assert_eq!(
        solution.unreached("hall"),
        [dungeon_content::Area::between(at(2, 0), at(5, 0))]
    );
    let guard = json!({"s": {"Blocking": true, "Rules": [{"When": "interact", "If": "paid", "Do": [{"Remove": "self"}]}]}});
    check(
        &["HsG"],
        guard,
        Verdict::Unwinnable,
        &[
            "s1 is Blocking",
            "The condition of rule 1 of s1 never holds: paid",
            "Goal, the Goal, is out of reach",
        ],
    );
    let shop = json!({"S": {"Trade": true, "Blocking": true, "Inventory": holding("Key", 1.0)}});
    check(
        &[".SHDG"],
        shop,
        Verdict::Unwinnable,
        &[
            "D3 is locked: Lock ×1; the party never gets Key, which S1 sells for 4 Ess",
            "Goal, the Goal, is out of reach",
        ],
    );
    check(
        &["H.k"],
        json!({}),
        Verdict::Unwinnable,
        &["No actor is a Goal, and no rule has Win"],
    );
}

#[test]
fn it_sells_buys_answers_uses_and_drops() {
    let shop = json!({"S": {"Trade": true, "Blocking": true, "Inventory": holding("Key", 1.0)}, "g": {"Pickup": true, "Inventory": holding("Gem", 1.0)}});
    assert!(
        check(&["SHgDG"], shop, Verdict::Winnable, &[])
            .script
            .unwrap()
            .contains("choose \"Gem\"")
    );
    let choices = json!([{"Text": "Tell me more"}, {"Text": "Fool!", "Do": [{"Set": "angry"}, {"Stop": true}]}, {"Text": "Please", "Do": [{"Win": true}]}]);
    let sage = json!({"s": {"Blocking": true, "Rules": [{"When": "interact", "If": "not angry", "Do": [{"Set": "visits", "To": "visits + 1"}, {"While": "1", "Do": [{"Ask": "Well?", "Choices": choices}]}]}]}});
    check(
        &["Hs"],
        sage,
        Verdict::Winnable,
        &["Go to s1, answer “Fool!”"],
    );
    let rule = json!([{"When": "use", "With": "Gem", "If": "x == 3", "Do": [{"Win": true}]}]);
    check(
        &["H...."],
        json!({"H": {"Inventory": holding("Gem", 1.0), "Rules": rule}}),
        Verdict::Winnable,
        &[],
    );
    let monk = json!({"H": {"Inventory": holding("Gem", 1.0)}, "m": {"Blocking": true, "Rules": [{"When": "interact", "If": "not has(\"Gem\")", "Do": [{"Win": true}]}]}});
    check(&["Hm"], monk, Verdict::Winnable, &[]);
}

#[test]
fn timers_and_fights_are_settled_on_the_real_game() {
    let ogre = json!({"o": {"Hostile": true, "HP": 500, "Attack": 50}});
    let lost = "There is a way if every fight is won and nobody is in the way, but when it was played, the party lost its fight with o2";
    check(&["H.o.G"], ogre.clone(), Verdict::Unwinnable, &[lost]);
    let too_long_for_every_input = format!("H.o{}G", ".".repeat(400));
    check(
        &[&too_long_for_every_input],
        ogre,
        Verdict::Unknown,
        &[lost],
    );
    let gate =
        json!({"g": {"Sealed": true, "Rules": [{"When": "timer", "Do": [{"Open": "self"}]}]}});
    check(&["HgG"], gate, Verdict::Winnable, &[]);
}

#[test]
fn it_wins_moonfall_cove_without_its_playtests() {
    let game = sample_game("moonfall-cove");
    assert_eq!(
        play(&game, &solution(&game).script.unwrap())
            .unwrap()
            .mode(),
        Mode::Won
    );
}

#[test]
fn a_search_that_runs_out_or_is_stopped_is_unknown() {
    let mut counter = Sketch::drawn(
        &["Hs"],
        json!({"s": {"Blocking": true, "Rules": [{"When": "interact", "Do": [{"Set": "n", "To": "n + 2"}, {"If": "n % 2 == 1", "Do": [{"Win": true}]}]}]}}),
    );
    counter.conditions = json!({"Playtesting": {"Solver Moves": 300}});
    let ran_out = solution(&counter.game());
    assert!(
        ran_out.verdict == Verdict::Unknown
            && !ran_out.dead_ends_complete
            && ran_out.reasons[0].contains("ran out after 300 moves")
    );
    let cancelled = solve(counter.game().content(), &mut |progress| {
        progress.moves < 10
    })
    .unwrap();
    assert_eq!(
        (
            cancelled.verdict,
            cancelled.moves < 20,
            &cancelled.reasons[0][..]
        ),
        (
            Verdict::Unknown,
            true,
            "The search was stopped before its end"
        )
    );
}

#[test]
fn it_wins_catacombs() {
    let game = sample_game("catacombs");
    let solution = solution(&game);
    assert!(
        solution.is_sound() && solution.dead_ends_complete,
        "{:?} {:?}",
        solution.reasons,
        solution.dead_ends
    );
    assert_eq!(
        solution
            .script
            .unwrap()
            .parse::<Script>()
            .unwrap()
            .play(game.content())
            .unwrap()
            .mode(),
        Mode::Won
    );
}

#[test]
fn harmless_deeds_are_not_branched_on() {
    let solution = solution(&branching_dungeon(1).game());
    assert!(
        solution.verdict == Verdict::Winnable
            && solution.dead_ends_complete
            && solution.states <= 256,
        "{solution:?}"
    );
}

#[test]
fn it_uses_part_of_a_thing_puts_it_down_and_slips_past_a_guard() {
    let wins_if = |condition: &str| json!({"Blocking": true, "Rules": [{"When": "interact", "If": condition, "Do": [{"Win": true}]}]});
    let gems = |count| json!({"Inventory": holding("Gem", count)});
    check(
        &["Hm"],
        json!({"H": gems(2.0), "m": wins_if("amount(\"Gem\") == 1")}),
        Verdict::Winnable,
        &[],
    );
    let gate = json!({"Sealed": true, "Rules": [{"When": "interact", "If": "not has(\"Gem\")", "Do": [{"Open": "self"}]}]});
    check(
        &["Hgm"],
        json!({"H": gems(1.0), "g": gate, "m": wins_if("has(\"Gem\")")}),
        Verdict::Winnable,
        &[],
    );
    check(
        &["pHm"],
        json!({"p": {"Pickup": true, "Inventory": holding("Gem", 1.0)}, "m": wins_if("not has(\"Gem\")")}),
        Verdict::Winnable,
        &[],
    );
    check(
        &["H."],
        json!({"H": {"Inventory": holding("Gem", 1.0), "Rules": [{"When": "use", "Do": [{"Win": true}]}]}}),
        Verdict::Winnable,
        &[],
    );
    let guard = json!({"Hostile": true, "Movement": "patrol", "Path": [{"X": 2, "Y": 1}], "Rules": [{"When": "defeat", "Do": [{"Lose": true}]}]});
    let guarded = Sketch::drawn(&["H.g.G", "##.##"], json!({"g": guard})).game();
    assert_eq!(solution(&guarded).verdict, Verdict::Winnable);
}

#[test]
fn what_is_drawn_over_a_blocker_is_within_reach_and_what_is_under_it_is_not() {
    let goal_at = |z_index: i32| {
        let mut sketch = Sketch::drawn(&["H.R"], json!({"R": {"Blocking": true}}));
        sketch.place(
            "Out",
            "hall",
            at(2, 0),
            json!({"Goal": true, "ZIndex": z_index}),
        );
        solution(&sketch.game()).verdict
    };
    assert_eq!(
        [goal_at(1), goal_at(0)],
        [Verdict::Winnable, Verdict::Unwinnable]
    );
}
