//! Stories through the command line and the stage. The rules themselves are tested in `shared/sim/tests`.

use dungeon_sim::Mode;
use dungeon_stage::{GamepadChange, GamepadEvent, Mixer, Stage};
use dungeon_tests::*;
use serde_json::json;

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

#[test]
fn on_a_gamepad_confirm_finishes_a_line_before_it_passes_it_and_start_skips() {
    let game = cook(
        json!([{"Say": "A line that takes some time to be typed out."}, {"Wait": 600}, {"Set": "done"}]),
        json!([]),
    );
    let mut stage = Stage::new(play(&game, "move right").unwrap()).with_mixer(Mixer::offline(8000));
    let modes = ["South", "South", "Start"].map(|button| {
        for is_down in [true, false] {
            stage.take_gamepad(&GamepadEvent {
                pad: 0,
                vendor: None,
                change: GamepadChange::Button(button.into(), is_down),
            });
            stage.tick();
        }
        stage.game().mode()
    });
    assert_eq!(modes, [Mode::Dialogue, Mode::Cutscene, Mode::World]);
}
