//! Where playtests walked and died, drawn over a map.

use dungeon_sim::Heat;
use egui::{Painter, Stroke};

use crate::canvas::{Projection, paint_tag};
use crate::theme::overlay;

/// Tints cells from blue where runs passed once to amber where they passed most, with a cross where the party fell.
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
