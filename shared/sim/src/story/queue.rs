//! Which rule answers an event.

use std::sync::Arc;

use dungeon_content::rules::{Trigger, field};
use dungeon_content::{Area, Position, Subject, Surface, same_name};
use serde::Serialize;

use super::{Rule, RuleOwner};
use crate::battle::Move;
use crate::world::MapIndex;
use crate::{ActorId, Event, Game};

/// Whose rules are asked.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize)]
pub(crate) enum Owner {
    Game,
    Actor(ActorId),
    /// An entry of a map's legend, at one of its cells.
    Tile(MapIndex, usize, Position),
}

/// An event for one owner's rules.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct RuleEvent {
    pub(crate) owner: Owner,
    pub(crate) trigger: Trigger,
    /// The ability that hit it, or that was used.
    pub(crate) with: Option<Arc<str>>,
    /// The period of a timer. Each period is an event of its own.
    pub(crate) every: u32,
    /// Whether a rule's action brought it about, so that it may be part of a loop.
    pub(crate) is_from_rule: bool,
    /// For a turn, the state whose rules are asked in the place of the actor's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) state: Option<Arc<str>>,
}

impl RuleEvent {
    pub(crate) fn new(owner: Owner, trigger: Trigger) -> Self {
        Self {
            owner,
            trigger,
            with: None,
            every: 0,
            is_from_rule: false,
            state: None,
        }
    }

    fn suits(&self, rule: &Rule) -> bool {
        rule.trigger == self.trigger
            && rule
                .block
                .name(&field::WITH)
                .is_none_or(|name| self.with.as_ref().is_some_and(|with| same_name(with, name)))
            && (self.trigger != Trigger::Timer || self.every == rule.every())
    }
}

impl Owner {
    pub(crate) fn actor(self) -> Option<ActorId> {
        if let Self::Actor(actor) = self {
            Some(actor)
        } else {
            None
        }
    }
}

impl Game {
    /// The owner's own. For what is done to an actor the game's follow, with that actor as `self`.
    pub(crate) fn rules_of(
        &self,
        owner: Owner,
        trigger: Trigger,
    ) -> impl Iterator<Item = &Arc<Rule>> {
        let game = self.world.rules.as_slice();
        let is_of_map = trigger.is_of_map();
        let (own, shared) = match owner {
            Owner::Game => (game, &[][..]),
            Owner::Actor(actor) => (
                self.role(actor).rules.as_slice(),
                if is_of_map { &[] } else { game },
            ),
            Owner::Tile(map, tile, _) => {
                let rules = self.play_map(map).tile_rules.get(tile);
                (rules.map_or(&[][..], Vec::as_slice), &[][..])
            }
        };
        own.iter()
            .chain(shared)
            .filter(move |rule| rule.trigger == trigger)
    }

    fn rules_for<'a>(&'a self, event: &'a RuleEvent) -> impl Iterator<Item = &'a Arc<Rule>> {
        let actor = event
            .owner
            .actor()
            .filter(|_| event.trigger == Trigger::Turn);
        let states = actor.map_or(&[][..], |actor| &self.role(actor).state_rules);
        let of_state = states
            .iter()
            .filter(|(name, _)| Some(name.as_str()) == event.state.as_deref());
        // The rules of its states come first among an actor's.
        let brought = states.iter().flat_map(|(_, rules)| rules);
        let brought = brought.filter(|rule| rule.trigger == Trigger::Turn).count();
        let others = self.rules_of(event.owner, event.trigger).skip(brought);
        let asked = of_state
            .flat_map(|(_, rules)| rules)
            .chain(others.filter(|_| event.state.is_none()));
        asked.filter(|rule| event.suits(rule))
    }

    /// An actor that has been removed since hears only of what removed it.
    pub(super) fn is_due(&self, event: &RuleEvent) -> bool {
        event.owner.actor().is_none_or(|actor| {
            !self.actor(actor).is_removed
                || self.role(actor).is_pickup
                || matches!(event.trigger, Trigger::Hit | Trigger::Defeat)
        })
    }

    /// The first whose If holds, or else the one whose If could not be worked out, and why.
    pub(crate) fn find_rule(
        &self,
        event: &RuleEvent,
    ) -> Result<Option<Arc<Rule>>, (Arc<Rule>, String)> {
        for rule in self.rules_for(event) {
            if self
                .holds(&rule.block, event.owner)
                .map_err(|cause| (rule.clone(), cause))?
            {
                return Ok(Some(rule.clone()));
            }
        }
        Ok(None)
    }

    /// Says whether a rule has started. It runs at the next [`Self::run_rules`].
    pub(crate) fn start_rule(&mut self, event: &RuleEvent) -> bool {
        match self.find_rule(event) {
            Ok(Some(rule)) => {
                self.events
                    .push(Event::RuleFired(rule.label.clone(), event.trigger));
                self.state.story.start(rule, event.owner)
            }
            Ok(None) => return false,
            Err((rule, cause)) => self.report_fault(&rule, &format!("If: {cause}")),
        }
        true
    }

    /// Queues an event. Its rules' conditions are looked at when its turn comes.
    pub(crate) fn queue_event(&mut self, event: RuleEvent) {
        if self.rules_for(&event).next().is_some() {
            let is_from_rule = self.state.story.running.is_some();
            self.state.story.queue.push_back(RuleEvent {
                is_from_rule,
                ..event
            });
        }
    }

    pub(crate) fn tiles_and_game(&self) -> Vec<Owner> {
        let map = self.state.map;
        let tiles = &self.play_map(self.state.map).watching_tiles;
        std::iter::once(Owner::Game)
            .chain(tiles.iter().map(|(tile, at)| Owner::Tile(map, *tile, *at)))
            .collect()
    }

    /// Tells the game, each kind of tile on the leader's map, and each actor there.
    pub(crate) fn queue_for_map(&mut self, trigger: Trigger) {
        let actors: Vec<_> = self
            .actors_here()
            .filter(|actor| !self.role(*actor).rules.is_empty())
            .map(Owner::Actor)
            .collect();
        for owner in self.tiles_and_game().into_iter().chain(actors) {
            self.queue_event(RuleEvent::new(owner, trigger));
        }
    }

    /// The tiles in `area` that have rules, the one drawn in front first.
    pub(crate) fn tiles_in(&self, area: Area) -> Vec<Owner> {
        let map = self.state.map;
        let play_map = self.play_map(self.state.map);
        let mut tiles = Vec::new();
        for at in area.positions() {
            for layer in play_map.map.layer_order().into_iter().rev() {
                let tile = play_map.map.layers()[layer].cells().get(at).legend_index();
                let has_rules = |tile: &usize| {
                    play_map
                        .tile_rules
                        .get(*tile)
                        .is_some_and(|rules| !rules.is_empty())
                };
                tiles.extend(
                    tile.filter(has_rules)
                        .map(|tile| Owner::Tile(map, tile, at)),
                );
            }
        }
        tiles
    }

    /// The event of using an item from the Party Panel, if a rule would answer it.
    pub(crate) fn use_event(&self, user: ActorId, item: &Move) -> Option<RuleEvent> {
        let event = RuleEvent {
            with: Some(item.clone()?),
            ..RuleEvent::new(Owner::Actor(user), Trigger::Use)
        };
        (self.state.battle.is_none() && !matches!(self.find_rule(&event), Ok(None)))
            .then_some(event)
    }

    /// The first thing that happens in a new game, once the title card is gone.
    pub(crate) fn begin(&mut self) {
        if self.state.has_begun || !self.state.pages.is_empty() {
            return;
        }
        self.state.has_begun = true;
        self.set_checkpoint();
        let placed: Vec<_> = (0..self.state.actors.len())
            .map(ActorId)
            .filter(|actor| self.actor(*actor).map.is_some())
            .collect();
        for owner in self
            .tiles_and_game()
            .into_iter()
            .chain(placed.into_iter().map(Owner::Actor))
        {
            self.queue_event(RuleEvent::new(owner, Trigger::Start));
        }
        self.queue_for_map(Trigger::EnterMap);
        self.run_rules();
    }

    /// A clock runs only where there is a timer, so that waiting changes nothing else.
    pub(crate) fn advance_timers(&mut self) {
        let tiles = &self.play_map(self.state.map).watching_tiles;
        if !tiles.is_empty()
            || self
                .world
                .rules
                .iter()
                .any(|rule| rule.trigger == Trigger::Timer)
        {
            let clock = self.state.progress.clock.wrapping_add(1);
            self.state.progress.clock = clock;
            for owner in self.tiles_and_game() {
                self.queue_timers(owner, clock);
            }
        }
        for actor in self
            .actors_here()
            .filter(|actor| self.actor(*actor).role.has_timer)
            .collect::<Vec<_>>()
        {
            let clock = self.actor(actor).clock.wrapping_add(1);
            self.actor_mut(actor).clock = clock;
            self.queue_timers(Owner::Actor(actor), clock);
        }
    }

    fn queue_timers(&mut self, owner: Owner, clock: u32) {
        let mut due: Vec<u32> = Vec::new();
        for every in self
            .rules_of(owner, Trigger::Timer)
            .map(|rule| rule.every())
        {
            if clock.is_multiple_of(every) && !due.contains(&every) {
                due.push(every);
            }
        }
        for every in due {
            self.queue_event(RuleEvent {
                every,
                ..RuleEvent::new(owner, Trigger::Timer)
            });
        }
    }

    /// Runs one rule at once, whatever its If, with the party beside the actor that it belongs to. Every choice is
    /// offered, and no Take or Pay fails. Says whether the rule could be read.
    pub fn preview(&mut self, subject: &Subject, rule: &serde_json::Value) -> bool {
        let Some(rule) = Rule::read(rule, &RuleOwner::Nobody, 0, self.world.format) else {
            return false;
        };
        let name = self
            .content()
            .name_of(subject)
            .filter(|_| matches!(subject, Subject::Actor(_) | Subject::Type(_)));
        let placed = name
            .as_ref()
            .and_then(|name| self.actor_named(name))
            .filter(|actor| self.actor(*actor).map.is_some());
        let actor = placed.or_else(|| self.make(name.as_ref()?, self.position()));
        if let Some((actor, map)) = actor.and_then(|actor| Some((actor, self.actor(actor).map?))) {
            let below = Position::new(self.area(actor).origin.x, self.area(actor).last().y + 1);
            self.state.map = map;
            self.place_party(map, self.free_cell_near(self.leader(), below));
        }
        self.state.has_begun = true;
        self.state.story.is_preview = true;
        self.state
            .story
            .start(rule, actor.map_or(Owner::Game, Owner::Actor));
        true
    }
}
