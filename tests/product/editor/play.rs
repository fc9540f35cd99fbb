//! Play inside the editor.

use dungeon_sim::{Mode, Script};
use dungeon_tests::*;
use egui::{Event, Key};

use crate::dumped_actor;

#[test]
fn two_rooms_is_won_by_hand_and_ends_as_its_script_does() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .key(Key::F5)
        .walk(Key::S, 2)
        .walk(Key::W, 1)
        .walk(Key::ArrowRight, 7);
    let by_hand = editor.editor().running_game().unwrap();
    assert_eq!(by_hand.mode(), Mode::Won);

    let mut scripted = dungeon_sim::Game::new(two_rooms().content(), 0).unwrap();
    text_of(two_rooms().files(), "playtests/win.play")
        .parse::<Script>()
        .unwrap()
        .run(&mut scripted, &mut |_, _| Ok(()))
        .unwrap();
    assert_eq!(by_hand.report()["actors"], scripted.report()["actors"]);
    assert_eq!(
        editor.key(Key::Enter).hero(),
        (1, 1),
        "confirm on the victory card plays again"
    );
}

#[test]
fn stop_returns_to_exactly_the_view_and_the_document() {
    let mut editor = Driver::editing(&two_rooms());
    editor.move_to(editor.point(2, 2)).wheel(-1.0);
    let view = editor.point(0, 0);
    editor
        .click("Tile panel")
        .key(Key::F5)
        .walk(Key::ArrowDown, 2);
    assert!(editor.has("Game") && !editor.has("Pixel canvas"));
    editor.key(Key::Delete).key(Key::F5);
    assert!(editor.has("Pixel canvas") && !editor.editor().is_unsaved());
    assert_eq!(
        (editor.click("Map panel").point(0, 0), editor.content()),
        (view, two_rooms().content())
    );
}

#[test]
fn a_value_still_being_typed_counts_for_play_and_for_save() {
    let mut editor = Driver::editing(&two_rooms());
    assert_eq!(editor.type_into("X", "3").key(Key::F5).hero(), (3, 1));
    assert_eq!(
        editor
            .key(Key::F5)
            .type_into("Y", "2")
            .click("Play the game")
            .hero(),
        (3, 2)
    );
    editor.key(Key::F5).type_into("Ess", "0.000002");
    assert_eq!(
        dumped_actor(editor.saved().content(), "Hero")["Ess"].to_string(),
        "0.000002"
    );

    editor.type_into("X", "left").key(Key::F5);
    assert!(
        editor.editor().running_game().is_none()
            && editor.says("X is unchanged: \"left\" is not a number")
    );
}

#[test]
fn game_keys_never_reach_the_editor() {
    let mut editor = Driver::editing(&two_rooms());
    editor.key(Key::B).click("Unique Name").key(Key::F5);
    for key in [
        Key::D,
        Key::A,
        Key::E,
        Key::Tab,
        Key::Space,
        Key::Tab,
        Key::Enter,
        Key::Backspace,
    ] {
        editor.type_text("d").walk(key, 1);
    }
    assert!(editor.editor().running_game().is_some());
    assert_eq!(editor.key(Key::F5).content(), two_rooms().content());
    assert!(editor.says("Brush: drag to paint"));
}

#[test]
fn no_key_sticks_when_the_window_or_the_game_loses_the_keyboard() {
    let wide = two_rooms_with(&[("maps/hall/map.json", r#"{"Width": 200, "Height": 5}"#)]);
    let interruptions: [fn(&mut Driver) -> &mut Driver; 2] = [
        |editor| editor.send(Event::WindowFocused(false)),
        |editor| editor.key(Key::F1),
    ];
    for interrupt in interruptions {
        let mut editor = Driver::editing(&wide);
        editor.key(Key::F5).harness.key_down(Key::ArrowRight);
        editor.harness.run_steps(20);
        let stopped = interrupt(&mut editor).hero();
        editor.harness.run_steps(30);
        assert!(stopped.0 > 2 && editor.hero() == stopped);
    }
}

#[test]
fn pause_and_one_tick_hold_time() {
    let mut editor = Driver::editing(&two_rooms());
    let ticks = |editor: &mut Driver| editor.editor().running_game().unwrap().ticks();
    let paused = ticks(editor.key(Key::F5).key(Key::F9));
    assert_eq!(
        ticks(editor.settle().key(Key::F10).key(Key::F10)),
        paused + 2
    );
    assert!(ticks(editor.key(Key::F9)) > paused + 3);
}
