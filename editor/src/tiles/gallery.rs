//! The gallery of tiles: the values of pattern sets, the terrains, every image of `tiles/`, and every animated tile.

use std::collections::HashSet;
use std::rc::Rc;

use dungeon_content::patterns::{Makes, Need, PatternSet};
use dungeon_content::property::game;
use dungeon_content::{
    Animation, Color, Content, Image, Joins, Name, Resolver, Size, Stamp, Subject, Surface, fold,
    limits, same_name,
};
use egui::{Response, Ui};
use egui_material_icons::icons::{ICON_GRID_VIEW, ICON_SEARCH_OFF};

use super::terrains;
use crate::pickers::is_terrain_piece;
use crate::theme::GRID;
use crate::widgets::{empty_ui, gallery_ui, matches_search, search_ui};
use crate::workbench::{
    Command, GalleryCell, Pane, PatternBrush, PendingPick, Prompt, Request, Workbench,
};

#[derive(Default)]
pub(crate) struct TileGallery {
    search: String,
    /// What paints more than one tile, each with its label and picture.
    brushes: Vec<(Brush, String, Animation)>,
    tiles: Vec<(Name, Animation)>,
    source: Option<Source>,
}

enum Brush {
    Pattern(PatternBrush),
    Terrain(String),
}

/// What the gallery was listed from.
struct Source {
    content: Content,
    search: String,
    folds_frames: bool,
    is_setting_up: bool,
}

/// The tile that is being dragged from the gallery.
pub(crate) struct DraggedTile(pub(crate) Name);

impl TileGallery {
    pub(crate) fn tab_bar_ui(&mut self, ui: &mut Ui) {
        search_ui(ui, &mut self.search, "Search tiles", 29.0 * GRID);
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let has_new_search = self
            .source
            .as_ref()
            .is_some_and(|source| source.search != self.search);
        // While a terrain is being set up, neither it nor its pieces may shift the pictures under the pointer.
        let is_setting_up = matches!(
            bench.selection.pending_pick,
            Some(PendingPick::TerrainTile(..))
        );
        self.list(bench, is_setting_up);
        if self.tiles.is_empty() && self.brushes.is_empty() {
            let (icon, text) = if self.search.is_empty() {
                (ICON_GRID_VIEW, "Press + to draw a tile.")
            } else {
                (ICON_SEARCH_OFF, "No tile matches. Try fewer letters.")
            };
            return empty_ui(ui, icon, text, |_| {});
        }
        let first = if is_setting_up { 0 } else { self.brushes.len() };
        let reveal = if std::mem::take(&mut bench.selection.reveals_tile) {
            self.tiles
                .iter()
                .position(|(name, _)| Some(name) == bench.selection.tile.as_ref())
                .map(|index| first + index)
        } else {
            has_new_search.then_some(0)
        };
        gallery_ui(
            ui,
            first + self.tiles.len(),
            reveal,
            |ui, index| match index.checked_sub(first) {
                Some(index) => tile_ui(ui, bench, &self.tiles[index].0, &self.tiles[index].1),
                None => brush_ui(ui, bench, &self.brushes[index]),
            },
        );
    }

    fn list(&mut self, bench: &Workbench<'_>, is_setting_up: bool) {
        let (content, folds_frames) = (bench.content, bench.commands.is_on(Command::FoldFrames));
        if let Some(source) = &self.source {
            let known = &source.content;
            if known.shares_traits_with(content)
                && known.shares_images_with(content)
                && known.shares_brushes_with(content)
                && source.search == self.search
                && source.folds_frames == folds_frames
                && source.is_setting_up == is_setting_up
            {
                return;
            }
            // What has just been made or imported must not hide behind an old search.
            let mut new = content
                .tile_names()
                .into_iter()
                .filter(|name| known.tile_name(name).is_none());
            if new.any(|name| !matches_search(name, &self.search)) {
                self.search.clear();
            }
        }
        let resolver = Resolver::new(content);
        let on_maps: HashSet<_> = content
            .maps()
            .iter()
            .flat_map(|(_, map)| map.legend().iter())
            .map(|tile| fold(tile))
            .collect();
        let is_tile = |name: &Name| {
            content.tile_entries().contains(name)
                || on_maps.contains(&fold(name))
                || same_name(name, self.search.trim())
        };
        let is_folded = |name: &Name| {
            Animation::split_frame_name(name).is_some_and(|(stem, number)| {
                content.tile_name(stem).is_some()
                    || number > 1 && content.image(&format!("{stem}_1")).is_some()
            }) && !is_tile(name)
        };
        let names = content.tile_names().into_iter().filter(|name| {
            matches_search(name, &self.search) && !(folds_frames && is_folded(name))
        });
        self.tiles = names
            .map(|name| (name.clone(), resolver.tile(name).frames))
            .collect();
        if !is_setting_up {
            (self.tiles).sort_by_cached_key(|(name, _)| is_terrain_piece(content, name));
        }

        self.brushes.clear();
        for set in &bench.brushes.sets {
            for (index, value) in set.values.iter().enumerate() {
                let brush = PatternBrush {
                    set: set.name.to_string(),
                    value: value.name.to_string(),
                };
                let tile = typical_tile(content, set, index).unwrap_or(value.tile.clone());
                self.brushes.push((
                    Brush::Pattern(brush.clone()),
                    brush.to_string(),
                    resolver.tile(&tile).frames,
                ));
            }
        }
        for terrain in content.terrains() {
            if let Some(lone) = terrain.nearest(Joins::default()).first() {
                self.brushes.push((
                    Brush::Terrain(terrain.name.clone()),
                    format!("{} terrain", terrain.name),
                    resolver.tile(lone).frames,
                ));
            }
        }
        self.brushes
            .retain(|(_, label, _)| matches_search(label, &self.search));
        self.source = Some(Source {
            content: content.clone(),
            search: self.search.clone(),
            folds_frames,
            is_setting_up,
        });
    }
}

/// What the most general rule for a value draws.
fn typical_tile(content: &Content, set: &PatternSet, value: usize) -> Option<String> {
    let rules = set
        .rules
        .iter()
        .filter(|rule| rule.pattern.get(rule.middle()).accepts(Some(value)));
    let rule = rules.min_by_key(|rule| {
        (
            rule.chance < 100 || rule.every != Size::ONE,
            rule.pattern.get(rule.middle()) != Need::only(Some(value)),
            rule.pattern
                .values()
                .iter()
                .filter(|need| **need != Need::ANY)
                .count(),
        )
    })?;
    match &rule.makes {
        Makes::Tiles(tiles) => tiles.iter().flatten().next().map(|tile| tile.name.clone()),
        Makes::Terrain(name) => content
            .terrain(name)?
            .nearest(Joins::default())
            .first()
            .map(|tile| tile.to_string()),
        _ => None,
    }
}

fn brush_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    (brush, label, animation): &(Brush, String, Animation),
) {
    let (is_selected, help, pane) = match brush {
        Brush::Pattern(brush) => (
            bench.selection.active_pattern() == Some(brush),
            "Paints the plan, from which rules draw every layer",
            Pane::Patterns,
        ),
        Brush::Terrain(name) => (
            bench.selection.terrain.as_ref() == Some(name),
            "Paints edges and corners to fit their neighbours",
            Pane::Terrains,
        ),
    };
    let response = GalleryCell {
        animation,
        label,
        is_selected,
    }
    .ui(ui, bench)
    .on_hover_text(help);
    if response.clicked() {
        match brush {
            Brush::Pattern(brush) => {
                bench.selection.pattern_set.clone_from(&brush.set);
                bench.selection.choose_pattern(brush.clone());
            }
            Brush::Terrain(name) => bench.selection.choose_terrain(bench.content, name),
        }
        bench.selection.switch_to_brush();
    }
    if response.double_clicked() {
        bench.requests.push(Request::Show(pane));
    }
}

fn tile_ui(ui: &mut Ui, bench: &mut Workbench<'_>, name: &Name, animation: &Animation) {
    let selection = &*bench.selection;
    let is_in_stamp = selection
        .stamp
        .tiles()
        .iter()
        .any(|tile| same_name(tile, name));
    let response = GalleryCell {
        animation,
        label: name,
        is_selected: selection.paints_stamp() && is_in_stamp,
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
    let old = if bench.selection.paints_stamp() {
        bench.selection.stamp.clone()
    } else {
        Rc::default()
    };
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
            selection.reveals_tile = true;
            selection.switch_to_brush();
            Ok(())
        },
    );
    prompt
        .with_size(Size::new(side, side), "pixels", limits::IMAGE_SIDE)
        .then_show(Pane::Tile)
}
