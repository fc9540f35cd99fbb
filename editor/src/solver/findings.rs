//! What the solver found, drawn over a map.

use dungeon_content::{Content, same_name};
use egui::Painter;

use super::Solving;
use crate::canvas::{Projection, paint_outline, paint_tag};
use crate::theme::overlay;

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

/// With a huge map wholly in view, more would be smaller than pixels.
const MOST_RUNS: usize = 50_000;
