//! Works out an expression for one moment of a run.

use dungeon_content::expression::{Datum, Expression, Function, Line, Operator, Piece};
use dungeon_content::{Amount, Decimal, fold, same_name};

use crate::{ActorId, Game, Mode};

/// Where an expression is worked out.
pub(crate) struct Scope<'a> {
    game: &'a Game,
    /// What `self` means.
    owner: Option<ActorId>,
    /// If it is asked for, each value that was read from the game, such as `x is 3`, to explain the result.
    pub(crate) seen: Option<Vec<String>>,
}

impl Game {
    pub(crate) fn scope(&self, owner: Option<ActorId>) -> Scope<'_> {
        Scope {
            game: self,
            owner,
            seen: None,
        }
    }
}

impl Scope<'_> {
    pub(crate) fn text(&mut self, line: &Line) -> Result<String, String> {
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => Ok(text.clone()),
            Piece::Value(value) => self.evaluate(value).map(Datum::into_text),
        };
        line.0.iter().map(piece).collect()
    }

    /// A value of a line for players, who know actors and maps by their Display Names.
    pub(crate) fn shown_value(&mut self, value: &Expression) -> Result<String, String> {
        let game = self.game;
        let name = match value {
            Expression::Name(name) => fold(name),
            _ => "".into(),
        };
        match (name.as_ref(), self.owner) {
            ("self", Some(owner)) => Ok(game.shown_name(owner)),
            ("leader", _) => Ok(game.shown_name(game.leader())),
            ("map", _) => Ok(game.place_name()),
            _ => self.evaluate(value).map(Datum::into_text),
        }
    }

    pub(crate) fn evaluate(&mut self, expression: &Expression) -> Result<Datum, String> {
        let (label, value) =
            match expression {
                Expression::Literal(value) => return Ok(value.clone()),
                Expression::Not(inner) => return Ok((!self.evaluate(inner)?.is_true()).into()),
                Expression::Chain(first, rest) => {
                    return rest.iter().try_fold(
                        self.evaluate(first)?,
                        |left, (operator, right)| match operator {
                            Operator::And if !left.is_true() => Ok(false.into()),
                            Operator::Or if left.is_true() => Ok(true.into()),
                            _ => apply(*operator, &left, &self.evaluate(right)?),
                        },
                    );
                }
                Expression::Name(name) => (name.clone(), self.value_named(name)?),
                Expression::Call(function, arguments) => {
                    let arguments: Vec<_> = arguments
                        .iter()
                        .map(|argument| self.evaluate(argument))
                        .collect::<Result<_, _>>()?;
                    let listed: Vec<_> = arguments.iter().map(Datum::to_string).collect();
                    (
                        format!("{}({})", function.name(), listed.join(", ")),
                        call(*function, self.game, &arguments)?,
                    )
                }
            };
        let Some(seen) = &mut self.seen else {
            return Ok(value);
        };
        let is_truth = matches!(
            expression,
            Expression::Call(Function::Has | Function::Open | Function::Present, _)
        ) || label == "won";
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

    /// A flag is 0 until it is set.
    fn value_named(&self, name: &str) -> Result<Datum, String> {
        let game = self.game;
        if let Some(value) = game.content().own_value(name) {
            return game.read_value(value, self.owner);
        }
        Ok(match fold(name).as_ref() {
            "x" => Datum::Number(game.position().x.into()),
            "y" => Datum::Number(game.position().y.into()),
            "map" => Datum::Text(game.map().0.to_string()),
            "ess" => Datum::Number(game.purse().into()),
            "mode" => Datum::Text(format!("{:?}", game.mode()).to_lowercase()),
            "won" => (game.mode() == Mode::Won).into(),
            "self" => Datum::Text(game.name(self.owner.ok_or(NO_SELF)?)),
            "leader" => Datum::Text(game.name(game.leader())),
            flag => game
                .state
                .flags
                .get(flag)
                .map_or(false.into(), |(_, value)| value.clone()),
        })
    }
}

pub(crate) const NO_SELF: &str = "self is an actor, and this is no actor's rule";

fn call(function: Function, game: &Game, arguments: &[Datum]) -> Result<Datum, String> {
    let name = |index: usize| match &arguments[index] {
        Datum::Text(name) => Ok(name.as_str()),
        number => Err(format!(
            "{} takes a name in double quotes, not {number}",
            function.name()
        )),
    };
    let actor = |index| -> Result<ActorId, String> {
        let name = name(index)?;
        game.actor_named(name)
            .ok_or_else(|| format!("there is no actor named \"{name}\""))
    };
    let amount = || -> Result<Amount, String> {
        let item = name(0)?;
        let holders = if arguments.len() > 1 {
            vec![actor(1)?]
        } else {
            game.party().to_vec()
        };
        let held = game.amount_held(&holders, item);
        // A misspelled name would otherwise make `not has(…)` true for ever.
        if held.is_zero() && game.world.ability(item).is_none() {
            return Err(format!("there is no ability named \"{item}\""));
        }
        Ok(held)
    };
    Ok(match function {
        Function::Has => (!amount()?.is_zero()).into(),
        Function::Amount => Datum::Number(amount()?.into()),
        Function::Hp => Datum::Number(game.actor(actor(0)?).hp.into()),
        Function::Open => game.actor(actor(0)?).is_open.into(),
        Function::Present => game.actor(actor(0)?).map.is_some().into(),
        Function::Count => {
            let name = name(0)?;
            let is_one = |actor: &ActorId| {
                game.role(*actor)
                    .templates
                    .iter()
                    .any(|template| same_name(template, name))
            };
            Datum::Number((game.actors_here().filter(is_one).count() as i32).into())
        }
    })
}

fn apply(operator: Operator, left: &Datum, right: &Datum) -> Result<Datum, String> {
    let (a, b) = match (operator, left, right) {
        (Operator::And | Operator::Or, ..) => return Ok(right.is_true().into()),
        (Operator::Equal | Operator::Unequal, Datum::Text(a), Datum::Text(b)) => {
            return Ok((same_name(a, b) == (operator == Operator::Equal)).into());
        }
        (Operator::Equal | Operator::Unequal, ..) => {
            return Ok(((left == right) == (operator == Operator::Equal)).into());
        }
        (_, Datum::Number(a), Datum::Number(b)) => {
            (i128::from(a.millionths()), i128::from(b.millionths()))
        }
        _ => return Err(format!("{left} and {right} are not both numbers")),
    };
    let unit = i128::from(Decimal::ONE.millionths());
    let millionths = match operator {
        Operator::Less => return Ok((a < b).into()),
        Operator::AtMost => return Ok((a <= b).into()),
        Operator::Greater => return Ok((a > b).into()),
        Operator::AtLeast => return Ok((a >= b).into()),
        Operator::Divide | Operator::Remainder if b == 0 => {
            return Err(format!("{left} cannot be divided by 0"));
        }
        Operator::Divide => a * unit / b,
        Operator::Remainder => a.rem_euclid(b),
        Operator::Multiply => a * b / unit,
        Operator::Subtract => a - b,
        _ => a + b,
    };
    Decimal::from_millionths(millionths)
        .map(Datum::Number)
        .ok_or_else(|| "the result is more than a billion".to_owned())
}
