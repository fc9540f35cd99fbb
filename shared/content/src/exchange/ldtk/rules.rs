//! One of LDtk's rules, as ours.

use super::Reader;
use super::file::{Layer, LayerDefinition, Rule, RuleGroup};
use super::tiles::{Sheet, faded, flips_of};
use super::values::{EMPTY, OUTSIDE};
use crate::exchange::ImportResult;
use crate::exchange::cutting::{cut_tile, flipped, split, whole};
use crate::patterns::{Makes, Need, PatternRule, limits};
use crate::{Area, Flips, Position, Raster, Size, Stamp, Surface, TileRef};

/// In a pattern, this stands for any value but the empty one, and a multiple of `GROUP_STEP` for a group of values.
const ANYTHING: u32 = 1_000_001;
const GROUP_STEP: u32 = 1000;

/// The values of a set in order, each with its group.
pub(super) struct Values(pub(super) Vec<(i32, i32)>);

/// The tiles of one result, each with its cell from the one that matched.
type Outcome = Vec<(Position, TileRef)>;

/// What one rule has become. It takes several to choose between stamps, or to chequer.
pub(super) struct Converted {
    /// Its uid, with its flips if each is a rule of its own.
    pub(super) source: (i64, Option<u8>),
    rules: Vec<PatternRule>,
}

impl Values {
    /// `outside` is what the rule reads a cell off the level as.
    fn need(&self, cell: i32, outside: Option<i32>) -> Need {
        let is_named = |value: i32| match cell.unsigned_abs() {
            ANYTHING => value != EMPTY,
            group @ GROUP_STEP.. => self.0.contains(&(value, (group / GROUP_STEP) as i32 - 1)),
            wanted => value.unsigned_abs() == wanted,
        };
        let is_listed = |value: i32| match value {
            OUTSIDE => outside.map_or(cell < 0, is_named),
            value => is_named(value),
        };
        let listed = self
            .0
            .iter()
            .enumerate()
            .filter(|(_, (value, _))| is_listed(*value));
        let need = listed.fold(Need::ANY.opposite(), |need, (index, _)| {
            need.or(Need::only(Some(index)))
        });
        if cell < 0 { need.opposite() } else { need }
    }
}

impl Converted {
    pub(super) fn lets_through(&self) -> bool {
        self.rules.iter().any(|rule| rule.lets_through)
    }

    /// Whether the two may draw on one cell.
    pub(super) fn can_meet(&self, other: &Self) -> bool {
        let meet = |own: &PatternRule, theirs: &PatternRule| {
            let [own_size, their_size] = [own, theirs].map(|rule| match &rule.makes {
                Makes::Stamp(stamp) => stamp.size(),
                _ => Size::ONE,
            });
            let agree = |apart: Position| {
                let shift = theirs.middle() - own.middle() - apart;
                own.pattern.size().area().positions().all(|at| {
                    own.pattern.get(at).and(theirs.pattern.get(at + shift)) != Need::ANY.opposite()
                })
            };
            Area::between(
                Position::ZERO - their_size.area().last(),
                own_size.area().last(),
            )
            .positions()
            .any(agree)
        };
        // Its further rules differ only in their tiles, and perhaps a little in their size.
        self.rules
            .first()
            .zip(other.rules.first())
            .is_some_and(|(own, theirs)| meet(own, theirs))
    }

    pub(super) fn on_layer(self, layer: usize) -> impl Iterator<Item = PatternRule> {
        self.rules
            .into_iter()
            .map(move |rule| PatternRule { layer, ..rule })
    }
}

fn mirrored(offset: Position, flips: Flips) -> Position {
    Position::new(
        if flips.horizontal {
            -offset.x
        } else {
            offset.x
        },
        if flips.vertical { -offset.y } else { offset.y },
    )
}

/// The pattern round the cell at `anchor` from the one that LDtk tries it on. It is `None` if that would be too large, or
/// could never match.
fn pattern(rule: &Rule, values: &Values, flips: Flips, anchor: Position) -> Option<Raster<Need>> {
    let half = Position::new(i32::from(rule.size) / 2, i32::from(rule.size) / 2);
    let cells = Size::new(rule.size.into(), rule.size.into())
        .area()
        .positions()
        .zip(&rule.pattern);
    let need = |at: Position, cell: i32| {
        // The middle is never off the level, so unless it is moved, that need not be said.
        values.need(
            cell,
            rule.out_of_bounds_value
                .or((at == half && anchor == Position::ZERO && cell < 0).then_some(i32::MIN)),
        )
    };
    let needs: Vec<_> = cells
        .filter(|(_, cell)| **cell != 0)
        .map(|(at, cell)| (mirrored(at - half, flips) - anchor, need(at, *cell)))
        .collect();
    let radius = needs
        .iter()
        .map(|(at, _)| at.x.unsigned_abs().max(at.y.unsigned_abs()))
        .max()
        .unwrap_or(0);
    if radius > limits::PATTERN_SIDE / 2
        || needs.iter().any(|(_, need)| *need == Need::ANY.opposite())
    {
        return None;
    }
    let mut pattern = Raster::filled(Size::new(2 * radius + 1, 2 * radius + 1), Need::ANY);
    for (at, need) in needs {
        pattern.set(at + Position::new(radius as i32, radius as i32), need);
    }
    Some(pattern)
}

/// The columns and rows that a rule applies to. A chequer takes two such.
fn spacings(rule: &Rule) -> Vec<(Size, Position)> {
    let most = crate::limits::MAP_SIDE as i32 / 2;
    let [across, down] = [rule.x_modulo, rule.y_modulo].map(|step| step.clamp(1, most));
    let (x, y) = (rule.x_offset % across, rule.y_offset % down);
    let every = |across: i32, down: i32| Size::new(across as u32, down as u32);
    match &*rule.checker {
        "Horizontal" => [Position::new(0, y), Position::new(-1, y + down)]
            .map(|first| (every(across, 2 * down), first))
            .into(),
        "Vertical" => [Position::new(x, 0), Position::new(x + across, -1)]
            .map(|first| (every(2 * across, down), first))
            .into(),
        _ => vec![(every(across, down), Position::new(x, y))],
    }
}

/// What the outcomes make, each with the cell of its top left corner and its chance once the earlier ones have not come.
fn results(outcomes: &[Outcome], chance: f64) -> Vec<(Makes, Position, f64)> {
    let only_cell = outcomes
        .first()
        .and_then(|tiles| tiles.first())
        .map(|(at, _)| *at);
    if let Some(at) = only_cell.filter(|at| {
        outcomes
            .iter()
            .all(|tiles| tiles.len() == 1 && tiles[0].0 == *at)
    }) {
        let tiles = outcomes.iter().map(|tiles| Some(tiles[0].1.clone()));
        return vec![(Makes::Tiles(tiles.collect()), at, chance)];
    }
    let share = chance / outcomes.len() as f64;
    let stamp = |(index, tiles): (usize, &Outcome)| {
        let bounds = tiles
            .iter()
            .map(|(at, _)| Area::new(*at, Size::ONE))
            .reduce(Area::union)?;
        let tile = |at: Position| {
            Some(
                tiles
                    .iter()
                    .find(|(own, _)| *own == at + bounds.origin)?
                    .1
                    .parts(),
            )
        };
        let fits = bounds.size.width.max(bounds.size.height) <= limits::STAMP_SIDE;
        fits.then(|| {
            (
                Makes::Stamp(Stamp::from_fn(bounds.size, tile)),
                bounds.origin,
                share / (1.0 - index as f64 * share),
            )
        })
    };
    outcomes.iter().enumerate().filter_map(stamp).collect()
}

/// One of an auto-layer's rules, with what is needed to convert it.
struct Source<'a> {
    rule: &'a Rule,
    name: String,
    layer: &'a Layer,
    definition: &'a LayerDefinition,
    sheet: &'a Sheet<'a>,
    values: &'a Values,
}

impl Source<'_> {
    /// `bits` are its flips, if each is a rule of its own.
    fn rules(
        &self,
        outcomes: &[Outcome],
        bits: Option<u8>,
        lets_through: bool,
    ) -> Vec<PatternRule> {
        let rule = self.rule;
        // Noise lets half of the cells through.
        let chance =
            rule.chance.unwrap_or(1.0).clamp(0.0, 1.0) * if rule.perlin_active { 0.5 } else { 1.0 };
        let mut rules = Vec::new();
        for (makes, corner, share) in results(outcomes, chance) {
            let anchor = corner + self.layer.shift().unwrap_or_default();
            let Some(pattern) = pattern(rule, self.values, flips_of(bits.unwrap_or(0)), anchor)
            else {
                continue;
            };
            for (every, first) in spacings(rule) {
                let first = first + anchor;
                rules.push(PatternRule {
                    name: self.name.clone(),
                    pattern: pattern.clone(),
                    makes: makes.clone(),
                    chance: ((share * 100.0).round() as u32).clamp(1, 100),
                    cluster: if rule.perlin_active {
                        ((1.0 / rule.perlin_scale).round() as u32).clamp(2, 64)
                    } else {
                        0
                    },
                    every,
                    offset: Position::new(
                        first.x.rem_euclid(every.width as i32),
                        first.y.rem_euclid(every.height as i32),
                    ),
                    mirrors: [rule.flip_x && bits.is_none(), rule.flip_y && bits.is_none()],
                    lets_through,
                    ..PatternRule::new(0)
                });
            }
        }
        rules
    }
}

impl Reader<'_, '_> {
    /// The rules of an auto-layer that are on, from the first.
    pub(super) fn rules(
        &mut self,
        layer: &Layer,
        definition: &LayerDefinition,
        groups: &[&RuleGroup],
        values: &Values,
    ) -> ImportResult<Vec<Converted>> {
        let Some(sheet) = self.sheet(layer.tileset, &format!("The layer {}", layer.name))? else {
            return Ok(Vec::new());
        };
        if sheet.side() != u32::from(layer.grid_size) {
            self.importer.warn(format!(
                "The tiles of {} are not of the size of its cells, so its rules are left out",
                layer.name
            ));
            return Ok(Vec::new());
        }
        self.painted.insert(sheet.tileset.uid);
        let mut converted = Vec::new();
        for group in groups {
            for (number, rule) in (1..)
                .zip(&group.rules)
                .filter(|(_, rule)| rule.active && rule.chance != Some(0.0))
            {
                let name = format!("{} {number}", group.name.trim())
                    .trim()
                    .replace(char::is_control, " ");
                converted.extend(self.convert(&Source {
                    rule,
                    name,
                    layer,
                    definition,
                    sheet: &sheet,
                    values,
                })?);
            }
        }
        Ok(converted)
    }

    fn convert(&mut self, source: &Source<'_>) -> ImportResult<Vec<Converted>> {
        let Source { rule, layer, .. } = *source;
        let (outcomes, is_opaque) = self.outcomes(source, Flips::default())?;
        let is_in_place = outcomes
            .iter()
            .flatten()
            .all(|(at, _)| *at == Position::ZERO)
            && (rule.tile_x_offset, rule.tile_y_offset) == (0.0, 0.0);
        let lets_through = !is_in_place || !rule.break_on_match.unwrap_or(true) && !is_opaque;
        // Its flips may lie on each other, and so need a layer each. And a flip must not mirror the layer's offset.
        let is_shifted = layer.shift().is_some_and(|shift| shift != Position::ZERO);
        let mut ways = vec![None];
        if (lets_through || is_shifted) && (rule.flip_x || rule.flip_y) {
            ways = (0..4)
                .filter(|bits| (bits & 1 == 0 || rule.flip_x) && (bits & 2 == 0 || rule.flip_y))
                .map(Some)
                .collect();
        }
        // Among rules the first lies on top, and among flips the last.
        if lets_through {
            ways.reverse();
        }
        let mut converted = Vec::new();
        for bits in ways.into_iter().filter(|_| !outcomes.is_empty()) {
            let rules = source.rules(
                &self.outcomes(source, flips_of(bits.unwrap_or(0)))?.0,
                bits,
                lets_through,
            );
            if rules.is_empty() {
                self.importer.warn_of(
                    &format!(
                        "Rules of {} that reach too far, or cannot match, are left out",
                        layer.name
                    ),
                    &source.name,
                );
            } else {
                converted.push(Converted {
                    source: (rule.uid, bits),
                    rules,
                });
            }
        }
        Ok(converted)
    }

    /// What a rule may draw, and whether all of it hides what is beneath.
    fn outcomes(
        &mut self,
        source: &Source<'_>,
        flips: Flips,
    ) -> ImportResult<(Vec<Outcome>, bool)> {
        const MOST: usize = 256;
        let Source {
            rule,
            layer,
            definition,
            sheet,
            ..
        } = *source;
        let is_stamp = rule.tile_mode == "Stamp";
        let old = rule.tile_ids.chunks(if is_stamp {
            rule.tile_ids.len().max(1)
        } else {
            1
        });
        let lists = rule
            .tile_rects_ids
            .iter()
            .map(Vec::as_slice)
            .chain(old.filter(|_| rule.tile_rects_ids.is_empty()));
        let side = f64::from(sheet.side());
        let random = [
            [rule.tile_random_x_min, rule.tile_random_x_max],
            [rule.tile_random_y_min, rule.tile_random_y_max],
        ];
        let shift = [
            (rule.tile_x_offset, random[0]),
            (rule.tile_y_offset, random[1]),
        ]
        .map(|(fixed, [least, most])| fixed + (least + most) / 2.0);
        let is_random = random.iter().any(|[least, most]| least != most);
        let (mut outcomes, mut is_opaque) = (Vec::new(), true);
        for ids in lists.take(MOST) {
            let bounds = ids
                .iter()
                .map(|id| Area::new(sheet.place_of(*id), Size::ONE))
                .reduce(Area::union)
                .unwrap_or_default();
            let span = bounds.last() - bounds.origin;
            let pivot = [
                definition.tile_pivot_x - rule.pivot_x * f64::from(span.x),
                definition.tile_pivot_y - rule.pivot_y * f64::from(span.y),
            ];
            let mut corner =
                [0, 1].map(|axis| shift[axis] + if is_stamp { pivot[axis] * side } else { 0.0 });
            // Several tiles between cells would need two pieces in one.
            if is_random || ids.len() > 1 && corner.iter().any(|pixels| pixels % side != 0.0) {
                corner = corner.map(|pixels| (pixels / side).round() * side);
                let warning = format!(
                    "Rules of {} that scatter tiles between cells draw on whole cells here, and what they drew before counts as painted by hand",
                    layer.name
                );
                self.importer.warn_of(&warning, &source.name);
            }
            let (at, within) = split(
                mirrored(Position::new(whole(corner[0]), whole(corner[1])), flips),
                sheet.side(),
            );
            let mut outcome = Outcome::new();
            for id in ids.iter().take(MOST) {
                let Some(tile) = self
                    .tile(sheet, sheet.area_of(*id))?
                    .map(|tile| faded(&tile, rule.alpha))
                else {
                    continue;
                };
                let at = at + mirrored(sheet.place_of(*id) - bounds.origin, flips);
                is_opaque &= within == Position::ZERO && tile.is_opaque();
                if within == Position::ZERO {
                    outcome.push((at, TileRef::new(&self.importer.tile(&tile)?, flips)));
                    continue;
                }
                let tile = tile.with_frames(|frame| flipped(frame, flips));
                for (offset, piece) in
                    cut_tile(self.importer, &tile, sheet.side(), within, Position::ZERO)?
                {
                    outcome.push((
                        at + offset,
                        TileRef::new(&self.importer.tile(&piece)?, Flips::default()),
                    ));
                }
            }
            if !outcome.is_empty() {
                outcomes.push(outcome);
            }
        }
        Ok((outcomes, is_opaque))
    }
}
