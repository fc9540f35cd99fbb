//! The rules of a set, in the order in which they are tried.

use dungeon_content::patterns::{PatternRule, PatternSet};
use egui::text::{LayoutJob, TextWrapping};
use egui::{FontId, Rect, Response, Role, ScrollArea, Sense, Ui, Vec2, WidgetInfo, vec2};
use egui_material_icons::icons::*;

use super::change_set;
use super::pictures::{paint_makes, paint_pattern};
use crate::theme::{self, GRID, tokens};
use crate::widgets::icon_button;
use crate::workbench::{ListRow, RowIcon, Workbench};

const ROW_HEIGHT: f32 = 10.0 * GRID;

pub(super) fn ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    set: &PatternSet,
    chosen: &mut Option<usize>,
) {
    let row = ListRow {
        leading: RowIcon::Icon(ICON_TUNE),
        label: "Values and layers",
        detail: "",
        is_selected: chosen.is_none(),
    };
    if row.ui(ui, bench).clicked() {
        *chosen = None;
    }
    ui.horizontal(|ui| buttons_ui(ui, bench, set, chosen));
    ui.spacing_mut().item_spacing.y = 0.0;
    let id = ui.make_persistent_id("shown rule");
    let present = chosen.filter(|index| *index < set.rules.len());
    let is_new =
        ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, None), present)) != present;
    ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        ROW_HEIGHT,
        set.rules.len(),
        |ui, rows| {
            if let Some(index) = present.filter(|_| is_new) {
                let down = (index as f32 - rows.start as f32) * ROW_HEIGHT;
                ui.scroll_to_rect(
                    Rect::from_min_size(ui.max_rect().min + vec2(0.0, down), vec2(1.0, ROW_HEIGHT)),
                    None,
                );
            }
            for index in rows {
                if row_ui(ui, bench, set, index, *chosen == Some(index)).clicked() {
                    *chosen = Some(index);
                }
            }
        },
    );
}

fn buttons_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    set: &PatternSet,
    chosen: &mut Option<usize>,
) {
    let mut is_clicked = |is_enabled, icon, label| {
        ui.add_enabled_ui(is_enabled, |ui| icon_button(ui, icon, label, false))
            .inner
            .clicked()
    };
    let (index, has_rule) = (chosen.unwrap_or(0), chosen.is_some());
    // The first rule that matches wins, so a new one goes before the one that it is to improve on.
    if is_clicked(!set.layers.is_empty(), ICON_ADD, "Add a pattern rule") {
        let mut rule = PatternRule::new(set.rules.get(index).map_or(0, |rule| rule.layer));
        rule.resize(3);
        rule.lets_through = true;
        change_set(bench, set, "Add a pattern rule", move |set| {
            set.rules.insert(index, rule)
        });
        *chosen = Some(index);
    }
    if is_clicked(has_rule, ICON_LIBRARY_ADD, "Copy the pattern rule") {
        change_set(bench, set, "Copy a pattern rule", move |set| {
            set.rules.insert(index, set.rules[index].clone())
        });
    }
    for (icon, label, other) in [
        (ICON_ARROW_UPWARD, "Try it earlier", index.wrapping_sub(1)),
        (ICON_ARROW_DOWNWARD, "Try it later", index + 1),
    ] {
        if is_clicked(has_rule && other < set.rules.len(), icon, label) {
            change_set(bench, set, "Move a pattern rule", move |set| {
                set.rules.swap(index, other)
            });
            *chosen = Some(other);
        }
    }
    if is_clicked(has_rule, ICON_DELETE, "Delete the pattern rule") {
        change_set(bench, set, "Delete a pattern rule", move |set| {
            drop(set.rules.remove(index))
        });
    }
}

fn row_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    set: &PatternSet,
    index: usize,
    is_selected: bool,
) -> Response {
    let (rule, tokens) = (&set.rules[index], tokens(ui));
    let name = if rule.name.is_empty() {
        format!("Rule {}", index + 1)
    } else {
        rule.name.clone()
    };
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, &name));
    let painter = ui.painter();
    if is_selected || response.hovered() || response.has_focus() {
        painter.rect_filled(
            rect,
            theme::RADIUS,
            if is_selected {
                tokens.selected
            } else {
                tokens.hovered
            },
        );
    }
    let picture = Rect::from_min_size(rect.min + Vec2::splat(GRID), Vec2::splat(8.0 * GRID));
    paint_pattern(painter, bench.content, set, rule, picture);
    paint_makes(
        painter,
        bench,
        &rule.makes,
        picture.translate(vec2(9.0 * GRID, 0.0)),
    );
    let layer = &set.layers[rule.layer].name;
    let detail = if rule.chance < 100 {
        format!("{layer} · {}%", rule.chance)
    } else {
        layer.to_string()
    };
    let color = if is_selected {
        tokens.accent_text
    } else {
        tokens.text
    };
    for (text, size, color, top) in [
        (name, theme::BODY_SIZE, color, GRID),
        (detail, theme::SMALL_SIZE, tokens.quiet, 5.5 * GRID),
    ] {
        let mut job = LayoutJob::simple_singleline(text, FontId::proportional(size), color);
        job.wrap = TextWrapping::truncate_at_width(rect.width() - 21.0 * GRID);
        painter.galley(
            rect.min + vec2(20.0 * GRID, top),
            painter.layout_job(job),
            color,
        );
    }
    response
}
