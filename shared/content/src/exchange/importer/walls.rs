//! What blocks. Each way in which a file could mark walls is judged by its name, unless the designer has chosen.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::Importer;
use crate::exchange::{ImportResult, words};
use crate::model::JsonObject;
use crate::name::same_key;
use crate::property::{Properties, actor};
use crate::{Resolver, Value, fold};

/// A name of objects is offered as a mark only if so many share it.
const COMMON_NAME: usize = 3;
/// The properties whose text is a class.
const CLASS_KEYS: [&str; 4] = ["Class", "Type", "Kind", "Tag"];

/// Something in the imported files that could mean a wall.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WallMark {
    /// What [`ImportOptions::blocking`](crate::exchange::ImportOptions) calls it.
    pub name: String,
    pub kind: MarkKind,
    pub blocks: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum MarkKind {
    Layer,
    /// A value of an IntGrid.
    Value,
    Class,
    /// A name that objects share.
    Name,
    Property,
    #[strum(to_string = "tiles")]
    Shape,
}

#[derive(Default)]
pub(super) struct Marks {
    /// Each mark, by its folded name, with how often it was met.
    met: IndexMap<(MarkKind, String), (WallMark, usize)>,
    /// Whether the map that is being read says itself what blocks, as our own exports do.
    is_explicit: bool,
    unlisted: Vec<String>,
    /// What was chosen when the maps that are updated were imported.
    earlier_choices: BTreeMap<String, bool>,
}

/// What an object or an entity is called, and where it lies.
pub(in crate::exchange) struct ObjectLabels<'a> {
    pub(in crate::exchange) name: &'a str,
    pub(in crate::exchange) class: &'a str,
    pub(in crate::exchange) layer: &'a str,
    pub(in crate::exchange) layer_blocks: bool,
    pub(in crate::exchange) properties: &'a JsonObject,
    pub(in crate::exchange) has_picture: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::exchange) enum Role {
    Actor,
    BlockingActor,
    /// Cells that block, with its picture among the tiles.
    Wall,
    /// Cells that block, with nothing to see.
    Marker,
}

fn as_switch(json: &Json) -> Option<bool> {
    match json {
        Json::Bool(flag) => Some(*flag),
        Json::Number(number) => [0, 1]
            .into_iter()
            .find(|own| number.as_i64() == Some(*own))
            .map(|own| own == 1),
        Json::String(text) => match &*fold(text.trim()) {
            "true" | "yes" | "1" => Some(true),
            "false" | "no" | "0" => Some(false),
            _ => None,
        },
        _ => None,
    }
}

/// The first choice against, else whether anything is for.
fn verdict(votes: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    votes.into_iter().flatten().min()
}

impl Importer<'_> {
    pub(in crate::exchange) fn set_walls_explicit(&mut self, is_explicit: bool) {
        self.marks.is_explicit = is_explicit;
    }

    pub(super) fn are_walls_explicit(&self) -> bool {
        self.marks.is_explicit
    }

    /// Lets a choice name something that is not listed itself, since it only stands for marks that are.
    pub(in crate::exchange) fn allow_choice(&mut self, name: &str) {
        if !self.marks.unlisted.iter().any(|known| known == name) {
            self.marks.unlisted.push(name.to_owned());
        }
    }

    pub(in crate::exchange) fn choice(&self, name: &str) -> Option<bool> {
        self.all_choices()
            .find(|(chosen, _)| same_key(&fold(chosen), &fold(name)))
            .map(|(_, blocks)| blocks)
    }

    /// The first for a name holds.
    fn all_choices(&self) -> impl Iterator<Item = (&String, bool)> {
        let against = self.options.not_blocking.iter().map(|name| (name, false));
        let earlier = self
            .marks
            .earlier_choices
            .iter()
            .map(|(name, blocks)| (name, *blocks));
        against
            .chain(self.options.blocking.iter().map(|name| (name, true)))
            .chain(earlier)
    }

    pub(super) fn choices(&self) -> BTreeMap<String, bool> {
        self.all_choices()
            .filter_map(|(name, _)| Some((fold(name).into_owned(), self.choice(name)?)))
            .collect()
    }

    pub(super) fn remember_choices(&mut self, choices: &BTreeMap<String, bool>) {
        self.marks.earlier_choices.extend(choices.clone());
    }

    /// Whether the designer has chosen one of a tile's properties as a mark.
    pub(super) fn has_chosen_wall(&self, entry: &Properties) -> bool {
        let is_chosen = |(key, value): (&str, &Value)| {
            self.choice(key) == Some(true)
                || matches!(value, Value::Raw(Json::String(class)) if self.choice(class) == Some(true))
        };
        entry.iter().any(is_chosen)
    }

    /// Notes a mark, and gives the designer's choice, or else `Some(true)` if it `seems` a wall.
    pub(in crate::exchange) fn blocks(
        &mut self,
        kind: MarkKind,
        name: &str,
        seems: bool,
    ) -> Option<bool> {
        if name.trim().is_empty() || name.len() > 200 {
            return None;
        }
        let answer = self
            .choice(name)
            .or((seems && !self.marks.is_explicit).then_some(true));
        let mark = || WallMark {
            name: name.replace(char::is_control, " "),
            kind,
            blocks: false,
        };
        let (mark, count) = self
            .marks
            .met
            .entry((kind, fold(name).into_owned()))
            .or_insert_with(|| (mark(), 0));
        mark.blocks |= answer == Some(true);
        *count += if answer.is_some() { COMMON_NAME } else { 1 };
        answer
    }

    pub(in crate::exchange) fn blocks_by_properties(&mut self, given: &JsonObject) -> Option<bool> {
        let mut votes = Vec::new();
        for (key, json) in given {
            votes.push(match (as_switch(json), json.as_str()) {
                (Some(blocks), _) if same_key(key, actor::BLOCKING.name) => return Some(blocks),
                (Some(false), _) if words::says_passable(key) => {
                    self.blocks(MarkKind::Property, key, true)
                }
                (Some(true), _) if words::says_passable(key) => None,
                (Some(true), _)
                    if !json.is_number() || words::says_wall(key) || self.choice(key).is_some() =>
                {
                    self.blocks(MarkKind::Property, key, words::says_wall(key))
                }
                (None, Some(class)) if CLASS_KEYS.iter().any(|name| same_key(name, key)) => {
                    self.blocks(MarkKind::Class, class, words::says_wall(class))
                }
                _ => None,
            });
        }
        verdict(votes)
    }

    /// `given` are the layer's properties.
    pub(in crate::exchange) fn layer_blocks(
        &mut self,
        name: &str,
        class: &str,
        given: &JsonObject,
    ) -> Option<bool> {
        let by_name = self.blocks(MarkKind::Layer, name, words::says_wall_layer(name));
        let by_class = self.blocks(MarkKind::Class, class, words::says_wall_layer(class));
        let by_properties = self.blocks_by_properties(given);
        let is_denied = given
            .iter()
            .any(|(key, json)| as_switch(json) == Some(false) && words::says_wall(key));
        self.choice(name).or(verdict([
            by_name,
            by_class,
            by_properties,
            is_denied.then_some(false),
        ]))
    }

    pub(in crate::exchange) fn role_of(&mut self, object: &ObjectLabels<'_>) -> Role {
        let ObjectLabels {
            name,
            class,
            properties,
            ..
        } = *object;
        let by_label = verdict([
            self.blocks(MarkKind::Class, class, words::says_wall(class)),
            self.blocks(
                MarkKind::Name,
                name,
                words::says_wall(name) && class.is_empty() && words::words(name).len() <= 3,
            ),
        ]);
        let by_properties = self.blocks_by_properties(properties);
        let says_more = properties.keys().any(|key| {
            !words::says_wall(key)
                && !words::says_passable(key)
                && self.choice(key).is_none()
                && !CLASS_KEYS.iter().any(|name| same_key(name, key))
        });
        let is_somebody = [name, class]
            .iter()
            .any(|label| words::start_rank(label).is_some() || words::says_warp(label));
        // Whatever else lies on a layer of walls has a name or a class, and more to say.
        let by_layer =
            object.layer_blocks && !is_somebody && !(says_more && name.len() + class.len() > 0);
        let is_marker = [name, class, object.layer]
            .iter()
            .any(|label| words::says_marker(label));
        match verdict([by_label, by_properties, by_layer.then_some(true)]) {
            Some(false) | None => Role::Actor,
            // Something with a name of its own, such as a guard, that only has a property that says solid.
            _ if by_label.is_none()
                && !by_layer
                && (object.has_picture || says_more || name.len() + class.len() > 0) =>
            {
                Role::BlockingActor
            }
            _ if says_more && !name.is_empty() && !is_marker => Role::BlockingActor,
            _ if is_marker || !object.has_picture => Role::Marker,
            _ if says_more => Role::BlockingActor,
            _ => Role::Wall,
        }
    }

    /// The marks, those that block first. It refuses a choice that names none.
    pub(super) fn wall_marks(&self) -> ImportResult<Vec<WallMark>> {
        let met = self
            .marks
            .met
            .values()
            .filter(|(mark, count)| mark.kind != MarkKind::Name || *count >= COMMON_NAME);
        let mut marks: Vec<_> = met.map(|(mark, _)| mark.clone()).collect();
        marks.sort_by_key(|mark| (!mark.blocks, mark.kind));
        for chosen in self
            .options
            .blocking
            .iter()
            .chain(&self.options.not_blocking)
        {
            if !marks
                .iter()
                .map(|mark| &mark.name)
                .chain(&self.marks.unlisted)
                .any(|name| same_key(&fold(name), &fold(chosen)))
            {
                let names: Vec<_> = marks
                    .iter()
                    .map(|mark| mark.name.as_str())
                    .take(30)
                    .collect();
                let known = if names.is_empty() {
                    "none".to_owned()
                } else {
                    names.join(", ")
                };
                return Err(format!(
                    "no layer, class, property or value is named {}; it has {known}",
                    crate::file::quoted(chosen)
                )
                .into());
            }
        }
        Ok(marks)
    }

    pub(super) fn warn_of_open_maps(&mut self) {
        let content = self.content();
        let resolver = Resolver::new(content);
        let is_open = |name: &&crate::Name| {
            content.maps().get(name).is_some_and(|map| {
                !map.legend().is_empty()
                    && !map.legend().iter().any(|tile| resolver.tile(tile).blocking)
                    && !map
                        .layers()
                        .iter()
                        .any(|layer| layer.properties.get(&crate::property::layer::BLOCKING))
            })
        };
        let open: Vec<_> = self
            .maps
            .read
            .iter()
            .filter(is_open)
            .map(|name| name.to_string())
            .collect();
        if !open.is_empty() {
            self.warn(format!(
                "No tile of {} blocks the way; choose a layer, class or property that blocks, or tick Blocking on each wall's tile",
                super::listed(&open)
            ));
        }
    }
}
