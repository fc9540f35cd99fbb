//! The commands that change a release.

use anyhow::{Result, anyhow};
use clap::Args;
use dungeon_slots::{
    Place, Publication, Release, Rollback, Store, StoreError, Version, VersionNumber,
};

#[derive(Args)]
pub(super) struct PublishArguments {
    /// Go on in spite of errors and failing playtests
    #[arg(long)]
    pub(super) allow_problems: bool,
    /// A line for the log
    #[arg(long, value_name = "TEXT")]
    pub(super) note: Option<String>,
}

pub(super) fn publish(
    store: &dyn Store,
    source: Place,
    release: Release,
    arguments: PublishArguments,
) -> Result<()> {
    let mut publication = Publication::new(source, release);
    publication.allow_problems = arguments.allow_problems;
    publication.note = arguments.note.unwrap_or_default();
    // Whatever keeps this from being known also stops the publish, which says so better.
    let overtaken_by = publication.overtaken_by(store).unwrap_or_default();
    if !overtaken_by.is_empty() {
        eprintln!(
            "Warning: {}. `dungeon rollback --release {release}` brings it back:",
            crate::publishing::overtaken_warning(&overtaken_by, &store.user(), release)
        );
        for version in &overtaken_by {
            eprintln!("  {}", crate::changes::describe_version(version));
        }
    }
    announce(
        store,
        release,
        super::with_spinner("Publishing", || store.publish(&publication)),
    )
}

/// Says what became of a publish.
pub(super) fn announce(
    store: &dyn Store,
    release: Release,
    result: Result<Version, StoreError>,
) -> Result<()> {
    let version = result.map_err(|error| match error {
        StoreError::Objections(_) => {
            anyhow!("{error}\nMend them, or add --allow-problems to publish it as it is")
        }
        StoreError::Undecided(_) => anyhow!(
            "{error}\nHave the author update their slot and offer it again, choose in the editor, or add --prefer offer or --prefer release"
        ),
        error => error.into(),
    })?;
    eprintln!(
        "{} to {release}, as its version {}",
        version.deed(),
        version.version
    );
    match store.server() {
        Some(server) => eprintln!("Play it at {server}{}", release.page_route()),
        None => eprintln!("It is in {}", store.home().release_path(release).display()),
    }
    Ok(())
}

pub(super) fn roll_back(
    store: &dyn Store,
    release: Release,
    to: Option<VersionNumber>,
    note: Option<String>,
) -> Result<()> {
    let mut rollback = Rollback::new(release);
    rollback.to = to;
    rollback.note = note.unwrap_or_default();
    let version = super::with_spinner("Rolling back", || store.roll_back(&rollback))?;
    eprintln!("{} of {release}", version.deed());
    Ok(())
}
