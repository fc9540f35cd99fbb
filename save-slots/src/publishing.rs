//! What is to be published, and what a publisher should know first.

use dungeon_content::diff::{self, Difference};
use dungeon_content::{Files, Name, Problem, Stored, same_name};
use dungeon_sim::{PlaytestResult, run_playtests};
use serde::{Deserialize, Serialize};

use crate::{Deed, Hash, Manifest, Place, Release, Store, StoreError, Version, VersionNumber};

/// Makes a release equal to the saved state of a slot, or to the other release.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Publication {
    pub source: Place,
    pub release: Release,
    /// For the log.
    pub note: String,
    /// Errors and failing playtests stop it, unless this accepts them: some levels are broken on purpose.
    pub allow_problems: bool,
    /// Refuses it if either game is no longer the one that the publisher looked at.
    pub reviewed: Option<Reviewed>,
}

/// Makes a release hold the game before its present one again. Doing that once more goes further back.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Rollback {
    pub release: Release,
    /// Goes to this version instead.
    pub to: Option<VersionNumber>,
    /// For the log.
    pub note: String,
    /// Refuses it if the release is no longer at this version.
    pub present: Option<VersionNumber>,
}

impl Rollback {
    pub fn new(release: Release) -> Self {
        Self {
            release,
            ..Self::default()
        }
    }
}

/// The hashes of two manifests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reviewed {
    pub source: Hash,
    pub release: Hash,
}

/// What the checks and the playtests say of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    pub problems: Vec<Problem>,
    pub playtests: Vec<PlaytestResult>,
}

#[non_exhaustive]
pub struct Review {
    /// The release as it is, and as it would be.
    pub games: [Stored; 2],
    pub differences: Vec<Difference>,
    pub verdict: Verdict,
    /// See [`Publication::overtaken_by`].
    pub overtaken_by: Vec<Version>,
    pub reviewed: Reviewed,
    /// Who would publish.
    pub publisher: Name,
}

impl Publication {
    pub const LONGEST_NOTE: usize = 1000;

    pub fn new(source: Place, release: Release) -> Self {
        Self {
            source,
            release,
            note: String::new(),
            allow_problems: false,
            reviewed: None,
        }
    }

    /// `unsaved` is what the slot will hold, if it is to be saved first.
    pub fn review(&self, store: &dyn Store, unsaved: Option<Files>) -> Result<Review, StoreError> {
        let release = Place::Release(self.release);
        let source = unsaved.map_or_else(|| store.read(&self.source), Ok)?;
        let old = Stored::read(store.read(&release)?).map_err(StoreError::opening(&release))?;
        let new = Stored::read(source).map_err(StoreError::opening(&self.source))?;
        Ok(Review {
            differences: diff::between(&old, &new),
            verdict: Verdict::on(&new),
            overtaken_by: self.overtaken_by(store)?,
            reviewed: Reviewed {
                source: Manifest::of(new.files()).hash(),
                release: Manifest::of(old.files()).portable().hash(),
            },
            games: [old, new],
            publisher: store.user(),
        })
    }

    /// The entries of the release's log that publishing undoes, the newest first: whatever anyone has published since
    /// the slot was made, or was last the same game as the release. For a promotion, that is what was published
    /// straight to the release.
    pub fn overtaken_by(&self, store: &dyn Store) -> Result<Vec<Version>, StoreError> {
        let (own, user) = (store.history(&self.source)?, store.user());
        // A slot that another program made may be of any age.
        let made = own
            .iter()
            .find(|version| version.action == Deed::Created)
            .map_or(0, |version| version.sequence);
        // The games that the source has grown out of.
        let mut bases = Vec::new();
        for version in Version::lineage(&own) {
            bases.push(version.hash);
            if version.action == Deed::Replaced {
                break;
            }
        }
        let is_mine = |version: &Version| {
            version
                .user
                .as_ref()
                .is_some_and(|other| same_name(other, &user))
        };
        let came_from_source = |version: &Version| match &self.source {
            Place::Slot(slot) => {
                is_mine(version)
                    && version
                        .slot
                        .as_ref()
                        .is_some_and(|other| same_name(other, slot))
            }
            Place::Release(release) => version.release == Some(*release),
        };
        let log = store.history(&Place::Release(self.release))?;
        let since = Version::lineage(&log).take_while(|version| {
            version.sequence > made && !came_from_source(version) && !bases.contains(&version.hash)
        });
        let is_own_rollback = |version: &Version| version.from.is_some() && is_mine(version);
        Ok(since
            .filter(|version| version.user.is_some() && !is_own_rollback(version))
            .cloned()
            .collect())
    }
}

impl Verdict {
    pub(crate) fn on(game: &Stored) -> Self {
        Self {
            problems: game.problems(game.content()),
            playtests: run_playtests(game.content()),
        }
    }

    /// A line for each error and each failing playtest.
    pub fn objections(&self) -> Vec<String> {
        let failure = |result: &PlaytestResult| {
            let error = result.outcome.as_ref().err()?;
            Some(format!(
                "{}:{}: playtest fails: {}",
                result.file, error.line, error.cause
            ))
        };
        let errors = self.problems.iter().filter(|problem| problem.is_error());
        errors
            .map(Problem::to_string)
            .chain(self.playtests.iter().filter_map(failure))
            .collect()
    }
}
