//! The gallery of tiles: every image of `tiles/`, and every animated tile.

use dungeon_content::property::game;
use dungeon_content::{Animation, Color, Content, Image, Name, Resolver, Size, limits};
use egui::Ui;
use egui_material_icons::icons::{ICON_GRID_VIEW, ICON_SEARCH_OFF};

use crate::app::Pane;
use crate::canvas::Tool;
use crate::command::Command;
use crate::dialogs::Prompt;
use crate::requests::{Request, Workbench};
use crate::theme::GRID;
use crate::widgets::{GalleryCell, empty_ui, gallery_ui, matches_search, search_ui};

#[derive(Default)]
pub(super) struct TileGallery {
    search: String,
    tiles: Vec<(Name, Animation)>,
    /// What the tiles were listed from: the content and the search.
    source: Option<(Content, String)>,
    /// The chosen tile as of the last frame. When something else chooses another, the gallery scrolls to it.
    chosen: Option<Name>,
}

impl TileGallery {
    pub(super) fn tab_bar_ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        bench.command_icon_ui(ui, Command::NewTile);
        search_ui(ui, &mut self.search, "Search tiles", 40.0 * GRID);
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let content = bench.content;
        let is_current = |(known, search): &(Content, String)| {
            known.shares_traits_with(content)
                && known.shares_images_with(content)
                && *search == self.search
        };
        let has_new_search = self
            .source
            .as_ref()
            .is_none_or(|(_, search)| *search != self.search);
        if !self.source.as_ref().is_some_and(is_current) {
            let resolver = Resolver::new(content);
            let names = content
                .tile_names()
                .into_iter()
                .filter(|name| matches_search(name, &self.search));
            self.tiles = names
                .map(|name| (name.clone(), resolver.tile(name).frames))
                .collect();
            self.source = Some((content.clone(), self.search.clone()));
        }
        if self.tiles.is_empty() {
            let (icon, text) = if self.search.is_empty() {
                (ICON_GRID_VIEW, "Press + to draw a tile.")
            } else {
                (ICON_SEARCH_OFF, "No tile has such a name.")
            };
            return empty_ui(ui, icon, text, |_| {});
        }

        let position = || {
            self.tiles
                .iter()
                .position(|(name, _)| Some(name) == bench.selection.tile.as_ref())
        };
        let reveal = if has_new_search {
            position().or(Some(0))
        } else {
            (self.chosen != bench.selection.tile)
                .then(position)
                .flatten()
        };
        gallery_ui(ui, self.tiles.len(), reveal, |ui, index| {
            let (name, animation) = &self.tiles[index];
            let response = GalleryCell {
                animation,
                label: name,
                is_selected: bench.selection.tile.as_ref() == Some(name),
            }
            .ui(ui, bench);
            if response.clicked() {
                bench.selection.choose_tile(content, name);
                if matches!(
                    bench.selection.tool,
                    Tool::Actors | Tool::Eraser | Tool::Picker
                ) {
                    bench.selection.tool = Tool::Brush;
                }
            }
            bench.requests.extend(
                response
                    .double_clicked()
                    .then_some(Request::Show(Pane::Tile)),
            );
        });
        self.chosen.clone_from(&bench.selection.tile);
    }
}

pub(crate) fn new_tile_prompt(content: &Content) -> Prompt {
    let side = content.settings().get(&game::TILE_SIZE).unsigned_abs();
    let prompt = Prompt::for_edit(
        "New tile",
        "Create",
        "",
        |entered, transaction, selection| {
            let name = entered.name()?;
            transaction.add_image(&name, Image::filled(entered.size, Color::TRANSPARENT))?;
            selection.choose_tile(transaction.content(), &name);
            selection.tool = Tool::Brush;
            Ok(())
        },
    );
    prompt
        .with_size(Size::new(side, side), "pixels", limits::IMAGE_SIDE)
        .then_show(Pane::Tile)
}
