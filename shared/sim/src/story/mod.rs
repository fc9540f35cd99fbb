//! Running rules. One runs at a time, and events that come up meanwhile wait their turn. While a rule waits, for the
//! player or for a cutscene, the world stands still.

mod actions;
mod calls;
mod fight;
mod harvest;
mod lock;
mod operands;
mod places;
mod queue;
mod rule;
mod scene;
mod trail;

use std::collections::VecDeque;
use std::sync::Arc;

use dungeon_content::conditions::{field, story};
use dungeon_content::expression::Datum;
use dungeon_content::rules::{Block, BlockKind, field::DO};
use dungeon_content::{Position, fold};
use serde::Serialize;

pub(crate) use queue::{Owner, RuleEvent};
pub use rule::RuleOwner;
pub(crate) use rule::{Rule, RuleCache};
pub use scene::{Scene, Speech};
pub use trail::BlockPlace;
pub(crate) use trail::Footprint;

use crate::state::State;
use crate::world::MapIndex;
use crate::{ActorId, Event, Game, Mode, Refusal};
use scene::Wait;

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Story {
    #[serde(rename = "cues")]
    queue: VecDeque<RuleEvent>,
    running: Option<Running>,
    wait: Option<Wait>,
    scene: Scene,
    /// These three are seen to once the queued events have had their turn: a Goal is reached, the leader has stepped on a
    /// portal, and the leader's hit points have run out.
    pub(crate) has_won: bool,
    pub(crate) portal: Option<(MapIndex, Position)>,
    pub(crate) has_fainted: bool,
    /// Actions and ticks of waiting since the player last had a say.
    pub(crate) steps: u32,
    has_waited: bool,
    is_skipping: bool,
    /// Whether the player has skipped since last having a tick in the world.
    pub(crate) was_skipped: bool,
    /// In a preview every choice is offered, and nothing is too dear.
    is_preview: bool,
    /// The rules that wait for the end of a battle. There are several if an enemy's defeat has led to another.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fights: Vec<fight::Fight>,
    /// The automatic save is due once the rules have had their turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) save: Option<crate::save::Occasion>,
}

#[derive(Clone, Debug, Serialize)]
struct Running {
    rule: Arc<Rule>,
    owner: Owner,
    /// The lists of actions that it is inside, the innermost last.
    frames: Vec<Frame>,
    /// Whether it has gone on from a puzzle or a battle that was won.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_harvest: bool,
}

#[derive(Clone, Debug, Serialize)]
struct Frame {
    #[serde(skip)]
    actions: Arc<[Block]>,
    next: usize,
    /// If it is a called rule's own list, that rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    called: Option<Arc<Rule>>,
    /// Whether the player has answered a question since it was entered, so that it is no part of a loop.
    #[serde(skip)]
    is_answered: bool,
}

/// Why a rule ends before its last action.
enum Halt {
    /// A Take, Give or Pay could not be done in full. The player is told this, and the rule is undone.
    Refused(Refusal),
    /// A mistake in the rule.
    Fault(String),
}

impl From<String> for Halt {
    fn from(cause: String) -> Self {
        Self::Fault(cause)
    }
}

impl Story {
    pub(crate) fn mode(&self) -> Option<Mode> {
        self.wait.as_ref().map(Wait::mode)
    }

    /// Whether a rule of this actor's is running, or waits its turn.
    pub(crate) fn involves(&self, actor: ActorId) -> bool {
        let running = self.all_running().map(|running| running.owner);
        let mut owners = self.all_queued().map(|event| event.owner).chain(running);
        owners.any(|owner| owner == Owner::Actor(actor))
    }

    fn all_running(&self) -> impl Iterator<Item = &Running> {
        let held = self.fights.iter().map(|fight| &fight.running);
        self.running.iter().chain(held)
    }

    fn all_queued(&self) -> impl Iterator<Item = &RuleEvent> {
        let held = self.fights.iter().flat_map(|fight| &fight.queue);
        self.queue.iter().chain(held)
    }

    /// How many events wait their turn.
    pub(crate) fn queued(&self) -> usize {
        self.queue.len()
    }

    /// Ends every wait at once, up to the next question.
    pub(crate) fn skip(&mut self) {
        self.is_skipping = true;
        self.was_skipped = true;
    }

    pub(crate) fn running_rule(&self) -> Option<&Rule> {
        Some(&self.running.as_ref()?.rule)
    }

    /// Ends the running rule where it is.
    pub(crate) fn abandon(&mut self) {
        self.running = None;
        self.wait = None;
    }

    /// Follows a live edit. `moved` gives each owner as it now is, and a scene whose owner or walker is gone ends.
    pub(crate) fn renumber(&mut self, moved: &impl Fn(Owner) -> Option<Owner>) {
        let follow = |owner: &mut Owner| moved(*owner).map(|now| *owner = now).is_some();
        self.queue.retain_mut(|event| follow(&mut event.owner));
        self.portal = None;
        self.fights.retain_mut(|fight| {
            fight.queue.retain_mut(|event| follow(&mut event.owner));
            fight.foe = fight.foe.and_then(|foe| moved(Owner::Actor(foe))?.actor());
            fight.portal = None;
            follow(&mut fight.running.owner)
        });
        let mut goes_on = self
            .running
            .iter_mut()
            .all(|running| follow(&mut running.owner));
        if let Some(Wait::Walk { actor, .. }) = &mut self.wait {
            goes_on &= moved(Owner::Actor(*actor))
                .and_then(Owner::actor)
                .map(|now| *actor = now)
                .is_some();
        }
        if !goes_on {
            *self = Self::default();
        }
    }

    /// Hashes all that decides how it goes on.
    pub(crate) fn hash_into(
        &self,
        hasher: &mut impl std::hash::Hasher,
        renumbered: &impl Fn(Owner) -> Owner,
    ) {
        let Self {
            queue: _,
            running: _,
            wait,
            has_won,
            portal,
            has_fainted,
            has_waited,
            fights,
            scene: _,
            steps: _,
            is_skipping: _,
            was_skipped: _,
            is_preview: _,
            save: _,
        } = self;
        let queue = self.all_queued().map(|event| {
            let details = (&event.with, event.every, &event.state);
            (renumbered(event.owner), event.trigger.name(), details)
        });
        let running = self.all_running().map(|running| {
            let frames = running
                .frames
                .iter()
                .map(|frame| format!("{:?} {}", frame.actions, frame.next));
            (
                &running.rule.label,
                renumbered(running.owner),
                Vec::from_iter(frames),
                running.is_harvest,
            )
        });
        let fight = fights
            .iter()
            .map(|own| (own.outcome, own.has_won, own.portal));
        let wait = wait.as_ref().map(|wait| format!("{wait:?}"));
        std::hash::Hash::hash(
            &(
                Vec::from_iter(queue),
                Vec::from_iter(running),
                Vec::from_iter(fight),
                wait,
                has_won,
                portal,
                has_fainted,
                has_waited,
            ),
            hasher,
        );
    }

    fn enter(&mut self, actions: Option<&Arc<[Block]>>) {
        if let Some((running, actions)) = self.running.as_mut().zip(actions) {
            running.frames.push(Frame {
                actions: actions.clone(),
                next: 0,
                called: None,
                is_answered: false,
            });
        }
    }

    fn start(&mut self, rule: Arc<Rule>, owner: Owner) {
        self.running = Some(Running {
            rule: rule.clone(),
            owner,
            frames: Vec::new(),
            is_harvest: false,
        });
        self.enter(rule.block.list(&DO));
    }

    /// The list and the index of the running rule's next action, which is then passed.
    fn take_action(&mut self) -> Option<(Arc<[Block]>, usize)> {
        let frames = &mut self.running.as_mut()?.frames;
        while frames
            .pop_if(|frame| frame.next >= frame.actions.len())
            .is_some()
        {}
        let frame = frames.last_mut()?;
        frame.next += 1;
        Some((frame.actions.clone(), frame.next - 1))
    }
}

impl Game {
    /// The rule that is running, and those that may answer the events that wait their turn.
    pub(crate) fn pending_rules(&self) -> Vec<(Owner, Arc<Rule>)> {
        let story = &self.state.story;
        let running = story
            .all_running()
            .map(|running| (running.owner, running.rule.clone()));
        let waiting = story.all_queued().flat_map(|event| {
            self.rules_of(event.owner, event.trigger)
                .map(|rule| (event.owner, rule.clone()))
        });
        running.chain(waiting).collect()
    }

    pub(crate) fn set_flag(&mut self, name: &str, value: Datum) {
        self.state
            .flags
            .insert(fold(name).into_owned(), (name.to_owned(), value));
    }

    /// Runs rules until one waits or none is left. None runs under a panel or a card, so dialogue never meets one.
    pub(crate) fn run_rules(&mut self) {
        while self.state.pages.is_empty() {
            let story = &mut self.state.story;
            if story.wait.is_some() {
                if !story.is_skipping || !self.skip_wait() {
                    return;
                }
            } else if let Some(running) = story.running.clone() {
                self.run_until_wait(&running);
            } else if let Some(event) = story.queue.pop_front() {
                if self.is_due(&event) {
                    self.start_rule(&event);
                }
            } else if self.state.battle.is_none() && !story.fights.is_empty() {
                self.resume_after_fight();
            } else if std::mem::take(&mut story.has_won) {
                self.state.story = Story::default();
                self.win();
            } else if let Some((map, at)) = story.portal.take() {
                self.go_through_portal(map, at);
            } else if std::mem::take(&mut story.has_fainted) {
                self.faint();
            } else {
                // The count goes on, since a timer may start the same scene again before the player has had a tick.
                let steps = story.steps;
                let was_skipped = story.was_skipped;
                let had_scene = story.has_waited;
                *story = Story {
                    steps,
                    was_skipped,
                    fights: std::mem::take(&mut story.fights),
                    save: story.save,
                    ..Story::default()
                };
                if had_scene {
                    self.gather_party();
                }
                self.drop_spilled();
                return self.save_if_due();
            }
        }
    }

    fn run_until_wait(&mut self, running: &Running) {
        let undo: Option<(State, usize)> = running
            .rule
            .may_be_refused
            .then(|| (self.state.clone(), self.events.len()));
        let most = self.count(&story::MOST_STEPS);
        while self.state.story.wait.is_none() {
            self.state.story.steps += 1;
            if self.state.story.steps > most {
                let mut story = std::mem::take(&mut self.state.story);
                story.queue.retain(|event| !event.is_from_rule);
                self.state.story.queue = story.queue;
                self.state.story.has_won = story.has_won;
                self.state.story.has_fainted = story.has_fainted;
                self.state.story.fights = story.fights;
                return self.report_fault(&running.rule, "it loops for ever");
            }
            let Some((actions, index)) = self.state.story.take_action() else {
                return self.state.story.running = None;
            };
            let rule = self
                .note_footprint(&actions, index)
                .unwrap_or_else(|| running.rule.clone());
            let Err(halt) = self.carry_out_action(&actions[index], running.owner) else {
                // The rule goes on when the shop's panel is closed.
                if actions[index].kind == BlockKind::Shop {
                    return;
                }
                continue;
            };
            if let Some((state, events)) = undo {
                let steps = self.state.story.steps;
                self.state = state;
                self.state.story.steps = steps;
                self.events.truncate(events);
            }
            match halt {
                Halt::Fault(cause) => {
                    self.report_fault(&rule, &format!("{}: {cause}", actions[index].kind.name()))
                }
                Halt::Refused(reason) => self.refuse(reason),
            }
            return self.state.story.running = None;
        }
    }

    fn report_fault(&mut self, rule: &Rule, cause: &str) {
        self.events.push(Event::RuleStopped(format!(
            "{} was stopped: {cause}",
            rule.label
        )));
    }

    fn faint(&mut self) {
        if !self.actor(self.leader()).hp.is_zero() {
            // A rule has healed the leader since.
        } else if self.is_real_time() && self.content().conditions().get(&field::RESPAWN) {
            self.events.push(Event::Fainted);
            self.hold(Wait::Fainting(self.count(&story::FADE_TICKS)));
        } else {
            self.state.story = Story::default();
            self.lose();
        }
    }
}
