//! How the pilot fights. Each choice is tried out on a copy of the game, with the rest of the battle played by a simple
//! habit, and the one that ends best is taken. Between battles it puts on its best equipment and sees to its wounds.

use dungeon_content::{Ability, AbilityKind, Amount, Decimal, Token};

use super::{GIVE, Pilot, USE};
use crate::battle::{Move, Side};
use crate::growth::slot_of;
use crate::solve::route::Setback;
use crate::solve::study::Study;
use crate::{ActorId, Game, Mode, RowId, Screen};

/// Turns of a battle that is tried out.
const LONGEST_TRIAL: usize = 600;

/// The party's turns for which it thinks ahead, in one battle.
const MOST_THOUGHT: usize = 60;
/// A battle in which the enemies are no worse off after so many of the party's turns counts as lost.
const LONGEST_STALL: usize = 200;
/// An outcome below this is no win.
const LOST: i64 = i64::MIN / 4;

/// How the battle has gone so far.
#[derive(Default)]
pub(super) struct Course {
    /// Which of the run's battles it is.
    battle: usize,
    turns: usize,
    /// The fewest hit points that the enemies have had, and on which turn.
    lowest: Option<(i64, usize)>,
}

impl Course {
    /// Call it at each of the party's turns.
    pub(super) fn has_stalled(&mut self, game: &Game) -> bool {
        let battle = game.fights.as_ref().map_or(0, Vec::len);
        if battle != self.battle {
            *self = Self {
                battle,
                ..Self::default()
            };
        }
        self.turns += 1;
        let left = hit_points(game, Side::Enemies);
        let lowest = self
            .lowest
            .filter(|(least, _)| *least <= left)
            .unwrap_or((left, self.turns));
        self.lowest = Some(lowest);
        self.turns - lowest.1 > LONGEST_STALL
    }
}

fn hit_points(game: &Game, side: Side) -> i64 {
    let standing = game.standing(side).into_iter();
    standing
        .map(|actor| size(game.actor(actor).hp))
        .fold(0, i64::saturating_add)
}

pub(in crate::solve) fn size(amount: Amount) -> i64 {
    Decimal::from(amount).millionths()
}

fn missing(game: &Game, actor: ActorId) -> i64 {
    size(game.stats(actor).full_hp) - size(game.actor(actor).hp)
}

/// Whether using it leaves alone all that the plan counts on.
fn is_spare(study: &Study, ability: &Ability) -> bool {
    (!study.is_item(ability.name())
        || ability.depletion().is_zero() && !study.asks_about(ability.name()))
        && (!study.ess_matters || ability.tokens().amount(Token::Cost).is_zero())
}

/// What `user` could do now, and to whom.
fn options(game: &Game, study: &Study, user: ActorId) -> Vec<(Move, ActorId)> {
    let is_usable = |ability: &&Ability| {
        game.has_effect(ability.name())
            && ability.kind() != AbilityKind::Equipment
            && is_spare(study, ability)
    };
    let things = game
        .actor(user)
        .inventory
        .iter()
        .filter_map(|slot| game.world.ability(&slot.name))
        .filter(is_usable);
    let moves = std::iter::once(None).chain(things.map(|ability| Some(ability.name().into())));
    let aimed = moves.flat_map(|chosen: Move| {
        game.targets(user, &chosen)
            .into_iter()
            .map(move |target| (chosen.clone(), target))
    });
    aimed
        .filter(|(chosen, target)| game.why_not(user, chosen, Some(*target)).is_none())
        .collect()
}

fn healing(game: &Game, chosen: &Move) -> i64 {
    chosen
        .as_ref()
        .and_then(|name| game.world.ability(name))
        .map_or(0, |ability| size(ability.tokens().amount(Token::Heal)))
}

/// Heals whoever is near falling, and else strikes the weakest enemy as hard as it can without using anything up.
fn habit(game: &Game, study: &Study, user: ActorId) -> Option<(Move, ActorId)> {
    let worth = |(chosen, target): &(Move, ActorId)| {
        let ability = chosen.as_ref().and_then(|name| game.world.ability(name));
        let hp = size(game.actor(*target).hp);
        if game.party().contains(target) {
            let is_urgent = healing(game, chosen) > 0 && missing(game, *target) > 2 * hp;
            return (
                if is_urgent { 2 } else { -1 },
                -hp,
                healing(game, chosen).min(missing(game, *target)),
            );
        }
        let bonus = ability.map_or(Amount::ZERO, |ability| {
            ability.tokens().amount(Token::Damage)
        });
        let is_lasting = ability.is_none_or(|ability| {
            ability.depletion().is_zero() && ability.tokens().has(Token::Damage)
        });
        (
            i64::from(is_lasting),
            -hp,
            size(game.damage(user, ability, *target)).min(hp) - size(bonus) / 1000,
        )
    };
    options(game, study, user).into_iter().max_by_key(worth)
}

/// How well the battle ends after this choice.
fn outcome(game: &Game, study: &Study, user: ActorId, (chosen, target): &(Move, ActorId)) -> i64 {
    let (mut game, mut turns) = (game.clone(), 0);
    game.perform(user, chosen, *target);
    while turns < LONGEST_TRIAL
        && !game.standing(Side::Enemies).is_empty()
        && !game.standing(Side::Party).is_empty()
    {
        turns += 1;
        game.state.story.skip();
        game.run_rules();
        if game.mode() != Mode::Battle {
            break;
        }
        match game
            .acting()
            .filter(|_| !game.state.pages.is_empty())
            .and_then(|user| Some((user, habit(&game, study, user)?)))
        {
            Some((user, (chosen, target))) => game.perform(user, &chosen, target),
            None => {
                game.hurry_battle();
                game.advance_battle();
            }
        }
    }
    let hp = |side| hit_points(&game, side);
    if game.mode() == Mode::Lost {
        return i64::MIN;
    } else if !game.standing(Side::Enemies).is_empty() {
        return (i64::MIN / 2).saturating_sub(hp(Side::Enemies));
    }
    let supplies = game.party_slots().filter_map(|slot| {
        let ability = game
            .world
            .ability(&slot.name)
            .filter(|ability| !ability.depletion().is_zero())?;
        ability
            .tokens()
            .amount(Token::Heal)
            .saturating_add(ability.tokens().amount(Token::Damage))
            .times_rounding_down(slot.amount)
    });
    supplies.map(size).fold(
        hp(Side::Party) + size(game.purse()) - turns as i64,
        i64::saturating_add,
    )
}

impl Pilot {
    pub(super) fn take_battle_turn(&mut self, course: &Course) -> Result<(), Setback> {
        let game = &self.game;
        let study = &*self.study;
        let stuck = || Setback::new("the party could do nothing in a battle");
        let (user, menu) = game.acting().zip(game.menu()).ok_or_else(stuck)?;
        if self.gives_up && game.state.story.fighting_rule().is_some() {
            let flee = menu.rows.iter().position(|row| row.id == RowId::Flee);
            return self.choose(&menu, flee.ok_or_else(stuck)?);
        }
        let best_in = |game: &Game| {
            let options = options(game, study, user).into_iter().rev();
            options.max_by_key(|option| outcome(game, study, user, option))
        };
        let usual = habit(game, study, user);
        let best = if course.turns > MOST_THOUGHT {
            usual
        } else if self.looks_ahead {
            best_in(game)
        } else {
            // It imagines the battle with other dice, and leaves its habit only where that would lose.
            let mut imagined = game.clone();
            imagined.state.seed = !game.state.seed.wrapping_add(course.turns as u64);
            usual
                .filter(|usual| outcome(&imagined, study, user, usual) > LOST)
                .or_else(|| best_in(&imagined))
        };
        let (chosen, target) = best.ok_or_else(stuck)?;
        self.choose(
            &menu,
            menu.rows
                .iter()
                .position(|row| row.item == chosen)
                .ok_or_else(stuck)?,
        )?;
        match self
            .game
            .menu()
            .filter(|menu| matches!(menu.screen, Screen::Targets { .. }))
        {
            Some(menu) => self.choose(
                &menu,
                menu.rows
                    .iter()
                    .position(|row| row.actor == Some(target))
                    .ok_or_else(stuck)?,
            ),
            None => Ok(()),
        }
    }

    pub(in crate::solve) fn recover(&mut self) -> Result<(), Setback> {
        for _ in 0..LONGEST_TRIAL {
            let (game, study) = (&self.game, &*self.study);
            if game.mode() != Mode::World {
                break;
            }
            let is_due = |(_, (chosen, target)): &(ActorId, (Move, ActorId))| {
                let (heals, lacks) = (healing(game, chosen), missing(game, *target));
                heals > 0
                    && (lacks >= heals || lacks > size(game.actor(*target).hp))
                    && game.use_event(*target, chosen).is_none()
            };
            let cures = game.party().iter().flat_map(|user| {
                options(game, study, *user)
                    .into_iter()
                    .map(move |option| (*user, option))
            });
            match (
                better_equipment(game, study),
                cures
                    .filter(is_due)
                    .min_by_key(|(_, (chosen, _))| healing(game, chosen)),
            ) {
                (Some((holder, item, wearer)), _) if holder == wearer => {
                    self.item_action(holder, &item, USE, None)?
                }
                (Some((holder, item, wearer)), _) => {
                    self.item_action(holder, &item, GIVE, Some(wearer))?
                }
                (None, Some((user, (Some(item), target)))) => {
                    self.item_action(user, &item, USE, Some(target))?
                }
                _ => break,
            }
        }
        Ok(())
    }
}

/// How much a piece of equipment is worth in a fight.
pub(super) fn rating(ability: &Ability) -> i64 {
    let of = |token| size(ability.tokens().amount(token));
    4 * of(Token::Attack) + 4 * of(Token::Defense) + of(Token::Speed)
}

/// Who holds something that is better than what a member wears in its place, what it is, and that member.
fn better_equipment(game: &Game, study: &Study) -> Option<(ActorId, std::sync::Arc<str>, ActorId)> {
    let carried = |member: ActorId, is_equipped: bool| {
        let slots = game
            .actor(member)
            .inventory
            .iter()
            .filter(move |slot| slot.is_equipped == is_equipped);
        slots
            .filter_map(|slot| game.world.ability(&slot.name))
            .filter(|ability| ability.kind() == AbilityKind::Equipment && is_spare(study, ability))
    };
    for holder in game.party() {
        for ability in carried(*holder, false) {
            let gains = |member: &&ActorId| {
                let worn = carried(**member, true).filter(|worn| slot_of(worn) == slot_of(ability));
                let has_room = *member == holder
                    || game.actor(**member).inventory.len()
                        < dungeon_content::limits::INVENTORY_SLOTS;
                has_room && rating(ability) > worn.map(rating).max().unwrap_or(0)
            };
            if let Some(wearer) = [holder].into_iter().chain(game.party()).find(gains) {
                return Some((*holder, ability.name().into(), *wearer));
            }
        }
    }
    None
}
