//! Exporting a whole game.

use std::cell::Cell;
use std::path::Path;

use anyhow::{Result, anyhow};
use dungeon_slots::ship::{Platform, Players, ShipError, Shipment, Step};
use dungeon_slots::{GameSource, Store, StoreError};

const BAR_LENGTH: f32 = 100.0;

pub(super) fn ship(
    store: &dyn Store,
    game: &GameSource,
    platform: Platform,
    allow_problems: bool,
    output: &Path,
) -> Result<()> {
    let stored = game.open_streamed(store)?;
    for warning in stored
        .problems(stored.content())
        .iter()
        .filter(|problem| !problem.is_error())
    {
        eprintln!("{warning}");
    }
    let (bar, last) = (super::progress_bar(BAR_LENGTH as u64), Cell::new(""));
    let report = |step: Step| {
        bar.set_position((step.share() * BAR_LENGTH) as u64);
        bar.set_message(step.text());
        if last.replace(step.text()) != step.text() && bar.is_hidden() {
            eprintln!("{}", step.text());
        }
    };
    let made = Shipment::make(
        &stored,
        platform,
        &Players::new(store.home()),
        allow_problems,
        &report,
    );
    let shipment = made.map_err(|error| match error {
        ShipError::Store(StoreError::Objections(_)) => {
            anyhow!("{error}\nMend them, or add --allow-problems to export it as it is")
        }
        error => anyhow!("{error}"),
    })?;
    shipment
        .write(output, &report)
        .map_err(|error| anyhow!("{error}"))?;
    bar.finish_and_clear();
    for warning in &shipment.warnings {
        eprintln!("warning: {warning}");
    }
    eprintln!(
        "Exported {} for {} to {}",
        stored.content().title(),
        platform.title(),
        output.display()
    );
    Ok(())
}
