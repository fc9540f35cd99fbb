//! Import: the file is read into a copy of the game, and that is what the preview shows and what Import applies.

use std::path::PathBuf;

use dungeon_content::exchange::{Cut, Import, ImportOptions};
use dungeon_content::property::game;
use dungeon_content::{Name, Size, Subject, limits};
use egui::{DragValue, ScrollArea, Sense, Ui, vec2};
use egui_material_icons::icons::{ICON_ERROR, ICON_FILE_OPEN, ICON_WARNING};

use super::formats::read_import;
use crate::canvas::Thumbnail;
use crate::files::has_extension;
use crate::theme::{GRID, tokens};
use crate::widgets::{
    PathInput, combo_box, confirm_ui, empty_ui, inset_ui, line_ui, number_ui, paint_chequers,
    sentence, single_line, text_edit_ui,
};
use crate::workbench::{Dialog, Loading, Request, Workbench};

const PREVIEW_HEIGHT: f32 = 66.0 * GRID;
const NOTES_HEIGHT: f32 = 22.0 * GRID;
const IMAGE_SIDE: f32 = 13.0 * GRID;

type ImportSource = (Vec<PathBuf>, ImportOptions);

pub(crate) struct ImportDialog {
    path: PathInput,
    /// Files that were dropped together. They stand while the field shows the first.
    dropped: Vec<PathBuf>,
    name: String,
    cuts: bool,
    cut: Option<Cut>,
    reading: Option<(ImportSource, Loading<Result<Import, String>>)>,
    shown_map: usize,
    thumbnail: Thumbnail,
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
            cuts: false,
            cut: None,
            reading: None,
            shown_map: 0,
            thumbnail: Thumbnail::default(),
        }
    }

    fn options_ui(&mut self, ui: &mut Ui, bench: &Workbench<'_>, is_picture: bool) {
        let side = bench
            .content
            .settings()
            .get(&game::TILE_SIZE)
            .unsigned_abs();
        let cut = self.cut.get_or_insert(Cut {
            grid: Size::new(side, side),
            margin: 0,
            spacing: 0,
        });
        ui.horizontal(|ui| {
            text_edit_ui(
                ui,
                single_line(&mut self.name)
                    .hint_text("Name, if not the file's")
                    .desired_width(40.0 * GRID),
            )
            .accessible_name("Name of the import");
            if is_picture {
                ui.checkbox(&mut self.cuts, "Cut into tiles");
                ui.add_space(2.0 * GRID);
            }
            let numbers = [
                ("Width", &mut cut.grid.width, 1),
                ("Height", &mut cut.grid.height, 1),
                ("Margin", &mut cut.margin, 0),
                ("Spacing", &mut cut.spacing, 0),
            ];
            for (label, number, least) in numbers.into_iter().filter(|_| is_picture && self.cuts) {
                ui.weak(label);
                number_ui(
                    ui,
                    DragValue::new(number)
                        .range(least..=limits::IMAGE_SIDE)
                        .speed(0.1),
                )
                .accessible_name(format!("{label} of the grid"));
            }
        });
    }

    fn source(&self, is_picture: bool) -> Option<Result<ImportSource, String>> {
        let path = self.path.path()?;
        let mut options = ImportOptions::default();
        options.cut = self.cut.filter(|_| is_picture && self.cuts);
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
        self.options_ui(ui, bench, is_picture);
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
        inset_ui(
            ui,
            vec2(ui.available_width(), PREVIEW_HEIGHT),
            |ui| match result {
                Some(Ok(import)) if import.maps.is_empty() => images_ui(ui, bench, import),
                Some(Ok(import)) => {
                    map_ui(ui, bench, import, &mut self.shown_map, &mut self.thumbnail)
                }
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
            let first = import
                .maps
                .get(self.shown_map)
                .or(import.maps.first())
                .cloned()
                .map(Subject::Map)
                .or_else(|| import.images.first().cloned().map(Subject::Tile));
            bench.edit(format!("Import {file}"), move |transaction, _| {
                import.apply(transaction)
            });
            if let Some(first) = first {
                bench.requests.push(Request::Reveal(first));
            }
        }
        if !ui.input(|input| input.raw.dropped_files.is_empty()) {
            ui.close();
        }
    }
}

fn map_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    import: &Import,
    shown: &mut usize,
    thumbnail: &mut Thumbnail,
) {
    *shown = (*shown).min(import.maps.len() - 1);
    if import.maps.len() > 1 {
        combo_box("map")
            .show_index(ui, shown, import.maps.len(), |index| {
                import.maps[index].as_str()
            })
            .accessible_name("Map to preview");
    }
    let name = &import.maps[*shown];
    let (room, response) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::Role::Image, true, format!("Preview of {name}"))
    });
    if let Some(map) = import.content.maps().get(name) {
        thumbnail.paint_from(
            ui.painter(),
            bench.gpu,
            &import.content,
            (name, &Name::nearest("the import")),
            Thumbnail::fit(map.size(), room),
            0,
        );
    }
}

fn images_ui(ui: &mut Ui, bench: &mut Workbench<'_>, import: &Import) {
    ui.spacing_mut().item_spacing = vec2(GRID, GRID);
    if import.images.is_empty() {
        return empty_ui(
            ui,
            ICON_FILE_OPEN,
            "The game has all of these pictures already.",
            |_| {},
        );
    }
    let side = if import.images.len() <= 2 {
        ui.available_height()
    } else {
        IMAGE_SIDE
    };
    let columns = ((ui.available_width() / (side + GRID)) as usize).max(1);
    ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        side,
        import.images.len().div_ceil(columns),
        |ui, rows| {
            for row in import
                .images
                .chunks(columns)
                .take(rows.end)
                .skip(rows.start)
            {
                ui.horizontal(|ui| {
                    let used = columns.min(import.images.len()) as f32 * (side + GRID);
                    ui.add_space((ui.available_width() - used).max(0.0) / 2.0);
                    for (name, image) in row
                        .iter()
                        .filter_map(|name| Some((name, import.content.image(name)?)))
                    {
                        let (rect, response) =
                            ui.allocate_exact_size(egui::Vec2::splat(side), Sense::hover());
                        paint_chequers(ui.painter(), rect, 2.0 * GRID);
                        dungeon_stage::paint_image(
                            ui.painter(),
                            bench.textures,
                            image,
                            rect.shrink(GRID / 2.0),
                        );
                        response.on_hover_text(name.as_str());
                    }
                });
            }
        },
    );
}
