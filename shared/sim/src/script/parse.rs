//! Reads a script: one step a line, and `#` outside quotes starts a comment.

use std::str::FromStr;

use dungeon_content::expression::string_literal;
use dungeon_content::{Amount, Direction, Position};

use super::{Capture, Script, ScriptError, Step};
use crate::{Action, Input, Save};

const STEPS: &str = "seed, party, start, give, ess, set, move, walk-to, press, hold, release, click, follow, point, pick, choose, use, read, solve-puzzle, wait, expect, dump or screenshot";
const SET_UP_STEPS: [&str; 8] = [
    "seed", "party", "start", "give", "ess", "set", "save", "no-quit",
];
/// An hour of play, so that a slip of the finger cannot hang a check.
const MOST_TICKS: u32 = 216_000;
const MOST_MOVES: u32 = 10_000;

impl FromStr for Script {
    type Err = ScriptError;

    fn from_str(text: &str) -> Result<Self, ScriptError> {
        let mut script = Self {
            seed: None,
            is_known_to_fail: false,
            steps: Vec::new(),
        };
        for (line, text) in (1..).zip(text.lines()) {
            script
                .add_line(line, without_comment(text))
                .map_err(|cause| ScriptError { line, cause })?;
        }
        Ok(script)
    }
}

impl Script {
    fn add_line(&mut self, line: usize, text: &str) -> Result<(), String> {
        let mut words = Words(text.trim());
        if words.0.is_empty() {
            return Ok(());
        }
        let verb = words.next("a step")?.to_ascii_lowercase();
        let is_playing = self.steps.last().is_some_and(|(_, step)| !step.is_set_up());
        if is_playing && SET_UP_STEPS.contains(&verb.as_str()) {
            return Err(format!(
                "{verb} is set-up, so it must come before any other step"
            ));
        }
        let step = match verb.as_str() {
            "seed" => {
                self.seed = Some(words.parse("a whole number")?);
                return words.end();
            }
            "known-to-fail" => {
                self.is_known_to_fail = true;
                return words.end();
            }
            "no-quit" => Step::NoQuit,
            "save" => {
                let save = Save::from_bytes(words.next("a save")?.as_bytes());
                Step::Save(
                    save.map_err(|cause| format!("the save cannot be used: {cause}"))?
                        .into(),
                )
            }
            "start" if words.0.eq_ignore_ascii_case("title") => {
                words.rest();
                Step::StartAtTitle
            }
            "start" => Step::Start(words.next("a map")?, words.position()?),
            "give" => Step::Give(
                words.next("an item")?,
                words.parse_or(Amount::ONE, "an amount")?,
            ),
            "party" if !self.steps.is_empty() => {
                return Err("party must come before any other step but seed".to_owned());
            }
            "party" => {
                let mut members = vec![words.next("an actor")?];
                while !words.0.is_empty() {
                    members.push(words.next("an actor")?);
                }
                Step::Party(members)
            }
            "ess" => Step::Ess(words.parse("an amount")?),
            "set" => {
                let flag = words.next("a flag")?;
                let text = words.rest();
                Step::Set(flag, text.parse()?, text.to_owned())
            }
            "force" => Step::Force(words.next("a flag")?, words.rest().parse()?),
            "move" => {
                let word = words.next("a direction")?;
                let direction = Direction::named(&word)
                    .ok_or_else(|| format!("{word} is not up, down, left or right"))?;
                Step::Move(
                    direction,
                    at_most(words.parse_or(1, "a number of steps")?, MOST_MOVES)?,
                )
            }
            "choose" => Step::Choose(words.next("a row")?),
            "read" => Step::Read,
            "solve-puzzle" => Step::SolvePuzzle,
            "use" => Step::Use(words.next("an item")?),
            "walk-to" if words.0.starts_with('"') => Step::WalkToActor(words.next("an actor")?),
            "walk-to" => Step::WalkTo(words.position()?),
            "press" => Step::Press(words.action()?),
            "hold" => Step::Send(Input::Press(words.action()?)),
            "release" => Step::Send(Input::Release(words.action()?)),
            "click" => Step::Send(Input::Visit(words.position()?)),
            "follow" if words.0.starts_with('"') => Step::Follow(words.next("an actor")?),
            "follow" => Step::Send(Input::WalkTo(words.position()?)),
            "point" => Step::Send(Input::Point(words.row()?)),
            "pick" => Step::Send(Input::Choose(words.row()?)),
            "wait" => Step::Wait(at_most(words.parse("a number of ticks")?, MOST_TICKS)?),
            "expect" => {
                let text = words.rest();
                Step::Expect(text.parse()?, text.to_owned())
            }
            "dump" => Step::Capture(Capture::Dump(words.file()?)),
            "screenshot" => Step::Capture(Capture::Screenshot(words.file()?)),
            _ => return Err(format!("{verb} is not a step; use {STEPS}")),
        };
        self.steps.push((line, step));
        words.end()
    }
}

fn at_most(count: u32, most: u32) -> Result<u32, String> {
    if count > most {
        Err(format!(
            "{count} is too many for one step; {most} is the most"
        ))
    } else {
        Ok(count)
    }
}

pub(super) fn without_comment(line: &str) -> &str {
    let mut rest = line;
    while let Some(index) = rest.find(['#', '"']) {
        rest = &rest[index..];
        if rest.starts_with('#') {
            return &line[..line.len() - rest.len()];
        }
        if string_literal(&mut rest).is_none() {
            break;
        }
    }
    line
}

/// What is left of a line.
struct Words<'a>(&'a str);

impl<'a> Words<'a> {
    /// A word, or text in double quotes.
    fn next(&mut self, what: &str) -> Result<String, String> {
        let word = if self.0.starts_with('"') {
            string_literal(&mut self.0).ok_or("a double quote is opened and never closed")?
        } else if self.0.is_empty() {
            return Err(format!("{what} is missing"));
        } else {
            let (word, rest) = self
                .0
                .split_once(char::is_whitespace)
                .unwrap_or((self.0, ""));
            self.0 = rest;
            word.to_owned()
        };
        self.0 = self.0.trim_start();
        Ok(word)
    }

    fn parse<T: FromStr>(&mut self, what: &str) -> Result<T, String> {
        let word = self.next(what)?;
        word.parse().map_err(|_| format!("{word} is not {what}"))
    }

    fn parse_or<T: FromStr>(&mut self, default: T, what: &str) -> Result<T, String> {
        if self.0.is_empty() {
            Ok(default)
        } else {
            self.parse(what)
        }
    }

    fn position(&mut self) -> Result<Position, String> {
        Ok(Position::new(self.parse("a column")?, self.parse("a row")?))
    }

    fn row(&mut self) -> Result<usize, String> {
        let row: std::num::NonZeroUsize = self.parse("a row, counted from 1")?;
        Ok(row.get() - 1)
    }

    fn action(&mut self) -> Result<Action, String> {
        let word = self.next("an action")?;
        Action::named(&word).ok_or_else(|| {
            format!(
                "{word} is not an action; use {}",
                Action::ALL.map(Action::name).join(", ")
            )
        })
    }

    fn file(&mut self) -> Result<String, String> {
        if self.0.is_empty() || self.0.starts_with('"') {
            self.next("a file")
        } else {
            Ok(self.rest().to_owned())
        }
    }

    fn rest(&mut self) -> &'a str {
        std::mem::take(&mut self.0)
    }

    fn end(self) -> Result<(), String> {
        if self.0.is_empty() {
            Ok(())
        } else {
            Err(format!(
                "{} is more than this step takes; a name with spaces needs double quotes",
                self.0
            ))
        }
    }
}
