//! `dungeon tile`.

use anyhow::{Result, anyhow};
use dungeon_content::{GamePath, Position, Transform, read_image, write_image};

use super::{TileArguments, print};
use crate::files::{has_extension, read_file, write_file};

pub(super) fn tile(arguments: &TileArguments) -> Result<()> {
    let bytes = read_file(&arguments.file)?;
    let (image, warnings) = read_image(&GamePath::new(&arguments.file.to_string_lossy()), &bytes)
        .map_err(|problem| anyhow!("{problem}"))?;
    for warning in &warnings {
        eprintln!("{warning}");
    }
    let transforms = [
        arguments.flip_h.then_some(Transform::FlipHorizontally),
        arguments.flip_v.then_some(Transform::FlipVertically),
        Some(Transform::Roll(Position::new(
            arguments.roll_x,
            arguments.roll_y,
        ))),
    ];
    let image = transforms
        .into_iter()
        .flatten()
        .fold(image, |image, transform| image.transformed(transform));
    match &arguments.output {
        Some(path) if has_extension(path, &["png"]) => {
            write_file(path, &image.to_png().map_err(|cause| anyhow!(cause))?)
        }
        Some(path) => write_file(path, &write_image(&image, Some(&bytes))),
        None => print(write_image(&image, Some(&bytes))),
    }
}
