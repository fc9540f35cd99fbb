//! Tiled's objects, as actors.

use std::collections::HashMap;

use tiled::{ObjectAlignment, ObjectShape};

use super::tilesets::properties;
use super::{FlatLayer, Reader};
use crate::exchange::ImportResult;
use crate::exchange::importer::ImportedActor;
use crate::exchange::map_builder::{cells_of, flipped};
use crate::property::actor;
use crate::{Flips, Name, Size, Value, limits};

fn objects<'a>(flat: &FlatLayer<'a>) -> Vec<tiled::Object<'a>> {
    flat.layer
        .as_object_layer()
        .map_or_else(Vec::new, |layer| layer.objects().collect())
}

/// The object's own class, or else its tile's.
fn class(object: &tiled::Object<'_>) -> String {
    let of_tile = || Some(object.get_tile()?.get_tile()?.user_type.clone());
    Some(object.user_type.clone())
        .filter(|class| !class.is_empty())
        .or_else(of_tile)
        .unwrap_or_default()
}

fn wanted_name(object: &tiled::Object<'_>) -> String {
    [object.name.clone(), class(object)]
        .into_iter()
        .find(|name| !name.replace(char::is_control, "").trim().is_empty())
        .unwrap_or_else(|| "Object".to_owned())
}

/// How far across and down a tile object its place is.
fn anchor(alignment: ObjectAlignment) -> [f64; 2] {
    use ObjectAlignment::*;
    let across = match alignment {
        Top | Center | Bottom => 0.5,
        TopRight | Right | BottomRight => 1.0,
        _ => 0.0,
    };
    let down = match alignment {
        TopLeft | Top | TopRight => 0.0,
        Left | Center | Right => 0.5,
        _ => 1.0,
    };
    [across, down]
}

impl Reader<'_, '_> {
    /// Reserves a name for each object. They are given by id, since properties refer to objects by that.
    pub(super) fn name_objects(
        &mut self,
        layers: &[FlatLayer<'_>],
    ) -> ImportResult<HashMap<u32, String>> {
        let mut names = HashMap::new();
        for object in layers
            .iter()
            .flat_map(objects)
            .filter(|object| object.id() > 0)
        {
            if names
                .insert(
                    object.id(),
                    self.importer.actor_name(&wanted_name(&object))?,
                )
                .is_some()
            {
                return Err(format!("two objects have the id {}", object.id()).into());
            }
        }
        Ok(names)
    }

    pub(super) fn add_objects(
        &mut self,
        map: &Name,
        flat: &FlatLayer<'_>,
        z_index: i32,
        names: &HashMap<u32, String>,
    ) -> ImportResult<()> {
        let tile_size = self.map.tile_width;
        let layer = &flat.layer.name;
        for object in objects(flat) {
            let name = names
                .get(&object.id())
                .cloned()
                .map_or_else(|| self.importer.actor_name(&wanted_name(&object)), Ok)?;
            let corner = [(object.x, 0, self.origin.x), (object.y, 1, self.origin.y)].map(
                |(at, axis, origin)| {
                    f64::from(at) + flat.style.offset[axis]
                        - f64::from(origin) * f64::from(tile_size)
                },
            );
            let [mut left, mut top] = corner;
            let mut given = properties(&object.properties, names);
            let mut path = Vec::new();
            let [mut width, mut height] = match &object.shape {
                ObjectShape::Rect { width, height }
                | ObjectShape::Ellipse { width, height }
                | ObjectShape::Capsule { width, height }
                | ObjectShape::Text { width, height, .. } => [*width, *height].map(f64::from),
                _ => [0.0; 2],
            };
            let mut lost = Vec::new();
            match &object.shape {
                ObjectShape::Polyline { points } | ObjectShape::Polygon { points } => {
                    path.extend(points.iter().map(|(x, y)| {
                        cells_of(
                            [left + f64::from(*x), top + f64::from(*y), 0.0, 0.0],
                            tile_size,
                        )
                        .0
                        .origin
                    }));
                    lost.push("Lines and polygons become their actors' Paths");
                }
                ObjectShape::Text { text, .. } => {
                    given.insert("Text".to_owned(), text.clone().into());
                    lost.push("Text is kept in the property Text, and is not drawn");
                }
                ObjectShape::Ellipse { .. } | ObjectShape::Capsule { .. } => {
                    lost.push("Ellipses and capsules become rectangles")
                }
                _ => {}
            }

            let mut sprite = None;
            if let Some(shown) = object.get_tile() {
                let tileset = shown.get_tileset();
                let flips = Flips {
                    diagonal: shown.flip_d,
                    horizontal: shown.flip_h,
                    vertical: shown.flip_v,
                };
                let tile = self
                    .pictures
                    .tile(self.importer, tileset, shown.id())?
                    .with_frames(|frame| flipped(frame, flips));
                let size = tile.size();
                let [across, down] = anchor(tileset.object_alignment);
                let natural = [size.width, size.height].map(f64::from);
                [width, height] = if width == 0.0 || height == 0.0 {
                    natural
                } else {
                    [width, height]
                };
                left = left - across * width + f64::from(tileset.offset_x);
                top = top - down * height + f64::from(tileset.offset_y);
                let side = f64::from(tile_size);
                if [width, height] == natural && !cells_of([left, top, width, height], tile_size).1
                {
                    // An actor of one cell shows its picture at its own size, standing on the cell.
                    left += (width - side) / 2.0;
                    top = top + height - side;
                    width = side;
                    height = side;
                } else if [width, height] != natural
                    && (width % side != 0.0
                        || height % side != 0.0
                        || [width, height] == [side, side])
                {
                    lost.push(
                        "Scaled tile objects take their picture's size, or that of whole cells",
                    );
                }
                for (key, json) in tile.properties.iter().filter(|(key, _)| *key != "Class") {
                    given.entry(key).or_insert_with(|| json.clone());
                }
                if size.width.max(size.height) <= limits::IMAGE_SIDE {
                    sprite = Some(tile);
                } else {
                    lost.push("Pictures that are too large for an image are left out");
                }
            }
            let (area, is_on_grid) = cells_of([left, top, width, height], tile_size);
            if !is_on_grid {
                lost.push("Objects off the grid move to the nearest cells");
            }
            if object.rotation != 0.0 {
                lost.push("The rotation of objects is left out");
            }
            if object.opacity < 1.0 || flat.style.opacity < 1.0 || flat.tint != super::UNTINTED {
                lost.push("The opacity and the tint of objects are left out");
            }
            for what in lost {
                self.importer.warn(format!("{what} ({layer})"));
            }

            let bounds = self
                .importer
                .content()
                .maps()
                .get(map)
                .map_or(Size::ONE, |map| map.size());
            path.retain(|at| bounds.contains(*at));
            path.dedup();
            let own = self.importer.add_actor(
                map,
                ImportedActor {
                    name,
                    class: class(&object),
                    area,
                    sprite,
                    properties: given,
                },
            )?;
            if !path.is_empty() {
                own.set(actor::PATH.name, Value::Path(path));
            }
            if (flat.style.is_hidden || !object.visible) && own.value(actor::HIDDEN.name).is_none()
            {
                own.set(actor::HIDDEN.name, Value::Flag(true));
            }
            if z_index != 0 && own.value(actor::Z_INDEX.name).is_none() {
                own.set(actor::Z_INDEX.name, Value::Integer(z_index));
            }
        }
        Ok(())
    }
}
