//! A rectangle of tiles that belongs to no map: what a brush paints with.

use crate::{Area, Cell, Flips, Map, Position, Raster, Size, Surface, Transform};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    legend: Vec<String>,
    cells: Raster<Cell>,
}

impl Stamp {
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
