//! What a map's file held when it was last imported, kept beside the map as checksums. An update applies only what differs
//! from that, and so leaves alone whatever was changed here.

use std::collections::BTreeMap;
use std::io::{Read, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Crc;
use serde::{Deserialize, Serialize};

use super::actors::Converted;
use super::{ImportedMap, ImportedTile, MapName, SourceTile};
use crate::exchange::words;
use crate::file::layout;
use crate::property::{Properties, actor};
use crate::{Cell, Content, Kept, Layer, Position, Size, Surface, Value, limits};

/// What a cell's print keeps of its tile's.
const PRINT_BITS: u32 = u32::MAX >> 4;

/// The checksum of each property, by its name.
pub(super) type Prints = BTreeMap<String, u32>;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Record {
    source: String,
    /// The name of the folder or the project that the source is in, which tells apart sources of one name.
    folder: String,
    origin: [i32; 2],
    /// Where its world has it.
    pub(super) corner: Option<[i32; 2]>,
    size: [u32; 2],
    /// What the designer chose to block, or not to.
    pub(super) choices: BTreeMap<String, bool>,
    pub(super) properties: Prints,
    pub(super) layers: BTreeMap<String, LayerRecord>,
    /// By their prints.
    pub(super) tiles: BTreeMap<u32, TileRecord>,
    /// By what their own program knows them by.
    pub(super) actors: BTreeMap<String, ActorRecord>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct LayerRecord {
    /// What it is called here, if that is not what the file calls it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) name: Option<String>,
    pub(super) properties: Prints,
    /// The print of each cell in reading order, in four bytes with the lowest first, through zlib and base64.
    cells: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct ActorRecord {
    pub(super) id: String,
    /// Whether its layer's name says that it is a warp.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_warp: bool,
    pub(super) properties: Prints,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct TileRecord {
    /// What the import calls it.
    pub(super) source: String,
    /// The tile that it became.
    pub(super) name: String,
    #[serde(skip_serializing_if = "Prints::is_empty")]
    pub(super) properties: Prints,
}

pub(in crate::exchange) fn value_print(value: &Value) -> u32 {
    let mut sum = Crc::new();
    sum.update(value.to_json().to_string().as_bytes());
    sum.sum()
}

pub(super) fn tile_print(tile: &ImportedTile) -> u32 {
    let mut sum = Crc::new();
    for frame in &tile.frames {
        sum.update(&frame.to_rgba());
    }
    // What blocks can be chosen, and a choice changes no cell.
    let mut properties = tile.properties.clone();
    properties.shift_remove(actor::BLOCKING.name);
    sum.update(serde_json::Value::from(properties).to_string().as_bytes());
    sum.sum()
}

/// An actor's name, Id and map are ours, and no part of what its file says.
pub(super) fn prints(properties: &Properties) -> Prints {
    let given = properties.iter().filter(|(name, _)| {
        ![actor::UNIQUE_NAME.name, actor::ID.name, actor::MAP.name].contains(name)
    });
    given
        .map(|(name, value)| (name.to_owned(), value_print(value)))
        .collect()
}

pub(super) fn id_of(own: &Properties) -> String {
    own.own(&actor::ID)
        .unwrap_or_else(|| own.unique_name().to_owned())
}

impl ImportedMap {
    /// It is 0 only for an empty cell.
    pub(super) fn cell_print(&self, cell: Cell) -> u32 {
        cell.legend_index().map_or(0, |index| {
            self.sources[index].print << 4 | 8 | cell.bits() & 7
        })
    }

    fn packed_prints(&self, layer: &Layer) -> String {
        let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::new(3));
        for y in 0..self.map.size().height {
            let cells = layer.cells().row(y as usize).flatten();
            let row: Vec<_> = cells
                .flat_map(|cell| self.cell_print(*cell).to_le_bytes())
                .collect();
            // Writing to memory cannot fail.
            let _ = packer.write_all(&row);
        }
        BASE64_STANDARD.encode(packer.finish().unwrap_or_default())
    }
}

fn position(axes: [i32; 2]) -> Position {
    let [x, y] = axes.map(|at| at.clamp(-1 << 25, 1 << 25));
    Position::new(x, y)
}

impl Record {
    /// The error says how it is damaged.
    pub(super) fn read(content: &Content, map: &str) -> Result<Option<Self>, String> {
        let Some((path, kept)) = content.kept_file(&layout::import_record(map)) else {
            return Ok(None);
        };
        let read = || {
            let text =
                crate::decode_text(path, kept.data.bytes()?).map_err(|problem| problem.message)?;
            let record: Self = serde_json::from_str(&text).map_err(|error| error.to_string())?;
            match record
                .size
                .iter()
                .all(|side| (1..=limits::MAP_SIDE).contains(side))
            {
                true => Ok(Some(record)),
                false => Err("it has no Size of a map".to_owned()),
            }
        };
        read().map_err(|cause| format!("the game's {path} is damaged ({cause}). Restore it, or delete it to update {map} by names alone"))
    }

    pub(super) fn of(map: &MapName, imported: &ImportedMap, actors: &[Converted]) -> Self {
        let tile = |(tile, name): (&SourceTile, &String)| {
            let record = TileRecord {
                source: tile.name.clone(),
                name: name.clone(),
                properties: tile.properties.clone(),
            };
            (tile.print & PRINT_BITS, record)
        };
        let layer = |layer: &Layer| {
            (
                layer.name().to_string(),
                LayerRecord {
                    name: None,
                    properties: prints(&layer.properties),
                    cells: imported.packed_prints(layer),
                },
            )
        };
        let actor = |actor: &Converted| {
            (
                actor.imported.name.source.clone(),
                ActorRecord {
                    id: String::new(),
                    is_warp: words::says_warp(&actor.imported.layer),
                    properties: prints(&actor.own),
                },
            )
        };
        Self {
            source: map.source.to_string(),
            folder: map.folder.clone(),
            corner: None,
            tiles: imported
                .sources
                .iter()
                .zip(imported.map.legend().iter())
                .map(tile)
                .collect(),
            choices: BTreeMap::new(),
            origin: [imported.origin.x, imported.origin.y],
            size: [imported.map.size().width, imported.map.size().height],
            properties: prints(&imported.map.properties),
            layers: imported.map.layers().iter().map(layer).collect(),
            actors: actors.iter().map(actor).collect(),
        }
    }

    /// Notes which actor an object has become.
    pub(super) fn identify(&mut self, source: &str, id: String) {
        if let Some(actor) = self.actors.get_mut(source) {
            actor.id = id;
        }
    }

    pub(super) fn source(&self) -> &str {
        &self.source
    }

    pub(super) fn folder(&self) -> &str {
        &self.folder
    }

    /// The tile of a cell's print.
    pub(super) fn tile(&self, print: u32) -> Option<&TileRecord> {
        self.tiles.get(&(print >> 4)).filter(|_| print != 0)
    }

    /// What one of its layers is called here.
    pub(super) fn layer_name<'a>(&'a self, layer: &'a str) -> &'a str {
        self.layers
            .get(layer)
            .and_then(|own| own.name.as_deref())
            .unwrap_or(layer)
    }

    pub(super) fn origin(&self) -> Position {
        position(self.origin)
    }

    pub(super) fn size(&self) -> Size {
        Size::new(self.size[0], self.size[1])
    }

    /// The prints of a layer's cells, or `None` if it had no such layer or they are damaged.
    pub(super) fn cells(&self, layer: &str) -> Option<impl Surface<Value = u32> + use<>> {
        let packed = BASE64_STANDARD
            .decode(&self.layers.get(layer)?.cells)
            .ok()?;
        let mut bytes = vec![0; self.size().count() as usize * 4];
        flate2::bufread::ZlibDecoder::new(&packed[..])
            .read_exact(&mut bytes)
            .ok()?;
        let mut prints = bytes
            .as_chunks()
            .0
            .iter()
            .map(|print| u32::from_le_bytes(*print));
        Some(crate::Raster::from_fn(self.size(), |_| {
            prints.next().unwrap_or(0)
        }))
    }

    pub(super) fn to_file(&self) -> Kept {
        Kept {
            data: serde_json::to_vec(self).unwrap_or_default().into(),
            problem: None,
        }
    }
}
