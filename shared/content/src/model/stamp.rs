//! A rectangle of tiles that belongs to no map: what a brush paints with.

use crate::{Area, Cell, Flips, Map, Position, Raster, Size, Surface, Transform};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    legend: Vec<String>,
    cells: Raster<Cell>,
}

/// A tile with its flips. Files write it as `torch`, or flipped as `torch:h`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TileRef {
    pub name: String,
    pub flips: Flips,
}

impl TileRef {
    pub fn new(name: &str, flips: Flips) -> Self {
        Self {
            name: name.to_owned(),
            flips,
        }
    }

    /// `.` and empty text are no tile.
    pub(crate) fn parse(text: &str) -> Result<Option<Self>, String> {
        let (name, marks) = text.split_once(':').unwrap_or((text, ""));
        let (name, marks) = (super::image_stem(name), marks.trim().to_ascii_lowercase());
        if name.is_empty() || name == "." {
            return Ok(None);
        }
        if crate::Name::new(name).is_err() || !marks.chars().all(|mark| "dhv".contains(mark)) {
            return Err(format!(
                "{} is not a tile such as torch or torch:h, or . for nothing",
                crate::file::quoted(text)
            ));
        }
        let flips = Flips {
            diagonal: marks.contains('d'),
            horizontal: marks.contains('h'),
            vertical: marks.contains('v'),
        };
        Ok(Some(Self::new(name, flips)))
    }

    pub(crate) fn text(tile: Option<(&str, Flips)>) -> String {
        let Some((name, flips)) = tile else {
            return ".".to_owned();
        };
        let marks = [
            (flips.diagonal, 'd'),
            (flips.horizontal, 'h'),
            (flips.vertical, 'v'),
        ];
        let marks: String = marks
            .into_iter()
            .filter_map(|(is_set, mark)| is_set.then_some(mark))
            .collect();
        if marks.is_empty() {
            name.to_owned()
        } else {
            format!("{name}:{marks}")
        }
    }

    pub fn parts(&self) -> (&str, Flips) {
        (&self.name, self.flips)
    }
}

impl Stamp {
    /// Rows may differ in length.
    pub(crate) fn from_rows(rows: &[Vec<Option<TileRef>>]) -> Result<Self, String> {
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        if width as u64 * rows.len() as u64 > crate::limits::BRUSH_CELLS {
            return Err(format!(
                "it has more than {} cells",
                crate::limits::BRUSH_CELLS
            ));
        }
        Ok(Self::from_fn(
            Size::new(width as u32, rows.len() as u32),
            |at| Some(rows[at.y as usize].get(at.x as usize)?.as_ref()?.parts()),
        ))
    }

    /// The text of each cell, row by row.
    pub(crate) fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        let row = |y| {
            (0..self.size().width as i32)
                .map(|x| TileRef::text(self.get(Position::new(x, y))))
                .collect()
        };
        (0..self.size().height as i32).map(row)
    }

    pub(crate) fn tiles_mut(&mut self) -> &mut [String] {
        &mut self.legend
    }

    /// A part of it, which may reach past its edges.
    pub fn part(&self, area: Area) -> Self {
        Self::from_fn(area.size, |at| self.get(at + area.origin))
    }

    /// It with the tiles of `other` put down from `corner` on, grown to hold them.
    pub fn with(&self, other: &Self, corner: Position) -> Self {
        let size = self
            .size()
            .area()
            .union(Area::new(corner, other.size()))
            .last()
            + Position::new(1, 1);
        Self::from_fn(
            Size::new(size.x.unsigned_abs(), size.y.unsigned_abs()),
            |at| other.get(at - corner).or(self.get(at)),
        )
    }

    pub fn single(tile: &str) -> Self {
        Self::from_fn(Size::ONE, |_| Some((tile, Flips::default())))
    }

    pub fn from_fn<'a>(
        size: Size,
        mut tile_at: impl FnMut(Position) -> Option<(&'a str, Flips)>,
    ) -> Self {
        let mut legend = indexmap::IndexSet::new();
        let mut cell =
            |(tile, flips): (&'a str, Flips)| Cell::new(legend.insert_full(tile).0, flips);
        let cells = Raster::from_fn(size, |at| tile_at(at).map_or(Cell::EMPTY, &mut cell));
        Self {
            legend: legend.into_iter().map(str::to_owned).collect(),
            cells,
        }
    }

    /// What one layer has in `area`.
    pub fn cut_from(map: &Map, layer: usize, area: Area) -> Self {
        Self::from_fn(area.size, |at| {
            let cell = map.layers().get(layer)?.cells().get(at + area.origin);
            Some((map.tile(cell)?, cell.flips()))
        })
    }

    pub fn size(&self) -> Size {
        self.cells.size()
    }

    /// The tiles that it uses.
    pub fn tiles(&self) -> &[String] {
        &self.legend
    }

    pub fn get(&self, at: Position) -> Option<(&str, Flips)> {
        let cell = self.cells.get(at);
        Some((self.legend.get(cell.legend_index()?)?, cell.flips()))
    }

    /// Rearranges the cells, and flips or turns each one's picture with them.
    pub fn transformed(&self, transform: Transform) -> Self {
        let moved = self.cells.transformed(transform);
        Self {
            legend: self.legend.clone(),
            cells: Raster::from_fn(moved.size(), |at| moved.get(at).transformed(transform)),
        }
    }

    /// The stamp's cells in the terms of `map`, whose legend grows as needed.
    pub fn cells_for(&self, map: &mut Map) -> Raster<Cell> {
        let indices: Vec<_> = self
            .legend
            .iter()
            .map(|tile| map.cell_for(tile, Flips::default()).legend_index())
            .collect();
        let translated = |cell: Cell| Some(Cell::new(indices[cell.legend_index()?]?, cell.flips()));
        Raster::from_fn(self.size(), |at| {
            translated(self.cells.get(at)).unwrap_or_default()
        })
    }
}
