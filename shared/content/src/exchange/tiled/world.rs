//! Tiled's worlds, which say where maps lie.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::exchange::ImportResult;
use crate::exchange::importer::Importer;
use crate::exchange::sources::{beside, tidy};

pub(in crate::exchange) struct World {
    /// Each map's file, with its corner in pixels.
    pub(super) maps: Vec<(PathBuf, [f64; 2])>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WorldFile {
    maps: Vec<Placed>,
    patterns: Vec<Pattern>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Placed {
    file_name: String,
    x: f64,
    y: f64,
}

/// Places each file of the world's folder by two numbers in its name.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Pattern {
    regexp: String,
    multiplier_x: Option<f64>,
    multiplier_y: Option<f64>,
    offset_x: f64,
    offset_y: f64,
}

impl World {
    pub(in crate::exchange) fn read(
        importer: &mut Importer<'_>,
        path: &Path,
    ) -> ImportResult<Self> {
        let file: WorldFile = serde_json::from_str(&importer.text(path)?)?;
        let mut maps: Vec<_> = file
            .maps
            .iter()
            .map(|map| (tidy(&beside(path, &map.file_name)), [map.x, map.y]))
            .collect();
        let neighbours = importer
            .sources
            .list(path.parent().unwrap_or(Path::new("")))
            .unwrap_or_default();
        for pattern in file.patterns.iter().take(100) {
            let expression = regex_lite::Regex::new(&pattern.regexp).map_err(|cause| {
                format!(
                    "the pattern {} cannot be read: {cause}",
                    crate::file::quoted(&pattern.regexp)
                )
            })?;
            let place = |file: &PathBuf| {
                let name = file.file_name()?.to_string_lossy();
                let found = expression.captures(&name)?;
                let number = |group: usize| found.get(group)?.as_str().parse::<f64>().ok();
                let x = number(1)? * pattern.multiplier_x.unwrap_or(1.0) + pattern.offset_x;
                Some((
                    tidy(file),
                    [
                        x,
                        number(2)? * pattern.multiplier_y.unwrap_or(1.0) + pattern.offset_y,
                    ],
                ))
            };
            maps.extend(neighbours.iter().filter_map(place));
        }
        if maps.is_empty() {
            return Err("the world has no maps".into());
        }
        Ok(Self { maps })
    }

    pub(in crate::exchange) fn files(&self) -> impl Iterator<Item = &Path> {
        self.maps.iter().map(|(path, _)| path.as_path())
    }
}
