//! The commands that check, copy and compare whole games.

use std::process::ExitCode;

use anyhow::{Result, anyhow};
use dungeon_content::diff::{self, Change};
use dungeon_content::{Content, OpenError, Problem, Stored, Subject};
use dungeon_sim::Script;
use dungeon_slots::{GameSource, IfExists, Location, Store, StoreError};

use super::{exit_code, print, print_json, print_lines, report, with_spinner};
use crate::widgets::counted;

/// The game's own, and each playtest that is no script.
fn with_playtests(content: &Content, mut problems: Vec<Problem>) -> Vec<Problem> {
    for (_, path, data) in content.playtests() {
        if let Err(error) = Script::of_file(path, data) {
            let mut problem = Problem::warning(Subject::File(path.clone()), error.cause);
            problem.line = Some(error.line);
            problems.push(problem);
        }
    }
    problems
}

pub(super) fn check(store: &dyn Store, game: &GameSource, as_json: bool) -> Result<ExitCode> {
    let problems = match with_spinner("Checking", || game.check(store)) {
        Ok((content, problems)) => with_playtests(&content, problems),
        Err(StoreError::Open {
            cause: cause @ OpenError::NewerFormat(_),
            ..
        }) if as_json => vec![Problem::error(Subject::Settings, cause.to_string())],
        Err(error) => return Err(error.into()),
    };
    let errors = problems.iter().filter(|problem| problem.is_error()).count();
    if as_json {
        print_json(&problems)?;
    } else {
        print(
            problems
                .iter()
                .map(|problem| format!("{problem}\n"))
                .collect::<String>(),
        )?;
        eprintln!(
            "{}, {}",
            counted(errors, "error"),
            counted(problems.len() - errors, "warning")
        );
    }
    Ok(exit_code(errors == 0))
}

pub(super) fn copy(
    store: &dyn Store,
    from: &GameSource,
    to: &Location,
    force: bool,
    rewrite: bool,
) -> Result<()> {
    let game = with_spinner("Reading", || from.open_streamed(store))?;
    report(&with_spinner("Checking", || game.problems(game.content())));
    // A copy is traced to its original through the history, which must first have what the folder holds now.
    if let (GameSource::At(original), Location::Slot(_)) = (from, to)
        && let Some(place) = original.place()
    {
        store.history(&place)?;
    }
    for (path, what) in game.unwritable().filter(|_| rewrite) {
        eprintln!("{path}: warning: --rewrite leaves its {what} out of the copy");
    }
    let files = if rewrite {
        game.into_rewritten()
    } else {
        game.files().clone()
    };
    let if_exists = if force {
        IfExists::Replace
    } else {
        IfExists::Refuse
    };
    with_spinner("Copying", || to.write(store, &files, if_exists)).map_err(
        |error| match error {
            StoreError::Exists(_) => anyhow!("{error}; add --force to replace it"),
            error => error.into(),
        },
    )?;
    eprintln!(
        "Copied {} from {from} to {to}",
        counted(files.len(), "file")
    );
    Ok(())
}

pub(super) fn diff(old: &Stored, new: &Stored, as_json: bool) -> Result<()> {
    const MOST_CELLS: usize = 20;
    let differences = diff::between(old, new);
    if as_json {
        return print_json(&differences);
    }
    let mut lines = Vec::new();
    for found in &differences {
        let pixels = found
            .pixels
            .map(|count| format!(": {}", counted(count, "pixel")));
        lines.push(format!(
            "{} {} {}{}",
            found.change,
            found.topic,
            found.name,
            pixels.unwrap_or_default()
        ));
        for property in &found.properties {
            let [before, after] = property
                .texts()
                .map(|text| text.unwrap_or_else(|| "(not set)".to_owned()));
            lines.push(match found.change {
                Change::Added => format!("  {}: {after}", property.name),
                Change::Removed => format!("  {}: {before}", property.name),
                Change::Changed => format!("  {}: {before} -> {after}", property.name),
            });
        }
        for layer in &found.layers {
            lines.push(format!(
                "  layer {}: {}",
                layer.layer,
                counted(layer.count, "cell")
            ));
            let cells = layer.cells.iter().take(MOST_CELLS);
            lines.extend(cells.map(|cell| {
                format!(
                    "    {}, {}: {} -> {}",
                    cell.x, cell.y, cell.before, cell.after
                )
            }));
            if layer.count > MOST_CELLS {
                lines.push(format!("    and {} more", layer.count - MOST_CELLS));
            }
        }
    }
    print_lines(lines)?;
    eprintln!("{}", counted(differences.len(), "difference"));
    Ok(())
}
