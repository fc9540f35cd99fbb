//! Edits of palettes and saved stamps.

use super::{Edit, EditError, Transaction};
use crate::file::brushes::Brush;
use crate::file::layout;
use crate::{GamePath, Kept, Name, SavedStamp, Stamp, limits, same_name};

impl Transaction<'_> {
    /// A file that could not be read is never written over.
    pub(crate) fn write_brush(&mut self, path: &GamePath, brush: &Brush) -> Result<(), EditError> {
        let old = self.content().kept_file(path);
        let path = old.map_or(path, |(spelled, _)| spelled).clone();
        if let Some(Err(_)) = self.content().brush(&path) {
            return Err(EditError::Unreadable(path));
        }
        let bytes = brush.write(
            old.and_then(|(_, kept)| kept.data.bytes().ok())
                .map(AsRef::as_ref),
        );
        self.apply(Edit::File(
            path,
            Some(Kept {
                data: bytes.into(),
                problem: None,
            }),
        ))
    }

    fn remove_brush(&mut self, path: &GamePath) -> Result<(), EditError> {
        match self.content().kept_file(path) {
            Some((path, _)) => self.apply(Edit::File(path.clone(), None)),
            None => Ok(()),
        }
    }

    /// Empties the cells of palettes and stamps that hold a tile.
    pub(super) fn erase_from_brushes(&mut self, tile: &str) -> Result<(), EditError> {
        for (path, mut brush) in self.content().clone().brushes() {
            let mut grids: Vec<_> = match &mut brush {
                Brush::Palette(palette) => vec![palette],
                Brush::Stamp(stamp) => stamp
                    .layers
                    .iter_mut()
                    .map(|layer| &mut layer.cells)
                    .collect(),
                Brush::Patterns(..) => continue,
            };
            grids.retain(|grid| grid.tiles().iter().any(|own| same_name(own, tile)));
            if grids.is_empty() {
                continue;
            }
            for grid in grids {
                *grid = Stamp::from_fn(grid.size(), |at| {
                    grid.get(at).filter(|(own, _)| !same_name(own, tile))
                });
            }
            self.write_brush(path, &brush)?;
        }
        Ok(())
    }

    /// Writes a palette over any of that name, or with `None` removes it.
    pub fn set_palette(&mut self, name: &Name, palette: Option<Stamp>) -> Result<(), EditError> {
        match palette {
            Some(palette) if palette.size().count() > limits::BRUSH_CELLS => {
                Err(format!("a palette has {} cells at most", limits::BRUSH_CELLS).into())
            }
            Some(palette) => self.write_brush(&layout::palette(name), &Brush::Palette(palette)),
            None => self.remove_brush(&layout::palette(name)),
        }
    }

    pub fn add_palette(&mut self, name: &Name, palette: Stamp) -> Result<(), EditError> {
        if self
            .content()
            .palette_names()
            .any(|other| same_name(other, name))
        {
            return Err(EditError::Taken {
                noun: "a palette",
                name: name.to_string(),
            });
        }
        self.set_palette(name, Some(palette))
    }

    /// Writes a stamp over any of that name, or with `None` removes it. Another that had its key loses that.
    pub fn set_stamp(&mut self, name: &Name, stamp: Option<SavedStamp>) -> Result<(), EditError> {
        let Some(stamp) = stamp else {
            return self.remove_brush(&layout::stamp(name));
        };
        for (other, own) in self.content().clone().saved_stamps() {
            if own.key.is_some() && own.key == stamp.key && !same_name(other, name) {
                self.write_brush(
                    &layout::stamp(other),
                    &Brush::Stamp(SavedStamp { key: None, ..own }),
                )?;
            }
        }
        self.write_brush(&layout::stamp(name), &Brush::Stamp(stamp))
    }

    pub fn add_stamp(&mut self, name: &Name, stamp: SavedStamp) -> Result<(), EditError> {
        if self.content().kept_file(&layout::stamp(name)).is_some() {
            return Err(EditError::Taken {
                noun: "a stamp",
                name: name.to_string(),
            });
        }
        self.set_stamp(name, Some(stamp))
    }
}
