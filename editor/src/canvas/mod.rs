//! The map canvas, and what any canvas is built from: panning and zooming, the pointer, and the tools.

mod actor_edits;
mod actor_tool;
mod annotations;
mod door_tool;
mod drawing;
mod map;
mod map_info;
mod mark;
mod minimap;
mod neighbours;
mod options;
mod overlays;
mod picking;
mod plan;
mod rule_cells;
mod selecting;
mod thumbnail;
mod tools;
mod viewport;

use egui::{Rect, Sense, Ui};

pub(crate) use annotations::{paint_arrow, paint_outline, paint_plate, paint_tag};
pub(crate) use door_tool::DoorTool;
pub(crate) use drawing::ActiveTool;
pub(crate) use map::MapCanvas;
pub(crate) use mark::Target;
pub(crate) use options::{commands_ui, filled_ui, options_row_ui, span_ui};
pub(crate) use overlays::{Findings, paint_grid};
pub(crate) use thumbnail::Thumbnail;
pub(crate) use tools::{Tools, tools_ui};
pub(crate) use viewport::{Pointer, Projection, Viewport};

use crate::theme::tokens;

/// The response of the area that is drawn on, with its background painted.
pub(crate) fn surface_ui(ui: &mut Ui, rect: Rect, label: &str) -> egui::Response {
    ui.painter().add(dungeon_stage::fills::solid(
        ui.painter(),
        rect,
        tokens(ui).canvas,
    ));
    sense_ui(ui, rect, label)
}

pub(crate) fn sense_ui(ui: &mut Ui, rect: Rect, label: &str) -> egui::Response {
    let response = ui.interact(
        rect,
        ui.make_persistent_id(label),
        Sense::CLICK | Sense::DRAG,
    );
    if response.drag_started() {
        ui.memory_mut(egui::Memory::stop_text_input);
    }
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, ui.is_enabled(), label));
    response
}
