//! The twisting puzzle. Pieces fall towards a core and stick, the mass turns when it is out of balance, and each whole
//! square around the core is a charge. These rules know nothing of the game around them, which `story` joins them to.

mod board;
mod piece;
mod player;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use dungeon_content::conditions::puzzle;
use dungeon_content::{Conditions, Direction, Position};
use serde::Serialize;

use crate::Action;
pub use board::{Board, Turn, ring_of};
pub use piece::{Piece, Shape};
pub use player::Autoplay;

/// The rows above the board, in which a piece appears.
pub const HEADROOM: i32 = 3;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Puzzle {
    numbers: Numbers,
    seed: u64,
    board: Board,
    piece: Piece,
    /// How many pieces have stuck.
    stuck: u32,
    /// The ticks since the piece last fell.
    clock: u32,
    /// The turn that the board has just made, and for how many ticks more the piece waits.
    turning: Option<(Turn, u32)>,
}

/// The conditions, as they were when the puzzle was opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
struct Numbers {
    charges: i32,
    largest_piece: u32,
    tipping: i32,
    fall_ticks: u32,
    twist_ticks: u32,
}

/// What the puzzle tells the stage. All of it has been decided by then.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PuzzleEvent {
    Opened,
    /// The player moved or rotated the piece.
    Steered,
    /// The player tried to, and it had no room; or shook off nothing.
    Blocked,
    Stuck,
    /// The piece touched nothing, and comes again.
    Missed,
    Turned(Turn),
    /// So many squares were whole before, and so many are now.
    Charged {
        before: i32,
        now: i32,
    },
    /// These cells have come off.
    Crumbled(Vec<(Position, Shape)>),
    /// It is over, and this is how it looked.
    Won(Arc<Puzzle>),
    GivenUp,
}

impl Puzzle {
    pub(crate) fn new(conditions: &Conditions, charges: i32, seed: u64) -> Self {
        let numbers = Numbers {
            charges,
            largest_piece: conditions.count(&puzzle::LARGEST_PIECE),
            tipping: conditions.get(&puzzle::TIPPING),
            fall_ticks: conditions.count(&puzzle::FALL_TICKS),
            twist_ticks: conditions.count(&puzzle::TWIST_TICKS),
        };
        let board = Board::new(charges + conditions.get(&puzzle::MARGIN));
        let shape = Shape::dealt(seed, 0, numbers.largest_piece);
        Self {
            numbers,
            seed,
            piece: appearing(shape, &board),
            board,
            stuck: 0,
            clock: 0,
            turning: None,
        }
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn piece(&self) -> Piece {
        self.piece
    }

    pub fn next_shape(&self) -> Shape {
        Shape::dealt(self.seed, self.stuck + 1, self.numbers.largest_piece)
    }

    /// Where the piece would stick if it fell on. `None` if it would miss.
    pub fn ghost(&self) -> Option<Piece> {
        let mut piece = self.piece;
        while self.has_room(piece.moved(Direction::Down.offset())) {
            piece = piece.moved(Direction::Down.offset());
            if self.is_below(piece) {
                return None;
            }
        }
        Some(piece)
    }

    pub fn charges(&self) -> i32 {
        self.board.squares().min(self.numbers.charges)
    }

    pub fn charges_needed(&self) -> i32 {
        self.numbers.charges
    }

    pub fn is_won(&self) -> bool {
        self.charges() == self.numbers.charges
    }

    /// The [lean](Board::lean) at which the mass turns.
    pub fn tipping(&self) -> i32 {
        self.numbers.tipping
    }

    /// The turn that is still to be shown, its ticks that are left, and all its ticks. The board has made it already.
    pub fn turning(&self) -> Option<(Turn, u32, u32)> {
        self.turning
            .map(|(turn, left)| (turn, left, self.numbers.twist_ticks))
    }

    pub(crate) fn tick(&mut self, events: &mut Vec<PuzzleEvent>) {
        if let Some((turn, left)) = self.turning {
            self.turning = (left > 1).then(|| (turn, left - 1));
            return;
        }
        self.clock += 1;
        if self.clock >= self.numbers.fall_ticks {
            self.fall(events);
        }
    }

    pub(crate) fn press(&mut self, action: Action, events: &mut Vec<PuzzleEvent>) {
        if self.turning.is_some() {
            return;
        }
        match action {
            Action::Move(Direction::Up) => {
                let rotated = self.piece.rotated();
                let mut places = [0, -1, 1]
                    .into_iter()
                    .map(|x| rotated.moved(Position::new(x, 0)));
                self.steer(places.find(|own| self.has_room(*own)), events);
            }
            Action::Move(Direction::Down) => {
                events.push(PuzzleEvent::Steered);
                self.fall(events);
            }
            Action::Move(side) => {
                let moved = self.piece.moved(side.offset());
                if moved.cells().any(|at| self.board.is_filled(at)) {
                    self.stick(events);
                } else {
                    self.steer(Some(moved).filter(|own| self.has_room(*own)), events);
                }
            }
            Action::Confirm => match self.ghost() {
                Some(landed) => {
                    self.piece = landed;
                    self.stick(events);
                }
                None => self.miss(events),
            },
            Action::Party => {
                let loose = self.board.drop_loose_cells();
                events.push(match loose.is_empty() {
                    true => PuzzleEvent::Blocked,
                    false => PuzzleEvent::Crumbled(loose),
                });
            }
            Action::Cancel | Action::Pause | Action::Field1 | Action::Field2 => {}
        }
    }

    fn has_room(&self, piece: Piece) -> bool {
        let is_free = |at: Position| at.x.abs() <= self.board.radius() && !self.board.is_filled(at);
        piece.cells().all(is_free)
    }

    fn is_below(&self, piece: Piece) -> bool {
        piece.cells().all(|at| at.y > self.board.radius())
    }

    fn steer(&mut self, to: Option<Piece>, events: &mut Vec<PuzzleEvent>) {
        self.piece = to.unwrap_or(self.piece);
        events.push(to.map_or(PuzzleEvent::Blocked, |_| PuzzleEvent::Steered));
    }

    fn fall(&mut self, events: &mut Vec<PuzzleEvent>) {
        self.clock = 0;
        let fallen = self.piece.moved(Direction::Down.offset());
        if !self.has_room(fallen) {
            self.stick(events);
        } else if self.is_below(fallen) {
            self.miss(events);
        } else {
            self.piece = fallen;
        }
    }

    fn miss(&mut self, events: &mut Vec<PuzzleEvent>) {
        (self.piece, self.clock) = (appearing(self.piece.shape, &self.board), 0);
        events.push(PuzzleEvent::Missed);
    }

    fn stick(&mut self, events: &mut Vec<PuzzleEvent>) {
        let (piece, before) = (self.piece, self.charges());
        for at in piece.cells() {
            self.board.fill(at, piece.shape);
        }
        events.push(PuzzleEvent::Stuck);
        let now = self.charges();
        if now > before {
            events.push(PuzzleEvent::Charged { before, now });
        }
        let off_the_board = piece
            .cells()
            .filter(|at| ring_of(*at) > self.board.radius());
        let mut fallen: Vec<_> = off_the_board.map(|at| (at, piece.shape)).collect();
        if !fallen.is_empty() {
            fallen.extend(self.board.drop_loose_cells());
            events.push(PuzzleEvent::Crumbled(fallen));
        }
        (self.piece, self.clock) = (appearing(self.next_shape(), &self.board), 0);
        self.stuck += 1;

        let lean = self.board.lean();
        if lean.abs() >= self.numbers.tipping && now < self.numbers.charges {
            // The heavy side goes down.
            let turn = if lean > 0 {
                Turn::Clockwise
            } else {
                Turn::Anticlockwise
            };
            self.board.turn(turn);
            self.turning = Some((turn, self.numbers.twist_ticks)).filter(|(_, ticks)| *ticks > 0);
            events.push(PuzzleEvent::Turned(turn));
        }
    }
}

/// However it is rotated there, it is clear of the board.
fn appearing(shape: Shape, board: &Board) -> Piece {
    Piece::new(shape, Position::new(0, -board.radius() - HEADROOM + 1))
}
