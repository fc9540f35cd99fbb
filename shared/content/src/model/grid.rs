//! A layer's cells, in shared chunks: a copy is cheap, and an edit copies only the chunks that it touches.

use std::sync::Arc;

use crate::{Area, Position, Size, Surface, Transform};

const SIDE: usize = 64;
const BAND: usize = 64;
type Chunk = [Cell; SIDE * SIDE];
static EMPTY_CHUNK: Chunk = [Cell::EMPTY; SIDE * SIDE];

#[derive(Clone, Debug)]
pub struct Grid {
    size: Size,
    chunks: Chunks,
}

/// A grid's chunks. They lie in bands that are shared too, so that a copy of the largest grid counts 64 references and
/// not 4096.
#[derive(Clone, Debug)]
struct Chunks {
    bands: Vec<Arc<[Option<Arc<Chunk>>; BAND]>>,
    count: usize,
}

impl std::ops::Index<usize> for Chunks {
    type Output = Option<Arc<Chunk>>;

    fn index(&self, index: usize) -> &Self::Output {
        &self.bands[index / BAND][index % BAND]
    }
}

impl std::ops::IndexMut<usize> for Chunks {
    fn index_mut(&mut self, index: usize) -> &mut Self::Output {
        &mut Arc::make_mut(&mut self.bands[index / BAND])[index % BAND]
    }
}

impl Chunks {
    fn shares(&self, other: &Self, index: usize) -> bool {
        self[index].as_ref().map(Arc::as_ptr) == other[index].as_ref().map(Arc::as_ptr)
    }
}

/// A position in the map's legend with its flips, or nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell(u32);

/// How a tile's image is flipped. The flips apply in this order: diagonal, horizontal, vertical.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flips {
    pub diagonal: bool,
    pub horizontal: bool,
    pub vertical: bool,
}

impl Cell {
    pub const EMPTY: Self = Self(0);

    /// `legend_index` counts from 0.
    pub fn new(legend_index: usize, flips: Flips) -> Self {
        let flips = u32::from(flips.diagonal)
            | u32::from(flips.horizontal) << 1
            | u32::from(flips.vertical) << 2;
        Self((legend_index as u32 + 1) << 3 | flips)
    }

    pub fn legend_index(self) -> Option<usize> {
        (self.0 as usize >> 3).checked_sub(1)
    }

    pub fn flips(self) -> Flips {
        Flips {
            diagonal: self.0 & 1 != 0,
            horizontal: self.0 & 2 != 0,
            vertical: self.0 & 4 != 0,
        }
    }

    /// The cell as shaders take it: the legend position counted from 1, above three bits for `v`, `h` and `d`.
    pub fn bits(self) -> u32 {
        self.0
    }

    /// This cell with its picture flipped or turned.
    pub fn transformed(self, transform: Transform) -> Self {
        self.legend_index()
            .map_or(self, |index| Self::new(index, self.flips().then(transform)))
    }
}

impl Flips {
    pub fn then(self, transform: Transform) -> Self {
        let Self {
            diagonal,
            horizontal,
            vertical,
        } = self;
        match transform {
            Transform::FlipHorizontally => Self {
                horizontal: !horizontal,
                ..self
            },
            Transform::FlipVertically => Self {
                vertical: !vertical,
                ..self
            },
            Transform::Turn => Self {
                diagonal: !diagonal,
                horizontal: !vertical,
                vertical: horizontal,
            },
            Transform::Roll(_) => self,
        }
    }
}

impl Grid {
    /// How many cells a row of a chunk has.
    pub const CHUNK_SIDE: usize = SIDE;

    pub fn new(size: Size) -> Self {
        let count = (size.width as usize).div_ceil(SIDE) * (size.height as usize).div_ceil(SIDE);
        Self {
            size,
            chunks: Chunks {
                bands: (0..count.div_ceil(BAND))
                    .map(|_| Arc::new([const { None }; BAND]))
                    .collect(),
                count,
            },
        }
    }

    /// The chunks that are not shared with `older`, a grid of the same size, each with its cells in rows of
    /// [`Self::CHUNK_SIDE`]. Against an empty grid, these are the chunks that hold anything.
    pub fn chunks_changed_since<'a>(
        &'a self,
        older: &'a Self,
    ) -> impl Iterator<Item = (Area, &'a [Cell])> {
        let changed = (0..self.chunks.count.min(older.chunks.count))
            .filter(|index| !self.chunks.shares(&older.chunks, *index));
        changed.map(|index| (self.chunk_area(index), self.chunk(index).as_slice()))
    }

    /// Takes over the chunks of `newer`, a grid of the same size, that touch `within`. Each that differs is given to
    /// `visit`, as by [`Self::chunks_changed_since`].
    pub fn catch_up(&mut self, newer: &Self, within: Area, mut visit: impl FnMut(Area, &[Cell])) {
        for index in self.chunks_in(within) {
            if !self.chunks.shares(&newer.chunks, index) {
                self.chunks[index].clone_from(&newer.chunks[index]);
                visit(self.chunk_area(index), self.chunk(index));
            }
        }
    }

    fn chunks_in(&self, area: Area) -> impl Iterator<Item = usize> + use<> {
        let area = area.intersection(self.size.area());
        let across = self.chunks_across();
        let chunk_of = |at: Position| Position::new(at.x / SIDE as i32, at.y / SIDE as i32);
        let chunks = if area.is_empty() {
            area
        } else {
            Area::between(chunk_of(area.origin), chunk_of(area.last()))
        };
        chunks
            .positions()
            .map(move |at| at.y as usize * across + at.x as usize)
    }

    /// Sets every cell of `area`. The chunks that it covers whole share their memory.
    pub fn fill(&mut self, area: Area, cell: Cell) {
        let mut whole = None;
        for index in self.chunks_in(area) {
            let part = self.chunk_area(index).intersection(area);
            if part.size.count() < (SIDE * SIDE) as u64 {
                for at in part.positions() {
                    self.set(at, cell);
                }
            } else if self.chunk(index).iter().any(|known| *known != cell) {
                self.chunks[index] = (cell != Cell::EMPTY).then(|| {
                    whole
                        .get_or_insert_with(|| Arc::new([cell; SIDE * SIDE]))
                        .clone()
                });
            }
        }
    }

    /// One row, in pieces from left to right.
    pub(crate) fn row(&self, y: usize) -> impl Iterator<Item = &[Cell]> {
        let first = y / SIDE * self.chunks_across();
        let width = self.size.width as usize;
        (0..self.chunks_across()).map(move |column| {
            &self.chunk(first + column)[y % SIDE * SIDE..][..SIDE.min(width - column * SIDE)]
        })
    }

    pub(crate) fn set_row(&mut self, y: usize, cells: &[Cell]) {
        let first = y / SIDE * self.chunks_across();
        for (index, piece) in (first..).zip(cells.chunks(SIDE)) {
            let chunk = &mut self.chunks[index];
            if chunk.is_some() || piece.iter().any(|cell| *cell != Cell::EMPTY) {
                Arc::make_mut(chunk.get_or_insert_with(|| Arc::new(EMPTY_CHUNK)))
                    [y % SIDE * SIDE..][..piece.len()]
                    .copy_from_slice(piece);
            }
        }
    }

    /// Every cell that holds a tile, chunk by chunk.
    pub fn filled_cells(&self) -> impl Iterator<Item = (Position, Cell)> {
        let used = (0..self.chunks.count).filter(|index| self.chunks[*index].is_some());
        let positions = used.flat_map(|index| self.chunk_area(index).positions());
        positions
            .map(|at| (at, self.get(at)))
            .filter(|(_, cell)| *cell != Cell::EMPTY)
    }

    fn chunk(&self, index: usize) -> &Chunk {
        self.chunks[index].as_deref().unwrap_or(&EMPTY_CHUNK)
    }

    fn chunks_across(&self) -> usize {
        (self.size.width as usize).div_ceil(SIDE)
    }

    fn chunk_area(&self, index: usize) -> Area {
        let (column, row) = (index % self.chunks_across(), index / self.chunks_across());
        let origin = Position::new((column * SIDE) as i32, (row * SIDE) as i32);
        Area::new(origin, Size::new(SIDE as u32, SIDE as u32)).intersection(self.size.area())
    }

    /// The chunk of a position, and the cell in it.
    fn locate(&self, at: Position) -> Option<(usize, usize)> {
        let (x, y) = (at.x as usize, at.y as usize);
        let indices = || {
            (
                y / SIDE * self.chunks_across() + x / SIDE,
                y % SIDE * SIDE + x % SIDE,
            )
        };
        self.size.contains(at).then(indices)
    }
}

impl Surface for Grid {
    type Value = Cell;

    fn size(&self) -> Size {
        self.size
    }

    fn get(&self, at: Position) -> Cell {
        self.locate(at)
            .map_or(Cell::EMPTY, |(chunk, cell)| self.chunk(chunk)[cell])
    }

    fn set(&mut self, at: Position, value: Cell) {
        if let Some((chunk, cell)) = self.locate(at)
            && self.chunk(chunk)[cell] != value
        {
            Arc::make_mut(self.chunks[chunk].get_or_insert_with(|| Arc::new(EMPTY_CHUNK)))[cell] =
                value;
        }
    }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        let same = |index| {
            std::ptr::eq(self.chunk(index), other.chunk(index))
                || self.chunk(index) == other.chunk(index)
        };
        self.size == other.size && (0..self.chunks.count).all(same)
    }
}

impl Eq for Grid {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_copies_only_its_chunk() {
        let mut grid = Grid::new(Size::new(130, 70));
        let cell = Cell::new(4, Flips::default());
        grid.set(Position::new(1, 1), cell);
        let before = grid.clone();
        grid.set(Position::new(129, 69), cell);
        grid.set(Position::new(130, 0), cell);
        let changed: Vec<_> = grid
            .chunks_changed_since(&before)
            .map(|(area, _)| area)
            .collect();
        assert_eq!(
            changed,
            [Area::new(Position::new(128, 64), Size::new(2, 6))]
        );
        assert_eq!(before.get(Position::new(129, 69)), Cell::EMPTY);
        grid.set(Position::new(129, 69), Cell::EMPTY);
        assert_eq!(grid, before);
    }
}
