//! What players are told, as ids and values. The words are made here and nowhere else, and nothing reads them back.
#![warn(clippy::wildcard_enum_match_arm)]

use std::fmt::{self, Display};
use std::sync::Arc;

use dungeon_content::Amount;

use crate::{SaveSlot, Setting, clock};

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

impl Display for RowId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Continue => "Continue",
            Self::NewGame => "New game",
            Self::Help => "How to play",
            Self::Settings => "Settings",
            Self::Quit => "Quit",
            Self::Back => "Back",
            Self::Resume => "Resume",
            Self::Save => "Save",
            Self::ToTitle => "Back to the title",
            Self::PlayAgain => "Play again",
            Self::StartAgain => "Start again",
            Self::Sort => "Sort",
            Self::Use => "Use",
            Self::Equip => "Equip",
            Self::Unequip => "Unequip",
            Self::Give => "Give",
            Self::Drop => "Drop",
            Self::Attack => "Attack",
            Self::Flee => "Flee",
            Self::TakeAll => "Take all",
            Self::Close => "Close",
            Self::SaveAs => "Save as",
            Self::Load => "Load",
            Self::Journal => "Journal",
            Self::Quest(name) if name.is_empty() => "Objective",
            Self::Quest(name) => name,
            Self::Slot(SaveSlot::AUTOMATIC) => "Automatic",
            Self::Slot(slot) => return write!(f, "Save {}", slot.number()),
            Self::Setting(Setting::Music) => "Music",
            Self::Setting(Setting::Ambient) => "Ambient",
            Self::Setting(Setting::Effects) => "Effects",
            Self::Setting(Setting::Voice) => "Voices",
            Self::Setting(Setting::ReducedMotion) => "Reduced motion",
            Self::Setting(Setting::FullScreen) => "Full screen",
            Self::Setting(Setting::ButtonLabels) => "Button labels",
            Self::Item(name) => name,
            Self::Actor(text) | Self::Answer(text) => text,
        })
    }
}

impl Display for Detail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => write!(f, "×{count}"),
            Self::Mp(mp) => write!(f, "{mp} MP"),
            Self::Saved(place, ticks) => write!(f, "{place}  ·  {}", clock(*ticks)),
            Self::Empty => write!(f, "Empty"),
            Self::Latest => write!(f, "latest"),
            Self::Done => write!(f, "done"),
            Self::Equipped => write!(f, "equipped"),
            Self::Price(ess) => write!(f, "{ess} Ess"),
            Self::HitPoints { now, full } => write!(f, "{now}/{full}"),
        }
    }
}

impl Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSave => write!(f, "There is no save yet"),
            Self::NoSavingInBattle => write!(f, "There is no saving in a battle"),
            Self::NoSavingInScene => write!(f, "There is no saving in the middle of a scene"),
            Self::NobodyToGiveTo => write!(f, "There is nobody to give it to"),
            Self::CannotFlee => write!(f, "The way is barred!"),
            Self::Locked(actor) => write!(f, "{actor} is locked"),
            Self::Shut(actor) => write!(f, "{actor} is shut"),
            Self::Empty(actor) => write!(f, "{actor} is empty"),
            Self::TooFewMp {
                ability,
                cost,
                left,
            } => write!(f, "{ability} takes {cost} MP, and there is {left} MP"),
            Self::NoRoom(thing) => write!(f, "No room for {thing}"),
            Self::CannotPartWith(item) => write!(f, "{item} cannot be parted with"),
            Self::NotReady(ability) => write!(f, "{ability} is not ready"),
            Self::CannotBeUsed(item) => write!(f, "{item} cannot be used"),
            Self::ForBattles(ability) => write!(f, "{ability} is for battles"),
            Self::NotNeeded { target, item } => write!(f, "{target} does not need {item}"),
            Self::TooDearToUse {
                ability,
                cost,
                purse,
            } => write!(f, "{ability} costs {cost} Ess, and there is {purse} Ess"),
            Self::TooDearToBuy {
                item,
                price,
                buyer,
                purse,
            } => write!(f, "{item} costs {price} Ess, and {buyer} has {purse} Ess"),
            Self::PurseIsFull(actor) => write!(f, "{actor} cannot carry any more Ess"),
            Self::CannotPay { cost, purse } => {
                write!(f, "That costs {cost} Ess, and there is {purse} Ess")
            }
            Self::TooFew { item, amount } => write!(f, "That takes {} {item}", amount.shown()),
        }
    }
}

impl Ailment {
    /// What floats up from the fighter.
    pub fn word(self) -> &'static str {
        self.words()[0]
    }

    /// What follows the fighter's name.
    pub fn phrase(self) -> &'static str {
        self.words()[1]
    }

    fn words(self) -> [&'static str; 2] {
        match self {
            Self::Stunned => ["stunned", "is stunned"],
            Self::Poisoned => ["poisoned", "is poisoned"],
            Self::Cured => ["cured", "is cured"],
            Self::Immune => ["immune", "is immune"],
            Self::Weak => ["weak!", "is weak to that"],
            Self::Resisted => ["resists", "resists that"],
            Self::Missed => ["miss", "is missed"],
            Self::Idle => ["…", "does nothing"],
        }
    }
}
