//! In the search over deeds, whatever is left to chance and has a bearing takes each of its values in turn.

use std::sync::Arc;

use dungeon_content::Content;

use super::study::Study;
use crate::Game;

#[derive(Clone)]
pub(crate) struct LoadedDice {
    pub(super) study: Arc<Study>,
    /// What the deed's throws come to, in order. Any further one comes to 0.
    pub(super) values: Arc<[u32]>,
    /// How many values the first of those further throws could have had.
    pub(super) wanted: Option<u32>,
}

impl LoadedDice {
    pub(crate) fn follows_flag(&self, content: &Content, name: &str) -> bool {
        self.study.follows(content, name)
    }

    pub(crate) fn follows_item(&self, item: &str) -> bool {
        self.study.is_item(item)
    }
}

impl Game {
    /// The count of throws is part of the state, so a rule that is undone throws the same again, as it does in play.
    pub(crate) fn throw_loaded(&mut self, bound: u32) -> u32 {
        let count = self.state.rolls as usize;
        let Some(dice) = self.dice.as_mut().filter(|_| bound > 1) else {
            return 0;
        };
        self.state.rolls += 1;
        if count == dice.values.len() {
            dice.wanted = dice.wanted.max(Some(bound));
        }
        dice.values.get(count).map_or(0, |value| value % bound)
    }
}
