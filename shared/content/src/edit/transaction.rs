//! Edits that stand or fall together.

use std::sync::Arc;

use super::document::reverse;
use super::{Edit, EditError};
use crate::file::layout;
use crate::property::{self, Properties};
use crate::{Content, GamePath, Kept, Subject, Value, same_name};

/// Edits that apply together. Dropping it takes them all back, and a [`Document`](super::Document) commits it.
pub struct Transaction<'a> {
    content: &'a mut Content,
    inverses: Vec<Edit>,
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        reverse(&mut self.inverses, self.content);
    }
}

impl<'a> Transaction<'a> {
    pub(crate) fn new(content: &'a mut Content) -> Self {
        Self {
            content,
            inverses: Vec::new(),
        }
    }

    pub(crate) fn commit(mut self) -> Vec<Edit> {
        std::mem::take(&mut self.inverses)
    }

    /// The content with the edits so far.
    pub fn content(&self) -> &Content {
        self.content
    }

    pub fn apply(&mut self, mut edit: Edit) -> Result<(), EditError> {
        edit.check_allowed(self.content)?;
        self.agree_on_format(&mut edit)?;
        self.inverses.push(edit.apply(self.content));
        Ok(())
    }

    /// Sets a property, or with `None` reverts it to what is inherited.
    pub fn set_property(
        &mut self,
        subject: &Subject,
        name: &str,
        value: Option<Value>,
    ) -> Result<(), EditError> {
        if let Some(Value::Inventory(stacks)) = &value
            && stacks.len() > crate::limits::INVENTORY_SLOTS
        {
            return Err(format!(
                "an inventory has {} slots, and all are in use",
                crate::limits::INVENTORY_SLOTS
            )
            .into());
        }
        self.change_properties(subject, |properties| match value {
            Some(value) => properties.set(name, value),
            None => _ = properties.remove(name),
        })
    }

    /// Like [`Self::set_property`], but a switch that is set to what the subject would inherit anyway is left
    /// unset, so that ticking a box and unticking it leaves no trace.
    pub fn set_or_inherit(
        &mut self,
        subject: &Subject,
        name: &str,
        value: Option<Value>,
    ) -> Result<(), EditError> {
        let is_inherited = |value: &Value| {
            let Some(mut rest) = self.content.properties(subject).cloned() else {
                return false;
            };
            rest.remove(name);
            let resolver = crate::Resolver::new(self.content);
            let traits = if let Subject::Type(name) = subject {
                resolver.type_traits(name, &rest)
            } else {
                resolver.traits(&rest)
            };
            traits.lookup(name).0.as_ref() == Some(value)
        };
        let value = value.filter(|value| !(matches!(value, Value::Flag(_)) && is_inherited(value)));
        self.set_property(subject, name, value)
    }

    pub fn change_properties(
        &mut self,
        subject: &Subject,
        change: impl FnOnce(&mut Properties),
    ) -> Result<(), EditError> {
        let missing = || EditError::Missing(self.content.describe(subject));
        let old = self.content.properties(subject).ok_or_else(missing)?;
        let mut new = old.clone();
        change(&mut new);
        if new == *old {
            return Ok(());
        }
        match subject {
            Subject::Settings => self.apply(Edit::Settings(Arc::new(new))),
            Subject::Actor(key) => self.apply(Edit::Actor {
                key: *key,
                index: 0,
                properties: Some(Arc::new(new)),
            }),
            Subject::Tile(name) => {
                let is_needed = !new.is_empty() || !self.content.images.contains(name);
                self.apply(Edit::Tile(name.clone(), is_needed.then(|| Arc::new(new))))
            }
            Subject::Map(name) => self.change_map(name, |map| map.properties = new),
            Subject::Layer(name, index) => {
                let seed = &crate::property::layer::PATTERN_SEED;
                let before = (new.get(seed) != old.get(seed)).then(|| self.content.clone());
                self.change_map(name, |map| map.layers[*index].properties = new)?;
                before.map_or(Ok(()), |before| self.follow_patterns(name, &before))
            }
            Subject::Conditions(name) | Subject::Type(name) => {
                let mut conditions = self.content.conditions().clone();
                let own_type = conditions
                    .types
                    .iter()
                    .position(|(known, _)| same_name(known, name));
                match (subject, own_type) {
                    (Subject::Type(_), Some(index)) => conditions.types[index].1 = new,
                    (Subject::Type(_), None) => conditions.types.push((name.clone(), new)),
                    _ => {
                        if let Some(group) = conditions.group_mut(name) {
                            group.clone_from(&new);
                        }
                    }
                }
                self.apply(Edit::Conditions(Arc::new(conditions)))
            }
            Subject::File(_) | Subject::Ability(_) => Ok(()),
        }
    }

    /// Moves a file that could not be read into `set-aside/`, so that what it stood for can be edited afresh.
    /// A `map.json` takes the rest of its folder along.
    pub fn set_aside(&mut self, path: &GamePath) -> Result<(), EditError> {
        let map = layout::map_name(path);
        let goes_along = |other: &GamePath| {
            layout::in_map_folder(other)
                .zip(map)
                .is_some_and(|((folder, _), map)| folder == map)
        };
        let moving = self
            .content
            .kept_files()
            .filter(|(other, _)| *other == path || goes_along(other));
        for (old, kept) in moving
            .map(|(path, kept)| (path.clone(), kept.data.clone()))
            .collect::<Vec<_>>()
        {
            if let Some(reason) = kept.fault() {
                return Err(format!("{old} has to be moved by hand: {reason}").into());
            }
            let folders = std::iter::once("set-aside".to_owned())
                .chain((2..).map(|number| format!("set-aside/{number}")));
            let mut free = folders.map(|folder| GamePath::new(&format!("{folder}/{old}")));
            let new = free
                .find(|new| self.content.kept_file(new).is_none())
                .ok_or_else(|| EditError::InTheWay(old.clone()))?;
            self.apply(Edit::File(old, None))?;
            self.apply(Edit::File(
                new,
                Some(Kept {
                    data: kept,
                    problem: None,
                }),
            ))?;
        }
        Ok(())
    }
}

impl Content {
    /// What the subject sets itself. A tile with no entry, or a built-in Type, sets nothing.
    pub fn properties(&self, subject: &Subject) -> Option<&Properties> {
        static NO_TILE_ENTRY: Properties = Properties::new(property::tile::ALL);
        static NO_TYPE_ENTRY: Properties = Properties::new(property::actor::ALL);
        match subject {
            Subject::Settings => Some(self.settings()),
            Subject::Conditions(name) => self
                .conditions()
                .groups()
                .find(|(group, _)| group == name)
                .map(|(_, values)| values),
            Subject::Type(name) => {
                let own = self
                    .conditions()
                    .types
                    .iter()
                    .find(|(known, _)| same_name(known, name));
                own.map(|(_, values)| values)
                    .or(self.is_built_in_type(name).then_some(&NO_TYPE_ENTRY))
            }
            Subject::Actor(key) => self.actor(*key),
            Subject::Tile(name) => self
                .tiles
                .get(name)
                .map(AsRef::as_ref)
                .or(self.images.get(name).map(|_| &NO_TILE_ENTRY)),
            Subject::Map(name) => Some(&self.maps.get(name)?.properties),
            Subject::Layer(name, index) => {
                Some(&self.maps.get(name)?.layers.get(*index)?.properties)
            }
            Subject::File(_) | Subject::Ability(_) => None,
        }
    }
}
