//! Export the game: for which platform and to where, and then its progress and its result.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use dungeon_content::property::game;
use dungeon_content::{Content, Name, Stored};
use dungeon_slots::StoreError;
use dungeon_slots::ship::{Platform, Players, ShipError, Shipment, Step, is_zip};
use egui::{ProgressBar, ScrollArea, Ui};
use egui_material_icons::icons::{ICON_CHECK_CIRCLE, ICON_ERROR, ICON_INFO, ICON_WARNING};

use super::player_build::PlayerBuild;
use super::published::{place_ui, show_folder_ui};
use crate::theme::{GRID, tokens};
use crate::widgets::{
    PathInput, buttons_ui, counted, error_ui, line_ui, primary_button, takes_enter,
};
use crate::workbench::{Dialog, Message, Session, Workbench};

const MOST_LISTED: usize = 100;

pub(crate) struct ExportGameDialog {
    saved: Arc<Stored>,
    /// The game as it is in the window, saved or not.
    content: Content,
    players: Players,
    platform: Platform,
    path: PathInput,
    build: PlayerBuild,
    /// The errors and the failing playtests that stopped the last try.
    objections: Vec<String>,
    allow_problems: bool,
    failure: Option<String>,
    phase: Phase,
}

enum Phase {
    Choosing,
    /// If the receiver is dropped before the game is packed, nothing is written.
    Working(Step, Receiver<Update>),
    Done(Arc<Shipment>, PathBuf),
}

enum Update {
    Step(Step),
    Ended(Result<Shipment, ShipError>, PathBuf),
}

fn platform_label(platform: Platform) -> (&'static str, &'static str) {
    match platform {
        Platform::Web => ("Web", "for itch.io or any web host; it plays on phones too"),
        Platform::Windows => ("Windows", "one program, for a double click"),
        Platform::MacOs => ("macOS", "an app (untested)"),
        other => (other.title(), "one program"),
    }
}

impl ExportGameDialog {
    pub(crate) fn new(saved: Arc<Stored>, content: Content, players: Players) -> Self {
        let mut dialog = Self {
            saved,
            content,
            players,
            platform: Platform::Web,
            path: PathInput::new(""),
            build: PlayerBuild::default(),
            objections: Vec::new(),
            allow_problems: false,
            failure: None,
            phase: Phase::Choosing,
        };
        dialog.path.set(
            &std::env::home_dir()
                .unwrap_or_default()
                .join(dialog.file_name(Platform::Web)),
        );
        dialog
    }

    fn file_name(&self, platform: Platform) -> String {
        format!("{}-{platform}.zip", Name::nearest(&self.content.title()))
    }

    fn choices_ui(&mut self, ui: &mut Ui) {
        let before = self.platform;
        ui.add_enabled_ui(!self.build.is_running(), |ui| {
            egui::Grid::new("platforms")
                .spacing([4.0 * GRID, GRID])
                .show(ui, |ui| {
                    for platform in Platform::ALL {
                        let (label, detail) = platform_label(platform);
                        ui.radio_value(&mut self.platform, platform, label);
                        ui.weak(detail);
                        ui.end_row();
                    }
                });
        });
        let name = self.file_name(self.platform);
        if let Some(offered) = self
            .path
            .path()
            .filter(|path| before != self.platform && path.ends_with(self.file_name(before)))
        {
            self.path.set(&offered.with_file_name(&name));
        }
        self.path
            .ui(ui, move |dialog| dialog.set_file_name(name).save_file());
        let path = self.path.path();
        match &path {
            Some(path) if path.exists() => ui.colored_label(
                tokens(ui).accent_text,
                "It is there already, and an earlier export in it will be replaced.",
            ),
            Some(path) if is_zip(path) => ui.weak("A zip. Leave off .zip to get a folder."),
            _ => ui.weak("A folder. End the name in .zip to get a zip."),
        };
        if self.content.settings().get(&game::ID).is_empty() {
            let text = "Players' saves are kept under the Title. Give the game an Id, in Game settings, and it can be renamed later.";
            line_ui(
                ui,
                ICON_INFO,
                tokens(ui).quiet,
                egui::RichText::new(text).weak(),
            );
        }
        let has_player = self.build.ui(ui, &self.players, self.platform);
        self.objections_ui(ui);
        if let Some(failure) = &self.failure {
            error_ui(ui, failure);
        }
        let path =
            path.filter(|_| has_player && (self.objections.is_empty() || self.allow_problems));
        buttons_ui(ui, |ui| {
            let is_clicked = ui
                .add_enabled_ui(path.is_some(), |ui| primary_button(ui, None, "Export"))
                .inner
                .clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            } else if let Some(path) = path.filter(|_| is_clicked || takes_enter(ui)) {
                self.start(path);
            }
        });
    }

    fn objections_ui(&mut self, ui: &mut Ui) {
        if self.objections.is_empty() {
            return;
        }
        ScrollArea::vertical()
            .max_height(36.0 * GRID)
            .auto_shrink([false, true])
            .show(ui, |ui| {
                for objection in self.objections.iter().take(MOST_LISTED) {
                    line_ui(ui, ICON_ERROR, tokens(ui).danger, objection);
                }
            });
        let text = format!(
            "It is broken on purpose: accept {}",
            counted(self.objections.len(), "failure")
        );
        ui.checkbox(&mut self.allow_problems, text)
            .accessible_name("Accept the problems");
    }

    fn start(&mut self, path: PathBuf) {
        let (saved, content, players) = (
            self.saved.clone(),
            self.content.clone(),
            self.players.clone(),
        );
        let (platform, allow_problems, (sender, receiver)) =
            (self.platform, self.allow_problems, channel());
        std::thread::spawn(move || {
            let report = |step| _ = sender.send(Update::Step(step));
            let made = Shipment::make(
                &saved.write(&content),
                platform,
                &players,
                allow_problems,
                &report,
            );
            if sender.send(Update::Step(Step::Writing(0.0))).is_ok() {
                let written =
                    made.and_then(|shipment| shipment.write(&path, &report).map(|()| shipment));
                let _ = sender.send(Update::Ended(written, path));
            }
        });
        self.failure = None;
        self.phase = Phase::Working(Step::default(), receiver);
    }

    fn take_updates(&mut self) {
        while let Phase::Working(step, receiver) = &mut self.phase {
            let failure = match receiver.try_recv() {
                Err(TryRecvError::Empty) => return,
                Ok(Update::Step(next)) => {
                    *step = next;
                    continue;
                }
                Ok(Update::Ended(Ok(shipment), path)) => {
                    self.phase = Phase::Done(shipment.into(), path);
                    return;
                }
                Ok(Update::Ended(Err(ShipError::Store(StoreError::Objections(objections))), _)) => {
                    self.objections = objections;
                    None
                }
                Ok(Update::Ended(Err(error), _)) => Some(error.to_string()),
                Err(TryRecvError::Disconnected) => {
                    Some("a fault in Dungeon stopped the export".to_owned())
                }
            };
            self.failure = failure;
            self.phase = Phase::Choosing;
        }
    }

    fn progress_ui(&mut self, ui: &mut Ui, step: Step) {
        ui.label(format!("{}…", step.text()));
        ui.add(
            ProgressBar::new(step.share())
                .desired_height(2.0 * GRID)
                .fill(tokens(ui).accent),
        )
        .accessible_name("Exporting");
        let may_cancel = !matches!(step, Step::Writing(_));
        if buttons_ui(ui, |ui| {
            ui.add_enabled(may_cancel, egui::Button::new("Cancel"))
                .clicked()
        }) {
            self.phase = Phase::Choosing;
        }
        ui.ctx().request_repaint_after_secs(0.05);
    }

    fn result_ui(
        &self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        shipment: &Arc<Shipment>,
        path: &Path,
    ) {
        let (title, megabytes) = (self.content.title(), shipment.byte_count() as f64 / 1e6);
        line_ui(
            ui,
            ICON_CHECK_CIRCLE,
            tokens(ui).good,
            format!(
                "{title} is exported for {}: {megabytes:.1} MB, unzipped.",
                self.platform.title()
            ),
        );
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        place_ui(ui, &path.display().to_string());
        for warning in &shipment.warnings {
            line_ui(ui, ICON_WARNING, tokens(ui).accent_text, warning);
        }
        buttons_ui(ui, |ui| {
            if primary_button(ui, None, "Close").clicked() || takes_enter(ui) {
                ui.close();
            }
            show_folder_ui(
                ui,
                bench,
                path.parent().filter(|_| is_zip(&path)).unwrap_or(&path),
            );
            if self.platform == Platform::Web && ui.button("Play in a browser").clicked() {
                bench.send(Message::PlayExportInBrowser(shipment.clone()));
            }
        });
    }
}

impl Dialog for ExportGameDialog {
    fn title(&self) -> &str {
        "Export the game"
    }

    fn width(&self) -> f32 {
        130.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        self.take_updates();
        match &self.phase {
            Phase::Choosing => self.choices_ui(ui),
            &Phase::Working(step, _) => self.progress_ui(ui, step),
            Phase::Done(shipment, path) => self.result_ui(ui, bench, shipment, path),
        }
    }
}

pub(crate) fn prompt_export_game(session: &mut Session) {
    let players = Players::new(session.account.store.home());
    session.open(ExportGameDialog::new(
        session.game.stored.clone(),
        session.content().clone(),
        players,
    ));
}
