//! Dialogs that choose something: a reference, a sprite, a picture, a font, a cell or a size.

mod asset;
mod cell;
mod listen;
mod reference;
mod resize;
mod sprite;

pub(crate) use asset::{AddAssetDialog, AssetPicker, add_asset};
pub(crate) use cell::CellPicker;
pub(crate) use listen::listen_ui;
pub(crate) use reference::Picker;
pub(crate) use resize::ResizeDialog;
pub(crate) use sprite::{SpriteGallery, is_terrain_piece};

use crate::workbench::Workbench;

type Choose<T> = Box<dyn FnOnce(T, &mut Workbench<'_>)>;
