//! Picks one of the game's pictures or fonts, or adds one from a file.

use std::path::PathBuf;
use std::rc::Rc;

use dungeon_content::assets::Asset;
use dungeon_content::{EditError, Transaction};
use egui::{Align2, FontId, Ui, vec2};
use egui_material_icons::icons::{ICON_ADD, ICON_BROKEN_IMAGE};

use crate::files::read_file;
use crate::theme::{GRID, tokens};
use crate::widgets::{
    CELL_SIZE, DialogSearch, PathInput, asset_icon, buttons_ui, confirm_ui, empty_ui, gallery_ui,
    labelled_button, list_room, matches_search, paint_picture, takes_enter,
};
use crate::workbench::{Dialog, GalleryCell, Question, Session, Wait, Workbench};

/// Gives a property the name that was chosen, which is empty for none.
type Assign = Rc<dyn Fn(&str, &mut Transaction<'_>) -> Result<(), EditError>>;

pub(crate) struct AssetPicker {
    kind: Asset,
    /// What it is chosen for.
    property: String,
    current: String,
    search: DialogSearch,
    assign: Assign,
}

impl AssetPicker {
    pub(crate) fn new(
        kind: Asset,
        property: &str,
        current: &str,
        assign: impl Fn(&str, &mut Transaction<'_>) -> Result<(), EditError> + 'static,
    ) -> Self {
        Self {
            kind,
            property: property.to_owned(),
            current: current.to_owned(),
            search: DialogSearch::default(),
            assign: Rc::new(assign),
        }
    }

    /// Gives the name that was clicked, or found by Enter.
    fn choices_ui(&self, ui: &mut Ui, bench: &Workbench<'_>) -> Option<String> {
        let (kind, search) = (self.kind, &self.search.text);
        let mut shown: Vec<_> = bench.content.assets(kind).collect();
        let advice = match shown.is_empty() {
            true => format!("The game has no {} yet. Add one from a file.", kind.noun()),
            false => "Nothing matches.".to_owned(),
        };
        shown.retain(|(name, ..)| matches_search(name, search));
        let first = shown
            .first()
            .filter(|_| !search.is_empty() && takes_enter(ui));
        let mut chosen = first.map(|(name, ..)| (*name).to_owned());
        if shown.is_empty() {
            empty_ui(ui, asset_icon(kind), &advice, |_| {});
            return None;
        }
        gallery_ui(ui, shown.len(), None, |ui, index| {
            let (name, _, file) = shown[index];
            let (response, room) =
                GalleryCell::frame_ui(ui, name, kind.is_called(name, &self.current));
            if kind == Asset::Font || !paint_picture(ui, file, room.expand2(vec2(2.5 * GRID, 0.0)))
            {
                let icon = if kind.usable(file).is_ok() {
                    asset_icon(kind)
                } else {
                    ICON_BROKEN_IMAGE
                };
                let font = FontId::new(room.height() / 2.0, icon.font_family());
                (ui.painter()).text(
                    room.center(),
                    Align2::CENTER_CENTER,
                    icon.codepoint,
                    font,
                    tokens(ui).quiet,
                );
            }
            if response.clicked() {
                chosen = Some(name.to_owned());
            }
        });
        chosen
    }
}

impl Dialog for AssetPicker {
    fn title(&self) -> &str {
        match self.kind {
            Asset::Picture => "Choose a picture",
            Asset::Font => "Choose a font",
        }
    }

    fn width(&self) -> f32 {
        120.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        self.search.ui(ui);
        let room = list_room(ui, 3.0 * CELL_SIZE.y);
        let choices_ui = |ui: &mut Ui| {
            ui.set_min_size(room);
            self.choices_ui(ui, bench)
        };
        let mut chosen = ui.allocate_ui(room, choices_ui).inner;
        buttons_ui(ui, |ui| {
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            if ui.button("Choose none").clicked() {
                chosen = Some(String::new());
            }
            if labelled_button(ui, ICON_ADD, "From a file…").clicked() {
                bench.open(AddAssetDialog {
                    assign: Some(self.assign.clone()),
                    ..AddAssetDialog::new(self.kind)
                });
                ui.close();
            }
        });
        if let Some(name) = chosen {
            let assign = self.assign.clone();
            bench.edit(format!("Set {}", self.property), move |transaction, _| {
                assign(&name, transaction)
            });
            ui.close();
        }
    }
}

pub(crate) struct AddAssetDialog {
    kind: Asset,
    path: PathInput,
    assign: Option<Assign>,
}

impl AddAssetDialog {
    pub(crate) fn new(kind: Asset) -> Self {
        Self {
            kind,
            path: PathInput::new(""),
            assign: None,
        }
    }
}

impl Dialog for AddAssetDialog {
    fn title(&self) -> &str {
        match self.kind {
            Asset::Picture => "Add a picture",
            Asset::Font => "Add a font",
        }
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let kind = self.kind;
        ui.label(match kind {
            Asset::Picture => "A .png file of up to 4096×4096 is copied into the game. For pixel art that fills the view, 320×180 suits most screens.",
            Asset::Font => "A .ttf or .otf file is copied into the game, and ships with it. See that its licence allows that.",
        });
        self.path.ui(ui, move |dialog| {
            (dialog.add_filter(kind.folder(), kind.extensions())).pick_file()
        });
        let path = self.path.path();
        if confirm_ui(ui, "Add", path.is_some())
            && let Some(path) = path
        {
            let assign = self.assign.take();
            bench.later(move |session| add_asset(session, kind, path, assign));
        }
    }
}

/// Reads the file, and adds it in one step with whatever it is chosen for.
pub(crate) fn add_asset(session: &mut Session, kind: Asset, path: PathBuf, assign: Option<Assign>) {
    let name = path.file_name().unwrap_or_default();
    let name = name.to_string_lossy().into_owned();
    let work = move || -> anyhow::Result<_> {
        let file = read_file(&path)?.into();
        (kind.usable(&file)).map_err(|cause| anyhow::anyhow!("{}: {cause}", path.display()))?;
        Ok(file)
    };
    session.jobs.start(
        Wait::Cancellable("Reading…"),
        work,
        move |session, result| match result {
            Ok(file) => {
                session.edit(format!("Add {name}"), move |transaction, selection| {
                    let added = transaction.add_asset(kind, &name, file)?;
                    let name = transaction.content().name_of(&added).unwrap_or_default();
                    match assign {
                        Some(assign) => assign(&name, transaction)?,
                        None => selection.inspect(added),
                    }
                    Ok(())
                });
            }
            Err(error) => {
                let title = format!("The {} was not added", kind.noun());
                session.ask(Question::failure(&title, &format!("{error:#}"), ""));
            }
        },
    );
}
