//! A game in which nothing is ever used up, shut again or lost. Its player can do at least all that a real one can, so
//! what is out of reach here is out of reach for good. It needs no search: facts only accumulate.
//!
//! It also notes what first brought each fact about, which gives the outline of a level.
#![warn(clippy::wildcard_enum_match_arm)]

mod cells;
mod dealings;
mod figure;
mod floor;
mod outline;
mod own_values;
mod rules;
mod values;

use std::collections::VecDeque;
use std::sync::Arc;

use dungeon_content::{AbilityKind, Amount, Decimal, fold};

use super::ground::Place;
use crate::collections::{OrderedMap, OrderedSet};
use crate::world::MapIndex;
use crate::{ActorId, Game};
use figure::Figure;
use floor::Floor;
pub use outline::{Milestone, MilestoneKind, Outline};
use values::{Range, UNBOUNDED, millionths};

/// How often a flag's range may grow before it is taken to have no end.
const MOST_GROWTHS: u8 = 6;

/// The index of one of [`Analysis::steps`].
type StepIndex = u32;
const START: StepIndex = 0;

/// Something that is looked at again whenever a fact that it read has grown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Owner {
    Game,
    Figure(usize),
    /// An entry of a map's legend.
    Tile(MapIndex, usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Fact {
    /// These two hold folded names.
    Flag(String),
    Item(String),
    Ess,
    Figure(usize),
    /// Where the party has been on a map, and what has moved there.
    Floor(MapIndex),
    Maps,
}

/// One thing that the player does, with the earlier ones that made it possible.
struct Step {
    kind: MilestoneKind,
    owner: Owner,
    /// The step that led to where it is done.
    via: StepIndex,
    needs: Vec<StepIndex>,
    opens_floor: bool,
}

/// A value that has grown, with the step that first made it grow.
#[derive(Clone, Copy)]
struct Grown<T> {
    value: T,
    step: StepIndex,
    growths: u8,
}

pub(super) struct Analysis<'a> {
    game: &'a Game,
    /// The actors, in their order, and then one for each template that may be spawned.
    figures: Vec<Figure>,
    spawned: OrderedMap<String, usize>,
    floors: Vec<Floor>,
    flags: OrderedMap<String, Grown<Range>>,
    /// The most of each that the party could ever have had, in millionths.
    items: OrderedMap<String, Grown<i64>>,
    /// The most Ess that it could ever have had, with all that it owns sold.
    wealth: Grown<i64>,
    /// Whether a lock can change hands, so that any actor may be locked for a time.
    locks_move: bool,
    won: Option<StepIndex>,
    /// Whether a rule may do what cannot be told, such as put the party anywhere, so that nothing is known to be out of reach.
    is_vague: bool,
    fired: OrderedSet<Arc<str>>,
    /// The rules that the one being followed has called.
    called: OrderedSet<Arc<str>>,
    /// The cells that rules may have changed, each with whether it may then be free.
    changed_cells: OrderedMap<Place, bool>,

    watchers: OrderedMap<Fact, OrderedSet<Owner>>,
    queue: VecDeque<Owner>,
    is_queued: OrderedSet<Owner>,
    /// Those that may come about from afar or by mischance. They wait until nothing else is left, so that the outline
    /// shows the plain way.
    far_fetched: OrderedSet<Owner>,
    allows_far_fetched: bool,

    steps: Vec<Step>,
    /// These five describe the step that is being tried. It joins `steps` once it has brought something about.
    owner: Owner,
    kind: MilestoneKind,
    via: StepIndex,
    needs: Vec<StepIndex>,
    step: Option<StepIndex>,
}

impl<'a> Analysis<'a> {
    /// Whether the game could still be won. `false` is certain.
    pub(super) fn may_win(game: &'a Game) -> bool {
        Self::run(game, true).has_hope()
    }

    pub(super) fn of(game: &'a Game) -> Self {
        Self::run(game, false)
    }

    pub(super) fn has_hope(&self) -> bool {
        self.won.is_some() || self.is_vague
    }

    pub(super) fn has_fired(&self, rule: &str) -> bool {
        self.fired.contains(rule)
    }

    pub(super) fn may_unlock(&self, actor: ActorId) -> bool {
        self.figures[actor.0].unlocked.is_some()
    }

    pub(super) fn most_held(&self, item: &str) -> Amount {
        let most = self
            .items
            .get(fold(item).as_ref())
            .map_or(0, |item| item.value);
        Decimal::from_millionths(most.into())
            .and_then(|most| most.try_into().ok())
            .unwrap_or(Amount::MAX)
    }

    pub(super) fn is_reached(&self, (map, at): Place) -> bool {
        self.is_vague || self.floors[map.0].reached_by(at).is_some()
    }

    fn run(game: &'a Game, stops_at_win: bool) -> Self {
        let mut analysis = Self::new(game);
        analysis.take_in_the_present();
        while !(stops_at_win && analysis.has_hope()) {
            analysis.allows_far_fetched = analysis.queue.is_empty();
            let Some(owner) = analysis
                .queue
                .pop_front()
                .or_else(|| analysis.far_fetched.pop())
            else {
                break;
            };
            analysis.is_queued.swap_remove(&owner);
            analysis.owner = owner;
            match owner {
                Owner::Figure(figure) => analysis.try_figure(figure),
                Owner::Game | Owner::Tile(..) => analysis.try_scenery(owner),
            }
        }
        analysis
    }

    fn new(game: &'a Game) -> Self {
        let flags = game.state.flags.iter().map(|(name, (_, value))| {
            (
                name.clone(),
                Grown {
                    value: Range::of(value),
                    step: START,
                    growths: 0,
                },
            )
        });
        Self {
            game,
            figures: (0..game.state.actors.len())
                .map(|index| Figure::of(game, ActorId(index)))
                .collect(),
            spawned: OrderedMap::default(),
            floors: Floor::all(game),
            flags: flags.collect(),
            items: OrderedMap::default(),
            wealth: Grown {
                value: millionths(game.purse()),
                step: START,
                growths: 0,
            },
            locks_move: false,
            won: None,
            is_vague: game.role(game.leader()).size != dungeon_content::Size::ONE
                || game.world.survey().odd_state.is_some(),
            fired: OrderedSet::default(),
            called: OrderedSet::default(),
            changed_cells: OrderedMap::default(),
            watchers: OrderedMap::default(),
            queue: VecDeque::new(),
            is_queued: OrderedSet::default(),
            far_fetched: OrderedSet::default(),
            allows_far_fetched: false,
            steps: vec![Step {
                kind: MilestoneKind::Start,
                owner: Owner::Game,
                via: START,
                needs: Vec::new(),
                opens_floor: true,
            }],
            owner: Owner::Game,
            kind: MilestoneKind::Start,
            via: START,
            needs: Vec::new(),
            step: Some(START),
        }
    }

    fn take_in_the_present(&mut self) {
        let game = self.game;
        for slot in game.party_slots() {
            self.gain(&slot.name, millionths(slot.amount), true);
        }
        self.arrive((game.state.map, game.position()));
        self.enqueue(Owner::Game);
        for actor in (0..game.state.actors.len()).map(ActorId) {
            if !game.state.has_begun && !game.role(actor).rules.is_empty()
                || game.party().contains(&actor)
            {
                self.enqueue(Owner::Figure(actor.0));
            }
        }
        for fighter in game.fighters().iter().filter(|fighter| fighter.is_enemy) {
            self.defeat(fighter.id.0);
            if game.actor(fighter.id).map.is_none() {
                self.take_goods(fighter.id.0, None);
            }
        }
        self.take_in_the_story();
    }

    /// Starts on another thing to try. Nothing is noted unless it brings something about.
    fn begin_step(&mut self, kind: MilestoneKind, via: StepIndex) {
        self.kind = kind;
        self.via = via;
        self.needs.clear();
        self.step = None;
    }

    /// The step that is being tried has brought something about.
    fn credit(&mut self) -> StepIndex {
        let step = *self.step.get_or_insert_with(|| {
            self.steps.push(Step {
                kind: self.kind,
                owner: self.owner,
                via: self.via,
                needs: Vec::new(),
                opens_floor: false,
            });
            self.steps.len() as StepIndex - 1
        });
        self.steps[step as usize]
            .needs
            .extend(self.needs.drain(..).filter(|need| *need < step));
        step
    }

    fn enqueue(&mut self, owner: Owner) {
        if self.is_queued.insert(owner) {
            self.queue.push_back(owner);
        }
    }

    fn watch(&mut self, fact: Fact) {
        self.watchers.entry(fact).or_default().insert(self.owner);
    }

    fn announce(&mut self, fact: &Fact) {
        for owner in self.watchers.swap_remove(fact).unwrap_or_default() {
            self.enqueue(owner);
        }
    }

    /// Whether something unlikely may be done now. If not, it is tried again when nothing else is left.
    fn is_time_for_far_fetched(&mut self) -> bool {
        if !self.allows_far_fetched {
            self.far_fetched.insert(self.owner);
        }
        self.allows_far_fetched
    }

    fn win(&mut self) {
        if self.won.is_none() {
            let step = self.credit();
            self.won = Some(step);
        }
    }

    fn flag(&mut self, folded: &str) -> Range {
        self.watch(Fact::Flag(folded.to_owned()));
        let Some(flag) = self.flags.get(folded) else {
            return Range::ZERO;
        };
        self.needs.push(flag.step);
        flag.value
    }

    fn set_flag(&mut self, name: &str, value: Range) {
        let name = fold(name).into_owned();
        let old = self.flags.get(&name).copied().unwrap_or(Grown {
            value: Range::ZERO,
            step: START,
            growths: 0,
        });
        let joined = old.value.joined(value);
        if joined != old.value {
            let value = if old.growths < MOST_GROWTHS {
                joined
            } else {
                joined.widened(old.value)
            };
            let step = self.credit();
            self.flags.insert(
                name.clone(),
                Grown {
                    value,
                    step,
                    growths: old.growths.saturating_add(1),
                },
            );
            self.announce(&Fact::Flag(name));
        }
    }

    fn most_of(&mut self, item: &str) -> i64 {
        let item = fold(item).into_owned();
        let held = self.items.get(&item).copied();
        self.watch(Fact::Item(item));
        self.needs.extend(held.map(|held| held.step));
        held.map_or(0, |held| held.value)
    }

    /// What was not bought adds its price to the party's wealth.
    fn gain(&mut self, item: &str, amount: i64, is_free: bool) {
        let name = fold(item).into_owned();
        let old = self.items.get(&name).copied();
        if amount <= 0 || old.is_some_and(|old| old.value >= UNBOUNDED) {
            return;
        }
        let step = self.credit();
        let value = (old.map_or(0, |old| old.value) + amount).min(UNBOUNDED);
        self.items.insert(
            name.clone(),
            Grown {
                value,
                step: old.map_or(step, |old| old.step),
                growths: 0,
            },
        );
        self.announce(&Fact::Item(name));
        let Some(ability) = self.game.world.ability(item) else {
            return;
        };
        if is_free {
            let rate = self
                .game
                .content()
                .conditions()
                .get(&dungeon_content::conditions::shop::SELL_RATE)
                .millionths();
            let price = i128::from(millionths(ability.value())) * i128::from(rate) / 1_000_000 + 1;
            let worth = if ability.value().is_zero() {
                0
            } else {
                price.saturating_mul(amount.into()) / 1_000_000
            };
            self.earn(worth.min(UNBOUNDED.into()) as i64);
        }
        if ability.kind() == AbilityKind::Lock && !std::mem::replace(&mut self.locks_move, true) {
            for figure in 0..self.figures.len() {
                self.reconsider(figure);
            }
        }
    }

    fn most_ess(&mut self) -> i64 {
        self.watch(Fact::Ess);
        self.wealth.value
    }

    fn earn(&mut self, ess: i64) {
        if ess > 0 && self.wealth.value < UNBOUNDED {
            self.wealth.step = self.credit();
            self.wealth.value = (self.wealth.value + ess).min(UNBOUNDED);
            self.announce(&Fact::Ess);
        }
    }
}
