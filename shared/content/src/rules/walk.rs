//! Goes through every block of a list of rules, readable or not.

use serde_json::Value as Json;

use super::edit::field_mut;
use super::{
    ATTACK, Address, BlockKind, Field, LEADER, Level, ListAddress, NO_TILE, NOBODY, NOTHING, PARTY,
    SELF, Takes, field_of,
};
use crate::expression::{self, Line};
use crate::property::{Referent, kind};
use crate::{Position, Value, same_name};

/// Where a cell has gone, given its map if that is named.
type Destination<'f, 'a> = &'f dyn Fn(Option<&str>, Position) -> Option<(&'a str, Position)>;

/// Each before those inside it, with its verb or why it has none.
pub fn blocks(rules: &Json) -> Vec<(Address, &Json, Result<BlockKind, String>)> {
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
    change_blocks(list, level, &mut |kind, block| {
        for field in kind.fields() {
            if let Some(json) = field_mut(block, field.name) {
                field.visit(json, visit);
            }
        }
    });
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
    change_blocks(list, level, &mut |kind, block| {
        for field in kind
            .fields()
            .iter()
            .filter(|field| field.takes == Takes::Spot)
        {
            let Some(cell) = field_mut(block, field.name) else {
                continue;
            };
            let Some((map, at)) = moved(cell) else {
                continue;
            };
            for (name, value) in [("Map", map.into()), ("X", at.x.into()), ("Y", at.y.into())] {
                if let Some(old) = field_mut(cell, name) {
                    *old = value;
                }
            }
        }
    });
}

/// Lets `change` see and change each block of a list, each before those inside it.
pub(crate) fn change_blocks(
    list: &mut Json,
    level: Level,
    change: &mut dyn FnMut(BlockKind, &mut Json),
) {
    for block in list.as_array_mut().into_iter().flatten() {
        let Ok(kind) = BlockKind::of(block, level) else {
            continue;
        };
        change(kind, block);
        for field in kind.fields() {
            if let (Takes::List(level), Some(inner)) = (field.takes, field_mut(block, field.name)) {
                change_blocks(inner, level, change);
            }
        }
    }
}

impl Field {
    /// The names in its value. The words that it takes in the place of a name are none.
    pub(crate) fn visit(&self, json: &mut Json, visit: &mut dyn FnMut(Referent, &mut String)) {
        let is_word = |text: &str| self.words().iter().any(|word| same_name(word, text.trim()));
        if !json.as_str().is_some_and(is_word) {
            self.takes.visit(json, visit);
        }
    }

    /// What it takes in the place of an ability or a tile.
    #[doc(hidden)]
    pub fn words(&self) -> &'static [&'static str] {
        if self.name == BlockKind::Use.name() {
            &[ATTACK, NOTHING]
        } else if self.name == BlockKind::SetTile.name() {
            &[NO_TILE]
        } else {
            &[]
        }
    }
}

impl Takes {
    /// Whether everything that the value names is in the game.
    pub fn resolves(self, json: &Json, content: &crate::Content) -> bool {
        let mut resolves = true;
        if let Some(name) = json.as_str().filter(|_| self == Self::Picture)
            && !(name.is_empty() || self.is_worked_out(json))
        {
            return content.asset(crate::assets::Asset::Picture, name).is_some();
        }
        self.visit(&mut json.clone(), &mut |referent, name| {
            resolves &= content.has(referent, name)
        });
        resolves
    }

    /// The names in one field that is no list.
    pub(crate) fn visit(self, json: &mut Json, visit: &mut dyn FnMut(Referent, &mut String)) {
        let takes = if self.is_worked_out(json) {
            Self::Line
        } else {
            self
        };
        match (takes, json) {
            (Self::Line, Json::String(text)) => {
                expression::rewrite(text, Line::mentions(text), visit);
                expression::Markup::visit_icons(text, visit);
            }
            (Self::Expression, Json::String(text)) => {
                expression::rewrite(text, expression::mentions(text), visit)
            }
            (Self::Reference(referent), Json::String(text)) => {
                let mut name = text.trim().to_owned();
                let is_actor = matches!(referent, Referent::Actor | Referent::Speaker);
                if !(name.is_empty()
                    || is_actor
                        && ([SELF, LEADER, NOBODY, PARTY].contains(&name.as_str())
                            || name.contains('~')))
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
