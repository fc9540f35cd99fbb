//! Updating a map in place. What its file has changed since the last import is changed here too, and all else stays.
//! A map with no record takes all that the file has, and knows its actors by their names.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use super::actors::Converted;
use super::layer_update::LayerUpdate;
use super::record::{Prints, Record, id_of, prints, value_print};
use super::{ImportedMap, Importer};
use crate::exchange::ImportResult;
use crate::property::{Properties, actor};
use crate::{ActorKey, Area, Edit, Map, Name, Position, Size, Subject, fold};

pub(super) struct Update {
    record: Option<Rc<Record>>,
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
pub(super) fn follow(own: &mut Properties, old: Option<&Prints>, new: &Properties) -> bool {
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

/// `old` as it would be with today's origin, in so far as `given` is still in the same place of the file.
fn shifted(old: &Prints, given: &Properties, shift: Position) -> Prints {
    let (mut as_before, mut old) = (given.clone(), old.clone());
    if let Some((map, at)) = given.place() {
        as_before.move_with_path(map, at + shift, |point| point + shift);
    }
    let as_before = prints(&as_before);
    for name in [actor::X.name, actor::Y.name, actor::PATH.name] {
        match given.value(name) {
            Some(value) if old.get(name) == as_before.get(name) => {
                old.insert(name.to_owned(), value_print(value))
            }
            Some(_) => old.remove(name),
            None => None,
        };
    }
    old
}

impl Importer<'_> {
    pub(super) fn begin_update(&mut self, map: &Name, folder: &str) -> ImportResult<()> {
        let record = match self.maps.records.get(map) {
            Some(record) => Some(record.clone()),
            None => Record::read(&self.before, map)?.map(Rc::new),
        };
        let mut unclaimed = HashMap::<_, Vec<_>>::new();
        if let Some(record) = &record {
            self.remember_choices(&record.choices);
            if ![folder, ""].contains(&record.folder()) && !folder.is_empty() {
                self.warn_of(
                    &format!(
                        "What came from {} is updated from {folder}",
                        record.folder()
                    ),
                    map,
                );
            }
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
        Ok(())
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
        let record = record.as_deref();
        new.corner = record.and_then(|record| record.corner);
        // Which of them were changed here is told before a resize moves them.
        if let Some(record) = record {
            self.remove_lost_actors(record, unclaimed)?;
        }
        let shift = record.map_or(Position::ZERO, |record| imported.origin - record.origin());
        let mut map = self.resized(name, imported.map.size(), record, shift)?;
        let layers = LayerUpdate {
            content: self.content(),
            imported,
            record,
            shift,
        };
        for layer in layers.apply(&mut map, new) {
            self.warn_of("Layers that are gone from the file are removed", &layer);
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
            let old = old.map(|old| shifted(&old.properties, &given, shift));
            if follow(&mut own, old.as_ref(), &given) {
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
            if old.is_none_or(|old| old != prints(&given)) {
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
        let kept = Area::new(shift, size);
        if kept.intersection(present.area()) != present.area() {
            self.warn_of(
                "What lay outside a map that the file has made smaller is cut off",
                name,
            );
        }
        for (key, _) in self
            .content()
            .actors_on(name)
            .into_iter()
            .filter(|(_, at)| !kept.contains(*at))
        {
            let actor = self.content().describe(&Subject::Actor(key));
            self.warn_of(
                "Actors that stood there are on no map, unless the file places them",
                &actor,
            );
        }
        self.edit(|transaction| {
            if kept != present.area() {
                transaction.resize_map(name, kept)?;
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
        let linked = self.with_unchanged_portals(lost.iter().map(|(key, _)| *key));
        for (key, source) in lost {
            let (Some(own), Some(old)) = (before.actor(key), record.actors.get(&source)) else {
                continue;
            };
            let is_by_import = |(name, print): (String, u32)| {
                old.properties.get(&name) == Some(&print)
                    || name == actor::PORTAL.name && linked.contains(&key)
                    || name.starts_with("Imported ")
            };
            if prints(own).into_iter().all(is_by_import)
                && !named.contains(&*fold(own.unique_name()))
            {
                self.edit(|transaction| transaction.remove_actor(key))?;
                self.warn_of(
                    "Actors that are gone from the file are removed",
                    own.unique_name(),
                );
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
