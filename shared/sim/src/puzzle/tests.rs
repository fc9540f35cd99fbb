//! The rules on boards that are set up by hand.

use super::*;

const DOT: u32 = 1;
const LEFT: Action = Action::Move(Direction::Left);
const RIGHT: Action = Action::Move(Direction::Right);
const DOWN: Action = Action::Move(Direction::Down);

/// Its pieces are single cells, and these have stuck.
fn with_cells(charges: i32, cells: impl IntoIterator<Item = Position>) -> Puzzle {
    let mut puzzle = Puzzle::new(&Conditions::default(), charges, 0);
    let dot = Shape::dealt(0, 0, DOT);
    puzzle.numbers.largest_piece = DOT;
    puzzle.piece = appearing(dot, &puzzle.board);
    for at in cells.into_iter().filter(|at| ring_of(*at) > 0) {
        puzzle.board.fill(at, dot);
    }
    puzzle
}

fn press(puzzle: &mut Puzzle, actions: &[Action]) -> Vec<PuzzleEvent> {
    let mut events = Vec::new();
    for action in actions {
        puzzle.press(*action, &mut events);
    }
    events.retain(|event| *event != PuzzleEvent::Steered);
    events
}

fn at(cells: &[(i32, i32)]) -> Vec<Position> {
    cells.iter().map(|(x, y)| Position::new(*x, *y)).collect()
}

fn filled(puzzle: &Puzzle) -> Vec<Position> {
    puzzle.board.cells().map(|(at, _)| at).collect()
}

#[test]
fn a_piece_falls_by_itself_and_sticks_where_its_ghost_is() {
    let mut puzzle = Puzzle::new(&Conditions::default(), 4, 7);
    let (ghost, next) = (puzzle.ghost().unwrap(), puzzle.next_shape());
    let mut events = Vec::new();
    while events.is_empty() {
        puzzle.tick(&mut events);
    }
    assert_eq!(events, [PuzzleEvent::Stuck]);
    assert!(ghost.cells().all(|at| puzzle.board.is_filled(at)));
    assert_eq!(puzzle.piece.shape, next);
}

#[test]
fn a_piece_that_touches_nothing_comes_again() {
    let start = with_cells(4, []);
    for drop in [vec![Action::Confirm], vec![DOWN; 17]] {
        let mut puzzle = start.clone();
        press(&mut puzzle, &[LEFT, LEFT]);
        assert_eq!(puzzle.ghost(), None);
        assert_eq!(press(&mut puzzle, &drop), [PuzzleEvent::Missed]);
        assert_eq!(puzzle, start);
    }
}

#[test]
fn a_piece_that_is_pushed_into_the_side_of_the_mass_sticks_there() {
    let mut puzzle = with_cells(4, []);
    press(&mut puzzle, &[LEFT]);
    press(&mut puzzle, &[DOWN; 9]);
    assert_eq!(press(&mut puzzle, &[RIGHT]), [PuzzleEvent::Stuck]);
    assert_eq!(filled(&puzzle), at(&[(-1, 0)]));
}

#[test]
fn the_heavy_side_goes_down_whichever_it_is_and_the_next_piece_waits() {
    for (side, way, turn) in [(1, RIGHT, Turn::Clockwise), (-1, LEFT, Turn::Anticlockwise)] {
        let mut puzzle = with_cells(4, at(&[(side, 0), (2 * side, 0)]));
        let mut balanced = puzzle.clone();
        assert_eq!(
            press(&mut balanced, &[way, Action::Confirm]),
            [PuzzleEvent::Stuck]
        );

        let events = press(&mut puzzle, &[way, way, Action::Confirm]);
        assert_eq!(events, [PuzzleEvent::Stuck, PuzzleEvent::Turned(turn)]);
        assert!(
            at(&[(0, 1), (0, 2), (side, 2)])
                .iter()
                .all(|at| puzzle.board.is_filled(*at))
        );
        assert_eq!(filled(&puzzle).len(), 3);

        for _ in 0..puzzle.numbers.twist_ticks {
            assert_eq!(press(&mut puzzle, &[Action::Confirm]), []);
            puzzle.tick(&mut Vec::new());
        }
        assert_eq!(press(&mut puzzle, &[Action::Confirm]), [PuzzleEvent::Stuck]);
    }
}

#[test]
fn one_piece_completes_several_squares_at_once() {
    // Three squares, but for a shaft above the core.
    let shaft = at(&[(0, -1), (0, -2), (0, -3)]);
    let mut puzzle = with_cells(
        4,
        board::square(3)
            .positions()
            .filter(|at| !shaft.contains(at)),
    );
    let mut round = (0..8).map(|count| Shape::dealt(0, count, 4));
    puzzle.piece = appearing(
        round.find(|shape| shape.number() == 2).unwrap(),
        &puzzle.board,
    );
    let events = press(&mut puzzle, &[Action::Move(Direction::Up), Action::Confirm]);
    assert_eq!(
        events,
        [
            PuzzleEvent::Stuck,
            PuzzleEvent::Charged { before: 0, now: 3 }
        ]
    );
    assert!(!puzzle.is_won());
}

#[test]
fn loose_cells_come_off_when_they_are_shaken_or_reach_past_the_board() {
    let tower = (1..=4).map(|height| Position::new(0, -height));
    for action in [Action::Party, Action::Confirm] {
        let mut puzzle = with_cells(1, tower.clone());
        let events = press(&mut puzzle, &[action]);
        assert!(
            matches!(events.last(), Some(PuzzleEvent::Crumbled(_))),
            "{events:?}"
        );
        assert_eq!(filled(&puzzle), at(&[(0, -1)]));
    }
}

#[test]
fn each_round_deals_every_shape_once_in_an_order_that_the_seed_gives() {
    let round = |seed, round: u32| {
        Vec::from_iter(
            (8 * round..8 * round + 8).map(|count| Shape::dealt(seed, count, 4).number()),
        )
    };
    assert_ne!(round(1, 0), round(2, 0));
    assert_ne!(round(1, 0), round(1, 1));
    let mut shapes = round(1, 3);
    shapes.sort_unstable();
    assert_eq!(shapes, Vec::from_iter(0..8));
}

#[test]
fn autoplay_wins_with_any_conditions_and_after_any_play() {
    let cases = std::env::var("DUNGEON_SOLVER_CASES").map_or(24, |count| count.parse().unwrap());
    for seed in 0..cases {
        let mut draws = 0;
        let mut below = |bound: i32| {
            draws += 1;
            (Position::new(draws, 0).scrambled(seed) % bound as u64) as i32
        };
        let mut puzzle = Puzzle::new(
            &Conditions::default(),
            1 + below(puzzle::MOST_CHARGES),
            seed,
        );
        puzzle.board = Board::new(puzzle.numbers.charges + 2 + below(5));
        puzzle.numbers.largest_piece = 1 + below(4) as u32;
        puzzle.numbers.tipping = 1 + below(10);
        puzzle.numbers.fall_ticks = 8 + below(30) as u32;
        puzzle.piece = appearing(puzzle.piece.shape, &puzzle.board);
        let (mut autoplay, mut events) = (Autoplay::default(), Vec::new());
        let random_ticks = below(2) * below(600);
        for tick in 0..36_000 {
            let action = match tick < random_ticks {
                true => Some(Action::ALL[below(5) as usize]),
                false => autoplay.next(&puzzle),
            };
            if let Some(action) = action {
                puzzle.press(action, &mut events);
            }
            if puzzle.is_won() {
                break;
            }
            puzzle.tick(&mut events);
        }
        assert!(puzzle.is_won(), "seed {seed}: {:?}", puzzle.numbers);
    }
}
