//! Hit stop, shake, flash, squash, floating text and sparks. They run on a clock of their own, which a hit stop
//! holds while the rules go on.

use dungeon_content::Decimal;
use dungeon_content::conditions::feel;
use dungeon_content::language::{Saying, Wording};
use dungeon_content::property::Key;
use dungeon_sim::{ActorId, Event, Game, TICKS_PER_SECOND};
use egui::emath::easing;
use egui::{Color32, Pos2, Vec2, pos2, vec2};

use crate::hud::{AMBER, CORAL, GREEN, SKY, VIOLET};

#[derive(Default)]
pub(crate) struct Feel {
    pub(crate) now: u64,
    /// Ticks of hit stop left.
    stop: u32,
    last_stop: Option<u64>,
    trauma: f32,
    /// 1, or less with reduced motion.
    motion: f32,
    hurt: Vec<(ActorId, u64)>,
    pub(crate) last_actor: Option<(ActorId, u64)>,
    pub(crate) floating_texts: Vec<FloatingText>,
    last_cast: Option<(Cast, u64)>,
}

/// A field ability, in cells of the map.
#[derive(Clone, Copy)]
pub(crate) enum Cast {
    Burst { centre: Pos2, range: f32 },
    Line { end: Pos2 },
}

/// Text that rises from an actor, with sparks.
pub(crate) struct FloatingText {
    pub(crate) actor: ActorId,
    pub(crate) text: String,
    pub(crate) color: Color32,
    pub(crate) since: u64,
}

impl Feel {
    pub(super) fn tick(
        &mut self,
        game: &Game,
        words: &Wording,
        events: &[Event],
        has_reduced_motion: bool,
    ) {
        self.motion = if has_reduced_motion {
            game.content().conditions().float(&feel::REDUCED_MOTION)
        } else {
            1.0
        };
        if self.stop > 0 {
            self.stop -= 1;
        } else {
            self.now += 1;
            self.trauma = (self.trauma
                - game.content().conditions().float(&feel::TRAUMA_DECAY) / TICKS_PER_SECOND as f32)
                .max(0.0);
        }
        let leader = game.leader();
        let middle = |at: dungeon_content::Position| pos2(at.x as f32 + 0.5, at.y as f32 + 0.5);
        for event in events {
            let (actor, text, color) = match event {
                Event::Hurt {
                    actor,
                    amount,
                    share,
                } => {
                    self.strike(game, *actor, *share);
                    (
                        *actor,
                        amount.shown().to_string(),
                        if game.party().contains(actor) {
                            CORAL
                        } else {
                            Color32::WHITE
                        },
                    )
                }
                Event::Healed { actor, amount } => (*actor, format!("+{}", amount.shown()), GREEN),
                Event::Ailment(actor, ailment) => (*actor, ailment.word(words).to_owned(), VIOLET),
                Event::Restored { actor, amount } => {
                    (*actor, words.say(Saying::AddsMp, &[&amount.shown()]), SKY)
                }
                Event::StateGiven { actor, state } => (
                    *actor,
                    words.text(game.state_name(state)).to_owned(),
                    VIOLET,
                ),
                Event::Experience(xp) if game.is_real_time() => {
                    (leader, words.say(Saying::AddsXp, &[xp]), SKY)
                }
                Event::LevelUp { actor, .. } | Event::Joined(actor) => {
                    (*actor, String::new(), AMBER)
                }
                Event::Victory { ess } | Event::FoundEss(ess) if !ess.is_zero() => {
                    (leader, words.say(Saying::AddsMoney, &[ess]), AMBER)
                }
                Event::Found { .. } => (leader, String::new(), AMBER),
                Event::Burst { range } => {
                    self.last_cast = Some((
                        Cast::Burst {
                            centre: middle(game.position()),
                            range: *range as f32,
                        },
                        self.now,
                    ));
                    continue;
                }
                Event::Line { end } => {
                    self.last_cast = Some((Cast::Line { end: middle(*end) }, self.now));
                    continue;
                }
                Event::Shake => {
                    self.trauma = (self.trauma
                        + game.content().conditions().float(&feel::HEAVY_TRAUMA))
                    .min(1.0);
                    continue;
                }
                Event::Spawned(actor) | Event::Closed(actor) => (*actor, String::new(), VIOLET),
                Event::Opened(actor) | Event::Lit(actor) => (*actor, String::new(), AMBER),
                Event::Move(actor, _) => {
                    self.last_actor = Some((*actor, self.now));
                    continue;
                }
                Event::Restarted | Event::EnteredMap | Event::Crossed { .. } => {
                    self.floating_texts.clear();
                    self.hurt.clear();
                    self.last_cast = None;
                    continue;
                }
                _ => continue,
            };
            self.floating_texts.push(FloatingText {
                actor,
                text,
                color,
                since: self.now,
            });
        }
        let over = self
            .floating_texts
            .iter()
            .take_while(|burst| self.progress(game, burst.since, &feel::TEXT_TIME) >= 1.0)
            .count();
        self.floating_texts.drain(
            ..over.max(
                self.floating_texts
                    .len()
                    .saturating_sub(game.content().conditions().count(&feel::MOST_TEXTS) as usize),
            ),
        );
    }

    fn strike(&mut self, game: &Game, actor: ActorId, share: u32) {
        let (stop, trauma) = conditions_of_blow(game, actor, share);
        let stop = game.content().conditions().count(stop);
        if stop > 0
            && self.last_stop.is_none_or(|last| {
                self.now - last >= u64::from(game.content().conditions().count(&feel::STOP_GAP))
            })
        {
            self.stop = stop;
            self.last_stop = Some(self.now);
        }
        self.trauma = (self.trauma + game.content().conditions().float(trauma)).min(1.0);
        self.hurt.retain(|(other, _)| *other != actor);
        self.hurt.push((actor, self.now));
    }

    /// How far along, from 0 to 1, a span of time from the conditions is that started at `since`.
    pub(crate) fn progress(&self, game: &Game, since: u64, span: &Key<Decimal>) -> f32 {
        let ticks = game.content().conditions().float(span) * TICKS_PER_SECOND as f32;
        if ticks > 0.0 {
            (self.now.saturating_sub(since) as f32 / ticks).min(1.0)
        } else {
            1.0
        }
    }

    /// The field ability that is still to be seen, and how far along it is.
    pub(crate) fn cast(&self, game: &Game) -> Option<(Cast, f32)> {
        self.last_cast
            .map(|(cast, since)| (cast, self.progress(game, since, &feel::LUNGE_TIME)))
            .filter(|(_, age)| *age < 1.0)
    }

    pub(crate) fn seconds(&self) -> f32 {
        self.now as f32 / TICKS_PER_SECOND as f32
    }

    pub(crate) fn frame(&self, game: &Game, rate: &Key<i32>) -> u64 {
        self.now * u64::from(game.content().conditions().count(rate)) / u64::from(TICKS_PER_SECOND)
    }

    pub(crate) fn motion(&self) -> f32 {
        self.motion
    }

    /// How far the view is shaken, as a share of its short side.
    pub(crate) fn shake(&self, game: &Game) -> Vec2 {
        vec2((self.seconds() * 97.0).sin(), (self.seconds() * 71.0).cos())
            * self.trauma.powi(2)
            * game.content().conditions().float(&feel::SHAKE)
            * self.motion
    }

    /// Those who have been hit on this map.
    pub(crate) fn struck(&self) -> impl Iterator<Item = ActorId> {
        self.hurt.iter().map(|(actor, _)| *actor)
    }

    /// How far along that span is since the actor was last hit. 1 if it never was.
    pub(crate) fn since_hurt(&self, game: &Game, actor: ActorId, span: &Key<Decimal>) -> f32 {
        self.hurt
            .iter()
            .find(|(other, _)| *other == actor)
            .map_or(1.0, |(_, since)| self.progress(game, *since, span))
    }

    /// What to scale an actor by. It eases back with overshoot.
    pub(crate) fn squash(&self, game: &Game, actor: ActorId) -> Vec2 {
        let amount = (1.0 - easing::back_out(self.since_hurt(game, actor, &feel::SQUASH_TIME)))
            * game.content().conditions().float(&feel::SQUASH)
            * self.motion;
        vec2(1.0 + amount, 1.0 - amount)
    }
}

/// Those that give a blow its stop and its shake.
pub(super) fn conditions_of_blow(
    game: &Game,
    actor: ActorId,
    share: u32,
) -> (&'static Key<i32>, &'static Key<Decimal>) {
    match share {
        _ if game.stats(actor).hp.is_zero() => (&feel::FINAL_STOP, &feel::HEAVY_TRAUMA),
        _ if share >= game.content().conditions().count(&feel::HEAVY_BLOW) => {
            (&feel::HEAVY_STOP, &feel::HEAVY_TRAUMA)
        }
        _ if share >= game.content().conditions().count(&feel::MEDIUM_BLOW) => {
            (&feel::MEDIUM_STOP, &feel::MEDIUM_TRAUMA)
        }
        _ => (&feel::LIGHT_STOP, &feel::LIGHT_TRAUMA),
    }
}
