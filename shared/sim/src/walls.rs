//! Which cells of a map block, a bit for each, so that a long line of sight does not read every layer on its way.

use std::sync::OnceLock;

use dungeon_content::{Area, Position, Size};

const SIDE: usize = u64::BITS as usize;

type Block = Box<[u64; SIDE]>;

/// A block is worked out when it is first asked about, so starting a game costs the same on a map of any size.
pub(crate) struct Walls {
    size: Size,
    bands: Vec<OnceLock<Vec<OnceLock<Block>>>>,
}

impl Walls {
    pub(crate) fn new(size: Size) -> Self {
        let bands = vec![OnceLock::new(); (size.height as usize).div_ceil(SIDE)];
        Self { size, bands }
    }

    /// Whether the cell is off the map, or a wall. `is_wall` must always give the same answers.
    pub(crate) fn contain(&self, at: Position, is_wall: impl Fn(Position) -> bool) -> bool {
        if !self.size.contains(at) {
            return true;
        }
        let x = at.x as usize;
        let y = at.y as usize;
        let band = self.bands[y / SIDE]
            .get_or_init(|| vec![OnceLock::new(); (self.size.width as usize).div_ceil(SIDE)]);
        let block = band[x / SIDE].get_or_init(|| {
            let corner = Position::new((x - x % SIDE) as i32, (y - y % SIDE) as i32);
            let mut block = Box::new([0; SIDE]);
            let area = Area::new(corner, Size::new(SIDE as u32, SIDE as u32));
            for at in area.intersection(self.size.area()).positions() {
                block[at.y as usize % SIDE] |= u64::from(is_wall(at)) << (at.x as usize % SIDE);
            }
            block
        });
        block[y % SIDE] >> (x % SIDE) & 1 == 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cell_answers_as_its_tiles_do_and_the_outside_blocks() {
        let is_wall = |at: Position| at.scrambled(1).is_multiple_of(3);
        for size in [Size::ONE, Size::new(64, 65), Size::new(131, 128)] {
            let walls = Walls::new(size);
            for at in Area::between(Position::new(-2, -2), Position::new(140, 140)).positions() {
                assert_eq!(
                    walls.contain(at, is_wall),
                    !size.contains(at) || is_wall(at),
                    "{at:?}"
                );
            }
        }
    }
}
