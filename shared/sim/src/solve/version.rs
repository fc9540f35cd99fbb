//! One way that an actor can be, with nothing that has no bearing.

use std::sync::Arc;

use dungeon_content::{Amount, Direction, Position};

use super::model::Model;
use crate::ActorId;
use crate::own_values::OwnValues;
use crate::role::Role;
use crate::state::{Actor, ActorState, Origin};
use crate::world::MapIndex;

/// All that tells one version from another.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Mark {
    index: usize,
    map: Option<MapIndex>,
    position: Position,
    is_open: bool,
    is_removed: bool,
    hp: Amount,
    ess: Amount,
    things: Vec<(Arc<str>, Amount)>,
    form: Option<String>,
    made_from: Option<Origin>,
    values: OwnValues,
}

impl Mark {
    pub(super) fn of(index: usize, actor: &Actor) -> Self {
        // What is left out here passes by itself, and `Model::tidy` has cleared it.
        let ActorState {
            hp,
            ess,
            is_open,
            is_removed,
            inventory,
            made_from,
            form,
            values,
            xp: _,
            mp_spent: _,
            states: _,
            stroll: _,
            facing: _,
            motion: _,
            rest: _,
            waypoint: _,
            clock: _,
            stunned: _,
            scared: _,
            immune: _,
            pulled: _,
        } = actor.live.clone();
        let things = inventory
            .into_iter()
            .map(|slot| (slot.name, slot.amount))
            .collect();
        Self {
            index,
            map: actor.map,
            position: actor.position,
            is_open,
            is_removed,
            hp,
            ess,
            things,
            form,
            made_from,
            values,
        }
    }
}

pub(super) fn is_same(a: &Actor, b: &Actor) -> bool {
    a.map == b.map && a.position == b.position && a.live == b.live
}

impl Model {
    /// Takes from an actor all that has no bearing, so that states which differ only in that are one.
    pub(super) fn tidy(&mut self, id: ActorId) {
        let is_involved = self.is_involved(id);
        let is_of_party = self.game.party().contains(&id);
        let study = &self.study;
        let actor = &mut self.game.state.actors[id.0];
        // Whoever moves is met where they start, and a friend who moves is in nobody's way for long.
        if actor.role.movement.is_some() && !is_of_party {
            actor.role = Role {
                movement: None,
                is_blocking: false,
                ..Role::clone(&actor.role)
            }
            .into();
        }
        let mut live = std::mem::replace(&mut actor.live, ActorState::blank());
        live.inventory.retain(|slot| study.is_item(&slot.name));
        if is_of_party {
            actor.map = None;
            actor.position = Position::ZERO;
            if !self.stakes.order_matters {
                live.inventory
                    .sort_by(|a, b| (&a.name, a.amount).cmp(&(&b.name, b.amount)));
            }
        }
        if let Some(Origin { number, .. }) =
            live.made_from.as_mut().filter(|_| actor.role.is_body_bag)
        {
            *number = 0;
        }
        // A shop that has no purse of its own can pay for anything.
        let is_bottomless = actor.role.trades
            && !actor.role.is_free
            && !actor.role.has_purse
            && !actor.role.is_hostile
            && !actor.role.is_pickup;
        let mut ess = if study.ess_matters && !is_bottomless {
            live.ess
        } else {
            Amount::ZERO
        };
        let mut is_cut = ess > study.numbers.plenty_of_ess;
        ess = ess.min(study.numbers.plenty_of_ess);
        for slot in &mut live.inventory {
            is_cut |= slot.amount > study.numbers.plenty_of_items;
            slot.amount = slot.amount.min(study.numbers.plenty_of_items);
        }
        if is_cut {
            let reasons = if study.numbers.reads_exact_amounts {
                &mut self.surprises
            } else {
                &mut self.untried
            };
            reasons.insert(
                "Ess or an item can be had without end, and the solver follows it only so far"
                    .to_owned(),
            );
        }
        // The party is taken to get over its wounds, and so is whoever no rule wounds for a purpose.
        if is_of_party || !is_involved {
            live.hp = actor.role.stats.full_hp;
        }
        actor.live = ActorState::new(Direction::default(), live.hp, ess, live.inventory);
        actor.is_open = live.is_open && (is_involved || actor.role.is_door);
        actor.is_removed = live.is_removed;
        actor.made_from = live.made_from;
        actor.form = live.form;
        actor.values = study.followed_values(&live.values);
    }
}
