//! Values, patterns and results as pictures.

use dungeon_content::patterns::{Makes, Need, PatternRule, PatternSet};
use dungeon_content::{Area, Content, Joins, Size, Surface};
use egui::{Button, Color32, Painter, Rect, Response, Stroke, StrokeKind, Ui};
use egui_material_icons::icons::ICON_SQUARE;

use crate::theme::{overlay, tokens};
use crate::widgets::{fit_cells, paint_chequers, paint_stamp, paint_tile, rect_of_cells};
use crate::workbench::{Workbench, value_color};

pub(super) fn value_name(set: &PatternSet, value: Option<usize>) -> &str {
    value.map_or("nothing", |index| &set.values[index].name)
}

fn color(content: &Content, set: &PatternSet, value: Option<usize>) -> Color32 {
    value.map_or(overlay::SHADE, |index| {
        value_color(content, &set.values[index])
    })
}

/// A value's colour and name, as a button.
pub(super) fn chip_ui(
    ui: &mut Ui,
    content: &Content,
    set: &PatternSet,
    value: Option<usize>,
    is_selected: bool,
) -> Response {
    let swatch = ICON_SQUARE.rich_text().color(color(content, set, value));
    ui.add(Button::new((swatch, value_name(set, value))).selected(is_selected))
}

/// Gives text such as `Not wall or water`.
pub(super) fn need_words(set: &PatternSet, need: Need) -> String {
    let names: Vec<_> = set
        .named_by(need)
        .into_iter()
        .map(|value| value_name(set, value))
        .collect();
    match (names.is_empty(), need.forbids()) {
        (true, _) => "Anything".to_owned(),
        (false, true) => format!("Not {}", names.join(" or ")),
        (false, false) => format!("Must be {}", names.join(" or ")),
    }
}

/// A cell has a stripe for each value that it names, and is crossed out if it forbids them.
pub(super) fn paint_pattern(
    painter: &Painter,
    content: &Content,
    set: &PatternSet,
    rule: &PatternRule,
    rect: Rect,
) {
    let (size, tokens) = (rule.pattern.size(), tokens(painter.ctx()));
    for at in size.area().positions() {
        let cell = rect_of_cells(rect, size, Area::new(at, Size::ONE));
        let (cell, need) = (
            cell.shrink((cell.width() / 24.0).max(0.4)),
            rule.pattern.get(at),
        );
        painter.rect_filled(cell, 0.0, tokens.raised);
        let named = set.named_by(need);
        for (index, value) in named.iter().enumerate() {
            let stripe =
                cell.with_min_x(cell.left() + cell.width() * index as f32 / named.len() as f32);
            painter.rect_filled(stripe, 0.0, color(content, set, *value));
        }
        let stroke = |color| Stroke::new((cell.width() / 12.0).clamp(1.0, 3.0), color);
        if need.forbids() && !named.is_empty() {
            let cross = cell.shrink(cell.width() / 5.0);
            painter.line_segment(
                [cross.left_top(), cross.right_bottom()],
                stroke(overlay::DANGER),
            );
            painter.line_segment(
                [cross.left_bottom(), cross.right_top()],
                stroke(overlay::DANGER),
            );
        }
        if at == rule.middle() {
            painter.rect_stroke(cell, 0.0, stroke(tokens.text), StrokeKind::Inside);
        }
    }
}

/// Of several choices, it paints the first.
pub(super) fn paint_makes(painter: &Painter, bench: &mut Workbench<'_>, makes: &Makes, rect: Rect) {
    paint_chequers(painter, rect, rect.width() / 4.0);
    if let Makes::Stamp(stamp) = makes {
        paint_stamp(
            painter,
            bench.textures,
            bench.content,
            stamp,
            fit_cells(stamp.size(), rect),
        );
    } else if let Makes::Terrain(name) = makes {
        let terrain = bench.content.terrain(name);
        let lone = terrain
            .as_ref()
            .and_then(|terrain| terrain.nearest(Joins::default()).first().copied());
        paint_tile(
            painter,
            bench.textures,
            bench.content,
            (lone.map_or(name, |tile| tile), Default::default()),
            rect,
        );
    } else if let Makes::Tiles(tiles) = makes
        && let Some(Some(tile)) = tiles.first()
    {
        paint_tile(painter, bench.textures, bench.content, tile.parts(), rect);
    }
}
