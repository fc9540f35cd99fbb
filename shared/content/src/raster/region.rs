//! Sets of positions of any shape: what a fill covers, and what is selected.

use super::{Raster, Surface};
use crate::{Area, Position, Size};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Region {
    origin: Position,
    mask: Raster<bool>,
}

impl Region {
    pub fn rectangle(area: Area) -> Self {
        Self {
            origin: area.origin,
            mask: Raster::filled(area.size, true),
        }
    }

    /// The positions of `within` that are `included`.
    pub fn from_fn(within: Area, mut included: impl FnMut(Position) -> bool) -> Self {
        let mask = Raster::from_fn(within.size, |at| included(at + within.origin));
        Self {
            origin: within.origin,
            mask,
        }
        .trimmed()
    }

    /// The region of the `positions` that lie `within`.
    pub fn from_positions(within: Area, positions: impl Iterator<Item = Position>) -> Self {
        let mut mask = Raster::filled(within.size, false);
        for at in positions {
            mask.set(at - within.origin, true);
        }
        Self {
            origin: within.origin,
            mask,
        }
        .trimmed()
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::from_fn(self.bounds().union(other.bounds()), |at| {
            self.contains(at) || other.contains(at)
        })
    }

    pub fn without(&self, other: &Self) -> Self {
        Self::from_fn(self.bounds(), |at| self.contains(at) && !other.contains(at))
    }

    /// What has the value at `start` and is joined to it, four ways.
    pub fn flood(surface: &impl Surface, start: Position) -> Self {
        let target = surface.get(start);
        Self::flood_where(surface.size(), start, |at| surface.get(at) == target)
    }

    pub(crate) fn flood_where(
        size: Size,
        start: Position,
        is_alike: impl Fn(Position) -> bool,
    ) -> Self {
        let mut mask = Raster::filled(size, false);
        let is_new = |mask: &Raster<bool>, at| size.contains(at) && !mask.get(at) && is_alike(at);
        let mut seeds = vec![start];
        while let Some(Position { mut x, y }) = seeds.pop() {
            if !is_new(&mask, Position::new(x, y)) {
                continue;
            }
            while is_new(&mask, Position::new(x - 1, y)) {
                x -= 1;
            }
            // One seed for each run above and below this one.
            let mut in_run = [false; 2];
            while is_new(&mask, Position::new(x, y)) {
                mask.set(Position::new(x, y), true);
                for (in_run, next) in in_run.iter_mut().zip([y - 1, y + 1]) {
                    let open = is_new(&mask, Position::new(x, next));
                    if open && !*in_run {
                        seeds.push(Position::new(x, next));
                    }
                    *in_run = open;
                }
                x += 1;
            }
        }
        Self {
            origin: Position::ZERO,
            mask,
        }
        .trimmed()
    }

    /// The smallest area that holds all of it.
    pub fn bounds(&self) -> Area {
        Area::new(self.origin, self.mask.size())
    }

    pub fn is_empty(&self) -> bool {
        self.bounds().is_empty()
    }

    pub fn contains(&self, at: Position) -> bool {
        self.mask.get(at - self.origin)
    }

    /// Every position, row by row.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let all = self.bounds().positions().zip(self.mask.values());
        all.filter_map(|(at, included)| included.then_some(at))
    }

    fn trimmed(self) -> Self {
        let mut bounds = Area::default();
        for (y, row) in self
            .mask
            .values()
            .chunks(self.mask.size().width.max(1) as usize)
            .enumerate()
        {
            let ends = row
                .iter()
                .position(|set| *set)
                .zip(row.iter().rposition(|set| *set));
            if let Some((first, last)) = ends {
                let at = |x| Position::new(x as i32, y as i32);
                bounds = bounds.union(Area::between(at(first), at(last)));
            }
        }
        if bounds.is_empty() {
            Self::default()
        } else if bounds.size == self.mask.size() {
            self
        } else {
            Self {
                origin: self.origin + bounds.origin,
                mask: Raster::cut_from(&self.mask, bounds),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_goes_round_walls_and_not_through_corners() {
        let rows = ["..#..", ".##.#", "....#", "####."];
        let walls = Raster::from_fn(Size::new(5, 4), |at| {
            rows[at.y as usize].as_bytes()[at.x as usize]
        });
        let region = Region::flood(&walls, Position::new(1, 0));
        assert_eq!(region.positions().count(), 10);
        assert!(region.contains(Position::new(4, 0)) && !region.contains(Position::new(4, 3)));
        assert_eq!(region.bounds(), Size::new(5, 3).area());
        assert!(Region::flood(&walls, Position::new(-1, 0)).is_empty());
    }
}
