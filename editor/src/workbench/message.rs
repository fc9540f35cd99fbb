//! How a feature is reached from outside it: by another feature, by the session, or by one of its own jobs or dialogs.
//!
//! The editor delivers messages in order, as soon as the request or the job that sent them is done.

use std::sync::Arc;

use dungeon_content::{Position, Stored};
use dungeon_sim::{
    BugReport, Heat, PlaytestResult, Replay, ReportedRun, Script, ScriptError, Setup,
};
use dungeon_slots::ship::Shipment;
use dungeon_slots::{Abandoned, GameSource, Release, ReportNumber, StoreError, VersionNumber};
use egui::ColorImage;

use super::command::Command;
use super::request::Then;

pub(crate) enum Message {
    /// Runs a command, if it applies.
    Command(Command),
    /// Says why something could not be done.
    Refuse(String),

    /// Another game has replaced the open one, so whatever was remembered about that one is stale.
    GameOpened,
    /// The tools are to ignore the rest of the drag in progress.
    DragEnded,
    /// The map canvas is to bring this cell into view.
    ShowCell(Position),
    /// The system's clipboard has given text to paste.
    PasteText(String),
    /// The system's clipboard has given a picture to paste.
    PastePicture(Arc<ColorImage>),

    /// Saves the open game, and goes on if that works.
    Save(Then),
    /// Asks for a slot to save the open game in, and goes on once it is saved.
    SaveAs(Then),
    /// Says that a call of the store failed, or asks for the password if that is all that it lacked.
    StoreFailed {
        title: &'static str,
        error: StoreError,
        advice: &'static str,
    },
    /// A game or a release has gained a version.
    HistoryChanged,
    /// An offer, a share or a report has been made or changed.
    TeamChanged,
    SlotRenamed,
    /// These edits are in the document again, so their file can go once they are autosaved afresh.
    EditsRecovered(Box<Abandoned>),

    /// Asks whether to roll a release back to this version.
    RollBack(Release, VersionNumber),
    /// Opens this route of the home's own server on loopback.
    PlayInBrowser(String),
    PlayExportInBrowser(Arc<Shipment>),

    Play(Box<PlayMessage>),
}

/// A message for Play and the playtests.
pub(crate) enum PlayMessage {
    Start(Box<Setup>),
    Stop,
    /// Replays a script in the viewport, on the level as it is now.
    Watch {
        name: String,
        script: Result<Script, ScriptError>,
        start_at: ReplayStart,
    },
    /// The script that is to be watched has been run.
    Replayed {
        name: String,
        replay: Box<Replay>,
        start_at: ReplayStart,
    },
    /// Plays another game than the open one.
    Visit(Box<Visit>),
    /// Goes to the end of a report's run, on the version that it was made on or on the level as it is now.
    OpenReport {
        source: ReportSource,
        is_on_own_version: bool,
    },
    /// The report that is to be opened has been played.
    ReportReplayed {
        name: String,
        report: Arc<BugReport>,
        run: Box<ReportedRun>,
        is_on_own_version: bool,
    },
    /// A report has been played on its own version, for the heat map.
    ReportTraced(ReportNumber, Heat),
    /// The run in progress has been written as a script.
    Recorded,
    /// Adds a playtest under the first free name that starts with `stem`.
    AddPlaytest {
        stem: &'static str,
        script: String,
    },
    /// The playtests have been run on the document as it was at this change count.
    Tested {
        change_count: u64,
        results: Vec<PlaytestResult>,
        /// The names of those that are marked as known to fail.
        known_to_fail: Vec<String>,
        heat: Heat,
    },
}

pub(crate) struct Visit {
    pub(crate) title: String,
    pub(crate) game: Stored,
    /// Where reports on it can be sent, if anywhere.
    pub(crate) source: Option<GameSource>,
    /// What to do when Play stops.
    pub(crate) after: Then,
}

#[derive(Clone)]
pub(crate) enum ReportSource {
    Sent(ReportNumber),
    /// One that has been read already, with what to call it.
    Read(String, Arc<BugReport>),
}

impl From<PlayMessage> for Message {
    fn from(message: PlayMessage) -> Self {
        Self::Play(Box::new(message))
    }
}

/// Where a replay starts.
#[derive(Clone, Copy)]
pub(crate) enum ReplayStart {
    Running,
    /// Paused before this line's step.
    AtLine(usize),
    AtEnd,
}
