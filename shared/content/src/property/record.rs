//! The properties that one actor, tile, layer or group sets itself.

use std::borrow::Cow;

use serde_json::Value as Json;

use super::kind::{Reader, Rounded};
use super::{FromValue, Key, Kind, Property, Referent, Value, actor, tables};
use crate::model::JsonObject;
use crate::name::same_key;
use crate::{Animation, Format, Position, numbered};

/// Values by name, in the order of their file. Names outside the table are custom properties.
#[derive(Clone, Debug)]
pub struct Properties {
    table: &'static [Property],
    /// The rows of a later format are not in its table yet.
    format: Format,
    entries: Vec<(Cow<'static, str>, Value)>,
}

/// A name in a property's value.
pub(crate) struct Reference {
    pub(crate) property: &'static str,
    pub(crate) referent: Referent,
    pub(crate) name: String,
}

impl Properties {
    pub const fn new(table: &'static [Property]) -> Self {
        Self {
            table,
            format: Format::Two,
            entries: Vec::new(),
        }
    }

    pub fn table(&self) -> &'static [Property] {
        self.table
    }

    /// The row of the table that `name` means, however it is spelled.
    pub fn row(&self, name: &str) -> Option<&'static Property> {
        self.row_of_any_format(name)
            .filter(|row| self.format == Format::Two || row.format() == Format::One)
    }

    fn row_of_any_format(&self, name: &str) -> Option<&'static Property> {
        let exact = self.table.iter().find(|row| row.name == name);
        exact.or_else(|| self.table.iter().find(|row| same_key(row.name, name)))
    }

    pub(crate) fn format(&self) -> Format {
        self.format
    }

    /// Its custom properties whose names format 2 would give a meaning.
    pub(crate) fn taken_names(&self) -> impl Iterator<Item = &str> {
        let is_taken = |name: &&str| {
            self.format == Format::One
                && tables::format_2()
                    .any(|row| same_key(row.name, name) && self.table.contains(row))
        };
        self.iter().map(|(name, _)| name).filter(is_taken)
    }

    pub(crate) fn needs_format_2(&self) -> bool {
        tables::format_2().any(|row| {
            self.value(row.name).is_some_and(|value| {
                !matches!(value, Value::Raw(_))
                    || self.format == Format::Two && row.shape().is_some()
            }) && self.table.contains(row)
        })
    }

    pub(crate) fn raise(&mut self) {
        self.take_format(Format::Two);
    }

    pub(crate) fn take_format(&mut self, format: Format) {
        let taken: Vec<_> = self
            .taken_names()
            .filter(|_| format == Format::Two)
            .map(str::to_owned)
            .collect();
        for old in taken {
            let new = numbered(&format!("Custom {old}"), |name| {
                self.position(name).is_some()
            });
            if let Some(index) = self.position(&old) {
                self.entries[index].0 = new.into();
            }
        }
        self.format = format;
    }

    /// What is set here, else the default.
    pub fn get<T: FromValue>(&self, key: &Key<T>) -> T {
        self.own(key).unwrap_or_else(|| key.default())
    }

    /// What is set here, if it suits the property.
    pub fn own<T: FromValue>(&self, key: &Key<T>) -> Option<T> {
        T::from_value(self.value(key.name)?)
    }

    pub fn value(&self, name: &str) -> Option<&Value> {
        self.position(name).map(|index| &self.entries[index].1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.entries
            .iter()
            .map(|(name, value)| (name.as_ref(), value))
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// A new property takes its place in the table's order; custom ones go last.
    pub fn set(&mut self, name: &str, value: Value) {
        if !matches!(value, Value::Raw(_))
            && self.row(name).is_none()
            && self.row_of_any_format(name).is_some()
        {
            self.raise();
        }
        let name = self.spelling(name);
        if let Some(index) = self.position(&name) {
            self.entries[index].1 = value;
            return;
        }
        let rank = |name: &str| {
            self.table
                .iter()
                .position(|row| row.name == name)
                .unwrap_or(usize::MAX)
        };
        let index = self
            .entries
            .iter()
            .rposition(|(other, _)| rank(other) <= rank(&name))
            .map_or(0, |index| index + 1);
        self.entries.insert(index, (name, value));
    }

    pub fn remove(&mut self, name: &str) -> Option<Value> {
        self.position(name)
            .map(|index| self.entries.remove(index).1)
    }

    /// An actor's `Unique Name`; empty if it has none.
    pub fn unique_name(&self) -> &str {
        self.text(actor::UNIQUE_NAME.name).unwrap_or_default()
    }

    /// Its own rules, as they were written.
    #[doc(hidden)]
    pub fn rules(&self) -> Option<&Json> {
        match self.value(actor::RULES.name)? {
            Value::Raw(rules) => Some(rules),
            _ => None,
        }
    }

    /// Its properties outside the table, as they were written.
    pub(crate) fn custom(&self) -> impl Iterator<Item = (&str, &Json)> {
        self.iter().filter_map(|(name, value)| match value {
            Value::Raw(json) if name != actor::RULES.name && self.row(name).is_none() => {
                Some((name, json))
            }
            _ => None,
        })
    }

    /// The map and the cell where an actor stands.
    pub fn place(&self) -> Option<(&str, Position)> {
        let map = self.text(actor::MAP.name).filter(|map| !map.is_empty())?;
        Some((map, Position::new(self.get(&actor::X), self.get(&actor::Y))))
    }

    pub fn set_place(&mut self, map: &str, at: Position) {
        self.set(actor::MAP.name, Value::Text(map.to_owned()));
        self.set(actor::X.name, Value::Integer(at.x));
        self.set(actor::Y.name, Value::Integer(at.y));
    }

    /// Why the value of that name does not suit its property, if it does not.
    pub fn fault(&self, name: &str) -> Option<String> {
        match self.value(name)? {
            Value::Raw(json) if json.is_array() && self.row(name)?.kind == Kind::Rules => None,
            Value::Raw(json) if !json.is_null() => {
                let row = self.row(name)?;
                match row.shape() {
                    Some(shape) => shape.read(json).err(),
                    None => Reader::default().value(row.kind, json).err(),
                }
            }
            Value::Text(text) => self.row(name)?.fault_of_text(text),
            _ => None,
        }
    }

    /// Everything that these properties name, each with the property that names it.
    pub(crate) fn references(&self) -> Vec<Reference> {
        self.clone().into_references()
    }

    fn into_references(mut self) -> Vec<Reference> {
        let mut found = Vec::new();
        self.visit_references(|property, referent, name| {
            found.push(Reference {
                property,
                referent,
                name: name.clone(),
            })
        });
        found
    }

    /// Like [`Self::references`], without those in its rules.
    pub(crate) fn plain_references(&self) -> Vec<Reference> {
        let entries = self
            .entries
            .iter()
            .filter(|(name, _)| name != actor::RULES.name);
        Self {
            entries: entries.cloned().collect(),
            ..*self
        }
        .into_references()
    }

    pub(crate) fn visit_references(
        &mut self,
        mut visit: impl FnMut(&'static str, Referent, &mut String),
    ) {
        for (name, value) in &mut self.entries {
            let Some(row) = self.table.iter().find(|row| row.name == name) else {
                continue;
            };
            let mut visit = |referent, name: &mut String| visit(row.name, referent, name);
            let mut frames = |animation: &mut Animation| {
                for name in &mut animation.0 {
                    visit(Referent::Image, name);
                }
            };
            match (row.kind, value) {
                (_, Value::Animation(animation)) => frames(animation),
                (_, Value::Animations(states)) => {
                    for (_, animation) in states.iter_mut() {
                        frames(animation);
                    }
                }
                (Kind::Reference(referent), Value::Text(name)) if !name.is_empty() => {
                    visit(referent, name)
                }
                (Kind::References(referent), Value::Names(names)) => {
                    for name in names.iter_mut() {
                        visit(referent, name);
                    }
                }
                (_, Value::Inventory(stacks)) => {
                    for stack in stacks.iter_mut() {
                        visit(Referent::Ability, &mut stack.name);
                    }
                }
                (Kind::Rules, Value::Raw(rules)) => {
                    crate::rules::visit_references(rules, crate::rules::Level::Rules, &mut visit)
                }
                (_, Value::Raw(json))
                    if let Some(shape) = row.shape().filter(|_| self.format == Format::Two) =>
                {
                    shape.visit_references(json, &mut visit)
                }
                (_, Value::Portal(portal)) => visit(Referent::Map, &mut portal.map),
                (
                    _,
                    Value::Flag(_)
                    | Value::Integer(_)
                    | Value::Amount(_)
                    | Value::Decimal(_)
                    | Value::Pair(_)
                    | Value::Text(_)
                    | Value::Names(_)
                    | Value::Path(_)
                    | Value::Raw(_),
                ) => {}
            }
        }
    }

    /// The values that have a row in its table.
    pub(crate) fn known_values_mut(
        &mut self,
    ) -> impl Iterator<Item = (&'static Property, &mut Value)> {
        let table = self.table;
        self.entries.iter_mut().filter_map(move |(name, value)| {
            Some((table.iter().find(|row| row.name == name)?, value))
        })
    }

    pub(crate) fn visit_animations(&mut self, visit: impl Fn(&mut Animation)) {
        for (_, value) in &mut self.entries {
            match value {
                Value::Animation(animation) => visit(animation),
                Value::Animations(states) => {
                    for (_, animation) in states.iter_mut() {
                        visit(animation);
                    }
                }
                _ => {}
            }
        }
    }

    /// Reads a JSON object. `rounded` hears of each property with a number that had too many places.
    /// Fails with a key that stands twice in two spellings.
    pub(crate) fn from_json(
        table: &'static [Property],
        format: Format,
        object: JsonObject,
        mut rounded: impl FnMut(&str, String),
    ) -> Result<Self, String> {
        let mut properties = Self {
            table,
            format,
            entries: Vec::with_capacity(object.len()),
        };
        for (key, json) in object {
            let row = properties.row(&key);
            if row.is_some_and(|row| properties.value(row.name).is_some()) {
                return Err(key);
            }
            let mut reader = Reader::default();
            // Rules, lists and tables stay as they were written, and so need no copy.
            let value = row
                .filter(|row| row.kind != Kind::Rules || !json.is_array())
                .filter(|row| row.shape().is_none())
                .and_then(|row| reader.value(row.kind, &json).ok())
                .unwrap_or(Value::Raw(json));
            let name = row.map_or(Cow::Owned(key), |row| row.name.into());
            for Rounded { written, value } in reader.rounded {
                rounded(
                    &name,
                    format!("{name}: {written} has more than six places, and is read as {value}"),
                );
            }
            properties.entries.push((name, value));
        }
        Ok(properties)
    }

    pub(crate) fn to_json(&self) -> JsonObject {
        let json = |name: &str, value: &Value| match value {
            Value::Names(names) if name == actor::RECEIVER.name && names.len() == 1 => {
                names[0].as_str().into()
            }
            _ => value.to_json(),
        };
        self.iter()
            .map(|(name, value)| -> (String, Json) { (name.to_owned(), json(name, value)) })
            .collect()
    }

    fn text(&self, name: &str) -> Option<&str> {
        match self.value(name)? {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    fn spelling(&self, name: &str) -> Cow<'static, str> {
        self.row(name)
            .map_or_else(|| name.to_owned().into(), |row| row.name.into())
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.entries.iter().position(|(known, _)| known == name)
    }
}

/// The order of the entries does not matter.
impl PartialEq for Properties {
    fn eq(&self, other: &Self) -> bool {
        self.entries == other.entries
            || (self.entries.len() == other.entries.len()
                && self
                    .iter()
                    .all(|(name, value)| other.value(name) == Some(value)))
    }
}

impl Eq for Properties {}
