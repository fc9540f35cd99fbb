//! The twisting puzzle in the stage and the editor, by keys, pad and touch.

use dungeon_content::{Direction, Stored};
use dungeon_sim::puzzle::{Autoplay, Puzzle};
use dungeon_sim::{Action, Game, Mode};
use dungeon_stage::{GamepadChange, GamepadEvent, Stage};
use dungeon_tests::*;
use egui::Key;
use serde_json::json;

/// A test's presses take more ticks than Autoplay counts on, so its pieces fall slowly.
pub fn vault() -> Stored {
    let puzzle = json!({"Puzzle": "twist", "Charges": 1, "Do": [{"Give": "Key"}]});
    let lock = json!({"Blocking": true, "Rules": [{"When": "interact", "Do": [puzzle]}]});
    let mut sketch = Sketch::drawn(&["lHDG"], json!({"l": lock}));
    sketch.is_format_2 = true;
    sketch.conditions = json!({"Twist": {"Fall Ticks": 600}});
    sketch.game()
}

/// Walks into the lock and plays until it has opened. With no action, `press` lets a tick pass.
fn win(mut press: impl FnMut(Option<Action>) -> Game) {
    let mut game = press(Some(Action::Move(Direction::Left)));
    assert_eq!(game.mode(), Mode::Puzzle);
    let mut autoplay = Autoplay::default();
    for _ in 0..1000 {
        match game.puzzle() {
            Some(puzzle) => game = press(autoplay.next(puzzle)),
            None => break,
        }
    }
    assert_eq!(game.evaluate("amount(\"Key\")").unwrap().to_string(), "1");
}

fn playing() -> Driver {
    let mut editor = Driver::editing(&vault());
    editor.key(Key::F5);
    editor
}

fn running(editor: &Driver) -> Game {
    editor.editor().running_game().unwrap().clone()
}

fn set_button(stage: &mut Stage, button: &str, is_down: bool) {
    stage.take_gamepad(&GamepadEvent {
        pad: 0,
        vendor: None,
        change: GamepadChange::Button(button.into(), is_down),
    });
}

#[test]
fn the_puzzle_is_won_by_keys() {
    let mut editor = playing();
    win(|action| {
        match action.map(Action::name) {
            Some("confirm") => editor.key(Key::Enter),
            Some("party") => editor.key(Key::Tab),
            Some(way) => {
                editor.key(Key::from_name(&(way[..1].to_uppercase() + &way[1..])).unwrap())
            }
            None => editor.ticks(1),
        };
        running(&editor)
    });
}

#[test]
fn the_puzzle_is_won_by_touch() {
    let mut editor = playing();
    editor.click("Overlay");
    win(|action| {
        if let Some(action) = action {
            let place = editor.locate(&format!("Pad {}", action.name()));
            editor.tap(place);
        }
        running(editor.ticks(2))
    });
}

#[test]
fn the_puzzle_is_won_by_gamepad() {
    let mut stage = Stage::new(Game::new(vault().content(), 0).unwrap());
    win(|action| {
        let button = action.map(|action| match action {
            Action::Move(way) => format!("DPad{way:?}"),
            Action::Party => "North".to_owned(),
            _ => "South".to_owned(),
        });
        for (button, is_down) in button.iter().flat_map(|own| [(own, true), (own, false)]) {
            set_button(&mut stage, button, is_down);
        }
        stage.tick();
        stage.game().clone()
    });
}

#[test]
fn a_held_down_drops_softly_and_a_held_up_rotates_once() {
    let after = |button: &str, ticks: u32| -> Puzzle {
        let mut stage = Stage::new(play(&vault(), "move left").unwrap());
        set_button(&mut stage, button, true);
        (0..ticks).for_each(|_| stage.tick());
        stage.game().puzzle().unwrap().clone()
    };
    let depth = |puzzle: Puzzle| puzzle.piece().cells().next().unwrap().y;
    assert_eq!(
        depth(after("DPadDown", 30)),
        depth(after("DPadDown", 1)) + 2
    );
    assert_eq!(after("DPadUp", 30).piece(), after("DPadUp", 1).piece());
}

#[test]
fn a_game_with_no_puzzle_is_shown_none_of_its_conditions_and_words() {
    for (game, is_shown) in [(vault(), true), (chapter(), false)] {
        let texts = game.content().source_texts(&"fr".parse().unwrap());
        assert_eq!(texts.iter().any(|own| own.text == "Give up"), is_shown);
        let mut editor = Driver::editing(&game);
        editor
            .click("Conditions panel")
            .type_into("Find a condition", "Tipp");
        assert_eq!(editor.has("Tipping"), is_shown);
    }
}
