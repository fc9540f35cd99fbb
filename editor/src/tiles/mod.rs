//! Tiles: their gallery, the pixel editor and terrains.

mod gallery;
mod pixel_editor;
mod pixel_panels;
mod terrains;

pub(crate) use gallery::{TileGallery, new_tile_prompt};
pub(crate) use pixel_editor::PixelCanvas;
pub(crate) use terrains::{new_terrain_prompt, terrains_ui};
