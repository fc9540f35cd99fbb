//! The commands that check, copy, list and publish whole games.

use std::process::ExitCode;

use anyhow::{Result, anyhow};
use chrono::{DateTime, Local, SecondsFormat};
use dungeon_content::{Name, Stored};
use dungeon_slots::{IfExists, Location, Release, SlotInfo, Store, StoreError};
use serde_json::json;

use super::{exit_code, open_reporting, print, print_json};
use crate::widgets::counted;

pub(super) fn check(game: &Stored, as_json: bool) -> Result<ExitCode> {
    let problems = game.problems(game.content());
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
    from: &Location,
    to: &Location,
    force: bool,
    rewrite: bool,
) -> Result<()> {
    let game = open_reporting(store, from)?;
    let files = if rewrite {
        game.rewritten()
    } else {
        game.files().clone()
    };
    for (path, what) in game.unwritable().filter(|_| rewrite) {
        eprintln!("{path}: warning: --rewrite leaves its {what} out of the copy");
    }
    to.write(
        store,
        &files,
        if force {
            IfExists::Replace
        } else {
            IfExists::Refuse
        },
    )
    .map_err(|error| match error {
        StoreError::Exists(_) => anyhow!("{error}; add --force to replace it"),
        error => error.into(),
    })?;
    eprintln!(
        "Copied {} from {from} to {to}",
        counted(files.len(), "file")
    );
    Ok(())
}

pub(super) fn list_slots(store: &dyn Store, as_json: bool) -> Result<()> {
    let slots = store.slots()?;
    if as_json {
        let entry = |slot: &SlotInfo| {
            let saved =
                DateTime::<Local>::from(slot.saved).to_rfc3339_opts(SecondsFormat::Secs, true);
            json!({"name": slot.name.as_str(), "saved": saved})
        };
        return print_json(&slots.iter().map(entry).collect::<Vec<_>>());
    }
    if slots.is_empty() {
        eprintln!(
            "{} has no slots yet; `dungeon copy public:alpha slot:draft` makes one",
            store.user()
        );
    }
    print(
        slots
            .iter()
            .map(|slot| format!("{}\n", slot.name))
            .collect::<String>(),
    )
}

pub(super) fn publish(
    store: &dyn Store,
    slot: &Name,
    release: Release,
    allow_problems: bool,
) -> Result<()> {
    store
        .publish(slot, release, allow_problems)
        .map_err(|error| match error {
            StoreError::Objections(_) => {
                anyhow!("{error}\nMend them, or add --allow-problems to publish it as it is")
            }
            error => error.into(),
        })?;
    eprintln!("Published {slot} to {release}");
    Ok(())
}
