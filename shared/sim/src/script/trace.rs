//! Watching a script as it runs: to replay it in a window, and to see where playtests go.

use dungeon_content::{Content, Position, fold};

use super::{PlaytestResult, Script, ScriptError, each_playtest};
use crate::collections::OrderedMap;
use crate::timeline::Happening;
use crate::{Event, Game, Input, Timeline};

/// A script's run, as far as it got.
#[non_exhaustive]
pub struct Replay {
    /// It stands at its end, which is where a failing step left it.
    pub timeline: Timeline,
    /// The line of each step after the set-up, with the moment at which it began.
    pub lines: Vec<(usize, u64)>,
    pub failure: Option<ScriptError>,
}

/// Where runs walked and died.
#[derive(Clone, Debug, Default)]
pub struct Heat(OrderedMap<String, OrderedMap<Position, Visits>>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Visits {
    pub steps: u32,
    pub deaths: u32,
}

#[derive(Default)]
pub(super) struct Trace {
    /// The game as the set-up left it.
    start: Option<Game>,
    moment: u64,
    happenings: Vec<(u64, Happening)>,
    lines: Vec<(usize, u64)>,
    heat: Heat,
}

impl Heat {
    pub fn on(&self, map: &str) -> impl Iterator<Item = (Position, Visits)> + Clone {
        self.0
            .get(fold(map).as_ref())
            .into_iter()
            .flatten()
            .map(|(at, visits)| (*at, *visits))
    }
}

impl Trace {
    pub(super) fn note_line(&mut self, line: usize, game: &Game) {
        self.start.get_or_insert_with(|| game.clone());
        self.lines.push((line, self.moment));
    }

    pub(super) fn note(&mut self, happening: Happening) {
        self.happenings.push((self.moment, happening));
    }

    pub(super) fn note_tick(&mut self, inputs: &[Input], game: &Game) {
        self.happenings.extend(
            inputs
                .iter()
                .map(|input| (self.moment, Happening::Input(*input))),
        );
        self.moment += 1;
        for event in &game.events {
            let is_step = matches!(event, Event::Stepped | Event::Pushed);
            let is_death = matches!(event, Event::Lost | Event::Fainted);
            if is_step || is_death {
                let visits = self
                    .heat
                    .0
                    .entry(fold(game.map().0).into_owned())
                    .or_default()
                    .entry(game.position())
                    .or_default();
                visits.steps += u32::from(is_step);
                visits.deaths += u32::from(is_death);
            }
        }
    }
}

impl Script {
    /// Fails only if the game cannot start as the script sets it up.
    pub fn replay(&self, content: &Content) -> Result<Replay, ScriptError> {
        let mut game = Game::new(content, self.seed()).map_err(ScriptError::at_start)?;
        let mut trace = Trace::default();
        let failure = match (
            self.run_traced(&mut game, &mut |_, _| Ok(()), Some(&mut trace)),
            &trace.start,
        ) {
            (Err(error), None) => return Err(error),
            (outcome, _) => outcome.err(),
        };
        let mut timeline = Timeline::of(
            trace.start.unwrap_or(game),
            self.setup(),
            trace.happenings,
            trace.moment,
        );
        timeline.seek(trace.moment);
        Ok(Replay {
            timeline,
            lines: trace.lines,
            failure,
        })
    }
}

impl Timeline {
    /// Forgets what came after this moment, and puts a script's inputs in its place, to be played by [`Self::tick`].
    #[doc(hidden)]
    pub fn follow(&mut self, script: &Script) -> Result<(), ScriptError> {
        let mut trace = Trace {
            moment: self.moment(),
            ..Trace::default()
        };
        script.run_traced(
            &mut self.game().clone(),
            &mut |_, _| Ok(()),
            Some(&mut trace),
        )?;
        self.replace_future(trace.happenings, trace.moment);
        Ok(())
    }
}

/// Like [`run_playtests`](crate::run_playtests), with where they went.
pub fn trace_playtests(content: &Content) -> (Vec<PlaytestResult>, Heat) {
    let mut heat = Heat::default();
    let results = each_playtest(content, |script| {
        let mut game = Game::new(content, script.seed()).map_err(ScriptError::at_start)?;
        let mut trace = Trace {
            heat: std::mem::take(&mut heat),
            ..Trace::default()
        };
        let outcome = script.run_traced(&mut game, &mut |_, _| Ok(()), Some(&mut trace));
        heat = trace.heat;
        outcome.map(|()| game.ticks())
    });
    (results, heat)
}
