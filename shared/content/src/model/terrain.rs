//! Terrains: sets of tiles that a brush chooses between by their neighbours.
//!
//! A cell belongs to a terrain if its tile does, and which of the terrain's tiles it shows depends only on which
//! of its neighbours belong and on where it is. So the result does not depend on the order of painting.

use std::fmt;
use std::str::FromStr;

use crate::property::tile;
use crate::{Content, Name, Position, Region, Surface, same_name};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terrain {
    pub name: String,
    /// Tiles that join alike are variants.
    pub tiles: Vec<(Name, Joins)>,
}

/// The neighbours into which a tile's picture continues. A corner counts only between two sides that do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Joins(u8);

/// Each neighbour's name and offset. They go clockwise from the north, so sides have the even bits.
const NEIGHBOURS: [(&str, Position); 8] = [
    ("n", Position::new(0, -1)),
    ("ne", Position::new(1, -1)),
    ("e", Position::new(1, 0)),
    ("se", Position::new(1, 1)),
    ("s", Position::new(0, 1)),
    ("sw", Position::new(-1, 1)),
    ("w", Position::new(-1, 0)),
    ("nw", Position::new(-1, -1)),
];
const SIDES: u8 = 0b0101_0101;

impl Joins {
    pub const ALL: Self = Self(u8::MAX);

    /// `is_joined` is asked of each neighbour's offset.
    pub fn from_fn(is_joined: impl Fn(Position) -> bool) -> Self {
        Self::from_bits(
            Self::offsets()
                .enumerate()
                .map(|(bit, offset)| u8::from(is_joined(offset)) << bit)
                .sum(),
        )
    }

    /// All 47 different ways of joining.
    pub fn every() -> impl Iterator<Item = Self> {
        (0..=u8::MAX)
            .map(Self)
            .filter(|joins| *joins == Self::from_bits(joins.0))
    }

    pub fn joins(self, offset: Position) -> bool {
        Self::offsets()
            .position(|other| other == offset)
            .is_none_or(|bit| self.0 >> bit & 1 == 1)
    }

    pub(crate) fn offsets() -> impl Iterator<Item = Position> {
        NEIGHBOURS.into_iter().map(|(_, offset)| offset)
    }

    fn from_bits(bits: u8) -> Self {
        let sides = bits & SIDES;
        Self(sides | bits & sides.rotate_left(1) & sides.rotate_right(1))
    }

    /// How different two ways of joining look. One wrong side looks worse than every corner wrong.
    fn distance(self, other: Self) -> u32 {
        let wrong = self.0 ^ other.0;
        5 * (wrong & SIDES).count_ones() + (wrong & !SIDES).count_ones()
    }
}

impl FromStr for Joins {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bit = |word: &str| {
            let bit = NEIGHBOURS
                .iter()
                .position(|(name, _)| name.eq_ignore_ascii_case(word));
            bit.ok_or_else(|| {
                format!(
                    "{} is not one of n, ne, e, se, s, sw, w, nw",
                    crate::file::quoted(word)
                )
            })
        };
        let mut words = text.split([' ', ',']).filter(|word| !word.is_empty());
        words
            .try_fold(0, |bits, word| Ok(bits | 1 << bit(word)?))
            .map(Self::from_bits)
    }
}

impl fmt::Display for Joins {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = NEIGHBOURS
            .iter()
            .enumerate()
            .filter(|(bit, _)| self.0 >> bit & 1 == 1)
            .map(|(_, (name, _))| *name);
        f.write_str(&names.collect::<Vec<_>>().join(" "))
    }
}

impl Terrain {
    pub fn contains(&self, tile: &str) -> bool {
        self.tiles.iter().any(|(name, _)| same_name(name, tile))
    }

    /// Whether it has corners and nothing narrower, as a Wang set of corners has, so that its least patch is 2×2.
    #[doc(hidden)]
    pub fn is_of_corners(&self) -> bool {
        let has = |joins: &str| self.tiles.iter().any(|(_, own)| joins.parse() == Ok(*own));
        ["e se s", "s sw w", "n w nw", "n ne e"]
            .into_iter()
            .all(has)
            && !["", "n s", "e w"].into_iter().any(has)
    }

    /// The tiles that come nearest to joining like this.
    pub fn nearest(&self, joins: Joins) -> Vec<&Name> {
        let best = self
            .tiles
            .iter()
            .map(|(_, own)| *own)
            .min_by_key(|own| (own.distance(joins), std::cmp::Reverse(own.0)));
        self.tiles
            .iter()
            .filter(|(_, own)| Some(*own) == best)
            .map(|(name, _)| name)
            .collect()
    }

    /// The tile for a cell that joins like this.
    pub(crate) fn tile_at(&self, joins: Joins, at: Position) -> Option<&Name> {
        let variants = self.nearest(joins);
        Some(variants[at.scrambled(0).checked_rem(variants.len() as u64)? as usize])
    }
}

impl Content {
    /// The game's terrains, in the order of their first tiles.
    pub fn terrains(&self) -> Vec<Terrain> {
        let mut terrains: Vec<Terrain> = Vec::new();
        for (tile, entry) in self.tile_entries().iter() {
            let Some(name) = entry
                .own(&tile::TERRAIN)
                .filter(|name| !name.trim().is_empty())
            else {
                continue;
            };
            let member = (
                tile.clone(),
                entry
                    .own(&tile::JOINS)
                    .and_then(|joins| joins.parse().ok())
                    .unwrap_or(Joins::ALL),
            );
            match terrains
                .iter_mut()
                .find(|terrain| same_name(&terrain.name, &name))
            {
                Some(terrain) => terrain.tiles.push(member),
                None => terrains.push(Terrain {
                    name,
                    tiles: vec![member],
                }),
            }
        }
        terrains
    }

    /// The cells of a layer that are joined to `start` and have its tile, however flipped, or a tile of its terrain.
    pub fn flood(&self, map: &str, layer: usize, start: Position) -> Region {
        let Some((map, layer)) = self
            .maps()
            .get(map)
            .and_then(|map| Some((map, map.layers().get(layer)?)))
        else {
            return Region::default();
        };
        let cells = layer.cells();
        let terrains = self.terrains();
        let own = map.tile(cells.get(start));
        let terrain = own.and_then(|own| terrains.iter().find(|terrain| terrain.contains(own)));
        let alike: Vec<_> = map
            .legend()
            .iter()
            .map(|tile| {
                own.is_some_and(|own| same_name(own, tile))
                    || terrain.is_some_and(|terrain| terrain.contains(tile))
            })
            .collect();
        Region::flood_where(cells.size(), start, |at| {
            cells
                .get(at)
                .legend_index()
                .map_or(own.is_none(), |index| alike[index])
        })
    }

    pub fn terrain(&self, name: &str) -> Option<Terrain> {
        self.terrains()
            .into_iter()
            .find(|terrain| same_name(&terrain.name, name))
    }
}
