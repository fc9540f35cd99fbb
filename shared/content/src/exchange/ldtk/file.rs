//! The parts of LDtk's JSON that an import reads.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::Position;

#[derive(Deserialize)]
pub(super) struct Project {
    pub(super) defs: Definitions,
    #[serde(default)]
    pub(super) levels: Vec<Level>,
    #[serde(default)]
    pub(super) worlds: Vec<World>,
    #[serde(rename = "defaultGridSize")]
    pub(super) default_grid_size: Option<i32>,
    #[serde(rename = "worldLayout")]
    pub(super) layout: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct World {
    #[serde(rename = "worldLayout")]
    pub(super) layout: Option<String>,
    pub(super) levels: Vec<Level>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Definitions {
    pub(super) layers: Vec<LayerDefinition>,
    pub(super) tilesets: Vec<Tileset>,
    pub(super) entities: Vec<EntityDefinition>,
}

/// Before 0.8, only this said how large an entity is.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct EntityDefinition {
    pub(super) identifier: String,
    pub(super) width: f64,
    pub(super) height: f64,
    pub(super) pivot_x: f64,
    pub(super) pivot_y: f64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct LayerDefinition {
    pub(super) uid: i64,
    pub(super) int_grid_values: Vec<GridValue>,
    pub(super) parallax_factor_x: f64,
    pub(super) parallax_factor_y: f64,
    pub(super) tile_pivot_x: f64,
    pub(super) tile_pivot_y: f64,
    pub(super) auto_source_layer_def_uid: Option<i64>,
    pub(super) auto_rule_groups: Vec<RuleGroup>,
    pub(super) biome_field_uid: Option<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct GridValue {
    /// Before 0.8 it was the place in the list, counted from 1.
    pub(super) value: Option<i32>,
    pub(super) identifier: Option<String>,
    pub(super) color: String,
    pub(super) group_uid: i32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct RuleGroup {
    pub(super) uid: i64,
    pub(super) name: String,
    pub(super) active: bool,
    pub(super) is_optional: bool,
    pub(super) required_biome_values: Vec<String>,
    /// 0 if any of them will do, and 1 if it takes all.
    pub(super) biome_requirement_mode: i32,
    pub(super) rules: Vec<Rule>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Rule {
    pub(super) uid: i64,
    pub(super) active: bool,
    pub(super) size: u8,
    /// In reading order: 0 for any value, a value, or a group, each negative to forbid it.
    pub(super) pattern: Vec<i32>,
    /// The results to choose between, each of one tile or more.
    pub(super) tile_rects_ids: Vec<Vec<u32>>,
    /// Before 1.5: the results, or with a `tile_mode` of `Stamp`, the tiles of the only one.
    pub(super) tile_ids: Vec<u32>,
    pub(super) tile_mode: String,
    pub(super) alpha: Option<f64>,
    pub(super) chance: Option<f64>,
    pub(super) break_on_match: Option<bool>,
    pub(super) flip_x: bool,
    pub(super) flip_y: bool,
    pub(super) x_modulo: i32,
    pub(super) y_modulo: i32,
    pub(super) x_offset: i32,
    pub(super) y_offset: i32,
    pub(super) checker: String,
    pub(super) pivot_x: f64,
    pub(super) pivot_y: f64,
    pub(super) tile_x_offset: f64,
    pub(super) tile_y_offset: f64,
    pub(super) tile_random_x_min: f64,
    pub(super) tile_random_x_max: f64,
    pub(super) tile_random_y_min: f64,
    pub(super) tile_random_y_max: f64,
    /// What a cell off the level reads as. With none, a rule that looks there does not match.
    pub(super) out_of_bounds_value: Option<i32>,
    pub(super) perlin_active: bool,
    pub(super) perlin_scale: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Tileset {
    pub(super) uid: i64,
    pub(super) identifier: String,
    pub(super) rel_path: Option<String>,
    pub(super) embed_atlas: Option<String>,
    #[serde(default)]
    pub(super) px_wid: u16,
    #[serde(default)]
    pub(super) px_hei: u16,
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
    pub(super) world_x: Option<f64>,
    pub(super) world_y: Option<f64>,
    pub(super) world_depth: Option<i32>,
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
    /// Before 0.8, in place of that.
    #[serde(default)]
    pub(super) int_grid: Vec<OldValue>,
    /// The optional groups of rules that are on here.
    #[serde(default)]
    pub(super) optional_rules: Vec<i64>,
    #[serde(default)]
    pub(super) auto_layer_tiles: Vec<PlacedTile>,
    #[serde(default)]
    pub(super) grid_tiles: Vec<PlacedTile>,
    #[serde(default)]
    pub(super) entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct OldValue {
    pub(super) coord_id: u32,
    /// It is counted from 0.
    pub(super) v: i32,
}

#[derive(Deserialize)]
pub(super) struct PlacedTile {
    pub(super) px: [f64; 2],
    /// It is negative or null if the tileset is lost.
    pub(super) src: [Option<i32>; 2],
    /// Of an auto-layer's tile, the first is the uid of its rule.
    #[serde(default)]
    pub(super) d: Vec<i64>,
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
    #[serde(rename = "__pivot")]
    pub(super) pivot: Option<[f64; 2]>,
    pub(super) width: Option<f64>,
    pub(super) height: Option<f64>,
    #[serde(rename = "__tile")]
    pub(super) tile: Option<TileRect>,
    #[serde(default)]
    pub(super) field_instances: Vec<Field>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct TileRect {
    pub(super) tileset_uid: Option<i64>,
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) w: f64,
    pub(super) h: f64,
    /// Before 1.0, in place of those four.
    pub(super) src_rect: Option<[f64; 4]>,
}

#[derive(Deserialize)]
pub(super) struct Field {
    #[serde(rename = "__identifier")]
    pub(super) name: String,
    #[serde(rename = "defUid")]
    pub(super) definition: Option<i64>,
    /// The value stays text, since a tree of it could take far more memory than the file.
    #[serde(rename = "__value")]
    pub(super) value: Option<Box<RawValue>>,
}

impl Layer {
    pub(super) fn is_int_grid(&self) -> bool {
        self.kind == "IntGrid"
    }

    /// The index of each cell of an IntGrid that has a value, with that.
    pub(super) fn values(&self) -> impl Iterator<Item = (usize, i32)> {
        let old = self
            .int_grid
            .iter()
            .filter(|_| self.int_grid_csv.is_empty());
        let old = old.map(|cell| (cell.coord_id as usize, cell.v.saturating_add(1)));
        self.int_grid_csv
            .iter()
            .copied()
            .enumerate()
            .chain(old)
            .filter(|(_, value)| *value > 0)
    }

    /// Its offset in cells, if that is in whole ones.
    pub(super) fn shift(&self) -> Option<Position> {
        let side = i32::from(self.grid_size.max(1));
        let [x, y] = [self.offset_x, self.offset_y].map(i32::from);
        (x % side == 0 && y % side == 0).then(|| Position::new(x / side, y / side))
    }

    pub(super) fn tiles(&self) -> impl Iterator<Item = &PlacedTile> {
        self.auto_layer_tiles.iter().chain(&self.grid_tiles)
    }
}

impl Level {
    /// The lowest first.
    pub(super) fn layers(&self) -> impl DoubleEndedIterator<Item = &Layer> + Clone {
        self.layer_instances.iter().flatten().rev()
    }
}

impl Definitions {
    pub(super) fn of(&self, layer: &Layer) -> Option<&LayerDefinition> {
        self.layers
            .iter()
            .find(|definition| Some(definition.uid) == layer.layer_def_uid)
    }
}

impl LayerDefinition {
    pub(super) fn values(&self) -> impl Iterator<Item = (i32, &GridValue)> {
        (1..)
            .zip(&self.int_grid_values)
            .map(|(place, own)| (own.value.unwrap_or(place), own))
    }
}
