//! What a rule gives after a puzzle or a battle is won. It is never lost to full bags.

use dungeon_content::Amount;

use super::Story;
use crate::{ActorId, Event, Game, Refusal, Slot};

/// One Give fills no more Body Bags than this. Whatever is left over joins the last stack.
const MOST_BAGS: usize = 20;

impl Story {
    /// From here on, the running rule's gifts are a harvest.
    pub(super) fn begin_harvest(&mut self) {
        if let Some(running) = &mut self.running {
            running.is_harvest = true;
        }
    }
}

impl Game {
    /// In a harvest, a Give to the party never fails: the `holders` take what they have room for, and the rest is kept
    /// for [`Self::drop_spilled`]. Says whether this is such a Give.
    pub(super) fn gather_harvest(&mut self, holders: &[ActorId], goods: Slot) -> bool {
        let running = self.state.story.running.as_ref();
        if !running.is_some_and(|own| own.is_harvest) || !self.party().contains(&holders[0]) {
            return false;
        }
        let left = self.receive_some(holders, &goods);
        if left < goods.amount {
            self.events.push(Event::Found {
                item: goods.name.to_string(),
                amount: goods.amount.saturating_sub(left),
            });
        }
        self.refuse(Refusal::Spilled(goods.name.to_string()));
        self.state
            .progress
            .spilled
            .push(Slot::new(goods.name, left));
        true
    }

    /// It waits for the rules to end, so that a Teleport leaves nothing behind.
    pub(super) fn drop_spilled(&mut self) {
        for mut goods in std::mem::take(&mut self.state.progress.spilled) {
            let mut last = None;
            for _ in 0..MOST_BAGS {
                if !goods.amount.is_zero() {
                    let bag = *last.insert(self.bag_underfoot());
                    goods.amount = self.receive_some(&[bag], &goods);
                }
            }
            if let Some(stack) = last.and_then(|bag| self.actor_mut(bag).inventory.last_mut()) {
                stack.amount = stack.amount.saturating_add(goods.amount);
            }
        }
    }

    /// Fills the `holders` a stack at a time, and gives what is left over.
    fn receive_some(&mut self, holders: &[ActorId], goods: &Slot) -> Amount {
        let (mut left, stack) = (goods.amount, self.world.stack_limit(&goods.name));
        while !left.min(stack).is_zero()
            && self.receive(holders, &[Slot::new(goods.name.clone(), left.min(stack))])
        {
            left = left.saturating_sub(stack);
        }
        left
    }
}
