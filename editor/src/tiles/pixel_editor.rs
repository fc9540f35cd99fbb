//! The pixel editor.

use std::sync::Arc;

use dungeon_content::{Image, Name, Size, Surface};
use egui::{Color32, Painter, Rect, Stroke, Ui, UiBuilder, pos2, vec2};
use egui_material_icons::icons::{
    ICON_ADD, ICON_ASPECT_RATIO, ICON_BORDER_HORIZONTAL, ICON_BORDER_VERTICAL, ICON_DRAW,
};

use super::pixel_panels::{FRAMES_HEIGHT, PixelPanels};
use crate::canvas::{
    ActiveTool, Target, Tools, Viewport, commands_ui, filled_ui, options_row_ui, paint_grid,
    span_ui, surface_ui, tools_ui,
};
use crate::pickers::ResizeDialog;
use crate::theme::{GRID, overlay};
use crate::widgets::{empty_ui, icon_button, paint_chequers, primary_button};
use crate::workbench::{CanvasKind, Command, Copied, Overlay, PendingPick, Workbench};

const SIDE_WIDTH: f32 = 42.0 * GRID;
const ONION_OPACITY: f32 = 0.35;

#[derive(Default)]
pub(crate) struct PixelCanvas {
    pub(crate) viewport: Viewport,
    tools: Tools,
    panels: PixelPanels,
    /// The size of the image that the view was last fitted to.
    size: Size,
}

impl PixelCanvas {
    pub(crate) fn is_dragging(&self) -> bool {
        self.tools.is_dragging()
    }

    pub(crate) fn drop_drag(&mut self) {
        self.tools.drop_drag();
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let content = bench.content;
        let Some((name, image)) = bench
            .selection
            .image
            .as_ref()
            .and_then(|name| content.images().entry(name))
        else {
            return empty_ui(
                ui,
                ICON_DRAW,
                "Choose a tile in the Tiles panel to draw on it.",
                |ui| {
                    bench.command_ui(ui, Command::NewTile, |ui| {
                        primary_button(ui, Some(ICON_ADD), "Make a tile")
                    });
                },
            );
        };
        if std::mem::replace(&mut self.size, image.size()) != image.size() {
            self.viewport.fit();
        }
        let frames = content.frames_around(name, bench.selection.tile.as_deref());
        let room = options_ui(ui, bench, name, image);
        let (room, side) = room.split_left_right_at_x(room.right() - SIDE_WIDTH);
        let rest = tools_ui(ui, bench, room, CanvasKind::Image);
        let (rect, strip) = rest.split_top_bottom_at_y(rest.bottom() - FRAMES_HEIGHT);
        ui.scope_builder(
            UiBuilder::new().max_rect(side.shrink2(vec2(2.0 * GRID, 0.0))),
            |ui| self.panels.side_ui(ui, bench, name, &frames),
        );
        ui.scope_builder(
            UiBuilder::new().max_rect(strip.shrink2(vec2(0.0, GRID))),
            |ui| self.panels.frames_ui(ui, bench, name, &frames),
        );

        let before = frames
            .frames()
            .iter()
            .position(|frame| dungeon_content::same_name(frame, name))
            .filter(|_| frames.frames().len() > 1);
        let before = before.and_then(|index| {
            content.image(frames.frame((index + frames.frames().len() - 1) as u64)?)
        });
        self.canvas_ui(
            ui,
            rect,
            bench,
            (name, image),
            before.filter(|_| self.panels.has_onion_skin),
        );
    }

    /// `onion` is the frame to show faintly.
    fn canvas_ui(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        bench: &mut Workbench<'_>,
        (name, image): (&Name, &Arc<Image>),
        onion: Option<&Arc<Image>>,
    ) {
        let response = surface_ui(ui, rect, "Pixel canvas");
        let (projection, pointers) = self.viewport.interact(ui, &response, image.size(), 1);
        let hovered = response
            .hover_pos()
            .map(|point| projection.cell_from_screen(point));
        // What was waiting for a click on the map does not take one here.
        if hovered.is_some() {
            bench
                .selection
                .pending_pick
                .take_if(|pending_pick| matches!(pending_pick, PendingPick::Paste(Copied::Map(_))));
        }
        let target = Target::Image(name.clone());
        let active = ActiveTool {
            tool: bench.selection.tool.on(CanvasKind::Image),
            target: &target,
            size: image.size(),
        };
        for pointer in pointers {
            self.tools.handle(pointer, &active, bench);
        }

        let holds_shift = ui.input(|input| input.modifiers.shift);
        let mark = hovered
            .filter(|at| image.size().contains(*at))
            .and_then(|at| {
                self.tools
                    .drawing
                    .preview(&active, bench.selection, at, holds_shift)
            });
        let preview = mark.and_then(|mark| {
            bench
                .dry_run(|transaction, _| mark.apply(transaction).map(drop))
                .ok()
        });
        let shown = preview
            .as_ref()
            .and_then(|content| content.images().get(name))
            .unwrap_or(image);
        let painter = ui.painter_at(projection.rect);
        let bounds = projection.screen_from_area(image.size().area());
        paint_chequers(&painter, bounds, (projection.cell_points() / 2.0).max(GRID));
        for (image, opacity) in [(shown, 1.0)]
            .into_iter()
            .chain(onion.map(|onion| (onion, ONION_OPACITY)))
        {
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            painter.image(
                bench.textures.get(ui, image),
                projection.screen_from_area(image.size().area()),
                whole,
                Color32::WHITE.gamma_multiply(opacity),
            );
        }
        if bench.shows(Overlay::Grid) {
            paint_grid(&painter, &projection);
        }
        paint_mirrors(&painter, bounds, bench.selection.options.mirrors);
        self.tools
            .paint(&painter, &projection, hovered, &active, bench);
    }
}

fn paint_mirrors(painter: &Painter, bounds: Rect, [across, down]: [bool; 2]) {
    let stroke = Stroke::new(1.0, overlay::ACCENT);
    if across {
        painter.vline(bounds.center().x, bounds.y_range(), stroke);
    }
    if down {
        painter.hline(bounds.x_range(), bounds.center().y, stroke);
    }
}

fn options_ui(ui: &mut Ui, bench: &mut Workbench<'_>, name: &Name, image: &Image) -> Rect {
    options_row_ui(
        ui,
        bench,
        CanvasKind::Image,
        (name, image.size()),
        |ui, bench| {
            for group in [
                &[
                    Command::FlipHorizontally,
                    Command::FlipVertically,
                    Command::Turn,
                ][..],
                &[
                    Command::RollLeft,
                    Command::RollRight,
                    Command::RollUp,
                    Command::RollDown,
                ],
            ] {
                ui.separator();
                commands_ui(ui, bench, group);
            }
            if icon_button(ui, ICON_ASPECT_RATIO, "Resize the image", false).clicked() {
                bench.open(ResizeDialog::image(
                    bench.content,
                    name,
                    bench.selection.tile.as_deref(),
                ));
            }
            ui.separator();
            let mirrors = [
                (ICON_BORDER_VERTICAL, "Mirror left and right"),
                (ICON_BORDER_HORIZONTAL, "Mirror top and bottom"),
            ];
            for ((icon, label), is_on) in mirrors
                .into_iter()
                .zip(&mut bench.selection.options.mirrors)
            {
                *is_on ^= icon_button(ui, icon, label, *is_on).clicked();
            }
            filled_ui(ui, bench);
            if bench.selection.tool.on(CanvasKind::Image) == bench.selection.tool {
                span_ui(ui, bench);
            }
        },
    )
}
