//! A tester's report, as a home lists it.

use chrono::{DateTime, Utc};
use dungeon_content::{Name, Position};
use serde::{Deserialize, Serialize};

use crate::Hash;

super::counting_number!(
    /// Counts the reports of a home.
    ReportNumber,
    "report"
);

/// All but its inputs, which [`Team::read_report`](crate::Team::read_report) gives.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    pub number: ReportNumber,
    /// Who sent it, or `None` if it came through a link.
    pub tester: Option<Name>,
    pub time: DateTime<Utc>,
    /// What was being played, such as `alpha`, `offer 3` or `sam's draft`.
    pub game: String,
    /// The hash of that game's manifest.
    pub version: Hash,
    pub note: String,
    pub map: String,
    pub at: Position,
    pub ticks: u64,
    /// The hash of the state at its end.
    pub hash: String,
    pub closed: bool,
    pub answer: String,
    /// Who last answered, closed or reopened it.
    pub answered_by: Option<Name>,
}

impl Report {
    pub fn tester_in_words(&self) -> &str {
        self.tester.as_deref().unwrap_or("a link")
    }
}
