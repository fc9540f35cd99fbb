//! What one side removed, while the other changed it or began to use it.

use std::cell::LazyCell;
use std::collections::HashMap;

use super::cells::layers_in;
use super::conflict::Merger;
use super::things::{self, Kind, is_untouched, restore};
use super::{BASE, MINE, Sides, THEIRS, edit};
use crate::property::Referent;
use crate::{Column, Content, Map, Subject, Surface, fold};

/// One thing that refers to another.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Reference {
    holder: String,
    name: String,
}

/// Counts the references in properties and abilities.
fn references(content: &Content) -> HashMap<(Reference, Referent), usize> {
    let mut counts = HashMap::new();
    let mut count = |subject: &Subject, referent, name: &str| {
        let reference = Reference {
            holder: content.describe(subject),
            name: fold(name).into_owned(),
        };
        *counts.entry((reference, referent)).or_default() += 1;
    };
    for (subject, record) in content.records() {
        for found in record.references() {
            count(&subject, found.referent, &found.name);
        }
    }
    for (index, row) in content.abilities().rows.iter().enumerate() {
        count(
            &Subject::Ability(index),
            Referent::Ability,
            row.cell(Column::Opens),
        );
        for frame in row.frames().frames() {
            count(&Subject::Ability(index), Referent::Image, frame);
        }
    }
    counts
}

/// The references that a side has and the base lacks, painted cells among them.
fn new_references(base: &Content, side: &Content) -> Vec<(Reference, Referent)> {
    let before = references(base);
    let mut found: Vec<_> = (references(side).into_iter())
        .filter(|(reference, count)| Some(count) > before.get(reference))
        .map(|(reference, _)| reference)
        .collect();
    for (name, map) in side
        .maps()
        .iter()
        .filter(|(name, map)| base.maps().get(name) != Some(map))
    {
        let mut legend = Map::clone(map);
        let old_layers = base
            .maps()
            .get(name)
            .map(|old| layers_in(&mut legend, old))
            .unwrap_or_default();
        let mut is_painted = vec![false; map.legend().len()];
        for layer in &map.layers {
            let old = old_layers.iter().find(|old| old.name == layer.name);
            for (at, cell) in layer.cells.filled_cells() {
                if let Some(flag) = cell
                    .legend_index()
                    .and_then(|index| is_painted.get_mut(index))
                {
                    *flag |= old
                        .is_none_or(|old| old.cells.get(at).legend_index() != cell.legend_index());
                }
            }
        }
        for (tile, _) in map
            .legend()
            .iter()
            .zip(is_painted)
            .filter(|(_, is_painted)| *is_painted)
        {
            let reference = Reference {
                holder: format!("the map {name}"),
                name: tile.clone(),
            };
            found.push((reference, Referent::Tile));
        }
    }
    found.sort_by(|a, b| a.0.cmp(&b.0));
    found
}

/// Something that names a picture or a font in a side, and did not in the base.
fn new_user(base: (&Content, &Subject), side: (&Content, &Subject)) -> Option<String> {
    let [before, after] = [base, side].map(|(content, asset)| {
        let uses = content.uses(asset).into_iter();
        Vec::from_iter(uses.map(|found| (content.describe(&found.subject), found.detail)))
    });
    let (holder, _) = after.into_iter().find(|found| !before.contains(found))?;
    Some(holder)
}

impl Merger<'_> {
    /// Leaves each such thing in both sides, or in neither.
    pub(super) fn settle_removals(&mut self, sides: &mut Sides<Content>) {
        let base = sides[BASE].clone();
        for (remover, keeper) in [(MINE, THEIRS), (THEIRS, MINE)] {
            for kind in Kind::IN_ORDER {
                let kept = sides[keeper].clone();
                let references = LazyCell::new(|| new_references(&base, &kept));
                let things = kind.in_each(sides);
                for (key, old) in &things[BASE] {
                    let Some(own) = things[keeper]
                        .get(key)
                        .filter(|_| !things[remover].contains_key(key))
                    else {
                        continue;
                    };
                    let objection = if !is_untouched((&base, old), (&kept, own)) {
                        "kept, and changed".to_owned()
                    } else if let Kind::Asset(_) = kind {
                        match new_user((&base, old), (&kept, own)) {
                            Some(holder) => format!("kept, and now used by {holder}"),
                            None => continue,
                        }
                    } else {
                        let target = kept.target(own).filter(|_| !references.is_empty());
                        let is_meant = |(found, referent): &&(Reference, Referent)| {
                            target
                                .as_ref()
                                .is_some_and(|target| target.matches(*referent, &found.name))
                        };
                        match references.iter().find(is_meant) {
                            Some((found, _)) => format!("kept, and now used by {}", found.holder),
                            None => continue,
                        }
                    };
                    let mut values = ["removed".to_owned(), objection];
                    values.rotate_left(remover - MINE);
                    if self.conflict(&things::about(&kept, own), values) == keeper {
                        restore(&mut sides[remover], &base, old);
                    } else if let Some(subject) = kind.things(&sides[keeper]).get(key) {
                        edit(&mut sides[keeper], |transaction| {
                            transaction.remove(subject)
                        });
                    }
                }
            }
        }
    }
}
