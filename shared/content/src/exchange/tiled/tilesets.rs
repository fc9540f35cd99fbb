//! The tiles of Tiled's tilesets, with their pictures, animations and properties.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use serde_json::Value as Json;
use tiled::{PropertyValue, Tileset};

use crate::exchange::importer::{ImportedTile, Importer};
use crate::exchange::pictures::tile_name;
use crate::exchange::{Cut, ImportResult};
use crate::model::JsonObject;
use crate::property::actor;
use crate::{Area, Color, Image, Position, Size, Surface, limits};

/// A larger tileset brings only the tiles that the map uses.
const LARGEST_WHOLE_TILESET: u64 = 4096;

/// The pictures that have been read, with their colour keys applied.
#[derive(Default)]
pub(super) struct PictureCache(HashMap<(PathBuf, Option<Color>), Rc<Image>>);

/// Converts properties to JSON, in alphabetical order. `names` are those of the map's objects, by id.
pub(super) fn properties(given: &tiled::Properties, names: &HashMap<u32, String>) -> JsonObject {
    let mut object: JsonObject = given
        .iter()
        .map(|(key, given)| (key.clone(), value(given, names)))
        .collect();
    object.sort_keys();
    object
}

fn value(given: &PropertyValue, names: &HashMap<u32, String>) -> Json {
    match given {
        PropertyValue::BoolValue(flag) => (*flag).into(),
        PropertyValue::StringValue(text) => text.clone().into(),
        PropertyValue::FileValue(json) => {
            crate::parse_json(&crate::GamePath::new(""), json.as_bytes())
                .unwrap_or_else(|_| json.clone().into())
        }
        PropertyValue::ObjectValue(id) => names.get(id).cloned().into(),
        PropertyValue::ListValue(items) => items.iter().map(|item| value(item, names)).collect(),
        PropertyValue::ClassValue {
            properties: members,
            ..
        } => properties(members, names).into(),
        // `load` has turned these into the kinds above.
        PropertyValue::FloatValue(_)
        | PropertyValue::IntValue(_)
        | PropertyValue::ColorValue(_) => Json::Null,
    }
}

pub(super) fn color(given: tiled::Color) -> Color {
    Color([given.red, given.green, given.blue, given.alpha])
}

fn cut(tileset: &Tileset) -> Cut {
    Cut {
        grid: Size::new(tileset.tile_width, tileset.tile_height),
        margin: tileset.margin,
        spacing: tileset.spacing,
    }
}

impl PictureCache {
    pub(super) fn picture(
        &mut self,
        importer: &mut Importer<'_>,
        source: &tiled::Image,
    ) -> ImportResult<Rc<Image>> {
        let transparent = source
            .transparent_colour
            .map(|key| color(tiled::Color { alpha: 255, ..key }));
        let key = (source.source.clone(), transparent);
        if !self.0.contains_key(&key) {
            let mut image = importer.picture(&source.source)?;
            if let Some(transparent) = transparent {
                for at in image.size().area().positions() {
                    if image.get(at) == transparent {
                        image.set(at, Color::TRANSPARENT);
                    }
                }
            }
            self.0.insert(key.clone(), Rc::new(image));
        }
        Ok(self.0[&key].clone())
    }

    /// How many ids a tileset spans, which is one more than its highest.
    fn count(&mut self, importer: &mut Importer<'_>, tileset: &Tileset) -> ImportResult<u64> {
        match &tileset.image {
            Some(source) => Ok(cut(tileset)
                .count_in(self.picture(importer, source)?.size())
                .count()),
            None => Ok(tileset
                .tiles()
                .map(|(id, _)| u64::from(id) + 1)
                .max()
                .unwrap_or(0)),
        }
    }

    fn image(
        &mut self,
        importer: &mut Importer<'_>,
        tileset: &Tileset,
        id: u32,
    ) -> ImportResult<Image> {
        let own = tileset.get_tile(id);
        let missing = || {
            format!(
                "tile {id} is used, and the tileset {} has no such tile",
                crate::file::quoted(&tileset.name)
            )
        };
        let source = own
            .as_ref()
            .and_then(|tile| tile.image.as_ref())
            .or(tileset.image.as_ref())
            .ok_or_else(missing)?;
        let picture = self.picture(importer, source)?;
        let area = match own.as_ref().and_then(|tile| tile.image_rect) {
            Some(part) if part.width > 0 && part.height > 0 => {
                let [x, y, width, height] = [part.x, part.y, part.width, part.height]
                    .map(|number| number.clamp(0, 1 << 26));
                Some(
                    Area::new(Position::new(x, y), Size::new(width as u32, height as u32))
                        .intersection(picture.size().area()),
                )
                .filter(|area| !area.is_empty())
            }
            Some(_) => Some(picture.size().area()),
            None => cut(tileset).area(picture.size(), id),
        };
        let area = area.ok_or_else(missing)?;
        importer.count_pixels(area.size.count().max(64) / 4)?;
        Ok(Image::cut_from(&*picture, area))
    }

    pub(super) fn tile(
        &mut self,
        importer: &mut Importer<'_>,
        tileset: &Tileset,
        id: u32,
    ) -> ImportResult<ImportedTile> {
        let own = tileset.get_tile(id);
        let file = own
            .as_ref()
            .and_then(|tile| tile.image.as_ref()?.source.file_stem());
        let name = match file {
            Some(stem) => stem.to_string_lossy().into_owned(),
            None => tile_name(
                if tileset.name.trim().is_empty() {
                    "tile"
                } else {
                    &tileset.name
                },
                id,
                self.count(importer, tileset)?,
            ),
        };
        let mut tile = ImportedTile::plain(name, self.image(importer, tileset, id)?);
        let Some(own) = own else { return Ok(tile) };
        if let Some(frames) = own.animation.as_ref().filter(|frames| !frames.is_empty()) {
            let timed = frames
                .iter()
                .map(|frame| {
                    Ok((
                        self.image(importer, tileset, frame.tile_id)?,
                        frame.duration,
                    ))
                })
                .collect::<ImportResult<_>>()?;
            tile.frames = importer.evenly_timed(&tile.name, timed)?;
        }
        tile.properties = properties(&own.properties, &HashMap::new());
        if let Some(Json::String(name)) = tile.properties.shift_remove(super::NAME_PROPERTY) {
            tile.name = name;
        }
        if !own.user_type.is_empty() {
            tile.properties
                .insert("Class".to_owned(), own.user_type.clone().into());
        }
        if own
            .collision
            .as_ref()
            .is_some_and(|shapes| !shapes.object_data().is_empty())
        {
            tile.properties
                .entry(actor::BLOCKING.name)
                .or_insert(true.into());
            importer.warn(format!(
                "A tile of {} that has a collision shape blocks its whole cell",
                tileset.name
            ));
        }
        Ok(tile)
    }

    /// Brings in every tile that has anything in it, used or not, so that the designer can paint with it.
    pub(super) fn import_all_tiles(
        &mut self,
        importer: &mut Importer<'_>,
        tileset: &Tileset,
    ) -> ImportResult<()> {
        let mut ids: Vec<_> = match (&tileset.image, self.count(importer, tileset)?) {
            (Some(_), count) => (0..count.min(LARGEST_WHOLE_TILESET + 1) as u32).collect(),
            (None, _) => tileset
                .tiles()
                .filter(|(_, tile)| tile.image.is_some())
                .map(|(id, _)| id)
                .collect(),
        };
        if ids.len() as u64 > LARGEST_WHOLE_TILESET {
            importer.warn(format!(
                "{} has more than {LARGEST_WHOLE_TILESET} tiles, so only those that are used come along",
                tileset.name
            ));
            ids.clear();
        }
        ids.sort_unstable();
        if !tileset.properties.is_empty() {
            importer.warn(format!(
                "The properties of the tileset {} itself are left out",
                tileset.name
            ));
        }
        for id in ids {
            let tile = self.tile(importer, tileset, id)?;
            let known = importer.content().images().len();
            if tile.size().width.max(tile.size().height) > limits::IMAGE_SIDE {
                importer.warn(format!(
                    "{} is larger than {1}×{1}, so it comes along only where a layer uses it, cut into cells",
                    tile.name,
                    limits::IMAGE_SIDE
                ));
            } else if !tile.is_blank() || !tile.properties.is_empty() {
                importer.tile(&tile)?;
                importer.merged += usize::from(
                    importer.content().images().len() == known && tile.frames.len() == 1,
                );
            }
        }
        Ok(())
    }
}
