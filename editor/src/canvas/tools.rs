//! What the map canvas and the pixel editor do alike with the tool in use.

use dungeon_content::Position;
use egui::{Align, Layout, Painter, Rect, Ui, UiBuilder, vec2};
use strum::VariantArray;

use super::annotations::paint_outline;
use super::drawing::{ActiveTool, Drawing};
use super::overlays;
use super::selecting::Selecting;
use super::viewport::{Pointer, Projection};
use crate::theme::{self, GRID, overlay};
use crate::workbench::{CanvasKind, Command, PendingPick, Tool, Workbench};

/// The tools that both canvases have.
#[derive(Default)]
pub(crate) struct Tools {
    pub(crate) drawing: Drawing,
    selecting: Selecting,
}

impl Tools {
    pub(crate) fn is_dragging(&self) -> bool {
        self.drawing.is_dragging() || self.selecting.is_dragging()
    }

    pub(crate) fn drop_drag(&mut self) {
        self.drawing.drop_drag();
        self.selecting.drop_drag();
    }

    pub(crate) fn handle(
        &mut self,
        pointer: Pointer,
        active: &ActiveTool<'_>,
        bench: &mut Workbench<'_>,
    ) {
        let selects = active.tool.selects()
            && !pointer.picks()
            && !self.drawing.is_dragging()
            && !matches!(bench.selection.pending_pick, Some(PendingPick::Paste(_)));
        if self.selecting.is_dragging() || selects {
            self.selecting.handle(pointer, active, bench);
        } else {
            self.drawing.handle(pointer, active, bench);
        }
    }

    /// Paints the selection and the tool's outline, and fills in the status bar.
    pub(crate) fn paint(
        &self,
        painter: &Painter,
        projection: &Projection,
        hovered: Option<Position>,
        active: &ActiveTool<'_>,
        bench: &mut Workbench<'_>,
    ) {
        let (canvas, selection) = (active.target.canvas(), &*bench.selection);
        let region = selection.region(canvas);
        let is_pasting = matches!(selection.pending_pick, Some(PendingPick::Paste(_)));
        if let Some(region) = &region {
            overlays::paint_region(painter, projection, region);
        }
        match hovered.filter(|at| projection.size.contains(*at) || self.drawing.is_dragging()) {
            Some(at)
                if active.tool.selects()
                    && !is_pasting
                    && region.is_some_and(|region| region.contains(at)) =>
            {
                painter.ctx().set_cursor_icon(egui::CursorIcon::Move)
            }
            Some(at) if active.tool != Tool::Actors || is_pasting || self.drawing.is_dragging() => {
                paint_outline(
                    painter,
                    projection.screen_from_area(self.drawing.cursor(active, selection, at)),
                    overlay::LIGHT,
                );
            }
            _ => {}
        }
        if selection.canvas == canvas {
            let measure = self
                .drawing
                .measure()
                .or(region.map(|region| region.bounds().size));
            let hint = if selection.stamp_in_hand().is_some() {
                "Each click puts the stamp down. Esc or the right button ends."
            } else if is_pasting {
                "Click to paste here. Esc or the right button cancels."
            } else {
                active.tool.hint(canvas)
            };
            bench.status.hint = hint.to_owned();
            bench.status.place = format!(
                "{}{}",
                measure
                    .map(|size| format!("{size}  ·  "))
                    .unwrap_or_default(),
                projection.describe(hovered)
            );
        }
    }
}

/// The column of tools at the left edge of `room`. Gives what is left for the canvas.
pub(crate) fn tools_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    room: Rect,
    canvas: CanvasKind,
) -> Rect {
    let tools: Vec<_> = Tool::VARIANTS
        .iter()
        .copied()
        .filter(|tool| tool.on(canvas) == *tool)
        .collect();
    let per_column = (((room.height() - GRID) / theme::TOOL_SIDE) as usize).max(1);
    let columns = tools.len().div_ceil(per_column);
    let (bar, rest) =
        room.split_left_right_at_x(room.left() + columns as f32 * theme::TOOL_SIDE + 2.0 * GRID);
    ui.scope_builder(
        UiBuilder::new()
            .max_rect(bar.shrink2(vec2(GRID, 0.0)))
            .layout(Layout::left_to_right(Align::Min)),
        |ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
            for column in tools.chunks(tools.len().div_ceil(columns)) {
                ui.vertical(|ui| {
                    for tool in column {
                        bench.command_icon_ui(ui, Command::Use(*tool));
                    }
                });
            }
        },
    );
    rest
}
