//! What a rule waits for, and what the stage shows meanwhile. Skipping runs the same waits to their end within one
//! tick, so a scene leaves the same state either way.

use std::sync::Arc;

use dungeon_content::rules::Block;
use dungeon_content::{Animation, Area, Direction, Position};
use serde::Serialize;

use crate::puzzle::Puzzle;
use crate::{Action, ActorId, Event, Game, Input, Mode};

/// One wait counts for at most this many steps, so that a long one is not taken for a loop.
const COUNTED_TICKS: u32 = 600;

/// A line of dialogue, or the caption of a voice.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Speech {
    /// Empty if nobody says it.
    pub speaker: String,
    pub text: String,
    #[serde(skip)]
    pub portrait: Animation,
    /// The picture that fills the view behind it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<String>,
}

/// How rules have set the camera and the light. All of it goes back when the last of them ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Scene {
    pub(super) shot: Option<Shot>,
    pub(super) fade: Option<(bool, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(super) struct Shot {
    pub(super) corners: [Position; 2],
    pub(super) ticks: u32,
}

/// The text of a choice, and its actions.
type Answer = (String, Arc<[Block]>);

#[derive(Clone, Debug, Serialize)]
pub(super) enum Wait {
    /// With no answers, confirm is enough.
    Answer(Speech, #[serde(skip)] Vec<Answer>),
    /// Those that are left, and any caption.
    Ticks(u32, Option<Speech>),
    Walk {
        actor: ActorId,
        /// The next step last.
        route: Vec<Direction>,
        ticks: u32,
    },
    Fainting(u32),
    /// With the block that has opened it.
    Puzzle(Box<Puzzle>, #[serde(skip)] Block),
}

impl Wait {
    pub(super) fn mode(&self) -> Mode {
        match self {
            Self::Answer(..) => Mode::Dialogue,
            Self::Puzzle(..) => Mode::Puzzle,
            Self::Ticks(..) | Self::Walk { .. } | Self::Fainting(_) => Mode::Cutscene,
        }
    }
}

impl Scene {
    /// What the camera is to show, and the ticks that it takes to get there.
    pub fn camera(&self) -> Option<(Area, u32)> {
        self.shot.map(
            |Shot {
                 corners: [first, last],
                 ticks,
             }| (Area::between(first, last), ticks),
        )
    }

    /// Whether the view is to be black, and the ticks that the change takes.
    pub fn fade(&self) -> Option<(bool, u32)> {
        self.fade
    }
}

impl super::Story {
    pub(crate) fn walker(&self) -> Option<ActorId> {
        if let Some(Wait::Walk { actor, .. }) = self.wait {
            Some(actor)
        } else {
            None
        }
    }
}

impl Game {
    pub fn scene(&self) -> Scene {
        self.state.story.scene
    }

    /// In [`Mode::Dialogue`] the line or the question, and in [`Mode::Cutscene`] any caption.
    pub fn speech(&self) -> Option<&Speech> {
        match self.state.story.wait.as_ref()? {
            Wait::Answer(speech, _) | Wait::Ticks(_, Some(speech)) => Some(speech),
            _ => None,
        }
    }

    pub(crate) fn answers(&self) -> &[Answer] {
        if let Some(Wait::Answer(_, answers)) = &self.state.story.wait {
            answers
        } else {
            &[]
        }
    }

    /// Takes the controls. Steps that others have begun end now, so that nobody stands frozen between two cells.
    pub(super) fn hold(&mut self, wait: Wait) {
        let leader = self.leader();
        for (index, actor) in self.state.actors.iter_mut().enumerate() {
            actor
                .motion
                .take_if(|motion| index != leader.0 || !motion.is_step);
        }
        if let Wait::Fainting(ticks) = wait {
            self.state.story.scene.fade = Some((true, ticks));
        }
        let held = std::mem::take(&mut self.state.controls).held;
        // A direction that is pressed during a scene walks off as soon as that ends.
        self.state.controls.held = if self.state.story.has_waited {
            held
        } else {
            Vec::new()
        };
        self.state.story.wait = Some(wait);
        self.state.story.has_waited = true;
    }

    pub(crate) fn take_scene_input(&mut self, input: Input) {
        match input {
            Input::Press(Action::Confirm) if self.mode() == Mode::Dialogue => {
                self.state.story.wait = None
            }
            Input::Press(Action::Cancel | Action::Pause) => {
                self.state.story.skip();
                self.events.push(Event::Skipped);
            }
            _ => {}
        }
    }

    pub(crate) fn answer(&mut self, index: usize) {
        let actions = self
            .answers()
            .get(index)
            .map(|(_, actions)| actions.clone());
        self.state.pages.clear();
        self.state.story.wait = None;
        self.state.story.steps = 0;
        self.state.story.note_answer();
        self.state.story.enter(actions.as_ref());
    }

    /// Ends the wait at once, unless it is a question or a puzzle. Says whether it did.
    pub(super) fn skip_wait(&mut self) -> bool {
        while self.mode() == Mode::Cutscene {
            self.count_down();
        }
        self.state
            .story
            .wait
            .take_if(|wait| matches!(wait, Wait::Answer(_, answers) if answers.is_empty()));
        self.state.story.wait.is_none()
    }

    pub(crate) fn advance_scene(&mut self) {
        self.count_down();
        self.run_rules();
    }

    /// One tick of a cutscene's wait.
    fn count_down(&mut self) {
        let is_long =
            matches!(self.state.story.wait, Some(Wait::Ticks(left, _)) if left > COUNTED_TICKS);
        self.state.story.steps += u32::from(!is_long);
        self.advance_strolls();
        let Some(mut wait) = self.state.story.wait.take() else {
            return;
        };
        let goes_on = match &mut wait {
            Wait::Answer(..) | Wait::Puzzle(..) => true,
            Wait::Ticks(left, _) | Wait::Fainting(left) => {
                *left = left.saturating_sub(1);
                *left > 0
            }
            Wait::Walk {
                actor,
                route,
                ticks,
            } => {
                let is_leader = *actor == self.leader();
                match route.pop_if(|_| self.actor(*actor).motion.is_none()) {
                    Some(direction) if is_leader => self.step_party(direction, *ticks),
                    Some(direction) => self.start_step(*actor, direction, *ticks),
                    None => {}
                }
                let walkers = if is_leader {
                    self.party().to_vec()
                } else {
                    vec![*actor]
                };
                for walker in walkers {
                    self.actor_mut(walker).advance();
                }
                !route.is_empty() || self.actor(*actor).motion.is_some()
            }
        };
        match wait {
            wait if goes_on => self.state.story.wait = Some(wait),
            Wait::Fainting(_) => {
                self.state.story.scene.fade = None;
                self.wake_up();
            }
            _ => {}
        }
    }
}
