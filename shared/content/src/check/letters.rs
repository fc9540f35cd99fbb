//! Warnings of letters that only the designer's own machine may be able to draw.

use std::collections::HashMap;

use indexmap::IndexSet;
use serde_json::Value as Json;

use super::Checker;
use crate::conditions::words;
use crate::property::{Referent, actor, game};
use crate::rules::{self, Takes, field_of};
use crate::{Column, Content, Problem, Properties, Subject, Value, fonts};

/// The most warnings that are given. One font mends them all, so a game that is wholly in such letters needs no more.
const MOST_WARNINGS: usize = 10;
const MOST_LETTERS_SHOWN: usize = 12;

/// Text that a player may see.
struct Shown<'a> {
    subject: Subject,
    property: &'a str,
    text: String,
}

/// Finds the letters that no font of the game or the player has.
pub(super) struct MissingLetters {
    fonts: Vec<fonts::Font>,
    known: HashMap<char, bool>,
}

impl MissingLetters {
    pub(super) fn new(content: &Content) -> Self {
        Self {
            fonts: content.fonts(),
            known: HashMap::new(),
        }
    }

    pub(super) fn of(&mut self, text: &str) -> IndexSet<char> {
        let is_missing = |letter: &char| {
            *self.known.entry(*letter).or_insert_with(|| {
                is_drawn(*letter)
                    && !fonts::is_built_in(*letter)
                    && !self.fonts.iter().any(|font| font.has(*letter))
            })
        };
        let beyond_ascii = text.chars().filter(|letter| !letter.is_ascii());
        beyond_ascii.filter(is_missing).collect()
    }

    pub(super) fn warning(missing: &IndexSet<char>) -> String {
        let listed = missing.iter().take(MOST_LETTERS_SHOWN).map(char::to_string);
        let mut message = format!(
            "no font of the game has the letters {}",
            listed.collect::<Vec<_>>().join(" ")
        );
        if missing.len() > MOST_LETTERS_SHOWN {
            message += &format!(" and {} more", missing.len() - MOST_LETTERS_SHOWN);
        }
        message + ", so some players will see boxes. Put a font that has them in fonts/"
    }
}

impl Checker<'_> {
    pub(super) fn check_letters(&mut self) {
        let mut letters = MissingLetters::new(self.content);
        let mut found = Vec::new();
        for shown in self.shown_texts() {
            let missing = letters.of(&shown.text);
            if !missing.is_empty() {
                found.push((shown, missing));
            }
        }
        for (index, (shown, missing)) in found.iter().take(MOST_WARNINGS).enumerate() {
            let mut message = MissingLetters::warning(missing);
            if index + 1 == MOST_WARNINGS && found.len() > MOST_WARNINGS {
                message += &format!(". The same goes for {} more", found.len() - MOST_WARNINGS);
            }
            self.report(Problem::warning, &shown.subject, shown.property, message);
        }
    }

    fn shown_texts(&self) -> Vec<Shown<'static>> {
        let content = self.content;
        let mut texts = Vec::new();
        let mut add = |subject: &Subject, property, text: String| {
            if !text.is_ascii() {
                texts.push(Shown {
                    subject: subject.clone(),
                    property,
                    text,
                });
            }
        };
        for key in [&game::TITLE, &game::AUTHOR, &game::VERSION, &game::CREDITS] {
            add(&Subject::Settings, key.name, content.settings().get(key));
        }
        for (group, own) in content.conditions().groups() {
            for row in words::ALL.iter().filter(|row| row.group == group) {
                if let Some(Value::Text(text)) = own.value(row.name) {
                    add(
                        &Subject::Conditions(group.to_owned()),
                        row.name,
                        text.clone(),
                    );
                }
            }
        }
        for (subject, own) in content.records() {
            if let Subject::Actor(_) = subject {
                add(
                    &subject,
                    actor::UNIQUE_NAME.name,
                    own.unique_name().to_owned(),
                );
            }
            let shown = own.own(&actor::DISPLAY_NAME).unwrap_or_default();
            add(&subject, actor::DISPLAY_NAME.name, shown);
            add(&subject, actor::RULES.name, spoken_text(own));
        }
        for (subject, asked, text) in content.asked_texts() {
            if asked.takes == Takes::Line {
                add(&subject, "", text.to_owned());
            }
        }
        for (row, ability) in content.abilities().rows.iter().enumerate() {
            let name = ability.name();
            let description = ability.cell(Column::Description);
            let column = if name.is_ascii() {
                Column::Description
            } else {
                Column::Name
            };
            add(
                &Subject::Ability(row),
                column.header(),
                format!("{name} {description}"),
            );
        }
        texts
    }
}

fn is_ascii(json: &Json) -> bool {
    match json {
        Json::String(text) => text.is_ascii(),
        Json::Array(list) => list.iter().all(is_ascii),
        Json::Object(object) => object.values().all(is_ascii),
        Json::Null | Json::Bool(_) | Json::Number(_) => true,
    }
}

/// The lines and the speakers of a record's rules, joined, unless the rules are all in ASCII.
fn spoken_text(own: &Properties) -> String {
    let Some(Value::Raw(list)) = own.value(actor::RULES.name) else {
        return String::new();
    };
    if is_ascii(list) {
        return String::new();
    }
    let mut text = String::new();
    for (_, block, verb) in rules::blocks(list) {
        for field in verb.iter().flat_map(|verb| verb.fields()) {
            if matches!(
                field.takes,
                Takes::Line | Takes::Reference(Referent::Speaker)
            ) {
                text += &field_of(block, field.name)
                    .map(ToString::to_string)
                    .unwrap_or_default();
            }
        }
    }
    text
}

/// Spaces, joiners, marks of direction and variation selectors need no glyph.
fn is_drawn(letter: char) -> bool {
    let is_invisible = matches!(
        letter,
        '\u{AD}' | '\u{61C}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}'
    );
    !(is_invisible || letter.is_whitespace() || letter.is_control())
}
