//! The state that features share.

use std::collections::VecDeque;

use dungeon_content::{Content, Name, Stored};
use dungeon_slots::{Handed, Location};
use dungeon_stage::{Gpu, Speaker, Textures};

use super::account::Account;
use super::controls::Typing;
use super::dialogs::{Dialog, Dialogs, Question};
use super::jobs::{Jobs, Wait};
use super::message::Message;
use super::open_game::{OpenGame, game_name_of};
use super::preferences::Preferences;
use super::selection::Selection;
use crate::widgets::Toasts;

/// The open game, and the services that act on it. It holds no feature, and reaches one only by a [`Message`].
pub(crate) struct Session {
    pub(crate) account: Account,
    pub(crate) game: OpenGame,
    pub(crate) news: super::News,
    pub(crate) selection: Selection,
    pub(crate) brushes: super::Brushes,
    pub(crate) preferences: Preferences,
    pub(crate) dialogs: Dialogs,
    pub(crate) toasts: Toasts,
    pub(crate) typing: Typing,
    /// Runs whatever waits for the disk, in order.
    pub(crate) jobs: Jobs,
    /// Looks for the game's problems, and stores the preferences.
    pub(crate) checks: Jobs,
    /// Fetches what panels and dialogs ask the store for.
    pub(crate) loads: Jobs,
    /// The latest run of the solver on the open game. The publishing review shares it.
    pub(crate) solving: Option<std::sync::Arc<super::Solving>>,
    pub(crate) speaker: Speaker,
    pub(crate) textures: Textures,
    pub(crate) gpu: Gpu,
    pub(crate) context: egui::Context,
    /// Why the editor before this one ended, for the question about its edits.
    pub(crate) restart_cause: Option<String>,
    /// Whether unsaved work has been dealt with, so that the window may close.
    pub(crate) may_close: bool,
    messages: VecDeque<Message>,
}

impl Session {
    pub(crate) fn new(
        context: &egui::Context,
        gpu: Gpu,
        account: Account,
        preferences: Preferences,
        game: OpenGame,
    ) -> Self {
        Self {
            account,
            selection: Selection::starting(game.document.content()),
            game,
            news: Default::default(),
            brushes: Default::default(),
            preferences,
            dialogs: Dialogs::default(),
            toasts: Toasts::default(),
            typing: Typing::default(),
            jobs: Jobs::new(context),
            checks: Jobs::new(context),
            loads: Jobs::new(context),
            speaker: Speaker::default(),
            textures: Textures::default(),
            gpu,
            context: context.clone(),
            solving: None,
            restart_cause: None,
            may_close: false,
            messages: VecDeque::new(),
        }
    }

    /// The document as it is now, saved or not.
    pub(crate) fn content(&self) -> &Content {
        self.game.document.content()
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        self.game.document.is_unsaved() || self.typing.field().is_some()
    }

    pub(crate) fn slot(&self) -> Option<&Name> {
        if let Location::Slot(slot) = &self.game.location {
            Some(slot)
        } else {
            None
        }
    }

    /// What messages call the open game.
    pub(crate) fn game_name(&self) -> String {
        match &self.game.handed {
            Some(Handed::Shared(shared)) => format!("{}'s {}", shared.owner, shared.slot),
            Some(handed) => handed.to_string(),
            None => game_name_of(&self.game.location),
        }
    }

    pub(crate) fn ask(&mut self, question: Question) {
        self.dialogs.open(Box::new(question));
    }

    pub(crate) fn open(&mut self, dialog: impl Dialog + 'static) {
        self.dialogs.open(Box::new(dialog));
    }

    pub(crate) fn send(&mut self, message: impl Into<Message>) {
        self.messages.push_back(message.into());
    }

    pub(crate) fn next_message(&mut self) -> Option<Message> {
        self.messages.pop_front()
    }

    /// Replaces the open game. Whatever is unsaved in it is given up.
    pub(crate) fn show_game(&mut self, location: Location, stored: Stored) {
        self.speaker.stop();
        self.selection = Selection::starting(stored.content());
        self.game = OpenGame::new(location, stored);
        self.remember_slot();
        self.send(Message::GameOpened);
    }
    pub(crate) fn check_in_background(&mut self) {
        let count = Some(self.game.document.change_count());
        if self.game.checked == count
            || self.game.document.is_in_gesture()
            || !self.checks.is_idle()
        {
            return;
        }
        self.game.checked = count;
        let (stored, content) = (self.game.stored.clone(), self.content().clone());
        self.checks.start(
            Wait::Background,
            move || stored.problems(&content),
            |session, problems| session.game.problems = problems,
        );
    }
}
