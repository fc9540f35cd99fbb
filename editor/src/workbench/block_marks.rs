//! Breakpoints, and the blocks that Play is running. Neither is part of the game.

use dungeon_content::rules::{Address, BlockKind, blocks};
use dungeon_content::{Content, Subject};
use serde_json::Value as Json;

use super::rule_focus::own_rules;

#[derive(Clone, Default)]
pub(crate) struct BlockMarks {
    breakpoints: Vec<Breakpoint>,
    /// Each with how brightly, up to 1.
    pub(crate) lit: Vec<(Subject, Address, f32)>,
}

#[derive(Clone)]
struct Breakpoint {
    subject: Subject,
    address: Address,
    /// The block, by which it is found again when it has moved.
    json: Json,
}

impl BlockMarks {
    pub(crate) fn breakpoints(&self) -> impl Iterator<Item = (&Subject, &Address)> {
        self.breakpoints
            .iter()
            .map(|own| (&own.subject, &own.address))
    }

    pub(crate) fn has_breakpoint(&self, subject: &Subject, address: &Address) -> bool {
        self.breakpoints().any(|own| own == (subject, address))
    }

    pub(crate) fn toggle_breakpoint(&mut self, subject: &Subject, address: &Address, json: &Json) {
        if self.has_breakpoint(subject, address) {
            self.breakpoints
                .retain(|own| (&own.subject, &own.address) != (subject, address));
        } else {
            self.breakpoints.push(Breakpoint {
                subject: subject.clone(),
                address: address.clone(),
                json: json.clone(),
            });
        }
    }

    /// How brightly the block is lit, or with `takes_inner` any block inside it.
    pub(crate) fn light(
        &self,
        subject: &Subject,
        address: &Address,
        takes_inner: bool,
    ) -> Option<f32> {
        let lit = self.lit.iter().filter(|(own, at, _)| {
            own == subject && (at == address || takes_inner && address.encloses(at))
        });
        lit.map(|(.., strength)| *strength).reduce(f32::max)
    }

    /// Keeps each breakpoint on its block, whether that was moved or edited, and drops it with the block.
    pub(super) fn follow(&mut self, content: &Content) {
        self.breakpoints.retain_mut(|own| {
            let all = own_rules(content, &own.subject)
                .map(blocks)
                .unwrap_or_default();
            let kind = BlockKind::of(&own.json, own.address.list.level());
            let same = all.iter().filter(|(_, json, _)| **json == own.json);
            let nearest = same.min_by_key(|(at, ..)| {
                (
                    at.list != own.address.list,
                    at.index.abs_diff(own.address.index),
                )
            });
            let edited = || {
                all.iter()
                    .find(|(at, _, other)| *at == own.address && *other == kind)
            };
            let Some((address, json, _)) = nearest.or_else(edited) else {
                return false;
            };
            own.address = address.clone();
            own.json = (*json).clone();
            true
        });
    }
}
