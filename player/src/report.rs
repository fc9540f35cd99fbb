//! The form in which a tester reports a problem from a window. A page has its own, in `page.js`.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use dungeon_sim::{BugReport, Mode};
use dungeon_stage::Stage;
use eframe::egui::{
    self, Align2, Color32, Id, Key, KeyboardShortcut, Modal, Modifiers, RichText, TextEdit, Ui,
};

const KEY: Key = Key::F4;
/// The colours of the game's own panels.
const PANEL: Color32 = Color32::from_rgb(0x17, 0x16, 0x2b);
const EDGE: Color32 = Color32::from_rgb(0x4a, 0x52, 0x7a);
const CREAM: Color32 = Color32::from_rgb(0xf2, 0xec, 0xd8);
const QUIET: Color32 = Color32::from_rgb(0xa4, 0xac, 0xc8);
const AMBER: Color32 = Color32::from_rgb(0xff, 0xc4, 0x5e);
const CORAL: Color32 = Color32::from_rgb(0xff, 0x8a, 0x7a);

/// Words for the tester, of what was done or why it was not.
type Outcome = Result<String, String>;

/// Where a game's reports go.
pub struct Reporter {
    /// Gives the hash of the game's manifest. That may read every sound, so it is asked only for a report.
    pub version: Box<dyn Fn() -> String>,
    /// Where reports are saved as files.
    pub folder: PathBuf,
    pub recipient: Option<Recipient>,
    /// Whether the title and the pause card name the key. A game that is given to the public does not.
    pub shows_key: bool,
}

pub struct Recipient {
    /// Says who will get the report, and under whose name.
    pub words: String,
    /// It runs on a thread of its own.
    pub send: Arc<dyn Fn(&BugReport) -> Outcome + Send + Sync>,
}

#[derive(Default)]
pub(crate) struct ReportForm {
    note: String,
    is_open: bool,
    sending: Option<Receiver<Outcome>>,
    outcome: Option<Outcome>,
}

impl Reporter {
    fn save(&self, report: &BugReport) -> Outcome {
        let paths = (1..).map(|number| self.folder.join(format!("report-{number}.json")));
        let path = paths
            .into_iter()
            .find(|path| !path.exists())
            .unwrap_or_default();
        std::fs::create_dir_all(&self.folder)
            .and_then(|()| std::fs::write(&path, report.to_json()))
            .map(|()| {
                format!(
                    "It is saved. Give this file to the game's makers:\n{}",
                    path.display()
                )
            })
            .map_err(|cause| format!("could not write {}: {cause}", path.display()))
    }
}

impl ReportForm {
    pub(crate) fn is_open(&self) -> bool {
        self.is_open
    }

    /// Call it after the stage has taken its keys. Time stands still while the form is open.
    pub(crate) fn ui(&mut self, ui: &mut Ui, stage: &mut Stage, reporter: &Reporter) {
        let is_at_rest = matches!(stage.game().mode(), Mode::Title | Mode::Paused);
        if !self.is_open {
            let is_clicked = reporter.shows_key && is_at_rest && key_button_ui(ui);
            self.is_open =
                is_clicked || ui.input_mut(|input| input.consume_key(Modifiers::NONE, KEY));
        }
        if self.is_open {
            let frame = egui::Frame::new()
                .fill(PANEL)
                .stroke((1.0, EDGE))
                .corner_radius(12)
                .inner_margin(20);
            let shown = Modal::new(Id::unique("report"))
                .frame(frame)
                .show(ui, |ui| {
                    set_style(ui);
                    ui.set_width(480_f32.min(ui.content_rect().width() - 56.0));
                    self.form_ui(ui, stage, reporter);
                });
            if shown.should_close() {
                self.is_open = false;
                // A note that went nowhere is kept for the next time.
                if let Some(Ok(_)) = self.outcome.take() {
                    self.note.clear();
                }
                ui.request_repaint();
            }
        }
        stage.set_frozen(self.is_open);
    }

    fn form_ui(&mut self, ui: &mut Ui, stage: &Stage, reporter: &Reporter) {
        if let Some(answer) = self.sending.as_ref().map(Receiver::try_recv)
            && answer != Err(TryRecvError::Empty)
        {
            self.sending = None;
            self.outcome = answer.ok();
        }
        ui.label(
            RichText::new("Report a problem")
                .font(dungeon_stage::bold(22.0))
                .color(AMBER),
        );
        let is_entered = ui.input_mut(|input| {
            !input.modifiers.shift && input.consume_key(Modifiers::NONE, Key::Enter)
        });
        if let Some(Ok(done)) = &self.outcome {
            ui.add(egui::Label::new(done).selectable(true).wrap());
            if ui.button("Back to the game").clicked() || is_entered {
                ui.close();
            }
            return;
        }
        let note = TextEdit::multiline(&mut self.note)
            .hint_text("What happened, and what should have?")
            .char_limit(BugReport::LONGEST_NOTE)
            .return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter))
            .margin(8)
            .desired_width(f32::INFINITY);
        let note = egui::ScrollArea::vertical()
            .max_height(160.0)
            .show(ui, |ui| ui.add(note))
            .inner;
        if ui.memory(|memory| memory.focused().is_none()) {
            note.request_focus();
        }
        let recipient = reporter.recipient.as_ref();
        let holds = format!(
            "{} {}",
            BugReport::WHAT_IT_HOLDS,
            recipient.map_or("", |recipient| &recipient.words)
        );
        ui.label(RichText::new(holds).size(13.0).color(QUIET));
        if let Some(Err(cause)) = &self.outcome {
            ui.colored_label(CORAL, format!("It was not sent: {cause}."));
        }
        let report = || {
            BugReport::of(stage.timeline(), &(reporter.version)(), &self.note)
                .map_err(|cause| cause.to_string())
        };
        ui.horizontal(|ui| {
            if self.sending.is_some() {
                ui.spinner();
                ui.label("Sending…");
            } else if let Some(recipient) = recipient
                && (ui.button(RichText::new("Send").color(AMBER)).clicked() || is_entered)
            {
                let (report, send, window) = (report(), recipient.send.clone(), ui.ctx().clone());
                let (sender, receiver) = channel();
                self.sending = Some(receiver);
                std::thread::spawn(move || {
                    let _ = sender.send(report.and_then(|report| send(&report)));
                    window.request_repaint();
                });
            } else if ui.button("Save as a file").clicked() || is_entered {
                self.outcome = Some(report().and_then(|report| reporter.save(&report)));
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
    }
}

fn set_style(ui: &mut Ui) {
    let style = ui.style_mut();
    style.visuals = egui::Visuals::dark();
    style.visuals.override_text_color = Some(CREAM);
    style.visuals.selection.stroke.color = AMBER;
    style.override_font_id = Some(egui::FontId::proportional(16.0));
    style.spacing.item_spacing = egui::vec2(10.0, 12.0);
    style.spacing.button_padding = egui::vec2(14.0, 7.0);
    let widgets = &mut style.visuals.widgets;
    for (look, edge) in [
        (&mut widgets.inactive, EDGE),
        (&mut widgets.hovered, AMBER),
        (&mut widgets.active, AMBER),
    ] {
        look.weak_bg_fill = PANEL;
        look.bg_stroke = (1.0, edge).into();
        look.corner_radius = 10.into();
    }
}

fn key_button_ui(ui: &Ui) -> bool {
    // In a narrow view, the top line is full of the HUD's plates.
    let view = ui.content_rect();
    let top = if view.aspect_ratio() < 1.5 {
        view.size().min_elem() / 11.0
    } else {
        12.0
    };
    let area = egui::Area::new(Id::unique("report key")).anchor(Align2::CENTER_TOP, [0.0, top]);
    let button = |ui: &mut Ui| {
        set_style(ui);
        let text = RichText::new(format!("Report a problem ({})", KEY.name()))
            .size(13.0)
            .color(QUIET);
        ui.add(egui::Button::new(text).sense(egui::Sense::CLICK))
            .clicked()
    };
    area.show(ui, button).inner
}
