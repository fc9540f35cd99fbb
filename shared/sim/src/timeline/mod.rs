//! A run that can be rewound. It keeps what reached the game from outside, and a bounded number of snapshots; any other
//! moment is played again from the snapshot before it.

mod log;
mod record;

use std::collections::VecDeque;

use dungeon_content::Content;
use dungeon_content::conditions::playtesting;
use dungeon_content::expression::{Datum, is_flag_name};

pub(crate) use log::describe;
pub use log::{Entry, EntryKind};

use crate::state::Actor;
use crate::{Event, Game, Input, Setup, StartError, TICKS_PER_SECOND};
use log::Log;

/// The ticks between snapshots, until memory runs short.
const LEAST_SPACING: u64 = 60;
const MOST_SNAPSHOTS: usize = 1024;

/// Its moments count the ticks since it began, which a restart of the game does not reset.
#[derive(Clone)]
pub struct Timeline {
    game: Game,
    setup: Setup,
    moment: u64,
    /// The last moment that there are inputs for.
    end: u64,
    /// The last one that has been played on the level as it is, so that the log and the snapshots reach that far.
    played: u64,
    /// Each comes after the tick of its moment.
    happenings: Vec<(u64, Happening)>,
    /// Those from before its span, without the edits. They are small, and a report needs them.
    forgotten: Vec<(u64, Happening)>,
    /// The first of `happenings` that `game` has not had.
    next: usize,
    snapshots: VecDeque<(u64, Game)>,
    spacing: u64,
    log: Log,
}

/// Something that reaches a game from outside.
#[derive(Clone)]
pub(crate) enum Happening {
    /// It arrives with the next tick.
    Input(Input),
    /// A script's walk to an actor.
    Follow(String),
    Edit(Content),
    Flag(String, Datum),
}

impl Timeline {
    /// The game must have just started.
    pub fn new(game: Game) -> Self {
        let setup = Setup {
            seed: game.state.seed,
            is_from_title: game.mode() == crate::Mode::Title,
            lacks_quit: !game.can_quit,
            save: game.last_save().cloned(),
            older_saves: game.older_saves().cloned().collect(),
            ..Setup::default()
        };
        Self::of(game, setup, Vec::new(), 0)
    }

    pub(crate) fn of(
        game: Game,
        setup: Setup,
        happenings: Vec<(u64, Happening)>,
        end: u64,
    ) -> Self {
        let snapshots = [(0, game.clone())].into();
        Self {
            game,
            setup,
            moment: 0,
            end,
            played: 0,
            happenings,
            forgotten: Vec::new(),
            next: 0,
            snapshots,
            spacing: LEAST_SPACING,
            log: Log::default(),
        }
    }

    /// The game as it is at [`Self::moment`].
    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn moment(&self) -> u64 {
        self.moment
    }

    /// The moments that it can go to.
    pub fn span(&self) -> std::ops::RangeInclusive<u64> {
        self.snapshots.front().map_or(0, |(moment, _)| *moment)..=self.end
    }

    /// Whether it is at its end, where the player's inputs count.
    pub fn is_live(&self) -> bool {
        self.moment == self.end
    }

    /// The latest events and rules, the oldest first.
    pub fn log(&self) -> &VecDeque<Entry> {
        &self.log.entries
    }

    /// The entries that are worth a mark on a timeline. They reach further back than the log.
    pub fn marks(&self) -> &VecDeque<Entry> {
        &self.log.marks
    }

    /// Whether playing on would come to an edit that was made later.
    pub fn has_edit_ahead(&self) -> bool {
        self.happenings[self.next..]
            .iter()
            .any(|(_, happening)| matches!(happening, Happening::Edit(_)))
    }

    pub fn snapshot_count(&self) -> usize {
        self.snapshots.len()
    }

    /// The inputs that the next tick of a replay has.
    #[doc(hidden)]
    pub fn inputs_ahead(&self) -> impl Iterator<Item = Input> {
        let ahead = self.happenings[self.next..].iter();
        let now = ahead.take_while(|(moment, _)| *moment == self.moment);
        now.filter_map(|(_, happening)| match happening {
            Happening::Input(input) => Some(*input),
            _ => None,
        })
    }

    /// Advances by a tick: with `inputs` if it is live, and else with those that came then.
    pub fn tick(&mut self, inputs: &[Input]) -> &[Event] {
        if self.is_live() {
            self.happenings.extend(
                inputs
                    .iter()
                    .map(|input| (self.moment, Happening::Input(*input))),
            );
            self.end += 1;
        }
        let inputs = self.catch_up();
        self.game.tick(&inputs);
        self.moment += 1;
        if self.moment > self.played {
            self.played = self.moment;
            self.log.note_tick(self.moment, &self.game);
            if self.moment.is_multiple_of(self.spacing) {
                self.take_snapshot();
            }
        }
        &self.game.worded_events
    }

    /// Lets all of this moment happen, and gives the inputs of the next tick.
    fn catch_up(&mut self) -> Vec<Input> {
        let mut inputs = Vec::new();
        while let Some((_, happening)) = self
            .happenings
            .get(self.next)
            .filter(|(moment, _)| *moment == self.moment)
        {
            inputs.extend(happening.apply(&mut self.game));
            self.next += 1;
        }
        inputs
    }

    /// Goes to the state that a moment's tick left, or to the nearest moment in its span.
    pub fn seek(&mut self, moment: u64) {
        let moment = moment.clamp(*self.span().start(), self.end);
        let before = self
            .snapshots
            .partition_point(|(taken, _)| *taken <= moment);
        let (taken, game) = &self.snapshots[before - 1];
        if moment < self.moment || *taken > self.moment {
            self.moment = *taken;
            self.game = game.clone();
            self.next = self.happenings.partition_point(|(at, _)| at < taken);
        }
        while self.moment < moment {
            self.tick(&[]);
        }
        if self.is_live() {
            self.catch_up();
        }
    }

    /// Forgets all that came after this moment, so that the player has the controls.
    pub fn take_over(&mut self) {
        self.happenings.truncate(self.next);
        self.end = self.moment;
        self.forget_outcome();
    }

    pub(crate) fn replace_future(&mut self, happenings: Vec<(u64, Happening)>, end: u64) {
        self.take_over();
        self.happenings.extend(happenings);
        self.end = end;
    }

    /// Puts the edited level in place from this moment on. Inputs that came later stay, and are played on it.
    pub fn edit(&mut self, content: &Content) -> Result<(), StartError> {
        self.game.edit(content)?;
        let later = self.happenings.split_off(self.next);
        self.happenings.extend(
            later
                .into_iter()
                .filter(|(_, happening)| !matches!(happening, Happening::Edit(_))),
        );
        self.intervene(
            Happening::Edit(content.clone()),
            "The level was edited".to_owned(),
        );
        Ok(())
    }

    /// Gives a flag the value of an expression, from this moment on.
    pub fn set_flag(&mut self, name: &str, expression: &str) -> Result<(), String> {
        if !is_flag_name(name) {
            return Err(format!("{name} cannot name a flag"));
        }
        let value = self.game.evaluate(expression)?;
        self.game.assign(name, value.clone(), None)?;
        self.intervene(
            Happening::Flag(name.to_owned(), value.clone()),
            format!("{name} was set to {value} by hand"),
        );
        Ok(())
    }

    /// Keeps something that the game has just had.
    fn intervene(&mut self, happening: Happening, text: String) {
        self.happenings.insert(self.next, (self.moment, happening));
        self.next += 1;
        self.forget_outcome();
        self.log.note(self.moment, EntryKind::Edit, text);
    }

    fn forget_outcome(&mut self) {
        self.played = self.moment;
        self.snapshots.retain(|(taken, _)| *taken <= self.moment);
        self.log.forget_after(self.moment);
    }

    /// When there are too many, every other one goes. So does any that is older than the timeline reaches.
    fn take_snapshot(&mut self) {
        self.snapshots.push_back((self.moment, self.game.clone()));
        // An actor's slots and names take about as much again as the actor.
        let bytes = 2 * size_of::<Actor>() * self.game.state.actors.len().max(1);
        let most = ((self.game.count(&playtesting::REWIND_MEMORY) as usize) << 20) / bytes;
        if self.snapshots.len() > most.clamp(4, MOST_SNAPSHOTS) {
            let first = *self.span().start();
            self.spacing *= 2;
            self.snapshots
                .retain(|(taken, _)| *taken == first || taken.is_multiple_of(self.spacing));
        }
        let reach =
            u64::from(self.game.count(&playtesting::REWIND_MINUTES) * 60 * TICKS_PER_SECOND);
        while self
            .snapshots
            .get(1)
            .is_some_and(|(second, _)| second + reach <= self.moment)
        {
            self.snapshots.pop_front();
        }
        let first = *self.span().start();
        let count = self.happenings.partition_point(|(at, _)| *at < first);
        self.next -= count;
        let old = self.happenings.drain(..count);
        self.forgotten
            .extend(old.filter(|(_, happening)| !matches!(happening, Happening::Edit(_))));
    }
}

impl Happening {
    /// An input is given back, for the tick.
    fn apply(&self, game: &mut Game) -> Option<Input> {
        match self {
            Self::Input(input) => return Some(*input),
            Self::Follow(name) => {
                game.begin();
                let actor = game
                    .actor_named(name)
                    .filter(|actor| game.actor(*actor).map == Some(game.state.map));
                if let Some(actor) = actor {
                    game.start_walk_after(game.actor(actor).position, Some(actor));
                }
            }
            // Only an edit that the game took is kept.
            Self::Edit(content) => _ = game.edit(content),
            Self::Flag(name, value) => _ = game.assign(name, value.clone(), None),
        }
        None
    }
}
