//! Keeping unsaved edits aside as the designer works, so that a crash does not lose them.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dungeon_content::{Content, Revision, Stored};
use dungeon_slots::{Abandoned, Edits, Location, Recovery, Store, StoreError};

use super::sign_in::report_failure;
use crate::workbench::{Jobs, Session, Then, Wait};

/// How long after an edit it is written. Five seconds are promised, which leaves the disk the rest.
const DELAY_SECONDS: f64 = 1.5;

pub(crate) struct Autosave {
    /// It has a queue of its own, so that neither a check nor a slow server holds it up.
    pub(crate) jobs: Jobs,
    recovery: Arc<Mutex<Recovery>>,
    /// What the kept edits are of. `None` while there are none.
    kept: Option<KeptState>,
    /// When the document first differed from that.
    since: Option<f64>,
    /// Whether the last write failed. Only the first failure in a row is reported.
    has_failed: Rc<Cell<bool>>,
    /// The edits as of the last frame, for a window that ends with no frame more.
    latest: Arc<Mutex<Option<Unsaved>>>,
}

struct KeptState {
    location: Location,
    stored: Arc<Stored>,
    revision: Revision,
    change_count: u64,
}

/// A game with edits, as another thread needs it to keep them.
struct Unsaved {
    store: Arc<dyn Store>,
    location: Location,
    stored: Arc<Stored>,
    content: Content,
}

impl Unsaved {
    fn keep_in(&self, recovery: &mut Recovery) -> Result<(), StoreError> {
        let edits = Edits::between(
            self.stored.files(),
            self.stored.write(&self.content).files(),
        );
        recovery.keep(self.store.as_ref(), &self.location, &edits)
    }
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Autosave {
    /// Gives what keeps the edits at once, from any thread, for a process that is about to end.
    pub(crate) fn rescue(&self) -> impl Fn() -> Result<(), StoreError> + Send + use<> {
        let (latest, recovery) = (self.latest.clone(), self.recovery.clone());
        move || {
            let mut recovery = locked(&recovery);
            let result = locked(&latest)
                .as_ref()
                .map_or(Ok(()), |unsaved| unsaved.keep_in(&mut recovery));
            // It stays locked, so that no job with older edits comes after.
            std::mem::forget(recovery);
            result
        }
    }

    pub(crate) fn new(context: &egui::Context) -> Self {
        Self {
            jobs: Jobs::new(context),
            recovery: Arc::default(),
            kept: None,
            since: None,
            has_failed: Rc::default(),
            latest: Arc::default(),
        }
    }

    /// Forgets the kept edits, once they are saved or given up.
    fn clear(&mut self) {
        self.since = None;
        *locked(&self.latest) = None;
        if self.kept.take().is_some() {
            let recovery = self.recovery.clone();
            self.jobs.start(
                Wait::Background,
                move || locked(&recovery).clear(),
                |_, ()| {},
            );
        }
    }

    pub(crate) fn update(&mut self, session: &Session) {
        if !session.game.document.is_unsaved() || session.may_close {
            return self.clear();
        }
        *locked(&self.latest) = Some(unsaved_edits(session));
        let game = &session.game;
        let is_kept = |kept: &KeptState| {
            kept.revision == game.document.revision()
                && kept.change_count == game.document.change_count()
                && Arc::ptr_eq(&kept.stored, &game.stored)
                && kept.location == game.location
        };
        if self.kept.as_ref().is_some_and(is_kept) {
            return;
        }
        let now = session.context.time();
        let left = *self.since.get_or_insert(now) + DELAY_SECONDS - now;
        // A window that is out of sight may get no more frames.
        let is_in_sight = session
            .context
            .input(|input| input.focused && input.viewport().visible() != Some(false));
        if left > 0.0 && is_in_sight {
            session.context.request_repaint_after_secs(left as f32);
        } else if self.jobs.is_idle() || !is_in_sight {
            self.write_now(session, || {});
        }
    }

    /// Does `then` if they were kept.
    fn write_now(&mut self, session: &Session, then: impl FnOnce() + Send + 'static) {
        let unsaved = unsaved_edits(session);

        self.kept = Some(KeptState {
            location: unsaved.location.clone(),
            stored: unsaved.stored.clone(),
            revision: session.game.document.revision(),
            change_count: session.game.document.change_count(),
        });
        self.since = None;
        let has_failed = self.has_failed.clone();
        let recovery = self.recovery.clone();
        let work = move || unsaved.keep_in(&mut locked(&recovery)).map(|()| then());
        self.jobs
            .start(Wait::Background, work, move |session, result| {
                let has_warned = has_failed.replace(result.is_err());
                if let (Err(error), false) = (result, has_warned) {
                    session.toasts.refusal(format!(
                        "Your unsaved edits would not outlast a crash: {error}"
                    ));
                }
            });
    }

    /// Discards the file of recovered edits, but only once this editor's own file has them.
    pub(crate) fn take_over(&mut self, session: &Session, recovered: Abandoned) {
        self.write_now(session, || recovered.discard());
    }
}

fn unsaved_edits(session: &Session) -> Unsaved {
    Unsaved {
        store: session.account.store.clone(),
        location: session.game.location.clone(),
        stored: session.game.stored.clone(),
        content: session.content().clone(),
    }
}

/// Leaves the unsaved edits to be offered when this user next comes back, and then does `then`.
pub(super) fn keep_edits_for_later(session: &mut Session, then: Then) {
    let unsaved = unsaved_edits(session);
    let work = move || unsaved.keep_in(&mut Recovery::default());
    session.jobs.start(
        Wait::Blocking("Keeping your edits…"),
        work,
        |session, result| match result {
            Ok(()) => then(session),
            Err(error) => report_failure(
                session,
                "The edits were not kept",
                &error,
                "They are still in this window.",
            ),
        },
    );
}
