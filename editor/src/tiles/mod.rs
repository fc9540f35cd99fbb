//! Tiles: their gallery, palettes, saved stamps, the pixel editor and terrains.

mod gallery;
mod palette;
mod palette_grid;
mod pixel_editor;
mod pixel_panels;
mod stamps;
mod terrains;

pub(crate) use gallery::{TileGallery, new_tile_prompt};
pub(crate) use palette::PalettePanel;
pub(crate) use pixel_editor::PixelCanvas;
pub(crate) use stamps::save_stamp_prompt;
pub(crate) use terrains::{new_terrain_prompt, terrains_ui};
