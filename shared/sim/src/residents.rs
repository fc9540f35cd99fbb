//! Finding the actors of one map, so that a tick costs no more in a game of many maps.

use std::sync::Arc;

use crate::state::Actor;
use crate::world::{MapIndex, World};
use crate::{ActorId, Game};

/// For each map, in order, the content's actors that have ever been on it, and the party. It may name some that are
/// elsewhere, so it is no part of the state, and is never taken back.
#[derive(Clone)]
pub(crate) struct Residents(Arc<Vec<Vec<ActorId>>>);

impl Residents {
    pub(crate) fn new(world: &World, actors: &[Actor], party: &[ActorId]) -> Self {
        let mut by_map = vec![Vec::new(); world.maps.len()];
        for (index, actor) in actors.iter().enumerate().take(world.actors.len()) {
            let maps = if party.contains(&ActorId(index)) {
                0..by_map.len()
            } else {
                actor.map.map_or(0..0, |map| map.0..map.0 + 1)
            };
            for residents in &mut by_map[maps] {
                residents.push(ActorId(index));
            }
        }
        Self(by_map.into())
    }
}

impl Game {
    /// Call it when an actor that is not of the party has been put on a map.
    pub(crate) fn note_arrival(&mut self, actor: ActorId) {
        if let Some(map) = self.actor(actor).map {
            self.note_resident(actor, map);
        }
    }

    /// Call it when an actor has come to be of the party.
    pub(crate) fn note_member(&mut self, actor: ActorId) {
        for map in 0..self.world.maps.len() {
            self.note_resident(actor, MapIndex(map));
        }
    }

    fn note_resident(&mut self, actor: ActorId, map: MapIndex) {
        if actor.0 < self.world.actors.len()
            && let Err(place) =
                self.residents.0[map.0].binary_search_by_key(&actor.0, |resident| resident.0)
        {
            Arc::make_mut(&mut self.residents.0)[map.0].insert(place, actor);
        }
    }

    pub(crate) fn actors_on(&self, map: MapIndex) -> impl Iterator<Item = ActorId> {
        let made = (self.world.actors.len()..self.state.actors.len()).map(ActorId);
        self.residents.0[map.0]
            .iter()
            .copied()
            .chain(made)
            .filter(move |actor| self.actor(*actor).map == Some(map))
    }

    pub(crate) fn actors_here(&self) -> impl Iterator<Item = ActorId> {
        self.actors_on(self.state.map)
    }
}
