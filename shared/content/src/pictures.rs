//! The PNG files of `pictures/`. They stay compressed until one is shown.

use std::io::Cursor;

use png::{Decoder, Reader, Transformations};

use crate::{Color, Image, Size, limits};

type Png<'a> = Reader<Cursor<&'a [u8]>>;

fn open(bytes: &[u8]) -> Result<(Png<'_>, Size), String> {
    if !bytes.starts_with(b"\x89PNG") {
        return Err("it is not a PNG file; save it again as one".to_owned());
    }
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    if width.max(height) > limits::PICTURE_SIDE {
        return Err(format!(
            "it is {width}×{height}, and a picture has {side}×{side} pixels at most",
            side = limits::PICTURE_SIDE
        ));
    }
    let reader = decoder.read_info().map_err(damaged)?;
    Ok((reader, Size::new(width, height)))
}

fn damaged(error: png::DecodingError) -> String {
    match error {
        png::DecodingError::IoError(_) => "it is cut short".to_owned(),
        _ => "it is damaged".to_owned(),
    }
}

/// Gives its size, if it is whole by its checksums. That takes far less time than [`decode`].
pub fn inspect(bytes: &[u8]) -> Result<Size, String> {
    let (mut reader, size) = open(bytes)?;
    reader.finish().map_err(damaged)?;
    Ok(size)
}

pub fn decode(bytes: &[u8]) -> Result<Image, String> {
    let (mut reader, size) = open(bytes)?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    let mut pixels = samples.chunks_exact(frame.color_type.samples());
    Ok(Image::from_fn(size, |_| match pixels.next() {
        Some(&[grey, alpha]) => Color([grey, grey, grey, alpha]),
        Some(&[red, green, blue, alpha]) => Color([red, green, blue, alpha]),
        _ => Color::TRANSPARENT,
    }))
}
