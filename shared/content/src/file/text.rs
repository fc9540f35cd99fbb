//! Text as people save it, and the writing of it back in the same way.

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::Fault;
use crate::{GamePath, Problem, Subject};

/// How a text file is saved.
#[derive(Clone, Copy, Debug)]
pub(super) struct TextStyle {
    encoding: &'static encoding_rs::Encoding,
    pub(super) has_mark: bool,
    pub(super) line_end: &'static str,
}

/// The style of new files.
impl Default for TextStyle {
    fn default() -> Self {
        Self {
            encoding: UTF_8,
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
    let marked = encoding_rs::Encoding::for_bom(bytes);
    let (encoding, mark_length) = marked.unwrap_or_else(|| match bytes {
        [1..=255, 0, ..] => (UTF_16LE, 0),
        [0, 1..=255, ..] => (UTF_16BE, 0),
        _ if is_windows_1252(bytes) => (WINDOWS_1252, 0),
        _ => (UTF_8, 0),
    });
    let (mut text, is_damaged) = encoding.decode_without_bom_handling(&bytes[mark_length..]);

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
            has_mark: marked.is_some(),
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
        .filter(|(_, style)| style.encoding == WINDOWS_1252)?;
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
        if self.encoding == WINDOWS_1252 {
            let (bytes, _, is_lossy) = WINDOWS_1252.encode(&text);
            if !is_lossy && (text.is_ascii() || is_windows_1252(&bytes)) {
                return bytes.into_owned();
            }
            return Self {
                encoding: UTF_8,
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
            encoding if encoding == UTF_16LE => {
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            encoding if encoding == UTF_16BE => {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            _ => text.into_bytes(),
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
