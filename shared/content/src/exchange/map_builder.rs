//! A map in the making. Other programs let tiles lie on each other, or off the grid; here those are cut at the cells'
//! edges and go to further layers, so that the picture stays the same.

use std::collections::HashMap;
use std::sync::Arc;

use super::ImportResult;
use super::cutting::{cut_tile, split};
use super::importer::{
    ImportedActor, ImportedMap, ImportedTile, Importer, MapName, SourceTile, with_suffix,
};
use super::shapes::{Outline, Point};
use crate::edit::{BLOCKED, MARKER_Z_INDEX};
use crate::model::JsonObject;
use crate::property::{self, Properties, layer};
use crate::{Cell, Decimal, Flips, Grid, Layer, Map, Name, Position, Size, Surface, Value, limits};

/// The gap between the values of ZIndex of neighbouring layers.
pub(super) const Z_STEP: i32 = 10;
/// How many cells may be covered by cut tiles in one map, since a small file can ask for any number.
const MOST_PIECES: u64 = 1 << 26;

/// How many steps it may take to find the cells of one map's walls.
const MOST_WALL_STEPS: u64 = 1 << 28;

/// Builds one map, a layer at a time.
pub(super) struct MapBuilder {
    pub(super) map: Map,
    pub(super) tile_size: u32,
    legend: HashMap<Name, usize>,
    cells_left: u64,
    pieces_left: u64,
    /// The layer that is being read, and those that it has spilled into.
    stack: Vec<Grid>,
    sources: Vec<SourceTile>,
    /// The cells that objects block.
    walls: Grid,
    wall_steps_left: u64,
    /// The cell of the file's that is our 0, 0.
    pub(super) origin: Position,
    pub(super) actors: Vec<ImportedActor>,
}

/// How a layer is shown.
#[derive(Clone, PartialEq)]
pub(super) struct LayerStyle {
    pub(super) opacity: f64,
    pub(super) is_hidden: bool,
    pub(super) offset: [f64; 2],
    pub(super) parallax: [f64; 2],
    pub(super) blocks: bool,
    /// Whether it is only for the editor to show.
    pub(super) is_marker: bool,
}

/// A tile cut at the cells' edges: each piece with its cell, counted from that of the top left corner.
pub(super) type Pieces = Vec<(Position, Cell)>;

impl LayerStyle {
    /// A layer of collisions with more kinds of tile than this is scenery too, unless it can be seen through.
    pub(super) const MOST_MARKS: usize = 8;

    pub(super) const PLAIN: Self = Self {
        opacity: 1.0,
        is_hidden: false,
        offset: [0.0; 2],
        parallax: [1.0; 2],
        blocks: false,
        is_marker: false,
    };
}

impl MapBuilder {
    pub(super) fn new(
        importer: &mut Importer<'_>,
        name: &MapName,
        [width, height]: [i64; 2],
        tile_size: i64,
    ) -> ImportResult<Self> {
        let sides = 1..=i64::from(limits::MAP_SIDE);
        if !sides.contains(&width) || !sides.contains(&height) {
            return Err(format!(
                "the map is {width}×{height}, and a map has from 1×1 to {0}×{0} cells",
                limits::MAP_SIDE
            )
            .into());
        } else if !(1..=i64::from(limits::IMAGE_SIDE)).contains(&tile_size) {
            return Err(format!(
                "its cells are {tile_size} pixels wide, and a cell has from 1 to {}",
                limits::IMAGE_SIDE
            )
            .into());
        }
        importer.begin_map(name);
        let used: u64 = importer
            .content()
            .maps()
            .iter()
            .filter(|(other, _)| **other != name.name)
            .map(|(_, map)| map.cell_count())
            .sum();
        let map = Map::new(Size::new(width as u32, height as u32));
        let cells_left = limits::GAME_CELLS.saturating_sub(used);
        Ok(Self {
            walls: Grid::new(map.size),
            wall_steps_left: MOST_WALL_STEPS,
            sources: Vec::new(),
            origin: Position::ZERO,
            actors: Vec::new(),
            map,
            tile_size: tile_size as u32,
            legend: HashMap::new(),
            cells_left,
            pieces_left: MOST_PIECES,
            stack: Vec::new(),
        })
    }

    pub(super) fn require_room(&self, more: usize) -> ImportResult<()> {
        let layers = self.map.layers.len() + self.stack.len() + more;
        if layers > limits::LAYERS {
            Err(format!(
                "the map needs {layers} layers or more, and a map has {} layers at most",
                limits::LAYERS
            )
            .into())
        } else if layers as u64 * self.map.size.count() > self.cells_left {
            Err(format!(
                "with this map the game has more than {} cells",
                limits::GAME_CELLS
            )
            .into())
        } else {
            Ok(())
        }
    }

    pub(super) fn cell(
        &mut self,
        importer: &mut Importer<'_>,
        tile: &ImportedTile,
        flips: Flips,
    ) -> ImportResult<Cell> {
        let legend = Arc::make_mut(&mut self.map.legend);
        let (name, source) = importer.used_tile(tile)?;
        let index = self.legend.entry(name).or_insert_with_key(|name| {
            legend.push(name.to_string());
            self.sources.push(source);
            legend.len() - 1
        });
        Ok(Cell::new(*index, flips))
    }

    /// Puts a cell above whatever this layer has at `at`. Says whether that is on the map.
    pub(super) fn place(&mut self, at: Position, cell: Cell) -> ImportResult<bool> {
        if !self.map.size.contains(at) {
            return Ok(false);
        }
        let depth = self
            .stack
            .iter()
            .position(|grid| grid.get(at) == Cell::EMPTY)
            .unwrap_or(self.stack.len());
        if depth == self.stack.len() {
            self.require_room(1)?;
            self.stack.push(Grid::new(self.map.size));
        }
        self.stack[depth].set(at, cell);
        Ok(true)
    }

    pub(super) fn split(&self, pixel: Position) -> (Position, Position) {
        split(pixel, self.tile_size)
    }

    /// Like [`cut_tile`], as cells of this map.
    pub(super) fn cut(
        &mut self,
        importer: &mut Importer<'_>,
        tile: &ImportedTile,
        within: Position,
        home: Position,
    ) -> ImportResult<Pieces> {
        let pieces = cut_tile(importer, tile, self.tile_size, within, home)?;
        pieces
            .iter()
            .map(|(at, piece)| Ok((*at, self.cell(importer, piece, Flips::default())?)))
            .collect()
    }

    pub(super) fn count_pieces(&mut self, pieces: &Pieces) -> ImportResult<()> {
        self.pieces_left = self
            .pieces_left
            .checked_sub(pieces.len() as u64)
            .ok_or("too many of its tiles lie off the grid")?;
        Ok(())
    }

    /// Places the pieces of a tile, and says whether all of them are on the map.
    pub(super) fn place_all(&mut self, at: Position, pieces: &Pieces) -> ImportResult<bool> {
        self.count_pieces(pieces)?;
        pieces.iter().try_fold(true, |is_inside, (offset, cell)| {
            Ok(self.place(at + *offset, *cell)? && is_inside)
        })
    }

    /// Puts a cell wherever the layer that is being read has none.
    pub(super) fn fill_gaps(&mut self, cell: Cell) -> ImportResult<()> {
        for at in self.map.size.area().positions() {
            if self
                .stack
                .first()
                .is_none_or(|grid| grid.get(at) == Cell::EMPTY)
            {
                self.place(at, cell)?;
            }
        }
        Ok(())
    }

    /// Whether the layer that is being read has any tiles.
    pub(super) fn has_cells(&self) -> bool {
        !self.stack.is_empty()
    }

    /// Blocks the cells of a shape that is given in pixels: those inside it if it `is_closed`, and else those along it.
    pub(super) fn block(
        &mut self,
        importer: &mut Importer<'_>,
        points: &[Point],
        is_closed: bool,
    ) -> ImportResult<()> {
        let outline = Outline::new(points, self.tile_size, self.map.size);
        self.wall_steps_left = self
            .wall_steps_left
            .checked_sub(outline.cost())
            .ok_or("its walls are too many and too large")?;
        let (cells, has_gap) = if is_closed {
            (outline.filled(), false)
        } else {
            outline.line()
        };
        if has_gap {
            importer.warn("Where a line runs between two cells it blocks neither, since only whole cells can block");
        }
        for at in cells {
            self.walls.set(at, Cell::new(0, Flips::default()));
        }
        Ok(())
    }

    /// Adds the layer of the cells that objects block, if there are any.
    fn finish_walls(&mut self, importer: &mut Importer<'_>) -> ImportResult<()> {
        let walls = self.walls.clone();
        if walls.filled_cells().next().is_none() {
            return Ok(());
        }
        let mark = ImportedTile::plain(BLOCKED.tile_name(), BLOCKED.image(self.tile_size));
        let cell = self.cell(importer, &mark, Flips::default())?;
        for (at, _) in walls.filled_cells() {
            self.place(at, cell)?;
        }
        let style = LayerStyle {
            blocks: true,
            is_marker: true,
            ..LayerStyle::PLAIN
        };
        self.finish_layer(
            importer,
            BLOCKED.name,
            MARKER_Z_INDEX,
            &style,
            &JsonObject::new(),
        )
    }

    /// Ends the layer that is being read.
    pub(super) fn finish_layer(
        &mut self,
        importer: &mut Importer<'_>,
        wanted: &str,
        z_index: i32,
        style: &LayerStyle,
        given: &JsonObject,
    ) -> ImportResult<()> {
        if self.stack.is_empty() {
            self.require_room(1)?;
            self.stack.push(Grid::new(self.map.size));
        }
        let mut properties: Properties = importer.properties(
            layer::ALL,
            given,
            &[
                "Name",
                layer::OPACITY.name,
                layer::OFFSET.name,
                layer::PARALLAX.name,
            ],
        );
        let decimal = |value: f64| {
            Decimal::from_millionths((value.clamp(-1e6, 1e6) * 1e6).round() as i128)
                .unwrap_or_default()
        };
        if properties.value(layer::Z_INDEX.name).is_none() {
            properties.set(layer::Z_INDEX.name, Value::Integer(z_index));
        }
        if style.opacity < 1.0 {
            let opacity = decimal(style.opacity.clamp(0.0, 1.0));
            properties.set(layer::OPACITY.name, Value::Decimal(opacity));
        }
        if style.is_hidden {
            properties.set(layer::HIDDEN.name, Value::Flag(true));
        }
        if style.blocks {
            properties.set(layer::BLOCKING.name, Value::Flag(true));
        } else if given
            .keys()
            .any(|key| crate::name::same_key(key, layer::BLOCKING.name))
        {
            properties.remove(layer::BLOCKING.name);
        }
        if style.is_marker {
            properties.set(layer::EDITOR_ONLY.name, Value::Flag(true));
        }
        if style.offset != LayerStyle::PLAIN.offset {
            properties.set(layer::OFFSET.name, Value::Pair(style.offset.map(decimal)));
        }
        if style.parallax != LayerStyle::PLAIN.parallax {
            properties.set(
                layer::PARALLAX.name,
                Value::Pair(style.parallax.map(decimal)),
            );
        }
        let wanted = if wanted.trim().is_empty() {
            "layer"
        } else {
            wanted
        };
        for grid in std::mem::take(&mut self.stack) {
            let mut names = (1..).map(|number| {
                with_suffix(
                    wanted,
                    &if number == 1 {
                        String::new()
                    } else {
                        format!(" {number}")
                    },
                )
            });
            let name = names
                .find(|name| self.map.layer_index(name).is_none())
                .ok_or("the layer has no name")?;
            self.map.layers.push(Layer {
                name,
                cells: Arc::new(grid),
                properties: properties.clone(),
            });
        }
        Ok(())
    }

    pub(super) fn finish(
        mut self,
        importer: &mut Importer<'_>,
        name: &MapName,
        given: &JsonObject,
    ) -> ImportResult<()> {
        if self.map.layers.is_empty() {
            self.finish_layer(
                importer,
                "ground",
                -Z_STEP,
                &LayerStyle::PLAIN,
                &JsonObject::new(),
            )?;
        }
        self.map.properties = importer.properties(
            property::map::ALL,
            given,
            &[
                "Width",
                "Height",
                "Legend",
                "Layers",
                property::map::TILE_SIZE.name,
            ],
        );
        self.finish_walls(importer)?;
        let Self {
            map,
            tile_size,
            origin,
            sources,
            actors,
            ..
        } = self;
        importer.add_map(
            name,
            ImportedMap {
                map,
                tile_size,
                origin,
                sources,
                actors,
            },
        )
    }
}
