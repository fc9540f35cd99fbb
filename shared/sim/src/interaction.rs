//! What happens when the leader steps on an actor, walks into one, or presses confirm at one.

use dungeon_content::{AbilityKind, Amount, Area, Column, same_name};

use crate::{ActorId, Event, Game, Screen, Slot};

impl Game {
    /// Interacts with the frontmost actor in `area` that answers, and says whether one did. Nothing is reached past
    /// one that blocks.
    pub(crate) fn interact_with(&mut self, area: Area) -> bool {
        let mut actors = self.actors_in(area);
        if actors.iter().any(|actor| self.blocks(*actor)) {
            actors.retain(|actor| self.blocks(*actor));
        }
        actors.into_iter().any(|actor| self.interact(actor))
    }

    fn interact(&mut self, actor: ActorId) -> bool {
        let role = self.role(actor);
        if self.is_locked(actor) {
            if !self.turn_key(actor) {
                self.events
                    .push(Event::Refused(format!("{} is locked", self.name(actor))));
            }
        } else if role.is_hostile {
            self.start_battle(actor);
        } else if role.is_door && !self.actor(actor).is_open {
            self.open(actor);
        } else if role.trades || role.is_free {
            if role.is_free && !role.is_body_bag && !self.actor(actor).is_open {
                self.open(actor);
            }
            if self.role(actor).is_free {
                self.find_ess(actor);
            }
            self.events.push(Event::Met(actor));
            self.open_page(Screen::Shop(actor));
        } else if role.is_goal {
            self.win();
        } else {
            return false;
        }
        true
    }

    fn locks(&self, actor: ActorId) -> impl Iterator<Item = &Slot> {
        let is_lock = |slot: &&Slot| {
            self.world
                .ability(&slot.name)
                .is_some_and(|ability| ability.kind() == AbilityKind::Lock)
        };
        self.actor(actor).inventory.iter().filter(is_lock)
    }

    pub(crate) fn is_locked(&self, actor: ActorId) -> bool {
        self.locks(actor).next().is_some()
    }

    /// Turns the party's first fitting key in the actor's first lock that has one.
    fn turn_key(&mut self, actor: ActorId) -> bool {
        let world = self.world.clone();
        let fitting = self.locks(actor).find_map(|lock| {
            let mut carried = self
                .party_slots()
                .filter_map(|slot| world.ability(&slot.name));
            let key = carried.find(|key| {
                key.kind() == AbilityKind::Key && same_name(key.cell(Column::Opens), &lock.name)
            })?;
            Some((lock.name.clone(), key))
        });
        let Some((lock, key)) = fitting else {
            return false;
        };

        let (strength, held) = (
            self.amount_held(&[actor], &lock),
            self.amount_held(&world.party, key.name()),
        );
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
        self.spend(&world.party, key.name(), cost);
        self.spend(&[actor], &lock, fall);
        let lock_left = strength.saturating_sub(fall);
        self.events.push(Event::KeyTurned {
            actor: self.name(actor),
            key: key.name().to_owned(),
            lock_left,
        });
        if !self.is_locked(actor) {
            self.open(actor);
        }
        true
    }

    fn open(&mut self, actor: ActorId) {
        self.actor_mut(actor).is_open = true;
        self.events.push(Event::Opened(actor));
    }

    pub(crate) fn win(&mut self) {
        self.open_page(Screen::Won);
        self.events.push(Event::Won);
    }

    /// The end of a step. A portal's landing cell counts as stepped on too, except by another portal, so that
    /// two that face each other do not throw the leader to and fro.
    pub(crate) fn arrive(&mut self) {
        if let Some((map, at)) = self
            .step_on_actors()
            .and_then(|portal| self.role(portal).portal)
        {
            self.place_party(map, at);
            (self.state.controls.walk, self.state.controls.visit) = (None, None);
            self.events.push(Event::EnteredMap);
            self.step_on_actors();
        }
    }

    /// Takes the Pickups and wins at a Goal under the leader. Gives the portal there, if play goes on.
    fn step_on_actors(&mut self) -> Option<ActorId> {
        let mut underfoot = self.actors_in(self.area(self.leader()));
        underfoot.retain(|actor| !self.is_locked(*actor));
        for actor in &underfoot {
            if self.role(*actor).is_pickup {
                self.pick_up(*actor);
            }
        }
        if underfoot.iter().any(|actor| self.role(*actor).is_goal) {
            self.win();
            return None;
        }
        underfoot
            .into_iter()
            .find(|actor| self.role(*actor).portal.is_some())
    }

    fn pick_up(&mut self, actor: ActorId) {
        match self.take_all(actor) {
            Ok(()) => {
                self.find_ess(actor);
                self.remove(actor);
            }
            Err(reason) => self.events.push(Event::Refused(reason)),
        }
    }
}
