//! What is heard, measured on rendered samples.

use dungeon_sim::Game;
use dungeon_stage::{GamepadChange, GamepadEvent, Mixer, Stage};
use dungeon_tests::*;
use serde_json::{Value, json};

const RATE: usize = 24_000;
const TICK: usize = RATE / 60;
/// Each is a track, and has a whole number of waves in a tick.
const PITCHES: [usize; 3] = [300, 600, 1500];

/// Half a second of a tone.
fn wav(pitch: usize) -> Vec<u8> {
    let samples = (0..RATE / 2).flat_map(|index| {
        (((index * pitch % RATE) as f32 / RATE as f32 * std::f32::consts::TAU)
            .sin()
            .mul_add(10_000.0, 0.0) as i16)
            .to_le_bytes()
    });
    let word = |value: usize| (value as u32).to_le_bytes();
    let header = [
        *b"RIFF",
        word(36 + RATE),
        *b"WAVE",
        *b"fmt ",
        word(16),
        word(0x1_0001),
        word(RATE),
        word(RATE * 2),
        word(0x10_0002),
        *b"data",
        word(RATE),
    ];
    header.into_iter().flatten().chain(samples).collect()
}

/// The Hero stands at 1, 2.
fn stage(others: Value, tiles: Value) -> Stage {
    let actors = [json!({"Unique Name": "Hero", "X": 1, "Y": 2})]
        .iter()
        .chain(others.as_array().unwrap())
        .cloned()
        .collect();
    let files = [
        ("sounds/low.wav", wav(PITCHES[0])),
        ("sounds/mid.wav", wav(PITCHES[1])),
        ("sounds/high.wav", wav(PITCHES[2])),
        ("sounds/broken.ogg", b"OggS".to_vec()),
        ("tiles.json", tiles.to_string().into()),
    ];
    Stage::new(Game::new(cast(actors, "Name\n", &files).content(), 0).unwrap())
        .with_mixer(Mixer::offline(RATE as u32))
}

/// For each tick, the amplitude of each pitch.
fn listen(stage: &mut Stage, ticks: usize) -> Vec<[f32; 3]> {
    let mut samples = [0.0; 2 * TICK];
    let mut tick = |_| {
        stage.tick();
        stage.mixer_mut().render(&mut samples);
        let part = |pitch: usize, wave: fn(f32) -> f32| {
            (0..TICK)
                .map(|index| {
                    samples[2 * index]
                        * wave((index * pitch) as f32 / RATE as f32 * std::f32::consts::TAU)
                })
                .sum::<f32>()
        };
        PITCHES.map(|pitch| part(pitch, f32::sin).hypot(part(pitch, f32::cos)) * 2.0 / TICK as f32)
    };
    (0..ticks).map(&mut tick).collect()
}

fn step_right(stage: &mut Stage) {
    for is_down in [true, false] {
        stage.take_gamepad(&GamepadEvent {
            pad: 0,
            vendor: None,
            change: GamepadChange::Button("DPadRight".into(), is_down),
        });
    }
}

#[test]
fn the_nearest_source_loops_and_crossfades_without_a_dip() {
    let mut stage = stage(
        json!([{"Unique Name": "West", "X": 0, "Y": 2, "BGM": "low"}, {"Unique Name": "East", "X": 3, "Y": 2, "BGM": "mid"}]),
        json!({}),
    );
    let [full, other, _] = listen(&mut stage, 100)[99];
    assert!(full > 0.1 && other < 0.001, "{full} {other}");
    step_right(&mut stage);
    let fade = listen(&mut stage, 80);
    assert!(
        fade.iter()
            .all(|[old, new, _]| (old.hypot(*new) / full - 1.0).abs() < 0.05),
        "{fade:?}"
    );
    assert!(
        (fade[36][0] / fade[36][1] - 1.0).abs() < 0.1,
        "{:?}",
        fade[36]
    );
    assert!(
        fade[79][0] < 0.001 && fade[79][1] > full * 0.99,
        "{:?}",
        fade[79]
    );
}

#[test]
fn a_tile_is_heard_in_its_radius_and_a_voice_ducks_it() {
    let mut stage = stage(
        json!([{"Unique Name": "Shop", "X": 2, "Y": 2, "Trade": true, "Blocking": true, "Voice": "high"}]),
        json!({"wall": {"BGM": "low", "BGM Radius": 1, "Channel": "ambient"}}),
    );
    let full = listen(&mut stage, 100)[99][0];
    step_right(&mut stage);
    let heard = listen(&mut stage, 60);
    assert!(
        heard[20][2] > 0.2 && (heard[20][0] / full - 0.4).abs() < 0.02,
        "{full} {:?}",
        heard[20]
    );
    assert!(
        heard[59][2] < 0.001 && heard[59][0] > full * 0.99,
        "{:?}",
        heard[59]
    );
}

#[test]
fn a_missing_a_broken_or_a_distant_track_is_silent_and_play_goes_on() {
    for (track, radius) in [("absent", 0), ("broken", 0), ("low", 2)] {
        let mut stage = stage(
            json!([{"Unique Name": "Source", "X": 7, "Y": 2, "BGM": track, "BGM Radius": radius}]),
            json!({}),
        );
        step_right(&mut stage);
        assert_eq!(
            (listen(&mut stage, 30)[29], stage.game().position()),
            ([0.0; 3], at(2, 2))
        );
    }
}
