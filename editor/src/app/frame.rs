//! What one frame of the window does, in order.

use dungeon_content::assets::Asset;
use dungeon_stage::Stage;
use egui::{CentralPanel, Ui, ViewportCommand};

use super::Editor;
use super::bars::Bars;
use super::dock::dock_ui;
use crate::exchange::ImportDialog;
use crate::files::has_extension;
use crate::pickers::add_asset;
use crate::sounds::{AddSoundDialog, add_sound, stop_if_gone};
use crate::theme::tokens;
use crate::workbench::{Command, Jobs, Pane, PendingPick, Request, Then, Tool, Workbench};

impl Editor {
    fn frame_ui(&mut self, ui: &mut Ui) {
        self.session.apply_theme();
        // During Play the stage sees to this.
        if !self.features.playtest.is_playing() {
            dungeon_stage::use_fonts_of(&self.session.context, self.content());
        }
        self.finish_jobs();
        self.intercept_close();
        if self.features.playtest.stage().is_some_and(Stage::has_quit) {
            self.features.playtest.stop_playing(&mut self.session);
        }
        let mut from_keys = Vec::new();
        self.take_keys(&mut from_keys);
        self.fit_selection_to_view(ui);

        let bars = Bars::new(&self.session, self.features.playtest.is_playing());
        let mut requests = self.window_ui(ui, &bars);

        // Keys come after the panels' requests, so that a key never lands between two parts of one drag.
        requests.append(&mut from_keys);
        let had_dialog = self.session.dialogs.is_any_open();
        self.apply_all(requests);
        if self.session.dialogs.is_any_open() && !had_dialog {
            self.session.toasts.clear();
        }
        self.take_dropped_files();
        stop_if_gone(&mut self.session);
        self.session.toasts.show(ui);
        self.update_background_work();
        self.update_title(&bars.title());
        self.was_in_field = self.session.context.text_edit_focused();
    }

    fn finish_jobs(&mut self) {
        while let Some(then) = self.next_finished_job() {
            then(&mut self.session);
            self.deliver_messages();
        }
    }

    fn next_finished_job(&mut self) -> Option<Then> {
        let Self {
            session, features, ..
        } = self;
        let queues = [
            &mut session.jobs,
            &mut session.checks,
            &mut features.playtest.jobs,
            &mut session.loads,
            &mut features.autosave.jobs,
        ];
        queues.into_iter().find_map(Jobs::next_finished)
    }

    /// Lets go of whatever belongs to a panel that is no longer in view or in use.
    fn fit_selection_to_view(&mut self, ui: &Ui) {
        self.session.follow_rules();
        let (selection, layout) = (
            &mut self.session.selection,
            &self.session.preferences.layout,
        );
        let is_pressed = ui.input(|input| input.pointer.any_pressed());
        let mut inspected = selection.subjects();
        if layout.is_shown(Pane::Rules) {
            inspected.push(selection.rules.owner.clone());
        }
        selection
            .block
            .take_if(|block| is_pressed || !inspected.contains(&block.subject));
        if !layout.is_shown(Pane::Terrains) {
            selection
                .pending_pick
                .take_if(|pick| matches!(pick, PendingPick::TerrainTile(..)));
        }
        if selection.tool != Tool::Door {
            selection
                .pending_pick
                .take_if(|pick| matches!(pick, PendingPick::DoorExit(..)));
        }
        if let Some(canvas) = layout.only_canvas() {
            selection.canvas = canvas;
        }
    }

    /// Draws the bars, the panels and the topmost dialog. Gives what they asked for.
    fn window_ui(&mut self, ui: &mut Ui, bars: &Bars) -> Vec<Request> {
        self.session.update_brushes();
        let commands = self.commands();
        let shown_panes = self.session.preferences.layout.shown_panes();
        let previous_status = std::mem::take(&mut self.status);
        let Self {
            session,
            features,
            status,
            ..
        } = self;
        let mut requests = Vec::new();
        let mut bench = Workbench {
            content: session.game.document.content(),
            document: &session.game.document,
            speaker: &mut session.speaker,
            problems: &session.game.problems,
            account: &session.account,
            news: &session.news,
            commands: &commands,
            shown_panes: &shown_panes,
            keymap: &session.preferences.keys,
            brushes: &session.brushes,
            selection: &mut session.selection,
            typing: &mut session.typing,
            textures: &mut session.textures,
            gpu: &mut session.gpu,
            requests: &mut requests,
            status,
        };
        bars.top_ui(ui, &mut bench, &session.account);
        bars.status_ui(ui, &previous_status);
        CentralPanel::no_frame().show(ui, |ui| {
            if features.playtest.is_enlarged() {
                features.pane_ui(Pane::Map, ui, &mut bench);
            } else {
                dock_ui(&mut session.preferences.layout, ui, features, &mut bench);
            }
        });
        if !session.jobs.block_ui(ui, session.account.store.as_ref()) {
            session.dialogs.show(ui, &mut bench);
        }
        if self.status != previous_status {
            ui.request_repaint();
        }
        requests
    }

    fn take_dropped_files(&mut self) {
        let session = &mut self.session;
        let dropped: Vec<_> = session.context.input(|input| {
            input
                .raw
                .dropped_files
                .iter()
                .map(|file| file.path().to_owned())
                .collect()
        });
        let (sounds, others): (Vec<_>, Vec<_>) = dropped
            .into_iter()
            .partition(|path| has_extension(path, &AddSoundDialog::EXTENSIONS));
        for path in sounds {
            add_sound(session, path);
        }
        let (fonts, others): (Vec<_>, Vec<_>) =
            (others.into_iter()).partition(|path| has_extension(path, Asset::Font.extensions()));
        for path in fonts {
            add_asset(session, Asset::Font, path, None);
        }
        if !others.is_empty() {
            session.open(ImportDialog::new(others));
            session.context.request_repaint();
        }
    }

    /// Lets each feature catch up with what this frame did to the document.
    fn update_background_work(&mut self) {
        let Self {
            session, features, ..
        } = self;
        features.playtest.sync_with_document(session);
        session.check_in_background();
        features.playtest.test_in_background(session);
        features.playtest.trace_reports(session);
        features.autosave.update(session);
        features.watcher.watch_files(session);
        features.news.follow(session);
        // Stop puts the layout back, so the one that Play uses is not stored.
        if !features.playtest.is_playing() {
            session.store_preferences();
        }
        self.deliver_messages();
    }

    fn intercept_close(&mut self) {
        let is_asked = self
            .session
            .context
            .input(|input| input.viewport().close_requested());
        if is_asked
            && !self.session.may_close
            && (self.is_unsaved() || !self.session.jobs.is_idle())
        {
            self.session
                .context
                .send_viewport_cmd(ViewportCommand::CancelClose);
            self.apply_all(vec![Request::Command(Command::Quit)]);
        }
    }

    fn update_title(&mut self, title: &str) {
        if self.title != title {
            title.clone_into(&mut self.title);
            self.session
                .context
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
        self.session.account.store.stop_waiting();
    }

    /// The gaps between panels. Clearing to it is far cheaper than painting it, on a software adapter.
    fn clear_color(&self, _visuals: &egui::Visuals) -> [f32; 4] {
        tokens(&self.session.context)
            .frame
            .to_normalized_gamma_f32()
    }

    /// Runs while the window is minimised too, when a request to close it must still be caught.
    fn logic(&mut self, context: &egui::Context, _frame: &mut eframe::Frame) {
        self.features.autosave.update(&self.session);
        let is_asked_unseen = context.input(|input| {
            input.viewport().close_requested() && input.viewport().visible() == Some(false)
        });
        if is_asked_unseen && self.is_unsaved() && !self.session.may_close {
            context.send_viewport_cmd(ViewportCommand::Minimized(false));
            self.intercept_close();
        }
    }
}
