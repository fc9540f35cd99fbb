//! The graph of states, and the ways through it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::Progress;
use super::deed::{Act, Deed, Pick, Turn};
use super::model::{Model, Snapshot};
use crate::Mode;
use crate::collections::{OrderedMap, OrderedSet};

/// The two states that are not in the world: before the start, and won.
const START: usize = 0;
const WON: usize = 1;
/// Laying out this many cells, or looking over this many actors, counts as a move.
const WORK_PER_MOVE: u64 = 1000;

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
            },
            goes_on,
            is_cancelled: false,
        }
    }

    /// Says whether there was that much left.
    pub(super) fn spend(&mut self, moves: u64) -> bool {
        self.progress.moves += moves;
        !self.is_cancelled() && self.progress.moves <= self.progress.most_moves
    }

    pub(super) fn is_cancelled(&mut self) -> bool {
        self.is_cancelled = self.is_cancelled || !(self.goes_on)(self.progress);
        self.is_cancelled
    }

    pub(super) fn spent(&self) -> u64 {
        self.progress.moves.min(self.progress.most_moves)
    }

    pub(super) fn why_stopped(&self) -> String {
        match self.is_cancelled {
            true => "The search was cancelled".to_owned(),
            false => format!(
                "The search ran out after {} moves. Solver Moves in the conditions allows more, unless a rule counts up without end",
                self.spent()
            ),
        }
    }
}

struct State {
    snapshot: Snapshot,
    /// Indices of edges.
    onward: Vec<usize>,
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
}

struct Edge {
    from: usize,
    to: usize,
    deed: Deed,
    picks: Vec<Pick>,
    /// Whether it throws something away. Such a deed can be a way out, but is never blamed for a dead end.
    is_wasteful: bool,
}

pub(super) struct Search {
    is_eager: bool,
    took_short_cuts: bool,
    is_complete: bool,
    has_win: bool,
    /// How many rules had run when dropping things was first tried.
    fired_before_dropping: Option<usize>,
    states: Vec<State>,
    numbers: OrderedMap<Snapshot, usize>,
    edges: Vec<Edge>,
    /// Until there is a win, every other state that is looked at is the one that has come furthest.
    furthest: BinaryHeap<(usize, usize, Reverse<usize>)>,
    /// All states before this one have been looked at.
    next: usize,
}

impl Search {
    /// If it `is_eager`, harmless deeds are done as soon as they can be, and not branched on.
    pub(super) fn run(model: &mut Model, budget: &mut Budget<'_>, is_eager: bool) -> Self {
        let states = [Tried::Nothing, Tried::Dropping]
            .map(|tried| State {
                snapshot: model.start(),
                onward: Vec::new(),
                tried,
            })
            .into();
        let mut search = Self {
            is_eager,
            took_short_cuts: false,
            is_complete: false,
            has_win: false,
            fired_before_dropping: None,
            states,
            numbers: OrderedMap::default(),
            edges: Vec::new(),
            furthest: BinaryHeap::new(),
            next: 0,
        };
        search.is_complete = search.explore(model, budget).is_some();
        search
    }

    /// `None` if the budget ran out.
    fn explore(&mut self, model: &mut Model, budget: &mut Budget<'_>) -> Option<()> {
        loop {
            while self.next < self.states.len() {
                if let Some((.., Reverse(state))) = self.furthest.pop().filter(|_| !self.has_win) {
                    self.expand(model, budget, state, Tried::Sensible)?;
                }
                self.expand(model, budget, self.next, Tried::Sensible)?;
                self.next += 1;
            }
            // Before a state is called lost, see whether waste would save it.
            let may_win = self.may_win();
            let is_lost = |wanted: &Tried| {
                (0..self.states.len())
                    .any(|state| !may_win[state] && self.states[state].tried < *wanted)
            };
            let wanted = Some(Tried::Selling)
                .filter(is_lost)
                .unwrap_or(Tried::Dropping);
            if wanted == Tried::Dropping {
                self.fired_before_dropping.get_or_insert(model.fired.len());
            }
            let lost: Vec<_> = (0..self.states.len())
                .filter(|state| !may_win[*state] && self.states[*state].tried < wanted)
                .collect();
            if lost.is_empty() || !model.study.can_be_won {
                return Some(());
            }
            lost.into_iter()
                .try_for_each(|state| self.expand(model, budget, state, wanted))?;
        }
    }

    fn expand(
        &mut self,
        model: &mut Model,
        budget: &mut Budget<'_>,
        from: usize,
        wanted: Tried,
    ) -> Option<()> {
        if self.states[from].tried >= wanted {
            return Some(());
        }
        let snapshot = self.states[from].snapshot.clone();
        let is_wasteful = wanted > Tried::Sensible;
        model.load(&snapshot);
        let precious: Vec<_> = model
            .game
            .party_slots()
            .map(|slot| slot.name.clone())
            .filter(|item| model.is_precious(item) && model.game.is_tradable(item))
            .collect();
        let mut deeds = Vec::new();
        if from == START {
            deeds.extend((!is_wasteful).then_some(Deed {
                stand: snapshot.place,
                act: Act::Begin,
            }));
        } else if !is_wasteful || !precious.is_empty() {
            let mut reach = model.survey();
            let all = model.deeds(&mut reach).into_iter();
            deeds.extend(
                all.filter(|(_, about)| {
                    !is_wasteful || about.is_none_or(|actor| model.game.role(actor).trades)
                })
                .map(|(deed, _)| deed),
            );
            let droppable = precious
                .into_iter()
                .filter(|item| wanted == Tried::Dropping && model.study.asks_about(item));
            deeds.extend(droppable.map(|item| Deed {
                stand: snapshot.place,
                act: Act::Drop(item),
            }));
        }
        for deed in deeds {
            let work = std::mem::take(&mut model.ground.labour)
                + (model.game.state.actors.len() + model.ground.nodes.len()) as u64;
            budget.spend(1 + work / WORK_PER_MOVE).then_some(())?;
            model.load(&snapshot);
            let mut found = |model: &mut Model, picks: &[Pick]| {
                let to = self.number_of(model).filter(|to| {
                    *to != from
                        && self.states[from]
                            .onward
                            .iter()
                            .all(|edge| self.edges[*edge].to != *to)
                });
                if let Some(to) = to {
                    self.states[from].onward.push(self.edges.len());
                    self.edges.push(Edge {
                        from,
                        to,
                        deed: deed.clone(),
                        picks: picks.to_vec(),
                        is_wasteful,
                    });
                }
            };
            model
                .try_every_way(&deed, is_wasteful, budget, &mut found)
                .then_some(())?;
        }
        self.states[from].tried = wanted;
        Some(())
    }

    /// Of the state that the model is in. A game that is over and lost is none: the player is told, and goes back.
    fn number_of(&mut self, model: &mut Model) -> Option<usize> {
        match model.game.mode() {
            Mode::World => _ = model.capture(),
            Mode::Won => {
                self.has_win = true;
                return Some(WON);
            }
            _ => return None,
        }
        let reach = if self.is_eager {
            model.do_harmless_deeds(&mut |_| self.took_short_cuts = true)
        } else {
            model.survey()
        };
        let mut snapshot = model.capture();
        (snapshot.place, snapshot.facing) = (
            model.home_of(&reach),
            snapshot
                .facing
                .filter(|_| reach.is_pinned || reach.is_poised),
        );
        Some(
            *self.numbers.entry(snapshot).or_insert_with_key(|snapshot| {
                self.furthest.push((
                    model.advance(snapshot),
                    reach.nodes.len(),
                    Reverse(self.states.len()),
                ));
                self.states.push(State {
                    snapshot: snapshot.clone(),
                    onward: Vec::new(),
                    tried: Tried::Nothing,
                });
                self.states.len() - 1
            }),
        )
    }

    pub(super) fn state_count(&self) -> usize {
        self.numbers.len()
    }

    pub(super) fn is_complete(&self) -> bool {
        self.is_complete
    }

    pub(super) fn has_win(&self) -> bool {
        self.has_win
    }

    /// What a player might do where the search finds no way.
    pub(super) fn untried(&self, model: &Model) -> Vec<String> {
        let dropping_helps = self
            .fired_before_dropping
            .is_some_and(|count| count < model.fired.len());
        let fetching = dropping_helps
            .then(|| "Being without a thing makes a difference, and putting it down to fetch it later is not modelled".to_owned());
        model
            .study
            .untried
            .iter()
            .cloned()
            .chain(fetching)
            .collect()
    }

    pub(super) fn took_short_cuts(&self) -> bool {
        self.took_short_cuts
    }

    /// For each state, whether it leads to a win, or to a state that has not been looked at.
    fn may_win(&self) -> Vec<bool> {
        let mut before = vec![Vec::new(); self.states.len()];
        for edge in &self.edges {
            before[edge.to].push(edge.from);
        }
        let mut may_win: Vec<_> = self
            .states
            .iter()
            .enumerate()
            .map(|(number, state)| number == WON || state.tried == Tried::Nothing)
            .collect();
        let mut open: Vec<_> = (0..may_win.len()).filter(|state| may_win[*state]).collect();
        while let Some(state) = open.pop() {
            open.extend(
                before[state]
                    .iter()
                    .filter(|earlier| !std::mem::replace(&mut may_win[**earlier], true)),
            );
        }
        may_win
    }

    /// The edges in the order in which a search by breadth meets them, and for each state the one that first led there.
    fn shortest(&self, allows: impl Fn(&Edge) -> bool) -> (Vec<usize>, Vec<Option<usize>>) {
        let mut order = Vec::new();
        let mut led_by = vec![None; self.states.len()];
        let mut open = VecDeque::from([START]);
        while let Some(state) = open.pop_front() {
            for edge in self.states[state]
                .onward
                .iter()
                .copied()
                .filter(|edge| allows(&self.edges[*edge]))
            {
                order.push(edge);
                let to = self.edges[edge].to;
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
            std::iter::successors(Some(last), |edge| led_by[self.edges[*edge].from]).collect();
        path.reverse();
        path
    }

    fn turns(&self, path: &[usize]) -> Vec<Turn> {
        let turn = |edge: &Edge| Turn {
            from: self.states[edge.from].snapshot.clone(),
            deed: edge.deed.clone(),
            picks: edge.picks.clone(),
            is_eager: self.is_eager,
        };
        path.iter().map(|edge| turn(&self.edges[*edge])).collect()
    }

    /// The shortest. Whatever it has to part with is from then on no waste.
    pub(super) fn way_to_win(&mut self) -> Option<Vec<Turn>> {
        let path = [false, true].into_iter().find_map(|may_waste| {
            let (_, led_by) = self.shortest(|edge| may_waste || !edge.is_wasteful);
            Some(self.path(&led_by, led_by[WON]?))
        })?;
        for edge in &path {
            self.edges[*edge].is_wasteful = false;
        }
        Some(self.turns(&path))
    }

    /// The shortest way to each deed that loses the Goal, the nearest first.
    pub(super) fn ways_to_lose(&self, most: usize) -> Vec<Vec<Turn>> {
        let (may_win, mut seen) = (self.may_win(), OrderedSet::default());
        let (order, led_by) = self.shortest(|edge| !edge.is_wasteful && may_win[edge.from]);
        let loses = |edge: &usize| {
            !may_win[self.edges[*edge].to]
                && seen.insert((&self.edges[*edge].deed, &self.edges[*edge].picks))
        };
        order
            .into_iter()
            .filter(loses)
            .take(most)
            .map(|edge| self.turns(&self.path(&led_by, edge)))
            .collect()
    }
}
