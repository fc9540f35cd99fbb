//! The one transfer that items, keys, locks, chests and shops share.

use std::sync::Arc;

use dungeon_content::{Amount, limits, same_name};
use serde::Serialize;

use crate::Game;
use crate::world::ActorIndex;

/// One slot of an inventory. Its amount is never 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Slot {
    pub name: Arc<str>,
    pub amount: Amount,
}

impl Game {
    /// How much of an item these actors hold between them.
    pub(crate) fn amount_held(&self, holders: &[ActorIndex], item: &str) -> Amount {
        let slots = holders
            .iter()
            .flat_map(|holder| &self.actor(*holder).inventory);
        slots
            .filter(|slot| same_name(&slot.name, item))
            .fold(Amount::ZERO, |sum, slot| sum.saturating_add(slot.amount))
    }

    /// Puts all of `goods` into these actors' inventories, matching slots first and then empty ones, or, if any
    /// of it does not fit, changes nothing.
    #[must_use]
    pub(crate) fn receive(&mut self, receivers: &[ActorIndex], goods: &[Slot]) -> bool {
        let mut bags: Vec<_> = receivers
            .iter()
            .map(|receiver| self.actor(*receiver).inventory.clone())
            .collect();
        for Slot { name, amount } in goods {
            let (limit, mut left) = (self.world.stack_limit(name), *amount);
            for slot in bags
                .iter_mut()
                .flatten()
                .filter(|slot| same_name(&slot.name, name))
            {
                let moved = left.min(limit.saturating_sub(slot.amount));
                (slot.amount, left) = (
                    slot.amount.saturating_add(moved),
                    left.saturating_sub(moved),
                );
            }
            while !left.is_zero() {
                let bag = bags
                    .iter_mut()
                    .find(|bag| bag.len() < limits::INVENTORY_SLOTS);
                let Some(bag) = bag.filter(|_| !limit.is_zero()) else {
                    return false;
                };
                bag.push(Slot {
                    name: name.clone(),
                    amount: left.min(limit),
                });
                left = left.saturating_sub(limit);
            }
        }
        for (receiver, bag) in receivers.iter().zip(bags) {
            self.actor_mut(*receiver).inventory = bag;
        }
        true
    }

    /// Takes `amount` of an item from these actors, or what they have. Empty stacks vanish.
    pub(crate) fn spend(&mut self, holders: &[ActorIndex], item: &str, mut amount: Amount) {
        for holder in holders {
            let bag = &mut self.actor_mut(*holder).inventory;
            for slot in bag.iter_mut().filter(|slot| same_name(&slot.name, item)) {
                (slot.amount, amount) = (
                    slot.amount.saturating_sub(amount),
                    amount.saturating_sub(slot.amount),
                );
            }
            bag.retain(|slot| !slot.amount.is_zero());
        }
    }
}
