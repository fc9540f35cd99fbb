//! Writing a PNG. A whole map is millions of pixels, so bands of it are compressed side by side.

use rayon::prelude::*;
use zlib_rs::adler32::{adler32, adler32_combine};
use zlib_rs::{Deflate, DeflateFlush};

use crate::{Image, Size, Surface};

const BAND_BYTES: usize = 2 << 20;
const COMPRESSION_LEVEL: i32 = 2;
const NO_FILTER: u8 = 0;
const WINDOW_BITS: u8 = 15;
const ZLIB_HEADER: [u8; 2] = [0x78, 0x5E];
/// An empty block that ends a deflate stream.
const LAST_BLOCK: [u8; 2] = [0x03, 0x00];

/// Some rows, as deflate blocks that end on a whole byte.
struct Band {
    blocks: Vec<u8>,
    checksum: u32,
    length: u64,
}

impl Band {
    fn of(pixels: &[u8], row_bytes: usize) -> Result<Self, String> {
        let mut rows = Vec::with_capacity(pixels.len() + pixels.len() / row_bytes);
        for row in pixels.chunks(row_bytes) {
            // Pixel art repeats itself exactly, and a filter would only hide that from the compressor.
            rows.push(NO_FILTER);
            rows.extend_from_slice(row);
        }
        let mut deflate = Deflate::new(COMPRESSION_LEVEL, false, WINDOW_BITS);
        let mut blocks = vec![0; zlib_rs::compress_bound(rows.len()) + 16];
        (deflate.compress(&rows, &mut blocks, DeflateFlush::SyncFlush))
            .map_err(|error| error.as_str())?;
        blocks.truncate(deflate.total_out() as usize);
        Ok(Self {
            blocks,
            checksum: adler32(1, &rows),
            length: rows.len() as u64,
        })
    }
}

/// `bytes` are rows of red, green, blue and alpha.
pub fn encode_png(size: Size, bytes: &[u8]) -> Result<Vec<u8>, String> {
    if size.count() == 0 || bytes.len() as u64 != 4 * size.count() {
        return Err(format!("{} bytes are no picture of {size}", bytes.len()));
    }
    let row_bytes = 4 * size.width as usize;
    let bands = bytes.par_chunks(BAND_BYTES.next_multiple_of(row_bytes));
    let bands: Vec<_> = bands
        .map(|band| Band::of(band, row_bytes))
        .collect::<Result<_, _>>()?;
    let mut file = Vec::new();
    write(&mut file, size, &bands).map_err(|error| error.to_string())?;
    Ok(file)
}

fn write(file: &mut Vec<u8>, size: Size, bands: &[Band]) -> Result<(), png::EncodingError> {
    let mut encoder = png::Encoder::new(file, size.width, size.height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_chunk(png::chunk::IDAT, &ZLIB_HEADER)?;
    let mut checksum = 1;
    for band in bands {
        writer.write_chunk(png::chunk::IDAT, &band.blocks)?;
        checksum = adler32_combine(checksum, band.checksum, band.length);
    }
    writer.write_chunk(
        png::chunk::IDAT,
        &[&LAST_BLOCK[..], &checksum.to_be_bytes()].concat(),
    )?;
    writer.finish()
}

impl Image {
    pub fn to_png(&self) -> Result<Vec<u8>, String> {
        encode_png(self.size(), &self.to_rgba())
    }
}
