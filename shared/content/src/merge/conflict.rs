//! What both sides changed, and whose change stands.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{MINE, Sides, THEIRS, pick};
use crate::diff::{Topic, in_words};
use crate::{Area, Content};

/// One thing that the two sides changed in different ways.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// What [`Choices`] knows it by. Merging the same games again gives the same id.
    pub id: String,
    pub topic: Topic,
    pub name: String,
    /// Which part of the thing, such as `Attack`. It is empty if the whole thing is meant.
    pub part: String,
    /// What mine and theirs each have there, in words.
    pub values: [String; 2],
    /// Where it is in mine and in theirs: cells of a map, or for an image its pixels.
    pub places: [Option<(String, Area)>; 2],
    pub choice: Option<Choice>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Choice {
    Mine,
    Theirs,
}

/// The winner of each conflict that has been decided.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Choices {
    /// The key is a [`Conflict::id`].
    pub each: BTreeMap<String, Choice>,
    /// The winner of every other conflict.
    pub otherwise: Option<Choice>,
}

impl Choices {
    pub fn preferring(choice: Option<Choice>) -> Self {
        Self {
            each: BTreeMap::new(),
            otherwise: choice,
        }
    }
}

impl Conflict {
    /// Gives text such as `actor Guard, Attack`.
    pub fn title(&self) -> String {
        let Self {
            topic, name, part, ..
        } = self;
        let comma = if part.is_empty() { "" } else { ", " };
        format!("{topic} {name}{comma}{part}")
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [mine, theirs] = &self.values;
        write!(f, "{}: {mine}, against {theirs}", self.title())
    }
}

/// What is being merged, for a conflict in it to be named by.
#[derive(Clone)]
pub(super) struct About {
    topic: Topic,
    name: String,
    part: String,
    pub(super) places: [Option<(String, Area)>; 2],
}

impl About {
    pub(super) fn new(topic: Topic, name: &str) -> Self {
        Self {
            topic,
            name: name.to_owned(),
            part: String::new(),
            places: [None, None],
        }
    }

    pub(super) fn part(&self, part: &str) -> Self {
        let mut inner = self.clone();
        if !inner.part.is_empty() {
            inner.part += ", ";
        }
        inner.part += part;
        inner
    }

    /// At the same place in both sides.
    pub(super) fn at(self, area: Area) -> Self {
        let place = Some((self.name.clone(), area));
        Self {
            places: [place.clone(), place],
            ..self
        }
    }
}

/// One run of a merge.
pub(super) struct Merger<'a> {
    choices: &'a Choices,
    ids: HashSet<String>,
    pub(super) conflicts: Vec<Conflict>,
    pub(super) notes: Vec<String>,
    /// Mine and theirs once they are in line, and before a choice has removed or restored anything in them.
    pub(super) shown_sides: [Content; 2],
}

impl<'a> Merger<'a> {
    pub(super) fn new(choices: &'a Choices) -> Self {
        Self {
            choices,
            ids: HashSet::new(),
            conflicts: Vec::new(),
            notes: Vec::new(),
            shown_sides: Default::default(),
        }
    }

    pub(super) fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Records a conflict, and gives the index of the side that wins it. No stage decides one in any other way.
    pub(super) fn conflict(&mut self, about: &About, values: [String; 2]) -> usize {
        let mut conflict = Conflict {
            id: String::new(),
            topic: about.topic,
            name: about.name.clone(),
            part: about.part.clone(),
            values,
            places: about.places.clone(),
            choice: None,
        };
        conflict.id = conflict.title();
        while !self.ids.insert(conflict.id.clone()) {
            conflict.id.push('+');
        }
        let chosen = self.choices.each.get(&conflict.id).copied();
        conflict.choice = chosen.or(self.choices.otherwise);
        let winner = match conflict.choice {
            Some(Choice::Theirs) => THEIRS,
            Some(Choice::Mine) | None => MINE,
        };
        self.conflicts.push(conflict);
        winner
    }

    /// Merges something that has no parts. A side is `None` where it lacks the thing.
    pub(super) fn whole<T: Clone + PartialEq>(
        &mut self,
        about: &About,
        sides: Sides<Option<&T>>,
        words: impl Fn(&T) -> String,
    ) -> Option<T> {
        let chosen = pick(sides).unwrap_or_else(|| {
            let values = [MINE, THEIRS].map(|side| sides[side].map_or("removed".into(), &words));
            sides[self.conflict(about, values)]
        });
        chosen.cloned()
    }
}

pub(super) fn json_in_words(value: &Json) -> String {
    in_words(value, false)
}
