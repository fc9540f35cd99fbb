//! Reporting a problem from Play, and opening a report that came as a file.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use dungeon_sim::{BugReport, Timeline};
use dungeon_slots::{GameSource, Location, Manifest, Store, StoreError};
use egui::{Key, KeyboardShortcut, Modifiers, Ui};

use super::playing::Playing;
use crate::files::{read_file, write_file};
use crate::theme::GRID;
use crate::widgets::{
    PathInput, TEXT_MARGIN, buttons_ui, confirm_ui, multiline, primary_button, takes_enter,
    text_edit_ui,
};
use crate::workbench::{
    Dialog, Message, PlayMessage, Question, ReportSource, Session, Wait, Workbench,
};

#[derive(Clone)]
pub(super) struct ReportDialog {
    timeline: Arc<Timeline>,
    note: String,
    /// Where it can be sent, if anywhere.
    source: Option<GameSource>,
    /// The version that is being played, unless that is the open game as it is now.
    version: Option<String>,
}

impl ReportDialog {
    pub(super) fn new(session: &Session, playing: &Playing) -> Self {
        // Unsaved edits can be kept as a version only in a slot.
        let own = Some(session.game.source())
            .filter(|_| session.slot().is_some() || !session.is_unsaved());
        let source = playing
            .visited
            .as_ref()
            .map_or(own, |visited| visited.source.clone());
        Self {
            timeline: playing.stage.timeline().clone().into(),
            note: String::new(),
            source: source.filter(GameSource::takes_reports),
            version: playing
                .visited
                .as_ref()
                .map(|visited| visited.version.clone()),
        }
    }

    /// Makes the report, and sends it on `source`. Without one it is saved as a file.
    fn finish(self, session: &mut Session, source: Option<GameSource>) {
        let (store, location) = (session.account.store.clone(), session.game.location.clone());
        let (stored, content) = (session.game.stored.clone(), session.content().clone());
        let form = self.clone();
        let work = move || {
            let edited = form.version.is_none().then(|| stored.write(&content));
            let own_version = edited
                .as_ref()
                .map(|game| Manifest::of(game.files()).hash().to_string());
            let report = BugReport::of(
                &form.timeline,
                &form.version.or(own_version).unwrap_or_default(),
                &form.note,
            )?;
            if let Some(edited) = edited {
                if !report.replay(&content, &mut || true)?.is_as_reported {
                    let cause = "the level was edited during this run. Shift+F6 replays the run on the level as it is; report it after that";
                    return Err(StoreError::Refused(cause.to_owned()));
                }
                if edited.files() != stored.files() && matches!(location, Location::Slot(_)) {
                    let kept = location.set_aside(store.as_ref(), edited.files());
                    // A file is the way out when the server is out of reach.
                    if source.is_some() {
                        kept?;
                    }
                }
            }
            send(store.as_ref(), source.as_ref(), &report)
        };
        session
            .jobs
            .start(Wait::Blocking("Reporting…"), work, |session, result| {
                session.send(Message::HistoryChanged);
                match result {
                    Ok(Delivery::Sent(words)) => {
                        session.toasts.notice(format!("{words}. F9 plays on"))
                    }
                    Ok(Delivery::Saved(path)) => {
                        let text = format!(
                            "Give this file to the game's designers:\n{}",
                            path.display()
                        );
                        session
                            .ask(Question::new("The report is saved", text).closing_with("Close"));
                    }
                    Err(error) => {
                        // It is under the failure, with its note.
                        session.open(self);
                        session.send(Message::StoreFailed {
                            title: "The report was not sent",
                            error,
                            advice: "",
                        });
                    }
                }
            });
    }
}

enum Delivery {
    Sent(String),
    Saved(PathBuf),
}

fn send(
    store: &dyn Store,
    source: Option<&GameSource>,
    report: &BugReport,
) -> Result<Delivery, StoreError> {
    match source {
        Some(game) => Ok(Delivery::Sent(format!(
            "Sent report {}",
            store.team()?.send_report(game, report)?
        ))),
        None => save(store, report),
    }
}

fn save(store: &dyn Store, report: &BugReport) -> Result<Delivery, StoreError> {
    let folder = store.home().path().join("reports");
    let mut paths = (1..).map(|number| folder.join(format!("report-{number}.json")));
    let path = paths.find(|path| !path.exists()).unwrap_or_default();
    let written = std::fs::create_dir_all(&folder)
        .map_err(anyhow::Error::from)
        .and_then(|()| write_file(&path, report.to_json().as_bytes()));
    written
        .map(|()| Delivery::Saved(path))
        .map_err(|cause| StoreError::Refused(format!("{cause:#}")))
}

impl Dialog for ReportDialog {
    fn title(&self) -> &str {
        "Report a problem"
    }

    fn width(&self) -> f32 {
        120.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let is_entered = !ui.input(|input| input.modifiers.shift) && takes_enter(ui);
        let note = multiline(&mut self.note)
            .hint_text("What happened, and what should have?")
            .char_limit(BugReport::LONGEST_NOTE)
            .return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter))
            .margin(TEXT_MARGIN)
            .desired_width(f32::INFINITY);
        let note = egui::ScrollArea::vertical()
            .max_height(40.0 * GRID)
            .show(ui, |ui| text_edit_ui(ui, note))
            .inner;
        if ui.memory(|memory| memory.focused().is_none()) {
            note.request_focus();
        }
        note.accessible_name("What happened");
        ui.weak(BugReport::WHAT_IT_HOLDS);
        let readers = match &self.source {
            Some(GameSource::At(Location::Slot(_))) => "Send puts it in your own Reports panel.",
            Some(_) => "Send gives it to the game's designers, under your name.",
            None => "No store has this very game, so the report is a file.",
        };
        ui.weak(readers);
        buttons_ui(ui, |ui| {
            let label = if self.source.is_some() {
                "Send"
            } else {
                "Save as a file"
            };
            let is_sent = primary_button(ui, None, label).clicked() || is_entered;
            let is_saved = self.source.is_some() && ui.button("Save as a file").clicked();
            if is_sent || is_saved {
                let form = self.clone();
                let source = self.source.clone().filter(|_| !is_saved);
                bench.later(move |session| form.finish(session, source));
            }
            if ui.button("Cancel").clicked() || is_sent || is_saved {
                ui.close();
            }
        });
    }
}

pub(crate) struct OpenReportDialog {
    path: PathInput,
}

impl Default for OpenReportDialog {
    fn default() -> Self {
        Self {
            path: PathInput::new(""),
        }
    }
}

impl Dialog for OpenReportDialog {
    fn title(&self) -> &str {
        "Open a report's file"
    }

    fn width(&self) -> f32 {
        130.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        ui.weak("A tester who has no server saves a report as a file, and gives it to you.");
        self.path.ui(ui, |dialog| {
            dialog.add_filter("Reports", &["json"]).pick_file()
        });
        let path = self.path.path();
        if confirm_ui(ui, "Open", path.is_some())
            && let Some(path) = path
        {
            bench.later(|session| open_file(session, path));
        }
    }
}

fn open_file(session: &mut Session, path: PathBuf) {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let work = move || {
        BugReport::from_bytes(&read_file(&path)?)
            .with_context(|| format!("{} cannot be opened", path.display()))
    };
    session.jobs.start(
        Wait::Cancellable("Reading the report…"),
        work,
        |session, report| match report {
            Ok(report) => session.send(PlayMessage::OpenReport {
                source: ReportSource::Read(name, report.into()),
                is_on_own_version: true,
            }),
            Err(cause) => session.ask(Question::failure(
                "The report did not open",
                &format!("{cause:#}"),
                "",
            )),
        },
    );
}
