//! The names that a playtest script mentions, so that renames reach them. The steps themselves are the simulation's.

use std::ops::Range;

use super::text;
use crate::expression::{self, Mention};
use crate::property::Referent;
use crate::references::Target;

/// Finds each name in a script, with the kind of thing that it names, in order.
pub(crate) fn references(bytes: &[u8]) -> Vec<(Referent, String)> {
    let found = text::decode(bytes).map(|(text, _)| {
        text.split('\n')
            .flat_map(mentions)
            .map(|found| (found.referent, found.name))
            .collect()
    });
    found.unwrap_or_default()
}

/// The script with every name of `target` replaced, and nothing else changed.
pub(crate) fn rewrite(bytes: &[u8], target: &Target, new: &str) -> Option<Vec<u8>> {
    let (text, style) = text::decode(bytes).ok()?;
    let line = |line: &str| {
        let mut line_now = line.to_owned();
        let mut old = mentions(line);
        old.retain(|found| target.matches(found.referent, &found.name));
        old.dedup_by_key(|found| found.span.clone());
        expression::rewrite(&mut line_now, old, &mut |referent, name| {
            target.rename_in(referent, name, new)
        });
        line_now
    };
    Some(style.encode(text.split_inclusive('\n').map(line).collect()))
}

fn mentions(line: &str) -> Vec<Mention> {
    let words = words(line);
    let [(verb, _), (name, span), ..] = words.as_slice() else {
        return Vec::new();
    };
    let named = |referent| Mention {
        referent,
        name: name.clone(),
        span: span.clone(),
    };
    let end = words.last().map_or(0, |(_, span)| span.end);
    let in_expression = |start: usize| {
        expression::mentions(&line[start..end])
            .into_iter()
            .map(move |found| found.after(start))
    };
    match verb.to_ascii_lowercase().as_str() {
        "start" if words.len() > 2 => vec![named(Referent::Map)],
        "walk-to" | "follow" if words.len() == 2 => vec![named(Referent::Actor)],
        "party" => words[1..]
            .iter()
            .map(|(name, span)| Mention {
                referent: Referent::Actor,
                name: name.clone(),
                span: span.clone(),
            })
            .collect(),
        "give" | "use" => vec![named(Referent::Ability)],
        // A row that is chosen may also be a battle's target.
        "choose" => vec![named(Referent::Ability), named(Referent::Actor)],
        "set" => std::iter::once(named(Referent::Flag))
            .chain(in_expression(span.end))
            .collect(),
        "expect" => in_expression(span.start).collect(),
        _ => Vec::new(),
    }
}

/// Quoted text, and whatever else stands between spaces, up to any comment.
fn words(line: &str) -> Vec<(String, Range<usize>)> {
    let mut words = Vec::new();
    let mut rest = line.trim_start();
    while !rest.is_empty() && !rest.starts_with('#') {
        let start = line.len() - rest.len();
        let whole = rest;
        let word = expression::string_literal(&mut rest).unwrap_or_else(|| {
            let ends = whole
                .char_indices()
                .skip(1)
                .find(|(_, c)| c.is_whitespace() || "\"#".contains(*c));
            let word;
            (word, rest) = whole.split_at(ends.map_or(whole.len(), |(index, _)| index));
            word.to_owned()
        });
        words.push((word, start..line.len() - rest.len()));
        rest = rest.trim_start();
    }
    words
}
