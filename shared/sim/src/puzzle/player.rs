//! Plays the puzzle with a player's presses, one in a tick. Scripts and the solver win it this way.

use std::collections::VecDeque;
use std::iter::repeat_n;

use dungeon_content::{Direction, Position};

use super::board::square;
use super::{Board, HEADROOM, Puzzle, ring_of};
use crate::Action;

/// The presses that are planned for the falling piece.
#[derive(Default)]
pub struct Autoplay(VecDeque<Action>);

/// How good a board is. The fields count in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Worth {
    /// The cells of the squares that are whole, and of the one that is being filled.
    progress: usize,
    /// With no progress to be had, the gaps are underneath, and a turn brings them round.
    turns_or_leans: i32,
    tidiness: i32,
}

impl Autoplay {
    /// Call it for each tick. `None` while the mass turns.
    pub fn next(&mut self, puzzle: &Puzzle) -> Option<Action> {
        if puzzle.turning.is_some() {
            return None;
        }
        if self.0.is_empty() {
            self.0 = plan(puzzle).into();
        }
        self.0.pop_front()
    }
}

fn plan(puzzle: &Puzzle) -> Vec<Action> {
    let before = progress(&puzzle.board);
    let best = best_way(puzzle, &[]);
    let gains = |way: &(Worth, _)| way.0.progress > before;
    if !best.as_ref().is_some_and(gains)
        && let Some((_, presses)) = best_way(puzzle, &[Action::Party]).filter(gains)
    {
        return presses;
    }
    best.map_or(vec![Action::Confirm], |(_, presses)| presses)
}

/// Tries every rotation, dropped in every column and pushed in from either side in every row.
fn best_way(puzzle: &Puzzle, first: &[Action]) -> Option<(Worth, Vec<Action>)> {
    let steps = |way, count: i32| repeat_n(Action::Move(way), count.unsigned_abs() as usize);
    let across = |x: i32| {
        steps(
            if x < 0 {
                Direction::Left
            } else {
                Direction::Right
            },
            x,
        )
    };
    let radius = puzzle.board.radius();
    let mut ways = Vec::new();
    for quarters in 0..4 {
        let start = first.iter().copied().chain(steps(Direction::Up, quarters));
        for x in -radius..=radius {
            ways.push(Vec::from_iter(
                start.clone().chain(across(x)).chain([Action::Confirm]),
            ));
        }
        for x in [-radius, radius] {
            for depth in HEADROOM..=2 * radius + HEADROOM {
                let down = start
                    .clone()
                    .chain(across(x))
                    .chain(steps(Direction::Down, depth));
                ways.push(down.chain(across(-2 * x)).collect());
            }
        }
    }
    let tried = ways
        .into_iter()
        .filter_map(|presses| try_out(puzzle, presses));
    // Of equals, the last is taken, so the shortest goes there.
    tried.max_by_key(|(worth, presses)| (*worth, std::cmp::Reverse(presses.len())))
}

/// Gives the presses up to that with which the piece sticks. `None` if it does not.
fn try_out(puzzle: &Puzzle, mut presses: Vec<Action>) -> Option<(Worth, Vec<Action>)> {
    let (mut copy, mut events) = (puzzle.clone(), Vec::new());
    let last = presses.iter().position(|action| {
        copy.press(*action, &mut events);
        if copy.stuck == puzzle.stuck {
            copy.tick(&mut events);
        }
        copy.stuck != puzzle.stuck
    })?;
    presses.truncate(last + 1);
    let has_turned = events
        .iter()
        .any(|event| matches!(event, super::PuzzleEvent::Turned(_)));
    let progress = progress(&copy.board);
    let turns_or_leans = match progress > self::progress(&puzzle.board) {
        true => 0,
        false if has_turned => puzzle.tipping(),
        false => copy.board.lean().abs(),
    };
    let tidiness = tidiness(&copy.board, puzzle.charges_needed());
    Some((
        Worth {
            progress,
            turns_or_leans,
            tidiness,
        },
        presses,
    ))
}

fn progress(board: &Board) -> usize {
    let cells = square(board.squares() + 1).positions();
    cells.filter(|at| board.is_filled(*at)).count()
}

/// Cells count for more the further in they are, and against it where they cover a gap.
fn tidiness(board: &Board, charges: i32) -> i32 {
    let worth = |at: Position| {
        let ring = ring_of(at);
        let inward = match at.x.abs() == ring {
            true => Position::new(at.x.signum(), 0),
            false => Position::new(0, at.y.signum()),
        };
        let covers_a_gap = at.x.abs() != at.y.abs() && !board.is_filled(at - inward);
        charges + 1 - ring - 4 * i32::from(covers_a_gap)
    };
    board.cells().map(|(at, _)| worth(at)).sum()
}
