//! Asks for a file: by a typed path, or the system's dialog.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use egui::{Align, Layout, Ui};
use egui_material_icons::icons::ICON_FOLDER_OPEN;

use super::buttons::labelled_button;
use super::dialog::NameInput;
use crate::theme;

pub(crate) struct PathInput {
    field: NameInput,
    browsing: Option<Receiver<Option<PathBuf>>>,
    /// With no desktop portal, the system's dialog ends at once, just as if it had been cancelled.
    came_back_empty: bool,
}

impl PathInput {
    pub(crate) fn new(text: &str) -> Self {
        Self::labelled("Path of the file", text)
    }

    pub(crate) fn labelled(label: &'static str, text: &str) -> Self {
        Self {
            field: NameInput::labelled(label, text),
            browsing: None,
            came_back_empty: false,
        }
    }

    pub(crate) fn path(&self) -> Option<PathBuf> {
        let typed = self.field.text.trim().trim_matches(['"', '\'']);
        let in_home = typed
            .strip_prefix('~')
            .and_then(|rest| rest.strip_prefix(std::path::is_separator))
            .and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        in_home.or_else(|| (!typed.is_empty()).then(|| typed.into()))
    }

    pub(crate) fn set(&mut self, path: &std::path::Path) {
        self.field.text = path.display().to_string();
    }

    /// `browse` runs on a thread of its own.
    pub(crate) fn ui(
        &mut self,
        ui: &mut Ui,
        browse: impl FnOnce(rfd::FileDialog) -> Option<PathBuf> + Send + 'static,
    ) {
        let row = egui::vec2(ui.available_width(), 7.0 * theme::GRID);
        ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
            if ui
                .add_enabled_ui(self.browsing.is_none(), |ui| {
                    labelled_button(ui, ICON_FOLDER_OPEN, "Browse…")
                })
                .inner
                .clicked()
            {
                let ((sender, receiver), window) = (channel(), ui.ctx().clone());
                self.browsing = Some(receiver);
                std::thread::spawn(move || {
                    let _ = sender.send(browse(rfd::FileDialog::new()));
                    window.request_repaint();
                });
            }
            self.field.ui(ui);
        });
        if let Some(answer) = self
            .browsing
            .as_ref()
            .map(Receiver::try_recv)
            .filter(|answer| *answer != Err(TryRecvError::Empty))
        {
            self.browsing = None;
            self.came_back_empty = !matches!(answer, Ok(Some(_)));
            for path in answer.into_iter().flatten() {
                self.set(&path);
            }
        }
        if self.came_back_empty {
            ui.weak("Nothing was chosen. If no dialog opened, type the path.");
        }
    }
}
