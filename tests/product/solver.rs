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
