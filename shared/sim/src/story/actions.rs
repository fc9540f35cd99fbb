//! What each action does.

use dungeon_content::conditions::{movement, story};
use dungeon_content::rules::{Block, Verb, field};
use dungeon_content::{Amount, Area, Direction, Position};

use super::scene::{Shot, Wait};
use super::step::Step;
use super::{Halt, Owner, Story};
use crate::walk::route;
use crate::world::MapIndex;
use crate::{ActorId, Event, Game, Screen, Slot};

impl Game {
    /// Whether a rule's or a choice's If holds.
    pub(super) fn holds(&self, block: &Block, owner: Owner) -> Result<bool, String> {
        Step { block, owner }
            .value(self, &field::IF)
            .map(|value| value.is_true())
    }

    pub(super) fn carry_out_action(&mut self, block: &Block, owner: Owner) -> Result<(), Halt> {
        let (step, main) = (Step { block, owner }, block.main());
        if block.switch(main) == Some(&false) {
            return Ok(());
        }
        match block.verb {
            Verb::When | Verb::Text => {}
            Verb::Say | Verb::Ask => self.speak(step)?,
            Verb::Bubble => self.show(Event::Bubble {
                actor: step.actor(self, &field::OR_SELF)?,
                text: step.text(self, main)?,
            }),
            Verb::Toast => self.events.push(Event::Toast(step.text(self, main)?)),
            Verb::Banner => self.events.push(Event::Banner(step.text(self, main)?)),
            Verb::Objective => {
                let text = step.text(self, main)?;
                self.events.extend(
                    (text != self.objective() && !text.is_empty()).then_some(Event::NewObjective),
                );
                self.state.progress.objective = text;
            }

            Verb::Set => self.set_flag(step.name(main), step.value(self, &field::VALUE)?),
            Verb::If => {
                let branch = if step.value(self, main)?.is_true() {
                    &field::DO
                } else {
                    &field::ELSE
                };
                self.state.story.enter(block.list(branch));
            }
            Verb::While if step.value(self, main)?.is_true() => {
                // It is the next action again once its own are done.
                for frame in self
                    .state
                    .story
                    .running
                    .iter_mut()
                    .filter_map(|running| running.frames.last_mut())
                {
                    frame.next -= 1;
                }
                self.state.story.enter(block.list(&field::DO));
            }
            Verb::While => {}
            Verb::Stop => self.state.story.running = None,
            Verb::Win | Verb::Lose => {
                self.state.story = Story::default();
                self.state.battle = None;
                if block.verb == Verb::Win {
                    self.win()
                } else {
                    self.lose()
                }
            }

            Verb::Give | Verb::Take => self.hand(step)?,
            Verb::Earn => {
                let (ess, leader) = (step.amount(self, main)?, self.leader());
                self.actor_mut(leader).ess = self.purse().saturating_add(ess);
                self.events.push(Event::FoundEss(ess));
            }
            Verb::Pay => {
                let (ess, leader) = (step.amount(self, main)?, self.leader());
                if ess > self.purse() && !self.state.story.is_preview {
                    return Err(Halt::Refused(format!(
                        "That costs {ess} Ess, and there is {} Ess",
                        self.purse()
                    )));
                }
                self.actor_mut(leader).ess = self.purse().saturating_sub(ess);
                self.events.push(Event::Traded(ess));
            }
            Verb::Heal => self.heal(
                step.actor(self, &field::OR_LEADER)?,
                step.amount(self, main)?,
            ),
            Verb::Hurt => self.wound(
                step.actor(self, &field::OR_LEADER)?,
                step.amount(self, main)?,
            ),

            Verb::Open => {
                let actor = step.actor(self, main)?;
                self.unlock(actor);
                if self.actor(actor).is_open {
                    self.set_open(actor, true)
                } else {
                    self.open(actor)
                }
            }
            Verb::Close => {
                let actor = step.actor(self, main)?;
                self.events
                    .extend(self.actor(actor).is_open.then_some(Event::Closed(actor)));
                self.set_open(actor, false);
            }
            Verb::Remove => {
                let actor = step.actor(self, main)?;
                if self.party().contains(&actor) {
                    return Err(format!("{} is of the party", self.name(actor)).into());
                }
                // It keeps its things, since a Teleport can bring it back.
                let things = std::mem::take(&mut self.actor_mut(actor).inventory);
                self.remove(actor);
                self.actor_mut(actor).inventory = things;
                // It also leaves any battle that it is in.
                if self.fighters().iter().any(|fighter| fighter.id == actor) {
                    self.actor_mut(actor).hp = Amount::ZERO;
                }
            }
            Verb::Spawn => self.spawn(step)?,
            Verb::Become => {
                let (actor, granter) = (step.actor(self, &field::OR_SELF)?, step.name(main));
                self.take_form(actor, granter)
                    .ok_or_else(|| format!("there is no Granter named \"{granter}\""))?;
            }
            Verb::Teleport => self.teleport(step)?,
            Verb::Checkpoint => self.set_checkpoint(),

            Verb::Wait => self.hold(Wait::Ticks(block.ticks(main).copied().unwrap_or(0), None)),
            Verb::Camera => {
                let area = step.spot_here(self, main)?;
                let ticks = step.ticks(self, &story::CAMERA_TICKS);
                self.state.story.scene.shot = Some(Shot {
                    corners: [area.origin, area.last()],
                    ticks,
                });
                self.hold(Wait::Ticks(ticks, None));
            }
            Verb::Fade => {
                let ticks = step.ticks(self, &story::FADE_TICKS);
                self.state.story.scene.fade = Some((step.name(main) == "out", ticks));
                self.hold(Wait::Ticks(ticks, None));
            }
            Verb::Move => self.walk_in_scene(step)?,
            Verb::Face => {
                let actor = step.actor(self, main)?;
                self.actor_mut(actor).facing =
                    Direction::named(step.name(&field::WAY)).unwrap_or_default();
            }
            Verb::Voice => {
                self.show(Event::Voice(step.name(main).to_owned()));
                self.hold(Wait::Ticks(
                    step.ticks(self, &story::VOICE_TICKS),
                    Some(step.speech(self, &field::CAPTION)?),
                ));
            }
            Verb::Sound => self.show(Event::Sound(step.name(main).to_owned())),
            Verb::Shake => self.show(Event::Shake),
        }
        Ok(())
    }

    /// For what belongs to its moment, and so is left out of a scene that is being skipped.
    fn show(&mut self, event: Event) {
        self.events
            .extend((!self.state.story.is_skipping).then_some(event));
    }

    /// A question with nothing to offer is only a line.
    fn speak(&mut self, step: Step<'_>) -> Result<(), String> {
        let (speech, mut answers) = (step.speech(self, step.block.main())?, Vec::new());
        for block in step
            .block
            .list(&field::CHOICES)
            .iter()
            .flat_map(|choices| choices.iter())
        {
            if self.state.story.is_preview || self.holds(block, step.owner)? {
                answers.push((
                    Step { block, ..step }.text(self, block.main())?,
                    block.list(&field::DO).cloned().unwrap_or_default(),
                ));
            }
        }
        let is_question = !answers.is_empty();
        self.state.story.is_skipping &= !is_question;
        self.show(Event::Spoke);
        if let Some(track) = step.block.name(&field::VOICE) {
            self.show(Event::Voice(track.clone()));
        }
        self.hold(Wait::Answer(speech, answers));
        if is_question {
            self.open_page(Screen::Question);
        }
        Ok(())
    }

    fn hand(&mut self, step: Step<'_>) -> Result<(), Halt> {
        let name = step.name(step.block.main());
        let amount = step.amount(self, &field::AMOUNT)?;
        let item = self.world.item_name(
            self.world
                .ability(name)
                .ok_or_else(|| format!("there is no ability named \"{name}\""))?
                .name(),
        );
        let holder = step
            .block
            .name(&field::HOLDER)
            .map(|name| step.actor_named(self, name))
            .transpose()?;
        let holders = holder.map_or_else(|| self.party().to_vec(), |holder| vec![holder]);
        if step.block.verb == Verb::Take {
            if self.amount_held(&holders, &item) < amount && !self.state.story.is_preview {
                return Err(Halt::Refused(format!(
                    "That takes {} {item}",
                    amount.shown()
                )));
            }
            self.spend(&holders, &item, amount);
        } else if !self.receive(&holders, &[Slot::new(item.clone(), amount)]) {
            return Err(Halt::Refused(format!("No room for {item}")));
        } else if self.party().contains(&holders[0]) && !amount.is_zero() {
            self.events.push(Event::Found {
                item: item.to_string(),
                amount,
            });
        }
        Ok(())
    }

    /// Puts an actor that is not of the party on the nearest free cell of any map.
    fn put(&mut self, actor: ActorId, map: MapIndex, at: Position) {
        let here = std::mem::replace(&mut self.state.map, map);
        let at = self.free_cell_near(actor, at);
        self.state.map = here;
        let actor = self.actor_mut(actor);
        actor.map = Some(map);
        actor.position = at;
        actor.motion = None;
        actor.pulled = None;
        actor.is_removed = false;
    }

    fn spawn(&mut self, step: Step<'_>) -> Result<(), String> {
        let (template, (map, area)) = (step.name(step.block.main()), step.spot(self, &field::AT)?);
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
            .make(template, area.origin)
            .ok_or_else(|| format!("there is no Granter or Type named \"{template}\""))?;
        self.put(actor, map, area.origin);
        self.events
            .extend((map == self.state.map).then_some(Event::Spawned(actor)));
        Ok(())
    }

    /// An actor that was removed comes back.
    fn teleport(&mut self, step: Step<'_>) -> Result<(), String> {
        let actor = step.actor(self, &field::OR_LEADER)?;
        let (map, area) = step.spot(self, step.block.main())?;
        if self.party().contains(&actor) {
            let here = std::mem::replace(&mut self.state.map, map);
            let at = self.free_cell_near(self.leader(), area.origin);
            self.state.map = here;
            self.travel(map, at);
        } else {
            self.put(actor, map, area.origin);
            if self.actor(actor).hp.is_zero() {
                self.actor_mut(actor).hp = self.role(actor).stats.full_hp;
            }
        }
        Ok(())
    }

    /// To something that blocks, the walk ends beside it.
    fn walk_in_scene(&mut self, step: Step<'_>) -> Result<(), String> {
        let actor = step.actor(self, step.block.main())?;
        let goal = step.spot_here(self, &field::DESTINATION)?;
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
        let is_free = |at| {
            let area = Area::new(at, self.role(actor).size);
            let meets_leader = !self.party().contains(&actor)
                && !area.intersection(self.area(self.leader())).is_empty();
            !self.is_walled(area)
                && !meets_leader
                && !self
                    .actors_in(area)
                    .into_iter()
                    .any(|other| other != actor && self.blocks(other))
        };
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
        let ticks = step.ticks(self, &movement::ACTOR_STEP_TICKS).max(1);
        self.hold(Wait::Walk {
            actor,
            route: route.unwrap_or_default(),
            ticks,
        });
        Ok(())
    }
}
