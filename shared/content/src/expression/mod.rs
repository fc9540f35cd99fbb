//! Expressions over the state of a run, such as `has("Iron Key") and x == 3`.

mod line;
mod markup;
mod names;
mod parse;
mod tokens;

use std::fmt;
use std::ops::Range;

use serde::Serialize;

pub use line::{Line, Piece};
#[doc(hidden)]
pub use markup::{Markup, Style, Tint};
pub(crate) use names::rewrite;
pub use names::{Completion, Mention, complete, is_flag_name, mentions};
#[doc(hidden)]
pub use tokens::split_at;
pub use tokens::string_literal;

use crate::Decimal;
use crate::property::Referent;

/// The names that stand for a value of the game, and so for no flag.
pub const BUILT_IN_VALUES: [(&str, &str); 8] = [
    ("ess", "The party's Ess"),
    ("map", "The name of the leader's map"),
    ("x", "The leader's column"),
    ("y", "The leader's row"),
    ("won", "Whether the game is won"),
    (
        "mode",
        "What has the input, such as \"world\" or \"dialogue\"",
    ),
    ("self", "The name of the actor whose rule this is"),
    ("leader", "The name of the party's leader"),
];

/// Why some text is no expression.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Mistake {
    pub cause: String,
    /// The bytes of the text that are at fault.
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expression {
    Literal(Datum),
    /// A flag, or a value of the game such as `x`.
    Name(String),
    Call(Function, Vec<Expression>),
    Not(Box<Expression>),
    /// Operators of one rank, from left to right. A list and not a tree, so that a long sum is not deep.
    Chain(Box<Expression>, Vec<(Operator, Expression)>),
}

/// What an expression comes to. True is 1 and false is 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum Datum {
    Number(Decimal),
    Text(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Has,
    Amount,
    Hp,
    Open,
    Present,
    Count,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// How a [`Function`] is written and explained.
struct FunctionRow {
    name: &'static str,
    arguments: &'static [Referent],
    help: &'static str,
}

impl Function {
    pub const ALL: [Self; 6] = [
        Self::Has,
        Self::Amount,
        Self::Hp,
        Self::Open,
        Self::Present,
        Self::Count,
    ];

    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub fn help(self) -> &'static str {
        self.row().help
    }

    /// What each argument names. Only the first is required.
    pub fn arguments(self) -> &'static [Referent] {
        self.row().arguments
    }

    fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|function| function.name().eq_ignore_ascii_case(name))
    }

    fn row(self) -> FunctionRow {
        use Referent::{Ability, Actor, Template};
        match self {
            Self::Has => FunctionRow {
                name: "has",
                arguments: &[Ability, Actor],
                help: "Whether the party, or that actor, has any of an item",
            },
            Self::Amount => FunctionRow {
                name: "amount",
                arguments: &[Ability, Actor],
                help: "How much of an item the party, or that actor, has",
            },
            Self::Hp => FunctionRow {
                name: "hp",
                arguments: &[Actor],
                help: "An actor's hit points",
            },
            Self::Open => FunctionRow {
                name: "open",
                arguments: &[Actor],
                help: "Whether an actor is open, lit or pressed",
            },
            Self::Present => FunctionRow {
                name: "present",
                arguments: &[Actor],
                help: "Whether an actor is on a map, and not removed or defeated",
            },
            Self::Count => FunctionRow {
                name: "count",
                arguments: &[Template],
                help: "How many actors of a Granter or a Type are on the leader's map",
            },
        }
    }
}

impl From<Mistake> for String {
    fn from(mistake: Mistake) -> Self {
        mistake.cause
    }
}

impl Expression {
    /// Puts the values that `known` gives in the place of names.
    pub(crate) fn fill_in(&mut self, known: &dyn Fn(&str) -> Option<Datum>) {
        match self {
            Self::Literal(_) => {}
            Self::Name(name) => {
                if let Some(value) = known(name) {
                    *self = Self::Literal(value);
                }
            }
            Self::Call(_, arguments) => arguments.iter_mut().for_each(|own| own.fill_in(known)),
            Self::Not(inner) => inner.fill_in(known),
            Self::Chain(first, rest) => {
                first.fill_in(known);
                rest.iter_mut().for_each(|(_, own)| own.fill_in(known));
            }
        }
    }
}

impl Datum {
    /// What a value of a file comes to. A list is its entries with commas between them.
    #[doc(hidden)]
    pub fn from_json(json: &serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => false.into(),
            Json::Bool(truth) => (*truth).into(),
            Json::Number(number) => Decimal::read(number.as_str()).map_or_else(
                |_| Self::Text(number.to_string()),
                |(own, _)| Self::Number(own),
            ),
            Json::String(text) => Self::Text(text.clone()),
            Json::Array(list) => {
                let entries = list.iter().map(|own| Self::from_json(own).into_text());
                Self::Text(entries.collect::<Vec<_>>().join(", "))
            }
            Json::Object(_) => Self::Text(json.to_string()),
        }
    }

    /// As a line shows it: text has no quotes.
    #[doc(hidden)]
    pub fn into_text(self) -> String {
        match self {
            Self::Text(text) => text,
            Self::Number(number) => number.to_string(),
        }
    }

    pub fn is_true(&self) -> bool {
        match self {
            Self::Number(number) => *number != Decimal::ZERO,
            Self::Text(text) => !text.is_empty(),
        }
    }
}

impl From<bool> for Datum {
    fn from(truth: bool) -> Self {
        Self::Number(i32::from(truth).into())
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => write!(f, "\"{text}\""),
        }
    }
}
