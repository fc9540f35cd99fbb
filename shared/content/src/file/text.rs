//! Text as people save it, and the writing of it back in the same way.

use std::borrow::Cow;

use yore::code_pages::CP1252;

use super::Fault;
use crate::{GamePath, Problem, Subject};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
    Windows1252,
}

impl Encoding {
    fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "UTF-8",
            Self::Utf16Le => "UTF-16LE",
            Self::Utf16Be => "UTF-16BE",
            Self::Windows1252 => "windows-1252",
        }
    }

    /// Gives the text, and whether any of it had to be replaced.
    fn decode(self, bytes: &[u8]) -> (Cow<'_, str>, bool) {
        let utf16 = |unit: fn([u8; 2]) -> u16| {
            let (pairs, rest) = bytes.as_chunks();
            let units: Vec<_> = pairs.iter().copied().map(unit).collect();
            match String::from_utf16(&units) {
                Ok(text) if rest.is_empty() => (text.into(), false),
                _ => (
                    format!(
                        "{}{}",
                        String::from_utf16_lossy(&units),
                        char::REPLACEMENT_CHARACTER
                    )
                    .into(),
                    true,
                ),
            }
        };
        match self {
            Self::Utf8 => match str::from_utf8(bytes) {
                Ok(text) => (text.into(), false),
                Err(_) => (String::from_utf8_lossy(bytes), true),
            },
            Self::Utf16Le => utf16(u16::from_le_bytes),
            Self::Utf16Be => utf16(u16::from_be_bytes),
            Self::Windows1252 => (CP1252.decode(bytes), false),
        }
    }
}

/// How a text file is saved.
#[derive(Clone, Copy, Debug)]
pub(super) struct TextStyle {
    encoding: Encoding,
    pub(super) has_mark: bool,
    pub(super) line_end: &'static str,
}

/// The style of new files.
impl Default for TextStyle {
    fn default() -> Self {
        Self {
            encoding: Encoding::Utf8,
            has_mark: false,
            line_end: "\r\n",
        }
    }
}

/// The text of a file in UTF-8, UTF-16 or Windows-1252. Its lines end in LF or CRLF.
pub fn decode_text<'a>(path: &GamePath, bytes: &'a [u8]) -> Result<Cow<'a, str>, Box<Problem>> {
    decode(bytes)
        .map(|(text, _)| text)
        .map_err(|fault| fault.into_problem(path).into())
}

pub(super) fn decode(bytes: &[u8]) -> Result<(Cow<'_, str>, TextStyle), Fault> {
    let (encoding, mark_length) = match bytes {
        [0xEF, 0xBB, 0xBF, ..] => (Encoding::Utf8, 3),
        [0xFF, 0xFE, ..] => (Encoding::Utf16Le, 2),
        [0xFE, 0xFF, ..] => (Encoding::Utf16Be, 2),
        [1..=255, 0, ..] => (Encoding::Utf16Le, 0),
        [0, 1..=255, ..] => (Encoding::Utf16Be, 0),
        _ if is_windows_1252(bytes) => (Encoding::Windows1252, 0),
        _ => (Encoding::Utf8, 0),
    };
    let (mut text, is_damaged) = encoding.decode(&bytes[mark_length..]);

    let first_end = text.find(['\r', '\n']).map(|index| &text[index..]);
    let line_end = match first_end {
        Some(rest) if rest.starts_with('\n') => "\n",
        Some(rest) if !rest.starts_with("\r\n") && !rest.starts_with("\r\r\n") => "\r",
        _ => "\r\n",
    };
    if text
        .match_indices('\r')
        .any(|(index, _)| !text[index..].starts_with("\r\n"))
    {
        text = text
            .replace("\r\r\n", "\n")
            .replace("\r\n", "\n")
            .replace('\r', "\n")
            .into();
    }

    if let Some(offset) = text.find('\0') {
        return Err(Fault::at(
            line_at(&text, offset),
            "this is binary data, not text",
        ));
    }
    if is_damaged {
        let line = line_at(&text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
        let cause = format!(
            "this is not valid {} text; save the file again as UTF-8",
            encoding.name()
        );
        return Err(Fault::at(line, cause));
    }
    // Files that were joined or converted twice can carry a second mark.
    if text.starts_with('\u{feff}') {
        text = text.trim_start_matches('\u{feff}').to_owned().into();
    }
    Ok((
        text,
        TextStyle {
            encoding,
            has_mark: mark_length > 0,
            line_end,
        },
    ))
}

/// Text with both valid and invalid UTF-8 beyond ASCII is damaged UTF-8: reading it as Windows-1252 would garble it.
fn is_windows_1252(bytes: &[u8]) -> bool {
    std::str::from_utf8(bytes).is_err() && bytes.utf8_chunks().all(|chunk| chunk.valid().is_ascii())
}

/// The warning for a file that is read as Windows-1252, at its first letter beyond ASCII. A file in any other code page
/// looks the same, and only a person can tell.
pub(super) fn code_page_warning(path: &GamePath, bytes: &[u8]) -> Option<Problem> {
    if !is_windows_1252(bytes) {
        return None;
    }
    let (text, _) = decode(bytes)
        .ok()
        .filter(|(_, style)| style.encoding == Encoding::Windows1252)?;
    let offset = text.find(|c: char| !c.is_ascii())?;
    let mut cells = text.split([',', ';', '\t', '"', '\r', '\n']);
    let cell = cells.find(|cell| !cell.is_ascii())?.trim();
    let message = format!(
        "this file is not Unicode, so it was read as Windows-1252. If {} is not what you wrote, save the file again as UTF-8",
        super::quoted(cell)
    );
    Some(Problem::warning(Subject::File(path.clone()), message).at_line(line_at(&text, offset)))
}

impl TextStyle {
    /// `text` already has this style's line ends.
    pub(super) fn encode(self, text: String) -> Vec<u8> {
        if self.encoding == Encoding::Windows1252 {
            if let Ok(bytes) = CP1252.encode(&text)
                && (text.is_ascii() || is_windows_1252(&bytes))
            {
                return bytes.into_owned();
            }
            return Self {
                encoding: Encoding::Utf8,
                has_mark: true,
                ..self
            }
            .encode(text);
        }
        let text = if self.has_mark {
            format!("\u{feff}{text}")
        } else {
            text
        };
        match self.encoding {
            Encoding::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Encoding::Utf8 | Encoding::Windows1252 => text.into_bytes(),
        }
    }
}

/// The line of a byte offset, counted from 1.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    1 + text
        .bytes()
        .take(offset)
        .filter(|byte| *byte == b'\n')
        .count()
}

/// Finds the lines of many offsets in one text.
pub(super) struct Lines(Vec<usize>);

impl Lines {
    pub(super) fn new(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(index, _)| index).collect())
    }

    pub(super) fn at(&self, offset: usize) -> usize {
        1 + self.0.partition_point(|end| *end < offset)
    }
}
