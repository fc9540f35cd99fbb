//! The names that a playtest script mentions, so that renames reach them. The steps themselves are the simulation's.

use std::ops::Range;

use super::text;
use crate::property::Referent;

/// Each name with what it names, in order.
pub(crate) fn references(bytes: &[u8]) -> Vec<(Referent, String)> {
    let found = text::decode(bytes).map(|(text, _)| {
        text.split('\n')
            .flat_map(mentions)
            .map(|(referent, name, _)| (referent, name))
            .collect()
    });
    found.unwrap_or_default()
}

/// The script with every name that `is_old` replaced, and nothing else changed.
pub(crate) fn rewrite(
    bytes: &[u8],
    is_old: impl Fn(Referent, &str) -> bool,
    new: &str,
) -> Option<Vec<u8>> {
    let (text, style) = text::decode(bytes).ok()?;
    let quoted = format!("\"{}\"", new.replace('\\', "\\\\").replace('"', "\\\""));
    let line = |line: &str| {
        let mut line_now = line.to_owned();
        mentions(line)
            .into_iter()
            .rev()
            .filter(|(referent, name, _)| is_old(*referent, name))
            .for_each(|(.., span)| line_now.replace_range(span, &quoted));
        line_now
    };
    Some(style.encode(text.split_inclusive('\n').map(line).collect()))
}

fn mentions(line: &str) -> Vec<(Referent, String, Range<usize>)> {
    let tokens = tokens(line);
    let word = |index: Option<usize>| {
        index
            .and_then(|index| tokens.get(index))
            .filter(|token| !token.is_quoted)
            .map(|token| token.text.to_ascii_lowercase())
            .unwrap_or_default()
    };
    let referent = |index: usize| {
        let before = |count| word(index.checked_sub(count));
        match (before(2).as_str(), before(1).as_str()) {
            (_, "start") if index == 1 && tokens.len() > 2 => Some(Referent::Map),
            (_, "walk-to") if index == 1 && tokens.len() == 2 => Some(Referent::Actor),
            (_, "give" | "use" | "choose") if index == 1 => Some(Referent::Ability),
            _ if !tokens[index].is_quoted => None,
            ("has" | "amount", "(") => Some(Referent::Ability),
            ("hp" | "open", "(") | (_, ",") => Some(Referent::Actor),
            ("map", "==" | "!=") => Some(Referent::Map),
            _ => (["==", "!="].contains(&word(Some(index + 1)).as_str())
                && word(Some(index + 2)) == "map")
                .then_some(Referent::Map),
        }
    };
    // A row that is chosen may also be a battle's target.
    let target = tokens
        .get(1)
        .filter(|_| word(Some(0)) == "choose")
        .map(|token| (Referent::Actor, token));
    let named = tokens
        .iter()
        .enumerate()
        .filter_map(|(index, token)| Some((referent(index)?, token)));
    named
        .chain(target)
        .map(|(referent, token)| (referent, token.text.clone(), token.span.clone()))
        .collect()
}

struct Token {
    text: String,
    is_quoted: bool,
    span: Range<usize>,
}

/// Quoted text, words and signs, up to any comment.
fn tokens(line: &str) -> Vec<Token> {
    let class = |c: char| {
        if "=!".contains(c) {
            1
        } else if "(),\"#<>+*/%".contains(c) || c.is_whitespace() {
            0
        } else {
            2
        }
    };
    let (mut tokens, mut rest) = (Vec::new(), line.char_indices().peekable());
    while let Some((start, first)) = rest.next().filter(|(_, first)| *first != '#') {
        let (is_quoted, mut text) = (first == '"', String::new());
        if is_quoted {
            while let Some((_, next)) = rest.next().filter(|(_, next)| *next != '"') {
                text.push(
                    rest.next_if(|(_, escaped)| next == '\\' && "\"\\".contains(*escaped))
                        .map_or(next, |(_, escaped)| escaped),
                );
            }
        } else {
            text.push(first);
            text.extend(
                std::iter::from_fn(|| {
                    rest.next_if(|(_, next)| class(first) != 0 && class(*next) == class(first))
                })
                .map(|(_, next)| next),
            );
        }
        let end = rest.peek().map_or(line.len(), |(index, _)| *index);
        tokens.extend((!first.is_whitespace()).then_some(Token {
            text,
            is_quoted,
            span: start..end,
        }));
    }
    tokens
}
