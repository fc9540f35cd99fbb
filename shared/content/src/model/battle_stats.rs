//! The tokens of an ability's `Battle Stats` cell, such as `damage:4 sprite:a.csv,b.csv`.

use std::fmt;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StatToken {
    pub key: String,
    /// Without its double quotes, inside which `""` is one. Empty for a token with no colon.
    pub value: String,
    span: Range<usize>,
}

fn is_gap(character: char) -> bool {
    character.is_whitespace() || character == ';'
}

pub(super) fn tokens(text: &str) -> Vec<StatToken> {
    let mut tokens = Vec::new();
    let (mut start, mut in_quotes, mut previous) = (None, false, ' ');
    for (index, character) in text.char_indices().chain([(text.len(), ';')]) {
        in_quotes ^= character == '"';
        // People type `sprite: a.csv, b.csv`; such a space does not end the token.
        let continues = character == ' '
            && (previous == ',' || previous == ':')
            && !text[index..]
                .trim_start()
                .split(is_gap)
                .next()
                .is_some_and(|next| next.contains(':'));
        if index < text.len() && (in_quotes || continues || !is_gap(character)) {
            start.get_or_insert(index);
        } else if let Some(start) = start.take() {
            let token = text[start..index].trim_end();
            let (key, value) = token.split_once(':').unwrap_or((token, ""));
            let quoted = value
                .trim()
                .strip_prefix('"')
                .and_then(|rest| rest.strip_suffix('"'));
            let value = quoted.map_or_else(
                || value.trim().replace('"', ""),
                |inner| inner.replace("\"\"", "\""),
            );
            tokens.push(StatToken {
                key: key.to_owned(),
                value,
                span: start..start + token.len(),
            });
        }
        if character != ' ' {
            previous = character;
        }
    }
    tokens
}

/// `text` with the token `key` set or removed, and everything else as it was.
pub(super) fn with_token(text: &str, key: &str, value: Option<&str>) -> String {
    let old = tokens(text)
        .into_iter()
        .find(|token| token.key.eq_ignore_ascii_case(key));
    let new = value.map(|value| StatToken {
        key: key.to_owned(),
        value: value.to_owned(),
        span: 0..0,
    });
    match (old, new) {
        (Some(old), Some(new)) if old.value == new.value => text.to_owned(),
        (Some(old), Some(new)) => {
            format!("{}{new}{}", &text[..old.span.start], &text[old.span.end..])
        }
        (Some(old), None) => {
            let rest = format!(
                "{}{}",
                &text[..old.span.start],
                text[old.span.end..].trim_start_matches(is_gap)
            );
            rest.trim_end_matches(is_gap).to_owned()
        }
        (None, Some(new)) => format!("{text} {new}").trim_start().to_owned(),
        (None, None) => text.to_owned(),
    }
}

impl fmt::Display for StatToken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let needs_quotes = self.value.contains('"')
            || self.value.contains(is_gap)
            || self.value.ends_with([',', ':'])
            || self.value.is_empty();
        let quote = if needs_quotes { "\"" } else { "" };
        write!(
            f,
            "{}:{quote}{}{quote}",
            self.key,
            self.value.replace('"', "\"\"")
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_part_at_spaces_and_semicolons_outside_quotes() {
        let found = tokens("damage: 4;odd  say:\"a; b\" empty: sprite:a.csv, b.csv");
        let pairs: Vec<_> = found
            .iter()
            .map(|token| (token.key.as_str(), token.value.as_str()))
            .collect();
        assert_eq!(
            pairs,
            [
                ("damage", "4"),
                ("odd", ""),
                ("say", "a; b"),
                ("empty", ""),
                ("sprite", "a.csv, b.csv")
            ]
        );
    }

    #[test]
    fn changing_one_token_leaves_the_others_as_typed() {
        let text = "Heal:2;  odd sprite:a.csv";
        assert_eq!(
            with_token(text, "sprite", Some("big key.csv")),
            "Heal:2;  odd sprite:\"big key.csv\""
        );
        assert_eq!(with_token(text, "heal", None), "odd sprite:a.csv");
        assert_eq!(with_token("", "cost", Some("1")), "cost:1");
    }
}
