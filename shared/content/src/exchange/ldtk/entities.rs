//! LDtk's entities as actors, and its fields as properties.

use super::Reader;
use super::file::{Field, Layer};
use crate::exchange::ImportResult;
use crate::exchange::importer::{ImportedActor, ImportedTile};
use crate::exchange::map_builder::{cells_of, whole};
use crate::model::JsonObject;
use crate::property::actor;
use crate::{Area, GamePath, Name, Position, Size, Value, limits};
use serde_json::{Value as Json, json};

impl Reader<'_, '_> {
    pub(super) fn entities(
        &mut self,
        map: &Name,
        layer: &Layer,
        tile_size: u32,
        z_index: i32,
    ) -> ImportResult<()> {
        for entity in &layer.entity_instances {
            let name = self.names.get(&entity.iid).cloned().map_or_else(
                || self.importer.actor_name(&Name::nearest(&entity.class)),
                Ok,
            )?;
            let left = entity.px[0] + f64::from(layer.offset_x) - entity.pivot[0] * entity.width;
            let top = entity.px[1] + f64::from(layer.offset_y) - entity.pivot[1] * entity.height;
            let (area, is_on_grid) = cells_of([left, top, entity.width, entity.height], tile_size);
            if !is_on_grid {
                self.importer.warn(format!(
                    "Entities off the grid move to the nearest cells in {}",
                    layer.name
                ));
            }
            let mut sprite = None;
            if let Some(rect) = &entity.tile
                && let Some((tileset, sheet)) = self.sheet(rect.tileset_uid)?
            {
                let size = Size::new(rect.w.into(), rect.h.into());
                if size.width.max(size.height) <= limits::IMAGE_SIDE {
                    sprite = Some(ImportedTile {
                        name: entity.class.clone(),
                        ..self.tile(
                            tileset,
                            &sheet,
                            Area::new(Position::new(rect.x.into(), rect.y.into()), size),
                        )?
                    })
                } else {
                    self.importer.warn(format!(
                        "The picture of {} is too large for an image, and is left out",
                        entity.class
                    ))
                }
            }
            let cell_of = |at: [f64; 2]| {
                [(at[0], layer.offset_x), (at[1], layer.offset_y)].map(|(at, offset)| {
                    ((at + 0.5) * f64::from(layer.grid_size) + f64::from(offset) - 0.5)
                        / f64::from(tile_size)
                })
            };
            let properties = self.fields(&entity.field_instances, &cell_of)?;
            let own = self.importer.add_actor(
                map,
                ImportedActor {
                    name,
                    class: entity.class.clone(),
                    area,
                    sprite,
                    properties,
                },
            )?;
            if layer.visible == Some(false) {
                own.set(actor::HIDDEN.name, Value::Flag(true));
            }
            if z_index != 0 {
                own.set(actor::Z_INDEX.name, Value::Integer(z_index));
            }
        }
        Ok(())
    }

    /// `cell_of` takes a point from the grid of its layer to that of the map.
    pub(super) fn fields(
        &self,
        fields: &[Field],
        cell_of: &dyn Fn([f64; 2]) -> [f64; 2],
    ) -> ImportResult<JsonObject> {
        let mut values = JsonObject::new();
        for (name, raw) in fields
            .iter()
            .filter_map(|field| Some((&field.name, field.value.as_ref()?.get())))
        {
            let json = if raw.len() > LONGEST_VALUE {
                Err("it has more than 1 MiB".to_owned())
            } else {
                crate::parse_json(&GamePath::new(""), raw.as_bytes())
                    .map_err(|problem| problem.message)
            };
            values.insert(
                name.clone(),
                self.value(
                    json.map_err(|cause| {
                        format!("the field {}: {cause}", crate::file::quoted(name))
                    })?,
                    cell_of,
                ),
            );
        }
        Ok(values)
    }

    /// A reference becomes the actor's name, and a point is written as ours are.
    fn value(&self, json: Json, cell_of: &dyn Fn([f64; 2]) -> [f64; 2]) -> Json {
        match json {
            Json::Array(items) => items
                .into_iter()
                .map(|item| self.value(item, cell_of))
                .collect(),
            _ if json.get("cx").is_some() => {
                let [x, y] = cell_of(["cx", "cy"].map(|axis| json[axis].as_f64().unwrap_or(0.0)))
                    .map(|cells| whole(cells.floor()));
                json!({"X": x, "Y": y})
            }
            _ => json["entityIid"]
                .as_str()
                .and_then(|iid| self.names.get(iid))
                .map(|name| json!(name))
                .unwrap_or(json),
        }
    }
}

/// The most bytes that one field's value may have.
const LONGEST_VALUE: usize = 1 << 20;
