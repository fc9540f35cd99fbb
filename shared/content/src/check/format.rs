//! In a game of format 1, what format 2 would give a meaning.

use super::Checker;
use crate::property::actor;
use crate::{Column, Format, Problem, Subject};

impl Checker<'_> {
    pub(super) fn check_format(&mut self) {
        let content = self.content;
        if content.format() == Format::Two {
            return;
        }
        for (subject, name) in content.taken_names() {
            let message = format!(
                "{name} is a property of your own here, and format 2 would give it a meaning. Raising the game renames it to Custom {name}"
            );
            self.report(Problem::warning, &subject, &name, message);
        }
        for name in content.taken_groups() {
            let message = format!(
                "the conditions have a key {name}, which does nothing here, and format 2 would give it a meaning. Raising the game renames it to Custom {name}"
            );
            self.report(Problem::warning, &Subject::Settings, "", message);
        }
        for (subject, own) in content.records() {
            for found in content.later_uses(own) {
                let (place, property) = match &found.address {
                    Some(address) => (format!("{address}: "), actor::RULES.name),
                    None => (String::new(), actor::TYPE.name),
                };
                let make = if found.is_error {
                    Problem::error
                } else {
                    Problem::warning
                };
                let message = format!(
                    "{place}format 1 does not have {}, and format 2 would give it a meaning",
                    found.what
                );
                self.report(make, &subject, property, message);
            }
        }
        for (row, ability) in content.abilities().rows.iter().enumerate() {
            for key in ability.later_tokens().map(|token| token.key()) {
                let message = format!(
                    "the token {key} does nothing here, and format 2 would give it a meaning. Raising the game renames it to custom-{key}"
                );
                let column = Column::BattleStats.header();
                self.report(Problem::warning, &Subject::Ability(row), column, message);
            }
        }
    }
}
