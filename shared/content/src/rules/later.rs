//! What a record says that only format 2 plays.

use super::{Address, BlockKind, PARTY, Takes, Trigger, blocks, dotted_names, field_of};
use crate::conditions::TREASURE;
use crate::expression::Markup;
use crate::name::same_key;
use crate::property::{Referent, actor};
use crate::{Content, Format, Properties, same_name};

pub(crate) struct LaterUse {
    /// The block that has it, unless it is the record's Type.
    pub(crate) address: Option<Address>,
    /// Such as `the block Roll`.
    pub(crate) what: String,
    /// Whether format 1 cannot run the rule. Otherwise it runs, and means something else.
    pub(crate) is_error: bool,
}

impl Content {
    pub(crate) fn later_uses(&self, own: &Properties) -> Vec<LaterUse> {
        let mut uses = Vec::new();
        let mut add = |address: Option<&Address>, what, is_error| {
            uses.push(LaterUse {
                address: address.cloned(),
                what,
                is_error,
            })
        };
        if own
            .own(&actor::TYPE)
            .is_some_and(|name| same_name(&name, TREASURE))
            && self.type_layers(TREASURE).next().is_none()
        {
            add(None, format!("the Type {TREASURE}"), false);
        }
        let Some(rules) = own.rules() else {
            return uses;
        };
        for (address, json, kind) in blocks(rules) {
            let Ok(kind) = kind else {
                continue;
            };
            let mut add = |what, is_error| add(Some(&address), what, is_error);
            if kind.format() == Format::Two {
                add(format!("the block {}", kind.name()), true);
                continue;
            }
            for field in kind.fields() {
                let Some(value) = field_of(json, field.name) else {
                    continue;
                };
                let text = value.as_str().unwrap_or_default().trim();
                let is_later_event =
                    |when: &Trigger| when.format() == Format::Two && same_key(when.name(), text);
                if field.name == BlockKind::When.name() && Trigger::ALL.iter().any(is_later_event) {
                    add(format!("the event {text}"), true);
                } else if field.is_later() {
                    add(format!("the field {}", field.name), false);
                } else if field.takes == Takes::Line
                    && let Some(tag) = Markup::first_tag(text)
                {
                    add(format!("the tag {tag}"), false);
                } else if field.takes.is_worked_out(value) {
                    let is_name =
                        matches!(field.takes, Takes::Reference(own) if self.has(own, text));
                    add(format!("the name {text}"), !is_name);
                } else if field.takes == Takes::Reference(Referent::Actor)
                    && text == PARTY
                    && self.actor_named(PARTY).is_none()
                {
                    add(format!("the word {PARTY}"), true);
                }
            }
        }
        for (address, name, _) in dotted_names(rules) {
            if self.later_own_value(&name).is_some() {
                add(Some(&address), format!("the own value {name}"), false);
            }
        }
        uses
    }
}
