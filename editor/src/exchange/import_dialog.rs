//! Import: the file is read into a copy of the game, and that is what the preview shows and what Import applies.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use dungeon_content::exchange::{CharacterLayout, Import, ImportOptions};
use dungeon_content::{Name, Subject};
use egui::{Align, Layout, ScrollArea, Ui, vec2};
use egui_material_icons::icons::{ICON_ERROR, ICON_FILE_OPEN, ICON_WARNING};

use super::import_preview::ImportPreview;
use super::map_form::MapForm;
use super::picture_form::PictureForm;
use super::reading::{is_of_pictures, read_import};
use crate::theme::{GRID, tokens};
use crate::widgets::{
    PathInput, confirm_ui, empty_ui, inset_ui, line_ui, sentence, single_line, text_edit_ui,
};
use crate::workbench::{Dialog, Loading, Pane, Request, Workbench};

const PREVIEW_HEIGHT: f32 = 66.0 * GRID;
const NOTES_HEIGHT: f32 = 22.0 * GRID;
const MARKS_WIDTH: f32 = 54.0 * GRID;

type ImportSource = (Vec<PathBuf>, ImportOptions);

/// The reading of one source in the background, which is cancelled when this is dropped.
struct Reading {
    source: ImportSource,
    loading: Loading<Result<Import, String>>,
    progress: Arc<Progress>,
    is_shown: bool,
}

#[derive(Default)]
struct Progress {
    done: AtomicUsize,
    total: AtomicUsize,
    is_cancelled: AtomicBool,
}

impl Reading {
    fn start(bench: &mut Workbench<'_>, source: ImportSource) -> Self {
        let progress = Arc::new(Progress::default());
        let (content, (files, options), shared) =
            (bench.content.clone(), source.clone(), progress.clone());
        let loading = Loading::start(bench, move |_, _| {
            let report = |done, total| {
                shared.done.store(done, Ordering::Relaxed);
                shared.total.store(total, Ordering::Relaxed);
            };
            Ok(
                read_import(&content, &files, &options, &report, &shared.is_cancelled)
                    .map_err(|error| format!("{error:#}")),
            )
        });
        Self {
            source,
            loading,
            progress,
            is_shown: false,
        }
    }

    fn is_for(&self, source: &ImportSource) -> bool {
        self.source == *source && !self.progress.is_cancelled.load(Ordering::Relaxed)
    }

    fn cancel(&self) {
        self.progress.is_cancelled.store(true, Ordering::Relaxed);
    }

    fn progress_ui(&self, ui: &mut Ui) {
        let [done, total] =
            [&self.progress.done, &self.progress.total].map(|count| count.load(Ordering::Relaxed));
        ui.vertical_centered(|ui| {
            ui.add_space(ui.available_height() / 2.0 - 6.0 * GRID);
            ui.spinner().accessible_name("Reading…");
            if total > 1 {
                ui.weak(format!("Reading {} of {total}", done + 1));
            }
        });
    }
}

impl Drop for Reading {
    fn drop(&mut self) {
        self.cancel();
    }
}

pub(crate) struct ImportDialog {
    path: PathInput,
    /// Files that were dropped together. They stand while the field shows the first.
    dropped: Vec<PathBuf>,
    name: String,
    /// The path that the forms are for, and whether it is of pictures.
    known_path: Option<(PathBuf, bool)>,
    maps: MapForm,
    picture: Option<PictureForm>,
    /// How the sheet was last read as characters.
    layout: Option<CharacterLayout>,
    reading: Option<Reading>,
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
            known_path: None,
            maps: MapForm::default(),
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
            .map_or_else(|| self.maps.options(), PictureForm::options);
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
                .add_filter(
                    "Maps and pictures",
                    &[&Import::EXTENSIONS[..], &["world"]].concat(),
                )
                .pick_file()
        });
        if self.path.path().as_ref() != self.known_path.as_ref().map(|(path, _)| path) {
            self.known_path = self
                .path
                .path()
                .map(|path| (path.clone(), is_of_pictures(&path)));
            self.maps = MapForm::default();
        }
        let is_picture = self
            .known_path
            .as_ref()
            .is_some_and(|(_, is_picture)| *is_picture);
        ui.horizontal(|ui| {
            let name = single_line(&mut self.name)
                .hint_text("Name, if not the file's")
                .desired_width(40.0 * GRID);
            text_edit_ui(ui, name).accessible_name("Name of the import");
            self.maps.switches_ui(ui);
        });
        if is_picture {
            self.picture
                .get_or_insert_with(|| PictureForm::new(bench))
                .ui(ui, self.layout);
        }
        let source = self.source(is_picture);
        // One reading at a time, so that typing a path does not queue one for each letter.
        if let Some(Ok(source)) = &source {
            match &self.reading {
                Some(reading) if reading.is_for(source) => {}
                Some(reading) if !reading.loading.is_finished() => reading.cancel(),
                _ => {
                    self.reading = Some(Reading::start(bench, source.clone()));
                    self.preview.forget();
                }
            }
        }
        if let Some(reading) = self
            .reading
            .as_mut()
            .filter(|reading| matches!(&source, Some(Ok(source)) if reading.is_for(source)))
            && let Some(Ok(import)) = reading.loading.get()
            && !std::mem::replace(&mut reading.is_shown, true)
        {
            self.maps.take_from(import);
        }
        let result = match &source {
            Some(Ok(source)) => self
                .reading
                .as_ref()
                .filter(|reading| reading.is_for(source))
                .and_then(|reading| reading.loading.get())
                .map(Result::as_ref),
            Some(Err(cause)) => Some(Err(cause)),
            None => None,
        };
        let import = result.and_then(Result::ok);
        self.layout = import
            .and_then(|import| import.character_layout)
            .or(self.layout);
        ui.horizontal_top(|ui| {
            let beside = if self.maps.has_marks() { MARKS_WIDTH + ui.spacing().item_spacing.x } else { 0.0 };
            let size = vec2(ui.available_width() - beside, PREVIEW_HEIGHT);
            ui.vertical(|ui| {
                inset_ui(ui, size, |ui| match (result, &self.reading) {
                    (Some(Ok(import)), _) => self.preview.ui(ui, bench, import),
                    (Some(Err(cause)), _) => line_ui(ui, ICON_ERROR, tokens(ui).danger, sentence(cause)),
                    (None, Some(reading)) if source.is_some() => reading.progress_ui(ui),
                    (None, _) => empty_ui(
                        ui,
                        ICON_FILE_OPEN,
                        "A Tiled map, world or tileset, an LDtk project, a PNG, an Aseprite file, or a folder of maps or pictures. You can also drop files on the window.",
                        |_| {},
                    ),
                });
            });
            if self.maps.has_marks() {
                ui.allocate_ui_with_layout(vec2(MARKS_WIDTH, PREVIEW_HEIGHT), Layout::top_down(Align::Min), |ui| self.maps.marks_ui(ui));
            }
        });
        ScrollArea::vertical()
            .min_scrolled_height(NOTES_HEIGHT)
            .max_height(NOTES_HEIGHT)
            .auto_shrink(false)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = GRID;
                let Some(import) = import else { return };
                let verb = if import.updated.is_empty() {
                    "adds"
                } else {
                    "brings"
                };
                if import.content == *bench.content {
                    ui.strong("The game has all of this already.");
                } else {
                    ui.strong(format!("This {verb} {}.", import.summary()));
                }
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
