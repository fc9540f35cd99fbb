//! What the solver found, drawn over a map.

use std::collections::BTreeMap;

use dungeon_content::{Content, same_name};
use egui::Painter;

use crate::canvas::{Projection, paint_outline, paint_tag};
use crate::theme::{GRID, overlay};
use crate::workbench::Solving;

/// Paints nothing once the game has been edited.
pub(crate) fn paint_solution(
    painter: &Painter,
    projection: &Projection,
    solving: Option<&Solving>,
    content: &Content,
    map: &str,
) {
    let Some(solution) = solving.and_then(|solving| solving.solution_of(content)) else {
        return;
    };
    let (visible, mut shade) = (projection.visible(), egui::Mesh::default());
    let runs = solution.unreached(map);
    let in_view = &runs[runs.partition_point(|run| run.origin.y < visible.origin.y)
        ..runs.partition_point(|run| run.origin.y <= visible.last().y)];
    for run in in_view.iter().take(MOST_RUNS) {
        shade.add_colored_rect(projection.screen_from_area(*run), overlay::UNREACHED);
    }
    painter.add(shade);
    let culprits = [
        (&solution.out_of_reach, "Out of reach", overlay::LIGHT),
        (&solution.obstacles, "In the way", overlay::DANGER),
    ];
    let culprits = culprits.into_iter().flat_map(|(culprits, tag, color)| {
        culprits
            .iter()
            .filter_map(move |culprit| Some((culprit.map.as_ref()?, culprit.area, tag, color)))
    });
    let dead_ends = solution.dead_ends.iter().map(|end| {
        (
            &end.map,
            dungeon_content::Area::between(end.at, end.at),
            "Dead end",
            overlay::ACCENT,
        )
    });
    for (_, area, tag, color) in culprits
        .chain(dead_ends)
        .filter(|(on, ..)| same_name(on, map))
    {
        paint_outline(painter, projection.screen_from_area(area), color);
        paint_tag(painter, projection.screen_from_area(area), tag, color);
    }
}

/// Shades each stretch of floor by when it is first reached, and numbers it as the outline does.
pub(crate) fn paint_floor_order(
    painter: &Painter,
    projection: &Projection,
    solving: Option<&Solving>,
    content: &Content,
    map: &str,
) {
    let Some(solution) = solving.and_then(|solving| solving.solution_of(content)) else {
        let top = painter.clip_rect().translate(egui::vec2(0.0, 10.0 * GRID));
        return paint_tag(
            painter,
            top,
            "Solve, to see the order in which the floor is reached",
            overlay::LIGHT,
        );
    };
    let (outline, visible) = (&solution.outline, projection.visible());
    let numbers = super::outline::floor_numbers(outline);
    let runs = outline.floor(map);
    let in_view = &runs[runs.partition_point(|(run, _)| run.origin.y < visible.origin.y)
        ..runs.partition_point(|(run, _)| run.origin.y <= visible.last().y)];
    let mut shade = egui::Mesh::default();
    // Each is numbered on its longest run in view.
    let mut longest = BTreeMap::new();
    for (run, milestone) in in_view.iter().take(MOST_RUNS) {
        let run = run.intersection(visible);
        if let Some(number) = numbers[*milestone].filter(|_| !run.is_empty()) {
            shade.add_colored_rect(
                projection.screen_from_area(run),
                overlay::in_order(number).gamma_multiply(0.4),
            );
            let known = longest.entry(number).or_insert(run);
            if run.size.width > known.size.width {
                *known = run;
            }
        }
    }
    painter.add(shade);
    for (number, run) in longest {
        let middle = projection.screen_from_area(run).center() + egui::vec2(0.0, 3.5 * GRID);
        paint_tag(
            painter,
            egui::Rect::from_pos(middle),
            &number.to_string(),
            overlay::in_order(number),
        );
    }
}

/// With a huge map wholly in view, more would be smaller than pixels.
const MOST_RUNS: usize = 50_000;
