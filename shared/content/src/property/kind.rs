//! What each property takes, and the reading of it from JSON as people write it.

use serde_json::Value as Json;

use super::Value;
use crate::file::json::{describe, take_key};
use crate::name::same_key;
use crate::{Amount, Animation, Decimal, Portal, Position, Stack, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A switch, with its default.
    Flag(bool),
    Integer {
        default: i32,
        min: i32,
        max: i32,
    },
    /// An amount, with its default.
    Amount(Amount),
    /// An amount that may also be written as a switch.
    Radius {
        when_on: Amount,
    },
    Decimal {
        default: Decimal,
        min: Decimal,
        max: Decimal,
    },
    /// X and Y, with the default of both.
    Pair(Decimal),
    Text,
    /// One of some words, of which the first is the default.
    Choice(&'static [&'static str]),
    Reference(Referent),
    References(Referent),
    Animation,
    Animations,
    Inventory,
    Portal,
    Path,
    /// Compass points, such as `n e se s`.
    Joins,
    Rules,
}

/// What a reference can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Referent {
    Actor,
    Granter,
    Ability,
    Image,
    Tile,
    Map,
    Track,
    Type,
    /// A Granter or a Type, from which an actor can be made.
    Template,
    /// An actor, or any other name to show above a line.
    Speaker,
    Flag,
}

impl Kind {
    pub const fn integer(default: i32, min: i32, max: i32) -> Self {
        Self::Integer { default, min, max }
    }

    pub const fn amount(default: u32) -> Self {
        Self::Amount(Amount::whole(default))
    }

    /// A number with a fraction. All three arguments are in thousandths.
    pub const fn decimal(default: i32, min: i32, max: i32) -> Self {
        let (min, max) = (Decimal::thousandths(min), Decimal::thousandths(max));
        Self::Decimal {
            default: Decimal::thousandths(default),
            min,
            max,
        }
    }

    /// The default, or `None` where leaving the property out means that there is none.
    pub fn default_value(self) -> Option<Value> {
        Some(match self {
            Self::Flag(default) => Value::Flag(default),
            Self::Integer { default, .. } => Value::Integer(default),
            Self::Amount(default) => Value::Amount(default),
            Self::Radius { .. } => Value::Amount(Amount::ZERO),
            Self::Decimal { default, .. } => Value::Decimal(default),
            Self::Pair(default) => Value::Pair([default; 2]),
            Self::Choice(choices) => Value::Text((*choices.first()?).to_owned()),
            Self::References(_) => Value::Names(Vec::new()),
            Self::Animation => Value::Animation(Animation::default()),
            Self::Animations => Value::Animations(Vec::new()),
            Self::Inventory => Value::Inventory(Vec::new()),
            Self::Path => Value::Path(Vec::new()),
            Self::Rules => Value::Raw(Json::Array(Vec::new())),
            Self::Text | Self::Reference(_) | Self::Portal | Self::Joins => return None,
        })
    }

    /// Reads what was typed into a field, or says why it does not suit. An amount may be a fraction, such as `1/4`.
    pub fn parse(self, text: &str) -> Result<Value, String> {
        let mut reader = Reader::default();
        let quotient = text
            .split_once('/')
            .filter(|_| matches!(self, Self::Amount(_)))
            .map(|(a, b)| exact_quotient(a, b))
            .transpose()?;
        let value = reader.value(self, &quotient.map_or_else(|| Json::from(text), Json::from))?;
        match reader.rounded.first() {
            Some(Rounded { written, .. }) => {
                Err(format!("{written} has more than six decimal places"))
            }
            None => Ok(value),
        }
    }
}

/// Reads values, and notes the numbers that had too many places.
#[derive(Default)]
pub(crate) struct Reader {
    pub(crate) rounded: Vec<Rounded>,
}

/// A number that had too many places.
pub(crate) struct Rounded {
    pub(crate) written: String,
    pub(crate) value: Decimal,
}

impl Reader {
    pub(crate) fn value(&mut self, kind: Kind, json: &Json) -> Result<Value, String> {
        Ok(match kind {
            Kind::Flag(_) => Value::Flag(flag(json)?),
            Kind::Integer { min, max, .. } => {
                Value::Integer(within(self.integer(json)?, min, max)?)
            }
            Kind::Amount(_) => Value::Amount(self.amount(json)?),
            Kind::Radius { when_on } => {
                let switched = |refusal| {
                    flag(json)
                        .map(|on| if on { when_on } else { Amount::ZERO })
                        .or(Err(refusal))
                };
                Value::Amount(self.amount(json).or_else(switched)?)
            }
            Kind::Decimal { min, max, .. } => {
                Value::Decimal(within(self.decimal(json)?, min, max)?)
            }
            Kind::Pair(_) if !json.is_array() && !json.is_object() => {
                Value::Pair([self.decimal(json)?; 2])
            }
            Kind::Pair(_) => Value::Pair(self.pair(json, Self::decimal)?),
            Kind::Text => Value::Text(text(json)?),
            Kind::Reference(_) => Value::Text(text(json)?.trim().to_owned()),
            Kind::Choice(choices) => {
                let written = text(json)?;
                let choice = choices.iter().find(|choice| same_key(choice, &written));
                let refusal = || format!("{} is not one of {}", describe(json), choices.join(", "));
                Value::Text((*choice.ok_or_else(refusal)?).to_owned())
            }
            Kind::References(_) => Value::Names(names(json)?),
            Kind::Animation => Value::Animation(animation(json)?),
            Kind::Animations => {
                let states = object(json, "{\"walk left\": [\"a.csv\"]}")?;
                let read = |(state, frames): (String, Json)| Ok((state, animation(&frames)?));
                Value::Animations(
                    states
                        .into_iter()
                        .map(read)
                        .collect::<Result<_, String>>()?,
                )
            }
            Kind::Inventory => Value::Inventory(self.inventory(json)?),
            Kind::Portal => {
                let mut unknown = object(json, "{\"Map\": \"hall\", \"X\": 1, \"Y\": 1}")?;
                let mut take =
                    |key| take_key(&mut unknown, key).ok_or_else(|| format!("it has no {key}"));
                let map = text(&take("Map")?)?.trim().to_owned();
                let position =
                    Position::new(self.integer(&take("X")?)?, self.integer(&take("Y")?)?);
                Value::Portal(Portal {
                    map,
                    position,
                    unknown,
                })
            }
            Kind::Path => {
                let point = |json| {
                    self.pair(json, Self::integer)
                        .map(|[x, y]| Position::new(x, y))
                };
                Value::Path(list(json)?.iter().map(point).collect::<Result<_, _>>()?)
            }
            Kind::Joins => Value::Text(text(json)?.parse::<crate::Joins>()?.to_string()),
            Kind::Rules => list(json).map(|_| Value::Raw(json.clone()))?,
        })
    }

    fn decimal(&mut self, json: &Json) -> Result<Decimal, String> {
        let written = match json {
            Json::Number(number) => number.as_str(),
            Json::String(text) => text,
            _ => return Err(format!("{} is not a number", describe(json))),
        };
        let (value, rounded) = Decimal::read(written).map_err(|error| error.to_string())?;
        if rounded {
            self.rounded.push(Rounded {
                written: written.to_owned(),
                value,
            });
        }
        Ok(value)
    }

    pub(crate) fn integer(&mut self, json: &Json) -> Result<i32, String> {
        self.decimal(json)?
            .to_whole()
            .ok_or_else(|| format!("{} is not a whole number", describe(json)))
    }

    pub(super) fn amount(&mut self, json: &Json) -> Result<Amount, String> {
        Amount::try_from(self.decimal(json)?).map_err(|error| error.to_string())
    }

    /// `{"X": 1, "Y": 2}` or `[1, 2]`.
    fn pair<T>(
        &mut self,
        json: &Json,
        read: fn(&mut Self, &Json) -> Result<T, String>,
    ) -> Result<[T; 2], String> {
        let parts = match json.clone() {
            Json::Array(parts) => <[Json; 2]>::try_from(parts).ok(),
            Json::Object(mut keys) if keys.len() == 2 => take_key(&mut keys, "X")
                .zip(take_key(&mut keys, "Y"))
                .map(Into::into),
            _ => None,
        };
        let [x, y] = parts
            .ok_or_else(|| format!("{} is not like {{\"X\": 1, \"Y\": 2}}", describe(json)))?;
        Ok([read(self, &x)?, read(self, &y)?])
    }

    fn inventory(&mut self, json: &Json) -> Result<Vec<Stack>, String> {
        let slots = list(json)?;
        if slots.len() > limits::INVENTORY_SLOTS {
            return Err(format!(
                "it has {} slots, and {} is the most",
                slots.len(),
                limits::INVENTORY_SLOTS
            ));
        }
        let stack = |slot: &Json| {
            if let Json::String(name) = slot {
                return Ok(Stack::new(name.trim(), Amount::ONE));
            }
            let mut unknown = object(slot, "{\"Name\": \"Potion\", \"Amount\": 1}")?;
            let name = text(&take_key(&mut unknown, "Name").ok_or("a slot has no Name")?)?
                .trim()
                .to_owned();
            let amount = take_key(&mut unknown, "Amount")
                .map_or(Ok(Amount::ONE), |amount| self.amount(&amount));
            Ok(Stack {
                amount: amount.map_err(|cause| format!("the Amount of {name}: {cause}"))?,
                name,
                unknown,
            })
        };
        slots.iter().map(stack).collect()
    }
}

fn exact_quotient(dividend: &str, divisor: &str) -> Result<Amount, String> {
    let [dividend, divisor] =
        [dividend, divisor].map(|text| text.parse::<Amount>().map_err(|error| error.to_string()));
    let (dividend, divisor) = (dividend?, divisor?);
    let quotient = dividend
        .over_rounding_up(divisor)
        .filter(|quotient| quotient.times_rounding_up(divisor) == Some(dividend));
    quotient.ok_or_else(|| {
        format!("{dividend}/{divisor} cannot be written exactly with six decimal places")
    })
}

fn within<T: PartialOrd + std::fmt::Display>(value: T, min: T, max: T) -> Result<T, String> {
    if value < min || value > max {
        return Err(format!("{value} is not from {min} to {max}"));
    }
    Ok(value)
}

pub(crate) fn flag(json: &Json) -> Result<bool, String> {
    let word = text(json)
        .unwrap_or_else(|_| json.to_string())
        .trim()
        .to_ascii_lowercase();
    match (word.as_str(), word.parse::<Decimal>()) {
        ("true" | "yes" | "y" | "on", _) | (_, Ok(Decimal::ONE)) => Ok(true),
        ("false" | "no" | "n" | "off" | "", _) | (_, Ok(Decimal::ZERO)) => Ok(false),
        _ => Err(format!("{} is neither true nor false", describe(json))),
    }
}

pub(crate) fn text(json: &Json) -> Result<String, String> {
    match json {
        Json::String(text) => Ok(text.clone()),
        Json::Number(number) => Ok(number.to_string()),
        _ => Err(format!("{} is not text", describe(json))),
    }
}

pub(crate) fn list(json: &Json) -> Result<&[Json], String> {
    json.as_array()
        .map(Vec::as_slice)
        .ok_or_else(|| format!("{} is not a list in [ ]", describe(json)))
}

pub(super) fn object(json: &Json, example: &str) -> Result<crate::model::JsonObject, String> {
    json.as_object()
        .cloned()
        .ok_or_else(|| format!("{} is not like {example}", describe(json)))
}

/// Reads one name, or a list of them.
pub(super) fn names(json: &Json) -> Result<Vec<String>, String> {
    let written = list(json).unwrap_or(std::slice::from_ref(json));
    let names = written.iter().map(|name| Ok(text(name)?.trim().to_owned()));
    names
        .filter(|name| !name.as_ref().is_ok_and(String::is_empty))
        .collect()
}

pub(crate) fn animation(json: &Json) -> Result<Animation, String> {
    match json {
        Json::String(list) => Ok(Animation::parse(list)),
        _ => names(json).map(Animation::new),
    }
}
