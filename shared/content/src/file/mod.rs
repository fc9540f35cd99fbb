//! The files of a game folder: bytes in, bytes out.

pub(crate) mod abilities;
pub(crate) mod brushes;
pub(crate) mod catalogue;
mod files;
mod image;
mod input;
pub(crate) mod json;
mod layer;
pub(crate) mod layout;
pub(crate) mod legacy;
mod locate;
mod map;
mod migration;
mod palette;
mod parallel;
pub(crate) mod patterns;
pub(crate) mod playtest;
mod read;
pub(crate) mod recipe;
mod records;
mod stamp;
mod stream;
mod table;
mod text;
mod write;

pub use files::{Changes, FileData, Files, GamePath};
pub use image::{read_image, write_image};
pub use input::{Alias, Control};
pub use json::parse_json;
pub use migration::Migration;
pub use read::{OpenError, Stored};
pub use stream::{Reader, Stream};
pub use table::csv_to_json;
pub use text::decode_text;
#[cfg(feature = "exchange")]
pub(crate) use text::line_at;

use crate::{Problem, Subject};

/// Why a file cannot be read.
#[derive(Debug)]
pub(crate) struct Fault {
    line: Option<usize>,
    cause: String,
}

impl Fault {
    fn new(cause: impl Into<String>) -> Self {
        Self {
            line: Some(1),
            cause: cause.into(),
        }
    }

    fn at(line: usize, cause: impl Into<String>) -> Self {
        Self {
            line: Some(line),
            cause: cause.into(),
        }
    }

    fn into_problem(self, path: &GamePath) -> Problem {
        Problem {
            line: self.line,
            ..Problem::error(Subject::File(path.clone()), self.cause)
        }
    }
}

/// What readers notice in files that they can read.
#[derive(Default)]
struct Notes {
    warnings: Vec<Problem>,
    /// The format of the game that the file is of.
    format: crate::Format,
    /// What the file being read holds that writing it would drop.
    unwritable: Option<&'static str>,
}

/// A user's text in quotes, short enough for a message.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    let start: String = text
        .chars()
        .take(LONGEST)
        .map(|c| if c.is_control() { ' ' } else { c })
        .collect();
    format!(
        "\"{start}{}\"",
        if text.chars().nth(LONGEST).is_some() {
            "…"
        } else {
            ""
        }
    )
}
