//! Making sounds in the Sounds panel.

use dungeon_content::conditions::sounds;
use dungeon_content::sound::{PartKnob, Recipe, Wave};
use dungeon_content::{Format, check};
use dungeon_sim::Game;
use dungeon_stage::{Mixer, Stage};
use dungeon_tests::*;
use egui::Key;

use super::rpg::blank_game;

fn recipe(editor: &Driver, track: &str) -> Recipe {
    let content = editor.content();
    content
        .recipe(content.track(track).unwrap().0)
        .unwrap()
        .unwrap()
}

#[test]
fn one_click_gives_a_blank_game_a_full_set_that_is_heard() {
    let mut editor = blank_game();
    let before = editor.content().clone();
    editor.click_through(&["Sounds panel", "Add a full set of sounds"]);
    let saved = editor.saved().content().clone();
    assert_eq!(check(&saved), check(&before));
    let set = saved
        .properties(&dungeon_content::Subject::Conditions("Sounds".into()))
        .unwrap();
    assert!(
        sounds::ALL
            .iter()
            .all(|event| set.value(event.name).is_some())
    );

    let mut stage = Stage::new(Game::new(&saved, 0).unwrap()).with_mixer(Mixer::offline(6000));
    let mut samples = [0.0; 200];
    for _ in 0..70 {
        stage.tick();
        stage.mixer_mut().render(&mut samples);
    }
    assert!(samples.iter().any(|sample| sample.abs() > 0.01));

    assert!(
        editor
            .click("For every silent event")
            .says("Every event has a track already")
    );
    assert!(*editor.ctrl(Key::Z).content() == before);
}

#[test]
fn an_effect_is_made_from_a_preset_and_changed_by_its_controls() {
    let mut editor = blank_game();
    editor.click_through(&["Game", "New sound…", "Preset pickup", "Add"]);
    assert!(editor.content().format() == Format::Two && editor.has("Waveform, 0.29 s"));
    let preset = recipe(&editor, "pickup");

    editor.click("Pitch of part 1, slider");
    let pitch = recipe(&editor, "pickup").parts[0]
        .settings
        .get(PartKnob::Pitch);
    assert!((300..500).contains(&pitch), "{pitch}");
    assert_eq!(recipe(editor.ctrl(Key::Z), "pickup"), preset);
    assert_ne!(recipe(editor.click("Vary"), "pickup"), preset);
    assert_eq!(recipe(editor.ctrl(Key::Z), "pickup"), preset);

    editor
        .click_through(&["Wave of part 1", "Bell"])
        .enter("Notes of part 1", "C4 X");
    assert!(editor.says("\"X\" is not a note"));
    editor.enter("Notes of part 1", "C4 E4:3").click("Loop");
    assert!(
        editor.has("Waveform, 2.00 s") && editor.has("Tempo") && !editor.has("Pitch of part 1")
    );
    editor.click_through(&["Add a part", "Steady of part 2"]);
    let tune = recipe(&editor, "pickup");
    assert!(tune.is_loop && tune.parts[0].wave == Wave::Bell && tune.parts[1].is_steady);
    assert_eq!(
        recipe(editor.click("Remove part 1"), "pickup").parts,
        tune.parts[1..]
    );
    assert!(editor.saved().content() == editor.content());
}
