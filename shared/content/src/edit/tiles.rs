//! Edits of tiles, their images, their frames and their terrains.

use std::sync::Arc;

use super::{Edit, EditError, Transaction};
use crate::property::{Referent, tile};
use crate::references::Target;
use crate::{
    Animation, Area, Cell, Content, Grid, Image, Joins, Name, Position, Resolver, Subject, Surface,
    Terrain, Value, same_name,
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
        let (name, mut image) = (name.clone(), Image::clone(old));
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
        let (content, mut old) = (self.content().clone(), frames.clone());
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

    /// Makes a tile one of a terrain's, or with `None` of no terrain.
    pub fn set_terrain(
        &mut self,
        tile: &Name,
        terrain: Option<(&str, Joins)>,
    ) -> Result<(), EditError> {
        let subject = Subject::Tile(tile.clone());
        self.set_property(
            &subject,
            tile::TERRAIN.name,
            terrain.map(|(name, _)| Value::Text(name.to_owned())),
        )?;
        self.set_property(
            &subject,
            tile::JOINS.name,
            terrain.map(|(_, joins)| Value::Text(joins.to_string())),
        )
    }

    /// Makes cells part of a terrain, and chooses their tiles and their neighbours' afresh. Past the edge of the map,
    /// every terrain goes on.
    pub fn paint_terrain(
        &mut self,
        map: &str,
        layer: usize,
        terrain: &str,
        positions: &[Position],
    ) -> Result<(), EditError> {
        let terrains = self.content().terrains();
        let painted = terrains
            .iter()
            .find(|known| same_name(&known.name, terrain))
            .ok_or_else(|| format!("the terrain {terrain} has no tiles yet"))?;
        self.change_cells(map, layer, |map, cells| {
            let member = map.cell_for(&painted.tiles[0].0, Default::default());
            positions.iter().for_each(|at| cells.set(*at, member));
            fit_terrains(&terrains, map, cells, positions, true);
        })
    }

    /// Chooses afresh the terrain tiles round every cell of a map that has joined or left a terrain since `before`,
    /// and with `includes_those` in those cells too.
    pub fn mend_terrains(
        &mut self,
        name: &str,
        before: &Content,
        includes_those: bool,
    ) -> Result<(), EditError> {
        let (terrains, now) = (self.content().terrains(), self.map(name)?.clone());
        let Some(old) = before
            .maps()
            .get(name)
            .filter(|old| !terrains.is_empty() && old.size() == now.size())
        else {
            return Ok(());
        };
        let (members, nothing) = (members(&terrains, &now), Grid::new(now.size()));
        let terrain_of = |cell: Cell| cell.legend_index().and_then(|index| *members.get(index)?);
        for (index, layer) in now.layers().iter().enumerate() {
            let old = old
                .layer_index(layer.name())
                .map_or(&nothing, |index| old.layers()[index].cells());
            let touched = layer
                .cells()
                .chunks_changed_since(old)
                .flat_map(|(area, _)| area.positions());
            let is_new = |at: &Position| {
                let (new, old) = (layer.cells().get(*at), old.get(*at));
                terrain_of(new) != terrain_of(old)
                    || includes_those && new != old && terrain_of(new).is_some()
            };
            let changed: Vec<_> = touched.filter(is_new).collect();
            self.change_cells(name, index, |map, cells| {
                fit_terrains(&terrains, map, cells, &changed, includes_those)
            })?;
        }
        Ok(())
    }

    pub(super) fn move_tile(&mut self, old: &Name, new: &Name) -> Result<Subject, EditError> {
        let (image, entry) = (
            self.content().images.get(old).cloned(),
            self.content().tiles.get(old).cloned(),
        );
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
        let (content, copy) = (self.content().clone(), Subject::Tile(new.clone()));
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
        self.change_animations(name, |animation| {
            animation.0.retain(|frame| !same_name(frame, name))
        })?;
        let (has_image, has_entry) = (
            self.content().images.contains(name),
            self.content().tiles.contains(name),
        );
        self.put_tile(name, has_image.then_some(None), has_entry.then_some(None))
    }

    /// Swaps a tile's image and its entry, each only if it is given.
    fn put_tile(
        &mut self,
        name: &Name,
        image: Option<Option<Arc<Image>>>,
        entry: Option<Option<Arc<crate::Properties>>>,
    ) -> Result<(), EditError> {
        let edits = [
            image.map(|image| Edit::Image(name.clone(), image)),
            entry.map(|entry| Edit::Tile(name.clone(), entry)),
        ];
        edits
            .into_iter()
            .flatten()
            .try_for_each(|edit| self.apply(edit))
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

/// For each entry of the legend, an index of `terrains`.
fn members(terrains: &[Terrain], map: &crate::Map) -> Vec<Option<usize>> {
    map.legend()
        .iter()
        .map(|tile| terrains.iter().position(|terrain| terrain.contains(tile)))
        .collect()
}

/// Gives the terrain cells next to `changed`, and with `includes_those` in it, the tiles that fit their neighbours.
fn fit_terrains(
    terrains: &[Terrain],
    map: &mut crate::Map,
    cells: &mut Grid,
    changed: &[Position],
    includes_those: bool,
) {
    let (size, before, members, mut chosen) = (
        cells.size(),
        cells.clone(),
        members(terrains, map),
        std::collections::HashMap::new(),
    );
    let bounds = changed.iter().fold(Area::default(), |bounds, at| {
        bounds.union(Area::between(
            *at - Position::new(1, 1),
            *at + Position::new(1, 1),
        ))
    });
    let (bounds, terrain_at) = (bounds.intersection(size.area()), |at| {
        before
            .get(at)
            .legend_index()
            .and_then(|index| members[index])
    });
    let changed = crate::Region::from_positions(bounds, changed.iter().copied());
    let is_touched = |at: &Position| {
        if changed.contains(*at) {
            includes_those
        } else {
            Joins::offsets().any(|offset| changed.contains(*at + offset))
        }
    };
    for (at, own) in bounds
        .positions()
        .filter(is_touched)
        .filter_map(|at| Some((at, terrain_at(at)?)))
    {
        let joins = Joins::from_fn(|offset| {
            !size.contains(at + offset) || terrain_at(at + offset) == Some(own)
        });
        if let Some(tile) = terrains[own].tile_at(joins, at) {
            cells.set(
                at,
                *chosen
                    .entry(tile)
                    .or_insert_with(|| map.cell_for(tile, Default::default())),
            );
        }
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
