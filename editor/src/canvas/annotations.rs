//! Outlines, arrows, tags and handles that show on any artwork.

use std::sync::Arc;

use egui::emath::Rot2;
use egui::{
    Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2,
};

use crate::theme::{self, GRID, overlay};

/// An outline that shows on any artwork.
pub(crate) fn paint_outline(painter: &Painter, rect: Rect, color: Color32) {
    painter.rect_stroke(
        rect,
        1.0,
        Stroke::new(3.0, overlay::SHADE),
        StrokeKind::Outside,
    );
    painter.rect_stroke(
        rect.expand(0.5),
        1.0,
        Stroke::new(1.5, color),
        StrokeKind::Outside,
    );
}

pub(crate) fn paint_arrow(painter: &Painter, from: Pos2, to: Pos2, color: Color32) {
    let back = (from - to).normalized() * 2.5 * GRID;
    painter.line_segment([from, to], Stroke::new(4.0, overlay::SHADE));
    painter.line_segment([from, to + back / 2.0], Stroke::new(2.0, color));
    let head = vec![
        to,
        to + Rot2::from_angle(0.45) * back,
        to + Rot2::from_angle(-0.45) * back,
    ];
    painter.add(Shape::convex_polygon(
        head,
        color,
        Stroke::new(1.0, overlay::SHADE),
    ));
}

/// A name on a plate above `rect`.
pub(crate) fn paint_tag(painter: &Painter, rect: Rect, text: &str, color: Color32) {
    let galley = painter.layout_no_wrap(
        text.to_owned(),
        FontId::proportional(theme::SMALL_SIZE),
        color,
    );
    let at = rect.center_top() - vec2(0.0, 1.5 * GRID);
    paint_plate(painter, (Align2::CENTER_BOTTOM, at), galley, overlay::SHADE);
}

/// Text on a patch of its own, so that it reads over any picture.
pub(crate) fn paint_plate(
    painter: &Painter,
    (anchor, at): (Align2, Pos2),
    galley: Arc<Galley>,
    fill: Color32,
) {
    let plate = anchor.anchor_size(at, galley.size() + vec2(2.0 * GRID, GRID / 2.0));
    painter.rect_filled(plate, theme::RADIUS, fill);
    painter.galley(
        plate.center() - galley.size() / 2.0,
        galley,
        Color32::PLACEHOLDER,
    );
}

/// Something that can be dragged.
pub(super) fn paint_handle(painter: &Painter, at: Pos2, color: Color32) {
    painter.rect(
        Rect::from_center_size(at, Vec2::splat(2.0 * GRID)),
        2.0,
        color,
        Stroke::new(1.5, overlay::SHADE),
        StrokeKind::Outside,
    );
}
