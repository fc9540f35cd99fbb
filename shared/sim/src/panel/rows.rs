//! The rows of each panel and card.

use dungeon_content::{AbilityKind, Amount};

use super::{Choice, Row, Screen, Setting};
use crate::battle::{Aim, Move};
use crate::{ActorId, Game, Slot};

impl Row {
    fn new(label: &str, choice: Choice) -> Self {
        Self {
            label: label.to_owned(),
            detail: String::new(),
            item: None,
            actor: None,
            setting: None,
            column: 0,
            refusal: None,
            choice,
        }
    }

    /// With its count as players see it: rounded up.
    fn of_slot(slot: &Slot, choice: Choice) -> Self {
        let count = Some(slot.amount.shown())
            .filter(|count| *count > 1)
            .map(|count| format!("×{count}"));
        let detail = slot
            .is_equipped
            .then(|| "equipped".to_owned())
            .or(count)
            .unwrap_or_default();
        Self {
            detail,
            item: Some(slot.name.clone()),
            ..Self::new(&slot.name, choice)
        }
    }

    fn priced(self, ess: Amount) -> Self {
        if ess.is_zero() {
            self
        } else {
            Self {
                detail: format!("{}  ·  {ess} Ess", self.detail)
                    .trim_start_matches([' ', '·'])
                    .to_owned(),
                ..self
            }
        }
    }

    fn unless(self, refusal: Option<String>) -> Self {
        Self { refusal, ..self }
    }
}

impl Game {
    pub(super) fn rows(&self, screen: &Screen) -> Vec<Row> {
        let open = |label, screen| Row::new(label, Choice::Open(screen));
        let back = |label| Row::new(label, Choice::Back);
        let resume = Row::new("Continue", Choice::Continue).unless(
            self.last_save
                .is_none()
                .then(|| "There is no save yet".to_owned()),
        );
        let to_title = Row::new("Back to the title", Choice::ToTitle);
        match screen {
            Screen::Title => {
                let mut rows = vec![
                    resume,
                    Row::new("New game", Choice::NewGame),
                    open("How to play", Screen::Help),
                    open("Settings", Screen::Settings),
                ];
                if self.can_quit {
                    rows.push(Row::new("Quit", Choice::Quit));
                }
                rows
            }
            Screen::Help => vec![back("Back")],
            Screen::Settings => Setting::ALL
                .map(|(setting, label)| Row {
                    setting: Some(setting),
                    ..Row::new(label, Choice::Adjust(setting))
                })
                .into_iter()
                .chain([back("Back")])
                .collect(),
            Screen::Pause => vec![
                back("Resume"),
                Row::new("Save", Choice::Save).unless(
                    match (&self.state.battle, self.state.story.mode()) {
                        (Some(_), _) => Some("There is no saving in a battle".to_owned()),
                        (_, Some(_)) => {
                            Some("There is no saving in the middle of a scene".to_owned())
                        }
                        _ => None,
                    },
                ),
                open("How to play", Screen::Help),
                open("Settings", Screen::Settings),
                to_title,
            ],
            Screen::Won => vec![Row::new("Play again", Choice::NewGame), to_title],
            Screen::Lost => vec![resume, Row::new("Start again", Choice::NewGame), to_title],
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
                .chain([back("Back")])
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
                    .chain([back("Back")])
                    .collect()
            }
            Screen::Question => self
                .answers()
                .iter()
                .enumerate()
                .map(|(index, (text, _))| Row::new(text, Choice::Answer(index)))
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
                    .chain([back("Back")])
                    .collect()
            }
        }
    }

    fn actor_row(&self, actor: ActorId, choice: Choice) -> Row {
        let stats = self.stats(actor);
        Row {
            detail: format!("{}/{}", stats.hp.shown(), stats.full_hp.shown()),
            actor: Some(actor),
            ..Row::new(&self.name(actor), choice)
        }
    }

    fn member_rows(&self, member: ActorId) -> Vec<Row> {
        let slots = self
            .actor(member)
            .inventory
            .iter()
            .enumerate()
            .map(|(index, slot)| Row::of_slot(slot, Choice::Open(Screen::Item(member, index))));
        slots
            .chain([Row::new("Sort", Choice::Sort(member))])
            .collect()
    }

    fn use_refusal(&self, user: ActorId, chosen: &Move) -> Option<String> {
        if self.use_cue(user, chosen).is_some() {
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
            "Use"
        } else if slot.is_equipped {
            "Unequip"
        } else {
            "Equip"
        };
        let kept =
            (!self.is_tradable(&slot.name)).then(|| format!("{} cannot be parted with", slot.name));
        let alone = (self.party().len() < 2).then(|| "There is nobody to give it to".to_owned());
        vec![
            Row::new(verb, Choice::Aim(holder, chosen.clone()))
                .unless(self.use_refusal(holder, &chosen)),
            Row::new("Give", Choice::Open(Screen::Recipients(holder, index)))
                .unless(kept.clone().or(alone)),
            Row::new("Drop", Choice::Drop(holder, index)).unless(kept),
        ]
    }

    fn action_rows(&self, actor: ActorId) -> Vec<Row> {
        let row = |slot: &Slot| {
            let chosen = Some(slot.name.clone());
            let cost = self
                .world
                .ability(&slot.name)
                .map(|ability| ability.amount_stat("cost"));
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
        std::iter::once(Row::new("Attack", Choice::Aim(actor, None)))
            .chain(usable)
            .chain([Row::new("Flee", Choice::Flee)])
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
            .then(|| Row::new("Take all", Choice::TakeAll(shop)));
        let ours = self
            .party()
            .iter()
            .filter(|_| role.trades)
            .flat_map(|member| offers(*member, 1));
        offers(shop, 0)
            .chain(take_all)
            .chain([Row::new("Close", Choice::Back)])
            .chain(ours)
            .collect()
    }
}

impl Setting {
    const ALL: [(Self, &str); 7] = [
        (Self::Music, "Music"),
        (Self::Ambient, "Ambient"),
        (Self::Effects, "Effects"),
        (Self::Voice, "Voices"),
        (Self::ReducedMotion, "Reduced motion"),
        (Self::FullScreen, "Full screen"),
        (Self::ButtonLabels, "Button labels"),
    ];
}
