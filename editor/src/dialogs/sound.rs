//! Asks for a sound file: by the system's file dialog, a typed path, or a drop on the window.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use egui::Ui;
use egui_material_icons::icons::ICON_FOLDER_OPEN;

use super::{Dialog, NameInput, confirm_ui};
use crate::requests::Workbench;
use crate::widgets::labelled_button;

pub(crate) struct AddSound {
    path: NameInput,
    browsing: Option<Receiver<Option<PathBuf>>>,
    /// With no desktop portal, the system's dialog ends at once, just as if it had been cancelled.
    came_back_empty: bool,
}

impl Default for AddSound {
    fn default() -> Self {
        Self {
            path: NameInput::labelled("Path of the file", ""),
            browsing: None,
            came_back_empty: false,
        }
    }
}

impl Dialog for AddSound {
    fn title(&self) -> &str {
        "Add a sound"
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        ui.label("An .mp3, .ogg or .wav file is copied into the game, as a track named after it. You can also drop files on the window.");
        self.path.ui(ui);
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
                let _ = sender.send(
                    rfd::FileDialog::new()
                        .add_filter("Sounds", &["mp3", "ogg", "wav"])
                        .pick_file(),
                );
                window.request_repaint();
            });
        }
        let mut chosen = None;
        if let Some(answer) = self
            .browsing
            .as_ref()
            .map(Receiver::try_recv)
            .filter(|answer| *answer != Err(TryRecvError::Empty))
        {
            (chosen, self.browsing) = (answer.ok().flatten(), None);
            self.came_back_empty = chosen.is_none();
        }
        self.came_back_empty
            .then(|| ui.weak("No file was chosen. If no dialog opened, type the path."));
        let typed = self.path.text.trim().trim_matches('"');
        if let Some(path) = confirm_ui(ui, "Add", !typed.is_empty())
            .then(|| PathBuf::from(typed))
            .or(chosen)
        {
            bench.run(|editor| editor.add_sound(path));
            ui.close();
        }
        (!ui.input(|input| input.raw.dropped_files.is_empty())).then(|| ui.close());
    }
}
