//! Who is of the party, and where its members stand.

use dungeon_content::conditions::battle::REVIVE_HP;
use dungeon_content::property::actor;
use dungeon_content::{Amount, Position};

use crate::world::MapIndex;
use crate::{ActorId, Event, Game};

impl Game {
    /// The leader first.
    pub fn party(&self) -> &[ActorId] {
        self.state.party.as_ref().unwrap_or(&self.world.party)
    }

    /// The party, for a caller that goes on to change the game.
    pub(crate) fn members(&self) -> Vec<ActorId> {
        self.party().to_vec()
    }

    pub fn leader(&self) -> ActorId {
        self.party()[0]
    }

    /// The party's Ess.
    pub fn purse(&self) -> Amount {
        self.actor(self.leader()).ess
    }

    /// An empty list leaves the party as it is.
    pub(crate) fn set_party(&mut self, members: Vec<ActorId>) {
        for member in &members {
            self.note_member(*member);
        }
        if !members.is_empty() {
            self.state.party = Some(members).filter(|members| *members != self.world.party);
        }
    }

    pub(crate) fn place_party(&mut self, map: MapIndex, at: Position) {
        self.state.map = map;
        for place in 0..self.party().len() {
            let member = self.actor_mut(self.party()[place]);
            member.map = Some(map);
            member.position = at;
            member.motion = None;
        }
    }

    /// Brings followers who are not in line behind the leader to the leader's cell.
    pub(crate) fn gather_party(&mut self) {
        let map = self.state.map;
        let at = self.position();
        let leader = self.actor(self.leader()).motion;
        let is_near = |(place, member): (usize, &ActorId)| {
            self.actor(*member).map == Some(map)
                && self.actor(*member).position.distance(at) as usize <= place
        };
        if !self.party().iter().enumerate().all(is_near) {
            self.place_party(map, at);
            self.actor_mut(self.leader()).motion = leader;
        }
    }

    /// It falls in at the end of the line, from wherever it is.
    pub(crate) fn join(&mut self, id: ActorId) -> Result<(), String> {
        let own = self.role(id).key.and_then(|key| self.content().actor(key));
        if self.party().contains(&id) {
            return Ok(());
        } else if own.is_some_and(|own| own.get(&actor::GRANTER)) {
            return Err(format!("{} is a Granter", self.name(id)));
        }
        let mut members = self.party().to_vec();
        let last = self.actor(members[members.len() - 1]).position;
        let (map, full_hp) = (Some(self.state.map), self.stats(id).full_hp);
        let actor = self.actor_mut(id);
        if actor.map != map || actor.position.distance(last) > 1 {
            actor.position = last;
        }
        if actor.hp.is_zero() {
            actor.hp = full_hp;
        }
        actor.map = map;
        actor.is_removed = false;
        (actor.motion, actor.pulled, actor.stroll) = (None, None, None);
        members.push(id);
        self.set_party(members);
        self.muster(id);
        self.events.push(Event::Joined(id));
        Ok(())
    }

    /// The purse stays with the party, whoever leads it.
    pub(crate) fn leave(&mut self, id: ActorId) -> Result<(), String> {
        let mut members = self.party().to_vec();
        members.retain(|member| *member != id);
        if members.len() == self.party().len() {
            return Ok(());
        } else if members.is_empty() {
            return Err(format!("{} is the last of the party", self.name(id)));
        }
        let (leader, at) = (self.leader(), self.position());
        self.set_party(members);
        if leader == id {
            self.take_ess(id);
            let revived = self.content().conditions().get(&REVIVE_HP);
            let next = self.actor_mut(self.leader());
            if next.hp.is_zero() {
                next.hp = revived;
            }
            self.actor_mut(self.leader()).facing = self.actor(id).facing;
            self.place_party(self.state.map, at);
            self.state.controls.walk = None;
        }
        self.put(id, self.state.map, self.actor(id).position);
        self.dismiss(id);
        self.gather_party();
        self.events.push(Event::Left(id));
        Ok(())
    }
}
