//! The graph of states that deeds lead to, and the ways through it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::budget::Budget;
use super::deed::{Act, Deed, Pick, Turn};
use super::generous::Analysis;
use super::model::{Model, Snapshot};
use crate::Mode;
use crate::collections::OrderedSet;

/// The two states that are not in the world: before the start, and won.
const START: usize = 0;
const WON: usize = 1;
/// Laying out this many cells, or looking over this many actors, counts as a move.
const WORK_PER_MOVE: u64 = 1000;
/// About 200 MiB.
const MOST_EDGES: usize = 1_500_000;
/// Past this many states, each is first tried in the generous game, as far as that costs no more than the search.
const FEW_STATES: usize = 300;
/// How many cells of the generous game take as long as a move.
const CELLS_PER_MOVE: u64 = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    Win,
    Everything,
}

struct State {
    /// Indices of edges.
    onward: Vec<u32>,
    tried: Tried,
}

/// How many of its deeds a state has had.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tried {
    Nothing,
    Sensible,
    /// Selling what has another use.
    Selling,
    Dropping,
    /// Being without part of a thing for a while, and having it back anywhere. A player can do no more than that.
    Stashing,
}

struct Edge {
    from: u32,
    to: u32,
    deed: Deed,
    picks: Box<[Pick]>,
    /// Beyond `Sensible` it throws something away. Such a deed can be a way out, but is never blamed for a dead end.
    level: Tried,
}

pub(super) struct Search {
    /// Whether harmless deeds are done as soon as they can be, and not branched on.
    is_eager: bool,
    took_short_cuts: bool,
    is_complete: bool,
    has_win: bool,
    states: Vec<State>,
    /// Those of the states after the first two.
    snapshots: OrderedSet<Snapshot>,
    start: Snapshot,
    edges: Vec<Edge>,
    /// Until there is a win, every other state that is looked at is the one that has come furthest.
    furthest: BinaryHeap<(usize, usize, Reverse<usize>)>,
    /// All states before this one have been looked at.
    next: usize,
    /// The cells of the generous game that the moves so far have paid for.
    credit: u64,
}

impl Search {
    pub(super) fn new(model: &Model, is_eager: bool) -> Self {
        Self {
            is_eager,
            took_short_cuts: false,
            is_complete: false,
            has_win: false,
            states: [Tried::Sensible, Tried::Stashing]
                .map(|tried| State {
                    onward: Vec::new(),
                    tried,
                })
                .into(),
            snapshots: OrderedSet::default(),
            start: model.start(),
            edges: Vec::new(),
            furthest: BinaryHeap::new(),
            next: START,
            credit: 0,
        }
    }

    fn snapshot(&self, state: usize) -> &Snapshot {
        state
            .checked_sub(2)
            .map_or(&self.start, |index| &self.snapshots[index])
    }

    /// Goes on for about this many moves, or until it has come to its goal.
    pub(super) fn advance(
        &mut self,
        model: &mut Model,
        budget: &mut Budget<'_>,
        goal: Goal,
        moves: u64,
    ) -> Option<()> {
        let end = budget.spent().saturating_add(moves);
        if self.next == START {
            self.try_deeds(
                model,
                budget,
                START,
                vec![Deed {
                    stand: self.start.place,
                    act: Act::Begin,
                }],
                Tried::Sensible,
            )?;
            self.states[START].tried = Tried::Stashing;
            self.next = WON + 1;
        }
        while !self.is_over() {
            while self.next < self.states.len() && budget.spent() < end {
                // A few more states cost little, and the shortest way among them reads better.
                if goal == Goal::Win && self.has_win && self.states.len() > FEW_STATES
                    || self.edges.len() > MOST_EDGES
                {
                    return None;
                }
                if let Some((.., Reverse(state))) = self.furthest.pop().filter(|_| !self.has_win) {
                    self.expand(model, budget, state, Tried::Sensible)?;
                }
                self.expand(model, budget, self.next, Tried::Sensible)?;
                self.next += 1;
            }
            if goal == Goal::Win && self.has_win {
                break;
            }
            // Before a state is called lost, see whether waste would save it.
            let may_win = self.leads_to(
                |state| self.states[state].tried == Tried::Nothing,
                Tried::Stashing,
            );
            let lost = || (0..self.states.len()).filter(|state| !may_win[*state]);
            let least = lost().map(|state| self.states[state].tried).min();
            let Some(level) = [Tried::Selling, Tried::Dropping, Tried::Stashing]
                .into_iter()
                .find(|level| least.is_some_and(|least| least < *level))
            else {
                self.is_complete = self.next == self.states.len();
                break;
            };
            for state in lost().collect::<Vec<_>>() {
                self.expand(model, budget, state, level)?;
            }
        }
        Some(())
    }

    fn expand(
        &mut self,
        model: &mut Model,
        budget: &mut Budget<'_>,
        from: usize,
        level: Tried,
    ) -> Option<()> {
        if self.states[from].tried >= level {
            return Some(());
        }
        model.load(self.snapshot(from));
        let is_worth_asking =
            level == Tried::Sensible && self.states.len() > FEW_STATES && self.credit >= model.size
                || level == Tried::Selling && model.size <= CELLS_PER_MOVE * CELLS_PER_MOVE;
        if is_worth_asking && self.has_win {
            self.credit = self.credit.saturating_sub(model.size);
            if !model.has_stash() && !Analysis::may_win(&model.game) {
                self.states[from].tried = Tried::Stashing;
                return Some(());
            }
        }
        let deeds = match level {
            Tried::Nothing | Tried::Sensible => model.sensible_deeds(),
            Tried::Selling => model.sales(),
            Tried::Dropping => model.drops(),
            Tried::Stashing => model.stashes(),
        };
        self.try_deeds(model, budget, from, deeds, level)?;
        self.states[from].tried = level;
        Some(())
    }

    fn try_deeds(
        &mut self,
        model: &mut Model,
        budget: &mut Budget<'_>,
        from: usize,
        deeds: Vec<Deed>,
        level: Tried,
    ) -> Option<()> {
        let snapshot = self.snapshot(from).clone();
        for deed in deeds {
            let work = std::mem::take(&mut model.ground.labour)
                + (model.game.state.actors.len() + model.ground.nodes.len()) as u64;
            budget.spend(1 + work / WORK_PER_MOVE).then_some(())?;
            self.credit += CELLS_PER_MOVE;
            let mut found = |model: &mut Model, picks: &[Pick]| {
                let Some(to) = self.number_of(model) else {
                    return;
                };
                if to != from
                    && self.states[from]
                        .onward
                        .iter()
                        .all(|edge| self.edges[*edge as usize].to as usize != to)
                {
                    self.states[from].onward.push(self.edges.len() as u32);
                    self.edges.push(Edge {
                        from: from as u32,
                        to: to as u32,
                        deed: deed.clone(),
                        picks: picks.into(),
                        level,
                    });
                }
            };
            model
                .try_every_way(
                    &snapshot,
                    &deed,
                    level > Tried::Sensible,
                    budget,
                    &mut found,
                )
                .then_some(())?;
        }
        Some(())
    }

    /// Numbers the state that the model is in. A game that is over and lost is none: the player is told, and goes back.
    fn number_of(&mut self, model: &mut Model) -> Option<usize> {
        if model.game.mode() == Mode::Won {
            self.has_win = true;
            return Some(WON);
        } else if model.game.mode() != Mode::World {
            return None;
        }
        let mut snapshot = model.capture();
        let reach = if self.is_eager {
            model.do_harmless_deeds(&mut snapshot, &mut |_| self.took_short_cuts = true)
        } else {
            model.survey()
        };
        snapshot.place = model.home_of(&reach);
        snapshot.facing = snapshot
            .facing
            .filter(|_| reach.is_pinned || reach.is_poised);
        let (index, is_new) = self.snapshots.insert_full(snapshot);
        if is_new {
            if !self.has_win {
                self.furthest.push((
                    model.advance(&self.snapshots[index]),
                    reach.nodes.len(),
                    Reverse(self.states.len()),
                ));
            }
            self.states.push(State {
                onward: Vec::new(),
                tried: Tried::Nothing,
            });
        }
        Some(index + 2)
    }

    pub(super) fn state_count(&self) -> usize {
        self.snapshots.len()
    }

    pub(super) fn is_complete(&self) -> bool {
        self.is_complete
    }

    pub(super) fn is_over(&self) -> bool {
        self.is_complete || self.edges.len() > MOST_EDGES
    }

    pub(super) fn has_win(&self) -> bool {
        self.has_win
    }

    pub(super) fn took_short_cuts(&self) -> bool {
        self.took_short_cuts
    }

    /// Whether some state that sensible play comes to is won only by stashing, which no real player may be able to do.
    pub(super) fn needs_fetching(&self) -> bool {
        if self.edges.iter().all(|edge| edge.level < Tried::Stashing) {
            return false;
        }
        let [surely, perhaps] =
            [Tried::Dropping, Tried::Stashing].map(|level| self.leads_to(|_| false, level));
        let (order, _) = self.shortest(|edge| edge.level == Tried::Sensible);
        order
            .iter()
            .map(|edge| self.edges[*edge].to as usize)
            .any(|state| perhaps[state] && !surely[state])
    }

    /// For each state, whether deeds up to a level lead from it to a win, or to a state that `is_open`.
    fn leads_to(&self, is_open: impl Fn(usize) -> bool, level: Tried) -> Vec<bool> {
        let marks = (0..self.states.len())
            .map(|state| state == WON || is_open(state))
            .collect();
        let edges = self.edges.iter().filter(|edge| edge.level <= level);
        spread_back(marks, edges.map(|edge| (edge.from, edge.to)))
    }

    /// The edges in the order in which a search by breadth meets them, and for each state the one that first led there.
    fn shortest(&self, allows: impl Fn(&Edge) -> bool) -> (Vec<usize>, Vec<Option<usize>>) {
        let mut order = Vec::new();
        let mut led_by = vec![None; self.states.len()];
        let mut open = VecDeque::from([START]);
        while let Some(state) = open.pop_front() {
            let onward = self.states[state].onward.iter().map(|edge| *edge as usize);
            for edge in onward.filter(|edge| allows(&self.edges[*edge])) {
                order.push(edge);
                let to = self.edges[edge].to as usize;
                if led_by[to].is_none() {
                    led_by[to] = Some(edge);
                    open.push_back(to);
                }
            }
        }
        (order, led_by)
    }

    fn path(&self, led_by: &[Option<usize>], last: usize) -> Vec<usize> {
        let mut path: Vec<_> =
            std::iter::successors(Some(last), |edge| led_by[self.edges[*edge].from as usize])
                .collect();
        path.reverse();
        path
    }

    fn turns(&self, path: &[usize]) -> Vec<Turn> {
        let turn = |edge: &Edge| Turn {
            from: self.snapshot(edge.from as usize).clone(),
            deed: edge.deed.clone(),
            picks: edge.picks.to_vec(),
            is_eager: self.is_eager,
        };
        path.iter().map(|edge| turn(&self.edges[*edge])).collect()
    }

    /// The shortest that can be played. Whatever it has to part with is from then on no waste.
    pub(super) fn way_to_win(&mut self) -> Option<Vec<Turn>> {
        let path = [Tried::Sensible, Tried::Dropping]
            .into_iter()
            .find_map(|level| {
                let (_, led_by) = self.shortest(|edge| edge.level <= level);
                Some(self.path(&led_by, led_by[WON]?))
            })?;
        for edge in &path {
            self.edges[*edge].level = Tried::Sensible;
        }
        Some(self.turns(&path))
    }

    /// The shortest way to each deed that loses the Goal, the nearest first.
    pub(super) fn ways_to_lose(&self, most: usize) -> Vec<Vec<Turn>> {
        let wins = self.leads_to(|_| false, Tried::Stashing);
        let may_win = self.leads_to(
            |state| self.states[state].tried < Tried::Stashing && !wins[state],
            Tried::Stashing,
        );
        let (order, led_by) =
            self.shortest(|edge| edge.level == Tried::Sensible && may_win[edge.from as usize]);
        let mut seen = OrderedSet::default();
        let loses = |edge: &usize| {
            let edge = &self.edges[*edge];
            (wins[edge.from as usize] || !self.has_win)
                && !may_win[edge.to as usize]
                && seen.insert((&edge.deed, &edge.picks))
        };
        order
            .into_iter()
            .filter(loses)
            .take(most)
            .map(|edge| self.turns(&self.path(&led_by, edge)))
            .collect()
    }
}

/// Marks every state from which an edge, or several, lead to a marked one.
pub(super) fn spread_back(
    mut marks: Vec<bool>,
    edges: impl Iterator<Item = (u32, u32)>,
) -> Vec<bool> {
    let mut into: Vec<_> = edges.map(|(from, to)| (to, from)).collect();
    into.sort_unstable();
    let mut open: Vec<_> = (0..marks.len() as u32)
        .filter(|state| marks[*state as usize])
        .collect();
    while let Some(state) = open.pop() {
        for (_, from) in into[into.partition_point(|(to, _)| *to < state)..]
            .iter()
            .take_while(|(to, _)| *to == state)
        {
            if !std::mem::replace(&mut marks[*from as usize], true) {
                open.push(*from);
            }
        }
    }
    marks
}
