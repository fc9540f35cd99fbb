//! The solver against a search that knows only `Game::tick` and the state's fingerprint: every input, in every panel.

use std::collections::{BTreeMap, VecDeque};

use dungeon_content::rules::{BlockKind, Level, Trigger};
use dungeon_content::{Direction, Format};
use dungeon_sim::{Action, Game, Input, Mode, RowId, Screen, Script, Solution, Verdict};
use dungeon_test_games::*;

use super::solution;

/// A game with more is passed over, and another is drawn in its place.
const MOST_STATES: usize = 30_000;

/// These come first. They turn on a mover, stand on a Pickup with full bags, lose the way that the leader faces, and have a
/// Plate that never rests.
const RARE: [u64; 5] = [274, 2031, 486, 1811, 1884];

/// The inputs of one tick, and whether they throw something away.
struct Choice {
    inputs: Vec<Input>,
    is_wasteful: bool,
}

/// Where one choice leads. A puzzle has too many states to search, and is won or given up as a whole.
fn successors(game: &Game) -> Vec<(Game, bool)> {
    let after = |script: &str| {
        let mut next = game.clone();
        // A rule that is stopped afterwards fails the step, and the game goes on.
        let _ = script
            .parse::<Script>()
            .unwrap()
            .run(&mut next, &mut |_, _| Ok(()));
        (next, false)
    };
    if game.mode() == Mode::Puzzle {
        return vec![after("solve-puzzle"), after("press pause\npick 2\nwait 1")];
    }
    let tick = |choice: Choice| {
        let mut next = game.clone();
        next.tick(&choice.inputs);
        (next, choice.is_wasteful)
    };
    choices(game).into_iter().map(tick).collect()
}

fn choices(game: &Game) -> Vec<Choice> {
    let plain = |inputs: &[Input]| Choice {
        inputs: inputs.to_vec(),
        is_wasteful: false,
    };
    let press = |action| plain(&[Input::Press(action), Input::Release(action)]);
    if matches!(game.mode(), Mode::Won | Mode::Lost) {
        return Vec::new();
    }
    if let Some(menu) = game.menus().pop() {
        let mut choices = Vec::new();
        for (index, row) in menu
            .rows
            .iter()
            .enumerate()
            .filter(|(_, row)| row.refusal.is_none())
        {
            let is_wasteful = match menu.screen {
                Screen::Shop(_) => row.column == 1,
                Screen::Actions => row.item.is_some(),
                _ => matches!(row.id, RowId::Drop | RowId::Give | RowId::Use),
            };
            // These fill the bags, and nothing can be done with them.
            if !row.label.starts_with("Lore") && row.id != RowId::Sort {
                choices.push(Choice {
                    inputs: vec![Input::Choose(index)],
                    is_wasteful,
                });
            }
        }
        if menu.screen != Screen::Actions {
            choices.push(press(Action::Cancel));
        }
        return choices;
    }
    let mut choices = vec![plain(&[]), press(Action::Confirm)];
    if game.mode() == Mode::World {
        choices.extend(Direction::ALL.map(|way| press(Action::Move(way))));
        choices.extend([
            press(Action::Party),
            press(Action::Field1),
            plain(&[Input::Visit(game.position())]),
        ]);
    }
    choices
}

struct Truth {
    /// By fingerprint, whether a state can still win.
    can_win: BTreeMap<u128, bool>,
    is_winnable: bool,
    /// Whether play that throws nothing away can come to rest where it cannot win.
    has_dead_end: bool,
}

/// Marks all that the edges lead to from what is marked.
fn spread(mut marks: Vec<bool>, mut edges: Vec<(usize, usize)>) -> Vec<bool> {
    edges.sort_unstable();
    let mut open: Vec<_> = (0..marks.len()).filter(|state| marks[*state]).collect();
    while let Some(state) = open.pop() {
        let leaving = &edges[edges.partition_point(|edge| edge.0 < state)..];
        for (_, to) in leaving.iter().take_while(|edge| edge.0 == state) {
            if !std::mem::replace(&mut marks[*to], true) {
                open.push(*to);
            }
        }
    }
    marks
}

fn search(start: &Game) -> Option<Truth> {
    let mut numbers = BTreeMap::from([(start.fingerprint(), 0)]);
    let mut waiting = VecDeque::from([start.clone()]);
    let (mut is_won, mut is_at_rest) = (Vec::new(), Vec::new());
    let (mut backward, mut sensible) = (Vec::new(), Vec::new());
    while let Some(game) = waiting.pop_front() {
        let from = is_won.len();
        is_won.push(game.mode() == Mode::Won);
        is_at_rest.push(game.mode() == Mode::World && !game.is_busy());
        for (next, is_wasteful) in successors(&game) {
            let count = numbers.len();
            let to = *numbers.entry(next.fingerprint()).or_insert(count);
            if to == count {
                waiting.push_back(next);
            }
            backward.push((to, from));
            if !is_wasteful {
                sensible.push((from, to));
            }
        }
        if numbers.len() > MOST_STATES {
            return None;
        }
    }
    let states = 0..numbers.len();
    let can_win = spread(is_won, backward);
    let is_met = spread(states.clone().map(|state| state == 0).collect(), sensible);
    Some(Truth {
        is_winnable: can_win[0],
        has_dead_end: can_win[0]
            && states
                .into_iter()
                .any(|state| is_met[state] && is_at_rest[state] && !can_win[state]),
        can_win: numbers
            .into_iter()
            .map(|(print, state)| (print, can_win[state]))
            .collect(),
    })
}

/// How many seeds an `unwinnable` is held against, where chance has a say.
const SEEDS: u64 = 6;

fn disagreement(start: &Game, truth: &Truth, solution: &Solution) -> Option<String> {
    let wins_with =
        |seed| search(&Game::new(start.content(), seed).unwrap()).map(|truth| truth.is_winnable);
    let seed_of = |script: &str| script.parse::<Script>().unwrap().seed();
    let play = |script: &str| {
        script
            .parse::<Script>()
            .unwrap()
            .play(start.content())
            .unwrap()
    };
    match solution.verdict {
        Verdict::Winnable if play(solution.script.as_ref().unwrap()).mode() != Mode::Won => {
            return Some("its script does not win".to_owned());
        }
        Verdict::Winnable
            if !truth.is_winnable
                && wins_with(seed_of(solution.script.as_ref().unwrap())) == Some(false) =>
        {
            return Some("it wins where the search cannot".to_owned());
        }
        Verdict::Unwinnable if truth.is_winnable => return Some("it can be won".to_owned()),
        Verdict::Unwinnable
            if start.content().format() == Format::Two
                && (1..SEEDS).any(|seed| wins_with(seed) == Some(true)) =>
        {
            return Some("it can be won with another seed".to_owned());
        }
        _ => {}
    }
    for end in &solution.dead_ends {
        let there = play(&end.script);
        let known = truth.can_win.get(&there.fingerprint()).copied();
        if known.or_else(|| Some(search(&there)?.is_winnable)) == Some(true) {
            return Some(format!("{} is no dead end", end.cause));
        }
    }
    let has_missed = solution.is_sound() && solution.dead_ends_complete && truth.has_dead_end;
    has_missed.then(|| "it has a dead end".to_owned())
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |number| number.parse().unwrap())
}

#[test]
fn the_solver_agrees_with_every_input_on_games_of_format_1() {
    compare(Format::One, &RARE);
}

#[test]
fn the_solver_agrees_with_every_input_on_games_of_every_block_and_event() {
    compare(Format::Two, &[]);
}

fn compare(format: Format, first: &[u64]) {
    let wanted = setting("DUNGEON_SOLVER_CASES", 200);
    let (mut blocks, mut events, mut faults) = (Vec::new(), Vec::new(), Vec::new());
    let mut tally = BTreeMap::<&str, u64>::new();
    let mut compared = 0;
    for seed in first
        .iter()
        .copied()
        .chain((setting("DUNGEON_SOLVER_SEED", 0)..).filter(|seed| !first.contains(seed)))
    {
        if compared == wanted {
            break;
        }
        let tiny = tiny_game(seed, format);
        let game = tiny.sketch.game();
        let start = Game::new(game.content(), 0).unwrap();
        let Some(truth) = search(&start) else {
            *tally.entry("too large to search").or_default() += 1;
            continue;
        };
        let solution = solution(&game);
        if let Some(fault) = disagreement(&start, &truth, &solution) {
            faults.push(format!("seed {seed}: {fault}\n{}", tiny.sketch));
        }
        compared += 1;
        blocks.extend(tiny.blocks);
        events.extend(tiny.events);
        let outcome = match solution.verdict {
            Verdict::Winnable if !solution.dead_ends.is_empty() => "winnable, with a dead end",
            Verdict::Winnable if !solution.dead_ends_complete => {
                "winnable, not searched to the end"
            }
            verdict => verdict.name(),
        };
        *tally.entry(outcome).or_default() += 1;
    }
    println!("{tally:?}");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(
        tally.get("unknown").unwrap_or(&0) * 50 <= wanted,
        "{tally:?}"
    );
    for outcome in ["winnable", "winnable, with a dead end", "unwinnable"] {
        assert!(
            tally.get(outcome).unwrap_or(&0) * 40 > wanted,
            "each outcome must be common: {tally:?}"
        );
    }
    for kind in [Level::Rules, Level::Choices, Level::Actions]
        .into_iter()
        .flat_map(BlockKind::all)
    {
        assert!(
            kind.format() > format || blocks.contains(kind),
            "{kind:?} was never drawn"
        );
    }
    for event in Trigger::ALL {
        assert!(
            event.format() > format || events.contains(event),
            "{event:?} was never drawn"
        );
    }
}

#[test]
fn the_solver_agrees_with_every_input_on_games_that_are_cut_into_joined_maps() {
    let wanted = setting("DUNGEON_SOLVER_CASES", 200) / 2;
    let (mut faults, mut verdicts) = (Vec::new(), Vec::new());
    for seed in setting("DUNGEON_SOLVER_SEED", 0).. {
        let sketch = tiny_game(seed, Format::One)
            .sketch
            .cut_at(1 + seed as usize % 3);
        let game = sketch.game();
        let start = Game::new(game.content(), 0).unwrap();
        if let Some(truth) = search(&start) {
            let solution = solution(&game);
            faults.extend(
                disagreement(&start, &truth, &solution)
                    .map(|fault| format!("seed {seed}: {fault}\n{sketch}")),
            );
            verdicts.push(solution.verdict);
        }
        if verdicts.len() as u64 == wanted {
            break;
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    let count = |verdict| verdicts.iter().filter(|found| **found == verdict).count() as u64;
    println!(
        "{:?}",
        [Verdict::Winnable, Verdict::Unwinnable, Verdict::Unknown].map(count)
    );
    assert!(count(Verdict::Unknown) * 20 <= wanted && count(Verdict::Winnable) * 10 > wanted);
}
