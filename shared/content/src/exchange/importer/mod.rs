//! Takes what a reader finds into a copy of the game: names it, merges duplicates, and holds it to the limits.
//!
//! `tiles`, `maps` and `actors` add those, and `properties` converts what they carry. `walls` decides what blocks.
//! `update` changes a map that was imported before, by its `record`, with `layer_update`. Once every file is read, `portals` links `warps`,
//! `start` finds a leader, and `faults` mends what a check would refuse.

mod actors;
mod faults;
mod imported_tile;
mod layer_update;
mod maps;
mod palettes;
mod portals;
mod properties;
mod record;
mod start;
mod tiles;
mod timing;
mod update;
mod walls;
mod warps;

use std::collections::HashMap;
use std::path::Path;

use indexmap::{IndexMap, IndexSet};

pub(super) use actors::{ActorName, ImportedActor};
pub(super) use imported_tile::ImportedTile;
pub(super) use maps::{ImportedMap, MapName, SourceTile};
pub(super) use properties::PROPERTY_BYTES;
pub(super) use record::value_print;
pub use walls::{MarkKind, WallMark};
pub(super) use walls::{ObjectLabels, Role};

use super::{Import, ImportOptions, ImportResult, Refusal, Sources};
use crate::property::game;
use crate::{Content, Document, GamePath, Name, Subject, Transaction, Value, limits, same_name};

/// Past this many, warnings are only counted.
const MOST_WARNINGS: usize = 100;

/// One import in progress, with the copy of the game that it adds to.
pub(super) struct Importer<'a> {
    pub(super) sources: &'a Sources<'a>,
    pub(super) options: &'a ImportOptions,
    before: Content,
    document: Document,
    tiles: tiles::KnownTiles,
    maps: maps::KnownMaps,
    actors: actors::KnownActors,
    marks: walls::Marks,
    /// For each name that was wanted, the number after it that was last tried.
    numbers: HashMap<String, u32>,
    pub(super) merged: usize,
    pub(super) color_key: Option<super::ColorKey>,
    palettes: Vec<Name>,
    pub(super) terrains: Vec<Name>,
    pub(super) pattern_sets: Vec<Name>,
    pub(super) characters: Vec<String>,
    pub(super) character_layout: Option<super::CharacterLayout>,
    /// How many more pixels may be decoded for the file that is being read. It is `None` once that was too few.
    pub(super) pixels_left: Option<u64>,
    /// Each with the names of what it is about, if it is about several things.
    warnings: IndexMap<String, IndexSet<String>>,
    property_bytes: usize,
}

/// The nearest valid name, with room left for `suffix`.
pub(super) fn with_suffix(name: &str, suffix: &str) -> Name {
    let start: String = name
        .chars()
        .take(limits::NAME_CHARACTERS.saturating_sub(suffix.chars().count() + 1))
        .collect();
    Name::nearest(&(start + suffix))
}

/// The first few of some names, for a warning.
pub(super) fn listed(names: &[String]) -> String {
    const MOST: usize = 5;
    let shown = names[..names.len().min(MOST)].join(", ");
    match names.len().saturating_sub(MOST) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

impl<'a> Importer<'a> {
    pub(super) fn new(
        content: &Content,
        sources: &'a Sources<'a>,
        options: &'a ImportOptions,
    ) -> Self {
        Self {
            sources,
            options,
            before: content.clone(),
            document: Document::new(content.clone()),
            tiles: tiles::KnownTiles::of(content),
            maps: maps::KnownMaps::of(content),
            actors: actors::KnownActors::of(content),
            marks: walls::Marks::default(),
            numbers: HashMap::new(),
            merged: 0,
            color_key: None,
            palettes: Vec::new(),
            terrains: Vec::new(),
            pattern_sets: Vec::new(),
            characters: Vec::new(),
            character_layout: None,
            pixels_left: Some(super::pictures::FILE_PIXELS),
            warnings: IndexMap::new(),
            property_bytes: 0,
        }
    }

    pub(super) fn content(&self) -> &Content {
        self.document.content()
    }

    pub(super) fn edit<T>(
        &mut self,
        change: impl FnOnce(&mut Transaction<'_>) -> Result<T, crate::EditError>,
    ) -> ImportResult<T> {
        Ok(self.document.extend_gesture("", change)?)
    }

    pub(super) fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.entry(warning.into()).or_default();
    }

    /// Gives one warning for all the things that it is said of, with their names after it.
    pub(super) fn warn_of(&mut self, warning: &str, name: &str) {
        self.warnings
            .entry(warning.to_owned())
            .or_default()
            .insert(name.to_owned());
    }

    pub(super) fn bytes(&self, path: &Path) -> ImportResult<Vec<u8>> {
        let bytes = (self.sources.fetch)(path).and_then(|bytes| {
            if bytes.is_empty() {
                Err("the file is empty".to_owned())
            } else {
                Ok(bytes)
            }
        });
        bytes.map_err(|cause| Refusal::from(cause).in_file(path))
    }

    pub(super) fn text(&self, path: &Path) -> ImportResult<String> {
        let text = crate::decode_text(&GamePath::new(""), &self.bytes(path)?).map(String::from);
        text.map_err(|problem| {
            Refusal::at(problem.line.unwrap_or(0), problem.message).in_file(path)
        })
    }

    /// `wanted`, or else that with the next number for which `is_free` holds.
    pub(super) fn free_name(
        &mut self,
        wanted: &str,
        is_free: impl Fn(&Self, &Name) -> bool,
    ) -> Name {
        let mut name = Name::nearest(wanted);
        while !is_free(self, &name) {
            let number = self.numbers.entry(wanted.to_owned()).or_insert(1);
            *number += 1;
            name = with_suffix(wanted, &format!(" {number}"));
        }
        name
    }

    pub(super) fn finish(mut self) -> ImportResult<Import> {
        let walls = self.wall_marks()?;
        // What is found from here on is about the whole import, and matters more.
        let of_files = std::mem::take(&mut self.warnings);
        self.mend_faults()?;
        let portals = self.link_warps()?;
        self.find_leader()?;
        let is_untitled = ["", "Untitled"]
            .iter()
            .any(|title| same_name(title, &self.before.settings().get(&game::TITLE)));
        if let Some(first) = self
            .maps
            .read
            .first()
            .filter(|_| self.before.maps().is_empty() && is_untitled)
        {
            let title = Value::Text(first.to_string());
            self.edit(|transaction| {
                transaction.set_property(&Subject::Settings, game::TITLE.name, Some(title))
            })?;
        }
        self.warn_of_open_maps();
        let count = self.warnings.len() + of_files.len();
        let line = |(warning, names): (String, IndexSet<String>)| {
            let line = if names.is_empty() {
                warning
            } else {
                format!("{warning}: {}", listed(&Vec::from_iter(names)))
            };
            line.replace(char::is_control, " ")
        };
        let mut warnings: Vec<_> = self
            .warnings
            .into_iter()
            .chain(of_files)
            .take(MOST_WARNINGS)
            .map(line)
            .collect();
        if count > MOST_WARNINGS {
            warnings.push(format!("There are {} more warnings", count - MOST_WARNINGS));
        }
        let content = self.document.content().clone();
        Ok(Import {
            actors: content
                .actors()
                .filter(|(key, _)| self.before.actor(*key).is_none())
                .count(),
            content,
            updated: self
                .maps
                .read
                .iter()
                .filter(|name| self.before.maps().contains(name))
                .cloned()
                .collect(),
            maps: self.maps.read,
            known_maps: self.maps.recognised,
            images: self.tiles.new_images,
            palettes: self.palettes,
            terrains: self.terrains,
            pattern_sets: self.pattern_sets,
            portals,
            walls,
            characters: self.characters,
            character_layout: self.character_layout,
            merged: self.merged,
            warnings,
            before: self.before,
        })
    }
}
