//! A map as Tiled's `.tmx`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value as Json;

use super::NAME_PROPERTY;
use super::cells::Gid;
use crate::exchange::sheet::{columns_for, sheet_of};
use crate::model::JsonObject;
use crate::property::{Source, Traits, actor, layer, tile};
use crate::{Animation, Area, Cell, Content, Image, Layer, Map, Name, Resolver, Size, Surface};

/// Escapes text for an attribute. XML has no way to write most control characters.
fn escaped(text: &str) -> String {
    quick_xml::escape::escape(text)
        .replace('\n', "&#10;")
        .replace('\t', "&#9;")
        .replace(
            |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'),
            " ",
        )
}

fn properties_xml(values: &JsonObject, indent: &str) -> String {
    let property = |(name, json): (&String, &Json)| {
        let (kind, value) = match json {
            Json::Bool(_) => ("bool", json.to_string()),
            Json::Number(number) if number.to_string().parse::<i32>().is_ok() => {
                ("int", json.to_string())
            }
            Json::Number(_) => ("float", json.to_string()),
            Json::String(text) => ("string", text.clone()),
            _ => ("string", json.to_string()),
        };
        format!(
            "{indent} <property name=\"{}\" type=\"{kind}\" value=\"{}\"/>\n",
            escaped(name),
            escaped(&value)
        )
    };
    if values.is_empty() {
        String::new()
    } else {
        format!(
            "{indent}<properties>\n{}{indent}</properties>\n",
            values.iter().map(property).collect::<String>()
        )
    }
}

/// What is set or inherited, since Tiled knows nothing of Granters.
fn effective(traits: &Traits<'_>, except: &[&str]) -> JsonObject {
    let names = traits
        .own()
        .table()
        .iter()
        .map(|row| row.name)
        .chain(traits.custom_names())
        .filter(|name| !except.contains(name) && *name != actor::RECEIVER.name);
    let entry = |name: &str| match traits.lookup(name) {
        (_, Source::Default) => None,
        (value, _) => Some((name.to_owned(), value?.to_json())),
    };
    names.filter_map(entry).collect()
}

/// A tileset has one size of tile, so there is one for each size. A tile is known by its image, or by its own name if
/// that tells it from others with the image.
#[derive(Default)]
struct Tilesets<'a>(BTreeMap<(u32, u32), IndexMap<String, Entry<'a>>>);

struct Entry<'a> {
    image: &'a Arc<Image>,
    frames: Vec<usize>,
    properties: JsonObject,
}

/// Where a tile is among the [`Tilesets`].
#[derive(Clone, Copy)]
struct TileAddress {
    /// The width and height of the tiles of its tileset.
    size: (u32, u32),
    index: usize,
}

/// An actor that becomes an object.
struct ExportedActor<'a> {
    z_index: i32,
    area: Area,
    /// The tile that shows it, if it has a picture.
    address: Option<TileAddress>,
    traits: Traits<'a>,
}

impl<'a> Tilesets<'a> {
    fn add(
        &mut self,
        content: &'a Content,
        name: &str,
        frames: &Animation,
        mut properties: JsonObject,
        warnings: &mut IndexSet<String>,
    ) -> Option<TileAddress> {
        let images: Vec<_> = frames
            .frames()
            .iter()
            .filter_map(|frame| Some((frame, content.image(frame)?)))
            .collect();
        let Some((_, first)) = images.first() else {
            warnings.insert(format!("{name} has no image, and is left out"));
            return None;
        };
        let size = (first.size().width, first.size().height);
        let set = self.0.entry(size).or_default();
        let mut add = |key: String, image, frames, properties| {
            let entry = set.entry(key);
            let index = entry.index();
            entry.or_insert(Entry {
                image,
                frames,
                properties,
            });
            index
        };
        let is_even = images.iter().all(|(_, image)| image.size() == first.size());
        if !is_even {
            warnings.insert(format!(
                "The frames of {name} differ in size, so it shows only the first"
            ));
        }
        let animated = images.iter().filter(|_| is_even && images.len() > 1);
        let named = |name: &str| JsonObject::from_iter([(NAME_PROPERTY.to_owned(), name.into())]);
        let frames: Vec<_> = animated
            .map(|(frame, image)| add(format!("{frame} [] {{}}"), image, Vec::new(), named(frame)))
            .collect();
        let key = format!("{name} {frames:?} {}", Json::from(properties.clone()));
        properties.extend(named(name));
        let index = add(key, first, frames, properties);
        Some(TileAddress { size, index })
    }

    fn number(&self, TileAddress { size, index }: TileAddress) -> u32 {
        (1 + self
            .0
            .range(..size)
            .map(|(_, set)| padded(set.len()))
            .sum::<usize>()
            + index) as u32
    }
}

/// How many tiles Tiled sees in a sheet of `count` images. It counts the blank cells at the end too.
fn padded(count: usize) -> usize {
    count.next_multiple_of(columns_for(count) as usize)
}

/// The files of the export, each with its name, and what could not go along. The first is `<stem>.tmx`.
#[allow(clippy::type_complexity, reason = "two plain lists")]
pub fn export_tiled(
    content: &Content,
    name: &Name,
    map: &Map,
    stem: &str,
) -> Result<(Vec<(String, Vec<u8>)>, Vec<String>), String> {
    let resolver = Resolver::new(content);
    let side = content.tile_size(map);
    let mut tilesets = Tilesets::default();
    let mut warnings = IndexSet::new();
    let used: BTreeSet<_> = map
        .layers()
        .iter()
        .flat_map(|layer| layer.cells().filled_cells())
        .filter_map(|(_, cell)| cell.legend_index())
        .collect();
    let mut legend = vec![None; map.legend().len()];
    for (index, name) in map
        .legend()
        .iter()
        .enumerate()
        .filter(|(index, _)| used.contains(index))
    {
        let tile = resolver.tile(name);
        let address = tilesets.add(
            content,
            name,
            &tile.frames,
            effective(&resolver.tile_traits(name), &[tile::FRAMES.name]),
            &mut warnings,
        );
        legend[index] = address.map(|address| (address, tile.z_index));
    }
    let mut actors = Vec::new();
    for traits in content
        .actors_on(name)
        .into_iter()
        .filter_map(|(key, _)| Some(resolver.traits(content.actor(key)?)))
    {
        let animations = traits.get(&actor::ANIMATIONS);
        let sprite = traits.get(&actor::SPRITE);
        let shown = Animation::for_state(&animations, "idle", &traits.get(&actor::FACING))
            .unwrap_or(&sprite);
        let address = if shown.is_empty() {
            None
        } else {
            tilesets.add(
                content,
                shown.label(),
                shown,
                JsonObject::new(),
                &mut warnings,
            )
        };
        if let Some((_, area)) = traits.footprint() {
            actors.push(ExportedActor {
                z_index: traits.get(&actor::Z_INDEX),
                area,
                address,
                traits,
            });
        }
    }
    actors.sort_by_key(|actor| (actor.z_index, actor.area.last().y));

    // Each with its ZIndex. A tile with one of its own goes to a layer of its own.
    let mut parts = Vec::new();
    let ours: Vec<_> = legend
        .iter()
        .map(|entry| entry.map(|(address, z_index)| (tilesets.number(address), z_index)))
        .collect();
    let of = |cell: Cell| ours[cell.legend_index()?];
    for layer in map
        .layer_order()
        .into_iter()
        .map(|index| &map.layers()[index])
    {
        let bands: BTreeSet<_> = layer
            .cells()
            .filled_cells()
            .filter_map(|(_, cell)| of(cell))
            .map(|(_, band)| band)
            .chain([None])
            .collect();
        for band in bands {
            let number = |cell: Cell| {
                of(cell)
                    .filter(|(_, own)| *own == band)
                    .map_or(0, |(number, _)| Gid::new(number, cell.flips()).0)
            };
            parts.push((
                band.unwrap_or(layer.z_index()),
                layer_xml(layer, band, parts.len() + 1, number),
            ));
        }
    }
    let mut objects = 0;
    for group in actors.chunk_by(|a, b| a.z_index == b.z_index) {
        let name = if group[0].z_index == 0 {
            "actors".to_owned()
        } else {
            format!("actors at {}", group[0].z_index)
        };
        let mut xml = format!(
            " <objectgroup id=\"{}\" name=\"{name}\" draworder=\"index\">\n",
            parts.len() + 1
        );
        for ExportedActor {
            area,
            address,
            traits,
            ..
        } in group
        {
            objects += 1;
            let [mut x, mut y, mut width, mut height] = [
                area.origin.x,
                area.origin.y,
                area.size.width as i32,
                area.size.height as i32,
            ]
            .map(|cells| i64::from(cells) * i64::from(side));
            y += address.map_or(0, |_| height);
            if let Some(address) = address
                && area.size == Size::ONE
            {
                let (own_width, own_height) = address.size;
                x += (width - i64::from(own_width)).div_euclid(2);
                width = own_width.into();
                height = own_height.into();
            }
            let tile = address.map(|address| format!(" gid=\"{}\"", tilesets.number(address)));
            let is_hidden = traits.get(&actor::HIDDEN);
            let said = [
                &crate::exchange::BUILT_INTO_OBJECTS[..],
                &[actor::SPRITE.name],
            ]
            .concat();
            let mut values = effective(traits, &said);
            if tile.is_none() {
                values.insert(actor::HIDDEN.name.to_owned(), is_hidden.into());
            }
            let name = escaped(traits.own().unique_name());
            let class = escaped(&traits.get(&actor::TYPE));
            let visible = u8::from(tile.is_some() && !is_hidden);
            xml += &format!(
                "  <object id=\"{objects}\" name=\"{name}\" type=\"{class}\"{} x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" visible=\"{visible}\">\n",
                tile.unwrap_or_default()
            );
            xml += &(properties_xml(&values, "   ") + "  </object>\n");
        }
        parts.push((group[0].z_index, xml + " </objectgroup>\n"));
    }
    parts.sort_by_key(|(z_index, _)| *z_index);

    let Size { width, height } = map.size();
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<map version=\"1.8\" orientation=\"orthogonal\" renderorder=\"right-down\" width=\"{width}\" height=\"{height}\" tilewidth=\"{side}\" tileheight=\"{side}\" infinite=\"0\" nextlayerid=\"{}\" nextobjectid=\"{}\">\n",
        parts.len() + 1,
        objects + 1
    );
    let mut own = map.properties.to_json();
    own.shift_remove(crate::property::map::TILE_SIZE.name);
    xml += &properties_xml(&own, " ");
    let mut files = Vec::new();
    let milliseconds = 1000
        / content
            .conditions()
            .count(&crate::conditions::animation::IDLE_RATE)
            .max(1);
    for (size, set) in &tilesets.0 {
        let name = if *size == (side, side) {
            format!("{stem}-tiles")
        } else {
            format!("{stem}-tiles-{}x{}", size.0, size.1)
        };
        let (sheet, _) = sheet_of(&set.values().map(|entry| &**entry.image).collect::<Vec<_>>())?;
        xml += &format!(
            " <tileset firstgid=\"{}\" name=\"{}\" tilewidth=\"{}\" tileheight=\"{}\" tilecount=\"{}\" columns=\"{}\">\n",
            tilesets.number(TileAddress {
                size: *size,
                index: 0
            }),
            escaped(&name),
            size.0,
            size.1,
            padded(set.len()),
            columns_for(set.len())
        );
        xml += &format!(
            "  <image source=\"{}.png\" width=\"{}\" height=\"{}\"/>\n",
            escaped(&name),
            sheet.size().width,
            sheet.size().height
        );
        for (id, entry) in set.values().enumerate() {
            let frames: String = entry
                .frames
                .iter()
                .map(|frame| {
                    format!("    <frame tileid=\"{frame}\" duration=\"{milliseconds}\"/>\n")
                })
                .collect();
            let animation = if frames.is_empty() {
                frames
            } else {
                format!("   <animation>\n{frames}   </animation>\n")
            };
            xml += &format!(
                "  <tile id=\"{id}\">\n{}{animation}  </tile>\n",
                properties_xml(&entry.properties, "   ")
            );
        }
        xml += " </tileset>\n";
        files.push((name + ".png", sheet.to_png()?));
    }
    xml.extend(parts.into_iter().map(|(_, part)| part));
    files.insert(0, (format!("{stem}.tmx"), (xml + "</map>\n").into_bytes()));
    Ok((files, warnings.into_iter().collect()))
}

fn layer_xml(layer: &Layer, band: Option<i32>, id: usize, number: impl Fn(Cell) -> u32) -> String {
    use std::fmt::Write;
    let own = &layer.properties;
    let size = layer.cells().size();
    let name = band.map_or_else(
        || layer.name().to_string(),
        |z_index| format!("{} at {z_index}", layer.name()),
    );
    let [offset_x, offset_y] = own.get(&layer::OFFSET);
    let [parallax_x, parallax_y] = own.get(&layer::PARALLAX);
    let mut xml = format!(
        " <layer id=\"{id}\" name=\"{}\" width=\"{}\" height=\"{}\" opacity=\"{}\"",
        escaped(&name),
        size.width,
        size.height,
        own.get(&layer::OPACITY)
    );
    let visible = u8::from(!own.get(&layer::HIDDEN));
    let locked = u8::from(own.get(&layer::LOCKED));
    xml += &format!(
        " visible=\"{visible}\" locked=\"{locked}\" offsetx=\"{offset_x}\" offsety=\"{offset_y}\" parallaxx=\"{parallax_x}\" parallaxy=\"{parallax_y}\">\n"
    );
    let mut values = own.to_json();
    let purposes = layer.purposes();
    values.retain(|name, _| own.row(name).is_none() || purposes.contains(&name.as_str()));
    values.insert(
        layer::Z_INDEX.name.to_owned(),
        band.unwrap_or(layer.z_index()).into(),
    );
    xml += &(properties_xml(&values, "  ") + "  <data encoding=\"csv\">");
    for at in size.area().positions() {
        // Writing to a string cannot fail.
        let _ = write!(
            xml,
            "{}{},",
            if at.x == 0 { "\n" } else { "" },
            number(layer.cells().get(at))
        );
    }
    xml.pop();
    xml + "\n</data>\n </layer>\n"
}
