//! Inheritance. A value comes from the first of: the actor or tile itself, its Granters (the last listed first,
//! each with its own Granters), its Type, the default.

use std::collections::HashMap;

use super::{FromValue, Key, Properties, Property, Value, actor, tile};
use crate::{Animation, Area, Content, Format, Size, Subject, fold, limits};

/// Finds Granters by name. Make one for many look-ups.
pub struct Resolver<'a> {
    content: &'a Content,
    granters: &'a HashMap<String, std::sync::Arc<Properties>>,
    format: Format,
}

/// The effective properties of one actor, tile or Type.
pub struct Traits<'a> {
    own: &'a Properties,
    inherited: Vec<(Source<'a>, &'a Properties)>,
    /// Granters that lead back to one of themselves, with that one at both ends.
    pub(crate) cycle: Option<Vec<&'a str>>,
    pub(crate) too_deep: bool,
    format: Format,
}

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source<'a> {
    Own,
    Granter(&'a str),
    Type(&'a str),
    Default,
}

/// What drawing and walking need to know of a tile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TileTraits {
    pub frames: Animation,
    pub blocking: bool,
    /// The tile's own ZIndex, or `None` where it is drawn at its layer's.
    pub z_index: Option<i32>,
}

static NO_TILE_ENTRY: Properties = Properties::new(tile::ALL);

impl<'a> Resolver<'a> {
    pub fn new(content: &'a Content) -> Self {
        let granters = content.actors.granters.get_or_init(|| {
            // Of two with one name, the first counts.
            let granters = content
                .actors
                .by_key
                .values()
                .rev()
                .filter(|own| own.get(&actor::GRANTER));
            granters
                .map(|own| (fold(own.unique_name()).into_owned(), own.clone()))
                .collect()
        });
        Self {
            content,
            granters,
            format: content.format(),
        }
    }

    pub fn traits(&self, own: &'a Properties) -> Traits<'a> {
        let mut traits = Traits {
            own,
            inherited: Vec::new(),
            cycle: None,
            too_deep: false,
            format: self.format,
        };
        self.add_granters(&mut traits, &mut vec![own]);
        if let Some(name) = traits.get_set(&actor::TYPE) {
            for (name, properties) in self.content.type_layers(&name) {
                traits.inherited.push((Source::Type(name), properties));
                self.add_granters(&mut traits, &mut vec![properties]);
            }
        }
        traits
    }

    /// What a Type gives: `own`, which is what the game says of it, over what is built in.
    pub(crate) fn type_traits(&self, name: &str, own: &'a Properties) -> Traits<'a> {
        let built_in = self
            .content
            .built_in_type(name)
            .map(|properties| (Source::Default, properties));
        Traits {
            own,
            inherited: built_in.into_iter().collect(),
            cycle: None,
            too_deep: false,
            format: self.format,
        }
    }

    /// The traits of anything that has properties.
    pub fn traits_of(&self, subject: &Subject) -> Option<Traits<'a>> {
        let own = self.content.properties(subject)?;
        Some(if let Subject::Type(name) = subject {
            self.type_traits(name, own)
        } else {
            self.traits(own)
        })
    }

    /// The traits of the tile of that name, whether or not it has an entry.
    pub fn tile_traits(&self, name: &str) -> Traits<'a> {
        self.traits(
            self.content
                .tile_entries()
                .get(name)
                .map_or(&NO_TILE_ENTRY, |entry| entry),
        )
    }

    pub fn tile(&self, name: &str) -> TileTraits {
        let traits = self.tile_traits(name);
        let frames = Some(traits.get(&tile::FRAMES)).filter(|frames| !frames.is_empty());
        TileTraits {
            frames: frames.unwrap_or_else(|| Animation::new([name])),
            blocking: traits.get(&actor::BLOCKING),
            z_index: traits.get_set(&actor::Z_INDEX),
        }
    }

    /// Adds the Granters of the last of `path`, which leads from the receiver to it.
    fn add_granters(&self, traits: &mut Traits<'a>, path: &mut Vec<&'a Properties>) {
        let Some(Value::Names(names)) = path
            .last()
            .and_then(|last| last.value(actor::RECEIVER.name))
        else {
            return;
        };
        for granter in names
            .iter()
            .rev()
            .filter_map(|name| self.granters.get(fold(name).as_ref()).map(AsRef::as_ref))
        {
            if let Some(start) = path.iter().position(|seen| std::ptr::eq(*seen, granter)) {
                let names = path[start..]
                    .iter()
                    .chain([&granter])
                    .map(|actor| actor.unique_name());
                traits.cycle.get_or_insert_with(|| names.collect());
            } else if path.len() > limits::NESTING {
                traits.too_deep = true;
            } else if !traits
                .inherited
                .iter()
                .any(|(_, seen)| std::ptr::eq(*seen, granter))
            {
                traits
                    .inherited
                    .push((Source::Granter(granter.unique_name()), granter));
                path.push(granter);
                self.add_granters(traits, path);
                path.pop();
            }
        }
    }
}

impl<'a> Traits<'a> {
    pub fn own(&self) -> &'a Properties {
        self.own
    }

    pub fn get<T: FromValue>(&self, key: &Key<T>) -> T {
        self.get_set(key).unwrap_or_else(|| key.default())
    }

    /// The value, unless it is the default for want of any other.
    pub fn get_set<T: FromValue>(&self, key: &Key<T>) -> Option<T> {
        self.layers(key.name)
            .find_map(|(_, value)| T::from_value(value))
    }

    /// The effective value of any property, custom ones too, and where it comes from.
    pub fn lookup(&self, name: &str) -> (Option<Value>, Source<'a>) {
        let is_of_actors = |row: &&Property| row.name == name && row.format() <= self.format;
        self.lookup_as(
            name,
            self.own
                .row(name)
                .or_else(|| actor::ALL.iter().find(is_of_actors))
                .filter(|row| row.format() <= self.format),
        )
    }

    /// Like [`Self::lookup`], but the name means `row`, also where the game's format does not have that yet.
    #[doc(hidden)]
    pub fn lookup_as(&self, name: &str, row: Option<&Property>) -> (Option<Value>, Source<'a>) {
        let is_rules = name == actor::RULES.name;
        let usable = |value: &Value| match value {
            Value::Raw(json) if is_rules => json.is_array(),
            Value::Raw(json) if let Some(shape) = row.and_then(Property::shape) => {
                self.format == Format::Two && shape.read(json).is_ok()
            }
            Value::Raw(_) => row.is_none(),
            _ => true,
        };
        let mut layers = self
            .layers(name)
            .filter(|(_, value)| usable(value))
            .peekable();
        match layers.peek().copied() {
            Some((source, _)) if is_rules => {
                let lists = layers.filter_map(|(_, value)| value.to_json().as_array().cloned());
                (Some(Value::Raw(lists.flatten().collect())), source)
            }
            Some((source, value)) => (Some(value.clone()), source),
            None if name == actor::ID.name => (
                Some(Value::Text(self.own.unique_name().to_owned())),
                Source::Default,
            ),
            None => (
                row.and_then(|row| row.kind.default_value()),
                Source::Default,
            ),
        }
    }

    /// Its own list of rules, and then each that it inherits.
    pub fn rule_lists(&self) -> impl Iterator<Item = (Source<'a>, &'a serde_json::Value)> {
        self.layers(actor::RULES.name)
            .filter_map(|(source, value)| match value {
                Value::Raw(rules) if rules.is_array() => Some((source, rules)),
                _ => None,
            })
    }

    /// The Granters and the Type that it takes traits from.
    pub fn templates(&self) -> impl Iterator<Item = &'a str> {
        self.inherited
            .iter()
            .filter_map(|(source, _)| match source {
                Source::Granter(name) | Source::Type(name) => Some(*name),
                Source::Own | Source::Default => None,
            })
    }

    /// The properties outside the table that it sets or is granted.
    pub fn custom_names(&self) -> Vec<&'a str> {
        let mut names = Vec::new();
        for properties in std::iter::once(self.own)
            .chain(self.inherited.iter().map(|(_, properties)| *properties))
        {
            for (name, _) in properties.iter() {
                if [properties, self.own].iter().all(|record| {
                    record
                        .row(name)
                        .is_none_or(|row| row.format() > self.format)
                }) && !names.contains(&name)
                {
                    names.push(name);
                }
            }
        }
        names
    }

    /// How many cells an actor covers.
    pub fn size(&self) -> Size {
        Size::new(
            self.get(&actor::WIDTH).unsigned_abs(),
            self.get(&actor::HEIGHT).unsigned_abs(),
        )
    }

    /// The map that an actor stands on, and the cells that it covers.
    pub fn footprint(&self) -> Option<(&'a str, Area)> {
        self.own
            .place()
            .map(|(map, at)| (map, Area::new(at, self.size())))
    }

    pub fn is_door(&self) -> bool {
        crate::same_name(&self.get(&actor::TYPE), crate::conditions::DOOR)
    }

    #[doc(hidden)]
    pub fn is_treasure(&self) -> bool {
        self.format == Format::Two
            && crate::same_name(&self.get(&actor::TYPE), crate::conditions::TREASURE)
    }

    /// What players see an actor called.
    #[doc(hidden)]
    pub fn display_name(&self) -> String {
        let name = self.get_set(&actor::DISPLAY_NAME);
        name.filter(|name| !name.trim().is_empty())
            .unwrap_or_else(|| self.own.unique_name().to_owned())
    }

    /// Its own properties, and then those of each Granter and Type.
    #[doc(hidden)]
    pub fn records(&self) -> impl Iterator<Item = &'a Properties> {
        std::iter::once(self.own).chain(self.inherited.iter().map(|(_, record)| *record))
    }

    fn layers(&self, name: &str) -> impl Iterator<Item = (Source<'a>, &'a Value)> {
        let inherited = if self.inherited.is_empty() || !actor::is_granted(name) {
            &[]
        } else {
            self.inherited.as_slice()
        };
        let all = std::iter::once((Source::Own, self.own)).chain(inherited.iter().copied());
        all.filter_map(move |(source, properties)| Some((source, properties.value(name)?)))
    }
}
