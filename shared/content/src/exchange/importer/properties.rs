//! Other programs' properties as ours.

use serde_json::Value as Json;

use super::Importer;
use crate::exchange::ImportResult;
use crate::model::JsonObject;
use crate::name::same_key;
use crate::property::{self, Kind, Properties, Property, actor, layer};
use crate::{GamePath, Value};

/// The most bytes that the properties of all actors and tiles of one import may have. A small file can give one long
/// value to many.
pub(in crate::exchange) const PROPERTY_BYTES: usize = 1 << 25;
/// These switches of format 2 take effect in any game, and raise it. Its other names, such as `World`, are too common for that.
const RAISING: [&str; 4] = [
    layer::BLOCKING.row().name,
    layer::PASSABLE.row().name,
    layer::EDITOR_ONLY.row().name,
    actor::KEEP_OFFSET.row().name,
];

impl Importer<'_> {
    /// Converts another program's properties. One that has a name of ours becomes ours. If its value does not suit, or
    /// the name is `reserved`, it is renamed.
    pub(in crate::exchange) fn properties(
        &mut self,
        table: &'static [Property],
        given: &JsonObject,
        reserved: &[&str],
    ) -> Properties {
        let mut properties = Properties::new(table);
        properties.take_format(self.before.format());
        for (key, json) in given {
            let read = |json: &Json| {
                let row = properties.row(key)?;
                match row.shape() {
                    Some(shape) => shape.read(json).ok().map(|_| Value::Raw(json.clone())),
                    None => property::kind::Reader::default().value(row.kind, json).ok(),
                }
            };
            // Tiled has no lists of records, so people write those as JSON in a text.
            let is_structured = properties.row(key).is_some_and(|row| {
                row.shape().is_some() || !matches!(row.kind, Kind::Text | Kind::Reference(_))
            });
            let inner = json
                .as_str()
                .filter(|text| is_structured && text.starts_with(['[', '{']))
                .and_then(|text| crate::parse_json(&GamePath::new(""), text.as_bytes()).ok());
            // Elsewhere it is said of any floor. Here it would open the walls on that floor.
            let opens_walls = table == layer::ALL
                && same_key(key, layer::PASSABLE.name)
                && *json == true
                && !self.are_walls_explicit();
            let is_reserved = opens_walls || reserved.iter().any(|name| same_key(name, key));
            let raising = RAISING.into_iter().find(|name| {
                *json == true
                    && !is_reserved
                    && same_key(name, key)
                    && table.iter().any(|row| row.name == *name)
            });
            if let Some(name) = raising {
                properties.set(name, Value::Flag(true));
                continue;
            }
            match (properties.row(key), read(inner.as_ref().unwrap_or(json))) {
                (None, _) if !is_reserved => properties.set(key, Value::Raw(json.clone())),
                (Some(row), Some(value))
                    if !is_reserved && properties.value(row.name).is_none() =>
                {
                    properties.set(key, value)
                }
                (_, value) => {
                    let cause = if value.is_none() && !is_reserved {
                        "cannot have that value here"
                    } else {
                        "means something else here"
                    };
                    self.warn(format!(
                        "The property {} {cause}, so it is kept as \"Imported {key}\"",
                        crate::file::quoted(key)
                    ));
                    properties.set(&format!("Imported {key}"), Value::Raw(json.clone()));
                }
            }
        }
        let may_block = table != layer::ALL && properties.row(actor::BLOCKING.name).is_some();
        if may_block
            && properties.value(actor::BLOCKING.name).is_none()
            && self.blocks_by_properties(given) == Some(true)
        {
            properties.set(actor::BLOCKING.name, Value::Flag(true));
        }
        properties
    }

    pub(in crate::exchange) fn count_property_bytes(
        &mut self,
        properties: &JsonObject,
    ) -> ImportResult<()> {
        self.property_bytes += properties
            .iter()
            .map(|(key, json)| key.len() + json.to_string().len() + 8)
            .sum::<usize>();
        if self.property_bytes > PROPERTY_BYTES {
            Err(format!(
                "the properties of one import have {} MiB at most",
                PROPERTY_BYTES >> 20
            )
            .into())
        } else {
            Ok(())
        }
    }
}
