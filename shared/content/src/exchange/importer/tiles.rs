//! Images and tiles. What the game has already is used again.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::json;

use super::record::{Record, TileRecord, prints, tile_print};
use super::update::follow;
use super::{ImportedTile, Importer, SourceTile, with_suffix};
use crate::exchange::{ImportResult, words};
use crate::file::layout;
use crate::property::{Properties, actor, tile};
use crate::{Animation, Content, Edit, Image, Name, Resolver, Subject, Value, limits, same_name};

fn tile_key(frames: &Animation, entry: Option<&Properties>) -> String {
    let mut entry = entry.map(Properties::to_json).unwrap_or_default();
    entry.remove(tile::FRAMES.name);
    entry.sort_keys();
    json!([frames.frames(), entry]).to_string()
}

pub(super) struct KnownTiles {
    images: HashMap<Arc<Image>, Name>,
    /// Every tile, by its entry as JSON with Frames spelled out.
    by_entry: HashMap<String, Name>,
    /// The tiles that the game had before the import, by their pictures.
    by_look: HashMap<Vec<Arc<Image>>, Vec<Name>>,
    pub(super) new_images: Vec<Name>,
    /// The tiles that this import has made.
    pub(super) added: HashSet<Name>,
    /// What the tiles of the map that is being updated were at its last import, by what the import calls them. Maps can
    /// have tilesets of one name that differ, so no other map's count.
    earlier: HashMap<String, Vec<TileRecord>>,
}

fn look_of(content: &Content, frames: &Animation) -> Vec<Arc<Image>> {
    frames
        .frames()
        .iter()
        .filter_map(|frame| content.image(frame).cloned())
        .collect()
}

impl KnownTiles {
    pub(super) fn of(content: &Content) -> Self {
        let resolver = Resolver::new(content);
        let mut known = Self {
            images: content
                .images()
                .iter()
                .map(|(name, image)| (image.clone(), name.clone()))
                .collect(),
            by_entry: HashMap::new(),
            by_look: HashMap::new(),
            new_images: Vec::new(),
            added: HashSet::new(),
            earlier: HashMap::new(),
        };
        for name in content.tile_names() {
            let frames = resolver.tile(name).frames;
            let entry = content.tile_entries().get(name).map(AsRef::as_ref);
            known
                .by_entry
                .insert(tile_key(&frames, entry), name.clone());
            known
                .by_look
                .entry(look_of(content, &frames))
                .or_default()
                .push(name.clone());
        }
        known
    }

    pub(super) fn remember(&mut self, record: Option<&Record>) {
        self.earlier.clear();
        for tile in record.iter().flat_map(|record| record.tiles.values()) {
            self.earlier
                .entry(tile.source.clone())
                .or_default()
                .push(tile.clone());
        }
    }
}

impl Importer<'_> {
    fn is_free_tile(&self, name: &Name) -> bool {
        self.content().tile_name(name).is_none()
            && self.content().kept_file(&layout::image(name)).is_none()
    }

    fn add_image(&mut self, name: &Name, image: Image) -> ImportResult<()> {
        let image = Arc::new(image);
        self.edit(|transaction| transaction.apply(Edit::Image(name.clone(), Some(image.clone()))))?;
        self.tiles
            .images
            .entry(image)
            .or_insert_with(|| name.clone());
        self.tiles.by_entry.insert(
            tile_key(&Animation::new([name.as_str()]), None),
            name.clone(),
        );
        self.tiles.new_images.push(name.clone());
        Ok(())
    }

    /// Images that are known by their names, and so are not merged with others: `name`, or `name_1`, `name_2`, … and a
    /// tile that shows them in turn.
    pub(in crate::exchange) fn named_frames(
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

    pub(in crate::exchange) fn animation(
        &mut self,
        tile: &ImportedTile,
    ) -> ImportResult<Animation> {
        let mut names = Vec::new();
        for (index, frame) in tile.frames.iter().enumerate() {
            if !self.tiles.images.contains_key(frame) {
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
            names.push(self.tiles.images[frame].to_string());
        }
        Ok(Animation::new(names))
    }

    /// The game's tile that looks and acts so. It is added if there is none.
    pub(in crate::exchange) fn tile(&mut self, tile: &ImportedTile) -> ImportResult<Name> {
        self.used_tile(tile).map(|(name, _)| name)
    }

    /// Like [`Self::tile`], with what a map's record keeps of it.
    pub(in crate::exchange) fn used_tile(
        &mut self,
        tile: &ImportedTile,
    ) -> ImportResult<(Name, SourceTile)> {
        let is_new = tile.frames.len() == 1 && !self.tiles.images.contains_key(&tile.frames[0]);
        self.count_property_bytes(&tile.properties)?;
        let frames = self.animation(tile)?;
        let entry = self.properties(tile::ALL, &tile.properties, &[tile::FRAMES.name]);
        let source = SourceTile {
            name: tile.name.clone(),
            print: tile_print(tile),
            properties: prints(&entry),
        };
        let name = match self.follow_tile(&source, &frames, &entry)? {
            Some(name) => name,
            None => self.tile_of(&tile.name, frames, entry, is_new)?,
        };
        Ok((name, source))
    }

    /// In an update, a tile that still looks the same takes what the file has changed of its properties.
    fn follow_tile(
        &mut self,
        source: &SourceTile,
        frames: &Animation,
        entry: &Properties,
    ) -> ImportResult<Option<Name>> {
        let known = self.tiles.earlier.get(&source.name).and_then(|all| {
            let earlier = all
                .iter()
                .find(|earlier| earlier.properties == source.properties)
                .or(all.first())?;
            let alike = self.tiles.by_look.get(&look_of(self.content(), frames))?;
            // Tiles that looked and acted alike became one, and cannot all change it.
            let name = alike.iter().find(|name| {
                same_name(name, &earlier.name) && same_name(name, &Name::nearest(&source.name))
            })?;
            Some((name.clone(), earlier.properties.clone()))
        });
        let Some((name, old)) = known else {
            return Ok(None);
        };
        if old != source.properties {
            self.edit(|transaction| {
                transaction.change_properties(&Subject::Tile(name.clone()), |own| {
                    _ = follow(own, Some(&old), entry)
                })
            })?;
            self.tiles.by_entry.retain(|_, known| *known != name);
        }
        Ok(Some(name))
    }

    /// Whether a tileset of so many tiles is brought whole. It warns if not.
    pub(in crate::exchange) fn may_bring_whole(&mut self, tileset: &str, count: u64) -> bool {
        const LARGEST: u64 = 4096;
        if count > LARGEST {
            self.warn(format!(
                "{tileset} has more than {LARGEST} tiles, so only those that are used come along"
            ));
        }
        count <= LARGEST
    }

    /// Adds a tile to paint with, unless it is too large, has nothing at all, or is left to the update of a map that uses it.
    pub(in crate::exchange) fn add_unused_tile(
        &mut self,
        tile: &ImportedTile,
    ) -> ImportResult<Option<Name>> {
        if tile.size().width.max(tile.size().height) > limits::IMAGE_SIDE {
            self.warn_of(&format!("What is larger than {0}×{0} comes along only where a map uses it, cut into cells", limits::IMAGE_SIDE), &tile.name);
            return Ok(None);
        } else if tile.is_blank() && tile.properties.is_empty()
            || self.tiles.earlier.contains_key(&tile.name)
        {
            return Ok(None);
        }
        self.merged +=
            usize::from(tile.frames.len() == 1 && self.tiles.images.contains_key(&tile.frames[0]));
        self.tile(tile).map(Some)
    }

    /// Like [`Self::tile`], if the game has its pictures already.
    pub(in crate::exchange) fn tile_if_shown(
        &mut self,
        tile: &ImportedTile,
    ) -> ImportResult<Option<Name>> {
        let is_shown = tile
            .frames
            .iter()
            .all(|frame| self.tiles.images.contains_key(frame));
        is_shown.then(|| self.tile(tile)).transpose()
    }

    /// The tiles of the game that look like this and have all that `entry` has, but perhaps more: the designer has marked them.
    /// In the `namesake`, values may have been changed too, but for those that mark walls.
    fn marked_tiles(&self, frames: &Animation, entry: &Properties, namesake: &Name) -> Vec<Name> {
        let has_entry = |name: &&Name| {
            let own = self.before.properties(&Subject::Tile(Name::clone(name)));
            entry.iter().all(|(key, value)| {
                let may_differ = || {
                    same_name(name, namesake)
                        && !words::says_wall(key)
                        && !words::says_passable(key)
                };
                key == actor::BLOCKING.name
                    || own
                        .and_then(|own| own.value(key))
                        .is_some_and(|own| own == value || may_differ())
            })
        };
        let alike = self.tiles.by_look.get(&look_of(self.content(), frames));
        alike
            .into_iter()
            .flatten()
            .filter(has_entry)
            .cloned()
            .collect()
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
        let namesake = Name::nearest(wanted);
        let marked = self.marked_tiles(&frames, &entry, &namesake);
        if let Some(name) = marked.iter().find(|name| same_name(name, &namesake)) {
            return self.settle_blocking(name, &entry).map(|()| name.clone());
        }
        // Under another name, it may be a twin that the tileset means to differ, such as a wall that hides a passage.
        let is_no_twin = |name: &&Name| {
            self.before
                .properties(&Subject::Tile(Name::clone(name)))
                .is_some_and(|own| {
                    (own.get(&actor::BLOCKING) || !entry.get(&actor::BLOCKING))
                        && own.iter().all(|(key, _)| {
                            own.row(key).is_some()
                                || entry.value(key).is_some()
                                || !words::says_wall(key)
                        })
                })
        };
        if let Some(name) = self
            .tiles
            .by_entry
            .get(&key)
            .or(marked.iter().find(is_no_twin))
        {
            let name = name.clone();
            return if owns_image {
                self.take_over_marks(&name, &namesake).map(|()| name)
            } else {
                Ok(name)
            };
        }
        let plain = self
            .tiles
            .by_entry
            .get(&tile_key(&frames, None))
            .filter(|_| owns_image)
            .cloned();
        let name = match plain {
            Some(name) => self
                .tiles
                .by_entry
                .remove(&tile_key(&frames, None))
                .unwrap_or(name),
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
        self.tiles.by_entry.insert(key, name.clone());
        self.tiles.added.insert(name.clone());
        self.take_over_marks(&name, &namesake).map(|()| name)
    }

    /// The game has the last word on whether its own tile blocks, unless the designer has just chosen otherwise.
    fn settle_blocking(&mut self, name: &Name, entry: &Properties) -> ImportResult<()> {
        let subject = Subject::Tile(name.clone());
        let own = self.content().properties(&subject);
        let differs = |(key, value): (&str, &Value)| {
            own.and_then(|own| own.value(key))
                .is_some_and(|own| own != value)
        };
        let traits = Resolver::new(self.content()).traits_of(&subject);
        let blocks = traits.is_some_and(|traits| traits.get(&actor::BLOCKING));
        if entry.iter().any(differs) {
            self.warn_of("Tiles that have other values in the game than in the file stay as the game has them", name);
        }
        if blocks || !entry.get(&actor::BLOCKING) {
            return Ok(());
        }
        if self.has_chosen_wall(entry) {
            return self.edit(|transaction| {
                transaction.set_property(&subject, actor::BLOCKING.name, Some(Value::Flag(true)))
            });
        }
        self.warn_of(
            "Tiles that block in the file and not in the game stay as the game has them",
            name,
        );
        Ok(())
    }

    /// In an update, a tile that was redrawn keeps what was set on the old one, apart from its place in a terrain.
    fn take_over_marks(&mut self, name: &Name, old: &Name) -> ImportResult<()> {
        let Some(marks) = self
            .before
            .tile_entries()
            .get(old)
            .filter(|_| self.options.update)
            .cloned()
        else {
            return Ok(());
        };
        self.edit(|transaction| {
            transaction.change_properties(&Subject::Tile(name.clone()), |own| {
                for (key, value) in marks.iter() {
                    if own.value(key).is_none()
                        && ![tile::FRAMES.name, tile::TERRAIN.name, tile::JOINS.name].contains(&key)
                    {
                        own.set(key, value.clone());
                    }
                }
            })
        })
    }
}
