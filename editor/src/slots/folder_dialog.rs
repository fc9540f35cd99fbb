//! Asks for a folder to open a game from, or to save the open one to.

use std::path::PathBuf;

use dungeon_slots::Location;
use egui::Ui;

use super::saving::save_to_folder;
use super::switch_game;
use crate::theme::GRID;
use crate::widgets::{PathInput, confirm_ui};
use crate::workbench::{Dialog, Session, Workbench};

pub(crate) struct FolderDialog {
    title: &'static str,
    text: &'static str,
    button: &'static str,
    path: PathInput,
    then: fn(&mut Session, PathBuf),
}

impl FolderDialog {
    pub(crate) fn opening() -> Self {
        Self {
            title: "Open a folder",
            text: "Choose the folder that holds a game's game.json. Save then writes to that folder.",
            button: "Open",
            path: PathInput::labelled("Path of the folder", ""),
            then: |session, folder| switch_game(session, Location::Folder(folder).into()),
        }
    }

    pub(crate) fn saving() -> Self {
        Self {
            title: "Save to a folder",
            text: "Choose a folder that is empty, or name a new one. From then on, Save writes there.",
            button: "Save there",
            then: save_to_folder,
            ..Self::opening()
        }
    }
}

impl Dialog for FolderDialog {
    fn title(&self) -> &str {
        self.title
    }

    fn width(&self) -> f32 {
        140.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        ui.label(self.text);
        self.path.ui(ui, rfd::FileDialog::pick_folder);
        let folder = self
            .path
            .path()
            .and_then(|path| std::path::absolute(path).ok());
        if confirm_ui(ui, self.button, folder.is_some())
            && let Some(folder) = folder
        {
            let then = self.then;
            bench.later(move |session| then(session, folder));
        }
    }
}
