//! What choosing a row does.
#![warn(clippy::wildcard_enum_match_arm)]

use dungeon_content::fold;

use super::{Choice, Row, Screen};
use crate::battle::Aim;
use crate::{ActorId, Event, Game, Refusal};

impl Game {
    pub(crate) fn choose(&mut self, row: &Row) {
        let done = match &row.why_not {
            Some(refusal) => Err(refusal.clone()),
            None => self.carry_out(row.choice.clone()),
        };
        // First, so that the sound of the choice comes before that of what it did.
        match done {
            Ok(()) => self.events.insert(0, Event::Chose),
            Err(refusal) => self.events.insert(0, Event::Refusal(refusal)),
        }
    }

    fn carry_out(&mut self, choice: Choice) -> Result<(), Refusal> {
        match choice {
            Choice::Open(screen) => self.open_page(screen),
            Choice::Back => self.go_back(),
            Choice::NewGame => {
                self.restart();
                self.begin();
            }
            Choice::Answer(index) => self.answer(index),
            Choice::OpenCard(card) => self.open_card(card),
            Choice::Load(slot) => self.load_slot(slot),
            Choice::Save(Some(slot)) => self.save_by_hand(slot),
            Choice::Save(None) => self.save_in_own_slot(),
            Choice::ToTitle => self.back_to_title(),
            Choice::Quit => self.events.push(Event::Quit),
            Choice::Adjust(setting) => self.events.push(Event::Adjusted(setting, 0)),
            Choice::Aim(user, item) if let Some(event) = self.use_event(user, &item) => {
                self.state.pages.clear();
                self.queue_event(event);
            }
            Choice::Aim(user, Some(item))
                if self
                    .world
                    .ability(&item)
                    .is_some_and(|ability| self.is_field_ability(ability)) =>
            {
                self.state.pages.clear();
                self.use_field_ability(user, &item);
            }
            Choice::Aim(user, item) => match (self.aim(&item), self.targets(user, &item).first()) {
                (Aim::User | Aim::AllEnemies, Some(target)) => {
                    return self.carry_out(Choice::Perform(user, item, *target));
                }
                _ => self.open_page(Screen::Targets {
                    user,
                    item,
                    is_in_battle: self.state.battle.is_some(),
                }),
            },
            Choice::Perform(user, item, target) => {
                self.perform(user, &item, target);
                self.state.pages.truncate(1);
            }
            Choice::GiveUp => self.give_up_puzzle(),
            Choice::Flee => self.try_to_flee(),
            Choice::Give { from, slot, to } => self.hand_over(from, slot, to)?,
            Choice::Drop(from, slot) => {
                let bag = self.bag_underfoot();
                self.hand_over(from, slot, bag)?;
            }
            Choice::Sort(member) => {
                let world = self.world.clone();
                self.actor_mut(member).inventory.sort_by_cached_key(|slot| {
                    (
                        world
                            .ability(&slot.name)
                            .map(|ability| ability.kind().name()),
                        fold(&slot.name).into_owned(),
                    )
                });
            }
            Choice::Trade(deal) => {
                let before = self.menu();
                self.trade(&deal)?;
                // The rows above it may have changed, and the cursor stays in its column.
                if let Some((before, after)) = before.zip(self.menu()) {
                    let column = before.rows[before.cursor].column;
                    let place = before
                        .column(column)
                        .iter()
                        .position(|row| *row == before.cursor)
                        .unwrap_or(0);
                    let rows = after.column(column);
                    if let Some(page) = self.state.pages.last_mut() {
                        page.cursor = rows.get(place).or(rows.last()).copied().unwrap_or(0);
                    }
                }
            }
            Choice::TakeAll(container) => {
                self.take_all(container)?;
                self.go_back();
            }
        }
        Ok(())
    }

    fn hand_over(&mut self, from: ActorId, slot: usize, to: ActorId) -> Result<(), Refusal> {
        let amount = self
            .actor(from)
            .inventory
            .get(slot)
            .map(|slot| slot.amount)
            .unwrap_or_default();
        self.transfer(from, slot, amount, &[to])?;
        self.state.pages.truncate(1);
        Ok(())
    }
}
