//! The one JSON reader and writer. It takes comments and trailing commas, and keeps numbers as they are written.

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions, ast};
use serde::Serialize;
use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::text::{self, line_at};
use super::{Fault, Notes, quoted};
use crate::model::JsonObject;
use crate::name::same_key;
use crate::{GamePath, Problem, limits};

/// Reads a JSON file as people save it.
pub fn parse_json(path: &GamePath, bytes: &[u8]) -> Result<Json, Box<Problem>> {
    read(bytes, &mut Notes::default(), |_, json| Ok(json))
        .map_err(|fault| fault.into_problem(path).into())
}

/// Whether writing the file again would lose something.
pub(crate) fn has_comments(bytes: &[u8]) -> bool {
    let mut notes = Notes::default();
    read(bytes, &mut notes, |_, _| Ok(())).is_ok() && notes.unwritable.is_some()
}

/// One step from a JSON value to a part of it.
#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

/// A parsed file, for finding the line of a value.
pub(super) struct ParsedFile<'a> {
    text: &'a str,
    root: ast::Value<'a>,
    has_comments: bool,
}

/// Parses `bytes` and gives the result to `build`.
pub(super) fn read<T>(
    bytes: &[u8],
    notes: &mut Notes,
    build: impl FnOnce(&mut Reading<'_, '_>, Json) -> Result<T, Fault>,
) -> Result<T, Fault> {
    let (text, _) = text::decode(bytes)?;
    let source = ParsedFile::parse(&text)?;
    let json = source.convert(&source.root, 1)?;
    if source.has_comments {
        notes.unwritable = Some("comments");
    }
    build(
        &mut Reading {
            source: &source,
            notes,
        },
        json,
    )
}

/// The entries of a list in strict JSON, each parsed only when it is reached: the tree of a whole file takes many times
/// the memory of its text. Where this or an entry is `None`, [`read`] takes the file, and says what is wrong.
pub(super) fn strict_entries(bytes: &[u8]) -> Option<impl ExactSizeIterator<Item = Option<Json>>> {
    let text = str::from_utf8(bytes).ok()?;
    require_countable(text).ok()?;
    let entries: Vec<&RawValue> = serde_json::from_str(text).ok()?;
    Some(entries.into_iter().map(|entry| {
        let source = ParsedFile::parse_countable(entry.get()).ok()?;
        source.convert(&source.root, 2).ok()
    }))
}

/// A JSON file being turned into content.
pub(super) struct Reading<'a, 'b> {
    source: &'a ParsedFile<'b>,
    pub(super) notes: &'a mut Notes,
}

impl Reading<'_, '_> {
    pub(super) fn fault(&self, path: &[Step<'_>], cause: impl Into<String>) -> Fault {
        Fault::at(line_at(self.source.text, self.source.offset(path)), cause)
    }

    /// `json`, which stands at `path`, as an object. `what` names it in the refusal.
    pub(super) fn object(
        &self,
        path: &[Step<'_>],
        json: Json,
        what: &str,
    ) -> Result<JsonObject, Fault> {
        match json {
            Json::Object(object) => Ok(object),
            _ => Err(self.fault(
                path,
                format!("{what} must be in {{ }}, but this is {}", describe(&json)),
            )),
        }
    }

    pub(super) fn list(
        &self,
        path: &[Step<'_>],
        json: Json,
        what: &str,
    ) -> Result<Vec<Json>, Fault> {
        match json {
            Json::Array(list) => Ok(list),
            _ => Err(self.fault(
                path,
                format!(
                    "{what} must be a list in [ ], but this is {}",
                    describe(&json)
                ),
            )),
        }
    }
}

impl<'a> ParsedFile<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, Fault> {
        require_countable(text)?;
        Self::parse_countable(text)
    }

    fn parse_countable(text: &'a str) -> Result<Self, Fault> {
        let collect = CollectOptions {
            comments: CommentCollectionStrategy::Separate,
            tokens: false,
        };
        let options = ParseOptions {
            allow_missing_commas: false,
            allow_hexadecimal_numbers: false,
            allow_non_finite_numbers: false,
            ..ParseOptions::default()
        };
        let parsed = jsonc_parser::parse_to_ast(text, &collect, &options).map_err(|error| {
            Fault::at(
                error.line_display(),
                format!(
                    "not valid JSON at column {}: {}",
                    error.column_display(),
                    error.kind()
                ),
            )
        })?;
        let root = parsed
            .value
            .ok_or_else(|| Fault::new("the file is empty"))?;
        Ok(Self {
            text,
            root,
            has_comments: parsed.comments.is_some_and(|comments| !comments.is_empty()),
        })
    }

    /// Where the value at `path` starts, or as far along the path as there is one.
    pub(super) fn offset(&self, path: &[Step<'_>]) -> usize {
        let mut value = &self.root;
        let mut offset = self.root.start();
        for step in path {
            let next = match (step, value) {
                (Step::Index(index), ast::Value::Array(array)) => {
                    array.elements.get(*index).map(|next| (next, next.start()))
                }
                (Step::Key(key), ast::Value::Object(object)) => {
                    let mut entries = object.properties.iter();
                    let exact = entries.clone().find(|entry| entry.name.as_str() == *key);
                    let entry =
                        exact.or_else(|| entries.find(|entry| same_key(entry.name.as_str(), key)));
                    entry.map(|entry| (&entry.value, entry.start()))
                }
                _ => None,
            };
            let Some(next) = next else { break };
            (value, offset) = next;
        }
        offset
    }

    fn convert(&self, value: &ast::Value<'_>, depth: usize) -> Result<Json, Fault> {
        let fault = |offset, cause: String| Fault::at(line_at(self.text, offset), cause);
        Ok(match value {
            ast::Value::Array(_) | ast::Value::Object(_) if depth > limits::NESTING => {
                return Err(fault(
                    value.start(),
                    format!("this is nested more than {} deep", limits::NESTING),
                ));
            }
            ast::Value::NullKeyword(_) => Json::Null,
            ast::Value::BooleanLit(flag) => flag.value.into(),
            ast::Value::StringLit(text) => text.value.as_ref().into(),
            ast::Value::NumberLit(number) => match number.value.parse() {
                Ok(number) => Json::Number(number),
                // `.5`, `5.` and `+5` are numbers to people, though not to JSON.
                Err(_) => number
                    .value
                    .parse::<crate::Decimal>()
                    .map_err(|error| fault(value.start(), error.to_string()))?
                    .into(),
            },
            ast::Value::Array(array) => {
                // Rules are kept as they are read, so room to spare would stay.
                let mut list = Vec::with_capacity(array.elements.len());
                for element in &array.elements {
                    list.push(self.convert(element, depth + 1)?);
                }
                list.into()
            }
            ast::Value::Object(object) => {
                let mut entries = JsonObject::with_capacity(object.properties.len());
                for entry in &object.properties {
                    let key = entry.name.as_str();
                    if entries
                        .insert(key.to_owned(), self.convert(&entry.value, depth + 1)?)
                        .is_some()
                    {
                        return Err(fault(entry.start(), repeated_key(key)));
                    }
                }
                entries.into()
            }
        })
    }
}

/// Refuses a file with too many values before a tree is built of them, which takes far more memory than its text.
fn require_countable(text: &str) -> Result<(), Fault> {
    let mut depth = 0_i64;
    let mut entries = 1;
    let mut values = 0;
    let mut in_string = false;
    let mut is_escaped = false;
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            b'\n' => in_string = false,
            b'"' if !is_escaped => in_string = !in_string,
            _ if in_string => {}
            b'{' | b'[' => {
                depth += 1;
                values += 4;
            }
            b'}' | b']' => depth -= 1,
            b',' => {
                entries += usize::from(depth == 1);
                values += 1;
            }
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
        // One more than the limit, for a trailing comma.
        if entries > limits::ACTORS + 1 || values > limits::JSON_VALUES {
            let cause = format!(
                "a file has {} actors or other entries, and {} values in all, at most",
                limits::ACTORS,
                limits::JSON_VALUES
            );
            return Err(Fault::at(line_at(text, offset), cause));
        }
    }
    Ok(())
}

pub(super) fn repeated_key(key: &str) -> String {
    format!("{} is set twice; remove one", quoted(key))
}

/// Removes `key` in any spelling, keeping the order of the rest.
pub(crate) fn take_key(object: &mut JsonObject, key: &str) -> Option<Json> {
    let spelling = object
        .keys()
        .find(|spelling| same_key(spelling, key))?
        .clone();
    object.shift_remove(&spelling)
}

/// A value as a message names it.
pub(crate) fn describe(json: &Json) -> String {
    match json {
        Json::String(text) => quoted(text),
        Json::Array(_) => "a list".to_owned(),
        Json::Object(_) => "an object".to_owned(),
        _ => quoted(&json.to_string()).trim_matches('"').to_owned(),
    }
}

/// Writes JSON that is indented with tabs, in the encoding and with the line ends of the `old` file.
pub(crate) fn write(json: &Json, old: Option<&[u8]>) -> Vec<u8> {
    let style = old
        .and_then(|bytes| text::decode(bytes).ok())
        .map(|(_, style)| style)
        .unwrap_or_default();
    let mut bytes = Vec::new();
    let formatter = serde_json::ser::PrettyFormatter::with_indent(b"\t");
    json.serialize(&mut serde_json::Serializer::with_formatter(
        &mut bytes, formatter,
    ))
    .expect("a JSON value can always be written to memory");
    bytes.push(b'\n');
    style.encode(String::from_utf8_lossy(&bytes).replace('\n', style.line_end))
}
