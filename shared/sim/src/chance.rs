//! What is left to chance. All of it is drawn by the run's seed, unless the solver has loaded the dice.

use dungeon_content::{Amount, Decimal, Position};

use crate::Game;

impl Game {
    /// A number below `bound`, by the seed.
    pub(crate) fn roll(&mut self, bound: usize) -> usize {
        self.state.rolls = self.state.rolls.wrapping_add(1);
        (Position::new(self.state.rolls as i32, 0).scrambled(self.state.seed) % bound.max(1) as u64)
            as usize
    }

    /// Whether something happens that does so this often in a hundred. What is certain draws no number.
    pub(crate) fn happens(&mut self, percent: Amount) -> bool {
        let [chance, all] =
            [percent, Amount::whole(100)].map(|own| Decimal::from(own).millionths());
        chance >= all || chance > 0 && (self.roll(all as usize) as i64) < chance
    }

    /// A number below `bound` for a Roll of this flag.
    pub(crate) fn roll_for(&mut self, flag: &str, bound: u32) -> u32 {
        let matters = |dice: &crate::solve::LoadedDice| dice.follows_flag(self.content(), flag);
        match self.dice.as_deref().map(matters) {
            Some(true) => self.throw_loaded(bound),
            Some(false) => 0,
            None => self.roll(bound as usize) as u32,
        }
    }

    /// Whether an enemy leaves this item.
    pub(crate) fn drops(&mut self, item: &str, percent: Amount) -> bool {
        let is_open = !percent.is_zero() && percent < Amount::whole(100);
        match self.dice.as_deref().filter(|_| is_open) {
            Some(dice) => dice.follows_item(item) && self.throw_loaded(2) == 0,
            None => self.happens(percent),
        }
    }
}
