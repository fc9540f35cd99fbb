//! Edits of the list of actors.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Edit, EditError, Transaction};
use crate::property::{Properties, Referent, actor};
use crate::{ActorKey, Content, Subject, Value, fold, same_name};

impl Transaction<'_> {
    /// Adds an actor, with a number after its name if another actor has that name or Id.
    pub fn add_actor(&mut self, mut properties: Properties) -> Result<ActorKey, EditError> {
        let name = self.content().free_actor_name(properties.unique_name());
        properties.set(actor::UNIQUE_NAME.name, Value::Text(name));
        properties.remove(actor::ID.name);
        let key = ActorKey(self.content().actors.next_key);
        self.apply(Edit::Actor {
            key,
            index: usize::MAX,
            properties: Some(Arc::new(properties)),
        })?;
        Ok(key)
    }

    pub fn remove_actor(&mut self, key: ActorKey) -> Result<(), EditError> {
        self.apply(Edit::Actor {
            key,
            index: 0,
            properties: None,
        })
    }

    /// Renames an actor and every reference to it. Its Id stays what it was.
    pub fn rename_actor(&mut self, key: ActorKey, name: &str) -> Result<(), EditError> {
        let name = name.trim();
        let own = self
            .content()
            .actor(key)
            .ok_or_else(|| EditError::Missing("The actor".to_owned()))?;
        let old = own.unique_name().to_owned();
        if name.is_empty() {
            return Err("an actor needs a name".to_owned().into());
        }
        if self
            .content()
            .actors()
            .any(|(other, actor)| other != key && same_name(actor.unique_name(), name))
        {
            return Err(EditError::Taken {
                noun: "an actor",
                name: name.to_owned(),
            });
        }
        if old == name {
            return Ok(());
        }
        // Of two actors with one name, references mean the first.
        let is_referent = self.content().actor_named(&old) == Some(key) && !old.is_empty();
        self.change_properties(&Subject::Actor(key), |own| {
            own.set(actor::UNIQUE_NAME.name, Value::Text(name.to_owned()));
            match own.own(&actor::ID) {
                Some(id) if id == name => _ = own.remove(actor::ID.name),
                None if is_referent => own.set(actor::ID.name, Value::Text(old.clone())),
                _ => {}
            }
        })?;
        if is_referent {
            self.rewrite_references(&[Referent::Actor, Referent::Granter], &old, name)?;
        }
        Ok(())
    }

    fn rewrite_references(
        &mut self,
        referents: &[Referent],
        old: &str,
        new: &str,
    ) -> Result<(), EditError> {
        let matches = |referent, name: &str| referents.contains(&referent) && same_name(name, old);
        let records = self.content().records().into_iter();
        let users = records.filter(|(_, record)| {
            record
                .references()
                .iter()
                .any(|(_, referent, name)| matches(*referent, name))
        });
        for subject in users.map(|(subject, _)| subject).collect::<Vec<_>>() {
            self.change_properties(&subject, |record| {
                record.visit_references(|_, referent, name| {
                    if matches(referent, name) {
                        new.clone_into(name);
                    }
                });
            })?;
        }
        Ok(())
    }
}

impl Content {
    /// `wanted`, or that with the lowest number that makes it no actor's name or Id.
    fn free_actor_name(&self, wanted: &str) -> String {
        let ids = self
            .actors()
            .filter_map(|(_, own)| own.own(&actor::ID))
            .map(|id| fold(&id).into_owned().into());
        let taken: HashSet<_> = self
            .actors()
            .map(|(_, own)| fold(own.unique_name()))
            .chain(ids)
            .collect();
        crate::name::numbered(
            if wanted.trim().is_empty() {
                "Actor"
            } else {
                wanted.trim()
            },
            |name| taken.contains(&fold(name)),
        )
    }
}
