//! What players are told, as ids and values. Their words are made here, in any language, and nothing reads them
//! back.
#![warn(clippy::wildcard_enum_match_arm)]

use std::fmt::{self, Display};
use std::sync::Arc;

use dungeon_content::Amount;
use dungeon_content::language::{Saying, Wording};

use crate::{Game, Row, SaveSlot, Setting, clock};

/// What a row of a panel or a card is. Scripts name a row by these words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RowId {
    Continue,
    NewGame,
    Help,
    Settings,
    Quit,
    Back,
    Resume,
    Save,
    ToTitle,
    PlayAgain,
    StartAgain,
    Sort,
    Use,
    Equip,
    Unequip,
    Give,
    Drop,
    Attack,
    Flee,
    TakeAll,
    Close,
    SaveAs,
    Load,
    Journal,
    Credits,
    GiveUp,
    /// Its name is empty for the objective that names no quest.
    Quest(String),
    Slot(SaveSlot),
    Setting(Setting),
    Item(Arc<str>),
    Actor(String),
    /// A choice of an Ask, with its text.
    Answer(String),
}

/// One part of what stands at the right of a row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Detail {
    Mp(Amount),
    /// Where a save was made, and after how many ticks of play.
    Saved(String, u64),
    Empty,
    Latest,
    Done,
    Count(u64),
    Equipped,
    Price(Amount),
    HitPoints {
        now: u64,
        full: u64,
    },
}

/// Why something that the player tried changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    NoSave,
    NoSavingInBattle,
    NoSavingInScene,
    NobodyToGiveTo,
    CannotFlee,
    Locked(String),
    Shut(String),
    Empty(String),
    TooFewMp {
        ability: String,
        cost: Amount,
        left: Amount,
    },
    /// It names an item, or a container of several.
    NoRoom(String),
    /// There was no room for this part of a harvest, so it lies at the party's feet.
    Spilled(String),
    CannotPartWith(String),
    NotReady(String),
    CannotBeUsed(String),
    ForBattles(String),
    NotNeeded {
        target: String,
        item: String,
    },
    TooDearToUse {
        ability: String,
        cost: Amount,
        purse: Amount,
    },
    TooDearToBuy {
        item: String,
        price: Amount,
        buyer: String,
        purse: Amount,
    },
    PurseIsFull(String),
    /// A rule's Pay could not be made.
    CannotPay {
        cost: Amount,
        purse: Amount,
    },
    /// A rule's Take could not be made.
    TooFew {
        item: String,
        amount: Amount,
    },
}

/// What has become of a fighter, beside its hit points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ailment {
    Stunned,
    Poisoned,
    Cured,
    Immune,
    Weak,
    Resisted,
    Missed,
    /// A rule has had it pass its turn.
    Idle,
}

impl RowId {
    pub fn words(&self, wording: &Wording) -> String {
        let saying = match self {
            Self::Continue => Saying::Continue,
            Self::NewGame => Saying::NewGame,
            Self::Help => Saying::Help,
            Self::Settings => Saying::Settings,
            Self::Quit => Saying::Quit,
            Self::Back => Saying::Back,
            Self::Resume => Saying::Resume,
            Self::Save => Saying::Save,
            Self::ToTitle => Saying::ToTitle,
            Self::PlayAgain => Saying::PlayAgain,
            Self::StartAgain => Saying::StartAgain,
            Self::Sort => Saying::Sort,
            Self::Use => Saying::Use,
            Self::Equip => Saying::Equip,
            Self::Unequip => Saying::Unequip,
            Self::Give => Saying::Give,
            Self::Drop => Saying::Drop,
            Self::Attack => Saying::Attack,
            Self::Flee => Saying::Flee,
            Self::TakeAll => Saying::TakeAll,
            Self::Close => Saying::Close,
            Self::SaveAs => Saying::SaveAs,
            Self::Load => Saying::Load,
            Self::Journal => Saying::Journal,
            Self::Credits => Saying::Credits,
            Self::GiveUp => Saying::GiveUp,
            Self::Quest(name) if name.is_empty() => Saying::Objective,
            Self::Slot(SaveSlot::AUTOMATIC) => Saying::Automatic,
            Self::Slot(slot) => return wording.say(Saying::SaveNumber, &[&slot.number()]),
            Self::Setting(Setting::Music) => Saying::Music,
            Self::Setting(Setting::Ambient) => Saying::Ambient,
            Self::Setting(Setting::Effects) => Saying::Effects,
            Self::Setting(Setting::Voice) => Saying::Voices,
            Self::Setting(Setting::ReducedMotion) => Saying::ReducedMotion,
            Self::Setting(Setting::FullScreen) => Saying::FullScreen,
            Self::Setting(Setting::ButtonLabels) => Saying::ButtonLabels,
            Self::Item(name) => return wording.text(name).to_owned(),
            Self::Quest(text) | Self::Actor(text) | Self::Answer(text) => {
                return wording.text(text).to_owned();
            }
        };
        wording.word(saying).to_owned()
    }
}

impl Game {
    #[doc(hidden)]
    pub fn label_of(&self, row: &Row, wording: &Wording) -> String {
        match (&row.id, row.actor) {
            // Format 1 puts a number after the name of one that was made in play.
            (RowId::Actor(label), Some(actor)) => {
                let name = self.display_name(actor);
                label.replacen(name, wording.text(name), 1)
            }
            (RowId::Answer(text) | RowId::Quest(text), _) if !text.is_empty() => {
                self.translate(text, wording)
            }
            (id, _) => id.words(wording),
        }
    }
}

impl Detail {
    pub fn words(&self, wording: &Wording) -> String {
        match self {
            Self::Count(count) => format!("×{count}"),
            Self::Mp(mp) => wording.say(Saying::MpCost, &[mp]),
            Self::Saved(place, ticks) => format!("{}  ·  {}", wording.text(place), clock(*ticks)),
            Self::Empty => wording.say(Saying::Empty, &[]),
            Self::Latest => wording.say(Saying::Latest, &[]),
            Self::Done => wording.say(Saying::Done, &[]),
            Self::Equipped => wording.say(Saying::Equipped, &[]),
            Self::Price(ess) => wording.say(Saying::Money, &[ess]),
            Self::HitPoints { now, full } => format!("{now}/{full}"),
        }
    }

    /// Several, as one text.
    pub fn joined<'a>(details: impl IntoIterator<Item = &'a Self>, wording: &Wording) -> String {
        let parts: Vec<_> = details.into_iter().map(|own| own.words(wording)).collect();
        parts.join("  ·  ")
    }
}

impl Refusal {
    pub fn words(&self, wording: &Wording) -> String {
        let say = |saying, values: &[&dyn Display]| wording.say(saying, values);
        match self {
            Self::NoSave => say(Saying::NoSave, &[]),
            Self::NoSavingInBattle => say(Saying::NoSavingInBattle, &[]),
            Self::NoSavingInScene => say(Saying::NoSavingInScene, &[]),
            Self::NobodyToGiveTo => say(Saying::NobodyToGiveTo, &[]),
            Self::CannotFlee => say(Saying::CannotFlee, &[]),
            Self::Locked(actor) => say(Saying::IsLocked, &[actor]),
            Self::Shut(actor) => say(Saying::IsShut, &[actor]),
            Self::Empty(actor) => say(Saying::IsEmpty, &[actor]),
            Self::TooFewMp {
                ability,
                cost,
                left,
            } => say(Saying::TooFewMp, &[ability, cost, left]),
            Self::NoRoom(thing) => say(Saying::NoRoom, &[thing]),
            Self::Spilled(thing) => say(Saying::Spilled, &[thing]),
            Self::CannotPartWith(item) => say(Saying::CannotPartWith, &[item]),
            Self::NotReady(ability) => say(Saying::NotReady, &[ability]),
            Self::CannotBeUsed(item) => say(Saying::CannotBeUsed, &[item]),
            Self::ForBattles(ability) => say(Saying::ForBattles, &[ability]),
            Self::NotNeeded { target, item } => say(Saying::NotNeeded, &[target, item]),
            Self::TooDearToUse {
                ability,
                cost,
                purse,
            } => say(Saying::TooDearToUse, &[ability, cost, purse]),
            Self::TooDearToBuy {
                item,
                price,
                buyer,
                purse,
            } => say(Saying::TooDearToBuy, &[item, price, buyer, purse]),
            Self::PurseIsFull(actor) => say(Saying::PurseIsFull, &[actor]),
            Self::CannotPay { cost, purse } => say(Saying::CannotPay, &[cost, purse]),
            Self::TooFew { item, amount } => say(Saying::TooFew, &[&amount.shown(), item]),
        }
    }
}

/// These give English with the usual terms, which is what scripts and designers' tools go by.
macro_rules! display_in_english {
    ($($type:ty),*) => {$(
        impl Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.words(&Wording::default()))
            }
        }
    )*};
}

display_in_english!(RowId, Detail, Refusal);

impl Ailment {
    /// What floats up from the fighter.
    pub fn word(self, wording: &Wording) -> &str {
        self.words().0.map_or("…", |saying| wording.word(saying))
    }

    /// What follows the fighter's name in a log.
    pub fn phrase(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (Option<Saying>, &'static str) {
        match self {
            Self::Stunned => (Some(Saying::Stunned), "is stunned"),
            Self::Poisoned => (Some(Saying::Poisoned), "is poisoned"),
            Self::Cured => (Some(Saying::Cured), "is cured"),
            Self::Immune => (Some(Saying::Immune), "is immune"),
            Self::Weak => (Some(Saying::Weak), "is weak to that"),
            Self::Resisted => (Some(Saying::Resists), "resists that"),
            Self::Missed => (Some(Saying::Miss), "is missed"),
            Self::Idle => (None, "does nothing"),
        }
    }
}
