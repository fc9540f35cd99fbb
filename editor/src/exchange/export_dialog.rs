//! Export: what, and to which file.

use std::path::PathBuf;

use dungeon_content::Content;
use egui::Ui;

use super::formats::Export;
use super::start_export;
use crate::files::has_extension;
use crate::theme::{GRID, tokens};
use crate::widgets::{PathInput, confirm_ui, error_ui};
use crate::workbench::{Dialog, Selection, Workbench};

pub(crate) struct ExportDialog {
    choices: Vec<ExportChoice>,
    chosen: usize,
    path: PathInput,
}

#[derive(Clone)]
struct ExportChoice {
    export: Export,
    label: String,
    /// The name to offer for its file, without the extension.
    name: String,
}

impl ExportDialog {
    /// It offers the map and the image that are selected.
    pub(crate) fn new(content: &Content, selection: &Selection) -> Self {
        let mut choices = Vec::new();
        let mut offer = |export, label, name: &str| {
            choices.push(ExportChoice {
                export,
                label,
                name: name.to_owned(),
            });
        };
        if let Some(map) = &selection.map {
            offer(
                Export::Tiled(map.to_string()),
                format!("The map {map}, for Tiled"),
                map,
            );
            let picture = Export::Picture {
                map: map.to_string(),
                scale: 1,
                has_actors: true,
            };
            offer(picture, format!("The map {map}, as a picture"), map);
        }
        if let Some(image) = &selection.image {
            offer(
                Export::Image(image.to_string()),
                format!("The image {image}"),
                image,
            );
            let animation = content.frames_around(image, None);
            if animation.frames().len() > 1 {
                offer(
                    Export::Sheet(animation.frames().to_vec()),
                    format!("The frames of {}, as a sheet", animation.label()),
                    animation.label(),
                );
            }
        }
        offer(
            Export::Sheet(Vec::new()),
            "Every image, as a sheet".to_owned(),
            "sheet",
        );
        let mut dialog = Self {
            choices,
            chosen: 0,
            path: PathInput::new(""),
        };
        dialog.offer_name(std::env::home_dir().unwrap_or_default());
        dialog
    }

    fn offer_name(&mut self, folder: PathBuf) {
        let ExportChoice { export, name, .. } = &self.choices[self.chosen];
        self.path
            .set(&folder.join(format!("{name}.{}", export.extension())));
    }
}

impl Dialog for ExportDialog {
    fn title(&self) -> &str {
        "Export"
    }

    fn width(&self) -> f32 {
        120.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let before = self.chosen;
        for (index, choice) in self.choices.iter().enumerate() {
            ui.radio_value(&mut self.chosen, index, &choice.label);
        }
        if self.chosen != before {
            let folder = self
                .path
                .path()
                .and_then(|path| Some(path.parent()?.to_owned()));
            self.offer_name(folder.unwrap_or_default());
        }
        let ExportChoice { export, name, .. } = self.choices[self.chosen].clone();
        let extension = export.extension();
        self.path.ui(ui, move |dialog| {
            dialog
                .add_filter(extension, &[extension])
                .set_file_name(format!("{name}.{extension}"))
                .save_file()
        });
        let path = self
            .path
            .path()
            .filter(|path| has_extension(path, &[extension]));
        let exists = path.as_ref().is_some_and(|path| path.exists());
        if path.is_none() {
            error_ui(ui, &format!("the file's name should end in .{extension}"));
        }
        if exists {
            ui.colored_label(tokens(ui).accent_text, "There is such a file already.");
        }
        let label = if exists { "Replace it" } else { "Export" };
        if confirm_ui(ui, label, path.is_some())
            && let Some(path) = path
        {
            bench.later(|session| start_export(session, export, path));
        }
    }
}
