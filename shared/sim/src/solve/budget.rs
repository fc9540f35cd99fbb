//! How much work is left. It is counted in moves, so that the same game always gives the same answer; a caller that has
//! a clock stops it by that.

use super::{Progress, Verdict};

pub(super) struct Budget<'a> {
    progress: Progress,
    goes_on: &'a mut dyn FnMut(Progress) -> bool,
    is_cancelled: bool,
}

impl<'a> Budget<'a> {
    pub(super) fn new(most_moves: u64, goes_on: &'a mut dyn FnMut(Progress) -> bool) -> Self {
        Self {
            progress: Progress {
                moves: 0,
                most_moves,
                verdict: None,
            },
            goes_on,
            is_cancelled: false,
        }
    }

    /// Says whether there was that much left.
    pub(super) fn spend(&mut self, moves: u64) -> bool {
        self.progress.moves += moves;
        !self.is_cancelled() && self.has_moves()
    }

    pub(super) fn has_moves(&self) -> bool {
        !self.is_cancelled && self.progress.moves <= self.progress.most_moves
    }

    pub(super) fn is_cancelled(&mut self) -> bool {
        self.is_cancelled = self.is_cancelled || !(self.goes_on)(self.progress);
        self.is_cancelled
    }

    pub(super) fn announce(&mut self, verdict: Verdict) {
        self.progress.verdict = Some(verdict);
        self.is_cancelled();
    }

    pub(super) fn spent(&self) -> u64 {
        self.progress.moves.min(self.progress.most_moves)
    }

    pub(super) fn why_stopped(&self) -> String {
        if self.is_cancelled {
            "The search was stopped before its end".to_owned()
        } else {
            format!(
                "The search ran out after {} moves. Solver Moves in the conditions allows more",
                self.spent()
            )
        }
    }
}
