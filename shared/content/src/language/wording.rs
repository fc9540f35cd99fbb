//! Looking words up in play.

use std::collections::HashMap;
use std::fmt::Display;

use strum::VariantArray;

use super::{Catalogue, LanguageCode, Saying, Status};
use crate::Content;
use crate::conditions::words;
use crate::expression::{Line, Piece};
use crate::property::Key;

/// A word that a game may have its own of. A [`Saying`] has it by its name in `{ }`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Term {
    Currency,
    Hp,
    Mp,
    Xp,
    Level,
    Attack,
    Defense,
    Speed,
}

impl Term {
    pub(super) fn key(self) -> &'static Key<String> {
        match self {
            Self::Currency => &words::CURRENCY,
            Self::Hp => &words::HP,
            Self::Mp => &words::MP,
            Self::Xp => &words::XP,
            Self::Level => &words::LEVEL,
            Self::Attack => &words::ATTACK,
            Self::Defense => &words::DEFENSE,
            Self::Speed => &words::SPEED,
        }
    }

    fn named(name: &str) -> Option<Self> {
        (Self::VARIANTS.iter().copied()).find(|term| term.key().name == name)
    }
}

#[derive(Clone, Debug)]
enum Part {
    Text(String),
    /// Its index among the values of the source text.
    Value(usize),
}

/// The game's own terms, and its text in one language. The default is English with the usual terms.
#[derive(Clone, Debug, Default)]
pub struct Wording {
    /// By [`Term`]. It is empty if the game has none of its own.
    terms: Vec<String>,
    /// Each as it was written, and taken apart.
    translations: HashMap<String, (String, Vec<Part>)>,
    is_right_to_left: bool,
}

/// `None` if the translation has a value that its source does not work out.
fn compiled(source: &str, translation: &str) -> Option<Vec<Part>> {
    let values = Line::written_values(source);
    let part = |piece| match piece {
        Piece::Text(text) => Some(Part::Text(text)),
        Piece::Value(value) => (values.iter().position(|(_, own)| *own == value)).map(Part::Value),
    };
    Line::new(translation).0.into_iter().map(part).collect()
}

impl Wording {
    /// With the game's own terms, and nothing translated.
    pub fn of(content: &Content) -> Self {
        let conditions = content.conditions();
        let keys = Term::VARIANTS.iter().map(|term| term.key());
        let has_own = keys.clone().any(|key| !conditions.get(key).is_empty());
        Self {
            terms: (keys.filter(|_| has_own).map(|key| conditions.text(key))).collect(),
            ..Self::default()
        }
    }

    /// Whatever the language's catalogue lacks stays as it was written.
    pub fn in_language(content: &Content, code: &LanguageCode) -> Self {
        let catalogue =
            (content.catalogue_path(code)).and_then(|path| content.catalogue(path)?.ok());
        let mut translations = HashMap::new();
        for message in catalogue.iter().flat_map(Catalogue::messages) {
            if message.status() == Status::Translated
                && let Some(parts) = compiled(message.source(), message.translation())
            {
                translations
                    .entry(message.source().to_owned())
                    .or_insert_with(|| (message.translation().to_owned(), parts));
            }
        }
        Self {
            translations,
            is_right_to_left: code.is_right_to_left(),
            ..Self::of(content)
        }
    }

    pub fn has_own_terms(&self) -> bool {
        !self.terms.is_empty()
    }

    pub fn is_right_to_left(&self) -> bool {
        self.is_right_to_left
    }

    pub fn term(&self, term: Term) -> &str {
        let own = self.terms.get(term as usize).map(String::as_str);
        self.text(own.unwrap_or_else(|| term.key().usual_text()))
    }

    /// A name, or any other text of the game's that has no values.
    pub fn text<'a>(&'a self, source: &'a str) -> &'a str {
        match self.translations.get(source) {
            Some((_, parts)) if let [Part::Text(text)] = &parts[..] => text,
            Some((written, _)) => written,
            None => source,
        }
    }

    /// A line of the game's with these values, which are translated even if it is not.
    pub fn filled(&self, source: &str, values: &[String]) -> String {
        let values: Vec<_> = values.iter().map(|value| self.text(value)).collect();
        self.line(source, &values).unwrap_or_else(|| {
            let mut values = values.into_iter();
            let piece = |piece| match piece {
                Piece::Text(text) => text,
                Piece::Value(_) => values.next().unwrap_or_default().to_owned(),
            };
            Line::new(source).0.into_iter().map(piece).collect()
        })
    }

    /// `None` if it has no translation. The values have been translated.
    fn line(&self, source: &str, values: &[&str]) -> Option<String> {
        let (_, parts) = self.translations.get(source)?;
        let texts = parts.iter().map(|part| match part {
            Part::Text(text) => Some(text.as_str()),
            Part::Value(index) => values.get(*index).copied(),
        });
        texts.collect()
    }

    /// `values` are those of the saying's English, in order, without the terms. Names among them are translated.
    pub fn say(&self, saying: Saying, values: &[&dyn Display]) -> String {
        let values: Vec<_> = values.iter().map(ToString::to_string).collect();
        let values: Vec<_> = values.iter().map(|value| self.text(value)).collect();
        self.say_of(saying, &values)
    }

    /// Like [`Self::say`], for values that are in the player's language already. A word of that language may also be
    /// one of the game's, and must not be translated again.
    pub fn say_of(&self, saying: Saying, values: &[&str]) -> String {
        let source = saying.english();
        let mut given = values.iter().copied();
        let (mut english, mut all) = (String::new(), Vec::new());
        for piece in source.split('{') {
            let Some((name, rest)) = piece.split_once('}') else {
                english += piece;
                continue;
            };
            let value = match Term::named(name) {
                Some(term) => self.term(term),
                None => given.next().unwrap_or_default(),
            };
            english += value;
            english += rest;
            all.push(value);
        }
        debug_assert!(given.next().is_none(), "{source} has fewer values");
        self.line(source, &all).unwrap_or(english)
    }

    /// A saying that has no values and no terms.
    pub fn word(&self, saying: Saying) -> &str {
        self.text(saying.english())
    }
}
