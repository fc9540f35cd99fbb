//! What each action does.
#![warn(clippy::wildcard_enum_match_arm)]

use dungeon_content::conditions::{movement, story};
use dungeon_content::rules::{Block, BlockKind, field};
use dungeon_content::{Amount, Area, Direction, Position};

use super::operands::Operands;
use super::scene::{Shot, Wait};
use super::{Halt, Owner, Story};
use crate::walk::route;
use crate::world::MapIndex;
use crate::{ActorId, Event, Game, Refusal, Screen, Slot};

impl Game {
    /// Whether a rule's or a choice's If holds.
    pub(super) fn holds(&self, block: &Block, owner: Owner) -> Result<bool, String> {
        Operands { block, owner }
            .value(self, &field::IF)
            .map(|value| value.is_true())
    }

    pub(super) fn carry_out_action(&mut self, block: &Block, owner: Owner) -> Result<(), Halt> {
        let operands = Operands { block, owner };
        let main = block.main();
        if block.switch(main) == Some(&false) {
            return Ok(());
        }
        match block.kind {
            BlockKind::When | BlockKind::Text => {}
            BlockKind::Say | BlockKind::Ask => self.speak(operands)?,
            BlockKind::Bubble => self.show(Event::Bubble {
                actor: operands.actor(self, &field::OR_SELF)?,
                text: operands.text(self, main)?,
            }),
            BlockKind::Toast => self.events.push(Event::Toast(operands.text(self, main)?)),
            BlockKind::Banner => self.events.push(Event::Banner(operands.text(self, main)?)),
            BlockKind::Objective => {
                let text = operands.text(self, main)?;
                if text != self.objective() && !text.is_empty() {
                    self.events.push(Event::NewObjective);
                }
                self.state.progress.objective = text;
            }

            BlockKind::Set => {
                self.set_flag(operands.name(main), operands.value(self, &field::VALUE)?)
            }
            BlockKind::If => {
                let branch = if operands.value(self, main)?.is_true() {
                    &field::DO
                } else {
                    &field::ELSE
                };
                self.state.story.enter(block.list(branch));
            }
            BlockKind::While if operands.value(self, main)?.is_true() => {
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
            BlockKind::While => {}
            BlockKind::Stop => self.state.story.running = None,
            BlockKind::Win | BlockKind::Lose => {
                self.state.story = Story::default();
                self.state.battle = None;
                if block.kind == BlockKind::Win {
                    self.win()
                } else {
                    self.lose()
                }
            }

            BlockKind::Give | BlockKind::Take => self.give_or_take(operands)?,
            BlockKind::Earn => {
                let ess = operands.amount(self, main)?;
                let leader = self.leader();
                self.actor_mut(leader).ess = self.purse().saturating_add(ess);
                self.events.push(Event::FoundEss(ess));
            }
            BlockKind::Pay => {
                let ess = operands.amount(self, main)?;
                let leader = self.leader();
                if ess > self.purse() && !self.state.story.is_preview {
                    return Err(Halt::Refused(Refusal::CannotPay {
                        cost: ess,
                        purse: self.purse(),
                    }));
                }
                self.actor_mut(leader).ess = self.purse().saturating_sub(ess);
                self.events.push(Event::Traded(ess));
            }
            BlockKind::Heal => self.heal(
                operands.actor(self, &field::OR_LEADER)?,
                operands.amount(self, main)?,
            ),
            BlockKind::Hurt => self.wound(
                operands.actor(self, &field::OR_LEADER)?,
                operands.amount(self, main)?,
            ),

            BlockKind::Open => {
                let actor = operands.actor(self, main)?;
                self.unlock(actor);
                if self.actor(actor).is_open {
                    self.set_open(actor, true)
                } else {
                    self.open(actor)
                }
            }
            BlockKind::Close => {
                let actor = operands.actor(self, main)?;
                if self.actor(actor).is_open {
                    self.events.push(Event::Closed(actor));
                }
                self.set_open(actor, false);
            }
            BlockKind::Remove => {
                let actor = operands.actor(self, main)?;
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
            BlockKind::Spawn => self.spawn(operands)?,
            BlockKind::Become => {
                let actor = operands.actor(self, &field::OR_SELF)?;
                let granter = operands.name(main);
                self.take_form(actor, granter)
                    .ok_or_else(|| format!("there is no Granter named \"{granter}\""))?;
            }
            BlockKind::Teleport => self.teleport(operands)?,
            BlockKind::Checkpoint => self.set_checkpoint(),

            BlockKind::Wait => {
                self.hold(Wait::Ticks(block.ticks(main).copied().unwrap_or(0), None))
            }
            BlockKind::Camera => {
                let area = operands.spot_here(self, main)?;
                let ticks = operands.ticks(self, &story::CAMERA_TICKS);
                self.state.story.scene.shot = Some(Shot {
                    corners: [area.origin, area.last()],
                    ticks,
                });
                self.hold(Wait::Ticks(ticks, None));
            }
            BlockKind::Fade => {
                let ticks = operands.ticks(self, &story::FADE_TICKS);
                self.state.story.scene.fade = Some((operands.name(main) == "out", ticks));
                self.hold(Wait::Ticks(ticks, None));
            }
            BlockKind::Move => self.walk_in_scene(operands)?,
            BlockKind::Face => {
                let actor = operands.actor(self, main)?;
                self.actor_mut(actor).facing =
                    Direction::named(operands.name(&field::WAY)).unwrap_or_default();
            }
            BlockKind::Voice => {
                self.show(Event::Voice(operands.name(main).to_owned()));
                self.hold(Wait::Ticks(
                    operands.ticks(self, &story::VOICE_TICKS),
                    Some(operands.speech(self, &field::CAPTION)?),
                ));
            }
            BlockKind::Sound => self.show(Event::Sound(operands.name(main).to_owned())),
            BlockKind::Shake => self.show(Event::Shake),
        }
        Ok(())
    }

    /// Adds an event that belongs to its moment, and so is left out of a scene that is being skipped.
    fn show(&mut self, event: Event) {
        if !self.state.story.is_skipping {
            self.events.push(event);
        }
    }

    /// A question with nothing to offer is only a line.
    fn speak(&mut self, operands: Operands<'_>) -> Result<(), String> {
        let speech = operands.speech(self, operands.block.main())?;
        let mut answers = Vec::new();
        for block in operands
            .block
            .list(&field::CHOICES)
            .iter()
            .flat_map(|choices| choices.iter())
        {
            if self.state.story.is_preview || self.holds(block, operands.owner)? {
                answers.push((
                    Operands { block, ..operands }.text(self, block.main())?,
                    block.list(&field::DO).cloned().unwrap_or_default(),
                ));
            }
        }
        let is_question = !answers.is_empty();
        self.state.story.is_skipping &= !is_question;
        self.show(Event::Spoke);
        if let Some(track) = operands.block.name(&field::VOICE) {
            self.show(Event::Voice(track.clone()));
        }
        self.hold(Wait::Answer(speech, answers));
        if is_question {
            self.open_page(Screen::Question);
        }
        Ok(())
    }

    fn give_or_take(&mut self, operands: Operands<'_>) -> Result<(), Halt> {
        let name = operands.name(operands.block.main());
        let amount = operands.amount(self, &field::AMOUNT)?;
        let item = self.world.item_name(
            self.world
                .ability(name)
                .ok_or_else(|| format!("there is no ability named \"{name}\""))?
                .name(),
        );
        let holder = operands
            .block
            .name(&field::HOLDER)
            .map(|name| operands.actor_named(self, name))
            .transpose()?;
        let holders = holder.map_or_else(|| self.party().to_vec(), |holder| vec![holder]);
        if operands.block.kind == BlockKind::Take {
            if self.amount_held(&holders, &item) < amount && !self.state.story.is_preview {
                return Err(Halt::Refused(Refusal::TooFew {
                    item: item.to_string(),
                    amount,
                }));
            }
            self.spend(&holders, &item, amount);
        } else if !self.receive(&holders, &[Slot::new(item.clone(), amount)]) {
            return Err(Halt::Refused(Refusal::NoRoom(item.to_string())));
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
        let state = self.actor_mut(actor);
        state.map = Some(map);
        state.position = at;
        state.motion = None;
        state.pulled = None;
        state.is_removed = false;
        self.note_arrival(actor);
    }

    fn spawn(&mut self, operands: Operands<'_>) -> Result<(), String> {
        let (template, (map, area)) = (
            operands.name(operands.block.main()),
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
            .make(template, area.origin)
            .ok_or_else(|| format!("there is no Granter or Type named \"{template}\""))?;
        self.put(actor, map, area.origin);
        if map == self.state.map {
            self.events.push(Event::Spawned(actor));
        }
        Ok(())
    }

    /// An actor that was removed comes back.
    fn teleport(&mut self, operands: Operands<'_>) -> Result<(), String> {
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
    fn walk_in_scene(&mut self, operands: Operands<'_>) -> Result<(), String> {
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
        let ticks = operands.ticks(self, &movement::ACTOR_STEP_TICKS).max(1);
        self.hold(Wait::Walk {
            actor,
            route: route.unwrap_or_default(),
            ticks,
        });
        Ok(())
    }
}
