//! The set that a new one starts as: floor, wall faces and wall tops.

use super::{Makes, Need, PatternLayer, PatternRule, PatternSet};
use crate::property::{actor, game};
use crate::{
    Color, EditError, Flips, Image, Name, Position, Resolver, Size, Subject, Surface, TileRef,
    Transaction, Value,
};

/// Draws a pixel of a tile, given where it is in sixteenths.
type Drawing = fn(Position) -> u32;

fn flagstones(at: Position) -> u32 {
    if at.x == 15 || at.y == 15 {
        0x2A2F45
    } else if at.scrambled(3).is_multiple_of(23) {
        0x3E4662
    } else {
        0x343B55
    }
}

fn bricks(at: Position) -> u32 {
    match (at.y % 5, (at.x + at.y / 5 * 4) % 8) {
        _ if at.y == 15 => 0x1E2234,
        (4, _) | (_, 7) => 0x454D6B,
        (0, _) => 0x8E99B0,
        _ => 0x6A7492,
    }
}

fn rock(at: Position) -> u32 {
    if at.scrambled(5).is_multiple_of(17) {
        0x1E2234
    } else {
        0x161928
    }
}

impl Transaction<'_> {
    /// Adds a set that draws rooms with the game's tiles `floor`, `wall` and `wall_top`. For any that it lacks, or that
    /// does not block as it should, a plain one is drawn.
    pub fn add_starter_patterns(&mut self, name: &Name) -> Result<(), EditError> {
        let mut set = PatternSet::new(name.clone());
        for value in ["floor", "wall"] {
            self.add_pattern_value(&mut set, Name::new(value)?)?;
        }
        let (floor, wall) = (Need::only(Some(0)), Need::only(Some(1)));
        (set.outside, set.unpainted, set.margin) = (Some(1), Some(1), 2);
        set.continues = true;
        set.layers = vec![
            PatternLayer::new(Name::new("ground")?, -10),
            PatternLayer::new(Name::new("walls")?, -9),
        ];
        let rules: [(_, _, Drawing, _, _); 3] = [
            ("Floor", "floor", flagstones, floor, Need::ANY),
            ("Faces", "wall", bricks, wall, wall.opposite()),
            ("Tops", "wall_top", rock, wall, Need::ANY),
        ];
        for (name, tile, drawing, own, below) in rules {
            let tile = self.starter_tile(tile, drawing, own == wall)?;
            let mut rule = PatternRule::new(usize::from(own == wall));
            rule.resize(3);
            rule.pattern.set(Position::new(1, 1), own);
            rule.pattern.set(Position::new(1, 2), below);
            let makes = match self
                .content()
                .terrains()
                .into_iter()
                .find(|terrain| terrain.contains(&tile))
            {
                Some(terrain) => Makes::Terrain(terrain.name),
                None => Makes::Tiles(vec![Some(TileRef::new(&tile, Flips::default()))]),
            };
            set.rules.push(PatternRule {
                name: name.to_owned(),
                makes,
                lets_through: true,
                ..rule
            });
        }
        self.add_pattern_set(set)
    }

    fn starter_tile(
        &mut self,
        wanted: &str,
        drawing: Drawing,
        blocks: bool,
    ) -> Result<Name, EditError> {
        let content = self.content();
        let suits = |name: &str| {
            content.tile_name(name).is_none()
                || Resolver::new(content).tile(name).blocking == blocks
        };
        let name = Name::new(&crate::numbered(wanted, |name| !suits(name)))?;
        if content.tile_name(&name).is_none() {
            let side = content.settings().get(&game::TILE_SIZE);
            let pixel = |at: Position| {
                Color(
                    (drawing(Position::new(at.x * 16 / side, at.y * 16 / side)) << 8 | 0xFF)
                        .to_be_bytes(),
                )
            };
            self.add_image(
                &name,
                Image::from_fn(Size::new(side.unsigned_abs(), side.unsigned_abs()), pixel),
            )?;
            self.set_or_inherit(
                &Subject::Tile(name.clone()),
                actor::BLOCKING.name,
                Some(Value::Flag(blocks)),
            )?;
        }
        Ok(name)
    }
}
