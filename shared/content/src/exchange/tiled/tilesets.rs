//! The tiles of Tiled's tilesets, with their pictures, animations and properties.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use serde_json::Value as Json;
use tiled::Tileset;

use super::classes::{Classes, ObjectNames};
use crate::exchange::importer::{ImportedTile, Importer, MarkKind};
use crate::exchange::pictures::{FILE_PIXELS, tile_name};
use crate::exchange::sources::tidy;
use crate::exchange::{Cut, ImportResult};
use crate::model::JsonObject;
use crate::property::actor;
use crate::{Area, Color, Image, Position, Size, Surface, limits};

/// Gives the tiles of tilesets, and keeps the pictures that it has read for them.
#[derive(Default)]
pub(super) struct TileSource {
    /// By their paths and colour keys. One that is lost is `None`.
    pictures: HashMap<(PathBuf, Option<Color>), Option<Rc<Image>>>,
    /// The pictures that are stored inside Tiled's files.
    pub(super) stored: HashMap<PathBuf, Vec<u8>>,
    pub(super) classes: Rc<Classes>,
}

pub(super) fn color(given: tiled::Color) -> Color {
    Color([given.red, given.green, given.blue, given.alpha])
}

pub(super) fn cut(tileset: &Tileset) -> Cut {
    Cut {
        grid: Size::new(tileset.tile_width, tileset.tile_height),
        margin: tileset.margin,
        spacing: tileset.spacing,
    }
}

pub(super) fn name_of(tileset: &Tileset) -> &str {
    if tileset.name.trim().is_empty() {
        "tile"
    } else {
        &tileset.name
    }
}

/// Takes out the frames that old games give in the properties `animation-frameN` and `animation-delayN`, in hundredths of a second.
fn take_frames(properties: &mut JsonObject) -> Vec<(u32, u32)> {
    let mut frames = Vec::new();
    loop {
        let names = ["frame", "delay"].map(|part| format!("animation-{part}{}", frames.len()));
        let number = |name: &String| {
            properties.get(name).and_then(|json| {
                json.as_str()
                    .map_or(json.to_string(), str::to_owned)
                    .trim()
                    .parse::<u32>()
                    .ok()
            })
        };
        let [Some(id), Some(delay)] = names.each_ref().map(number) else {
            return frames;
        };
        frames.push((id, delay.saturating_mul(10)));
        for name in &names {
            properties.shift_remove(name);
        }
    }
}

impl TileSource {
    /// Forgets its pictures if they take much room.
    pub(super) fn trim(&mut self) {
        if self
            .pictures
            .values()
            .flatten()
            .map(|picture| picture.size().count())
            .sum::<u64>()
            > FILE_PIXELS
        {
            self.pictures.clear();
        }
    }

    pub(super) fn picture(
        &mut self,
        importer: &mut Importer<'_>,
        source: &tiled::Image,
    ) -> ImportResult<Option<Rc<Image>>> {
        let transparent = source
            .transparent_colour
            .map(|key| color(tiled::Color { alpha: 255, ..key }));
        let key = (tidy(&source.source), transparent);
        if !self.pictures.contains_key(&key) {
            let bytes = self
                .stored
                .get(&key.0)
                .cloned()
                .map_or_else(|| importer.bytes(&source.source), Ok);
            let picture = importer.picture_or_warn(&key.0, bytes, Size::default())?;
            let cleared = |picture: Image| match transparent {
                Some(color) => crate::exchange::ColorKey::Color(color).cleared(&picture),
                None => picture,
            };
            self.pictures
                .insert(key.clone(), picture.map(cleared).map(Rc::new));
        }
        Ok(self.pictures[&key].clone())
    }

    /// How many tiles a tileset's picture has across and down, or `None` for a collection of pictures.
    pub(super) fn grid(
        &mut self,
        importer: &mut Importer<'_>,
        tileset: &Tileset,
    ) -> ImportResult<Option<Size>> {
        let Some(source) = &tileset.image else {
            return Ok(None);
        };
        Ok(Some(
            self.picture(importer, source)?
                .map_or(Size::default(), |picture| {
                    cut(tileset).count_in(picture.size())
                }),
        ))
    }

    /// It is `None` if the picture is lost, or has no such tile.
    pub(super) fn image(
        &mut self,
        importer: &mut Importer<'_>,
        tileset: &Tileset,
        id: u32,
    ) -> ImportResult<Option<Image>> {
        let own = tileset.get_tile(id);
        let source = own
            .as_ref()
            .and_then(|tile| tile.image.as_ref())
            .or(tileset.image.as_ref());
        let picture = match source {
            Some(source) => self.picture(importer, source)?,
            None if tileset.tiles().len() == 0 => return Ok(None),
            None => Some(Rc::default()),
        };
        let Some(picture) = picture else {
            return Ok(None);
        };
        let area = match own.as_ref().and_then(|tile| tile.image_rect) {
            Some(part) if part.width > 0 && part.height > 0 => {
                let [x, y, width, height] = [part.x, part.y, part.width, part.height]
                    .map(|number| number.clamp(0, 1 << 26));
                Some(
                    Area::new(Position::new(x, y), Size::new(width as u32, height as u32))
                        .intersection(picture.size().area()),
                )
            }
            Some(_) => Some(picture.size().area()),
            None => cut(tileset).area(picture.size(), id),
        };
        let Some(area) = area.filter(|area| !area.is_empty()) else {
            importer.warn(format!(
                "Tiles that the tileset {} does not have are blank",
                name_of(tileset)
            ));
            return Ok(None);
        };
        importer.count_pixels(area.size.count().max(64) / 4)?;
        Ok(Some(Image::cut_from(&*picture, area)))
    }

    /// A tile's properties, with its class, and Blocking if it has a collision shape.
    pub(super) fn properties(
        &self,
        importer: &mut Importer<'_>,
        tileset: &Tileset,
        id: u32,
    ) -> JsonObject {
        let Some(own) = tileset.get_tile(id) else {
            return JsonObject::new();
        };
        let mut properties =
            self.classes
                .properties(&own.properties, &own.user_type, &ObjectNames::new());
        if !own.user_type.is_empty() {
            properties.insert("Class".to_owned(), own.user_type.clone().into());
        }
        let has_shape = own
            .collision
            .as_ref()
            .is_some_and(|shapes| !shapes.object_data().is_empty());
        if has_shape && importer.blocks(MarkKind::Shape, "Collision shapes", true) == Some(true) {
            properties
                .entry(actor::BLOCKING.name)
                .or_insert(true.into());
            importer.warn(format!(
                "A tile of {} that has a collision shape blocks its whole cell",
                name_of(tileset)
            ));
        }
        properties
    }

    /// A tile that is lost is a blank one, of `blank_side`.
    pub(super) fn tile(
        &mut self,
        importer: &mut Importer<'_>,
        tileset: &Tileset,
        id: u32,
        blank_side: u32,
    ) -> ImportResult<ImportedTile> {
        let own = tileset.get_tile(id);
        let mut properties = self.properties(importer, tileset, id);
        let file = own
            .as_ref()
            .and_then(|tile| tile.image.as_ref()?.source.file_stem());
        let name = match (properties.shift_remove(super::NAME_PROPERTY), file) {
            (Some(Json::String(name)), _) => name,
            (_, Some(stem)) => stem.to_string_lossy().into_owned(),
            (_, None) => tile_name(
                name_of(tileset),
                id,
                self.grid(importer, tileset)?.map_or(0, Size::count),
            ),
        };
        let animation = own
            .as_ref()
            .and_then(|tile| tile.animation.as_ref())
            .filter(|frames| !frames.is_empty());
        let mut frames = match animation {
            Some(frames) => frames
                .iter()
                .map(|frame| (frame.tile_id, frame.duration))
                .collect(),
            None => take_frames(&mut properties),
        };
        if frames.is_empty() {
            frames.push((id, 1));
        }
        let side = blank_side.clamp(1, limits::IMAGE_SIDE);
        let mut timed = Vec::new();
        for (id, duration) in frames {
            let image = self.image(importer, tileset, id)?;
            timed.push((
                image.unwrap_or_else(|| Image::filled(Size::new(side, side), Color::TRANSPARENT)),
                duration.max(1),
            ));
        }
        Ok(ImportedTile {
            frames: importer.evenly_timed(&name, timed)?,
            name,
            properties,
        })
    }
}
