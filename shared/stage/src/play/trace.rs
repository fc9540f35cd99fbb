//! Following the blocks that run, for a host that lights them and pauses on them.

use dungeon_sim::{BlockPlace, Game, TICKS_PER_SECOND};

use super::Stage;

/// How long a block that has run stays lit.
const GLOW_TICKS: u32 = TICKS_PER_SECOND * 3 / 4;

#[derive(Default)]
pub(super) struct Trace {
    breakpoints: Vec<BlockPlace>,
    /// Each with the ticks of its glow that are left.
    recent: Vec<(BlockPlace, u32)>,
    hit: Option<BlockPlace>,
}

impl Trace {
    /// Says whether the last tick ran a block with a breakpoint.
    pub(super) fn tick(&mut self, game: &Game) -> bool {
        self.recent.retain_mut(|(_, left)| {
            *left -= 1;
            *left > 0
        });
        let mut hit = None;
        for place in game.blocks_run() {
            if hit.is_none() && self.breakpoints.contains(&place) {
                hit = Some(place.clone());
            }
            self.recent.retain(|(other, _)| *other != place);
            self.recent.push((place, GLOW_TICKS));
        }
        self.hit = hit;
        self.hit.is_some()
    }

    /// Call it after a jump in time.
    pub(super) fn restart(&mut self, game: &Game) {
        self.recent.clear();
        self.tick(game);
        self.hit = None;
    }
}

#[doc(hidden)]
impl Stage {
    /// From now on blocks are followed, and time stops at the end of a tick that runs one of these.
    pub fn set_breakpoints(&mut self, breakpoints: Vec<BlockPlace>) {
        self.trace.get_or_insert_default().breakpoints = breakpoints;
    }

    /// Gives the breakpoint that has just stopped time, once.
    pub fn take_breakpoint(&mut self) -> Option<BlockPlace> {
        self.trace.as_mut()?.hit.take()
    }

    /// The blocks that wait, with 1, and those that have just run, with less.
    pub fn lit_blocks(&self) -> impl Iterator<Item = (BlockPlace, f32)> {
        let recent = self.trace.iter().flat_map(|trace| &trace.recent);
        let recent =
            recent.map(|(place, left)| (place.clone(), 0.5 * *left as f32 / GLOW_TICKS as f32));
        self.game()
            .blocks_waiting()
            .into_iter()
            .map(|place| (place, 1.0))
            .chain(recent)
    }
}
