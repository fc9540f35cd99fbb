//! Dialogs take over the window until they are answered. Esc closes any of them.

mod prompt;
mod question;
mod uses;

use egui::{Id, Modal, Ui};

pub(crate) use prompt::{Prompt, free_name};
pub(crate) use question::Question;
pub(crate) use uses::UsesDialog;

use super::Workbench;
use crate::theme::GRID;
use crate::widgets::growth;

pub(crate) trait Dialog {
    fn title(&self) -> &str;

    /// In a large window it has more.
    fn width(&self) -> f32 {
        100.0 * GRID
    }

    /// Calls `ui.close()` when it is done.
    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>);
}

/// The dialogs that are open, the topmost last.
#[derive(Default)]
pub(crate) struct Dialogs {
    open: Vec<(Id, Box<dyn Dialog>)>,
    opened: u64,
}

impl Dialogs {
    pub(crate) fn open(&mut self, dialog: Box<dyn Dialog>) {
        self.opened += 1;
        self.open
            .push((Id::unique(("dialog", self.opened)), dialog));
    }

    pub(crate) fn is_any_open(&self) -> bool {
        !self.open.is_empty()
    }

    /// Shows the topmost. Those below it wait unseen.
    pub(crate) fn show(&mut self, context: &egui::Context, bench: &mut Workbench<'_>) {
        let Some((id, dialog)) = self.open.last_mut() else {
            return;
        };
        let frame = egui::Frame::window(&context.global_style());
        let response = Modal::new(*id).frame(frame).show(context, |ui| {
            ui.set_width(
                (dialog.width() * growth(context))
                    .round()
                    .min(context.content_rect().width() - 16.0 * GRID),
            );
            ui.spacing_mut().item_spacing.y = 2.0 * GRID;
            ui.heading(dialog.title());
            dialog.ui(ui, bench);
        });
        if response.should_close() {
            self.open.pop();
            context.request_repaint();
        }
    }
}
