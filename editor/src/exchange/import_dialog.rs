//! Import: the file is read into a copy of the game, and that is what the preview shows and what Import applies.

use std::path::PathBuf;

use dungeon_content::exchange::{CharacterLayout, Import, ImportOptions};
use dungeon_content::{Name, Subject};
use egui::{ScrollArea, Ui, vec2};
use egui_material_icons::icons::{ICON_ERROR, ICON_FILE_OPEN, ICON_WARNING};

use super::formats::read_import;
use super::import_preview::ImportPreview;
use super::picture_form::PictureForm;
use crate::files::has_extension;
use crate::theme::{GRID, tokens};
use crate::widgets::{
    PathInput, confirm_ui, empty_ui, inset_ui, line_ui, sentence, single_line, text_edit_ui,
};
use crate::workbench::{Dialog, Loading, Pane, Request, Workbench};

const PREVIEW_HEIGHT: f32 = 66.0 * GRID;
const NOTES_HEIGHT: f32 = 18.0 * GRID;

type ImportSource = (Vec<PathBuf>, ImportOptions);

pub(crate) struct ImportDialog {
    path: PathInput,
    /// Files that were dropped together. They stand while the field shows the first.
    dropped: Vec<PathBuf>,
    name: String,
    picture: Option<PictureForm>,
    /// How the sheet was last read as characters.
    layout: Option<CharacterLayout>,
    reading: Option<(ImportSource, Loading<Result<Import, String>>)>,
    preview: ImportPreview,
}

impl ImportDialog {
    pub(crate) fn new(dropped: Vec<PathBuf>) -> Self {
        let mut path = PathInput::new("");
        if let Some(first) = dropped.first() {
            path.set(first);
        }
        Self {
            path,
            dropped,
            name: String::new(),
            picture: None,
            layout: None,
            reading: None,
            preview: ImportPreview::default(),
        }
    }

    fn source(&self, is_picture: bool) -> Option<Result<ImportSource, String>> {
        let path = self.path.path()?;
        let mut options = self
            .picture
            .as_ref()
            .filter(|_| is_picture)
            .map(PictureForm::options)
            .unwrap_or_default();
        match Some(self.name.trim())
            .filter(|name| !name.is_empty())
            .map(Name::new)
            .transpose()
        {
            Ok(name) => options.name = name,
            Err(cause) => return Some(Err(cause.to_string())),
        }
        Some(Ok((
            if self.dropped.first() == Some(&path) {
                self.dropped.clone()
            } else {
                vec![path]
            },
            options,
        )))
    }
}

impl Dialog for ImportDialog {
    fn title(&self) -> &str {
        "Import"
    }

    fn width(&self) -> f32 {
        170.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        self.path.ui(ui, |dialog| {
            dialog
                .add_filter("Maps and pictures", &Import::EXTENSIONS)
                .pick_file()
        });
        let is_picture = self.path.path().is_some_and(|path| {
            has_extension(&path, &["png", "aseprite", "ase"]) || path.extension().is_none()
        });
        text_edit_ui(
            ui,
            single_line(&mut self.name)
                .hint_text("Name, if not the file's")
                .desired_width(40.0 * GRID),
        )
        .accessible_name("Name of the import");
        if is_picture {
            self.picture
                .get_or_insert_with(|| PictureForm::new(bench))
                .ui(ui, self.layout);
        }
        let source = self.source(is_picture);
        // One reading at a time, so that typing a path does not queue one for each letter.
        if let Some(Ok(source)) = &source
            && self
                .reading
                .as_ref()
                .is_none_or(|(known, loading)| known != source && loading.is_finished())
        {
            let (content, (files, options)) = (bench.content.clone(), source.clone());
            let loading = Loading::start(bench, move |_, _| {
                Ok(read_import(&content, &files, &options).map_err(|error| format!("{error:#}")))
            });
            self.reading = Some((source.clone(), loading));
            self.preview.forget();
        }
        let result = match &source {
            Some(Ok(source)) => self
                .reading
                .as_ref()
                .filter(|(known, _)| known == source)
                .and_then(|(_, loading)| loading.get())
                .map(Result::as_ref),
            Some(Err(cause)) => Some(Err(cause)),
            None => None,
        };
        let import = result.and_then(Result::ok);
        self.layout = import
            .and_then(|import| import.character_layout)
            .or(self.layout);
        inset_ui(
            ui,
            vec2(ui.available_width(), PREVIEW_HEIGHT),
            |ui| match result {
                Some(Ok(import)) => self.preview.ui(ui, bench, import),
                Some(Err(cause)) => line_ui(ui, ICON_ERROR, tokens(ui).danger, sentence(cause)),
                None if source.is_some() => {
                    _ = ui.centered_and_justified(|ui| ui.spinner().accessible_name("Reading…"))
                }
                None => empty_ui(
                    ui,
                    ICON_FILE_OPEN,
                    "A Tiled map or tileset, an LDtk project, a PNG, an Aseprite file, or a folder of pictures. You can also drop files on the window.",
                    |_| {},
                ),
            },
        );
        ScrollArea::vertical()
            .min_scrolled_height(NOTES_HEIGHT)
            .max_height(NOTES_HEIGHT)
            .auto_shrink(false)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = GRID;
                let Some(import) = import else { return };
                ui.strong(format!("This adds {}.", import.summary()));
                if !import.characters.is_empty() {
                    ui.label(format!(
                        "Standing and walking in four directions, for {}.",
                        import.characters.join(", ")
                    ));
                }
                for warning in &import.warnings {
                    line_ui(ui, ICON_WARNING, tokens(ui).accent_text, sentence(warning));
                }
            });
        let adds_anything = import.is_some_and(|import| import.content != *bench.content);
        if confirm_ui(ui, "Import", adds_anything)
            && let Some(import) = import.cloned()
        {
            let file = self
                .path
                .path()
                .and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()))
                .unwrap_or_default();
            let map = import
                .maps
                .get(self.preview.shown_map)
                .or(import.maps.first())
                .cloned();
            let (palette, terrain) = (
                import.palettes.first().cloned(),
                import.terrains.first().cloned(),
            );
            let (character, image) = (
                import
                    .characters
                    .first()
                    .and_then(|name| import.content.actor_named(name)),
                import.images.first().cloned(),
            );
            bench.edit(format!("Import {file}"), move |transaction, _| {
                import.apply(transaction)
            });
            if let Some(palette) = &palette {
                bench.selection.palette = palette.to_string();
            }
            if let Some(subject) = map.map(Subject::Map).or(character.map(Subject::Actor)) {
                bench.requests.push(Request::Reveal(subject));
            } else if let Some(terrain) = terrain {
                bench.later(move |session| {
                    session
                        .selection
                        .choose_terrain(session.game.document.content(), &terrain);
                    session.selection.switch_to_brush();
                });
            } else if palette.is_some() {
                bench.requests.push(Request::Show(Pane::Palette));
            } else if let Some(image) = image {
                bench.requests.push(Request::Reveal(Subject::Tile(image)));
            }
        }
        if !ui.input(|input| input.raw.dropped_files.is_empty()) {
            ui.close();
        }
    }
}
