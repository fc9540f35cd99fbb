//! Merging collections whose items have keys.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use super::blocks::{are_kindred, block_keys};
use super::conflict::{About, Merger, json_in_words};
use super::{BASE, MINE, Sides, THEIRS, pick};

/// A key, and which of the items with that key is meant.
type Numbered<K> = (K, usize);

fn numbered<K: Ord + Clone, T>(items: &[(K, T)]) -> Vec<(Numbered<K>, &T)> {
    let mut counts = BTreeMap::<&K, usize>::new();
    let mut keyed = Vec::new();
    for (key, item) in items {
        let count = counts.entry(key).or_default();
        *count += 1;
        keyed.push(((key.clone(), *count), item));
    }
    keyed
}

/// The keys of `leading`, with each that only `other` has after the one that it follows there.
fn interleaved<'k, K: Ord>(leading: &[&'k K], other: &[&'k K]) -> Vec<&'k K> {
    let in_leading: BTreeSet<_> = leading.iter().collect();
    let in_other: BTreeSet<_> = other.iter().collect();
    let mut followers = BTreeMap::<Option<&K>, Vec<&K>>::new();
    let mut anchor = None;
    for key in other {
        if in_leading.contains(key) {
            anchor = Some(*key);
        } else {
            followers.entry(anchor).or_default().push(key);
        }
    }
    let mut keys = Vec::new();
    let mut waiting = followers.remove(&None).unwrap_or_default();
    for key in leading {
        if in_other.contains(key) {
            keys.append(&mut waiting);
            waiting = followers.remove(&Some(key)).unwrap_or_default();
        }
        keys.push(*key);
    }
    keys.extend(waiting);
    keys
}

impl Merger<'_> {
    /// Merges items whose order means nothing. `both` merges one that both sides changed.
    pub(super) fn set<K: Ord + Clone, T: Clone + PartialEq>(
        &mut self,
        sides: Sides<Vec<(K, T)>>,
        both: impl FnMut(&mut Self, Sides<Option<&T>>) -> Option<T>,
    ) -> Vec<T> {
        self.items(None, sides, both)
    }

    /// Like [`Self::set`], but the side that reordered the items gives the order.
    pub(super) fn list<K: Ord + Clone, T: Clone + PartialEq>(
        &mut self,
        about: &About,
        sides: Sides<Vec<(K, T)>>,
        both: impl FnMut(&mut Self, Sides<Option<&T>>) -> Option<T>,
    ) -> Vec<T> {
        self.items(Some(about), sides, both)
    }

    fn items<K: Ord + Clone, T: Clone + PartialEq>(
        &mut self,
        ordered: Option<&About>,
        sides: Sides<Vec<(K, T)>>,
        mut both: impl FnMut(&mut Self, Sides<Option<&T>>) -> Option<T>,
    ) -> Vec<T> {
        let sides = sides.each_ref().map(|side| numbered(side));
        let by_key = sides.each_ref().map(|side| {
            let entries = side.iter().map(|(key, item)| (key, *item));
            entries.collect::<BTreeMap<_, _>>()
        });
        let keys = sides
            .each_ref()
            .map(|side| side.iter().map(|(key, _)| key).collect::<Vec<_>>());
        let orders = keys.each_ref().map(|keys| {
            let is_in_all =
                |key: &&&Numbered<K>| by_key.iter().all(|side| side.contains_key(**key));
            keys.iter().filter(is_in_all).collect::<Vec<_>>()
        });
        let leader = match (ordered, pick(orders.each_ref())) {
            (Some(about), None) => self.conflict(
                &about.part("order"),
                ["one order".into(), "another order".into()],
            ),
            (Some(_), Some(order)) if *order != orders[THEIRS] => MINE,
            _ => THEIRS,
        };
        let mut merged = Vec::new();
        for key in interleaved(&keys[leader], &keys[MINE + THEIRS - leader]) {
            let item = by_key.each_ref().map(|side| side.get(key).copied());
            merged.extend(match pick(item) {
                Some(item) => item.cloned(),
                None => both(self, item),
            });
        }
        merged
    }

    /// Merges JSON as it was written: an object by key, and a list of blocks by block. `noun` is what a block of the
    /// outermost list is called.
    pub(super) fn json(
        &mut self,
        about: &About,
        noun: &str,
        sides: Sides<Option<&Json>>,
    ) -> Option<Json> {
        let is_block_list = |json: &&Json| {
            json.as_array()
                .is_some_and(|list| list.iter().all(Json::is_object))
        };
        let present = || sides.iter().copied().flatten();
        if let Some(value) = pick(sides) {
            value.cloned()
        } else if present().all(|json| is_block_list(&json)) {
            let lists =
                sides.map(|side| side.and_then(Json::as_array).map_or(&[][..], |list| list));
            Some(self.blocks(about, noun, lists).into())
        } else if present().count() == sides.len() && present().all(Json::is_object) {
            let entries = sides.map(|side| {
                let fields = side.and_then(Json::as_object).into_iter().flatten();
                let entry =
                    |(key, value): (&String, &Json)| (key.clone(), (key.clone(), value.clone()));
                fields.map(entry).collect()
            });
            let fields = self.set(entries, |merger, sides| {
                let (key, _) = sides.into_iter().flatten().next()?;
                let values = sides.map(|side| side.map(|(_, value)| value));
                Some((key.clone(), merger.json(&about.part(key), "block", values)?))
            });
            Some(Json::Object(fields.into_iter().collect()))
        } else {
            self.whole(about, sides, json_in_words)
        }
    }

    fn blocks(&mut self, about: &About, noun: &str, sides: Sides<&[Json]>) -> Vec<Json> {
        let entries = sides.map(|side| {
            let keys = block_keys(sides[BASE], side);
            keys.into_iter().zip(side.iter().cloned()).collect()
        });
        self.list(about, entries, |merger, blocks| {
            let index = sides[BASE].iter().position(|old| Some(old) == blocks[BASE]);
            let about = about.part(&format!("{noun} {}", index.unwrap_or(0) + 1));
            // Blocks of different kinds have no fields in common.
            if blocks.iter().all(|block| {
                block
                    .zip(blocks[BASE])
                    .is_some_and(|(block, old)| are_kindred(old, block))
            }) {
                merger.json(&about, noun, blocks)
            } else {
                merger.whole(&about, blocks, json_in_words)
            }
        })
    }
}
