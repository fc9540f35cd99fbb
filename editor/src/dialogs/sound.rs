//! Asks for a sound file.

use egui::Ui;

use super::{Dialog, PathInput, confirm_ui};
use crate::requests::Workbench;

pub(crate) struct AddSoundDialog(PathInput);

impl AddSoundDialog {
    pub(crate) const EXTENSIONS: [&str; 3] = ["mp3", "ogg", "wav"];
}

impl Default for AddSoundDialog {
    fn default() -> Self {
        Self(PathInput::new(""))
    }
}

impl Dialog for AddSoundDialog {
    fn title(&self) -> &str {
        "Add a sound"
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        ui.label("An .mp3, .ogg or .wav file is copied into the game, as a track named after it. You can also drop files on the window.");
        self.0.ui(ui, |dialog| {
            dialog.add_filter("Sounds", &Self::EXTENSIONS).pick_file()
        });
        if let Some(path) = confirm_ui(ui, "Add", self.0.path().is_some())
            .then(|| self.0.path())
            .flatten()
        {
            bench.run(|editor| editor.add_sound(path));
        }
        if !ui.input(|input| input.raw.dropped_files.is_empty()) {
            ui.close();
        }
    }
}
