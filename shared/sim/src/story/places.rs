//! The actions that put something somewhere: an actor, the party, or tiles.

use dungeon_content::conditions::{movement, story};
use dungeon_content::rules::field;
use dungeon_content::{Area, Direction, Format, Position, Size, limits};

use super::operands::Operands;
use super::scene::Wait;
use crate::state::Stroll;
use crate::walk::route;
use crate::{ActorId, Event, Game};

impl Game {
    pub(super) fn spawn(&mut self, operands: Operands<'_>) -> Result<(), String> {
        let (template, (map, area)) = (
            operands.name(self, operands.block.main())?,
            operands.spot(self, &field::AT)?,
        );
        let most = self.count(&story::MOST_MADE) as usize;
        if self.state.actors[self.world.actors.len()..]
            .iter()
            .filter(|actor| !actor.is_removed)
            .count()
            >= most
        {
            return Err(format!(
                "there are already {most} actors that were made in play"
            ));
        }
        let actor = self
            .make(&template, area.origin)
            .ok_or_else(|| format!("there is no Granter or Type named \"{template}\""))?;
        self.put(actor, map, area.origin);
        if map == self.state.map {
            self.events.push(Event::Spawned(actor));
        }
        Ok(())
    }

    /// An actor that was removed comes back.
    pub(super) fn teleport(&mut self, operands: Operands<'_>) -> Result<(), String> {
        let actor = operands.actor(self, &field::OR_LEADER)?;
        let (map, area) = operands.spot(self, operands.block.main())?;
        if self.party().contains(&actor) {
            let here = std::mem::replace(&mut self.state.map, map);
            let at = self.free_cell_near(self.leader(), area.origin);
            self.state.map = here;
            self.travel(map, at);
        } else {
            self.put(actor, map, area.origin);
            if self.actor(actor).hp.is_zero() {
                self.actor_mut(actor).hp = self.stats(actor).full_hp;
            }
        }
        Ok(())
    }

    /// To something that blocks, the walk ends beside it.
    pub(super) fn walk_in_scene(&mut self, operands: Operands<'_>) -> Result<(), String> {
        let actor = operands.actor(self, operands.block.main())?;
        let goal = operands.spot_here(self, &field::DESTINATION)?;
        if self.actor(actor).map != Some(self.state.map) {
            return Err(format!("{} is not on the party's map", self.name(actor)));
        }
        // A step of the player's own ends first, with all that arriving brings.
        if actor == self.leader()
            && self
                .actor_mut(actor)
                .motion
                .take_if(|motion| motion.is_step)
                .is_some()
        {
            self.arrive();
        }
        let is_free = |at| self.is_free_in_scene(actor, at);
        let can_stand_there = is_free(goal.origin);
        let is_beside = |at: Position| {
            Direction::ALL.into_iter().any(|way| {
                !Area::new(at.step(way), self.role(actor).size)
                    .intersection(goal)
                    .is_empty()
            })
        };
        let route = route(self.actor(actor).position, goal.origin, is_free, |at| {
            if can_stand_there {
                at == goal.origin
            } else {
                is_beside(at)
            }
        });
        // Where the player has left something in the way, the story goes on without the walk.
        let ticks = operands.ticks(self, &movement::ACTOR_STEP_TICKS).max(1);
        let route = route.unwrap_or_default();
        // The party cannot be walked and played at once.
        if operands.block.switch(&field::BACKGROUND) == Some(&true)
            && !self.party().contains(&actor)
        {
            self.actor_mut(actor).stroll =
                (!route.is_empty()).then(|| Stroll { route, ticks }.into());
        } else {
            self.actor_mut(actor).stroll = None;
            self.hold(Wait::Walk {
                actor,
                route,
                ticks,
            });
        }
        Ok(())
    }

    fn is_free_in_scene(&self, actor: ActorId, at: Position) -> bool {
        let area = Area::new(at, self.role(actor).size);
        let meets_leader = !self.party().contains(&actor)
            && !area.intersection(self.area(self.leader())).is_empty();
        !self.is_walled(area)
            && !meets_leader
            && !self.is_any_in(area, |other| other != actor && self.blocks(other))
    }

    /// The next step of a Move in the background. It waits for whoever is in the way.
    pub(crate) fn stroll_on(&mut self, actor: ActorId) {
        let Some(mut stroll) = self.actor_mut(actor).stroll.take() else {
            return;
        };
        let at = self.actor(actor).position;
        if let Some(way) = stroll
            .route
            .pop_if(|way| self.is_free_in_scene(actor, at.step(*way)))
        {
            self.start_step(actor, way, stroll.ticks);
        }
        self.actor_mut(actor).stroll = Some(stroll).filter(|own| !own.route.is_empty());
    }

    /// One tick of those walks during a scene, which holds everyone else still.
    pub(super) fn advance_strolls(&mut self) {
        if self.world.format == Format::One {
            return;
        }
        let walker = self.state.story.walker();
        let strolls = |actor: &ActorId| {
            let own = self.actor(*actor);
            let is_free = Some(*actor) != walker && !self.party().contains(actor);
            is_free && (own.stroll.is_some() || own.motion.is_some())
        };
        for actor in self.actors_here().filter(strolls).collect::<Vec<_>>() {
            if self.actor(actor).motion.is_none() {
                self.stroll_on(actor);
            }
            self.actor_mut(actor).advance();
        }
    }

    pub(super) fn set_tile(&mut self, operands: Operands<'_>) -> Result<(), String> {
        let (map, corner) = operands.spot(self, &field::CORNER)?;
        let [width, height] =
            [&field::WIDTH, &field::HEIGHT].map(|side| operands.whole(self, side));
        let side = |cells: i32| cells.clamp(0, limits::MAP_SIDE as i32).unsigned_abs();
        let area = Area::new(corner.origin, Size::new(side(width?), side(height?)));
        let layer = operands.name(self, &field::LAYER)?;
        self.set_tiles(
            map,
            &layer,
            area,
            &operands.name(self, operands.block.main())?,
        )
    }
}
