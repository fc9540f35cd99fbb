//! The solver against a search of every key press, which knows nothing of the rules.

use std::collections::BTreeMap;
use std::fmt::Write;

use dungeon_content::{Direction, Position};
use dungeon_sim::{Action, ActorId, Game, Input, Mode, Screen, Script, Verdict};
use dungeon_test_games::*;

use super::solution;

/// Sits through lines and fights until the player has a real choice.
fn give(game: &Game, inputs: &[Input]) -> Game {
    let mut game = game.clone();
    game.tick(inputs);
    loop {
        match game.mode() {
            Mode::Battle | Mode::Dialogue
                if game
                    .menus()
                    .last()
                    .is_none_or(|menu| menu.screen != Screen::Question) =>
            {
                game.tick(&[Input::Press(Action::Confirm)])
            }
            _ if game.is_busy() => game.tick(&[]),
            _ => break,
        };
    }
    // A plate answers on the tick after the step that pressed it.
    game.tick(&[]);
    game
}

fn count_at(game: &Game, at: Position) -> usize {
    let others = game
        .actors_in_view()
        .filter(|actor| actor.id != game.leader());
    others.filter(|actor| actor.area.contains(at)).count()
}

/// With nobody ahead, it makes no difference.
fn facing_that_counts(game: &Game) -> Option<Direction> {
    let facing = game.view(game.leader()).facing;
    (count_at(game, game.position().step(facing)) > 0).then_some(facing)
}

/// Each with whether it throws something away.
fn successors(game: &Game) -> Vec<(Game, bool)> {
    match (game.mode(), game.menus().pop()) {
        (Mode::Won, _) => Vec::new(),
        (_, Some(menu)) => menu
            .rows
            .iter()
            .enumerate()
            .map(|(index, row)| (give(game, &[Input::Choose(index)]), row.column == 1))
            .collect(),
        (_, None) => {
            let here = game.position();
            let mut tries = Vec::new();
            if count_at(game, here) > 0 {
                tries.push(vec![Input::Visit(here)]);
            }
            if facing_that_counts(game).is_some() {
                tries.push(vec![Input::Press(Action::Confirm)]);
            }
            for way in Direction::ALL {
                let step = Action::Move(way);
                tries.push(vec![Input::Press(step), Input::Release(step)]);
                if count_at(game, here.step(way)) > 1 {
                    tries.push(vec![Input::Visit(here.step(way))]);
                }
            }
            let next = tries.iter().map(|inputs| give(game, inputs));
            next.map(|game| (game, false)).collect()
        }
    }
}

fn identity(game: &Game, placed: &[ActorId]) -> String {
    let mut text = format!(
        "{:?}{:?}{:?}",
        game.menus().pop().map(|menu| menu.screen),
        facing_that_counts(game),
        game.flags().collect::<Vec<_>>()
    );
    let bags = (1..).map_while(|number| game.find_actor(&format!("Body Bag~{number}")));
    for actor in placed
        .iter()
        .copied()
        .chain(bags)
        .filter(|actor| game.map_of(*actor).is_some())
        .map(|actor| game.view(actor))
    {
        write!(
            text,
            "|{}{:?}{}{}{}",
            actor.name,
            game.map_of(actor.id),
            actor.area.origin,
            actor.is_open,
            actor.ess
        )
        .unwrap();
        for slot in actor.inventory {
            write!(text, "{}{}", slot.name, slot.amount).unwrap();
        }
    }
    text
}

/// Whether it can be won, whether it has a dead end, and for each state by its identity whether that can still win.
fn search(start: &Game, placed: &[ActorId]) -> (bool, bool, BTreeMap<String, bool>) {
    let mut states = vec![give(start, &[])];
    let mut numbers = BTreeMap::from([(identity(&states[0], placed), 0)]);
    let mut edges = Vec::new();
    let mut next = 0;
    while next < states.len() {
        for (game, is_wasteful) in successors(&states[next]) {
            let to = *numbers
                .entry(identity(&game, placed))
                .or_insert(states.len());
            if to == states.len() {
                states.push(game);
            }
            edges.push((next, to, is_wasteful));
        }
        next += 1;
    }
    let spread = |mut marks: Vec<bool>, edges: Vec<(usize, usize)>| {
        while edges.iter().fold(false, |grew, (from, to)| {
            marks[*from] && !std::mem::replace(&mut marks[*to], true) || grew
        }) {}
        marks
    };
    let can_win = spread(
        states.iter().map(|game| game.mode() == Mode::Won).collect(),
        edges
            .iter()
            .rev()
            .map(|(from, to, _)| (*to, *from))
            .collect(),
    );
    let is_met = spread(
        (0..states.len()).map(|state| state == 0).collect(),
        edges
            .iter()
            .filter(|edge| !edge.2)
            .map(|(from, to, _)| (*from, *to))
            .collect(),
    );
    let has_dead_end = can_win[0]
        && is_met
            .iter()
            .zip(&can_win)
            .any(|(is_met, can_win)| *is_met && !can_win);
    (
        can_win[0],
        has_dead_end,
        numbers
            .into_iter()
            .map(|(identity, number)| (identity, can_win[number]))
            .collect(),
    )
}

fn case_count() -> u64 {
    std::env::var("DUNGEON_SOLVER_CASES").map_or(500, |count| count.parse().unwrap())
}

#[test]
fn the_solver_agrees_on_500_small_dungeons() {
    // In that last one, a portal lands on a locked door.
    compare(small_dungeon, (0..case_count()).chain([1266]), 50);
}

#[test]
fn the_solver_agrees_where_actors_share_cells() {
    // So small a room is seldom both winnable and able to be lost.
    compare(stacked_dungeon, 0..case_count(), 100);
}

/// Each outcome must come up in more than one case of `rarity`.
fn compare(dungeon: fn(u64) -> Sketch, seeds: impl Iterator<Item = u64>, rarity: u64) {
    let mut tally = BTreeMap::<_, u32>::new();
    for seed in seeds {
        let sketch = dungeon(seed);
        let game = sketch.game();
        let start = Game::new(game.content(), 0).unwrap();
        let placed: Vec<_> = game
            .content()
            .actors()
            .map(|(_, own)| start.find_actor(own.unique_name()).unwrap())
            .collect();
        let (can_win, has_dead_end, states) = search(&start, &placed);
        let solution = solution(&game);
        let maps: Vec<_> = sketch
            .maps
            .values()
            .flatten()
            .map(|row| String::from_utf8_lossy(row))
            .collect();
        let case = || {
            format!(
                "seed {seed}\n{}\n{}\n{solution:?}",
                maps.join("\n"),
                sketch
                    .actors
                    .iter()
                    .map(|actor| format!("{actor}\n"))
                    .collect::<String>()
            )
        };
        let verdict = if can_win {
            Verdict::Winnable
        } else {
            Verdict::Unwinnable
        };
        assert_eq!(
            (
                solution.verdict,
                !solution.dead_ends.is_empty(),
                solution.dead_ends_complete
            ),
            (verdict, has_dead_end, true),
            "{}",
            case()
        );
        for end in &solution.dead_ends {
            let there = end
                .script
                .parse::<Script>()
                .unwrap()
                .play(game.content())
                .unwrap();
            assert_eq!(
                (
                    &end.stops_short,
                    states.get(&identity(&give(&there, &[]), &placed))
                ),
                (&None, Some(&false)),
                "{}\n{}",
                end.script,
                case()
            );
        }
        *tally.entry((can_win, has_dead_end)).or_default() += 1;
    }
    assert!(
        tally.len() == 3
            && tally
                .values()
                .all(|cases| u64::from(*cases) > case_count() / rarity),
        "each outcome must be common: {tally:?}"
    );
}
