//! Checks of rules. Each problem says which rule, and which block of it.

use serde_json::Value as Json;

use super::Checker;
use crate::property::Referent;
use crate::property::actor::RULES;
use crate::rules::{self, Address, BlockKind, Level, Spot, Takes, field, field_of};
use crate::{Problem, Properties, Subject, Value};

impl Checker<'_> {
    pub(super) fn check_rules(&mut self, subject: &Subject, properties: &Properties) {
        let Some(Value::Raw(list)) = properties
            .value(RULES.name)
            .filter(|_| properties.row(RULES.name).is_some())
        else {
            return;
        };
        for (address, json, verb) in rules::blocks(list) {
            match verb {
                Ok(verb) => self.check_block(subject, &address, json, verb),
                Err(cause) => self.report(
                    Problem::error,
                    subject,
                    RULES.name,
                    format!("{address}: {cause}"),
                ),
            }
        }
        let list = list.as_array().map_or(&[][..], Vec::as_slice);
        let unreachable = rules::Unreachable::among(subject, list, self.content.format());
        for (index, (json, unreachable)) in list.iter().zip(unreachable).enumerate() {
            if let Some(cause) = unreachable {
                let message = format!("rule {} never runs, since {cause}", index + 1);
                self.report(Problem::warning, subject, RULES.name, message);
            }
            if let Some(rule) = rules::read_block_in(json, Level::Rules, self.content.format()) {
                self.check_purpose(subject, index, &rule, json);
            }
        }
    }

    /// Mistakes that depend on whose rule it is.
    fn check_purpose(&mut self, subject: &Subject, index: usize, rule: &rules::Block, json: &Json) {
        let (is_tile, Some(trigger)) = (matches!(subject, Subject::Tile(_)), rule.trigger()) else {
            return;
        };
        let is_of_map = trigger.is_of_map();
        if !(is_tile || is_of_map && matches!(subject, Subject::Conditions(_))) {
            return;
        }
        // Empty rules stand before it, so that its blocks have their own addresses.
        let alone: Json = std::iter::repeat_n(Json::Null, index)
            .chain([json.clone()])
            .collect();
        for (address, json, verb) in rules::blocks(&alone) {
            let means_self = |field: &&rules::Field| {
                let name = field_of(json, field.name).map_or(Some(field.default), |name| {
                    if *name == true {
                        Some(rules::SELF)
                    } else {
                        name.as_str()
                    }
                });
                field.takes == Takes::Reference(Referent::Actor) && name == Some(rules::SELF)
            };
            for field in verb
                .iter()
                .flat_map(|verb| verb.fields())
                .filter(means_self)
            {
                let message = format!(
                    "{address}: {} means self, and this is no actor's rule; name an actor",
                    field.name
                );
                self.report(Problem::error, subject, RULES.name, message);
            }
        }
    }

    fn check_block(&mut self, subject: &Subject, address: &Address, json: &Json, verb: BlockKind) {
        for fault in verb.faults(json, self.content.format()) {
            self.report(
                Problem::error,
                subject,
                RULES.name,
                format!("{address}: {}: {}", fault.field, fault.cause),
            );
        }
        let is_blank = |name| {
            field_of(json, name)
                .is_some_and(|value| value == "" || value.as_array().is_some_and(Vec::is_empty))
        };
        if matches!(verb, BlockKind::Say | BlockKind::Text) && is_blank(verb.name()) {
            self.report(
                Problem::warning,
                subject,
                RULES.name,
                format!("{address} has no text"),
            );
        } else if verb == BlockKind::Ask
            && (is_blank(field::CHOICES.name) || field_of(json, field::CHOICES.name).is_none())
        {
            self.report(
                Problem::warning,
                subject,
                RULES.name,
                format!("{address} has no choices, so it is only a line"),
            );
        }
        for key in verb.unknown_keys(json) {
            self.report(
                Problem::warning,
                subject,
                RULES.name,
                format!(
                    "{address}: {} takes no {}, so that does nothing",
                    verb.name(),
                    crate::file::quoted(key)
                ),
            );
        }
        for field in verb
            .fields()
            .iter()
            .filter(|field| !matches!(field.takes, Takes::List(_)))
        {
            let Some(mut value) = field_of(json, field.name).cloned() else {
                continue;
            };
            let place = std::fmt::from_fn(|f| write!(f, "{address}: {}", field.name));
            field.visit(&mut value, &mut |referent, name| {
                self.check_reference_at(subject, RULES.name, &place, referent, name)
            });
            if let (Takes::Spot, Ok(Spot::Cell(Some(map), at))) = (field.takes, Spot::read(&value))
            {
                self.check_inside(
                    subject,
                    RULES.name,
                    &format!("{place} is"),
                    &map,
                    crate::Area::between(at, at),
                );
            }
        }
    }

    /// A misspelled flag is 0 for ever, and nothing else would say so.
    pub(super) fn check_flags(&mut self) {
        for flag in self
            .content
            .flags()
            .into_iter()
            .filter(|flag| flag.setters.is_empty())
        {
            for reader in &flag.readers {
                let message = format!(
                    "{} reads the flag {}, which no rule sets",
                    reader.place, flag.name
                );
                self.report(Problem::warning, &reader.subject, RULES.name, message);
            }
        }
    }
}
