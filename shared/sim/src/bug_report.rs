//! A tester's report: a note, and all that is needed to play their run again.

use dungeon_content::{Content, GamePath, Position, decode_text};
use serde::{Deserialize, Serialize};

use crate::{Heat, Script, ScriptError, TICKS_PER_SECOND, Timeline};

const FORMAT: u32 = 1;
/// A replay asks whether to go on once in this many ticks.
const TICKS_BETWEEN_CHECKS: u64 = 16;

/// As a file or a request, it is JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BugReport {
    format: u32,
    pub note: String,
    /// The hash of the manifest of the game that was played.
    pub version: String,
    /// Where the leader was at the end.
    pub map: String,
    pub at: Position,
    /// The [hash](crate::Game::hash) of the state at the end.
    pub hash: String,
    /// The seed, the save that the run began with, and every input.
    pub script: String,
}

/// A report's run, played again.
#[non_exhaustive]
pub struct ReportedRun {
    /// It stands at the moment of the report, or where the replay was stopped.
    pub timeline: Timeline,
    pub heat: Heat,
    /// Whether it came to the very state that was reported.
    pub is_as_reported: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReportError {
    #[error("it is not a report of Dungeon's, or is damaged ({0})")]
    Damaged(String),
    #[error("it was made by a newer version of Dungeon")]
    Newer,
    #[error("a report has {} KiB at most", BugReport::LARGEST >> 10)]
    TooLarge,
    #[error("a report's note has {} characters at most", BugReport::LONGEST_NOTE)]
    LongNote,
    #[error(
        "a report covers {} hours of play at most; save, start the game again, and report from there",
        BugReport::MOST_HOURS
    )]
    TooLong,
    #[error("its run cannot be played: {0}")]
    Script(#[from] ScriptError),
}

impl BugReport {
    /// The most bytes of its JSON.
    pub const LARGEST: usize = 1 << 20;
    pub const LONGEST_NOTE: usize = 2000;
    const MOST_HOURS: u64 = 6;
    /// What a tester is told before sending one.
    pub const WHAT_IT_HOLDS: &str = "It holds your note, the game's version, the save that this run began with, and what you have pressed in the game since. It holds nothing else of yours.";

    /// Reports a run up to its present moment.
    pub fn of(timeline: &Timeline, version: &str, note: &str) -> Result<Self, ReportError> {
        let game = timeline.game();
        let report = Self {
            format: FORMAT,
            note: note.trim().to_owned(),
            version: version.to_owned(),
            map: game.map().0.to_string(),
            at: game.position(),
            hash: game.hash(),
            script: timeline.inputs_as_script(),
        };
        report.ticks().map(|_| report)
    }

    pub fn to_json(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }

    /// Reads a report in any encoding that a game's files may have.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReportError> {
        let damaged = |error: serde_json::Error| ReportError::Damaged(error.to_string());
        // Twice, for a file that was saved again as UTF-16.
        if bytes.len() > 2 * Self::LARGEST {
            return Err(ReportError::TooLarge);
        }
        let text = decode_text(&GamePath::new("report.json"), bytes)
            .map_err(|problem| ReportError::Damaged(problem.message))?;
        let json: serde_json::Value = serde_json::from_str(&text).map_err(damaged)?;
        if json["format"].as_u64() > Some(FORMAT.into()) {
            return Err(ReportError::Newer);
        }
        let report: Self = serde_json::from_str(&text).map_err(damaged)?;
        report.ticks().map(|_| report)
    }

    /// How long the run is. This checks every limit, and plays nothing.
    pub fn ticks(&self) -> Result<u64, ReportError> {
        if self.note.chars().count() > Self::LONGEST_NOTE {
            return Err(ReportError::LongNote);
        }
        if self.to_json().len() > Self::LARGEST {
            return Err(ReportError::TooLarge);
        }
        let (_, ticks) = self.script.parse::<Script>()?.happenings()?;
        if ticks > Self::MOST_HOURS * 3600 * u64::from(TICKS_PER_SECOND) {
            return Err(ReportError::TooLong);
        }
        Ok(ticks)
    }

    /// Plays the run on `content`, for as long as `goes_on` allows.
    pub fn replay(
        &self,
        content: &Content,
        goes_on: &mut dyn FnMut() -> bool,
    ) -> Result<ReportedRun, ReportError> {
        let mut timeline = self.script.parse::<Script>()?.unplayed(content)?;
        let mut heat = Heat::default();
        while !timeline.is_live()
            && (!timeline.moment().is_multiple_of(TICKS_BETWEEN_CHECKS) || goes_on())
        {
            timeline.tick(&[]);
            heat.note_tick(timeline.game());
        }
        // What was done by hand after the last tick.
        timeline.seek(timeline.moment());
        Ok(ReportedRun {
            is_as_reported: timeline.game().hash() == self.hash,
            timeline,
            heat,
        })
    }
}
