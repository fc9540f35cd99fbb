//! Finds what is wrong with a game. A broken game still opens, plays and saves.

mod abilities;
mod actors;
mod assets;
mod brushes;
mod catalogues;
mod design;
mod files;
mod format;
mod letters;
mod rpg;
mod rules;
mod world;

use std::collections::HashSet;

use crate::property::{Properties, Referent, actor, game, tile};
use crate::{Content, Problem, Resolver, Subject, file::layout, fold};

/// The problems of `content`, without line numbers. [`Stored::problems`](crate::Stored::problems) adds them.
pub fn check(content: &Content) -> Vec<Problem> {
    let mut checker = Checker::new(content);
    checker.problems.extend(
        content
            .kept_files()
            .filter_map(|(_, kept)| kept.problem.clone()),
    );
    for (subject, properties) in content.records() {
        checker.check_record(&subject, properties);
    }
    checker.problems.extend(content.aliases().1);
    checker.check_party();
    checker.check_tiles();
    checker.check_actors();
    checker.check_abilities();
    checker.check_design();
    checker.check_world();
    checker.check_brushes();
    checker.check_format();
    checker.check_rpg();
    checker.check_flags();
    checker.check_files();
    checker.check_assets();
    checker.check_letters();
    checker.check_catalogues();
    checker.problems
}

struct Checker<'a> {
    content: &'a Content,
    resolver: Resolver<'a>,
    /// The folded names of what has no index of its own.
    names: HashSet<(Referent, String)>,
    problems: Vec<Problem>,
}

impl<'a> Checker<'a> {
    fn new(content: &'a Content) -> Self {
        let mut names = HashSet::new();
        let mut add = |referent, name: &str| names.insert((referent, fold(name).into_owned()));
        for (_, own) in content.actors() {
            add(Referent::Actor, own.unique_name());
            if own.get(&actor::GRANTER) {
                add(Referent::Granter, own.unique_name());
            }
        }
        for ability in &content.abilities().rows {
            add(Referent::Ability, ability.name());
        }
        for (track, _) in content.tracks() {
            add(Referent::Track, track);
        }
        for name in content.type_names() {
            add(Referent::Type, name);
        }
        Self {
            content,
            resolver: Resolver::new(content),
            names,
            problems: Vec::new(),
        }
    }

    fn report(
        &mut self,
        make: fn(Subject, String) -> Problem,
        subject: &Subject,
        property: &str,
        message: String,
    ) {
        let message = format!("{}: {message}", self.content.describe(subject));
        self.problems
            .push(make(subject.clone(), message).in_property(property));
    }

    fn check_record(&mut self, subject: &Subject, properties: &Properties) {
        for (name, _) in properties.iter() {
            if let Some(cause) = properties.fault(name) {
                self.report(Problem::error, subject, name, format!("{name}: {cause}"));
            }
        }
        for found in properties.plain_references() {
            self.check_reference(subject, found.property, found.referent, &found.name);
        }
        self.check_rules(subject, properties);
    }

    fn check_reference(
        &mut self,
        subject: &Subject,
        property: &str,
        referent: Referent,
        name: &str,
    ) {
        self.check_reference_at(subject, property, &property, referent, name);
    }

    /// `place` is what the message calls where the reference stands.
    fn check_reference_at(
        &mut self,
        subject: &Subject,
        property: &str,
        place: &dyn std::fmt::Display,
        referent: Referent,
        name: &str,
    ) {
        let is_named = |referent| self.names.contains(&(referent, fold(name).into_owned()));
        let exists = match referent {
            Referent::Image => self.content.images().contains(name),
            Referent::Tile => {
                self.content.tile_name(name).is_some() || self.is_unreadable(&layout::tiles())
            }
            Referent::Map => self.content.maps().contains(name),
            Referent::Template => is_named(Referent::Granter) || is_named(Referent::Type),
            Referent::Speaker | Referent::Flag => true,
            Referent::Actor
            | Referent::Granter
            | Referent::Ability
            | Referent::Type
            | Referent::Track => is_named(referent),
        };
        if exists {
            return;
        }
        let (file, noun) = match referent {
            Referent::Image => (Some(layout::image(name)), "image"),
            Referent::Tile => (Some(layout::image(name)), "tile"),
            Referent::Map => (Some(layout::map(name)), "map"),
            Referent::Actor => (Some(layout::actors()), "actor"),
            Referent::Granter => (Some(layout::actors()), "Granter"),
            Referent::Ability => (Some(layout::abilities()), "ability"),
            Referent::Type => (Some(layout::conditions()), "Type"),
            Referent::Template => (Some(layout::actors()), "Granter or Type"),
            Referent::Track => (None, "track in sounds/"),
            Referent::Speaker | Referent::Flag => return,
        };
        // What may be in a file that could not be read is not reported missing: that file's problem is the cause.
        if file.is_some_and(|file| self.is_unreadable(&file)) {
            return;
        }
        let message = if referent == Referent::Granter && is_named(Referent::Actor) {
            format!("{place} names \"{name}\", which is not a Granter")
        } else {
            format!("{place} names \"{name}\", and there is no such {noun}")
        };
        let is_harmless = matches!(referent, Referent::Track | Referent::Type);
        self.report(
            if is_harmless {
                Problem::warning
            } else {
                Problem::error
            },
            subject,
            property,
            message,
        );
    }

    fn is_unreadable(&self, path: &crate::GamePath) -> bool {
        self.content.kept_file(path).is_some()
    }

    fn check_party(&mut self) {
        let content = self.content;
        if content.settings().get(&game::PARTY).is_empty()
            && !self.is_unreadable(&layout::settings())
        {
            let message = "the Party is empty, so there is nobody to play".to_owned();
            self.report(
                Problem::warning,
                &Subject::Settings,
                game::PARTY.name,
                message,
            );
        }
        if let Some(key) = content.leader().filter(|key| {
            content
                .actor(*key)
                .is_some_and(|leader| leader.place().is_none())
        }) {
            let message =
                "it leads the party but stands on no map, so play cannot start".to_owned();
            self.report(
                Problem::error,
                &Subject::Actor(key),
                actor::MAP.name,
                message,
            );
        }
    }

    fn check_tiles(&mut self) {
        let content = self.content;
        for (name, _) in content.tile_entries().iter() {
            let has_frames = !self
                .resolver
                .tile_traits(name)
                .get(&tile::FRAMES)
                .is_empty();
            if !has_frames
                && !content.images().contains(name)
                && !self.is_unreadable(&layout::image(name))
            {
                let message =
                    "it has no Frames and no image of its name, so it shows nothing".to_owned();
                self.report(
                    Problem::warning,
                    &Subject::Tile(name.clone()),
                    tile::FRAMES.name,
                    message,
                );
            }
        }
        for (name, map) in content.maps().iter() {
            // The legend only grows, so an entry that no cell uses may well outlive its tile.
            let legend = map.legend().iter().enumerate();
            let mut missing: HashSet<_> = legend
                .filter(|(_, tile)| content.tile_name(tile).is_none())
                .map(|(index, _)| index)
                .collect();
            let mut cells = map
                .layers()
                .iter()
                .flat_map(|layer| layer.cells().filled_cells());
            while !missing.is_empty()
                && let Some((_, cell)) = cells.next()
            {
                if let Some(index) = cell.legend_index().filter(|index| missing.remove(index)) {
                    self.check_reference(
                        &Subject::Map(name.clone()),
                        "Legend",
                        Referent::Tile,
                        &map.legend()[index],
                    );
                }
            }
        }
    }
}

impl Content {
    /// Everything that has properties.
    pub(crate) fn records(&self) -> Vec<(Subject, &Properties)> {
        let mut records = vec![(Subject::Settings, self.settings())];
        records.extend(
            self.conditions()
                .groups()
                .map(|(name, values)| (Subject::Conditions(name.to_owned()), values)),
        );
        records.extend(
            self.conditions()
                .types
                .iter()
                .map(|(name, values)| (Subject::Type(name.clone()), values)),
        );
        records.extend(
            self.tile_entries()
                .iter()
                .map(|(name, values)| (Subject::Tile(name.clone()), values.as_ref())),
        );
        records.extend(
            self.actors()
                .map(|(key, values)| (Subject::Actor(key), values)),
        );
        for (name, map) in self.maps().iter() {
            records.push((Subject::Map(name.clone()), &map.properties));
            let layers = map.layers().iter().enumerate();
            records
                .extend(layers.map(|(index, layer)| {
                    (Subject::Layer(name.clone(), index), &layer.properties)
                }));
        }
        records
    }

    /// What a message calls the subject.
    pub fn describe(&self, subject: &Subject) -> String {
        let or_unnamed = |name: Option<&str>, noun: &str| match name {
            Some(name) if !name.is_empty() => name.to_owned(),
            _ => format!("An unnamed {noun}"),
        };
        match subject {
            Subject::File(path) => path.to_string(),
            Subject::Settings => "The game".to_owned(),
            Subject::Conditions(group) if group == actor::RULES.group => {
                "The game's rules".to_owned()
            }
            Subject::Conditions(group) => format!("The conditions of {group}"),
            Subject::Type(name) => format!("The Type {name}"),
            Subject::Actor(key) => {
                or_unnamed(self.actor(*key).map(Properties::unique_name), "actor")
            }
            Subject::Tile(name) => format!("The tile {name}"),
            Subject::Ability(row) => or_unnamed(
                self.abilities()
                    .rows
                    .get(*row)
                    .map(|ability| ability.name()),
                "ability",
            ),
            Subject::Map(name) => format!("The map {name}"),
            Subject::Layer(name, index) => {
                let layer = self
                    .maps()
                    .get(name)
                    .and_then(|map| map.layers().get(*index));
                format!(
                    "The layer {} of {name}",
                    layer.map_or("", |layer| layer.name())
                )
            }
        }
    }
}
