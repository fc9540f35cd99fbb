//! Scripts: playing with no window, through the same inputs as a player.

mod expect;
mod parse;
mod run;
mod setup;
mod trace;

use dungeon_content::expression::Expression;
use dungeon_content::{Amount, Content, Direction, FileData, GamePath, Position, decode_text};

pub use setup::Setup;
pub(crate) use setup::{Lines, quoted};
pub use trace::{Heat, Replay, Visits, trace_playtests};

use crate::{Action, Game, Input, Save};

#[derive(Clone, Debug)]
pub struct Script {
    seed: Option<u64>,
    is_known_to_fail: bool,
    /// Each step has the number of its line.
    steps: Vec<(usize, Step)>,
}

#[derive(Clone, Debug)]
enum Step {
    Start(String, Position),
    StartAtTitle,
    /// Takes Quit off the title card, as a page does.
    NoQuit,
    /// Gives Continue this save.
    Save(Box<Save>),
    Give(String, Amount),
    Party(Vec<String>),
    Ess(Amount),
    /// A flag, its value, and that expression as it was written.
    Set(String, Expression, String),
    /// Sets a flag in the middle of a run, as a tester did.
    Force(String, Expression),
    Move(Direction, u32),
    WalkTo(Position),
    WalkToActor(String),
    Choose(String),
    Use(String),
    Read,
    SolvePuzzle,
    Press(Action),
    /// It takes no time, and arrives with the next tick.
    Send(Input),
    Follow(String),
    Wait(u32),
    /// A condition, and that expression as it was written.
    Expect(Expression, String),
    Capture(Capture),
}

impl Step {
    fn is_set_up(&self) -> bool {
        matches!(
            self,
            Self::Start(..)
                | Self::StartAtTitle
                | Self::NoQuit
                | Self::Save(_)
                | Self::Give(..)
                | Self::Set(..)
                | Self::Party(_)
                | Self::Ess(_)
        )
    }
}

/// A step that writes a file, which whoever runs the script may carry out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Capture {
    Dump(String),
    Screenshot(String),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ScriptError {
    pub line: usize,
    pub cause: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlaytestResult {
    pub name: String,
    pub file: GamePath,
    /// How many ticks it took to pass, or why it failed.
    pub outcome: Result<u64, ScriptError>,
}

impl PlaytestResult {
    /// Whether the playtest, in the game that it was run on, is marked as known to fail.
    pub fn is_known_to_fail(&self, content: &Content) -> bool {
        let script =
            |(path, kept): (_, &dungeon_content::Kept)| Script::of_file(path, &kept.data).ok();
        let script = content.kept_file(&self.file).and_then(script);
        script.is_some_and(|script| script.is_known_to_fail)
    }
}

impl ScriptError {
    fn at_start(cause: impl ToString) -> Self {
        Self {
            line: 1,
            cause: cause.to_string(),
        }
    }
}

impl Script {
    /// Reads a script file, in any encoding that a game's files may have.
    pub fn read(path: &GamePath, bytes: &[u8]) -> Result<Self, ScriptError> {
        let text = decode_text(path, bytes).map_err(|problem| ScriptError {
            line: problem.line.unwrap_or(1),
            cause: problem.message,
        })?;
        text.parse()
    }

    /// Reads one of a game's playtests or presets.
    pub fn of_file(path: &GamePath, data: &FileData) -> Result<Self, ScriptError> {
        Self::read(path, data.bytes().map_err(ScriptError::at_start)?)
    }

    /// Plays it on a new game, and gives that. It writes no files.
    pub fn play(&self, content: &Content) -> Result<Game, ScriptError> {
        let mut game = Game::new(content, self.seed()).map_err(ScriptError::at_start)?;
        self.run(&mut game, &mut |_, _| Ok(())).map(|()| game)
    }

    /// Whether it plays as a player could: from the game's own start, with nothing given or set by hand.
    pub(crate) fn is_fair(&self) -> bool {
        let is_unfair = |step: &Step| {
            matches!(step, Step::Force(..))
                || step.is_set_up() && !matches!(step, Step::StartAtTitle | Step::NoQuit)
        };
        !self.steps.iter().any(|(_, step)| is_unfair(step))
    }

    /// Whether it has the step `known-to-fail`, so that its failure stops no publish.
    pub fn is_known_to_fail(&self) -> bool {
        self.is_known_to_fail
    }

    /// The seed of its `seed` step, or 0.
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(0)
    }
}

/// Runs every script in the game's `playtests/`. They write no files.
pub fn run_playtests(content: &Content) -> Vec<PlaytestResult> {
    each_playtest(content, |script| {
        script.play(content).map(|game| game.ticks())
    })
}

fn each_playtest(
    content: &Content,
    mut run: impl FnMut(&Script) -> Result<u64, ScriptError>,
) -> Vec<PlaytestResult> {
    let result = |(name, path, data): (&str, _, &FileData)| PlaytestResult {
        name: name.to_owned(),
        file: GamePath::clone(path),
        outcome: Script::of_file(path, data).and_then(|script| run(&script)),
    };
    content.playtests().map(result).collect()
}
