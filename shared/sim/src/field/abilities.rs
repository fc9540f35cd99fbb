//! Field abilities: a burst round the leader, and a line ahead.

use dungeon_content::conditions::field;
use dungeon_content::property::Key;
use dungeon_content::rules::Trigger;
use dungeon_content::{
    Ability, Area, Column, Decimal, Direction, Position, Token, fold, same_name, shape,
};

use crate::state::Pull;
use crate::story::{Owner, RuleEvent};
use crate::{ActorId, Event, Game};

const LONGEST_RANGE: u64 = 64;

/// One that the party carries, for the HUD.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FieldAbility<'a> {
    pub ability: &'a Ability,
    /// The ticks until it is ready, and the ticks of its whole cooldown.
    pub cooldown: (u32, u32),
    holder: ActorId,
}

fn full_cooldown(ability: &Ability) -> u32 {
    let ticks = ability
        .cell(Column::Cooldown)
        .parse::<Decimal>()
        .ok()
        .and_then(Decimal::to_whole);
    ticks.unwrap_or(0).max(0).unsigned_abs()
}

fn is_line(ability: &Ability) -> bool {
    ability.cell(Column::Target).eq_ignore_ascii_case("line")
}

impl Game {
    pub(crate) fn is_field_ability(&self, ability: &Ability) -> bool {
        self.is_real_time()
            && (is_line(ability) || ability.cell(Column::Target).eq_ignore_ascii_case("burst"))
    }

    /// In the order of the ability table. The first two have a button each, and any is used from the Party Panel.
    pub fn field_abilities(&self) -> impl Iterator<Item = FieldAbility<'_>> {
        let usable = self
            .world
            .abilities
            .iter()
            .filter(|ability| self.is_field_ability(ability));
        usable.filter_map(|ability| {
            let carries = |member: &ActorId| {
                self.actor(*member)
                    .inventory
                    .iter()
                    .any(|slot| same_name(&slot.name, ability.name()))
            };
            let holder = self.party().iter().copied().find(carries)?;
            Some(FieldAbility {
                ability,
                cooldown: (self.cooldown_left(ability.name()), full_cooldown(ability)),
                holder,
            })
        })
    }

    pub(crate) fn cooldown_left(&self, name: &str) -> u32 {
        self.state
            .progress
            .cooldowns
            .get(fold(name).as_ref())
            .copied()
            .unwrap_or(0)
    }

    /// A press during the cooldown does nothing: the HUD already shows why.
    pub(crate) fn press_field_ability(&mut self, index: usize) {
        let Some(FieldAbility {
            ability,
            cooldown: (0, _),
            holder,
        }) = self.field_abilities().nth(index)
        else {
            return;
        };
        let name: std::sync::Arc<str> = ability.name().into();
        match self.why_not(holder, &Some(name.clone()), None) {
            Some(reason) => self.refuse(reason),
            None => self.use_field_ability(holder, &name),
        }
    }

    /// It goes off from the leader, whoever carries it.
    pub(crate) fn use_field_ability(&mut self, holder: ActorId, name: &str) {
        let world = self.world.clone();
        let Some(ability) = world.ability(name) else {
            return;
        };
        self.pay_for(holder, ability);
        self.state
            .progress
            .cooldowns
            .insert(fold(name).into_owned(), full_cooldown(ability));
        let range = |default: &Key<i32>| match ability.tokens().amount(Token::Range).shown() {
            0 => world.content.conditions().count(default),
            range => range.min(LONGEST_RANGE) as u32,
        };
        if is_line(ability) {
            self.cast_line(holder, ability, range(&field::LINE_RANGE));
        } else {
            self.burst(holder, ability, range(&field::BURST_RANGE));
        }
    }

    /// It reaches a disc of cells, and the walls round it, but nothing behind those.
    fn burst(&mut self, user: ActorId, ability: &Ability, range: u32) {
        let centre = self.position();
        let reach = range as i32;
        let is_reached = |at: &Position| {
            let gap = *at - centre;
            let is_clear = |between: Position| {
                between == *at || !self.is_walled(Area::between(between, between))
            };
            gap.x * gap.x + gap.y * gap.y <= reach * reach + reach
                && shape::line(centre, *at).all(is_clear)
        };
        let square = Area::between(
            centre - Position::new(reach, reach),
            centre + Position::new(reach, reach),
        );
        let cells: Vec<_> = square.positions().filter(is_reached).collect();
        let mut targets = self.actors_in(square);
        targets.retain(|actor| cells.iter().any(|at| self.area(*actor).contains(*at)));
        self.events.push(Event::Burst { range });
        for target in targets {
            self.strike(user, ability, target);
        }
        for at in cells {
            self.strike_tiles(ability, at);
        }
    }

    /// It stops at the first wall, or the first actor that blocks, can be pulled or has a rule for being hit.
    fn cast_line(&mut self, user: ActorId, ability: &Ability, range: u32) {
        let facing = self.actor(self.leader()).facing;
        let mut end = self.position();
        let is_caught = |game: &Self, actor: ActorId| {
            let role = game.role(actor);
            game.blocks(actor)
                || role.is_pullable
                || role.rules.iter().any(|rule| rule.trigger == Trigger::Hit)
        };
        for distance in 0..range {
            end = end.step(facing);
            let cell = Area::between(end, end);
            if let Some(target) = self
                .actors_in(cell)
                .into_iter()
                .find(|actor| is_caught(self, *actor))
            {
                let back = Direction::ALL
                    .into_iter()
                    .find(|back| back.offset() + facing.offset() == Position::ZERO);
                if self.strike(user, ability, target)
                    && self.role(target).is_pullable
                    && !self.is_locked(target)
                {
                    self.actor_mut(target).pulled = back.map(|direction| Pull {
                        direction,
                        cells_left: distance,
                    });
                }
                break;
            } else if self.is_walled(cell) {
                self.strike_tiles(ability, end);
                break;
            }
        }
        self.events.push(Event::Line { end });
    }

    /// Says whether it had any hold on the target.
    fn strike(&mut self, user: ActorId, ability: &Ability, target: ActorId) -> bool {
        if !self.reaches(Some(ability), target) {
            return false;
        }
        if !ability.tokens().amount(Token::Light).is_zero() && self.role(target).is_lightable {
            if self.actor(target).is_open {
                self.set_open(target, true)
            } else {
                self.open(target)
            }
        }
        if self.role(target).is_hostile && !self.is_locked(target) {
            let Some(takes_hold) = self.try_luck(Some(ability), target) else {
                return false;
            };
            let count =
                |token| u32::try_from(ability.tokens().amount(token).shown()).unwrap_or(u32::MAX);
            let stun = count(Token::Stun).saturating_mul(self.count(&field::STUN_TICKS));
            let enemy = self.actor_mut(target);
            enemy.stunned = enemy.stunned.max(if takes_hold { stun } else { 0 });
            enemy.scared = enemy.scared.max(count(Token::Scare));
            if ability.tokens().has(Token::Damage) {
                let damage = self.blow(user, Some(ability), target);
                self.wound(target, damage);
            }
            if takes_hold {
                self.give_state_of(ability, target);
            }
        }
        !self.actor(target).is_removed
    }

    fn strike_tiles(&mut self, ability: &Ability, at: Position) {
        for tile in self.tiles_in(Area::between(at, at)) {
            self.queue_event(RuleEvent {
                with: Some(ability.name().into()),
                ..RuleEvent::new(tile, Trigger::Hit)
            });
        }
    }

    /// One tick of being pulled. A Pickup is taken at the end of its way, and anything else stops on a Plate.
    pub(crate) fn slide(&mut self, actor: ActorId) {
        let Some(Pull {
            direction,
            cells_left,
        }) = self
            .actor(actor)
            .pulled
            .filter(|_| self.actor(actor).motion.is_none())
        else {
            return;
        };
        let ahead = self.ahead(actor, direction);
        let is_pickup = self.role(actor).is_pickup;
        let meets_leader = !ahead.intersection(self.area(self.leader())).is_empty();
        self.actor_mut(actor).pulled = None;
        if cells_left > 0 && !meets_leader && self.is_free_for(actor, ahead) {
            let is_caught = !is_pickup
                && self
                    .actors_in(ahead)
                    .into_iter()
                    .any(|other| self.role(other).is_plate);
            self.start_step(actor, direction, self.count(&field::PULL_TICKS));
            self.actor_mut(actor).pulled = (!is_caught).then_some(Pull {
                direction,
                cells_left: cells_left - 1,
            });
        } else if is_pickup && meets_leader {
            self.queue_event(RuleEvent::new(Owner::Actor(actor), Trigger::Step));
            self.pick_up(actor);
        }
    }
}
