//! The text that rules show to players.

use super::{Takes, blocks, field_of};
use crate::property::actor;
use crate::{Content, Subject, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrittenLine {
    pub subject: Subject,
    /// Such as `rule 2, action 1`.
    pub place: String,
    pub text: String,
}

impl Content {
    /// Every line of dialogue, question, choice and banner.
    pub fn lines(&self) -> Vec<WrittenLine> {
        let mut lines = Vec::new();
        for (subject, own) in self.records() {
            let Some(Value::Raw(rules)) = own.value(actor::RULES.name) else {
                continue;
            };
            for (address, json, kind) in blocks(rules) {
                let fields = kind
                    .iter()
                    .flat_map(|kind| kind.fields())
                    .filter(|field| field.takes == Takes::Line);
                for text in fields.filter_map(|field| field_of(json, field.name)?.as_str()) {
                    lines.push(WrittenLine {
                        subject: subject.clone(),
                        place: address.to_string(),
                        text: text.to_owned(),
                    });
                }
            }
        }
        lines
    }
}
