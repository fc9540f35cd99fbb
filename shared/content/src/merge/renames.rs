//! Finding what each side renamed, and renaming it in the others, so that what they refer to by the old name follows.
//!
//! An actor is known by its Id. Anything else has only its name, so a rename is a thing that is gone and a new one that
//! is much like it.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::conflict::Merger;
use super::things::{self, Key, Kind, Things, facts, hashed, restore};
use super::{BASE, MINE, Sides, THEIRS, edit, pick};
use crate::property::actor;
use crate::{Content, Subject, Value, fold, numbered};

/// Past this many pairs of a gone and a new thing, only exact copies count as renames.
const MOST_PAIRS: usize = 40_000;
/// The shares of their facts, in percent, that a gone and a new thing must have in common to be one: by themselves, and
/// if something that used the one now uses the other.
const ALIKE: usize = 75;
const ALIKE_WITH_A_USER: usize = 30;

/// A thing that is in only one of two games.
struct Candidate<K> {
    key: K,
    scope: String,
    facts: BTreeSet<u64>,
}

/// Pairs things that are gone with those that are new, the most alike first.
fn pair<K: Ord + Clone>(
    gone: &[Candidate<K>],
    new: &[Candidate<K>],
    share_a_user: impl Fn(&K, &K) -> bool,
) -> BTreeMap<K, K> {
    let mut scores = Vec::new();
    let is_small = gone.len() * new.len() <= MOST_PAIRS;
    for old in gone {
        for new in new.iter().filter(|new| new.scope == old.scope) {
            let percent = if old.facts == new.facts {
                100
            } else if is_small {
                let shared = old.facts.intersection(&new.facts).count();
                100 * shared / old.facts.len().max(new.facts.len())
            } else {
                0
            };
            if percent >= ALIKE_WITH_A_USER {
                let has_user = is_small && share_a_user(&old.key, &new.key);
                // Two things that have next to nothing in them are alike by chance.
                if has_user || percent >= ALIKE && !old.facts.is_empty() {
                    scores.push((std::cmp::Reverse((has_user, percent)), &old.key, &new.key));
                }
            }
        }
    }
    scores.sort();
    let mut taken = BTreeSet::new();
    let mut pairs = BTreeMap::new();
    for (_, old, new) in scores {
        if !pairs.contains_key(old) && taken.insert(new) {
            pairs.insert(old.clone(), new.clone());
        }
    }
    pairs
}

/// The key in a side of each thing of the base that it renamed.
fn renamed_in(games: [&Content; 2], things: [&Things; 2]) -> BTreeMap<Key, Key> {
    let only_in = |side: usize| {
        things[side]
            .iter()
            .filter(move |(key, _)| !things[1 - side].contains_key(key))
    };
    if only_in(1).next().is_none() {
        return BTreeMap::new();
    }
    let candidate = |side: usize, key: &Key| Candidate {
        key: key.clone(),
        scope: key.scope.clone(),
        facts: facts(games[side], &things[side][key]),
    };
    let [mut gone, new] = [0, 1].map(|side| {
        only_in(side)
            .map(|(key, _)| candidate(side, key))
            .collect::<Vec<_>>()
    });
    // A name may have gone to something else, which is then nothing like what had it.
    for (key, old) in things[0] {
        if let Some(now) = things[1].get(key)
            && !things::is_untouched((games[0], old), (games[1], now))
        {
            let [was, is] = [0, 1].map(|side| candidate(side, key));
            if 100 * was.facts.intersection(&is.facts).count() < ALIKE_WITH_A_USER * was.facts.len()
            {
                gone.push(was);
            }
        }
    }
    let known = std::cell::RefCell::new(BTreeMap::new());
    let users = |side: usize, key: &Key| -> HashSet<String> {
        let find = || {
            let uses = games[side].uses(&things[side][key]).into_iter();
            uses.map(|found| games[side].describe(&found.subject))
                .collect()
        };
        HashSet::clone(
            known
                .borrow_mut()
                .entry((side, key.clone()))
                .or_insert_with(find),
        )
    };
    let share_a_user = |old: &Key, new: &Key| !users(0, old).is_disjoint(&users(1, new));
    let mut pairs = pair(&gone, &new, share_a_user);
    // Otherwise the new one is only a copy, made before the old one was redone.
    pairs.retain(|old, new| !things[1].contains_key(old) || share_a_user(old, new));
    pairs
}

fn rename(side: &mut Content, kind: Kind, key: &Key, name: &str) {
    // It is gone already if it is a frame of a tile that was renamed before it.
    if let Some(subject) = kind.things(side).get(key) {
        edit(side, |transaction| {
            transaction.rename(subject, name).map(drop)
        });
    }
}

impl Merger<'_> {
    pub(super) fn follow_renames(&mut self, kind: Kind, sides: &mut Sides<Content>) {
        if kind == Kind::Actor {
            keep_ids(sides);
            self.name_actors(sides);
            self.follow_flags(sides);
        } else {
            self.follow_renames_of(kind, sides);
        }
        if kind == Kind::Script {
            self.number_scripts(sides);
        }
    }

    fn follow_renames_of(&mut self, kind: Kind, sides: &mut Sides<Content>) {
        let before = sides.clone();
        let things = kind.in_each(&before);
        let renamed = [BASE, MINE, THEIRS].map(|side| {
            renamed_in(
                [&before[BASE], &before[side]],
                [&things[BASE], &things[side]],
            )
        });
        let olds: BTreeSet<_> = renamed.iter().flat_map(BTreeMap::keys).collect();
        for old in olds {
            let mut keys = [BASE, MINE, THEIRS].map(|side| renamed[side].get(old).unwrap_or(old));
            let mut names = [BASE, MINE, THEIRS]
                .map(|side| before[side].name_of(things[side].get(keys[side])?));
            let about = things::about(&before[BASE], &things[BASE][old]);
            let Some(wanted) = self.whole(&about, names.each_ref().map(Option::as_ref), |name| {
                format!("renamed {name}")
            }) else {
                for side in [MINE, THEIRS] {
                    if let Some(subject) = kind.things(&sides[side]).get(keys[side]) {
                        edit(&mut sides[side], |transaction| transaction.remove(subject));
                    }
                }
                continue;
            };
            for side in [MINE, THEIRS] {
                if names[side].is_none()
                    && let Some(subject) = kind.things(&sides[BASE]).get(old)
                {
                    let base = sides[BASE].clone();
                    restore(&mut sides[side], &base, subject);
                    keys[side] = old;
                    names[side] = names[BASE].clone();
                }
            }
            let name = numbered(&wanted, |name| {
                let key = Key::new(&old.scope, name);
                (things.iter().zip(keys))
                    .any(|(things, own)| key != *own && things.contains_key(&key))
            });
            for (side, key) in sides.iter_mut().zip(keys) {
                rename(side, kind, key, &name);
            }
            self.note_rename(
                kind.noun(),
                names[BASE].as_deref().unwrap_or_default(),
                &name,
            );
        }
    }

    fn note_rename(&mut self, noun: &str, old: &str, new: &str) {
        self.note(format!(
            "The {noun} {old} is now {new}, and whatever uses it follows"
        ));
    }

    /// Gives each actor one name in all sides. Where each side gave a name to another actor, mine gets a number.
    fn name_actors(&mut self, sides: &mut Sides<Content>) {
        let before = sides.clone();
        let things = Kind::Actor.in_each(&before);
        let names_of = |key: &Key| {
            [BASE, MINE, THEIRS].map(|side| before[side].name_of(things[side].get(key)?))
        };
        let keys: BTreeSet<_> = things.iter().flat_map(BTreeMap::keys).collect();
        let mut wanted = Vec::new();
        for key in keys {
            let names = names_of(key);
            let name = match &names {
                [_, Some(_), Some(_)] => {
                    let about = things::about(&before[THEIRS], &things[THEIRS][key]);
                    self.whole(&about, names.each_ref().map(Option::as_ref), |name| {
                        format!("renamed {name}")
                    })
                }
                // Whether one that a side removed stays is decided later, and a new name must count as a change then.
                [Some(old), ..] => {
                    wanted.push((usize::MAX, key, old.clone()));
                    continue;
                }
                [None, mine, theirs] => mine.clone().or(theirs.clone()),
            };
            let rank = if name == names[BASE] {
                0
            } else if name == names[THEIRS] {
                1
            } else {
                2
            };
            wanted.push((rank, key, name.unwrap_or_default()));
        }
        wanted.sort();
        let all: HashSet<_> = wanted
            .iter()
            .map(|(.., name)| fold(name).into_owned())
            .collect();
        let mut taken = HashSet::new();
        let mut changes = Sides::<Vec<_>>::default();
        for (rank, key, wanted) in wanted {
            let names = names_of(key);
            let is_free = taken.insert(fold(&wanted).into_owned()) || rank == 0;
            let is_removed = rank == usize::MAX;
            let name = if is_free {
                wanted.clone()
            } else {
                numbered(&wanted, |name| {
                    all.contains(fold(name).as_ref()) || taken.contains(fold(name).as_ref())
                })
            };
            taken.insert(fold(&name).into_owned());
            for side in [BASE, MINE, THEIRS] {
                if names[side]
                    .as_ref()
                    .is_some_and(|own| *own != name && (!is_removed || *own == wanted))
                {
                    changes[side].push((things[side][key].clone(), name.clone()));
                }
            }
            match &names[BASE] {
                _ if is_removed => {}
                Some(old) if *old != name => self.note_rename("actor", old, &name),
                None if !is_free => self.note(format!(
                    "Both sides have a new actor named {wanted}, so one is now {name}"
                )),
                _ => {}
            }
        }
        for (side, changes) in sides.iter_mut().zip(changes) {
            // A rename looks through the whole game, which an actor that nothing names can do without.
            let mentioned = side.mentioned_names();
            let (changes, unmentioned): (Vec<_>, Vec<_>) =
                changes.into_iter().partition(|(subject, _)| {
                    side.name_of(subject)
                        .is_some_and(|name| mentioned.contains(fold(&name).as_ref()))
                });
            // By way of names that nothing has, since two actors may be trading theirs.
            edit(side, |transaction| {
                for (subject, name) in &unmentioned {
                    if let Subject::Actor(key) = subject {
                        transaction.set_actor_name(*key, name, true)?;
                    }
                }
                for (index, (subject, _)) in changes.iter().enumerate() {
                    transaction.rename(subject, &format!("renamed {}", hashed(index)))?;
                }
                changes
                    .iter()
                    .try_for_each(|(subject, name)| transaction.rename(subject, name).map(drop))
            });
        }
    }

    /// A flag is nothing but its uses, so one was renamed if another now has them.
    fn follow_flags(&mut self, sides: &mut Sides<Content>) {
        let flags = sides.each_ref().map(|side| {
            let candidate = |flag: crate::rules::FlagUses| {
                let uses = flag.setters.iter().chain(&flag.readers);
                Candidate {
                    facts: uses
                        .map(|found| hashed((side.describe(&found.subject), &found.place)))
                        .collect(),
                    scope: String::new(),
                    key: flag.name,
                }
            };
            side.flags().into_iter().map(candidate).collect::<Vec<_>>()
        });
        let has = |side: usize, name: &str| {
            flags[side]
                .iter()
                .any(|flag| crate::same_name(&flag.key, name))
        };
        let only_in = |side: usize, other: usize| -> Vec<_> {
            let own = flags[side].iter().filter(|flag| !has(other, &flag.key));
            own.map(|flag| Candidate {
                key: flag.key.clone(),
                scope: String::new(),
                facts: flag.facts.clone(),
            })
            .collect()
        };
        for (side, other) in [(MINE, THEIRS), (THEIRS, MINE)] {
            for (old, new) in pair(&only_in(BASE, side), &only_in(side, BASE), |_, _| false) {
                // If both renamed it, the rules that use it conflict.
                if has(other, &old) && !has(other, &new) {
                    for behind in [BASE, other] {
                        edit(&mut sides[behind], |transaction| {
                            transaction.rename_flag(&old, &new)
                        });
                    }
                    self.note_rename("flag", &old, &new);
                }
            }
        }
    }

    /// Nothing refers to a script, so two new ones of one name are both kept.
    fn number_scripts(&mut self, sides: &mut Sides<Content>) {
        let things = Kind::Script.in_each(sides);
        for (key, subject) in &things[MINE] {
            let versions = [BASE, MINE, THEIRS]
                .map(|side| things[side].get(key).map(|own| facts(&sides[side], own)));
            if versions[BASE].is_none() && pick(versions).is_none() {
                let old = sides[MINE].name_of(subject).unwrap_or_default();
                let now = Kind::Script.in_each(sides);
                let name = numbered(&old, |name| {
                    now.iter()
                        .any(|side| side.contains_key(&Key::new(&key.scope, name)))
                });
                rename(&mut sides[MINE], Kind::Script, key, &name);
                self.note(format!(
                    "Both sides have a new script named {old}, so one is now {name}"
                ));
            }
        }
    }
}

/// An actor that was renamed in a text editor has lost the Id that its old name gave it. This gives it back.
fn keep_ids(sides: &mut Sides<Content>) {
    let things = Kind::Actor.in_each(sides);
    for side in [MINE, THEIRS] {
        let [mut old, mut new] = [BASE, side].map(|side| things[side].clone());
        let has_id = |side: usize, subject: &Subject| {
            sides[side]
                .properties(subject)
                .is_some_and(|own| own.own(&actor::ID).is_some())
        };
        old.retain(|key, subject| !has_id(BASE, subject) && !things[side].contains_key(key));
        new.retain(|key, subject| !has_id(side, subject) && !things[BASE].contains_key(key));
        let base = sides[BASE].clone();
        let renamed = renamed_in([&base, &sides[side]], [&old, &new]);
        edit(&mut sides[side], |transaction| {
            renamed.iter().try_for_each(|(was, is)| {
                transaction.set_property(
                    &new[is],
                    actor::ID.name,
                    base.name_of(&old[was]).map(Value::Text),
                )
            })
        });
    }
}
