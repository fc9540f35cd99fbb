//! The table of the tokens in an ability's `Battle Stats` that play reads.

use strum::{EnumCount, VariantArray};

use super::battle_stats;
use crate::{Amount, Format};

/// What a token's value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenValue {
    Amount,
    /// It is written with a 1.
    Switch,
    Name,
    Granter,
}

macro_rules! tokens {
    ($($token:ident, $key:literal, $value:ident, $phrase:literal, $help:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, VariantArray)]
        pub enum Token {
            $(#[doc = $help] $token,)*
        }

        impl Token {
            /// What stands before its colon.
            pub fn key(self) -> &'static str {
                [$($key,)*][self as usize]
            }

            pub fn value(self) -> TokenValue {
                [$(TokenValue::$value,)*][self as usize]
            }

            /// What players read of it, with `#` for its value. It is empty if they are not told.
            pub fn phrase(self) -> &'static str {
                [$($phrase,)*][self as usize]
            }

            pub fn help(self) -> &'static str {
                [$($help,)*][self as usize]
            }
        }
    };
}

tokens! {
    Damage, "damage", Amount, "+# damage", "Strikes a blow with this added to the user's Attack.";
    Heal, "heal", Amount, "+# HP", "Gives back this many hit points, up to the target's HP.";
    Cost, "cost", Amount, "", "The Ess that a use costs, from the party's purse or the enemy's own.";
    Range, "range", Amount, "", "How many cells a field ability reaches, 64 at most.";
    Stun, "stun", Amount, "stuns for #", "The target loses this many turns. On the map it stands still for this many times Stun Ticks.";
    Poison, "poison", Amount, "poisons for #", "The target takes Poison Damage at the start of this many turns.";
    Cure, "cure", Switch, "", "Ends stun, poison and every state.";
    Scare, "scare", Amount, "", "On the map, a Hostile actor that moves flees for this many ticks.";
    Light, "light", Switch, "", "On the map, opens a Lightable actor.";
    Attack, "attack", Amount, "+# Attack", "Equipment adds this to Attack while it is worn.";
    Defense, "defense", Amount, "+# Defense", "Equipment adds this to Defense while it is worn.";
    Speed, "speed", Amount, "+# Speed", "Equipment adds this to Speed while it is worn.";
    Slot, "slot", Name, "", "An actor wears one thing for each slot. All equipment without the token shares one.";
    Mp, "mp", Amount, "", "The MP that a use costs its user.";
    Restore, "restore", Amount, "+# MP", "Gives back this many MP, up to the target's own.";
    Element, "element", Name, "#", "Its damage is more to one who is Weak to this, and less to one who has it in Resist. On equipment, it is the element of the wearer's plain attack.";
    State, "state", Granter, "#", "The target receives this Granter as a state.";
    Turns, "turns", Amount, "for # turns", "How many of its turns the target has the state. Without it, the state lasts until it is cured.";
    Chance, "chance", Amount, "#% chance", "How often in a hundred its state, stun or poison takes hold. With none of those, how often it does anything.";
}

impl Token {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied()
    }

    /// The first format that has it.
    pub fn format(self) -> Format {
        if self as usize > Self::Slot as usize {
            Format::Two
        } else {
            Format::One
        }
    }

    pub fn named(key: &str) -> Option<Self> {
        Self::all().find(|token| token.key().eq_ignore_ascii_case(key))
    }
}

/// The tokens of one ability, as they were read from its cell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tokens([Option<(Box<str>, Amount)>; Token::COUNT]);

impl Tokens {
    /// Of two with one key, the first counts.
    pub(super) fn parse(cell: &str) -> Self {
        let mut tokens = Self::default();
        for written in battle_stats::tokens(cell) {
            if let Some(token) = Token::named(&written.key) {
                let amount = written.value.parse().unwrap_or_default();
                tokens.0[token as usize].get_or_insert((written.value.into(), amount));
            }
        }
        tokens
    }

    pub(super) fn keep_only(&mut self, format: Format) {
        for token in Token::all().filter(|token| token.format() > format) {
            self.0[token as usize] = None;
        }
    }

    pub fn has(&self, token: Token) -> bool {
        self.text(token).is_some()
    }

    /// Its value, as it was written.
    pub fn text(&self, token: Token) -> Option<&str> {
        self.0[token as usize].as_ref().map(|(text, _)| &**text)
    }

    /// 0 unless it holds an amount.
    pub fn amount(&self, token: Token) -> Amount {
        self.0[token as usize]
            .as_ref()
            .map_or(Amount::ZERO, |(_, amount)| *amount)
    }

    /// Those that the ability has, in the table's order.
    pub fn present(&self) -> impl Iterator<Item = Token> {
        Token::all().filter(|token| self.has(*token))
    }
}
