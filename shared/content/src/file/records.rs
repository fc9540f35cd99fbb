//! The JSON files that hold properties: `game.json`, `conditions.json`, `tiles.json` and `actor.json`.

use std::sync::Arc;

use serde_json::Value as Json;

use super::json::{self, Reading, Step, repeated_key, take_key};
use super::{Fault, Notes, quoted};
use crate::model::{Actors, JsonObject, image_stem};
use crate::property::{self, Properties, Property};
use crate::{ActorKey, Conditions, Format, Name, NameMap, Problem, Subject, limits, same_name};

/// Reads the `object` that stands at `path`.
pub(super) fn properties(
    reading: &mut Reading<'_, '_>,
    path: &[Step<'_>],
    object: JsonObject,
    table: &'static [Property],
    subject: Subject,
) -> Result<Properties, Fault> {
    let format = reading.notes.format;
    let rounded = |name: &str, message| {
        reading
            .notes
            .warnings
            .push(Problem::warning(subject.clone(), message).in_property(name))
    };
    Properties::from_json(table, format, object, rounded)
        .map_err(|key| reading.fault(&[path, &[Step::Key(&key)]].concat(), repeated_key(&key)))
}

pub(super) fn read_settings(bytes: &[u8], notes: &mut Notes) -> Result<Properties, Fault> {
    json::read(bytes, notes, |reading, json| {
        let object = reading.object(&[], json, "the game's settings")?;
        let mut read = |format| {
            reading.notes.format = format;
            reading.notes.warnings.clear();
            properties(
                reading,
                &[],
                object.clone(),
                property::game::ALL,
                Subject::Settings,
            )
        };
        // It says itself which format it is in.
        let format = Format::of(&read(Format::One)?);
        read(format)
    })
}

pub(super) fn read_conditions(bytes: &[u8], notes: &mut Notes) -> Result<Conditions, Fault> {
    json::read(bytes, notes, |reading, json| {
        let mut object = reading.object(&[], json, "the conditions")?;
        let mut conditions = Conditions::default();
        for group in &mut conditions.groups {
            let table = group.table();
            let name = group.table()[0].group;
            // In format 1, a group that it lacks is a key like any other that is unknown.
            if table.iter().all(|row| row.format() > reading.notes.format) {
                continue;
            }
            if let Some(json) = take_key(&mut object, name) {
                // The game's rules are a group of one property, written without the group round it.
                let values = if name == property::actor::RULES.group {
                    JsonObject::from_iter([(name.to_owned(), json)])
                } else {
                    reading.object(&[Step::Key(name)], json, name)?
                };
                *group = properties(
                    reading,
                    &[Step::Key(name)],
                    values,
                    table,
                    Subject::Conditions(name.to_owned()),
                )?;
            }
        }
        let types = take_key(&mut object, "Types").unwrap_or_else(|| JsonObject::new().into());
        for (name, json) in reading.object(&[Step::Key("Types")], types, "Types")? {
            let path = [Step::Key("Types"), Step::Key(&name)];
            if conditions
                .types
                .iter()
                .any(|(known, _)| same_name(known, &name))
            {
                return Err(reading.fault(&path, repeated_key(&name)));
            }
            let values = reading.object(&path, json, "a Type")?;
            let values = properties(
                reading,
                &path,
                values,
                property::actor::ALL,
                Subject::Type(name.clone()),
            )?;
            conditions.types.push((name, values));
        }
        conditions.unknown = object;
        Ok(conditions)
    })
}

pub(super) fn conditions_to_json(conditions: &Conditions) -> Json {
    let groups = conditions.groups().filter(|(_, values)| !values.is_empty());
    let mut object: JsonObject = groups
        .map(|(name, values)| (name.to_owned(), values.to_json().into()))
        .collect();
    unwrap_rules(&mut object);
    if !conditions.types.is_empty() {
        object.insert(
            "Types".to_owned(),
            conditions
                .types
                .iter()
                .map(|(name, values)| (name.clone(), values.to_json()))
                .collect(),
        );
    }
    object.extend(conditions.unknown.clone());
    object.into()
}

/// Puts the game's rules where `conditions.json` has them.
fn unwrap_rules(groups: &mut JsonObject) {
    if let Some(group) = groups.get_mut(property::actor::RULES.group) {
        *group = group[property::actor::RULES.name].take();
    }
}

pub(super) fn read_tiles(
    bytes: &[u8],
    notes: &mut Notes,
) -> Result<NameMap<Arc<Properties>>, Fault> {
    json::read(bytes, notes, |reading, json| {
        let mut tiles = NameMap::default();
        for (key, json) in reading.object(&[], json, "the tiles")? {
            let path = [Step::Key(&key)];
            let name = Name::new(image_stem(&key)).map_err(|cause| {
                reading.fault(&path, format!("the tile {}: {cause}", quoted(&key)))
            })?;
            let values = reading.object(&path, json, "a tile")?;
            let values = properties(
                reading,
                &path,
                values,
                property::tile::ALL,
                Subject::Tile(name.clone()),
            )?;
            if tiles.swap(name, Some(Arc::new(values))).1.is_some() {
                return Err(reading.fault(&path, repeated_key(&key)));
            }
        }
        Ok(tiles)
    })
}

pub(super) fn tiles_to_json(tiles: &NameMap<Arc<Properties>>) -> Json {
    tiles
        .iter()
        .map(|(name, values)| (name.to_string(), values.to_json()))
        .collect()
}

/// A quick way through a file of strict JSON that can be read. `None` leaves any other to the full reader.
fn faultless_actors(bytes: &[u8], notes: &mut Notes) -> Option<Actors> {
    let list = json::strict_entries(bytes).filter(|list| list.len() <= limits::ACTORS)?;
    let mut actors = Actors {
        next_key: list.len() as u32,
        ..Actors::default()
    };
    let mut warnings = Vec::new();
    for (key, json) in (0..).map(ActorKey).zip(list) {
        let Json::Object(values) = json? else {
            return None;
        };
        let rounded = |name: &str, message| {
            warnings.push(Problem::warning(Subject::Actor(key), message).in_property(name))
        };
        let own =
            Properties::from_json(property::actor::ALL, notes.format, values, rounded).ok()?;
        actors.by_key.insert(key, Arc::new(own));
    }
    notes.warnings.append(&mut warnings);
    Some(actors)
}

pub(super) fn read_actors(bytes: &[u8], notes: &mut Notes) -> Result<Actors, Fault> {
    if let Some(actors) = faultless_actors(bytes, notes) {
        return Ok(actors);
    }
    json::read(bytes, notes, |reading, json| {
        let list = reading.list(&[], json, "the actors")?;
        if list.len() > limits::ACTORS {
            return Err(reading.fault(
                &[Step::Index(limits::ACTORS)],
                format!("a game has {} actors at most", limits::ACTORS),
            ));
        }
        let mut actors = Actors {
            next_key: list.len() as u32,
            ..Actors::default()
        };
        for (index, json) in list.into_iter().enumerate() {
            let key = ActorKey(index as u32);
            let path = [Step::Index(index)];
            let values = reading.object(&path, json, "an actor")?;
            actors.by_key.insert(
                key,
                Arc::new(properties(
                    reading,
                    &path,
                    values,
                    property::actor::ALL,
                    Subject::Actor(key),
                )?),
            );
        }
        Ok(actors)
    })
}

pub(super) fn actors_to_json(actors: &Actors) -> Json {
    actors
        .by_key
        .values()
        .map(|actor| actor.to_json())
        .collect()
}
