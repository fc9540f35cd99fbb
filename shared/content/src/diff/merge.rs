//! Two people's changes to one game, put together: by cell, by pixel, by property and by ability.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::model::Actors;
use crate::property::actor;
use crate::{
    AbilityTable, ActorKey, Conditions, Content, Image, Map, NameMap, Properties, Surface, fold,
};

/// The base, mine and theirs.
type Sides<T> = [T; 3];

/// Puts two people's changes to `base` together. Gives `None` if both changed one and the same thing, or if a file of
/// either cannot be read.
pub fn merge(base: &Content, mine: &Content, theirs: &Content) -> Option<Content> {
    let sides = [base, mine, theirs];
    let kept = keyed(
        sides.map(|game| {
            game.kept
                .iter()
                .map(|(path, kept)| (path.clone(), kept))
                .collect()
        }),
        |_| None,
    )?;
    let is_newly_broken = |(path, kept): &(_, crate::Kept)| {
        kept.problem.is_some() && base.kept.get(path) != Some(kept)
    };
    if kept.iter().any(is_newly_broken) {
        return None;
    }
    Some(Content {
        settings: shared(sides.map(|game| &game.settings), properties)?,
        conditions: shared(sides.map(|game| &game.conditions), conditions)?,
        images: shared(sides.map(|game| &game.images), |sides| named(sides, pixels))?,
        tiles: shared(sides.map(|game| &game.tiles), |sides| {
            named(sides, properties)
        })?,
        maps: shared(sides.map(|game| &game.maps), |sides| named(sides, map))?,
        actors: shared(sides.map(|game| &game.actors), actors)?,
        abilities: shared(sides.map(|game| &game.abilities), abilities)?,
        kept: Arc::new(kept.into_iter().collect()),
    })
}

/// The side that changed, if no more than one did.
fn pick<T: PartialEq>([base, mine, theirs]: Sides<T>) -> Option<T> {
    if base == mine || mine == theirs {
        Some(theirs)
    } else {
        (base == theirs).then_some(mine)
    }
}

fn shared<T: PartialEq>(
    sides: Sides<&Arc<T>>,
    inside: impl Fn(Sides<&T>) -> Option<T>,
) -> Option<Arc<T>> {
    pick(sides)
        .cloned()
        .or_else(|| inside(sides.map(AsRef::as_ref)).map(Arc::new))
}

/// Merges lists by key, in the order of theirs, followed by what only mine has. Two things under one key cannot be told
/// apart, so they make it fail.
fn keyed<K: Ord + Clone, T: Clone + PartialEq>(
    sides: Sides<Vec<(K, &T)>>,
    inside: impl Fn(Sides<&T>) -> Option<T>,
) -> Option<Vec<(K, T)>> {
    let by_key = sides
        .each_ref()
        .map(|side| side.iter().cloned().collect::<BTreeMap<_, _>>());
    if (0..3).any(|side| by_key[side].len() != sides[side].len()) {
        return None;
    }
    let mut merged = Vec::new();
    let mut seen = BTreeSet::new();
    for (key, _) in sides[2]
        .iter()
        .chain(&sides[1])
        .filter(|(key, _)| seen.insert(key))
    {
        let [base, mine, theirs] = by_key.each_ref().map(|side| side.get(key).copied());
        let value = match pick([base, mine, theirs]) {
            Some(value) => value.cloned(),
            None => Some(inside([base?, mine?, theirs?])?),
        };
        if let Some(value) = value {
            merged.push((key.clone(), value));
        }
    }
    Some(merged)
}

fn named<T: PartialEq>(
    sides: Sides<&NameMap<Arc<T>>>,
    inside: impl Fn(Sides<&T>) -> Option<T>,
) -> Option<NameMap<Arc<T>>> {
    let entries = sides.map(|side| {
        side.iter()
            .map(|(name, value)| (name.clone(), value))
            .collect()
    });
    let mut merged = NameMap::default();
    for (name, value) in keyed(entries, |sides| shared(sides, &inside))? {
        let (_, replaced) = merged.swap(name, Some(value));
        if replaced.is_some() {
            return None;
        }
    }
    Some(merged)
}

fn properties(sides: Sides<&Properties>) -> Option<Properties> {
    let mut merged = Properties::new(sides[0].table());
    for (name, value) in keyed(sides.map(|side| side.iter().collect()), |_| None)? {
        merged.set(name, value);
    }
    Some(merged)
}

fn conditions(sides: Sides<&Conditions>) -> Option<Conditions> {
    Some(Conditions {
        groups: (0..sides[0].groups.len())
            .map(|group| properties(sides.map(|side| &side.groups[group])))
            .collect::<Option<_>>()?,
        types: keyed(
            sides.map(|side| {
                side.types
                    .iter()
                    .map(|(name, own)| (name.clone(), own))
                    .collect()
            }),
            properties,
        )?,
        unknown: pick(sides.map(|side| &side.unknown))?.clone(),
    })
}

fn actors(sides: Sides<&Actors>) -> Option<Actors> {
    let id = |own: &Properties| {
        fold(
            &own.own(&actor::ID)
                .unwrap_or_else(|| own.unique_name().to_owned()),
        )
        .into_owned()
    };
    let merged = keyed(
        sides.map(|side| side.by_key.values().map(|own| (id(own), own)).collect()),
        |sides| shared(sides, properties),
    )?;
    Some(Actors {
        granters: Default::default(),
        next_key: merged.len() as u32,
        by_key: (0..)
            .map(ActorKey)
            .zip(merged.into_iter().map(|(_, own)| own))
            .collect(),
    })
}

fn abilities(sides: Sides<&AbilityTable>) -> Option<AbilityTable> {
    if sides
        .iter()
        .any(|side| side.further_columns != sides[0].further_columns)
    {
        return None;
    }
    let rows = keyed(
        sides.map(|side| {
            side.rows
                .iter()
                .map(|row| (fold(row.name()), row))
                .collect()
        }),
        |_| None,
    )?;
    Some(AbilityTable {
        rows: rows.into_iter().map(|(_, row)| row).collect(),
        further_columns: sides[0].further_columns.clone(),
    })
}

fn pixels(sides: Sides<&Image>) -> Option<Image> {
    if sides.iter().any(|side| side.size() != sides[0].size()) {
        return None;
    }
    let mut merged = sides[2].clone();
    for at in merged.size().area().positions() {
        merged.set(at, pick(sides.map(|side| side.get(at)))?);
    }
    Some(merged)
}

/// Merges a map, provided that all three sides have the same size and the same layers.
fn map(sides: Sides<&Map>) -> Option<Map> {
    let is_alike = |side: &&Map| {
        side.size == sides[0].size
            && side
                .layers
                .iter()
                .map(|layer| &layer.name)
                .eq(sides[0].layers.iter().map(|layer| &layer.name))
    };
    if !sides.iter().all(is_alike) {
        return None;
    }
    let mut merged = sides[2].clone();
    merged.properties = properties(sides.map(|side| &side.properties))?;
    for index in 0..merged.layers.len() {
        merged.layers[index].properties =
            properties(sides.map(|side| &side.layers[index].properties))?;
        for at in merged.size.area().positions() {
            let cells = sides.map(|side| {
                let cell = side.layers[index].cells.get(at);
                side.tile(cell).map(|tile| (tile, cell.flips()))
            });
            let chosen = pick(cells)?;
            if chosen != cells[2] {
                let cell = chosen
                    .map(|(tile, flips)| merged.cell_for(tile, flips))
                    .unwrap_or_default();
                Arc::make_mut(&mut merged.layers[index].cells).set(at, cell);
            }
        }
    }
    Some(merged)
}
