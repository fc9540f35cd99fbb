//! Running rules. One runs at a time, and events that come up meanwhile wait their turn. While a rule waits, for the
//! player or for a cutscene, the world stands still.

mod actions;
mod cues;
mod rule;
mod scene;

use std::collections::VecDeque;
use std::sync::Arc;

use dungeon_content::conditions::{field, story};
use dungeon_content::expression::Datum;
use dungeon_content::fold;
use dungeon_content::rules::{Block, field::DO};
use serde::Serialize;

pub(crate) use cues::{Cue, Owner};
pub(crate) use rule::{Rule, RuleBook};
pub use scene::{Scene, Speech};

use crate::state::State;
use crate::{Event, Game, Mode};
use scene::Wait;

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Story {
    cues: VecDeque<Cue>,
    running: Option<Running>,
    wait: Option<Wait>,
    scene: Scene,
    /// The leader's hit points have run out, which is seen to before any other cue.
    pub(crate) has_fainted: bool,
    /// Actions and ticks of waiting since the player last had a say.
    steps: u32,
    has_waited: bool,
    is_skipping: bool,
    /// In a preview every choice is offered, and nothing is too dear.
    is_preview: bool,
}

#[derive(Clone, Debug, Serialize)]
struct Running {
    rule: Arc<Rule>,
    owner: Owner,
    /// The lists of actions that it is inside, the innermost last.
    frames: Vec<Frame>,
}

#[derive(Clone, Debug, Serialize)]
struct Frame {
    #[serde(skip)]
    actions: Arc<[Block]>,
    next: usize,
}

/// Why a rule ends before its last action.
enum Halt {
    /// A Take, Give or Pay could not be done in full. The player is told this, and the rule is undone.
    Refused(String),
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

    fn enter(&mut self, actions: Option<&Arc<[Block]>>) {
        if let Some((running, actions)) = self.running.as_mut().zip(actions) {
            running.frames.push(Frame {
                actions: actions.clone(),
                next: 0,
            });
        }
    }

    fn start(&mut self, rule: Arc<Rule>, owner: Owner) {
        self.running = Some(Running {
            rule: rule.clone(),
            owner,
            frames: Vec::new(),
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
    /// The quest's line on the HUD. It is empty if there is none.
    pub fn objective(&self) -> &str {
        &self.state.progress.objective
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
            } else if std::mem::take(&mut story.has_fainted) {
                self.faint();
            } else if let Some(cue) = story.cues.pop_front() {
                self.start_rule(&cue);
            } else {
                return *story = Story::default();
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
                self.state.story = Story::default();
                return self.report_fault(&running.rule, "it loops for ever");
            }
            let Some((actions, index)) = self.state.story.take_action() else {
                return self.state.story.running = None;
            };
            match self.carry_out_action(&actions[index], running.owner) {
                Ok(()) => continue,
                Err(Halt::Fault(cause)) => self.report_fault(
                    &running.rule,
                    &format!("{}: {cause}", actions[index].verb.name()),
                ),
                Err(Halt::Refused(reason)) => {
                    let steps = self.state.story.steps;
                    if let Some((state, events)) = undo {
                        self.state = state;
                        self.events.truncate(events);
                    }
                    self.state.story.steps = steps;
                    self.events.push(Event::Refused(reason));
                }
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
