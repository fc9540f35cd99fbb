//! Goes through every block of a list of rules, readable or not.

use serde_json::Value as Json;

use super::edit::field_mut;
use super::{Address, BlockKind, LEADER, Level, ListAddress, NOBODY, SELF, Takes, field_of};
use crate::expression::{self, Line};
use crate::property::{Referent, kind};
use crate::{Position, Value};

/// Where a cell has gone, given its map if that is named.
type Destination<'f, 'a> = &'f dyn Fn(Option<&str>, Position) -> Option<(&'a str, Position)>;

/// Each before those inside it, with its verb or why it has none.
pub(crate) fn blocks(rules: &Json) -> Vec<(Address, &Json, Result<BlockKind, String>)> {
    fn add<'a>(
        list: &'a Json,
        address: &ListAddress,
        found: &mut Vec<(Address, &'a Json, Result<BlockKind, String>)>,
    ) {
        for (index, json) in list.as_array().into_iter().flatten().enumerate() {
            let (address, verb) = (address.at(index), BlockKind::of(json, address.level()));
            found.push((address.clone(), json, verb.clone()));
            for field in verb
                .iter()
                .flat_map(|verb| verb.fields())
                .filter(|field| matches!(field.takes, Takes::List(_)))
            {
                if let Some(inner) = field_of(json, field.name) {
                    add(inner, &address.inside(field), found);
                }
            }
        }
    }
    let mut found = Vec::new();
    add(rules, &ListAddress::default(), &mut found);
    found
}

/// Lets `visit` see and change every name in the blocks of a list.
pub(crate) fn visit_references(
    list: &mut Json,
    level: Level,
    visit: &mut dyn FnMut(Referent, &mut String),
) {
    for block in list.as_array_mut().into_iter().flatten() {
        for field in BlockKind::of(block, level)
            .iter()
            .flat_map(|verb| verb.fields())
        {
            match (field.takes, field_mut(block, field.name)) {
                (Takes::List(level), Some(inner)) => visit_references(inner, level, visit),
                (takes, Some(json)) => takes.visit(json, visit),
                _ => {}
            }
        }
    }
}

/// Gives each cell that the blocks name, with its Map if it has one, the place that `destination` says.
pub(crate) fn move_cells<'a>(list: &mut Json, level: Level, destination: Destination<'_, 'a>) {
    let moved = |cell: &Json| {
        let whole = |axis| i32::try_from(field_of(cell, axis)?.as_i64()?).ok();
        destination(
            field_of(cell, "Map").and_then(Json::as_str),
            Position::new(whole("X")?, whole("Y")?),
        )
    };
    for block in list.as_array_mut().into_iter().flatten() {
        for field in BlockKind::of(block, level)
            .iter()
            .flat_map(|verb| verb.fields())
        {
            match (field.takes, field_mut(block, field.name)) {
                (Takes::List(level), Some(inner)) => move_cells(inner, level, destination),
                (Takes::Spot, Some(cell)) if let Some((map, at)) = moved(cell) => {
                    for (name, value) in
                        [("Map", map.into()), ("X", at.x.into()), ("Y", at.y.into())]
                    {
                        field_mut(cell, name)
                            .into_iter()
                            .zip([value])
                            .for_each(|(old, value): (_, Json)| *old = value);
                    }
                }
                _ => {}
            }
        }
    }
}

impl Takes {
    /// Whether everything that the value names is in the game.
    pub fn resolves(self, json: &Json, content: &crate::Content) -> bool {
        let mut resolves = true;
        self.visit(&mut json.clone(), &mut |referent, name| {
            resolves &= content.has(referent, name)
        });
        resolves
    }

    /// The names in one field that is no list.
    pub(crate) fn visit(self, json: &mut Json, visit: &mut dyn FnMut(Referent, &mut String)) {
        match (self, json) {
            (Self::Line, Json::String(text)) => {
                expression::rewrite(text, Line::mentions(text), visit)
            }
            (Self::Expression, Json::String(text)) => {
                expression::rewrite(text, expression::mentions(text), visit)
            }
            (Self::Reference(referent), Json::String(text)) => {
                let mut name = text.trim().to_owned();
                let is_actor = matches!(referent, Referent::Actor | Referent::Speaker);
                if !(name.is_empty()
                    || is_actor
                        && ([SELF, LEADER, NOBODY].contains(&name.as_str()) || name.contains('~')))
                {
                    visit(referent, &mut name);
                    if name != text.trim() {
                        *text = name;
                    }
                }
            }
            (Self::Spot, json @ Json::String(_)) => {
                Self::Reference(Referent::Actor).visit(json, visit)
            }
            (Self::Spot, json) => {
                if let Some(map) = field_mut(json, "Map") {
                    Self::Reference(Referent::Map).visit(map, visit);
                }
            }
            (Self::Animation, json) => {
                let old = kind::animation(json).unwrap_or_default();
                let mut new = old.clone();
                for frame in &mut new.0 {
                    visit(Referent::Image, frame);
                }
                if new != old {
                    *json = Value::Animation(new).to_json();
                }
            }
            _ => {}
        }
    }
}
