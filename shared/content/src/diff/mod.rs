//! What changed between two games, by actor, ability, image and cell.

mod cells;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;
use serde_json::{Value as Json, json};

pub(crate) use cells::describe_cell;
pub use cells::{CellChange, LayerChange};

use crate::file::layout;
use crate::model::JsonObject;
use crate::property::actor;
use crate::{Ability, Column, Content, GamePath, Image, Map, Stored, Surface, Value, fold};

/// One thing that was added, removed or changed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    pub topic: Topic,
    pub name: String,
    pub change: Change,
    pub properties: Vec<PropertyChange>,
    /// The layers whose cells differ, if the thing is a map.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub layers: Vec<LayerChange>,
    /// How many pixels of an image differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pixels: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    Map,
    Image,
    Tile,
    Actor,
    Ability,
    Type,
    Conditions,
    Game,
    /// A file that holds none of the others, cannot be read, or changed only in how it is written.
    File,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Added,
    Removed,
    Changed,
}

/// A property that differs. A side is `None` where the property is not set.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PropertyChange {
    pub name: String,
    pub before: Option<Json>,
    pub after: Option<Json>,
}

/// Lists what differs between two games. The list is empty only if the two games have the same files.
pub fn between(old: &Stored, new: &Stored) -> Vec<Difference> {
    let games = [old.content(), new.content()];
    let mut found = Vec::new();
    for (name, maps) in paired(games.map(|game| named(game.maps().iter()))) {
        let layers = match maps {
            [Some(old), Some(new)] => cells::between(old, new),
            _ => Vec::new(),
        };
        let values = maps.map(|map| map.map(|map| map_values(map)));
        let map = Difference {
            layers,
            ..Difference::new(Topic::Map, name, values)
        };
        found.push(map);
    }
    for (name, images) in paired(games.map(|game| named(game.images().iter()))) {
        let size = |image: &Image| {
            JsonObject::from_iter([("Size".into(), json!(image.size().to_string()))])
        };
        let pixels = match images {
            [Some(old), Some(new)] => Some(differing_pixels(old, new)),
            _ => None,
        };
        let values = images.map(|image| image.map(|image| size(image)));
        found.push(Difference {
            pixels,
            ..Difference::new(Topic::Image, name, values)
        });
    }
    for topic in [
        Topic::Tile,
        Topic::Actor,
        Topic::Ability,
        Topic::Type,
        Topic::Conditions,
        Topic::Game,
    ] {
        let pairs = paired(games.map(|game| records(game, topic)));
        found.extend(pairs.map(|(name, values)| Difference::new(topic, name, values)));
    }
    // What a file that cannot be read holds is unknown, not gone.
    let is_unknown = |found: &Difference| {
        games
            .iter()
            .any(|game| game.kept_file(&found.file()).is_some())
    };
    found.retain(|found| found.is_real() && !is_unknown(found));
    let files = unexplained_files(old, new, &found);
    found.extend(files);
    found
}

/// Puts two people's changes to `base` together. Gives `None` if both changed one and the same thing, or if a file of
/// either cannot be read. [`Merge`](crate::merge::Merge) says which, and lets a side be chosen.
pub fn merge(base: &Content, mine: &Content, theirs: &Content) -> Option<Content> {
    crate::merge::without_conflict([base, mine, theirs])
}

/// One thing of a game, to be paired with its other state.
struct Entry<T> {
    /// What it is known by in both games, which a rename may leave alone.
    key: String,
    name: String,
    thing: T,
}

impl<T> Entry<T> {
    fn named(name: &str, thing: T) -> Self {
        Self {
            key: name.to_owned(),
            name: name.to_owned(),
            thing,
        }
    }
}

fn named<'a, T>(things: impl Iterator<Item = (&'a crate::Name, T)>) -> Vec<Entry<T>> {
    things
        .map(|(name, thing)| Entry::named(name, thing))
        .collect()
}

/// Pairs each thing as it was with the thing as it is, under its newest name. Things that share a key pair off in
/// order.
fn paired<T>(sides: [Vec<Entry<T>>; 2]) -> impl Iterator<Item = (String, [Option<T>; 2])> {
    let mut pairs = BTreeMap::new();
    for (side, entries) in sides.into_iter().enumerate() {
        let mut seen = BTreeMap::<String, usize>::new();
        for Entry { key, name, thing } in entries {
            let key = fold(&key).into_owned();
            let count = seen.entry(key.clone()).or_default();
            *count += 1;
            let pair = pairs
                .entry((key, *count))
                .or_insert((String::new(), [None, None]));
            pair.0 = name;
            pair.1[side] = Some(thing);
        }
    }
    pairs.into_values()
}

fn records(game: &Content, topic: Topic) -> Vec<Entry<JsonObject>> {
    let conditions = game.conditions();
    match topic {
        Topic::Tile => game
            .tile_entries()
            .iter()
            .map(|(name, own)| Entry::named(name, own.to_json()))
            .collect(),
        Topic::Actor => game
            .actors()
            .map(|(_, own)| {
                let name = own.unique_name().to_owned();
                let id = own.own(&actor::ID).unwrap_or_else(|| name.clone());
                let mut values = own.to_json();
                values.shift_remove(actor::ID.name);
                Entry {
                    key: id,
                    name,
                    thing: values,
                }
            })
            .collect(),
        Topic::Ability => game
            .abilities()
            .rows
            .iter()
            .map(|row| Entry::named(row.name(), ability_values(game, row)))
            .collect(),
        Topic::Type => conditions
            .types
            .iter()
            .map(|(name, own)| Entry::named(name, own.to_json()))
            .collect(),
        Topic::Conditions => conditions
            .groups()
            .map(|(name, own)| Entry::named(name, own.to_json()))
            .chain([Entry::named("Other", conditions.unknown.clone())])
            .collect(),
        Topic::Game => vec![Entry::named("settings", game.settings().to_json())],
        Topic::Map | Topic::Image | Topic::File => Vec::new(),
    }
}

fn ability_values(game: &Content, ability: &Ability) -> JsonObject {
    let cells = Column::ALL.map(|column| (column.header(), ability.cell(column)));
    let further = game.abilities().further_columns.iter().enumerate();
    let further = further.map(|(index, header)| (header.as_str(), ability.further_cell(index)));
    let frames = Some(ability.frames()).filter(|frames| !frames.is_empty());
    cells
        .into_iter()
        .chain(further)
        .filter(|(_, cell)| !cell.is_empty())
        .map(|(header, cell)| (header.to_owned(), json!(cell)))
        .chain(frames.map(|frames| {
            (
                "Frames".to_owned(),
                Value::Animation(frames.clone()).to_json(),
            )
        }))
        .collect()
}

fn map_values(map: &Map) -> JsonObject {
    let mut values = map.properties.to_json();
    values.insert("Size".to_owned(), json!(map.size().to_string()));
    values.insert(
        "Layers".to_owned(),
        map.layers()
            .iter()
            .map(|layer| layer.name().as_str())
            .collect(),
    );
    for layer in map.layers() {
        let own = layer.properties.to_json().into_iter();
        values.extend(own.map(|(name, value)| (format!("{name} of {}", layer.name()), value)));
    }
    values
}

fn differing_pixels(old: &Image, new: &Image) -> usize {
    if old == new {
        return 0;
    }
    let area = old.size().area().union(new.size().area());
    area.positions()
        .filter(|at| old.get(*at) != new.get(*at))
        .count()
}

/// The files that differ, and that no other difference accounts for.
fn unexplained_files(old: &Stored, new: &Stored, found: &[Difference]) -> Vec<Difference> {
    let explained: BTreeSet<_> = found
        .iter()
        .map(|found| found.file().folded().to_owned())
        .collect();
    let paths: BTreeSet<_> = old.files().keys().chain(new.files().keys()).collect();
    let difference = |path: &GamePath| {
        let sides = [old, new].map(|game| game.files().get(path));
        let is_kept = [old, new]
            .iter()
            .any(|game| game.content().kept.contains_key(path));
        let is_explained = explained.contains(path.map_file().as_ref().unwrap_or(path).folded());
        (sides[0] != sides[1] && (is_kept || !is_explained)).then(|| {
            Difference::new(
                Topic::File,
                path.to_string(),
                [0, 1].map(|side| sides[side].map(|_| file_values([old, new][side], path))),
            )
        })
    };
    paths.into_iter().filter_map(difference).collect()
}

/// What can be said of a file besides that it differs: a recipe's values, a catalogue's translations, or why it cannot be read.
fn file_values(game: &Stored, path: &GamePath) -> JsonObject {
    let content = game.content();
    let parsed = (content.recipe(path).map(|own| own.map(|own| own.values())))
        .or_else(|| Some(content.catalogue(path)?.map(|own| own.values())));
    let fault = match parsed {
        Some(Ok(values)) => return values,
        Some(Err(problem)) => Some(*problem),
        None => None,
    };
    let problem = game
        .content()
        .kept
        .get(path)
        .and_then(|kept| kept.problem.as_ref().or(fault.as_ref()));
    problem
        .map(|problem| {
            (
                "Cannot be read".to_owned(),
                json!(format!("{}: {}", problem.place(), problem.message)),
            )
        })
        .into_iter()
        .collect()
}

impl Difference {
    fn new(topic: Topic, name: String, [before, after]: [Option<JsonObject>; 2]) -> Self {
        let change = match (&before, &after) {
            (None, _) => Change::Added,
            (_, None) => Change::Removed,
            _ => Change::Changed,
        };
        let (before, after) = (before.unwrap_or_default(), after.unwrap_or_default());
        let names = after
            .keys()
            .chain(before.keys().filter(|name| !after.contains_key(*name)));
        let properties = names
            .filter(|name| before.get(*name) != after.get(*name))
            .map(|name| PropertyChange {
                name: name.clone(),
                before: before.get(name).cloned(),
                after: after.get(name).cloned(),
            });
        Self {
            topic,
            name,
            change,
            properties: properties.collect(),
            layers: Vec::new(),
            pixels: None,
        }
    }

    fn is_real(&self) -> bool {
        self.change != Change::Changed
            || !self.properties.is_empty()
            || !self.layers.is_empty()
            || self.pixels.is_some_and(|count| count > 0)
    }

    /// The file that holds the thing. For a map, that is its `map.json`.
    pub fn file(&self) -> GamePath {
        match self.topic {
            Topic::Map => layout::map(&self.name),
            Topic::Image => layout::image(&self.name),
            Topic::Tile => layout::tiles(),
            Topic::Actor => layout::actors(),
            Topic::Ability => layout::abilities(),
            Topic::Type | Topic::Conditions => layout::conditions(),
            Topic::Game => layout::settings(),
            Topic::File => GamePath::new(&self.name),
        }
    }
}

impl PropertyChange {
    /// The values before and after, written for people. Of a long list, such as an inventory, only the entries that
    /// differ are given.
    pub fn texts(&self) -> [Option<String>; 2] {
        const SHORT: usize = 30;
        let entries = |value: &Option<Json>| -> Vec<Json> {
            match value {
                Some(Json::Array(items)) => items.clone(),
                Some(Json::Object(keys)) => keys
                    .iter()
                    .map(|(key, value)| json!(format!("{key}: {}", in_words(value, false))))
                    .collect(),
                _ => Vec::new(),
            }
        };
        let sides = [&self.before, &self.after];
        let [old, new] = sides.map(entries);
        let start = old
            .iter()
            .zip(&new)
            .take_while(|(old, new)| old == new)
            .count();
        let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
        let same = start + ends.take_while(|(old, new)| old == new).count();
        let whole = sides.map(|value| value.as_ref().map(|value| in_words(value, false)));
        if same == 0 || whole.iter().flatten().all(|text| text.len() <= SHORT) {
            return whole;
        }
        [old, new].map(|list| {
            let differing = in_words(&list[start..list.len() - (same - start)].into(), false);
            Some(format!("{differing}, beside {same} unchanged"))
        })
    }
}

/// Writes a value without JSON's quotes: `(Name: Potion, Amount: 2), (Name: Key, Amount: 1)`.
pub(crate) fn in_words(value: &Json, is_inner: bool) -> String {
    let parts: Vec<_> = match value {
        Json::String(text) if is_inner => return crate::model::image_stem(text).to_owned(),
        Json::String(text) => return text.clone(),
        Json::Object(keys) if keys.keys().eq(["Name", "Amount"]) => {
            return format!(
                "{} ×{}",
                in_words(&keys["Name"], false),
                in_words(&keys["Amount"], false)
            );
        }
        Json::Array(items) => items.iter().map(|item| in_words(item, true)).collect(),
        Json::Object(keys) => keys
            .iter()
            .map(|(key, value)| format!("{key}: {}", in_words(value, true)))
            .collect(),
        _ => return value.to_string(),
    };
    match parts.join(", ") {
        text if text.is_empty() => "none".to_owned(),
        text if is_inner => format!("({text})"),
        text => text,
    }
}

impl fmt::Display for Topic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
