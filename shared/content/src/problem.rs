//! What is wrong with a game, as values that say where.

use std::fmt;

use serde::Serialize;

use crate::{ActorKey, GamePath, Name, file::layout};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    pub severity: Severity,
    pub file: GamePath,
    /// The line, counted from 1, in the file as it was last read or saved.
    pub line: Option<usize>,
    pub message: String,
    #[serde(skip)]
    pub subject: Subject,
    /// The key or column of the subject that is at fault.
    #[serde(skip)]
    pub property: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// A part of a game that can be at fault, or can refer to another part.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    File(GamePath),
    Settings,
    /// A group of `conditions.json`.
    Conditions(String),
    Type(String),
    Actor(ActorKey),
    Tile(Name),
    /// A row of the ability table, counted from 0.
    Ability(usize),
    Map(Name),
    Layer(Name, usize),
}

impl Subject {
    pub fn file(&self) -> GamePath {
        match self {
            Self::File(path) => path.clone(),
            Self::Settings => layout::settings(),
            Self::Conditions(_) | Self::Type(_) => layout::conditions(),
            Self::Actor(_) => layout::actors(),
            Self::Tile(_) => layout::tiles(),
            Self::Ability(_) => layout::abilities(),
            Self::Map(map) | Self::Layer(map, _) => layout::map(map),
        }
    }
}

impl Problem {
    pub fn error(subject: Subject, message: impl Into<String>) -> Self {
        let file = subject.file();
        let message = message.into();
        Self {
            severity: Severity::Error,
            file,
            line: None,
            message,
            subject,
            property: None,
        }
    }

    pub fn warning(subject: Subject, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(subject, message)
        }
    }

    pub(crate) fn at_line(self, line: usize) -> Self {
        Self {
            line: Some(line),
            ..self
        }
    }

    pub(crate) fn in_property(self, property: &str) -> Self {
        Self {
            property: Some(property.to_owned()),
            ..self
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The file, and the line if it is known: `actor.json:12`.
    pub fn place(&self) -> String {
        self.line.map_or_else(
            || self.file.to_string(),
            |line| format!("{}:{line}", self.file),
        )
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = if self.is_error() { "error" } else { "warning" };
        write!(f, "{}: {severity}: {}", self.place(), self.message)
    }
}
