//! How maps are to be read: which of their tiles, whether over the game's own, and what blocks.

use dungeon_content::Name;
use dungeon_content::exchange::{Import, ImportOptions, WallMark};
use egui::{Align, Layout, ScrollArea, Ui};

use crate::theme::GRID;
use crate::widgets::{counted, shortened};

#[derive(Default)]
pub(super) struct MapForm {
    used_only: bool,
    update: bool,
    /// Each mark that the designer has ticked or unticked.
    choices: Vec<(String, bool)>,
    /// These are as the last reading found them, so that the form stays while the next is under way.
    marks: Vec<WallMark>,
    known_maps: Vec<Name>,
    has_maps: bool,
}

impl MapForm {
    pub(super) fn options(&self) -> ImportOptions {
        let chosen = |wanted: bool| {
            let choices = self.choices.iter().filter(|(_, blocks)| *blocks == wanted);
            choices.map(|(name, _)| name.clone()).collect()
        };
        let mut options = ImportOptions::default();
        (options.used_only, options.update) = (self.used_only, self.update);
        (options.blocking, options.not_blocking) = (chosen(true), chosen(false));
        options
    }

    /// Rows keep their places, though the import lists those that block first.
    pub(super) fn take_from(&mut self, import: &Import) {
        let place = |mark: &WallMark| {
            self.marks
                .iter()
                .position(|old| (old.kind, &old.name) == (mark.kind, &mark.name))
        };
        let mut marks = import.walls.clone();
        marks.sort_by_cached_key(|mark| place(mark).unwrap_or(usize::MAX));
        self.marks = marks;
        self.known_maps.clone_from(&import.known_maps);
        self.has_maps = !import.maps.is_empty();
    }

    pub(super) fn has_marks(&self) -> bool {
        !self.marks.is_empty()
    }

    pub(super) fn switches_ui(&mut self, ui: &mut Ui) {
        if self.has_maps {
            ui.add_space(2.0 * GRID);
            ui.checkbox(&mut self.used_only, "Only the tiles in use")
                .on_hover_text("Leaves out the rest of each tileset. A later import can bring it.");
        }
        let label = match &self.known_maps[..] {
            [] => return,
            [map] => format!("Update {}", shortened(map, 20)),
            maps => format!("Update {}", counted(maps.len(), "map")),
        };
        ui.add_space(2.0 * GRID);
        ui.checkbox(&mut self.update, label)
            .on_hover_text("Applies what the file has changed since it was imported, and keeps what was done here. Without this, it is added again.");
    }

    pub(super) fn marks_ui(&mut self, ui: &mut Ui) {
        ui.strong("What blocks");
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = ui.spacing().interact_size.y;
        ScrollArea::vertical()
            .id_salt("marks")
            .auto_shrink(false)
            .show_rows(ui, height, self.marks.len(), |ui, rows| {
                for mark in &self.marks[rows] {
                    let chosen = self.choices.iter().position(|(name, _)| *name == mark.name);
                    let mut blocks = chosen.map_or(mark.blocks, |index| self.choices[index].1);
                    ui.horizontal(|ui| {
                        let checkbox = ui.checkbox(&mut blocks, shortened(&mark.name, 18));
                        if checkbox.on_hover_text(&mark.name).changed() {
                            self.choices.retain(|(name, _)| *name != mark.name);
                            self.choices.push((mark.name.clone(), blocks));
                        }
                        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                            ui.add_space(2.0 * GRID);
                            ui.weak(mark.kind.to_string());
                        });
                    });
                }
            });
    }
}
