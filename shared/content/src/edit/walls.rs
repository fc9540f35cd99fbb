//! Blocking and freeing cells, whatever is drawn on them.

use super::{EditError, Transaction};
use crate::property::{Key, game, layer};
use crate::{
    Color, Flips, Image, Name, Position, Resolver, Size, Subject, Surface, Value, Walls, numbered,
};

/// A layer whose cells say only that they block, or that they do not.
pub(crate) struct MarkerLayer {
    pub(crate) name: &'static str,
    key: &'static Key<bool>,
    color: Color,
}

pub(crate) const BLOCKED: MarkerLayer = MarkerLayer {
    name: "blocked",
    key: &layer::BLOCKING,
    color: Color([0xFF, 0x5A, 0x4E, 0xB0]),
};
const FREED: MarkerLayer = MarkerLayer {
    name: "passable",
    key: &layer::PASSABLE,
    color: Color([0x8B, 0xE3, 0x8B, 0xB0]),
};
/// Marks are drawn over everything else.
pub(crate) const MARKER_Z_INDEX: i32 = 1000;

impl MarkerLayer {
    pub(crate) fn tile_name(&self) -> String {
        format!("{} mark", self.name)
    }

    /// Diagonal stripes.
    pub(crate) fn image(&self, side: u32) -> Image {
        Image::from_fn(Size::new(side, side), |at| {
            if (at.x + at.y) % 4 == 0 {
                self.color
            } else {
                Color::TRANSPARENT
            }
        })
    }
}

impl Transaction<'_> {
    /// Makes cells block, or frees them. A cell is marked only if its tiles alone would do otherwise.
    pub fn set_blocking(
        &mut self,
        map: &Name,
        positions: &[Position],
        blocks: bool,
    ) -> Result<(), EditError> {
        let (wanted, opposite) = if blocks {
            (&BLOCKED, &FREED)
        } else {
            (&FREED, &BLOCKED)
        };
        for index in self.marker_layers(map, opposite)? {
            self.paint(map, index, None, positions.iter().copied())?;
        }
        let content = self.content().clone();
        let Some(now) = content.maps().get(map) else {
            return Ok(());
        };
        let walls = Walls::of(now, &Resolver::new(&content));
        let wrong: Vec<_> = positions
            .iter()
            .copied()
            .filter(|at| now.size().contains(*at) && walls.contain(*at) != blocks)
            .collect();
        if wrong.is_empty() {
            return Ok(());
        }
        let freeing = now.layers().iter().find(|own| {
            blocks
                && own.properties.get(&layer::PASSABLE)
                && wrong
                    .iter()
                    .any(|at| now.tile(own.cells().get(*at)).is_some())
        });
        if let Some(freeing) = freeing {
            return Err(format!(
                "the layer {} is Passable, so nothing blocks under it; erase it there",
                freeing.name()
            )
            .into());
        }
        let index = match self.marker_layers(map, wanted)?.first() {
            Some(index) => *index,
            None => self.add_marker_layer(map, wanted)?,
        };
        let tile = self.marker_tile(wanted)?;
        self.paint(map, index, Some((&tile, Flips::default())), wrong)
    }

    fn marker_layers(&self, map: &str, marker: &MarkerLayer) -> Result<Vec<usize>, EditError> {
        let layers = self.map(map)?.layers();
        let is_it = |index: &usize| {
            [marker.key, &layer::EDITOR_ONLY]
                .iter()
                .all(|key| layers[*index].properties.get(key))
        };
        Ok((0..layers.len()).filter(is_it).collect())
    }

    fn add_marker_layer(&mut self, map: &Name, marker: &MarkerLayer) -> Result<usize, EditError> {
        let known = self.map(map)?;
        let name = Name::new(&numbered(marker.name, |name| {
            known.layer_index(name).is_some()
        }))?;
        let index = self.add_layer(map, &name)?;
        self.change_properties(&Subject::Layer(map.clone(), index), |own| {
            own.set(layer::Z_INDEX.name, Value::Integer(MARKER_Z_INDEX));
            own.set(marker.key.name, Value::Flag(true));
            own.set(layer::EDITOR_ONLY.name, Value::Flag(true));
        })?;
        Ok(index)
    }

    /// Its tile, which is added if the game lacks it.
    fn marker_tile(&mut self, marker: &MarkerLayer) -> Result<Name, EditError> {
        let name = Name::new(&marker.tile_name())?;
        if self.content().tile_name(&name).is_none() {
            let side = self
                .content()
                .settings()
                .get(&game::TILE_SIZE)
                .unsigned_abs();
            self.add_image(&name, marker.image(side))?;
        }
        Ok(name)
    }
}
