//! A whole game.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;

use super::image_stem;
use crate::file::layout;
use crate::property::{self, Properties};
use crate::{
    AbilityTable, Conditions, FileData, GamePath, Image, Map, Name, NameMap, Problem, same_name,
};

/// A snapshot of a game. Its parts are shared, so a clone costs next to nothing, and a part that has the same
/// address as before has not changed. Only an [`Edit`](crate::Edit) changes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Content {
    pub(crate) settings: Arc<Properties>,
    pub(crate) conditions: Arc<Conditions>,
    pub(crate) images: Arc<NameMap<Arc<Image>>>,
    /// How many pixels the images have in all. An import would take quadratic time to count them for each.
    pub(crate) pixels: u64,
    pub(crate) tiles: Arc<NameMap<Arc<Properties>>>,
    pub(crate) maps: Arc<NameMap<Arc<Map>>>,
    pub(crate) actors: Arc<Actors>,
    pub(crate) abilities: Arc<AbilityTable>,
    pub(crate) kept: Arc<BTreeMap<GamePath, Kept>>,
}

/// Tells actors apart while a game is open, through renames, moves and undo. It is never stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ActorKey(pub(crate) u32);

/// A file that is carried byte for byte: a sound, a playtest, an unknown file, or one that could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kept {
    pub data: FileData,
    /// Why it could not be read, if it should have been.
    pub problem: Option<Problem>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Actors {
    pub(crate) by_key: IndexMap<ActorKey, Arc<Properties>>,
    /// The key of the next new actor. It never goes down, so that no key is given out twice.
    pub(crate) next_key: u32,
    /// The Granters by folded name, once they have been asked for. Whatever changes `by_key` empties it.
    pub(crate) granters: OnceLock<HashMap<String, Arc<Properties>>>,
    /// The same, for every actor by the word that stands for it before a dot.
    pub(crate) words: OnceLock<HashMap<String, ActorKey>>,
}

impl PartialEq for Actors {
    fn eq(&self, other: &Self) -> bool {
        self.by_key.values().eq(other.by_key.values())
    }
}

impl Eq for Actors {}

impl Default for Content {
    fn default() -> Self {
        let mut settings = Properties::new(property::game::ALL);
        let mut conditions = Conditions::default();
        for record in conditions.records_mut().chain([&mut settings]) {
            record.take_format(crate::Format::One);
        }
        Self {
            settings: Arc::new(settings),
            conditions: Arc::new(conditions),
            images: Arc::default(),
            pixels: 0,
            tiles: Arc::default(),
            maps: Arc::default(),
            actors: Arc::default(),
            abilities: Arc::default(),
            kept: Arc::default(),
        }
    }
}

impl Content {
    /// `game.json`, with the properties of [`property::game`].
    pub fn settings(&self) -> &Properties {
        &self.settings
    }

    pub fn conditions(&self) -> &Conditions {
        &self.conditions
    }

    pub fn images(&self) -> &NameMap<Arc<Image>> {
        &self.images
    }

    /// Finds an image by its name, with or without `.csv`.
    pub fn image(&self, reference: &str) -> Option<&Arc<Image>> {
        self.images.get(image_stem(reference))
    }

    /// The entries of `tiles.json`. An image needs none to be a tile.
    pub fn tile_entries(&self) -> &NameMap<Arc<Properties>> {
        &self.tiles
    }

    /// The name of a tile as the game spells it, if there is such a tile.
    pub fn tile_name(&self, name: &str) -> Option<&Name> {
        let image = self.images.entry(name).map(|(name, _)| name);
        image.or_else(|| self.tiles.entry(name).map(|(name, _)| name))
    }

    /// Every tile, in alphabetical order: the images, and the entries that are no image.
    pub fn tile_names(&self) -> Vec<&Name> {
        let entries = self
            .tiles
            .names()
            .filter(|name| !self.images.contains(name));
        let mut names: Vec<_> = self.images.names().chain(entries).collect();
        names.sort_by_cached_key(|name| crate::fold(name));
        names
    }

    pub fn maps(&self) -> &NameMap<Arc<Map>> {
        &self.maps
    }

    /// The side of a cell of `map`, in pixels.
    pub fn tile_size(&self, map: &Map) -> u32 {
        let own = map.properties.own(&property::map::TILE_SIZE);
        own.unwrap_or_else(|| self.settings.get(&property::game::TILE_SIZE))
            .unsigned_abs()
    }

    /// The actors in the order of `actor.json`, each with the properties that it sets itself.
    pub fn actors(&self) -> impl ExactSizeIterator<Item = (ActorKey, &Properties)> {
        self.actors
            .by_key
            .iter()
            .map(|(key, actor)| (*key, actor.as_ref()))
    }

    pub fn actor(&self, key: ActorKey) -> Option<&Properties> {
        self.actors.by_key.get(&key).map(Arc::as_ref)
    }

    /// The actors that stand on a map, each with its cell.
    pub fn actors_on(&self, map: &str) -> Vec<(ActorKey, crate::Position)> {
        let places = self
            .actors()
            .filter_map(|(key, own)| Some((key, own.place()?)));
        places
            .filter(|(_, (name, _))| same_name(name, map))
            .map(|(key, (_, at))| (key, at))
            .collect()
    }

    pub fn actor_named(&self, name: &str) -> Option<ActorKey> {
        self.actors()
            .find(|(_, actor)| same_name(actor.unique_name(), name))
            .map(|(key, _)| key)
    }

    /// The first member of the party, where play starts.
    pub fn leader(&self) -> Option<ActorKey> {
        self.actor_named(self.settings.get(&property::game::PARTY).first()?)
    }

    pub fn abilities(&self) -> &AbilityTable {
        &self.abilities
    }

    pub fn kept_files(&self) -> impl Iterator<Item = (&GamePath, &Kept)> {
        self.kept.iter()
    }

    /// The kept file at `path`, however that is spelled.
    pub fn kept_file(&self, path: &GamePath) -> Option<(&GamePath, &Kept)> {
        path.find_in(&self.kept)
    }

    /// The sound files, each with its track name.
    pub fn tracks(&self) -> impl Iterator<Item = (&str, &GamePath)> {
        self.kept
            .keys()
            .filter_map(|path| Some((self.track_name(path)?, path)))
    }

    /// In format 1, a recipe is a file like any other.
    pub(crate) fn track_name<'a>(&self, path: &'a GamePath) -> Option<&'a str> {
        layout::track_name(path)
            .filter(|_| layout::recipe_name(path).is_none() || self.format() > crate::Format::One)
    }

    /// The sound file of the track with this name. A recording comes before a recipe.
    pub fn track(&self, name: &str) -> Option<(&GamePath, &Kept)> {
        let named = self.kept.iter().filter(|(path, _)| {
            self.track_name(path)
                .is_some_and(|track| crate::same_name(track, name))
        });
        named.min_by_key(|(path, _)| layout::recipe_name(path).is_some())
    }

    /// The scripts in `playtests/`, each with its name.
    pub fn playtests(&self) -> impl Iterator<Item = (&str, &GamePath, &FileData)> {
        self.kept
            .iter()
            .filter_map(|(path, kept)| Some((layout::playtest_name(path)?, path, &kept.data)))
    }

    /// The scripts in `presets/`, each with its name. They hold only the set-up for Play.
    pub fn presets(&self) -> impl Iterator<Item = (&str, &GamePath, &FileData)> {
        self.kept
            .iter()
            .filter_map(|(path, kept)| Some((layout::preset_name(path)?, path, &kept.data)))
    }

    pub(crate) fn scripts(&self) -> impl Iterator<Item = (&str, &GamePath, &FileData)> {
        self.playtests().chain(self.presets())
    }

    /// Whether a game of it certainly plays, looks and sounds as one of `other` does. Scripts make no difference.
    pub fn plays_like(&self, other: &Self) -> bool {
        fn in_play(content: &Content) -> impl Iterator<Item = (&GamePath, &Kept)> {
            content
                .kept
                .iter()
                .filter(|(path, _)| layout::script_name(path).is_none() && !layout::is_brush(path))
        }
        self.shares_traits_with(other)
            && self.shares_images_with(other)
            && Arc::ptr_eq(&self.settings, &other.settings)
            && Arc::ptr_eq(&self.maps, &other.maps)
            && Arc::ptr_eq(&self.abilities, &other.abilities)
            && (Arc::ptr_eq(&self.kept, &other.kept) || in_play(self).eq(in_play(other)))
    }

    /// Whether every actor and tile certainly has the traits that it has in `other`. It compares addresses,
    /// so a cache can ask on every frame.
    pub fn shares_traits_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.actors, &other.actors)
            && Arc::ptr_eq(&self.tiles, &other.tiles)
            && Arc::ptr_eq(&self.conditions, &other.conditions)
    }

    /// Like [`Self::shares_traits_with`], for the images.
    pub fn shares_images_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.images, &other.images)
    }
}
