//! Which rules can never run, and where a new one must go so that it can.

use std::fmt;

use serde_json::Value as Json;

use super::{Block, BlockKind, Field, Level, Takes, Trigger, field, read_block_in};
use crate::name::same_key;
use crate::{Format, Subject, same_name};

/// Why a rule never runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreachable {
    /// The rule at the index `by` has no If, and answers first.
    Hidden {
        by: usize,
        /// Whether both could run if this one came first.
        is_mended_by_moving: bool,
    },
    NotForTiles(Trigger),
}

impl Unreachable {
    /// Gives one answer for each rule. A rule with a mistake is left out of play, so it hides no other.
    pub fn among<'a>(
        subject: &Subject,
        rules: impl IntoIterator<Item = &'a Json>,
        format: Format,
    ) -> Vec<Option<Self>> {
        let mut catch_alls = Vec::<(usize, Block)>::new();
        let judge = |(index, json)| {
            let rule = read_block_in(json, Level::Rules, format)?;
            let trigger = rule.trigger()?;
            if matches!(subject, Subject::Tile(_)) && !trigger.reaches_tiles() {
                return Some(Self::NotForTiles(trigger));
            }
            if let Some((by, earlier)) = catch_alls.iter().find(|(_, other)| hides(other, &rule)) {
                return Some(Self::Hidden {
                    by: *by,
                    is_mended_by_moving: !hides(&rule, earlier),
                });
            }
            if rule.expression(&field::IF).is_none() {
                catch_alls.push((index, rule));
            }
            None
        };
        rules.into_iter().enumerate().map(judge).collect()
    }
}

impl fmt::Display for Unreachable {
    /// What follows `never runs, since`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hidden { by, .. } => write!(f, "rule {} has no If and comes first", by + 1),
            Self::NotForTiles(trigger) => write!(f, "a tile has no {} event", trigger.name()),
        }
    }
}

/// The index for a new rule: that of the first rule which would hide it, or else the end. One whose actions are
/// unfinished counts, since it will hide it once they are.
pub fn place_for_rule(rules: &[Json], new: &Json) -> usize {
    let hider = read_head(new).and_then(|new| {
        rules
            .iter()
            .position(|json| read_head(json).is_some_and(|rule| hides(&rule, &new)))
    });
    hider.unwrap_or(rules.len())
}

/// Reads a rule without its actions.
fn read_head(json: &Json) -> Option<Block> {
    let keys = json.as_object()?.iter();
    let head = keys.filter(|(key, _)| !same_key(key, field::DO.name));
    read_block_in(
        &head.map(|(key, value)| (key, value.clone())).collect(),
        Level::Rules,
        Format::Two,
    )
}

/// Whether `earlier` takes every event that `later` waits for.
fn hides(earlier: &Block, later: &Block) -> bool {
    let covers = |field: &Field| match (field.takes, earlier.name(field), later.name(field)) {
        _ if *field == field::IF => earlier.expression(field).is_none(),
        (Takes::List(_), ..) => true,
        (_, None, _) if *field == field::WITH => true,
        (_, Some(first), Some(second)) => same_name(first, second),
        (Takes::Ticks, ..) => {
            let ticks = |rule: &Block| rule.ticks(field).copied().or(field.default.parse().ok());
            ticks(earlier) == ticks(later)
        }
        _ => [earlier, later]
            .map(|rule| rule.operands.iter().find(|(name, _)| *name == field.name))
            .windows(2)
            .all(|pair| pair[0] == pair[1]),
    };
    BlockKind::When.fields().iter().all(covers)
}
