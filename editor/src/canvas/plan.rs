//! Shows a map's plans, and the cells that their rules leave alone because they were painted by hand.

use dungeon_content::patterns::PatternSet;
use dungeon_content::{Area, Map, Position, Surface, same_name};
use egui::{Painter, Stroke};

use super::overlays::paint_cells;
use super::viewport::Projection;
use crate::theme::{GRID, overlay};
use crate::workbench::{Workbench, value_color};

/// How many cells round the pointer are marked while a pattern is the brush.
const REACH: i32 = 4;

pub(super) fn paint_plans(
    painter: &Painter,
    projection: &Projection,
    map: &Map,
    bench: &Workbench<'_>,
) {
    for set in &bench.brushes.sets {
        let Some(plan) = map.plan_of(&set.name) else {
            continue;
        };
        let cells = map.layers()[plan].cells();
        for value in &set.values {
            let is_value: Vec<_> = map
                .legend()
                .iter()
                .map(|tile| same_name(tile, &value.tile))
                .collect();
            paint_cells(
                painter,
                projection,
                value_color(bench.content, value).gamma_multiply(0.5),
                |at| {
                    cells
                        .get(at)
                        .legend_index()
                        .is_some_and(|index| is_value.get(index) == Some(&true))
                },
            );
        }
        paint_hand_marks(painter, projection, map, set, projection.visible(), bench);
    }
}

/// Says whether the cell under the pointer is one of those.
pub(super) fn paint_hand_marks_near(
    painter: &Painter,
    projection: &Projection,
    map: &Map,
    at: Position,
    bench: &Workbench<'_>,
) -> bool {
    let Some(set) = bench
        .selection
        .active_pattern()
        .and_then(|brush| bench.brushes.set(&brush.set))
    else {
        return false;
    };
    let near = Area::between(
        at - Position::new(REACH, REACH),
        at + Position::new(REACH, REACH),
    );
    paint_hand_marks(
        painter,
        projection,
        map,
        set,
        near.intersection(map.size().area()),
        bench,
    )
    .contains(&at)
}

fn paint_hand_marks(
    painter: &Painter,
    projection: &Projection,
    map: &Map,
    set: &PatternSet,
    area: Area,
    bench: &Workbench<'_>,
) -> Vec<Position> {
    if projection.cell_points() < 3.0 * GRID || area.is_empty() {
        return Vec::new();
    }
    let cells = bench.content.painted_by_hand(map, set, area);
    for at in &cells {
        let corner = projection.screen_from_cell(*at).min + egui::Vec2::splat(GRID);
        painter.circle(
            corner,
            0.6 * GRID,
            overlay::LIGHT,
            Stroke::new(1.0, overlay::SHADE),
        );
    }
    cells
}
