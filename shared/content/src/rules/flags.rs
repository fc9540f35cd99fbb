//! Who sets and who reads each flag.

use std::collections::BTreeMap;

use super::{Takes, blocks, field_of};
use crate::expression::is_flag_name;
use crate::file::playtest;
use crate::property::{Referent, actor};
use crate::references::Target;
use crate::{Content, EditError, Subject, Transaction, Value, fold, same_name};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FlagUses {
    pub name: String,
    pub setters: Vec<FlagUse>,
    pub readers: Vec<FlagUse>,
    pub playtests: Vec<FlagUse>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FlagUse {
    pub subject: Subject,
    /// Such as `rule 2, action 1`.
    pub place: String,
}

impl Content {
    /// Every flag that is set or read, in alphabetical order.
    pub fn flags(&self) -> Vec<FlagUses> {
        let mut flags = BTreeMap::<String, FlagUses>::new();
        let mut add = |name: &str, list: fn(&mut FlagUses) -> &mut Vec<FlagUse>, found: FlagUse| {
            let uses = flags
                .entry(fold(name).into_owned())
                .or_insert_with(|| FlagUses {
                    name: name.to_owned(),
                    ..Default::default()
                });
            if list(uses).last() != Some(&found) {
                list(uses).push(found);
            }
        };
        for (subject, own) in self.records() {
            let Some(Value::Raw(rules)) = own.value(actor::RULES.name) else {
                continue;
            };
            for (address, json, verb) in blocks(rules) {
                for field in verb
                    .iter()
                    .flat_map(|verb| verb.fields())
                    .filter(|field| !matches!(field.takes, Takes::List(_)))
                {
                    let is_set = field.takes == Takes::Reference(Referent::Flag);
                    field.takes.visit(
                        &mut field_of(json, field.name).cloned().unwrap_or_default(),
                        &mut |referent, name| {
                            if referent == Referent::Flag {
                                let found = FlagUse {
                                    subject: subject.clone(),
                                    place: address.to_string(),
                                };
                                add(
                                    name,
                                    if is_set {
                                        |uses| &mut uses.setters
                                    } else {
                                        |uses| &mut uses.readers
                                    },
                                    found,
                                );
                            }
                        },
                    );
                }
            }
        }
        for (_, path, data) in self.scripts() {
            let named = data
                .bytes()
                .into_iter()
                .flat_map(|bytes| playtest::references(bytes));
            for (_, name) in named.filter(|(referent, _)| *referent == Referent::Flag) {
                add(
                    &name,
                    |uses| &mut uses.playtests,
                    FlagUse {
                        subject: Subject::File(path.clone()),
                        place: String::new(),
                    },
                );
            }
        }
        // What is only read from an actor is its property, and no flag.
        flags.retain(|name, uses| !uses.setters.is_empty() || self.own_value(name).is_none());
        flags.into_values().collect()
    }
}

impl Transaction<'_> {
    /// Renames a flag in every rule and every playtest.
    pub fn rename_flag(&mut self, old: &str, new: &str) -> Result<(), EditError> {
        if !is_flag_name(new) {
            return Err(
                "a flag's name is one word of letters, digits and _, and not a value of the game"
                    .to_owned()
                    .into(),
            );
        } else if !same_name(old, new)
            && self
                .content()
                .flags()
                .iter()
                .any(|flag| same_name(&flag.name, new))
        {
            return Err(EditError::Taken {
                noun: "a flag",
                name: new.to_owned(),
            });
        }
        self.rewrite_references(&Target::new(&[Referent::Flag], old), new)
    }
}
