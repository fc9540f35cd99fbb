//! The gallery of tiles: the terrains, every image of `tiles/`, and every animated tile.

use std::rc::Rc;

use dungeon_content::property::game;
use dungeon_content::{
    Animation, Color, Content, Image, Joins, Name, Resolver, Size, Stamp, Subject, limits,
};
use egui::{Response, Ui};
use egui_material_icons::icons::{ICON_GRID_VIEW, ICON_SEARCH_OFF, ICON_UNFOLD_LESS};

use super::terrains;
use crate::theme::GRID;
use crate::widgets::{empty_ui, gallery_ui, icon_button, matches_search, search_ui};
use crate::workbench::{GalleryCell, Pane, PendingPick, Prompt, Request, Workbench};

#[derive(Default)]
pub(crate) struct TileGallery {
    search: String,
    folds_frames: bool,
    /// Each terrain has its name, and the picture of a lone cell of it.
    terrains: Vec<(String, Animation)>,
    tiles: Vec<(Name, Animation)>,
    /// What they were listed from: the content and the search.
    source: Option<(Content, String)>,
    /// The chosen tile and the width, as of the last frame. When something else changes either, the gallery
    /// scrolls to that tile.
    chosen: (Option<Name>, egui::Vec2),
}

/// The tile that is being dragged from the gallery.
pub(crate) struct DraggedTile(pub(crate) Name);

impl TileGallery {
    pub(crate) fn tab_bar_ui(&mut self, ui: &mut Ui) {
        if icon_button(
            ui,
            ICON_UNFOLD_LESS,
            "Fold the frames of animations away",
            self.folds_frames,
        )
        .clicked()
        {
            self.folds_frames = !self.folds_frames;
            self.source = None;
        }
        search_ui(ui, &mut self.search, "Search tiles", 40.0 * GRID);
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let has_new_search = self
            .source
            .as_ref()
            .is_some_and(|(_, search)| *search != self.search);
        self.list(bench.content);
        if self.tiles.is_empty() && self.terrains.is_empty() {
            let (icon, text) = if self.search.is_empty() {
                (ICON_GRID_VIEW, "Press + to draw a tile.")
            } else {
                (ICON_SEARCH_OFF, "No tile has such a name.")
            };
            return empty_ui(ui, icon, text, |_| {});
        }
        // While a terrain is being set up, its arrival must not shift the pictures under the pointer.
        let is_setting_up = matches!(
            bench.selection.pending_pick,
            Some(PendingPick::TerrainTile(..))
        );
        let first = if is_setting_up {
            0
        } else {
            self.terrains.len()
        };
        let size = ui.available_size();
        let position = || {
            self.tiles
                .iter()
                .position(|(name, _)| Some(name) == bench.selection.tile.as_ref())
                .map(|index| first + index)
        };
        let reveal = if has_new_search {
            Some(0)
        } else {
            (self.chosen != (bench.selection.tile.clone(), size))
                .then(position)
                .flatten()
        };
        gallery_ui(
            ui,
            first + self.tiles.len(),
            reveal,
            |ui, index| match index.checked_sub(first) {
                Some(index) => tile_ui(ui, bench, &self.tiles[index].0, &self.tiles[index].1),
                None => {
                    let (name, animation) = &self.terrains[index];
                    let cell = GalleryCell {
                        animation,
                        label: &format!("{name} terrain"),
                        is_selected: bench.selection.terrain.as_ref() == Some(name),
                    };
                    let response = cell
                        .ui(ui, bench)
                        .on_hover_text("Paints edges and corners to fit their neighbours");
                    if response.clicked() {
                        bench.selection.terrain = Some(name.clone());
                        bench.selection.switch_to_brush();
                    }
                    if response.double_clicked() {
                        bench.requests.push(Request::Show(Pane::Terrains));
                    }
                }
            },
        );
        self.chosen = (bench.selection.tile.clone(), size);
    }

    fn list(&mut self, content: &Content) {
        let is_current = |(known, search): &(Content, String)| {
            known.shares_traits_with(content)
                && known.shares_images_with(content)
                && *search == self.search
        };
        if !self.source.as_ref().is_some_and(is_current) {
            // What has just been made or imported must not hide behind an old search.
            if let Some((known, _)) = &self.source {
                let mut new = content
                    .tile_names()
                    .into_iter()
                    .filter(|name| known.tile_name(name).is_none());
                if new.any(|name| !matches_search(name, &self.search)) {
                    self.search.clear();
                }
            }
            let resolver = Resolver::new(content);
            let names = content
                .tile_names()
                .into_iter()
                .filter(|name| matches_search(name, &self.search));
            let is_folded = |name: &Name| {
                Animation::split_frame_name(name)
                    .is_some_and(|(stem, number)| number > 1 || content.tile_name(stem).is_some())
            };
            let names = names.filter(|name| !(self.folds_frames && is_folded(name)));
            self.tiles = names
                .map(|name| (name.clone(), resolver.tile(name).frames))
                .collect();
            let terrains = content.terrains().into_iter().filter(|terrain| {
                matches_search(&format!("{} terrain", terrain.name), &self.search)
            });
            self.terrains = terrains
                .filter_map(|terrain| {
                    Some((
                        terrain.name.clone(),
                        resolver
                            .tile(terrain.nearest(Joins::default()).first()?)
                            .frames,
                    ))
                })
                .collect();
            self.source = Some((content.clone(), self.search.clone()));
        }
    }
}

fn tile_ui(ui: &mut Ui, bench: &mut Workbench<'_>, name: &Name, animation: &Animation) {
    let selection = &*bench.selection;
    let is_in_stamp = selection
        .stamp
        .tiles()
        .iter()
        .any(|tile| dungeon_content::same_name(tile, name));
    let response = GalleryCell {
        animation,
        label: name,
        is_selected: selection.terrain.is_none() && is_in_stamp,
    }
    .ui(ui, bench);
    bench.subject_menu(&response, &Subject::Tile(name.clone()));
    response.dnd_set_drag_payload(DraggedTile(name.clone()));
    if response.clicked() {
        click(&response, bench, name);
    }
}

fn click(response: &Response, bench: &mut Workbench<'_>, name: &Name) {
    let modifiers = response.ctx.input(|input| input.modifiers);
    if let Some(PendingPick::TerrainTile(terrain, joins)) = bench.selection.pending_pick.clone() {
        return terrains::assign(bench, terrain, joins, name.clone(), modifiers.shift);
    }
    let old = bench.selection.stamp.clone();
    bench.selection.choose_tile(bench.content, name);
    // Ctrl+click adds to the right of the stamp, which also gives the scatter its choices.
    if modifiers.command && !old.tiles().is_empty() {
        let width = old.size().width;
        let size = Size::new(old.size().width + 1, old.size().height);
        bench.selection.stamp = Rc::new(Stamp::from_fn(size, |at| {
            if at.x == width as i32 && at.y == 0 {
                Some((name, Default::default()))
            } else {
                old.get(at)
            }
        }));
    }
    bench.selection.switch_to_brush();
    if response.double_clicked() && !modifiers.command {
        bench.requests.push(Request::Show(Pane::Tile));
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
            selection.switch_to_brush();
            Ok(())
        },
    );
    prompt
        .with_size(Size::new(side, side), "pixels", limits::IMAGE_SIDE)
        .then_show(Pane::Tile)
}
