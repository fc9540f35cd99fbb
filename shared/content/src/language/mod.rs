//! All that a player reads, in the player's language.
//!
//! [`Content::source_texts`] finds the game's text and Dungeon's own [`Saying`]s. A [`Catalogue`] keeps their
//! translations into one language, and a [`Wording`] is what play looks them up in.

mod catalogue;
mod code;
mod sayings;
mod sources;
mod update;
mod wording;

pub use catalogue::{Catalogue, Message, Progress, Status};
pub use code::LanguageCode;
pub use sayings::Saying;
pub use sources::SourceText;
pub use wording::{Term, Wording};

use crate::file::layout;
use crate::property::game;
use crate::{Content, GamePath, Problem};

impl Content {
    /// The language that the game's text is written in.
    pub fn source_language(&self) -> LanguageCode {
        let own = self.settings().get(&game::LANGUAGE);
        own.parse().unwrap_or_default()
    }

    /// The files of `languages/` that are named after a language, whether or not they can be read.
    pub fn catalogues(&self) -> impl Iterator<Item = (LanguageCode, &GamePath)> {
        self.kept_files()
            .filter_map(|(path, _)| Some((layout::catalogue_name(path)?.parse().ok()?, path)))
    }

    pub fn catalogue_path(&self, code: &LanguageCode) -> Option<&GamePath> {
        let (_, path) = self.catalogues().find(|(own, _)| own == code)?;
        Some(path)
    }

    /// What a player may choose from: the source language, and each with a catalogue that can be read.
    pub fn languages(&self) -> Vec<LanguageCode> {
        let mut codes = vec![self.source_language()];
        for (code, path) in self.catalogues() {
            if !codes.contains(&code) && matches!(self.catalogue(path), Some(Ok(_))) {
                codes.push(code);
            }
        }
        codes
    }

    /// The language's catalogue as an update would leave it. It is a new one if the game has none.
    pub fn updated_catalogue(&self, code: &LanguageCode) -> Result<Catalogue, Box<Problem>> {
        let old = (self.catalogue_path(code)).and_then(|path| self.catalogue(path));
        let old = old.unwrap_or_else(|| Ok(Catalogue::new(&self.title(), code)))?;
        Ok(old.updated(&self.source_texts(code)))
    }
}
