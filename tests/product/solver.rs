//! `dungeon solve`. The solver itself is tested in `shared/sim/tests`.

use dungeon_tests::*;
use serde_json::json;

#[test]
fn the_command_gives_the_verdict_the_script_and_the_status() {
    let sandbox = Sandbox::with_game(&two_rooms());
    let solved = sandbox
        .dungeon("solve game --json --script win.play")
        .succeeded()
        .json();
    assert_eq!(
        (
            &solved["verdict"],
            &solved["dead_ends"],
            &solved["dead_ends_complete"]
        ),
        (&json!("winnable"), &json!([]), &json!(true))
    );
    assert_eq!(
        sandbox
            .dungeon("run game --script win.play")
            .succeeded()
            .json()["won"],
        true
    );
    Sandbox::with_game(&Sketch::drawn(&[".D.Hk.D.G"], json!({})).game())
        .dungeon("solve game")
        .refused(1, "dead end: Turn Key in D1 (hall 1, 0)");
    Sandbox::with_game(&Sketch::drawn(&["HDG"], json!({})).game())
        .dungeon("solve game --script none.play")
        .refused(1, "none.play was not written");
}

#[test]
fn it_starts_where_a_script_ends_and_its_own_script_goes_on_from_that() {
    let sandbox = Sandbox::with_game(&Sketch::drawn(&[".D.Hk.D.G"], json!({})).game());
    sandbox.write("past.play", "\u{feff}move right 3\r\n");
    sandbox
        .dungeon("solve game --strict --from past.play --script win.play")
        .succeeded();
    assert_eq!(
        sandbox
            .dungeon("run game --script win.play")
            .succeeded()
            .json()["won"],
        true
    );
    sandbox.write("lost.play", "move right\nmove left 3");
    sandbox
        .dungeon("solve game --from lost.play")
        .refused(1, "unwinnable");
    sandbox.write("wrong.play", "wait 1\nexpect won");
    sandbox
        .dungeon("solve game --from wrong.play")
        .refused(1, "wrong.play: line 2");
}

#[test]
fn a_playtest_counts_as_a_win_unless_told_not_to_and_strict_wants_a_whole_search() {
    let dial = json!({"s": {"Blocking": true, "Rules": [{"When": "interact", "Do": [{"Set": "n", "To": "n * 1 + 1"}, {"If": "n == 500", "Do": [{"Win": true}]}]}]}});
    let mut sketch = Sketch::drawn(&["Hs"], dial);
    sketch.conditions = json!({"Playtesting": {"Solver Moves": 100}});
    let sandbox = Sandbox::with_game(&sketch.game());
    sandbox.write(
        "game/playtests/win.play",
        "move right\n".repeat(500) + "expect won\n",
    );
    sandbox.dungeon("solve game").succeeded();
    sandbox
        .dungeon("solve game --strict")
        .refused(1, "not all of it was searched");
    sandbox
        .dungeon("solve game --no-playtests")
        .refused(1, "unknown");
}

#[test]
fn a_search_without_end_stops_after_its_seconds() {
    let dial = json!({"s": {"Blocking": true, "Rules": [{"When": "interact", "Do": [{"Set": "n", "To": "n + 2"}, {"If": "n % 2 == 1", "Do": [{"Win": true}]}]}]}});
    Sandbox::with_game(&Sketch::drawn(&["Hs"], dial).game())
        .dungeon("solve game --seconds 1")
        .refused(1, "It had 1 s");
}
