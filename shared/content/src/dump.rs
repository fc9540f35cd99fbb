//! What the game sees, as JSON: every value normalised, and inheritance worked out.

use serde_json::{Value as Json, json};

use crate::model::JsonObject;
use crate::property::{self, Properties, Source, Traits, Value};
use crate::{Ability, AbilityTable, Column, Content, Decimal, Layer, Map, Resolver, Surface};

/// `game`, `actors`, `abilities`, `tiles`, `maps` and `conditions`.
pub fn dump(content: &Content) -> Json {
    let resolver = Resolver::new(content);
    let abilities = content.abilities();
    let tiles = content
        .tile_names()
        .into_iter()
        .map(|name| (name.to_string(), tile(content, &resolver, name)));
    json!({
        "game": with_defaults(content.settings()),
        "actors": content.actors().map(|(_, own)| actor(&resolver.traits(own))).collect::<Json>(),
        "abilities": abilities.rows.iter().map(|row| ability(abilities, row)).collect::<Json>(),
        "tiles": tiles.collect::<Json>(),
        "maps": content.maps().iter().map(|(name, entry)| (name.to_string(), map(content, entry))).collect::<Json>(),
        "conditions": conditions(content),
    })
}

fn effective(traits: &Traits<'_>) -> JsonObject {
    let standard = traits.own().table().iter().map(|row| row.name);
    let mut inherited: Vec<_> = traits.custom_names();
    inherited.sort_unstable();
    let entry = |name: &str| match traits.lookup(name) {
        (None, _) => None,
        (Some(_), Source::Default) if traits.own().row(name).is_none() => None,
        (Some(value), _) => Some((name.to_owned(), value.to_json())),
    };
    standard.chain(inherited).filter_map(entry).collect()
}

fn actor(traits: &Traits<'_>) -> Json {
    let mut object = effective(traits);
    if traits.footprint().is_none() {
        object.retain(|key, _| {
            ![property::actor::X.name, property::actor::Y.name].contains(&key.as_str())
        });
    }
    object.into()
}

fn tile(content: &Content, resolver: &Resolver<'_>, name: &str) -> Json {
    let mut object = effective(&resolver.tile_traits(name));
    let tile = resolver.tile(name);
    object.insert(
        property::tile::FRAMES.name.to_owned(),
        Value::Animation(tile.frames).to_json(),
    );
    object.insert(
        property::actor::Z_INDEX.name.to_owned(),
        json!(tile.z_index),
    );
    if let Some(image) = content.image(name) {
        object.insert(
            "Image Size".to_owned(),
            json!([image.size().width, image.size().height]),
        );
    }
    object.into()
}

fn ability(table: &AbilityTable, ability: &Ability) -> Json {
    let cell = |column| match column {
        Column::Kind => json!(ability.kind().name()),
        Column::Value => ability.value().into(),
        Column::Depletion => ability.depletion().into(),
        Column::Stack => ability.stack().map_or(Json::Null, Into::into),
        Column::Cooldown => ability
            .cell(column)
            .parse::<Decimal>()
            .unwrap_or_default()
            .into(),
        _ => json!(ability.cell(column)),
    };
    let mut object: JsonObject = Column::ALL
        .into_iter()
        .map(|column| (column.header().to_owned(), cell(column)))
        .collect();
    object.insert(
        "Frames".to_owned(),
        Value::Animation(ability.frames().clone()).to_json(),
    );
    for (index, header) in table.further_columns.iter().enumerate() {
        object
            .entry(header)
            .or_insert_with(|| json!(ability.further_cell(index)));
    }
    object.into()
}

fn map(content: &Content, map: &Map) -> Json {
    let layer = |layer: &Layer| -> Json {
        let mut object = JsonObject::from_iter([("Name".to_owned(), json!(layer.name().as_str()))]);
        object.extend(with_defaults(&layer.properties));
        object.insert(
            "Filled Cells".to_owned(),
            json!(layer.cells().filled_cells().count()),
        );
        object.into()
    };
    let mut object = with_defaults(&map.properties);
    object.insert(
        property::map::TILE_SIZE.name.to_owned(),
        json!(content.tile_size(map)),
    );
    object.insert("Width".to_owned(), json!(map.size().width));
    object.insert("Height".to_owned(), json!(map.size().height));
    object.insert("Legend".to_owned(), json!(map.legend()));
    object.insert(
        "Layers".to_owned(),
        map.layers().iter().map(layer).collect(),
    );
    object.into()
}

fn conditions(content: &Content) -> Json {
    let conditions = content.conditions();
    let mut object: JsonObject = conditions
        .groups()
        .map(|(name, values)| (name.to_owned(), with_defaults(values).into()))
        .collect();
    object[property::actor::RULES.group] = conditions.rules().cloned().unwrap_or(json!([]));
    let type_values = |name: &str| -> Json {
        let layers: Vec<_> = content.type_layers(name).collect();
        layers
            .into_iter()
            .rev()
            .flat_map(|(_, values)| values.to_json())
            .collect()
    };
    object.insert(
        "Types".to_owned(),
        content
            .type_names()
            .into_iter()
            .map(|name| (name, type_values(name)))
            .collect(),
    );
    object.extend(conditions.unknown.clone());
    object.into()
}

/// Every property of the table, then the unknown keys.
fn with_defaults(properties: &Properties) -> JsonObject {
    let value = |row: &property::Property| {
        properties.row(row.name)?;
        let own = properties
            .value(row.name)
            .filter(|value| !matches!(value, Value::Raw(_)))
            .cloned();
        Some((
            row.name.to_owned(),
            own.or_else(|| row.kind.default_value())?.to_json(),
        ))
    };
    let unknown = properties
        .iter()
        .filter(|(name, _)| properties.row(name).is_none());
    properties
        .table()
        .iter()
        .filter_map(value)
        .chain(unknown.map(|(name, value)| (name.to_owned(), value.to_json())))
        .collect()
}
