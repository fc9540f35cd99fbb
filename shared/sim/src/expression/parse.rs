//! Reads an expression: winnow cuts the text into tokens, which are then grouped by the rank of their operators.

use std::iter::Peekable;
use std::str::FromStr;

use dungeon_content::limits;
use winnow::combinator::{alt, delimited, preceded, repeat};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{none_of, one_of, take_while};

use super::{Datum, Expression, Function, Operator};

/// From the loosest to the tightest. `not` binds between `and` and the comparisons.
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

#[derive(Clone, Debug, PartialEq)]
enum Token<'a> {
    Text(String),
    /// A name, a number or a sign.
    Word(&'a str),
}

/// Text in double quotes, in which `\"` is a quote and `\\` a backslash.
pub(crate) fn string_literal(input: &mut &str) -> Result<String, EmptyError> {
    let character = alt((preceded('\\', one_of(['"', '\\'])), none_of('"')));
    delimited('"', repeat(0.., character), '"').parse_next(input)
}

fn token<'a>(input: &mut &'a str) -> Result<Token<'a>, EmptyError> {
    let word = take_while(1.., |c: char| c.is_alphanumeric() || c == '_' || c == '.');
    let sign = alt((
        "==",
        "!=",
        "<=",
        ">=",
        one_of(['<', '>', '+', '-', '*', '/', '%', '(', ')', ',']).take(),
    ));
    alt((
        string_literal.map(Token::Text),
        word.map(Token::Word),
        sign.map(Token::Word),
    ))
    .parse_next(input)
}

impl FromStr for Expression {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (mut rest, mut tokens) = (text.trim(), Vec::new());
        while let Some(next) = rest.chars().next() {
            tokens.push(token(&mut rest).map_err(|_| match next {
                '"' => "a double quote is opened and never closed".to_owned(),
                '=' => "write == to compare".to_owned(),
                _ => format!("{next} cannot stand in an expression"),
            })?);
            rest = rest.trim_start();
        }
        let mut tokens = Tokens(tokens.into_iter().peekable());
        let expression = tokens.chain(0, 0)?;
        match tokens.0.next() {
            Some(extra) => Err(format!(
                "an operator is missing before {}",
                describe(Some(extra))
            )),
            None => Ok(expression),
        }
    }
}

struct Tokens<'a>(Peekable<std::vec::IntoIter<Token<'a>>>);

impl Tokens<'_> {
    fn skip(&mut self, word: &str) -> bool {
        self.0
            .next_if(|token| matches!(token, Token::Word(next) if next.eq_ignore_ascii_case(word)))
            .is_some()
    }

    fn require(&mut self, word: &str) -> Result<(), String> {
        if self.skip(word) {
            Ok(())
        } else {
            Err(format!(
                "{word} is missing before {}",
                describe(self.0.next())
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
        let (first, mut rest) = (self.chain(rank + 1, depth)?, Vec::new());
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
        let is_name = |word: &str| {
            word.starts_with(|c: char| c.is_alphabetic() || c == '_')
                && !["and", "or", "not"].contains(&word)
        };
        match self.0.next() {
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
            Some(Token::Word(word)) if is_name(word) && self.skip("(") => self.call(word, depth),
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
        let function = Function::ALL
            .into_iter()
            .find(|function| function.name().eq_ignore_ascii_case(name));
        let function = function.ok_or_else(|| {
            format!(
                "there is no function {name}; use {}",
                Function::ALL.map(Function::name).join(", ")
            )
        })?;
        let mut arguments = vec![self.chain(0, depth + 1)?];
        while arguments.len() < function.most_arguments() && self.skip(",") {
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
        None => "the end".to_owned(),
    }
}
