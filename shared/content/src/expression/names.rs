//! What the text of an expression names, and what could be typed next in it.

use std::ops::Range;

use super::parse::is_name;
use super::tokens::{Token, is_word_character, tokenise};
use super::{BUILT_IN_VALUES, Function};
use crate::property::Referent;
use crate::{Content, fold, same_name};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    pub referent: Referent,
    pub name: String,
    /// The bytes of the name in the text, with any quotes.
    pub span: Range<usize>,
}

/// Text to put in the place of `span`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub text: String,
    pub help: &'static str,
    pub span: Range<usize>,
}

/// Whether `name` is one word that starts with a letter, and means nothing else in an expression.
pub fn is_flag_name(name: &str) -> bool {
    let is_taken = BUILT_IN_VALUES
        .iter()
        .map(|(taken, _)| *taken)
        .chain(["true", "false"])
        .any(|taken| same_name(taken, name));
    is_name(name) && name.chars().all(is_word_character) && !is_taken
}

/// What text in quotes at `index` would name.
fn quoted_referent(tokens: &[(Token<'_>, Range<usize>)], index: usize) -> Option<Referent> {
    let token = |offset: isize| {
        tokens
            .get(index.checked_add_signed(offset)?)
            .map(|(token, _)| token)
    };
    let is = |offset, word| token(offset).is_some_and(|token| token.is(word));
    let argument = |offset, number: usize| match token(offset) {
        Some(Token::Word(name)) if is(offset + 1, "(") => {
            Function::named(name)?.arguments().get(number).copied()
        }
        _ => None,
    };
    let compared = |side: isize| {
        let values = [
            ("map", Referent::Map),
            ("self", Referent::Actor),
            ("leader", Referent::Actor),
        ];
        values
            .into_iter()
            .find(|(name, _)| (is(side, "==") || is(side, "!=")) && is(2 * side, name))
            .map(|(_, referent)| referent)
    };
    argument(-2, 0)
        .or(argument(-4, 1).filter(|_| is(-1, ",")))
        .or(compared(-1))
        .or(compared(1))
}

/// Finds the names in an expression, in order. The text need not be a whole expression.
pub fn mentions(text: &str) -> Vec<Mention> {
    let tokens = tokenise(text);
    let mention = |(index, (token, span)): (usize, &(Token<'_>, Range<usize>))| {
        let is_call = tokens.get(index + 1).is_some_and(|(next, _)| next.is("("));
        let (referent, name) = match token {
            Token::Text(name) => (quoted_referent(&tokens, index)?, name.clone()),
            Token::Word(word) if is_flag_name(word) && !is_call => {
                (Referent::Flag, (*word).to_owned())
            }
            _ => return None,
        };
        Some(Mention {
            referent,
            name,
            span: span.clone(),
        })
    };
    // An actor that is made in play is no part of the game's files.
    tokens
        .iter()
        .enumerate()
        .filter_map(mention)
        .filter(|found| !(found.referent == Referent::Actor && found.name.contains('~')))
        .collect()
}

/// A name as an expression or a script writes it.
fn spelled(referent: Referent, name: &str) -> String {
    match referent {
        Referent::Flag => name.to_owned(),
        _ => format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\"")),
    }
}

/// Lets `visit` change each of the names that were found in `text`, and changes nothing else.
pub(crate) fn rewrite(
    text: &mut String,
    found: Vec<Mention>,
    visit: &mut dyn FnMut(Referent, &mut String),
) {
    for Mention {
        referent,
        name,
        span,
    } in found.into_iter().rev()
    {
        let mut new = name.clone();
        visit(referent, &mut new);
        if new != name {
            text.replace_range(span, &spelled(referent, &new));
        }
    }
}

/// What could stand for the word or the name that ends at the byte `cursor`, the closest first.
pub fn complete(content: &Content, text: &str, cursor: usize) -> Vec<Completion> {
    let tokens = tokenise(text.get(..cursor).unwrap_or(text));
    let index = tokens.len().saturating_sub(1);
    let end = cursor.min(text.len());
    let in_quotes = |referent, span: Range<usize>| {
        let names = content.names_of(referent).into_iter();
        names.map(move |name| {
            (
                Completion {
                    text: spelled(referent, &name),
                    help: "",
                    span: span.clone(),
                },
                name,
            )
        })
    };
    let (typed, mut found): (&str, Vec<_>) = match tokens.last() {
        Some((Token::Unclosed(typed), span)) => {
            // The rest of a name that is being changed goes too.
            let closed = tokenise(&text[span.start..])
                .into_iter()
                .next()
                .filter(|(token, _)| matches!(token, Token::Text(_)));
            let span = span.start..closed.map_or(end, |(_, whole)| span.start + whole.end);
            (
                typed,
                quoted_referent(&tokens, index)
                    .into_iter()
                    .flat_map(|referent| in_quotes(referent, span.clone()))
                    .collect(),
            )
        }
        Some((Token::Word(typed), span))
            if span.end == end && typed.starts_with(char::is_alphabetic) =>
        {
            let flags = content
                .names_of(Referent::Flag)
                .into_iter()
                .map(|name| (name, "A flag"))
                .chain(content.own_values_like(typed));
            let values = BUILT_IN_VALUES.map(|(name, help)| (name.to_owned(), help));
            let functions =
                Function::ALL.map(|function| (format!("{}(", function.name()), function.help()));
            let words = flags
                .chain(functions)
                .chain(values)
                .chain(["and", "or", "not"].map(|word| (word.to_owned(), "")));
            (
                typed,
                words
                    .map(|(text, help)| {
                        (
                            Completion {
                                text: text.clone(),
                                help,
                                span: span.clone(),
                            },
                            text,
                        )
                    })
                    .collect(),
            )
        }
        _ => (
            "",
            quoted_referent(&tokens, tokens.len())
                .into_iter()
                .flat_map(|referent| in_quotes(referent, end..end))
                .collect(),
        ),
    };
    let typed = fold(typed);
    found.retain(|(completion, name)| {
        fold(name).contains(typed.as_ref()) && completion.text != text[completion.span.clone()]
    });
    found.sort_by_key(|(_, name)| !fold(name).starts_with(typed.as_ref()));
    found
        .into_iter()
        .map(|(completion, _)| completion)
        .collect()
}
