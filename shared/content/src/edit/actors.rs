//! Edits of the list of actors.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use super::{Edit, EditError, Transaction};
use crate::property::{Properties, Referent, actor};
use crate::{ActorKey, Position, Size, Subject, Value, fold, numbered, same_name};

/// Makes an actor's Id. It is drawn at random, so that actors that two people add to their own copies of a game never
/// share one.
fn new_id() -> Value {
    Value::Text(format!("{:012x}", RandomState::new().hash_one(()) >> 16))
}

impl Transaction<'_> {
    /// Adds an actor, with a number after its name if another actor has that name or Id. One that has no Id of its
    /// own, or is a copy, gets a new one.
    pub fn add_actor(&mut self, mut properties: Properties) -> Result<ActorKey, EditError> {
        if properties.own(&actor::ID).is_none() {
            properties.set(actor::ID.name, new_id());
        }
        Ok(self.add_actors(vec![properties])?[0])
    }

    /// Like [`Self::add_actor`] for each, but one whose name is free stays who it was. References among them follow
    /// their new names.
    pub(crate) fn add_actors(
        &mut self,
        mut actors: Vec<Properties>,
    ) -> Result<Vec<ActorKey>, EditError> {
        let names = self
            .content()
            .actors()
            .flat_map(|(_, own)| [Some(own.unique_name().to_owned()), own.own(&actor::ID)]);
        let mut taken: HashSet<_> = names
            .flatten()
            .map(|name| fold(&name).into_owned())
            .collect();
        let mut renamed = HashMap::new();
        for own in &mut actors {
            let old = own.unique_name().trim().to_owned();
            let name = numbered(if old.is_empty() { "Actor" } else { &old }, |name| {
                taken.contains(fold(name).as_ref())
            });
            taken.insert(fold(&name).into_owned());
            // An actor that was cut keeps its Id; a copy is somebody new.
            if name != old
                || own
                    .own(&actor::ID)
                    .is_some_and(|id| !taken.insert(fold(&id).into_owned()))
            {
                own.set(actor::ID.name, new_id());
            }
            renamed
                .entry(fold(&old).into_owned())
                .or_insert_with(|| name.clone());
            own.set(actor::UNIQUE_NAME.name, Value::Text(name));
        }
        let mut add =
            |mut own: Properties| {
                // A Receiver that was named after its Granter still means the Granter.
                let own_name = own.unique_name().to_owned();
                own.visit_references(|_, referent, name| {
                    if let Some(new) = renamed.get(fold(name).as_ref()).filter(|new| match referent
                    {
                        Referent::Granter => **new != own_name,
                        other => matches!(
                            other,
                            Referent::Actor | Referent::Speaker | Referent::Template
                        ),
                    }) {
                        name.clone_from(new);
                    }
                });
                let key = ActorKey(self.content().actors.next_key);
                self.apply(Edit::Actor {
                    key,
                    index: usize::MAX,
                    properties: Some(Arc::new(own)),
                })
                .map(|()| key)
            };
        actors.into_iter().map(&mut add).collect()
    }

    /// Gives an actor a character's animations in place of its own, and as its Sprite the one in which it stands.
    pub fn set_animations(
        &mut self,
        subject: &Subject,
        animations: Vec<(String, crate::Animation)>,
    ) -> Result<(), EditError> {
        let standing = crate::Animation::for_state(&animations, "idle", "down")
            .or(crate::Animation::for_state(&animations, "walk", "down"))
            .cloned();
        self.change_properties(subject, |own| {
            if let Some(standing) = standing {
                own.set(actor::SPRITE.name, Value::Animation(standing));
            }
            own.set(actor::ANIMATIONS.name, Value::Animations(animations));
        })
    }

    pub fn remove_actor(&mut self, key: ActorKey) -> Result<(), EditError> {
        self.apply(Edit::Actor {
            key,
            index: 0,
            properties: None,
        })
    }

    /// Moves everything that can be granted from an actor into a new Granter, which the actor then receives.
    pub fn make_granter(&mut self, key: ActorKey, name: &str) -> Result<ActorKey, EditError> {
        let subject = Subject::Actor(key);
        if name.trim().is_empty() {
            return Err(crate::NameError::Empty.into());
        }
        self.require_free(&subject, name)?;
        let own = self
            .content()
            .actor(key)
            .cloned()
            .ok_or_else(|| EditError::Missing("The actor".to_owned()))?;
        let mut granter = Properties::new(actor::ALL);
        let mut rest = own.clone();
        for (property, value) in own.iter().filter(|(property, _)| {
            actor::is_granted(property) || *property == actor::RECEIVER.name
        }) {
            granter.set(property, value.clone());
            rest.remove(property);
        }
        granter.set(actor::UNIQUE_NAME.name, Value::Text(name.to_owned()));
        granter.set(actor::GRANTER.name, Value::Flag(true));
        let granter = self.add_actor(granter)?;
        rest.set(
            actor::RECEIVER.name,
            Value::Names(
                self.content()
                    .name_of(&Subject::Actor(granter))
                    .into_iter()
                    .collect(),
            ),
        );
        self.change_properties(&subject, |own| *own = rest)
            .map(|()| granter)
    }

    /// The actor's Id stays what it was, if it `had_id`: one with no name, or the second of a name, had none.
    pub(crate) fn set_actor_name(
        &mut self,
        key: ActorKey,
        name: &str,
        had_id: bool,
    ) -> Result<(), EditError> {
        self.change_properties(&Subject::Actor(key), |own| {
            match own.own(&actor::ID) {
                Some(id) if id == name => _ = own.remove(actor::ID.name),
                None if had_id => {
                    own.set(actor::ID.name, Value::Text(own.unique_name().to_owned()))
                }
                _ => {}
            }
            own.set(actor::UNIQUE_NAME.name, Value::Text(name.to_owned()));
        })
    }

    /// Moves the landing cell of every portal that leads to `map`.
    pub(super) fn move_portal_targets(
        &mut self,
        map: &str,
        destination: impl Fn(Position) -> Position,
    ) -> Result<(), EditError> {
        let content = self.content().clone();
        for (subject, record) in content.records() {
            if let Some(mut portal) = record
                .get(&actor::PORTAL)
                .filter(|portal| same_name(&portal.map, map))
            {
                portal.position = destination(portal.position);
                self.set_property(&subject, actor::PORTAL.name, Some(Value::Portal(portal)))?;
            }
            if let Some(rules) =
                record.rules_with_cells_moved(map, |at| Some((map, destination(at))))
            {
                self.set_property(&subject, actor::RULES.name, Some(rules))?;
            }
        }
        Ok(())
    }
}

impl Properties {
    /// The record's rules with their cells moved, if `destination` gives another place to any cell of `map` that they
    /// name. A cell with no Map is on the actor's own.
    pub(crate) fn rules_with_cells_moved<'a>(
        &self,
        map: &str,
        destination: impl Fn(Position) -> Option<(&'a str, Position)>,
    ) -> Option<Value> {
        let Some(Value::Raw(old)) = self.value(actor::RULES.name) else {
            return None;
        };
        let mut rules = old.clone();
        let own_map = self.place().map(|(map, _)| map);
        crate::rules::move_cells(&mut rules, crate::rules::Level::Rules, &|named, at| {
            destination(at).filter(|_| named.or(own_map).is_some_and(|name| same_name(name, map)))
        });
        (rules != *old).then_some(Value::Raw(rules))
    }

    /// Puts an actor on a cell, and each point of its own patrol path where `destination` says.
    pub fn move_with_path(
        &mut self,
        map: &str,
        at: Position,
        destination: impl Fn(Position) -> Position,
    ) {
        self.set_place(map, at);
        if let Some(path) = self.own(&actor::PATH) {
            self.set(
                actor::PATH.name,
                Value::Path(path.into_iter().map(destination).collect()),
            );
        }
    }

    /// Sets an actor's Width and Height.
    pub fn set_size(&mut self, size: Size) {
        self.set(actor::WIDTH.name, Value::Integer(size.width as i32));
        self.set(actor::HEIGHT.name, Value::Integer(size.height as i32));
    }

    pub(crate) fn without_place(mut self) -> Self {
        for name in [actor::MAP.name, actor::X.name, actor::Y.name] {
            self.remove(name);
        }
        self
    }
}
