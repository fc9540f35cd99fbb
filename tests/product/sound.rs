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
pub(crate) fn wav(pitch: usize) -> Vec<u8> {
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
        (
            "game.json",
            json!({"Format": 2, "Party": ["Hero"]}).to_string().into(),
        ),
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
fn a_rules_music_replaces_the_background_until_it_is_given_back() {
    let rules =
        json!([{"When": "interact", "Do": [{"Music": "mid"}, {"Wait": 120}, {"Music": ""}]}]);
    let band = json!([{"Unique Name": "Band", "X": 2, "Y": 2, "Blocking": true, "BGM": "low", "Rules": rules}]);
    let mut stage = stage(band, json!({}));
    step_right(&mut stage);
    let heard = listen(&mut stage, 240);
    assert!(
        heard[110][0] < 0.001 && heard[110][1] > 0.1,
        "{:?}",
        heard[110]
    );
    assert!(
        heard[239][0] > 0.1 && heard[239][1] < 0.001,
        "{:?}",
        heard[239]
    );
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

/// A stage on which only this file is heard, once it has faded in.
fn hearing(file: &str, bytes: Vec<u8>) -> Stage {
    let hero = json!([{"Unique Name": "Hero", "X": 1, "Y": 2}, {"Unique Name": "Band", "X": 2, "Y": 2, "BGM": "tune"}]);
    let game = cast(hero, "Name\n", &[(&format!("sounds/{file}"), bytes)]);
    let mut stage =
        Stage::new(Game::new(game.content(), 0).unwrap()).with_mixer(Mixer::offline(RATE as u32));
    listen(&mut stage, 80);
    stage
}

/// The WAV file, and what the usual encoders make of it.
#[cfg(target_os = "linux")]
fn in_each_format(wav: Vec<u8>) -> [(&'static str, Vec<u8>); 3] {
    let sandbox = Sandbox::default();
    sandbox.write("tune.wav", wav);
    for encoder in [
        ["oggenc", "-Q", "-q8", "tune.wav"],
        ["lame", "--quiet", "-b128", "tune.wav"],
    ] {
        let mut command = std::process::Command::new(encoder[0]);
        let status = command
            .args(&encoder[1..])
            .current_dir(sandbox.path(""))
            .status();
        assert!(status.expect("./dev test installs the encoders").success());
    }
    ["tune.wav", "tune.ogg", "tune.mp3"]
        .map(|file| (file, std::fs::read(sandbox.path(file)).unwrap()))
}

#[cfg(target_os = "linux")]
#[test]
fn a_track_loops_to_the_sample_in_every_format() {
    for (file, bytes) in in_each_format(wav(PITCHES[0])) {
        let (mut stage, mut samples) = (hearing(file, bytes), vec![0.0; 4 * RATE]);
        stage.mixer_mut().render(&mut samples);
        // The track has a whole number of waves, so a sample that was added or lost would shift all after it.
        let (peak, wave) = (
            samples.iter().copied().fold(0.0, f32::max),
            2 * RATE / PITCHES[0],
        );
        let errors = samples
            .iter()
            .enumerate()
            .map(|(index, sample)| (sample - samples[index % wave]).abs());
        let (mean, worst) = (
            errors.clone().sum::<f32>() / samples.len() as f32,
            errors.fold(0.0, f32::max),
        );
        assert!(
            peak > 0.1 && mean < peak * 0.01 && worst < peak * 0.3,
            "{file}: {peak} {mean} {worst}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_damage_to_a_track_stops_the_game() {
    let mut dice = Dice::new(3);
    for (file, whole) in in_each_format(wav(PITCHES[0])) {
        for case in 0..150 {
            let mut bytes = whole.clone();
            match case % 3 {
                0 => bytes.truncate(dice.below(whole.len())),
                1 => bytes[dice.below(48)] = dice.one_of(&[0, 1, 255]),
                _ => bytes[dice.below(whole.len())] ^= 0x55,
            }
            let game = two_rooms_with(&[(&format!("sounds/{file}"), bytes)]);
            let is_warned_of = !crate::problems(&game).is_empty();
            let (mut mixer, mut samples) = (Mixer::offline(RATE as u32), [0.0; 2 * TICK]);
            mixer.play(game.content(), "tune", 1.0, false);
            mixer.render(&mut samples);
            assert!(
                !is_warned_of || samples == [0.0; 2 * TICK],
                "{file}, case {case}"
            );
        }
    }
}

#[test]
fn a_track_is_decoded_as_it_plays_so_one_that_claims_hours_plays_what_it_has() {
    let mut bytes = wav(PITCHES[0]);
    for offset in [4, 40] {
        bytes[offset..offset + 4].copy_from_slice(&(0x7000_0000 - offset as u32).to_le_bytes());
    }
    let file = dungeon_content::FileData::from(bytes.clone());
    assert!(dungeon_stage::Speaker::measure(&file).unwrap() > 36_000.0);
    assert!(
        listen(&mut hearing("tune.wav", bytes), 60)
            .iter()
            .all(|[low, ..]| *low > 0.1)
    );
}
