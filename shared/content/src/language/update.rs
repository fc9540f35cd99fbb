//! Bringing a catalogue up to date with the game's text. No translation is ever dropped.

use indexmap::IndexMap;

use super::catalogue::{Catalogue, Message, Status, WAS};
use super::sources::SourceText;

/// How alike two texts must be, from 0 to 1, for one to be taken as the other reworded.
const ALIKE: f64 = 0.6;
/// The same for two that stand in one place.
const ALIKE_IN_PLACE: f64 = 0.25;
/// Beyond this many pairs of a new text and a lost one, only those in one place are compared.
const MOST_PAIRS: usize = 200_000;

/// A comment takes one line.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ").trim().to_owned()
}

impl Catalogue {
    /// It has a message for each of `sources`, in their order. A reworded text keeps its old translation, marked
    /// fuzzy. The translations of texts that are gone follow as obsolete, and come back if their texts do.
    pub(super) fn updated(self, sources: &[SourceText]) -> Self {
        let mut old = IndexMap::new();
        for message in self.messages {
            // Of two for one text, the first with a translation counts.
            let known: &mut Message = old.entry(message.key()).or_insert(message.clone());
            if known.status() == Status::Missing && message.status() != Status::Missing {
                *known = message;
            }
        }
        let mut old: IndexMap<_, _> = old.into_iter().map(|(key, own)| (key, Some(own))).collect();
        let found: Vec<_> = (sources.iter())
            .map(|source| old.get_mut(&(None, source.text.clone()))?.take())
            .collect();
        let mut gone: Vec<_> = old.into_values().flatten().collect();
        gone.retain(|own| own.status() != Status::Missing || !own.item.comments.is_empty());
        let reworded: Vec<_> = (gone.iter())
            .filter(|own| !own.item.obsolete && own.status() != Status::Missing)
            .collect();
        // After a merge, a new text may have its message already, while a translator has worked on the old one.
        let is_open = |found: &Option<Message>| {
            found.as_ref().is_none_or(|own| match own.status() {
                Status::Missing => true,
                Status::Changed => reworded
                    .iter()
                    .any(|old| own.earlier_source() == Some(&one_line(old.source()))),
                Status::Translated => false,
            })
        };
        let new_count = found.iter().filter(|found| is_open(found)).count();
        let compares_all = new_count * reworded.len() <= MOST_PAIRS;

        let mut messages = Vec::new();
        for (source, found) in sources.iter().zip(found) {
            let mut comments: Vec<_> = source.comments().map(|own| one_line(&own)).collect();
            let earlier = (is_open(&found))
                .then(|| earlier_form(source, &comments, &reworded, compares_all))
                .flatten();
            let mut message = match (found, earlier) {
                (Some(known), None) => known,
                (known, _) => {
                    let mut message = Message::for_text(&source.text, earlier);
                    if let Some(known) = known.filter(|own| !own.item.comments.is_empty()) {
                        message.item.comments = known.item.comments;
                    }
                    message
                }
            };
            if let Some(earlier) = message.earlier_source().filter(|_| message.is_fuzzy()) {
                comments.push(format!("{WAS}{earlier}"));
            }
            message.item.extracted_comments = comments.into();
            message.item.obsolete = false;
            messages.push(message);
        }
        for mut message in gone {
            message.item.obsolete = true;
            message.item.extracted_comments.clear();
            messages.push(message);
        }
        Self { messages, ..self }
    }
}

fn earlier_form<'a>(
    source: &SourceText,
    comments: &[String],
    candidates: &[&'a Message],
    compares_all: bool,
) -> Option<&'a Message> {
    let place = comments.last();
    let score = |old: &&'a Message| {
        let is_in_place = place.is_some_and(|place| old.item.extracted_comments.contains(place));
        let least = match is_in_place {
            true => ALIKE_IN_PLACE,
            false if compares_all => ALIKE,
            false => return None,
        };
        let likeness = strsim::sorensen_dice(old.source(), &source.text);
        (likeness >= least).then_some((likeness - least, *old))
    };
    let scored = candidates.iter().filter_map(score);
    let (_, best) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(best)
}

impl Message {
    fn for_text(text: &str, earlier: Option<&Self>) -> Self {
        let mut message = Self {
            item: ferrocat_po::PoItem::default(),
            line: None,
        };
        text.clone_into(&mut message.item.msgid);
        message.set_translation(earlier.map_or("", Self::translation), earlier.is_some());
        if let Some(earlier) = earlier {
            let was = earlier.earlier_source().unwrap_or(earlier.source());
            let comment = format!("{WAS}{}", one_line(was));
            message.item.extracted_comments.push(comment);
            message.item.comments.clone_from(&earlier.item.comments);
        }
        message
    }
}
