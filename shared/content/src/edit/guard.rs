//! What an edit may not do: land in a file that could not be read, or pass a limit of the format.

use super::{Edit, EditError};
use crate::file::layout;
use crate::{Content, GamePath, Layer, Map, Size, Surface, limits};

impl Edit {
    pub(super) fn check_allowed(&self, content: &Content) -> Result<(), EditError> {
        for path in self.files(content) {
            match content.kept_file(&path) {
                Some((path, kept)) if kept.problem.is_some() => {
                    return Err(EditError::Unreadable(path.clone()));
                }
                Some((path, _)) => return Err(EditError::InTheWay(path.clone())),
                None => {}
            }
        }
        match self {
            Self::Image(name, Some(image)) => {
                require_size(image.size(), limits::IMAGE_SIDE, "an image")?;
                let old = content.images.get(name).map(|old| old.size().count());
                if old.is_none_or(|old| old < image.size().count()) {
                    at_most(
                        content.pixels + image.size().count() - old.unwrap_or(0),
                        limits::GAME_PIXELS,
                        "a game",
                        "pixels",
                    )?;
                    at_most(
                        content.images.len() + usize::from(old.is_none()),
                        limits::IMAGES,
                        "a game",
                        "images",
                    )?;
                }
                Ok(())
            }
            Self::Map(name, Some(map)) => {
                at_most(map.layers.len(), limits::LAYERS, "a map", "layers")?;
                let cells: u64 = content.maps.iter().map(|(_, map)| map.cell_count()).sum();
                let old = content.maps.get(name).map_or(0, |old| old.cell_count());
                at_most(
                    cells + map.cell_count() - old,
                    limits::GAME_CELLS,
                    "a game",
                    "cells",
                )
            }
            Self::Actor {
                key,
                properties: Some(_),
                ..
            } if content.actor(*key).is_none() => at_most(
                content.actors().len() + 1,
                limits::ACTORS,
                "a game",
                "actors",
            ),
            Self::File(path, Some(kept)) => {
                if !path.is_safe() {
                    return Err(format!("{path} is not a path that a game folder can hold").into());
                }
                at_most(kept.data.size(), limits::FILE_BYTES, "a file", "bytes")
            }
            Self::Settings(_)
            | Self::Conditions(_)
            | Self::Abilities(_)
            | Self::Image(_, None)
            | Self::Tile(..)
            | Self::Map(_, None)
            | Self::Actor { .. }
            | Self::File(_, None)
            | Self::Everything(_) => Ok(()),
        }
    }

    /// The files that saving would write or remove because of this edit.
    fn files(&self, content: &Content) -> Vec<GamePath> {
        match self {
            Self::Settings(_) => vec![layout::settings()],
            Self::Conditions(_) => vec![layout::conditions()],
            Self::Abilities(_) => vec![layout::abilities()],
            Self::Tile(..) => vec![layout::tiles()],
            Self::Actor { .. } => {
                let is_unread = |path: &GamePath| {
                    content
                        .kept_file(path)
                        .is_some_and(|(_, kept)| kept.problem.is_some())
                };
                let old_actors = crate::file::legacy::old_actors();
                if is_unread(&old_actors) {
                    vec![old_actors]
                } else {
                    vec![layout::actors()]
                }
            }
            Self::Image(name, _) => vec![layout::image(name)],
            Self::File(..) | Self::Everything(_) => Vec::new(),
            Self::Map(name, new) => {
                let (old, new) = (content.maps.get(name).map(AsRef::as_ref), new.as_deref());
                let is_in = |layer: &Layer, map: Option<&Map>| {
                    map.is_some_and(|map| {
                        map.layers
                            .iter()
                            .any(|other| other.name == layer.name && other.cells == layer.cells)
                    })
                };
                let layers = [old, new].into_iter().flatten().flat_map(|map| &map.layers);
                let mut files: Vec<_> = layers
                    .map(|layer| (layout::layer(name, &layer.name), layer))
                    .filter(|(path, layer)| {
                        content.kept_file(path).is_some()
                            && !(is_in(layer, old) && is_in(layer, new))
                    })
                    .map(|(path, _)| path)
                    .collect();
                files.insert(0, layout::map(name));
                files
            }
        }
    }
}

pub(super) fn require_size(size: Size, side: u32, what: &str) -> Result<(), EditError> {
    if size.count() == 0 || size.width > side || size.height > side {
        return Err(
            format!("{what} is from 1×1 to {side}×{side}, and this one would be {size}").into(),
        );
    }
    Ok(())
}

fn at_most<T: PartialOrd + std::fmt::Display>(
    count: T,
    limit: T,
    what: &str,
    things: &str,
) -> Result<(), EditError> {
    if count > limit {
        return Err(format!("{what} has {limit} {things} at most").into());
    }
    Ok(())
}
