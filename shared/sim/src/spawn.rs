//! Actors that are made in play, or that become something else.

use dungeon_content::conditions::BODY_BAG;
use dungeon_content::property::{Properties, Referent, actor};
use dungeon_content::{ActorKey, Area, Position, Resolver, Value, same_name};

use crate::state::{Actor, Origin};
use crate::story::RuleCache;
use crate::world::MapIndex;
use crate::{ActorId, Game};

/// How many actors that were made in play and then removed are still known by name.
const REMEMBERED: usize = 64;

impl Game {
    /// What an actor with this history would be at its start. `None` if the game has no such Granter or Type.
    pub(crate) fn rebuild(
        &self,
        index: usize,
        origin: Option<&Origin>,
        form: Option<&str>,
    ) -> Option<Actor> {
        let (key, own) = self.own_properties(index, origin, form)?;
        Some(self.world.new_actor(
            key,
            &Resolver::new(self.content()).traits(&own),
            &mut RuleCache::new(self.world.format),
        ))
    }

    /// The properties that such an actor sets itself.
    pub(crate) fn own_properties(
        &self,
        index: usize,
        origin: Option<&Origin>,
        form: Option<&str>,
    ) -> Option<(Option<ActorKey>, Properties)> {
        let content = self.content();
        let spelled = |referent, name: &str| {
            content
                .names_of(referent)
                .into_iter()
                .find(|known| same_name(known, name))
        };
        let key = self.world.actors.get(index).and_then(|role| role.key);
        let mut own = key
            .and_then(|key| content.actor(key))
            .cloned()
            .unwrap_or(Properties::new(actor::ALL));
        if let Some(Origin { template, .. }) = origin {
            own.set(actor::UNIQUE_NAME.name, Value::Text(template.clone()));
            match spelled(Referent::Granter, template) {
                Some(granter) => own.set(actor::RECEIVER.name, Value::Names(vec![granter])),
                None => own.set(
                    actor::TYPE.name,
                    Value::Text(spelled(Referent::Type, template)?),
                ),
            }
            // Whatever the game says of the Type, what is dropped must stay where it is and be free to take.
            if same_name(template, BODY_BAG) {
                own.set(actor::MOVEMENT.name, Value::Text("still".to_owned()));
                own.set(actor::HOSTILE.name, Value::Flag(false));
                own.set(actor::PURGE.name, Value::Flag(true));
                own.set(actor::TYPE.name, Value::Text(BODY_BAG.to_owned()));
            }
        }
        if let Some(form) = form {
            own.set(
                actor::RECEIVER.name,
                Value::Names(vec![spelled(Referent::Granter, form)?]),
            );
        }
        Some((key, own))
    }

    /// Makes an actor of a Granter or a Type, on the leader's map.
    pub(crate) fn make(&mut self, template: &str, position: Position) -> Option<ActorId> {
        let template = self
            .content()
            .names_of(Referent::Template)
            .into_iter()
            .find(|known| same_name(known, template))?;
        let made = self.state.actors[self.world.actors.len()..]
            .iter()
            .filter_map(|actor| actor.made_from.as_ref());
        let number = made
            .filter(|other| other.template == template)
            .map(|other| other.number)
            .max()
            .unwrap_or(0)
            .saturating_add(1);
        let index = self.place_for_made();
        let origin = Origin {
            template,
            number,
            home: position,
        };
        let mut actor = self.rebuild(index, Some(&origin), None)?;
        actor.map = Some(self.state.map);
        actor.position = position;
        actor.made_from = Some(origin);
        match self.state.actors.get_mut(index) {
            Some(gone) => *gone = actor,
            None => self.state.actors.push(actor),
        }
        Some(ActorId(index))
    }

    /// The end of the list or, once many that were made are gone, the place of one of those.
    fn place_for_made(&self) -> usize {
        let is_gone = |actor: &ActorId| {
            self.actor(*actor).is_removed
                && !self.state.story.involves(*actor)
                && self.fighters().iter().all(|fighter| fighter.id != *actor)
        };
        let mut gone = (self.world.actors.len()..self.state.actors.len())
            .map(ActorId)
            .filter(is_gone);
        gone.nth(REMEMBERED)
            .map_or(self.state.actors.len(), |actor| actor.0)
    }

    /// It is empty, whatever its Type holds.
    pub(crate) fn make_body_bag(&mut self, position: Position) -> ActorId {
        let bag = self.make(BODY_BAG, position).expect("the Type is built in");
        (self.actor_mut(bag).inventory, self.actor_mut(bag).ess) = Default::default();
        bag
    }

    /// A Body Bag under the leader that has an empty slot. One is made if need be.
    pub(crate) fn bag_underfoot(&mut self) -> ActorId {
        let has_room = |bag: &ActorId| {
            self.role(*bag).is_body_bag
                && self.actor(*bag).inventory.len() < dungeon_content::limits::INVENTORY_SLOTS
        };
        let mut underfoot = self.actors_in(self.area(self.leader())).into_iter();
        (underfoot.find(has_room)).unwrap_or_else(|| self.make_body_bag(self.position()))
    }

    /// It keeps its place, its things and its wounds. Where the new form has other full hit points, it has those.
    pub(crate) fn take_form(&mut self, actor: ActorId, granter: &str) -> Option<()> {
        let mut live = self.actor(actor).live.clone();
        live.form = Some(granter.to_owned());
        live.clock = 0;
        let role = self.role_for(actor.0, &live)?;
        let has_other_hp = role.stats.full_hp != self.role(actor).stats.full_hp;
        self.actor_mut(actor).role = role;
        self.actor_mut(actor).live = live;
        if has_other_hp {
            self.actor_mut(actor).hp = self.stats(actor).full_hp;
        }
        Some(())
    }

    /// Puts an actor that is not of the party on the nearest free cell of any map.
    pub(crate) fn put(&mut self, actor: ActorId, map: MapIndex, at: Position) {
        let here = std::mem::replace(&mut self.state.map, map);
        let at = self.free_cell_near(actor, at);
        self.state.map = here;
        let state = self.actor_mut(actor);
        state.map = Some(map);
        state.position = at;
        state.motion = None;
        state.pulled = None;
        state.stroll = None;
        state.is_removed = false;
        self.note_arrival(actor);
    }

    /// The nearest cell to `wanted`, on the leader's map, where the actor is in nothing's way. Something that does
    /// not block may share a cell with anything else that does not.
    pub(crate) fn free_cell_near(&self, actor: ActorId, wanted: Position) -> Position {
        let near = self.count(&dungeon_content::conditions::movement::ROOM_RADIUS) as i32;
        let reach = Position::new(near, near);
        let is_free = |at: &Position| {
            let area = Area::new(*at, self.role(actor).size);
            let is_on_leader = actor != self.leader()
                && self.blocks(actor)
                && !area.intersection(self.area(self.leader())).is_empty();
            !self.is_walled(area)
                && !is_on_leader
                && !self
                    .actors_in(area)
                    .into_iter()
                    .any(|other| other != actor && self.blocks(other))
        };
        let mut cells: Vec<_> = Area::between(wanted - reach, wanted + reach)
            .positions()
            .collect();
        cells.sort_by_key(|at| (at.distance(wanted), -at.y, at.x));
        cells.into_iter().find(is_free).unwrap_or(wanted)
    }

    /// Finds an actor by its Unique Name, or by a name such as `Rat~2`.
    pub(crate) fn actor_named(&self, name: &str) -> Option<ActorId> {
        let mut made = (self.world.actors.len()..self.state.actors.len()).map(ActorId);
        self.world
            .actor_named(name)
            .or_else(|| made.find(|actor| same_name(&self.name(*actor), name)))
    }

    /// Where it was when play started, or when it was made.
    pub(crate) fn home(&self, actor: ActorId) -> Position {
        let made = self
            .actor(actor)
            .made_from
            .as_ref()
            .map(|origin| origin.home);
        made.or(self.start.actors.get(actor.0).map(|start| start.position))
            .unwrap_or_default()
    }
}
