//! The positions that drawn shapes cover.

use crate::{Area, Position};

/// The positions on a line from `from` to `to`, both included, with no gap.
pub fn line(from: Position, to: Position) -> impl Iterator<Item = Position> {
    let span = to - from;
    let steps = i64::from(span.x.unsigned_abs().max(span.y.unsigned_abs()));
    (0..=steps).map(move |step| {
        let along = |length: i32| {
            (2 * i64::from(length) * step + steps).div_euclid(2 * steps.max(1)) as i32
        };
        from + Position::new(along(span.x), along(span.y))
    })
}

/// Whether `at` is in the rectangle, or without `is_filled` on its edge.
pub fn in_rectangle(area: Area, is_filled: bool, at: Position) -> bool {
    filled_or_edge(|at| area.contains(at), is_filled, at)
}

/// Like [`in_rectangle`], for the ellipse that touches the rectangle's four sides.
pub fn in_ellipse(area: Area, is_filled: bool, at: Position) -> bool {
    let (width, height) = (i128::from(area.size.width), i128::from(area.size.height));
    let is_inside = |at: Position| {
        // Twice the distance from the middle of the rectangle to the middle of the cell.
        let x = 2 * i128::from(at.x - area.origin.x) + 1 - width;
        let y = 2 * i128::from(at.y - area.origin.y) + 1 - height;
        let is_on_axis = x.abs() <= 1 || y.abs() <= 1;
        // A little smaller than the true ellipse, which makes small circles round.
        let (across, down) = (4 * width - 1, 4 * height - 1);
        area.contains(at)
            && (is_on_axis
                || 16 * (x * x * down * down + y * y * across * across)
                    <= across * across * down * down)
    };
    filled_or_edge(is_inside, is_filled, at)
}

fn filled_or_edge(is_inside: impl Fn(Position) -> bool, is_filled: bool, at: Position) -> bool {
    is_inside(at)
        && (is_filled
            || crate::Direction::ALL
                .into_iter()
                .any(|direction| !is_inside(at.step(direction))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_joins_its_ends_without_gaps() {
        let from = Position::new(2, 1);
        for to in [
            from,
            Position::new(-5, 3),
            Position::new(3, -9),
            Position::new(6, 5),
        ] {
            let points: Vec<_> = line(from, to).collect();
            assert_eq!((points[0], points[points.len() - 1]), (from, to));
            assert!(
                points
                    .windows(2)
                    .all(|p| (p[1].x - p[0].x).abs().max((p[1].y - p[0].y).abs()) == 1)
            );
        }
    }
}
