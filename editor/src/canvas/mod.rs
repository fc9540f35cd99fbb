//! The map canvas and the pixel editor, and what they share: panning and zooming, the pointer, and the tools.

mod actor_tool;
mod drawing;
mod map;
mod mark;
mod overlays;
mod pixels;
mod viewport;

use egui::{Align, Frame, Layout, Margin, Rect, Sense, Ui, UiBuilder, vec2};

pub(crate) use map::MapCanvas;
pub(crate) use pixels::PixelCanvas;
pub(crate) use viewport::Viewport;

use crate::command::Command;
use crate::requests::Workbench;
use crate::selection::CanvasKind;
use crate::theme::{self, GRID, tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Brush,
    Eraser,
    Fill,
    Picker,
    Actors,
}

impl Tool {
    pub(crate) const ALL: [Self; 5] = [
        Self::Brush,
        Self::Eraser,
        Self::Fill,
        Self::Picker,
        Self::Actors,
    ];

    /// The tool that acts on a canvas while this one is chosen: pixels have no actors.
    pub(crate) fn on(self, canvas: CanvasKind) -> Self {
        if canvas == CanvasKind::Image && self == Self::Actors {
            Self::Brush
        } else {
            self
        }
    }
}

/// The column of tools at the left edge of `room`. Gives what is left for the canvas.
fn tools_ui(ui: &mut Ui, bench: &mut Workbench<'_>, room: Rect, canvas: CanvasKind) -> Rect {
    let tools: Vec<_> = Tool::ALL
        .into_iter()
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
                    column
                        .iter()
                        .for_each(|tool| bench.command_icon_ui(ui, Command::Use(*tool)))
                });
            }
        },
    );
    rest
}

/// The row of options at the top of a canvas's panel. Gives the room below it.
fn options_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    add: impl FnOnce(&mut Ui, &mut Workbench<'_>),
) -> Rect {
    Frame::new()
        .inner_margin(Margin::symmetric(2 * GRID as i8, GRID as i8))
        .show(ui, |ui| {
            ui.allocate_ui_with_layout(
                vec2(ui.available_width(), theme::ROW_HEIGHT),
                Layout::right_to_left(Align::Center),
                |ui| {
                    [Command::ZoomToFit, Command::ToggleGrid]
                        .into_iter()
                        .for_each(|command| bench.command_icon_ui(ui, command));
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.shrink_clip_rect(ui.max_rect().expand2(vec2(0.0, GRID)));
                        add(ui, bench);
                    });
                },
            );
        });
    let room = ui.available_rect_before_wrap();
    room.with_min_y(room.top() - ui.spacing().item_spacing.y)
        .intersect(ui.clip_rect())
}

/// The response of the area that is drawn on, with its background painted.
fn surface_ui(ui: &mut Ui, rect: Rect, label: &str) -> egui::Response {
    let response = ui.interact(
        rect,
        ui.make_persistent_id(label),
        Sense::CLICK | Sense::DRAG,
    );
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, ui.is_enabled(), label));
    ui.painter().rect_filled(rect, 0.0, tokens(ui).canvas);
    response
}
