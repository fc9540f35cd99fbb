//! Reads blocks from JSON as people write it.

use serde_json::Value as Json;

use super::{Block, BlockKind, Field, Level, Need, Operand, SELF, Spot, Takes, field_of};
use crate::expression::{Expression, Line, is_flag_name};
use crate::file::json::describe;
use crate::name::same_key;
use crate::property::kind::{self, Reader};
use crate::property::{Kind, Referent};
use crate::{Format, Position, Value};

/// An hour.
const MOST_TICKS: i32 = 216_000;

/// What is wrong with one block itself, apart from the blocks inside it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub field: &'static str,
    pub cause: String,
}

/// Reads it as format 1 does. `None` if it, or any block inside it, has a fault.
pub fn read_block(json: &Json, level: Level) -> Option<Block> {
    read_block_in(json, level, Format::One)
}

pub fn read_block_in(json: &Json, level: Level, format: Format) -> Option<Block> {
    let verb = BlockKind::of(json, level).ok();
    let verb = verb.filter(|verb| verb.format() <= format)?;
    let mut operands = Vec::new();
    for field in verb.fields_in(format) {
        let operand = match (field.takes, field.read(json, format).ok()?) {
            (Takes::List(level), Some(_)) => {
                let blocks = field_of(json, field.name)?
                    .as_array()?
                    .iter()
                    .map(|inner| read_block_in(inner, level, format));
                Some(Operand::List(blocks.collect::<Option<_>>()?))
            }
            (_, operand) => operand,
        };
        operands.extend(operand.map(|operand| (field.name, operand)));
    }
    Some(Block::new(verb, operands))
        .filter(|block| block.trigger().is_none_or(|when| when.format() <= format))
}

impl BlockKind {
    /// The verb of a block in a list of this level.
    pub fn of(json: &Json, level: Level) -> Result<Self, String> {
        let object = json
            .as_object()
            .ok_or_else(|| format!("{} is not in {{ }}", describe(json)))?;
        let verbs = Self::all(level);
        let mut named: Vec<_> = verbs
            .iter()
            .copied()
            .filter(|verb| object.keys().any(|key| same_key(key, verb.name())))
            .collect();
        // Beside a verb of format 1, a later one is a key that does nothing, as it always was.
        if named.iter().any(|verb| verb.format() == Format::One) {
            named.retain(|verb| verb.format() == Format::One);
        }
        // `Voice` is a verb, and also a field of `Say`.
        let has_all = |verb: &&Self| {
            named
                .iter()
                .all(|other| verb.fields().iter().any(|field| field.name == other.name()))
        };
        match (verbs, named.as_slice(), named.iter().find(has_all)) {
            ([only], ..) | (.., Some(only)) => Ok(*only),
            (_, [first, second, ..], _) => Err(format!(
                "{} and {} are two actions; give each its own {{ }}",
                first.name(),
                second.name()
            )),
            _ => Err(format!(
                "{} is not an action; use {}",
                object
                    .keys()
                    .next()
                    .map_or("{ }".to_owned(), |key| crate::file::quoted(key)),
                verbs
                    .iter()
                    .map(|verb| verb.name())
                    .collect::<Vec<_>>()
                    .join(", ")
            )),
        }
    }

    pub(crate) fn fields_in(self, format: Format) -> impl Iterator<Item = &'static Field> {
        let fields = self.fields().iter();
        fields.filter(move |field| format == Format::Two || !field.is_later())
    }

    pub fn faults(self, json: &Json, format: Format) -> Vec<Fault> {
        let fault = |field: &Field| {
            Some(Fault {
                field: field.name,
                cause: field.read(json, format).err()?,
            })
        };
        self.fields_in(format).filter_map(fault).collect()
    }

    /// The keys of a block that play passes over.
    pub(crate) fn unknown_keys(self, json: &Json) -> impl Iterator<Item = &String> {
        let keys = json
            .as_object()
            .into_iter()
            .flat_map(|object| object.keys());
        keys.filter(move |key| !self.fields().iter().any(|field| same_key(field.name, key)))
    }
}

impl Takes {
    /// Whether it names something by values in `{ }`.
    #[doc(hidden)]
    pub fn is_worked_out(self, json: &Json) -> bool {
        let names = matches!(
            self,
            Self::Reference(_) | Self::Spot | Self::Callee | Self::Layer | Self::Picture
        );
        names
            && self != Self::Reference(Referent::Flag)
            && json.as_str().is_some_and(Line::has_values)
    }
}

impl Field {
    /// Whether empty text is a value of it, and not the lack of one.
    #[doc(hidden)]
    pub fn may_be_empty(&self) -> bool {
        matches!(self.takes, Takes::Line | Takes::Remark) || self.name == BlockKind::Music.name()
    }

    /// The blocks of a list are left unread.
    fn read(&self, block: &Json, format: Format) -> Result<Option<Operand>, String> {
        let is_blank = |json: &&Json| {
            json.is_null()
                || !self.may_be_empty() && json.as_str().is_some_and(|text| text.trim().is_empty())
        };
        let Some(json) = field_of(block, self.name).filter(|json| !is_blank(json)) else {
            return if self.need == Need::Required {
                Err("it is not filled in".to_owned())
            } else {
                Ok(None)
            };
        };
        let name = || kind::text(json).map(|name| name.trim().to_owned());
        Ok(Some(match self.takes {
            _ if format == Format::Two && self.takes.is_worked_out(json) => {
                Operand::WorkedOut(Line::new(&name()?))
            }
            Takes::Line => {
                let text = kind::text(json)?;
                Operand::Line(Line::new(&text), text.into())
            }
            Takes::Expression => Operand::Expression(match json {
                Json::Bool(truth) => Expression::Literal((*truth).into()),
                Json::Number(number) => Expression::Literal(crate::expression::Datum::Number(
                    number
                        .to_string()
                        .parse()
                        .map_err(|error: crate::NumberError| error.to_string())?,
                )),
                _ => name()?.parse()?,
            }),
            Takes::Reference(Referent::Actor) if *json == true => Operand::Name(SELF.to_owned()),
            Takes::Reference(Referent::Flag) if !is_flag_name(&name()?) => {
                return Err(format!(
                    "{} cannot name a flag; use one word of letters, digits and _ that is not a value of the game",
                    describe(json)
                ));
            }
            Takes::Reference(_) | Takes::Callee | Takes::Layer | Takes::Remark | Takes::Picture => {
                Operand::Name(name()?)
            }
            Takes::Spot => Operand::Spot(Spot::read(json)?),
            Takes::Ticks => match Reader::default().value(Kind::integer(0, 0, MOST_TICKS), json)? {
                Value::Integer(ticks) => Operand::Ticks(ticks.unsigned_abs()),
                _ => return Ok(None),
            },
            Takes::Switch => Operand::Switch(kind::flag(json)?),
            Takes::Choice(choices) => Operand::Name(kind::text(
                &Reader::default()
                    .value(Kind::Choice(choices), json)?
                    .to_json(),
            )?),
            Takes::Animation => Operand::Animation(kind::animation(json)?),
            Takes::List(_) => kind::list(json).map(|_| Operand::List([].into()))?,
        }))
    }
}

impl Spot {
    pub fn read(json: &Json) -> Result<Self, String> {
        if !json.is_object() {
            let refusal = |_| {
                format!(
                    "{} is neither an actor nor like {{\"Map\": \"hall\", \"X\": 1, \"Y\": 1}}",
                    describe(json)
                )
            };
            return kind::text(json)
                .map(|name| Self::Actor(name.trim().to_owned()))
                .map_err(refusal);
        }
        let number = |key| {
            Reader::default()
                .integer(field_of(json, key).ok_or_else(|| format!("it has no {key}"))?)
        };
        let map = field_of(json, "Map").map(kind::text).transpose()?;
        Ok(Self::Cell(
            map.map(|map| map.trim().to_owned()),
            Position::new(number("X")?, number("Y")?),
        ))
    }
}
