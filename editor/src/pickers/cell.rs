//! Picks a cell by pointing at a picture of its map.

use dungeon_content::{Position, same_name};
use egui::{Rect, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use crate::canvas::Thumbnail;
use crate::theme::{GRID, overlay};
use crate::widgets::{buttons_ui, combo_box, fit_cells, number_ui, primary_button};
use crate::workbench::{Dialog, Workbench};

type Choose = Box<dyn FnOnce(&str, Position, &mut Workbench<'_>)>;

pub(crate) struct CellPicker {
    map: String,
    at: Position,
    thumbnail: Thumbnail,
    choose: Option<Choose>,
}

impl CellPicker {
    pub(crate) fn new(
        map: String,
        at: Option<Position>,
        choose: impl FnOnce(&str, Position, &mut Workbench<'_>) + 'static,
    ) -> Self {
        Self {
            map,
            at: at.unwrap_or_default(),
            thumbnail: Thumbnail::default(),
            choose: Some(Box::new(choose)),
        }
    }
}

impl Dialog for CellPicker {
    fn title(&self) -> &str {
        "Pick a cell"
    }

    fn width(&self) -> f32 {
        190.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let maps = bench.content.maps();
        let Some((name, map)) = maps.entry(&self.map).or(maps.iter().next()) else {
            ui.label("Make a map first.");
            return;
        };
        combo_box("map")
            .selected_text(name.as_str())
            .width(50.0 * GRID)
            .show_ui(ui, |ui| {
                for other in maps.names() {
                    if ui
                        .selectable_label(same_name(other, name), other.as_str())
                        .clicked()
                    {
                        self.map = other.to_string();
                    }
                }
            })
            .response
            .accessible_name("Map of the cell");
        let (room, _) = ui.allocate_exact_size(
            vec2(
                ui.available_width(),
                (ui.content_rect().height() - 55.0 * GRID).min(120.0 * GRID),
            ),
            Sense::hover(),
        );
        let (rect, last) = (fit_cells(map.size(), room), map.size().area().last());
        let response = ui.interact(rect, ui.make_persistent_id("cells"), Sense::click());
        let side = rect.width() / map.size().width as f32;
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Cells"));
        self.thumbnail.paint(ui.painter(), bench, name, rect, 0);
        let under = response
            .hover_pos()
            .map(|point| (point - rect.min) / side)
            .map(|at| Position::new((at.x as i32).min(last.x), (at.y as i32).min(last.y)));
        for (at, color) in [(self.at, overlay::ACCENT)]
            .into_iter()
            .chain(under.map(|at| (at, overlay::LIGHT)))
        {
            let cell = Rect::from_min_size(
                rect.min + vec2(at.x as f32, at.y as f32) * side,
                Vec2::splat(side),
            );
            ui.painter_at(room).rect_stroke(
                cell,
                0.0,
                Stroke::new(2.0, color),
                StrokeKind::Outside,
            );
        }
        let mut chosen = under.filter(|_| response.clicked());
        buttons_ui(ui, |ui| {
            if primary_button(ui, None, "Use this cell").clicked() {
                chosen.get_or_insert(self.at);
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            // On a large map a cell is smaller than the pointer.
            for (label, value, most) in
                [("Y", &mut self.at.y, last.y), ("X", &mut self.at.x, last.x)]
            {
                number_ui(
                    ui,
                    egui::DragValue::new(value)
                        .range(0..=most)
                        .prefix(format!("{label} ")),
                )
                .accessible_name(format!("Cell {label}"));
            }
            ui.weak(under.map_or("Click a cell, or type it.".to_owned(), |at| at.to_string()));
        });
        if let Some(at) = chosen
            && let Some(choose) = self.choose.take()
        {
            choose(name, at, bench);
            ui.close();
        }
    }
}
