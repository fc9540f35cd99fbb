//! Keeping unsaved edits aside as the designer works, and offering them after a crash.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dungeon_content::{Content, Revision, Stored};
use dungeon_slots::{Abandoned, Edits, Location, Recovery, Side, Store, StoreError};

use super::Editor;
use super::jobs::{Jobs, Wait};
use super::outside::Merged;
use crate::dialogs::Question;
use crate::requests::Then;

/// From an edit until it is written. The promise is five, which leaves the disk the rest.
const DELAY_SECONDS: f64 = 1.5;

pub(super) struct Autosave {
    /// Its own, so that neither a check nor a slow server holds it up.
    pub(super) jobs: Jobs,
    recovery: Arc<Mutex<Recovery>>,
    /// What the kept edits are of. `None` while there are none.
    kept: Option<State>,
    /// When the document first differed from that.
    since: Option<f64>,
    has_warned: bool,
    /// The edits as of the last frame, for a window that ends with no frame more.
    latest: Arc<Mutex<Option<Unsaved>>>,
    /// Why the editor before this one ended, for the question about its edits.
    restart_cause: Option<String>,
}

struct State {
    location: Location,
    stored: Arc<Stored>,
    position: (Revision, u64),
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
    pub(super) fn rescue(&self) -> impl Fn() -> Result<(), StoreError> + Send + use<> {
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

    pub(super) fn new(context: &egui::Context) -> Self {
        Self {
            jobs: Jobs::new(context),
            recovery: Arc::default(),
            kept: None,
            since: None,
            has_warned: false,
            latest: Arc::default(),
            restart_cause: None,
        }
    }

    /// For when the edits are saved, or given up.
    pub(super) fn clear(&mut self) {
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
}

impl Editor {
    pub(super) fn explain_restart(&mut self, cause: String) {
        self.toasts.refusal(&cause);
        self.autosave.restart_cause = Some(cause);
    }

    fn unsaved(&self) -> Unsaved {
        Unsaved {
            store: self.account.store.clone(),
            location: self.game.location.clone(),
            stored: self.game.stored.clone(),
            content: self.content().clone(),
        }
    }

    pub(super) fn autosave_if_due(&mut self) {
        if !self.game.document.is_unsaved() || self.may_close {
            return self.autosave.clear();
        }
        *locked(&self.autosave.latest) = Some(self.unsaved());
        let (game, autosave) = (&self.game, &mut self.autosave);
        let is_kept = |kept: &State| {
            kept.position == (game.document.revision(), game.document.change_count())
                && Arc::ptr_eq(&kept.stored, &game.stored)
                && kept.location == game.location
        };
        if autosave.kept.as_ref().is_some_and(is_kept) {
            return;
        }
        let now = self.context.time();
        let left = *autosave.since.get_or_insert(now) + DELAY_SECONDS - now;
        // A window that is out of sight may get no more frames.
        let is_in_sight = self
            .context
            .input(|input| input.focused && input.viewport().visible() != Some(false));
        if left > 0.0 && is_in_sight {
            self.context.request_repaint_after_secs(left as f32);
        } else if autosave.jobs.is_idle() || !is_in_sight {
            self.autosave_now(|_| {});
        }
    }

    /// Leaves the unsaved edits to be offered when this user next comes back, and then does `then`.
    pub(super) fn keep_edits_for_later(&mut self, then: Then) {
        let unsaved = self.unsaved();
        let work = move || unsaved.keep_in(&mut Recovery::default());
        self.jobs.start(
            Wait::Blocking("Keeping your edits…"),
            work,
            |editor, result| match result {
                Ok(()) => then(editor),
                Err(error) => editor.report(
                    "The edits were not kept",
                    &error,
                    "They are still in this window.",
                ),
            },
        );
    }

    /// Does `then` if they were kept.
    fn autosave_now(&mut self, then: impl FnOnce(()) + Send + 'static) {
        let unsaved = self.unsaved();
        let position = (
            self.game.document.revision(),
            self.game.document.change_count(),
        );
        let autosave = &mut self.autosave;
        autosave.kept = Some(State {
            location: unsaved.location.clone(),
            stored: unsaved.stored.clone(),
            position,
        });
        autosave.since = None;
        let recovery = autosave.recovery.clone();
        let work = move || unsaved.keep_in(&mut locked(&recovery)).map(then);
        autosave
            .jobs
            .start(Wait::Background, work, |editor, result| {
                let has_warned =
                    std::mem::replace(&mut editor.autosave.has_warned, result.is_err());
                if let (Err(error), false) = (result, has_warned) {
                    editor.toasts.refusal(format!(
                        "Your unsaved edits would not outlast a crash: {error}"
                    ));
                }
            });
    }

    /// Those of the game that is open, and with `of_all_games` the user's others too.
    pub(super) fn offer_abandoned_edits(&mut self, of_all_games: bool) {
        let store = self.account.store.clone();
        self.jobs.start(
            Wait::Background,
            move || Abandoned::find(store.as_ref()),
            move |editor, found| {
                for abandoned in found {
                    match abandoned {
                        Ok(abandoned)
                            if !of_all_games && abandoned.location != editor.game.location => {}

                        Ok(abandoned) => editor.offer(abandoned),
                        Err(error) => editor.ask(Question::failure(
                            "Unsaved edits were not recovered",
                            &error,
                            "",
                        )),
                    }
                }
            },
        );
    }

    fn offer(&mut self, abandoned: Abandoned) {
        let time = abandoned
            .time
            .with_timezone(&chrono::Local)
            .format("%H:%M on %Y-%m-%d");
        let text = format!(
            "{}These files of {} had unsaved edits at {time}. Recovering opens it with the edits, still unsaved.",
            self.autosave
                .restart_cause
                .take()
                .map(|cause| cause + "\n\n")
                .unwrap_or_default(),
            super::slots::game_name_of(&abandoned.location)
        );
        let files = abandoned.edits.touched().map(ToString::to_string).collect();
        let abandoned = std::rc::Rc::new(std::cell::Cell::new(Some(abandoned)));
        let unwanted = abandoned.clone();
        let recover = move |editor: &mut Self| {
            editor.ask_to_save("recovering", move |editor| {
                if let Some(edits) = abandoned.take() {
                    editor.recover(edits);
                }
            })
        };
        let question = Question::new("Recover unsaved edits?", text)
            .listing(files)
            .answer("Recover", recover)
            .destructive("Discard", move |editor| {
                let unwanted = unwanted.take();
                editor.jobs.start(
                    Wait::Background,
                    move || unwanted.into_iter().for_each(Abandoned::discard),
                    |_, ()| {},
                );
            });
        self.ask(question.closing_with("Not now"));
    }

    fn recover(&mut self, abandoned: Abandoned) {
        let store = self.account.store.clone();
        let location = abandoned.location.clone();
        let edits = abandoned.edits.clone();
        let work = move || {
            let stored = location.open(store.as_ref())?;
            Ok((
                edits.conflicts(stored.files()),
                Merged::new(stored.clone(), &edits, Side::Mine, &location)?,
                stored,
            ))
        };
        self.jobs.start(
            Wait::Blocking("Recovering…"),
            work,
            |editor, result: Result<_, StoreError>| match result {
                Ok((conflicts, merged, stored)) => {
                    editor.show_game(abandoned.location.clone(), stored);
                    editor.replace_document("Recover unsaved edits", merged);
                    // The old file goes only once this editor's own has the edits.
                    editor.autosave_now(|()| abandoned.discard());
                    if !conflicts.is_empty() {
                        let text = "These files were also changed after your edits were made. The window has your version. Undo shows theirs, and saving keeps theirs in History.";
                        editor.ask(
                            Question::new("Recovered over newer changes", text)
                                .listing(conflicts.iter().map(ToString::to_string).collect()),
                        );
                    }
                }
                Err(error) => {
                    let advice = "They are kept, and are offered again when that game is opened. If the slot was deleted, bring it back from History.";
                    editor.report("The edits were not recovered", &error, advice);
                }
            },
        );
    }
}
