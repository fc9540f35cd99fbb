//! Works out an expression for one moment of a run.

use dungeon_content::{Amount, Decimal, fold, same_name};

use super::{Datum, Expression, Function, Operator};
use crate::ActorId;
use crate::{Game, Mode};

impl Expression {
    /// `seen` gets each value that was read from the game, such as `x is 3`, to explain the result.
    pub(crate) fn evaluate(&self, game: &Game, seen: &mut Vec<String>) -> Result<Datum, String> {
        let (label, value) = match self {
            Self::Literal(value) => return Ok(value.clone()),
            Self::Not(inner) => return Ok((!inner.evaluate(game, seen)?.is_true()).into()),
            Self::Chain(first, rest) => {
                return rest.iter().try_fold(
                    first.evaluate(game, seen)?,
                    |left, (operator, right)| match operator {
                        Operator::And if !left.is_true() => Ok(false.into()),
                        Operator::Or if left.is_true() => Ok(true.into()),
                        _ => operator.apply(&left, &right.evaluate(game, seen)?),
                    },
                );
            }
            Self::Name(name) => (name.clone(), game.value_named(name)),
            Self::Call(function, arguments) => {
                let arguments: Vec<_> = arguments
                    .iter()
                    .map(|argument| argument.evaluate(game, seen))
                    .collect::<Result<_, _>>()?;
                let listed: Vec<_> = arguments.iter().map(Datum::to_string).collect();
                (
                    format!("{}({})", function.name(), listed.join(", ")),
                    function.call(game, &arguments)?,
                )
            }
        };
        let is_truth =
            matches!(self, Self::Call(Function::Has | Function::Open, _)) || label == "won";
        let note = format!(
            "{label} is {}",
            if is_truth {
                value.is_true().to_string()
            } else {
                value.to_string()
            }
        );
        if !seen.contains(&note) {
            seen.push(note);
        }
        Ok(value)
    }
}

impl Game {
    /// One of the game's own values, if `name` is one.
    pub(crate) fn built_in_value(&self, name: &str) -> Option<Datum> {
        Some(match fold(name).as_ref() {
            "x" => Datum::Number(self.position().x.into()),
            "y" => Datum::Number(self.position().y.into()),
            "map" => Datum::Text(self.map().0.to_string()),
            "ess" => Datum::Number(self.purse().into()),
            "mode" => Datum::Text(format!("{:?}", self.mode()).to_lowercase()),
            "won" => (self.mode() == Mode::Won).into(),
            _ => return None,
        })
    }

    /// A flag is 0 until it is set.
    fn value_named(&self, name: &str) -> Datum {
        let flag = || {
            self.state
                .flags
                .get(fold(name).as_ref())
                .map(|(_, value)| value.clone())
        };
        self.built_in_value(name)
            .or_else(flag)
            .unwrap_or(false.into())
    }
}

impl Function {
    fn call(self, game: &Game, arguments: &[Datum]) -> Result<Datum, String> {
        let name = |index: usize| match &arguments[index] {
            Datum::Text(name) => Ok(name.as_str()),
            number => Err(format!(
                "{} takes a name in double quotes, not {number}",
                self.name()
            )),
        };
        let actor = |index| -> Result<ActorId, String> {
            let name = name(index)?;
            game.world
                .actor_named(name)
                .ok_or_else(|| format!("there is no actor named \"{name}\""))
        };
        let amount = || -> Result<Amount, String> {
            let item = name(0)?;
            let holders = if arguments.len() > 1 {
                vec![actor(1)?]
            } else {
                game.world.party.clone()
            };
            let held = game.amount_held(&holders, item);
            // A misspelled name would otherwise make `not has(…)` true for ever.
            if held.is_zero() && game.world.ability(item).is_none() {
                return Err(format!("there is no ability named \"{item}\""));
            }
            Ok(held)
        };
        Ok(match self {
            Self::Has => (!amount()?.is_zero()).into(),
            Self::Amount => Datum::Number(amount()?.into()),
            Self::Hp => Datum::Number(game.actor(actor(0)?).hp.into()),
            Self::Open => game.actor(actor(0)?).is_open.into(),
        })
    }
}

impl Operator {
    fn apply(self, left: &Datum, right: &Datum) -> Result<Datum, String> {
        let (a, b) = match (self, left, right) {
            (Self::And | Self::Or, ..) => return Ok(right.is_true().into()),
            (Self::Equal | Self::Unequal, Datum::Text(a), Datum::Text(b)) => {
                return Ok((same_name(a, b) == (self == Self::Equal)).into());
            }
            (Self::Equal | Self::Unequal, ..) => {
                return Ok(((left == right) == (self == Self::Equal)).into());
            }
            (_, Datum::Number(a), Datum::Number(b)) => {
                (i128::from(a.millionths()), i128::from(b.millionths()))
            }
            _ => return Err(format!("{left} and {right} are not both numbers")),
        };
        let unit = i128::from(Decimal::ONE.millionths());
        let millionths = match self {
            Self::Less => return Ok((a < b).into()),
            Self::AtMost => return Ok((a <= b).into()),
            Self::Greater => return Ok((a > b).into()),
            Self::AtLeast => return Ok((a >= b).into()),
            Self::Divide | Self::Remainder if b == 0 => {
                return Err(format!("{left} cannot be divided by 0"));
            }
            Self::Divide => a * unit / b,
            Self::Remainder => a.rem_euclid(b),
            Self::Multiply => a * b / unit,
            Self::Subtract => a - b,
            _ => a + b,
        };
        Decimal::from_millionths(millionths)
            .map(Datum::Number)
            .ok_or_else(|| "the result is more than a billion".to_owned())
    }
}
