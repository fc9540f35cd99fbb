//! The cells that a shape drawn in pixels stands for.

use super::cutting::whole;
use crate::{Area, Position, Size};

pub(super) type Point = [f64; 2];

/// Turns a point clockwise round 0, 0. Quarter turns are exact.
pub(super) fn turned([x, y]: Point, degrees: f64) -> Point {
    let (mut sine, mut cosine) = degrees.to_radians().sin_cos();
    if degrees % 90.0 == 0.0 {
        (sine, cosine) = (sine.round(), cosine.round());
    }
    [x * cosine - y * sine, x * sine + y * cosine]
}

/// The corners of a rectangle that is given as its left, top, width and height.
pub(super) fn corners([left, top, width, height]: [f64; 4]) -> Vec<Point> {
    vec![
        [left, top],
        [left + width, top],
        [left + width, top + height],
        [left, top + height],
    ]
}

/// The left, top, width and height of the smallest rectangle round the points.
pub(super) fn bounds(points: &[Point]) -> [f64; 4] {
    let extreme = |axis: usize, pick: fn(f64, f64) -> f64| {
        points
            .iter()
            .map(|point| point[axis])
            .reduce(pick)
            .unwrap_or(0.0)
    };
    let [left, top] = [0, 1].map(|axis| extreme(axis, f64::min));
    [
        left,
        top,
        extreme(0, f64::max) - left,
        extreme(1, f64::max) - top,
    ]
}

/// The outline of the ellipse in a rectangle whose corner is 0, 0.
pub(super) fn ellipse(width: f64, height: f64) -> Vec<Point> {
    let point = |step: u32| {
        let [x, y] = turned([0.5, 0.0], f64::from(step) * 11.25);
        [(x + 0.5) * width, (y + 0.5) * height]
    };
    (0..32).map(point).collect()
}

/// A shape on a map, measured in cells.
pub(super) struct Outline {
    points: Vec<Point>,
    /// The cells of the map that it can touch.
    reach: Area,
}

impl Outline {
    pub(super) fn new(pixels: &[Point], tile_size: u32, map: Size) -> Self {
        let points = pixels
            .iter()
            .map(|point| point.map(|pixels| pixels / f64::from(tile_size)));
        let points: Vec<_> = points.collect();
        let [left, top, width, height] = bounds(&points);
        let reach = Area::between(cell_at([left, top]), cell_at([left + width, top + height]))
            .intersection(map.area());
        Self { points, reach }
    }

    /// About how many steps it takes to find its cells.
    pub(super) fn cost(&self) -> u64 {
        let size = self.reach.size;
        size.count() + 4 * self.points.len() as u64 * u64::from(size.width + size.height)
    }

    fn edges(&self) -> impl Iterator<Item = (Point, Point)> {
        self.points
            .iter()
            .copied()
            .zip(self.points.iter().copied().cycle().skip(1))
    }

    /// The cells that it covers at least half of. A thin shape takes those that it passes through, so that it leaves no gap.
    pub(super) fn filled(&self) -> Vec<Position> {
        let [left, top, width, height] = bounds(&self.points);
        let is_upright_rectangle = self.points.len() == 4
            && self
                .edges()
                .all(|(from, to)| from[0] == to[0] || from[1] == to[1]);
        if is_upright_rectangle {
            let span = |start: f64, length: f64| {
                let (first, last) = ((start - 0.5).ceil(), (start + length - 0.5).floor());
                if first <= last {
                    [first, last]
                } else {
                    [start + length / 2.0; 2]
                }
            };
            let ([left, right], [top, bottom]) = (span(left, width), span(top, height));
            let area = Area::between(cell_at([left, top]), cell_at([right, bottom]));
            return area.intersection(self.reach).positions().collect();
        }
        let mut cells = self.half_covered();
        if (cells.len() as f64) < width.max(height) * 0.75 {
            cells.extend(self.edges().flat_map(|edge| self.crossed_by(edge)));
        }
        cells
    }

    fn half_covered(&self) -> Vec<Position> {
        const SCANS: u32 = 4;
        let reach = self.reach;
        let mut cells = Vec::new();
        for row in (0..reach.size.height as i32).map(|row| reach.origin.y + row) {
            let mut covered = vec![0.0; reach.size.width as usize];
            for y in
                (0..SCANS).map(|scan| f64::from(row) + (f64::from(scan) + 0.5) / f64::from(SCANS))
            {
                let crossing = self
                    .edges()
                    .filter(|(from, to)| (from[1] <= y) != (to[1] <= y));
                let mut crossings: Vec<_> = crossing
                    .map(|(from, to)| {
                        from[0] + (y - from[1]) / (to[1] - from[1]) * (to[0] - from[0])
                            - f64::from(reach.origin.x)
                    })
                    .collect();
                crossings.sort_by(f64::total_cmp);
                for [start, end] in crossings.as_chunks().0 {
                    for (column, share) in covered
                        .iter_mut()
                        .enumerate()
                        .take(end.ceil() as usize)
                        .skip(*start as usize)
                    {
                        *share += (end.min(column as f64 + 1.0) - start.max(column as f64))
                            / f64::from(SCANS);
                    }
                }
            }
            let columns = (reach.origin.x..)
                .zip(covered)
                .filter(|(_, share)| *share > 0.499);
            cells.extend(columns.map(|(column, _)| Position::new(column, row)));
        }
        cells
    }

    /// The cells that it passes through as an open line, and whether a part of it passes through none.
    pub(super) fn line(&self) -> (Vec<Position>, bool) {
        let edges = self.edges().take(self.points.len().saturating_sub(1));
        let parts: Vec<_> = edges
            .filter(|(from, to)| from != to)
            .map(|edge| self.crossed_by(edge))
            .collect();
        (parts.concat(), parts.iter().any(Vec::is_empty))
    }

    /// An edge that runs between two cells crosses neither.
    fn crossed_by(&self, (from, to): (Point, Point)) -> Vec<Position> {
        let longest = self.reach.size.width + self.reach.size.height;
        let steps = (4.0 * ((to[0] - from[0]).abs() + (to[1] - from[1]).abs()))
            .ceil()
            .min(f64::from(4 * longest)) as u32;
        let points = (0..steps).map(|step| {
            let share = (f64::from(step) + 0.5) / f64::from(steps);
            [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]))
        });
        let is_inside_a_cell =
            |point: &Point| point.iter().all(|at| (at - at.round()).abs() > 0.02);
        points
            .filter(is_inside_a_cell)
            .map(cell_at)
            .filter(|at| self.reach.contains(*at))
            .collect()
    }
}

fn cell_at([x, y]: Point) -> Position {
    Position::new(whole(x.floor()), whole(y.floor()))
}
