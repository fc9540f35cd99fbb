//! `languages/CODE.po`.

use ferrocat_po::{Header, PoFile, SerializeOptions, parse_po, stringify_po};

use super::{Fault, FileData, GamePath, decode_text, layout};
use crate::language::{Catalogue, LanguageCode, Message};
use crate::{Content, Problem, limits};

const CONTENT_TYPE: &str = "Content-Type";
const PLAIN_UTF_8: &str = "text/plain; charset=UTF-8";
/// Arabic has as many as any language.
const MOST_PLURALS: usize = 6;

#[doc(hidden)]
impl Content {
    /// `None` if there is no such file, or it is not a catalogue.
    pub fn catalogue(&self, path: &GamePath) -> Option<Result<Catalogue, Box<Problem>>> {
        layout::catalogue_name(path)?;
        let (path, kept) = self.kept_file(path)?;
        Some(read(path, &kept.data))
    }
}

pub(crate) fn read(path: &GamePath, data: &FileData) -> Result<Catalogue, Box<Problem>> {
    let refused = |line, cause: String| Box::new(Fault { line, cause }.into_problem(path));
    if data.size() > limits::ASSET_BYTES {
        let most = limits::ASSET_BYTES >> 20;
        return Err(refused(None, format!("a catalogue has {most} MiB at most")));
    }
    let bytes = (data.bytes()).map_err(|cause| refused(None, cause.to_owned()))?;
    let text = decode_text(path, bytes)?;
    let starts = message_lines(&text).map_err(|fault| Box::new(fault.into_problem(path)))?;
    let mut file = parse_po(&text).map_err(|error| {
        let line = error.position().map(|position| position.line());
        refused(line, error.message().to_owned())
    })?;
    if let Some(charset) = foreign_charset(&file).filter(|_| str::from_utf8(bytes).is_err()) {
        let cause = format!("it is in {charset}; save the file again as UTF-8");
        return Err(refused(None, cause));
    }
    let items = std::mem::take(&mut file.items);
    // The header has a msgid too.
    let in_use = items.iter().filter(|item| !item.obsolete).count();
    let mut starts = starts[starts.len().saturating_sub(in_use)..]
        .iter()
        .copied();
    let messages = items.into_iter().map(|mut item| {
        item.nplurals = item.nplurals.min(MOST_PLURALS);
        let line = if item.obsolete { None } else { starts.next() };
        Message { item, line }
    });
    Ok(Catalogue {
        messages: messages.collect(),
        head: file,
    })
}

/// The line of each `msgid`. It also refuses what the parser would take wrongly, or would fill the memory with.
fn message_lines(text: &str) -> Result<Vec<usize>, Fault> {
    let mut starts = Vec::new();
    let mut unanswered = None;
    let lacks_msgstr = |line| Fault::at(line, "this msgid has no msgstr after it");
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        let keyword = line.split(['"', ' ', '\t']).next().unwrap_or_default();
        let before_text = line.split('"').next().unwrap_or_default();
        if let Some((_, rest)) = before_text.split_once("msgstr[")
            && line.starts_with(['m', '#'])
            && !matches!(rest.trim().as_bytes(), [b'0'..=b'5', b']'])
        {
            return Err(Fault::at(number, "plural forms are numbered from 0 to 5"));
        }
        if keyword == "msgid" {
            starts.push(number);
            if let Some(earlier) = unanswered.replace(number) {
                return Err(lacks_msgstr(earlier));
            }
        } else if keyword.starts_with("msgstr") {
            unanswered = None;
        }
        if line.starts_with(['m', '"']) && !is_one_string(&line[before_text.len()..]) {
            let cause = "a text stands between two \" on one line, with \\\" for any inside it";
            return Err(Fault::at(number, cause));
        }
        if line.starts_with(['m', '"']) && has_escaped_byte(line) {
            let cause =
                "it has letters as numbers, such as \\303; run msgcat --no-escape on the file";
            return Err(Fault::at(number, cause));
        }
    }
    unanswered.map_or(Ok(starts), |line| Err(lacks_msgstr(line)))
}

fn is_one_string(text: &str) -> bool {
    let plain = text.replace("\\\\", "").replace("\\\"", "");
    plain.ends_with('"') && plain.matches('"').count() == 2
}

/// The parser would take each byte of such a letter for a letter.
fn has_escaped_byte(line: &str) -> bool {
    let plain = line.replace("\\\\", "");
    let mut escapes = plain.split('\\').skip(1);
    escapes.any(|rest| {
        matches!(
            rest.as_bytes(),
            [b'2' | b'3', b'0'..=b'7', b'0'..=b'7', ..] | [b'x', b'8' | b'9' | b'a'..=b'f' | b'A'..=b'F', ..]
        )
    })
}

/// The encoding that the header names, unless it is one that Dungeon reads.
fn foreign_charset(file: &PoFile) -> Option<&str> {
    let header = file.headers.iter().find(|own| own.key == CONTENT_TYPE)?;
    let (_, charset) = header.value.split_once("charset=")?;
    let known = ["utf-8", "utf-16", "iso-8859-1", "cp1252", "windows-1252"];
    let is_known = known.iter().any(|own| own.eq_ignore_ascii_case(charset));
    (!is_known).then_some(charset)
}

impl Catalogue {
    pub(crate) fn new(title: &str, code: &LanguageCode) -> Self {
        let title = title.replace(char::is_control, " ");
        let headers = [
            ("Project-Id-Version", title.as_str()),
            ("PO-Revision-Date", ""),
            ("Last-Translator", ""),
            ("Language-Team", ""),
            ("Language", code.as_str()),
            ("MIME-Version", "1.0"),
            (CONTENT_TYPE, PLAIN_UTF_8),
            ("Content-Transfer-Encoding", "8bit"),
        ];
        Self {
            head: PoFile {
                headers: headers.map(|(key, value)| header(key, value)).into(),
                ..PoFile::default()
            },
            messages: Vec::new(),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = self.head.clone();
        match file.headers.iter_mut().find(|own| own.key == CONTENT_TYPE) {
            Some(own) => PLAIN_UTF_8.clone_into(&mut own.value),
            None => file.headers.push(header(CONTENT_TYPE, PLAIN_UTF_8)),
        }
        file.items = self.messages.iter().map(|own| own.item.clone()).collect();
        stringify_po(&file, &SerializeOptions::default()).into_bytes()
    }
}

fn header(key: &str, value: &str) -> Header {
    Header {
        key: key.to_owned(),
        value: value.to_owned(),
    }
}
