//! The benchmarks of `./dev bench`. Every input is made from a seed, and Tiled's programs run on the same maps.

mod big;
mod editor;
mod files;
mod inputs;
mod music;
mod simulation;
mod web;
mod window;

use std::time::{Duration, Instant};

/// The first reports the peak memory of this process, so nothing may come before it.
const ALL: [(&str, fn()); 21] = [
    ("rewind", simulation::rewind),
    ("music", music::music),
    ("playtest", simulation::playtest),
    ("crowd", simulation::crowd),
    ("solver", simulation::solver),
    ("generate", simulation::generate),
    ("verdicts", simulation::verdicts),
    ("copy", files::copy),
    ("render", files::render),
    ("paint", editor::paint),
    ("patterns", editor::patterns),
    ("lists", editor::lists),
    ("huge", editor::huge),
    ("stalls", editor::stalls),
    ("idle", editor::idle),
    ("frames", editor::frames),
    ("big-tick", big::tick),
    ("big-commands", big::commands),
    ("big-start", big::start),
    ("big-save", big::save),
    ("web", web::web),
];

fn main() -> std::process::ExitCode {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    if let Some(unknown) = wanted
        .iter()
        .find(|name| ALL.iter().all(|(known, _)| known != name))
    {
        eprintln!(
            "There is no benchmark named {unknown}. There are: {}",
            ALL.map(|(name, _)| name).join(", ")
        );
        return 2.into();
    }
    println!("| Work | Measured | Target | Met |\n|---|---|---|---|");
    for (_, run) in ALL
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
    {
        run();
    }
    let adapter = window::render_state().adapter.get_info();
    println!("\nThe adapter: {}, on {}.", adapter.name, adapter.backend);
    std::process::ExitCode::SUCCESS
}

fn report(work: &str, measured: String, target: &str, is_met: bool) {
    println!(
        "| {work} | {measured} | {target} | {} |",
        if is_met { "yes" } else { "no" }
    );
}

/// A figure of this process's memory, as Linux names it.
fn mebibytes(name: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find(|line| line.starts_with(name));
    line.and_then(|line| line.split_whitespace().nth(1)?.parse().ok())
        .unwrap_or(f64::NAN)
        / 1024.0
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

/// In milliseconds.
fn timed<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    std::hint::black_box(work());
    milliseconds(start.elapsed())
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn longest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, f64::max)
}
