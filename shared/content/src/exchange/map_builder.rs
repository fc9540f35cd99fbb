//! A map in the making. Other programs let tiles lie on each other, or off the grid; here those are cut at the cells'
//! edges and go to further layers, so that the picture stays the same.

use std::collections::HashMap;
use std::sync::Arc;

use super::ImportResult;
use super::importer::{ImportedTile, Importer, with_suffix};
use crate::model::JsonObject;
use crate::property::{self, Properties, layer};
use crate::{
    Area, Cell, Decimal, Flips, Grid, Image, Layer, Map, Name, Position, Size, Surface, Transform,
    Value, limits,
};

/// The gap between the values of ZIndex of neighbouring layers.
pub(super) const Z_STEP: i32 = 10;
/// How many cells may be covered by cut tiles in one map, since a small file can ask for any number.
const MOST_PIECES: u64 = 1 << 25;

/// Builds one map, a layer at a time.
pub(super) struct MapBuilder {
    pub(super) map: Map,
    pub(super) tile_size: u32,
    legend: HashMap<Name, usize>,
    cells_left: u64,
    pieces_left: u64,
    /// The layer that is being read, and those that it has spilled into.
    stack: Vec<Grid>,
}

/// How a layer is shown.
#[derive(Clone)]
pub(super) struct LayerStyle {
    pub(super) opacity: f64,
    pub(super) is_hidden: bool,
    pub(super) offset: [f64; 2],
    pub(super) parallax: [f64; 2],
}

/// A tile cut at the cells' edges: each piece with its cell, counted from that of the top left corner.
pub(super) type Pieces = Vec<(Position, Cell)>;

impl LayerStyle {
    pub(super) const PLAIN: Self = Self {
        opacity: 1.0,
        is_hidden: false,
        offset: [0.0; 2],
        parallax: [1.0; 2],
    };
}

/// Cuts a number down to whole cells or pixels, small enough for any sum of a few.
pub(super) fn whole(value: f64) -> i32 {
    value.clamp(-1e8, 1e8) as i32
}

/// The cells of a rectangle given in pixels, and whether it lies on the grid. A point is in one cell.
pub(super) fn cells_of([left, top, width, height]: [f64; 4], tile_size: u32) -> (Area, bool) {
    let side = f64::from(tile_size);
    let span = |start: f64, length: f64| {
        let count = whole((length / side).round()).clamp(1, limits::MAP_SIDE as i32);
        (
            whole(((start + length / 2.0) / side - f64::from(count - 1) / 2.0).floor()),
            count as u32,
        )
    };
    let ((x, columns), (y, rows)) = (span(left, width), span(top, height));
    (
        Area::new(Position::new(x, y), Size::new(columns, rows)),
        [left, top, width, height]
            .iter()
            .all(|pixels| pixels % side == 0.0),
    )
}

pub(super) fn flipped(image: &Image, flips: Flips) -> Image {
    let mut steps = Vec::new();
    if flips.diagonal {
        steps.extend([Transform::Turn, Transform::FlipHorizontally]);
    }
    if flips.horizontal {
        steps.push(Transform::FlipHorizontally);
    }
    if flips.vertical {
        steps.push(Transform::FlipVertically);
    }
    steps
        .into_iter()
        .fold(image.clone(), |image, step| image.transformed(step))
}

impl MapBuilder {
    pub(super) fn new(
        importer: &Importer<'_>,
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
        let used: u64 = importer
            .content()
            .maps()
            .iter()
            .map(|(_, map)| map.cell_count())
            .sum();
        let map = Map::new(Size::new(width as u32, height as u32));
        let cells_left = limits::GAME_CELLS.saturating_sub(used);
        Ok(Self {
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
        let index = self
            .legend
            .entry(importer.tile(tile)?)
            .or_insert_with_key(|name| {
                legend.push(name.to_string());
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

    /// The cell of a pixel, and where in that it is.
    pub(super) fn split(&self, pixel: Position) -> (Position, Position) {
        let side = self.tile_size as i32;
        (
            Position::new(pixel.x.div_euclid(side), pixel.y.div_euclid(side)),
            Position::new(pixel.x.rem_euclid(side), pixel.y.rem_euclid(side)),
        )
    }

    /// Cuts a tile whose corner is `within` its cell. Its properties go to the piece at `home`.
    pub(super) fn cut(
        &mut self,
        importer: &mut Importer<'_>,
        tile: &ImportedTile,
        within: Position,
        home: Position,
    ) -> ImportResult<Pieces> {
        let size = tile.size();
        let side = self.tile_size as i32;
        let mut pieces = Vec::new();
        let covered = Area::between(Position::ZERO, self.split(Area::new(within, size).last()).0);
        importer
            .count_pixels(covered.size.count() * (side * side) as u64 * tile.frames.len() as u64)?;
        for at in covered
            .positions()
            .chain((!covered.contains(home)).then_some(home))
        {
            let corner = Position::new(
                at.x.saturating_mul(side).clamp(-1 << 28, 1 << 28),
                at.y.saturating_mul(side).clamp(-1 << 28, 1 << 28),
            ) - within;
            let mut piece = tile.with_frames(|frame| {
                // Frames of different heights stand on one line.
                let raised = Position::new(0, (size.height - frame.size().height) as i32);
                Image::cut_from(
                    frame,
                    Area::new(corner - raised, Size::new(self.tile_size, self.tile_size)),
                )
            });
            if at != home {
                piece.properties.clear();
            }
            if !piece.is_blank() || !piece.properties.is_empty() {
                piece.name = with_suffix(&tile.name, &format!(" {}-{}", at.x, at.y)).to_string();
                pieces.push((at, self.cell(importer, &piece, Flips::default())?));
            }
        }
        Ok(pieces)
    }

    /// Places the pieces of a tile, and says whether all of them are on the map.
    pub(super) fn place_all(&mut self, at: Position, pieces: &Pieces) -> ImportResult<bool> {
        self.pieces_left = self
            .pieces_left
            .checked_sub(pieces.len() as u64)
            .ok_or("too many of its tiles lie off the grid")?;
        pieces.iter().try_fold(true, |is_inside, (offset, cell)| {
            Ok(self.place(at + *offset, *cell)? && is_inside)
        })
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
        name: &Name,
        given: &JsonObject,
    ) -> ImportResult<Name> {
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
        let resolver = crate::Resolver::new(importer.content());
        if !self.map.legend.is_empty()
            && !self
                .map
                .legend
                .iter()
                .any(|tile| resolver.tile(tile).blocking)
        {
            importer.warn(format!(
                "No tile of {name} blocks the way; choose each wall's tile and tick Blocking"
            ));
        }
        importer.add_map(name, self.map, self.tile_size)
    }
}
