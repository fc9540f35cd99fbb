//! Takes what a reader finds into a copy of the game: names it, merges duplicates, and holds it to the limits.

mod actors;

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;
use serde_json::{Value as Json, json};

use super::{Fetch, Import, ImportResult, Refusal};
use crate::model::JsonObject;
use crate::name::same_key;
use crate::property::{self, Kind, Properties, Property, actor, game, tile};
use crate::{
    Animation, Area, Content, Document, Edit, GamePath, Image, Map, Name, Resolver, Size, Subject,
    Surface, Transaction, Value, fold, limits, same_name,
};

/// The most bytes that the properties of all actors and tiles of one import may have. A small file can give one long
/// value to many.
pub(super) const PROPERTY_BYTES: usize = 1 << 25;
/// Past this many, warnings are only counted.
const MOST_WARNINGS: usize = 100;
/// What other tools' users call the property that is Blocking here.
const SOLID_WORDS: [&str; 5] = ["collides", "collision", "collidable", "solid", "blocked"];

/// One import in progress, with the copy of the game that it adds to.
pub(super) struct Importer<'a> {
    fetch: Fetch<'a>,
    before: Content,
    document: Document,
    images: HashMap<Arc<Image>, Name>,
    /// The game's tiles, by their entries as JSON with Frames spelled out.
    tiles: HashMap<String, Name>,
    actor_names: HashSet<String>,
    /// For each name that was wanted, the number after it that was last tried.
    numbers: HashMap<String, u32>,
    actors: Vec<Properties>,
    maps: Vec<Name>,
    new_images: Vec<Name>,
    pub(super) merged: usize,
    pub(super) color_key: Option<super::ColorKey>,
    palettes: Vec<Name>,
    pub(super) terrains: Vec<Name>,
    pub(super) characters: Vec<String>,
    pub(super) character_layout: Option<super::CharacterLayout>,
    /// How many more pixels may be decoded.
    pub(super) pixels_left: u64,
    warnings: IndexSet<String>,
    warnings_left_out: usize,
    property_bytes: usize,
}

/// A tile as another program has it.
#[derive(Clone)]
pub(super) struct ImportedTile {
    pub(super) name: String,
    /// There is always at least one frame.
    pub(super) frames: Vec<Image>,
    pub(super) properties: JsonObject,
}

/// An actor as another program has it: an object of Tiled's, or an entity of LDtk's.
pub(super) struct ImportedActor {
    /// A name that [`Importer::actor_name`] has reserved.
    pub(super) name: String,
    pub(super) class: String,
    pub(super) area: Area,
    pub(super) sprite: Option<ImportedTile>,
    pub(super) properties: JsonObject,
}

impl ImportedTile {
    pub(super) fn plain(name: String, image: Image) -> Self {
        Self {
            name,
            frames: vec![image],
            properties: JsonObject::new(),
        }
    }

    pub(super) fn size(&self) -> Size {
        self.frames.iter().fold(Size::default(), |most, frame| {
            Size::new(
                most.width.max(frame.size().width),
                most.height.max(frame.size().height),
            )
        })
    }

    pub(super) fn is_blank(&self) -> bool {
        self.frames
            .iter()
            .all(|frame| frame.values().iter().all(|color| color.0[3] == 0))
    }

    pub(super) fn with_frames(&self, change: impl FnMut(&Image) -> Image) -> Self {
        Self {
            name: self.name.clone(),
            frames: self.frames.iter().map(change).collect(),
            properties: self.properties.clone(),
        }
    }
}

fn tile_key(frames: &Animation, entry: Option<&Properties>) -> String {
    let mut entry = entry.map(Properties::to_json).unwrap_or_default();
    entry.remove(tile::FRAMES.name);
    entry.sort_keys();
    json!([frames.frames(), entry]).to_string()
}

/// The nearest valid name, with room left for `suffix`.
pub(super) fn with_suffix(name: &str, suffix: &str) -> Name {
    let start: String = name
        .chars()
        .take(limits::NAME_CHARACTERS.saturating_sub(suffix.chars().count() + 1))
        .collect();
    Name::nearest(&(start + suffix))
}

impl<'a> Importer<'a> {
    pub(super) fn new(content: &Content, fetch: Fetch<'a>) -> Self {
        let resolver = Resolver::new(content);
        let key = |name: &Name| {
            tile_key(
                &resolver.tile(name).frames,
                content.tile_entries().get(name).map(AsRef::as_ref),
            )
        };
        let names = content
            .actors()
            .flat_map(|(_, own)| [Some(own.unique_name().to_owned()), own.own(&actor::ID)]);
        Self {
            fetch,
            before: content.clone(),
            document: Document::new(content.clone()),
            images: content
                .images()
                .iter()
                .map(|(name, image)| (image.clone(), name.clone()))
                .collect(),
            tiles: content
                .tile_names()
                .into_iter()
                .map(|name| (key(name), name.clone()))
                .collect(),
            actor_names: names
                .flatten()
                .map(|name| fold(&name).into_owned())
                .collect(),
            numbers: HashMap::new(),
            actors: Vec::new(),
            maps: Vec::new(),
            new_images: Vec::new(),
            merged: 0,
            color_key: None,
            palettes: Vec::new(),
            terrains: Vec::new(),
            characters: Vec::new(),
            character_layout: None,
            pixels_left: limits::GAME_PIXELS,
            warnings: IndexSet::new(),
            warnings_left_out: 0,
            property_bytes: 0,
        }
    }

    pub(super) fn content(&self) -> &Content {
        self.document.content()
    }

    pub(super) fn edit<T>(
        &mut self,
        change: impl FnOnce(&mut Transaction<'_>) -> Result<T, crate::EditError>,
    ) -> ImportResult<T> {
        Ok(self.document.extend_gesture("", change)?)
    }

    pub(super) fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into().replace(char::is_control, " ");
        if self.warnings.len() < MOST_WARNINGS || self.warnings.contains(&warning) {
            self.warnings.insert(warning);
        } else {
            self.warnings_left_out += 1;
        }
    }

    pub(super) fn bytes(&self, path: &Path) -> ImportResult<Vec<u8>> {
        let bytes = (self.fetch)(path).and_then(|bytes| {
            if bytes.is_empty() {
                Err("the file is empty".to_owned())
            } else {
                Ok(bytes)
            }
        });
        bytes.map_err(|cause| Refusal::from(cause).in_file(path))
    }

    pub(super) fn text(&self, path: &Path) -> ImportResult<String> {
        let text = crate::decode_text(&GamePath::new(""), &self.bytes(path)?).map(String::from);
        text.map_err(|problem| {
            Refusal::at(problem.line.unwrap_or(0), problem.message).in_file(path)
        })
    }

    /// `wanted`, or else that with the next number for which `is_free` holds.
    pub(super) fn free_name(
        &mut self,
        wanted: &str,
        is_free: impl Fn(&Self, &Name) -> bool,
    ) -> Name {
        let mut name = Name::nearest(wanted);
        while !is_free(self, &name) {
            let number = self.numbers.entry(wanted.to_owned()).or_insert(1);
            *number += 1;
            name = with_suffix(wanted, &format!(" {number}"));
        }
        name
    }

    fn is_free_tile(&self, name: &Name) -> bool {
        self.content().tile_name(name).is_none()
            && self
                .content()
                .kept_file(&crate::file::layout::image(name))
                .is_none()
    }

    fn add_image(&mut self, name: &Name, image: Image) -> ImportResult<()> {
        let image = Arc::new(image);
        self.edit(|transaction| transaction.apply(Edit::Image(name.clone(), Some(image.clone()))))?;
        self.images.entry(image).or_insert_with(|| name.clone());
        self.tiles.insert(
            tile_key(&Animation::new([name.as_str()]), None),
            name.clone(),
        );
        self.new_images.push(name.clone());
        Ok(())
    }

    /// Images that are known by their names, and so are not merged with others: `name`, or `name_1`, `name_2`, … and a
    /// tile that shows them in turn.
    pub(super) fn named_frames(
        &mut self,
        wanted: &str,
        frames: &[Image],
    ) -> ImportResult<Animation> {
        let names = |stem: &Name| {
            (1..=frames.len())
                .map(|number| {
                    if frames.len() == 1 {
                        stem.clone()
                    } else {
                        with_suffix(stem, &format!("_{number}"))
                    }
                })
                .collect::<Vec<_>>()
        };
        let wanted = with_suffix(wanted, "          ");
        let stem = self.free_name(&wanted, |importer, stem| {
            let suits = |(name, frame): (&Name, &Image)| {
                importer.is_free_tile(name)
                    || importer
                        .content()
                        .image(name)
                        .is_some_and(|known| **known == *frame)
            };
            names(stem).iter().zip(frames).all(suits)
        });
        if stem != wanted {
            self.warn(format!(
                "The game has another {wanted}, so this one is named {stem}"
            ));
        }
        let names = names(&stem);
        for (name, frame) in names.iter().zip(frames) {
            if self.is_free_tile(name) {
                self.add_image(name, frame.clone())?
            } else {
                self.merged += 1
            }
        }
        let frames = Animation::new(names.iter().map(Name::as_str));
        self.tile_of(&stem, frames.clone(), Properties::new(tile::ALL), false)
            .map(|_| frames)
    }

    pub(super) fn animation(&mut self, tile: &ImportedTile) -> ImportResult<Animation> {
        let mut names = Vec::new();
        for (index, frame) in tile.frames.iter().enumerate() {
            if !self.images.contains_key(frame) {
                let wanted = with_suffix(
                    &tile.name,
                    &if tile.frames.len() == 1 {
                        String::new()
                    } else {
                        format!("_{}", index + 1)
                    },
                );
                let name = self.free_name(&wanted, Self::is_free_tile);
                self.add_image(&name, frame.clone())?;
            }
            names.push(self.images[frame].to_string());
        }
        Ok(Animation::new(names))
    }

    /// The game's tile that looks and acts so. It is added if there is none.
    pub(super) fn tile(&mut self, tile: &ImportedTile) -> ImportResult<Name> {
        let is_new = tile.frames.len() == 1 && !self.images.contains_key(&tile.frames[0]);
        self.count_property_bytes(&tile.properties)?;
        let frames = self.animation(tile)?;
        let entry = self.properties(tile::ALL, &tile.properties, &[tile::FRAMES.name]);
        self.tile_of(&tile.name, frames, entry, is_new)
    }

    /// Finds or adds the tile with these frames and this entry. With `owns_image`, its one image is new, and can be the
    /// tile itself.
    fn tile_of(
        &mut self,
        wanted: &str,
        frames: Animation,
        mut entry: Properties,
        owns_image: bool,
    ) -> ImportResult<Name> {
        let key = tile_key(&frames, Some(&entry));
        if let Some(name) = self.tiles.get(&key) {
            return Ok(name.clone());
        }
        let name = self
            .tiles
            .get(&tile_key(&frames, None))
            .filter(|_| owns_image)
            .cloned();
        let name = match name {
            Some(name) => self.tiles.remove(&tile_key(&frames, None)).unwrap_or(name),
            None if self.content().tile_entries().len() >= limits::IMAGES => {
                return Err(format!("a game has {} tiles at most", limits::IMAGES).into());
            }
            None => {
                entry.set(tile::FRAMES.name, Value::Animation(frames));
                self.free_name(wanted, Self::is_free_tile)
            }
        };
        self.edit(|transaction| {
            transaction.apply(Edit::Tile(name.clone(), Some(Arc::new(entry))))
        })?;
        self.tiles.insert(key, name.clone());
        Ok(name)
    }

    /// Converts another program's properties. One that has a name of ours becomes ours. If its value does not suit, or
    /// the name is `reserved`, it is renamed.
    pub(super) fn properties(
        &mut self,
        table: &'static [Property],
        given: &JsonObject,
        reserved: &[&str],
    ) -> Properties {
        let mut properties = Properties::new(table);
        properties.take_format(self.content().format());
        for (key, json) in given {
            let read = |json: &Json| {
                property::kind::Reader::default()
                    .value(properties.row(key)?.kind, json)
                    .ok()
            };
            // Tiled has no lists of records, so people write those as JSON in a text.
            let is_structured = properties
                .row(key)
                .is_some_and(|row| !matches!(row.kind, Kind::Text | Kind::Reference(_)));
            let inner = json
                .as_str()
                .filter(|text| is_structured && text.starts_with(['[', '{']))
                .and_then(|text| crate::parse_json(&GamePath::new(""), text.as_bytes()).ok());
            let is_reserved = reserved.iter().any(|name| same_key(name, key));
            match (properties.row(key), read(inner.as_ref().unwrap_or(json))) {
                (None, _) if !is_reserved => properties.set(key, Value::Raw(json.clone())),
                (Some(row), Some(value))
                    if !is_reserved && properties.value(row.name).is_none() =>
                {
                    properties.set(key, value)
                }
                _ => {
                    self.warn(format!(
                        "The property {} means something else here, so it is kept as \"Imported {key}\"",
                        crate::file::quoted(key)
                    ));
                    properties.set(&format!("Imported {key}"), Value::Raw(json.clone()));
                }
            }
        }
        let is_solid = given
            .iter()
            .any(|(key, json)| *json == true && SOLID_WORDS.iter().any(|word| same_key(word, key)));
        if is_solid
            && properties.row(actor::BLOCKING.name).is_some()
            && properties.value(actor::BLOCKING.name).is_none()
        {
            properties.set(actor::BLOCKING.name, Value::Flag(true));
        }
        properties
    }

    /// Adds a palette, unless the game has that very one under this name.
    pub(super) fn add_palette(&mut self, wanted: &str, palette: crate::Stamp) -> ImportResult<()> {
        let is_free = |importer: &Self, name: &Name| {
            importer
                .content()
                .kept_file(&crate::file::layout::palette(name))
                .is_none()
        };
        let name = self.free_name(wanted, |importer, name| {
            is_free(importer, name) || importer.content().palette(name).as_ref() == Some(&palette)
        });
        if is_free(self, &name) && !palette.tiles().is_empty() {
            self.edit(|transaction| transaction.add_palette(&name, palette))?;
            self.palettes.push(name);
        }
        Ok(())
    }

    pub(super) fn count_property_bytes(&mut self, properties: &JsonObject) -> ImportResult<()> {
        self.property_bytes += properties
            .iter()
            .map(|(key, json)| key.len() + json.to_string().len() + 8)
            .sum::<usize>();
        if self.property_bytes > PROPERTY_BYTES {
            Err(format!(
                "the properties of one import have {} MiB at most",
                PROPERTY_BYTES >> 20
            )
            .into())
        } else {
            Ok(())
        }
    }

    pub(super) fn add_map(
        &mut self,
        wanted: &Name,
        mut map: Map,
        tile_size: u32,
    ) -> ImportResult<Name> {
        let is_free = |importer: &Self, name: &Name| {
            !importer.content().maps().contains(name)
                && importer
                    .content()
                    .kept_file(&crate::file::layout::map(name))
                    .is_none()
        };
        let name = self.free_name(wanted, is_free);
        if name != *wanted {
            self.warn(format!(
                "The game has a map named {wanted}, so this one is named {name}"
            ));
        }
        let tile_size = Value::Integer(tile_size as i32);
        if self.before.maps().is_empty() && self.before.images().is_empty() && self.maps.is_empty()
        {
            self.edit(|transaction| {
                transaction.set_property(&Subject::Settings, game::TILE_SIZE.name, Some(tile_size))
            })?;
        } else if Value::Integer(self.content().tile_size(&map) as i32) != tile_size {
            map.properties.set(property::map::TILE_SIZE.name, tile_size);
        }
        self.edit(|transaction| transaction.apply(Edit::Map(name.clone(), Some(Arc::new(map)))))?;
        self.maps.push(name.clone());
        Ok(name)
    }

    pub(super) fn finish(mut self) -> ImportResult<Import> {
        self.find_leader()?;
        let mut actors = std::mem::take(&mut self.actors);
        for own in actors
            .iter_mut()
            .filter(|own| own.own(&actor::ID).is_none())
        {
            // Names such as "Object" recur in everyone's maps. With the map, the Id differs between them, and is the
            // same each time that one map is imported.
            if let Some((map, _)) = own.place() {
                let id = format!("{map}/{}", own.unique_name());
                own.set(actor::ID.name, Value::Text(id));
            }
        }
        self.edit(|transaction| transaction.add_actors(actors))?;
        let count = self.content().actors().len() - self.before.actors().len();
        if let Some(first) = self.maps.first().filter(|_| {
            self.before.maps().is_empty()
                && ["", "Untitled"]
                    .iter()
                    .any(|title| same_name(title, &self.before.settings().get(&game::TITLE)))
        }) {
            let title = Value::Text(first.to_string());
            self.edit(|transaction| {
                transaction.set_property(&Subject::Settings, game::TITLE.name, Some(title))
            })?;
        }
        let mut warnings: Vec<_> = self.warnings.into_iter().collect();
        if self.warnings_left_out > 0 {
            warnings.push(format!(
                "There are {} more warnings",
                self.warnings_left_out
            ));
        }
        Ok(Import {
            content: self.document.content().clone(),
            maps: self.maps,
            images: self.new_images,
            actors: count,
            palettes: self.palettes,
            terrains: self.terrains,
            characters: self.characters,
            character_layout: self.character_layout,
            merged: self.merged,
            warnings,
            before: self.before,
        })
    }
}
