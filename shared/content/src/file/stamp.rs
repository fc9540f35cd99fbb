//! `stamps/<name>.json`.

use serde_json::{Value as Json, json};

use super::brushes::{Fields, grid_to_json};
use crate::model::{JsonObject, StampLayer};
use crate::property::{Properties, Property, actor, layer};
use crate::{Format, Name, SavedStamp, Size, limits};

pub(super) fn from_json(json: Json, format: Format) -> Result<SavedStamp, String> {
    let properties = |table: &'static [Property], fields: Fields| {
        Properties::from_json(table, format, fields.rest(), |_, _| {})
            .map_err(|key| super::json::repeated_key(&key))
    };
    let mut fields = Fields::of(json)?;
    let mut side = |key| {
        fields
            .number(key, 1, 1..=limits::MAP_SIDE as i32)
            .map(i32::unsigned_abs)
    };
    let size = Size::new(side("Width")?, side("Height")?);
    let key = fields.number("Key", 0, 0..=9)? as u8;
    let require_room = |layers: usize| {
        if layers < limits::LAYERS && size.count() * layers as u64 <= limits::BRUSH_CELLS {
            return Ok(());
        }
        Err(format!(
            "a stamp has {} cells and {} layers at most",
            limits::BRUSH_CELLS,
            limits::LAYERS - 1
        ))
    };
    require_room(1)?;
    let mut count = 0;
    let layers = fields.each("Layers", |mut fields| {
        count += 1;
        require_room(count)?;
        Ok(StampLayer {
            name: Name::new(&fields.text("Name")?).map_err(|cause| cause.to_string())?,
            cells: fields.grid("Rows", size)?.unwrap_or_default(),
            properties: properties(layer::ALL, fields)?,
        })
    })?;
    let actors = fields.each("Actors", |fields| properties(actor::ALL, fields))?;
    Ok(SavedStamp {
        key: (key > 0).then_some(key),
        size,
        layers,
        actors,
        unknown: fields.rest(),
    })
}

pub(super) fn to_json(stamp: &SavedStamp) -> Json {
    let layer = |layer: &StampLayer| -> Json {
        let mut object = JsonObject::from_iter([("Name".to_owned(), json!(layer.name.as_str()))]);
        object.extend(layer.properties.to_json());
        object.insert("Rows".to_owned(), grid_to_json(&layer.cells));
        object.into()
    };
    let known = [
        ("Key", json!(stamp.key.unwrap_or(0))),
        ("Width", json!(stamp.size.width)),
        ("Height", json!(stamp.size.height)),
        ("Layers", stamp.layers.iter().map(layer).collect()),
        (
            "Actors",
            stamp.actors.iter().map(Properties::to_json).collect(),
        ),
    ];
    known
        .into_iter()
        .map(|(key, json)| (key.to_owned(), json))
        .chain(stamp.unknown.clone())
        .collect()
}
