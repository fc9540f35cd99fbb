//! The game loop that the editor and the player both mount, and the one renderer behind it.
//!
//! A host makes one [`Gpu`] and shows a [`Stage`] in any `egui::Ui`. The editor's map canvas and `dungeon render`
//! draw a [`Scene`] with the same renderer. Whatever is only felt, such as easing, lives here and not in the
//! simulation, so that tuning it breaks no playtest.

mod audio;
mod fonts;
mod gpu;
mod hud;
mod input;
mod picture;
mod play;
mod profile;
mod render;
mod textures;

pub use audio::{Bgm, Channel, Mixer, SoundError, Speaker};
pub use fonts::{bold, install_fonts};
pub use gpu::{Gpu, GpuError, View, explain_window_failure};
pub use input::{GamepadChange, GamepadEvent};
pub use picture::{Picture, render_map, screenshot};
pub use play::{Speed, Stage};
pub use profile::Profile;
pub use render::{Camera, PlacedActor, Scene, Sprite};
pub use textures::{Textures, paint_image};
