//! Rules as a run knows them: read once, and shared by all who inherit them.

use crate::collections::OrderedMap;
use std::sync::Arc;

use dungeon_content::property::actor;
use dungeon_content::rules::{
    Block, BlockKind, Ending, Level, Trigger, field, field_of, read_block_in,
};
use dungeon_content::{Content, Format, Source, Subject, Traits, same_name};
use serde_json::Value as Json;

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    /// Such as `rule 2 of Mayor`.
    pub(crate) label: Arc<str>,
    /// Whose list it is in, and where.
    pub(crate) owner: RuleOwner,
    pub(crate) index: usize,
    /// Its If, as it was written.
    pub(crate) condition: Option<String>,
    pub(crate) trigger: Trigger,
    pub(crate) block: Block,
    /// Whether it might have to be undone.
    pub(crate) may_be_refused: bool,
}

/// The lists that have been read, by their address in the content, which must outlive it.
pub(crate) struct RuleCache(OrderedMap<usize, Vec<Arc<Rule>>>, Format);

/// What has a list of rules, by its name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum RuleOwner {
    Game,
    Actor(String),
    Type(String),
    Tile(String),
    /// The rule is being previewed.
    Nobody,
}

impl RuleOwner {
    /// Where the content has its rules.
    pub fn subject(&self, content: &Content) -> Option<Subject> {
        match self {
            Self::Game => Some(Subject::Conditions(actor::RULES.group.to_owned())),
            Self::Actor(name) => content.actor_named(name).map(Subject::Actor),
            Self::Type(name) => Some(Subject::Type(name.clone())),
            Self::Tile(name) => content.tile_name(name).cloned().map(Subject::Tile),
            Self::Nobody => None,
        }
    }
}

impl Rule {
    pub(super) fn read(
        json: &Json,
        owner: &RuleOwner,
        index: usize,
        format: Format,
    ) -> Option<Arc<Self>> {
        let block = read_block_in(json, Level::Rules, format)?;
        let number = index + 1;
        let label = match owner {
            RuleOwner::Game => format!("rule {number} of the game"),
            RuleOwner::Actor(name) | RuleOwner::Type(name) => format!("rule {number} of {name}"),
            RuleOwner::Tile(name) => format!("rule {number} of the tile {name}"),
            RuleOwner::Nobody => "the rule".to_owned(),
        };
        Some(Arc::new(Self {
            label: label.into(),
            owner: owner.clone(),
            index,
            condition: field_of(json, field::IF.name)
                .and_then(Json::as_str)
                .map(str::to_owned),
            trigger: block.trigger()?,
            may_be_refused: block.with_inner_blocks().iter().any(|inner| {
                inner.kind.ending() == Ending::MayRefuse || inner.kind == BlockKind::Call
            }),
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
    pub(crate) fn list(rules: &Json, owner: &RuleOwner, format: Format) -> Vec<Arc<Self>> {
        let rules = rules.as_array().into_iter().flatten().enumerate();
        rules
            .filter_map(|(index, json)| Self::read(json, owner, index, format))
            .collect()
    }

    /// Whether a Call of this name asks it.
    pub(crate) fn is_called(&self, name: &str) -> bool {
        self.trigger == Trigger::Call
            && self
                .block
                .name(&field::NAME)
                .is_some_and(|own| same_name(own, name))
    }
}

impl serde::Serialize for Rule {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.label)
    }
}

impl RuleCache {
    pub(crate) fn new(format: Format) -> Self {
        Self(OrderedMap::default(), format)
    }

    /// Those of an actor or a tile: its own, and then those that it inherits.
    pub(crate) fn of(
        &mut self,
        traits: &Traits<'_>,
        own: impl Fn() -> RuleOwner,
    ) -> Vec<Arc<Rule>> {
        let list = |(source, rules): (Source<'_>, &Json)| {
            let owner = || match source {
                Source::Granter(name) => RuleOwner::Actor(name.to_owned()),
                Source::Type(name) => RuleOwner::Type(name.to_owned()),
                Source::Own | Source::Default => own(),
            };
            self.0
                .entry(std::ptr::from_ref(rules).addr())
                .or_insert_with(|| Rule::list(rules, &owner(), self.1))
                .clone()
        };
        traits.rule_lists().flat_map(list).collect()
    }
}
