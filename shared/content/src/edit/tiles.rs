//! Edits of tiles, their images, their frames and their terrains.

use std::sync::Arc;

use super::{Edit, EditError, Transaction};
use crate::property::{Referent, tile};
use crate::references::Target;
use crate::{
    Animation, Area, Cell, Content, Grid, Image, Name, Resolver, Subject, Surface, Value, same_name,
};

impl Transaction<'_> {
    pub fn add_image(&mut self, name: &Name, image: Image) -> Result<(), EditError> {
        self.require_free(&Subject::Tile(name.clone()), name)?;
        self.apply(Edit::Image(name.clone(), Some(Arc::new(image))))
    }

    pub fn change_image<T>(
        &mut self,
        name: &str,
        change: impl FnOnce(&mut Image) -> T,
    ) -> Result<T, EditError> {
        let (name, old) = self
            .content()
            .images
            .entry(name)
            .ok_or_else(|| EditError::Missing(format!("The image {name}")))?;
        let name = name.clone();
        let mut image = Image::clone(old);
        let value = change(&mut image);
        if image != **old {
            self.apply(Edit::Image(name, Some(Arc::new(image))))?;
        }
        Ok(value)
    }

    /// Makes an image `area` of what it was: what lies outside is cut off, and what is new is transparent.
    pub fn resize_image(&mut self, name: &str, area: Area) -> Result<(), EditError> {
        super::guard::require_size(area.size, crate::limits::IMAGE_SIDE, "an image")?;
        self.change_image(name, |image| *image = Image::cut_from(image, area))
    }

    /// Puts `new` in every cell of every map that has `old`, flipped as that was. `None` empties them.
    pub fn replace_tile(&mut self, old: &str, new: Option<&str>) -> Result<(), EditError> {
        for found in self.content().uses_of(&Target::new(&[Referent::Tile], old)) {
            let Subject::Layer(map, layer) = found.subject else {
                continue;
            };
            self.change_cells(&map, layer, |map, cells| {
                let is_old: Vec<_> = map
                    .legend()
                    .iter()
                    .map(|tile| same_name(tile, old))
                    .collect();
                let index =
                    new.and_then(|new| map.cell_for(new, Default::default()).legend_index());
                for (at, cell) in Grid::clone(cells)
                    .filled_cells()
                    .filter(|(_, cell)| cell.legend_index().is_some_and(|index| is_old[index]))
                {
                    cells.set(
                        at,
                        index.map_or(Cell::EMPTY, |index| Cell::new(index, cell.flips())),
                    );
                }
            })?;
        }
        Ok(())
    }

    /// Adds a copy of the last of `frames` to it, wherever that animation is used, and gives the new frames. A
    /// single image `rock` becomes `rock_1` and `rock_2`, and the tile `rock` shows both.
    pub fn add_frame(&mut self, frames: &Animation) -> Result<Animation, EditError> {
        let content = self.content().clone();
        let mut old = frames.clone();
        let (last, image) = frames
            .0
            .last()
            .and_then(|last| content.images().entry(last))
            .ok_or_else(|| EditError::Missing("The image".to_owned()))?;
        let split = Animation::split_frame_name(last);
        let stem = split.map_or(last.as_str(), |(stem, _)| stem);
        let mut free = (split.map_or(1, |(_, number)| u64::from(number) + 1)..)
            .map(|number| format!("{stem}_{number}"))
            .filter(|name| content.tile_name(name).is_none());
        let mut next_name = || Name::new(&free.next().unwrap_or_default());
        if frames.0.len() == 1
            && Resolver::new(&content).tile(last).frames == Animation::new([last.as_str()])
        {
            self.set_property(
                &Subject::Tile(last.clone()),
                tile::FRAMES.name,
                Some(Value::Animation(old.clone())),
            )?;
        }
        if split.is_none() && frames.0.len() == 1 {
            let first = next_name()?;
            old = Animation::new([first.as_str()]);
            self.apply(Edit::Image(last.clone(), None))?;
            self.apply(Edit::Image(first.clone(), Some(image.clone())))?;
            self.rewrite_references(&Target::new(&[Referent::Image], last), &first)?;
        }
        let name = next_name()?;
        self.apply(Edit::Image(name.clone(), Some(image.clone())))?;
        let new = Animation::new(old.0.iter().map(String::as_str).chain([name.as_str()]));
        let is_old = |animation: &Animation| {
            animation.0.len() == old.0.len()
                && animation.0.iter().zip(&old.0).all(|(a, b)| same_name(a, b))
        };
        self.change_animations(&old.0[0], |animation| {
            if is_old(animation) {
                animation.clone_from(&new);
            }
        })?;
        Ok(new)
    }

    pub(super) fn move_tile(&mut self, old: &Name, new: &Name) -> Result<Subject, EditError> {
        let image = self.content().images.get(old).cloned();
        let entry = self.content().tiles.get(old).cloned();
        // Frames that are named after the tile follow it.
        for frame in entry.iter().flat_map(|entry| entry.get(&tile::FRAMES).0) {
            let renamed = Animation::split_frame_name(&frame)
                .filter(|(stem, _)| same_name(stem, old))
                .map(|(_, number)| format!("{new}_{number}"));
            if let Some((frame, renamed)) = self
                .content()
                .images
                .entry(&frame)
                .map(|(frame, _)| frame.clone())
                .zip(renamed)
            {
                self.rename(&Subject::Tile(frame), &renamed)?;
            }
        }
        let entry = self.content().tiles.get(old).cloned();
        self.put_tile(
            old,
            image.as_ref().map(|_| None),
            entry.as_ref().map(|_| None),
        )?;
        self.put_tile(new, image.map(Some), entry.map(Some))
            .map(|()| Subject::Tile(new.clone()))
    }

    /// The copy has frames of its own, so that drawing on it leaves the original alone, and is of no terrain.
    pub(super) fn copy_tile(&mut self, old: &Name, new: &Name) -> Result<Subject, EditError> {
        let content = self.content().clone();
        let copy = Subject::Tile(new.clone());
        self.put_tile(
            new,
            content.images.get(old).cloned().map(Some),
            content.tiles.get(old).cloned().map(Some),
        )?;
        self.set_terrain(new, None)?;
        let frames = content
            .tiles
            .get(old)
            .and_then(|entry| entry.own(&tile::FRAMES))
            .unwrap_or_default();
        let mut names = Vec::new();
        for (number, image) in (1..).zip(frames.0.iter().filter_map(|frame| content.image(frame))) {
            names.push(format!("{new}_{number}"));
            self.add_image(&Name::new(&names[names.len() - 1])?, Image::clone(image))?;
        }
        self.set_property(
            &copy,
            tile::FRAMES.name,
            (!names.is_empty()).then(|| Value::Animation(Animation::new(names))),
        )
        .map(|()| copy)
    }

    pub(super) fn remove_tile(&mut self, name: &Name) -> Result<(), EditError> {
        self.replace_tile(name, None)?;
        self.erase_from_brushes(name)?;
        self.change_animations(name, |animation| {
            animation.0.retain(|frame| !same_name(frame, name))
        })?;
        let has_image = self.content().images.contains(name);
        let has_entry = self.content().tiles.contains(name);
        self.put_tile(name, has_image.then_some(None), has_entry.then_some(None))
    }

    /// Swaps a tile's image and its entry, each only if it is given.
    fn put_tile(
        &mut self,
        name: &Name,
        image: Option<Option<Arc<Image>>>,
        entry: Option<Option<Arc<crate::Properties>>>,
    ) -> Result<(), EditError> {
        if let Some(image) = image {
            self.apply(Edit::Image(name.clone(), image))?;
        }
        if let Some(entry) = entry {
            self.apply(Edit::Tile(name.clone(), entry))?;
        }
        Ok(())
    }

    /// Offers `change` every animation of whatever uses `image`.
    fn change_animations(
        &mut self,
        image: &str,
        change: impl Fn(&mut Animation),
    ) -> Result<(), EditError> {
        let mut users: Vec<_> = self
            .content()
            .uses_of(&Target::new(&[Referent::Image], image))
            .into_iter()
            .map(|found| found.subject)
            .collect();
        users.dedup();
        users.iter().try_for_each(|subject| match subject {
            Subject::Ability(row) => self.change_ability(*row, |ability| {
                let mut frames = ability.frames().clone();
                change(&mut frames);
                ability.set_frames(frames);
                Ok(())
            }),
            _ => self.change_properties(subject, |record| record.visit_animations(&change)),
        })
    }
}

impl Content {
    /// The animation that an image is edited as part of: the frames of `tile` if they hold it, else the images
    /// that are numbered as it is.
    pub fn frames_around(&self, image: &str, tile: Option<&str>) -> Animation {
        let holds = |frames: &Animation| frames.0.iter().any(|frame| same_name(frame, image));
        let of_tile = tile
            .map(|tile| Resolver::new(self).tile(tile).frames)
            .filter(|frames| frames.0.len() > 1 && holds(frames));
        let numbered = || {
            Animation::split_frame_name(image)
                .and_then(|_| self.animations().into_iter().find(holds))
        };
        of_tile
            .or_else(numbered)
            .unwrap_or_else(|| Animation::new([image]))
    }
}
