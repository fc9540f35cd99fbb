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
