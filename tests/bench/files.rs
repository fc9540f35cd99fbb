//! Whole programs, ours and Tiled's, from start to exit.

use std::path::Path;
use std::process::Command;

use dungeon_tests::{Sandbox, binary};

use crate::{inputs, median, report, timed};

/// The median milliseconds and MiB of `runs` runs. What the last one wrote is removed before each.
pub(crate) fn measure(
    sandbox: &Sandbox,
    runs: usize,
    program: &Path,
    arguments: &str,
    output: &str,
) -> (f64, f64) {
    let run = |_| {
        let _ = std::fs::remove_dir_all(sandbox.path(output))
            .or_else(|_| std::fs::remove_file(sandbox.path(output)));
        let mut command = Command::new("time");
        command
            .args(["-f", "%M", "-o", "peak.txt"])
            .arg(program)
            .args(arguments.split(' '));
        command
            .current_dir(sandbox.path(""))
            .env("QT_QPA_PLATFORM", "offscreen")
            .env("DUNGEON_HOME", "home");
        let time = timed(|| {
            assert!(
                command
                    .output()
                    .expect("GNU time is installed")
                    .status
                    .success(),
                "{arguments} failed"
            )
        });
        (
            time,
            sandbox
                .read("peak.txt")
                .trim()
                .parse::<f64>()
                .expect("it prints KiB")
                / 1024.0,
        )
    };
    let (times, peaks): (Vec<_>, Vec<_>) = (0..runs).map(run).unzip();
    (median(times), median(peaks))
}

fn both_maps(side: u32) -> Sandbox {
    let sandbox = Sandbox::with_game(&inputs::random_game(side, Vec::new()));
    inputs::write_tmx(&sandbox, side);
    sandbox
}

pub(crate) fn copy() {
    let compare = |side: u32, their_runs| {
        let sandbox = both_maps(side);
        let (time, peak) = measure(
            &sandbox,
            5,
            &binary("dungeon"),
            "copy game out --rewrite",
            "out",
        );
        let (their_time, their_peak) = measure(
            &sandbox,
            their_runs,
            "tiled".as_ref(),
            "--export-map world.tmx out.tmx",
            "out.tmx",
        );
        let text = format!(
            "{time:.0} ms and {peak:.0} MiB; Tiled {their_time:.0} ms and {their_peak:.0} MiB: {:.1}× faster",
            their_time / time
        );
        (text, time, their_time / time, peak, their_peak)
    };
    let (text, small, speed, peak, their_peak) = compare(1024, 5);
    report(
        "Load and save 1024²",
        text,
        "6× faster, in half the memory",
        speed >= 6.0 && 2.0 * peak <= their_peak,
    );
    let (text, large, speed, peak, _) = compare(4096, 1);
    report(
        "Load and save 4096²",
        format!("{text}, and {:.1}× our 1024²", large / small),
        "50× faster, under 400 MiB, at most 20× our 1024²",
        speed >= 50.0 && peak < 400.0 && large <= 20.0 * small,
    );
}

pub(crate) fn render() {
    let sandbox = both_maps(256);
    let (time, _) = measure(
        &sandbox,
        5,
        &binary("dungeon"),
        "render game --map world --no-actors -o ours.png",
        "ours.png",
    );
    let (their_time, _) = measure(
        &sandbox,
        5,
        "tmxrasterizer".as_ref(),
        "world.tmx theirs.png",
        "theirs.png",
    );
    let [ours, theirs] = ["ours.png", "theirs.png"]
        .map(|file| std::fs::read(sandbox.path(file)).expect("it was drawn"));
    let pixels = |png: &[u8]| {
        image::load_from_memory(png)
            .expect("it is a PNG")
            .into_rgba8()
    };
    assert!(pixels(&ours) == pixels(&theirs), "the two pictures differ");
    let (speed, size) = (their_time / time, ours.len() as f64 / theirs.len() as f64);
    let text = format!(
        "{time:.0} ms; tmxrasterizer {their_time:.0} ms: {speed:.1}× faster, the PNG {size:.2}× as large"
    );
    report(
        "Render 256²",
        text,
        "3× faster, the PNG at most 2× as large",
        speed >= 3.0 && size <= 2.0,
    );
}
