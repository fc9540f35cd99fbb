//! Exporting to the disk, for the command line and the dialogs alike.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use dungeon_content::exchange::{encode_png, export_tiled, sheet_of};
use dungeon_content::{Content, Map, Name, Size};
use dungeon_stage::{Gpu, Picture};

use crate::files::write_file;

/// What to export.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Export {
    Tiled(String),
    Picture {
        map: String,
        scale: u32,
        has_actors: bool,
    },
    Image(String),
    /// A sheet of these images and animations, or of every image if there are none.
    Sheet(Vec<String>),
}

/// The files of an export, not yet on the disk.
pub(crate) struct Exported {
    files: Vec<(PathBuf, Vec<u8>)>,
    notes: Vec<String>,
}

fn map_named<'a>(content: &'a Content, name: &str) -> Result<(&'a Name, &'a Map)> {
    let names = || {
        Some(
            content
                .maps()
                .names()
                .map(Name::as_str)
                .collect::<Vec<_>>()
                .join(", "),
        )
        .filter(|names| !names.is_empty())
    };
    let (name, map) = content.maps().entry(name).with_context(|| {
        format!(
            "there is no map named \"{name}\"; the game has {}",
            names().as_deref().unwrap_or("none")
        )
    })?;
    Ok((name, map))
}

pub(crate) fn png_of(picture: &Picture) -> Result<Vec<u8>> {
    encode_png(Size::new(picture.width, picture.height), &picture.bytes)
        .map_err(|cause| anyhow!(cause))
}

impl Exported {
    /// Gives what else there is to say.
    pub(crate) fn write(self) -> Result<Vec<String>> {
        for (path, bytes) in &self.files {
            write_file(path, bytes)?;
        }
        Ok(self.notes)
    }
}

impl Export {
    pub(crate) fn extension(&self) -> &'static str {
        if matches!(self, Self::Tiled(_)) {
            "tmx"
        } else {
            "png"
        }
    }

    /// What [`Exported::write`] would put at `path`, and beside it.
    pub(crate) fn make(&self, content: &Content, path: &Path) -> Result<Exported> {
        let only = |bytes, notes| Exported {
            files: vec![(path.to_owned(), bytes)],
            notes,
        };
        let refused = |cause: String| anyhow!(cause);
        let image = |name: &str| {
            content
                .image(name)
                .map(AsRef::as_ref)
                .with_context(|| format!("there is no image named \"{name}\""))
        };
        match self {
            Self::Tiled(map) => {
                let (name, map) = map_named(content, map)?;
                let (files, mut notes) = export_tiled(
                    content,
                    name,
                    map,
                    &path.file_stem().unwrap_or_default().to_string_lossy(),
                )
                .map_err(refused)?;
                let mut placed = Vec::new();
                // The map comes first, and is written last, so that it never names a picture that is not there.
                for (index, (name, bytes)) in files.into_iter().enumerate().rev() {
                    if index == 0 {
                        placed.push((path.to_owned(), bytes));
                    } else {
                        notes.push(format!("Its tiles are in {name}, beside it"));
                        placed.push((path.with_file_name(name), bytes));
                    }
                }
                Ok(Exported {
                    files: placed,
                    notes,
                })
            }
            Self::Picture {
                map,
                scale,
                has_actors,
            } => {
                map_named(content, map)?;
                let picture = dungeon_stage::render_map(
                    &Gpu::headless()?,
                    content,
                    map,
                    *scale,
                    *has_actors,
                )?;
                Ok(only(png_of(&picture)?, Vec::new()))
            }
            Self::Image(name) => Ok(only(image(name)?.to_png().map_err(refused)?, Vec::new())),
            Self::Sheet(names) => {
                let (animations, mut images) = (content.animations(), Vec::new());
                let mut frames: Vec<_> = animations
                    .iter()
                    .filter(|_| names.is_empty())
                    .flat_map(|animation| animation.frames())
                    .collect();
                for name in names {
                    let animation = animations.iter().find(|animation| {
                        content.image(name).is_none()
                            && dungeon_content::same_name(animation.label(), name)
                    });
                    frames.extend(
                        animation
                            .map_or(std::slice::from_ref(name), |animation| animation.frames()),
                    );
                }
                for frame in frames {
                    images.push(image(frame)?);
                }
                ensure!(!images.is_empty(), "the game has no images");
                let (sheet, cell) = sheet_of(&images).map_err(refused)?;
                Ok(only(
                    sheet.to_png().map_err(refused)?,
                    vec![format!("Its grid is {cell}")],
                ))
            }
        }
    }
}
