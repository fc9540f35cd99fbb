//! Rectangles of values, and the drawing that images and map layers have in common.

mod rearrangement;
mod region;
pub mod shape;

pub use rearrangement::Rearrangement;
pub use region::Region;

use crate::{Area, Direction, Position, Size};

/// A small, dense rectangle of values: an image, a stamp or a mask.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Raster<T> {
    size: Size,
    values: Vec<T>,
}

/// Something to draw on: an image's pixels or a layer's cells. The default value is "nothing".
pub trait Surface {
    type Value: Copy + Eq + Default;

    fn size(&self) -> Size;

    /// Gives the default value outside the surface.
    fn get(&self, at: Position) -> Self::Value;

    /// Sets a value. This has no effect outside the surface.
    fn set(&mut self, at: Position, value: Self::Value);
}

/// A rearrangement of a rectangle that loses nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transform {
    FlipHorizontally,
    FlipVertically,
    /// A quarter turn clockwise.
    Turn,
    /// Moves everything right and down by this much, wrapping at the edges.
    Roll(Position),
}

impl Transform {
    /// The size that a rectangle has afterwards.
    pub fn size(self, size: Size) -> Size {
        if self == Self::Turn {
            Size::new(size.height, size.width)
        } else {
            size
        }
    }

    /// Where something that faced `direction` faces afterwards.
    pub(crate) fn direction(self, direction: Direction) -> Direction {
        let size = Size::new(3, 3);
        let middle = Position::new(1, 1);
        let turned = self.position(middle.step(direction), size) - self.position(middle, size);
        Direction::ALL
            .into_iter()
            .find(|other| other.offset() == turned)
            .unwrap_or(direction)
    }

    /// Where the value at `at`, in a rectangle of `size`, goes.
    pub fn position(self, at: Position, size: Size) -> Position {
        let (width, height) = (size.width as i32, size.height as i32);
        let wrap = |at: i32, by: i32, length: i32| {
            (i64::from(at) + i64::from(by)).rem_euclid(i64::from(length.max(1))) as i32
        };
        match self {
            Self::FlipHorizontally => Position::new(width - 1 - at.x, at.y),
            Self::FlipVertically => Position::new(at.x, height - 1 - at.y),
            Self::Turn => Position::new(height - 1 - at.y, at.x),
            Self::Roll(by) => Position::new(wrap(at.x, by.x, width), wrap(at.y, by.y, height)),
        }
    }
}

impl<T: Copy + Eq + Default> Raster<T> {
    pub fn filled(size: Size, value: T) -> Self {
        Self {
            size,
            values: vec![value; size.count() as usize],
        }
    }

    pub fn from_fn(size: Size, value_at: impl FnMut(Position) -> T) -> Self {
        Self {
            size,
            values: size.area().positions().map(value_at).collect(),
        }
    }

    /// A copy of one area of a surface.
    pub fn cut_from(surface: &impl Surface<Value = T>, area: Area) -> Self {
        Self::from_fn(area.size, |at| surface.get(at + area.origin))
    }

    /// Every value, row by row.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub fn transformed(&self, transform: Transform) -> Self {
        let mut result = Self::filled(transform.size(self.size), T::default());
        for (at, value) in self.size.area().positions().zip(&self.values) {
            result.set(transform.position(at, self.size), *value);
        }
        result
    }

    fn index(&self, at: Position) -> Option<usize> {
        self.size
            .contains(at)
            .then(|| at.y as usize * self.size.width as usize + at.x as usize)
    }
}

impl<T: Copy + Eq + Default> Surface for Raster<T> {
    type Value = T;

    fn size(&self) -> Size {
        self.size
    }

    fn get(&self, at: Position) -> T {
        self.index(at)
            .map(|index| self.values[index])
            .unwrap_or_default()
    }

    fn set(&mut self, at: Position, value: T) {
        if let Some(index) = self.index(at) {
            self.values[index] = value;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn five_by_three() -> Raster<i32> {
        Raster::from_fn(Size::new(5, 3), |at| at.y * 5 + at.x + 1)
    }

    #[test]
    fn transforms_move_values_the_right_way() {
        let top_row = |transform| {
            let result = five_by_three().transformed(transform);
            result.values()[..result.size().width as usize].to_vec()
        };
        assert_eq!(top_row(Transform::FlipHorizontally), [5, 4, 3, 2, 1]);
        assert_eq!(top_row(Transform::FlipVertically), [11, 12, 13, 14, 15]);
        assert_eq!(top_row(Transform::Turn), [11, 6, 1]);
        assert_eq!(
            top_row(Transform::Roll(Position::new(1, 0))),
            [5, 1, 2, 3, 4]
        );
        assert_eq!(
            top_row(Transform::Roll(Position::new(-6, 1))),
            [12, 13, 14, 15, 11]
        );
    }

    #[test]
    fn two_flips_four_turns_or_a_full_roll_give_the_original() {
        for (transform, times) in [
            (Transform::FlipHorizontally, 2),
            (Transform::FlipVertically, 2),
            (Transform::Turn, 4),
            (Transform::Roll(Position::new(1, 0)), 5),
            (Transform::Roll(Position::new(0, -1)), 3),
        ] {
            let result = (0..times).fold(five_by_three(), |image, _| image.transformed(transform));
            assert_eq!(result, five_by_three(), "{transform:?}");
        }
    }
}
