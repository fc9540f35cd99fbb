//! Notices when the open game's files are no longer as the editor last saw them.
//!
//! It asks for the game's stamp now and then. That works alike for a server and a network drive, where the system's
//! own notices do not, and it wakes the window only when something differs.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use dungeon_content::Stored;
use dungeon_slots::{Location, Store, StoreError};

use super::outside::reload_outside_changes;
use crate::workbench::Session;

const LOCAL_PAUSE: Duration = Duration::from_millis(400);
const SERVER_PAUSE: Duration = Duration::from_millis(1500);
/// A pause is at least this many times as long as the look before it, so a huge game is looked at less often.
const PAUSE_PER_CHECK_TIME: u32 = 20;

#[derive(Clone)]
struct Watched {
    store: Arc<dyn Store>,
    location: Location,
    known: Arc<Stored>,
}

/// The game that the files were found to differ from.
type StaleGame = Arc<Mutex<Option<Arc<Stored>>>>;

pub(crate) struct Watcher {
    watched: Option<Watched>,
    stale_game: StaleGame,
    thread: Option<(Sender<Watched>, JoinHandle<()>)>,
}

impl Watcher {
    pub(crate) fn new(context: &egui::Context) -> Self {
        let (stale_game, (sender, receiver)) = (StaleGame::default(), channel());
        let (found, window) = (stale_game.clone(), context.clone());
        let thread = std::thread::spawn(move || {
            watch(&receiver, |known| {
                *found.lock().unwrap_or_else(PoisonError::into_inner) = Some(known);
                window.request_repaint();
            });
        });
        Self {
            watched: None,
            stale_game,
            thread: Some((sender, thread)),
        }
    }

    fn follow(&mut self, new: Watched) {
        let is_same = |old: &Watched| {
            Arc::ptr_eq(&old.known, &new.known)
                && Arc::ptr_eq(&old.store, &new.store)
                && old.location == new.location
        };
        if !self.watched.as_ref().is_some_and(is_same) {
            if let Some((sender, _)) = &self.thread {
                drop(sender.send(new.clone()));
            }
            self.watched = Some(new);
        }
    }

    /// Says whether the files have changed, once for each change.
    fn take_change(&mut self) -> bool {
        let found = self
            .stale_game
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take();
        found
            .zip(self.watched.as_ref())
            .is_some_and(|(found, watched)| Arc::ptr_eq(&found, &watched.known))
    }

    /// Waits for a quiet moment, so that the game never changes under a drag, a dialog or a half-typed value.
    pub(crate) fn watch_files(&mut self, session: &mut Session) {
        self.follow(Watched {
            store: session.account.store.clone(),
            location: session.game.location.clone(),
            known: session.game.stored.clone(),
        });
        let is_quiet = session.jobs.is_idle()
            && !session.dialogs.is_any_open()
            && session.typing.field().is_none()
            && !session.context.input(|input| input.pointer.any_down());
        if is_quiet && self.take_change() {
            reload_outside_changes(session, None);
        }
    }
}

fn watch(games: &Receiver<Watched>, report: impl Fn(Arc<Stored>)) {
    let Ok(mut watched) = games.recv() else {
        return;
    };
    // A stamp of `None` stands for a game that is gone.
    let (mut seen, mut compared) = (None, None);
    loop {
        let (store, start) = (watched.store.as_ref(), Instant::now());
        let is_silent = |error: &StoreError| {
            matches!(
                error,
                StoreError::Unreachable { .. } | StoreError::NotSignedIn(_)
            )
        };
        let stamp = match watched.location.stamp(store) {
            Ok(None) => None,
            Err(error) if is_silent(&error) => None,
            stamp => Some(stamp.ok().flatten()),
        };
        let pause = (start.elapsed().min(SERVER_PAUSE) * PAUSE_PER_CHECK_TIME).max(
            if store.server().is_some() {
                SERVER_PAUSE
            } else {
                LOCAL_PAUSE
            },
        );
        // Only once it has stood still for a pause, so that a program that writes many files can finish.
        if stamp.is_some() && stamp == seen && stamp != compared {
            let files = watched.location.read_and_remember(store);
            if !files.as_ref().is_err_and(is_silent) {
                compared = stamp;
                if files.ok().as_ref() != Some(watched.known.files()) {
                    report(watched.known.clone());
                }
            }
        }
        seen = stamp;
        match games.recv_timeout(pause) {
            Ok(new) => {
                watched = new;
                seen = None;
                compared = None;
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        // It only reads, so there is no need to wait for a server that does not answer.
        let is_local = self
            .watched
            .as_ref()
            .is_none_or(|watched| watched.store.server().is_none());
        if let Some((sender, thread)) = self.thread.take() {
            drop(sender);
            if is_local {
                _ = thread.join();
            }
        }
    }
}
