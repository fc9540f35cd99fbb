//! Giving keys to the blocks of rules, which have none. A block that cannot be told for certain counts as removed and
//! added, so that the other side's edit of it is a conflict, and never lands on another block.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde_json::Value as Json;

const EVENT_FIELD: &str = "When";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum BlockKey {
    /// It is this block of the base, perhaps edited.
    Old(usize),
    /// It was added after this block of the base, with this text.
    New(Option<usize>, String),
}

fn verb(block: &Json) -> Option<&String> {
    block.as_object()?.keys().next()
}

/// Whether two blocks are the same action, or rules for the same event.
fn is_same_kind(old: &Json, new: &Json) -> bool {
    verb(old) == verb(new) && old[EVENT_FIELD] == new[EVENT_FIELD]
}

/// Whether one block may be an edit of the other, so that they can be merged by field.
pub(super) fn are_kindred(old: &Json, new: &Json) -> bool {
    is_same_kind(old, new) || likeness(old, new) > 0
}

/// How many fields, and blocks inside them, two blocks have in common. An event is too common to count.
fn likeness(old: &Json, new: &Json) -> usize {
    let fields = old
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, _)| *key != EVENT_FIELD && verb(old) == verb(new));
    let shared = |(key, old): (&String, &Json)| match (old, &new[key]) {
        (Json::Array(old), Json::Array(new)) => {
            old.iter().filter(|block| new.contains(block)).count()
        }
        (old, new) => usize::from(old == new),
    };
    fields.map(shared).sum()
}

/// Finds which block of the base each of a side's is.
pub(super) fn block_keys(base: &[Json], side: &[Json]) -> Vec<BlockKey> {
    let mut pairing = Pairing {
        base,
        side,
        free: (0..base.len()).collect(),
        found: vec![None; side.len()],
    };
    pairing.pair_equal();
    pairing.pair_alike();
    pairing.pair_in_place();

    let mut last = None;
    let key = |(old, block): (Option<usize>, &Json)| {
        last = old.or(last);
        old.map_or_else(|| BlockKey::New(last, block.to_string()), BlockKey::Old)
    };
    pairing.found.into_iter().zip(side).map(key).collect()
}

struct Pairing<'a> {
    base: &'a [Json],
    side: &'a [Json],
    /// The blocks of the base that have no pair yet.
    free: BTreeSet<usize>,
    found: Vec<Option<usize>>,
}

impl Pairing<'_> {
    fn pair(&mut self, old: usize, new: usize) {
        if self.found[new].is_none() && self.free.remove(&old) {
            self.found[new] = Some(old);
        }
    }

    /// Where in the base a block of the side would be, going by the pair before it.
    fn place_of(&self, new: usize) -> usize {
        self.found[..new]
            .iter()
            .flatten()
            .next_back()
            .map_or(0, |last| last + 1)
    }

    fn pair_equal(&mut self) {
        for (new, block) in self.side.iter().enumerate() {
            let next = self.place_of(new);
            let mut nearest_first = self
                .free
                .range(next..)
                .chain(self.free.range(..next))
                .copied();
            if let Some(old) = nearest_first.find(|old| self.base[*old] == *block) {
                self.pair(old, new);
            }
        }
    }

    fn pair_alike(&mut self) {
        let mut scores = Vec::new();
        for new in (0..self.side.len()).filter(|new| self.found[*new].is_none()) {
            for old in self.free.iter().copied() {
                let shared = likeness(&self.base[old], &self.side[new]);
                if shared > 0 {
                    let is_same_kind = is_same_kind(&self.base[old], &self.side[new]);
                    scores.push((Reverse((shared, is_same_kind)), old.abs_diff(new), old, new));
                }
            }
        }
        scores.sort();
        for (.., old, new) in scores {
            self.pair(old, new);
        }
    }

    /// Pairs what is left between two pairs: one for one if there are as many, and else each that is alone of its kind.
    fn pair_in_place(&mut self) {
        let mut start = 0;
        while start < self.side.len() {
            let news: Vec<_> = (start..self.side.len())
                .take_while(|new| self.found[*new].is_none())
                .collect();
            let olds: Vec<_> = (self.place_of(start)..)
                .take_while(|old| self.free.contains(old))
                .collect();
            start += news.len().max(1);
            for (place, old) in olds.iter().copied().enumerate() {
                let is_of_kind = |block: &Json| is_same_kind(&self.base[old], block);
                let alike: Vec<_> = news
                    .iter()
                    .copied()
                    .filter(|new| is_of_kind(&self.side[*new]))
                    .collect();
                let is_alone = olds
                    .iter()
                    .filter(|other| is_of_kind(&self.base[**other]))
                    .count()
                    == 1;
                match alike[..] {
                    [new] if is_alone => self.pair(old, new),
                    _ if olds.len() == news.len() => self.pair(old, news[place]),
                    _ => {}
                }
            }
        }
    }
}
