//! Walking and aiming among things that move. The way is planned again after each step.

use std::collections::VecDeque;

use dungeon_content::conditions::field;
use dungeon_content::rules::Trigger;
use dungeon_content::{Ability, Area, Column, Direction, Position, Token, same_name, shape};

use crate::collections::OrderedMap;
use crate::solve::pilot::{Pilot, USE};
use crate::solve::route::Setback;
use crate::{ActorId, Game, Mode};

/// The steps and pauses that one walk may take beyond its first plan.
const PATIENCE: usize = 60;
/// The most cells that one plan looks at.
const MOST_LOOKED_AT: usize = 100_000;

/// Whether the leader is where it should be, on this cell and facing that way.
type Arrival<'a> = &'a dyn Fn(&Game, Position, Direction) -> bool;

pub(super) struct Weapon {
    is_line: bool,
    pub(super) range: i32,
}

impl Weapon {
    pub(super) fn of(game: &Game, ability: &Ability) -> Self {
        let is_line = ability.cell(Column::Target) == "line";
        let range = match ability.tokens().amount(Token::Range).shown() {
            0 => game.count(if is_line {
                &field::LINE_RANGE
            } else {
                &field::BURST_RANGE
            }),
            range => range.min(64) as u32,
        };
        Self {
            is_line,
            range: range as i32,
        }
    }

    fn hits(&self, game: &Game, from: Position, facing: Direction, target: ActorId) -> bool {
        let (area, is_wall) = (game.area(target), |at| {
            game.play_map(game.state.map).blocks(at)
        });
        if !self.is_line {
            return area.positions().any(|at| {
                let gap = at - from;
                gap.x * gap.x + gap.y * gap.y <= self.range * self.range + self.range
                    && shape::line(from, at).all(|between| between == at || !is_wall(between))
            });
        }
        let ray = std::iter::successors(Some(from.step(facing)), |at| Some(at.step(facing)))
            .take(self.range as usize);
        let stops_it = |actor: ActorId| {
            game.blocks(actor)
                || game.role(actor).is_pullable
                || game
                    .role(actor)
                    .rules
                    .iter()
                    .any(|rule| rule.trigger == Trigger::Hit)
        };
        ray.clone().any(|at| area.contains(at))
            && ray
                .take_while(|at| !area.contains(*at))
                .all(|at| !is_wall(at) && !game.is_any_in(Area::between(at, at), stops_it))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Obstacle {
    /// It moves, opens or can be fought.
    Passing,
    Lasting,
}

/// The first step of the shortest way, with the length of that, or no step if the leader is there. With `ends_in_it`
/// the last step may be into something that blocks.
fn plan(
    game: &Game,
    has_arrived: Arrival<'_>,
    target: Option<ActorId>,
    ends_in_it: bool,
) -> Option<(Option<Direction>, usize)> {
    let start = (game.position(), game.actor(game.leader()).facing);
    if !ends_in_it && has_arrived(game, start.0, start.1) {
        return Some((None, 0));
    }
    let mut obstacles = OrderedMap::default();
    for actor in game
        .actors_here()
        .filter(|actor| !game.party().contains(actor))
    {
        let role = game.role(actor);
        let gives_way = role.movement.is_some()
            || !game.is_locked(actor) && (role.is_hostile || role.is_door && !role.is_sealed);
        let ends_the_walk = Some(actor) != target && (role.portal.is_some() || role.is_goal);
        if game.blocks(actor) || ends_the_walk {
            let obstacle = if gives_way && !ends_the_walk {
                Obstacle::Passing
            } else {
                Obstacle::Lasting
            };
            obstacles.extend(game.area(actor).positions().map(|at| (at, obstacle)));
        }
    }
    [false, true].into_iter().find_map(|is_patient| {
        // Each cell is left once, but arriving counts from any side.
        let mut seen = crate::collections::OrderedSet::from_iter([start.0]);
        let mut open = VecDeque::from([(start.0, None, 0)]);
        while let Some((from, first, length)) =
            open.pop_front().filter(|_| seen.len() < MOST_LOOKED_AT)
        {
            for way in Direction::ALL {
                let (at, first) = (from.step(way), first.or(Some(way)));
                let is_free = !game.play_map(game.state.map).blocks(at)
                    && obstacles
                        .get(&at)
                        .is_none_or(|obstacle| is_patient && *obstacle == Obstacle::Passing);
                if (is_free || ends_in_it) && has_arrived(game, at, way) {
                    return Some((first, length + 1));
                } else if is_free && seen.insert(at) {
                    open.push_back((at, first, length + 1));
                }
            }
        }
        None
    })
}

/// Waits, and goes through whatever comes up meanwhile.
pub(super) fn wait(pilot: &mut Pilot, ticks: u32) -> Result<(), Setback> {
    let is_sliding = |game: &Game| {
        game.actors_here()
            .any(|actor| game.actor(actor).pulled.is_some())
    };
    let mut waited = 0;
    while pilot.game.mode() == Mode::World && (waited < ticks || is_sliding(&pilot.game)) {
        pilot.repeat("wait")?;
        waited += 1;
    }
    pilot.settle_until_choice()
}

fn fire(pilot: &mut Pilot, name: &str) -> Result<(), Setback> {
    let game = &pilot.game;
    let place = game
        .field_abilities()
        .position(|field| same_name(field.ability.name(), name));
    let holder = game
        .party()
        .iter()
        .copied()
        .find(|member| !game.amount_held(&[*member], name).is_zero());
    match (place, holder) {
        (Some(place @ (0 | 1)), _) => pilot.say(&format!("press field{}", place + 1)),
        (_, Some(holder)) => pilot.item_action(holder, name, USE, None),
        (_, None) => Err(Setback::new("the ability is gone")),
    }
}

/// Steps that way, or deals with what moves there. Says whether it stepped.
fn take_step(pilot: &mut Pilot, way: Direction, target: Option<ActorId>) -> Result<bool, Setback> {
    let game = &pilot.game;
    let ahead = game.actors_in(game.ahead(game.leader(), way));
    let blocker = ahead
        .into_iter()
        .find(|actor| game.blocks(*actor) && Some(*actor) != target);
    let is_awaited = |actor: &ActorId| {
        if game.role(*actor).is_hostile {
            game.is_real_time() || game.is_locked(*actor)
        } else {
            game.role(*actor).movement.is_some()
        }
    };
    let Some(blocker) = blocker.filter(is_awaited) else {
        return pilot.repeat(&format!("move {}", way.name())).map(|()| true);
    };
    let facing = game.actor(game.leader()).facing;
    let ready = game.field_abilities().filter(|field| {
        field.cooldown.0 == 0
            && field.ability.tokens().has(Token::Damage)
            && game.role(blocker).is_hostile
    });
    let weapon = ready
        .map(|field| field.ability)
        .find(|ability| Weapon::of(game, ability).hits(game, game.position(), facing, blocker));
    match weapon.map(|ability| ability.name().to_owned()) {
        Some(name) => fire(pilot, &name)?,
        None => wait(pilot, 4)?,
    }
    Ok(false)
}

/// Says whether it arrived, and was not stopped by a choice, a win or a journey on the way.
fn walk(
    pilot: &mut Pilot,
    has_arrived: Arrival<'_>,
    target: Option<ActorId>,
    ends_in_it: bool,
) -> Result<bool, Setback> {
    let (map, mut left) = (pilot.game.state.map, None);
    while left != Some(0) {
        let game = &pilot.game;
        if game.mode() != Mode::World
            || game.state.map != map
            || target.is_some_and(|actor| game.actor(actor).map != Some(map))
        {
            return Ok(false);
        }
        let (Some(way), length) = plan(game, has_arrived, target, ends_in_it)
            .ok_or_else(|| Setback::new("there is no way"))?
        else {
            return Ok(true);
        };
        left = Some(left.unwrap_or(length + PATIENCE) - 1);
        if take_step(pilot, way, target.filter(|_| ends_in_it))? && ends_in_it && length == 1 {
            return Ok(true);
        }
        pilot.settle_until_choice()?;
    }
    Err(Setback::new("something stayed in the way"))
}

pub(super) fn walk_until(
    pilot: &mut Pilot,
    has_arrived: Arrival<'_>,
    target: Option<ActorId>,
) -> Result<bool, Setback> {
    walk(pilot, has_arrived, target, false)
}

/// Its last step is onto such a cell, or into what blocks that.
pub(super) fn walk_into(
    pilot: &mut Pilot,
    is_it: Arrival<'_>,
    target: Option<ActorId>,
) -> Result<(), Setback> {
    walk(pilot, is_it, target, true).map(drop)
}

/// Uses a field ability on an actor, from a place that `suits`.
pub(super) fn strike(
    pilot: &mut Pilot,
    target: ActorId,
    name: &str,
    suits: Arrival<'_>,
) -> Result<(), Setback> {
    let ability = pilot
        .game
        .world
        .ability(name)
        .ok_or_else(|| Setback::new("the ability is gone"))?;
    let weapon = Weapon::of(&pilot.game, ability);
    let hits =
        |game: &Game, at, facing| suits(game, at, facing) && weapon.hits(game, at, facing, target);
    for _ in 0..PATIENCE {
        if !walk_until(pilot, &hits, Some(target))? {
            return Ok(());
        }
        match pilot.game.cooldown_left(name) {
            0 => return fire(pilot, name),
            ticks => wait(pilot, ticks.min(ticks / 4 + 8))?,
        }
    }
    Err(Setback::new("the ability was never ready in time"))
}
