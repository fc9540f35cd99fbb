//! The one CSV reader and writer, for files as spreadsheets and people save them.

use std::borrow::Cow;
use std::fmt::{Display, Write};
use std::io::Read;

use super::Fault;
use super::text::{self, TextStyle, line_at};
use crate::{GamePath, Problem, limits};

/// Any CSV file as JSON: a list of rows, each a list of texts. `path` names it in the problem.
pub fn csv_to_json(path: &GamePath, bytes: &[u8]) -> Result<String, Box<Problem>> {
    let mut json = String::from("[");
    let read = |table: Table<'_>| {
        table.for_each_row(|row| {
            json += if json.len() > 1 { ",[" } else { "[" };
            for (index, cell) in row.cells().enumerate() {
                // Writing to a string cannot fail.
                let _ = write!(
                    json,
                    "{}{}",
                    if index > 0 { "," } else { "" },
                    serde_json::Value::from(unescape(cell))
                );
                if json.len() as u64 > limits::FILE_BYTES {
                    return Err(table.fault(
                        &row,
                        format!("as JSON it has more than {} MiB", limits::FILE_BYTES >> 20),
                    ));
                }
            }
            json.push(']');
            Ok(())
        })
    };
    Table::decode(bytes, super::image::is_colour)
        .and_then(read)
        .map_err(|fault| fault.into_problem(path))?;
    Ok(json + "]")
}

/// A decoded CSV file.
pub(super) struct Table<'a> {
    pub(super) text: Cow<'a, str>,
    /// Where the rows start, after any `sep=` line.
    start: usize,
    pub(super) style: TableStyle,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct TableStyle {
    text: TextStyle,
    pub(super) separator: char,
    has_separator_line: bool,
    /// Whether the file is new, or has had no letter beyond ASCII.
    was_ascii: bool,
}

pub(super) struct Row<'a> {
    record: &'a csv::StringRecord,
    /// Where it starts in [`Table::text`].
    pub(super) offset: usize,
}

impl<'a> Table<'a> {
    /// `is_expected` knows cells that such a file has, which helps to tell its separator.
    pub(super) fn decode(bytes: &'a [u8], is_expected: fn(&str) -> bool) -> Result<Self, Fault> {
        let (text, text_style) = text::decode(bytes)?;
        let first_line = text.split_inclusive('\n').next().unwrap_or_default();
        let declared = match first_line.trim_start_matches('"').as_bytes() {
            [
                b's' | b'S',
                b'e' | b'E',
                b'p' | b'P',
                b'=',
                separator @ (b',' | b';' | b'\t' | b'|'),
                ..,
            ] => Some(char::from(*separator)),
            _ => None,
        };
        let start = declared.map_or(0, |_| first_line.len());
        let separator = declared.unwrap_or_else(|| guess_separator(&text, is_expected));
        let style = TableStyle {
            text: text_style,
            separator,
            has_separator_line: declared.is_some(),
            was_ascii: text.is_ascii(),
        };
        Ok(Self { text, start, style })
    }

    /// Calls `visit` with each row that is not an empty line.
    pub(super) fn for_each_row(
        &self,
        mut visit: impl FnMut(Row<'_>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        // The csv crate lets an open quote run to the end. Text holds no NUL, so if one that follows it does
        // not come out as a row of its own, a quote has swallowed it.
        let input = self.text.as_bytes()[self.start..].chain(b"\n\0".as_slice());
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(self.style.separator as u8)
            .from_reader(input);
        let mut record = csv::StringRecord::new();
        while reader
            .read_record(&mut record)
            .map_err(|error| Fault::new(error.to_string()))?
        {
            let start = self.start
                + record
                    .position()
                    .map_or(0, |position| position.byte() as usize);
            let line_ends = self
                .text
                .bytes()
                .skip(start)
                .take_while(|byte| b"\r\n".contains(byte))
                .count();
            let row = Row {
                record: &record,
                offset: start + line_ends,
            };
            match record.as_slice() {
                "\0" => break,
                cells if cells.ends_with('\0') => {
                    return Err(self.fault(&row, "a double quote is opened here and never closed"));
                }
                cells
                    if record.len() == 1
                        && cells.trim().is_empty()
                        && !self.text[row.offset..].starts_with('"') => {}
                _ => visit(row)?,
            }
        }
        Ok(())
    }

    pub(super) fn fault(&self, row: &Row<'_>, cause: impl Into<String>) -> Fault {
        Fault::at(line_at(&self.text, row.offset), cause)
    }
}

impl<'a> Row<'a> {
    /// The row's cells, without stray spaces.
    pub(super) fn cells(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.record.iter().map(str::trim)
    }

    pub(super) fn is_blank(&self) -> bool {
        self.cells().all(str::is_empty)
    }
}

/// The separator that gives the most expected cells in the first lines, or else that most of them use outside quotes.
fn guess_separator(text: &str, is_expected: fn(&str) -> bool) -> char {
    const SAMPLE_LINES: usize = 20;
    const SEPARATORS: [char; 4] = ['|', '\t', ';', ','];
    let is_expected = |cell: &str| is_expected(cell.trim().trim_matches('"'));
    if text
        .lines()
        .next()
        .is_some_and(|header| header.trim().eq_ignore_ascii_case("name"))
    {
        return ',';
    }
    let score = |separator: &char| {
        let mut expected = 0;
        let mut lines = 0;
        let mut total = 0;
        let mut in_quotes = false;
        for line in text.lines().take(SAMPLE_LINES) {
            let outside = |character: &char| {
                in_quotes ^= *character == '"';
                !in_quotes && character == separator
            };
            let count = line.chars().filter(outside).count();
            if count > 0 {
                expected += line
                    .split(*separator)
                    .filter(|cell| is_expected(cell))
                    .count();
                lines += 1;
                total += count;
            }
        }
        (expected, lines, total)
    };
    // At a tie, the last wins.
    SEPARATORS.into_iter().max_by_key(score).unwrap_or(',')
}

impl TableStyle {
    /// The style of the `old` file, or that of new files.
    pub(super) fn of(old: Option<&[u8]>, is_expected: fn(&str) -> bool) -> Self {
        let new = Self {
            text: TextStyle::default(),
            separator: ',',
            has_separator_line: false,
            was_ascii: true,
        };
        old.and_then(|bytes| Table::decode(bytes, is_expected).ok())
            .map_or(new, |table| table.style)
    }
}

/// The marks behind which a spreadsheet shows a cell as text, and does not run it as a formula.
const FORMULA_STARTS: [char; 5] = ['=', '+', '-', '@', '\''];

/// A text cell as it was before [`Writer::text`] wrote it.
pub(super) fn unescape(cell: &str) -> String {
    cell.strip_prefix('\'')
        .unwrap_or(cell)
        .replace("\r\n", "\n")
}

pub(super) struct Writer {
    style: TableStyle,
    output: String,
    is_row_start: bool,
}

impl Writer {
    pub(super) fn new(style: TableStyle) -> Self {
        let mut output = String::new();
        if style.has_separator_line {
            output = format!("sep={}{}", style.separator, style.text.line_end);
        }
        Self {
            style,
            output,
            is_row_start: true,
        }
    }

    pub(super) fn reserve(&mut self, bytes: usize) {
        self.output.reserve(bytes);
    }

    /// A cell that needs no quotes, such as a colour.
    pub(super) fn plain(&mut self, cell: impl Display) {
        if !std::mem::take(&mut self.is_row_start) {
            self.output.push(self.style.separator);
        }
        // Writing to a string cannot fail.
        let _ = write!(self.output, "{cell}");
    }

    pub(super) fn text(&mut self, cell: &str) {
        let mark = if cell.starts_with(FORMULA_STARTS) {
            "'"
        } else {
            ""
        };
        // Other separators are quoted too, so that the file's own is always the one that reading guesses.
        let is_plain = !cell.contains(['"', '\n', '\r', '\t', ';', '|', self.style.separator]);
        if is_plain {
            self.plain(format_args!("{mark}{cell}"));
        } else {
            self.plain(format_args!("\"{mark}{}\"", cell.replace('"', "\"\"")));
        }
    }

    pub(super) fn end_row(&mut self) {
        self.output.push_str(self.style.text.line_end);
        self.is_row_start = true;
    }

    pub(super) fn finish(mut self) -> Vec<u8> {
        // Excel reads UTF-8 only behind a mark.
        self.style.text.has_mark |= self.style.was_ascii && !self.output.is_ascii();
        self.style.text.encode(self.output)
    }
}
