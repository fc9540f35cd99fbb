//! Cuts an expression into tokens. Any text can be cut, so that a half-typed one can still be completed and renamed in.

use std::ops::Range;

use winnow::combinator::{alt, delimited, preceded, repeat};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{any, none_of, one_of, rest, take_while};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Text(String),
    /// A name, a number or a sign.
    Word(&'a str),
    /// What follows a quote that is never closed.
    Unclosed(&'a str),
    Stray(char),
}

/// Takes text in double quotes off the start of `input`. In it, `\"` is a quote and `\\` a backslash.
pub fn string_literal(input: &mut &str) -> Option<String> {
    quoted(input).ok()
}

fn quoted(input: &mut &str) -> Result<String, EmptyError> {
    let character = alt((preceded('\\', one_of(['"', '\\'])), none_of('"')));
    delimited('"', repeat(0.., character), '"').parse_next(input)
}

pub(super) fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '.'
}

fn token<'a>(input: &mut &'a str) -> Result<Token<'a>, EmptyError> {
    let sign = alt((
        "==",
        "!=",
        "<=",
        ">=",
        one_of(['<', '>', '+', '-', '*', '/', '%', '(', ')', ',']).take(),
    ));
    alt((
        quoted.map(Token::Text),
        preceded('"', rest).map(Token::Unclosed),
        take_while(1.., is_word_character).map(Token::Word),
        sign.map(Token::Word),
        any.map(Token::Stray),
    ))
    .parse_next(input)
}

/// Splits `text` into tokens, each with its range of bytes.
pub(super) fn tokenise(text: &str) -> Vec<(Token<'_>, Range<usize>)> {
    let mut left = text.trim_start();
    let mut tokens = Vec::new();
    loop {
        let start = text.len() - left.len();
        let Ok(next) = token(&mut left) else {
            return tokens;
        };
        tokens.push((next, start..text.len() - left.len()));
        left = left.trim_start();
    }
}

impl Token<'_> {
    pub(super) fn is(&self, word: &str) -> bool {
        matches!(self, Self::Word(own) if own.eq_ignore_ascii_case(word))
    }
}

/// Splits an expression at each `word` that stands outside brackets.
#[doc(hidden)]
pub fn split_at<'a>(text: &'a str, word: &str) -> Vec<&'a str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for (token, span) in tokenise(text) {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        if depth == 0 && token.is(word) {
            parts.push(text[start..span.start].trim());
            start = span.end;
        }
    }
    parts.push(text[start..].trim());
    parts
}
