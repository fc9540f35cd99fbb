//! Who refers to what: for Find uses, for renames, and for the question before a delete.

use std::collections::{BTreeSet, HashSet};

use crate::assets::Asset;
use crate::expression::Markup;
use crate::file::{layout, playtest};
use crate::property::{Referent, actor, game};
use crate::rules::{Takes, word_for};
use crate::{Ability, Column, Content, Format, Position, Subject, Token, fold, same_name};

/// One thing that refers to another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Use {
    pub subject: Subject,
    /// The property or column that holds the reference, or what else says where it is.
    pub detail: String,
    /// For a layer, the first cell that uses it.
    pub cell: Option<Position>,
}

/// Tells the references that mean one thing from all others.
pub(crate) struct Target {
    referents: &'static [Referent],
    pub(crate) name: String,
    /// For an actor in format 2, the word that stands for it before a dot.
    word: Option<String>,
    /// It has no referents if it is a picture or a font.
    pub(crate) asset: Option<Asset>,
}

impl Target {
    pub(crate) fn new(referents: &'static [Referent], name: &str) -> Self {
        Self {
            referents,
            name: name.to_owned(),
            word: None,
            asset: None,
        }
    }

    pub(crate) fn matches_asset(&self, kind: Asset, reference: &str) -> bool {
        self.asset == Some(kind) && kind.is_called(&self.name, reference)
    }

    pub(crate) fn matches(&self, referent: Referent, name: &str) -> bool {
        self.referents.contains(&referent) && same_name(name, &self.name)
            || self.property_in(referent, name).is_some()
    }

    /// Whether a line has it as an icon.
    pub(crate) fn is_icon_in(&self, line: &str) -> bool {
        let mut is_found = false;
        Markup::visit_icons(&mut line.to_owned(), &mut |referent, name| {
            is_found |= self.matches(referent, name)
        });
        is_found
    }

    /// What follows the dot, in a name such as `Guard.Mood`.
    fn property_in<'a>(&self, referent: Referent, name: &'a str) -> Option<&'a str> {
        let own = self.word.as_ref().filter(|_| referent == Referent::Flag)?;
        let (word, property) = name.split_once('.')?;
        same_name(word, own).then_some(property)
    }

    /// Gives a reference the thing's new name, if it means the thing.
    pub(crate) fn rename_in(&self, referent: Referent, name: &mut String, new: &str) {
        if let Some(property) = self.property_in(referent, name) {
            *name = format!("{}.{property}", word_for(new));
        } else if self.matches(referent, name) {
            new.clone_into(name);
        }
    }
}

impl Content {
    /// The name by which the subject is known, if it is something that can be renamed.
    pub fn name_of(&self, subject: &Subject) -> Option<String> {
        Some(match subject {
            Subject::Actor(key) => self.actor(*key)?.unique_name().to_owned(),
            Subject::Ability(row) => self.abilities().rows.get(*row)?.name().to_owned(),
            Subject::Tile(name) => self.tile_name(name)?.to_string(),
            Subject::Map(name) => self.maps().entry(name)?.0.to_string(),
            Subject::Layer(map, index) => self
                .maps()
                .get(map)?
                .layers()
                .get(*index)?
                .name()
                .to_string(),
            Subject::Type(name) => self.properties(subject).map(|_| name.clone())?,
            Subject::File(path) => layout::track_name(path)
                .or(layout::script_name(path))
                .or(layout::catalogue_name(path))
                .or(Asset::at(path).map(|(_, name)| name))
                .filter(|_| self.kept_file(path).is_some())?
                .to_owned(),
            Subject::Settings | Subject::Conditions(_) => return None,
        })
    }

    /// Whether a reference of this kind leads anywhere. Any text is a flag or a speaker.
    pub fn has(&self, referent: Referent, name: &str) -> bool {
        match referent {
            Referent::Actor => self.actor_named(name).is_some(),
            Referent::Granter => self
                .actor_named(name)
                .and_then(|key| self.actor(key))
                .is_some_and(|own| own.get(&actor::GRANTER)),
            Referent::Type => self.type_names().iter().any(|known| same_name(known, name)),
            Referent::Template => {
                self.has(Referent::Granter, name) || self.has(Referent::Type, name)
            }
            Referent::Ability => self.abilities().get(name).is_some(),
            Referent::Image => self.images().contains(name),
            Referent::Tile => self.tile_name(name).is_some(),
            Referent::Map => self.maps().contains(name),
            Referent::Track => self.tracks().any(|(track, _)| same_name(track, name)),
            Referent::Speaker | Referent::Flag => true,
        }
    }

    /// Everything that a reference of this kind could name.
    pub fn names_of(&self, referent: Referent) -> Vec<String> {
        let actors = |are_granters| {
            self.actors()
                .filter(move |(_, own)| own.get(&actor::GRANTER) == are_granters)
                .map(|(_, own)| own.unique_name())
        };
        let names: Vec<&str> = match referent {
            Referent::Actor | Referent::Speaker => actors(false).collect(),
            Referent::Granter => actors(true).collect(),
            Referent::Type => self.type_names(),
            Referent::Template => actors(true).chain(self.type_names()).collect(),
            Referent::Ability => self
                .abilities()
                .rows
                .iter()
                .map(|ability| ability.name())
                .collect(),
            Referent::Image | Referent::Tile => self
                .tile_names()
                .into_iter()
                .map(crate::Name::as_str)
                .collect(),
            Referent::Map => self.maps().names().map(crate::Name::as_str).collect(),
            Referent::Track => self.tracks().map(|(name, _)| name).collect(),
            Referent::Flag => return self.flags().into_iter().map(|flag| flag.name).collect(),
        };
        names
            .into_iter()
            .filter(|name| !name.is_empty())
            .map(str::to_owned)
            .collect()
    }

    /// What references to the subject look like. Of two things with one name, they mean the first.
    pub(crate) fn target(&self, subject: &Subject) -> Option<Target> {
        let name = self.name_of(subject).filter(|name| !name.is_empty())?;
        let referents: &[Referent] = match subject {
            Subject::Actor(key) if self.actor_named(&name) == Some(*key) => {
                if self.actor(*key)?.get(&actor::GRANTER) {
                    &[
                        Referent::Actor,
                        Referent::Speaker,
                        Referent::Granter,
                        Referent::Template,
                    ]
                } else {
                    &[Referent::Actor, Referent::Speaker, Referent::Granter]
                }
            }
            Subject::Ability(row) if self.abilities().index_of(&name) == Some(*row) => {
                &[Referent::Ability]
            }
            Subject::Tile(_) => &[Referent::Tile, Referent::Image],
            Subject::Map(_) => &[Referent::Map],
            // Where a Granter has a Type's name, it is the one that actors are made from.
            Subject::Type(_)
                if self
                    .names_of(Referent::Granter)
                    .iter()
                    .any(|granter| same_name(granter, &name)) =>
            {
                &[Referent::Type]
            }
            Subject::Type(_) => &[Referent::Type, Referent::Template],
            Subject::File(path) if layout::track_name(path).is_some() => &[Referent::Track],
            Subject::File(path) if let Some((kind, _)) = Asset::at(path) => {
                return Some(Target {
                    asset: Some(kind),
                    ..Target::new(&[], &name)
                });
            }
            Subject::Actor(_)
            | Subject::Ability(_)
            | Subject::File(_)
            | Subject::Settings
            | Subject::Conditions(_)
            | Subject::Layer(..) => return None,
        };
        let word = word_for(&name);
        let probe = format!("{word}.x");
        let has_values = matches!(subject, Subject::Actor(_))
            && self
                .own_value(&probe)
                .is_some_and(|value| value.owner == name);
        Some(Target {
            referents,
            name,
            word: has_values.then_some(word),
            asset: None,
        })
    }

    /// The Granter that an ability's `state` token names.
    pub(crate) fn state_of<'a>(&self, ability: &'a Ability) -> Option<&'a str> {
        let state = ability.tokens().text(Token::State);
        state.filter(|_| self.format() == Format::Two)
    }

    /// Everything else that refers to the subject.
    pub fn uses(&self, subject: &Subject) -> Vec<Use> {
        self.uses_of_all(std::slice::from_ref(subject))
    }

    /// Every name that a property or a script holds, folded.
    pub(crate) fn mentioned_names(&self) -> HashSet<String> {
        let records = self
            .records()
            .into_iter()
            .flat_map(|(_, record)| record.references())
            .map(|found| found.name);
        let scripts = self
            .scripts()
            .filter_map(|(.., data)| data.bytes().ok())
            .flat_map(|bytes| playtest::references(bytes));
        let values = self.asked_texts().into_iter();
        let owner = |name: &str| Some(self.own_value(name)?.owner.to_owned());
        records
            .chain(scripts.map(|(_, name)| name))
            .chain(values.map(|(.., text)| text.trim().to_owned()))
            .flat_map(|name| owner(&name).into_iter().chain([name]))
            .map(|name| fold(&name).into_owned())
            .collect()
    }

    /// What refers to any of the subjects, apart from themselves.
    pub fn uses_of_all(&self, subjects: &[Subject]) -> Vec<Use> {
        // Most actors are named by nothing, and asking after each of thousands would take a pass over the game each.
        let named = self.mentioned_names();
        let may_be_used = |subject: &&Subject| {
            !matches!(subject, Subject::Actor(_))
                || self
                    .name_of(subject)
                    .is_some_and(|name| named.contains(fold(&name).as_ref()))
        };
        let targets = subjects
            .iter()
            .filter(may_be_used)
            .filter_map(|subject| self.target(subject));
        let own = subjects.iter().collect::<HashSet<_>>();
        targets
            .flat_map(|target| self.uses_of(&target))
            .filter(|found| !own.contains(&found.subject))
            .collect()
    }

    pub(crate) fn uses_of(&self, target: &Target) -> Vec<Use> {
        let mut uses = Vec::new();
        let mut add = |subject: &Subject, detail: &str| {
            uses.push(Use {
                subject: subject.clone(),
                detail: detail.to_owned(),
                cell: None,
            })
        };
        for (subject, record) in self.records() {
            let matching = record
                .references()
                .into_iter()
                .filter(|found| target.matches(found.referent, &found.name));
            for property in matching
                .map(|found| found.property)
                .collect::<BTreeSet<_>>()
            {
                add(&subject, property);
            }
            if target.asset.is_some() {
                let mut found = record.asset_references();
                found.retain(|found| target.matches_asset(found.kind, &found.name));
                found.dedup_by_key(|found| found.property);
                for found in found {
                    add(&subject, found.property);
                }
            }
        }
        let icon = self.settings().get(&game::ICON);
        if self.asset(Asset::Picture, &icon).is_none() && target.matches(Referent::Image, &icon) {
            add(&Subject::Settings, game::ICON.name);
        }
        for (subject, asked, text) in self.asked_texts() {
            if matches!(asked.takes, Takes::Reference(referent) if target.matches(referent, text.trim()))
                || asked.takes == Takes::Picture && target.matches_asset(Asset::Picture, text)
                || asked.takes == Takes::Line && target.is_icon_in(text)
            {
                add(&subject, &asked.name);
            }
        }
        for (row, ability) in self.abilities().rows.iter().enumerate() {
            if self
                .state_of(ability)
                .is_some_and(|state| target.matches(Referent::Granter, state))
            {
                add(&Subject::Ability(row), Column::BattleStats.header());
            }
            if ability
                .frames()
                .frames()
                .iter()
                .any(|frame| target.matches(Referent::Image, frame))
            {
                add(&Subject::Ability(row), "Frames");
            }
            if target.matches(Referent::Ability, ability.cell(Column::Opens)) {
                add(&Subject::Ability(row), Column::Opens.header());
            }
        }
        for (_, path, data) in self.scripts() {
            if data.bytes().is_ok_and(|bytes| {
                playtest::references(bytes)
                    .iter()
                    .any(|(referent, name)| target.matches(*referent, name))
            }) {
                add(&Subject::File(path.clone()), "playtest");
            }
        }
        for (path, mut brush) in self.brushes() {
            let mut is_used = false;
            brush.visit_references(&mut |referent, name| is_used |= target.matches(referent, name));
            if is_used {
                add(&Subject::File(path.clone()), "for painting");
            }
        }
        for (name, map) in self.maps().iter().filter(|(_, map)| {
            map.legend()
                .iter()
                .any(|tile| target.matches(Referent::Tile, tile))
        }) {
            let is_target: Vec<_> = map
                .legend()
                .iter()
                .map(|tile| target.matches(Referent::Tile, tile))
                .collect();
            for (index, layer) in map.layers().iter().enumerate() {
                let mut cells = layer
                    .cells()
                    .filled_cells()
                    .filter(|(_, cell)| cell.legend_index().is_some_and(|index| is_target[index]));
                if let Some((first, _)) = cells.next() {
                    let detail = match cells.count() {
                        0 => format!("the cell at {first}"),
                        more => format!("{} cells", more + 1),
                    };
                    uses.push(Use {
                        subject: Subject::Layer(name.clone(), index),
                        detail,
                        cell: Some(first),
                    });
                }
            }
        }
        uses
    }
}
