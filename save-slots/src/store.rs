//! The interface to a home, whether it is on this disk or not.

use std::fmt;
use std::str::FromStr;
use std::time::SystemTime;

use dungeon_content::{Changes, Files, Name, Problem, Stored};
use dungeon_sim::{PlaytestResult, run_playtests};

use crate::StoreError;

/// One user's slots, and the public releases. Each call may wait for a disk, so none belongs on a UI thread.
pub trait Store: Send + Sync {
    fn user(&self) -> &Name;

    /// For deciding what to offer, and immediate. [`Self::publish`] decides for itself.
    fn may_publish(&self) -> bool;

    /// In alphabetical order.
    fn slots(&self) -> Result<Vec<SlotInfo>, StoreError>;

    fn read_slot(&self, slot: &Name) -> Result<Files, StoreError>;

    /// Saves changes to a slot that exists.
    fn update_slot(&self, slot: &Name, changes: &Changes) -> Result<(), StoreError>;

    /// Makes a slot hold exactly `files`. A game that is replaced or deleted is kept in the trash.
    fn write_slot(&self, slot: &Name, files: &Files, if_exists: IfExists)
    -> Result<(), StoreError>;

    fn rename_slot(&self, slot: &Name, new_name: &Name) -> Result<(), StoreError>;

    fn delete_slot(&self, slot: &Name) -> Result<(), StoreError>;

    fn read_release(&self, release: Release) -> Result<Files, StoreError>;

    /// Makes a release equal to the saved state of a slot. Errors and failing playtests stop it, unless
    /// `allow_problems` accepts them: some levels are broken on purpose.
    fn publish(
        &self,
        slot: &Name,
        release: Release,
        allow_problems: bool,
    ) -> Result<(), StoreError>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SlotInfo {
    pub name: Name,
    /// When a file of it last changed.
    pub saved: SystemTime,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfExists {
    Refuse,
    Replace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Release {
    /// Where work is tried out.
    Alpha,
    /// What players get by default.
    Official,
}

/// What stands in the way of publishing a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objections {
    pub errors: Vec<Problem>,
    pub failed_playtests: Vec<PlaytestResult>,
}

impl Release {
    pub const ALL: [Self; 2] = [Self::Alpha, Self::Official];

    pub fn name(self) -> &'static str {
        match self {
            Self::Alpha => "alpha",
            Self::Official => "official",
        }
    }
}

impl FromStr for Release {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let release = Self::ALL
            .into_iter()
            .find(|release| release.name().eq_ignore_ascii_case(text));
        release.ok_or_else(|| format!("there is no release \"{text}\"; use alpha or official"))
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Objections {
    pub(crate) fn to(game: &Stored) -> Option<Self> {
        let errors: Vec<_> = game
            .problems(game.content())
            .into_iter()
            .filter(Problem::is_error)
            .collect();
        let failed_playtests: Vec<_> = run_playtests(game.content())
            .into_iter()
            .filter(|result| result.outcome.is_err())
            .collect();
        (!errors.is_empty() || !failed_playtests.is_empty()).then_some(Self {
            errors,
            failed_playtests,
        })
    }

    /// One line for each.
    pub fn lines(&self) -> Vec<String> {
        let failure = |result: &PlaytestResult| {
            let error = result.outcome.as_ref().err()?;
            Some(format!(
                "{}:{}: playtest fails: {}",
                result.file, error.line, error.cause
            ))
        };
        self.errors
            .iter()
            .map(Problem::to_string)
            .chain(self.failed_playtests.iter().filter_map(failure))
            .collect()
    }
}

impl fmt::Display for Objections {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.lines().join("\n"))
    }
}
