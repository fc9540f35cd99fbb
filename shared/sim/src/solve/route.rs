//! Plays a plan on the real game, and writes down each step as it is taken. What the model left out is dealt with
//! here: doors that only need opening, enemies in the way, idle talk.

use dungeon_content::rules::{BlockKind, Cause};
use dungeon_content::{Area, Direction};
use pathfinding::directed::dijkstra::dijkstra;

use super::budget::Budget;
use super::deed::{Act, Turn};
use super::ground::Place;
use super::model::{Model, Snapshot};
use super::pilot::{DROP, Pilot, USE};
use crate::collections::OrderedSet;
use crate::script::quoted;
use crate::story::Owner;
use crate::{ActorId, Event, Game, Mode};

/// How often a step is tried again while something is in the way.
const PATIENCE: usize = 180;
/// The detour, in steps, that it is worth to avoid a fight or a wound.
const DANGER_COST: u32 = 40;

pub(super) struct Setback {
    /// What went wrong, to follow "when it was played,".
    pub(super) why: String,
    /// The enemies, if it was a fight that was lost.
    pub(super) victors: Vec<String>,
    /// Whether chance only went another way than planned, and play can go on from there.
    pub(super) is_by_chance: bool,
    /// The index of the turn in which it came.
    pub(super) turn: usize,
}

impl Setback {
    pub(super) fn new(why: impl Into<String>) -> Self {
        Self {
            why: why.into(),
            victors: Vec::new(),
            is_by_chance: false,
            turn: 0,
        }
    }

    pub(super) fn lost_to(victors: Vec<String>) -> Self {
        let why = format!("the party lost its fight with {}", victors.join(", "));
        Self {
            victors,
            ..Self::new(why)
        }
    }
}

pub(super) struct Route<'a> {
    pub(super) pilot: &'a mut Pilot,
    pub(super) model: &'a mut Model,
    /// Those that it has already gone out of its way for.
    pub(super) visited: OrderedSet<ActorId>,
}

/// A plan with the harmless deeds that its turns take for granted.
pub(super) fn every_turn(model: &mut Model, plan: &[Turn]) -> Vec<Turn> {
    let mut turns = Vec::new();
    for (index, turn) in plan.iter().enumerate() {
        turns.push(turn.clone());
        model.replay(turn);
        if turn.is_eager && index + 1 < plan.len() {
            let mut state = model.capture();
            model.do_harmless_deeds(&mut state, &mut |turn| turns.push(turn));
        }
    }
    turns
}

/// Gives the pilot at the plan's end. It is tried straight, and then collecting equipment on the way.
pub(super) fn play(
    game: &Game,
    model: &mut Model,
    plan: &[Turn],
    budget: &mut Budget<'_>,
) -> Result<Pilot, Setback> {
    let turns = every_turn(model, plan);
    let mut attempt = |forages: bool| {
        let mut pilot = Pilot::new(game, model.study.clone());
        let mut route = Route::new(&mut pilot, model);
        route.follow(&turns, forages, budget)?;
        route.check_the_end(&turns).map(|()| pilot)
    };
    attempt(false).or_else(|setback| {
        if setback.victors.is_empty() {
            Err(setback)
        } else {
            attempt(true)
        }
    })
}

/// Whether a step onto a cell may start a fight, or hurt.
fn is_dangerous(game: &mut Game, (map, at): Place) -> bool {
    let (here, cell) = (
        std::mem::replace(&mut game.state.map, map),
        Area::between(at, at),
    );
    let actors = game.actors_in(cell);
    let hurts = |owner: Owner| {
        let arrivals = dungeon_content::rules::Trigger::ALL
            .iter()
            .filter(|trigger| trigger.cause() == Cause::Arrival);
        let mut rules = arrivals.flat_map(|trigger| game.rules_of(owner, *trigger));
        rules.any(|rule| {
            rule.block
                .with_inner_blocks()
                .iter()
                .any(|block| block.kind == BlockKind::Hurt)
        })
    };
    let has_tile_rules = game
        .play_map(map)
        .tile_rules
        .iter()
        .any(|rules| !rules.is_empty());
    let is_dangerous = actors
        .iter()
        .any(|actor| game.role(*actor).is_hostile || hurts(Owner::Actor(*actor)))
        || has_tile_rules && game.tiles_in(cell).into_iter().any(hurts);
    game.state.map = here;
    is_dangerous
}

impl<'a> Route<'a> {
    pub(super) fn new(pilot: &'a mut Pilot, model: &'a mut Model) -> Self {
        Self {
            pilot,
            model,
            visited: OrderedSet::default(),
        }
    }

    pub(super) fn follow(
        &mut self,
        turns: &[Turn],
        forages: bool,
        budget: &mut Budget<'_>,
    ) -> Result<(), Setback> {
        for (index, turn) in turns.iter().enumerate() {
            if budget.is_cancelled() {
                return Err(Setback::new("the search was stopped"));
            } else if self.pilot.game.mode() == Mode::Won {
                break;
            }
            let played = self.play_turn(turn, forages);
            self.pilot.gives_up = false;
            played.map_err(|setback| Setback {
                turn: index,
                ..setback
            })?;
        }
        Ok(())
    }

    fn play_turn(&mut self, turn: &Turn, forages: bool) -> Result<(), Setback> {
        if forages && turn.deed.act != Act::Begin {
            self.forage(turn)?;
        }
        let has_throws = self.model.study.has_chance() && {
            self.model.replay(turn);
            self.pilot.gives_up = self.model.game.events.contains(&Event::Fled);
            self.model.game.state.rolls > 0
        };
        self.model.load(&turn.from);
        let (planned, _) = self.model.target_of(&turn.deed);
        let target = planned.and_then(|planned| self.counterpart(planned));
        if turn.deed.act != Act::Begin || !turn.choices().is_empty() {
            let twin = planned.zip(target).filter(|(planned, real)| {
                planned != real && self.pilot.game.role(*real).is_pushable
            });
            let (words, _) = self
                .model
                .describe(turn, twin.map(|(_, real)| self.pilot.game.name(real)));
            self.pilot.announce(words);
        }
        let fights = self.pilot.fights().len();
        self.take_turn(turn, planned, target)?;
        if !has_throws || self.pilot.game.mode() != Mode::World {
            return Ok(());
        }
        self.model.replay(turn);
        if self.model.game.mode() == Mode::World && self.model.has_the_luck_of(&self.pilot.game) {
            return Ok(());
        }
        let lost = self
            .pilot
            .lost_fight(fights)
            .filter(|_| !self.pilot.gives_up);
        Err(lost.unwrap_or(Setback {
            is_by_chance: true,
            ..Setback::new("chance went another way")
        }))
    }

    pub(super) fn check_the_end(&mut self, turns: &[Turn]) -> Result<(), Setback> {
        if let Some(last) = turns.last() {
            self.model.replay(last);
        }
        match (self.model.game.mode(), self.pilot.game.mode()) {
            (Mode::Won, Mode::Won) => Ok(()),
            (Mode::World, Mode::World) if self.model.agrees_with(&self.pilot.game) => Ok(()),
            _ => Err(Setback::new("it did not end as planned")),
        }
    }

    /// The steps to `goal` over ground where the loaded state has nothing happen, each with where it ends.
    pub(super) fn way_to(&mut self, goal: Place) -> Option<Vec<(Direction, Place)>> {
        let (game, model) = (&mut self.pilot.game, &mut *self.model);
        let start = (game.state.map, game.position());
        let mut reach = model.survey();
        let mut step = |from: Place, way: Direction| {
            let onto = (from.0, from.1.step(way));
            let (_, landing) = model.passage(&mut reach, from, model.ground.node_at(onto)?)?;
            Some((
                landing.unwrap_or(onto),
                if is_dangerous(game, onto) {
                    DANGER_COST
                } else {
                    1
                },
            ))
        };

        let (cells, _) = dijkstra(
            &start,
            |from| {
                Direction::ALL
                    .map(|way| step(*from, way))
                    .into_iter()
                    .flatten()
            },
            |at| *at == goal,
        )?;
        let way = |pair: &[Place]| {
            Some((
                Direction::ALL
                    .into_iter()
                    .find(|way| step(pair[0], *way).is_some_and(|(to, _)| to == pair[1]))?,
                pair[1],
            ))
        };
        cells.windows(2).map(way).collect()
    }

    pub(super) fn walk(&mut self, from: &Snapshot, goal: Place) -> Result<(), Setback> {
        self.model.load(from);
        let stuck = |route: &Self| {
            Setback::new(format!(
                "the party found no way from {} on {}",
                route.pilot.game.position(),
                route.pilot.game.map().0
            ))
        };
        for (way, end) in self.way_to(goal).ok_or_else(|| stuck(self))? {
            let from = self.pilot.place();
            self.clear_the_way(way, None)?;
            self.pilot.repeat(&format!("move {}", way.name()))?;
            self.pilot.settle(&[])?;
            if self.pilot.game.mode() == Mode::Won {
                return Ok(());
            }
            // A battle can cut a step short.
            if self.pilot.place() == from && end != from {
                self.clear_the_way(way, None)?;
                self.pilot.repeat(&format!("move {}", way.name()))?;
                self.pilot.settle(&[])?;
            }
            if self.pilot.place() != end {
                return Err(stuck(self));
            }
        }
        Ok(())
    }

    /// Opens, fights or waits for whatever blocks the next step and is not `wanted` there.
    fn clear_the_way(&mut self, way: Direction, wanted: Option<ActorId>) -> Result<(), Setback> {
        for _ in 0..PATIENCE {
            let game = &self.pilot.game;
            if game.mode() == Mode::Won {
                return Ok(());
            }
            let blocker = |area: Area| {
                game.actors_in(area).into_iter().find(|actor| {
                    game.blocks(*actor)
                        && Some(*actor) != wanted
                        && (game.role(*actor).movement.is_some()
                            || self
                                .model
                                .is_left_out
                                .get(actor.0)
                                .is_none_or(|is_left_out| *is_left_out))
                })
            };
            let beyond = wanted
                .filter(|block| game.role(*block).is_pushable)
                .and_then(|block| blocker(game.ahead(block, way)));
            match blocker(game.ahead(game.leader(), way)).map(|actor| game.role(actor)) {
                Some(role) if role.is_door || role.is_hostile && !game.is_real_time() => {
                    self.pilot.repeat(&format!("move {}", way.name()))?
                }
                None if beyond.is_none() => return Ok(()),
                _ => (0..10).try_for_each(|_| self.pilot.repeat("wait"))?,
            }
            self.pilot.settle(&[])?;
        }
        Err(Setback::new(format!(
            "something stayed in the way at {} on {}",
            self.pilot.game.position().step(way),
            self.pilot.game.map().0
        )))
    }

    fn take_turn(
        &mut self,
        turn: &Turn,
        planned: Option<ActorId>,
        target: Option<ActorId>,
    ) -> Result<(), Setback> {
        self.model.load(&turn.from);
        if planned.is_some_and(|planned| self.model.game.role(planned).is_hostile)
            && target.is_none_or(|enemy| self.pilot.game.actor(enemy).is_removed)
        {
            // It has joined an earlier battle, or come to the party.
            return Ok(());
        }
        let has_strayed = |(planned, real): &(ActorId, ActorId)| {
            self.pilot.game.role(*real).movement.is_some()
                || self.pilot.game.actor(*real).position != self.model.game.actor(*planned).position
        };
        let stray = planned
            .zip(target)
            .filter(has_strayed)
            .map(|(_, real)| real);
        match (&turn.deed.act, stray) {
            (Act::Begin, _) => self.pilot.say("read")?,
            (_, Some(actor)) => {
                self.walk(&turn.from, turn.deed.stand)?;
                self.go_after(actor)?;
            }
            (Act::Confirm(way, Some(run_up)), _) => {
                self.walk(&turn.from, *run_up)?;
                self.clear_the_way(*way, None)?;
                self.pilot.repeat(&format!("move {}", way.name()))?;
                self.pilot.settle(&[])?;
                self.pilot.say("press confirm")?;
            }
            (act, _) => {
                self.walk(&turn.from, turn.deed.stand)?;
                let gifts = target
                    .filter(|actor| {
                        self.pilot.game.role(*actor).is_pickup
                            || self.pilot.game.role(*actor).is_free
                    })
                    .map_or(1, |actor| self.pilot.game.actor(actor).inventory.len());
                if self.model.study.can_fill_bags && !matches!(act, Act::Use(..) | Act::Drop(_)) {
                    self.pilot.make_room(gifts)?;
                }
                match act {
                    _ if self.pilot.game.mode() == Mode::Won => {}
                    Act::Step(way) => {
                        self.clear_the_way(*way, target)?;
                        self.pilot.repeat(&format!("move {}", way.name()))?;
                    }
                    Act::Click(way) => self.pilot.click(self.pilot.game.position().step(*way))?,
                    Act::Underfoot => self.pilot.click(self.pilot.game.position())?,
                    Act::Use(member, item) => self.pilot.item_action(*member, item, USE, None)?,
                    Act::Drop(item) => {
                        while let Some(member) =
                            self.pilot.game.party().iter().copied().find(|member| {
                                !self.pilot.game.amount_held(&[*member], item).is_zero()
                            })
                        {
                            self.pilot.item_action(member, item, DROP, None)?;
                        }
                    }
                    _ => self.pilot.say("press confirm")?,
                }
            }
        }
        self.pilot.settle(turn.choices())
    }

    /// The real actor that one of the model stands for. Of those made in play, the nearest of its kind with its things.
    fn counterpart(&self, planned: ActorId) -> Option<ActorId> {
        let (wanted, placed) = (self.model.game.actor(planned), self.model.is_left_out.len());
        if self.model.stakes.has_twin(planned) {
            let is_twin = |real: &ActorId| {
                self.model.stakes.first_twin_of(*real) == self.model.stakes.first_twin_of(planned)
            };
            return self
                .pilot
                .game
                .actors_on(wanted.map?)
                .filter(is_twin)
                .find(|real| self.pilot.game.actor(*real).position == wanted.position);
        }
        let is_like = |actor: &ActorId| {
            let real = self.pilot.game.actor(*actor);
            real.map == wanted.map
                && real.role.name == wanted.role.name
                && wanted
                    .inventory
                    .iter()
                    .all(|slot| real.inventory.contains(slot))
        };
        let made = (placed..self.pilot.game.state.actors.len())
            .map(ActorId)
            .filter(is_like);
        (planned.0 < placed).then_some(planned).or_else(|| {
            made.min_by_key(|actor| {
                self.pilot
                    .game
                    .actor(*actor)
                    .position
                    .distance(wanted.position)
            })
        })
    }

    /// Up to the moment when it answers.
    pub(super) fn go_after(&mut self, actor: ActorId) -> Result<(), Setback> {
        for _ in 0..PATIENCE {
            if self.pilot.game.actor(actor).is_removed || self.pilot.game.mode() == Mode::Won {
                return Ok(());
            }
            self.pilot
                .say(&format!("walk-to {}", quoted(&self.pilot.game.name(actor))))?;
            let is_other_fight = self.pilot.game.mode() == Mode::Battle
                && self
                    .pilot
                    .game
                    .fighters()
                    .iter()
                    .all(|fighter| fighter.id != actor);
            if !is_other_fight && self.pilot.game.blocks(actor) {
                return Ok(());
            } else if self.pilot.game.mode() == Mode::World
                && self
                    .pilot
                    .game
                    .area(actor)
                    .contains(self.pilot.game.position())
            {
                return self.pilot.click(self.pilot.game.position());
            }
            self.pilot.settle(&[])?;
        }
        Err(Setback::new(format!(
            "the party never caught up with {}",
            self.pilot.game.name(actor)
        )))
    }
}
