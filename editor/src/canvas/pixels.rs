//! The pixel editor.

use std::collections::BTreeSet;
use std::sync::Arc;

use dungeon_content::{Color, Image, Name, Surface};
use egui::{Color32, Rect, ScrollArea, Sense, Stroke, StrokeKind, Ui, UiBuilder, Vec2, pos2};
use egui_material_icons::icons::{ICON_ADD, ICON_DRAW};

use super::drawing::Drawing;
use super::mark::Target;
use super::overlays::{paint_grid, paint_outline};
use super::viewport::Viewport;
use super::{Tool, options_ui, surface_ui, tools_ui};
use crate::command::Command;
use crate::requests::Workbench;
use crate::selection::CanvasKind;
use crate::theme::{self, GRID, overlay, tokens};
use crate::widgets::{Field, empty_ui, heading_ui, paint_chequers, primary_button};

const SIDE_WIDTH: f32 = 42.0 * GRID;
const SWATCH_SIDE: f32 = 4.5 * GRID;

#[derive(Default)]
pub(crate) struct PixelCanvas {
    pub(crate) viewport: Viewport,
    drawing: Drawing,
    shown: Option<(Name, dungeon_content::Size)>,
}

impl PixelCanvas {
    pub(crate) fn is_dragging(&self) -> bool {
        self.drawing.is_dragging()
    }

    pub(crate) fn drop_drag(&mut self) {
        self.drawing.drop_drag();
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
        if self
            .shown
            .replace((name.clone(), image.size()))
            .is_none_or(|(_, size)| size != image.size())
        {
            self.viewport.fit();
        }
        let room = options_ui(ui, bench, |ui, bench| {
            image_options_ui(ui, bench, name, image)
        });
        let (room, side) = room.split_left_right_at_x(room.right() - SIDE_WIDTH);
        ui.scope_builder(
            UiBuilder::new().max_rect(side.shrink2(egui::vec2(2.0 * GRID, 0.0))),
            |ui| colors_ui(ui, bench, image),
        );
        let rect = tools_ui(ui, bench, room, CanvasKind::Image);
        let response = surface_ui(ui, rect, "Pixel canvas");
        let (projection, pointers) = self.viewport.interact(ui, &response, image.size(), 1);
        let hovered = response
            .hover_pos()
            .map(|point| projection.cell_from_screen(point));
        if hovered.is_some() {
            bench.selection.canvas = CanvasKind::Image;
        }

        let (tool, target) = (
            bench.selection.tool.on(CanvasKind::Image),
            Target::Image(name.clone()),
        );
        pointers
            .into_iter()
            .for_each(|pointer| self.drawing.handle(pointer, tool, &target, bench));

        let hovered = hovered.filter(|at| image.size().contains(*at));
        let mark = hovered.and_then(|at| {
            self.drawing.preview(
                tool,
                &target,
                bench.selection,
                at,
                ui.input(|input| input.modifiers.shift),
            )
        });
        let preview = mark.and_then(|mark| {
            bench
                .rehearse(|transaction, _| mark.apply(transaction))
                .ok()
        });
        let shown = preview
            .as_ref()
            .and_then(|content| content.images().get(name))
            .unwrap_or(image);
        let (painter, bounds) = (
            ui.painter_at(projection.rect),
            projection.screen_from_area(image.size().area()),
        );
        paint_chequers(&painter, bounds, (projection.cell_points() / 2.0).max(GRID));
        painter.image(
            bench.textures.get(ui, shown),
            bounds,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        if bench.commands.is_on(Command::ToggleGrid) {
            paint_grid(&painter, &projection);
        }
        if let Some(at) = hovered {
            paint_outline(&painter, projection.screen_from_cell(at), overlay::LIGHT);
        }
        if bench.selection.canvas == CanvasKind::Image {
            (bench.status.hint, bench.status.place) = (
                Drawing::hint(tool, &target).to_owned(),
                projection.describe(hovered),
            );
        }
    }
}

fn image_options_ui(ui: &mut Ui, bench: &mut Workbench<'_>, name: &Name, image: &Image) {
    use Command::*;
    ui.label(egui::RichText::new(name.as_str()).font(dungeon_stage::bold(theme::BODY_SIZE)));
    ui.weak(image.size().to_string());
    if ui.ui_contains_pointer() || ui.rect_contains_pointer(ui.max_rect()) {
        bench.selection.canvas = CanvasKind::Image;
    }
    for group in [
        &[FlipHorizontally, FlipVertically][..],
        &[RollLeft, RollRight, RollUp, RollDown],
    ] {
        ui.separator();
        group
            .iter()
            .for_each(|command| bench.command_icon_ui(ui, *command));
    }
}

fn colors_ui(ui: &mut Ui, bench: &mut Workbench<'_>, image: &Arc<Image>) {
    let before = bench.selection.color;
    ui.horizontal(|ui| {
        ui.name_inputs("Colour mixer", |ui| {
            ui.color_edit_button_srgba_unmultiplied(&mut bench.selection.color.0)
                .on_hover_text("Mix a colour")
        });
        Field::new("Colour", &before.to_string()).ui(ui, bench, |text, _, selection| {
            selection.color = text.parse()?;
            Ok(())
        });
    });
    heading_ui(ui, "In this image");
    let colors: BTreeSet<_> = image
        .values()
        .iter()
        .copied()
        .filter(|color| color.0[3] > 0)
        .collect();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        swatches_ui(ui, bench, colors.into_iter().take(256))
    });
    if bench.selection.color != before
        && matches!(bench.selection.tool, Tool::Eraser | Tool::Picker)
    {
        bench.selection.tool = Tool::Brush;
    }
}

fn swatches_ui(ui: &mut Ui, bench: &mut Workbench<'_>, colors: impl Iterator<Item = Color>) {
    ui.spacing_mut().interact_size = Vec2::splat(SWATCH_SIDE);
    ui.spacing_mut().item_spacing = Vec2::ZERO;
    ui.horizontal_wrapped(|ui| {
        for color in colors {
            let (rect, response) = ui.allocate_exact_size(Vec2::splat(SWATCH_SIDE), Sense::click());
            let (is_chosen, [red, green, blue, alpha]) = (color == bench.selection.color, color.0);
            response.widget_info(|| {
                egui::WidgetInfo::selected(egui::Role::Button, true, is_chosen, color)
            });
            paint_chequers(ui.painter(), rect.shrink(1.0), GRID);
            ui.painter().rect_filled(
                rect.shrink(1.0),
                0.0,
                Color32::from_rgba_unmultiplied(red, green, blue, alpha),
            );
            if is_chosen || response.hovered() {
                ui.painter().rect_stroke(
                    rect,
                    2.0,
                    Stroke::new(
                        2.0,
                        if is_chosen {
                            tokens(ui).text
                        } else {
                            tokens(ui).quiet
                        },
                    ),
                    StrokeKind::Inside,
                );
            }
            if response.on_hover_text(color.to_string()).clicked() {
                bench.selection.color = color;
            }
        }
    });
}
