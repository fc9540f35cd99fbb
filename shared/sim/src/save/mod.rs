//! A player's save: what differs from the content, by each actor's Id. So it still loads after the game is published
//! again, and whatever the player has not touched is then as the new version has it.

mod slots;

use std::collections::BTreeMap;
use std::sync::Arc;

use dungeon_content::expression::Datum;
use dungeon_content::{Position, fold, undotted};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

pub use slots::SaveSlot;
pub(crate) use slots::{Occasion, Saves};

use crate::cells::NamedCell;
use crate::phrases::Phrase;
use crate::state::{ActorState, Progress, is_default};
use crate::{ActorId, Game};

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Save {
    version: u32,
    seed: u64,
    rolls: u32,
    tick: u64,
    ticks_played: u64,
    flags: BTreeMap<String, Json>,
    /// The key is the actor's Id.
    actors: BTreeMap<String, Difference>,
    /// Those made in play, in order.
    made: Vec<Difference>,
    progress: Progress,
    /// The members, unless they are those that play starts with.
    #[serde(default, skip_serializing_if = "is_default")]
    party: Vec<Member>,
    #[serde(default, skip_serializing_if = "is_default")]
    cells: Vec<NamedCell>,
    #[serde(default, skip_serializing_if = "is_default")]
    slot: SaveSlot,
    /// It is higher for each later save of one player.
    #[serde(default, skip_serializing_if = "is_default")]
    order: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    phrases: Vec<Arc<Phrase>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Member {
    Id(String),
    /// Its index among those made in play.
    Made(usize),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Difference {
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<(String, Position)>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    fields: Map<String, Json>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SaveError {
    #[error("it is damaged ({0})")]
    Damaged(String),
    #[error("it was made by a newer version of Dungeon")]
    Newer,
}

impl Save {
    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec_pretty(self).expect("a save has only text keys")
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SaveError> {
        let damaged = |error: serde_json::Error| SaveError::Damaged(error.to_string());
        if serde_json::from_slice::<Json>(bytes).map_err(damaged)?["Version"]
            .as_u64()
            .is_some_and(|version| version > u64::from(VERSION))
        {
            return Err(SaveError::Newer);
        }
        let save: Self = serde_json::from_slice(bytes).map_err(damaged)?;
        if save.tick.max(save.ticks_played) > u64::MAX / 2 {
            return Err(SaveError::Damaged(
                "its count of ticks is too large".to_owned(),
            ));
        }
        // Checked now, so that loading cannot fail half way.
        save.actors
            .values()
            .chain(&save.made)
            .try_for_each(|difference| difference.applied_to(&ActorState::blank()).map(drop))
            .map_err(damaged)?;
        Ok(save)
    }
}

fn fields(live: &ActorState) -> Map<String, Json> {
    serde_json::to_value(live)
        .ok()
        .and_then(|json| json.as_object().cloned())
        .unwrap_or_default()
}

impl Difference {
    fn applied_to(&self, live: &ActorState) -> serde_json::Result<ActorState> {
        let mut all = fields(live);
        all.extend(self.fields.clone());
        serde_json::from_str(&Json::from(all).to_string())
    }
}

impl Game {
    pub(crate) fn save(&self) -> Save {
        let difference = |index: usize| {
            let now = &self.state.actors[index];
            let start = self.start.actors.get(index);
            let mut changed = Map::new();
            if start.is_none_or(|start| start.live != now.live) {
                let old = start.map(|start| fields(start)).unwrap_or_default();
                changed = fields(now);
                changed.retain(|key, value| old.get(key) != Some(value));
            }
            // The party's place is the player's own, even where it has not changed.
            let has_moved = self.party().contains(&ActorId(index))
                || start.is_none_or(|start| (start.map, start.position) != (now.map, now.position));
            Difference {
                place: now
                    .map
                    .filter(|_| has_moved)
                    .map(|map| (self.play_map(map).name.to_string(), now.position)),
                fields: changed,
            }
        };
        let member = |member: &ActorId| match self.world.actors.get(member.0) {
            Some(role) => Member::Id(role.id.clone()),
            None => Member::Made(member.0 - self.world.actors.len()),
        };
        let actors = self
            .world
            .actors
            .iter()
            .enumerate()
            .map(|(index, role)| (role.id.clone(), difference(index)));
        Save {
            version: VERSION,
            seed: self.state.seed,
            rolls: self.state.rolls,
            tick: self.state.tick,
            ticks_played: self.state.ticks_played,
            flags: self
                .state
                .flags
                .values()
                .map(|(name, value)| (name.clone(), serde_json::json!(value)))
                .collect(),
            actors: actors
                .filter(|(_, difference)| *difference != Difference::default())
                .collect(),
            progress: self.state.progress.clone(),
            party: self.state.party.iter().flatten().map(member).collect(),
            cells: self.named_cells(),
            slot: SaveSlot::default(),
            order: 0,
            phrases: self.lasting_phrases(),
            made: (self.world.actors.len()..self.state.actors.len())
                .map(difference)
                .collect(),
        }
    }

    /// An actor that the game no longer has is passed over. One whose place is gone, or is now in a wall, stays where
    /// the content puts it.
    pub(crate) fn load(&mut self, save: &Save) {
        self.restart();
        let world = self.world.clone();
        let state = &mut self.state;
        state.seed = save.seed;
        state.rolls = save.rolls;
        state.tick = save.tick;
        state.ticks_played = save.ticks_played;
        for (name, value) in &save.flags {
            // Raising the game has renamed such a flag.
            let name = match world.content.own_value(name) {
                Some(_) => undotted(name),
                None => name.clone(),
            };
            state
                .flags
                .insert(fold(&name).into_owned(), (name, Datum::from_json(value)));
        }
        state.progress = save.progress.clone();
        state.phrases = save.phrases.clone().into();
        state.has_begun = true;
        self.restore_cells(&save.cells);
        let mut made = Vec::new();
        let mut made_ids = Vec::new();
        for difference in &save.made {
            let live = difference
                .applied_to(&ActorState::blank())
                .ok()
                .filter(|live| live.made_from.is_some());
            let actor = live.and_then(|live| {
                self.rebuild(self.state.actors.len(), live.made_from.as_ref(), None)
            });
            made_ids.push(actor.is_some().then_some(ActorId(self.state.actors.len())));
            if actor.is_some() {
                made.push(difference);
            }
            self.state.actors.extend(actor);
        }
        let mut members = Vec::new();
        for member in &save.party {
            let found = match member {
                Member::Id(id) => world
                    .actors
                    .iter()
                    .position(|role| fold(&role.id) == fold(id))
                    .map(ActorId),
                Member::Made(index) => made_ids.get(*index).copied().flatten(),
            };
            members.extend(found.filter(|found| !members.contains(found)));
        }
        self.set_party(members);
        let by_id: BTreeMap<_, _> = save
            .actors
            .iter()
            .map(|(id, difference)| (fold(id), difference))
            .collect();
        let known = world
            .actors
            .iter()
            .map(|role| by_id.get(&fold(&role.id)).copied());
        for (index, difference) in known
            .chain(made.into_iter().map(Some))
            .enumerate()
            .filter_map(|(index, difference)| Some((index, difference?)))
        {
            self.load_actor(ActorId(index), difference);
        }
        let leader = self.actor(self.leader());
        // One who joined from no map, and whose place is gone, starts where the game does.
        let (map, at) = match leader.map {
            Some(map) => (map, leader.position),
            None => (self.start.map, self.start.actors[world.party[0].0].position),
        };
        self.actor_mut(self.leader()).map = Some(map);
        self.actor_mut(self.leader()).position = at;
        self.state.map = map;
        // What lay in a place that is gone is left at the party's feet.
        let bags = self.state.actors[world.actors.len()..].iter_mut();
        for bag in bags.filter(|bag| bag.map.is_none() && !bag.is_removed) {
            bag.map = Some(map);
            bag.position = at;
        }
        self.gather_party();
    }

    fn load_actor(&mut self, id: ActorId, difference: &Difference) {
        let live = difference.applied_to(self.actor(id));
        let mut live = live.unwrap_or_else(|_| ActorState::blank());
        live.form.take_if(|form| self.granter(form).is_none());
        live.states
            .retain(|state| self.granter(&state.name).is_some());
        live.inventory.retain(|slot| !slot.amount.is_zero());
        let has_changed = live.form.is_some() || !live.states.is_empty();
        if let Some(role) = has_changed.then(|| self.role_for(id.0, &live)).flatten() {
            self.actor_mut(id).role = role;
        }
        self.actor_mut(id).live = live;
        let place = difference.place.as_ref();
        let place = place.and_then(|(map, at)| Some((self.world.map_named(map)?, *at)));
        // A rule may have walled up the very cell that it stands on.
        let place = place.filter(|(map, at)| {
            !self.play_map(*map).blocks(*at) || !self.world.map(*map).blocks(*at)
        });
        let (full_hp, is_member) = (self.stats(id).full_hp, self.party().contains(&id));
        let actor = self.actor_mut(id);
        actor.hp = actor.hp.min(full_hp);
        if let Some((map, at)) = place {
            actor.map = Some(map);
            actor.position = at;
        }
        actor.map = actor.map.filter(|_| !actor.is_removed || is_member);
        self.note_arrival(id);
    }
}
