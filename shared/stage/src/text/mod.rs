//! Text in any script, for the game and the editor.

mod bidi;
mod fonts;
mod rows;
#[cfg(not(target_arch = "wasm32"))]
mod system;
mod typeface;

pub use bidi::{has_right_to_left, is_right_to_left, lay_out};
pub use fonts::{bold, install_fonts, use_fonts_of};
pub(crate) use typeface::Typeface;
