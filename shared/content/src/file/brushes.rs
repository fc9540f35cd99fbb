//! The files that only the editor reads: palettes, saved stamps and the patterns. The content carries them as they are,
//! and they are read when they are wanted.

use std::ops::RangeInclusive;

use serde_json::Value as Json;

use super::json::{self, describe, take_key};
use super::{Fault, GamePath, layout, palette, parse_json, patterns, stamp};
use crate::model::JsonObject;
use crate::patterns::PatternSet;
use crate::property::{Kind, Referent, kind};
use crate::{Content, Problem, SavedStamp, Size, Stamp, TileRef, Value};

pub(crate) enum Brush {
    Palette(Stamp),
    Stamp(SavedStamp),
    /// The sets, and the file's unknown keys.
    Patterns(Vec<PatternSet>, JsonObject),
}

impl Brush {
    pub(crate) fn visit_references(&mut self, visit: &mut dyn FnMut(Referent, &mut String)) {
        let mut tiles = Vec::new();
        match self {
            Self::Palette(palette) => tiles.extend(palette.tiles_mut()),
            Self::Stamp(stamp) => {
                tiles.extend(
                    stamp
                        .layers
                        .iter_mut()
                        .flat_map(|layer| layer.cells.tiles_mut()),
                );
                for actor in &mut stamp.actors {
                    actor.visit_references(|_, referent, name| visit(referent, name));
                }
            }
            Self::Patterns(sets, _) => {
                tiles.extend(sets.iter_mut().flat_map(PatternSet::tiles_mut))
            }
        }
        for tile in tiles {
            visit(Referent::Tile, tile);
        }
    }

    /// The bytes of its file, in the style of the `old` ones.
    pub(crate) fn write(&self, old: Option<&[u8]>) -> Vec<u8> {
        match self {
            Self::Palette(own) => palette::write(own, old),
            Self::Stamp(own) => json::write(&stamp::to_json(own), old),
            Self::Patterns(sets, unknown) => json::write(&patterns::to_json(sets, unknown), old),
        }
    }
}

impl Content {
    /// `None` if there is no such file, or it is of another kind.
    pub(crate) fn brush(&self, path: &GamePath) -> Option<Result<Brush, Box<Problem>>> {
        let (path, kept) = self.kept_file(path).filter(|_| layout::is_brush(path))?;
        let refused = |cause: String| Box::new(Fault { line: None, cause }.into_problem(path));
        let read = || {
            let bytes = kept
                .data
                .bytes()
                .map_err(|cause| refused(cause.to_owned()))?;
            if layout::palette_name(path).is_some() {
                return palette::read(bytes)
                    .map(Brush::Palette)
                    .map_err(|fault| fault.into_problem(path).into());
            }
            let json = parse_json(path, bytes)?;
            if layout::stamp_name(path).is_some() {
                stamp::from_json(json, self.format())
                    .map(Brush::Stamp)
                    .map_err(refused)
            } else {
                patterns::from_json(json)
                    .map(|(sets, unknown)| Brush::Patterns(sets, unknown))
                    .map_err(refused)
            }
        };
        Some(read())
    }

    /// Every such file that can be read.
    pub(crate) fn brushes(&self) -> impl Iterator<Item = (&GamePath, Brush)> {
        self.kept
            .keys()
            .filter_map(|path| Some((path, self.brush(path)?.ok()?)))
    }

    pub fn palette_names(&self) -> impl Iterator<Item = &str> {
        self.kept.keys().filter_map(layout::palette_name)
    }

    /// `None` if there is none of that name that can be read.
    pub fn palette(&self, name: &str) -> Option<Stamp> {
        match self.brush(&layout::palette(name))? {
            Ok(Brush::Palette(palette)) => Some(palette),
            _ => None,
        }
    }

    /// Those that can be read, each with its name.
    pub fn saved_stamps(&self) -> Vec<(&str, SavedStamp)> {
        let stamp = |path| match (layout::stamp_name(path)?, self.brush(path)?) {
            (name, Ok(Brush::Stamp(stamp))) => Some((name, stamp)),
            _ => None,
        };
        self.kept.keys().filter_map(stamp).collect()
    }

    pub fn pattern_sets(&self) -> Result<Vec<PatternSet>, Box<Problem>> {
        match self.brush(&layout::patterns()).transpose()? {
            Some(Brush::Patterns(sets, _)) => Ok(sets),
            _ => Ok(Vec::new()),
        }
    }

    /// Whether it certainly has the palettes, stamps and patterns that `other` has. It compares addresses.
    pub fn shares_brushes_with(&self, other: &Self) -> bool {
        std::sync::Arc::ptr_eq(&self.kept, &other.kept)
    }
}

/// A JSON object whose keys are taken one by one, in any spelling. What is left is unknown, and is kept.
pub(super) struct Fields(JsonObject);

impl Fields {
    pub(super) fn of(json: Json) -> Result<Self, String> {
        match json {
            Json::Object(object) => Ok(Self(object)),
            other => Err(format!("{} must be in {{ }}", describe(&other))),
        }
    }

    pub(super) fn rest(self) -> JsonObject {
        self.0
    }

    pub(super) fn take<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(&Json) -> Result<T, String>,
    ) -> Result<Option<T>, String> {
        let json = take_key(&mut self.0, key).filter(|json| !json.is_null());
        json.as_ref()
            .map(read)
            .transpose()
            .map_err(|cause| format!("{key}: {cause}"))
    }

    pub(super) fn text(&mut self, key: &str) -> Result<String, String> {
        Ok(self
            .take(key, kind::text)?
            .unwrap_or_default()
            .trim()
            .to_owned())
    }

    pub(super) fn flag(&mut self, key: &str) -> Result<bool, String> {
        Ok(self.take(key, kind::flag)? == Some(true))
    }

    pub(super) fn number(
        &mut self,
        key: &str,
        default: i32,
        range: RangeInclusive<i32>,
    ) -> Result<i32, String> {
        let kind = Kind::integer(default, *range.start(), *range.end());
        match self.take(key, |json| kind::Reader::default().value(kind, json))? {
            Some(Value::Integer(number)) => Ok(number),
            _ => Ok(default),
        }
    }

    /// Reads each object of a list.
    pub(super) fn each<T>(
        &mut self,
        key: &str,
        mut read: impl FnMut(Self) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        let list = |json: &Json| {
            let entry = |(index, json): (usize, &Json)| {
                Self::of(json.clone())
                    .and_then(&mut read)
                    .map_err(|cause| format!("number {}: {cause}", index + 1))
            };
            kind::list(json)?.iter().enumerate().map(entry).collect()
        };
        Ok(self.take(key, list)?.unwrap_or_default())
    }

    /// Reads a list of texts, each of which is a row with commas between its cells.
    pub(super) fn rows<T>(
        &mut self,
        key: &str,
        cell: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Option<Vec<Vec<T>>>, String> {
        let row = |json: &Json| {
            kind::text(json)?
                .split(',')
                .map(|text| cell(text.trim()))
                .collect()
        };
        self.take(key, |json| {
            kind::list(json)
                .unwrap_or(std::slice::from_ref(json))
                .iter()
                .map(row)
                .collect()
        })
    }

    /// Refuses one that is larger than `most` before it is built, since a short file can name a large grid.
    pub(super) fn grid(&mut self, key: &str, most: Size) -> Result<Option<Stamp>, String> {
        let Some(rows) = self.rows(key, TileRef::parse)? else {
            return Ok(None);
        };
        if rows.len() > most.height as usize
            || rows.iter().any(|row| row.len() > most.width as usize)
        {
            return Err(format!(
                "{key}: it is {}×{} at most",
                most.width, most.height
            ));
        }
        Stamp::from_rows(&rows).map(Some)
    }
}

pub(super) fn grid_to_json(stamp: &Stamp) -> Json {
    stamp.rows().map(|row| row.join(",")).collect()
}
