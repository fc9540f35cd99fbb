//! Warnings about palettes, stamps and patterns. Play reads none of them, so nothing here is an error.

use std::collections::BTreeSet;

use super::Checker;
use crate::file::brushes::Brush;
use crate::patterns::Makes;
use crate::property::{Referent, layer};
use crate::{Problem, Severity, Subject, same_name};

impl Checker<'_> {
    pub(super) fn check_brushes(&mut self) {
        let content = self.content;
        for (path, _) in content
            .kept_files()
            .filter(|(_, kept)| kept.problem.is_none())
        {
            let mut brush = match content.brush(path) {
                Some(Ok(brush)) => brush,
                Some(Err(problem)) => {
                    self.problems.push(Problem {
                        severity: Severity::Warning,
                        ..*problem
                    });
                    continue;
                }
                None => continue,
            };
            let mut missing = BTreeSet::new();
            brush.visit_references(&mut |referent, name| {
                if referent == Referent::Tile && content.tile_name(name).is_none() {
                    missing.insert(format!("the tile {name}"));
                }
            });
            if let Brush::Patterns(sets, _) = &brush {
                for rule in sets.iter().flat_map(|set| &set.rules) {
                    if let Makes::Terrain(name) = &rule.makes
                        && content.terrain(name).is_none()
                    {
                        missing.insert(format!("the terrain {name}"));
                    }
                }
            }
            if let Some(first) = missing.first() {
                let more = if missing.len() > 1 {
                    format!(", and {} more", missing.len() - 1)
                } else {
                    String::new()
                };
                self.problems.push(Problem::warning(
                    Subject::File(path.clone()),
                    format!("it names what the game lacks: {first}{more}"),
                ));
            }
        }

        let Ok(sets) = content.pattern_sets() else {
            return;
        };
        for (name, map) in content.maps().iter() {
            for (index, own) in map.layers().iter().enumerate() {
                if let Some(set) = own
                    .properties
                    .own(&layer::PATTERNS)
                    .filter(|name| !sets.iter().any(|set| same_name(&set.name, name)))
                {
                    let message =
                        format!("Patterns names \"{set}\", and there is no such pattern set");
                    self.report(
                        Problem::warning,
                        &Subject::Layer(name.clone(), index),
                        layer::PATTERNS.name,
                        message,
                    );
                }
            }
        }
    }
}
