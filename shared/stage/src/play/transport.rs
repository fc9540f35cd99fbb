//! What a host does to a run: speed, rewind, and edits that reach it.

use std::fmt;

use dungeon_content::Content;
use dungeon_sim::{StartError, Timeline};

use super::{Feel, Follow, Stage, Surroundings};

/// How fast time passes, from a quarter to eight times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Speed {
    doublings: i8,
}

impl Speed {
    pub const NORMAL: Self = Self { doublings: 0 };

    pub fn slower(self) -> Option<Self> {
        (self.doublings > -2).then_some(Self {
            doublings: self.doublings - 1,
        })
    }

    pub fn faster(self) -> Option<Self> {
        (self.doublings < 3).then_some(Self {
            doublings: self.doublings + 1,
        })
    }

    pub(super) fn factor(self) -> f32 {
        2f32.powi(self.doublings.into())
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.doublings {
            -2 => write!(f, "¼×"),
            -1 => write!(f, "½×"),
            _ => write!(f, "{}×", self.factor()),
        }
    }
}

impl Stage {
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn speed(&self) -> Speed {
        self.speed
    }

    pub fn set_speed(&mut self, speed: Speed) {
        self.speed = speed;
    }

    /// While it is on, the pointer does nothing to the game, so that the host can use it.
    pub fn set_hands_off(&mut self, is_hands_off: bool) {
        self.is_hands_off = is_hands_off;
    }

    /// While it is on, only the world is drawn, so that no panel hides what the host is editing.
    pub fn set_bare(&mut self, is_bare: bool) {
        self.is_bare = is_bare;
    }

    /// Goes to a moment of the run, and stops time there.
    pub fn seek(&mut self, moment: u64) {
        self.timeline.seek(moment);
        let game = self.timeline.game();
        self.is_frozen = true;
        self.around = Surroundings::new(game);
        self.feel = Feel::default();
        self.follow = Follow::new(game, &self.around);
        self.hud.forget(game);
        if let Some(trace) = &mut self.trace {
            trace.restart(game);
        }
        self.mixer.hush();
        self.controls.start_afresh();
    }

    /// Forgets what came after this moment, and gives the player the controls.
    pub fn take_over(&mut self) {
        self.timeline.take_over();
        self.controls.start_afresh();
        self.is_frozen = false;
    }

    /// The run goes on in an edited version of its game. If that could not start, nothing changes.
    pub fn edit(&mut self, content: &Content) -> Result<(), StartError> {
        let place = |stage: &Self| (stage.game().map().0.clone(), stage.game().position());
        let before = place(self);
        self.timeline.edit(content)?;
        self.around = Surroundings::new(self.timeline.game());
        if place(self) != before {
            self.follow = Follow::new(self.timeline.game(), &self.around);
        }
        self.controls
            .read_aliases(content, &self.profile.settings.bindings);
        Ok(())
    }

    /// Gives a flag the value of an expression.
    pub fn set_flag(&mut self, name: &str, expression: &str) -> Result<(), String> {
        self.timeline.set_flag(name, expression)
    }
}
