//! The text that rules show to players.

use serde_json::Value as Json;

use super::{Address, BlockKind, Field, SELF, Takes, blocks, field_of};
use crate::property::{Referent, actor};
use crate::{Content, Format, Subject, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrittenLine {
    pub subject: Subject,
    /// Such as `rule 2, action 1`.
    pub place: String,
    pub text: String,
    /// Who says it, if anyone does. In an actor's rules, `self` is given as that actor's name.
    pub speaker: Option<String>,
    #[doc(hidden)]
    pub source: LineSource,
}

/// Where its subject keeps a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LineSource {
    Block {
        address: Address,
        kind: BlockKind,
        field: &'static Field,
    },
    /// In the custom property that its place names, which rules show.
    Property,
}

impl Content {
    /// Every line of dialogue, question, choice and banner, and every own value that a rule shows as one.
    pub fn lines(&self) -> Vec<WrittenLine> {
        let mut lines = Vec::new();
        for (subject, own) in self.records() {
            let Some(Value::Raw(rules)) = own.value(actor::RULES.name) else {
                continue;
            };
            for (address, json, kind) in blocks(rules) {
                let Ok(kind) = kind else { continue };
                let fields = kind.fields().iter();
                for field in fields.filter(|field| field.takes == Takes::Line) {
                    let Some(text) = field_of(json, field.name).and_then(Json::as_str) else {
                        continue;
                    };
                    // Those values are listed with the actors that have them.
                    if text
                        .strip_prefix("{self.")
                        .and_then(|rest| rest.strip_suffix('}'))
                        .is_some_and(|name| !name.contains(['{', ' ']))
                        && self.format() == Format::Two
                    {
                        continue;
                    }
                    let speaker = speaker(json, kind).map(|name| match subject {
                        Subject::Actor(_) if name == SELF => own.unique_name(),
                        _ => name,
                    });
                    lines.push(WrittenLine {
                        subject: subject.clone(),
                        place: address.to_string(),
                        text: text.to_owned(),
                        speaker: speaker.map(str::to_owned),
                        source: LineSource::Block {
                            address: address.clone(),
                            kind,
                            field,
                        },
                    });
                }
            }
        }
        for (subject, asked, text) in self.asked_texts() {
            if asked.takes == Takes::Line {
                lines.push(WrittenLine {
                    subject,
                    place: asked.name,
                    text: text.to_owned(),
                    speaker: None,
                    source: LineSource::Property,
                });
            }
        }
        lines
    }
}

/// A block's Speaker or, as with a Bubble, the actor that it is over.
fn speaker(json: &Json, kind: BlockKind) -> Option<&str> {
    let field = kind.fields().iter().find(|field| {
        matches!(
            field.takes,
            Takes::Reference(Referent::Speaker | Referent::Actor)
        )
    })?;
    let name = field_of(json, field.name).and_then(Json::as_str);
    Some(
        name.map(str::trim)
            .filter(|name| !name.is_empty())
            .unwrap_or(field.default),
    )
}
