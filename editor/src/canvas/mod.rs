//! The map canvas and the pixel editor, and what they share: panning and zooming, the pointer, and the tools.

mod actor_tool;
mod drawing;
mod facts;
mod findings;
mod map;
mod mark;
mod minimap;
mod options;
mod overlays;
mod pixel_panels;
mod pixels;
mod play;
mod selected;
mod selecting;
mod thumbnail;
mod timeline;
mod viewport;

use dungeon_content::Position;
use egui::{Align, Layout, Painter, Rect, Sense, Ui, UiBuilder, vec2};
use serde::{Deserialize, Serialize};

pub(crate) use map::MapCanvas;
pub(crate) use mark::Copied;
pub(crate) use overlays::{paint_arrow, paint_outline, paint_plate};
pub(crate) use pixels::PixelCanvas;
pub(crate) use play::play_ui;
pub(crate) use selected::{FloatingSelection, Selected};
pub(crate) use thumbnail::Thumbnail;
pub(crate) use timeline::entry_color;
pub(crate) use viewport::Viewport;

use crate::command::Command;
use crate::requests::Workbench;
use crate::selection::{CanvasKind, PendingPick};
use crate::theme::{self, GRID, overlay, tokens};
use drawing::{ActiveTool, Drawing};
use selecting::Selecting;
use viewport::{Pointer, Projection};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Brush,
    Eraser,
    Fill,
    Replace,
    Line,
    Rectangle,
    Ellipse,
    Select,
    Wand,
    Picker,
    Actors,
}

/// What can be shown over the map, or switched off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Overlay {
    Grid,
    Blocking,
    HiddenActors,
    MusicRanges,
    Paths,
    PortalLinks,
    Heat,
    Findings,
    DimmedLayers,
    Minimap,
}

impl Tool {
    pub(crate) const ALL: [Self; 11] = [
        Self::Actors,
        Self::Brush,
        Self::Eraser,
        Self::Fill,
        Self::Replace,
        Self::Line,
        Self::Rectangle,
        Self::Ellipse,
        Self::Select,
        Self::Wand,
        Self::Picker,
    ];

    /// The tool that acts on a canvas while this one is chosen: pixels have no actors.
    pub(crate) fn on(self, canvas: CanvasKind) -> Self {
        if canvas == CanvasKind::Image && self == Self::Actors {
            Self::Brush
        } else {
            self
        }
    }

    pub(crate) fn selects(self) -> bool {
        matches!(self, Self::Select | Self::Wand)
    }

    /// Whether it puts down the chosen tile or colour.
    pub(crate) fn paints(self) -> bool {
        !self.selects() && !matches!(self, Self::Eraser | Self::Picker | Self::Actors)
    }
}

impl Overlay {
    pub(crate) const ALL: [Self; 10] = [
        Self::Grid,
        Self::Blocking,
        Self::HiddenActors,
        Self::MusicRanges,
        Self::Paths,
        Self::PortalLinks,
        Self::Heat,
        Self::Findings,
        Self::DimmedLayers,
        Self::Minimap,
    ];

    pub(crate) fn is_on_by_default(self) -> bool {
        matches!(
            self,
            Self::HiddenActors | Self::Paths | Self::PortalLinks | Self::Findings | Self::Minimap
        )
    }
}

/// The tools that both canvases have.
#[derive(Default)]
struct Tools {
    drawing: Drawing,
    selecting: Selecting,
}

impl Tools {
    fn is_dragging(&self) -> bool {
        self.drawing.is_dragging() || self.selecting.is_dragging()
    }

    fn drop_drag(&mut self) {
        self.drawing.drop_drag();
        self.selecting.drop_drag();
    }

    fn handle(&mut self, pointer: Pointer, active: &ActiveTool<'_>, bench: &mut Workbench<'_>) {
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
    fn paint(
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
            bench.status.hint = if active.tool.selects() && !is_pasting {
                Selecting::hint(active.tool)
            } else {
                Drawing::hint(active, selection)
            }
            .to_owned();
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
                    for tool in column {
                        bench.command_icon_ui(ui, Command::Use(*tool));
                    }
                });
            }
        },
    );
    rest
}

/// The response of the area that is drawn on, with its background painted.
pub(crate) fn surface_ui(ui: &mut Ui, rect: Rect, label: &str) -> egui::Response {
    ui.painter().rect_filled(rect, 0.0, tokens(ui).canvas);
    sense_ui(ui, rect, label)
}

fn sense_ui(ui: &mut Ui, rect: Rect, label: &str) -> egui::Response {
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
