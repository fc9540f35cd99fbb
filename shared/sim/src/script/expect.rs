//! An `expect` that is false: saying which part of it was, and rewriting it to what is true now.

use dungeon_content::Content;
use dungeon_content::expression::{Datum, Expression, split_at};

use super::parse::without_comment;
use super::trace::Trace;
use super::{Script, ScriptError, quoted};
use crate::Game;

/// The conditions that must all hold for an expression to.
fn parts(text: &str) -> Vec<&str> {
    match split_at(text, "or").len() {
        1 => split_at(text, "and"),
        _ => vec![text],
    }
}

/// The values that a condition read, if it is false.
fn falsehood(game: &Game, condition: &str) -> Option<Vec<String>> {
    let mut scope = game.scope(None);
    scope.seen = Some(Vec::new());
    let is_true = scope.evaluate(&condition.parse().ok()?).ok()?.is_true();
    scope.seen.filter(|_| !is_true)
}

/// Gives text such as `expected x == 3, but x is 13`.
pub(super) fn what_was_false(game: &Game, text: &str) -> String {
    let mut false_parts = Vec::new();
    let mut seen = Vec::new();
    for part in parts(text) {
        for value in falsehood(game, part)
            .inspect(|_| false_parts.push(part))
            .unwrap_or_default()
        {
            if !seen.contains(&value) {
                seen.push(value);
            }
        }
    }
    let but = if seen.is_empty() { "" } else { ", but " };
    format!(
        "expected {}{but}{}",
        false_parts.join(" and "),
        seen.join(" and ")
    )
}

/// The expression, with each false part changed to say what is so.
pub(super) fn corrected(game: &Game, text: &str) -> String {
    let correct = |part: &str| {
        if falsehood(game, part).is_none() {
            return part.to_owned();
        }
        let expression = part.parse::<Expression>().ok();
        if let Some(Expression::Not(_)) = expression {
            return part["not".len()..].trim().to_owned();
        }
        if let ([left, _], 1) = (&split_at(part, "==")[..], split_at(part, "or").len())
            && let Ok(value) = game.evaluate(left)
        {
            return match value {
                Datum::Text(text) => format!("{left} == {}", quoted(&text)),
                Datum::Number(number) => format!("{left} == {number}"),
            };
        }
        match expression {
            Some(Expression::Chain(..)) => format!("not ({part})"),
            _ => format!("not {part}"),
        }
    };
    parts(text)
        .into_iter()
        .map(correct)
        .collect::<Vec<_>>()
        .join(" and ")
}

impl Script {
    /// The script, with every `expect` saying what happens in `content` now. Fails if another step does.
    pub fn with_new_outcome(text: &str, content: &Content) -> Result<String, ScriptError> {
        let script: Self = text.parse()?;
        let mut game = Game::new(content, script.seed()).map_err(ScriptError::at_start)?;
        let mut trace = Trace::default();
        trace.corrections = Some(Vec::new());
        script.run_traced(&mut game, &mut |_, _| Ok(()), Some(&mut trace))?;
        let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
        for (number, expression) in trace.corrections.unwrap_or_default() {
            let line = &mut lines[number - 1];
            let comment = &line[without_comment(line).trim_end().len()..];
            *line = format!("expect {expression}{comment}");
        }
        Ok(lines.join("\n") + "\n")
    }
}
