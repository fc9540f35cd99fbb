//! What is to be published, and what a publisher should know first.

use dungeon_content::diff::{self, Difference};
use dungeon_content::{Files, Name, Problem, Stored, same_name};
use dungeon_sim::{PlaytestResult, run_playtests};
use serde::{Deserialize, Serialize};

use crate::{
    Deed, Hash, Location, Manifest, Place, Release, Store, StoreError, Version, VersionNumber,
};

/// Makes a release equal to the saved state of a slot, or to the other release.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Publication {
    pub source: Place,
    pub release: Release,
    /// A note for the release's log.
    pub note: String,
    /// Errors and failing playtests stop it, unless this accepts them: some levels are broken on purpose.
    pub allow_problems: bool,
    /// If this is set, the publish is refused if either game is no longer the one that the publisher looked at.
    pub reviewed: Option<Reviewed>,
}

/// Makes a release hold the game before its present one again. Doing that once more goes further back.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Rollback {
    pub release: Release,
    /// The version to go back to, if that is not the previous game.
    pub to: Option<VersionNumber>,
    /// A note for the release's log.
    pub note: String,
    /// If this is set, the rollback is refused if the release is no longer at this version.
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

/// The hashes of the manifests of the two games that a publisher reviewed.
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
    /// The names of the playtests that are marked as known to fail. They are no objection.
    pub known_to_fail: Vec<String>,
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

impl Review {
    pub(crate) fn of([old, new]: [Stored; 2], overtaken_by: Vec<Version>, publisher: Name) -> Self {
        Self {
            differences: diff::between(&old, &new),
            verdict: Verdict::on(&new),
            overtaken_by,
            reviewed: Reviewed {
                source: Manifest::of(new.files()).hash(),
                release: Manifest::of(old.files()).portable().hash(),
            },
            games: [old, new],
            publisher,
        }
    }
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

    /// Works out what publishing would change. `unsaved` is what the slot will hold, if it is to be saved first.
    pub fn review(&self, store: &dyn Store, unsaved: Option<Files>) -> Result<Review, StoreError> {
        self.review_by(store, unsaved, |place| store.read(place))
    }

    /// Like [`Self::review`], with the games as [`Location::read_streamed`] gives them.
    #[doc(hidden)]
    pub fn review_streamed(
        &self,
        store: &dyn Store,
        unsaved: Option<Files>,
    ) -> Result<Review, StoreError> {
        self.review_by(store, unsaved, |place| {
            Location::from(place.clone()).read_streamed(store)
        })
    }

    fn review_by(
        &self,
        store: &dyn Store,
        unsaved: Option<Files>,
        read: impl Fn(&Place) -> Result<Files, StoreError>,
    ) -> Result<Review, StoreError> {
        let release = Place::Release(self.release);
        let source = match unsaved {
            Some(files) => files,
            None => read(&self.source)?,
        };
        let old = Stored::read(read(&release)?).map_err(StoreError::opening(&release))?;
        let new = Stored::read(source).map_err(StoreError::opening(&self.source))?;
        Ok(Review::of(
            [old, new],
            self.overtaken_by(store)?,
            store.user(),
        ))
    }

    /// The entries of the release's log that publishing undoes, the newest first: whatever anyone has published since
    /// the slot was made, or was last the same game as the release. For a promotion, that is what was published
    /// straight to the release.
    pub fn overtaken_by(&self, store: &dyn Store) -> Result<Vec<Version>, StoreError> {
        let own = store.history(&self.source)?;
        let user = store.user();
        let made = first_made(store, &own)?;
        // The games that the source has grown out of.
        let mut bases = Vec::new();
        for version in Version::lineage(&own) {
            bases.push(version.hash);
            bases.extend(version.parent);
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
                    && version.offer.is_none()
                    && version
                        .slot
                        .as_ref()
                        .is_some_and(|other| same_name(other, slot))
            }
            Place::Release(release) => version.release == Some(*release),
        };
        // What the source published before it was last given another game, or an older one, it may no longer have.
        let broken = own
            .iter()
            .find(|version| version.action == Deed::Replaced || version.from.is_some())
            .map_or(0, |version| version.sequence);
        let mut undone = Vec::new();
        for version in Version::lineage(&store.history(&Place::Release(self.release))?) {
            let is_kept = bases.contains(&version.hash)
                || came_from_source(version) && version.sequence > broken;
            if is_kept || version.sequence <= made {
                break;
            }
            let is_own_rollback = version.from.is_some() && is_mine(version);
            if version.user.is_some() && !is_own_rollback {
                undone.push(version.clone());
            }
            if came_from_source(version) {
                break;
            }
        }
        Ok(undone)
    }
}

/// The sequence at which a slot with this history was made, or at which the slot was that it is a copy of. One that
/// another program made may be of any age.
fn first_made(store: &dyn Store, history: &[Version]) -> Result<i64, StoreError> {
    let creation = |history: &[Version]| {
        history
            .iter()
            .find(|version| version.action == Deed::Created)
            .cloned()
    };
    let Some(mut made) = creation(history) else {
        return Ok(0);
    };
    let slots = store
        .slots()?
        .into_iter()
        .map(|slot| store.history(&Place::Slot(slot.name)));
    let others: Vec<_> = slots.flatten().collect();
    while let Some(original) = others.iter().find(|other| {
        other
            .iter()
            .any(|version| version.hash == made.hash && version.sequence < made.sequence)
    }) {
        match creation(original).filter(|earlier| earlier.sequence < made.sequence) {
            Some(earlier) => made = earlier,
            None => return Ok(0),
        }
    }
    Ok(made.sequence)
}

impl Verdict {
    pub(crate) fn on(game: &Stored) -> Self {
        let playtests = run_playtests(game.content());
        let known = playtests
            .iter()
            .filter(|result| result.is_known_to_fail(game.content()));
        Self {
            problems: game.problems(game.content()),
            known_to_fail: known.map(|result| result.name.clone()).collect(),
            playtests,
        }
    }

    /// A line for each error and each failing playtest.
    pub fn objections(&self) -> Vec<String> {
        let failure = |result: &PlaytestResult| {
            let error = result
                .outcome
                .as_ref()
                .err()
                .filter(|_| !self.known_to_fail.contains(&result.name))?;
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
