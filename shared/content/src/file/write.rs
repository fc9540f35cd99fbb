//! Saving a game. A part that has not changed keeps its bytes; one that has keeps its file's style.

use std::sync::Arc;

use serde_json::Value as Json;

use super::{Files, GamePath, Stored, abilities, json, layout, legacy, map, records, write_image};
use crate::property::{Properties, game};
use crate::{AbilityTable, Conditions, Content, Format, Grid, Image, Map, NameMap, model::Actors};

/// What one file holds.
#[derive(Clone, Copy)]
enum Part<'a> {
    Settings(&'a Arc<Properties>),
    Conditions(&'a Arc<Conditions>),
    Tiles(&'a Arc<NameMap<Arc<Properties>>>),
    Actors(&'a Arc<Actors>),
    Abilities(&'a Arc<AbilityTable>),
    Image(&'a Arc<Image>),
    Map(&'a Arc<Map>),
    Cells(&'a Arc<Grid>),
}

/// A file that a save writes, or leaves as it is.
struct PlannedFile<'a> {
    path: GamePath,
    part: Part<'a>,
    is_changed: bool,
}

impl Part<'_> {
    /// `files` are those that the game has now.
    fn all<'a>(
        content: &'a Content,
        files: &Files,
        with_images: bool,
    ) -> Vec<(GamePath, Part<'a>)> {
        let mut parts = vec![
            (layout::settings(), Part::Settings(&content.settings)),
            (layout::conditions(), Part::Conditions(&content.conditions)),
            (layout::tiles(), Part::Tiles(&content.tiles)),
            (legacy::actors_path(files), Part::Actors(&content.actors)),
            (layout::abilities(), Part::Abilities(&content.abilities)),
        ];
        if with_images {
            let images = content.images.iter();
            parts.extend(images.map(|(name, image)| (layout::image(name), Part::Image(image))));
        }
        for (name, map) in content.maps.iter() {
            parts.push((layout::map(name), Part::Map(map)));
            parts.extend(
                map.layers
                    .iter()
                    .map(|layer| (layout::layer(name, &layer.name), Part::Cells(&layer.cells))),
            );
        }
        parts
    }

    fn same_as(self, other: Part<'_>) -> bool {
        match (self, other) {
            (Self::Settings(a), Part::Settings(b)) => a == b,
            (Self::Conditions(a), Part::Conditions(b)) => a == b,
            (Self::Tiles(a), Part::Tiles(b)) => a == b,
            (Self::Actors(a), Part::Actors(b)) => a == b,
            (Self::Abilities(a), Part::Abilities(b)) => a == b,
            (Self::Image(a), Part::Image(b)) => a == b,
            (Self::Map(a), Part::Map(b)) => Arc::ptr_eq(a, b) || map::to_json(a) == map::to_json(b),
            (Self::Cells(a), Part::Cells(b)) => a == b,
            _ => false,
        }
    }

    /// The bytes of its file, in the style of the `old` ones.
    fn write(self, old: Option<&[u8]>) -> Vec<u8> {
        let json: Json = match self {
            Self::Abilities(table) => return abilities::write(table, old),
            Self::Image(image) => return write_image(image, old),
            Self::Cells(grid) => return super::layer::write_cells(grid, old),
            Self::Settings(settings) if settings.is_empty() => {
                let mut settings = Properties::clone(settings);
                settings.set(game::FORMAT.name, Format::One.value());
                settings.to_json().into()
            }
            Self::Settings(settings) => settings.to_json().into(),
            Self::Conditions(conditions) => records::conditions_to_json(conditions),
            Self::Tiles(tiles) => records::tiles_to_json(tiles),
            Self::Actors(actors) => records::actors_to_json(actors),
            Self::Map(map) => map::to_json(map),
        };
        json::write(&json, old)
    }
}

impl Stored {
    /// The game as it is once `content`, an edit of this one, is saved.
    pub fn write(&self, content: &Content) -> Self {
        let mut files = kept_files(content);
        if self.keeps_images(content) {
            let images = GamePath::below(layout::IMAGES_FOLDER, &self.files);
            files.append(
                &mut images
                    .map(|(path, data)| (path.clone(), data.clone()))
                    .collect(),
            );
        }
        for PlannedFile {
            path,
            part,
            is_changed,
        } in self.plan(content)
        {
            let old = path
                .find_in(&self.files)
                .and_then(|(_, data)| data.bytes().ok());
            let data = if is_changed {
                Some(part.write(old.map(AsRef::as_ref)).into())
            } else {
                path.find_in(&self.files).map(|(_, data)| data.clone())
            };
            if let Some(data) = data {
                files.insert(path, data);
            }
        }
        let is_untouched = |path: &GamePath| path.find_in(&files) == path.find_in(&self.files);
        Self {
            content: content.clone(),
            warnings: self
                .warnings
                .iter()
                .filter(|warning| is_untouched(&warning.file))
                .cloned()
                .collect(),
            unwritable: self
                .unwritable
                .iter()
                .filter(|(path, _)| is_untouched(path))
                .map(|(path, what)| (path.clone(), *what))
                .collect(),
            files,
        }
    }

    /// Every file that could be read, written afresh in the standard form.
    pub fn rewritten(&self) -> Files {
        let mut files = kept_files(&self.content);
        let mut parts = Part::all(&self.content, &self.files, true);
        parts.retain(|(path, part)| {
            let exists = path.find_in(&self.files).is_some() || matches!(part, Part::Cells(_));
            exists && self.content.kept_file(path).is_none()
        });
        let cells = self
            .content
            .maps
            .iter()
            .map(|(_, map)| map.cell_count())
            .sum();
        files.extend(super::parallel::map(&parts, cells, |(path, part)| {
            (path.clone(), part.write(None).into())
        }));
        files
    }

    /// Like [`Self::rewritten`], but the old bytes are freed before the new ones are made.
    pub fn into_rewritten(mut self) -> Files {
        for data in self.files.values_mut() {
            *data = Vec::new().into();
        }
        self.rewritten()
    }

    /// What saving `content` would drop: each file, with "comments" or "title row".
    pub fn losses(&self, content: &Content) -> Vec<(GamePath, &'static str)> {
        if self.unwritable.is_empty() {
            return Vec::new();
        }
        let unchanged: Vec<_> = self
            .plan(content)
            .into_iter()
            .filter(|file| !file.is_changed)
            .map(|file| file.path)
            .collect();
        let is_kept = |path: &GamePath| {
            self.keeps_images(content) && layout::image_name(path).is_some()
                || unchanged.iter().any(|kept| kept.folded() == path.folded())
        };
        self.unwritable()
            .filter(|(path, _)| !is_kept(path))
            .collect()
    }

    /// Everything that [`Self::rewritten`] drops, in the form of [`Self::losses`].
    pub fn unwritable(&self) -> impl Iterator<Item = (GamePath, &'static str)> {
        self.unwritable
            .iter()
            .map(|(path, what)| (path.clone(), *what))
    }

    /// Whether every file of an image certainly stays as it is. They are most of a big game's files.
    fn keeps_images(&self, content: &Content) -> bool {
        content.shares_images_with(&self.content) && Arc::ptr_eq(&content.kept, &self.content.kept)
    }

    /// Plans a save, with an entry for each part of `content` that has a file of its own, but for images that it keeps.
    fn plan<'a>(&self, content: &'a Content) -> Vec<PlannedFile<'a>> {
        let with_images = !self.keeps_images(content);
        let old_parts: std::collections::BTreeMap<_, _> =
            Part::all(&self.content, &self.files, with_images)
                .into_iter()
                .collect();
        let parts = Part::all(content, &self.files, with_images)
            .into_iter()
            .filter(|(path, _)| content.kept_file(path).is_none());
        let planned = |(path, part): (GamePath, Part<'a>)| {
            let was_set_aside = self.content.kept_file(&path).is_some();
            // What a legacy folder implies depends on the rest of it, so settings that would no longer be implied are written.
            let is_implied =
                matches!(part, Part::Settings(_)) && path.find_in(&self.files).is_none();
            let is_changed = was_set_aside
                || is_implied && *content.settings != legacy::implied_settings(content)
                || !path
                    .find_in(&old_parts)
                    .is_some_and(|(_, old)| part.same_as(*old));
            // A file keeps its spelling on disk, unless its part was renamed to another.
            let on_disk = path
                .find_in(&self.files)
                .filter(|_| old_parts.contains_key(&path));
            PlannedFile {
                path: on_disk.map_or(path, |(spelling, _)| spelling.clone()),
                part,
                is_changed,
            }
        };
        parts.map(planned).collect()
    }
}

fn kept_files(content: &Content) -> Files {
    content
        .kept_files()
        .map(|(path, kept)| (path.clone(), kept.data.clone()))
        .collect()
}
