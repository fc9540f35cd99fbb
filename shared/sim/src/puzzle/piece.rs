//! The pieces, and the order in which they come.

use dungeon_content::Position;
use serde::Serialize;

/// The cells of each shape about its pivot, the smallest first.
const SHAPES: [&[(i32, i32)]; 8] = [
    &[(0, 0)],
    &[(0, 0), (1, 0)],
    &[(-1, 0), (0, 0), (1, 0)],
    &[(0, -1), (0, 0), (1, 0)],
    &[(0, -1), (1, -1), (0, 0), (1, 0)],
    &[(0, -1), (-1, 0), (0, 0), (1, 0)],
    &[(1, -1), (-1, 0), (0, 0), (1, 0)],
    &[(-1, -1), (-1, 0), (0, 0), (1, 0)],
];
const SQUARE: Shape = Shape(4);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Shape(u8);

/// A shape on its way down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Piece {
    pub shape: Shape,
    /// How often it has been rotated clockwise.
    quarters: u8,
    pub(super) pivot: Position,
}

impl Shape {
    /// The shapes come in rounds. Each has every shape of up to `largest` cells once, in an order of its own.
    pub(super) fn dealt(seed: u64, count: u32, largest: u32) -> Self {
        let fits = |shape: &u8| SHAPES[*shape as usize].len() <= largest.max(1) as usize;
        let mut round: Vec<_> = (0..SHAPES.len() as u8).filter(fits).collect();
        let length = round.len() as u32;
        round.sort_by_key(|own| {
            Position::new((count / length) as i32, i32::from(*own)).scrambled(seed)
        });
        Self(round[(count % length) as usize])
    }

    /// Counts from 0.
    pub fn number(self) -> usize {
        self.0.into()
    }

    pub fn cells(self) -> impl Iterator<Item = Position> + Clone {
        SHAPES[self.number()]
            .iter()
            .map(|(x, y)| Position::new(*x, *y))
    }
}

impl Piece {
    pub(super) fn new(shape: Shape, pivot: Position) -> Self {
        Self {
            shape,
            quarters: 0,
            pivot,
        }
    }

    /// The core is at 0, 0.
    pub fn cells(self) -> impl Iterator<Item = Position> + Clone {
        let turned = move |at| (0..self.quarters).fold(at, |at, _| super::Turn::Clockwise.of(at));
        self.shape.cells().map(move |at| self.pivot + turned(at))
    }

    pub(super) fn moved(self, by: Position) -> Self {
        Self {
            pivot: self.pivot + by,
            ..self
        }
    }

    pub(super) fn rotated(self) -> Self {
        Self {
            quarters: (self.quarters + u8::from(self.shape != SQUARE)) % 4,
            ..self
        }
    }
}
