//! The game loop that the editor and the player both mount, and the one renderer behind it.
//!
//! A host makes one [`Gpu`] and shows a [`Stage`] in any `egui::Ui`. The editor's map canvas and `dungeon render`
//! draw a [`Scene`] with the same renderer. Whatever is only felt, such as easing, lives here and not in the
//! simulation, so that tuning it breaks no playtest.

#[cfg(not(target_arch = "wasm32"))]
mod adapters;
mod audio;
#[doc(hidden)]
pub mod fills;
mod gpu;
mod hud;
mod input;
#[cfg(not(target_arch = "wasm32"))]
mod picture;
mod pictures;
mod play;
mod profile;
mod render;
mod text;
mod textures;

#[doc(hidden)]
#[cfg(not(target_arch = "wasm32"))]
pub use adapters::on_each_adapter;
pub use audio::{Bgm, Channel, Mixer, SoundError, Speaker};
pub use gpu::{Gpu, GpuError, View, explain_window_failure};
pub use input::{GamepadChange, GamepadEvent};
#[cfg(not(target_arch = "wasm32"))]
pub use picture::{Picture, SCREENSHOT_SIZE, render_map, screenshot, screenshot_of};
#[doc(hidden)]
pub use pictures::{PictureTexture, picture_texture};
#[doc(hidden)]
#[cfg(not(target_arch = "wasm32"))]
pub use play::measure;
pub use play::{Speed, Stage};
pub use profile::Profile;
#[doc(hidden)]
pub use profile::Storage;
pub use render::{Camera, PlacedActor, Scene, Sprite};
pub use text::{bold, install_fonts};
#[doc(hidden)]
pub use text::{has_right_to_left, is_right_to_left, lay_out, use_fonts_of};
pub use textures::{Textures, paint_image};
