//! Text for players, in which `{expression}` shows a value.

use std::ops::Range;

use super::{Expression, Mention, mentions};

/// Braces that hold no expression are just text, and `{{` is one brace.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line(pub Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    Value(Expression),
}

/// Finds each expression in `text`, with the range of bytes inside its braces.
fn values(text: &str) -> Vec<(Range<usize>, Expression)> {
    let mut found = Vec::new();
    let mut start = None;
    let mut braces = text.match_indices(['{', '}']).peekable();
    while let Some((index, brace)) = braces.next() {
        if brace == "{" {
            start = braces
                .next_if(|next| *next == (index + 1, "{"))
                .is_none()
                .then_some(index + 1);
        } else if let Some(start) = start.take()
            && let Ok(value) = text[start..index].parse()
        {
            found.push((start..index, value));
        }
    }
    found
}

impl Line {
    pub(crate) fn new(text: &str) -> Self {
        let plain = |span: Range<usize>| Piece::Text(text[span].replace("{{", "{"));
        let mut pieces = Vec::new();
        let mut done = 0;
        for (span, value) in values(text) {
            pieces.extend([plain(done..span.start - 1), Piece::Value(value)]);
            done = span.end + 1;
        }
        pieces.push(plain(done..text.len()));
        Self(pieces)
    }

    /// Each value of a text, with its braces.
    pub(crate) fn written_values(text: &str) -> Vec<(&str, Expression)> {
        let written = |(span, value): (Range<usize>, _)| (&text[span.start - 1..=span.end], value);
        values(text).into_iter().map(written).collect()
    }

    pub(crate) fn has_values(text: &str) -> bool {
        text.contains('{') && !values(text).is_empty()
    }

    pub(crate) fn mentions(text: &str) -> Vec<Mention> {
        values(text)
            .into_iter()
            .flat_map(|(span, _)| {
                mentions(&text[span.clone()])
                    .into_iter()
                    .map(move |found| found.after(span.start))
            })
            .collect()
    }
}

impl Mention {
    /// The same mention, in a text that has this many bytes before the expression.
    pub(crate) fn after(self, bytes: usize) -> Self {
        Self {
            span: self.span.start + bytes..self.span.end + bytes,
            ..self
        }
    }
}
