//! Expressions over the state of a run, such as `has("Iron Key") and x == 3`.

mod evaluate;
mod parse;

use std::fmt;

use dungeon_content::Decimal;
use serde::Serialize;

pub(crate) use parse::string_literal;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Expression {
    Literal(Datum),
    /// A flag, or a value of the game such as `x`.
    Name(String),
    Call(Function, Vec<Expression>),
    Not(Box<Expression>),
    /// Operators of one rank, from left to right. A list and not a tree, so that a long sum is not deep.
    Chain(Box<Expression>, Vec<(Operator, Expression)>),
}

/// What an expression comes to. True is 1 and false is 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub(crate) enum Datum {
    Number(Decimal),
    Text(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Has,
    Amount,
    Hp,
    Open,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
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

impl Function {
    const ALL: [Self; 4] = [Self::Has, Self::Amount, Self::Hp, Self::Open];

    fn name(self) -> &'static str {
        match self {
            Self::Has => "has",
            Self::Amount => "amount",
            Self::Hp => "hp",
            Self::Open => "open",
        }
    }

    fn most_arguments(self) -> usize {
        if matches!(self, Self::Has | Self::Amount) {
            2
        } else {
            1
        }
    }
}

impl Datum {
    pub(crate) fn is_true(&self) -> bool {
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
