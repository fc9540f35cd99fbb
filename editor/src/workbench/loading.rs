//! Something that a panel or a dialog has asked the store for.

use std::cell::OnceCell;
use std::rc::Rc;

use dungeon_slots::{Location, Store, StoreError};
use egui::Ui;

use super::Workbench;
use super::jobs::Wait;
use super::session::Session;
use crate::theme::tokens;
use crate::widgets::sentence;

pub(crate) struct Loading<T: Send + 'static>(Rc<OnceCell<Result<T, StoreError>>>);

impl<T: Send + 'static> Loading<T> {
    pub(crate) fn start(
        bench: &mut Workbench<'_>,
        work: impl FnOnce(&dyn Store, GameSnapshot<'_>) -> Result<T, StoreError> + Send + 'static,
    ) -> Self {
        let loading = Self(Rc::default());
        let shared = Self(loading.0.clone());
        bench.later(|session| session.load(shared, work));
        loading
    }

    pub(crate) fn finish(self, result: Result<T, StoreError>) {
        let _ = self.0.set(result);
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.0.get().is_some()
    }

    pub(crate) fn get(&self) -> Option<&T> {
        self.0.get()?.as_ref().ok()
    }

    /// Gives what was loaded, or else shows why it is not here.
    pub(crate) fn ui(&self, ui: &mut Ui, waiting: &str) -> Option<&T> {
        match self.0.get() {
            Some(Ok(_)) => {}
            Some(Err(error)) => _ = ui.colored_label(tokens(ui).danger, sentence(error)),
            None => {
                ui.horizontal(|ui| {
                    ui.spinner().accessible_name(waiting);
                    ui.weak(waiting);
                });
            }
        }
        self.get()
    }
}

impl<T: Send + 'static> Drop for Loading<T> {
    /// It may hold whole games, and freeing a large one takes longer than a frame.
    fn drop(&mut self) {
        if let Some(loaded) = Rc::get_mut(&mut self.0).and_then(OnceCell::take) {
            std::thread::spawn(move || drop(loaded));
        }
    }
}

/// Something that is asked for again and again. It keeps the last answer until the next is here, so nothing blinks.
pub(crate) struct Reloading<T: Send + 'static> {
    last: Option<Loading<T>>,
    /// It stays here if it fails.
    next: Option<Loading<T>>,
}

impl<T: Send + 'static> Default for Reloading<T> {
    fn default() -> Self {
        Self {
            last: None,
            next: None,
        }
    }
}

impl<T: Send + 'static> Reloading<T> {
    pub(crate) fn start(
        &mut self,
        bench: &mut Workbench<'_>,
        work: impl FnOnce(&dyn Store) -> Result<T, StoreError> + Send + 'static,
    ) {
        self.next = Some(Loading::start(bench, |store, _| work(store)));
    }

    pub(crate) fn has_started(&self) -> bool {
        self.last.is_some() || self.next.is_some()
    }

    /// Takes the next answer if it is here, and says whether it did.
    pub(crate) fn advance(&mut self) -> bool {
        let next = self.next.take_if(|next| next.get().is_some());
        let has_arrived = next.is_some();
        self.last = next.or(self.last.take());
        has_arrived
    }

    /// Whether [`Self::get`] is the answer to what was last asked.
    pub(crate) fn is_current(&self) -> bool {
        self.last.is_some() && self.next.is_none()
    }

    pub(crate) fn get(&self) -> Option<&T> {
        self.last.as_ref()?.get()
    }

    /// Shows why the last request failed, or that there is no answer yet.
    pub(crate) fn status_ui(&self, ui: &mut Ui, waiting: &str) {
        if let Some(next) = self
            .next
            .as_ref()
            .filter(|next| next.is_finished() || self.last.is_none())
        {
            next.ui(ui, waiting);
        }
    }
}

/// The game in the window, for work in the background.
pub(crate) struct GameSnapshot<'a> {
    pub(crate) location: &'a Location,
    /// Gives the game as it would be saved now.
    pub(crate) edited: &'a dyn Fn() -> dungeon_content::Stored,
}

impl Session {
    /// Fills `loading` in the background. `work` is told the store, and the open game with its unsaved edits.
    fn load<T: Send + 'static>(
        &mut self,
        loading: Loading<T>,
        work: impl FnOnce(&dyn Store, GameSnapshot<'_>) -> Result<T, StoreError> + Send + 'static,
    ) {
        let (store, location) = (self.account.store.clone(), self.game.location.clone());
        let (stored, content) = (self.game.stored.clone(), self.content().clone());
        let work = move || {
            work(
                store.as_ref(),
                GameSnapshot {
                    location: &location,
                    edited: &|| stored.write(&content),
                },
            )
        };
        self.loads.start(Wait::Background, work, move |_, result| {
            loading.finish(result)
        });
    }
}
