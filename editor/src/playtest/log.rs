//! What has happened in the running game, and which rules fired. A click rewinds to it.

use dungeon_sim::{EntryKind, clock};
use dungeon_stage::Stage;
use egui::{Label, ScrollArea, Sense, Ui};
use egui_material_icons::icons::ICON_RECEIPT_LONG;

use super::timeline::entry_color;
use crate::theme::{self, tokens};
use crate::widgets::{empty_ui, matches_search, search_ui};

#[derive(Default)]
pub(crate) struct Log {
    search: String,
}

impl Log {
    pub(super) fn ui(&mut self, ui: &mut Ui, stage: Option<&mut Stage>) {
        let Some(stage) = stage else {
            return empty_ui(
                ui,
                ICON_RECEIPT_LONG,
                "Press F5. Each event, and each rule that fires, is listed here.",
                |_| {},
            );
        };
        search_ui(ui, &mut self.search, "Search the log", f32::INFINITY);
        let (timeline, mut wanted) = (stage.timeline(), None);
        let entries: Vec<_> = timeline
            .log()
            .iter()
            .filter(|entry| {
                entry.moment <= timeline.moment() && matches_search(&entry.text, &self.search)
            })
            .collect();
        if entries.is_empty() {
            let text = if self.search.is_empty() {
                "Nothing has happened yet."
            } else {
                "Nothing matches."
            };
            return empty_ui(ui, ICON_RECEIPT_LONG, text, |_| {});
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical()
            .auto_shrink(false)
            .stick_to_bottom(true)
            .show_rows(ui, theme::ROW_HEIGHT, entries.len(), |ui, rows| {
                for entry in &entries[rows] {
                    ui.horizontal(|ui| {
                        ui.set_height(theme::ROW_HEIGHT);
                        ui.add_space(theme::GRID);
                        ui.weak(clock(entry.moment));
                        let text = if entry.count > 1 {
                            format!("{} ×{}", entry.text, entry.count)
                        } else {
                            entry.text.clone()
                        };
                        let color = if entry.kind == EntryKind::Detail {
                            tokens(ui).text
                        } else {
                            entry_color(ui, entry.kind)
                        };
                        let row = ui.add(
                            Label::new(egui::RichText::new(text).color(color))
                                .truncate()
                                .selectable(false)
                                .sense(Sense::click()),
                        );
                        if row
                            .on_hover_cursor(egui::CursorIcon::PointingHand)
                            .clicked()
                        {
                            wanted.get_or_insert(entry.moment);
                        }
                    });
                }
            });
        if let Some(moment) = wanted {
            stage.seek(moment);
        }
    }
}
