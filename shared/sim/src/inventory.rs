//! The one transfer that items, keys, locks, chests and shops share.

use std::sync::Arc;

use dungeon_content::conditions::shop;
use dungeon_content::{AbilityKind, Amount, limits, same_name};
use serde::{Deserialize, Serialize};

use crate::{ActorId, Event, Game, Refusal};

/// One slot of an inventory. Its amount is never 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Slot {
    pub name: Arc<str>,
    pub amount: Amount,
    #[serde(
        default,
        rename = "Equipped",
        skip_serializing_if = "std::ops::Not::not"
    )]
    pub is_equipped: bool,
}

/// One unit of a slot, or what is left of it, going between a shop and the party.
#[derive(Clone, Debug)]
pub(crate) struct Deal {
    shop: ActorId,
    holder: ActorId,
    slot: usize,
    amount: Amount,
    pub(crate) price: Amount,
}

impl Slot {
    pub(crate) fn new(name: Arc<str>, amount: Amount) -> Self {
        Self {
            name,
            amount,
            is_equipped: false,
        }
    }
}

impl Game {
    /// How much of an item these actors hold between them.
    pub(crate) fn amount_held(&self, holders: &[ActorId], item: &str) -> Amount {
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
    pub(crate) fn receive(&mut self, receivers: &[ActorId], goods: &[Slot]) -> bool {
        let mut bags: Vec<_> = receivers
            .iter()
            .map(|receiver| self.actor(*receiver).inventory.clone())
            .collect();
        for Slot { name, amount, .. } in goods {
            let limit = self.world.stack_limit(name);
            let mut left = *amount;
            for slot in bags
                .iter_mut()
                .flatten()
                .filter(|slot| same_name(&slot.name, name))
            {
                let moved = left.min(limit.saturating_sub(slot.amount));
                slot.amount = slot.amount.saturating_add(moved);
                left = left.saturating_sub(moved);
            }
            while !left.is_zero() {
                let bag = bags
                    .iter_mut()
                    .find(|bag| bag.len() < limits::INVENTORY_SLOTS);
                let Some(bag) = bag.filter(|_| !limit.is_zero()) else {
                    return false;
                };
                bag.push(Slot::new(name.clone(), left.min(limit)));
                left = left.saturating_sub(limit);
            }
        }
        for (receiver, bag) in receivers.iter().zip(bags) {
            self.actor_mut(*receiver).inventory = bag;
        }
        true
    }

    /// Moves `amount` out of a slot, all or nothing.
    pub(crate) fn transfer(
        &mut self,
        from: ActorId,
        index: usize,
        amount: Amount,
        to: &[ActorId],
    ) -> Result<(), Refusal> {
        let Some(slot) = self.actor(from).inventory.get(index).cloned() else {
            return Ok(());
        };
        if !self.receive(to, &[Slot::new(slot.name.clone(), amount.min(slot.amount))]) {
            return Err(Refusal::NoRoom(slot.name.to_string()));
        }
        let bag = &mut self.actor_mut(from).inventory;
        bag[index].amount = slot.amount.saturating_sub(amount);
        bag.retain(|slot| !slot.amount.is_zero());
        Ok(())
    }

    pub(crate) fn pay(&mut self, from: ActorId, to: ActorId, ess: Amount) {
        self.actor_mut(from).ess = self.actor(from).ess.saturating_sub(ess);
        self.actor_mut(to).ess = self.actor(to).ess.saturating_add(ess);
    }

    /// Moves an actor's Ess to the party's purse, as much as that holds, and gives how much.
    pub(crate) fn take_ess(&mut self, from: ActorId) -> Amount {
        let ess = self
            .actor(from)
            .ess
            .min(Amount::MAX.saturating_sub(self.purse()));
        self.pay(from, self.leader(), ess);
        ess
    }

    pub(crate) fn find_ess(&mut self, container: ActorId) {
        let ess = self.take_ess(container);
        if !ess.is_zero() {
            self.events.push(Event::FoundEss(ess));
        }
    }

    /// What an actor knows cannot be given, dropped or sold.
    pub(crate) fn is_tradable(&self, item: &str) -> bool {
        self.world
            .ability(item)
            .is_none_or(|ability| ability.kind() != AbilityKind::Ability)
    }

    /// Whether it may leave the party altogether.
    pub(crate) fn can_part_with(&self, item: &str) -> bool {
        let is_key = (self.world.ability(item)).is_some_and(|own| own.kind() == AbilityKind::Key);
        self.is_tradable(item) && !(is_key && self.content().conditions().get(&shop::KEEP_KEYS))
    }

    pub(crate) fn deal(&self, shop: ActorId, holder: ActorId, slot: usize) -> Deal {
        let held = &self.actor(holder).inventory[slot];
        let amount = held.amount.min(Amount::ONE);
        let value = self
            .world
            .ability(&held.name)
            .filter(|_| !self.role(shop).is_free)
            .map(|ability| ability.value())
            .unwrap_or_default();
        let rate = |key| Amount::try_from(self.content().conditions().get(key)).unwrap_or_default();
        let price = if holder == shop {
            value
                .times_rounding_up(rate(&shop::BUY_RATE))
                .and_then(|each| each.times_rounding_up(amount))
        } else {
            let is_rounded = self.content().conditions().get(&shop::ROUND_SALES);
            value
                .times_rounding_down(rate(&shop::SELL_RATE))
                .and_then(|each| each.times_rounding_down(amount))
                .map(|price| if is_rounded { price.floor() } else { price })
        };
        Deal {
            shop,
            holder,
            slot,
            amount,
            price: price.unwrap_or(Amount::MAX),
        }
    }

    /// A shop that has a purse pays out of it, so no Ess is made or lost.
    pub(crate) fn trade(
        &mut self,
        &Deal {
            shop,
            holder,
            slot,
            amount,
            price,
        }: &Deal,
    ) -> Result<(), Refusal> {
        let (buyer, seller, to) = if holder == shop {
            (self.leader(), shop, self.party().to_vec())
        } else {
            (shop, self.leader(), vec![shop])
        };
        let item = self.actor(holder).inventory[slot].name.clone();
        let purse = self.actor(buyer).ess;
        if purse < price && (buyer != shop || self.role(shop).has_purse) {
            return Err(Refusal::TooDearToBuy {
                item: item.to_string(),
                price,
                buyer: self.shown_name(buyer),
                purse,
            });
        } else if self.actor(seller).ess.checked_add(price).is_none() {
            return Err(Refusal::PurseIsFull(self.shown_name(seller)));
        }
        self.transfer(holder, slot, amount, &to)?;
        self.pay(buyer, seller, price);
        self.events.push(Event::Traded(price));
        Ok(())
    }

    /// Empties a container into the party's bags, if all of it fits.
    pub(crate) fn take_all(&mut self, container: ActorId) -> Result<(), Refusal> {
        let goods = self.actor(container).inventory.clone();
        if !self.receive(&self.members(), &goods) {
            return Err(Refusal::NoRoom(self.shown_name(container)));
        }
        self.actor_mut(container).inventory.clear();
        self.events
            .extend(goods.into_iter().map(|slot| Event::Found {
                item: slot.name.to_string(),
                amount: slot.amount,
            }));
        Ok(())
    }

    /// What the whole party carries, the leader's first.
    pub fn party_slots(&self) -> impl Iterator<Item = &Slot> {
        self.party()
            .iter()
            .flat_map(|member| &self.actor(*member).inventory)
    }

    /// Takes `amount` of an item from these actors, or what they have. Empty stacks vanish.
    pub(crate) fn spend(&mut self, holders: &[ActorId], item: &str, mut amount: Amount) {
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
