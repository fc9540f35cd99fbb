//! The inputs that could make a difference in a state.

use std::sync::Arc;

use dungeon_content::Direction;

use super::Exhaustive;
use super::player::Move;
use crate::{Action, ActorId, Game, Menu, RowId, Screen};

/// Whether using it runs a rule, or is a field ability that may have no key of its own.
fn is_sensible_use(game: &Game, member: ActorId, item: &Arc<str>) -> bool {
    let is_field_ability = game
        .world
        .ability(item)
        .is_some_and(|ability| game.is_field_ability(ability));
    game.use_event(member, &Some(item.clone())).is_some()
        || is_field_ability && game.field_abilities().count() > 2
}

impl Exhaustive {
    /// Each has whether it throws something away.
    pub(super) fn moves(&self, game: &Game) -> Vec<(Move, bool)> {
        if let Some(menu) = game.menu() {
            return self.choices(game, &menu);
        } else if game.puzzle().is_some() {
            return vec![(Move::SolvePuzzle, false), (Move::GiveUp, false)];
        }
        let mut moves = vec![Move::Wait];
        // A press during a step only waits for its end.
        if game
            .actor(game.leader())
            .motion
            .is_none_or(|motion| !motion.is_step)
        {
            let here = game.area(game.leader());
            moves.extend(
                Direction::ALL
                    .map(Action::Move)
                    .into_iter()
                    .chain([Action::Confirm])
                    .map(Move::Tap),
            );
            if !game.actors_in(here).is_empty() || !game.tiles_in(here).is_empty() {
                moves.push(Move::Click(here.origin));
            }
            let sides = Direction::ALL.into_iter().filter(|way| {
                !game
                    .over_blockers(game.ahead(game.leader(), *way))
                    .is_empty()
            });
            moves.extend(sides.map(|way| Move::Click(here.origin.step(way))));
        }
        moves.extend(
            game.field_abilities()
                .zip([Action::Field1, Action::Field2])
                .map(|(_, action)| Move::Press(action)),
        );
        let mut moves: Vec<_> = moves.into_iter().map(|input| (input, false)).collect();
        if game
            .party_slots()
            .any(|slot| self.is_worth_handling(game, &slot.name))
        {
            let has_a_use = |member: &ActorId| {
                game.actor(*member)
                    .inventory
                    .iter()
                    .any(|slot| is_sensible_use(game, *member, &slot.name))
            };
            moves.push((
                Move::Press(Action::Party),
                !game.party().iter().any(has_a_use),
            ));
        }
        moves
    }

    /// Whatever is done with any other thing changes nothing that a win depends on.
    fn is_worth_handling(&self, game: &Game, item: &str) -> bool {
        let is_field_ability = game
            .world
            .ability(item)
            .is_some_and(|ability| game.is_field_ability(ability));
        self.study.is_item(item)
            || self.study.can_fill_bags
            || game.has_effect(item)
            || is_field_ability
            || game.state.actors.iter().any(|actor| actor.role.is_pushable)
    }

    fn choices(&self, game: &Game, menu: &Menu) -> Vec<(Move, bool)> {
        let mut moves = Vec::new();
        for (index, row) in menu
            .rows
            .iter()
            .enumerate()
            .filter(|(_, row)| row.why_not.is_none())
        {
            let is_idle = menu.screen == Screen::Party
                && row
                    .item
                    .as_ref()
                    .is_some_and(|item| !self.is_worth_handling(game, item));
            let is_wasteful = match (&menu.screen, &row.id) {
                (Screen::Item(holder, slot), RowId::Use) => {
                    !is_sensible_use(game, *holder, &game.actor(*holder).inventory[*slot].name)
                }
                (Screen::Item(..), RowId::Drop | RowId::Give) => true,
                (Screen::Shop(_), _) => row.column == 1,
                (Screen::Actions, RowId::Item(_)) => true,
                _ => false,
            };
            if !is_idle {
                moves.push((Move::Choose(index), is_wasteful));
            }
        }
        if menu.screen == Screen::Party {
            moves.push((Move::Press(Action::Cancel), false));
        }
        moves
    }
}
