//! The commands that write pictures.

use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use dungeon_content::{
    Content, GamePath, Name, Position, Transform, limits, read_image, write_image,
};
use dungeon_stage::{Gpu, Picture};
use image::ImageEncoder;

use super::{RenderArguments, TileArguments, print};

pub(super) fn render(content: &Content, arguments: &RenderArguments) -> Result<()> {
    if !content.maps().contains(&arguments.map) {
        let names: Vec<_> = content.maps().names().map(Name::as_str).collect();
        bail!(
            "there is no map named \"{}\"; the game has {}",
            arguments.map,
            if names.is_empty() {
                "none".to_owned()
            } else {
                names.join(", ")
            }
        );
    }
    let picture = dungeon_stage::render_map(
        &Gpu::headless()?,
        content,
        &arguments.map,
        arguments.scale,
        !arguments.no_actors,
    )?;
    write_png(&arguments.output, &picture)
}

pub(super) fn tile(arguments: &TileArguments) -> Result<()> {
    let bytes = read_file(&arguments.file)?;
    let (image, warnings) = read_image(&GamePath::new(&arguments.file.to_string_lossy()), &bytes)
        .map_err(|problem| anyhow!("{problem}"))?;
    warnings.iter().for_each(|warning| eprintln!("{warning}"));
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
    let bytes = write_image(&image, Some(&bytes));
    match &arguments.output {
        Some(path) => write_file(path, &bytes),
        None => print(bytes),
    }
}

pub(super) fn write_png(path: &Path, picture: &Picture) -> Result<()> {
    let mut bytes = Vec::new();
    image::codecs::png::PngEncoder::new(&mut bytes).write_image(
        &picture.bytes,
        picture.width,
        picture.height,
        image::ExtendedColorType::Rgba8,
    )?;
    write_file(path, &bytes)
}

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let read = || -> Result<_> {
        let (file, mut bytes) = (std::fs::File::open(path)?, Vec::new());
        let too_large = format!("a file has {} MiB at most", limits::FILE_BYTES >> 20);
        ensure!(file.metadata()?.len() <= limits::FILE_BYTES, too_large);
        file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= limits::FILE_BYTES, too_large);
        Ok(bytes)
    };
    read().with_context(|| format!("could not read {}", path.display()))
}

/// Replaces a plain file whole or not at all, since it may be the only copy.
fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> Result<()> {
        let old = std::fs::symlink_metadata(path)
            .ok()
            .filter(std::fs::Metadata::is_file);
        let (Some(old), Some(folder)) =
            (old, std::path::absolute(path)?.parent().map(Path::to_owned))
        else {
            return Ok(std::fs::write(path, bytes)?);
        };
        let mut staged = tempfile::NamedTempFile::new_in(folder)?;
        staged.write_all(bytes)?;
        staged.as_file().set_permissions(old.permissions())?;
        staged.as_file().sync_all()?;
        staged.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("could not write {}", path.display()))
}
