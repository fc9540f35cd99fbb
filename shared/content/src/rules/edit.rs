//! Finds and changes one block among a subject's own rules.

use std::fmt;

use serde_json::{Value as Json, json};

use super::{BlockKind, Field, Level, Takes};
use crate::name::same_key;
use crate::property::actor::RULES;
use crate::{EditError, Subject, Transaction, Value};

/// Deeper than this, a file would pass the limit on nesting.
const DEEPEST: usize = 24;

/// A list of blocks: the rules themselves, or a field of the block at each of these steps.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ListAddress(Vec<(usize, &'static str, Level)>);

/// A place in a list, counted from 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub list: ListAddress,
    pub index: usize,
}

/// The value of a block's key, however that is spelled.
pub fn field_of<'a>(block: &'a Json, name: &str) -> Option<&'a Json> {
    block
        .as_object()?
        .iter()
        .find(|(key, _)| same_key(key, name))
        .map(|(_, value)| value)
}

pub(crate) fn field_mut<'a>(block: &'a mut Json, name: &str) -> Option<&'a mut Json> {
    block
        .as_object_mut()?
        .iter_mut()
        .find(|(key, _)| same_key(key, name))
        .map(|(_, value)| value)
}

impl ListAddress {
    pub fn level(&self) -> Level {
        self.0.last().map_or(Level::Rules, |(.., level)| *level)
    }

    pub fn at(&self, index: usize) -> Address {
        Address {
            list: self.clone(),
            index,
        }
    }

    /// A list that its block leaves out is made.
    fn find<'a>(&self, rules: &'a mut Json) -> Option<&'a mut Vec<Json>> {
        let step = |list: &'a mut Json, (index, name, _): &(usize, &str, Level)| {
            let block = list.get_mut(index)?;
            if field_of(block, name).is_none() {
                block.as_object_mut()?.insert((*name).to_owned(), json!([]));
            }
            field_mut(block, name)
        };
        self.0.iter().try_fold(rules, step)?.as_array_mut()
    }
}

impl Address {
    /// One of the lists of the block that is here.
    pub fn inside(&self, field: &Field) -> ListAddress {
        let level = if let Takes::List(level) = field.takes {
            level
        } else {
            Level::Actions
        };
        ListAddress(
            self.list
                .0
                .iter()
                .copied()
                .chain([(self.index, field.name, level)])
                .collect(),
        )
    }

    /// Whether `to` is inside the block that is here.
    #[doc(hidden)]
    pub fn encloses(&self, to: &Self) -> bool {
        to.list.0.starts_with(&self.list.0)
            && to
                .list
                .0
                .get(self.list.0.len())
                .is_some_and(|(index, ..)| *index == self.index)
    }

    /// Whether the block that is here could be moved there: to a list of its own level that is not inside it.
    pub fn may_move_to(&self, to: &Self) -> bool {
        self.list.level() == to.list.level() && !self.encloses(to)
    }
}

impl fmt::Display for Address {
    /// `rule 2, action 1, choice 3`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut noun = Level::Rules.noun().to_owned();
        for (index, name, level) in &self.list.0 {
            write!(f, "{noun} {}, ", index + 1)?;
            noun = format!(
                "{}{}",
                if *name == super::field::ELSE.name {
                    "else "
                } else {
                    ""
                },
                level.noun()
            );
        }
        write!(f, "{noun} {}", self.index + 1)
    }
}

impl BlockKind {
    /// A new block, with whatever can be filled in for it.
    pub fn blank(self) -> Json {
        let value = |field: &Field| match field.takes {
            Takes::Switch => json!(true),
            Takes::Choice(choices) => json!(choices[0]),
            Takes::Ticks => json!(60),
            _ if *field == super::field::MOST => json!(6),
            _ if self == Self::Join => json!(super::SELF),
            _ => json!(""),
        };
        let required = self
            .fields()
            .iter()
            .filter(|field| field.need == super::Need::Required);
        required.map(|field| (field.name, value(field))).collect()
    }
}

impl Transaction<'_> {
    pub fn insert_block(
        &mut self,
        subject: &Subject,
        at: &Address,
        block: Json,
    ) -> Result<(), EditError> {
        self.change_rules(subject, |rules| insert(rules, at, block))
    }

    pub fn remove_block(&mut self, subject: &Subject, at: &Address) -> Result<(), EditError> {
        self.change_rules(subject, |rules| remove(rules, at).map(drop))
    }

    /// Puts it before the block that is at `to` now, or at the end of that list.
    pub fn move_block(
        &mut self,
        subject: &Subject,
        from: &Address,
        to: &Address,
    ) -> Result<(), EditError> {
        if !from.may_move_to(to) {
            return Err(format!("this {} cannot go there", from.list.level().noun()).into());
        }
        // Taking it out moves up whatever came after it, which may be the way to its new place.
        let (mut to, depth) = (to.clone(), from.list.0.len());
        if to.list.0.starts_with(&from.list.0) {
            let index = to
                .list
                .0
                .get_mut(depth)
                .map_or(&mut to.index, |(index, ..)| index);
            *index -= usize::from(*index > from.index);
        }
        self.change_rules(subject, |rules| {
            remove(rules, from).and_then(|block| insert(rules, &to, block))
        })
    }

    /// With `None`, leaves the field out. Keys stay in the order of the verb's fields.
    pub fn set_field(
        &mut self,
        subject: &Subject,
        at: &Address,
        field: &Field,
        value: Option<Json>,
    ) -> Result<(), EditError> {
        if *field == super::field::NAME
            && let Some(new) = value.as_ref().and_then(Json::as_str)
        {
            self.follow_call_rename(subject, at.index, new)?;
        }
        self.change_rules(subject, |rules| {
            let block = at.list.find(rules)?.get_mut(at.index)?;
            let fields = BlockKind::of(block, at.list.level()).ok()?.fields();
            let rank = |key: &str| {
                fields
                    .iter()
                    .position(|field| same_key(field.name, key))
                    .unwrap_or(usize::MAX)
            };
            match (field_mut(block, field.name), value) {
                (Some(old), Some(value)) => *old = value,
                (None, Some(value)) => {
                    let object = block.as_object_mut()?;
                    let index = object
                        .keys()
                        .take_while(|key| rank(key) < rank(field.name))
                        .count();
                    object.shift_insert(index, field.name.to_owned(), value);
                }
                (_, None) => block
                    .as_object_mut()?
                    .retain(|key, _| !same_key(key, field.name)),
            }
            Some(())
        })
    }

    fn change_rules(
        &mut self,
        subject: &Subject,
        change: impl FnOnce(&mut Json) -> Option<()>,
    ) -> Result<(), EditError> {
        let own = self
            .content()
            .properties(subject)
            .and_then(|own| own.value(RULES.name));
        let mut rules = own
            .map(Value::to_json)
            .filter(|rules| !rules.is_null())
            .unwrap_or(json!([]));
        change(&mut rules).ok_or_else(|| EditError::Missing("that part of the rule".to_owned()))?;
        if super::blocks(&rules)
            .iter()
            .any(|(address, ..)| address.list.0.len() > DEEPEST)
        {
            return Err(format!("blocks nest {DEEPEST} deep at most").into());
        }
        self.set_property(
            subject,
            RULES.name,
            (rules != json!([])).then_some(Value::Raw(rules)),
        )
    }
}

fn insert(rules: &mut Json, at: &Address, block: Json) -> Option<()> {
    at.list
        .find(rules)
        .map(|list| list.insert(at.index.min(list.len()), block))
}

fn remove(rules: &mut Json, at: &Address) -> Option<Json> {
    at.list
        .find(rules)
        .filter(|list| at.index < list.len())
        .map(|list| list.remove(at.index))
}
