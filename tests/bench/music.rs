//! What a long track costs.

use std::io::Read;
use std::process::{Command, Stdio};

use dungeon_sim::{Game, TICKS_PER_SECOND};
use dungeon_stage::{Mixer, Stage};
use dungeon_tests::{Sandbox, cast};
use serde_json::json;

use crate::{mebibytes, report, timed};

const RATE: u32 = 44_100;
const PLAYED_SECONDS: u32 = 300;

/// Silence, since what is decoded takes the same room whatever it sounds like.
fn hour_of_ogg() -> Vec<u8> {
    let sandbox = Sandbox::default();
    let mut encoder = Command::new("oggenc");
    encoder
        .args(["-Q", "--raw", "-", "-o"])
        .arg(sandbox.path("hour.ogg"));
    let mut encoder = encoder
        .stdin(Stdio::piped())
        .spawn()
        .expect("oggenc is installed");
    let mut samples = std::io::repeat(0).take(3600 * 4 * u64::from(RATE));
    std::io::copy(
        &mut samples,
        &mut encoder.stdin.take().expect("it is piped"),
    )
    .expect("oggenc reads");
    assert!(encoder.wait().is_ok_and(|status| status.success()));
    std::fs::read(sandbox.path("hour.ogg")).expect("oggenc wrote it")
}

pub(crate) fn music() {
    let actors = json!([{"Unique Name": "Hero", "X": 1, "Y": 1}, {"Unique Name": "Band", "X": 2, "Y": 2, "BGM": "hour"}]);
    let game = cast(actors, "Name\n", &[("sounds/hour.ogg", hour_of_ogg())]);
    let game = Game::new(game.content(), 0).expect("it starts");
    let mut stage = Stage::new(game).with_mixer(Mixer::offline(RATE));
    let mut samples = vec![0.0; (2 * RATE / TICKS_PER_SECOND) as usize];
    let before = mebibytes("VmRSS");
    let time = timed(|| {
        for _ in 0..PLAYED_SECONDS * TICKS_PER_SECOND {
            stage.tick();
            stage.mixer_mut().render(&mut samples);
        }
    });
    let (more, share) = (
        mebibytes("VmRSS") - before,
        time / 10.0 / f64::from(PLAYED_SECONDS),
    );
    report(
        "Play an hour-long Ogg",
        format!("{more:.1} MiB more, and {share:.1}% of a core"),
        "under 30 MiB",
        more < 30.0,
    );
}
