//! States: Granters that an actor receives for some turns. Their traits win over its own, and their rules run.

use std::sync::Arc;

use dungeon_content::conditions::field;
use dungeon_content::property::{Properties, actor};
use dungeon_content::rules::Trigger;
use dungeon_content::{ActorKey, Resolver, same_name};
use serde::{Deserialize, Serialize};

use crate::role::{CachedRole, Role};
use crate::state::ActorState;
use crate::story::{Owner, RuleCache, RuleEvent, RuleOwner};
use crate::{ActorId, Event, Game};

/// What a state leaves as it is: who the actor is, what it owns, and how much room it takes.
const KEPT: [&str; 9] = [
    actor::DISPLAY_NAME.row().name,
    actor::TYPE.row().name,
    actor::RULES.row().name,
    actor::INVENTORY.row().name,
    actor::ESS.row().name,
    actor::LEVEL.row().name,
    actor::LEARNS.row().name,
    actor::WIDTH.row().name,
    actor::HEIGHT.row().name,
];

/// A state that an actor has.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Status {
    /// The Granter's.
    pub name: String,
    /// How many more of its turns will begin with it. Without any, it lasts until it is cured.
    pub turns: Option<u32>,
}

impl Game {
    pub(crate) fn granter(&self, name: &str) -> Option<&Properties> {
        let key = self.world.actors[self.world.actor_named(name)?.0].key?;
        self.content()
            .actor(key)
            .filter(|own| own.get(&actor::GRANTER))
    }

    /// The properties that an actor sets itself, with the traits of its states over them.
    pub(crate) fn present_properties(
        &self,
        index: usize,
        live: &ActorState,
    ) -> Option<(Option<ActorKey>, Properties)> {
        let (key, mut own) =
            self.own_properties(index, live.made_from.as_ref(), live.form.as_deref())?;
        let resolver = Resolver::new(self.content());
        for granter in live
            .states
            .iter()
            .filter_map(|state| self.granter(&state.name))
        {
            let records: Vec<_> = resolver.traits(granter).records().collect();
            for (name, value) in records.into_iter().rev().flat_map(Properties::iter) {
                if actor::is_granted(name) && !KEPT.contains(&name) {
                    own.set(name, value.clone());
                }
            }
        }
        Some((key, own))
    }

    /// What an actor with this origin, form and states is. `None` if the game no longer has one of the first two.
    pub(crate) fn role_for(&self, index: usize, live: &ActorState) -> Option<CachedRole> {
        let (key, own) = self.present_properties(index, live)?;
        let (resolver, mut book) = (
            Resolver::new(self.content()),
            RuleCache::new(self.world.format),
        );
        let plain = self
            .world
            .new_actor(key, &resolver.traits(&own), &mut book)
            .role;
        let mut role = Role::clone(&plain);
        for state in &live.states {
            let traits = self.granter(&state.name).map(|own| resolver.traits(own));
            let owner = || RuleOwner::Actor(state.name.clone());
            let rules = traits
                .map(|traits| book.of(&traits, owner))
                .unwrap_or_default();
            role.has_timer |= rules.iter().any(|rule| rule.trigger == Trigger::Timer);
            role.rules.splice(..0, rules.iter().cloned());
            role.state_rules.push((state.name.clone(), rules));
            role.templates.push(state.name.clone());
        }
        Some(role.into())
    }

    /// Call it when its states have changed.
    pub(crate) fn refresh_role(&mut self, id: ActorId) {
        if let Some(role) = self.role_for(id.0, self.actor(id)) {
            self.actor_mut(id).role = role;
        }
        self.actor_mut(id).hp = self.actor(id).hp.min(self.stats(id).full_hp);
    }

    /// Each with what players see it called.
    #[doc(hidden)]
    pub fn states_of(&self, id: ActorId) -> impl Iterator<Item = (&str, &Status)> {
        let states = self.actor(self.view(id).id).states.iter();
        states.map(|state| (self.state_name(&state.name), state))
    }

    /// What players see the state of this Granter called.
    #[doc(hidden)]
    pub fn state_name<'a>(&'a self, granter: &'a str) -> &'a str {
        let own = self.world.actor_named(granter);
        own.map_or(granter, |own| &self.world.actors[own.0].display_name)
    }

    /// One that has the state already keeps it for the longer of the two times.
    pub(crate) fn afflict(
        &mut self,
        id: ActorId,
        granter: &str,
        turns: Option<u32>,
    ) -> Result<(), String> {
        let own = self.granter(granter);
        let own = own.ok_or_else(|| format!("there is no Granter named \"{granter}\""))?;
        let name = own.unique_name().to_owned();
        if turns == Some(0) || self.actor(id).hp.is_zero() {
            return Ok(());
        }
        self.events.push(Event::StateGiven {
            actor: id,
            state: name.clone(),
        });
        let states = &mut self.actor_mut(id).states;
        match states.iter_mut().find(|state| state.name == name) {
            Some(state) => state.turns = state.turns.zip(turns).map(|(old, new)| old.max(new)),
            None => {
                states.push(Status { name, turns });
                self.refresh_role(id);
            }
        }
        Ok(())
    }

    /// Says whether any state ended.
    pub(crate) fn end_states(&mut self, id: ActorId, ends: impl Fn(&Status) -> bool) -> bool {
        let states = &mut self.actor_mut(id).states;
        let count = states.len();
        states.retain(|state| !ends(state));
        let has_ended = states.len() < count;
        if has_ended {
            self.refresh_role(id);
        }
        has_ended
    }

    pub(crate) fn cure(&mut self, id: ActorId, granter: &str) -> Result<(), String> {
        if self.granter(granter).is_none() {
            return Err(format!("there is no Granter named \"{granter}\""));
        }
        if self.end_states(id, |state| same_name(&state.name, granter)) {
            self.events.push(Event::Ailment(id, crate::Ailment::Cured));
        }
        Ok(())
    }

    /// One of its turns begins, which each state answers by itself.
    pub(crate) fn count_states(&mut self, id: ActorId) {
        let mut names = Vec::new();
        for state in &mut self.actor_mut(id).states {
            state.turns = state.turns.map(|turns| turns.saturating_sub(1));
            names.push(Arc::from(state.name.as_str()));
        }
        for name in names {
            self.queue_event(RuleEvent {
                state: Some(name),
                ..RuleEvent::new(Owner::Actor(id), Trigger::Turn)
            });
        }
    }

    pub(crate) fn end_spent_states(&mut self, id: ActorId) {
        self.end_states(id, |state| state.turns == Some(0));
    }

    /// Where fights are on the map, a turn is as long as one of a stun.
    pub(crate) fn advance_states(&mut self, afflicted: &[ActorId]) {
        if !afflicted.is_empty()
            && self.is_real_time()
            && self
                .state
                .ticks_played
                .is_multiple_of(self.count(&field::STUN_TICKS).into())
        {
            for id in afflicted {
                self.end_spent_states(*id);
                self.count_states(*id);
            }
        }
    }
}
