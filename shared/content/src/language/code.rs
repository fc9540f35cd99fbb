//! The code of a language, such as `fr` or `pt_BR`.

use std::fmt;
use std::str::FromStr;

use crate::file::quoted;

/// Codes, each with the language's name in English and in itself.
const NAMES: &[(&str, &str, &str)] = &[
    ("ar", "Arabic", "العربية"),
    ("bg", "Bulgarian", "Български"),
    ("ca", "Catalan", "Català"),
    ("zh_CN", "Chinese, simplified", "简体中文"),
    ("zh_TW", "Chinese, traditional", "繁體中文"),
    ("zh", "Chinese", "中文"),
    ("hr", "Croatian", "Hrvatski"),
    ("cs", "Czech", "Čeština"),
    ("da", "Danish", "Dansk"),
    ("nl", "Dutch", "Nederlands"),
    ("en", "English", "English"),
    ("eo", "Esperanto", "Esperanto"),
    ("fi", "Finnish", "Suomi"),
    ("fr", "French", "Français"),
    ("de", "German", "Deutsch"),
    ("el", "Greek", "Ελληνικά"),
    ("he", "Hebrew", "עברית"),
    ("hi", "Hindi", "हिन्दी"),
    ("hu", "Hungarian", "Magyar"),
    ("id", "Indonesian", "Bahasa Indonesia"),
    ("it", "Italian", "Italiano"),
    ("ja", "Japanese", "日本語"),
    ("ko", "Korean", "한국어"),
    ("nb", "Norwegian", "Norsk bokmål"),
    ("fa", "Persian", "فارسی"),
    ("pl", "Polish", "Polski"),
    ("pt", "Portuguese", "Português"),
    ("pt_BR", "Portuguese of Brazil", "Português do Brasil"),
    ("ro", "Romanian", "Română"),
    ("ru", "Russian", "Русский"),
    ("sk", "Slovak", "Slovenčina"),
    ("es", "Spanish", "Español"),
    ("sv", "Swedish", "Svenska"),
    ("th", "Thai", "ไทย"),
    ("tr", "Turkish", "Türkçe"),
    ("uk", "Ukrainian", "Українська"),
    ("ur", "Urdu", "اردو"),
    ("vi", "Vietnamese", "Tiếng Việt"),
];

const RIGHT_TO_LEFT: [&str; 7] = ["ar", "ckb", "fa", "he", "ps", "ur", "yi"];

/// It keeps its spelling. Two are equal whatever their case, and whether `-` or `_` parts them.
#[derive(Clone, Debug, Eq)]
pub struct LanguageCode(String);

impl LanguageCode {
    pub(crate) const ENGLISH: &str = "en";

    /// Those that Dungeon has a name for, in the order of their English names.
    pub fn known() -> impl Iterator<Item = Self> {
        NAMES.iter().map(|(code, ..)| Self((*code).to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    fn parts(&self) -> impl Iterator<Item = String> {
        self.0.split(['-', '_', '@']).map(str::to_ascii_lowercase)
    }

    /// The language without its region or script.
    fn base(&self) -> String {
        self.parts().next().unwrap_or_default()
    }

    pub(super) fn is_english(&self) -> bool {
        self.base() == Self::ENGLISH
    }

    pub fn is_right_to_left(&self) -> bool {
        RIGHT_TO_LEFT.contains(&self.base().as_str())
    }

    fn is_traditional_chinese(&self) -> bool {
        let mut later = self.parts().skip(1);
        self.base() == "zh" && later.any(|part| ["hant", "tw", "hk", "mo"].contains(&&*part))
    }

    /// The name that its speakers know it by.
    pub fn own_name(&self) -> String {
        self.name(|(_, _, name)| name)
    }

    pub fn english_name(&self) -> String {
        self.name(|(_, name, _)| name)
    }

    fn name(&self, column: fn(&(&str, &'static str, &'static str)) -> &'static str) -> String {
        let named = |wanted: &Self| {
            let mut rows = NAMES.iter();
            rows.find(|(code, ..)| Self((*code).to_owned()) == *wanted)
        };
        match (named(self), named(&Self(self.base()))) {
            (Some(row), _) => column(row).to_owned(),
            (None, Some(row)) => format!("{} ({self})", column(row)),
            (None, None) => self.0.clone(),
        }
    }

    /// The one of `offered` for somebody who wants this: itself, or else the nearest form of the same language.
    pub fn best_among<'a>(&self, offered: &'a [Self]) -> Option<&'a Self> {
        let kindred = offered.iter().filter(|own| own.base() == self.base());
        kindred.min_by_key(|own| {
            let has_other_script = own.is_traditional_chinese() != self.is_traditional_chinese();
            (*own != self, has_other_script, own.parts().count())
        })
    }
}

impl Default for LanguageCode {
    fn default() -> Self {
        Self(Self::ENGLISH.to_owned())
    }
}

impl PartialEq for LanguageCode {
    fn eq(&self, other: &Self) -> bool {
        self.parts().eq(other.parts())
    }
}

impl FromStr for LanguageCode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let code = Self(text.trim().to_owned());
        let base = code.base();
        let is_part = |part: String| {
            (1..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        let is_code = (2..=3).contains(&base.len())
            && base.bytes().all(|byte| byte.is_ascii_alphabetic())
            && code.parts().count() <= 4
            && code.parts().all(is_part);
        is_code.then_some(code).ok_or_else(|| {
            let text = quoted(text);
            format!("{text} is not the code of a language, as fr, ja and pt_BR are")
        })
    }
}

impl fmt::Display for LanguageCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
