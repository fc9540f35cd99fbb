//! Tiled's maps and tilesets. `element` and `load` read the files, `cells` unpacks layers, `tilesets` gives the tiles,
//! `objects` makes actors, and `write` goes the other way.

mod cells;
mod element;
mod load;
mod objects;
mod tilesets;
pub(super) mod write;

use std::collections::HashMap;
use std::path::Path;

use tiled::{LayerType, RenderOrder, TileRenderSize, Tileset};

use super::ImportResult;
use super::importer::{ImportedTile, Importer};
use super::map_builder::{LayerStyle, MapBuilder, Pieces, Z_STEP, flipped};
use super::pictures::multiplied;
use crate::property::layer;
use crate::{Area, Cell, Color, Flips, Grid, Name, Position, Size, Surface, limits};
use cells::{Cells, Gid};
use tilesets::PictureCache;

/// Tiled's tiles have no names, so an export keeps ours in this property.
pub(super) const NAME_PROPERTY: &str = "Dungeon Name";
/// An infinite map is as large as its chunks of this side that hold anything.
const CHUNK_SIDE: i32 = 16;
const UNTINTED: Color = Color([255; 4]);

/// A layer that is no group, with what its groups pass on.
struct FlatLayer<'a> {
    layer: tiled::Layer<'a>,
    style: LayerStyle,
    tint: Color,
}

struct Reader<'a, 'b> {
    importer: &'a mut Importer<'b>,
    map: &'a tiled::Map,
    first_gids: &'a [u32],
    pictures: PictureCache,
    /// The cell of Tiled's that is our 0, 0.
    origin: Position,
}

fn flatten<'a>(
    importer: &mut Importer<'_>,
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
        let style = LayerStyle {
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
        if !keeps_properties && !layer.properties.is_empty() {
            importer.warn(format!(
                "The properties of {} itself are left out, since it is no layer here",
                layer.name
            ));
        }
        match layer.layer_type() {
            LayerType::Group(group) => {
                flatten(importer, group.layers().collect(), (&style, tint), flat)
            }
            _ => flat.push(FlatLayer { layer, style, tint }),
        }
    }
}

fn bounds_of_infinite(layers: &[Cells]) -> ImportResult<Area> {
    if layers.iter().map(Cells::claimed).sum::<u64>() > limits::GAME_CELLS {
        return Err(format!(
            "with this map the game has more than {} cells",
            limits::GAME_CELLS
        )
        .into());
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

pub(super) fn import(importer: &mut Importer<'_>, path: &Path, name: &Name) -> ImportResult<()> {
    let load::Loaded {
        map,
        first_gids,
        cells,
        is_tileset,
    } = load::load(importer, path)?;
    let bounds = if map.infinite() {
        bounds_of_infinite(&cells)?
    } else {
        Size::new(map.width, map.height).area()
    };
    let mut builder = MapBuilder::new(
        importer,
        [bounds.size.width.into(), bounds.size.height.into()],
        map.tile_width.into(),
    )?;
    builder.require_room(cells.len())?;
    let mut reader = Reader {
        importer,
        map: &map,
        first_gids: &first_gids,
        pictures: PictureCache::default(),
        origin: bounds.origin,
    };
    for tileset in map.tilesets() {
        reader.pictures.import_all_tiles(reader.importer, tileset)?;
    }
    if is_tileset {
        return Ok(());
    }

    let mut flat = Vec::new();
    flatten(
        reader.importer,
        map.layers().collect(),
        (&LayerStyle::PLAIN, UNTINTED),
        &mut flat,
    );
    let names = reader.name_objects(&flat)?;
    // Actors have a ZIndex of 0 unless they say otherwise, so that goes to the lowest layer of objects.
    let level = flat
        .iter()
        .position(|flat| {
            flat.layer
                .as_object_layer()
                .is_some_and(|objects| objects.objects().len() > 0)
        })
        .unwrap_or(flat.len());
    let z_index =
        |rank: usize| ((rank as i32 - level as i32) * Z_STEP).clamp(-1_000_000, 1_000_000);
    let mut cells = cells.iter();
    for (rank, FlatLayer { layer, style, tint }) in flat.iter().enumerate() {
        let mut properties = tilesets::properties(&layer.properties, &names);
        match layer.layer_type() {
            LayerType::Tiles(_) => {
                let cells = cells.next().ok_or("a layer has no cells")?;
                reader.tile_layer(&mut builder, cells, &layer.name, *tint)?;
                if cells.is_locked {
                    properties.insert(layer::LOCKED.name.to_owned(), true.into());
                }
            }
            LayerType::Image(image) => {
                reader.image_layer(&mut builder, &image, &layer.name, *tint)?
            }
            _ => continue,
        }
        if *tint != UNTINTED {
            reader.importer.warn(format!(
                "The tint of {} is mixed into copies of its tiles",
                layer.name
            ));
        }
        builder.finish_layer(
            reader.importer,
            &layer.name,
            z_index(rank),
            style,
            &properties,
        )?;
    }
    if map.background_color.is_some() {
        reader
            .importer
            .warn("The map's background colour is left out");
    }
    if map.parallax_origin_x != 0.0 || map.parallax_origin_y != 0.0 {
        reader
            .importer
            .warn("The map's parallax origin is left out");
    }
    if bounds.origin != Position::ZERO {
        reader.importer.warn(format!(
            "The map is infinite, and its cell {} becomes 0, 0",
            bounds.origin
        ));
    }
    let name = builder.finish(
        reader.importer,
        name,
        &tilesets::properties(&map.properties, &names),
    )?;
    for (rank, flat) in flat.iter().enumerate() {
        reader.add_objects(&name, flat, z_index(rank), &names)?;
    }
    Ok(())
}

impl<'a> Reader<'a, '_> {
    fn tileset_of(&self, gid: Gid) -> Option<(&'a Tileset, u32)> {
        let before = self
            .first_gids
            .iter()
            .zip(self.map.tilesets())
            .filter(|(first, _)| **first <= gid.number());
        before
            .max_by_key(|(first, _)| **first)
            .map(|(first, tileset)| (&**tileset, gid.number() - first))
    }

    fn tile_layer(
        &mut self,
        builder: &mut MapBuilder,
        cells: &Cells,
        name: &str,
        tint: Color,
    ) -> ImportResult<()> {
        // First each cell stands for a place in `used`.
        let mut used = indexmap::IndexSet::new();
        let mut grid = Grid::new(builder.map.size);
        let mut outside = 0_u64;
        if cells.claimed() > limits::GAME_CELLS {
            return Err(cells.refusal(format!("a game has {} cells at most", limits::GAME_CELLS)));
        }
        cells.for_each(|at, gid| {
            outside += u64::from(!grid.size().contains(at - self.origin));
            if used.len() <= limits::IMAGES {
                grid.set(
                    at - self.origin,
                    Cell::new(used.insert_full(gid.number()).0, gid.flips()),
                );
            }
        })?;
        if outside > 0 {
            self.importer.warn(format!(
                "{outside} tiles of {name} lie outside the map, and are left out"
            ));
        }
        let mut tiles = Vec::new();
        for number in used
            .iter()
            .copied()
            .take_while(|_| used.len() <= limits::IMAGES)
        {
            let (tileset, id) = self
                .tileset_of(Gid(number))
                .ok_or_else(|| cells.refusal(format!("tile {number} is in no tileset")))?;
            let mut tile = self
                .pictures
                .tile(self.importer, tileset, id)
                .map_err(|refusal| {
                    if refusal.file.is_some() {
                        refusal
                    } else {
                        cells.refusal(refusal.cause)
                    }
                })?;
            if tileset.tile_render_size == TileRenderSize::Grid
                && tile.size() != Size::new(builder.tile_size, builder.tile_size)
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
        if tiles.len() < used.len() {
            return Err(cells.refusal(format!("a game has {} images at most", limits::IMAGES)));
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
            builder.tile_size
        };
        if longest > largest_whole || tiles.iter().any(|(_, offset)| *offset != Position::ZERO) {
            self.importer.warn(format!(
                "Tiles of {name} are shifted off the grid, or overlap in a way that whole tiles cannot here, so they are cut into cells"
            ));
            return self.cut_layer(builder, &grid, &tiles);
        }
        let ours = tiles
            .iter()
            .map(|(tile, _)| builder.cell(self.importer, tile, Flips::default()))
            .collect::<ImportResult<Vec<_>>>()?;
        for (at, cell) in grid.filled_cells() {
            let index = cell
                .legend_index()
                .and_then(|index| ours[index].legend_index())
                .unwrap_or(0);
            builder.place(at, Cell::new(index, cell.flips()))?;
        }
        Ok(())
    }

    fn cut_layer(
        &mut self,
        builder: &mut MapBuilder,
        grid: &Grid,
        tiles: &[(ImportedTile, Position)],
    ) -> ImportResult<()> {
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
                let (shift, within) = builder.split(
                    *offset
                        + Position::new(0, builder.tile_size as i32 - tile.size().height as i32),
                );
                e.insert((
                    shift,
                    builder.cut(self.importer, &tile, within, Position::ZERO - shift)?,
                ));
            }
            builder.place_all(at + cut[&cell].0, &cut[&cell].1)?;
        }
        Ok(())
    }

    fn image_layer(
        &mut self,
        builder: &mut MapBuilder,
        layer: &tiled::ImageLayer<'_>,
        name: &str,
        tint: Color,
    ) -> ImportResult<()> {
        let Some(source) = &layer.image else {
            return Ok(());
        };
        let tile = ImportedTile::plain(
            name.to_owned(),
            multiplied(&*self.pictures.picture(self.importer, source)?, tint),
        );
        let pieces = builder.cut(self.importer, &tile, Position::ZERO, Position::ZERO)?;
        let is_whole = builder.place_all(Position::ZERO - self.origin, &pieces)?;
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
