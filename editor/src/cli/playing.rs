//! The commands that play with no window.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use dungeon_content::language::{LanguageCode, Wording};
use dungeon_content::{Content, GamePath};
use dungeon_sim::{Capture, Game, PlaytestResult, Script, ScriptError, run_playtests};
use dungeon_stage::{Gpu, Stage};

use super::{exit_code, print, print_json};
use crate::exchange::png_of;
use crate::files::{read_file, write_file};

pub(super) fn run(
    content: &Content,
    path: &Path,
    seed: Option<u64>,
    language: Option<&LanguageCode>,
) -> Result<()> {
    let language = language.map(|code| offered(content, code)).transpose()?;
    let wording = (language.as_ref()).map(|code| Wording::in_language(content, code));
    let report = |game: &Game| match &wording {
        Some(wording) => game.report_in(wording),
        None => game.report(),
    };
    let in_script = |error: ScriptError| anyhow!("{}: {error}", path.display());
    let script = Script::read(&GamePath::new(&path.to_string_lossy()), &read_file(path)?)
        .map_err(in_script)?;
    let mut game = Game::new(content, seed.unwrap_or(script.seed()))?;
    let mut gpu = None;
    let outcome = script.run(&mut game, &mut |capture, game| {
        let done = match capture {
            Capture::Dump(file) => std::fs::write(file, format!("{:#}\n", report(game)))
                .with_context(|| format!("could not write {file}")),
            Capture::Screenshot(file) => screenshot(game, language.as_ref(), file, &mut gpu),
        };
        done.map_err(|error| format!("{error:#}"))
    });
    print_json(&report(&game))?;
    outcome.map_err(in_script)
}

/// The game's language that a player of this one would get. One whose catalogue is damaged plays untranslated.
fn offered(content: &Content, wanted: &LanguageCode) -> Result<LanguageCode> {
    let mut codes = vec![content.source_language()];
    codes.extend(content.catalogues().map(|(code, _)| code));
    wanted.best_among(&codes).cloned().ok_or_else(|| {
        anyhow!("the game has no languages/{wanted}.po; `dungeon translate` makes one")
    })
}

fn screenshot(
    game: &Game,
    language: Option<&LanguageCode>,
    file: &str,
    gpu: &mut Option<Gpu>,
) -> Result<()> {
    let gpu = match gpu {
        Some(gpu) => gpu,
        None => gpu.insert(Gpu::headless()?),
    };
    let mut stage = Stage::still(game.clone());
    if let Some(code) = language {
        stage.set_language(code);
    }
    let picture = dungeon_stage::screenshot_of(gpu, stage, dungeon_stage::SCREENSHOT_SIZE)?;
    write_file(file.as_ref(), &png_of(&picture)?)
}

pub(super) fn test(content: &Content) -> Result<ExitCode> {
    let results = super::with_spinner("Playing the playtests", || run_playtests(content));
    let (mut failed, mut known) = (0, 0);
    for result in &results {
        let PlaytestResult {
            name,
            file,
            outcome,
        } = result;
        print(match (outcome, result.is_known_to_fail(content)) {
            (Ok(ticks), false) => format!("ok      {name} ({ticks} ticks)\n"),
            (Ok(ticks), true) => {
                format!("ok      {name} ({ticks} ticks), though it is marked known-to-fail\n")
            }
            (Err(error), true) => {
                known += 1;
                format!("known   {name}: {file}: {error}\n")
            }
            (Err(error), false) => {
                failed += 1;
                format!("FAILED  {name}: {file}: {error}\n")
            }
        })?;
    }
    if results.is_empty() {
        eprintln!("The game has no playtests; they are the .play files in its playtests folder");
    } else {
        let aside = if known == 0 {
            String::new()
        } else {
            format!(", apart from {known} known to fail")
        };
        eprintln!(
            "Playtests: {} passed and {failed} failed{aside}",
            results.len() - failed - known
        );
    }
    Ok(exit_code(failed == 0))
}
