//! A line of music as text, such as `C4 E4 G4:2 | - C4+E4:1/2`.

use std::fmt;
use std::str::FromStr;

use crate::file::quoted;

const MOST_STEPS: usize = 1024;
const MOST_IN_CHORD: usize = 4;
const MOST_BEATS: f64 = 64.0;
const SHORTEST_BEATS: f64 = 1.0 / 32.0;
const NAMES: [&str; 12] = [
    "C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B",
];
/// A beat is this many pulses, so that halves, thirds and fifths are all exact.
pub(super) const PULSES: u32 = 960;

/// The text is kept as it was typed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    text: String,
    pub(super) steps: Vec<Step>,
}

/// A note, a chord or a rest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Step {
    /// In semitones, where middle C is 60.
    pub(super) keys: Vec<i32>,
    pub(super) pulses: u32,
}

impl Notes {
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub(super) fn pulses(&self) -> u32 {
        self.steps.iter().map(|step| step.pulses).sum()
    }

    /// The same tune in another key, unless that would leave the keyboard.
    pub(super) fn transposed(&self, semitones: i32) -> Option<Self> {
        let moved = |name: &str| match read_key(name).map(|key| key + semitones) {
            Some(key) => format!("{}{}", NAMES[key.rem_euclid(12) as usize], key / 12 - 1),
            None => name.to_owned(),
        };
        let text: String = (self.text.split_inclusive(is_between_names))
            .map(|piece| {
                let name = piece.trim_end_matches(is_between_names);
                moved(name) + &piece[name.len()..]
            })
            .collect();
        text.parse().ok()
    }
}

fn is_between_steps(letter: char) -> bool {
    letter.is_whitespace() || letter == '|' || letter == ','
}

fn is_between_names(letter: char) -> bool {
    is_between_steps(letter) || letter == '+' || letter == ':'
}

fn read_key(name: &str) -> Option<i32> {
    let mut letters = name.chars();
    let natural = "C.D.EF.G.A.B".find(
        letters
            .next()
            .filter(char::is_ascii_alphabetic)?
            .to_ascii_uppercase(),
    )? as i32;
    let octave = letters.next_back()?.to_digit(9)? as i32;
    let accidental = match letters.as_str() {
        "" => 0,
        "#" | "♯" => 1,
        "b" | "♭" => -1,
        _ => return None,
    };
    Some(12 * (octave + 1) + natural + accidental)
}

fn read_pulses(text: &str) -> Option<u32> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    let beats = above.parse::<f64>().ok()? / below.parse::<f64>().ok()?;
    (SHORTEST_BEATS..=MOST_BEATS)
        .contains(&beats)
        .then(|| (beats * f64::from(PULSES)).round() as u32)
}

fn read_step(word: &str) -> Result<Step, String> {
    let (names, length) = word.split_once(':').unwrap_or((word, "1"));
    let keys = match names {
        "-" | "–" => Some(Vec::new()),
        _ => names.split('+').map(read_key).collect(),
    };
    let word = quoted(word);
    let keys = keys.ok_or_else(|| {
        format!("{word} is not a note; write one such as C4, F#3 or Bb5, or - for a rest")
    })?;
    if keys.len() > MOST_IN_CHORD {
        return Err(format!("{word} has more than {MOST_IN_CHORD} notes"));
    }
    let pulses = read_pulses(length).ok_or_else(|| {
        format!(
            "{word} has no length from 1/32 to {MOST_BEATS} beats; write one such as C4:2 or C4:1/2"
        )
    })?;
    Ok(Step { keys, pulses })
}

impl FromStr for Notes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let words = text.split(is_between_steps).filter(|word| !word.is_empty());
        if words.clone().count() > MOST_STEPS {
            return Err(format!("a part has {MOST_STEPS} notes at most"));
        }
        Ok(Self {
            text: text.trim().to_owned(),
            steps: words.map(read_step).collect::<Result<_, _>>()?,
        })
    }
}

impl fmt::Display for Notes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}
