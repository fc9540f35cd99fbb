//! Gamepads, aliases, the HUD, and what is kept of a player.

use dungeon_content::Stored;
use dungeon_sim::{Action, Game, Mode};
use dungeon_stage::{GamepadChange, GamepadEvent, Mixer, Profile, Stage};
use dungeon_tests::*;
use egui::Key;

fn stage(game: &Stored) -> Stage {
    Stage::new(Game::new(game.content(), 0).unwrap()).with_mixer(Mixer::offline(8000))
}

fn send(stage: &mut Stage, vendor: u16, change: GamepadChange, ticks: u32) {
    stage.take_gamepad(&GamepadEvent {
        pad: 0,
        vendor: Some(vendor),
        change,
    });
    for _ in 0..ticks {
        stage.tick();
    }
}

fn tap(stage: &mut Stage, buttons: &str) {
    for (button, is_down) in buttons
        .split(' ')
        .flat_map(|button| [(button, true), (button, false)])
    {
        send(stage, 0, GamepadChange::Button(button.into(), is_down), 5);
    }
}

#[test]
fn a_stick_walks_past_its_threshold_and_unplugging_lets_go() {
    let mut stage = stage(&two_rooms());
    let tilt = |axis: &str, tilt| GamepadChange::Axis(axis.into(), tilt);
    send(&mut stage, 0, tilt("LeftStickY", -0.4), 20);
    assert_eq!(stage.game().position(), at(1, 1));
    send(&mut stage, 0, tilt("LeftStickY", -0.9), 3);
    send(&mut stage, 0, tilt("LeftStickY", 0.0), 20);
    send(&mut stage, 0, tilt("LeftStickX", 0.9), 3);
    send(&mut stage, 0, GamepadChange::Unplugged, 40);
    assert_eq!(stage.game().position(), at(2, 2));
}

#[test]
fn hints_follow_the_device_and_then_the_setting() {
    let mut stage = stage(&two_rooms());
    assert_eq!(stage.hint(Action::Confirm), Some("Enter"));
    for (vendor, label) in [(0x054C, "Cross"), (0x057E, "B"), (0x1234, "A")] {
        for is_down in [true, false] {
            send(
                &mut stage,
                vendor,
                GamepadChange::Button("South".into(), is_down),
                1,
            );
        }
        assert_eq!(stage.hint(Action::Confirm), Some(label));
    }
    tap(
        &mut stage,
        "Start DPadUp DPadUp South DPadUp DPadUp DPadLeft",
    );
    assert_eq!(stage.hint(Action::Cancel), Some("Circle"));
}

#[test]
fn input_json_replaces_the_groups_that_it_has_and_its_faults_are_named() {
    let game = two_rooms_with(&[(
        "input.json",
        r#"{"buttons": {"west": "Party", "South": "jump"}}"#,
    )]);
    assert!(
        super::problems(&game)[0].contains("Buttons: South: \"jump\" is not an action"),
        "{:?}",
        super::problems(&game)
    );
    let mut stage = stage(&game);
    tap(&mut stage, "North Start");
    assert_eq!(stage.game().mode(), Mode::World);
    tap(&mut stage, "West");
    assert_eq!(stage.game().mode(), Mode::Party);
    assert_eq!(
        Action::ALL
            .map(Action::name)
            .into_iter()
            .collect::<std::collections::BTreeSet<_>>(),
        dungeon_content::Alias::ACTIONS.iter().copied().collect()
    );
    assert_eq!(
        dungeon_content::Control::Key
            .names()
            .find(|name| Key::from_name(name).is_none()),
        None
    );
}

#[test]
fn a_damaged_save_is_reported_and_kept_and_a_new_one_continues() {
    let (folder, game) = (tempfile::tempdir().unwrap(), two_rooms());
    let open = || Profile::open(folder.path().to_owned());
    std::fs::write(folder.path().join("save.json"), "{\"Vers").unwrap();
    assert!(open().troubles()[0].contains("save.json cannot be loaded: it is damaged"));
    tap(
        &mut stage(&game).with_profile(open()),
        "DPadRight Start DPadDown South",
    );
    assert_eq!(
        std::fs::read_to_string(folder.path().join("save.json.kept-1")).unwrap(),
        "{\"Vers"
    );

    let mut later = stage(&game).with_profile(open());
    tap(&mut later, "Start DPadUp South South");
    assert_eq!(
        (later.game().mode(), later.game().position()),
        (Mode::World, at(2, 1))
    );
}

#[test]
fn each_save_has_a_file_and_continue_takes_the_latest_after_a_restart() {
    let (folder, game) = (tempfile::tempdir().unwrap(), chapter());
    let start = || stage(&game).with_profile(Profile::open(folder.path().to_owned()));
    let mut first = start();
    tap(
        &mut first,
        "DPadLeft Start DPadDown South DPadRight DPadRight",
    );
    send(&mut first, 0, GamepadChange::Unplugged, 60);
    assert!(
        folder.path().join("save.json").exists() && folder.path().join("save-auto.json").exists()
    );

    let mut later = start();
    assert_eq!(later.game().last_save(), first.game().last_save());
    tap(&mut later, "Start DPadDown DPadDown DPadDown South");
    let places: Vec<_> = later
        .game()
        .menus()
        .pop()
        .unwrap()
        .rows
        .into_iter()
        .map(|row| row.detail)
        .collect();
    assert!(
        places[0].starts_with("cellar") && places[1].starts_with("hall"),
        "{places:?}"
    );
    tap(&mut later, "DPadDown South");
    assert_eq!(
        (later.game().map().0.as_str(), later.game().party().len()),
        ("hall", 2)
    );
}

#[test]
fn an_alias_from_the_editors_form_is_saved_and_plays() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .click_through(&["Conditions panel", "Input group"])
        .click_through(&["Add to the Keys of Right", "Backspace"])
        .click_through(&["Add to the Keys of Right", "Up arrow, now Up"])
        .click("Right bumper");
    let input = text_of(editor.saved().files(), "input.json");
    assert!(input.contains("\"Backspace\": \"right\"") && input.contains("\"Up\": \"right\""));
    assert!(input.contains("West") && !input.contains("RightTrigger"));
    assert_eq!(editor.key(Key::F5).walk(Key::Backspace, 1).hero(), (2, 1));
}

#[test]
fn the_huds_items_stay_live_above_a_panel_and_rows_take_clicks() {
    let mut editor = Driver::editing(&two_rooms());
    let mode = |editor: &mut Driver| editor.settle().editor().running_game().unwrap().mode();
    assert_eq!(mode(editor.key(Key::F5).key(Key::Tab)), Mode::Party);
    // The first Esc only closes the Rankings.
    assert_eq!(mode(editor.click("Rankings").key(Key::Escape)), Mode::Party);
    assert_eq!(mode(editor.key(Key::Escape)), Mode::World);
    editor.key(Key::Tab);
    assert_eq!(
        mode(editor.click("Overlay").click("Pad cancel")),
        Mode::World
    );
    assert_eq!(
        mode(editor.click("Pad pause").click("How to play")),
        Mode::Help
    );
    assert!(
        editor
            .click_through(&[
                "Press cancel",
                "Settings",
                "Less Voices",
                "Press cancel",
                "Resume"
            ])
            .has("Press party")
    );
    assert_eq!(editor.hero(), (1, 1));
}

#[test]
fn a_button_is_rebound_with_the_gamepad_alone_and_is_kept() {
    let sandbox = Sandbox::default();
    let open = || stage(&two_rooms()).with_profile(Profile::open(sandbox.path("player")));
    let mut first = open();
    tap(&mut first, "Start");
    while first
        .game()
        .menus()
        .last()
        .is_some_and(|menu| menu.rows[menu.cursor].label != "Settings")
    {
        tap(&mut first, "DPadDown");
    }
    // Confirm follows the four directions, and takes Cancel's button.
    tap(
        &mut first,
        "South North North DPadDown DPadDown DPadDown DPadDown South East",
    );
    let mut second = open();
    tap(&mut second, "DPadDown");
    let hints = [Action::Confirm, Action::Cancel].map(|action| second.hint(action));
    assert_eq!(hints, [Some("B"), Some("A")]);
    tap(&mut second, "South");
    assert_eq!(second.game().mode(), Mode::Paused);
}
