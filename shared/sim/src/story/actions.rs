//! What each action does.
#![warn(clippy::wildcard_enum_match_arm)]

use dungeon_content::conditions::story;
use dungeon_content::expression::Datum;
use dungeon_content::rules::{Block, BlockKind, field};
use dungeon_content::{Amount, Direction};

use super::operands::Operands;
use super::scene::{Shot, Speech, Wait};
use super::{Halt, Owner, Story};
use crate::save::Occasion;
use crate::{Event, Game, Refusal, Screen, Slot};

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
        let name = operands.name(self, main)?;
        match block.kind {
            BlockKind::When | BlockKind::Text | BlockKind::Note => {}
            BlockKind::Say | BlockKind::Ask => self.speak(operands)?,
            BlockKind::Bubble => {
                let actor = operands.actor(self, &field::OR_SELF)?;
                let text = operands.text(self, main)?;
                self.show(Event::Bubble { actor, text });
            }
            BlockKind::Toast => {
                let text = operands.text(self, main)?;
                self.events.push(Event::Toast(text));
            }
            BlockKind::Banner => {
                let text = operands.text(self, main)?;
                self.events.push(Event::Banner(text));
            }
            BlockKind::Picture => {
                let speech = Speech {
                    speaker: String::new(),
                    text: operands.text(self, &field::CAPTION)?,
                    portrait: Default::default(),
                    picture: Some(name.into_owned()),
                };
                self.show(Event::Spoke);
                self.hold(Wait::Answer(speech, Vec::new()));
            }
            BlockKind::Objective => {
                let quest = operands.text(self, &field::QUEST)?.trim().to_owned();
                let text = operands.text(self, main)?;
                self.set_objective(quest, text);
            }

            BlockKind::Set => {
                self.assign(&name, operands.value(self, &field::VALUE)?, owner.actor())?
            }
            BlockKind::Roll => self.roll_flag(&name, operands)?,
            BlockKind::Call => self.call(&name, owner)?,
            BlockKind::Puzzle => self.open_puzzle(operands)?,
            BlockKind::Save => self.state.story.save = Some(Occasion::Rule),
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
            BlockKind::Stop => self.state.story.stop_rule(),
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
            BlockKind::Shop => {
                let actor = operands.actor(self, main)?;
                let role = self.role(actor);
                if !role.trades && !role.is_free || self.party().contains(&actor) {
                    return Err(format!("{} is no shop and no chest", self.name(actor)).into());
                } else if self.state.battle.is_some() {
                    return Err("the party is in a battle".to_owned().into());
                }
                self.state.story.is_skipping = false;
                self.open_shop(actor);
            }

            BlockKind::Join => self.join(operands.actor(self, main)?)?,
            BlockKind::Leave => self.leave(operands.actor(self, main)?)?,
            BlockKind::Gain => self.reward(&self.members(), operands.amount(self, main)?),
            BlockKind::Heal | BlockKind::Hurt | BlockKind::Afflict | BlockKind::Cure => {
                self.treat(&name, operands)?
            }
            BlockKind::Battle => self.start_fight(operands)?,
            BlockKind::Use => {
                self.choose_move(&name, operands.named_actor(self, &field::TARGET)?)?
            }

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
                self.take_form(actor, &name)
                    .ok_or_else(|| format!("there is no Granter named \"{name}\""))?;
            }
            BlockKind::Teleport => self.teleport(operands)?,
            BlockKind::SetTile => self.set_tile(operands)?,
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
                self.state.story.scene.fade = Some((name == "out", ticks));
                self.hold(Wait::Ticks(ticks, None));
            }
            BlockKind::Move => self.walk_in_scene(operands)?,
            BlockKind::Face => {
                let actor = operands.actor(self, main)?;
                self.actor_mut(actor).facing =
                    Direction::named(&operands.name(self, &field::WAY)?).unwrap_or_default();
            }
            BlockKind::Voice => {
                self.show(Event::Voice(name.into_owned()));
                let caption = operands.speech(self, &field::CAPTION)?;
                let ticks = operands.ticks(self, &story::VOICE_TICKS);
                self.hold(Wait::Ticks(ticks, Some(caption)));
            }
            BlockKind::Sound => self.show(Event::Sound(name.into_owned())),
            BlockKind::Music => self.state.progress.music = name.into_owned(),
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
        if operands.names(&field::VOICE) {
            self.show(Event::Voice(
                operands.name(self, &field::VOICE)?.into_owned(),
            ));
        }
        self.hold(Wait::Answer(speech, answers));
        if is_question {
            self.open_page(Screen::Question);
        }
        Ok(())
    }

    fn roll_flag(&mut self, flag: &str, operands: Operands<'_>) -> Result<(), String> {
        let (least, most) = (
            operands.whole(self, &field::LEAST)?,
            operands.whole(self, &field::MOST)?,
        );
        if least > most {
            return Err(format!("there is no whole number from {least} to {most}"));
        }
        let value = least.saturating_add_unsigned(self.roll_for(flag, most.abs_diff(least) + 1));
        self.assign(flag, Datum::Number(value.into()), operands.owner.actor())
    }

    /// Heals, hurts, afflicts or cures an actor, or each of the party.
    fn treat(&mut self, state: &str, operands: Operands<'_>) -> Result<(), String> {
        let (block, main) = (operands.block, operands.block.main());
        let actors = operands.actors(self, &field::OR_LEADER)?;
        let amount = |field| {
            block
                .expression(field)
                .map(|_| operands.amount(self, field))
                .transpose()
        };
        let (hp, mp, turns) = (amount(main)?, amount(&field::MP)?, amount(&field::TURNS)?);
        for actor in actors {
            match hp {
                Some(hp) if block.kind == BlockKind::Hurt => self.wound(actor, hp),
                Some(hp) => {
                    self.heal(actor, hp);
                    self.restore_mp(actor, mp.unwrap_or_default());
                }
                None if block.kind == BlockKind::Cure => self.cure(actor, state)?,
                None => self.afflict(actor, state, turns.map(|turns| turns.shown() as u32))?,
            }
        }
        Ok(())
    }

    fn give_or_take(&mut self, operands: Operands<'_>) -> Result<(), Halt> {
        let name = &*operands.name(self, operands.block.main())?;
        let amount = operands.amount(self, &field::AMOUNT)?;
        let item = self.world.item_name(
            self.world
                .ability(name)
                .ok_or_else(|| format!("there is no ability named \"{name}\""))?
                .name(),
        );
        let holder = operands.named_actor(self, &field::HOLDER)?;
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
            if !self.gather_harvest(&holders, Slot::new(item.clone(), amount)) {
                return Err(Halt::Refused(Refusal::NoRoom(item.to_string())));
            }
        } else if self.party().contains(&holders[0]) && !amount.is_zero() {
            self.events.push(Event::Found {
                item: item.to_string(),
                amount,
            });
        }
        Ok(())
    }
}
