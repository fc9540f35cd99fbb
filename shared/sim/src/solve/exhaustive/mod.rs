//! Every input of the real game, tick by tick. It assumes nothing, and only a small game is small enough for it.
//!
//! Things can be dropped on any cell, which multiplies the states. So a state is given the inputs that throw something
//! away only while it seems lost.

mod moves;
mod player;

use std::collections::VecDeque;
use std::sync::Arc;

use super::budget::Budget;
use super::generous::Analysis;
use super::ground::Place;
use super::search::{Goal, spread_back};
use super::study::Study;
use crate::collections::OrderedSet;
use crate::script::Lines;
use crate::{Action, Game, Mode};
use player::{Move, Player};

const MOST_ACTORS: usize = 40;
const MOST_CELLS: u64 = 400;
const MOST_STATES: usize = 150_000;
/// Whole games wait here, so this bounds the memory.
const MOST_WAITING: usize = 30_000;
/// How many states are given their wasteful inputs before it looks again at which seem lost.
const WASTEFUL_AT_ONCE: usize = 64;

struct Edge {
    from: u32,
    to: u32,
    input: Move,
    is_wasteful: bool,
    /// A rule is stopped on the way, which fails a script.
    has_fault: bool,
}

struct State {
    /// The edge that first led to it.
    parent: Option<usize>,
    /// Whether play goes on there with the party at rest.
    is_at_rest: bool,
    /// Whether it has wasteful inputs that have not been tried.
    has_more: bool,
    /// The indices of the edges that leave it.
    onward: Vec<u32>,
}

pub(super) struct Exhaustive {
    start: Game,
    study: Arc<Study>,
    fingerprints: OrderedSet<u128>,
    states: Vec<State>,
    wins: Vec<u32>,
    waiting: VecDeque<(u32, Game)>,
    edges: Vec<Edge>,
    is_complete: bool,
    is_cut_short: bool,
}

impl Exhaustive {
    /// `None` if the game is too large to try.
    pub(super) fn new(game: &Game, study: Arc<Study>) -> Option<Self> {
        let cells: u64 = game
            .play_maps()
            .map(|play_map| play_map.map.size().count())
            .sum();
        if cells > MOST_CELLS || game.state.actors.len() > MOST_ACTORS || study.names_made {
            return None;
        }
        let mut start = game.clone();
        start.saves.are_off = true;
        Some(Self {
            start,
            study,
            fingerprints: OrderedSet::default(),
            states: Vec::new(),
            is_complete: false,
            wins: Vec::new(),
            waiting: VecDeque::new(),
            edges: Vec::new(),
            is_cut_short: false,
        })
    }

    fn player<'a>(&self, lines: Option<&'a mut Lines>) -> Player<'a> {
        let mut player = Player::new(self.start.clone(), lines);
        player.game.start_tick();
        player.settle();
        player
    }

    fn number_of(&mut self, game: Game, parent: Option<usize>) -> u32 {
        let (number, is_new) = self.fingerprints.insert_full(game.fingerprint());
        if is_new {
            let is_at_rest = game.mode() == Mode::World && !game.is_busy();
            self.states.push(State {
                parent,
                is_at_rest,
                has_more: false,
                onward: Vec::new(),
            });
            match game.mode() {
                Mode::Won => self.wins.push(number as u32),
                Mode::Lost => {}
                _ => self.waiting.push_back((number as u32, game)),
            }
        }
        number as u32
    }

    pub(super) fn advance(&mut self, budget: &mut Budget<'_>, goal: Goal, moves: u64) {
        let end = budget.spent().saturating_add(moves);
        if self.states.is_empty() {
            self.number_of(self.player(None).game, None);
        }
        while !self.is_over()
            && budget.has_moves()
            && budget.spent() < end
            && (goal == Goal::Everything || !self.has_win())
        {
            if let Some((from, game)) = self.waiting.pop_front() {
                if !self.states[from as usize].is_at_rest || Analysis::may_win(&game) {
                    self.expand(from, &game, false, budget);
                }
                continue;
            }
            let doubtful = self.doubtful_states();
            self.is_complete = doubtful.is_empty();
            for state in doubtful
                .into_iter()
                .take(WASTEFUL_AT_ONCE + self.states.len() / 8)
            {
                self.expand(state, &self.game_at(state), true, budget);
            }
        }
    }

    fn expand(&mut self, from: u32, game: &Game, is_wasteful: bool, budget: &mut Budget<'_>) {
        let (inputs, others): (Vec<_>, Vec<_>) = self
            .moves(game)
            .into_iter()
            .partition(|input| input.1 == is_wasteful);
        self.states[from as usize].has_more = !is_wasteful && !others.is_empty();
        budget.spend(inputs.len() as u64);
        for (input, _) in inputs {
            let mut player = Player::new(game.clone(), None);
            self.is_cut_short |= !player.play(input);
            let has_fault = player.has_fault;
            let to = self.number_of(player.game, Some(self.edges.len()));
            if to != from {
                self.states[from as usize]
                    .onward
                    .push(self.edges.len() as u32);
                self.edges.push(Edge {
                    from,
                    to,
                    input,
                    is_wasteful,
                    has_fault,
                });
            }
        }
        self.is_cut_short |= self.states.len() > MOST_STATES || self.waiting.len() > MOST_WAITING;
    }

    /// Plays the way there again, since only the games that wait are kept.
    fn game_at(&self, state: u32) -> Game {
        let mut player = self.player(None);
        for edge in self.path(|state| self.states[state].parent, state) {
            player.play(edge.input);
        }
        player.game
    }

    /// For each state, whether it leads to a win or to one of `open`.
    fn leads_to(&self, open: impl Iterator<Item = u32>) -> Vec<bool> {
        let mut marks = vec![false; self.states.len()];
        for state in self.wins.iter().copied().chain(open) {
            marks[state as usize] = true;
        }
        spread_back(marks, self.edges.iter().map(|edge| (edge.from, edge.to)))
    }

    /// Those with untried inputs that could save a state that sensible play comes to and that seems lost.
    fn doubtful_states(&self) -> Vec<u32> {
        let wins = self.leads_to(std::iter::empty());
        let (order, _) = self.shortest(|edge| !edge.is_wasteful || !wins[edge.from as usize]);
        order
            .into_iter()
            .filter(|state| !wins[*state as usize] && self.states[*state as usize].has_more)
            .collect()
    }

    pub(super) fn state_count(&self) -> usize {
        self.states.len()
    }

    /// It tries one seed, which settles nothing where a roll matters.
    pub(super) fn is_complete(&self) -> bool {
        self.is_complete && !self.is_cut_short && !self.study.has_rolls
    }

    pub(super) fn is_over(&self) -> bool {
        self.is_complete || self.is_cut_short
    }

    pub(super) fn has_win(&self) -> bool {
        !self.wins.is_empty()
    }

    pub(super) fn finds_no_way(&self) -> bool {
        self.is_complete() && !self.has_win()
    }

    /// The states that such edges lead to, in the order of a search by breadth, and for each the edge that first does.
    fn shortest(&self, allows: impl Fn(&Edge) -> bool) -> (Vec<u32>, Vec<Option<usize>>) {
        let mut order = Vec::from_iter((!self.states.is_empty()).then_some(0));
        let mut led_by = vec![None; self.states.len()];
        let mut next = 0;
        while let Some(&state) = order.get(next) {
            next += 1;
            for &index in &self.states[state as usize].onward {
                let edge = &self.edges[index as usize];
                if allows(edge) && edge.to != 0 && led_by[edge.to as usize].is_none() {
                    led_by[edge.to as usize] = Some(index as usize);
                    order.push(edge.to);
                }
            }
        }
        (order, led_by)
    }

    fn path(&self, led_by: impl Fn(usize) -> Option<usize>, state: u32) -> Vec<&Edge> {
        let before = |state: u32| Some(&self.edges[led_by(state as usize)?]);
        let mut path: Vec<_> =
            std::iter::successors(before(state), |edge| before(edge.from)).collect();
        path.reverse();
        path
    }

    /// Gives the steps, and for each edge what it does in words and where.
    fn write(&self, path: &[&Edge]) -> (Lines, Vec<(String, Place)>) {
        let (mut lines, mut told) = (Lines::default(), Vec::new());
        let mut player = self.player(Some(&mut lines));
        for edge in path {
            let (map, at) = (player.game.state.map, player.game.position());
            let row = |row: usize| {
                player
                    .game
                    .menu()
                    .map(|menu| menu.rows[row].label.clone())
                    .unwrap_or_default()
            };
            let (words, at) = match edge.input {
                Move::Wait => ("Wait".to_owned(), at),
                Move::Tap(Action::Move(way)) => {
                    (format!("Go {} from {at}", way.name()), at.step(way))
                }
                Move::Tap(action) | Move::Press(action) => {
                    (format!("Press {} at {at}", action.name()), at)
                }
                Move::SolvePuzzle => ("Win the puzzle".to_owned(), at),
                Move::GiveUp => ("Give the puzzle up".to_owned(), at),
                Move::Click(at) => (format!("Click {at}"), at),
                Move::Choose(index) => (format!("Choose “{}”", row(index)), at),
            };
            player.news = None;
            player.play(edge.input);
            let words = player
                .news
                .take()
                .map_or(words.clone(), |news| format!("{words}, so that {news}"));
            told.push((words.replace(char::is_control, " "), (map, at)));
        }
        if !player.inputs.is_empty() || path.is_empty() || player.game.mode() == Mode::Won {
            player.write_tick();
        }
        (lines, told)
    }

    pub(super) fn way_to_win(&self) -> Option<Lines> {
        let (order, led_by) = self.shortest(|edge| !edge.has_fault);
        let won = order.into_iter().find(|state| self.wins.contains(state))?;
        let (steps, told) = self.write(&self.path(|state| led_by[state], won));
        let mut lines = Lines::default();
        lines.push(format!(
            "# {}",
            told.first().map_or("Wait", |(words, _)| words)
        ));
        lines.append(&steps);
        Some(lines)
    }

    /// The nearest ways to lose the Goal, each with the move that loses it, in words, and its place.
    pub(super) fn ways_to_lose(&self, most: usize) -> Vec<(String, Place, Lines)> {
        let untried =
            (0..self.states.len() as u32).filter(|state| self.states[*state as usize].has_more);
        let may_win = self.leads_to(untried.chain(self.waiting.iter().map(|(state, _)| *state)));
        let is_beyond =
            |state: u32| self.states[state as usize].is_at_rest && !may_win[state as usize];
        let (order, led_by) = self.shortest(|edge| !edge.is_wasteful && !is_beyond(edge.from));
        let ways = order
            .into_iter()
            .filter(|state| is_beyond(*state))
            .take(most)
            .filter_map(|state| {
                let path = self.path(|state| led_by[state], state);
                let (lines, mut told) = self.write(&path);
                let (cause, place) =
                    told.swap_remove(path.iter().position(|edge| !may_win[edge.to as usize])?);
                Some((cause, place, lines))
            });
        ways.collect()
    }
}
