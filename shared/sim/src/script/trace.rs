//! Watching a script as it runs: to replay it in a window, and to see where playtests go.

use dungeon_content::expression::{Datum, Expression, Operator};
use dungeon_content::{Content, Decimal, Position, fold};

use super::{PlaytestResult, Script, ScriptError, Step, each_playtest};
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
    /// If this is set, an `expect` that is false does not fail. It adds its line, and what would be true there.
    pub(super) corrections: Option<Vec<(usize, String)>>,
}

impl Heat {
    pub fn on(&self, map: &str) -> impl Iterator<Item = (Position, Visits)> + Clone {
        self.0
            .get(fold(map).as_ref())
            .into_iter()
            .flatten()
            .map(|(at, visits)| (*at, *visits))
    }

    /// Adds where other runs went.
    pub fn add(&mut self, other: &Self) {
        for (map, cells) in &other.0 {
            for (at, more) in cells {
                let visits = self
                    .0
                    .entry(map.clone())
                    .or_default()
                    .entry(*at)
                    .or_default();
                visits.steps += more.steps;
                visits.deaths += more.deaths;
            }
        }
    }

    /// Counts the tick that a game has just had.
    pub(crate) fn note_tick(&mut self, game: &Game) {
        for event in &game.events {
            let is_step = matches!(event, Event::Stepped | Event::Pushed);
            let is_death = matches!(event, Event::Lost | Event::Fainted);
            if is_step || is_death {
                let cells = self.0.entry(fold(game.map().0).into_owned()).or_default();
                let visits = cells.entry(game.position()).or_default();
                visits.steps += u32::from(is_step);
                visits.deaths += u32::from(is_death);
            }
        }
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
        self.heat.note_tick(game);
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

impl Script {
    /// The script as a run that has not been played yet, and stands at its start. Its steps must be those of a
    /// [`BugReport`](crate::BugReport), whose length is known without playing them.
    pub(crate) fn unplayed(&self, content: &Content) -> Result<Timeline, ScriptError> {
        let (happenings, end) = self.happenings()?;
        let setup = self.setup();
        let game = setup.start(content)?.game().clone();
        Ok(Timeline::of(game, setup, happenings, end))
    }

    /// What the steps send and when, and how many ticks they take.
    pub(crate) fn happenings(&self) -> Result<(Vec<(u64, Happening)>, u64), ScriptError> {
        let mut happenings = Vec::new();
        let mut moment = 0;
        for (line, step) in self.steps.iter().filter(|(_, step)| !step.is_set_up()) {
            let happening = match step {
                Step::Wait(ticks) => {
                    moment += u64::from(*ticks);
                    continue;
                }
                Step::Send(input) => Happening::Input(*input),
                Step::Follow(name) => Happening::Follow(name.clone()),
                Step::Force(flag, value) if let Some(value) = constant(value) => {
                    Happening::Flag(flag.clone(), value)
                }
                _ => {
                    return Err(ScriptError {
                        line: *line,
                        cause: "a report holds only inputs and waits".to_owned(),
                    });
                }
            };
            happenings.push((moment, happening));
        }
        Ok((happenings, moment))
    }
}

/// The value of a number or a text as it is written in a script.
fn constant(expression: &Expression) -> Option<Datum> {
    match expression {
        Expression::Literal(value) => Some(value.clone()),
        // A minus sign is read as a subtraction from 0.
        Expression::Chain(zero, rest) => match (constant(zero)?, &rest[..]) {
            (
                Datum::Number(zero),
                [(Operator::Subtract, Expression::Literal(Datum::Number(number)))],
            ) => Decimal::from_millionths((zero.millionths() - number.millionths()).into())
                .map(Datum::Number),
            _ => None,
        },
        _ => None,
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
