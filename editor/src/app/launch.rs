//! What is loaded before the window opens, and again when the user changes.

use std::time::{Duration, Instant};

use dungeon_slots::{Connection, GameSource, Home, Location, Sample, StoreError};

use super::Editor;
use crate::workbench::{Account, LoadedGame, Preferences};

/// The variable in which an editor tells the one that it starts why it does.
const RESTART_CAUSE: &str = "DUNGEON_RESTART_CAUSE";
/// An editor that loses its device again this soon does not start a third.
const SHORTEST_RUN: Duration = Duration::from_secs(30);

/// Everything that an [`Editor`] starts from.
pub struct Launch {
    pub(super) account: Account,
    pub(super) preferences: Preferences,
    pub(super) game: LoadedGame,
    /// Why the server gave no slots.
    pub(super) refusal: Option<StoreError>,
}

impl Launch {
    /// Opens `game`, or else the user's last slot. A user with no slot gets one, copied from the alpha release.
    ///
    /// Given no game, it goes back to the server that the user worked on last. If a server wants a password or is out
    /// of reach, the editor opens on the starter game and asks.
    pub fn prepare(connection: &Connection, game: Option<Location>) -> Result<Self, StoreError> {
        Self::of(connection, game.map(GameSource::from))
    }

    /// Like [`Self::prepare`], for an offer or a shared slot too.
    pub fn of(connection: &Connection, game: Option<GameSource>) -> Result<Self, StoreError> {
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
        let is_in_store = game.as_ref().is_none_or(
            |game| !matches!(game, GameSource::At(location) if location.place().is_none()),
        );
        let (account, refusal) = match account.clone().listed() {
            Err(error) if connection.server.is_some() => (account, Some(error)),
            listed => (listed?, None),
        };
        let store = account.store.as_ref();
        let game = match game {
            _ if refusal.is_some() && is_in_store => {
                account.open(Location::Sample(Sample::STARTER).into())?
            }
            Some(source) => account.open(source)?,
            None => account.open_default(preferences.last_slot(store), true)?,
        };
        Ok(Self {
            account: account.clone().listed().unwrap_or(account),
            preferences,
            game,
            refusal,
        })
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
            let text = format!("The editor had to start again, because {cause}.");
            editor.session.toasts.refusal(&text);
            editor.session.restart_cause = Some(text);
        }
        let (rescue, start) = (editor.features.autosave.rescue(), Instant::now());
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
