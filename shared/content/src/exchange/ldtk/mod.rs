//! LDtk projects: each level becomes a map, and each entity an actor.

mod entities;
mod file;

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use serde_json::json;

use super::importer::{ImportedTile, Importer, with_suffix};
use super::map_builder::{LayerStyle, MapBuilder, Pieces, Z_STEP, flipped, whole};
use super::pictures::{multiplied, tile_name};
use super::{Cut, ImportResult, Refusal};
use crate::model::JsonObject;
use crate::property::actor;
use crate::{Area, Color, Flips, Image, Name, Position, Size, Surface, fold, limits};
use file::{Definitions, Layer, Level, Project, Tileset};

const SOLID_WORDS: [&str; 8] = [
    "wall",
    "solid",
    "block",
    "blocked",
    "blocking",
    "collision",
    "collider",
    "collide",
];

struct Reader<'a, 'b> {
    importer: &'a mut Importer<'b>,
    folder: &'a Path,
    definitions: &'a Definitions,
    sheets: HashMap<i64, Rc<Image>>,
    /// The actors' names, by the iids of their entities.
    names: HashMap<String, String>,
}

pub(super) fn import(
    importer: &mut Importer<'_>,
    path: &Path,
    given_name: Option<&Name>,
) -> ImportResult<()> {
    let project: Project = serde_json::from_str(&importer.text(path)?)?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut levels = Vec::new();
    let mut bytes_left = limits::FILE_BYTES;
    for level in project
        .levels
        .into_iter()
        .chain(project.worlds.into_iter().flat_map(|world| world.levels))
    {
        let Some(file) = level
            .external_rel_path
            .as_ref()
            .filter(|_| level.layer_instances.is_none())
            .map(|file| folder.join(file))
        else {
            levels.push(level);
            continue;
        };
        let text = importer.text(&file)?;
        bytes_left = bytes_left.checked_sub(text.len() as u64).ok_or_else(|| {
            format!(
                "its levels have {} MiB at most in all",
                limits::FILE_BYTES >> 20
            )
        })?;
        levels.push(
            serde_json::from_str(&text).map_err(|error| Refusal::from(error).in_file(&file))?,
        );
    }
    if levels.is_empty() {
        return Err("the project has no levels".into());
    }

    let mut reader = Reader {
        importer,
        folder,
        definitions: &project.defs,
        sheets: HashMap::new(),
        names: HashMap::new(),
    };
    for entity in levels
        .iter()
        .flat_map(layers)
        .flat_map(|layer| &layer.entity_instances)
        .filter(|entity| !entity.iid.is_empty())
    {
        reader.names.insert(
            entity.iid.clone(),
            reader.importer.actor_name(&Name::nearest(&entity.class))?,
        );
    }
    for level in &levels {
        let name = match given_name {
            Some(name) if levels.len() == 1 => name.clone(),
            Some(name) => Name::nearest(&format!("{name} {}", level.identifier)),
            None => Name::nearest(&level.identifier),
        };
        let in_level = |refusal: Refusal| {
            if refusal.file.is_some() {
                refusal
            } else {
                format!("in the level {name}, {refusal}").into()
            }
        };
        reader
            .level(level, &name, project.default_grid_size.unwrap_or(16))
            .map_err(in_level)?;
    }
    if levels.len() > 1 {
        importer.warn("Levels that touch in the world are not joined; add Portals between them");
    }
    importer.warn("Background colours and the rules of auto-layers are left out; the tiles that the rules placed come along");
    Ok(())
}

/// Whether an IntGrid value blocks, going by its name or, if it has none, by its layer's.
fn is_solid(name: &str) -> bool {
    let name = fold(name);
    let has = |wanted: &[&str]| {
        name.split(|c: char| !c.is_alphabetic())
            .any(|word| wanted.contains(&word.trim_end_matches('s')))
    };
    has(&SOLID_WORDS) && !has(&["no", "non", "not"])
}

/// The level's layers, the lowest first.
fn layers(level: &Level) -> impl Iterator<Item = &Layer> {
    level.layer_instances.iter().flatten().rev()
}

impl<'a> Reader<'a, '_> {
    fn level(&mut self, level: &Level, name: &Name, default_grid: i32) -> ImportResult<()> {
        let drawn = layers(level).filter(|layer| {
            !layer.auto_layer_tiles.is_empty()
                || !layer.grid_tiles.is_empty()
                || layer.int_grid_csv.iter().any(|value| *value != 0)
        });
        let side = drawn
            .map(|layer| i64::from(layer.grid_size))
            .min()
            .unwrap_or(default_grid.into());
        let mut builder = MapBuilder::new(
            self.importer,
            [level.px_wid, level.px_hei].map(|pixels| (i64::from(pixels) + side - 1) / side.max(1)),
            side,
        )?;
        if let Some(file) = &level.bg_rel_path {
            self.importer.warn(format!(
                "The background picture of {name}, {file}, is left out"
            ));
        }
        let level_of_actors = layers(level)
            .position(|layer| layer.kind == "Entities")
            .unwrap_or(layers(level).count());
        let z_index = |rank: usize| {
            ((rank as i32 - level_of_actors as i32) * Z_STEP).clamp(-1_000_000, 1_000_000)
        };
        for (rank, layer) in layers(level)
            .enumerate()
            .filter(|(_, layer)| layer.kind != "Entities")
        {
            let definition = self
                .definitions
                .layers
                .iter()
                .find(|definition| Some(definition.uid) == layer.layer_def_uid);
            let parallax = definition.map_or([1.0; 2], |definition| {
                [
                    1.0 - definition.parallax_factor_x,
                    1.0 - definition.parallax_factor_y,
                ]
            });
            let mut style = LayerStyle {
                opacity: layer.opacity.unwrap_or(1.0),
                is_hidden: layer.visible == Some(false),
                offset: [0.0; 2],
                parallax,
            };
            let has_tiles = layer.tileset.is_some() || layer.kind != "IntGrid";
            if has_tiles {
                self.tiles(&mut builder, layer)?;
                builder.finish_layer(
                    self.importer,
                    &layer.name,
                    z_index(rank),
                    &style,
                    &JsonObject::new(),
                )?;
            }
            if layer.kind == "IntGrid" {
                // LDtk shows the values' colours only where no rule draws tiles for them.
                style.is_hidden |= has_tiles;
                self.values(
                    &mut builder,
                    layer,
                    definition.map_or(&[], |definition| &definition.int_grid_values),
                )?;
                builder.finish_layer(
                    self.importer,
                    &with_suffix(&layer.name, if has_tiles { " values" } else { "" }),
                    z_index(rank),
                    &style,
                    &JsonObject::new(),
                )?;
            }
        }
        let tile_size = builder.tile_size;
        let fields = self.fields(&level.field_instances, &|at| at)?;
        let map = builder.finish(self.importer, name, &fields)?;
        for (rank, layer) in layers(level).enumerate() {
            self.entities(&map, layer, tile_size, z_index(rank))?;
        }
        Ok(())
    }

    /// A tileset with its picture, or `None` for LDtk's own icons, which are in no file.
    fn sheet(&mut self, uid: i64) -> ImportResult<Option<(&'a Tileset, Rc<Image>)>> {
        let tileset = self
            .definitions
            .tilesets
            .iter()
            .find(|tileset| tileset.uid == uid)
            .ok_or_else(|| format!("the tileset {uid} is used, and not defined"))?;
        let Some(file) = &tileset.rel_path else {
            self.importer.warn(format!(
                "The pictures of {} are built into LDtk, and are left out",
                tileset.identifier
            ));
            return Ok(None);
        };
        if !self.sheets.contains_key(&uid) {
            self.sheets.insert(
                uid,
                Rc::new(self.importer.picture(&self.folder.join(file))?),
            );
        }
        Ok(Some((tileset, self.sheets[&uid].clone())))
    }

    fn tile(&mut self, tileset: &Tileset, sheet: &Image, area: Area) -> ImportResult<ImportedTile> {
        if area.is_empty() || !sheet.size().contains(area.origin) {
            return Err(format!(
                "a tile at {} is used, and the picture of {} is only {}",
                area.origin,
                tileset.identifier,
                sheet.size()
            )
            .into());
        }
        self.importer.count_pixels(area.size.count().max(64) / 4)?;
        let side = u32::from(tileset.tile_grid_size);
        let cut = Cut {
            grid: Size::new(side, side),
            margin: tileset.padding.into(),
            spacing: tileset.spacing.into(),
        };
        let place =
            |pixels: i32| (pixels as u32).saturating_sub(cut.margin) / (side + cut.spacing).max(1);
        // LDtk counts a column that is cut off, too.
        let across = |pixels: u32| {
            pixels
                .saturating_sub(2 * cut.margin)
                .div_ceil((side + cut.spacing).max(1))
        };
        let count = Size::new(across(sheet.size().width), across(sheet.size().height));
        let id = place(area.origin.y)
            .saturating_mul(count.width)
            .saturating_add(place(area.origin.x));
        let mut tile = ImportedTile::plain(
            tile_name(&tileset.identifier, id, count.count()),
            Image::cut_from(sheet, area),
        );
        tile.properties.extend(
            tileset
                .enum_tags
                .iter()
                .filter(|tag| tag.tile_ids.contains(&id))
                .map(|tag| (tag.enum_value_id.clone(), json!(true))),
        );
        tile.properties.extend(
            tileset
                .custom_data
                .iter()
                .filter(|data| data.tile_id == id)
                .map(|data| ("Data".to_owned(), json!(data.data))),
        );
        Ok(tile)
    }

    /// Puts the tile that `make` gives with its corner at a pixel of the layer. `known` has those of earlier calls.
    fn paste<K: std::hash::Hash + Eq>(
        &mut self,
        builder: &mut MapBuilder,
        layer: &Layer,
        pixel: Position,
        (known, key): (&mut HashMap<(K, Position), Pieces>, K),
        make: impl FnOnce(&mut Self) -> ImportResult<(ImportedTile, Flips)>,
    ) -> ImportResult<()> {
        let (at, within) =
            builder.split(pixel + Position::new(layer.offset_x.into(), layer.offset_y.into()));
        let pieces = match known.entry((key, within)) {
            std::collections::hash_map::Entry::Occupied(known) => known.into_mut(),
            vacant => {
                let (tile, flips) = make(self)?;
                let pieces = if within == Position::ZERO
                    && tile.size() == Size::new(builder.tile_size, builder.tile_size)
                {
                    vec![(Position::ZERO, builder.cell(self.importer, &tile, flips)?)]
                } else {
                    self.importer.warn(format!(
                        "Tiles of {} that do not fill just one cell are cut into cells",
                        layer.name
                    ));
                    let mut pieces = builder.cut(
                        self.importer,
                        &tile.with_frames(|frame| flipped(frame, flips)),
                        within,
                        Position::ZERO,
                    )?;
                    // An IntGrid value is one colour all over, and holds for every cell that it covers.
                    let first = pieces.first().map(|(_, cell)| *cell).filter(|_| {
                        within == Position::ZERO
                            && layer.kind == "IntGrid"
                            && tile.properties.contains_key("Value")
                    });
                    for (_, cell) in &mut pieces {
                        *cell = first.unwrap_or(*cell);
                    }
                    pieces
                };
                vacant.or_insert(pieces)
            }
        };
        if !builder.place_all(at, pieces)? {
            self.importer.warn(format!(
                "What {} has outside its level is left out",
                layer.name
            ));
        }
        Ok(())
    }

    fn tiles(&mut self, builder: &mut MapBuilder, layer: &Layer) -> ImportResult<()> {
        let placed = layer.auto_layer_tiles.iter().chain(&layer.grid_tiles);
        let mut known = HashMap::new();
        let Some((tileset, sheet)) = layer
            .tileset
            .filter(|_| placed.clone().next().is_some())
            .map(|uid| self.sheet(uid))
            .transpose()?
            .flatten()
        else {
            return Ok(());
        };
        for tile in placed {
            let alpha = (tile.alpha.unwrap_or(1.0) * 255.0).round() as u8;
            self.paste(
                builder,
                layer,
                Position::new(whole(tile.px[0]), whole(tile.px[1])),
                (&mut known, (tile.src, tile.f, alpha)),
                |reader| {
                    let side = u32::from(tileset.tile_grid_size);
                    let cut = reader.tile(
                        tileset,
                        &sheet,
                        Area::new(
                            Position::new(tile.src[0].into(), tile.src[1].into()),
                            Size::new(side, side),
                        ),
                    )?;
                    Ok((
                        cut.with_frames(|frame| multiplied(frame, Color([255, 255, 255, alpha]))),
                        Flips {
                            diagonal: false,
                            horizontal: tile.f & 1 != 0,
                            vertical: tile.f & 2 != 0,
                        },
                    ))
                },
            )?;
        }
        Ok(())
    }

    fn values(
        &mut self,
        builder: &mut MapBuilder,
        layer: &Layer,
        defined: &[file::GridValue],
    ) -> ImportResult<()> {
        let side = u32::from(layer.grid_size);
        let columns = usize::from(layer.columns.max(1));
        let mut known = HashMap::new();
        for (index, value) in layer
            .int_grid_csv
            .iter()
            .enumerate()
            .filter(|(_, value)| **value != 0)
        {
            let pixel = [index % columns, index / columns]
                .map(|cells| whole(cells as f64 * f64::from(side)));
            self.paste(
                builder,
                layer,
                Position::new(pixel[0], pixel[1]),
                (&mut known, *value),
                |reader| {
                    let definition = defined.iter().find(|definition| definition.value == *value);
                    let label = definition.and_then(|definition| definition.identifier.clone());
                    let color = definition.and_then(|definition| definition.color.parse().ok());
                    reader.importer.allow_picture(Size::new(side, side))?;
                    let name = format!(
                        "{} {}",
                        layer.name,
                        label.clone().unwrap_or_else(|| value.to_string())
                    );
                    let mut tile = ImportedTile::plain(
                        name,
                        Image::filled(
                            Size::new(side, side),
                            color.unwrap_or(Color([128, 128, 128, 255])),
                        ),
                    );
                    tile.properties.insert("Value".to_owned(), json!(value));
                    let blocks = is_solid(label.as_ref().unwrap_or(&layer.name));
                    if blocks {
                        tile.properties
                            .insert(actor::BLOCKING.name.to_owned(), json!(true));
                    }
                    reader.importer.warn(format!(
                        "By its name, the IntGrid value {} {}; Blocking on its tile changes that",
                        tile.name,
                        if blocks { "blocks" } else { "does not block" }
                    ));
                    Ok((tile, Flips::default()))
                },
            )?;
        }
        Ok(())
    }
}
