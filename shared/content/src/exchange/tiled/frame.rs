//! The geometry of Tiled's objects.

use tiled::{ObjectAlignment, ObjectShape};

use crate::exchange::cutting::whole;
use crate::exchange::shapes::{self, Point};
use crate::{Area, Image, Position, Size, Surface};

/// Where an object lies on the map.
pub(super) struct Frame {
    /// The pixel that it is placed by, and turned round.
    pub(super) pivot: Point,
    pub(super) degrees: f64,
    /// Its left, top, width and height from the pivot, before it is turned.
    pub(super) rectangle: [f64; 4],
}

impl Frame {
    pub(super) fn on_map(&self, points: impl IntoIterator<Item = Point>) -> Vec<Point> {
        let turned = points
            .into_iter()
            .map(|point| shapes::turned(point, self.degrees));
        turned
            .map(|[x, y]| [x + self.pivot[0], y + self.pivot[1]])
            .collect()
    }

    pub(super) fn corners(&self) -> Vec<Point> {
        self.on_map(shapes::corners(self.rectangle))
    }

    /// The pixels of the map that it lies in.
    pub(super) fn pixels(&self) -> Area {
        let [left, top, width, height] =
            shapes::bounds(&self.corners()).map(|pixels| whole(pixels.round()));
        Area::new(
            Position::new(left, top),
            Size::new(width.max(1) as u32, height.max(1) as u32),
        )
    }

    /// A picture stretched over it and turned with it, as those `pixels` of the map show it.
    pub(super) fn shown(&self, picture: &Image, pixels: Area) -> Image {
        let [left, top, width, height] = self.rectangle;
        Image::from_fn(pixels.size, |at| {
            let at = at + pixels.origin;
            let [x, y] = shapes::turned(
                [
                    f64::from(at.x) + 0.5 - self.pivot[0],
                    f64::from(at.y) + 0.5 - self.pivot[1],
                ],
                -self.degrees,
            );
            let own = |share: f64, side: u32| whole((share * f64::from(side)).floor());
            picture.get(Position::new(
                own((x - left) / width, picture.size().width),
                own((y - top) / height, picture.size().height),
            ))
        })
    }
}

/// How far across and down a tile object its place is.
pub(super) fn anchor(alignment: ObjectAlignment) -> [f64; 2] {
    use ObjectAlignment::*;
    let across = match alignment {
        Top | Center | Bottom => 0.5,
        TopRight | Right | BottomRight => 1.0,
        _ => 0.0,
    };
    let down = match alignment {
        TopLeft | Top | TopRight => 0.0,
        Left | Center | Right => 0.5,
        _ => 1.0,
    };
    [across, down]
}

pub(super) fn points_of(shape: &ObjectShape) -> Option<Vec<Point>> {
    match shape {
        ObjectShape::Polyline { points } | ObjectShape::Polygon { points } => Some(
            points
                .iter()
                .map(|(x, y)| [*x, *y].map(f64::from))
                .collect(),
        ),
        _ => None,
    }
}

pub(super) fn size_of(shape: &ObjectShape) -> [f64; 2] {
    match shape {
        ObjectShape::Rect { width, height }
        | ObjectShape::Ellipse { width, height }
        | ObjectShape::Capsule { width, height }
        | ObjectShape::Text { width, height, .. } => [*width, *height].map(f64::from),
        _ => [0.0; 2],
    }
}

/// The cells that a rectangle reaches well into. A doorway that lies across two must work from both.
pub(super) fn cells_touched([left, top, width, height]: [f64; 4], side: u32) -> Area {
    let side = f64::from(side);
    let [across, down] = [width, height].map(|length| length.min(side) / 3.0);
    let cell = |x: f64, y: f64| Position::new(whole((x / side).floor()), whole((y / side).floor()));
    Area::between(
        cell(left + across, top + down),
        cell(left + width - across, top + height - down),
    )
}
