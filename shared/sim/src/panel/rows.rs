//! The rows of each panel and card.
#![warn(clippy::wildcard_enum_match_arm)]

use dungeon_content::property::game;
use dungeon_content::{AbilityKind, Amount, Token};
use strum::VariantArray;

use super::{Card, Choice, Row, Screen, Setting};
use crate::battle::{Aim, Move};
use crate::{ActorId, Detail, Game, Quest, Refusal, RowId, SaveSlot, Slot};

impl Row {
    fn new(id: RowId, choice: Choice) -> Self {
        Self {
            label: id.to_string(),
            detail: String::new(),
            item: None,
            actor: None,
            setting: None,
            column: 0,
            refusal: None,
            id,
            details: Vec::new(),
            why_not: None,
            choice,
        }
    }

    /// It shows the count as players see it, which is rounded up.
    fn of_slot(slot: &Slot, choice: Choice) -> Self {
        let row = Self {
            item: Some(slot.name.clone()),
            ..Self::new(RowId::Item(slot.name.clone()), choice)
        };
        if slot.is_equipped {
            row.with(Detail::Equipped)
        } else if slot.amount.shown() > 1 {
            row.with(Detail::Count(slot.amount.shown()))
        } else {
            row
        }
    }

    fn with(mut self, detail: Detail) -> Self {
        self.details.push(detail);
        Self {
            detail: Detail::joined(&self.details, &Default::default()),
            ..self
        }
    }

    fn priced(self, ess: Amount) -> Self {
        if ess.is_zero() {
            self
        } else {
            self.with(Detail::Price(ess))
        }
    }

    fn unless(self, why_not: Option<Refusal>) -> Self {
        Self {
            refusal: why_not.as_ref().map(Refusal::to_string),
            why_not,
            ..self
        }
    }
}

impl Game {
    pub(super) fn rows(&self, screen: &Screen) -> Vec<Row> {
        let open = |id, screen| Row::new(id, Choice::Open(screen));
        let back = |id| Row::new(id, Choice::Back);
        let resume = Row::new(RowId::Continue, Choice::Load(None))
            .unless(self.last_save().is_none().then_some(Refusal::NoSave));
        let to_title = Row::new(RowId::ToTitle, Choice::ToTitle);
        let card = |id, card| Row::new(id, Choice::OpenCard(card));
        let load = |least| {
            (self.has_several_saves() && self.full_slots().len() >= least)
                .then(|| card(RowId::Load, Card::Load))
        };
        let credits = || {
            let text = self.content().settings().get(&game::CREDITS);
            (!text.trim().is_empty()).then(|| card(RowId::Credits, Card::Credits))
        };
        match screen {
            Screen::Title => {
                let mut rows = vec![resume];
                rows.extend(load(2));
                rows.extend([
                    Row::new(RowId::NewGame, Choice::NewGame),
                    open(RowId::Help, Screen::Help),
                    open(RowId::Settings, Screen::Settings),
                ]);
                rows.extend(credits());
                if self.can_quit {
                    rows.push(Row::new(RowId::Quit, Choice::Quit));
                }
                rows
            }
            Screen::Help => vec![back(RowId::Back)],
            Screen::Settings => Setting::VARIANTS
                .iter()
                .map(|&setting| Row {
                    setting: Some(setting),
                    ..Row::new(RowId::Setting(setting), Choice::Adjust(setting))
                })
                .chain([back(RowId::Back)])
                .collect(),
            Screen::Pause => {
                let why_not = match (&self.state.battle, self.state.story.mode()) {
                    (Some(_), _) => Some(Refusal::NoSavingInBattle),
                    (_, Some(_)) => Some(Refusal::NoSavingInScene),
                    _ => None,
                };
                let save = Row::new(RowId::Save, Choice::Save(None));
                let mut rows = vec![back(RowId::Resume)];
                if self.puzzle().is_some() {
                    rows.push(Row::new(RowId::GiveUp, Choice::GiveUp));
                }
                rows.push(save.unless(why_not.clone()));
                if self.has_several_saves() && self.numbered_slots().count() > 1 {
                    rows.push(card(RowId::SaveAs, Card::SaveAs).unless(why_not));
                }
                rows.extend(load(1));
                if self.has_journal() {
                    rows.push(card(RowId::Journal, Card::Journal));
                }
                rows.extend([
                    open(RowId::Help, Screen::Help),
                    open(RowId::Settings, Screen::Settings),
                    to_title,
                ]);
                rows
            }
            Screen::Won => {
                let mut rows = vec![Row::new(RowId::PlayAgain, Choice::NewGame), to_title];
                rows.extend(credits());
                rows
            }
            Screen::Lost => {
                let mut rows = vec![resume];
                rows.extend(load(2));
                rows.extend([Row::new(RowId::StartAgain, Choice::NewGame), to_title]);
                rows
            }
            Screen::Party => self
                .party()
                .iter()
                .enumerate()
                .flat_map(|(column, member)| {
                    self.member_rows(*member)
                        .into_iter()
                        .map(move |row| Row { column, ..row })
                })
                .collect(),
            Screen::Item(holder, slot) => self
                .item_rows(*holder, *slot)
                .into_iter()
                .chain([back(RowId::Back)])
                .collect(),
            Screen::Recipients(from, slot) => {
                let others = self.party().iter().filter(|member| *member != from);
                others
                    .map(|to| {
                        self.actor_row(
                            *to,
                            Choice::Give {
                                from: *from,
                                slot: *slot,
                                to: *to,
                            },
                        )
                    })
                    .chain([back(RowId::Back)])
                    .collect()
            }
            Screen::Question => self
                .answers()
                .iter()
                .enumerate()
                .map(|(index, (text, _))| {
                    Row::new(RowId::Answer(text.clone()), Choice::Answer(index))
                })
                .collect(),
            Screen::Shop(shop) => self.shop_rows(*shop),
            Screen::Actions => self
                .acting()
                .map(|actor| self.action_rows(actor))
                .unwrap_or_default(),
            Screen::Targets { user, item, .. } => {
                let row = |target| {
                    self.actor_row(target, Choice::Perform(*user, item.clone(), target))
                        .unless(self.why_not(*user, item, Some(target)))
                };
                self.targets(*user, item)
                    .into_iter()
                    .map(row)
                    .chain([back(RowId::Back)])
                    .collect()
            }
        }
    }

    /// Where the cursor starts, so that one press loses nothing.
    pub(super) fn first_row_of(&self, card: Card) -> usize {
        let is_wanted = |row: &Row| match card {
            Card::Load => row.details.contains(&Detail::Latest),
            Card::SaveAs => row.details.contains(&Detail::Empty),
            Card::Replace(_) => row.id == RowId::Back,
            Card::Journal | Card::Credits => true,
        };
        self.card_rows(card).iter().position(is_wanted).unwrap_or(0)
    }

    pub(super) fn card_rows(&self, card: Card) -> Vec<Row> {
        let slot_row = |slot: SaveSlot, choice| {
            let save = self.save_in(slot).map(|save| self.describe_save(save));
            let detail = save.map_or(Detail::Empty, |(place, ticks)| Detail::Saved(place, ticks));
            Row::new(RowId::Slot(slot), choice).with(detail)
        };
        let mut rows: Vec<_> = match card {
            Card::Load => self
                .full_slots()
                .map(|slot| match slot_row(slot, Choice::Load(Some(slot))) {
                    row if self.last_save().is_some_and(|last| last.slot() == slot) => {
                        row.with(Detail::Latest)
                    }
                    row => row,
                })
                .collect(),
            Card::SaveAs => self
                .numbered_slots()
                .map(|slot| match self.save_in(slot) {
                    Some(_) => slot_row(slot, Choice::OpenCard(Card::Replace(slot))),
                    None => slot_row(slot, Choice::Save(Some(slot))),
                })
                .collect(),
            Card::Replace(slot) => vec![slot_row(slot, Choice::Save(Some(slot)))],
            Card::Credits => Vec::new(),
            Card::Journal => {
                let quest =
                    |quest: &Quest| Row::new(RowId::Quest(quest.name.clone()), Choice::Back);
                let (done, open): (Vec<_>, Vec<_>) =
                    self.quests().iter().partition(|own| own.is_done);
                let done = done.into_iter().map(|own| quest(own).with(Detail::Done));
                open.into_iter().map(quest).chain(done).collect()
            }
        };
        rows.push(Row::new(RowId::Back, Choice::Back));
        rows
    }

    fn actor_row(&self, actor: ActorId, choice: Choice) -> Row {
        let stats = self.stats(actor);
        let row = Row {
            actor: Some(actor),
            ..Row::new(RowId::Actor(self.shown_name(actor)), choice)
        };
        row.with(Detail::HitPoints {
            now: stats.hp.shown(),
            full: stats.full_hp.shown(),
        })
    }

    fn member_rows(&self, member: ActorId) -> Vec<Row> {
        let slots = self
            .actor(member)
            .inventory
            .iter()
            .enumerate()
            .map(|(index, slot)| {
                self.with_mp(Row::of_slot(
                    slot,
                    Choice::Open(Screen::Item(member, index)),
                ))
            });
        slots
            .chain([Row::new(RowId::Sort, Choice::Sort(member))])
            .collect()
    }

    fn with_mp(&self, row: Row) -> Row {
        let ability = row.item.as_ref().and_then(|item| self.world.ability(item));
        match ability.map(|ability| ability.tokens().amount(Token::Mp)) {
            Some(mp) if !mp.is_zero() => row.with(Detail::Mp(mp)),
            _ => row,
        }
    }

    fn use_refusal(&self, user: ActorId, chosen: &Move) -> Option<Refusal> {
        if self.use_event(user, chosen).is_some() {
            return None;
        }
        self.why_not(
            user,
            chosen,
            (self.aim(chosen) == Aim::User).then_some(user),
        )
    }

    fn item_rows(&self, holder: ActorId, index: usize) -> Vec<Row> {
        let Some(slot) = self.actor(holder).inventory.get(index) else {
            return Vec::new();
        };
        let chosen = Some(slot.name.clone());
        let is_equipment = self
            .world
            .ability(&slot.name)
            .is_some_and(|ability| ability.kind() == AbilityKind::Equipment);
        let verb = if !is_equipment {
            RowId::Use
        } else if slot.is_equipped {
            RowId::Unequip
        } else {
            RowId::Equip
        };
        let kept = |may_go: bool| (!may_go).then(|| Refusal::CannotPartWith(slot.name.to_string()));
        let alone = (self.party().len() < 2).then_some(Refusal::NobodyToGiveTo);
        vec![
            Row::new(verb, Choice::Aim(holder, chosen.clone()))
                .unless(self.use_refusal(holder, &chosen)),
            Row::new(RowId::Give, Choice::Open(Screen::Recipients(holder, index)))
                .unless(kept(self.is_tradable(&slot.name)).or(alone)),
            Row::new(RowId::Drop, Choice::Drop(holder, index))
                .unless(kept(self.can_part_with(&slot.name))),
        ]
    }

    fn action_rows(&self, actor: ActorId) -> Vec<Row> {
        let row = |slot: &Slot| {
            let chosen = Some(slot.name.clone());
            let ability = self.world.ability(&slot.name);
            let cost = ability.map(|ability| ability.tokens().amount(Token::Cost));
            self.with_mp(Row::of_slot(slot, Choice::Aim(actor, chosen.clone())))
                .priced(cost.unwrap_or_default())
                .unless(self.use_refusal(actor, &chosen))
        };
        let usable = self
            .actor(actor)
            .inventory
            .iter()
            .filter(|slot| self.has_effect(&slot.name) && !slot.is_equipped)
            .map(row);
        std::iter::once(Row::new(RowId::Attack, Choice::Aim(actor, None)))
            .chain(usable)
            .chain([Row::new(RowId::Flee, Choice::Flee)])
            .collect()
    }

    /// Its things on the left, and where things go both ways the party's on the right.
    fn shop_rows(&self, shop: ActorId) -> Vec<Row> {
        let role = self.role(shop);
        let offers = |holder: ActorId, column| {
            let slots = self
                .actor(holder)
                .inventory
                .iter()
                .enumerate()
                .filter(move |(_, slot)| holder == shop || self.can_part_with(&slot.name));
            slots.map(move |(index, slot)| {
                let deal = self.deal(shop, holder, index);
                Row {
                    column,
                    ..Row::of_slot(slot, Choice::Trade(deal.clone())).priced(deal.price)
                }
            })
        };
        let take_all = (role.is_free && !self.actor(shop).inventory.is_empty())
            .then(|| Row::new(RowId::TakeAll, Choice::TakeAll(shop)));
        let ours = self
            .party()
            .iter()
            .filter(|_| role.trades)
            .flat_map(|member| offers(*member, 1));
        offers(shop, 0)
            .chain(take_all)
            .chain([Row::new(RowId::Close, Choice::Back)])
            .chain(ours)
            .collect()
    }
}
