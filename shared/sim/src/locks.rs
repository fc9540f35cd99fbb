//! Locks, and the keys that wear them down.

use crate::state::Actor;
use crate::{ActorId, Event, Game, Slot};
use dungeon_content::{Ability, AbilityKind, Amount, Column, same_name};
use std::sync::Arc;

impl Game {
    pub(crate) fn locks(&self, actor: ActorId) -> impl Iterator<Item = &Slot> {
        self.locks_of(self.actor(actor))
    }

    /// It also takes an actor as that was at the start.
    pub(crate) fn locks_of<'a>(&self, actor: &'a Actor) -> impl Iterator<Item = &'a Slot> {
        let is_lock = |slot: &&Slot| {
            self.world
                .ability(&slot.name)
                .is_some_and(|ability| ability.kind() == AbilityKind::Lock)
        };
        actor.inventory.iter().filter(is_lock)
    }

    pub(crate) fn is_locked(&self, actor: ActorId) -> bool {
        self.locks(actor).next().is_some()
    }

    /// The actor's first lock that the party has a key for, and the first such key.
    pub(crate) fn fitting_key(&self, actor: ActorId) -> Option<(Arc<str>, Arc<str>)> {
        self.locks(actor).find_map(|lock| {
            let fits = |key: &Ability| {
                key.kind() == AbilityKind::Key && same_name(key.cell(Column::Opens), &lock.name)
            };
            let key = self
                .party_slots()
                .find(|slot| self.world.ability(&slot.name).is_some_and(fits))?;
            Some((lock.name.clone(), key.name.clone()))
        })
    }

    pub(crate) fn turn_key(&mut self, actor: ActorId) -> bool {
        let (world, party) = (self.world.clone(), self.party().to_vec());
        let Some((lock, key)) = self
            .fitting_key(actor)
            .and_then(|(lock, key)| Some((lock, world.ability(&key)?)))
        else {
            return false;
        };

        let strength = self.amount_held(&[actor], &lock);
        let held = self.amount_held(&party, key.name());
        let (cost, fall) = match strength
            .times_rounding_up(key.depletion())
            .filter(|cost| *cost <= held)
        {
            Some(cost) => (cost, strength),
            None => (
                held,
                held.over_rounding_up(key.depletion())
                    .unwrap_or(Amount::MAX),
            ),
        };
        self.spend(&party, key.name(), cost);
        self.spend(&[actor], &lock, fall);
        let lock_left = strength.saturating_sub(fall);
        self.events.push(Event::KeyTurned {
            actor: self.shown_name(actor),
            key: key.name().to_owned(),
            lock_left,
        });
        if !self.is_locked(actor) {
            self.open(actor);
        }
        true
    }

    pub(crate) fn unlock(&mut self, actor: ActorId) {
        let locks: Vec<_> = self.locks(actor).cloned().collect();
        self.actor_mut(actor)
            .inventory
            .retain(|slot| !locks.contains(slot));
    }
}
