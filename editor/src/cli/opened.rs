//! A game that a command adds to, and creates if need be.

use anyhow::Result;
use dungeon_content::{Content, Stored};
use dungeon_slots::{Edits, IfExists, Location, Sample, Store, StoreError};

pub(super) struct Opened {
    pub(super) location: Location,
    pub(super) game: Stored,
    is_new: bool,
}

impl Opened {
    pub(super) fn new(store: &dyn Store, location: Location) -> Result<Self> {
        let is_new = !location.is_read_only() && location.is_vacant(store)?;
        Self::open(store, location, is_new)
    }

    /// For a command that has no use for an empty game.
    pub(super) fn existing(store: &dyn Store, location: Location) -> Result<Self> {
        Self::open(store, location, false)
    }

    fn open(store: &dyn Store, location: Location, is_new: bool) -> Result<Self> {
        if location.is_read_only() {
            return Err(StoreError::ReadOnly(location.to_string()).into());
        }
        let game = if is_new {
            Location::Sample(Sample::EMPTY).open(store)
        } else {
            location.open_streamed(store)
        }?;
        Ok(Self {
            location,
            game,
            is_new,
        })
    }

    pub(super) fn save(&self, store: &dyn Store, content: &Content) -> Result<()> {
        for (path, what) in &self.game.losses(content) {
            eprintln!(
                "{path}: warning: saving leaves out its {what}; the editor's History has the version before"
            );
        }
        let new = self.game.write(content);
        if self.is_new {
            self.location.write(store, new.files(), IfExists::Refuse)?;
        } else {
            self.location
                .save(store, &Edits::between(self.game.files(), new.files()))?;
        }
        if content.format() > self.game.content().format() {
            eprintln!("{} is now in format 2", self.location);
            for line in self.game.content().renamed_by_raising() {
                eprintln!("{line}");
            }
        }
        Ok(())
    }
}
