//! The second sample.

use super::*;

#[test]
fn moonfall_cove_is_sound_and_is_won_from_its_title_card() {
    let sandbox = Sandbox::default();
    assert_eq!(
        sandbox
            .dungeon("check sample:moonfall-cove")
            .succeeded()
            .stdout,
        ""
    );
    let tested = sandbox
        .dungeon("test sample:moonfall-cove")
        .succeeded()
        .stdout;
    assert!(
        tested.contains("ok      win") && tested.contains("ok      wrong-lantern-order"),
        "{tested}"
    );

    let script = text_of(
        sandbox.open("guest", "sample:moonfall-cove").files(),
        "playtests/win.play",
    );
    let is_set_up = |line: &&str| {
        ["start", "give", "set"].contains(&line.split(' ').next().unwrap_or_default())
    };
    assert_eq!(
        script.lines().filter(is_set_up).collect::<Vec<_>>(),
        ["start title"]
    );
    sandbox.write("win.play", script);
    assert_eq!(
        sandbox
            .dungeon("run sample:moonfall-cove --script win.play")
            .succeeded()
            .json()["won"],
        true
    );
}
