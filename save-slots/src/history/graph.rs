//! Which versions each version of a slot or a release grew from. The histories tell, so it is known for slots of any
//! age, whichever program made them.

use std::collections::{BTreeSet, HashMap};

use dungeon_content::same_name;

use super::{Deed, Version};
use crate::Hash;

/// A version's place in the [`Graph`]. They are in the order in which they were made.
pub(super) type NodeIndex = usize;

pub(super) struct Node {
    pub(super) version: Version,
    /// The id of its game's row.
    pub(super) game: i64,
    pub(super) name: String,
    /// The key of its namespace, or `None` if it is of a release.
    pub(super) shelf: Option<String>,
}

pub(super) struct Graph {
    pub(super) nodes: Vec<Node>,
    /// The version before each, in the same game.
    previous: Vec<Option<NodeIndex>>,
    by_hash: HashMap<Hash, Vec<NodeIndex>>,
}

impl Graph {
    pub(super) fn new(nodes: Vec<Node>) -> Self {
        let mut newest = HashMap::new();
        let mut previous = Vec::new();
        let mut by_hash = HashMap::<_, Vec<_>>::new();
        for (index, node) in nodes.iter().enumerate() {
            previous.push(newest.insert(node.game, index));
            by_hash.entry(node.version.hash).or_default().push(index);
        }
        Self {
            nodes,
            previous,
            by_hash,
        }
    }

    fn is_of_release(&self, node: NodeIndex) -> bool {
        self.nodes[node].shelf.is_none()
    }

    /// A version and those before it in its game, the newest first.
    pub(super) fn back_from(&self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        std::iter::successors(Some(node), |node| self.previous[*node])
    }

    /// The versions that held `game` before `node` was made, the newest first.
    fn holding(&self, game: Hash, node: NodeIndex) -> impl Iterator<Item = NodeIndex> + Clone {
        // A release's first game was on the disk before it had an entry.
        let is_earlier = move |other: &NodeIndex| {
            *other < node
                || self.is_of_release(*other)
                    && self.previous[*other].is_none()
                    && self.nodes[*other].version.action == Deed::Found
                    && !self.is_of_release(node)
        };
        self.by_hash
            .get(&game)
            .into_iter()
            .flatten()
            .rev()
            .copied()
            .filter(is_earlier)
    }

    /// The newest entry of each release that held `game`.
    fn in_releases(&self, game: Hash, node: NodeIndex) -> Vec<NodeIndex> {
        let mut games = BTreeSet::new();
        self.holding(game, node)
            .filter(|other| self.is_of_release(*other) && games.insert(self.nodes[*other].game))
            .collect()
    }

    /// The version of a slot that an entry of a release was published or accepted from.
    fn source(&self, entry: NodeIndex) -> Option<NodeIndex> {
        let version = &self.nodes[entry].version;
        let slot = version.slot.as_ref()?;
        let author = version.author.as_ref().or(version.user.as_ref());
        let likeness = |other: &NodeIndex| {
            let Node { name, shelf, .. } = &self.nodes[*other];
            let owner = shelf.as_ref().and_then(|shelf| shelf.rsplit('/').next());
            let is_authors = owner
                .zip(author)
                .is_some_and(|(owner, author)| same_name(owner, author));
            (is_authors, same_name(name, slot), *other)
        };
        self.holding(version.parent.unwrap_or(version.hash), entry)
            .filter(|other| !self.is_of_release(*other))
            .max_by_key(likeness)
    }

    /// The version that one was restored from, or rolled back to.
    fn restored(&self, node: NodeIndex) -> Option<NodeIndex> {
        let from = self.nodes[node].version.from?;
        self.back_from(node)
            .skip(1)
            .find(|other| self.nodes[*other].version.version == from)
    }

    fn slot_parents(&self, node: NodeIndex) -> Vec<NodeIndex> {
        let Node { version, shelf, .. } = &self.nodes[node];
        let taken = version.parent.unwrap_or(version.hash);
        let mut parents = self.in_releases(taken, node);
        let is_copy = matches!(version.action, Deed::Created | Deed::Replaced)
            || self.previous[node].is_none();
        if is_copy && parents.is_empty() {
            parents.extend(
                self.holding(taken, node)
                    .max_by_key(|other| (self.nodes[*other].shelf == *shelf, *other)),
            );
        }
        // A game that was put in a slot from elsewhere, as from a folder, is taken for an edit of what it held.
        if !is_copy || parents.is_empty() && version.action == Deed::Replaced {
            parents.extend(self.restored(node).or(self.previous[node]));
        }
        parents
    }

    /// A rollback takes work out of the slots that took it. To a slot whose `own` work that was, the publish never
    /// happened, or its next update would lose that work.
    fn release_parents(&self, entry: NodeIndex, own: &BTreeSet<NodeIndex>) -> Vec<NodeIndex> {
        if let Some(target) = self.restored(entry) {
            let mut undone = self.back_from(entry).take_while(|other| *other != target);
            if undone.any(|other| {
                self.source(other)
                    .is_some_and(|source| own.contains(&source))
            }) {
                return vec![target];
            }
        }
        let version = &self.nodes[entry].version;
        let mut parents: Vec<_> = self.previous[entry]
            .into_iter()
            .chain(self.source(entry))
            .collect();
        if version.release.is_some() {
            parents.extend(self.in_releases(version.hash, entry));
        }
        parents
    }

    /// A slot's version, and the versions of slots that it grew from without passing through a release.
    pub(super) fn own_ancestors(&self, node: NodeIndex) -> BTreeSet<NodeIndex> {
        reach([node], |node| {
            let mut parents = self.slot_parents(node);
            parents.retain(|parent| !self.is_of_release(*parent));
            parents
        })
    }

    fn parents(&self, node: NodeIndex, own: &BTreeSet<NodeIndex>) -> Vec<NodeIndex> {
        if self.is_of_release(node) {
            self.release_parents(node, own)
        } else {
            self.slot_parents(node)
        }
    }

    /// These versions and all that they grew from, as the slot with the versions `own` sees it.
    pub(super) fn ancestors(
        &self,
        nodes: &[NodeIndex],
        own: &BTreeSet<NodeIndex>,
    ) -> BTreeSet<NodeIndex> {
        reach(nodes.iter().copied(), |node| self.parents(node, own))
    }

    /// The latest versions that both sides grew from, the oldest first. None of them grew from another.
    pub(super) fn bases(
        &self,
        sides: [&[NodeIndex]; 2],
        own: &BTreeSet<NodeIndex>,
    ) -> Vec<NodeIndex> {
        let [ours, theirs] = sides.map(|side| self.ancestors(side, own));
        let common = &ours & &theirs;
        let earlier: BTreeSet<_> = common
            .iter()
            .flat_map(|node| self.parents(*node, own))
            .collect();
        common.difference(&earlier).copied().collect()
    }
}

fn reach(
    starts: impl IntoIterator<Item = NodeIndex>,
    parents: impl Fn(NodeIndex) -> Vec<NodeIndex>,
) -> BTreeSet<NodeIndex> {
    let mut reached = BTreeSet::new();
    let mut waiting: Vec<_> = starts.into_iter().collect();
    while let Some(node) = waiting.pop() {
        if reached.insert(node) {
            waiting.extend(parents(node));
        }
    }
    reached
}
