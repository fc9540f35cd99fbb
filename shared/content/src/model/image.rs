//! Pixel art.

use std::fmt;
use std::str::FromStr;

use crate::{Position, Raster, Size, Surface};

pub type Image = Raster<Color>;

/// Red, green, blue and alpha in sRGB, not premultiplied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Color(pub [u8; 4]);

impl Color {
    pub const TRANSPARENT: Self = Self([0; 4]);
}

impl FromStr for Color {
    type Err = String;

    /// Reads `#RRGGBB`, `#RRGGBBAA` or `.`, in any case and with or without the `#`.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if text.is_empty() || text == "." {
            return Ok(Self::TRANSPARENT);
        }
        let digits = text.strip_prefix('#').unwrap_or(text);
        let is_hex = digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        match (u32::from_str_radix(digits, 16), digits.len()) {
            (Ok(rgb), 6) if is_hex => Ok(Self((rgb << 8 | 0xFF).to_be_bytes())),
            (Ok(rgba), 8) if is_hex => Ok(Self(rgba.to_be_bytes())),
            _ => Err(format!(
                "{} is not a colour; write #RRGGBB, #RRGGBBAA or . for transparent",
                crate::file::quoted(text)
            )),
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [0, 0, 0, 0] => f.write_str("."),
            [r, g, b, 0xFF] => write!(f, "#{r:02X}{g:02X}{b:02X}"),
            [r, g, b, a] => write!(f, "#{r:02X}{g:02X}{b:02X}{a:02X}"),
        }
    }
}

impl Image {
    /// Draws the image in the middle of a clear square, as large as fits, with no pixel blended.
    #[doc(hidden)]
    pub fn as_icon(&self, side: u32) -> Self {
        let own = self.size();
        let longest = own.width.max(own.height).max(1);
        // A whole scale keeps the pixels even.
        let drawn = if longest <= side {
            side / longest * longest
        } else {
            side
        };
        let source = |at: i32, own: u32| {
            let margin = (side - own * drawn / longest) as i32 / 2;
            ((at - margin) * longest as i32).div_euclid(drawn as i32)
        };
        let mut icon = Self::filled(Size::new(side, side), Color::TRANSPARENT);
        for at in icon.size().area().positions() {
            icon.set(
                at,
                self.get(Position::new(
                    source(at.x, own.width),
                    source(at.y, own.height),
                )),
            );
        }
        icon
    }

    /// Red, green, blue and alpha for each pixel, row by row.
    #[doc(hidden)]
    pub fn to_rgba(&self) -> Vec<u8> {
        self.values().iter().flat_map(|color| color.0).collect()
    }
}
