//! Rules as a run knows them: read once, and shared by all who inherit them.

use crate::collections::OrderedMap;
use std::sync::Arc;

use dungeon_content::rules::{Block, Ending, Level, Trigger, field, field_of, read_block};
use dungeon_content::{Source, Traits};
use serde_json::Value as Json;

#[derive(Debug)]
pub(crate) struct Rule {
    /// Such as `rule 2 of Mayor`.
    pub(crate) label: Arc<str>,
    /// Its If, as it was written.
    pub(crate) condition: Option<String>,
    pub(crate) trigger: Trigger,
    pub(crate) block: Block,
    /// Whether it might have to be undone.
    pub(crate) may_be_refused: bool,
}

/// The lists that have been read, by their address in the content, which must outlive it.
#[derive(Default)]
pub(crate) struct RuleCache(OrderedMap<usize, Vec<Arc<Rule>>>);

impl Rule {
    pub(super) fn read(json: &Json, label: String) -> Option<Arc<Self>> {
        let block = read_block(json, Level::Rules)?;
        Some(Arc::new(Self {
            label: label.into(),
            condition: field_of(json, field::IF.name)
                .and_then(Json::as_str)
                .map(str::to_owned),
            trigger: block.trigger()?,
            may_be_refused: block
                .with_inner_blocks()
                .iter()
                .any(|inner| inner.kind.ending() == Ending::MayRefuse),
            block,
        }))
    }

    /// The period of a timer, in ticks.
    pub(crate) fn every(&self) -> u32 {
        self.block
            .ticks(&field::EVERY)
            .copied()
            .unwrap_or(crate::TICKS_PER_SECOND)
            .max(1)
    }

    /// A rule with a mistake in it is left out whole, and is among the game's problems.
    pub(crate) fn list(rules: &Json, owner: &str) -> Vec<Arc<Self>> {
        let rules = (1..).zip(rules.as_array().into_iter().flatten());
        rules
            .filter_map(|(number, json)| Self::read(json, format!("rule {number} of {owner}")))
            .collect()
    }
}

impl serde::Serialize for Rule {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.label)
    }
}

impl RuleCache {
    /// Those of an actor or a tile that messages call `name`: its own, and then those that it inherits.
    pub(crate) fn of(&mut self, traits: &Traits<'_>, name: &str) -> Vec<Arc<Rule>> {
        let list = |(source, rules): (Source<'_>, &Json)| {
            let owner = if let Source::Granter(owner) | Source::Type(owner) = source {
                owner
            } else {
                name
            };
            self.0
                .entry(std::ptr::from_ref(rules).addr())
                .or_insert_with(|| Rule::list(rules, owner))
                .clone()
        };
        traits.rule_lists().flat_map(list).collect()
    }
}
