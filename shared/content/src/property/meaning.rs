//! The properties whose text is more than text. [`Kind`] cannot grow, so they are known by their rows.

use super::{Key, Kind, Property, game, map};
use crate::assets::Asset;
use crate::conditions::{look, words};
use crate::language::LanguageCode;
use crate::{Color, Conditions};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Asset(Asset),
    /// These two have what leaving the property out means.
    Color(&'static str),
    Word(&'static str),
    Language,
}

const MEANINGS: &[(Property, Meaning)] = &[
    (game::ICON.row(), Meaning::Asset(Asset::Picture)),
    (game::TITLE_PICTURE.row(), Meaning::Asset(Asset::Picture)),
    (game::FONT.row(), Meaning::Asset(Asset::Font)),
    (game::LANGUAGE.row(), Meaning::Language),
    (map::BATTLE_PICTURE.row(), Meaning::Asset(Asset::Picture)),
    (look::BATTLE_PICTURE.row(), Meaning::Asset(Asset::Picture)),
    (look::FRAME.row(), Meaning::Asset(Asset::Picture)),
    (look::PANEL_COLOR.row(), Meaning::Color("#17162BF8")),
    (look::EDGE_COLOR.row(), Meaning::Color("#4A527A")),
    (look::CURSOR_COLOR.row(), Meaning::Color("#2C2D4E")),
    (look::TEXT_COLOR.row(), Meaning::Color("#F2ECD8")),
    (look::QUIET_COLOR.row(), Meaning::Color("#A4ACC8")),
    (look::ACCENT_COLOR.row(), Meaning::Color("#FFC45E")),
    (look::GOOD_COLOR.row(), Meaning::Color("#7ED98B")),
    (look::BAD_COLOR.row(), Meaning::Color("#FF6F61")),
    (look::MAGIC_COLOR.row(), Meaning::Color("#7FC4FF")),
    (look::STATE_COLOR.row(), Meaning::Color("#C99BFF")),
    (look::TITLE_COLOR.row(), Meaning::Color("#FFC45E")),
    (words::CURRENCY.row(), Meaning::Word("Ess")),
    (words::HP.row(), Meaning::Word("HP")),
    (words::MP.row(), Meaning::Word("MP")),
    (words::XP.row(), Meaning::Word("XP")),
    (words::LEVEL.row(), Meaning::Word("Level")),
    (words::ATTACK.row(), Meaning::Word("Attack")),
    (words::DEFENSE.row(), Meaning::Word("Defense")),
    (words::SPEED.row(), Meaning::Word("Speed")),
];

impl Property {
    #[doc(hidden)]
    pub fn meaning(&self) -> Option<Meaning> {
        if self.kind != Kind::Text {
            return None;
        }
        let is_own = |row: &Property| row.name == self.name && row.group == self.group;
        let (_, meaning) = MEANINGS.iter().find(|(row, _)| is_own(row))?;
        Some(*meaning)
    }

    /// What leaving a text out means.
    #[doc(hidden)]
    pub fn usual_text(&self) -> &'static str {
        match self.meaning() {
            Some(Meaning::Color(text) | Meaning::Word(text)) => text,
            Some(Meaning::Language) => LanguageCode::ENGLISH,
            Some(Meaning::Asset(_)) | None => "",
        }
    }

    /// Why a text does not suit it, if it does not.
    #[doc(hidden)]
    pub fn fault_of_text(&self, text: &str) -> Option<String> {
        match self.meaning().filter(|_| !text.trim().is_empty())? {
            Meaning::Color(_) => text.parse::<Color>().err(),
            Meaning::Language => text.parse::<LanguageCode>().err(),
            Meaning::Asset(_) | Meaning::Word(_) => None,
        }
    }
}

#[doc(hidden)]
impl Conditions {
    /// The game's own text, or else the usual one.
    pub fn text(&self, key: &Key<String>) -> String {
        match self.get(key).trim() {
            "" => key.usual_text().to_owned(),
            own => own.to_owned(),
        }
    }

    /// One that is no colour is passed over, as any value is that does not suit.
    pub fn color(&self, key: &Key<String>) -> Color {
        let own = self.text(key).parse();
        own.or_else(|_| key.usual_text().parse())
            .unwrap_or_default()
    }
}
