//! The row above a canvas: what is being drawn on, with what, and the options of the tool in use.

use dungeon_content::{Animation, Joins, Map, Name, Resolver, Size};
use egui::{
    Align, DragValue, Frame, Layout, Margin, Popup, PopupCloseBehavior, Rect, RichText, Sense, Ui,
    Vec2, vec2,
};
use egui_material_icons::icons::*;
use strum::VariantArray;

use crate::theme::{self, GRID, tokens};
use crate::widgets::{combo_box, icon_button, number_ui, shortened};
use crate::workbench::Command::{self, *};
use crate::workbench::{
    CanvasKind, Overlay, PatternBrush, Tool, Workbench, paint_animation, value_color,
};

/// Gives the room below the row.
pub(crate) fn options_row_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    canvas: CanvasKind,
    title: (&str, Size),
    add: impl FnOnce(&mut Ui, &mut Workbench<'_>),
) -> Rect {
    if ui.rect_contains_pointer(ui.max_rect()) {
        bench.selection.canvas = canvas;
    }
    Frame::new()
        .inner_margin(Margin::symmetric(2 * GRID as i8, GRID as i8))
        .show(ui, |ui| {
            ui.allocate_ui_with_layout(
                vec2(ui.available_width(), theme::ROW_HEIGHT),
                Layout::right_to_left(Align::Center),
                |ui| {
                    commands_ui(ui, bench, &[ZoomToFit, Toggle(Overlay::Grid)]);
                    if canvas == CanvasKind::Map {
                        let menu =
                            Popup::menu(&icon_button(ui, ICON_VISIBILITY, "Overlays", false))
                                .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
                        menu.show(|ui| {
                            for &overlay in Overlay::VARIANTS {
                                bench.command_item_ui(ui, Toggle(overlay));
                            }
                        });
                    }
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.shrink_clip_rect(ui.max_rect().expand2(vec2(0.0, GRID)));
                        ui.label(
                            RichText::new(shortened(title.0, 18))
                                .font(dungeon_stage::bold(theme::BODY_SIZE)),
                        );
                        ui.weak(title.1.to_string());
                        add(ui, bench);
                    });
                },
            );
        });
    let room = ui.available_rect_before_wrap();
    room.with_min_y(room.top() - ui.spacing().item_spacing.y)
        .intersect(ui.clip_rect())
}

pub(crate) fn commands_ui(ui: &mut Ui, bench: &mut Workbench<'_>, commands: &[Command]) {
    for command in commands {
        bench.command_icon_ui(ui, *command);
    }
}

pub(crate) fn filled_ui(ui: &mut Ui, bench: &mut Workbench<'_>) {
    if bench.selection.tool.can_fill() {
        ui.separator();
        ui.checkbox(&mut bench.selection.options.fills_shapes, "Filled");
    }
}

pub(crate) fn span_ui(ui: &mut Ui, bench: &mut Workbench<'_>) {
    if bench.selection.tool.can_span() {
        ui.separator();
        ui.checkbox(&mut bench.selection.options.spans, "By rectangle");
    }
}

pub(super) fn map_ui(ui: &mut Ui, bench: &mut Workbench<'_>, name: &Name, map: &Map) -> Rect {
    options_row_ui(
        ui,
        bench,
        CanvasKind::Map,
        (name, map.size()),
        |ui, bench| {
            let tool = bench.selection.tool;
            let is_on_plan = bench.selection.active_pattern().is_some()
                && (tool.paints() || tool == Tool::Eraser);
            if let Some(layer) = map
                .layers()
                .get(bench.selection.layer)
                .filter(|_| !matches!(tool, Tool::Block | Tool::Door))
            {
                ui.separator();
                ui.label(ICON_LAYERS.rich_text().color(tokens(ui).quiet));
                ui.label(format!(
                    "on {}",
                    if is_on_plan {
                        "the plan".to_owned()
                    } else {
                        shortened(layer.name(), 14)
                    }
                ));
            }
            span_ui(ui, bench);
            if bench.selection.tool.paints() {
                ui.separator();
                brush_ui(ui, bench);
                filled_ui(ui, bench);
            } else if bench.selection.tool.selects() {
                ui.separator();
                let help = "Move, copy and delete every layer that is shown and not locked, and the actors too";
                ui.checkbox(
                    &mut bench.selection.options.selects_everything,
                    "All layers",
                )
                .on_hover_text(help);
                ui.separator();
                commands_ui(
                    ui,
                    bench,
                    &[
                        FlipHorizontally,
                        FlipVertically,
                        Turn,
                        RollLeft,
                        RollRight,
                        RollUp,
                        RollDown,
                    ],
                );
                ui.separator();
                commands_ui(ui, bench, &[SaveStamp, LearnPatterns, HandBack]);
            }
        },
    )
}

/// The values of the set in use, to choose between.
fn pattern_ui(ui: &mut Ui, bench: &mut Workbench<'_>, brush: PatternBrush) {
    let Some(set) = bench.brushes.set(&brush.set) else {
        return;
    };
    let swatch = |value| {
        ICON_SQUARE
            .rich_text()
            .color(value_color(bench.content, value))
    };
    combo_box("value")
        .selected_text(shortened(&brush.to_string(), 22))
        .show_ui(ui, |ui| {
            for value in &set.values {
                let row = egui::Button::selectable(
                    value.name.as_str() == brush.value,
                    (swatch(value), value.name.as_str()),
                );
                if ui.add(row).accessible_name(value.name.as_str()).clicked() {
                    bench.selection.choose_pattern(PatternBrush {
                        set: brush.set.clone(),
                        value: value.name.to_string(),
                    });
                }
            }
        })
        .response
        .accessible_name("Value to paint");
    ui.checkbox(&mut bench.selection.options.paints_over_hand, "Redraw all")
        .on_hover_text("Also redraw the cells that were painted by hand");
}

fn brush_ui(ui: &mut Ui, bench: &mut Workbench<'_>) {
    if let Some(brush) = bench.selection.active_pattern().cloned() {
        return pattern_ui(ui, bench, brush);
    }
    let (stamp, resolver) = (bench.selection.stamp.clone(), Resolver::new(bench.content));
    let terrain = bench
        .selection
        .terrain
        .as_ref()
        .and_then(|name| bench.content.terrain(name));
    let (tile, text) = match (&terrain, stamp.tiles().first()) {
        (Some(terrain), _) => (
            terrain
                .nearest(Joins::default())
                .first()
                .map(|tile| tile.as_str()),
            format!("the terrain {}", terrain.name),
        ),
        (None, Some(tile)) if stamp.size() == Size::ONE => (Some(tile.as_str()), tile.clone()),
        (None, Some(tile)) => (Some(tile.as_str()), format!("a {} stamp", stamp.size())),
        (None, None) => (None, "no tile yet".to_owned()),
    };
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(5.0 * GRID), Sense::hover());
    paint_animation(
        ui,
        bench,
        &tile.map_or(Animation::EMPTY, |tile| resolver.tile(tile).frames),
        rect,
    );
    ui.label(format!("with {}", shortened(&text, 20)));
    if terrain.is_none() {
        commands_ui(
            ui,
            bench,
            &[FlipHorizontally, FlipVertically, Turn, ToggleScatter],
        );
        if bench.selection.options.scatters {
            let density = DragValue::new(&mut bench.selection.options.scatter_percent)
                .range(1..=100)
                .suffix("%");
            number_ui(ui, density)
                .accessible_name("Scatter density")
                .on_hover_text("How many of the cells get a tile");
            let percent = &mut bench.selection.options.scatter_percent;
            if ui.selectable_label(*percent == 100, "Every cell").clicked() {
                *percent = if *percent == 100 { 40 } else { 100 };
            }
        }
    }
}
