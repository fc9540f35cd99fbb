//! Updating a map in place. What its file has changed since the last import is changed here too, and all else stays.
//! A map with no record takes all that the file has, and knows its actors by their names.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::actors::Converted;
use super::record::{Prints, Record, id_of, prints, value_print};
use super::{ImportedMap, Importer};
use crate::exchange::ImportResult;
use crate::property::{Properties, actor};
use crate::{
    ActorKey, Area, Cell, Edit, Grid, Layer, Map, Name, Position, Size, Subject, Surface, fold,
};

pub(super) struct Update {
    record: Option<Record>,
    /// The actors that no object has claimed yet. With a record they go by their sources, and else by their names without numbers.
    unclaimed: HashMap<String, Vec<ActorKey>>,
}

fn without_number(name: &str) -> String {
    let split = name
        .rsplit_once(' ')
        .filter(|(_, number)| number.parse::<u32>().is_ok());
    fold(split.map_or(name, |(stem, _)| stem)).into_owned()
}

impl Update {
    pub(super) fn claim(&mut self, source: &str, name: &str) -> Option<ActorKey> {
        let key = if self.record.is_some() {
            source.to_owned()
        } else {
            without_number(name)
        };
        self.unclaimed.get_mut(&key)?.pop()
    }
}

/// Changes `own` as the file has changed from `old` to `new`. Gives whether there are Rules that it could not change,
/// since they were written here.
fn follow(own: &mut Properties, old: Option<&Prints>, new: &Properties) -> bool {
    let was = |name: &str| old.and_then(|old| old.get(name)).copied();
    let mut keeps_rules = false;
    for (name, print) in prints(new)
        .into_iter()
        .filter(|(name, print)| was(name) != Some(*print))
    {
        let present = own.value(&name).map(value_print);
        if name == actor::RULES.name
            && present.is_some_and(|present| present != print && Some(present) != was(&name))
        {
            keeps_rules = true;
        } else if let Some(value) = new.value(&name) {
            own.set(&name, value.clone());
        }
    }
    for (name, print) in old.into_iter().flatten() {
        if new.value(name).is_none() && own.value(name).map(value_print) == Some(*print) {
            own.remove(name);
        }
    }
    keeps_rules
}

/// Follows the file's changes in one layer. `shift` takes a cell of the map to the same of the record.
fn follow_layer(
    map: &mut Map,
    imported: &ImportedMap,
    index: usize,
    record: Option<&Record>,
    shift: Position,
) {
    let new = &imported.map.layers()[index];
    let old = record.and_then(|record| record.layers.get(new.name().as_str()));
    let old_cells = record.and_then(|record| record.cells(new.name()));
    let has_changed = |at: &Position| {
        let print = imported.cell_print(new.cells().get(*at));
        match (&old_cells, record, old) {
            (Some(cells), ..) => cells.get(*at + shift) != print,
            // It is new in the file, and may have the name of one that was added here.
            (None, Some(_), None) => print != 0,
            _ => true,
        }
    };
    let area = imported.map.size().area();
    let known = map.layer_index(new.name());
    if known.is_none() && old.is_some() && !area.positions().any(|at| has_changed(&at)) {
        return;
    }
    let place = known.unwrap_or_else(|| {
        let below = index
            .checked_sub(1)
            .and_then(|below| map.layer_index(imported.map.layers()[below].name()));
        let place = below.map_or(0, |below| below + 1);
        map.layers
            .insert(place, Layer::new(new.name().clone(), map.size()));
        place
    });
    let mut cells = Grid::clone(map.layers[place].cells());
    let mut ours = HashMap::new();
    for at in area
        .positions()
        .filter(|at| known.is_none() || has_changed(at))
    {
        let theirs = new.cells().get(at);
        let cell = || {
            imported
                .map
                .tile(theirs)
                .map_or(Cell::EMPTY, |tile| map.cell_for(tile, theirs.flips()))
        };
        cells.set(at, *ours.entry(theirs).or_insert_with(cell));
    }
    map.layers[place].cells = Arc::new(cells);
    follow(
        &mut map.layers[place].properties,
        old.filter(|_| known.is_some()).map(|old| &old.properties),
        &new.properties,
    );
}

/// Empties what the file had on layers that it has no more, and removes those on which nothing else was painted.
fn clear_lost_layers(map: &mut Map, imported: &ImportedMap, record: &Record, shift: Position) {
    for name in record
        .layers
        .keys()
        .filter(|name| imported.map.layer_index(name).is_none())
    {
        let (Some(index), Some(old)) = (map.layer_index(name), record.cells(name)) else {
            continue;
        };
        let mut cells = Grid::new(map.size());
        for (at, cell) in map.layers[index]
            .cells()
            .filled_cells()
            .filter(|(at, _)| old.get(*at + shift) == 0)
        {
            cells.set(at, cell);
        }
        if cells.filled_cells().next().is_none() {
            map.layers.remove(index);
        } else {
            map.layers[index].cells = Arc::new(cells);
        }
    }
}

impl Importer<'_> {
    pub(super) fn begin_update(&mut self, map: &Name) {
        let record = Record::read(&self.before, map);
        let mut unclaimed = HashMap::<_, Vec<_>>::new();
        if let Some(record) = &record {
            self.remember_choices(&record.choices);
            let sources: HashMap<_, _> = record
                .actors
                .iter()
                .map(|(source, actor)| (&actor.id, source))
                .collect();
            for (key, own) in self.before.actors() {
                if let Some(source) = sources.get(&id_of(own)) {
                    unclaimed.insert(String::clone(source), vec![key]);
                }
            }
        } else {
            self.warn(format!("Nothing says what {map} was imported from, so its layers and actors take all that the file has under their names"));
            for (key, _) in self.before.actors_on(map).into_iter().rev() {
                let name = self.before.actor(key).map_or("", Properties::unique_name);
                unclaimed.entry(without_number(name)).or_default().push(key);
            }
        }
        self.actors
            .updates
            .insert(map.clone(), Update { record, unclaimed });
    }

    /// Gives the actors that are new, and so are still to be added.
    pub(super) fn update_map(
        &mut self,
        name: &Name,
        imported: &ImportedMap,
        actors: Vec<Converted>,
        new: &mut Record,
    ) -> ImportResult<Vec<Converted>> {
        let Some(Update { record, unclaimed }) = self.actors.updates.remove(name) else {
            return Ok(actors);
        };
        let record = record.as_ref();
        // Which of them were changed here is told before a resize moves them.
        if let Some(record) = record {
            self.remove_lost_actors(record, unclaimed)?;
        }
        let shift = record.map_or(Position::ZERO, |record| imported.origin - record.origin());
        let mut map = self.resized(name, imported.map.size(), record, shift)?;
        for index in 0..imported.map.layers().len() {
            follow_layer(&mut map, imported, index, record, shift);
        }
        if let Some(record) = record {
            clear_lost_layers(&mut map, imported, record, shift);
        }
        follow(
            &mut map.properties,
            record.map(|record| &record.properties),
            &imported.map.properties,
        );
        self.edit(|transaction| transaction.apply(Edit::Map(name.clone(), Some(Arc::new(map)))))?;

        let mut added = Vec::new();
        for Converted {
            own: given,
            imported,
        } in actors
        {
            let source = &imported.name.source;
            let old = record.and_then(|record| record.actors.get(source));
            let Some((key, mut own)) = imported
                .name
                .updates
                .and_then(|key| Some((key, self.content().actor(key)?.clone())))
            else {
                // One that was deleted here stays so.
                match old {
                    Some(old) => new.identify(source, old.id.clone()),
                    None => added.push(Converted {
                        own: given,
                        imported,
                    }),
                }
                continue;
            };
            new.identify(source, id_of(&own));
            if follow(&mut own, old.map(|old| &old.properties), &given) {
                self.warn(format!("The Rules of {} were changed both here and in the file, and stay as they are here", own.unique_name()));
            }
            if let (None, Some((_, at))) = (own.place(), given.place())
                && self.before.actor(key).and_then(Properties::place).is_some()
            {
                own.set_place(name, at);
            }
            self.edit(|transaction| {
                transaction.change_properties(&Subject::Actor(key), |known| *known = own)
            })?;
            if old.is_none_or(|old| old.properties != prints(&given)) {
                self.actors.arrived.push((key, imported));
            }
        }
        Ok(added)
    }

    fn resized(
        &mut self,
        name: &Name,
        mut size: Size,
        record: Option<&Record>,
        shift: Position,
    ) -> ImportResult<Map> {
        let present = self.edit(|transaction| Ok(transaction.map(name)?.size()))?;
        if record.is_some_and(|record| record.size() != present) {
            self.warn(format!("{name} was resized here, and the file's changes are counted from its top left corner"));
            size = size.area().union(present.area()).size;
        }
        self.edit(|transaction| {
            if Area::new(shift, size) != present.area() {
                transaction.resize_map(name, Area::new(shift, size))?;
            }
            transaction.map(name).cloned()
        })
    }

    /// Removes the actors whose objects are gone, unless they were changed here or something names them.
    fn remove_lost_actors(
        &mut self,
        record: &Record,
        unclaimed: HashMap<String, Vec<ActorKey>>,
    ) -> ImportResult<()> {
        let mut lost: Vec<_> = unclaimed
            .into_iter()
            .filter_map(|(source, keys)| Some((*keys.first()?, source)))
            .collect();
        if lost.is_empty() {
            return Ok(());
        }
        lost.sort();
        let before = self.before.clone();
        let references = before
            .records()
            .into_iter()
            .flat_map(|(_, own)| own.references());
        let named: HashSet<_> = references
            .map(|found| fold(&found.name).into_owned())
            .collect();
        for (key, source) in lost {
            let (Some(own), Some(old)) = (before.actor(key), record.actors.get(&source)) else {
                continue;
            };
            let is_by_import = |(name, print): (String, u32)| {
                old.properties.get(&name) == Some(&print)
                    || name == actor::PORTAL.name
                    || name.starts_with("Imported ")
            };
            if prints(own).into_iter().all(is_by_import)
                && !named.contains(&*fold(own.unique_name()))
            {
                self.edit(|transaction| transaction.remove_actor(key))?;
            } else {
                self.warn(format!(
                    "{} is gone from the file, and stays, since it was changed or is used here",
                    own.unique_name()
                ));
            }
        }
        Ok(())
    }
}
