//! The positions that drawn shapes cover.

use crate::Position;

/// From `from` to `to`, both included, with no gap.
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
