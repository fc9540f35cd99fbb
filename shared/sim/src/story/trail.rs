//! Which blocks are running, for the editor to light and to stop at.

use std::sync::Arc;

use dungeon_content::rules::{Address, Block, ListAddress};

use super::{Rule, RuleOwner, Running};
use crate::Game;

/// One block among the rules of the content.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BlockPlace {
    pub owner: RuleOwner,
    pub address: Address,
}

/// A block that has run. Its address is worked out only if it is asked for.
#[derive(Clone)]
pub(crate) struct Footprint {
    rule: Arc<Rule>,
    actions: Arc<[Block]>,
    index: usize,
}

impl Footprint {
    fn place(&self) -> Option<BlockPlace> {
        let rule = ListAddress::default().at(self.rule.index);
        Some(BlockPlace {
            owner: self.rule.owner.clone(),
            address: self
                .rule
                .block
                .address_of(&self.actions, &rule)?
                .at(self.index),
        })
    }
}

impl Running {
    /// The rule that its list at this depth is part of.
    fn rule_at(&self, depth: usize) -> &Arc<Rule> {
        let mut frames = self.frames.iter().take(depth + 1).rev();
        frames
            .find_map(|frame| frame.called.as_ref())
            .unwrap_or(&self.rule)
    }
}

impl Game {
    /// Gives the rule that the block is part of, which may be one that was called.
    pub(super) fn note_footprint(
        &mut self,
        actions: &Arc<[Block]>,
        index: usize,
    ) -> Option<Arc<Rule>> {
        let running = self.state.story.running.as_ref()?;
        let rule = running.rule_at(running.frames.len()).clone();
        self.trail.push(Footprint {
            rule: rule.clone(),
            actions: actions.clone(),
            index,
        });
        Some(rule)
    }

    /// The blocks that the last tick ran, in order.
    #[doc(hidden)]
    pub fn blocks_run(&self) -> impl Iterator<Item = BlockPlace> {
        self.trail.iter().filter_map(Footprint::place)
    }

    /// The block that is waiting, and each Call and Battle that it is inside.
    #[doc(hidden)]
    pub fn blocks_waiting(&self) -> Vec<BlockPlace> {
        let mut places = Vec::new();
        for running in self.state.story.all_running() {
            for (depth, frame) in running.frames.iter().enumerate() {
                let inner = running.frames.get(depth + 1);
                if inner.is_none_or(|inner| inner.called.is_some()) && frame.next > 0 {
                    let footprint = Footprint {
                        rule: running.rule_at(depth).clone(),
                        actions: frame.actions.clone(),
                        index: frame.next - 1,
                    };
                    places.extend(footprint.place());
                }
            }
        }
        places
    }
}
