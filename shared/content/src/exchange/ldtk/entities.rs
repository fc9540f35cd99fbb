//! LDtk's entities as actors or as walls, and its fields as properties.

use serde_json::{Value as Json, json};

use super::Reader;
use super::file::{Entity, Field, Layer, Level};
use crate::exchange::cutting::{cells_of, whole};
use crate::exchange::importer::{
    ActorName, ImportedActor, ImportedTile, MapName, MarkKind, ObjectLabels, Role,
};
use crate::exchange::map_builder::MapBuilder;
use crate::exchange::{ImportResult, shapes, words};
use crate::model::JsonObject;
use crate::{Area, GamePath, Name, Position, Size, limits};

impl Reader<'_, '_> {
    /// Decides what each entity of a level becomes, and names the actors, since fields refer to them.
    pub(super) fn plan_entities(
        &mut self,
        level: &Level,
        map: &MapName,
    ) -> ImportResult<Vec<Option<(ActorName, bool)>>> {
        let mut planned = Vec::new();
        for layer in level.layers().filter(|layer| layer.kind == "Entities") {
            let layer_blocks = self.importer.blocks(
                MarkKind::Layer,
                &layer.name,
                words::says_wall_layer(&layer.name),
            ) == Some(true);
            for entity in &layer.entity_instances {
                let role = self.importer.role_of(&ObjectLabels {
                    name: "",
                    class: &entity.class,
                    layer: &layer.name,
                    layer_blocks,
                    properties: &self.fields(&entity.field_instances, &|at| at)?,
                    has_picture: entity.tile.is_some(),
                });
                if role == Role::Marker {
                    planned.push(None);
                    continue;
                }
                let name =
                    self.importer
                        .actor_name(map, &entity.iid, &Name::nearest(&entity.class))?;
                self.names
                    .entry(entity.iid.clone())
                    .or_insert_with(|| name.name.clone());
                planned.push(Some((name, role != Role::Actor)));
            }
        }
        Ok(planned)
    }

    /// An entity's left, top, width and height, in pixels.
    fn rectangle(&self, entity: &Entity, layer: &Layer) -> [f64; 4] {
        let defined = || {
            self.definitions
                .entities
                .iter()
                .find(|own| own.identifier == entity.class)
        };
        let width = entity
            .width
            .or_else(|| Some(defined()?.width))
            .unwrap_or(0.0);
        let height = entity
            .height
            .or_else(|| Some(defined()?.height))
            .unwrap_or(0.0);
        let pivot = entity
            .pivot
            .or_else(|| defined().map(|own| [own.pivot_x, own.pivot_y]))
            .unwrap_or_default();
        [
            entity.px[0] + f64::from(layer.offset_x) - pivot[0] * width,
            entity.px[1] + f64::from(layer.offset_y) - pivot[1] * height,
            width,
            height,
        ]
    }

    fn sprite(&mut self, entity: &Entity) -> ImportResult<Option<ImportedTile>> {
        let Some(rect) = &entity.tile else {
            return Ok(None);
        };
        let Some(sheet) = self.sheet(rect.tileset_uid, &entity.class)? else {
            return Ok(None);
        };
        let [x, y, width, height] = rect
            .src_rect
            .unwrap_or([rect.x, rect.y, rect.w, rect.h])
            .map(whole);
        let size = Size::new(width.max(0) as u32, height.max(0) as u32);
        if size.width.max(size.height) > limits::IMAGE_SIDE {
            self.importer.warn(format!(
                "The picture of {} is too large for an image, and is left out",
                entity.class
            ));
            return Ok(None);
        }
        let tile = self.tile(&sheet, Area::new(Position::new(x, y), size))?;
        Ok(tile.map(|tile| ImportedTile {
            name: entity.class.clone(),
            ..tile
        }))
    }

    /// `planned` is what [`Self::plan_entities`] gave, from this layer on.
    pub(super) fn entities<'p>(
        &mut self,
        builder: &mut MapBuilder,
        layer: &Layer,
        z_index: i32,
        planned: &mut impl Iterator<Item = &'p Option<(ActorName, bool)>>,
    ) -> ImportResult<()> {
        let tile_size = builder.tile_size;
        for (entity, plan) in layer.entity_instances.iter().zip(planned) {
            let rectangle = self.rectangle(entity, layer);
            let Some((name, blocks)) = plan.clone() else {
                builder.block(self.importer, &shapes::corners(rectangle), true)?;
                continue;
            };
            let (area, is_on_grid) = cells_of(rectangle, tile_size);
            if !is_on_grid {
                self.importer.warn(format!(
                    "Entities off the grid move to the nearest cells in {}",
                    layer.name
                ));
            }
            let cell_of = |at: [f64; 2]| {
                [(at[0], layer.offset_x), (at[1], layer.offset_y)].map(|(at, offset)| {
                    ((at + 0.5) * f64::from(layer.grid_size) + f64::from(offset) - 0.5)
                        / f64::from(tile_size)
                })
            };
            builder.actors.push(ImportedActor {
                name,
                label: String::new(),
                class: entity.class.clone(),
                layer: layer.name.clone(),
                area,
                sprite: self.sprite(entity)?,
                path: Vec::new(),
                is_hidden: layer.visible == Some(false),
                blocks,
                z_index,
                properties: self.fields(&entity.field_instances, &cell_of)?,
            });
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
