//! Tiled's maps and tilesets. `element` and `load` read the files, and `cells` unpacks layers. `tilesets` gives the tiles,
//! `layers` lays them out, and `objects` makes actors and walls. `classes`, `terrains` and `world` read what they are
//! named for, and `write` goes the other way.

mod cells;
mod classes;
mod element;
mod frame;
mod layers;
mod load;
mod objects;
mod terrains;
mod tilesets;
mod world;
pub(super) mod write;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use tiled::Tileset;

pub(super) use load::load;
pub(super) use world::World;

use super::ImportResult;
use super::cutting::whole;
use super::importer::Importer;
use super::map_builder::MapBuilder;
use super::pictures::FILE_PIXELS;
use super::sources::tidy;
use crate::{Name, Position, limits};
use classes::Classes;
use load::Loaded;
use terrains::WangSet;
use tilesets::{TileSource, name_of};

/// Tiled's tiles have no names, so an export keeps ours in this property.
pub(super) const NAME_PROPERTY: &str = "Dungeon Name";

/// What the Tiled files of one import share.
#[derive(Default)]
pub(super) struct Batch {
    source: TileSource,
    /// Those of each folder.
    classes: HashMap<PathBuf, Rc<Classes>>,
    /// By their identities.
    tilesets: IndexMap<u64, KnownTileset>,
    /// By their files.
    maps: HashMap<PathBuf, ReadMap>,
}

struct KnownTileset {
    tileset: Arc<Tileset>,
    classes: Rc<Classes>,
    wang_sets: Vec<WangSet>,
    /// Whether all its tiles were brought, or a map uses any.
    is_wanted: bool,
}

struct ReadMap {
    name: Name,
    tile_size: u32,
    origin: Position,
}

/// Reads one map.
struct Reader<'a, 'b> {
    importer: &'a mut Importer<'b>,
    map: &'a tiled::Map,
    findings: &'a load::Findings,
    batch: &'a mut Batch,
    builder: MapBuilder,
}

/// The ids of a tileset's tiles, with how many lie in a row of its palette.
fn layout(
    source: &mut TileSource,
    importer: &mut Importer<'_>,
    tileset: &Tileset,
) -> ImportResult<(Vec<u32>, u32)> {
    if let Some(grid) = source.grid(importer, tileset)? {
        return Ok((
            (0..grid.count().min(limits::BRUSH_CELLS) as u32).collect(),
            grid.width,
        ));
    }
    let mut ids: Vec<_> = tileset
        .tiles()
        .filter(|(_, tile)| tile.image.is_some())
        .map(|(id, _)| id)
        .collect();
    ids.sort_unstable();
    let columns = super::sheet::columns_for(ids.len());
    Ok((ids, columns))
}

impl Batch {
    pub(super) fn import(
        &mut self,
        importer: &mut Importer<'_>,
        Loaded { map, mut findings }: Loaded,
        path: &Path,
        name: &Name,
    ) -> ImportResult<()> {
        let folder = tidy(path.parent().unwrap_or(Path::new("")));
        self.source.trim();
        self.source.stored.extend(findings.pictures.drain());
        self.source.classes = self
            .classes
            .entry(folder.clone())
            .or_insert_with_key(|folder| Rc::new(Classes::for_folder(importer, folder)))
            .clone();
        importer.set_walls_explicit(findings.is_our_export);
        if findings.is_tileset {
            return self.add_tilesets(importer, &map, &findings, true);
        }
        let bounds = layers::bounds(&map, &findings.cells)?;
        let name = importer.map_name(
            name,
            &path.file_stem().unwrap_or_default().to_string_lossy(),
            &folder,
        )?;
        let mut builder = MapBuilder::new(
            importer,
            &name,
            [bounds.size.width.into(), bounds.size.height.into()],
            map.tile_width.into(),
        )?;
        builder.require_room(findings.cells.len())?;
        builder.origin = bounds.origin;
        self.add_tilesets(importer, &map, &findings, !importer.options.used_only)?;
        self.maps.insert(
            tidy(path),
            ReadMap {
                name: name.name.clone(),
                tile_size: map.tile_width,
                origin: bounds.origin,
            },
        );
        Reader {
            importer,
            map: &map,
            findings: &findings,
            batch: self,
            builder,
        }
        .read(&name)
    }

    /// With `are_whole`, brings in every tile that has anything in it, used or not, so that the designer can paint with it.
    fn add_tilesets(
        &mut self,
        importer: &mut Importer<'_>,
        map: &tiled::Map,
        findings: &load::Findings,
        are_whole: bool,
    ) -> ImportResult<()> {
        for (tileset, found) in map.tilesets().iter().zip(&findings.tilesets) {
            if self.tilesets.contains_key(&found.identity) {
                continue;
            }
            let known = KnownTileset {
                tileset: tileset.clone(),
                classes: self.source.classes.clone(),
                wang_sets: found.wang_sets.clone(),
                is_wanted: are_whole,
            };
            self.tilesets.insert(found.identity, known);
            if !are_whole {
                continue;
            }
            if !tileset.properties.is_empty() {
                importer.warn(format!(
                    "The properties of the tileset {} itself are left out",
                    tileset.name
                ));
            }
            let (ids, _) = layout(&mut self.source, importer, tileset)?;
            if !importer.may_bring_whole(&tileset.name, ids.len() as u64) {
                continue;
            }
            for id in ids {
                let tile = self
                    .source
                    .tile(importer, tileset, id, tileset.tile_width)?;
                importer.add_unused_tile(&tile)?;
            }
        }
        Ok(())
    }

    /// Makes the tilesets' palettes and terrains, and places the maps of the worlds.
    pub(super) fn finish(
        mut self,
        importer: &mut Importer<'_>,
        worlds: &[World],
    ) -> ImportResult<()> {
        for known in std::mem::take(&mut self.tilesets)
            .into_values()
            .filter(|known| known.is_wanted)
        {
            importer.pixels_left = Some(FILE_PIXELS);
            self.source.trim();
            self.source.classes = known.classes.clone();
            self.add_brushes(importer, &known)?;
        }
        let mut placed = std::collections::HashSet::new();
        for world in worlds {
            let mut corners = Vec::new();
            for (map, corner) in world
                .maps
                .iter()
                .filter_map(|(path, corner)| Some((self.maps.get(path)?, corner)))
            {
                let cells = corner.map(|pixels| pixels / f64::from(map.tile_size));
                if cells.iter().any(|cells| cells.fract() != 0.0) {
                    importer.warn("Maps that lie off the world's grid move to the nearest cell");
                }
                if placed.insert(&map.name) {
                    corners.push((
                        map.name.clone(),
                        Position::new(whole(cells[0].round()), whole(cells[1].round()))
                            + map.origin,
                    ));
                }
            }
            importer.place_maps(&corners)?;
        }
        Ok(())
    }

    fn add_brushes(
        &mut self,
        importer: &mut Importer<'_>,
        known: &KnownTileset,
    ) -> ImportResult<()> {
        let tileset = &*known.tileset;
        let (ids, columns) = layout(&mut self.source, importer, tileset)?;
        let mut names = IndexMap::new();
        for id in ids {
            let tile = self
                .source
                .tile(importer, tileset, id, tileset.tile_width)?;
            names.insert(
                id,
                if tile.is_blank() {
                    None
                } else {
                    importer.tile_if_shown(&tile)?
                },
            );
        }
        for set in &known.wang_sets {
            let ids: Vec<_> = set
                .tiles
                .iter()
                .map(|tile| tile.id)
                .filter(|id| names.contains_key(id))
                .collect();
            if ids.iter().all(|id| names[id].is_none()) {
                continue;
            }
            // A terrain is of no use without all its shapes.
            for id in ids {
                if names[&id].is_none() {
                    let tile = self
                        .source
                        .tile(importer, tileset, id, tileset.tile_width)?;
                    names[&id] = importer.add_unused_tile(&tile)?;
                }
            }
            set.import(importer, |id| names.get(&id)?.clone())?;
        }
        importer.add_palette_of(
            name_of(tileset),
            columns,
            &names.into_values().collect::<Vec<_>>(),
        )
    }
}
