//! What format 2 adds to maps: joined edges, layers that block or free, and portals that keep the offset.

use dungeon_content::{Document, Stored};
use dungeon_sim::{Game, Input, Script, Timeline, Verdict, solve};
use dungeon_test_games::*;
use serde_json::json;

fn joined(rows: &[&str], cast: serde_json::Value) -> Stored {
    Sketch::drawn(rows, cast).joined().game()
}

fn place(game: &Stored, steps: &str) -> String {
    let game = play(game, steps).unwrap();
    format!("{} {}", game.map().0, game.position())
}

#[test]
fn a_step_off_the_edge_enters_the_next_map_unless_that_cell_blocks() {
    let game = joined(
        &["H.|..", "..|#.", "..|S."],
        json!({"S": {"Blocking": true}}),
    );
    assert_eq!(place(&game, "move right 2"), "cellar 0, 0");
    assert_eq!(place(&game, "move right 3; move left 2"), "hall 1, 0");
    assert_eq!(place(&game, "move down; move right 3"), "hall 1, 1");
    assert_eq!(place(&game, "move down 2; move right 3"), "hall 1, 2");
    assert_eq!(place(&game, "move left; move up"), "hall 0, 0");
}

#[test]
fn the_cell_beyond_an_edge_is_stepped_on_and_its_map_is_entered() {
    let greeter = json!({"Rules": [{"When": "enter map", "Do": [{"Set": "greeted"}]}]});
    let game = joined(&["H|k.S"], json!({"S": greeter}));
    play(&game, "move right; expect has(\"Key\") and greeted").unwrap();
}

#[test]
fn a_walk_goes_over_edges_and_round_through_another_map() {
    let game = joined(&["H.|..|..", "##|#.|.#", "..|..|.k"], json!({}));
    assert_eq!(place(&game, "walk-to 0 2"), "hall 0, 2");
    assert_eq!(place(&game, "walk-to 5 0"), "attic 1, 0");
    assert_eq!(
        place(&game, "walk-to \"k1\"; expect has(\"Key\")"),
        "attic 1, 2"
    );
}

#[test]
fn a_run_over_edges_rewinds_records_and_saves() {
    let game = joined(&["H.|..|.."], json!({}));
    let mut timeline = Timeline::new(Game::new(game.content(), 0).unwrap());
    let mut prints = Vec::new();
    for tick in 0..80 {
        prints.push(timeline.game().fingerprint());
        timeline.tick(&[Input::WalkTo(at(5, 0))][..usize::from(tick == 0)]);
    }
    let script: Script = timeline
        .record("", game.content())
        .unwrap()
        .parse()
        .unwrap();
    assert_eq!(
        script.play(game.content()).unwrap().map().0.as_str(),
        "attic"
    );
    for moment in (0..80).rev() {
        timeline.seek(moment);
        assert_eq!(timeline.game().fingerprint(), prints[moment as usize]);
    }
    let saved = play(&game, "move right 3; press pause; choose \"Save\"").unwrap();
    let mut again = Game::new(game.content(), 0).unwrap();
    again.offer_save(saved.last_save().unwrap().clone());
    again.show_title();
    "choose \"Continue\""
        .parse::<Script>()
        .unwrap()
        .run(&mut again, &mut |_, _| Ok(()))
        .unwrap();
    assert_eq!(
        (again.map().0.as_str(), again.position()),
        ("cellar", at(1, 0))
    );
}

#[test]
fn the_solver_follows_edges_and_knows_that_a_door_on_one_opens_only_from_within() {
    let verdict = |rows: &[&str]| {
        let solution = solve(joined(rows, json!({})).content(), &mut |_| true).unwrap();
        (solution.verdict, solution.dead_ends_complete)
    };
    assert_eq!(
        verdict(&["H.|..|.DG", "..|.#|###", "..|..|..k"]),
        (Verdict::Winnable, true)
    );
    assert_eq!(verdict(&["H.|.#|.G"]).0, Verdict::Unwinnable);
    assert_eq!(verdict(&["Hk.|D.G"]).0, Verdict::Unwinnable);
}

#[test]
fn a_cell_is_blocked_or_freed_whatever_is_drawn_on_it() {
    let game = Sketch::drawn(&["H#.G", "...#"], json!({})).game();
    let mut document = Document::new(game.content().clone());
    document
        .edit("", |game| {
            game.set_blocking(&name("hall"), &[at(0, 1)], true)?;
            game.set_blocking(&name("hall"), &[at(1, 0)], false)
        })
        .unwrap();
    let game = Stored::read(game.write(document.content()).files().clone()).unwrap();
    assert_eq!(place(&game, "move down; move right"), "hall 1, 0");
    assert_eq!(
        play(&game, "").unwrap().inspect(at(0, 1)).blockers,
        ["The layer blocked is Blocking"]
    );
    assert_eq!(
        solve(game.content(), &mut |_| true).unwrap().verdict,
        Verdict::Winnable
    );
}

#[test]
fn a_wide_portal_keeps_the_offset_only_in_format_2() {
    let portal = json!({"P": {"Height": 3, "Keep Offset": true, "Portal": {"Map": "cellar", "X": 1, "Y": 0}}});
    let mut sketch = Sketch::drawn(&["HP#|#..", "..#|###", "..#|#.G"], portal);
    assert_eq!(
        place(&sketch.game(), "move down 2; move right"),
        "cellar 1, 0"
    );
    sketch = sketch.joined();
    assert_eq!(
        place(&sketch.game(), "move down 2; move right"),
        "cellar 1, 2"
    );
    assert_eq!(
        place(&sketch.game(), "move down; move right"),
        "cellar 1, 0"
    );
    assert_eq!(
        solve(sketch.game().content(), &mut |_| true)
            .unwrap()
            .verdict,
        Verdict::Winnable
    );
}
