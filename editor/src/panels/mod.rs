//! The panels of the dock, and what each remembers while a game is open.

mod abilities;
mod actors;
mod conditions;
mod flags;
mod history;
mod input;
mod layers;
mod live;
mod log;
mod maps;
mod playtests;
mod problems;
mod solver;
mod sounds;
mod terrains;
mod tiles;
mod undo;
mod world;

use std::ops::Range;

use egui::{Rect, Ui, vec2};

pub(crate) use conditions::new_type_prompt;
pub(crate) use layers::{new_layer_prompt, reorder_layer};
pub(crate) use maps::new_map_prompt;
pub(crate) use sounds::listen_ui;
pub(crate) use terrains::new_terrain_prompt;
pub(crate) use tiles::new_tile_prompt;

use crate::app::Pane;
use crate::canvas::{MapCanvas, Overlay, PixelCanvas, Viewport};
use crate::command::Command;
use crate::requests::Workbench;
use crate::selection::CanvasKind;
use crate::theme::ROW_HEIGHT;

#[derive(Default)]
pub(crate) struct Panels {
    pub(crate) map: MapCanvas,
    pixels: PixelCanvas,
    actors: actors::ActorList,
    tiles: tiles::TileGallery,
    abilities: abilities::AbilityList,
    world: world::WorldView,
    flags: flags::FlagList,
    live: live::LiveValues,
    log: log::Log,
    playtests: playtests::PlaytestList,
    pub(crate) history: history::HistoryList,
}

impl Panels {
    pub(crate) fn ui(&mut self, pane: Pane, ui: &mut Ui, bench: &mut Workbench<'_>) {
        match pane {
            Pane::Maps => maps::ui(ui, bench),
            Pane::Layers => layers::ui(ui, bench),
            Pane::Actors => self.actors.ui(ui, bench),
            Pane::Map if bench.playing.is_some() => {
                crate::canvas::play_ui(ui, &mut self.map, bench)
            }
            Pane::Map => self.map.ui(ui, bench),
            Pane::Live => self.live.ui(ui, bench),
            Pane::Log => self.log.ui(ui, bench),
            Pane::Playtests => self.playtests.ui(ui, bench),
            Pane::Solver => solver::ui(ui, bench),
            Pane::Tile => self.pixels.ui(ui, bench),
            Pane::Tiles => self.tiles.ui(ui, bench),
            Pane::Terrains => terrains::ui(ui, bench),
            Pane::Abilities => self.abilities.ui(ui, bench),
            Pane::Conditions => conditions::ui(ui, bench),
            Pane::World => self.world.ui(ui, bench),
            Pane::Sounds => sounds::ui(ui, bench),
            Pane::History => self.history.ui(ui, bench),
            Pane::Flags => self.flags.ui(ui, bench),
            Pane::Undo => undo::ui(ui, bench),
            Pane::Problems => problems::ui(ui, bench),
            Pane::Properties => crate::sheet::ui(ui, bench),
        }
    }

    /// The pane's own controls, at the right end of its tab bar.
    pub(crate) fn tab_bar_ui(&mut self, pane: Pane, ui: &mut Ui, bench: &mut Workbench<'_>) {
        match pane {
            Pane::Maps => bench.command_icon_ui(ui, Command::NewMap),
            Pane::Layers => {
                for command in [Command::NewLayer, Command::Toggle(Overlay::DimmedLayers)] {
                    bench.command_icon_ui(ui, command);
                }
            }
            Pane::Playtests => {
                for command in [Command::Record, Command::Toggle(Overlay::Heat)] {
                    bench.command_icon_ui(ui, command);
                }
            }
            Pane::Sounds => bench.command_icon_ui(ui, Command::AddSound),
            Pane::Actors => bench.command_icon_ui(ui, Command::NewActor),
            Pane::Tiles => self.tiles.tab_bar_ui(ui, bench),
            Pane::Properties => bench.command_icon_ui(ui, Command::GameSettings),
            _ => {}
        }
    }

    pub(crate) fn canvas(&self, kind: CanvasKind) -> &Viewport {
        if kind == CanvasKind::Map {
            &self.map.viewport
        } else {
            &self.pixels.viewport
        }
    }

    /// `None` is the world view.
    pub(crate) fn viewport_mut(&mut self, canvas: Option<CanvasKind>) -> &mut Viewport {
        match canvas {
            Some(CanvasKind::Map) => &mut self.map.viewport,
            Some(CanvasKind::Image) => &mut self.pixels.viewport,
            None => &mut self.world.viewport,
        }
    }

    pub(crate) fn is_dragging(&self) -> bool {
        self.map.is_dragging() || self.pixels.is_dragging()
    }

    /// Makes the tools ignore the rest of the drag in progress.
    pub(crate) fn drop_drags(&mut self) {
        self.map.drop_drag();
        self.pixels.drop_drag();
    }
}

/// A scrolling list of `count` rows, of which only those in view are made.
pub(crate) fn rows_ui(ui: &mut Ui, count: usize, row_ui: impl FnMut(&mut Ui, usize)) {
    following_rows_ui(ui, count, None, row_ui);
}

/// Like [`rows_ui`]. Whenever `followed` becomes other rows, it scrolls to as many of them as fit.
fn following_rows_ui(
    ui: &mut Ui,
    count: usize,
    followed: Option<Range<usize>>,
    mut row_ui: impl FnMut(&mut Ui, usize),
) {
    let (id, height) = (ui.make_persistent_id("followed row"), ui.available_height());
    let first = followed.as_ref().map(|rows| rows.start);
    let before = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, None), first));
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .show_rows(ui, ROW_HEIGHT, count, |ui, rows| {
            if let Some(followed) = followed.filter(|_| before != first) {
                let down = (followed.start as f32 - rows.start as f32) * ROW_HEIGHT;
                let size = vec2(1.0, (followed.len() as f32 * ROW_HEIGHT).min(height));
                let place = Rect::from_min_size(ui.max_rect().min + vec2(0.0, down), size);
                let align = (!ui.clip_rect().intersects(place)).then_some(egui::Align::Center);
                ui.scroll_to_rect_animation(place, align, egui::style::ScrollAnimation::none());
            }
            for index in rows {
                ui.push_id(index, |ui| row_ui(ui, index));
            }
        });
}
