//! The two kinds of name that only rules refer to: that of a `call` rule, and that of a layer.

use serde_json::Value as Json;

use super::edit::field_mut;
use super::walk::change_blocks;
use super::{BlockKind, Level, Spot, Trigger, field, field_of};
use crate::name::same_key;
use crate::property::actor::RULES;
use crate::{Content, EditError, Name, Properties, Subject, Transaction, Value, same_name};

fn text_of<'a>(block: &'a Json, field: &str) -> Option<&'a str> {
    field_of(block, field)?.as_str().map(str::trim)
}

/// The Name of a rule, if it is one that is called.
pub(super) fn call_name(rule: &Json) -> Option<&str> {
    let when = text_of(rule, BlockKind::When.name())?;
    text_of(rule, field::NAME.name)
        .filter(|name| !name.is_empty() && same_key(when, Trigger::Call.name()))
}

#[doc(hidden)]
impl Content {
    pub(super) fn game_rules(&self) -> &[Json] {
        let rules = self.conditions().rules().and_then(Json::as_array);
        rules.map_or(&[], Vec::as_slice)
    }

    /// Every block of this kind, in whichever rule.
    pub fn blocks_of(&self, kind: BlockKind) -> Vec<&Json> {
        let lists = self
            .records()
            .into_iter()
            .filter_map(|(_, own)| own.rules());
        let blocks = lists
            .flat_map(super::blocks)
            .filter(|(.., own)| *own == Ok(kind));
        blocks.map(|(_, json, _)| json).collect()
    }

    /// A game that has none is shown none of the puzzle's conditions and words.
    pub fn has_puzzle(&self) -> bool {
        !self.blocks_of(BlockKind::Puzzle).is_empty()
    }

    /// Whether that group of the conditions is to be shown.
    pub fn has_use_for(&self, group: &str) -> bool {
        group != crate::conditions::puzzle::CHARGES.group || self.has_puzzle()
    }

    /// The names that a Call can ask for, each once.
    pub fn call_names(&self) -> Vec<&str> {
        let mut names = Vec::<&str>::new();
        for name in self.game_rules().iter().filter_map(call_name) {
            if !names.iter().any(|known| same_name(known, name)) {
                names.push(name);
            }
        }
        names
    }

    /// The maps on which a Set Tile of this record may change cells.
    pub fn maps_of_tiles(&self, own: &Properties, block: &Json) -> Vec<&Name> {
        let named = match field_of(block, field::CORNER.name).map(Spot::read) {
            Some(Ok(Spot::Cell(Some(map), _))) => Some(map),
            Some(Ok(Spot::Actor(name))) if name != super::SELF && !name.is_empty() => {
                let other = self.actor_named(&name).and_then(|key| self.actor(key));
                other.and_then(|other| Some(other.place()?.0.to_owned()))
            }
            _ => own.place().map(|(map, _)| map.to_owned()),
        };
        let maps = self.maps().names();
        maps.filter(|map| named.as_ref().is_none_or(|name| same_name(name, map)))
            .collect()
    }
}

impl Transaction<'_> {
    fn change_all_blocks(
        &mut self,
        change: impl Fn(&Content, &Properties, BlockKind, &mut Json),
    ) -> Result<(), EditError> {
        let content = self.content().clone();
        for (subject, own) in content.records() {
            let Some(old) = own.rules() else {
                continue;
            };
            let mut rules = old.clone();
            change_blocks(&mut rules, Level::Rules, &mut |kind, block| {
                change(&content, own, kind, block)
            });
            if rules != *old {
                self.set_property(&subject, RULES.name, Some(Value::Raw(rules)))?;
            }
        }
        Ok(())
    }

    /// One of the game's rules is about to get this Name. If it is the last with its old one, the Calls follow.
    pub(super) fn follow_call_rename(
        &mut self,
        subject: &Subject,
        index: usize,
        new: &str,
    ) -> Result<(), EditError> {
        let content = self.content().clone();
        let rules = content.game_rules();
        let Some(old) = rules.get(index).and_then(call_name) else {
            return Ok(());
        };
        let namesakes = rules.iter().filter_map(call_name);
        if !matches!(subject, Subject::Conditions(_))
            || new.trim().is_empty()
            || namesakes.filter(|name| same_name(name, old)).count() > 1
        {
            return Ok(());
        }
        self.change_all_blocks(|_, _, kind, block| {
            if kind == BlockKind::Call
                && text_of(block, kind.name()).is_some_and(|name| same_name(name, old))
                && let Some(name) = field_mut(block, kind.name())
            {
                *name = new.trim().into();
            }
        })
    }

    /// A layer has been renamed. A Set Tile follows, unless it may also be meant for a map that keeps the old name.
    pub(crate) fn follow_layer_in_rules(
        &mut self,
        map: &str,
        old: &str,
        new: &str,
    ) -> Result<(), EditError> {
        self.change_all_blocks(|content, own, kind, block| {
            if kind != BlockKind::SetTile
                || !text_of(block, field::LAYER.name).is_some_and(|name| same_name(name, old))
            {
                return;
            }
            let maps = content.maps_of_tiles(own, block);
            let keeps_old = |other: &&Name| {
                let layers = content.maps().get(other);
                !same_name(other, map) && layers.is_some_and(|own| own.layer_index(old).is_some())
            };
            if maps.iter().any(|other| same_name(other, map))
                && !maps.iter().any(keeps_old)
                && let Some(name) = field_mut(block, field::LAYER.name)
            {
                *name = new.into();
            }
        })
    }
}
