//! A game and somewhere to keep a profile, as something that a window or a page can show.
//!
//! This library is only for Dungeon's own hosts, and may change in any release.
#![doc(hidden)]

#[cfg(not(target_arch = "wasm32"))]
mod report;
#[cfg(not(target_arch = "wasm32"))]
mod window;

use dungeon_sim::Game;
use dungeon_stage::{Gpu, Profile, Stage};
use eframe::egui;

#[cfg(not(target_arch = "wasm32"))]
pub use report::{Recipient, Reporter};
#[cfg(not(target_arch = "wasm32"))]
pub use window::play_in_window;

pub struct Player {
    pub stage: Stage,
    gpu: Gpu,
}

impl Player {
    /// Starts at the title card.
    pub fn new(
        creation: &eframe::CreationContext<'_>,
        mut game: Game,
        profile: Profile,
    ) -> Result<Self, &'static str> {
        dungeon_stage::install_fonts(&creation.egui_ctx);
        let device = creation
            .wgpu_render_state
            .as_ref()
            .ok_or("there is no wgpu device")?;
        game.show_title();
        Ok(Self {
            stage: Stage::new(game).with_profile(profile),
            gpu: Gpu::new(device),
        })
    }

    pub fn ui(&mut self, ui: &mut egui::Ui, has_keyboard: bool) {
        self.stage.take_keys(ui.ctx(), has_keyboard);
        self.stage.ui(ui, &mut self.gpu);
    }
}
