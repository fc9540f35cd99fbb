//! The table of the tokens in an ability's `Battle Stats` that play reads.

use strum::{EnumCount, VariantArray};

use super::battle_stats;
use crate::language::Saying;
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
    ($($token:ident, $key:literal, $value:ident, $saying:expr, $help:literal;)*) => {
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

            /// What players read of its amount, if they are told.
            pub fn saying(self) -> Option<Saying> {
                [$($saying,)*][self as usize]
            }

            pub fn help(self) -> &'static str {
                [$($help,)*][self as usize]
            }
        }
    };
}

tokens! {
    Damage, "damage", Amount, Some(Saying::AddsDamage), "Strikes a blow with this added to the user's Attack.";
    Heal, "heal", Amount, Some(Saying::AddsHp), "Gives back this many hit points, up to the target's HP.";
    Cost, "cost", Amount, None, "The Ess that a use costs, from the party's purse or the enemy's own.";
    Range, "range", Amount, None, "How many cells a field ability reaches, 64 at most.";
    Stun, "stun", Amount, Some(Saying::Stuns), "The target loses this many turns. On the map it stands still for this many times Stun Ticks.";
    Poison, "poison", Amount, Some(Saying::Poisons), "The target takes Poison Damage at the start of this many turns.";
    Cure, "cure", Switch, None, "Ends stun, poison and every state.";
    Scare, "scare", Amount, None, "On the map, a Hostile actor that moves flees for this many ticks.";
    Light, "light", Switch, None, "On the map, opens a Lightable actor.";
    Attack, "attack", Amount, Some(Saying::AddsAttack), "Equipment adds this to Attack while it is worn.";
    Defense, "defense", Amount, Some(Saying::AddsDefense), "Equipment adds this to Defense while it is worn.";
    Speed, "speed", Amount, Some(Saying::AddsSpeed), "Equipment adds this to Speed while it is worn.";
    Slot, "slot", Name, None, "An actor wears one thing for each slot. All equipment without the token shares one.";
    Mp, "mp", Amount, None, "The MP that a use costs its user.";
    Restore, "restore", Amount, Some(Saying::AddsMp), "Gives back this many MP, up to the target's own.";
    Element, "element", Name, None, "Its damage is more to one who is Weak to this, and less to one who has it in Resist. On equipment, it is the element of the wearer's plain attack.";
    State, "state", Granter, None, "The target receives this Granter as a state.";
    Turns, "turns", Amount, Some(Saying::ForTurns), "How many of its turns the target has the state. Without it, the state lasts until it is cured.";
    Chance, "chance", Amount, Some(Saying::Chance), "How often in a hundred its state, stun or poison takes hold. With none of those, how often it does anything.";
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
