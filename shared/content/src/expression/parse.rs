//! Groups an expression's tokens by the rank of their operators.

use std::ops::Range;
use std::str::FromStr;

use super::tokens::{Token, tokenise};
use super::{Datum, Expression, Function, Mistake, Operator};
use crate::limits;

/// The operators, from the loosest to the tightest. `not` binds between `and` and the comparisons.
const RANKS: [&[(&str, Operator)]; 5] = [
    &[("or", Operator::Or)],
    &[("and", Operator::And)],
    &[
        ("==", Operator::Equal),
        ("!=", Operator::Unequal),
        ("<", Operator::Less),
        ("<=", Operator::AtMost),
        (">", Operator::Greater),
        (">=", Operator::AtLeast),
    ],
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[
        ("*", Operator::Multiply),
        ("/", Operator::Divide),
        ("%", Operator::Remainder),
    ],
];
const COMPARISON_RANK: usize = 2;

impl FromStr for Expression {
    type Err = Mistake;

    fn from_str(text: &str) -> Result<Self, Mistake> {
        let all = tokenise(text);
        for (token, span) in &all {
            let cause = match token {
                Token::Unclosed(_) => "a double quote is opened and never closed".to_owned(),
                Token::Stray('=') => "write == to compare".to_owned(),
                Token::Stray('&') => "write and, not &&".to_owned(),
                Token::Stray('|') => "write or, not ||".to_owned(),
                Token::Stray('!') => "write not, or != to compare".to_owned(),
                Token::Stray(stray) => format!("{stray} cannot stand in an expression"),
                _ => continue,
            };
            return Err(Mistake {
                cause,
                span: span.clone(),
            });
        }
        let mut tokens = Tokens {
            all,
            taken: 0,
            last: 0..text.len(),
        };
        let whole = tokens
            .chain(0, 0)
            .and_then(|expression| match tokens.next() {
                Some(extra) => Err(format!(
                    "an operator is missing before {}",
                    describe(Some(extra))
                )),
                None => Ok(expression),
            });
        whole.map_err(|cause| Mistake {
            cause,
            span: tokens.last,
        })
    }
}

struct Tokens<'a> {
    all: Vec<(Token<'a>, Range<usize>)>,
    taken: usize,
    /// The bytes of the token that was taken last, which is the one that a mistake is about.
    last: Range<usize>,
}

impl<'a> Tokens<'a> {
    fn next(&mut self) -> Option<Token<'a>> {
        let (token, span) = self.all.get(self.taken)?.clone();
        self.taken += 1;
        self.last = span;
        Some(token)
    }

    fn is_next(&self, word: &str) -> bool {
        self.all
            .get(self.taken)
            .is_some_and(|(token, _)| token.is(word))
    }

    fn skip(&mut self, word: &str) -> bool {
        self.is_next(word) && self.next().is_some()
    }

    fn require(&mut self, word: &str) -> Result<(), String> {
        if self.skip(word) {
            Ok(())
        } else {
            Err(format!(
                "{word} is missing before {}",
                describe(self.next())
            ))
        }
    }

    fn chain(&mut self, rank: usize, depth: usize) -> Result<Expression, String> {
        if depth > limits::NESTING {
            return Err(format!(
                "the expression is nested more than {} deep",
                limits::NESTING
            ));
        }
        let Some(operators) = RANKS.get(rank) else {
            return self.operand(depth);
        };
        if rank == COMPARISON_RANK && self.skip("not") {
            return Ok(Expression::Not(Box::new(self.chain(rank, depth + 1)?)));
        }
        let first = self.chain(rank + 1, depth)?;
        let mut rest = Vec::new();
        while let Some((_, operator)) = operators.iter().find(|(word, _)| self.skip(word)) {
            rest.push((*operator, self.chain(rank + 1, depth)?));
        }
        if rank == COMPARISON_RANK && rest.len() > 1 {
            return Err("join two comparisons with and".to_owned());
        }
        Ok(if rest.is_empty() {
            first
        } else {
            Expression::Chain(Box::new(first), rest)
        })
    }

    fn operand(&mut self, depth: usize) -> Result<Expression, String> {
        match self.next() {
            Some(Token::Text(text)) => Ok(Expression::Literal(Datum::Text(text))),
            Some(Token::Word("(")) => {
                let inner = self.chain(0, depth + 1)?;
                self.require(")").map(|()| inner)
            }
            Some(Token::Word("-")) => {
                let negated = (Operator::Subtract, self.chain(RANKS.len(), depth + 1)?);
                Ok(Expression::Chain(
                    Box::new(Expression::Literal(false.into())),
                    vec![negated],
                ))
            }
            Some(Token::Word(word))
                if word.starts_with(|c: char| c.is_ascii_digit() || c == '.') =>
            {
                word.parse()
                    .map(|number| Expression::Literal(Datum::Number(number)))
                    .map_err(|error| format!("{error}"))
            }
            Some(Token::Word(word)) if is_name(word) && self.is_next("(") => self.call(word, depth),
            Some(Token::Word(word)) if is_name(word) => {
                Ok(match word.to_ascii_lowercase().parse::<bool>() {
                    Ok(truth) => Expression::Literal(truth.into()),
                    Err(_) => Expression::Name(word.to_owned()),
                })
            }
            other => Err(format!("a value is missing before {}", describe(other))),
        }
    }

    fn call(&mut self, name: &str, depth: usize) -> Result<Expression, String> {
        let function = Function::named(name).ok_or_else(|| {
            format!(
                "there is no function {name}; use {}",
                Function::ALL.map(Function::name).join(", ")
            )
        })?;
        self.require("(")?;
        let mut arguments = vec![self.chain(0, depth + 1)?];
        while arguments.len() < function.arguments().len() && self.skip(",") {
            arguments.push(self.chain(0, depth + 1)?);
        }
        self.require(")")
            .map(|()| Expression::Call(function, arguments))
    }
}

fn describe(token: Option<Token<'_>>) -> String {
    match token {
        Some(Token::Word(word)) => word.to_owned(),
        Some(Token::Text(text)) => format!("\"{text}\""),
        _ => "the end".to_owned(),
    }
}

pub(super) fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && !["and", "or", "not"]
            .iter()
            .any(|sign| sign.eq_ignore_ascii_case(word))
}
