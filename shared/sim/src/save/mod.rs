//! A player's save: what differs from the content, by each actor's Id. So it still loads after the game is published
//! again, and whatever the player has not touched is then as the new version has it.

use std::collections::BTreeMap;
use std::sync::Arc;

use dungeon_content::expression::Datum;
use dungeon_content::{Position, fold};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use crate::state::{ActorState, Progress};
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
    /// What Continue goes back to.
    pub fn last_save(&self) -> Option<&Save> {
        self.last_save.as_deref()
    }

    /// Gives Continue a save from an earlier run.
    pub fn offer_save(&mut self, save: Save) {
        self.last_save = Some(Arc::new(save));
        // So that the cursor is on Continue.
        if self.mode() == crate::Mode::Title {
            self.show_title();
        }
    }

    pub(crate) fn save(&self) -> Save {
        let difference = |index: usize| {
            let now = &self.state.actors[index];
            let start = self.start.actors.get(index);
            let old = start.map(|start| fields(start)).unwrap_or_default();
            let mut fields = fields(now);
            fields.retain(|key, value| old.get(key) != Some(value));
            // The party's place is the player's own, even where it has not changed.
            let has_moved = self.party().contains(&ActorId(index))
                || start.is_none_or(|start| (start.map, start.position) != (now.map, now.position));
            Difference {
                place: now
                    .map
                    .filter(|_| has_moved)
                    .map(|map| (self.world.map(map).name.to_string(), now.position)),
                fields,
            }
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
        let datum = |value: &Json| {
            value.as_str().map_or_else(
                || Datum::Number(value.to_string().parse().unwrap_or_default()),
                |text| Datum::Text(text.to_owned()),
            )
        };
        state.flags = save
            .flags
            .iter()
            .map(|(name, value)| (fold(name).into_owned(), (name.clone(), datum(value))))
            .collect();
        state.progress = save.progress.clone();
        state.has_begun = true;
        let mut made = Vec::new();
        for difference in &save.made {
            let live = difference
                .applied_to(&ActorState::blank())
                .ok()
                .filter(|live| live.made_from.is_some());
            let actor = live.and_then(|live| {
                self.rebuild(self.state.actors.len(), live.made_from.as_ref(), None)
            });
            if actor.is_some() {
                made.push(difference);
            }
            self.state.actors.extend(actor);
        }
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
            let mut live = difference
                .applied_to(&self.state.actors[index])
                .unwrap_or_else(|_| ActorState::blank());
            let role = live
                .form
                .as_deref()
                .and_then(|form| self.rebuild(index, live.made_from.as_ref(), Some(form)))
                .map(|actor| actor.role);
            live.form = live.form.filter(|_| role.is_some());
            let actor = &mut self.state.actors[index];
            actor.live = live;
            actor.role = role.unwrap_or(actor.role.clone());
            actor.hp = actor.hp.min(actor.role.stats.full_hp);
            actor.inventory.retain(|slot| !slot.amount.is_zero());
            let place = difference
                .place
                .as_ref()
                .and_then(|(map, at)| Some((world.map_named(map)?, *at)));
            if let Some((map, at)) = place.filter(|(map, at)| !world.map(*map).blocks(*at)) {
                actor.map = Some(map);
                actor.position = at;
            }
            actor.map = actor
                .map
                .filter(|_| !actor.is_removed || world.party.contains(&ActorId(index)));
            self.note_arrival(ActorId(index));
        }
        let leader = self.actor(self.leader());
        let map = leader.map.unwrap_or(self.state.map);
        let at = leader.position;
        self.state.map = map;
        // What lay in a place that is gone is left at the party's feet.
        let bags = self.state.actors[world.actors.len()..].iter_mut();
        for bag in bags.filter(|bag| bag.map.is_none() && !bag.is_removed) {
            bag.map = Some(map);
            bag.position = at;
        }
        self.gather_party();
    }
}
