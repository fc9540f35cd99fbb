//! The editor's window, and what one frame of it does.

mod applying;
mod bars;
mod browser;
mod clipboard;
mod commands;
mod dock;
mod editing;
mod exchange;
mod jobs;
mod launch;
mod outside;
mod play;
mod preferences;
mod proofs;
mod recovery;
mod reveal;
mod saving;
mod sign_in;
mod slots;
mod subjects;
mod tabs;
mod versions;
mod watcher;

use dungeon_content::{Content, Document, Position, Problem, Revision, Stored};
use dungeon_sim::Game;
use dungeon_slots::Location;
use dungeon_stage::{Gpu, Speaker, Textures};
use egui::{CentralPanel, ViewportCommand};

pub(crate) use commands::Commands;
pub(crate) use dock::Pane;
pub use launch::Launch;
pub(crate) use launch::open_window;
pub(crate) use play::{AskWhyTarget, ClickMode, Playing, ReplayStart};
pub(crate) use proofs::Proofs;
pub(crate) use versions::{GameSnapshot, describe_version, overtaken_warning};

use crate::canvas::Copied;
use crate::command::Command;
use crate::dialogs::Dialogs;
use crate::panels::Panels;
use crate::requests::{Request, Status, Workbench};
use crate::selection::{PendingPick, Selection};
use crate::theme::{self, tokens};
use crate::widgets::{Toasts, Typing};
use jobs::{Jobs, Wait};
use launch::Account;
use preferences::Preferences;

pub struct Editor {
    account: Account,
    game: OpenGame,
    selection: Selection,
    panels: Panels,
    preferences: Preferences,
    playing: Option<Playing>,
    proofs: Proofs,
    dialogs: Dialogs,
    toasts: Toasts,
    typing: Typing,
    /// Whether a text field had the keyboard as the last frame ended. Esc takes that away before the next begins.
    was_in_field: bool,
    status: Status,
    /// Whatever waits for the disk, in order.
    jobs: Jobs,
    checks: Jobs,
    /// The playtests.
    playtest_jobs: Jobs,
    /// What panels and dialogs ask the store for.
    loads: Jobs,
    autosave: recovery::Autosave,
    watcher: watcher::Watcher,
    /// It outlives a change of slot, so that things can be pasted into another.
    clipboard: Option<Copied>,
    browser_servers: browser::BrowserServers,
    speaker: Speaker,
    textures: Textures,
    gpu: Gpu,
    context: egui::Context,
    title: String,
    may_close: bool,
}

struct OpenGame {
    location: Location,
    /// As it was last read or saved.
    stored: std::sync::Arc<Stored>,
    /// Saves since then that got no answer, and so may have arrived.
    unanswered: Vec<std::sync::Arc<Stored>>,
    document: Document,
    /// What was selected when the step after each revision was made, which is where undoing it goes back to.
    before_edits: std::collections::HashMap<Revision, Selection>,
    problems: Vec<Problem>,
    /// The document's change count when the last check started.
    checked: Option<u64>,
    /// The time of day of the last save.
    saved_at: Option<String>,
}

impl OpenGame {
    fn new(location: Location, stored: Stored) -> Self {
        Self {
            location,
            document: Document::new(stored.content().clone()),
            stored: stored.into(),
            unanswered: Vec::new(),
            before_edits: Default::default(),
            problems: Vec::new(),
            checked: None,
            saved_at: None,
        }
    }
}

impl Editor {
    /// Fails if the window has no wgpu device.
    pub fn new(
        creation: &eframe::CreationContext<'_>,
        launch: Launch,
    ) -> Result<Self, &'static str> {
        let context = creation.egui_ctx.clone();
        theme::install(&context);
        let Launch {
            account,
            preferences,
            location,
            stored,
            notice,
            refusal,
        } = launch;
        let mut editor = Self {
            account,
            selection: Selection::starting(stored.content()),
            game: OpenGame::new(location, stored),
            panels: Panels::default(),
            preferences,
            playing: None,
            proofs: Proofs::default(),
            playtest_jobs: Jobs::new(&context),
            dialogs: Dialogs::default(),
            toasts: Toasts::default(),
            typing: Typing::default(),
            was_in_field: false,
            status: Status::default(),
            jobs: Jobs::new(&context),
            checks: Jobs::new(&context),
            loads: Jobs::new(&context),
            autosave: recovery::Autosave::new(&context),
            watcher: watcher::Watcher::new(&context),
            clipboard: None,
            browser_servers: Default::default(),
            speaker: Speaker::default(),
            textures: Textures::default(),
            gpu: Gpu::new(
                creation
                    .wgpu_render_state
                    .as_ref()
                    .ok_or("the window has no wgpu device")?,
            ),
            context,
            title: String::new(),
            may_close: false,
        };
        editor.remember_slot();
        if let Some(notice) = notice {
            editor.toasts.refusal(notice);
        }
        match refusal {
            Some(error) => editor.explain_missing_server(&error),
            None => editor.offer_abandoned_edits(true),
        }
        if editor.may_migrate() {
            editor.offer_migration();
        }
        Ok(editor)
    }

    /// The document as it is now, saved or not.
    pub fn content(&self) -> &Content {
        self.game.document.content()
    }

    pub fn location(&self) -> &Location {
        &self.game.location
    }

    pub fn is_unsaved(&self) -> bool {
        self.game.document.is_unsaved() || self.typing.field().is_some()
    }

    /// The labels of the undo steps that are done, the oldest first.
    pub fn undo_steps(&self) -> Vec<&str> {
        self.game
            .document
            .steps()
            .take(self.game.document.position())
            .collect()
    }

    /// Whether a save, a load or a check is still running.
    pub fn is_working(&self) -> bool {
        ![
            &self.jobs,
            &self.checks,
            &self.playtest_jobs,
            &self.loads,
            &self.autosave.jobs,
        ]
        .iter()
        .all(|jobs| jobs.is_idle())
    }

    /// Why things could not be done, for as long as the window says so.
    #[doc(hidden)]
    pub fn refusals(&self) -> Vec<&str> {
        self.toasts.refusals().collect()
    }

    /// The game, during Play.
    pub fn running_game(&self) -> Option<&Game> {
        self.playing.as_ref().map(|playing| playing.stage.game())
    }

    /// The run so far, during Play.
    pub fn timeline(&self) -> Option<&dungeon_sim::Timeline> {
        self.playing
            .as_ref()
            .map(|playing| playing.stage.timeline())
    }

    /// Where in the window a cell of the map, or a pixel of the image, was last drawn on the active canvas.
    pub fn canvas_rect(&self, at: Position) -> Option<egui::Rect> {
        self.panels.canvas(self.selection.canvas).rect_of(at)
    }

    fn frame_ui(&mut self, ui: &mut egui::Ui) {
        self.apply_theme();
        // During Play the stage sees to this.
        if self.playing.is_none() {
            dungeon_stage::use_fonts_of(&self.context, self.content());
        }
        self.finish_jobs();
        self.intercept_close();
        if self
            .playing
            .as_ref()
            .is_some_and(|playing| playing.stage.has_quit())
        {
            self.stop_playing();
        }
        let (mut requests, mut from_keys) = (Vec::new(), Vec::new());
        self.take_keys(&mut from_keys);
        let is_pressed = ui.input(|input| input.pointer.any_pressed());
        let inspected = self.selection.subjects();
        self.selection
            .block
            .take_if(|block| is_pressed || !inspected.contains(&block.subject));
        if !self.preferences.layout.is_shown(Pane::Terrains) {
            self.selection
                .pending_pick
                .take_if(|pending_pick| matches!(pending_pick, PendingPick::TerrainTile(..)));
        }
        self.selection.canvas = self
            .preferences
            .layout
            .only_canvas()
            .unwrap_or(self.selection.canvas);

        let (commands, bars) = (self.commands(), self.bars());
        let previous_status = std::mem::take(&mut self.status);
        let mut bench = Workbench {
            content: self.game.document.content(),
            document: &self.game.document,
            speaker: &mut self.speaker,
            problems: &self.game.problems,
            commands: &commands,
            selection: &mut self.selection,
            typing: &mut self.typing,
            textures: &mut self.textures,
            gpu: &mut self.gpu,
            requests: &mut requests,
            status: &mut self.status,
            playing: self.playing.as_mut(),
            proofs: &mut self.proofs,
        };
        bars.top_ui(ui, &mut bench, &self.account);
        bars.status_ui(ui, &previous_status);
        CentralPanel::no_frame().show(ui, |ui| {
            if bench
                .playing
                .as_ref()
                .is_some_and(|playing| playing.is_large)
            {
                return crate::canvas::play_ui(ui, &mut self.panels.map, &mut bench);
            }
            self.preferences.layout.ui(ui, &mut self.panels, &mut bench);
        });
        if !self.jobs.block_ui(ui, self.account.store.as_ref()) {
            self.dialogs.show(ui, &mut bench);
        }
        if self.status != previous_status {
            ui.request_repaint();
        }

        // After the panels', so that a key never lands between two parts of one drag.
        requests.append(&mut from_keys);
        let had_dialog = self.dialogs.is_any_open();
        self.apply_all(requests);
        if self.dialogs.is_any_open() && !had_dialog {
            self.toasts.clear();
        }
        self.take_dropped_files();
        self.toasts.show(ui);
        self.sync_with_document();
        self.check_in_background();
        self.test_in_background();
        self.autosave_if_due();
        self.watch_files();
        self.store_preferences();
        self.update_title(&bars.title());
        self.was_in_field = self.context.text_edit_focused();
    }

    fn finish_jobs(&mut self) {
        while let Some(then) = self
            .jobs
            .next_finished()
            .or_else(|| self.checks.next_finished())
            .or_else(|| self.playtest_jobs.next_finished())
            .or_else(|| self.loads.next_finished())
            .or_else(|| self.autosave.jobs.next_finished())
        {
            then(self);
        }
    }

    fn check_in_background(&mut self) {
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
            |editor, problems| editor.game.problems = problems,
        );
    }

    fn intercept_close(&mut self) {
        let is_asked = self
            .context
            .input(|input| input.viewport().close_requested());
        if is_asked && !self.may_close && (self.is_unsaved() || !self.jobs.is_idle()) {
            self.context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.apply_all(vec![Request::Command(Command::Quit)]);
        }
    }

    fn update_title(&mut self, title: &str) {
        if self.title != title {
            title.clone_into(&mut self.title);
            self.context
                .send_viewport_cmd(ViewportCommand::Title(self.title.clone()));
        }
    }
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut egui::Ui, _frame: &mut eframe::Frame) {
        self.frame_ui(ui);
    }

    /// What panels asked a silent server for must not keep the process alive. No save is under way by now.
    fn on_exit(&mut self) {
        self.account.store.stop_waiting();
    }

    /// The gaps between panels. Clearing to it is far cheaper than painting it, on a software adapter.
    fn clear_color(&self, _visuals: &egui::Visuals) -> [f32; 4] {
        tokens(&self.context).frame.to_normalized_gamma_f32()
    }

    /// Runs while the window is minimised too, when a request to close it must still be caught.
    fn logic(&mut self, context: &egui::Context, _frame: &mut eframe::Frame) {
        self.autosave_if_due();
        let is_asked_unseen = context.input(|input| {
            input.viewport().close_requested() && input.viewport().visible() == Some(false)
        });
        if is_asked_unseen && self.is_unsaved() && !self.may_close {
            context.send_viewport_cmd(ViewportCommand::Minimized(false));
            self.intercept_close();
        }
    }
}
