//! The commands of slots, their versions, and signing in.

use anyhow::{Context, Result};
use clap::Subcommand;
use dungeon_content::Name;
use dungeon_slots::{
    Connection, Home, Place, RemoteStore, Store, Version, VersionNumber, read_password,
};
use serde_json::json;

use super::{print_json, print_lines, slot_name};

#[derive(Subcommand)]
pub(super) enum SlotsCommand {
    /// List your slots
    List {
        /// List those that were deleted, and can be restored
        #[arg(long)]
        deleted: bool,
    },
    /// List a slot's versions, the newest first: who, when and what changed
    History {
        #[arg(value_parser = slot_name)]
        slot: Name,
    },
    /// Make a version the newest. This also brings a deleted slot back
    Restore {
        #[arg(value_parser = slot_name)]
        slot: Name,
        /// Its number in the history
        version: VersionNumber,
    },
    /// Delete a slot. Its history stays
    Delete {
        #[arg(value_parser = slot_name)]
        slot: Name,
    },
}

pub(super) fn run(store: &dyn Store, command: SlotsCommand, as_json: bool) -> Result<()> {
    match command {
        SlotsCommand::List { deleted } => {
            let slots = if deleted {
                store.deleted_slots()?
            } else {
                store.slots()?
            };
            if as_json {
                return print_json(&slots);
            } else if slots.is_empty() && !deleted {
                eprintln!(
                    "{} has no slots yet; `dungeon copy public:alpha slot:draft` makes one",
                    store.user()
                );
            }
            print_lines(slots.iter().map(|slot| slot.name.to_string()))
        }
        SlotsCommand::History { slot } => {
            print_versions(&store.history(&Place::Slot(slot))?, as_json)
        }
        SlotsCommand::Restore { slot, version } => {
            store.restore_slot(&slot, version)?;
            eprintln!("Restored version {version} of {slot}");
            print_newest(store, slot, as_json)
        }
        SlotsCommand::Delete { slot } => {
            store.delete_slot(&slot)?;
            eprintln!(
                "Deleted {slot}; `dungeon slots history` and `dungeon slots restore` bring it back"
            );
            print_newest(store, slot, as_json)
        }
    }
}

fn print_newest(store: &dyn Store, slot: Name, as_json: bool) -> Result<()> {
    match as_json {
        true => print_json(&json!(store.history(&Place::Slot(slot))?.first())),
        false => Ok(()),
    }
}

pub(super) fn print_versions(versions: &[Version], as_json: bool) -> Result<()> {
    if as_json {
        return print_json(&versions);
    }
    print_lines(versions.iter().map(|version| {
        let user = version.user.as_ref().map_or("-", |user| user.as_str());
        let note = (!version.note.is_empty()).then(|| format!(" \"{}\"", version.note));
        let changes = (!version.changes.is_empty()).then(|| format!(": {}", version.changes));
        let (note, changes) = (note.unwrap_or_default(), changes.unwrap_or_default());
        format!(
            "{:<4} {}  {user:<10} {}{note}{changes}",
            version.version.0,
            version.local_time(),
            version.deed()
        )
    }))
}

const NO_SERVER: &str = "name the server with --server URL, or in DUNGEON_SERVER";

pub(super) fn login(connection: &Connection) -> Result<()> {
    let server = connection.server.clone().context(NO_SERVER)?;
    let user = connection.user.clone().unwrap_or_else(Home::login_name);
    if let Some(warning) = server.warning() {
        eprintln!("Warning: {warning}");
    }
    let store = RemoteStore::sign_in(
        Home::new(connection.home.clone()),
        server.clone(),
        &user,
        &read_password()?,
    )
    .with_context(|| format!("{user} was not signed in"))?;
    eprintln!("Signed in to {server} as {}", store.user());
    Ok(())
}

pub(super) fn logout(connection: &Connection) -> Result<()> {
    connection
        .remote()
        .context(NO_SERVER)?
        .sign_out()
        .context("the token is forgotten here, but was not revoked")?;
    eprintln!("Signed out");
    Ok(())
}
