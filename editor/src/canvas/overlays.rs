//! Marks over the artwork: the grid, outlines, and actors that would not be seen otherwise.

use dungeon_content::property::actor;
use dungeon_content::{Content, Position, Resolver};
use dungeon_stage::PlacedActor;
use egui::{Align2, Color32, FontId, Painter, Rect, Stroke, StrokeKind, vec2};
use egui_material_icons::icons::{ICON_DOOR_OPEN, ICON_FLAG, ICON_PERSON, ICON_VISIBILITY_OFF};

use super::viewport::Projection;
use crate::theme::{self, GRID, overlay};

/// Cells smaller than this, in points, would be all grid.
const SMALLEST_GRID_CELL: f32 = 6.0;

pub(super) fn paint_grid(painter: &Painter, projection: &Projection) {
    let visible = projection.visible();
    if projection.cell_points() < SMALLEST_GRID_CELL || visible.is_empty() {
        return;
    }
    let (rect, stroke) = (
        projection.screen_from_area(visible),
        Stroke::new(1.0 / painter.pixels_per_point(), overlay::GRID),
    );
    for x in visible.origin.x..=visible.last().x {
        painter.vline(
            projection.screen_from_cell(Position::new(x, 0)).left(),
            rect.y_range(),
            stroke,
        );
    }
    for y in visible.origin.y..=visible.last().y {
        painter.hline(
            rect.x_range(),
            projection.screen_from_cell(Position::new(0, y)).top(),
            stroke,
        );
    }
}

/// An outline that shows on any artwork.
pub(super) fn paint_outline(painter: &Painter, rect: Rect, color: Color32) {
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

/// A name on a plate above `rect`.
pub(super) fn paint_tag(painter: &Painter, rect: Rect, text: &str, color: Color32) {
    let galley = painter.layout_no_wrap(
        text.to_owned(),
        FontId::proportional(theme::SMALL_SIZE),
        color,
    );
    let plate = Align2::CENTER_BOTTOM.anchor_size(
        rect.center_top() - vec2(0.0, 1.5 * GRID),
        galley.size() + vec2(2.0 * GRID, GRID / 2.0),
    );
    painter.rect_filled(plate, theme::RADIUS, overlay::SHADE);
    painter.galley(plate.center() - galley.size() / 2.0, galley, color);
}

/// Marks each actor in view that is Hidden or has no picture, with an icon for what it does.
pub(super) fn paint_unseen_actors(
    painter: &Painter,
    projection: &Projection,
    content: &Content,
    actors: &[PlacedActor],
) {
    let (visible, resolver) = (
        projection.visible(),
        std::cell::LazyCell::new(|| Resolver::new(content)),
    );
    for placed in actors
        .iter()
        .filter(|actor| !actor.area.intersection(visible).is_empty())
    {
        let has_picture = placed
            .animation
            .frame(0)
            .is_some_and(|frame| content.image(frame).is_some());
        let Some(own) = content
            .actor(placed.key)
            .filter(|_| placed.is_hidden || !has_picture)
        else {
            continue;
        };
        let traits = resolver.traits(own);
        let (icon, color) = match () {
            () if traits.get(&actor::GOAL) => (ICON_FLAG, overlay::ACCENT),
            () if traits.get(&actor::PORTAL).is_some() => (ICON_DOOR_OPEN, overlay::LINK),
            () if placed.is_hidden => (ICON_VISIBILITY_OFF, overlay::LIGHT),
            () => (ICON_PERSON, overlay::LIGHT),
        };
        let rect = projection.screen_from_area(placed.area);
        painter.rect(
            rect,
            2.0,
            color.gamma_multiply(0.08),
            Stroke::new(1.0, color.gamma_multiply(0.7)),
            StrokeKind::Inside,
        );
        let cell = projection.screen_from_cell(placed.area.origin);
        // Whole sizes, or zooming would fill the font's texture with every size in between.
        let side = (cell.width() * if placed.is_hidden { 0.5 } else { 0.8 })
            .min(8.0 * GRID)
            .round();
        if side >= 2.0 * GRID {
            let badge = if placed.is_hidden {
                Rect::from_min_size(cell.min, egui::Vec2::splat(side))
            } else {
                cell
            };
            painter.rect_filled(badge, 2.0, overlay::SHADE);
            painter.text(
                badge.center(),
                Align2::CENTER_CENTER,
                icon.codepoint,
                FontId::new(side, icon.font_family()),
                color,
            );
        }
    }
}
