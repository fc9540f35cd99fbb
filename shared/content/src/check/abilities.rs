//! Checks of the ability table.

use std::collections::{HashMap, HashSet};

use super::Checker;
use crate::property::Referent;
use crate::{AbilityKind, Amount, Column, Problem, Subject, Token, TokenValue, fold};

impl Checker<'_> {
    pub(super) fn check_abilities(&mut self) {
        let table = self.content.abilities();
        let mut names = HashSet::new();
        // Of two with one name, the first counts.
        let kinds: HashMap<_, _> = (table.rows.iter().rev())
            .map(|ability| (fold(ability.name()), ability.kind()))
            .collect();
        for (row, ability) in table.rows.iter().enumerate() {
            let subject = Subject::Ability(row);
            if ability.name().is_empty() {
                self.report(
                    Problem::error,
                    &subject,
                    Column::Name.header(),
                    "it needs a Name".to_owned(),
                );
            } else if !names.insert(fold(ability.name())) {
                self.report(
                    Problem::error,
                    &subject,
                    Column::Name.header(),
                    "another ability has this Name".to_owned(),
                );
            }
            for column in Column::ALL {
                if let Err(cause) = column.normalise(ability.cell(column)) {
                    self.report(
                        Problem::error,
                        &subject,
                        column.header(),
                        format!("{}: {cause}", column.header()),
                    );
                }
            }
            for token in Token::all().filter(|token| {
                token.value() == TokenValue::Amount && token.format() <= self.content.format()
            }) {
                if let Some(Err(cause)) = ability.tokens().text(token).map(str::parse::<Amount>) {
                    let stat = token.key();
                    let column = Column::BattleStats.header();
                    self.report(
                        Problem::warning,
                        &subject,
                        column,
                        format!("{column}: {stat} counts as 0, since {cause}"),
                    );
                }
            }
            for frame in ability.frames().frames() {
                self.check_reference(&subject, "Frames", Referent::Image, frame);
            }
            let (opens, lock) = (Column::Opens.header(), ability.cell(Column::Opens));
            if !lock.is_empty() {
                self.check_reference(&subject, opens, Referent::Ability, lock);
                if kinds
                    .get(&fold(lock))
                    .is_some_and(|kind| *kind != AbilityKind::Lock)
                {
                    self.report(
                        Problem::error,
                        &subject,
                        opens,
                        format!("{opens} names \"{lock}\", which is not a lock"),
                    );
                }
            }
        }
    }
}
