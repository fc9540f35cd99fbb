//! What the pilot buys to win a fight: better equipment first, and then a few things that heal.

use dungeon_content::{Ability, AbilityKind, Amount, Token, limits};

use super::Pilot;
use super::fight::{rating, size};
use crate::growth::slot_of;
use crate::solve::route::Setback;
use crate::{Detail, Game, Menu, Row, RowId};

/// How many of one thing that heals are worth carrying.
const ENOUGH: Amount = Amount::whole(3);

/// What buying it is worth, with equipment before all else.
fn worth(game: &Game, item: &Ability) -> Option<(bool, i64)> {
    if item.kind() != AbilityKind::Equipment {
        let heals = item.tokens().amount(Token::Heal);
        let is_wanted = !heals.is_zero() && game.amount_held(game.party(), item.name()) < ENOUGH;
        return is_wanted.then_some((false, size(heals)));
    }
    let carried = game
        .party_slots()
        .filter_map(|slot| Some((game.world.ability(&slot.name)?, slot.amount)));
    let as_good = carried.filter(|(own, _)| {
        own.kind() == AbilityKind::Equipment
            && slot_of(own) == slot_of(item)
            && rating(own) >= rating(item)
    });
    let count: u64 = as_good.map(|(_, amount)| amount.shown()).sum();
    (rating(item) > 0 && count < game.party().len() as u64).then_some((true, rating(item)))
}

impl Pilot {
    /// Makes one choice in the panel of a shop or a chest.
    pub(super) fn shop(&mut self, menu: &Menu) -> Result<(), Setback> {
        let game = &self.game;
        let has_room = game.party_slots().count() < game.party().len() * limits::INVENTORY_SLOTS;
        let wanted = |(index, row): (usize, &Row)| {
            let price = row.details.iter().find_map(|detail| match detail {
                Detail::Price(price) => Some(*price),
                _ => None,
            });
            let item = game.world.ability(row.item.as_ref()?)?;
            let can_pay =
                price.is_none_or(|price| price <= game.purse() && !self.study.rules_read_ess);
            let worth = worth(game, item).filter(|_| row.column == 0 && can_pay && has_room);
            Some((worth?, index))
        };
        let take_all = menu.rows.iter().position(|row| row.id == RowId::TakeAll);
        let best = menu.rows.iter().enumerate().filter_map(wanted).max();
        let before = (
            game.purse(),
            game.party_slots().cloned().collect::<Vec<_>>(),
        );
        if let Some(row) = take_all.or(best.map(|(_, index)| index)) {
            self.choose(menu, row)?;
        }
        let is_same = before.0 == self.game.purse() && self.game.party_slots().eq(&before.1);
        if is_same && self.game.mode() == crate::Mode::Shop {
            self.say("press cancel")?;
        }
        Ok(())
    }
}
