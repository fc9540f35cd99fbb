//! Sound from recipes, measured on its samples.

use std::f32::consts::TAU;
use std::path::Path;

use dungeon_content::pack::Pack;
use dungeon_content::sound::{Recipe, Synth};
use dungeon_content::{Severity, Stored, check, diff};
use dungeon_stage::{Bgm, Channel, Mixer};
use dungeon_tests::*;
use serde_json::{Value, json};

const RATE: usize = Synth::SAMPLE_RATE as usize;

fn game_of(format: u8, recipe: impl Into<Vec<u8>>) -> Stored {
    let settings = json!({"Format": format, "Party": ["Hero"]}).to_string();
    let files = [
        ("sounds/it.synth", recipe.into()),
        ("game.json", settings.into()),
    ];
    cast(
        json!([{"Unique Name": "Hero", "X": 1, "Y": 2}]),
        "Name\n",
        &files,
    )
}

/// The left side of a recipe that is played once.
fn once(recipe: Value) -> Vec<f32> {
    let synth = Synth::new(&Recipe::from_json(recipe).unwrap(), false);
    synth.map(|[left, _]| left).collect()
}

/// The left side of so many seconds of it as a game's music, through the mixer.
fn as_music(recipe: &Value, seconds: usize) -> Vec<f32> {
    let game = game_of(2, recipe.to_string());
    let music = Bgm {
        track: "it".into(),
        channel: Channel::Music,
        loops: true,
        crossfades: false,
    };
    let mut mixer = Mixer::offline(RATE as u32);
    mixer.advance(game.content(), &[music], [1.0; 4], 0.001);
    let mut samples = vec![0.0; 2 * RATE * seconds];
    mixer.render(&mut samples);
    samples.into_iter().step_by(2).collect()
}

fn between(samples: &[f32], from: f32, to: f32) -> &[f32] {
    &samples[(from * RATE as f32) as usize..(to * RATE as f32) as usize]
}

/// By the time between the first and the last rise through zero.
fn pitch(samples: &[f32]) -> f32 {
    let rises = samples
        .windows(2)
        .enumerate()
        .filter(|(_, pair)| pair[0] < 0.0 && pair[1] >= 0.0);
    let rises: Vec<_> = rises.map(|(index, _)| index).collect();
    ((rises.len() - 1) * RATE) as f32 / (rises[rises.len() - 1] - rises[0]) as f32
}

fn peak(samples: &[f32]) -> f32 {
    samples
        .iter()
        .fold(0.0, |most, sample| sample.abs().max(most))
}

fn largest_step(samples: &[f32]) -> f32 {
    peak(
        &samples
            .windows(2)
            .map(|pair| pair[1] - pair[0])
            .collect::<Vec<_>>(),
    )
}

#[track_caller]
fn assert_pitch(samples: &[f32], hertz: f32) {
    let found = pitch(samples);
    assert!(
        (found / hertz - 1.0).abs() < 0.003,
        "{found} is not {hertz}"
    );
}

#[test]
fn every_wave_has_its_pitch_and_its_length() {
    for wave in ["sine", "triangle", "square", "pulse", "saw"] {
        let part = json!({"Wave": wave, "Pitch": 330, "Start": 100, "Attack": 50, "Hold": 500, "Release": 350});
        let samples = once(json!({"Parts": [part]}));
        assert_eq!(samples.len(), RATE);
        assert_eq!(peak(between(&samples, 0.0, 0.1)), 0.0);
        assert_pitch(between(&samples, 0.2, 0.6), 330.0);
        assert!(peak(between(&samples, 0.2, 0.6)) > 0.2, "{wave}");
        assert!(peak(between(&samples, 0.99, 1.0)) < 0.001, "{wave}");
    }
}

#[test]
fn a_slide_glides_and_a_jump_leaps() {
    let slide = once(
        json!({"Parts": [{"Pitch": 1000, "Slide": 24, "Attack": 10, "Hold": 1890, "Release": 100}]}),
    );
    assert_pitch(between(&slide, 0.98, 1.02), 2000.0);
    let jump =
        once(json!({"Parts": [{"Pitch": 400, "Jump": -12, "Jump After": 500, "Hold": 1000}]}));
    assert_pitch(between(&jump, 0.1, 0.5), 400.0);
    assert_pitch(between(&jump, 0.51, 1.0), 200.0);
}

#[test]
fn notes_are_played_in_tune_and_in_time() {
    let part = json!({"Notes": "A4 c5:2 | -:1/2, F#3:1.5 Bb5", "Release": 10});
    let samples = once(json!({"Tempo": 120, "Parts": [part]}));
    assert_eq!(samples.len(), 3 * RATE);
    for (from, to, hertz) in [
        (0.0, 0.45, 440.0),
        (0.5, 1.4, 523.25),
        (1.75, 2.4, 185.0),
        (2.5, 2.95, 932.33),
    ] {
        assert_pitch(between(&samples, from, to), hertz);
    }
    assert_eq!(peak(between(&samples, 1.42, 1.75)), 0.0);
}

#[test]
fn filters_keep_their_side_of_the_sound() {
    let level = |pitch: u32, filter: &str| {
        peak(between(
            &once(json!({"Parts": [{"Pitch": pitch, "Hold": 500, filter: 1000}]})),
            0.2,
            0.5,
        )) / 0.4
    };
    assert!(level(100, "Low Pass") > 0.98 && level(4000, "Low Pass") < 0.07);
    assert!(level(250, "High Pass") < 0.07 && level(8000, "High Pass") > 0.95);
}

#[test]
fn one_shots_come_as_often_as_asked_and_at_other_moments_with_another_seed() {
    let starts = |seed: u32| {
        let part = json!({"Wave": "triangle", "Hold": 1, "Release": 1, "Times": 7, "Scatter": 5});
        let samples = once(json!({"Length": 7000, "Seed": seed, "Parts": [part]}));
        let is_start = |index: &usize| {
            samples[*index] != 0.0 && peak(&samples[index.saturating_sub(9)..*index]) == 0.0
        };
        (0..samples.len()).filter(is_start).collect::<Vec<_>>()
    };
    let seconds: Vec<_> = starts(1).iter().map(|start| start / RATE).collect();
    assert_eq!(seconds, [0, 1, 2, 3, 4, 5, 6]);
    assert!(starts(1) == starts(1) && starts(1) != starts(2));
}

#[test]
fn a_loop_has_no_seam() {
    // Neither the steady tone nor the last note has ended when the round does.
    let parts = json!([{"Pitch": 101, "Steady": true, "Volume": 30}, {"Notes": "- A2", "Attack": 100, "Release": 900, "Volume": 30}]);
    let samples = as_music(&json!({"Loop": true, "Length": 1003, "Parts": parts}), 4);
    let smoothest = 0.3 * TAU * (101.0 + 110.0) / RATE as f32;
    assert!(largest_step(between(&samples, 0.1, 4.0)) < 1.1 * smoothest);
    assert!(
        between(&samples, 0.1, 4.0)
            .chunks(RATE / 50)
            .all(|part| peak(part) > 0.005)
    );

    let tune = json!({"Parts": [{"Wave": "saw", "Notes": "C4 E4:1/2 G4:1/2", "Release": 700}]});
    let samples = as_music(&tune, 3);
    assert!(peak(between(&samples, 1.0, 2.0)) > 0.2);
    assert!(between(&samples, 1.0, 2.0) == between(&samples, 2.0, 3.0));
}

#[test]
fn a_recipe_gives_the_samples_that_it_always_did() {
    let parts = json!([
        {"Wave": "noise", "Steady": true, "Low Pass": 900, "Tremolo": 50},
        {"Wave": "bell", "Notes": "C5+E5 G5:1/3", "Vibrato": 30, "Pan": -50},
        {"Wave": "pulse", "Times": 5, "Scatter": 7, "Slide": -9, "High Pass": 300},
    ]);
    let samples = once(json!({"Seed": 3, "Echo": 30, "Parts": parts}));
    let sum = (samples.iter()).fold(0_u32, |sum, sample| {
        sum.wrapping_mul(31).wrapping_add(sample.to_bits())
    });
    assert_eq!((samples.len(), sum), (89_817, 183_020_942));
}

#[test]
fn every_preset_is_heard_and_ends_without_a_click_however_it_is_varied() {
    let presets = Path::new(env!("CARGO_MANIFEST_DIR")).join("../editor/presets");
    let groups = std::fs::read_dir(presets)
        .unwrap()
        .map(|group| group.unwrap().path());
    let paths: Vec<_> = groups
        .flat_map(|group| std::fs::read_dir(group).unwrap())
        .collect();
    assert!(paths.len() > 40);
    for path in paths.into_iter().map(|entry| entry.unwrap().path()) {
        let bytes = std::fs::read(&path).unwrap();
        assert_eq!(check(game_of(2, bytes.clone()).content()), [], "{path:?}");
        let recipe = Recipe::from_json(serde_json::from_slice(&bytes).unwrap()).unwrap();
        for seed in 0..if recipe.is_loop { 1 } else { 4 } {
            let played = if seed == 0 {
                recipe.clone()
            } else {
                recipe.varied(seed)
            };
            assert!(seed == 0 || played != recipe);
            let samples: Vec<_> = Synth::new(&played, false).flatten().collect();
            assert!(
                (0.05..0.9).contains(&peak(&samples)),
                "{path:?}: {}",
                peak(&samples)
            );
            assert!(peak(&samples[samples.len() - 8..]) < 0.002, "{path:?}");
        }
    }
}

#[test]
fn the_most_extreme_recipes_stay_within_full_scale() {
    let loud = |wave| json!({"Wave": wave, "Volume": 100, "Notes": "B8+C0+A4+E5:1/32", "Slide": 60, "Vibrato": 1200, "Release": 10_000, "Low Pass": 19_999, "High Pass": 1});
    let parts = ["saw", "noise", "pulse", "bell"].map(loud);
    let recipe = Recipe::from_json(
        json!({"Volume": 200, "Tempo": 400, "Echo": 80, "Length": 120_000, "Parts": parts}),
    );
    let samples = Synth::new(&recipe.unwrap(), true).take(RATE).flatten();
    assert!(samples.into_iter().all(|sample| sample.abs() < 1.0));
    assert!(
        once(json!({"Length": 1, "Parts": [{"Start": 120_000, "Times": 200, "Steady": false}]}))
            .len()
            < 50
    );
}

#[test]
fn a_damaged_recipe_is_named_and_left_out_of_an_export() {
    let many = json!({"Parts": vec![json!({}); 13]}).to_string();
    for (text, cause) in [
        ("{\n\"Parts\": [", "not valid JSON"),
        ("{}", "1 to 12 Parts"),
        (&many, "1 to 12 Parts"),
        (&" ".repeat(300_000), "256 KiB at most"),
        (
            r#"{"Parts": [{}, {"Wave": "harp"}]}"#,
            "number 2: Wave: \"harp\" is not one of sine",
        ),
        (r#"{"Parts": [{"Notes": "C4 H4"}]}"#, "\"H4\" is not a note"),
        (
            r#"{"Parts": [{"Notes": "C4:1/0"}]}"#,
            "\"C4:1/0\" has no length",
        ),
        (r#"{"Parts": [{"Pitch": 0}]}"#, "Pitch"),
    ] {
        let game = game_of(2, text);
        let [problem] = &check(game.content())[..] else {
            panic!("{cause}")
        };
        assert!(
            problem.severity == Severity::Warning && problem.message.contains(cause),
            "{problem:?}"
        );
        assert!(format!("{:?}", problem.subject).contains("sounds/it.synth"));
        assert!(
            !Pack::of(&game)
                .files
                .keys()
                .any(|path| path.as_str().ends_with(".synth"))
        );
    }
    assert_eq!(peak(&as_music(&json!({}), 1)), 0.0);
    let misspelt = check(game_of(2, r#"{"parts": [{"Pich": 3}]}"#).content());
    assert_eq!(misspelt[0].message, "\"Pich\" means nothing in a recipe");
}

#[test]
fn a_recipe_is_shipped_and_compared_by_its_values_but_is_no_track_in_format_1() {
    let [low, high] =
        [200, 300].map(|pitch| json!({"Parts": [{"Pitch": pitch, "Hold": 9000}]}).to_string());
    let pack = Pack::of(&game_of(2, low.clone()));
    assert!(
        pack.files
            .keys()
            .any(|path| path.as_str() == "sounds/it.synth")
            && pack.long_tracks().is_empty()
    );
    let found = diff::between(&game_of(2, low.clone()), &game_of(2, high));
    assert_eq!(found[0].properties[0].name, "Pitch of part 1");

    let old = game_of(1, low);
    assert_eq!(old.content().tracks().count(), 0);
    assert!(
        check(old.content())[0]
            .message
            .contains("format 2 would make this a track")
    );
}

#[test]
fn vary_moves_all_the_parts_of_a_tune_to_one_other_key() {
    let tune =
        Recipe::from_json(json!({"Parts": [{"Notes": "C0"}, {"Notes": "C4:2 | -"}]})).unwrap();
    for seed in 0..20 {
        let [low, high] = [0, 1].map(|part| tune.varied(seed).parts[part].notes.to_string());
        assert!(
            low != "C0" && high == low.replace('0', "4:2 | -"),
            "{low}, {high}"
        );
    }
}
