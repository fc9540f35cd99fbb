//! A part of a map, or an image, as one of two that are shown side by side.

use dungeon_content::{Area, Content, Image, Name, Position, Size, Surface};
use egui::{Painter, Pos2, Rect, Stroke, StrokeKind, Ui, Vec2, vec2};

use crate::canvas::Thumbnail;
use crate::theme::{GRID, overlay};
use crate::widgets::paint_chequers;
use crate::workbench::Workbench;

/// How many cells are shown round those that matter.
const MARGIN: i32 = 5;

/// Where cells or pixels have been painted.
pub(super) struct Painted {
    painter: Painter,
    origin: Pos2,
    cell: f32,
}

fn points(size: Size) -> Vec2 {
    vec2(size.width as f32, size.height as f32)
}

fn corner(at: Position) -> Vec2 {
    vec2(at.x as f32, at.y as f32)
}

impl Painted {
    pub(super) fn outline(&self, area: Area, width: f32) {
        let rect = Rect::from_min_size(
            self.origin + corner(area.origin) * self.cell,
            points(area.size) * self.cell,
        );
        self.painter.rect_stroke(
            rect,
            0.0,
            Stroke::new(width, overlay::ACCENT),
            StrokeKind::Outside,
        );
    }
}

pub(super) fn paint_image(
    ui: &Ui,
    bench: &mut Workbench<'_>,
    image: &std::sync::Arc<Image>,
    room: Rect,
) -> Painted {
    let size = points(image.size());
    let fit = (room.size() / size).min_elem();
    let cell = if fit >= 1.0 { fit.floor() } else { fit };
    let rect = Rect::from_center_size(room.center(), size * cell);
    paint_chequers(ui.painter(), rect, 2.0 * GRID);
    dungeon_stage::paint_image(ui.painter(), bench.textures, image, rect.expand(0.25));
    Painted {
        painter: ui.painter().clone(),
        origin: rect.min,
        cell,
    }
}

#[derive(Default)]
pub(super) struct MapPair([Thumbnail; 2]);

impl MapPair {
    /// Paints the cells round `focus`, or else all of the map.
    pub(super) fn paint(
        &mut self,
        ui: &Ui,
        bench: &mut Workbench<'_>,
        side: usize,
        (content, map): (&Content, &str),
        focus: Option<Area>,
        room: Rect,
    ) -> Option<Painted> {
        let size = content.maps().get(map)?.size();
        let margin = Position::new(MARGIN, MARGIN);
        let focus = focus
            .map(|area| {
                Area::between(area.origin - margin, area.last() + margin).intersection(size.area())
            })
            .filter(|focus| !focus.is_empty())
            .unwrap_or(size.area());
        let cell = (room.size() / points(focus.size)).min_elem();
        let origin = room.center() - (corner(focus.origin) + points(focus.size) / 2.0) * cell;
        let painter = ui.painter_at(room);
        // Under names of their own, so that the two states and the canvas do not take turns on the device.
        let alias = Name::nearest(&format!("_side {side}"));
        let whole = Rect::from_min_size(origin, points(size) * cell);
        self.0[side].paint_from(&painter, bench.gpu, content, (map, &alias), whole, 0);
        Some(Painted {
            painter,
            origin,
            cell,
        })
    }
}
