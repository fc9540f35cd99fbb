//! The values of properties, and their standard form in JSON.

use serde_json::{Value as Json, json};

use crate::{Amount, Animation, Decimal, Portal, Position, Stack};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Flag(bool),
    Integer(i32),
    Amount(Amount),
    Decimal(Decimal),
    Pair([Decimal; 2]),
    /// Free text, a choice or one reference.
    Text(String),
    Names(Vec<String>),
    Animation(Animation),
    Animations(Vec<(String, Animation)>),
    Inventory(Vec<Stack>),
    Portal(Portal),
    Path(Vec<Position>),
    /// JSON as it was written: rules, an unknown property, or a value that does not suit its property.
    Raw(Json),
}

impl Value {
    pub fn to_json(&self) -> Json {
        let frames = |animation: &Animation| animation.file_names().collect::<Json>();
        let extended = |mut known: Json, unknown: &crate::model::JsonObject| {
            if let Some(object) = known.as_object_mut() {
                object.extend(unknown.clone());
            }
            known
        };
        match self {
            Self::Flag(flag) => json!(flag),
            Self::Integer(integer) => json!(integer),
            Self::Amount(amount) => (*amount).into(),
            Self::Decimal(decimal) => (*decimal).into(),
            Self::Pair([x, y]) => json!({"X": Json::from(*x), "Y": Json::from(*y)}),
            Self::Text(text) => json!(text),
            Self::Names(names) => json!(names),
            Self::Animation(animation) => frames(animation),
            Self::Animations(states) => states
                .iter()
                .map(|(state, animation)| (state.clone(), frames(animation)))
                .collect(),
            Self::Inventory(stacks) => stacks
                .iter()
                .map(|stack| {
                    extended(
                        json!({"Name": stack.name, "Amount": Json::from(stack.amount)}),
                        &stack.unknown,
                    )
                })
                .collect(),
            Self::Portal(Portal {
                map,
                position,
                unknown,
            }) => extended(
                json!({"Map": map, "X": position.x, "Y": position.y}),
                unknown,
            ),
            Self::Path(points) => points
                .iter()
                .map(|at| json!({"X": at.x, "Y": at.y}))
                .collect(),
            Self::Raw(json) => json.clone(),
        }
    }
}

/// The Rust types that a [`Key`](super::Key) can have.
pub trait FromValue: Default {
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! from_value {
    ($($variant:ident => $type:ty,)*) => {$(
        impl FromValue for $type {
            fn from_value(value: &Value) -> Option<Self> {
                match value {
                    Value::$variant(inner) => Some(inner.clone().into()),
                    _ => None,
                }
            }
        }
    )*};
}

from_value! {
    Flag => bool,
    Integer => i32,
    Amount => Amount,
    Decimal => Decimal,
    Pair => [Decimal; 2],
    Text => String,
    Names => Vec<String>,
    Animation => Animation,
    Animations => Vec<(String, Animation)>,
    Inventory => Vec<Stack>,
    Portal => Option<Portal>,
    Path => Vec<Position>,
    Raw => Json,
}
