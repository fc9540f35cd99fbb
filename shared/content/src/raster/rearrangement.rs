//! Moving, flipping, turning and rolling a selection of any shape.

use super::{Region, Surface, Transform};
use crate::{Area, Position, Size};

/// Says where each position of a region goes.
#[derive(Clone, Debug)]
pub struct Rearrangement {
    region: Region,
    transform: Option<Transform>,
    /// Where the top left of the region's bounds goes.
    origin: Position,
}

impl Rearrangement {
    pub fn moving(region: Region, by: Position) -> Self {
        Self {
            origin: region.bounds().origin + by,
            region,
            transform: None,
        }
    }

    /// A flip or a turn takes the region's shape along, about its middle. A roll leaves the shape, and wraps
    /// what is in it along each row and column.
    pub fn transforming(region: Region, transform: Transform) -> Self {
        let bounds = region.bounds();
        let after = transform.size(region.bounds().size);
        // Rounded towards zero, so that four turns end where they began.
        let shift = |before: u32, after: u32| (before as i32 - after as i32) / 2;
        let origin = bounds.origin
            + Position::new(
                shift(bounds.size.width, after.width),
                shift(bounds.size.height, after.height),
            );
        Self {
            region,
            transform: Some(transform),
            origin,
        }
    }

    /// Pushes the result back so that nothing leaves a surface of `size`. Gives `None` if it cannot fit.
    pub fn held_inside(mut self, size: Size) -> Option<Self> {
        let after = self.bounds_after().size;
        let room = Position::new(
            size.width.checked_sub(after.width)? as i32,
            size.height.checked_sub(after.height)? as i32,
        );
        self.origin = Position::new(
            self.origin.x.clamp(0, room.x),
            self.origin.y.clamp(0, room.y),
        );
        Some(self)
    }

    pub fn region(&self) -> &Region {
        &self.region
    }

    pub fn transform(&self) -> Option<Transform> {
        self.transform
    }

    /// Where a position of the region goes.
    pub(crate) fn destination(&self, at: Position) -> Position {
        let bounds = self.region.bounds();
        let within = match self.transform {
            Some(Transform::Roll(by)) if self.region.contains(at) => {
                let steps = std::iter::repeat_n(
                    Position::new(by.x.signum(), 0),
                    by.x.unsigned_abs() as usize,
                )
                .chain(std::iter::repeat_n(
                    Position::new(0, by.y.signum()),
                    by.y.unsigned_abs() as usize,
                ));
                steps.fold(at - bounds.origin, |at, step| self.next_in_region(at, step))
            }
            Some(Transform::Roll(_)) | None => at - bounds.origin,
            Some(transform) => transform.position(at - bounds.origin, bounds.size),
        };
        self.origin + within
    }

    /// The region where it ends up, as far as that is on a surface of `size`.
    pub fn region_after(&self, size: Size) -> Region {
        Region::from_positions(
            self.bounds_after().intersection(size.area()),
            self.region.positions().map(|at| self.destination(at)),
        )
    }

    /// Lifts the region's values and puts them down again, through `turn`. Where the region held nothing, whatever
    /// is at the destination shows through.
    pub fn apply<S: Surface>(&self, surface: &mut S, turn: impl Fn(S::Value) -> S::Value) {
        let nothing = S::Value::default();
        let lifted: Vec<_> = self
            .region
            .positions()
            .map(|at| (at, surface.get(at)))
            .filter(|(_, value)| *value != nothing)
            .collect();
        for (at, _) in &lifted {
            surface.set(*at, nothing);
        }
        for (at, value) in lifted {
            surface.set(self.destination(at), turn(value));
        }
    }

    fn bounds_after(&self) -> Area {
        let size = self.region.bounds().size;
        Area::new(
            self.origin,
            self.transform
                .map_or(size, |transform| transform.size(size)),
        )
    }

    /// `at` is in the region, counted from its bounds, so the search ends at the latest where it began.
    fn next_in_region(&self, at: Position, step: Position) -> Position {
        let bounds = self.region.bounds();
        let along = std::iter::successors(Some(at), |at| {
            Some(Transform::Roll(step).position(*at, bounds.size))
        });
        along
            .skip(1)
            .find(|next| self.region.contains(*next + bounds.origin))
            .unwrap_or(at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Raster;

    fn after(rows: &[&str], transform: Transform, times: usize) -> Vec<String> {
        let size = Size::new(rows[0].len() as u32, rows.len() as u32);
        let mut raster = Raster::from_fn(size, |at| {
            rows[at.y as usize].as_bytes()[at.x as usize] - b' '
        });
        let mut region = Region::from_fn(size.area(), |at| {
            (raster.get(at) + b' ').is_ascii_lowercase()
        });
        for _ in 0..times {
            let rearrangement = Rearrangement::transforming(region, transform)
                .held_inside(size)
                .unwrap();
            rearrangement.apply(&mut raster, |value| value);
            region = rearrangement.region_after(size);
        }
        raster
            .values()
            .chunks(size.width as usize)
            .map(|row| row.iter().map(|value| char::from(value + b' ')).collect())
            .collect()
    }

    #[test]
    fn a_selection_of_any_shape_flips_turns_and_rolls() {
        let shape = ["ab c#", "d    ", "     "];
        assert_eq!(
            after(&shape, Transform::FlipHorizontally, 1),
            ["c ba#", "   d ", "     "]
        );
        assert_eq!(
            after(&shape, Transform::Roll(Position::new(1, 0)), 1),
            ["ca b#", "d    ", "     "]
        );
        assert_eq!(
            after(&shape, Transform::Roll(Position::new(-1, 0)), 3),
            shape
        );
        assert_eq!(after(&shape, Transform::FlipVertically, 2), shape);
        assert_eq!(
            after(&["    ", "abc ", "de  ", "    "], Transform::Turn, 4),
            ["    ", "abc ", "de  ", "    "]
        );
    }
}
