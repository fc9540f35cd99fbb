//! The rows of each panel and card.
#![warn(clippy::wildcard_enum_match_arm)]

use dungeon_content::{AbilityKind, Amount, Token};
use strum::VariantArray;

use super::{Choice, Row, Screen, Setting};
use crate::battle::{Aim, Move};
use crate::{ActorId, Detail, Game, Refusal, RowId, Slot};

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
        let parts: Vec<_> = self.details.iter().map(Detail::to_string).collect();
        Self {
            detail: parts.join("  ·  "),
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
        let resume = Row::new(RowId::Continue, Choice::Continue)
            .unless(self.last_save.is_none().then_some(Refusal::NoSave));
        let to_title = Row::new(RowId::ToTitle, Choice::ToTitle);
        match screen {
            Screen::Title => {
                let mut rows = vec![
                    resume,
                    Row::new(RowId::NewGame, Choice::NewGame),
                    open(RowId::Help, Screen::Help),
                    open(RowId::Settings, Screen::Settings),
                ];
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
            Screen::Pause => vec![
                back(RowId::Resume),
                Row::new(RowId::Save, Choice::Save).unless(
                    match (&self.state.battle, self.state.story.mode()) {
                        (Some(_), _) => Some(Refusal::NoSavingInBattle),
                        (_, Some(_)) => Some(Refusal::NoSavingInScene),
                        _ => None,
                    },
                ),
                open(RowId::Help, Screen::Help),
                open(RowId::Settings, Screen::Settings),
                to_title,
            ],
            Screen::Won => vec![Row::new(RowId::PlayAgain, Choice::NewGame), to_title],
            Screen::Lost => vec![
                resume,
                Row::new(RowId::StartAgain, Choice::NewGame),
                to_title,
            ],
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

    fn actor_row(&self, actor: ActorId, choice: Choice) -> Row {
        let stats = self.stats(actor);
        let row = Row {
            actor: Some(actor),
            ..Row::new(RowId::Actor(self.name(actor)), choice)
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
            .map(|(index, slot)| Row::of_slot(slot, Choice::Open(Screen::Item(member, index))));
        slots
            .chain([Row::new(RowId::Sort, Choice::Sort(member))])
            .collect()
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
        let kept =
            (!self.is_tradable(&slot.name)).then(|| Refusal::CannotPartWith(slot.name.to_string()));
        let alone = (self.party().len() < 2).then_some(Refusal::NobodyToGiveTo);
        vec![
            Row::new(verb, Choice::Aim(holder, chosen.clone()))
                .unless(self.use_refusal(holder, &chosen)),
            Row::new(RowId::Give, Choice::Open(Screen::Recipients(holder, index)))
                .unless(kept.clone().or(alone)),
            Row::new(RowId::Drop, Choice::Drop(holder, index)).unless(kept),
        ]
    }

    fn action_rows(&self, actor: ActorId) -> Vec<Row> {
        let row = |slot: &Slot| {
            let chosen = Some(slot.name.clone());
            let cost = self
                .world
                .ability(&slot.name)
                .map(|ability| ability.tokens().amount(Token::Cost));
            Row::of_slot(slot, Choice::Aim(actor, chosen.clone()))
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
                .filter(move |(_, slot)| holder == shop || self.is_tradable(&slot.name));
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
