//! The light on a block that is running, and the dot of a breakpoint.

use egui::layers::ShapeIdx;
use egui::{Rect, Role, Sense, Shape, Ui, Vec2, WidgetInfo, vec2};

use super::Block;
use crate::theme::{self, GRID, ROW_HEIGHT, tokens};
use crate::workbench::Workbench;

impl Block<'_> {
    /// Lights its head, at the place `behind` that was kept for it. A folded block stands for those inside it.
    pub(super) fn light_ui(
        self,
        ui: &Ui,
        bench: &Workbench<'_>,
        behind: ShapeIdx,
        rect: Rect,
        is_folded: bool,
    ) {
        let Some(strength) = bench
            .selection
            .marks
            .light(self.subject, self.address, is_folded)
        else {
            return;
        };
        let has_lists = self
            .json
            .as_object()
            .is_some_and(|keys| keys.values().any(serde_json::Value::is_array));
        let head = if has_lists {
            rect.with_max_y(rect.top() + ROW_HEIGHT + 2.0)
        } else {
            rect
        };
        let fill = tokens(ui).accent.gamma_multiply(0.4 * strength);
        ui.painter()
            .set(behind, Shape::rect_filled(head, theme::RADIUS, fill));
        let label = format!("Running {}", self.address);
        ui.interact(
            head.with_max_x(head.left() + 2.0),
            ui.make_persistent_id("light"),
            Sense::hover(),
        )
        .widget_info(|| WidgetInfo::labeled(Role::Label, true, &label));
    }

    /// A click on the dot takes it away.
    pub(super) fn breakpoint_ui(self, ui: &Ui, bench: &mut Workbench<'_>, gutter: Rect) {
        if !bench
            .selection
            .marks
            .has_breakpoint(self.subject, self.address)
        {
            return;
        }
        let centre = gutter.left_center() + vec2(GRID / 2.0, 0.0);
        ui.painter()
            .circle_filled(centre, 1.25 * GRID, tokens(ui).danger);
        let place = Rect::from_center_size(centre, Vec2::splat(3.0 * GRID));
        let response = ui.interact(place, ui.make_persistent_id("breakpoint"), Sense::click());
        let label = format!("Breakpoint at {}", self.address);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));
        if response
            .on_hover_text("Play pauses here. Click to take that away.")
            .clicked()
        {
            bench
                .selection
                .marks
                .toggle_breakpoint(self.subject, self.address, self.json);
        }
    }
}
