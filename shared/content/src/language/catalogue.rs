//! One language's translations, as gettext keeps them.

use std::collections::HashSet;
use std::fmt;

use ferrocat_po::{MsgStr, PoFile, PoItem};
use serde_json::Value as Json;

use super::Saying;
use crate::expression::Line;
use crate::model::JsonObject;
use crate::property::Referent;
use crate::rules::Takes;

pub(super) const FUZZY: &str = "fuzzy";
/// It starts the comment that gives the text which a fuzzy translation was made for.
pub(super) const WAS: &str = "Was: ";

#[derive(Clone, Debug)]
pub struct Catalogue {
    /// The header and its comments.
    pub(crate) head: PoFile,
    pub(crate) messages: Vec<Message>,
}

/// A text with its translation.
#[derive(Clone, Debug)]
pub struct Message {
    pub(crate) item: PoItem,
    /// Where it was read.
    pub(crate) line: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Translated,
    /// Its text has changed since it was translated, so players get the source text.
    Changed,
    Missing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub translated: usize,
    pub changed: usize,
    pub missing: usize,
}

impl PartialEq for Message {
    fn eq(&self, other: &Self) -> bool {
        self.item == other.item
    }
}

impl Message {
    pub fn source(&self) -> &str {
        &self.item.msgid
    }

    pub fn translation(&self) -> &str {
        self.item.msgstr.first().unwrap_or_default()
    }

    /// What no other message of a catalogue may have.
    pub(crate) fn key(&self) -> (Option<String>, String) {
        (self.item.msgctxt.clone(), self.item.msgid.clone())
    }

    pub(crate) fn is_fuzzy(&self) -> bool {
        self.item.flags.iter().any(|flag| flag == FUZZY)
    }

    pub fn status(&self) -> Status {
        if self.translation().is_empty() {
            Status::Missing
        } else if self.is_fuzzy() {
            Status::Changed
        } else {
            Status::Translated
        }
    }

    /// The text that its translation was made for, if that is another.
    pub fn earlier_source(&self) -> Option<&str> {
        let mut comments = self.item.extracted_comments.iter();
        comments.find_map(|comment| comment.strip_prefix(WAS))
    }

    /// The values in `{ }` that the source has and the translation lacks, and those that only the translation has.
    pub fn unmatched_values(&self) -> [Vec<&str>; 2] {
        let [source, own] = [self.source(), self.translation()].map(Line::written_values);
        [(&source, &own), (&own, &source)].map(|(values, others)| {
            let lacking = values
                .iter()
                .filter(|(_, value)| others.iter().all(|(_, other)| other != value));
            lacking.map(|(written, _)| *written).collect()
        })
    }

    /// What is wrong with the translation's values, if anything is.
    pub fn fault(&self) -> Option<String> {
        if self.status() != Status::Translated {
            return None;
        }
        Some(match self.unmatched_values().map(|own| own.join(" and ")) {
            [lost, added] if added.is_empty() && lost.is_empty() => return None,
            [lost, added] if added.is_empty() => format!("has lost {lost}"),
            [lost, added] if lost.is_empty() => {
                format!("has {added}, which the text has not, so it is not used")
            }
            [lost, added] => format!("has {added} and has lost {lost}, so it is not used"),
        })
    }

    pub(super) fn set_translation(&mut self, text: &str, is_fuzzy: bool) {
        let mut text = text.trim_matches('\n').to_owned();
        // gettext requires that the two start and end alike.
        if !text.is_empty() && self.source().starts_with('\n') {
            text.insert(0, '\n');
        }
        if !text.is_empty() && self.source().ends_with('\n') {
            text.push('\n');
        }
        let item = &mut self.item;
        (item.msgstr, item.msgid_plural) = (MsgStr::Singular(text), None);
        let flags = item.flags.iter().filter(|flag| *flag != FUZZY).cloned();
        item.flags = flags.chain(is_fuzzy.then(|| FUZZY.to_owned())).collect();
        let comments = item.extracted_comments.iter().cloned();
        item.extracted_comments = comments.filter(|own| !own.starts_with(WAS)).collect();
    }
}

impl Catalogue {
    /// Without those that gettext calls obsolete, and those with a context, which are not Dungeon's.
    pub fn messages(&self) -> impl Iterator<Item = &Message> {
        (self.messages.iter()).filter(|own| !own.item.obsolete && own.item.msgctxt.is_none())
    }

    /// Gives a text its translation, which then counts as checked. An empty one takes it away.
    pub fn translate(&mut self, source: &str, translation: &str) {
        for message in &mut self.messages {
            if message.source() == source && message.item.msgctxt.is_none() {
                message.set_translation(translation, false);
            }
        }
    }

    pub fn progress(&self) -> Progress {
        let mut progress = Progress::default();
        for message in self.messages() {
            *match message.status() {
                Status::Translated => &mut progress.translated,
                Status::Changed => &mut progress.changed,
                Status::Missing => &mut progress.missing,
            } += 1;
        }
        progress
    }

    /// Each translation under its text, for a diff.
    pub(crate) fn values(&self) -> JsonObject {
        let value = |message: &Message| {
            let text = match message.status() {
                Status::Translated => message.translation().to_owned(),
                Status::Changed => format!("{} (to be checked)", message.translation()),
                Status::Missing => return None,
            };
            Some((message.source().to_owned(), text.into()))
        };
        self.messages().filter_map(value).collect()
    }

    /// Lets `visit` see and change the names in the game's lines. The values of Dungeon's own are no flags.
    pub(crate) fn visit_references(&mut self, visit: &mut dyn FnMut(Referent, &mut String)) {
        let mut rewritten = |text: &str| {
            let mut json = Json::from(text);
            Takes::Line.visit(&mut json, visit);
            json.as_str().unwrap_or(text).to_owned()
        };
        let mut taken: HashSet<_> = self.messages.iter().map(Message::key).collect();
        for message in &mut self.messages {
            if !message.source().contains(['{', '[']) || Saying::is_one(message.source()) {
                continue;
            }
            let source = rewritten(message.source());
            let is_new = taken.insert((message.item.msgctxt.clone(), source.clone()));
            if is_new || source == message.source() {
                message.item.msgid = source;
                if let MsgStr::Singular(text) = &mut message.item.msgstr {
                    *text = rewritten(text);
                }
            }
        }
    }
}

impl Progress {
    pub fn total(self) -> usize {
        self.translated + self.changed + self.missing
    }

    /// It is rounded down, so that 100 means all.
    pub fn percent(self) -> usize {
        (100 * self.translated)
            .checked_div(self.total())
            .unwrap_or(100)
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (total, percent) = (self.total(), self.percent());
        write!(f, "{} of {total} translated ({percent}%)", self.translated)?;
        if self.changed > 0 {
            write!(f, ", {} changed", self.changed)?;
        }
        if self.missing > 0 {
            write!(f, ", {} missing", self.missing)?;
        }
        Ok(())
    }
}
