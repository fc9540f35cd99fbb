//! What is loaded before the window opens, and again when the user changes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use dungeon_content::{Name, Stored, same_name};
use dungeon_slots::{
    Connection, Home, IfExists, LocalStore, Location, Place, Release, Sample, Store, StoreError,
};

use super::slots::open_location;
use super::{Editor, Preferences};

/// The slot that someone who has none starts in.
const FIRST_SLOT: &str = "draft";
/// The variable in which an editor tells the one that it starts why it does.
const RESTART_CAUSE: &str = "DUNGEON_RESTART_CAUSE";
/// An editor that loses its device again this soon does not start a third.
const SHORTEST_RUN: Duration = Duration::from_secs(30);

/// Everything that an [`Editor`] starts from.
pub struct Launch {
    pub(super) account: Account,
    pub(super) preferences: Preferences,
    pub(super) location: Location,
    pub(super) stored: Stored,
    /// Why the game that is open is not the one that was expected.
    pub(super) notice: Option<String>,
    /// Why the server gave no slots.
    pub(super) refusal: Option<StoreError>,
}

/// One user's view of the home.
#[derive(Clone)]
pub(super) struct Account {
    pub(super) store: Arc<dyn Store>,
    pub(super) slots: Vec<Name>,
    /// Of this machine's home. A server does not list its users.
    pub(super) users: Vec<Name>,
    /// Whether the store has answered at all. A server does not until the user signs in.
    pub(super) is_listed: bool,
}

impl Launch {
    /// Opens `game`, or else the user's last slot. A user with no slot gets one, copied from the alpha release.
    ///
    /// Given no game, it goes back to the server that the user worked on last. If a server wants a password or is out
    /// of reach, the editor opens on the starter game and asks.
    pub fn prepare(connection: &Connection, game: Option<Location>) -> Result<Self, StoreError> {
        let (mut connection, preferences) = (
            connection.clone(),
            Preferences::load(&Home::new(connection.home.clone())),
        );
        if game.is_none() && preferences.was_on_server(connection.user.as_ref()) {
            connection.server = connection
                .server
                .or_else(|| preferences.last_server.as_ref()?.parse().ok());
        }
        let account = Account::new(connection.store());
        let is_in_store = game.as_ref().is_none_or(|game| game.place().is_some());
        let (account, refusal) = match account.clone().listed() {
            Err(error) if connection.server.is_some() => (account, Some(error)),
            listed => (listed?, None),
        };
        let store = account.store.as_ref();
        let (location, stored, notice) = match game {
            _ if refusal.is_some() && is_in_store => {
                open_location(&account, Location::Sample(Sample::STARTER))?
            }
            Some(location) => open_location(&account, location)?,
            None => account.open_default(preferences.last_slot(store), true)?,
        };
        Ok(Self {
            account: account.clone().listed().unwrap_or(account),
            preferences,
            location,
            stored,
            notice,
            refusal,
        })
    }
}

impl Account {
    pub(super) fn new(store: Arc<dyn Store>) -> Self {
        Self {
            store,
            slots: Vec::new(),
            users: Vec::new(),
            is_listed: false,
        }
    }

    pub(super) fn local(home: Home, user: Name) -> Self {
        Self::new(Arc::new(LocalStore::new(home, user)))
    }

    /// With the slots and the users as they are now.
    pub(super) fn listed(self) -> Result<Self, StoreError> {
        Ok(Self {
            slots: self
                .store
                .slots()?
                .into_iter()
                .map(|slot| slot.name)
                .collect(),
            users: if self.store.server().is_some() {
                Vec::new()
            } else {
                self.store.home().users()?
            },
            is_listed: true,
            ..self
        })
    }

    /// The `last` slot, else the one saved most recently, else the alpha release, else the starter game; and
    /// why, if the first choice did not open.
    pub(super) fn open_default(
        &self,
        last: Option<Name>,
        may_create: bool,
    ) -> Result<(Location, Stored, Option<String>), StoreError> {
        let store = self.store.as_ref();
        let mut slots = store.slots()?;
        slots.sort_by_key(|slot| {
            std::cmp::Reverse((
                last.as_ref()
                    .is_some_and(|last| same_name(last, &slot.name)),
                slot.saved,
            ))
        });
        let mut choices: Vec<_> = slots
            .into_iter()
            .map(|slot| Location::Slot(slot.name))
            .collect();
        let mut notice = None;
        // Not for someone who has deleted all of theirs: the new slot would hide the old from Deleted slots.
        if choices.is_empty() && may_create && store.deleted_slots().unwrap_or_default().is_empty()
        {
            let first = Name::nearest(FIRST_SLOT);
            match store
                .read(&Place::Release(Release::Alpha))
                .and_then(|files| store.write_slot(&first, &files, IfExists::Refuse))
            {
                Ok(()) => choices.push(Location::Slot(first)),
                Err(error) => notice = Some(error.to_string()),
            }
        }
        for location in choices
            .into_iter()
            .chain([Location::Public(Release::Alpha)])
        {
            match location.open(store) {
                Ok(stored) => return Ok((location, stored, notice)),
                Err(error) => notice = notice.or(Some(error.to_string())),
            }
        }
        let starter = Location::Sample(Sample::STARTER);
        Ok((starter.clone(), starter.open(store)?, notice))
    }
}

/// If the graphics device is lost, the edits are kept, and the editor starts again and offers them.
pub(crate) fn open_window(launch: Launch) -> anyhow::Result<()> {
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("dungeon")
        .with_inner_size([1440.0, 860.0])
        .with_min_inner_size([960.0, 540.0]);
    let create: eframe::AppCreator<'_> = Box::new(|creation| {
        let mut editor = Editor::new(creation, launch)?;
        let restart_cause = std::env::var(RESTART_CAUSE).ok();
        if let Some(cause) = &restart_cause {
            editor.explain_restart(format!("The editor had to start again, because {cause}."));
        }
        let (rescue, start) = (editor.autosave.rescue(), Instant::now());
        dungeon_desktop::on_device_loss(creation, move |cause| {
            let may_restart = restart_cause.is_none() || start.elapsed() > SHORTEST_RUN;
            let advice = match rescue() {
                Ok(()) if may_restart && restart(cause).is_ok() => return 0,
                Ok(()) => {
                    "Any unsaved edits are kept, and are offered at the next start".to_owned()
                }
                Err(error) => format!("The last edits could not be kept: {error}"),
            };
            dungeon_desktop::report_failure("dungeon", &format!("{cause}. {advice}"));
            1
        });
        Ok(Box::new(editor))
    });
    dungeon_desktop::run_window("Dungeon", viewport, create).map_err(anyhow::Error::msg)
}

/// Starts this program again, with the same arguments. On Unix it takes the place of this process.
fn restart(cause: &str) -> std::io::Result<()> {
    let mut again = std::process::Command::new(std::env::current_exe()?);
    again
        .args(std::env::args_os().skip(1))
        .env(RESTART_CAUSE, cause);
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut again));
    #[cfg(not(unix))]
    again.spawn().map(drop)
}
