//! The things of a game that have names, as the stages that bring the sides into line need them.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::cells::{adopt_tiles, layers_in};
use super::conflict::About;
use super::{Sides, edit};
use crate::assets::Asset;
use crate::diff::Topic;
use crate::file::layout;
use crate::property::actor;
use crate::{
    ActorKey, Area, Column, Content, Direction, Edit, Layer, Map, Properties, Size, Subject,
    Surface, fold,
};

/// The cells or pixels of one thing that are looked at to tell whether another is like it.
const MOST_SAMPLES: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Tile,
    Track,
    Asset(Asset),
    Ability,
    Type,
    Map,
    Layer,
    Actor,
    Script,
}

/// What a thing is known by in every side.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    /// Where its name must be unique: a layer's map, or a script's folder.
    pub(super) scope: String,
    /// Its folded name, or an actor's Id.
    pub(super) name: String,
}

pub(super) type Things = BTreeMap<Key, Subject>;

impl Key {
    pub(super) fn new(scope: &str, name: &str) -> Self {
        Self {
            scope: fold(scope).into_owned(),
            name: fold(name).into_owned(),
        }
    }
}

impl Kind {
    /// A kind comes after those that its things are made of, or stand on.
    pub(super) const IN_ORDER: [Self; 10] = [
        Self::Tile,
        Self::Track,
        Self::Asset(Asset::Picture),
        Self::Asset(Asset::Font),
        Self::Ability,
        Self::Type,
        Self::Map,
        Self::Layer,
        Self::Actor,
        Self::Script,
    ];

    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Tile => "tile",
            Self::Track => "track",
            Self::Asset(kind) => kind.noun(),
            Self::Ability => "ability",
            Self::Type => "Type",
            Self::Map => "map",
            Self::Layer => "layer",
            Self::Actor => "actor",
            Self::Script => "script",
        }
    }

    /// Its things in one game. Of two with one key, the first counts, as it does for references.
    pub(super) fn things(self, content: &Content) -> Things {
        let mut things = Things::new();
        let mut add = |scope: &str, name: &str, subject| {
            things.entry(Key::new(scope, name)).or_insert(subject);
        };
        match self {
            Self::Tile => {
                for name in content.tile_names() {
                    add("", name, Subject::Tile(name.clone()));
                }
            }
            Self::Track => {
                for (name, path) in content.tracks() {
                    add("", name, Subject::File(path.clone()));
                }
            }
            Self::Asset(kind) => {
                for (name, path, _) in content.assets(kind) {
                    add("", name, Subject::File(path.clone()));
                }
            }
            Self::Ability => {
                for (index, row) in content.abilities().rows.iter().enumerate() {
                    add("", row.name(), Subject::Ability(index));
                }
            }
            Self::Type => {
                let names = content.type_names().into_iter();
                for name in names.filter(|name| !content.is_built_in_type(name)) {
                    add("", name, Subject::Type(name.to_owned()));
                }
            }
            Self::Map => {
                for name in content.maps().names() {
                    add("", name, Subject::Map(name.clone()));
                }
            }
            Self::Layer => {
                for (name, map) in content.maps().iter() {
                    for (index, layer) in map.layers().iter().enumerate() {
                        add(name, layer.name(), Subject::Layer(name.clone(), index));
                    }
                }
            }
            Self::Actor => {
                for (key, own) in content.actors() {
                    add("", &actor_id(own), Subject::Actor(key));
                }
            }
            Self::Script => {
                for (name, path, _) in content.scripts() {
                    let folder = if layout::preset_name(path).is_some() {
                        "presets"
                    } else {
                        "playtests"
                    };
                    add(folder, name, Subject::File(path.clone()));
                }
            }
        }
        things
    }

    /// Its things in each side. The layers of a map that some side lacks go with that map, and are left out.
    pub(super) fn in_each(self, sides: &Sides<Content>) -> Sides<Things> {
        sides.each_ref().map(|side| {
            let mut things = self.things(side);
            if self == Self::Layer {
                things.retain(|key, _| sides.iter().all(|side| side.maps().contains(&key.scope)));
            }
            things
        })
    }
}

pub(super) fn actor_id(own: &Properties) -> String {
    let id = own.own(&actor::ID);
    fold(id.as_deref().unwrap_or(own.unique_name())).into_owned()
}

pub(super) fn actor_place(own: &Properties) -> Option<(String, Area)> {
    let (map, at) = own.place()?;
    let side = |key| own.get::<i32>(key).unsigned_abs();
    Some((
        map.to_owned(),
        Area::new(at, Size::new(side(&actor::WIDTH), side(&actor::HEIGHT))),
    ))
}

/// Names a thing for a conflict, at the place that it has in `content`.
pub(super) fn about(content: &Content, subject: &Subject) -> About {
    let name = content.name_of(subject).unwrap_or_default();
    let whole = |map: &str| {
        content
            .maps()
            .get(map)
            .map(|map| map.size.area())
            .unwrap_or_default()
    };
    match subject {
        Subject::Actor(key) => {
            let mut about = About::new(Topic::Actor, &name);
            about.places = [(); 2].map(|()| actor_place(content.actor(*key)?));
            about
        }
        Subject::Tile(_) if content.images().contains(&name) => About::new(Topic::Image, &name),
        Subject::Tile(_) => About::new(Topic::Tile, &name),
        Subject::Ability(_) => About::new(Topic::Ability, &name),
        Subject::Type(_) => About::new(Topic::Type, &name),
        Subject::Map(map) => About::new(Topic::Map, map).at(whole(map)),
        Subject::Layer(map, _) => About::new(Topic::Map, map).part(&name).at(whole(map)),
        Subject::File(_) | Subject::Settings | Subject::Conditions(_) => {
            About::new(Topic::File, subject.file().as_str())
        }
    }
}

pub(super) fn hashed(fact: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    fact.hash(&mut hasher);
    hasher.finish()
}

/// Hashes of what a thing is made of, apart from its name. The more of them two things share, the more alike they are.
pub(super) fn facts(content: &Content, subject: &Subject) -> BTreeSet<u64> {
    let own = content
        .properties(subject)
        .into_iter()
        .flat_map(Properties::iter);
    let mut facts: BTreeSet<_> = own
        .filter(|(name, _)| *name != actor::UNIQUE_NAME.name)
        .map(|(name, value)| hashed((name, value.to_json().to_string())))
        .collect();
    let painted = |map: &Map, layer: &Layer| -> Vec<u64> {
        let cells = layer.cells.filled_cells().take(MOST_SAMPLES);
        cells
            .map(|(at, cell)| hashed((at, map.tile(cell))))
            .collect()
    };
    match subject {
        Subject::Tile(name) => {
            if let Some(image) = content.images().get(name) {
                let pixels = image
                    .values()
                    .iter()
                    .enumerate()
                    .filter(|(_, color)| color.0[3] > 0);
                facts.extend(pixels.take(MOST_SAMPLES).map(hashed));
                facts.insert(hashed(image.size()));
            }
        }
        Subject::Ability(row) => {
            let row = &content.abilities().rows[*row];
            let cells = Column::ALL
                .into_iter()
                .map(|column| (column, row.cell(column)));
            facts.extend(
                cells
                    .filter(|(column, cell)| *column != Column::Name && !cell.is_empty())
                    .map(hashed),
            );
            facts.extend(row.frames().frames().iter().map(hashed));
        }
        Subject::Map(name) => {
            if let Some(map) = content.maps().get(name) {
                facts.extend(map.layers.iter().flat_map(|layer| painted(map, layer)));
                // As many again that do not change when it is resized: each cell with two neighbours, counted.
                let mut counts = BTreeMap::<u64, usize>::new();
                for cells in map.layers.iter().map(|layer| &layer.cells) {
                    for (at, _) in cells.filled_cells().take(MOST_SAMPLES) {
                        let near = [at, at.step(Direction::Right), at.step(Direction::Down)];
                        let corner = hashed(near.map(|at| map.tile(cells.get(at))));
                        let count = counts.entry(corner).or_default();
                        *count += 1;
                        facts.insert(hashed((corner, *count)));
                    }
                }
            }
        }
        Subject::Layer(name, index) => {
            if let Some(map) = content.maps().get(name) {
                facts.extend(painted(map, &map.layers[*index]));
            }
        }
        Subject::File(path) => {
            facts.insert(hashed(
                content
                    .kept
                    .get(path)
                    .and_then(|kept| kept.data.load().ok()),
            ));
        }
        Subject::Actor(_) | Subject::Type(_) | Subject::Settings | Subject::Conditions(_) => {}
    }
    facts
}

/// Whether a side has left a thing of the base as it was. A map includes the actors on it.
pub(super) fn is_untouched(
    (base, old): (&Content, &Subject),
    (side, new): (&Content, &Subject),
) -> bool {
    fn actors<'c>(content: &'c Content, map: &str) -> Vec<Option<&'c Properties>> {
        content
            .actors_on(map)
            .into_iter()
            .map(|(key, _)| content.actor(key))
            .collect()
    }
    let cells = |content: &Content, map: &str, index: usize| {
        content
            .maps()
            .get(map)
            .map(|map| map.layers[index].cells.clone())
    };
    base.properties(old) == side.properties(new)
        && match (old, new) {
            (Subject::Tile(name), _) => base.images().get(name) == side.images().get(name),
            (Subject::Ability(old), Subject::Ability(new)) => {
                base.abilities().rows[*old] == side.abilities().rows[*new]
            }
            (Subject::Map(name), _) => {
                let before = actors(base, name);
                base.maps().get(name) == side.maps().get(name)
                    && actors(side, name).iter().all(|own| before.contains(own))
            }
            (Subject::Layer(map, old), Subject::Layer(_, new)) => {
                cells(base, map, *old) == cells(side, map, *new)
            }
            (Subject::File(old), Subject::File(new)) => base.kept.get(old) == side.kept.get(new),
            _ => true,
        }
}

/// Gives a side back a thing of the base that it removed. A map comes with its actors.
pub(super) fn restore(side: &mut Content, base: &Content, subject: &Subject) {
    let actors = match subject {
        Subject::Actor(key) => vec![*key],
        Subject::Map(name) => base
            .actors_on(name)
            .into_iter()
            .map(|(key, _)| key)
            .collect(),
        _ => Vec::new(),
    };
    let present: BTreeSet<_> = side.actors().map(|(_, own)| actor_id(own)).collect();
    edit(side, |transaction| {
        for key in actors {
            if let Some((index, _, own)) = base.actors.by_key.get_full(&key)
                && !present.contains(&actor_id(own))
            {
                let key = ActorKey(transaction.content().actors.next_key);
                transaction.apply(Edit::Actor {
                    key,
                    index,
                    properties: Some(own.clone()),
                })?;
            }
        }
        match subject {
            Subject::Tile(name) => {
                transaction.apply(Edit::Image(name.clone(), base.images.get(name).cloned()))?;
                transaction.apply(Edit::Tile(name.clone(), base.tiles.get(name).cloned()))
            }
            Subject::File(path) => {
                transaction.apply(Edit::File(path.clone(), base.kept.get(path).cloned()))
            }
            Subject::Ability(row) => transaction.change_abilities(|table| {
                table.rows.insert(
                    table.rows.len().min(*row),
                    base.abilities().rows[*row].clone(),
                );
                Ok(())
            }),
            Subject::Type(name) => {
                let own = base.properties(subject).cloned();
                transaction
                    .add_type(name, own.unwrap_or(Properties::new(actor::ALL)))
                    .map(drop)
            }
            Subject::Map(name) => {
                transaction.apply(Edit::Map(name.clone(), base.maps.get(name).cloned()))
            }
            Subject::Layer(name, index) => transaction.change_map(name, |map| {
                let mut legend = map.clone();
                let layers = base.maps.get(name).map(|old| layers_in(&mut legend, old));
                let old = layers.unwrap_or_default().swap_remove(*index);
                let mut layer = Layer::new(old.name, map.size);
                layer.properties = old.properties;
                for (at, cell) in old.cells.filled_cells() {
                    Arc::make_mut(&mut layer.cells).set(at, cell);
                }
                map.layers.insert(map.layers.len().min(*index), layer);
                adopt_tiles(map, &legend);
            }),
            Subject::Actor(_) | Subject::Settings | Subject::Conditions(_) => Ok(()),
        }
    });
}
