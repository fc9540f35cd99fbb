//! What playtests and the solver found, drawn over a map.

use dungeon_content::same_name;
use dungeon_sim::Heat;
use egui::{Painter, Stroke};

use super::overlays::{paint_outline, paint_tag};
use super::viewport::Projection;
use crate::requests::Workbench;
use crate::theme::overlay;

/// From blue where runs passed once to amber where they passed most, with a cross where the party fell.
pub(super) fn paint_heat(painter: &Painter, projection: &Projection, heat: &Heat, map: &str) {
    let most = heat
        .on(map)
        .map(|(_, visits)| visits.steps)
        .max()
        .unwrap_or(0);
    let visible = projection.visible();
    let cells = heat.on(map).filter(|(at, _)| visible.contains(*at));
    for (at, visits) in cells.clone().filter(|(_, visits)| visits.steps > 0) {
        let warmth = (visits.steps as f32).ln() / (most.max(2) as f32).ln();
        painter.rect_filled(
            projection.screen_from_cell(at),
            0.0,
            overlay::LINK
                .lerp_to_gamma(overlay::ACCENT, warmth)
                .gamma_multiply(0.25 + 0.3 * warmth),
        );
    }
    if most > 0 {
        let corner = egui::Rect::from_center_size(
            painter.clip_rect().center_bottom() - egui::vec2(0.0, 28.0),
            egui::Vec2::ZERO,
        );
        paint_tag(
            painter,
            corner,
            &format!("Blue: walked once. Amber: {most} times. Cross: the party fell."),
            overlay::LIGHT,
        );
    }
    for (at, visits) in cells.filter(|(_, visits)| visits.deaths > 0) {
        let cell = projection.screen_from_cell(at);
        for stroke in [
            Stroke::new(5.0, overlay::SHADE),
            Stroke::new(2.5, overlay::DANGER),
        ] {
            painter.line_segment([cell.left_top(), cell.right_bottom()], stroke);
            painter.line_segment([cell.left_bottom(), cell.right_top()], stroke);
        }
        if visits.deaths > 1 {
            paint_tag(
                painter,
                cell,
                &format!("{} deaths", visits.deaths),
                overlay::DANGER,
            );
        }
    }
}

/// Until the game is edited.
pub(super) fn paint_solution(
    painter: &Painter,
    projection: &Projection,
    bench: &Workbench<'_>,
    map: &str,
) {
    let Some(solution) = bench
        .proofs
        .solving
        .as_ref()
        .and_then(|solving| solving.solution_of(bench.content))
    else {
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
