//! Checks of what format 2 adds to rules and fights: own values, calls, changed tiles, turns, states and elements.

use std::collections::HashSet;

use serde_json::Value as Json;

use super::Checker;
use crate::conditions::field::COMBAT;
use crate::conditions::puzzle::MOST_CHARGES;
use crate::expression::{Datum, Expression, Markup};
use crate::property::Referent;
use crate::property::actor::{self, RULES};
use crate::rules::{
    self, Block, BlockKind, Level, LiveStat, Takes, Trigger, field, field_of, value_key,
};
use crate::{Amount, Column, Format, Problem, Properties, Subject, Token, fold, same_name};

/// The Calls that a list of actions is sure to come to: those before anything that could end it or ask the player.
fn sure_calls(rule: &Block) -> impl Iterator<Item = &String> {
    let goes_on = |block: &&Block| {
        let mut inner = block.with_inner_blocks().into_iter();
        !inner.any(|own| {
            matches!(
                own.kind,
                BlockKind::Stop
                    | BlockKind::Win
                    | BlockKind::Lose
                    | BlockKind::Battle
                    | BlockKind::Puzzle
            ) || own.kind.ending() == rules::Ending::MayRefuse
        })
    };
    let blocks = rule.inner_blocks().take_while(goes_on);
    blocks
        .filter(|block| block.kind == BlockKind::Call)
        .filter_map(|block| block.name(block.main()))
}

/// Whether a Puzzle's Charges is a plain value that no puzzle can have.
fn asks_for_odd_charges(json: &Json) -> bool {
    let block = rules::read_block_in(json, Level::Actions, Format::Two);
    match block
        .as_ref()
        .and_then(|own| own.expression(&field::CHARGES))
    {
        Some(Expression::Literal(Datum::Number(number))) => {
            !(number.to_whole()).is_some_and(|charges| (1..=MOST_CHARGES).contains(&charges))
        }
        Some(Expression::Literal(Datum::Text(_))) => true,
        _ => false,
    }
}

impl Checker<'_> {
    pub(super) fn check_rpg(&mut self) {
        let content = self.content;
        if content.format() == Format::One {
            return;
        }
        let mut known: HashSet<_> = content.changing_values().into_iter().collect();
        for (_, own) in content.records() {
            known.extend(own.custom().map(|(name, _)| value_key(name)));
        }
        for (subject, own) in content.records() {
            if let Some(list) = own.rules() {
                self.check_own_values(&subject, list, &known);
                self.check_later_blocks(&subject, own, list);
            }
        }
        for (subject, asked, text) in content.asked_texts() {
            if let Takes::Reference(referent) = asked.takes
                && ![rules::SELF, rules::LEADER, rules::PARTY, rules::NO_TILE, ""]
                    .contains(&text.trim())
            {
                self.check_reference(&subject, &asked.name, referent, text.trim());
            } else if asked.takes == Takes::Line {
                Markup::visit_icons(&mut text.to_owned(), &mut |referent, name| {
                    self.check_reference(&subject, &asked.name, referent, name)
                });
            }
        }
        self.check_call_circles();
        self.check_quests();
        self.check_elements_and_states();
    }

    /// `known` has the keys of the custom properties that any actor has or any rule sets.
    fn check_own_values(&mut self, subject: &Subject, list: &Json, known: &HashSet<String>) {
        let content = self.content;
        for (address, name, takes) in rules::dotted_names(list) {
            let Some(value) = content.own_value(&name) else {
                continue;
            };
            let is_known = value.row().is_some()
                || LiveStat::named(value.property).is_some()
                || known.contains(&value_key(value.property));
            let fixed = value.why_fixed();
            if let Some(cause) = fixed.filter(|_| takes == Takes::Reference(Referent::Flag)) {
                self.report(
                    Problem::error,
                    subject,
                    RULES.name,
                    format!("{address}: {cause}"),
                );
            } else if value.owner == rules::SELF && matches!(subject, Subject::Tile(_)) {
                let message = format!("{address} reads {name}, and this is no actor's rule");
                self.report(Problem::error, subject, RULES.name, message);
            } else if !is_known {
                let message =
                    format!("{address} reads {name}, which no actor has and no rule sets");
                self.report(Problem::warning, subject, RULES.name, message);
            }
        }
    }

    fn check_later_blocks(&mut self, subject: &Subject, own: &Properties, list: &Json) {
        let content = self.content;
        let mut when = "";
        for (address, json, kind) in rules::blocks(list) {
            let Ok(kind) = kind else {
                continue;
            };
            let text = |name: &str| {
                let value = field_of(json, name).filter(|value| !Takes::Layer.is_worked_out(value));
                value
                    .and_then(Json::as_str)
                    .map(str::trim)
                    .filter(|text| !text.is_empty())
            };
            let main = text(kind.name()).unwrap_or_default();
            if kind == BlockKind::When {
                when = main;
            }
            let is_in = |trigger: Trigger| same_name(when, trigger.name());
            let named = || content.actor(content.actor_named(main)?);
            let cause = match kind {
                BlockKind::When
                    if is_in(Trigger::Call) && !matches!(subject, Subject::Conditions(_)) =>
                {
                    "only the game's rules can be called, so move it there".to_owned()
                }
                BlockKind::When if is_in(Trigger::Call) && text(field::NAME.name).is_none() => {
                    "it needs a Name to be called by".to_owned()
                }
                BlockKind::Call
                    if !main.is_empty()
                        && !content
                            .call_names()
                            .iter()
                            .any(|name| same_name(name, main)) =>
                {
                    format!("the game has no call rule with the Name \"{main}\"")
                }
                BlockKind::Use if !is_in(Trigger::Turn) && !is_in(Trigger::Call) => {
                    "Use belongs in a turn rule".to_owned()
                }
                BlockKind::Battle if is_in(Trigger::Turn) => {
                    "a Battle cannot start inside another".to_owned()
                }
                BlockKind::Puzzle
                    if is_in(Trigger::Turn)
                        || is_in(Trigger::Hit) && content.conditions().get(&COMBAT) == "battle" =>
                {
                    "a Puzzle cannot open in a battle".to_owned()
                }
                BlockKind::Puzzle if asks_for_odd_charges(json) => {
                    format!("Charges must be a whole number from 1 to {MOST_CHARGES}")
                }
                BlockKind::Join if named().is_some_and(|own| own.get(&actor::GRANTER)) => {
                    format!("{main} is a Granter, and only an actor can join")
                }
                BlockKind::SetTile
                    if let Some(layer) = text(field::LAYER.name)
                        && !content.maps_of_tiles(own, json).iter().any(|map| {
                            let map = content.maps().get(map);
                            map.is_some_and(|map| map.layer_index(layer).is_some())
                        }) =>
                {
                    format!("its map has no layer \"{layer}\"")
                }
                _ => continue,
            };
            self.report(
                Problem::error,
                subject,
                RULES.name,
                format!("{address}: {cause}"),
            );
        }
    }

    /// A quest is named by free text, so a slip of the finger would leave it open for good.
    fn check_quests(&mut self) {
        let (mut begun, mut ended) = (HashSet::new(), Vec::new());
        for (subject, own) in self.content.records() {
            for (address, json, kind) in own.rules().into_iter().flat_map(rules::blocks) {
                let text = |name| field_of(json, name).and_then(Json::as_str).map(str::trim);
                let Some(quest) = text(field::QUEST.name)
                    .filter(|own| !own.is_empty() && kind == Ok(BlockKind::Objective))
                else {
                    continue;
                };
                if quest.contains('{') {
                    return;
                } else if text(BlockKind::Objective.name()) == Some("") {
                    ended.push((subject.clone(), address, quest));
                } else {
                    begun.insert(fold(quest));
                }
            }
        }
        for (subject, address, quest) in ended {
            if !begun.contains(&fold(quest)) {
                let message =
                    format!("{address} ends the quest \"{quest}\", which no Objective begins");
                self.report(Problem::warning, &subject, RULES.name, message);
            }
        }
    }

    /// Finds the rules that are sure to call themselves again.
    fn check_call_circles(&mut self) {
        let list = self.content.conditions().rules().and_then(Json::as_array);
        let read = |json| rules::read_block_in(json, Level::Rules, Format::Two);
        let all: Vec<_> = list.into_iter().flatten().map(read).collect();
        let name_of = |index: usize| {
            let rule = all[index]
                .as_ref()
                .filter(|rule| rule.trigger() == Some(Trigger::Call));
            rule?.name(&field::NAME)
        };
        let sure_rule = |name: &String| {
            let first = (0..all.len())
                .find(|index| name_of(*index).is_some_and(|own| same_name(own, name)));
            first.filter(|index| {
                all[*index]
                    .iter()
                    .all(|rule| rule.expression(&field::IF).is_none())
            })
        };
        let onward = |index: &usize| -> Vec<_> {
            all[*index]
                .iter()
                .flat_map(sure_calls)
                .filter_map(sure_rule)
                .collect()
        };
        for start in (0..all.len()).filter(|index| name_of(*index).is_some()) {
            // Each circle is told once, at its first rule.
            let later = |index: &usize| onward(index).into_iter().filter(|next| *next >= start);
            let mut paths = vec![vec![start]];
            let mut seen = HashSet::new();
            while let Some(path) = paths.pop() {
                for next in path.last().into_iter().flat_map(later) {
                    let path = [&path[..], &[next]].concat();
                    if next == start {
                        let names: Vec<_> = path.into_iter().filter_map(name_of).cloned().collect();
                        let message = format!(
                            "rule {} calls itself for ever: {}",
                            start + 1,
                            names.join(" → ")
                        );
                        let subject = Subject::Conditions(RULES.group.to_owned());
                        self.report(Problem::error, &subject, RULES.name, message);
                        paths.clear();
                        break;
                    } else if seen.insert(next) {
                        paths.push(path);
                    }
                }
            }
        }
    }

    fn check_elements_and_states(&mut self) {
        let content = self.content;
        let column = Column::BattleStats.header();
        let mut elements = HashSet::new();
        for (row, ability) in content.abilities().rows.iter().enumerate() {
            let (subject, tokens) = (Subject::Ability(row), ability.tokens());
            elements.extend(tokens.text(Token::Element).map(fold));
            if let Some(state) = tokens.text(Token::State) {
                self.check_reference(&subject, column, Referent::Granter, state);
            }
            let cause = if tokens.has(Token::Turns) && !tokens.has(Token::State) {
                "turns does nothing without a state"
            } else if tokens.amount(Token::Chance) > Amount::whole(100) {
                "chance is from 0 to 100"
            } else {
                continue;
            };
            self.report(
                Problem::warning,
                &subject,
                column,
                format!("{column}: {cause}"),
            );
        }
        for (subject, own) in content.records() {
            for key in [&actor::WEAK, &actor::RESIST] {
                let shape = key.shape().filter(|_| own.row(key.name).is_some());
                let entries = shape.and_then(|shape| shape.read(&own.own(key)?).ok());
                for entry in entries.into_iter().flatten() {
                    if !elements.contains(&fold(&entry.name)) {
                        let message = format!(
                            "{} names \"{}\", and no ability has that element",
                            key.name, entry.name
                        );
                        self.report(Problem::warning, &subject, key.name, message);
                    }
                }
            }
        }
    }
}
