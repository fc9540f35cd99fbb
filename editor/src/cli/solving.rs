//! `dungeon solve`.

use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use dungeon_content::conditions::playtesting::SOLVER_SECONDS;
use dungeon_content::{Content, GamePath, decode_text};
use dungeon_sim::{Progress, Script, Solution, SolveOptions, solve_from, solve_with};

use super::arguments::SolveArguments;
use super::{exit_code, print_json, print_lines, progress_bar};
use crate::files::read_file;

/// How often the progress bar is brought up to date.
const REFRESH: Duration = Duration::from_millis(100);

pub(super) fn solve(content: &Content, arguments: &SolveArguments) -> Result<ExitCode> {
    let solution = search(content, arguments)?;
    match (&arguments.script, &solution.script) {
        (Some(path), Some(script)) => std::fs::write(path, script)
            .with_context(|| format!("could not write {}", path.display()))?,
        (Some(path), None) => eprintln!("No script wins, so {} was not written", path.display()),
        (None, _) => {}
    }
    if arguments.json {
        print_json(&solution)?;
    } else {
        print_lines(describe(&solution))?;
    }
    Ok(exit_code(
        solution.is_sound() && (solution.dead_ends_complete || !arguments.strict),
    ))
}

fn search(content: &Content, arguments: &SolveArguments) -> Result<Solution> {
    let seconds = arguments
        .seconds
        .unwrap_or(content.conditions().get(&SOLVER_SECONDS).unsigned_abs());
    let (start, budget) = (Instant::now(), Duration::from_secs(seconds.into()));
    let bar = progress_bar(budget.as_millis() as u64);
    let (mut refreshed, mut has_run_out) = (Duration::ZERO, false);
    let mut goes_on = |progress: Progress| {
        let elapsed = start.elapsed();
        if elapsed > refreshed + REFRESH {
            refreshed = elapsed;
            bar.set_position(elapsed.as_millis() as u64);
            bar.set_message(match progress.verdict {
                Some(verdict) => format!("{}; looking for dead ends", verdict.name()),
                None => "looking for a way to win".to_owned(),
            });
        }
        has_run_out = elapsed >= budget;
        !has_run_out
    };
    let mut options = SolveOptions::default();
    options.takes_playtests = !arguments.no_playtests;
    options.is_timed = true;
    let mut solution = match &arguments.from {
        Some(path) => solve_after(content, path, options, &mut goes_on)?,
        None => solve_with(content, options, &mut goes_on)?,
    };
    if has_run_out && !solution.dead_ends_complete {
        solution
            .reasons
            .push(format!("It had {seconds} s, and --seconds allows more"));
    }
    Ok(solution)
}

/// The scripts of the solution begin with the one at `path`, so that they can be run as they are.
fn solve_after(
    content: &Content,
    path: &Path,
    options: SolveOptions,
    goes_on: &mut dyn FnMut(Progress) -> bool,
) -> Result<Solution> {
    let (name, bytes) = (GamePath::new(&path.to_string_lossy()), read_file(path)?);
    let game = Script::read(&name, &bytes)
        .and_then(|script| script.play(content))
        .map_err(|error| anyhow!("{}: {error}", path.display()))?;
    let before = decode_text(&name, &bytes).map_err(|problem| anyhow!("{}", problem.message))?;
    let mut solution = solve_from(&game, options, goes_on);
    for script in solution
        .script
        .iter_mut()
        .chain(solution.dead_ends.iter_mut().map(|end| &mut end.script))
    {
        *script = format!("{}\n{script}", before.trim_end());
    }
    Ok(solution)
}

fn describe(solution: &Solution) -> Vec<String> {
    let mut lines = vec![format!(
        "{}: {}",
        solution.verdict.name(),
        solution.headline()
    )];
    for end in &solution.dead_ends {
        lines.push(format!("dead end: {} ({} {})", end.cause, end.map, end.at));
    }
    for (what, culprits) in [
        ("in the way", &solution.obstacles[..]),
        ("out of reach", &solution.out_of_reach),
    ] {
        lines.extend(
            culprits
                .iter()
                .map(|culprit| format!("{what}: {}", culprit.message)),
        );
    }
    lines.extend(
        solution
            .also_unreachable()
            .map(|culprit| format!("never reached: {}", culprit.message)),
    );
    lines.extend(
        solution
            .reasons
            .iter()
            .map(|reason| format!("because: {reason}")),
    );
    lines.push(format!("assumes: {}", solution.assumes));
    lines
}
