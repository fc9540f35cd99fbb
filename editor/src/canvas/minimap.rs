//! The whole map in a corner of the canvas.

use dungeon_content::Name;
use egui::{Align2, Rect, Sense, Stroke, StrokeKind, Ui, vec2};

use super::map::MapCanvas;

use super::viewport::Projection;
use crate::theme::{GRID, overlay, tokens};
use crate::widgets::fit_cells;
use crate::workbench::Workbench;

impl MapCanvas {
    /// A click or a drag on it moves the view.
    pub(super) fn minimap_ui(
        &mut self,
        ui: &Ui,
        projection: &Projection,
        name: &Name,
        frame: u64,
        bench: &mut Workbench<'_>,
    ) {
        let size = fit_cells(
            projection.size,
            Rect::from_min_size(
                egui::Pos2::ZERO,
                MINIMAP_ROOM.min(projection.rect.size() / 3.0),
            ),
        )
        .size();
        let rect = Align2::RIGHT_BOTTOM
            .anchor_size(projection.rect.max - vec2(2.0 * GRID, 2.0 * GRID), size);
        let response = ui.interact(
            rect,
            ui.make_persistent_id("minimap"),
            Sense::CLICK | Sense::DRAG,
        );
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Canvas, ui.is_enabled(), "Minimap view")
        });
        let whole = projection.screen_from_area(projection.size.area());
        if let Some(point) = response.interact_pointer_pos() {
            let extent = vec2(projection.size.width as f32, projection.size.height as f32)
                * projection.cell_side as f32;
            self.viewport
                .centre_on(((point - rect.min) / rect.size() * extent).to_pos2());
            ui.request_repaint();
        }
        ui.painter().rect_stroke(
            rect,
            2.0,
            Stroke::new(3.0, tokens(ui).panel),
            StrokeKind::Outside,
        );
        let painter = ui.painter_at(rect);
        self.minimap.paint(&painter, bench, name, rect, frame);
        let seen = egui::emath::RectTransform::from_to(whole, rect)
            .transform_rect(projection.rect)
            .intersect(rect);
        painter.rect_stroke(
            seen,
            0.0,
            Stroke::new(1.5, overlay::ACCENT),
            StrokeKind::Inside,
        );
    }
}

const MINIMAP_ROOM: egui::Vec2 = vec2(40.0 * GRID, 28.0 * GRID);
