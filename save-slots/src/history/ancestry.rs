//! Which game of a release a slot came from. The histories tell, so it is known for slots of any age, whichever
//! program made them.

use rusqlite::params;

use super::{Deed, History, Located, Namespace, Version};
use crate::{Hash, Release, Standing, StoreError};

/// How many of a release's games a slot that came from nowhere known is compared with.
const MOST_COMPARED: usize = 100;

impl History {
    /// Where the version of a slot with this sequence stands against a release, which must have a version.
    pub(crate) fn standing(&self, sequence: i64, release: Release) -> Result<Standing, StoreError> {
        let log = self.log(release)?;
        let ancestors = self.ancestors(sequence)?;
        let base = match linked_base(&ancestors, &log) {
            Some(base) => base,
            None => {
                let others = Release::ALL.into_iter().filter(|other| *other != release);
                let mut through_other = None;
                for other in others {
                    let other = self.log(other)?;
                    through_other = linked_base(&ancestors, &other).and_then(|base| {
                        let mut earlier = other
                            .iter()
                            .skip_while(|entry| !holds(entry, base))
                            .filter(|entry| entry.parent != Some(base));
                        earlier
                            .find(|entry| log.iter().any(|own| own.hash == entry.hash))
                            .map(|entry| entry.hash)
                    });
                }
                through_other
                    .map_or_else(|| self.most_alike(ancestors.last(), &log, release), Ok)?
            }
        };
        let mut behind = Vec::new();
        for entry in log.iter().take_while(|entry| entry.hash != base) {
            behind.push(entry.clone());
            if entry.parent == Some(base) {
                break;
            }
        }
        Ok(Standing { base, behind })
    }

    fn log(&self, release: Release) -> Result<Vec<Version>, StoreError> {
        self.of_game(&Namespace::Releases, release.name())
            .versions()
    }

    /// A version, the one that it was made from, and so on. A copy goes on in the slot that it is a copy of.
    fn ancestors(&self, sequence: i64) -> Result<Vec<Version>, StoreError> {
        let mut ancestors = Vec::new();
        let mut next = self.locate("sequence = ?1", params![sequence])?;
        while let Some(Located {
            namespace,
            name,
            number,
        }) = next.take()
        {
            let mut versions = self.of_game(&namespace, &name).versions()?;
            versions.retain(|version| version.version <= number);
            for version in Version::lineage(&versions) {
                ancestors.push(version.clone());
                if matches!(version.action, Deed::Created | Deed::Replaced)
                    || version.version.0 == 1
                {
                    let original = version.parent.unwrap_or(version.hash);
                    next = self.locate(
                        "hash = ?1 AND shelf = ?2 AND sequence < ?3 AND NOT is_aside",
                        params![original, namespace.key(), version.sequence],
                    )?;
                }
                // A game that was put in a slot from elsewhere, as from a folder, is taken for an edit of what it held.
                if next.is_some() || version.action == Deed::Created {
                    break;
                }
            }
        }
        Ok(ancestors)
    }

    /// The game of the log that shares most files with a slot's first. Of several, the oldest is the safe guess: a
    /// change that both sides have merges quietly, and one that the slot seems to have taken back would be undone.
    fn most_alike(
        &self,
        first: Option<&Version>,
        log: &[Version],
        release: Release,
    ) -> Result<Hash, StoreError> {
        let unknown = || self.database.damaged("a game has no version");
        let first = first.ok_or_else(unknown)?;
        let own = self.manifest(first.hash)?.unwrap_or_default();
        let game_history = self.of_game(&Namespace::Releases, release.name());
        let mut best = (0, log.last().ok_or_else(unknown)?.hash);
        let earlier = log.iter().filter(|entry| was_there_before(entry, first));
        for entry in earlier.take(MOST_COMPARED) {
            let files = game_history.manifest_at(entry.version)?;
            let shared = files
                .0
                .iter()
                .filter(|(path, hash)| own.0.get(path) == Some(hash))
                .count();
            if shared >= best.0 {
                best = (shared, entry.hash);
            }
        }
        Ok(best.1)
    }
}

/// Whether an entry of a log is this game, or has it merged in.
fn holds(entry: &Version, game: Hash) -> bool {
    entry.hash == game || entry.parent == Some(game)
}

/// A game that was found on the disk may have been there long before its entry.
fn was_there_before(entry: &Version, version: &Version) -> bool {
    entry.sequence < version.sequence || entry.user.is_none()
}

/// The newest game that a slot took from a release, or gave to it. One that it gave and that was rolled back does not
/// count, or the next merge would take that work out of the slot too.
fn linked_base(ancestors: &[Version], log: &[Version]) -> Option<Hash> {
    let standing: Vec<_> = Version::lineage(log).collect();
    for (index, version) in ancestors.iter().enumerate() {
        for game in [Some(version.hash), version.parent].into_iter().flatten() {
            let is_given = |entry: &Version| {
                ancestors[index..]
                    .iter()
                    .any(|own| own.hash == game && !was_there_before(entry, own))
            };
            let was_taken = log.iter().any(|entry| {
                entry.hash == game && was_there_before(entry, version) && !is_given(entry)
            });
            if was_taken || standing.iter().any(|entry| holds(entry, game)) {
                return Some(game);
            }
        }
    }
    None
}
