//! Naming maps, adding them, and placing them in the world.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::record::{Prints, Record};
use super::{ImportedActor, Importer};
use crate::exchange::ImportResult;
use crate::file::layout;
use crate::property::{self, game};
use crate::{Area, Content, Edit, Map, Name, Position, Subject, Value, fold, same_name};

/// The gap, in cells, between worlds that are not joined.
const WORLD_GAP: i32 = 8;

/// A name that [`Importer::map_name`] has reserved.
#[derive(Clone)]
pub(in crate::exchange) struct MapName {
    pub(in crate::exchange) name: Name,
    /// What its file or its level is called, and so what warps call it.
    pub(super) source: Name,
    pub(super) folder: String,
}

/// What a tile of a legend is in the file.
pub(in crate::exchange) struct SourceTile {
    pub(super) name: String,
    pub(super) print: u32,
    pub(super) properties: Prints,
}

pub(in crate::exchange) struct ImportedMap {
    pub(in crate::exchange) map: Map,
    pub(in crate::exchange) tile_size: u32,
    /// The cell of the file's that is our 0, 0.
    pub(in crate::exchange) origin: Position,
    /// One for each tile of the legend.
    pub(in crate::exchange) sources: Vec<SourceTile>,
    pub(in crate::exchange) actors: Vec<ImportedActor>,
}

pub(super) struct KnownMaps {
    /// The maps of this import, whether added or updated.
    pub(super) read: Vec<Name>,
    /// The maps of the game that an update would change.
    pub(super) recognised: Vec<Name>,
    /// Each imported map with its origin, by the folded name of its source.
    by_source: HashMap<String, (Name, Position)>,
    /// The records that the game had, but for damaged ones.
    pub(super) records: BTreeMap<Name, Rc<Record>>,
    reserved: HashSet<String>,
}

impl KnownMaps {
    pub(super) fn of(content: &Content) -> Self {
        let mut by_source = HashMap::new();
        let mut records = BTreeMap::new();
        for name in content.maps().names() {
            if let Ok(Some(record)) = Record::read(content, name) {
                by_source
                    .entry(fold(record.source()).into_owned())
                    .or_insert((name.clone(), record.origin()));
                records.insert(name.clone(), Rc::new(record));
            }
        }
        Self {
            read: Vec::new(),
            recognised: Vec::new(),
            by_source,
            records,
            reserved: HashSet::new(),
        }
    }
}

impl Importer<'_> {
    /// The map that a file or a level of this name has become, with the cell of the file's that is its 0, 0.
    pub(super) fn map_from(&self, source: &str) -> Option<(Name, Position)> {
        let source = Name::nearest(source);
        let named = || {
            Some((
                self.content().maps().entry(&source)?.0.clone(),
                Position::ZERO,
            ))
        };
        self.maps
            .by_source
            .get(&*fold(&source))
            .cloned()
            .or_else(named)
    }

    /// The map of the game that an update from this source changes.
    fn map_to_update(&self, wanted: &Name, source: &Name, folder: &str) -> Option<Name> {
        let is_free = |name: &Name| !self.maps.reserved.contains(&*fold(name));
        let named = self
            .before
            .maps()
            .entry(wanted)
            .map(|(name, _)| name)
            .filter(|name| is_free(name));
        if wanted != source {
            return named.cloned();
        }
        let records = self.maps.records.iter();
        let own =
            records.filter(|(name, record)| same_name(record.source(), source) && is_free(name));
        // A project may have been moved, so another folder only counts against a map.
        let best =
            own.min_by_key(|(name, record)| (record.folder() != folder, Some(*name) != named));
        let unrecorded = named.filter(|name| !self.maps.records.contains_key(name));
        best.map(|(name, _)| name).or(unrecorded).cloned()
    }

    /// Reserves a map's name, so that its actors can be named. In an update it may be that of a map of the game.
    /// `holder` is the folder or the project that the source is in.
    pub(in crate::exchange) fn map_name(
        &mut self,
        wanted: &Name,
        source: &str,
        holder: &Path,
    ) -> ImportResult<MapName> {
        let source = Name::nearest(source);
        let folder = holder
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let known = self.map_to_update(wanted, &source, &folder);
        self.maps.recognised.extend(known.clone());
        let name = match known.filter(|_| self.options.update) {
            Some(name) => name,
            None => {
                let name = self.free_name(wanted, |importer, name| {
                    !importer.maps.reserved.contains(&*fold(name))
                        && !importer.content().maps().contains(name)
                        && importer.content().kept_file(&layout::map(name)).is_none()
                });
                if name != *wanted {
                    self.warn(format!(
                        "The game has a map named {wanted}, so this one is named {name}"
                    ));
                } else if self.options.update {
                    self.warn_of("What the game has no map to update for is added", &name);
                }
                name
            }
        };
        self.maps.reserved.insert(fold(&name).into_owned());
        if self.before.maps().contains(&name) {
            self.begin_update(&name, &folder)?;
        }
        Ok(MapName {
            name,
            source,
            folder,
        })
    }

    /// Call it before the map's tiles are read.
    pub(in crate::exchange) fn begin_map(&mut self, map: &MapName) {
        self.tiles
            .remember(self.maps.records.get(&map.name).map(AsRef::as_ref));
    }

    pub(in crate::exchange) fn add_map(
        &mut self,
        reserved: &MapName,
        mut imported: ImportedMap,
    ) -> ImportResult<()> {
        let MapName { name, source, .. } = reserved;
        let tile_size = Value::Integer(imported.tile_size as i32);
        if self.before.maps().is_empty()
            && self.before.images().is_empty()
            && self.maps.read.is_empty()
        {
            self.edit(|transaction| {
                transaction.set_property(&Subject::Settings, game::TILE_SIZE.name, Some(tile_size))
            })?;
        } else if self.content().tile_size(&imported.map) != imported.tile_size {
            imported
                .map
                .properties
                .set(property::map::TILE_SIZE.name, tile_size);
        }
        let mut actors = Vec::new();
        for actor in std::mem::take(&mut imported.actors) {
            actors.push(self.convert_actor(name, imported.map.size(), actor)?);
        }
        let mut record = Record::of(reserved, &imported, &actors);
        self.tiles.remember(None);
        record.choices = self.choices();
        if self.before.maps().contains(name) {
            actors = self.update_map(name, &imported, actors, &mut record)?;
        } else {
            self.edit(|transaction| {
                transaction.apply(Edit::Map(name.clone(), Some(Arc::new(imported.map))))
            })?;
        }
        self.add_actors(name, actors, &mut record)?;
        self.keep_record(name, &record)?;
        self.maps
            .by_source
            .insert(fold(source).into_owned(), (name.clone(), imported.origin));
        self.maps.read.push(name.clone());
        Ok(())
    }

    fn keep_record(&mut self, map: &Name, record: &Record) -> ImportResult<()> {
        self.edit(|transaction| {
            transaction.apply(Edit::File(
                layout::import_record(map),
                Some(record.to_file()),
            ))
        })
    }

    /// Notes where its world has a map, and says whether that is news.
    fn note_corner(&mut self, map: &Name, corner: Position) -> ImportResult<bool> {
        let corner = Some([corner.x, corner.y]);
        let Some(mut record) =
            Record::read(self.content(), map)?.filter(|record| record.corner != corner)
        else {
            return Ok(false);
        };
        record.corner = corner;
        self.keep_record(map, &record).map(|()| true)
    }

    /// Places maps that lie together, each with the corner that its own program gives it. They keep clear of other maps.
    pub(in crate::exchange) fn place_maps(
        &mut self,
        corners: &[(Name, Position)],
    ) -> ImportResult<()> {
        let content = self.content().clone();
        let area = |(name, corner): &(Name, Position)| {
            Some(Area::new(*corner, content.maps().get(name)?.size()))
        };
        let areas: Vec<_> = corners.iter().filter_map(area).collect();
        let Some(all) = areas
            .iter()
            .copied()
            .reduce(Area::union)
            .filter(|_| areas.len() > 1)
        else {
            return Ok(());
        };
        // A world that is placed already stays where most of its maps are.
        let mut shifts = indexmap::IndexMap::<Position, usize>::new();
        for (name, corner) in corners {
            if let Some(placed) = content.maps().get(name).and_then(|map| map.world_area()) {
                *shifts.entry(placed.origin - *corner).or_default() += 1;
            }
        }
        let others = content
            .placed_maps()
            .map(|(_, area)| area)
            .reduce(Area::union);
        let beside = others.map(|others| {
            Position::new(others.last().x + 1 + WORLD_GAP, others.origin.y) - all.origin
        });
        let usual = shifts
            .into_iter()
            .rev()
            .max_by_key(|(_, count)| *count)
            .map(|(shift, _)| shift);
        let shift = usual.or(beside).unwrap_or_default();
        for (name, corner) in corners {
            if !self.note_corner(name, *corner)? {
                continue;
            }
            let corner = *corner + shift;
            if corner.x.abs().max(corner.y.abs()) > 1_000_000 {
                self.warn(format!(
                    "{name} lies too far out, and is not placed in the world"
                ));
            } else {
                self.edit(|transaction| transaction.place_map(name, corner))?;
            }
        }
        let overlaps = |index: &usize| {
            areas[..*index]
                .iter()
                .any(|other| !other.intersection(areas[*index]).is_empty())
        };
        for index in (0..areas.len()).filter(overlaps) {
            self.warn_of(
                "Maps that overlap in the world are not joined at their edges",
                &corners[index].0,
            );
        }
        Ok(())
    }
}
