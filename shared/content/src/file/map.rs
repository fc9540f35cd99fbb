//! `maps/<name>/map.json`.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::json::{self, Reading, Step, describe, take_key};
use super::records::properties;
use super::{Fault, Notes, quoted};
use crate::model::{JsonObject, image_stem};
use crate::property::{self, Kind, Value};
use crate::{Layer, Map, Name, Size, Subject, limits};

/// The map with empty layers. `cells_left` is how many more cells the game may have.
pub(super) fn read(
    name: &Name,
    bytes: &[u8],
    cells_left: u64,
    notes: &mut Notes,
) -> Result<Map, Fault> {
    json::read(bytes, notes, |reading, json| {
        let mut object = reading.object(&[], json, "a map")?;
        let size = Size::new(
            side(reading, &mut object, "Width")?,
            side(reading, &mut object, "Height")?,
        );
        let mut map = Map::new(size);

        let legend = reading.list(
            &[Step::Key("Legend")],
            take_key(&mut object, "Legend").unwrap_or(json!([])),
            "Legend",
        )?;
        let tile = |(index, entry): (usize, &Json)| match entry {
            Json::String(name) => Ok(image_stem(name).to_owned()),
            Json::Number(name) => Ok(name.to_string()),
            _ => Err(reading.fault(
                &[Step::Key("Legend"), Step::Index(index)],
                format!("{} is not a tile's name", describe(entry)),
            )),
        };
        map.legend = Arc::new(
            legend
                .iter()
                .enumerate()
                .map(tile)
                .collect::<Result<_, _>>()?,
        );

        let at_layers = [Step::Key("Layers")];
        let layers = reading.list(
            &at_layers,
            take_key(&mut object, "Layers").unwrap_or(json!([])),
            "Layers",
        )?;
        if layers.len() > limits::LAYERS {
            return Err(reading.fault(
                &at_layers,
                format!(
                    "there are {} layers, and {} is the most",
                    layers.len(),
                    limits::LAYERS
                ),
            ));
        }
        if size.count() * layers.len() as u64 > cells_left {
            return Err(reading.fault(
                &at_layers,
                format!(
                    "with this map the game has more than {} cells",
                    limits::GAME_CELLS
                ),
            ));
        }
        for (index, json) in layers.into_iter().enumerate() {
            let path = [Step::Key("Layers"), Step::Index(index)];
            let mut entry = reading.object(&path, json, "a layer")?;
            let written = take_key(&mut entry, "Name")
                .ok_or_else(|| reading.fault(&path, "this layer has no Name"))?;
            let text = written
                .as_str()
                .map_or_else(|| written.to_string(), |text| text.trim().to_owned());
            let layer_name = Name::new(&text).map_err(|cause| {
                reading.fault(&path, format!("the layer {}: {cause}", quoted(&text)))
            })?;
            if map.layer_index(&layer_name).is_some() {
                return Err(reading.fault(&path, format!("two layers are named {layer_name}")));
            }
            let properties = properties(
                reading,
                &path,
                entry,
                property::layer::ALL,
                Subject::Layer(name.clone(), index),
            )?;
            map.layers.push(Layer {
                properties,
                ..Layer::new(layer_name, size)
            });
        }
        map.properties = properties(
            reading,
            &[],
            object,
            property::map::ALL,
            Subject::Map(name.clone()),
        )?;
        Ok(map)
    })
}

fn side(reading: &Reading<'_, '_>, object: &mut JsonObject, key: &str) -> Result<u32, Fault> {
    let json =
        take_key(object, key).ok_or_else(|| reading.fault(&[], format!("the map has no {key}")))?;
    let text = json
        .as_str()
        .map_or_else(|| json.to_string(), str::to_owned);
    match Kind::integer(1, 1, limits::MAP_SIDE as i32).parse(&text) {
        Ok(Value::Integer(side)) => Ok(side.unsigned_abs()),
        _ => Err(reading.fault(
            &[Step::Key(key)],
            format!(
                "{key} must be from 1 to {}, not {}",
                limits::MAP_SIDE,
                describe(&json)
            ),
        )),
    }
}

pub(super) fn to_json(map: &Map) -> Json {
    let layer = |layer: &Layer| -> Json {
        std::iter::once(("Name".to_owned(), json!(layer.name.as_str())))
            .chain(layer.properties.to_json())
            .collect()
    };
    let structure = [
        ("Width", json!(map.size.width)),
        ("Height", json!(map.size.height)),
        ("Legend", json!(map.legend)),
        ("Layers", map.layers.iter().map(layer).collect()),
    ];
    structure
        .into_iter()
        .map(|(key, json)| (key.to_owned(), json))
        .chain(map.properties.to_json())
        .collect()
}
