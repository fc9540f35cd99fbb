//! The fonts that every player has: those built into the player, and those in the game's `fonts/`.

use bytes::Bytes;
use skrifa::{FontRef, MetadataProvider};

use crate::file::layout;
use crate::{Content, GamePath};

/// A font file that can be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Font {
    pub path: GamePath,
    pub bytes: Bytes,
}

fn has_letter(font: &[u8], letter: char) -> bool {
    FontRef::from_index(font, 0).is_ok_and(|font| font.charmap().map(letter).is_some())
}

/// Every player has Noto Sans. A window has a few more typefaces, which a page does without.
pub(crate) fn is_built_in(letter: char) -> bool {
    has_letter(notosans::REGULAR_TTF, letter)
}

impl Font {
    pub fn has(&self, letter: char) -> bool {
        has_letter(&self.bytes, letter)
    }
}

impl Content {
    /// The fonts in `fonts/` that can be read, in order of name.
    #[doc(hidden)]
    pub fn fonts(&self) -> Vec<Font> {
        let files = self
            .kept_files()
            .filter(|(path, _)| layout::font_name(path).is_some());
        let fonts = files.filter_map(|(path, kept)| {
            let bytes = kept.data.bytes().ok()?.clone();
            let is_readable =
                FontRef::from_index(&bytes, 0).is_ok_and(|font| font.charmap().has_map());
            is_readable.then(|| Font {
                path: path.clone(),
                bytes,
            })
        });
        fonts.collect()
    }
}
