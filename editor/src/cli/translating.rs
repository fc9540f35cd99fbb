//! The command that makes or updates a catalogue.

use anyhow::Result;
use dungeon_content::Document;
use dungeon_content::language::LanguageCode;
use dungeon_slots::{Location, Store};

use super::opened::Opened;

pub(super) fn translate(store: &dyn Store, game: Location, code: &LanguageCode) -> Result<()> {
    let old = Opened::existing(store, game)?;
    let mut document = Document::new(old.game.content().clone());
    let mut progress = Default::default();
    document.edit("", |transaction| {
        transaction.update_catalogue(code, |catalogue| progress = catalogue.progress())
    })?;
    let content = document.content();
    old.save(store, content)?;
    let path = content.catalogue_path(code).into_iter();
    super::print_lines(path.map(|path| format!("{path}: {progress}")))
}
