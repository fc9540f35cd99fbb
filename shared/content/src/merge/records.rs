//! Merging whatever has properties or columns: actors, tiles, conditions and abilities.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::Value as Json;

use super::conflict::{About, Merger, json_in_words};
use super::things::{actor_id, actor_place};
use super::{BASE, MINE, Sides, THEIRS, pick};
use crate::diff::Topic;
use crate::model::Actors;
use crate::property::{actor, tile};
use crate::{
    Ability, AbilityTable, ActorKey, Animation, Column, Conditions, Name, NameMap, Properties,
    Stack, Value, fold, limits,
};

/// Gives each item the key of its name.
fn by_name<T: Clone>(items: &[T], name: impl Fn(&T) -> &str) -> Vec<(String, T)> {
    let entry = |item: &T| (fold(name(item)).into_owned(), item.clone());
    items.iter().map(entry).collect()
}

fn value_in_words(value: &Value) -> String {
    json_in_words(&value.to_json())
}

/// Each side's list, if every side that sets the property has a list of this kind.
fn lists<'v, T>(
    sides: Sides<Option<&'v Value>>,
    list: impl Fn(&'v Value) -> Option<&'v Vec<T>>,
) -> Option<Sides<&'v [T]>> {
    let [base, mine, theirs] =
        sides.map(|side| side.map_or(Some(&[][..]), |value| list(value).map(Vec::as_slice)));
    Some([base?, mine?, theirs?])
}

impl Merger<'_> {
    pub(super) fn properties(&mut self, about: &About, sides: Sides<&Properties>) -> Properties {
        let entries = sides.map(|side| {
            let entry =
                |(name, value): (&str, &Value)| (name.to_owned(), (name.to_owned(), value.clone()));
            side.iter().map(entry).collect()
        });
        let values = self.set(entries, |merger, sides| {
            let (name, _) = sides.into_iter().flatten().next()?;
            let values = sides.map(|side| side.map(|(_, value)| value));
            Some((name.clone(), merger.value(about, name, values)?))
        });
        let mut merged = Properties::new(sides[THEIRS].table());
        merged.take_format(sides[MINE].format().min(sides[THEIRS].format()));
        for (name, value) in values {
            merged.set(&name, value);
        }
        merged
    }

    /// Merges one property that both sides changed.
    fn value(&mut self, owner: &About, name: &str, sides: Sides<Option<&Value>>) -> Option<Value> {
        let about = &owner.part(name);
        if let Some(names) = lists(sides, |value| match value {
            Value::Names(names) => Some(names),
            _ => None,
        }) {
            let entries = names.map(|side| by_name(side, String::as_str));
            let names = self.list(about, entries, |merger, sides| {
                merger.whole(about, sides, String::clone)
            });
            return Some(Value::Names(names));
        }
        if let Some(states) = lists(sides, |value| match value {
            Value::Animations(states) => Some(states),
            _ => None,
        }) {
            let entries = states.map(|side| by_name(side, |(state, _)| state));
            return Some(Value::Animations(self.set(entries, |merger, sides| {
                let (state, _) = sides.into_iter().flatten().next()?;
                merger.whole(&about.part(state), sides, |(_, frames)| {
                    frames.frames().join(", ")
                })
            })));
        }
        if let Some(stacks) = lists(sides, |value| match value {
            Value::Inventory(stacks) => Some(stacks),
            _ => None,
        }) {
            let entries = stacks.map(|side| by_name(side, |stack| &stack.name));
            let stacks = self.list(about, entries, |merger, sides| {
                let about = about.part(&sides.into_iter().flatten().next()?.name);
                merger.whole(&about, sides, |stack: &Stack| stack.amount.to_string())
            });
            if stacks.len() <= limits::INVENTORY_SLOTS {
                return Some(Value::Inventory(stacks));
            }
        }
        if sides
            .iter()
            .flatten()
            .all(|value| matches!(value, Value::Raw(_)))
        {
            let json = sides.map(|side| side.map(Value::to_json));
            let (about, noun) = if name == actor::RULES.name {
                (owner, "rule")
            } else {
                (about, "entry")
            };
            return self
                .json(about, noun, json.each_ref().map(Option::as_ref))
                .map(Value::Raw);
        }
        self.whole(about, sides, value_in_words)
    }

    /// Merges things that are kept by name. `both` merges one that both sides changed.
    pub(super) fn named<T: PartialEq>(
        &mut self,
        sides: Sides<&NameMap<Arc<T>>>,
        mut both: impl FnMut(&mut Self, &Name, Sides<Option<&Arc<T>>>) -> Option<Arc<T>>,
    ) -> NameMap<Arc<T>> {
        let entries = sides.map(|side| {
            let entry = |(name, thing): (&Name, &Arc<T>)| {
                (fold(name).into_owned(), (name.clone(), thing.clone()))
            };
            side.iter().map(entry).collect()
        });
        let mut merged = NameMap::default();
        for (name, thing) in self.set(entries, |merger, sides| {
            let names = sides.map(|side| side.map(|(name, _)| name));
            let name = pick(names).flatten().or(names[THEIRS]).or(names[MINE])?;
            let things = sides.map(|side| side.map(|(_, thing)| thing));
            let thing = match pick(things) {
                Some(thing) => thing.cloned(),
                None => both(merger, name, things),
            };
            Some((name.clone(), thing?))
        }) {
            merged.swap(name, Some(thing));
        }
        merged
    }

    pub(super) fn tiles(
        &mut self,
        sides: Sides<&NameMap<Arc<Properties>>>,
    ) -> NameMap<Arc<Properties>> {
        // An image with no entry is a tile that sets nothing.
        let unset = Properties::new(tile::ALL);
        self.named(sides, |merger, name, sides| {
            let sides = sides.map(|side| side.map_or(&unset, AsRef::as_ref));
            let merged = merger.properties(&About::new(Topic::Tile, name), sides);
            (!merged.is_empty()).then(|| merged.into())
        })
    }

    pub(super) fn conditions(&mut self, sides: Sides<&Conditions>) -> Conditions {
        let mut groups = Vec::new();
        for (index, (name, _)) in sides[THEIRS].groups().enumerate() {
            let about = About::new(Topic::Conditions, name);
            groups.push(self.properties(&about, sides.map(|side| &side.groups[index])));
        }
        let unset = Properties::new(actor::ALL);
        let entries = sides.map(|side| by_name(&side.types, |(name, _)| name));
        let types = self.set(entries, |merger, sides| {
            let (name, _) = sides.into_iter().flatten().next_back()?;
            let sides = sides.map(|side| side.map_or(&unset, |(_, own)| own));
            Some((
                name.clone(),
                merger.properties(&About::new(Topic::Type, name), sides),
            ))
        });
        let unknown = sides.map(|side| Json::Object(side.unknown.clone()));
        let about = About::new(Topic::Conditions, "Other");
        let unknown = self.json(&about, "entry", unknown.each_ref().map(Some));
        Conditions {
            groups,
            types,
            unknown: unknown
                .and_then(|json| json.as_object().cloned())
                .unwrap_or_default(),
        }
    }

    pub(super) fn actors(&mut self, sides: Sides<&Actors>) -> Actors {
        let entries = sides.map(|side| {
            let actors = side.by_key.values();
            actors.map(|own| (actor_id(own), own.clone())).collect()
        });
        let unset = Arc::new(Properties::new(actor::ALL));
        let list = About::new(Topic::File, "actor.json");
        let merged = self.list(&list, entries, |merger, sides| {
            let mut about = About::new(
                Topic::Actor,
                sides.into_iter().flatten().next_back()?.unique_name(),
            );
            about.places = [MINE, THEIRS].map(|side| actor_place(sides[side]?));
            let [base, Some(mine), Some(theirs)] = sides else {
                return merger.whole(&about, sides, |_| "changed".to_owned());
            };
            // With no Id, two new actors may have nothing in common but their name.
            if base.is_none() && mine.own(&actor::ID).is_none() {
                return merger.whole(&about, sides, |own| json_in_words(&own.to_json().into()));
            }
            Some(
                merger
                    .actor(&about, [base.unwrap_or(&unset), mine, theirs])
                    .into(),
            )
        });
        Actors {
            granters: Default::default(),
            words: Default::default(),
            next_key: merged.len() as u32,
            by_key: (0..).map(ActorKey).zip(merged).collect(),
        }
    }

    /// An actor's place is one thing, or a step right and a step down would put it where neither side did.
    fn actor(&mut self, about: &About, sides: Sides<&Properties>) -> Properties {
        let places = sides.map(Properties::place);
        if pick(places).is_some() {
            return self.properties(about, sides);
        }
        let words = |side: usize| {
            places[side].map_or("on no map".to_owned(), |(map, at)| {
                format!("at {at} on {map}")
            })
        };
        let winner = self.conflict(&about.part("place"), [MINE, THEIRS].map(words));
        let placed = sides.map(|side| match places[winner] {
            Some((map, at)) => {
                let mut own = side.clone();
                own.set_place(map, at);
                own
            }
            None => side.clone().without_place(),
        });
        self.properties(about, placed.each_ref())
    }

    pub(super) fn abilities(&mut self, sides: Sides<&AbilityTable>) -> AbilityTable {
        let table = About::new(Topic::File, "abilities.csv");
        let headers = sides.map(|side| by_name(&side.further_columns, String::as_str));
        let mut further_columns = self.set(headers, |merger, sides| {
            merger.whole(&table, sides, String::clone)
        });
        // A column that one side dropped stays if the other wrote in it, and each such cell is then merged.
        for header in &sides[BASE].further_columns {
            let is_kept = further_columns
                .iter()
                .any(|kept| crate::same_name(kept, header));
            if !is_kept
                && [MINE, THEIRS].iter().any(|side| {
                    !cells_of(sides[*side], header).is_subset(&cells_of(sides[BASE], header))
                })
            {
                further_columns.push(header.clone());
            }
        }
        let entries =
            sides.map(|side| by_name(&with_columns(side, &further_columns), |row| row.name()));

        let rows = self.list(&table, entries, |merger, sides| {
            let about = About::new(
                Topic::Ability,
                sides.into_iter().flatten().next_back()?.name(),
            );
            let [Some(base), Some(mine), Some(theirs)] = sides else {
                return merger.whole(&about, sides, |row| row_in_words(row));
            };
            let sides = [base, mine, theirs].map(AsRef::as_ref);
            Some(merger.ability(&about, sides, &further_columns).into())
        });
        AbilityTable {
            rows,
            further_columns,
        }
    }

    fn ability(
        &mut self,
        about: &About,
        sides: Sides<&Ability>,
        further_columns: &[String],
    ) -> Ability {
        let mut merged = sides[THEIRS].clone();
        for column in Column::ALL {
            let cells = sides.map(|side| side.cell(column));
            if column != Column::BattleStats || pick(cells).is_some() {
                merged.put_cell(column, self.cell(&about.part(column.header()), cells));
                continue;
            }
            let mut keys: Vec<_> = sides
                .iter()
                .flat_map(|side| side.stats())
                .map(|token| token.key.to_lowercase())
                .collect();
            keys.sort();
            keys.dedup();
            // The sprite token follows from the frames.
            for key in keys.iter().filter(|key| *key != "sprite") {
                let tokens = sides.map(|side| side.stat(key));
                let token = self.whole(
                    &about.part(key),
                    tokens.each_ref().map(Option::as_ref),
                    String::clone,
                );
                if token != tokens[THEIRS] {
                    merged.set_stat(key, token.as_deref());
                }
            }
        }
        let frames = sides.map(|side| Some(side.frames()));
        let frames = self.whole(&about.part("Frames"), frames, |frames: &Animation| {
            frames.frames().join(", ")
        });
        if let Some(frames) = frames.filter(|frames| frames != merged.frames()) {
            merged.set_frames(frames);
        }
        for (index, header) in further_columns.iter().enumerate() {
            let cell = self.cell(
                &about.part(header),
                sides.map(|side| side.further_cell(index)),
            );
            merged.set_further_cell(index, &cell);
        }
        merged
    }

    fn cell(&mut self, about: &About, cells: Sides<&str>) -> String {
        let words = |cell: &&str| if cell.is_empty() { "empty" } else { cell }.to_owned();
        let cell = self.whole(about, cells.each_ref().map(Some), words);
        cell.unwrap_or_default().to_owned()
    }
}

/// The table's rows, with their further cells under these headers.
fn with_columns(table: &AbilityTable, headers: &[String]) -> Vec<Arc<Ability>> {
    if table.further_columns == headers {
        return table.rows.clone();
    }
    let rearranged = |row: &Arc<Ability>| {
        let mut new = Ability::clone(row);
        new.further_cells.clear();
        for (index, header) in headers.iter().enumerate() {
            let old = table
                .further_columns
                .iter()
                .position(|own| crate::same_name(own, header));
            new.set_further_cell(index, old.map_or("", |old| row.further_cell(old)));
        }
        Arc::new(new)
    };
    table.rows.iter().map(rearranged).collect()
}

fn row_in_words(row: &Ability) -> String {
    let cells = Column::ALL.into_iter().map(|column| row.cell(column));
    cells
        .filter(|cell| !cell.is_empty())
        .collect::<Vec<_>>()
        .join(", ")
}

/// The filled cells of a further column, each with the name of its row.
fn cells_of<'t>(table: &'t AbilityTable, header: &str) -> BTreeSet<(&'t str, &'t str)> {
    let index = table
        .further_columns
        .iter()
        .position(|own| crate::same_name(own, header));
    let cells = table
        .rows
        .iter()
        .filter_map(|row| Some((row.name(), row.further_cell(index?))));
    cells.filter(|(_, cell)| !cell.is_empty()).collect()
}
