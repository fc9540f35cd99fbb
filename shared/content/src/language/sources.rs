//! Finding all the text that a player may read.

use std::collections::HashSet;

use indexmap::IndexMap;
use strum::VariantArray;

use super::{LanguageCode, Saying, Term};
use crate::conditions::{BODY_BAG, words};
use crate::expression::{Datum, Expression, Line, Piece};
use crate::property::{Referent, Traits, actor, game, map};
use crate::rules::{self, BlockKind, LineSource, Takes, field, field_of, value_key};
use crate::{Column, Content, Resolver, Subject, Token, fold};

/// A text that stands in more places says only how many more.
const MOST_PLACES: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceText {
    pub text: String,
    pub speakers: Vec<String>,
    /// Such as `Mayor, rule 2, action 1`. For Dungeon's own text, it is where a player sees it.
    pub places: Vec<String>,
    /// What has it first, with the address or the property in that. `None` for Dungeon's own.
    pub origin: Option<(Subject, String)>,
}

impl SourceText {
    /// For the translator. The last gives the places.
    pub(super) fn comments(&self) -> impl Iterator<Item = String> {
        let speakers = Some(&self.speakers).filter(|own| !own.is_empty());
        let speakers = speakers.map(|own| format!("Speaker: {}", listed(own)));
        (speakers.into_iter()).chain([format!("Place: {}", listed(&self.places))])
    }
}

fn listed(items: &[String]) -> String {
    let first = items[..items.len().min(MOST_PLACES)].join("; ");
    match items.len().saturating_sub(MOST_PLACES) {
        0 => first,
        more => format!("{first}; and {more} more"),
    }
}

struct Finder<'a> {
    content: &'a Content,
    texts: IndexMap<String, SourceText>,
}

impl Finder<'_> {
    /// Passes over a text with nothing to translate, and one with a sign that gettext keeps for itself.
    fn add(&mut self, text: &str, place: String) -> Option<&mut SourceText> {
        let is_words = |piece: &Piece| matches!(piece, Piece::Text(text) if text.contains(char::is_alphabetic));
        let has_words = Saying::is_one(text) || Line::new(text).0.iter().any(is_words);
        if !has_words || text.contains(['\0', '\u{4}']) {
            return None;
        }
        let entry = self.texts.entry(text.to_owned());
        let entry = entry.or_insert_with(|| SourceText {
            text: text.to_owned(),
            speakers: Vec::new(),
            places: Vec::new(),
            origin: None,
        });
        entry.places.push(place);
        Some(entry)
    }

    fn add_of(&mut self, subject: &Subject, part: &str, text: &str) -> Option<&mut SourceText> {
        let entry = self.add(text, format!("{}, {part}", self.content.describe(subject)))?;
        (entry.origin).get_or_insert_with(|| (subject.clone(), part.to_owned()));
        Some(entry)
    }

    fn add_lines(&mut self) {
        for line in self.content.lines() {
            let is_quest =
                matches!(line.source, LineSource::Block { field, .. } if *field == field::QUEST);
            let text = if is_quest {
                line.text.trim()
            } else {
                &line.text
            };
            if let Some(entry) = self.add_of(&line.subject, &line.place, text)
                && let Some(speaker) = line.speaker.filter(|own| own != rules::NOBODY)
                && !entry.speakers.contains(&speaker)
            {
                entry.speakers.push(speaker);
            }
        }
        // These may stand inside a longer line.
        for (subject, asked, text) in self.content.asked_texts() {
            if matches!(
                asked.takes,
                Takes::Expression | Takes::Reference(Referent::Speaker)
            ) {
                self.add_of(&subject, &asked.name, text);
            }
        }
    }

    /// Adds the speakers and the texts that rules set. Gives the folded names of the actors that rules bring into view.
    fn add_names_in_rules(&mut self) -> HashSet<String> {
        let content = self.content;
        let mut shown = HashSet::new();
        for (subject, own) in content.records() {
            for (address, json, kind) in own.rules().into_iter().flat_map(rules::blocks) {
                let Ok(kind) = kind else { continue };
                let text = |name| field_of(json, name)?.as_str().map(str::trim);
                let place = address.to_string();
                if let Some(name) = text(field::SPEAKER.name)
                    && ![rules::SELF, rules::LEADER, rules::NOBODY].contains(&name)
                {
                    shown.insert(fold(name).into_owned());
                    if content.actor_named(name).is_none() {
                        self.add_of(&subject, &place, name);
                    }
                }
                if matches!(
                    kind,
                    BlockKind::Join
                        | BlockKind::Battle
                        | BlockKind::Afflict
                        | BlockKind::Spawn
                        | BlockKind::Become
                ) {
                    shown.extend(text(kind.name()).map(|name| fold(name).into_owned()));
                } else if kind == BlockKind::Set
                    && let Some(Ok(Expression::Literal(Datum::Text(value)))) =
                        text(field::VALUE.name).map(str::parse)
                {
                    self.add_of(&subject, &place, &value);
                }
            }
        }
        for (_, asked, text) in content.asked_texts() {
            if let Takes::Reference(Referent::Actor | Referent::Granter | Referent::Template) =
                asked.takes
            {
                shown.insert(fold(text.trim()).into_owned());
            }
        }
        shown
    }

    /// Adds the texts that lines read from other actors than `self`. Gives the folded names of those whose own names
    /// they read.
    fn add_values_of_others(&mut self) -> HashSet<String> {
        let content = self.content;
        let (mut keys, mut shown) = (HashSet::new(), HashSet::new());
        let lines = content.lines();
        for piece in lines.iter().flat_map(|line| Line::new(&line.text).0) {
            let Piece::Value(Expression::Name(name)) = piece else {
                continue;
            };
            let Some(value) = content
                .own_value(&name)
                .filter(|own| own.owner != rules::SELF)
            else {
                continue;
            };
            if value_key(value.property) == value_key(actor::DISPLAY_NAME.name) {
                shown.insert(fold(value.owner).into_owned());
            }
            keys.insert(value_key(value.property));
        }
        for (subject, own) in content.records() {
            for (name, json) in own
                .custom()
                .filter(|(name, _)| keys.contains(&value_key(name)))
            {
                self.add_of(&subject, name, json.as_str().unwrap_or_default());
            }
        }
        shown
    }

    fn add_names(&mut self) {
        let content = self.content;
        let mut shown = self.add_names_in_rules();
        shown.extend(self.add_values_of_others());
        let states = (content.abilities().rows.iter()).filter_map(|row| content.state_of(row));
        let party = content.settings().get(&game::PARTY);
        let named = states.chain(party.iter().map(String::as_str));
        shown.extend(named.map(|name| fold(name).into_owned()));
        let resolver = Resolver::new(content);
        for (key, own) in content.actors() {
            let (subject, traits) = (Subject::Actor(key), resolver.traits(own));
            if shown.contains(fold(own.unique_name()).as_ref())
                || !own.get(&actor::GRANTER) && is_named_in_play(&traits)
            {
                self.add_of(&subject, "name", &traits.display_name());
            }
        }
        for name in content.type_names() {
            if shown.contains(fold(name).as_ref()) || name == BODY_BAG {
                self.add_of(&Subject::Type(name.to_owned()), "name", name);
            }
        }
        for (name, own) in content.maps().iter() {
            let subject = Subject::Map(name.clone());
            self.add_of(&subject, map::DISPLAY_NAME.name, &own.display_name(name));
        }
        for (row, ability) in content.abilities().rows.iter().enumerate() {
            let subject = Subject::Ability(row);
            self.add_of(&subject, "name", ability.name());
            self.add_of(&subject, "description", ability.cell(Column::Description));
            if let Some(element) = ability.tokens().text(Token::Element) {
                self.add_of(&subject, "element", &fold(element));
            }
        }
    }
}

/// Whether a message, a panel or a line could give its name.
fn is_named_in_play(traits: &Traits<'_>) -> bool {
    let flags = [
        &actor::HOSTILE,
        &actor::TRADE,
        &actor::PURGE,
        &actor::SEALED,
    ];
    let holds_things = !traits.get(&actor::INVENTORY).is_empty() && !traits.get(&actor::PICKUP);
    let has_rules = traits.rule_lists().next().is_some() && !traits.get(&actor::HIDDEN);
    flags.into_iter().any(|flag| traits.get(flag))
        || holds_things
        || has_rules
        || traits.is_treasure()
}

impl Content {
    /// What must be translated for a player of that language: the game's text, and then Dungeon's own. Each text is
    /// given once. The game's is left out for its own language, and Dungeon's for English.
    pub fn source_texts(&self, code: &LanguageCode) -> Vec<SourceText> {
        let mut finder = Finder {
            content: self,
            texts: IndexMap::new(),
        };
        let (needs_own, needs_ours) = (*code != self.source_language(), !code.is_english());
        if needs_own {
            for key in [&game::TITLE, &game::CREDITS] {
                finder.add_of(
                    &Subject::Settings,
                    key.name,
                    self.settings().get(key).trim(),
                );
            }
            finder.add_lines();
            finder.add_names();
        }
        for key in Term::VARIANTS.iter().map(|term| term.key()) {
            let text = self.conditions().text(key);
            let is_ours = text == key.usual_text();
            if needs_own && !is_ours || needs_ours && is_ours {
                let subject = Subject::Conditions(words::CURRENCY.group.to_owned());
                finder.add_of(&subject, key.name, &text);
            }
        }
        let has_puzzle = self.has_puzzle();
        let is_needed = |own: &&Saying| needs_ours && (has_puzzle || !own.is_of_the_puzzle());
        for saying in Saying::VARIANTS.iter().filter(is_needed) {
            finder.add(saying.english(), saying.place().to_owned());
        }
        finder.texts.into_values().collect()
    }
}
