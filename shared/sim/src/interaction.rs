//! What happens when the leader steps on an actor, walks into one, or presses confirm at one.

use dungeon_content::conditions::story;
use dungeon_content::rules::Trigger;
use dungeon_content::{Area, Direction, Position};

use crate::story::{Owner, RuleEvent};
use crate::world::MapIndex;
use crate::{ActorId, Event, Game, Mode, Refusal, Screen};

impl Game {
    /// Confirm: interacts with the frontmost actor in `area` that answers, and says whether one did. Nothing is
    /// reached past one that blocks.
    pub(crate) fn interact_with(&mut self, area: Area) -> bool {
        let has_blocker = self
            .actors_in(area)
            .into_iter()
            .any(|actor| self.blocks(actor));
        self.answering(area).is_some()
            || !has_blocker
                && self
                    .tiles_in(area)
                    .into_iter()
                    .any(|tile| self.start_interaction(tile))
    }

    /// Interacts with that actor, and gives it.
    pub(crate) fn answering(&mut self, area: Area) -> Option<ActorId> {
        let mut actors = self.actors_in(area);
        if actors.iter().any(|actor| self.blocks(*actor)) {
            actors.retain(|actor| self.blocks(*actor));
            actors.splice(..0, self.over_blockers(area));
        }
        self.first_to_answer(actors)
    }

    pub(crate) fn first_to_answer(&mut self, actors: Vec<ActorId>) -> Option<ActorId> {
        actors.into_iter().find(|actor| self.interact(*actor))
    }

    /// Where an actor blocks, those with a higher ZIndex than any that does: a bell on a counter. Confirm and a click
    /// reach them, and a step does not.
    pub(crate) fn over_blockers(&self, area: Area) -> Vec<ActorId> {
        let mut actors = self.actors_in(area);
        let blocker = actors.iter().find(|actor| self.blocks(**actor));
        let level = blocker.map_or(i32::MAX, |blocker| self.role(*blocker).z_index);
        actors.retain(|actor| self.role(*actor).z_index > level);
        actors
    }

    /// Says whether a rule answered. A direction that is held must then be pressed again, so that it runs only once.
    pub(crate) fn start_interaction(&mut self, owner: Owner) -> bool {
        let has_rule = self.start_rule(&RuleEvent::new(owner, Trigger::Interact));
        if has_rule {
            self.state.controls = Default::default();
        }
        has_rule
    }

    /// The actor ahead of the leader that has something to say, for the HUD to point at.
    pub fn prompt(&self) -> Option<ActorId> {
        let ahead = self.actors_in(self.ahead(self.leader(), self.actor(self.leader()).facing));
        let answers = |actor: &ActorId| {
            matches!(
                self.find_rule(&RuleEvent::new(Owner::Actor(*actor), Trigger::Interact)),
                Ok(Some(_))
            )
        };
        ahead
            .into_iter()
            .filter(|_| self.mode() == Mode::World && !self.is_busy())
            .find(answers)
    }

    fn interact(&mut self, actor: ActorId) -> bool {
        if self.turn_key(actor) {
            return true;
        } else if self.start_interaction(Owner::Actor(actor)) {
            self.face_leader(actor);
            self.events.push(Event::Met(actor));
            return true;
        }
        let role = self.role(actor);
        if self.is_locked(actor) {
            self.refuse(Refusal::Locked(self.shown_name(actor)));
        } else if role.is_hostile {
            self.engage(actor);
        } else if role.is_sealed && !self.actor(actor).is_open {
            self.refuse(Refusal::Shut(self.shown_name(actor)));
        } else if role.is_door && !self.actor(actor).is_open {
            self.open(actor);
        } else if role.trades || role.is_free {
            self.open_shop(actor);
        } else if role.is_goal {
            self.win();
        } else {
            return false;
        }
        true
    }

    /// Opens the panel of a shop or a container. A Treasure has none, and gives all that it holds.
    pub(crate) fn open_shop(&mut self, actor: ActorId) {
        let role = self.role(actor);
        if role.is_treasure {
            return self.open_treasure(actor);
        }
        if role.is_free && !role.is_body_bag && !self.actor(actor).is_open {
            self.open(actor);
        }
        if self.role(actor).is_free {
            self.find_ess(actor);
        }
        self.face_leader(actor);
        self.events.push(Event::Met(actor));
        self.open_page(Screen::Shop(actor));
    }

    fn open_treasure(&mut self, actor: ActorId) {
        let is_empty = self.actor(actor).inventory.is_empty() && self.actor(actor).ess.is_zero();
        if let Err(reason) = self.take_all(actor) {
            return self.refuse(reason);
        }
        self.find_ess(actor);
        if !self.actor(actor).is_open {
            self.open(actor);
        }
        if is_empty {
            self.refuse(Refusal::Empty(self.shown_name(actor)));
        }
        // A direction that is held would find it empty before the player has read what it gave.
        self.state.controls = Default::default();
    }

    fn face_leader(&mut self, actor: ActorId) {
        if !self.content().conditions().get(&story::FACE_LEADER) {
            return;
        }
        let leader = self.area(self.leader());
        let faces = |way: &Direction| !self.ahead(actor, *way).intersection(leader).is_empty();
        // One that is stepping would seem to come from the wrong side.
        if let Some(way) = Direction::ALL.into_iter().find(faces) {
            self.actor_mut(actor).motion = None;
            self.actor_mut(actor).facing = way;
        }
    }

    pub(crate) fn open(&mut self, actor: ActorId) {
        self.set_open(actor, true);
        self.events.push(if self.role(actor).is_lightable {
            Event::Lit(actor)
        } else {
            Event::Opened(actor)
        });
    }

    pub(crate) fn set_open(&mut self, actor: ActorId, is_open: bool) {
        self.actor_mut(actor).is_open = is_open;
        self.actor_mut(actor).clock = 0;
    }

    pub(crate) fn lose(&mut self) {
        self.events.push(Event::Lost);
        self.open_page(Screen::Lost);
    }

    pub(crate) fn win(&mut self) {
        self.open_page(Screen::Won);
        self.events.push(Event::Won);
    }

    /// The end of a step. A portal's landing cell counts as stepped on too, except by another portal, so that
    /// two that face each other do not throw the leader to and fro.
    pub(crate) fn arrive(&mut self) {
        let area = self.area(self.leader());
        let facing = self.actor(self.leader()).facing;
        let left = Area::new(area.origin - facing.offset(), area.size);
        self.state.story.portal = self
            .step_on_actors(Some(left))
            .and_then(|portal| self.landing(portal, area.origin));
    }

    pub(crate) fn go_through_portal(&mut self, map: MapIndex, at: Position) {
        self.travel(map, at);
        self.step_on_actors(None);
    }

    /// Takes the Pickups and wins at a Goal under the leader, who has come from `left`, and tells the rules. Gives the
    /// portal there, if play goes on.
    fn step_on_actors(&mut self, left: Option<Area>) -> Option<ActorId> {
        let area = self.area(self.leader());
        let mut underfoot = self.actors_in(area);
        for actor in &underfoot {
            if left.is_none_or(|left| left.intersection(self.area(*actor)).is_empty()) {
                self.queue_event(RuleEvent::new(Owner::Actor(*actor), Trigger::Enter));
            }
            self.queue_event(RuleEvent::new(Owner::Actor(*actor), Trigger::Step));
        }
        for owner in self.tiles_in(area).into_iter().chain([Owner::Game]) {
            self.queue_event(RuleEvent::new(owner, Trigger::Step));
        }
        underfoot.retain(|actor| !self.is_locked(*actor));
        for actor in &underfoot {
            if self.role(*actor).is_pickup {
                self.pick_up(*actor);
            }
        }
        if underfoot.iter().any(|actor| self.role(*actor).is_goal) {
            self.state.story.has_won = true;
            return None;
        }
        underfoot
            .into_iter()
            .find(|actor| self.role(*actor).portal.is_some())
    }

    pub(crate) fn pick_up(&mut self, actor: ActorId) {
        match self.take_all(actor) {
            Ok(()) => {
                self.find_ess(actor);
                self.remove(actor);
            }
            Err(reason) => self.refuse(reason),
        }
    }
}
