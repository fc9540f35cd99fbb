//! Names that are safe as file names on every platform, and look-ups that ignore case and normal form.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;
use std::str::FromStr;
use std::sync::Arc;

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::limits;

/// File systems allow 255, and an extension takes five.
const MOST_BYTES: usize = 250;

/// The name of a slot, user, map, layer or image. `==` compares spellings; [`same_name`] compares names.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(Arc<str>);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    #[error("a name cannot be empty")]
    Empty,
    #[error("a name has {} characters at most", limits::NAME_CHARACTERS)]
    TooLong,
    #[error("in letters of this script, so long a name does not fit in a file name; shorten it")]
    TooManyBytes,
    #[error("a name cannot hold {0:?}; use letters, digits, spaces, _ and -")]
    Character(char),
    #[error("a name cannot start or end with a space")]
    OuterSpace,
    #[error("{0} is the name of a device on Windows; choose another")]
    Device(String),
}

impl Name {
    pub fn new(text: &str) -> Result<Self, NameError> {
        let allowed = |c: char| c.is_alphanumeric() || is_combining_mark(c) || " _-".contains(c);
        if text.is_empty() {
            Err(NameError::Empty)
        } else if let Some(character) = text.chars().find(|c| !allowed(*c)) {
            Err(NameError::Character(character))
        } else if text.nfc().count() > limits::NAME_CHARACTERS {
            Err(NameError::TooLong)
        } else if text.len() > MOST_BYTES {
            Err(NameError::TooManyBytes)
        } else if text.trim() != text {
            Err(NameError::OuterSpace)
        } else if is_device(&fold(text)) {
            Err(NameError::Device(text.to_owned()))
        } else {
            Ok(Self(text.into()))
        }
    }

    /// The nearest valid name to `text`, for text that nobody chose as a name, such as a login.
    pub fn nearest(text: &str) -> Self {
        let sanitise = |c: char| {
            if c.is_alphanumeric() || " -".contains(c) {
                c
            } else {
                '_'
            }
        };
        let mut sanitised: String = text
            .nfc()
            .map(sanitise)
            .take(limits::NAME_CHARACTERS - 1)
            .collect();
        sanitised.truncate(sanitised.floor_char_boundary(MOST_BYTES - 1));
        let sanitised = sanitised.trim();
        Self::new(sanitised).unwrap_or_else(|_| Self(format!("{sanitised}_").into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

pub(crate) fn is_device(folded: &str) -> bool {
    let port = folded
        .strip_prefix("com")
        .or_else(|| folded.strip_prefix("lpt"));
    ["con", "prn", "aux", "nul"].contains(&folded)
        || port.is_some_and(|n| n.chars().count() == 1 && "0123456789¹²³".contains(n))
}

/// The form in which two spellings of one name are equal.
pub fn fold(text: &str) -> Cow<'_, str> {
    if !text.is_ascii() {
        // Through upper case, so that both Greek sigmas meet.
        let cased = text
            .nfd()
            .flat_map(char::to_uppercase)
            .flat_map(char::to_lowercase);
        Cow::Owned(cased.nfc().collect())
    } else if text.bytes().any(|byte| byte.is_ascii_uppercase()) {
        Cow::Owned(text.to_ascii_lowercase())
    } else {
        Cow::Borrowed(text)
    }
}

/// Whether two spellings differ only in case or Unicode normal form.
pub fn same_name(a: &str, b: &str) -> bool {
    if a.is_ascii() && b.is_ascii() {
        a.eq_ignore_ascii_case(b)
    } else {
        fold(a) == fold(b)
    }
}

/// `wanted` if it is free, else the first free one of `wanted 2`, `wanted 3`, … A number at its end counts on.
pub fn numbered(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let split = wanted
        .rsplit_once(' ')
        .filter(|(_, number)| number.parse::<u32>().is_ok());
    let stem = split.map_or(wanted, |(stem, _)| stem);
    let mut candidates = std::iter::once(wanted.to_owned())
        .chain((2..).map(|number: u64| format!("{stem} {number}")));
    candidates.find(|name| !is_taken(name)).unwrap_or_default()
}

/// Whether two keys or headers differ only in case, spaces, `_` and `-`.
pub(crate) fn same_key(a: &str, b: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        let significant = |c: &char| !c.is_whitespace() && !"_-".contains(*c);
        text.chars()
            .filter(significant)
            .map(|c| c.to_ascii_lowercase())
    }
    // Most keys that are compared differ at once, or not at all.
    match (a.bytes().next(), b.bytes().next()) {
        (Some(x), Some(y))
            if x.is_ascii_alphabetic()
                && y.is_ascii_alphabetic()
                && !x.eq_ignore_ascii_case(&y) =>
        {
            false
        }
        _ => a == b || letters(a).eq(letters(b)),
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl FromStr for Name {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        Self::new(text)
    }
}

impl serde::Serialize for Name {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for Name {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Values by name, in alphabetical order, found by any spelling.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NameMap<T>(BTreeMap<Arc<str>, (Name, T)>);

impl<T> Default for NameMap<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> NameMap<T> {
    pub fn get(&self, name: &str) -> Option<&T> {
        self.entry(name).map(|(_, value)| value)
    }

    /// The value, with its name as it is spelled here.
    pub fn entry(&self, name: &str) -> Option<(&Name, &T)> {
        self.0
            .get(fold(name).as_ref())
            .map(|(name, value)| (name, value))
    }

    pub fn contains(&self, name: &str) -> bool {
        self.entry(name).is_some()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Name, &T)> {
        self.0.values().map(|(name, value)| (name, value))
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.iter().map(|(name, _)| name)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Puts `value` under `name`, or removes the name, and gives back what was there.
    pub(crate) fn swap(&mut self, name: Name, value: Option<T>) -> (Name, Option<T>) {
        let key: Arc<str> = fold(&name).into();
        let old = match value {
            Some(value) => self.0.insert(key, (name.clone(), value)),
            None => self.0.remove(&key),
        };
        old.map_or((name, None), |(name, value)| (name, Some(value)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_take_any_script_and_no_path() {
        for good in [
            "Crypt 2",
            "地下_1",
            "नक्शा",
            "e\u{301}te\u{301}",
            "console",
            "com10",
        ] {
            assert!(Name::new(good).is_ok(), "{good}");
        }
        for bad in [
            "",
            "..",
            "a/b",
            "a\\b",
            "a.b",
            " a",
            "NUL",
            "Com1",
            &"x".repeat(65),
        ] {
            assert!(Name::new(bad).is_err(), "{bad}");
            assert!(Name::new(&Name::nearest(bad)).is_ok(), "{bad}");
        }
    }

    #[test]
    fn case_and_normal_form_do_not_matter() {
        assert!(same_name("Été", "e\u{301}TE\u{301}"));
        assert!(same_name("ΟΔΟΣ", "οδος"));
        assert!(!same_name("ete", "été"));
    }
}
