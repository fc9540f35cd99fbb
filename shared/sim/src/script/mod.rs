//! Scripts: playing with no window, through the same inputs as a player.

mod parse;
mod run;

use dungeon_content::expression::Expression;
use dungeon_content::{Amount, Content, Direction, GamePath, Position, decode_text};

use crate::{Action, Game};

#[derive(Clone, Debug)]
pub struct Script {
    seed: Option<u64>,
    /// Each with its line.
    steps: Vec<(usize, Step)>,
}

#[derive(Clone, Debug)]
enum Step {
    Start(String, Position),
    StartAtTitle,
    Give(String, Amount),
    Set(String, Expression),
    Move(Direction, u32),
    WalkTo(Position),
    WalkToActor(String),
    Choose(String),
    Use(String),
    Read,
    Press(Action),
    Hold(Action),
    Release(Action),
    Wait(u32),
    /// With its text.
    Expect(Expression, String),
    Capture(Capture),
}

impl Step {
    fn is_set_up(&self) -> bool {
        matches!(
            self,
            Self::Start(..) | Self::StartAtTitle | Self::Give(..) | Self::Set(..)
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

impl Script {
    /// Reads a script file, in any encoding that a game's files may have.
    pub fn read(path: &GamePath, bytes: &[u8]) -> Result<Self, ScriptError> {
        let text = decode_text(path, bytes).map_err(|problem| ScriptError {
            line: problem.line.unwrap_or(1),
            cause: problem.message,
        })?;
        text.parse()
    }

    /// The seed of its `seed` step, or 0.
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(0)
    }
}

/// Runs every script in the game's `playtests/`. They write no files.
pub fn run_playtests(content: &Content) -> Vec<PlaytestResult> {
    let at_start = |cause: String| ScriptError { line: 1, cause };
    let run = |path, bytes: Result<&[u8], &str>| {
        let script = Script::read(path, bytes.map_err(|reason| at_start(reason.to_owned()))?)?;
        let mut game =
            Game::new(content, script.seed()).map_err(|error| at_start(error.to_string()))?;
        script
            .run(&mut game, &mut |_, _| Ok(()))
            .map(|()| game.ticks())
    };
    let result = |(name, path, data): (&str, _, &dungeon_content::FileData)| PlaytestResult {
        name: name.to_owned(),
        file: GamePath::clone(path),
        outcome: run(path, data.bytes().map(AsRef::as_ref)),
    };
    content.playtests().map(result).collect()
}
