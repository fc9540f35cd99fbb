//! Finding the game that a slot and a release both grew from, which a merge of the two compares them with.

use std::collections::BTreeSet;

use dungeon_content::Stored;
use dungeon_content::merge::{Choice, Choices, Merge};

use super::graph::{Graph, Node, NodeIndex};
use super::{Deed, History, Namespace, Version, VersionInfo};
use crate::{Hash, Manifest, Release, Standing, StoreError};

/// How many of a release's games a slot that came from nowhere known is compared with.
const MOST_COMPARED: usize = 100;

impl History {
    /// Where the version of a slot with this sequence stands against a release, which must have a version.
    pub(crate) fn standing(&self, sequence: i64, release: Release) -> Result<Standing, StoreError> {
        let graph = self.graph()?;
        let nodes = &graph.nodes;
        let slot = nodes
            .iter()
            .position(|node| node.version.sequence == sequence);
        let head = nodes
            .iter()
            .rposition(|node| node.shelf.is_none() && node.name == release.name());
        let (slot, head) = slot
            .zip(head)
            .ok_or_else(|| self.database.damaged("a game has no version"))?;

        let own = graph.own_ancestors(slot);
        let base = match self.merged(&graph, &graph.bases([&[slot], &[head]], &own), &own)? {
            Some(base) => base,
            None => self.most_alike(&graph, own.first().copied().unwrap_or(slot), head)?,
        };
        let taken = graph.ancestors(&[slot], &own);
        let behind = graph
            .back_from(head)
            .take_while(|entry| !taken.contains(entry) && nodes[*entry].version.hash != base)
            .map(|entry| nodes[entry].version.clone())
            .collect();
        Ok(Standing { base, behind })
    }

    fn graph(&self) -> Result<Graph, StoreError> {
        let query = "SELECT facts, sequence, line, name, shelf FROM versions JOIN lines ON id = line
            WHERE NOT is_pending AND NOT is_aside AND (shelf = ? OR shelf LIKE 'slots/%') ORDER BY sequence";
        let releases = Namespace::Releases.key();
        let rows: Vec<(String, i64, i64, String, String)> = self.database.read(|sql| {
            sql.prepare(query)?
                .query_map([&releases], |row| row.try_into())?
                .collect()
        })?;
        let mut nodes = Vec::new();
        for (facts, sequence, game, name, shelf) in rows {
            let version = serde_json::from_str(&facts)
                .map_err(|error| self.database.damaged(&error.to_string()))?;
            nodes.push(Node {
                version: Version {
                    sequence,
                    ..version
                },
                game,
                name,
                shelf: (shelf != releases).then_some(shelf),
            });
        }
        Ok(Graph::new(nodes))
    }

    /// The game that has all of `bases` in it. There are two where a slot was updated while its offer waited.
    fn merged(
        &self,
        graph: &Graph,
        bases: &[NodeIndex],
        own: &BTreeSet<NodeIndex>,
    ) -> Result<Option<Hash>, StoreError> {
        let Some((last, rest)) = bases.split_last() else {
            return Ok(None);
        };
        let newest = graph.nodes[*last].version.hash;
        let Some(others) = self
            .merged(graph, rest, own)?
            .filter(|others| *others != newest)
        else {
            return Ok(Some(newest));
        };
        match self.merged(graph, &graph.bases([rest, &[*last]], own), own)? {
            Some(base) if base == newest => Ok(Some(others)),
            Some(base) if base != others => self.stored_merge([base, others, newest]).map(Some),
            _ => Ok(Some(newest)),
        }
    }

    /// Merges three games of the history, once, and keeps the result there.
    fn stored_merge(&self, games: [Hash; 3]) -> Result<Hash, StoreError> {
        let name = Hash::of(format!("{games:?}").as_bytes()).to_string();
        let known = self.of_game(&Namespace::Bases, &name);
        if let Some(version) = known.head()? {
            return Ok(version.hash);
        }
        let open = |game: Hash| -> Result<_, StoreError> {
            let files = self
                .manifest(game)?
                .unwrap_or_default()
                .files(|_, hash| self.content(hash))?;
            Ok(Stored::read(files).ok())
        };
        let [Some(base), Some(older), Some(newer)] =
            [open(games[0])?, open(games[1])?, open(games[2])?]
        else {
            return Ok(games[2]);
        };
        let Ok(merge) = Merge::of(
            &base,
            &older,
            &newer,
            &Choices::preferring(Some(Choice::Theirs)),
        ) else {
            return Ok(games[2]);
        };
        known.add_version(merge.game.files(), VersionInfo::new(None, Deed::Found))?;
        Ok(Manifest::of(merge.game.files()).hash())
    }

    /// The game of a release that shares most files with a slot's first. Of several, the oldest is the safe guess: a
    /// change that both sides have merges quietly, and one that the slot seems to have taken back would be undone.
    fn most_alike(
        &self,
        graph: &Graph,
        first: NodeIndex,
        head: NodeIndex,
    ) -> Result<Hash, StoreError> {
        let own = self
            .manifest(graph.nodes[first].version.hash)?
            .unwrap_or_default();
        let log = self.of_game(&Namespace::Releases, &graph.nodes[head].name);
        let oldest = graph.back_from(head).last().unwrap_or(head);
        let mut best = (0, graph.nodes[oldest].version.hash);
        // A game that was found on the disk may have been there long before its entry.
        let earlier = graph
            .back_from(head)
            .filter(|entry| *entry < first || graph.nodes[*entry].version.user.is_none());
        for entry in earlier.take(MOST_COMPARED) {
            let version = &graph.nodes[entry].version;
            let files = log.manifest_at(version.version)?;
            let shared = files
                .0
                .iter()
                .filter(|(path, hash)| own.0.get(path) == Some(hash))
                .count();
            if shared >= best.0 {
                best = (shared, version.hash);
            }
        }
        Ok(best.1)
    }
}
