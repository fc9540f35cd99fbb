//! What an expression could come to, given all that may have happened.

use dungeon_content::Decimal;
use dungeon_content::expression::{Datum, Expression, Function, Operator};
use dungeon_content::fold;

use super::{Analysis, Fact, Owner};

const UNIT: i64 = 1_000_000;
pub(super) const UNBOUNDED: i64 = i64::MAX / 4;

/// Every number from `least` to `most`, in millionths. Text counts as any number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Range {
    pub(super) least: i64,
    pub(super) most: i64,
}

impl Range {
    pub(super) const ANY: Self = Self {
        least: -UNBOUNDED,
        most: UNBOUNDED,
    };
    pub(super) const ZERO: Self = Self { least: 0, most: 0 };
    pub(super) const ONE: Self = Self {
        least: UNIT,
        most: UNIT,
    };

    pub(super) fn of(value: &Datum) -> Self {
        match value {
            Datum::Number(number) => Self {
                least: number.millionths(),
                most: number.millionths(),
            },
            Datum::Text(_) => Self::ANY,
        }
    }

    fn truth(may_be_false: bool, may_be_true: bool) -> Self {
        Self {
            least: if may_be_false { 0 } else { UNIT },
            most: if may_be_true { UNIT } else { 0 },
        }
    }

    pub(super) fn may_be_true(self) -> bool {
        self != Self::ZERO
    }

    pub(super) fn may_be_false(self) -> bool {
        self.least <= 0 && self.most >= 0
    }

    pub(super) fn joined(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            most: self.most.max(other.most),
        }
    }

    /// Each end that has moved since `before` goes all the way, so that a counter stops growing.
    pub(super) fn widened(self, before: Self) -> Self {
        Self {
            least: if self.least < before.least {
                -UNBOUNDED
            } else {
                self.least
            },
            most: if self.most > before.most {
                UNBOUNDED
            } else {
                self.most
            },
        }
    }

    fn apply(self, operator: Operator, right: Self) -> Self {
        let bounded = |least: i64, most: i64| Self {
            least: least.max(-UNBOUNDED),
            most: most.min(UNBOUNDED),
        };
        let may_equal = self.least <= right.most && right.least <= self.most;
        let may_differ = self != right || self.least != self.most;
        match operator {
            Operator::Or => Self::truth(
                self.may_be_false() && right.may_be_false(),
                self.may_be_true() || right.may_be_true(),
            ),
            Operator::And => Self::truth(
                self.may_be_false() || right.may_be_false(),
                self.may_be_true() && right.may_be_true(),
            ),
            Operator::Equal => Self::truth(may_differ, may_equal),
            Operator::Unequal => Self::truth(may_equal, may_differ),
            Operator::Less => Self::truth(self.most >= right.least, self.least < right.most),
            Operator::AtMost => Self::truth(self.most > right.least, self.least <= right.most),
            Operator::Greater => right.apply(Operator::Less, self),
            Operator::AtLeast => right.apply(Operator::AtMost, self),
            Operator::Add => bounded(self.least + right.least, self.most + right.most),
            Operator::Subtract => bounded(self.least - right.most, self.most - right.least),
            Operator::Multiply | Operator::Divide | Operator::Remainder => Self::ANY,
        }
    }
}

pub(super) fn millionths(amount: dungeon_content::Amount) -> i64 {
    Decimal::from(amount).millionths()
}

impl Analysis<'_> {
    pub(super) fn evaluate(&mut self, expression: &Expression, owner: Owner) -> Range {
        match expression {
            Expression::Literal(value) => Range::of(value),
            Expression::Not(inner) => {
                // Whatever makes a thing true is no step towards its being false.
                let needs = self.needs.len();
                let inner = self.evaluate(inner, owner);
                self.needs.truncate(needs);
                Range::truth(inner.may_be_true(), inner.may_be_false())
            }
            Expression::Chain(first, rest) => {
                let mut value = self.evaluate(first, owner);
                for (operator, operand) in rest {
                    value = value.apply(*operator, self.evaluate(operand, owner));
                }
                value
            }
            Expression::Name(name) if let Some(value) = self.game.content().own_value(name) => {
                self.own_value(value, owner)
            }
            Expression::Name(name) => match fold(name).as_ref() {
                "ess" => Range {
                    least: 0,
                    most: self.most_ess(),
                },
                "won" => Range::ZERO,
                "x" | "y" | "map" | "mode" | "self" | "leader" => Range::ANY,
                flag => self.flag(flag),
            },
            Expression::Call(function, arguments) => self.call(*function, arguments, owner),
        }
    }

    fn call(&mut self, function: Function, arguments: &[Expression], owner: Owner) -> Range {
        let constant;
        let name = match arguments {
            [Expression::Name(name)]
                if let Some(Datum::Text(text)) = self.constant(name, owner) =>
            {
                constant = text;
                &constant
            }
            [Expression::Literal(Datum::Text(name))] => name.as_str(),
            [Expression::Name(name)] if fold(name) == "self" => dungeon_content::rules::SELF,
            _ => return Range::ANY,
        };
        match function {
            // Any of it may have been dropped, put away or used.
            Function::Has => Range::truth(true, self.most_of(name) > 0),
            Function::Amount => Range {
                least: 0,
                most: self.most_of(name),
            },
            Function::Hp | Function::Count => Range {
                least: 0,
                most: UNBOUNDED,
            },
            Function::Open | Function::Present => {
                let [figure] = self.figures_named(name, owner)[..] else {
                    return Range::ANY;
                };
                self.watch(Fact::Figure(figure));
                let figure = &self.figures[figure];
                if function == Function::Open {
                    self.needs.extend(figure.opened);
                    Range::truth(figure.may_be_shut, figure.opened.is_some())
                } else {
                    Range::truth(
                        figure.map.is_none() || figure.cleared.is_some(),
                        figure.map.is_some() || figure.is_anywhere,
                    )
                }
            }
        }
    }
}
