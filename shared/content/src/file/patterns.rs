//! `patterns.json`.

use serde_json::{Value as Json, json};

use super::brushes::{Fields, grid_to_json};
use super::quoted;
use crate::model::JsonObject;
use crate::patterns::{
    Makes, Need, PatternLayer, PatternRule, PatternSet, PatternValue, limits, repeated_name,
};
use crate::{Layer, Name, Position, Raster, Size, Surface, TileRef, same_name};

pub(crate) fn from_json(json: Json) -> Result<(Vec<PatternSet>, JsonObject), String> {
    let mut fields = Fields::of(json)?;
    let sets = fields.each("Sets", read_set)?;
    if let Some(name) = repeated_name(&sets, |set| &set.name) {
        return Err(format!("two sets are named {name}"));
    }
    Ok((sets, fields.rest()))
}

fn name(fields: &mut Fields, key: &str) -> Result<Name, String> {
    Name::new(&fields.text(key)?).map_err(|cause| format!("{key}: {cause}"))
}

fn read_set(mut fields: Fields) -> Result<PatternSet, String> {
    let mut set = PatternSet::new(name(&mut fields, "Name")?);
    set.values = fields.each("Values", |mut fields| {
        Ok(PatternValue {
            name: name(&mut fields, "Name")?,
            tile: name(&mut fields, "Tile")?.to_string(),
            unknown: fields.rest(),
        })
    })?;
    set.layers = fields.each("Layers", |mut fields| {
        let mut purposes = Vec::new();
        for key in Layer::PURPOSES {
            if fields.flag(key.name)? {
                purposes.push(key.name);
            }
        }
        Ok(PatternLayer {
            name: name(&mut fields, "Name")?,
            z_index: fields.number("ZIndex", 0, -1_000_000..=1_000_000)?,
            group: fields.text("Group")?,
            purposes,
            unknown: fields.rest(),
        })
    })?;
    set.check_limits()?;
    let mut value = |key| match fields.text(key)?.as_str() {
        "" | "." => Ok(None),
        text => value_named(&set, text)
            .map(Some)
            .map_err(|cause| format!("{key}: {cause}")),
    };
    (set.outside, set.unpainted) = (value("Outside")?, value("Unpainted")?);
    set.continues = fields.flag("Continue")?;
    set.margin = fields
        .number("Margin", 0, 0..=limits::MARGIN as i32)?
        .unsigned_abs();
    set.seed = fields.number("Seed", 0, 0..=1_000_000_000)?.unsigned_abs();
    set.rules = fields.each("Rules", |fields| read_rule(&set, fields))?;
    set.unknown = fields.rest();
    set.check_limits().map(|()| set)
}

fn value_named(set: &PatternSet, name: &str) -> Result<usize, String> {
    set.value_index(name)
        .ok_or_else(|| format!("{} is not among the Values", quoted(name)))
}

/// Reads `?`, or values parted by `|`, with `!` before them to forbid them. `.` is no value.
fn read_need(set: &PatternSet, text: &str) -> Result<Need, String> {
    if text.is_empty() || text == "?" {
        return Ok(Need::ANY);
    }
    let mut need = Need::ANY.opposite();
    for name in text.trim_start_matches('!').split('|').map(str::trim) {
        let value = if name == "." {
            None
        } else {
            Some(value_named(set, name)?)
        };
        need = need.or(Need::only(value));
    }
    Ok(if text.starts_with('!') {
        need.opposite()
    } else {
        need
    })
}

fn read_rule(set: &PatternSet, mut fields: Fields) -> Result<PatternRule, String> {
    let layer = fields.text("Layer")?;
    let index = set
        .layers
        .iter()
        .position(|own| same_name(&own.name, &layer));
    let mut rule = PatternRule::new(
        index.ok_or_else(|| format!("Layer: {} is not among the set's Layers", quoted(&layer)))?,
    );
    rule.name = fields.text("Name")?;

    let rows = fields
        .rows("Pattern", |text| read_need(set, text))?
        .unwrap_or_else(|| vec![vec![Need::ANY]]);
    let side = rows.len();
    if !(1..=limits::PATTERN_SIDE as usize).contains(&side)
        || rows.iter().any(|row| row.len() != side)
    {
        return Err(format!(
            "Pattern: it must be a square of side 1 to {}",
            limits::PATTERN_SIDE
        ));
    }
    rule.pattern = Raster::from_fn(Size::new(side as u32, side as u32), |at| {
        rows[at.y as usize][at.x as usize]
    });

    let tiles = fields.rows("Tiles", TileRef::parse)?;
    rule.makes = match (
        tiles,
        fields.text("Terrain")?,
        fields.grid("Stamp", Size::new(limits::STAMP_SIDE, limits::STAMP_SIDE))?,
    ) {
        (tiles, terrain, None) if terrain.is_empty() => {
            Makes::Tiles(tiles.unwrap_or_default().concat())
        }
        (None, terrain, None) => Makes::Terrain(terrain),
        (None, terrain, Some(stamp)) if terrain.is_empty() => Makes::Stamp(stamp),
        _ => return Err("a rule has only one of Tiles, Terrain and Stamp".to_owned()),
    };
    rule.chance = fields.number("Chance", 100, 0..=100)?.unsigned_abs();
    let most = crate::limits::MAP_SIDE as i32;
    rule.cluster = fields.number("Cluster", 0, 0..=most)?.unsigned_abs();
    rule.every = Size::new(
        fields.number("Every X", 1, 1..=most)?.unsigned_abs(),
        fields.number("Every Y", 1, 1..=most)?.unsigned_abs(),
    );
    rule.offset = Position::new(
        fields.number("Offset X", 0, -most..=most)?,
        fields.number("Offset Y", 0, -most..=most)?,
    );
    rule.mirrors = [fields.flag("Flip X")?, fields.flag("Flip Y")?];
    rule.lets_through = fields.flag("Through")?;
    rule.unknown = fields.rest();
    Ok(rule)
}

/// An object of the known keys that are not null, and then the unknown ones.
fn object<const N: usize>(known: [(&str, Json); N], unknown: &JsonObject) -> Json {
    let known = known.into_iter().filter(|(_, json)| !json.is_null());
    known
        .map(|(key, json)| (key.to_owned(), json))
        .chain(unknown.clone())
        .collect()
}

fn unless<T: PartialEq + Into<Json>>(value: T, default: T) -> Json {
    if value == default {
        Json::Null
    } else {
        value.into()
    }
}

pub(crate) fn to_json(sets: &[PatternSet], unknown: &JsonObject) -> Json {
    object([("Sets", sets.iter().map(set_to_json).collect())], unknown)
}

fn set_to_json(set: &PatternSet) -> Json {
    let value = |value: &PatternValue| {
        object(
            [("Name", json!(value.name)), ("Tile", json!(value.tile))],
            &value.unknown,
        )
    };
    let layer = |layer: &PatternLayer| {
        let purposes = layer
            .purposes
            .iter()
            .map(|name| (name.to_string(), json!(true)));
        object(
            [
                ("Name", json!(layer.name)),
                ("ZIndex", json!(layer.z_index)),
                ("Group", unless(layer.group.as_str(), "")),
            ],
            &purposes.chain(layer.unknown.clone()).collect(),
        )
    };
    let name_of = |value: Option<usize>| json!(value.map(|index| &set.values[index].name));
    let known = [
        ("Name", json!(set.name)),
        ("Values", set.values.iter().map(value).collect()),
        ("Outside", name_of(set.outside)),
        ("Continue", unless(set.continues, false)),
        ("Unpainted", name_of(set.unpainted)),
        ("Margin", unless(set.margin, 0)),
        ("Seed", unless(set.seed, 0)),
        ("Layers", set.layers.iter().map(layer).collect()),
        (
            "Rules",
            set.rules
                .iter()
                .map(|rule| rule_to_json(set, rule))
                .collect(),
        ),
    ];
    object(known, &set.unknown)
}

fn rule_to_json(set: &PatternSet, rule: &PatternRule) -> Json {
    let rows = rule
        .pattern
        .values()
        .chunks(rule.pattern.size().width as usize);
    let row = |row: &[Need]| {
        row.iter()
            .map(|need| set.need_text(*need))
            .collect::<Vec<_>>()
            .join(",")
    };
    let makes = match &rule.makes {
        Makes::Tiles(tiles) => (
            "Tiles",
            tiles
                .iter()
                .map(|tile| TileRef::text(tile.as_ref().map(TileRef::parts)))
                .collect(),
        ),
        Makes::Terrain(name) => ("Terrain", json!(name)),
        Makes::Stamp(stamp) => ("Stamp", grid_to_json(stamp)),
    };
    let known = [
        ("Name", unless(rule.name.as_str(), "")),
        ("Layer", json!(set.layers[rule.layer].name)),
        ("Pattern", rows.map(row).collect()),
        makes,
        ("Chance", unless(rule.chance, 100)),
        ("Cluster", unless(rule.cluster, 0)),
        ("Every X", unless(rule.every.width, 1)),
        ("Every Y", unless(rule.every.height, 1)),
        ("Offset X", unless(rule.offset.x, 0)),
        ("Offset Y", unless(rule.offset.y, 0)),
        ("Flip X", unless(rule.mirrors[0], false)),
        ("Flip Y", unless(rule.mirrors[1], false)),
        ("Through", unless(rule.lets_through, false)),
    ];
    object(known, &rule.unknown)
}
