//! What a set makes of a plan, one piece of a map at a time.

use super::{Makes, Need, PatternRule, PatternSet};
use crate::{
    Area, Content, Flips, Grid, Joins, Map, Position, Raster, Size, Surface, Terrain, Transform,
    same_name,
};

/// A tile with its flips, or nothing.
pub(crate) type Made<'a> = Option<(&'a str, Flips)>;

/// A set with a plan to read.
pub(crate) struct Plan<'a> {
    pub(crate) set: &'a PatternSet,
    pub(crate) cells: &'a Grid,
    /// What counts as on the map.
    pub(crate) bounds: Area,
    /// The set's and the layer's together.
    pub(crate) seed: u64,
    /// The value of each entry of the map's legend.
    values: Vec<Option<usize>>,
    rules: Vec<ReadyRule<'a>>,
}

/// A rule with what is the same for every cell worked out.
struct ReadyRule<'a> {
    rule: &'a PatternRule,
    /// The cells of its pattern that care, from its middle, the nearest first.
    needs: Vec<(Position, Need)>,
    /// Each way in which it is tried: 1, or -1 where it is mirrored.
    ways: Vec<Position>,
    terrain: Option<Terrain>,
    /// A bit for the group of its layer.
    group: u64,
    seed: u64,
}

/// A rule's claim on a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Match {
    rule: usize,
    way: Position,
    /// Which cell of its stamp lies there.
    within: Position,
}

/// The values and the matches in and round one area.
pub(crate) struct Reading<'p, 'a> {
    plan: &'p Plan<'a>,
    values: Window<Option<u8>>,
    /// One for each of the set's layers.
    matches: Vec<Window<Option<Match>>>,
}

struct Window<T> {
    origin: Position,
    raster: Raster<T>,
}

impl<T: Copy + Eq + Default> Window<T> {
    fn new(area: Area, mut value: impl FnMut(Position) -> T) -> Self {
        Self {
            origin: area.origin,
            raster: Raster::from_fn(area.size, |at| value(at + area.origin)),
        }
    }

    fn get(&self, at: Position) -> T {
        self.raster.get(at - self.origin)
    }
}

pub(crate) fn grown(area: Area, by: i32) -> Area {
    Area::between(
        area.origin - Position::new(by, by),
        area.last() + Position::new(by, by),
    )
}

/// Cuts an area into pieces that are small enough to read at once.
pub(crate) fn pieces(area: Area) -> impl Iterator<Item = Area> {
    const SIDE: u32 = 128;
    let count = Size::new(
        area.size.width.div_ceil(SIDE),
        area.size.height.div_ceil(SIDE),
    );
    count.area().positions().map(move |piece| {
        Area::new(
            area.origin + Position::new(piece.x * SIDE as i32, piece.y * SIDE as i32),
            Size::new(SIDE, SIDE),
        )
        .intersection(area)
    })
}

fn turned(offset: Position, way: Position) -> Position {
    Position::new(offset.x * way.x, offset.y * way.y)
}

fn mirrored((tile, mut flips): (&str, Flips), way: Position) -> (&str, Flips) {
    for (sign, transform) in [
        (way.x, Transform::FlipHorizontally),
        (way.y, Transform::FlipVertically),
    ] {
        if sign < 0 {
            flips = flips.then(transform);
        }
    }
    (tile, flips)
}

/// A number from 0 to 99 that changes smoothly over about `scale` cells.
fn noise(at: Position, scale: i32, seed: u64) -> u64 {
    let corner = Position::new(at.x.div_euclid(scale), at.y.div_euclid(scale));
    let within = Position::new(at.x.rem_euclid(scale), at.y.rem_euclid(scale));
    let weight = |within: i32, side: i32| if side == 0 { scale - within } else { within } as u64;
    let corners = Size::new(2, 2).area().positions();
    let sum: u64 = corners
        .map(|side| {
            (corner + side).scrambled(seed) % 100
                * weight(within.x, side.x)
                * weight(within.y, side.y)
        })
        .sum();
    // A blend is seldom far from the middle, so it is stretched to make a chance mean about its share of cells.
    (sum * 3 / (2 * scale * scale) as u64)
        .saturating_sub(25)
        .min(99)
}

impl<'a> ReadyRule<'a> {
    fn new(set: &PatternSet, seed: u64, rule: &'a PatternRule, terrains: &[Terrain]) -> Self {
        let cells = rule
            .pattern
            .size()
            .area()
            .positions()
            .map(|at| (at - rule.middle(), rule.pattern.get(at)));
        let mut needs: Vec<_> = cells.filter(|(_, need)| *need != Need::ANY).collect();
        needs.sort_by_key(|(offset, _)| offset.distance(Position::ZERO));
        let signs = |is_mirrored: bool| &[1, -1][..1 + usize::from(is_mirrored)];
        let ways = signs(rule.mirrors[1])
            .iter()
            .flat_map(|y| signs(rule.mirrors[0]).iter().map(|x| Position::new(*x, *y)));
        // By its name and not its place, so that reordering rules, or renaming their tiles, scatters nothing afresh.
        let earlier = set
            .rules
            .iter()
            .take_while(|other| !std::ptr::eq(*other, rule));
        let twins = if rule.chance < 100 {
            earlier.filter(|other| other.name == rule.name).count()
        } else {
            0
        };
        let seed = rule.name.bytes().fold(seed, |seed, byte| {
            Position::new(byte.into(), twins as i32).scrambled(seed)
        });
        Self {
            rule,
            needs,
            ways: ways.collect(),
            terrain: terrains.iter().find(|terrain| matches!(&rule.makes, Makes::Terrain(name) if same_name(name, &terrain.name))).cloned(),
            group: 1 << set.layers.iter().position(|layer| layer.group == set.layers[rule.layer].group).unwrap_or(0).min(63),
            seed: seed.wrapping_add(twins as u64),
        }
    }

    fn size(&self) -> Size {
        if let Makes::Stamp(stamp) = &self.rule.makes {
            stamp.size()
        } else {
            Size::ONE
        }
    }

    fn is_certain(&self) -> bool {
        self.rule.chance == 100 && self.rule.every == Size::ONE
    }

    /// Whether its spacing and its chance let it be tried on a cell.
    fn is_due(&self, at: Position) -> bool {
        let PatternRule {
            every,
            offset,
            chance,
            cluster,
            ..
        } = *self.rule;
        let roll = || {
            if cluster > 1 {
                noise(at, cluster as i32, self.seed)
            } else {
                at.scrambled(self.seed) % 100
            }
        };
        self.is_certain()
            || (at.x - offset.x) % every.width as i32 == 0
                && (at.y - offset.y) % every.height as i32 == 0
                && roll() < u64::from(chance)
    }
}

impl<'a> Plan<'a> {
    pub(crate) fn new(content: &Content, set: &'a PatternSet, map: &Map, cells: &'a Grid) -> Self {
        let has_terrain = set
            .rules
            .iter()
            .any(|rule| matches!(rule.makes, Makes::Terrain(_)));
        let terrains = if has_terrain {
            content.terrains()
        } else {
            Vec::new()
        };
        let value = |tile: &String| {
            set.values
                .iter()
                .position(|value| same_name(&value.tile, tile))
        };
        let own = map
            .plan_of(&set.name)
            .map(|index| map.layers[index].pattern_seed());
        let seed = u64::from(set.seed) + u64::from(own.unwrap_or(0));
        Self {
            set,
            seed,
            cells,
            values: map.legend().iter().map(value).collect(),
            rules: set
                .rules
                .iter()
                .filter(|rule| rule.makes != Makes::Tiles(Vec::new()))
                .map(|rule| ReadyRule::new(set, seed, rule, &terrains))
                .collect(),
            bounds: cells.size().area(),
        }
    }

    pub(crate) fn painted(&self, at: Position) -> Option<usize> {
        *self.values.get(self.cells.get(at).legend_index()?)?
    }

    pub(crate) fn value(&self, at: Position) -> Option<usize> {
        let (first, last) = (self.bounds.origin, self.bounds.last());
        let nearest = Position::new(at.x.max(first.x).min(last.x), at.y.max(first.y).min(last.y));
        if nearest == at || self.set.continues {
            self.painted(nearest).or(self.set.unpainted)
        } else {
            self.set.outside
        }
    }

    /// How far from a cell its value can make a difference.
    pub(crate) fn reach(&self) -> i32 {
        let of_rule = |ready: &ReadyRule<'_>| {
            ready.rule.middle().x + ready.size().width.max(ready.size().height) as i32
        };
        self.rules
            .iter()
            .map(of_rule)
            .max()
            .unwrap_or(0)
            .max(self.set.margin as i32)
    }

    /// Whether the rules apply to a cell.
    pub(crate) fn covers(&self, at: Position) -> bool {
        self.painted(at).is_some()
            || grown(Area::new(at, Size::ONE), self.set.margin as i32)
                .positions()
                .any(|near| self.painted(near).is_some())
    }

    /// Whether any rule can put this tile on that layer.
    pub(crate) fn uses(&self, layer: usize, tile: &str) -> bool {
        self.rules
            .iter()
            .filter(|ready| ready.rule.layer == layer)
            .any(|ready| match &ready.rule.makes {
                Makes::Tiles(tiles) => tiles.iter().flatten().any(|own| same_name(&own.name, tile)),
                Makes::Terrain(_) => ready
                    .terrain
                    .as_ref()
                    .is_some_and(|terrain| terrain.contains(tile)),
                Makes::Stamp(stamp) => stamp.tiles().iter().any(|own| same_name(own, tile)),
            })
    }

    pub(crate) fn read(&self, area: Area) -> Reading<'_, 'a> {
        // A terrain's shape needs the matches of its neighbours.
        let around = grown(area, 1);
        let values = Window::new(grown(area, self.reach() + 1), |at| {
            self.value(at).map(|value| value as u8)
        });
        let mut reading = Reading {
            plan: self,
            values,
            matches: Vec::new(),
        };
        let mut matches: Vec<_> = self
            .set
            .layers
            .iter()
            .map(|_| Window::new(around, |_| None))
            .collect();
        let groups = self
            .rules
            .iter()
            .fold(0, |groups, ready| groups | ready.group);
        for at in around.positions() {
            let mut open = groups;
            for (index, ready) in self.rules.iter().enumerate() {
                let layer = &mut matches[ready.rule.layer];
                if open & ready.group != 0
                    && layer.get(at).is_none()
                    && let Some(found) = reading.claims(index, at, true).next()
                {
                    layer.raster.set(at - around.origin, Some(found));
                    if !ready.rule.lets_through {
                        open &= !ready.group;
                    }
                    if open == 0 {
                        break;
                    }
                }
            }
        }
        reading.matches = matches;
        reading
    }
}

impl<'p> Reading<'p, '_> {
    /// Each way in which a rule comes to cover a cell.
    fn claims(&self, rule: usize, at: Position, minds_chance: bool) -> impl Iterator<Item = Match> {
        let ready = &self.plan.rules[rule];
        let candidates = ready.ways.iter().flat_map(move |way| {
            ready.size().area().positions().map(move |within| Match {
                rule,
                way: *way,
                within,
            })
        });
        candidates.filter(move |Match { way, within, .. }| {
            let anchor = at - turned(*within, *way);
            let holds = |(offset, need): &(Position, Need)| {
                need.accepts(
                    self.values
                        .get(anchor + turned(*offset, *way))
                        .map(usize::from),
                )
            };
            (!minds_chance || ready.is_due(anchor))
                && ready.needs.iter().all(holds)
                && !matches!(&ready.rule.makes, Makes::Stamp(stamp) if stamp.get(*within).is_none())
        })
    }

    /// The tile of a match, unless that is a terrain's.
    fn plain_tile(&self, found: Match, at: Position) -> Made<'p> {
        let ready = &self.plan.rules[found.rule];
        let tile = match &ready.rule.makes {
            Makes::Tiles(tiles) => tiles
                [at.scrambled(!ready.seed).checked_rem(tiles.len() as u64)? as usize]
                .as_ref()?
                .parts(),
            Makes::Stamp(stamp) => stamp.get(found.within)?,
            Makes::Terrain(_) => return None,
        };
        Some(mirrored(tile, found.way))
    }

    /// What the rules put in a cell of the area.
    pub(crate) fn made(&self, layer: usize, at: Position) -> Made<'p> {
        let found = self.matches[layer]
            .get(at)
            .filter(|_| self.plan.covers(at))?;
        let Some(terrain) = &self.plan.rules[found.rule].terrain else {
            return self.plain_tile(found, at);
        };
        let joins = Joins::from_fn(|offset| {
            self.matches[layer].get(at + offset).is_some_and(|other| {
                match &self.plan.rules[other.rule].terrain {
                    Some(own) => own.name == terrain.name,
                    None => self
                        .plain_tile(other, at + offset)
                        .is_some_and(|(tile, _)| terrain.contains(tile)),
                }
            })
        });
        Some((terrain.tile_at(joins, at)?, Flips::default()))
    }

    /// Whether the rules could have put `tile` in a cell, with another seed or at another place. Whatever they could
    /// not have is painted by hand.
    pub(crate) fn could_make(&self, layer: usize, at: Position, tile: Made<'_>) -> bool {
        let is_it = |other: Made<'_>| match (other, tile) {
            (Some((other, _)), Some((tile, _))) => same_name(other, tile),
            (other, tile) => other.is_none() && tile.is_none(),
        };
        if is_it(self.made(layer, at)) || !self.plan.covers(at) {
            return is_it(self.made(layer, at));
        }
        for (index, ready) in self
            .plan
            .rules
            .iter()
            .enumerate()
            .filter(|(_, ready)| ready.rule.layer == layer)
        {
            let mut has_claim = false;
            for found in self.claims(index, at, false) {
                has_claim = true;
                let is_possible = match &ready.rule.makes {
                    Makes::Tiles(tiles) => tiles
                        .iter()
                        .any(|own| is_it(own.as_ref().map(|own| own.parts()))),
                    Makes::Terrain(_) => tile
                        .zip(ready.terrain.as_ref())
                        .is_some_and(|((tile, _), terrain)| terrain.contains(tile)),
                    Makes::Stamp(stamp) => is_it(stamp.get(found.within)),
                };
                if is_possible {
                    return true;
                }
            }
            if has_claim && ready.is_certain() {
                return false;
            }
        }
        tile.is_none()
    }
}
