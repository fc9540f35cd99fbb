//! The parts of LDtk's JSON that an import reads.

use serde::Deserialize;
use serde_json::value::RawValue;

#[derive(Deserialize)]
pub(super) struct Project {
    pub(super) defs: Definitions,
    #[serde(default)]
    pub(super) levels: Vec<Level>,
    #[serde(default)]
    pub(super) worlds: Vec<World>,
    #[serde(rename = "defaultGridSize")]
    pub(super) default_grid_size: Option<i32>,
}

#[derive(Deserialize)]
pub(super) struct World {
    pub(super) levels: Vec<Level>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Definitions {
    pub(super) layers: Vec<LayerDefinition>,
    pub(super) tilesets: Vec<Tileset>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LayerDefinition {
    pub(super) uid: i64,
    #[serde(default)]
    pub(super) int_grid_values: Vec<GridValue>,
    #[serde(default)]
    pub(super) parallax_factor_x: f64,
    #[serde(default)]
    pub(super) parallax_factor_y: f64,
}

#[derive(Deserialize)]
pub(super) struct GridValue {
    pub(super) value: i32,
    pub(super) identifier: Option<String>,
    pub(super) color: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Tileset {
    pub(super) uid: i64,
    pub(super) identifier: String,
    pub(super) rel_path: Option<String>,
    pub(super) tile_grid_size: u16,
    #[serde(default)]
    pub(super) spacing: u16,
    #[serde(default)]
    pub(super) padding: u16,
    #[serde(default)]
    pub(super) enum_tags: Vec<Tag>,
    #[serde(default)]
    pub(super) custom_data: Vec<TileData>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Tag {
    pub(super) enum_value_id: String,
    pub(super) tile_ids: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TileData {
    pub(super) tile_id: u32,
    pub(super) data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Level {
    pub(super) identifier: String,
    pub(super) px_wid: i32,
    pub(super) px_hei: i32,
    pub(super) external_rel_path: Option<String>,
    pub(super) bg_rel_path: Option<String>,
    #[serde(default)]
    pub(super) field_instances: Vec<Field>,
    /// The level's layers, the topmost first.
    pub(super) layer_instances: Option<Vec<Layer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Layer {
    #[serde(rename = "__identifier")]
    pub(super) name: String,
    #[serde(rename = "__type")]
    pub(super) kind: String,
    #[serde(rename = "__cWid")]
    pub(super) columns: u16,
    #[serde(rename = "__gridSize")]
    pub(super) grid_size: u16,
    #[serde(rename = "__opacity")]
    pub(super) opacity: Option<f64>,
    #[serde(rename = "__pxTotalOffsetX", default)]
    pub(super) offset_x: i16,
    #[serde(rename = "__pxTotalOffsetY", default)]
    pub(super) offset_y: i16,
    #[serde(rename = "__tilesetDefUid")]
    pub(super) tileset: Option<i64>,
    pub(super) layer_def_uid: Option<i64>,
    pub(super) visible: Option<bool>,
    #[serde(default)]
    pub(super) int_grid_csv: Vec<i32>,
    #[serde(default)]
    pub(super) auto_layer_tiles: Vec<PlacedTile>,
    #[serde(default)]
    pub(super) grid_tiles: Vec<PlacedTile>,
    #[serde(default)]
    pub(super) entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
pub(super) struct PlacedTile {
    pub(super) px: [f64; 2],
    pub(super) src: [u16; 2],
    /// 1 for a horizontal flip, and 2 for a vertical one.
    #[serde(default)]
    pub(super) f: u8,
    #[serde(rename = "a")]
    pub(super) alpha: Option<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entity {
    #[serde(rename = "__identifier")]
    pub(super) class: String,
    #[serde(default)]
    pub(super) iid: String,
    pub(super) px: [f64; 2],
    #[serde(rename = "__pivot", default)]
    pub(super) pivot: [f64; 2],
    #[serde(default)]
    pub(super) width: f64,
    #[serde(default)]
    pub(super) height: f64,
    #[serde(rename = "__tile")]
    pub(super) tile: Option<TileRect>,
    #[serde(default)]
    pub(super) field_instances: Vec<Field>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TileRect {
    pub(super) tileset_uid: i64,
    pub(super) x: u16,
    pub(super) y: u16,
    pub(super) w: u16,
    pub(super) h: u16,
}

#[derive(Deserialize)]
pub(super) struct Field {
    #[serde(rename = "__identifier")]
    pub(super) name: String,
    /// The value stays text, since a tree of it could take far more memory than the file.
    #[serde(rename = "__value")]
    pub(super) value: Option<Box<RawValue>>,
}
