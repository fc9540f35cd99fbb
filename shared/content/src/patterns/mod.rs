//! Pattern rules. They read a map's **plan**, a layer of plain values such as floor and wall, and write tiles into other
//! layers. No rule reads another's result, so what they make does not depend on the order of painting.

mod learn;
pub(crate) mod reading;
mod starter;

use crate::model::JsonObject;
use crate::{Name, Position, Raster, Size, Stamp, Surface, TileRef, same_name};

pub mod limits {
    pub const PATTERN_SIDE: u32 = 9;
    pub const STAMP_SIDE: u32 = 16;
    pub const VALUES: usize = 63;
    pub const RULES: usize = 10_000;
    pub const MARGIN: u32 = 8;
    /// The side of a room that a set is learned from.
    pub const EXAMPLE_SIDE: u32 = 64;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PatternSet {
    pub name: Name,
    pub values: Vec<PatternValue>,
    /// The index of the value that a cell off the map reads as.
    pub outside: Option<usize>,
    /// Whether it reads as the nearest cell on the map instead, so that a corridor can run on into the next map.
    pub continues: bool,
    /// The index of the value that an unpainted cell reads as.
    pub unpainted: Option<usize>,
    /// How far round the painted cells the rules apply.
    pub margin: u32,
    pub seed: u32,
    pub layers: Vec<PatternLayer>,
    pub rules: Vec<PatternRule>,
    pub(crate) unknown: JsonObject,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PatternValue {
    pub name: Name,
    /// The tile that stands for it in a plan.
    pub tile: String,
    pub(crate) unknown: JsonObject,
}

/// A layer that rules write to. A map that lacks it gains it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PatternLayer {
    pub name: Name,
    pub z_index: i32,
    /// A rule that ends a cell does so for the layers of its own group. Most sets have one, with no name.
    pub group: String,
    /// The names of those of [`Layer::PURPOSES`](crate::Layer) that it is made with.
    pub(crate) purposes: Vec<&'static str>,
    pub(crate) unknown: JsonObject,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PatternRule {
    pub name: String,
    /// An index of the set's layers.
    pub layer: usize,
    /// A square, whose middle is the cell that the rule is tried on.
    pub pattern: Raster<Need>,
    pub makes: Makes,
    /// In percent.
    pub chance: u32,
    /// With more than 1, the chance falls in patches about this many cells wide.
    pub cluster: u32,
    /// It applies only to every so many columns and rows, counted from `offset`.
    pub every: Size,
    pub offset: Position,
    /// Whether it is also tried mirrored left to right, and top to bottom.
    pub mirrors: [bool; 2],
    /// Whether later rules may still fill the cell on the other layers of its group.
    pub lets_through: bool,
    pub(crate) unknown: JsonObject,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Makes {
    /// One of these by chance. `None` keeps the cell empty.
    Tiles(Vec<Option<TileRef>>),
    /// The tile that fits the neighbours that get the same terrain.
    Terrain(String),
    /// Its top left cell goes on the cell that matched.
    Stamp(Stamp),
}

/// The values that one cell of a pattern accepts. It has a bit for no value, and then one for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Need(u64);

impl Default for Need {
    fn default() -> Self {
        Self::ANY
    }
}

impl Need {
    pub const ANY: Self = Self(u64::MAX);

    pub fn only(value: Option<usize>) -> Self {
        Self(1 << value.map_or(0, |index| index + 1))
    }

    pub fn opposite(self) -> Self {
        Self(!self.0)
    }

    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn accepts(self, value: Option<usize>) -> bool {
        self.0 & Self::only(value).0 != 0
    }

    /// Whether it is best told by the values that it forbids, as it is if it would accept a new one.
    pub fn forbids(self) -> bool {
        self.0.count_ones() > u64::BITS / 2
    }
}

impl PatternLayer {
    pub fn new(name: Name, z_index: i32) -> Self {
        Self {
            name,
            z_index,
            group: String::new(),
            purposes: Vec::new(),
            unknown: JsonObject::new(),
        }
    }
}

impl PatternRule {
    /// A rule that has no tiles yet, and so is not tried.
    pub fn new(layer: usize) -> Self {
        Self {
            name: String::new(),
            layer,
            pattern: Raster::filled(Size::ONE, Need::ANY),
            makes: Makes::Tiles(Vec::new()),
            chance: 100,
            cluster: 0,
            every: Size::ONE,
            offset: Position::ZERO,
            mirrors: [false; 2],
            lets_through: false,
            unknown: JsonObject::new(),
        }
    }

    /// The place in its pattern of the cell that it is tried on.
    pub fn middle(&self) -> Position {
        let half = self.pattern.size().width as i32 / 2;
        Position::new(half, half)
    }

    /// Grows or shrinks the pattern round its middle.
    pub fn resize(&mut self, side: u32) {
        let shift = self.middle() - Position::new(side as i32 / 2, side as i32 / 2);
        self.pattern = Raster::from_fn(Size::new(side, side), |at| self.pattern.get(at + shift));
    }
}

impl PatternSet {
    pub fn new(name: Name) -> Self {
        Self {
            name,
            values: Vec::new(),
            outside: None,
            continues: false,
            unpainted: None,
            margin: 0,
            seed: 0,
            layers: Vec::new(),
            rules: Vec::new(),
            unknown: JsonObject::new(),
        }
    }

    pub fn value_index(&self, name: &str) -> Option<usize> {
        self.values
            .iter()
            .position(|value| same_name(&value.name, name))
    }

    /// The values that a need names: those that it forbids if it [does](Need::forbids), or else those that it accepts.
    pub fn named_by(&self, need: Need) -> Vec<Option<usize>> {
        let all = std::iter::once(None).chain((0..self.values.len()).map(Some));
        all.filter(|value| need.accepts(*value) != need.forbids())
            .collect()
    }

    /// A need as files write it, such as `!wall` or `floor|water`.
    pub fn need_text(&self, need: Need) -> String {
        let name =
            |value: Option<usize>| value.map_or(".", |index| self.values[index].name.as_str());
        let names = self
            .named_by(need)
            .into_iter()
            .map(name)
            .collect::<Vec<_>>()
            .join("|");
        match (need.forbids(), names.is_empty()) {
            (_, true) => "?".to_owned(),
            (true, _) => format!("!{names}"),
            (false, _) => names,
        }
    }

    /// Removes a value, and the rules that cannot match without it.
    pub fn remove_value(&mut self, index: usize) {
        self.values.remove(index);
        let below = (1 << (index + 1)) - 1;
        let without = |need: Need| Need(need.0 & below | (need.0 as i64 >> 1) as u64 & !below);
        for rule in &mut self.rules {
            rule.pattern = Raster::from_fn(rule.pattern.size(), |at| without(rule.pattern.get(at)));
        }
        self.rules
            .retain(|rule| !rule.pattern.values().contains(&Need(0)));
        for value in [&mut self.outside, &mut self.unpainted] {
            *value = value
                .filter(|own| *own != index)
                .map(|own| own - usize::from(own > index));
        }
    }

    /// Removes a layer, with the rules that write to it.
    pub fn remove_layer(&mut self, index: usize) {
        self.layers.remove(index);
        self.rules.retain(|rule| rule.layer != index);
        for rule in &mut self.rules {
            rule.layer -= usize::from(rule.layer > index);
        }
    }

    pub(crate) fn tiles_mut(&mut self) -> Vec<&mut String> {
        let mut tiles: Vec<_> = self
            .values
            .iter_mut()
            .map(|value| &mut value.tile)
            .collect();
        for rule in &mut self.rules {
            match &mut rule.makes {
                Makes::Tiles(own) => {
                    tiles.extend(own.iter_mut().flatten().map(|tile| &mut tile.name))
                }
                Makes::Stamp(stamp) => tiles.extend(stamp.tiles_mut()),
                Makes::Terrain(_) => {}
            }
        }
        tiles
    }

    pub(crate) fn check_limits(&self) -> Result<(), String> {
        let is_too_large = |rule: &PatternRule| matches!(&rule.makes, Makes::Stamp(stamp) if stamp.size().width.max(stamp.size().height) > limits::STAMP_SIDE);
        if self.values.len() > limits::VALUES
            || self.rules.len() > limits::RULES
            || self.layers.len() >= crate::limits::LAYERS
        {
            Err(format!(
                "a set has {} values, {} rules and {} layers at most",
                limits::VALUES,
                limits::RULES,
                crate::limits::LAYERS - 1
            ))
        } else if self.rules.iter().any(is_too_large) {
            Err(format!(
                "the stamp of a rule is {0}×{0} at most",
                limits::STAMP_SIDE
            ))
        } else if repeated_name(&self.values, |value| &value.name).is_some()
            || repeated_name(&self.layers, |layer| &layer.name).is_some()
        {
            Err("two values, or two layers, have one name".to_owned())
        } else if repeated_name(&self.values, |value| &value.tile).is_some() {
            Err("two values have one Tile".to_owned())
        } else {
            Ok(())
        }
    }
}

/// The first name that an earlier item has too.
pub(crate) fn repeated_name<T>(items: &[T], name_of: fn(&T) -> &str) -> Option<&str> {
    for (index, item) in items.iter().enumerate() {
        let name = name_of(item);
        if items[..index]
            .iter()
            .any(|other| same_name(name_of(other), name))
        {
            return Some(name);
        }
    }
    None
}
