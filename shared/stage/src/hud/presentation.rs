//! The colours, the font and the language that a game is shown in. They are worked out again only after an edit, or
//! when the player chooses another language.

use dungeon_content::Content;
use dungeon_content::language::{LanguageCode, Wording};

use super::look::Look;
use crate::Profile;
use crate::text::Typeface;

pub(crate) struct Presentation {
    content: Content,
    pub(super) look: Look,
    pub(crate) typeface: Typeface,
    /// Those that the game has, its own first.
    pub(crate) languages: Vec<LanguageCode>,
    pub(crate) language: LanguageCode,
    pub(crate) words: Wording,
}

impl Presentation {
    pub(crate) fn new(content: &Content, profile: &Profile) -> Self {
        let languages = content.languages();
        let language = profile.language_among(&languages).clone();
        Self {
            content: content.clone(),
            look: Look::of(content.conditions()),
            typeface: Typeface::of(content),
            words: Wording::in_language(content, &language),
            languages,
            language,
        }
    }

    /// Says whether the language has changed.
    pub(crate) fn follow(&mut self, content: &Content, profile: &Profile) -> bool {
        if content.plays_like(&self.content)
            && *profile.language_among(&self.languages) == self.language
        {
            return false;
        }
        std::mem::replace(self, Self::new(content, profile)).language != self.language
    }
}
