//! Tiled's objects, as actors or as walls.

use tiled::ObjectShape;

use super::Reader;
use super::classes::ObjectNames;
use super::frame::{Frame, anchor, cells_touched, points_of, size_of};
use super::layers::{FlatLayer, UNTINTED};
use crate::exchange::cutting::{cells_of, flipped};
use crate::exchange::importer::{
    ActorName, ImportedActor, ImportedTile, MapName, ObjectLabels, Role,
};
use crate::exchange::pictures::multiplied;
use crate::exchange::shapes;
use crate::exchange::{ImportResult, words};
use crate::model::JsonObject;
use crate::{Area, Color, Flips, Position, Size, limits};

/// An object with what it is to become.
pub(super) struct Planned<'a> {
    object: tiled::Object<'a>,
    role: Role,
    /// That of its actor, if it becomes one.
    name: Option<ActorName>,
}

impl Planned<'_> {
    /// Whether it is more than cells that block.
    pub(super) fn is_kept(&self) -> bool {
        self.role != Role::Marker
    }

    pub(super) fn is_seen(&self) -> bool {
        self.is_kept() && self.object.get_tile().is_some()
    }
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

impl Reader<'_, '_> {
    /// An object's own properties, then its tile's, then its class's.
    fn properties_of(&mut self, object: &tiled::Object<'_>, names: &ObjectNames) -> JsonObject {
        let classes = self.batch.source.classes.clone();
        let mut given = classes.properties(&object.properties, "", names);
        if let Some(shown) = object.get_tile() {
            let of_tile =
                self.batch
                    .source
                    .properties(self.importer, shown.get_tileset(), shown.id());
            for (key, json) in of_tile.into_iter().filter(|(key, _)| {
                key != "Class" && key != super::NAME_PROPERTY && !key.starts_with("animation-")
            }) {
                given.entry(key).or_insert(json);
            }
        }
        classes.completed(given, &class(object))
    }

    /// Decides what each object of each layer becomes, and names the actors, since properties refer to them.
    pub(super) fn plan_objects<'m>(
        &mut self,
        map: &MapName,
        layers: &[FlatLayer<'m>],
    ) -> ImportResult<(Vec<Vec<Planned<'m>>>, ObjectNames)> {
        let (mut planned, mut names) = (Vec::new(), ObjectNames::new());
        for flat in layers {
            let mut own = Vec::new();
            for object in flat
                .layer
                .as_object_layer()
                .into_iter()
                .flat_map(|layer| layer.objects())
            {
                let properties = self.properties_of(&object, &ObjectNames::new());
                self.importer.count_property_bytes(&properties)?;
                let has_picture = object.get_tile().is_some();
                let has_extent = has_picture
                    || points_of(&object.shape).is_some()
                    || size_of(&object.shape) != [0.0; 2];
                let role = self.importer.role_of(&ObjectLabels {
                    name: &object.name,
                    class: &class(&object),
                    layer: &flat.layer.name,
                    layer_blocks: flat.style.blocks
                        && has_extent
                        && !matches!(object.shape, ObjectShape::Text { .. }),
                    properties: &properties,
                    has_picture,
                });
                let mut name = None;
                if matches!(role, Role::Actor | Role::BlockingActor) {
                    let id = Some(object.id())
                        .filter(|id| *id > 0)
                        .map(|id| id.to_string());
                    let given = name.insert(self.importer.actor_name(
                        map,
                        &id.unwrap_or_default(),
                        &wanted_name(&object),
                    )?);
                    if object.id() > 0
                        && *names
                            .entry(object.id())
                            .or_insert_with(|| given.name.clone())
                            != given.name
                    {
                        self.importer.warn_of(
                            "Where objects share an id, a reference means the first",
                            &map.name,
                        );
                    }
                }
                own.push(Planned { object, role, name });
            }
            planned.push(own);
        }
        Ok((planned, names))
    }

    /// Where an object lies, and its tile if it shows one.
    fn frame_of(
        &mut self,
        object: &tiled::Object<'_>,
        flat: &FlatLayer<'_>,
    ) -> ImportResult<(Frame, Option<ImportedTile>)> {
        let (origin, side) = (self.builder.origin, self.builder.tile_size);
        let pivot = [(object.x, 0, origin.x), (object.y, 1, origin.y)].map(|(at, axis, origin)| {
            f64::from(at) + flat.style.offset[axis] - f64::from(origin) * f64::from(side)
        });
        let [width, height] = size_of(&object.shape);
        let mut frame = Frame {
            pivot,
            degrees: f64::from(object.rotation) % 360.0,
            rectangle: [0.0, 0.0, width, height],
        };
        let Some(shown) = object.get_tile() else {
            return Ok((frame, None));
        };
        let tileset = shown.get_tileset();
        let flips = Flips {
            diagonal: shown.flip_d,
            horizontal: shown.flip_h,
            vertical: shown.flip_v,
        };
        let tile = self
            .batch
            .source
            .tile(self.importer, tileset, shown.id(), side)?
            .with_frames(|frame| flipped(frame, flips));
        let alpha = f64::from(flat.tint.0[3]) * flat.style.opacity * f64::from(object.opacity);
        let tint = Color([
            flat.tint.0[0],
            flat.tint.0[1],
            flat.tint.0[2],
            alpha.round() as u8,
        ]);
        let tile = if tint == UNTINTED {
            tile
        } else {
            tile.with_frames(|frame| multiplied(frame, tint))
        };
        let natural = [tile.size().width, tile.size().height].map(f64::from);
        let [width, height] = if width == 0.0 || height == 0.0 {
            natural
        } else {
            [width, height]
        };
        let [across, down] = anchor(tileset.object_alignment);
        let offset = [
            f64::from(tileset.offset_x) * width / natural[0],
            f64::from(tileset.offset_y) * height / natural[1],
        ];
        frame.rectangle = [
            offset[0] - across * width,
            offset[1] - down * height,
            width,
            height,
        ];
        Ok((frame, Some(tile)))
    }

    pub(super) fn add_objects(
        &mut self,
        flat: &FlatLayer<'_>,
        objects: Vec<Planned<'_>>,
        z_index: i32,
        names: &ObjectNames,
    ) -> ImportResult<()> {
        for Planned { object, role, name } in objects {
            let (frame, tile) = self.frame_of(&object, flat)?;
            let Some(name) = name else {
                self.add_wall(&object, &frame)?;
                if let Some(tile) = tile.filter(|_| role == Role::Wall && object.visible) {
                    self.paste(&tile, &frame)?;
                }
                continue;
            };
            let mut actor = ImportedActor {
                name,
                label: object.name.clone(),
                class: class(&object),
                layer: flat.layer.name.clone(),
                area: Area::default(),
                sprite: None,
                path: Vec::new(),
                is_hidden: flat.style.is_hidden || !object.visible,
                blocks: role == Role::BlockingActor,
                z_index,
                properties: self.properties_of(&object, names),
            };
            let losses = match tile {
                Some(tile) => self.give_picture(&mut actor, tile, &frame)?,
                None => self.give_shape(&mut actor, &object.shape, &frame),
            };
            for loss in losses {
                self.importer.warn(format!("{loss} ({})", flat.layer.name));
            }
            self.builder.actors.push(actor);
        }
        Ok(())
    }

    fn add_wall(&mut self, object: &tiled::Object<'_>, frame: &Frame) -> ImportResult<()> {
        let points = match &object.shape {
            ObjectShape::Ellipse { width, height } if object.get_tile().is_none() => {
                shapes::ellipse((*width).into(), (*height).into())
            }
            shape => points_of(shape).unwrap_or_else(|| shapes::corners(frame.rectangle)),
        };
        let is_open =
            matches!(object.shape, ObjectShape::Polyline { .. }) && points.first() != points.last();
        self.builder
            .block(self.importer, &frame.on_map(points), !is_open)
    }

    /// Draws an object's picture with tiles, just where Tiled does.
    fn paste(&mut self, tile: &ImportedTile, frame: &Frame) -> ImportResult<()> {
        let (Size { width, height }, side) = (self.builder.map.size(), self.builder.tile_size);
        let pixels = frame
            .pixels()
            .intersection(Size::new(width * side, height * side).area());
        if pixels.is_empty() {
            return Ok(());
        }
        self.importer
            .count_pixels(pixels.size.count() * tile.frames.len() as u64)?;
        let shown = ImportedTile {
            properties: JsonObject::new(),
            ..tile.with_frames(|picture| frame.shown(picture, pixels))
        };
        let (at, within) = self.builder.split(pixels.origin);
        let pieces = self
            .builder
            .cut(self.importer, &shown, within, Position::ZERO)?;
        self.builder.place_all(at, &pieces).map(drop)
    }

    /// Gives what is lost of it.
    fn give_shape(
        &self,
        actor: &mut ImportedActor,
        shape: &ObjectShape,
        frame: &Frame,
    ) -> Vec<&'static str> {
        let side = self.builder.tile_size;
        let mut losses = Vec::new();
        if let Some(points) = points_of(shape) {
            actor.path = frame
                .on_map(points)
                .into_iter()
                .map(|[x, y]| cells_of([x, y, 0.0, 0.0], side).0.origin)
                .collect();
            losses.push("Lines and polygons become their actors' Paths");
        } else if let ObjectShape::Text { text, .. } = shape {
            actor
                .properties
                .insert("Text".to_owned(), text.clone().into());
            losses.push("Text is kept in the property Text, and is not drawn");
        } else if matches!(
            shape,
            ObjectShape::Ellipse { .. } | ObjectShape::Capsule { .. }
        ) {
            losses.push("Ellipses and capsules become rectangles");
        }
        let rectangle = shapes::bounds(&frame.corners());
        let (area, is_on_grid) = cells_of(rectangle, side);
        actor.area = if actor.is_called_warp() {
            area.union(cells_touched(rectangle, side))
        } else {
            area
        };
        if !is_on_grid {
            losses.push(OFF_GRID);
        }
        losses
    }

    /// Gives what is lost of it.
    fn give_picture(
        &mut self,
        actor: &mut ImportedActor,
        tile: ImportedTile,
        frame: &Frame,
    ) -> ImportResult<Vec<&'static str>> {
        let (side, size, pixels) = (self.builder.tile_size, tile.size(), frame.pixels());
        let rectangle = shapes::bounds(&frame.corners());
        let (area, is_on_grid) = cells_of(rectangle, side);
        let fits = |size: Size| size.width.max(size.height) <= limits::IMAGE_SIDE;
        let is_upright = frame.degrees == 0.0 && fits(size);
        let is_start = [&actor.label, &actor.class]
            .iter()
            .any(|label| words::start_rank(label).is_some());
        // An actor of several cells stretches its picture over them. One of one cell shows it at its own size, standing on the cell.
        if is_upright && is_on_grid && (area.size != Size::ONE || pixels.size == size) {
            (actor.area, actor.sprite) = (area, Some(tile));
            return Ok(Vec::new());
        } else if is_upright
            && pixels.size == size
            && (size.width.min(size.height) < 2 * side || is_start)
        {
            let [left, top, width, height] = rectangle;
            let length = f64::from(side);
            let (area, is_on_grid) = cells_of(
                [
                    left + (width - length) / 2.0,
                    top + height - length,
                    length,
                    length,
                ],
                side,
            );
            (actor.area, actor.sprite) = (area, Some(tile));
            return Ok(if is_on_grid {
                Vec::new()
            } else {
                vec![OFF_GRID]
            });
        }
        // With clear margins, it stands on a cell and still shows just where it was.
        let foot = self
            .builder
            .split(Position::new(
                pixels.origin.x + pixels.size.width as i32 / 2,
                pixels.last().y,
            ))
            .0;
        let cell = Area::new(
            Position::new(foot.x * side as i32, foot.y * side as i32),
            Size::new(side, side),
        );
        let margin = (cell.origin.x - pixels.origin.x)
            .max(pixels.last().x - cell.last().x)
            .max(0);
        let padded = Area::between(
            Position::new(cell.origin.x - margin, pixels.origin.y),
            cell.last() + Position::new(margin, 0),
        );
        let (area, shown) = if is_on_grid {
            (area, pixels)
        } else {
            (Area::new(foot, Size::ONE), padded)
        };
        actor.area = area;
        if fits(shown.size) && area.intersection(self.builder.map.size().area()) == area {
            self.importer
                .count_pixels(shown.size.count() * tile.frames.len() as u64 / 4)?;
            actor.sprite = Some(tile.with_frames(|picture| frame.shown(picture, shown)));
            return Ok(Vec::new());
        }
        if !actor.is_hidden {
            self.paste(&tile, frame)?;
        }
        Ok(vec![
            "Pictures that are too large for an actor, or reach off the map, are drawn with tiles",
        ])
    }
}

const OFF_GRID: &str = "Objects off the grid move to the nearest cells";
