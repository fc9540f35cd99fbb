//! A map's layers, out of their groups, and the tiles on them.

use std::collections::HashMap;

use tiled::{LayerType, RenderOrder, TileRenderSize, Tileset};

use super::cells::Cells;
use super::classes::{Classes, ObjectNames};
use super::objects::Planned;
use super::{Reader, tilesets};
use crate::exchange::cutting::flipped;
use crate::exchange::importer::{ImportedTile, Importer, MapName};
use crate::exchange::map_builder::{LayerStyle, Pieces, Z_STEP};
use crate::exchange::pictures::multiplied;
use crate::exchange::{ImportResult, words};
use crate::property::layer;
use crate::{Area, Cell, Color, Flips, Grid, Position, Size, Surface, limits};

/// An infinite map is as large as its chunks of this side that hold anything.
const CHUNK_SIDE: i32 = 16;
pub(super) const UNTINTED: Color = Color([255; 4]);
/// A layer that is no group, with what its groups pass on.
pub(super) struct FlatLayer<'a> {
    pub(super) layer: tiled::Layer<'a>,
    pub(super) style: LayerStyle,
    pub(super) tint: Color,
}

fn flatten<'a>(
    importer: &mut Importer<'_>,
    classes: &Classes,
    layers: Vec<tiled::Layer<'a>>,
    (above, above_tint): (&LayerStyle, Color),
    flat: &mut Vec<FlatLayer<'a>>,
) {
    // By way of its shortest digits, so that 0.3 stays 0.3.
    let exact = |number: f32| {
        number
            .to_string()
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .unwrap_or(0.0)
    };
    for layer in layers {
        let given = classes.properties(&layer.properties, &layer.user_type, &ObjectNames::new());
        let blocks = importer
            .layer_blocks(&layer.name, &layer.user_type, &given)
            .unwrap_or(above.blocks);
        let style = LayerStyle {
            blocks,
            is_marker: blocks
                && (above.is_marker
                    || [&layer.name, &layer.user_type]
                        .iter()
                        .any(|label| words::says_marker(label))),
            opacity: above.opacity * exact(layer.opacity),
            is_hidden: above.is_hidden || !layer.visible,
            offset: [
                above.offset[0] + exact(layer.offset_x),
                above.offset[1] + exact(layer.offset_y),
            ],
            parallax: [
                above.parallax[0] * exact(layer.parallax_x),
                above.parallax[1] * exact(layer.parallax_y),
            ],
        };
        let tint = multiplied(
            &crate::Image::filled(Size::ONE, above_tint),
            layer.tint_color.map_or(UNTINTED, tilesets::color),
        )
        .get(Position::ZERO);
        if layer.blend_mode != "normal" {
            importer.warn(format!(
                "The blend mode of {}, {}, is left out",
                layer.name, layer.blend_mode
            ));
        }
        let keeps_properties = matches!(
            layer.layer_type(),
            LayerType::Tiles(_) | LayerType::Image(_)
        );
        if !keeps_properties && !blocks && !layer.properties.is_empty() {
            importer.warn(format!(
                "The properties of {} itself are left out, since it is no layer here",
                layer.name
            ));
        }
        match layer.layer_type() {
            LayerType::Group(group) => flatten(
                importer,
                classes,
                group.layers().collect(),
                (&style, tint),
                flat,
            ),
            _ => flat.push(FlatLayer { layer, style, tint }),
        }
    }
}

pub(super) fn bounds(map: &tiled::Map, layers: &[Cells]) -> ImportResult<Area> {
    if !map.infinite() {
        return Ok(Size::new(map.width, map.height).area());
    }
    let mut corners: Option<[i32; 4]> = None;
    for cells in layers {
        cells.for_each(|at, _| {
            let [left, top, right, bottom] = corners.unwrap_or([at.x, at.y, at.x, at.y]);
            corners = Some([
                left.min(at.x),
                top.min(at.y),
                right.max(at.x),
                bottom.max(at.y),
            ]);
        })?;
    }
    let [left, top, right, bottom] = corners
        .unwrap_or_default()
        .map(|at| at.div_euclid(CHUNK_SIDE) * CHUNK_SIDE);
    Ok(Area::between(
        Position::new(left, top),
        Position::new(right + CHUNK_SIDE - 1, bottom + CHUNK_SIDE - 1),
    ))
}

impl<'a> Reader<'a, '_> {
    pub(super) fn read(mut self, name: &MapName) -> ImportResult<()> {
        let (map, classes) = (self.map, self.batch.source.classes.clone());
        let mut flat = Vec::new();
        flatten(
            self.importer,
            &classes,
            map.layers().collect(),
            (&LayerStyle::PLAIN, UNTINTED),
            &mut flat,
        );
        let (objects, names) = self.plan_objects(name, &flat)?;
        let z_indices = z_indices(&flat, &objects);
        let mut cells = self.findings.cells.iter();
        for ((flat, objects), z_index) in flat.iter().zip(objects).zip(z_indices) {
            let FlatLayer { layer, tint, .. } = flat;
            let mut style = flat.style.clone();
            let mut properties = classes.properties(&layer.properties, &layer.user_type, &names);
            match layer.layer_type() {
                LayerType::Tiles(_) => {
                    let cells = cells.next().ok_or("a layer has no cells")?;
                    self.tile_layer(cells, &layer.name, *tint, &mut style)?;
                    if cells.is_locked {
                        properties.insert(layer::LOCKED.name.to_owned(), true.into());
                    }
                }
                LayerType::Image(image) => {
                    // A picture of walls has no cells that are empty.
                    style.blocks = false;
                    self.image_layer(&image, &layer.name, *tint)?;
                }
                LayerType::Objects(_) | LayerType::Group(_) => {
                    self.add_objects(flat, objects, z_index, &names)?;
                    if self.builder.has_cells() {
                        let style = LayerStyle {
                            opacity: 1.0,
                            offset: [0.0; 2],
                            blocks: false,
                            is_marker: false,
                            ..style
                        };
                        self.builder.finish_layer(
                            self.importer,
                            &layer.name,
                            z_index,
                            &style,
                            &Default::default(),
                        )?;
                    }
                    continue;
                }
            }
            if *tint != UNTINTED {
                self.importer.warn(format!(
                    "The tint of {} is mixed into copies of its tiles",
                    layer.name
                ));
            }
            self.builder
                .finish_layer(self.importer, &layer.name, z_index, &style, &properties)?;
        }
        if map.background_color.is_some() {
            self.importer
                .warn("The map's background colour is left out");
        }
        if map.parallax_origin_x != 0.0 || map.parallax_origin_y != 0.0 {
            self.importer.warn("The map's parallax origin is left out");
        }
        if self.builder.origin != Position::ZERO {
            self.importer.warn(format!(
                "{} is infinite, and its cell {} becomes 0, 0",
                name.name, self.builder.origin
            ));
        }
        self.builder.finish(
            self.importer,
            name,
            &classes.properties(&map.properties, &map.user_type, &names),
        )
    }

    /// The tileset that has a tile's number, which is now in use, and the tile's id there.
    fn tileset_of(&mut self, number: u32) -> Option<(&'a Tileset, u32)> {
        let before = self
            .findings
            .tilesets
            .iter()
            .zip(self.map.tilesets())
            .filter(|(found, _)| found.first_gid <= number);
        let (found, tileset) = before.max_by_key(|(found, _)| found.first_gid)?;
        self.batch.tilesets.get_mut(&found.identity)?.is_wanted = true;
        Some((tileset, number - found.first_gid))
    }

    /// It settles whether `style` is that of a marker.
    fn tile_layer(
        &mut self,
        cells: &Cells,
        name: &str,
        tint: Color,
        style: &mut LayerStyle,
    ) -> ImportResult<()> {
        // First each cell stands for a place in `used`.
        let mut used = indexmap::IndexSet::new();
        let (mut grid, origin, side) = (
            Grid::new(self.builder.map.size),
            self.builder.origin,
            self.builder.tile_size,
        );
        let mut outside = 0_u64;
        cells.for_each(|at, gid| {
            outside += u64::from(!grid.size().contains(at - origin));
            if used.len() <= limits::IMAGES {
                grid.set(
                    at - origin,
                    Cell::new(used.insert_full(gid.number()).0, gid.flips()),
                );
            }
        })?;
        if used.len() > limits::IMAGES {
            return Err(cells.refusal(format!("a game has {} images at most", limits::IMAGES)));
        } else if outside > 0 {
            self.importer.warn(format!(
                "{outside} tiles of {name} lie outside the map, and are left out"
            ));
        }
        // Any two of these make a layer of walls one of marks.
        let signs = [
            style.is_marker,
            used.len() <= LayerStyle::MOST_MARKS,
            style.opacity < 1.0 || style.is_hidden,
        ];
        style.is_marker = style.blocks && signs.into_iter().filter(|sign| *sign).count() >= 2;
        let (mut tiles, mut is_clear) = (Vec::new(), Vec::new());
        for number in used {
            let (tileset, id) = self
                .tileset_of(number)
                .ok_or_else(|| cells.refusal(format!("tile {number} is in no tileset")))?;
            let mut tile = self.batch.source.tile(self.importer, tileset, id, side)?;
            is_clear.push(
                style.is_marker
                    && tile.is_blank()
                    && self
                        .batch
                        .source
                        .image(self.importer, tileset, id)?
                        .is_some(),
            );
            if tileset.tile_render_size == TileRenderSize::Grid
                && tile.size() != Size::new(side, side)
            {
                self.importer.warn(format!(
                    "The tiles of {} keep their own size, and are not scaled to the grid",
                    tileset.name
                ));
            }
            if tint != UNTINTED {
                tile = tile.with_frames(|frame| multiplied(frame, tint));
            }
            tiles.push((
                tile,
                Position::new(
                    tileset.offset_x.clamp(-1 << 16, 1 << 16),
                    tileset.offset_y.clamp(-1 << 16, 1 << 16),
                ),
            ));
        }
        // Among marks that can be seen, a clear one marks open ground.
        if is_clear.contains(&false) && is_clear.contains(&true) {
            for (at, _) in grid
                .clone()
                .filled_cells()
                .filter(|(_, cell)| cell.legend_index().is_some_and(|index| is_clear[index]))
            {
                grid.set(at, Cell::EMPTY);
            }
        }

        // Ours may be larger than their cells too, but they cannot be shifted, and they overlap in one order only.
        let longest = tiles
            .iter()
            .map(|(tile, _)| tile.size().width.max(tile.size().height))
            .max()
            .unwrap_or(0);
        let largest_whole = if self.map.render_order == RenderOrder::RightDown {
            limits::IMAGE_SIDE
        } else {
            self.builder.tile_size
        };
        if longest > largest_whole || tiles.iter().any(|(_, offset)| *offset != Position::ZERO) {
            self.importer.warn(format!(
                "Tiles of {name} are shifted off the grid, or overlap in a way that whole tiles cannot here, so they are cut into cells"
            ));
            return self.cut_layer(&grid, &tiles);
        }
        let ours = tiles
            .iter()
            .map(|(tile, _)| self.builder.cell(self.importer, tile, Flips::default()))
            .collect::<ImportResult<Vec<_>>>()?;
        for (at, cell) in grid.filled_cells() {
            let index = cell
                .legend_index()
                .and_then(|index| ours[index].legend_index())
                .unwrap_or(0);
            self.builder.place(at, Cell::new(index, cell.flips()))?;
        }
        Ok(())
    }

    fn cut_layer(&mut self, grid: &Grid, tiles: &[(ImportedTile, Position)]) -> ImportResult<()> {
        let mut cut = HashMap::<Cell, (Position, Pieces)>::new();
        let last = grid.size().area().last();
        let order = self.map.render_order;
        for at in grid.size().area().positions() {
            let x = if matches!(order, RenderOrder::LeftDown | RenderOrder::LeftUp) {
                last.x - at.x
            } else {
                at.x
            };
            let at = Position::new(
                x,
                if matches!(order, RenderOrder::RightUp | RenderOrder::LeftUp) {
                    last.y - at.y
                } else {
                    at.y
                },
            );
            let cell = grid.get(at);
            let Some((tile, offset)) = cell.legend_index().map(|index| &tiles[index]) else {
                continue;
            };
            if let std::collections::hash_map::Entry::Vacant(e) = cut.entry(cell) {
                let tile = tile.with_frames(|frame| flipped(frame, cell.flips()));
                let (shift, within) = self.builder.split(
                    *offset
                        + Position::new(
                            0,
                            self.builder.tile_size as i32 - tile.size().height as i32,
                        ),
                );
                e.insert((
                    shift,
                    self.builder
                        .cut(self.importer, &tile, within, Position::ZERO - shift)?,
                ));
            }
            self.builder.place_all(at + cut[&cell].0, &cut[&cell].1)?;
        }
        Ok(())
    }

    fn image_layer(
        &mut self,
        layer: &tiled::ImageLayer<'_>,
        name: &str,
        tint: Color,
    ) -> ImportResult<()> {
        let Some(source) = &layer.image else {
            return Ok(());
        };
        let Some(picture) = self.batch.source.picture(self.importer, source)? else {
            return Ok(());
        };
        let tile = ImportedTile::plain(name.to_owned(), multiplied(&picture, tint));
        let pieces = self
            .builder
            .cut(self.importer, &tile, Position::ZERO, Position::ZERO)?;
        let is_whole = self
            .builder
            .place_all(Position::ZERO - self.builder.origin, &pieces)?;
        self.importer.warn(format!(
            "The image layer {name} is cut into tiles{}",
            if is_whole {
                ""
            } else {
                ", and what lies outside the map is left out"
            }
        ));
        if layer.repeat_x || layer.repeat_y {
            self.importer.warn(format!(
                "The image layer {name} is shown once, and not repeated"
            ));
        }
        Ok(())
    }
}

/// The ZIndex of each layer. Actors have 0 unless they say otherwise, so that goes to the lowest layer that has any. A layer
/// that is named for being overhead goes above them all the same, if none of them has a picture to keep in order.
fn z_indices(layers: &[FlatLayer<'_>], objects: &[Vec<Planned<'_>>]) -> Vec<i32> {
    let level = objects
        .iter()
        .position(|objects| objects.iter().any(Planned::is_kept))
        .unwrap_or(layers.len());
    let has_pictures = objects.iter().flatten().any(Planned::is_seen);
    let overhead = layers[..level]
        .iter()
        .position(|flat| words::says_overhead(&flat.layer.name))
        .filter(|_| !has_pictures);
    let steps = |rank: usize| match overhead {
        Some(_) if !objects[rank].is_empty() => 0,
        Some(overhead) => rank as i32 - overhead as i32 + i32::from(rank >= overhead),
        None => rank as i32 - level as i32,
    };
    (0..layers.len())
        .map(|rank| (steps(rank) * Z_STEP).clamp(-1_000_000, 1_000_000))
        .collect()
}
