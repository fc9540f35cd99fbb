//! One thing that a player does, carried out by the simulation with scenes skipped and fights won.

use std::sync::Arc;

use dungeon_content::{AbilityKind, Amount, Direction, limits};

use super::budget::Budget;
use super::ground::Place;
use super::model::{Model, Snapshot};
use super::reach::Reach;
use super::study::{FULL_BAGS, Study};
use crate::battle::Side;
use crate::collections::OrderedSet;
use crate::{ActorId, Event, Game, Menu, Mode, RowId, Screen};

/// Plates that set each other off must not hold the search for ever.
const LONGEST_CHAIN: usize = 1000;
/// Choices in one conversation or one visit to a shop. Each state keeps those that led to it.
const MOST_PICKS: usize = 64;
/// The ways in which chance may go in one deed.
const MOST_THROWS: usize = 2000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Deed {
    pub(super) stand: Place,
    pub(super) act: Act,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Act {
    /// The rules for the start, or whatever is under way in the real game.
    Begin,
    Step(Direction),
    /// At what is ahead, having stepped that way from this cell so as to face it.
    Confirm(Direction, Option<Place>),
    /// On the next cell that way, where something is drawn over what blocks.
    Click(Direction),
    Underfoot,
    Use(ActorId, Arc<str>),
    /// Parts with all of an item for good.
    Drop(Arc<str>),
    /// Moves so much of an item from the party to the model's stash.
    Stash(Arc<str>, Amount),
    /// Gives a member back all that is stashed of an item.
    Fetch(Arc<str>, ActorId),
}

/// A choice in a panel that a deed has opened, or one that chance makes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Pick {
    /// What chance comes to. These stand first, in the order in which the deed and its choices throw.
    Throw(u32),
    Answer(usize),
    Take(Arc<str>),
    Sell(Arc<str>),
    TakeAll,
    Close,
}

/// A deed with its choices, and the state that it starts from.
#[derive(Clone, Debug)]
pub(super) struct Turn {
    pub(super) from: Snapshot,
    pub(super) deed: Deed,
    pub(super) picks: Vec<Pick>,
    /// Whether the harmless deeds follow it.
    pub(super) is_eager: bool,
}

impl Turn {
    /// Its choices, without what chance comes to.
    pub(super) fn choices(&self) -> &[Pick] {
        let throws = self
            .picks
            .iter()
            .take_while(|pick| matches!(pick, Pick::Throw(_)));
        &self.picks[throws.count()..]
    }
}

impl Pick {
    pub(super) fn row(&self, menu: &Menu) -> Option<usize> {
        let mut rows = menu.rows.iter();
        match self {
            Self::Throw(_) => None,
            Self::Answer(index) => Some(*index)
                .filter(|index| menu.screen == Screen::Question && *index < menu.rows.len()),
            _ if menu.screen == Screen::Question => None,
            Self::Take(item) | Self::Sell(item) => rows.position(|row| {
                row.item.as_ref() == Some(item)
                    && (row.column == 0) == matches!(self, Self::Take(_))
            }),
            Self::TakeAll => rows.position(|row| row.id == RowId::TakeAll),
            Self::Close => rows.rposition(|row| row.item.is_none()),
        }
    }
}

impl Model {
    /// Goes as far as the first choice.
    pub(super) fn begin(&mut self, deed: &Deed, throws: &[Pick]) {
        let value = |pick: &Pick| {
            if let Pick::Throw(value) = pick {
                Some(*value)
            } else {
                None
            }
        };
        if let Some(dice) = &mut self.game.dice {
            dice.values = throws.iter().map_while(value).collect();
            dice.wanted = None;
        }
        self.game.state.rolls = 0;
        self.game.trail.clear();
        self.knows_facing = matches!(deed.act, Act::Step(_) | Act::Confirm(..) | Act::Click(_))
            || self.knows_facing && self.place() == deed.stand;
        let game = &mut self.game;
        game.events.clear();
        game.place_party(deed.stand.0, deed.stand.1);
        match &deed.act {
            Act::Begin => {
                let (real, leader) = (&self.real.state, game.leader());
                game.state.has_begun = real.has_begun;
                game.state.pages.clone_from(&real.pages);
                game.state.battle.clone_from(&real.battle);
                game.state.story.clone_from(&real.story);
                game.actor_mut(leader).motion = real.actors[leader.0].motion;
                game.begin();
            }
            Act::Stash(item, amount) => {
                game.spend(&game.members(), item, *amount);
                let stashed = self.stash.entry(item.clone()).or_default();
                *stashed = stashed
                    .saturating_add(*amount)
                    .min(self.study.numbers.plenty_of_items);
            }
            Act::Fetch(item, member) => {
                if game.receive(
                    &[*member],
                    &[crate::Slot::new(item.clone(), self.stash[item])],
                ) {
                    self.stash.remove(item);
                }
            }
            Act::Step(way) => game.attempt_step(*way),
            Act::Confirm(way, _) => {
                game.actor_mut(game.leader()).facing = *way;
                game.confirm();
            }
            Act::Click(way) => game.end_click(*way),
            Act::Underfoot => _ = game.interact_with(game.area(game.leader())),
            Act::Use(member, item) => {
                if let Some(event) = game.use_event(*member, &Some(item.clone())) {
                    game.queue_event(event);
                }
            }
            Act::Drop(item) => game.spend(&game.members(), item, Amount::MAX),
        }
        self.settle();
    }

    pub(super) fn pick(&mut self, pick: &Pick) {
        if let Some(row) = self
            .game
            .menu()
            .and_then(|menu| Some(menu.rows[pick.row(&menu)?].clone()))
        {
            self.game.choose(&row);
        }
        self.settle();
    }

    /// Lets all that follows happen, in the order of the ticks, until there is a choice or the party is free.
    fn settle(&mut self) {
        let game = &mut self.game;
        for link in 1..=LONGEST_CHAIN {
            if link == LONGEST_CHAIN {
                self.surprises.insert(
                    "Timing matters, since Plates or rules keep setting each other off".to_owned(),
                );
            }
            game.state.story.skip();
            game.run_rules();
            let told = game.events.len();
            let is_idle_talk = game
                .state
                .story
                .running_rule()
                .is_some_and(|rule| !self.study.acts(rule));
            match game.mode() {
                Mode::Dialogue | Mode::Puzzle if is_idle_talk => {
                    game.state.pages.clear();
                    game.state.story.abandon();
                }
                Mode::Dialogue | Mode::Cutscene if game.state.pages.is_empty() => {}
                Mode::Puzzle => game.ask_how_puzzle_ends(),
                Mode::Battle if gives_up(game, &self.study) => {
                    game.flee();
                    game.end_battle();
                }
                Mode::Battle => {
                    for enemy in game.standing(Side::Enemies) {
                        game.actor_mut(enemy).hp = Amount::ZERO;
                    }
                    game.end_battle();
                }
                Mode::World => {
                    game.advance_field();
                    if game.events.len() == told && !finish_steps(game) {
                        break;
                    }
                }
                _ => break,
            }
        }
        self.fired.extend(game.events.iter().filter_map(|event| {
            if let Event::RuleFired(rule, _) = event {
                Some(rule.clone())
            } else {
                None
            }
        }));
        let is_refused = game.events.iter().any(|event| {
            matches!(
                event,
                Event::Refusal(crate::Refusal::NoRoom(_) | crate::Refusal::Spilled(_))
            )
        });
        if game.party_slots().count() + self.study.undroppable + usize::from(is_refused)
            > game.party().len() * limits::INVENTORY_SLOTS
        {
            self.surprises.insert(FULL_BAGS.to_owned());
        }
    }

    /// Whether parting with it is throwing it away: it has a use beside its price.
    pub(super) fn is_precious(&self, item: &str) -> bool {
        self.study.asks_about(item)
            || self
                .game
                .world
                .ability(item)
                .is_some_and(|ability| ability.kind() == AbilityKind::Key)
    }

    fn picks(&self, menu: &Menu, so_far: &[Pick], is_wasteful: bool) -> Vec<Pick> {
        let Screen::Shop(shop) = menu.screen else {
            return (0..menu.rows.len()).map(Pick::Answer).collect();
        };
        let (mut picks, is_involved) = (vec![Pick::Close], self.is_involved(shop));
        // Unless a rule watches it, two visits do as well as two choices in one.
        if is_involved || so_far.is_empty() {
            picks.extend(Pick::TakeAll.row(menu).map(|_| Pick::TakeAll));
            for (item, row) in menu
                .rows
                .iter()
                .filter_map(|row| Some((row.item.clone()?, row)))
            {
                let is_sale =
                    is_involved || self.study.ess_matters && !self.game.role(shop).is_free;
                let pick = if row.column == 0 {
                    Some(Pick::Take(item))
                } else {
                    (is_sale && (is_wasteful || !self.is_precious(&item)))
                        .then_some(Pick::Sell(item))
                };
                picks.extend(pick.filter(|pick| !picks.contains(pick)));
            }
        }
        picks
    }

    /// Carries a deed out from a state in every way that chance and its choices allow, and calls `found` at the end of
    /// each. Says whether the budget lasted.
    pub(super) fn try_every_way(
        &mut self,
        from: &Snapshot,
        deed: &Deed,
        is_wasteful: bool,
        budget: &mut Budget<'_>,
        found: &mut dyn FnMut(&mut Self, &[Pick]),
    ) -> bool {
        let mut open = std::collections::VecDeque::from([Vec::new()]);
        let mut count = 0;
        while let Some(throws) = open.pop_front() {
            self.load(from);
            self.begin(deed, &throws);
            let mut wanted = None;
            let mut found = |model: &mut Self, picks: &[Pick]| {
                wanted = wanted.max(model.game.dice.as_ref().and_then(|dice| dice.wanted));
                found(model, &[&throws[..], picks].concat())
            };
            if !self.try_every_choice(is_wasteful, budget, &mut found)
                || count > 0 && !budget.spend(1)
            {
                return false;
            }
            let values = wanted.unwrap_or(0);
            if count + values as usize > MOST_THROWS {
                self.surprises.insert(format!(
                    "Chance can go more than {MOST_THROWS} ways at once, and the solver does not follow them all"
                ));
            }
            for value in (0..values).take(MOST_THROWS.saturating_sub(count)) {
                open.push_back([&throws[..], &[Pick::Throw(value)]].concat());
                count += 1;
            }
        }
        true
    }

    fn try_every_choice(
        &mut self,
        is_wasteful: bool,
        budget: &mut Budget<'_>,
        found: &mut dyn FnMut(&mut Self, &[Pick]),
    ) -> bool {
        let mut picks = Vec::new();
        let mut open = std::collections::VecDeque::<(Game, Vec<Pick>)>::new();
        let mut seen = OrderedSet::default();
        loop {
            match self
                .game
                .menu()
                .filter(|menu| matches!(menu.screen, Screen::Question | Screen::Shop(_)))
            {
                None => found(self, &picks),
                Some(_) if picks.len() >= MOST_PICKS => {
                    _ = self.surprises.insert(format!(
                        "A conversation can go on for more than {MOST_PICKS} choices, and the solver follows it no further"
                    ))
                }
                Some(menu) => {
                    let mut probe = self.game.clone();
                    probe.state.story.steps = 0;
                    // A conversation may go round in circles.
                    if picks.is_empty()
                        || menu.screen != Screen::Question
                            && !matches!(menu.screen, Screen::Shop(shop) if self.is_involved(shop))
                        || seen.insert(self.digest(probe.clone()))
                    {
                        open.extend(
                            self.picks(&menu, &picks, is_wasteful)
                                .into_iter()
                                .map(|pick| (probe.clone(), [&picks[..], &[pick]].concat())),
                        );
                    }
                }
            }
            let Some(next) = open.pop_front() else {
                return true;
            };
            if !budget.spend(1) {
                return false;
            }
            (self.game, picks) = next;
            self.pick(&picks[picks.len() - 1]);
        }
    }

    fn digest(&self, mut game: Game) -> u128 {
        game.state.flags.retain(|name, _| self.study.is_flag(name));
        for (name, (_, value)) in &mut game.state.flags {
            *value = self.study.numbers.limited(name, value);
        }
        for actor in &mut game.state.actors {
            actor.values = self.study.followed_values(&actor.values);
        }
        let leader = game.leader();
        let purse = if self.study.ess_matters {
            game.purse().min(self.study.numbers.plenty_of_ess)
        } else {
            Amount::ZERO
        };
        game.actor_mut(leader).ess = purse;
        game.fingerprint()
    }

    /// Without the harmless deeds that may follow.
    pub(super) fn replay(&mut self, turn: &Turn) {
        self.load(&turn.from);
        self.begin(&turn.deed, &turn.picks);
        for pick in turn.choices() {
            self.pick(pick);
        }
    }

    /// Does every harmless deed that is in reach, and those that they bring into reach. `state` is that of the game,
    /// before and after, and `done` is told of each.
    pub(super) fn do_harmless_deeds(
        &mut self,
        state: &mut Snapshot,
        done: &mut dyn FnMut(Turn),
    ) -> Reach {
        loop {
            let (mut reach, mut has_changed) = (self.survey(), false);
            if reach.is_poised || !self.has_harmless_actor(&reach) {
                return reach;
            }
            for (deed, about) in self.deeds(&mut reach) {
                let is_due = |actor: &ActorId| {
                    self.game
                        .state
                        .actors
                        .get(actor.0)
                        .is_some_and(|live| live.map.is_some())
                        && self.is_harmless(*actor)
                };
                if about.filter(is_due).is_none() {
                    continue;
                }
                let made = self.game.state.actors.len();
                self.begin(&deed, &[]);
                let picks: Vec<_> = self
                    .game
                    .menu()
                    .map(|menu| {
                        if Pick::TakeAll.row(&menu).is_some() {
                            Pick::TakeAll
                        } else {
                            Pick::Close
                        }
                    })
                    .into_iter()
                    .collect();
                for pick in &picks {
                    self.pick(pick);
                }
                let is_more = |event: &Event| {
                    matches!(event, Event::EnteredMap | Event::PlateMoved)
                        || matches!(event, Event::RuleFired(rule, _) if self.study.matters(rule))
                };
                let after = (self.game.mode() == Mode::World
                    && self.game.state.rolls == 0
                    && !self.game.events.iter().any(is_more))
                .then(|| self.capture());
                match after.filter(|after| after.has_other_things_than(state)) {
                    Some(after) => {
                        done(Turn {
                            from: std::mem::replace(state, after),
                            deed,
                            picks,
                            is_eager: false,
                        });
                        has_changed = true;
                    }
                    None => self.load(state),
                }
                // Those that were made in play have other numbers now.
                if self.game.state.actors.len() != made {
                    break;
                }
            }
            if !has_changed {
                return reach;
            }
        }
    }
}

/// A battle that a rule starts may be fled from or lost, which that rule answers.
fn gives_up(game: &mut Game, study: &Study) -> bool {
    let story = &game.state.story;
    story.fighting_rule().is_some_and(|rule| study.acts(rule))
        && (story.may_lose_fight() || game.flee_chance() > 0)
        && game.throw_loaded(2) == 1
}

/// Ends the steps that are under way, and says whether there were any.
fn finish_steps(game: &mut Game) -> bool {
    let has_arrived = game
        .actor(game.leader())
        .motion
        .is_some_and(|motion| motion.is_step);
    let mut has_moved = false;
    for actor in game.actors_here().collect::<Vec<_>>() {
        if let Some(stroll) = game.actor_mut(actor).stroll.take() {
            let steps = stroll.route.iter();
            game.actor_mut(actor).position =
                steps.fold(game.actor(actor).position, |at, way| at.step(*way));
            has_moved = true;
        }
        has_moved |= game
            .actor_mut(actor)
            .motion
            .take()
            .is_some_and(|motion| motion.is_step);
    }
    if has_arrived {
        game.arrive();
    }
    has_moved
}
