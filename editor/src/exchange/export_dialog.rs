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
    /// Each with its label, and the name to offer for its file.
    choices: Vec<(Export, String, String)>,
    chosen: usize,
    path: PathInput,
}

impl ExportDialog {
    /// It offers the map and the image that are selected.
    pub(crate) fn new(content: &Content, selection: &Selection) -> Self {
        let mut choices = Vec::new();
        if let Some(map) = selection.map.as_ref().map(ToString::to_string) {
            choices.push((
                Export::Tiled(map.clone()),
                format!("The map {map}, for Tiled"),
                map.clone(),
            ));
            choices.push((
                Export::Picture {
                    map: map.clone(),
                    scale: 1,
                    has_actors: true,
                },
                format!("The map {map}, as a picture"),
                map,
            ));
        }
        if let Some(image) = &selection.image {
            choices.push((
                Export::Image(image.to_string()),
                format!("The image {image}"),
                image.to_string(),
            ));
            let animation = Some(content.frames_around(image, None))
                .filter(|animation| animation.frames().len() > 1);
            choices.extend(animation.map(|animation| {
                (
                    Export::Sheet(animation.frames().to_vec()),
                    format!("The frames of {}, as a sheet", animation.label()),
                    animation.label().to_owned(),
                )
            }));
        }
        choices.push((
            Export::Sheet(Vec::new()),
            "Every image, as a sheet".to_owned(),
            "sheet".to_owned(),
        ));
        let mut dialog = Self {
            choices,
            chosen: 0,
            path: PathInput::new(""),
        };
        dialog.offer_name(std::env::home_dir().unwrap_or_default());
        dialog
    }

    fn offer_name(&mut self, folder: PathBuf) {
        let (export, _, name) = &self.choices[self.chosen];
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
        for (index, (_, label, _)) in self.choices.iter().enumerate() {
            ui.radio_value(&mut self.chosen, index, label);
        }
        (self.chosen != before).then(|| {
            self.offer_name(
                self.path
                    .path()
                    .and_then(|path| Some(path.parent()?.to_owned()))
                    .unwrap_or_default(),
            )
        });
        let (export, _, name) = self.choices[self.chosen].clone();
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
        if let Some(path) = confirm_ui(
            ui,
            if exists { "Replace it" } else { "Export" },
            path.is_some(),
        )
        .then_some(path)
        .flatten()
        {
            bench.later(|session| start_export(session, export, path));
        }
    }
}
