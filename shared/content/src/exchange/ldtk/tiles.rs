//! Tilesets, and the tiles of tile layers and auto-layers.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use indexmap::IndexMap;
use serde_json::json;

use super::Reader;
use super::file::{Layer, PlacedTile, Tileset};
use super::patterns::{Drawing, layer_name, rise};
use crate::exchange::ImportResult;
use crate::exchange::cutting::{flipped, whole};
use crate::exchange::importer::ImportedTile;
use crate::exchange::map_builder::{LayerStyle, MapBuilder, Pieces};
use crate::exchange::pictures::{FILE_PIXELS, multiplied, tile_name};
use crate::exchange::sources::beside;
use crate::model::JsonObject;
use crate::{Area, Cell, Color, Flips, Image, Position, Size, Surface};

/// A tileset with its picture.
pub(super) struct Sheet<'a> {
    pub(super) tileset: &'a Tileset,
    picture: Rc<Image>,
}

impl Sheet<'_> {
    pub(super) fn side(&self) -> u32 {
        self.tileset.tile_grid_size.into()
    }

    fn step(&self) -> u32 {
        (self.side() + u32::from(self.tileset.spacing)).max(1)
    }

    /// How many tiles it has across and down. LDtk counts a column that is cut off, too.
    fn grid(&self) -> Size {
        let count = |pixels: u32| {
            pixels
                .saturating_sub(2 * u32::from(self.tileset.padding))
                .div_ceil(self.step())
        };
        Size::new(
            count(self.picture.size().width),
            count(self.picture.size().height),
        )
    }

    /// The column and the row of a tile.
    pub(super) fn place_of(&self, id: u32) -> Position {
        let columns = self.grid().width.max(1);
        Position::new((id % columns) as i32, (id / columns).min(1 << 14) as i32)
    }

    pub(super) fn area_of(&self, id: u32) -> Area {
        let pixel = |place: i32| {
            whole(f64::from(self.tileset.padding) + f64::from(place) * f64::from(self.step()))
        };
        let place = self.place_of(id);
        Area::new(
            Position::new(pixel(place.x), pixel(place.y)),
            Size::new(self.side(), self.side()),
        )
    }

    fn id_at(&self, pixel: Position) -> u32 {
        let place =
            |pixels: i32| (pixels as u32).saturating_sub(self.tileset.padding.into()) / self.step();
        place(pixel.y)
            .saturating_mul(self.grid().width)
            .saturating_add(place(pixel.x))
    }
}

/// LDtk has 1 for a horizontal flip, and 2 for a vertical one.
pub(super) fn flips_of(bits: u8) -> Flips {
    Flips {
        diagonal: false,
        horizontal: bits & 1 != 0,
        vertical: bits & 2 != 0,
    }
}

pub(super) fn faded(tile: &ImportedTile, alpha: Option<f64>) -> ImportedTile {
    let alpha = (alpha.unwrap_or(1.0) * 255.0).round() as u8;
    tile.with_frames(|frame| multiplied(frame, Color([255, 255, 255, alpha])))
}

impl<'a> Reader<'a, '_> {
    /// It is `None`, with a warning, for a tileset or a picture that is lost, and for LDtk's own icons, which are in no file.
    pub(super) fn sheet(
        &mut self,
        uid: Option<i64>,
        user: &str,
    ) -> ImportResult<Option<Sheet<'a>>> {
        let Some(tileset) = self
            .definitions
            .tilesets
            .iter()
            .find(|tileset| Some(tileset.uid) == uid)
        else {
            self.importer.warn(format!(
                "{user} has lost its tileset, so its tiles are left out"
            ));
            return Ok(None);
        };
        let Some(file) = &tileset.rel_path else {
            let cause = if tileset.embed_atlas.is_some() {
                "are built into LDtk"
            } else {
                "have no file"
            };
            self.importer.warn(format!(
                "The pictures of {} {cause}, and are left out",
                tileset.identifier
            ));
            return Ok(None);
        };
        if !self.sheets.contains_key(&tileset.uid) {
            let (path, size) = (
                beside(self.path, file),
                Size::new(tileset.px_wid.into(), tileset.px_hei.into()),
            );
            let picture = self
                .importer
                .picture_or_warn(&path, self.importer.bytes(&path), size)?;
            self.sheets.insert(tileset.uid, picture.map(Rc::new));
        }
        Ok(self.sheets[&tileset.uid]
            .clone()
            .map(|picture| Sheet { tileset, picture }))
    }

    /// It is `None`, with a warning, if the picture does not reach so far.
    pub(super) fn tile(
        &mut self,
        sheet: &Sheet<'_>,
        area: Area,
    ) -> ImportResult<Option<ImportedTile>> {
        let tileset = sheet.tileset;
        if area.is_empty() || !sheet.picture.size().contains(area.origin) {
            self.importer.warn(format!(
                "Tiles outside the picture of {}, which is {}, are left out",
                tileset.identifier,
                sheet.picture.size()
            ));
            return Ok(None);
        }
        self.importer.count_pixels(area.size.count().max(64) / 4)?;
        let id = sheet.id_at(area.origin);
        let mut tile = ImportedTile::plain(
            tile_name(&tileset.identifier, id, sheet.grid().count()),
            Image::cut_from(&*sheet.picture, area),
        );
        let tags = tileset
            .enum_tags
            .iter()
            .filter(|tag| tag.tile_ids.contains(&id));
        tile.properties
            .extend(tags.map(|tag| (tag.enum_value_id.clone(), json!(true))));
        let data = tileset.custom_data.iter().filter(|data| data.tile_id == id);
        tile.properties
            .extend(data.map(|data| ("Data".to_owned(), json!(data.data))));
        Ok(Some(tile))
    }

    /// Makes a palette of each tileset that layers paint with, and brings the rest of its tiles unless only those in use are wanted.
    pub(super) fn add_palettes(&mut self) -> ImportResult<()> {
        for uid in self.painted.clone() {
            let Some(sheet) = self.sheet(Some(uid), "A layer")? else {
                continue;
            };
            let (name, count) = (
                &sheet.tileset.identifier,
                sheet.grid().count().min(crate::limits::BRUSH_CELLS),
            );
            let is_whole =
                !self.importer.options.used_only && self.importer.may_bring_whole(name, count);
            self.importer.pixels_left = Some(FILE_PIXELS);
            let mut names = Vec::new();
            for id in 0..count as u32 {
                names.push(
                    match self
                        .tile(&sheet, sheet.area_of(id))?
                        .filter(|tile| !tile.is_blank())
                    {
                        Some(tile) => match self.importer.tile_if_shown(&tile)? {
                            None if is_whole => self.importer.add_unused_tile(&tile)?,
                            shown => shown,
                        },
                        None => None,
                    },
                );
            }
            self.importer
                .add_palette_of(name, sheet.grid().width, &names)?;
        }
        Ok(())
    }

    /// A tile as the cells that it covers, when its corner is `within` one.
    pub(super) fn pieces(
        &mut self,
        builder: &mut MapBuilder,
        layer: &Layer,
        tile: &ImportedTile,
        flips: Flips,
        within: Position,
    ) -> ImportResult<Pieces> {
        if within == Position::ZERO
            && tile.size() == Size::new(builder.tile_size, builder.tile_size)
        {
            return Ok(vec![(
                Position::ZERO,
                builder.cell(self.importer, tile, flips)?,
            )]);
        }
        self.importer.warn(format!(
            "Tiles of {} that do not fill just one cell are cut into cells",
            layer.name
        ));
        builder.cut(
            self.importer,
            &tile.with_frames(|frame| flipped(frame, flips)),
            within,
            Position::ZERO,
        )
    }

    /// Adds a layer's tiles. Those of an auto-layer go to the layers that the rules which placed them draw on here.
    pub(super) fn tile_layers(
        &mut self,
        builder: &mut MapBuilder,
        layer: &Layer,
        z_index: i32,
        style: &LayerStyle,
        drawing: Option<&Drawing>,
    ) -> ImportResult<()> {
        let (mut style, mut offset) = (
            style.clone(),
            Position::new(layer.offset_x.into(), layer.offset_y.into()),
        );
        // Rules draw on whole cells, so it is the layer that has to move by less.
        if drawing.is_some() && layer.shift().is_none() {
            style.offset = [offset.x.into(), offset.y.into()];
            offset = Position::ZERO;
        }
        let mut stacks = IndexMap::<Position, Vec<(u8, Cell)>>::new();
        self.for_each_piece(builder, layer, offset, |tile, at, cell, is_opaque| {
            let (height, stack) = (
                drawing.map_or(0, |drawing| drawing.height_of(tile)),
                stacks.entry(at).or_default(),
            );
            // Whatever its rule, a tile lies over those before it. One that hides them can do without them.
            if is_opaque && drawing.is_some() {
                stack.retain(|(other, _)| *other < height);
            }
            stack.push((
                stack.last().map_or(height, |(top, _)| height.max(*top)),
                cell,
            ));
        })?;
        let mut heights = vec![Vec::new(); drawing.map_or(1, |drawing| drawing.layer_count)];
        for (at, stack) in stacks {
            for (height, cell) in stack {
                heights[usize::from(height)].push((at, cell));
            }
        }
        // A layer that the rules add later would be a plain one, and win any tie.
        let is_plain =
            |height: usize| style == LayerStyle::PLAIN && rise(height) < rise(height + 1);
        for (height, cells) in heights
            .iter()
            .enumerate()
            .filter(|(height, cells)| *height == 0 || !cells.is_empty() || !is_plain(*height))
        {
            if !builder.place_all(Position::ZERO, cells)? {
                self.importer.warn(format!(
                    "What {} has outside its level is left out",
                    layer.name
                ));
            }
            builder.finish_layer(
                self.importer,
                &layer_name(&layer.name, height),
                z_index + rise(height),
                &style,
                &JsonObject::new(),
            )?;
        }
        Ok(())
    }

    /// `visit` also hears whether the piece hides all of its cell.
    fn for_each_piece(
        &mut self,
        builder: &mut MapBuilder,
        layer: &Layer,
        offset: Position,
        mut visit: impl FnMut(&PlacedTile, Position, Cell, bool),
    ) -> ImportResult<()> {
        if layer.tiles().next().is_none() {
            return Ok(());
        }
        let Some(sheet) = self.sheet(layer.tileset, &format!("The layer {}", layer.name))? else {
            return Ok(());
        };
        self.painted.insert(sheet.tileset.uid);
        let pivot = self
            .definitions
            .of(layer)
            .map_or([0.0; 2], |own| [own.tile_pivot_x, own.tile_pivot_y]);
        let mut known = HashMap::new();
        for placed in layer.tiles() {
            let flips = flips_of(placed.f);
            // A tile of another size than the cells lies where the pivot puts it, and a flip mirrors that too.
            let [x, y] = [(0, flips.horizontal), (1, flips.vertical)].map(|(axis, is_flipped)| {
                let share = if is_flipped {
                    1.0 - pivot[axis]
                } else {
                    pivot[axis]
                };
                whole(
                    (placed.px[axis]
                        + share * (f64::from(layer.grid_size) - f64::from(sheet.side())))
                    .floor(),
                )
            });
            let (at, within) = builder.split(Position::new(x, y) + offset);
            let (pieces, is_opaque) =
                match known.entry((placed.src, flips, placed.alpha.map(f64::to_bits), within)) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(vacant) => {
                        let [x, y] = placed.src.map(|pixel| pixel.unwrap_or(-1));
                        vacant.insert(
                            match self.tile(
                                &sheet,
                                Area::new(
                                    Position::new(x, y),
                                    Size::new(sheet.side(), sheet.side()),
                                ),
                            )? {
                                Some(tile) => {
                                    let tile = faded(&tile, placed.alpha);
                                    let is_opaque = tile.is_opaque()
                                        && within == Position::ZERO
                                        && sheet.side() == builder.tile_size;
                                    (
                                        self.pieces(builder, layer, &tile, flips, within)?,
                                        is_opaque,
                                    )
                                }
                                None => (Pieces::new(), false),
                            },
                        )
                    }
                };
            builder.count_pieces(pieces)?;
            for (offset, cell) in pieces {
                visit(placed, at + *offset, *cell, *is_opaque);
            }
        }
        Ok(())
    }
}
