//! The palettes of tilesets and sheets.

use super::Importer;
use crate::exchange::ImportResult;
use crate::file::layout;
use crate::{Name, Size, Stamp};

impl Importer<'_> {
    /// Adds a palette. One of this name and size that differs only in its gaps has those filled instead.
    pub(in crate::exchange) fn add_palette(
        &mut self,
        wanted: &str,
        palette: Stamp,
    ) -> ImportResult<()> {
        let agrees = |known: Stamp| {
            known.size() == palette.size()
                && known.size().area().positions().all(|at| {
                    known
                        .get(at)
                        .zip(palette.get(at))
                        .is_none_or(|(a, b)| a == b)
                })
        };
        let suits = |importer: &Self, name: &Name| {
            importer
                .content()
                .kept_file(&layout::palette(name))
                .is_none()
                || importer.content().palette(name).is_some_and(agrees)
        };
        if palette.tiles().is_empty() {
            return Ok(());
        }
        let name = self.free_name(wanted, suits);
        let Some(known) = self.content().palette(&name) else {
            self.edit(|transaction| transaction.add_palette(&name, palette))?;
            self.palettes.push(name);
            return Ok(());
        };
        let both = Stamp::from_fn(known.size(), |at| known.get(at).or(palette.get(at)));
        if both != known {
            self.edit(|transaction| transaction.set_palette(&name, Some(both)))?;
        }
        Ok(())
    }

    /// Adds the palette of these tiles, which lie in rows of `columns`.
    pub(in crate::exchange) fn add_palette_of(
        &mut self,
        wanted: &str,
        columns: u32,
        tiles: &[Option<Name>],
    ) -> ImportResult<()> {
        let size = Size::new(columns, (tiles.len() as u32).div_ceil(columns.max(1)));
        let tile = |at: crate::Position| {
            let name = tiles
                .get(at.y as usize * columns as usize + at.x as usize)?
                .as_ref()?;
            Some((name.as_str(), Default::default()))
        };
        self.add_palette(wanted, Stamp::from_fn(size, tile))
    }
}
