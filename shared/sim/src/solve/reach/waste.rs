//! The deeds of a state, by how wasteful they are. Only a state that seems lost is given the wasteful ones.

use std::sync::Arc;

use dungeon_content::Amount;

use super::{Footing, Reach};
use crate::ActorId;
use crate::solve::deed::{Act, Deed};
use crate::solve::model::Model;

impl Model {
    pub(in crate::solve) fn sensible_deeds(&mut self) -> Vec<Deed> {
        let mut reach = self.survey();
        let mut deeds: Vec<_> = self
            .deeds(&mut reach)
            .into_iter()
            .map(|(deed, _)| deed)
            .collect();
        for item in self.stash.keys() {
            deeds.extend(
                self.game
                    .party()
                    .iter()
                    .map(|member| self.here(Act::Fetch(item.clone(), *member))),
            );
        }
        deeds
    }

    fn here(&self, act: Act) -> Deed {
        Deed {
            stand: self.place(),
            act,
        }
    }

    /// What the party has that has a use beside its price, and that it can part with.
    fn precious_things(&self) -> Vec<Arc<str>> {
        let mut items: Vec<_> = self
            .game
            .party_slots()
            .map(|slot| slot.name.clone())
            .collect();
        items.retain(|item| self.is_precious(item) && self.game.is_tradable(item));
        items.sort();
        items.dedup();
        items
    }

    pub(in crate::solve) fn sales(&mut self) -> Vec<Deed> {
        let mut reach = self.survey();
        self.look_for_visitors(&mut reach);
        if self.precious_things().is_empty() {
            return Vec::new();
        }
        let deeds = self.deeds(&mut reach).into_iter();
        deeds
            .filter(|(_, about)| about.is_none_or(|actor| self.game.role(actor).trades))
            .map(|(deed, _)| deed)
            .collect()
    }

    pub(in crate::solve) fn drops(&self) -> Vec<Deed> {
        let asked = self
            .precious_things()
            .into_iter()
            .filter(|item| self.study.asks_about(item));
        asked.map(|item| self.here(Act::Drop(item))).collect()
    }

    /// A player can drop a thing, put it in a chest, hand it over or use part of it. This allows all that and more.
    pub(in crate::solve) fn stashes(&self) -> Vec<Deed> {
        let game = &self.game;
        // A key turns before anything else can answer.
        let has_more_than_a_lock = |actor: ActorId| {
            game.actor(actor).map.is_some_and(|map| {
                let shares = |other: ActorId| {
                    other != actor && !game.area(other).intersection(game.area(actor)).is_empty()
                };
                game.is_locked(actor)
                    && (self.is_involved(actor)
                        || game.locks(actor).count() > 1
                        || game.actors_on(map).any(shares))
            })
        };
        let keys_matter = self.stakes.order_matters
            || (0..game.state.actors.len())
                .map(ActorId)
                .any(has_more_than_a_lock);
        let mut deeds = Vec::new();
        for item in self
            .precious_things()
            .into_iter()
            .filter(|item| keys_matter || self.study.asks_about(item))
        {
            let held = game.amount_held(game.party(), &item);
            let a_use = game
                .world
                .ability(&item)
                .map_or(Amount::ONE, |ability| ability.depletion());
            for amount in [Amount::ONE, a_use]
                .into_iter()
                .filter(|amount| !amount.is_zero())
            {
                deeds.push(self.here(Act::Stash(item.clone(), amount.min(held))));
            }
        }
        deeds.dedup();
        deeds
    }

    /// An actor that moves is met where it starts. But it can cross ground that the party cannot, and come to it.
    fn look_for_visitors(&mut self, reach: &mut Reach) {
        let moves = |actor: &ActorId| {
            self.real.role(*actor).movement.is_some()
                && !self.is_left_out[actor.0]
                && !self.game.party().contains(actor)
        };
        for actor in (0..self.is_left_out.len())
            .map(ActorId)
            .filter(moves)
            .collect::<Vec<_>>()
        {
            let own = self.game.actor(actor);
            let Some(home) = own
                .map
                .and_then(|map| self.ground.node_at((map, own.position)))
            else {
                continue;
            };
            let is_near = |node: usize| {
                reach.is_inside[node]
                    || self
                        .ground
                        .exits(node)
                        .any(|(.., next)| reach.is_inside[next])
            };
            let is_open = |node: usize| {
                let stops = |other: ActorId| {
                    self.game.blocks(other)
                        && self
                            .real
                            .state
                            .actors
                            .get(other.0)
                            .is_none_or(|real| real.role.movement.is_none())
                };
                !self.ground.nodes[node].is_wall
                    && !matches!(reach.footings[node], Some(Footing::Portal(_)))
                    && !reach.on(node).any(stops)
            };
            let onward = |node: &usize| {
                self.ground
                    .exits(*node)
                    .map(|(.., next)| next)
                    .filter(|next| is_open(*next))
                    .collect::<Vec<_>>()
            };
            let is_met = reach.is_inside[home] || is_near(home) && self.game.blocks(actor);
            if !is_met && pathfinding::directed::bfs::bfs_reach(home, onward).any(is_near) {
                self.untried.insert(format!(
                    "{} might come to the party, which takes timing",
                    self.game.name(actor)
                ));
            }
        }
    }
}
