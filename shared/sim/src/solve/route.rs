//! Plays a plan on the real game, and writes down each step as it is taken. What the model left out is dealt with
//! here: doors that only need opening, enemies in the way, idle talk.

use dungeon_content::{Area, Direction, Position};
use pathfinding::directed::dijkstra::dijkstra;

use super::deed::{Act, Pick, Turn};
use super::ground::Place;
use super::model::Model;
use super::search::Budget;
use crate::collections::OrderedSet;
use crate::script::{Lines, quoted};
use crate::{ActorId, Game, Menu, Mode, Script};

/// How often a step is tried again while something is in the way.
const PATIENCE: usize = 60;
/// Lines of one conversation or one battle.
const LONGEST_EXCHANGE: usize = 20_000;
/// The detour, in steps, that it is worth to avoid a fight.
const FIGHT_COST: u32 = 40;

/// What went wrong, to follow "when it was played,".
pub(super) type Setback = String;

pub(super) struct Route<'a> {
    pub(super) game: Game,
    pub(super) model: &'a mut Model,
    pub(super) lines: Lines,
    /// Those that it has already gone out of its way for.
    pub(super) visited: OrderedSet<ActorId>,
}

/// The script, and why it stops short if it does. It is tried straight, and then collecting equipment on the way.
pub(super) fn play(
    game: &Game,
    model: &mut Model,
    plan: &[Turn],
    budget: &mut Budget<'_>,
) -> (String, Option<Setback>) {
    let mut turns = Vec::new();
    for (index, turn) in plan.iter().enumerate() {
        turns.push(turn.clone());
        model.replay(turn);
        if turn.is_eager && index + 1 < plan.len() {
            model.capture();
            model.do_harmless_deeds(&mut |turn| turns.push(turn));
        }
    }
    let mut attempt = |forages: bool| {
        let mut route = Route {
            game: game.clone(),
            model,
            lines: Lines::default(),
            visited: OrderedSet::default(),
        };
        let outcome = route.follow(&turns, forages, budget);
        let script = route.lines.to_string();
        let run_afresh = || {
            script
                .parse::<Script>()
                .and_then(|script| script.play(game.content()))
                .map(drop)
                .map_err(|error| format!("its script failed at {error}"))
        };
        let setback = outcome.and_then(|()| run_afresh()).err();
        (script, setback)
    };
    match attempt(false) {
        (_, Some(_)) => attempt(true),
        done => done,
    }
}

impl Route<'_> {
    fn follow(
        &mut self,
        turns: &[Turn],
        forages: bool,
        budget: &mut Budget<'_>,
    ) -> Result<(), Setback> {
        for turn in turns {
            if budget.is_cancelled() {
                return Err("it was cancelled".to_owned());
            } else if self.game.mode() == Mode::Won {
                break;
            }
            if forages && turn.deed.act != Act::Begin {
                self.forage(turn)?;
            }
            let (words, _) = self.model.describe(turn);
            if turn.deed.act != Act::Begin || !turn.picks.is_empty() {
                self.lines.push(format!("# {words}"));
            }
            self.take_turn(turn)?;
        }
        if let Some(last) = turns.last() {
            self.model.replay(last);
        }
        match (self.model.game.mode(), self.game.mode()) {
            (Mode::Won, Mode::Won) => self.say("expect won"),
            (Mode::World, Mode::World) if self.model.agrees_with(&self.game) => {
                self.say("expect not won")
            }
            _ => Err("it did not end as planned".to_owned()),
        }
    }

    fn run(&mut self, text: &str) -> Result<(), Setback> {
        text.parse::<Script>()
            .and_then(|script| script.run(&mut self.game, &mut |_, _| Ok(())))
            .map_err(|error| error.cause)
    }

    pub(super) fn say(&mut self, text: &str) -> Result<(), Setback> {
        self.lines.push(text.to_owned());
        self.run(text)
    }

    /// One more of a step that takes a count.
    pub(super) fn repeat(&mut self, step: &str) -> Result<(), Setback> {
        self.lines.count(step.to_owned());
        self.run(&format!("{step} 1"))
    }

    /// By its label, where that is enough to tell it.
    pub(super) fn choose(&mut self, menu: &Menu, row: usize) -> Result<(), Setback> {
        let label = &menu.rows[row].label;
        let is_plain = !label.contains(char::is_control)
            && menu
                .rows
                .iter()
                .filter(|other| dungeon_content::same_name(&other.label, label))
                .count()
                == 1;
        self.say(&if is_plain {
            format!("choose {}", quoted(label))
        } else {
            format!("point {}\npress confirm", row + 1)
        })
    }

    fn place(&self) -> Place {
        (self.game.state.map, self.game.position())
    }

    /// Goes through whatever has come up, until the party is free again.
    pub(super) fn settle(&mut self, picks: &[Pick]) -> Result<(), Setback> {
        let (mut picks, mut enemies) = (picks.iter().peekable(), Vec::new());
        for count in 0..LONGEST_EXCHANGE {
            match (self.game.mode(), self.game.menu()) {
                (Mode::World | Mode::Battle, _) if self.game.is_busy() => self.repeat("wait")?,
                (Mode::World, _) if !enemies.is_empty() => return self.recover(),
                (Mode::World | Mode::Won, _) => return Ok(()),
                (Mode::Lost, _) if enemies.is_empty() => return Err("the game was lost".to_owned()),
                (Mode::Lost, _) => {
                    return Err(format!(
                        "the party lost its fight with {}",
                        enemies.join(", ")
                    ));
                }
                (Mode::Battle, _) => self.take_battle_turn()?,
                (_, None) => self.say("read")?,
                (Mode::Dialogue, Some(menu)) => {
                    let matters = self
                        .game
                        .state
                        .story
                        .running_rule()
                        .is_some_and(|rule| self.model.study.matters(&rule.label));
                    // In idle talk the last answer is usually the way out, and the others are tried in turn.
                    let row = picks.next_if(|_| matters).and_then(|pick| pick.row(&menu));
                    self.choose(
                        &menu,
                        row.unwrap_or(menu.rows.len() - 1 - count / 4 % menu.rows.len()),
                    )?;
                }
                (_, Some(menu)) => match picks.next().and_then(|pick| pick.row(&menu)) {
                    Some(row) => self.choose(&menu, row)?,
                    None => self.say("press cancel")?,
                },
            }
            if enemies.is_empty() {
                enemies.extend(
                    self.game
                        .fighters()
                        .iter()
                        .filter(|fighter| fighter.is_enemy)
                        .map(|fighter| self.game.name(fighter.id)),
                );
            }
        }
        Err("a scene or a battle did not end".to_owned())
    }

    /// The steps to `goal` over ground where the loaded state has nothing happen, each with where it ends.
    pub(super) fn way_to(&mut self, goal: Place) -> Option<Vec<(Direction, Place)>> {
        let (game, model) = (&self.game, &mut *self.model);
        let enemies = (0..game.state.actors.len())
            .map(ActorId)
            .filter(|actor| game.role(*actor).is_hostile);
        let guarded: OrderedSet<_> = enemies
            .flat_map(|enemy| {
                game.area(enemy)
                    .positions()
                    .filter_map(move |at| Some((game.actor(enemy).map?, at)))
            })
            .collect();
        let mut reach = model.survey();
        let mut step = |from: Place, way: Direction| {
            let onto = (from.0, from.1.step(way));
            let (_, landing) = model.passage(&mut reach, from, model.ground.node_at(onto)?)?;
            Some((
                landing.unwrap_or(onto),
                if guarded.contains(&onto) {
                    FIGHT_COST
                } else {
                    1
                },
            ))
        };
        let start = (game.state.map, game.position());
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

    pub(super) fn walk(&mut self, turn: &Turn, goal: Place) -> Result<(), Setback> {
        self.model.load(&turn.from);
        let stuck = |route: &Self| {
            format!(
                "the party found no way from {} on {}",
                route.game.position(),
                route.game.map().0
            )
        };
        for (way, end) in self.way_to(goal).ok_or_else(|| stuck(self))? {
            let from = self.place();
            self.clear_the_way(way, None)?;
            self.repeat(&format!("move {}", way.name()))?;
            self.settle(&[])?;
            if self.game.mode() == Mode::Won {
                return Ok(());
            }
            // A battle can cut a step short.
            if self.place() == from && end != from {
                self.clear_the_way(way, None)?;
                self.repeat(&format!("move {}", way.name()))?;
                self.settle(&[])?;
            }
            if self.place() != end {
                return Err(stuck(self));
            }
        }
        Ok(())
    }

    /// Opens, fights or waits for whatever blocks the next step and is not `wanted` there.
    fn clear_the_way(&mut self, way: Direction, wanted: Option<ActorId>) -> Result<(), Setback> {
        for _ in 0..PATIENCE {
            let game = &self.game;
            if game.mode() == Mode::Won {
                return Ok(());
            }
            let blocker = |area: Area| {
                game.actors_in(area).into_iter().find(|actor| {
                    game.blocks(*actor)
                        && Some(*actor) != wanted
                        && (game.role(*actor).movement.is_some()
                            || self.model.is_left_out.get(actor.0) == Some(&true))
                })
            };
            let beyond = wanted
                .filter(|block| game.role(*block).is_pushable)
                .and_then(|block| blocker(game.ahead(block, way)));
            match blocker(game.ahead(game.leader(), way)).map(|actor| game.role(actor)) {
                Some(role) if role.is_door || role.is_hostile && !game.is_real_time() => {
                    self.repeat(&format!("move {}", way.name()))?
                }
                None if beyond.is_none() => return Ok(()),
                _ => (0..10).try_for_each(|_| self.repeat("wait"))?,
            }
            self.settle(&[])?;
        }
        Err(format!(
            "something stayed in the way at {} on {}",
            self.game.position().step(way),
            self.game.map().0
        ))
    }

    fn take_turn(&mut self, turn: &Turn) -> Result<(), Setback> {
        self.model.load(&turn.from);
        let (planned, _) = self.model.target_of(&turn.deed);
        let target = planned.and_then(|planned| self.counterpart(planned));
        if planned.is_some_and(|planned| self.model.game.role(planned).is_hostile)
            && target.is_none_or(|enemy| self.game.actor(enemy).is_removed)
        {
            // It has joined an earlier battle, or come to the party.
            return Ok(());
        }
        let has_strayed = |(planned, real): &(ActorId, ActorId)| {
            self.game.role(*real).movement.is_some()
                || self.game.actor(*real).position != self.model.game.actor(*planned).position
        };
        let stray = planned
            .zip(target)
            .filter(has_strayed)
            .map(|(_, real)| real);
        match (&turn.deed.act, stray) {
            (Act::Begin, _) => self.say("read")?,
            (_, Some(actor)) => {
                self.walk(turn, turn.deed.stand)?;
                self.go_after(actor)?;
            }
            (Act::Confirm(way, Some(run_up)), _) => {
                self.walk(turn, *run_up)?;
                self.clear_the_way(*way, None)?;
                self.repeat(&format!("move {}", way.name()))?;
                self.settle(&[])?;
                self.say("press confirm")?;
            }
            (act, _) => {
                self.walk(turn, turn.deed.stand)?;
                match act {
                    _ if self.game.mode() == Mode::Won => {}
                    Act::Step(way) => {
                        self.clear_the_way(*way, target)?;
                        self.repeat(&format!("move {}", way.name()))?;
                    }
                    Act::Click(way) => self.click(self.game.position().step(*way))?,
                    Act::Underfoot => self.click(self.game.position())?,
                    Act::Use(member, item) => self.item_action(*member, item, 0, None)?,
                    Act::Drop(item) => {
                        while let Some(member) = self
                            .game
                            .party()
                            .iter()
                            .copied()
                            .find(|member| !self.game.amount_held(&[*member], item).is_zero())
                        {
                            self.item_action(member, item, 2, None)?;
                        }
                    }
                    _ => self.say("press confirm")?,
                }
            }
        }
        self.settle(&turn.picks)
    }

    /// The real actor that one of the model stands for. Of those made in play, the nearest of its kind with its things.
    fn counterpart(&self, planned: ActorId) -> Option<ActorId> {
        let (wanted, placed) = (self.model.game.actor(planned), self.model.is_left_out.len());
        let is_like = |actor: &ActorId| {
            let real = self.game.actor(*actor);
            real.map == wanted.map
                && real.role.name == wanted.role.name
                && wanted
                    .inventory
                    .iter()
                    .all(|slot| real.inventory.contains(slot))
        };
        let made = (placed..self.game.state.actors.len())
            .map(ActorId)
            .filter(is_like);
        (planned.0 < placed).then_some(planned).or_else(|| {
            made.min_by_key(|actor| self.game.actor(*actor).position.distance(wanted.position))
        })
    }

    pub(super) fn click(&mut self, at: Position) -> Result<(), Setback> {
        self.say(&format!("click {} {}\nwait 1", at.x, at.y))
    }

    /// Up to the moment when it answers.
    fn go_after(&mut self, actor: ActorId) -> Result<(), Setback> {
        for _ in 0..PATIENCE {
            if self.game.actor(actor).is_removed || self.game.mode() == Mode::Won {
                return Ok(());
            }
            self.say(&format!("walk-to {}", quoted(&self.game.name(actor))))?;
            let is_other_fight = self.game.mode() == Mode::Battle
                && self
                    .game
                    .fighters()
                    .iter()
                    .all(|fighter| fighter.id != actor);
            if !is_other_fight && self.game.blocks(actor) {
                return Ok(());
            } else if self.game.mode() == Mode::World
                && self.game.area(actor).contains(self.game.position())
            {
                return self.click(self.game.position());
            }
            self.settle(&[])?;
        }
        Err(format!(
            "the party never caught up with {}",
            self.game.name(actor)
        ))
    }
}
