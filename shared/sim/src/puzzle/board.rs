//! The mass: the core, and what has stuck to it.

use dungeon_content::{Area, Position};
use serde::Serialize;

use super::Shape;

const CORE: Position = Position::new(0, 0);

/// A square of cells with the core in its middle, at 0, 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Board {
    radius: i32,
    /// Row by row. The core's is `None`.
    cells: Vec<Option<Shape>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Turn {
    Clockwise,
    Anticlockwise,
}

impl Turn {
    /// Where a quarter turn about the core takes a cell.
    pub fn of(self, at: Position) -> Position {
        match self {
            Self::Clockwise => Position::new(-at.y, at.x),
            Self::Anticlockwise => Position::new(at.y, -at.x),
        }
    }
}

/// Which square a cell lies on, counted from the core.
pub fn ring_of(at: Position) -> i32 {
    at.x.abs().max(at.y.abs())
}

/// The cells that are no further out than that ring.
pub(super) fn square(ring: i32) -> Area {
    Area::between(Position::new(-ring, -ring), Position::new(ring, ring))
}

impl Board {
    pub(super) fn new(radius: i32) -> Self {
        Self {
            radius,
            cells: vec![None; square(radius).size.count() as usize],
        }
    }

    /// How many cells lie between the core and an edge.
    pub fn radius(&self) -> i32 {
        self.radius
    }

    fn index(&self, at: Position) -> Option<usize> {
        let (radius, side) = (self.radius, 2 * self.radius + 1);
        (ring_of(at) <= radius).then(|| ((at.y + radius) * side + at.x + radius) as usize)
    }

    pub fn is_filled(&self, at: Position) -> bool {
        at == CORE
            || self
                .index(at)
                .is_some_and(|index| self.cells[index].is_some())
    }

    /// All but the core, each with the shape that it came in.
    pub fn cells(&self) -> impl Iterator<Item = (Position, Shape)> {
        let all = square(self.radius).positions().zip(&self.cells);
        all.filter_map(|(at, shape)| Some((at, (*shape)?)))
    }

    /// A cell that is off the board is left out.
    pub(super) fn fill(&mut self, at: Position, shape: Shape) {
        if let Some(index) = self.index(at) {
            self.cells[index] = Some(shape);
        }
    }

    /// How many squares around the core are whole.
    pub fn squares(&self) -> i32 {
        let is_whole = |ring: &i32| square(*ring).positions().all(|at| self.is_filled(at));
        (1..=self.radius).take_while(is_whole).count() as i32
    }

    /// By how much the right side outweighs the left.
    pub fn lean(&self) -> i32 {
        self.cells().map(|(at, _)| at.x).sum()
    }

    pub(super) fn turn(&mut self, turn: Turn) {
        let before = std::mem::replace(self, Self::new(self.radius));
        for (at, shape) in before.cells() {
            self.fill(turn.of(at), shape);
        }
    }

    /// Removes and gives what lies beyond the square that is being filled. Every gap of that one is then open.
    pub(super) fn drop_loose_cells(&mut self) -> Vec<(Position, Shape)> {
        let kept = self.squares() + 1;
        let loose: Vec<_> = self.cells().filter(|(at, _)| ring_of(*at) > kept).collect();
        for index in Vec::from_iter(loose.iter().filter_map(|(at, _)| self.index(*at))) {
            self.cells[index] = None;
        }
        loose
    }
}
