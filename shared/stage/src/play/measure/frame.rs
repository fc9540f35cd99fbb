//! What a stage draws, short of its pixels: the scene that the renderer would get, and the shapes of the HUD.

use std::sync::Arc;

use dungeon_content::Image;
use egui::{Pos2, Rect, Shape, vec2};

use crate::hud::{ADD, Shown};
use crate::play::world;
use crate::{Camera, Stage};

const VIEW: Rect = Rect::from_min_max(Pos2::ZERO, egui::pos2(1280.0, 720.0));

pub(super) struct Screen(egui::Context);

#[derive(PartialEq)]
pub(super) struct World {
    pub(super) camera: Camera,
    /// Each image with its place on the map.
    pub(super) sprites: Vec<(*const Image, Rect)>,
}

#[derive(PartialEq)]
pub(super) struct Hud(Vec<Shape>);

impl Default for Screen {
    fn default() -> Self {
        let context = egui::Context::default();
        crate::install_fonts(&context);
        Self(context)
    }
}

impl Screen {
    pub(super) fn hud(&self, stage: &mut Stage) -> Hud {
        let input = egui::RawInput {
            screen_rect: Some(VIEW),
            ..Default::default()
        };
        let mut output = self.0.run_ui(input, |ui| {
            let shown = Shown {
                game: stage.timeline.game(),
                feel: &stage.feel,
                profile: &stage.profile,
                presentation: &stage.presentation,
                viewport: &stage.viewport(VIEW, 1.0),
            };
            stage.hud.ui(ui, shown, &mut stage.controls, None);
        });
        output.textures_delta.clear();
        Hud(output
            .shapes
            .into_iter()
            .map(|clipped| clipped.shape)
            .collect())
    }
}

impl World {
    pub(super) fn of(stage: &Stage) -> Self {
        let camera = stage.viewport(VIEW, 1.0).camera;
        let sprites = world::scene(stage.game(), &stage.feel, camera)
            .sprites
            .into_iter();
        Self {
            camera,
            sprites: sprites
                .map(|own| (Arc::as_ptr(own.image), own.rect))
                .collect(),
        }
    }
}

/// Whether the view is drawn a pixel or more from where the camera is.
pub(super) fn is_shaken(stage: &Stage) -> bool {
    let at_rest = stage
        .follow
        .camera(stage.game(), vec2(VIEW.width(), VIEW.height()), None);
    stage.viewport(VIEW, 1.0).camera != at_rest
}

impl Hud {
    pub(super) fn has_text(&self, text: &str) -> bool {
        let is_it = |shape: &Shape| matches!(shape, Shape::Text(own) if own.galley.text() == text && own.opacity_factor > 0.0);
        self.0.iter().any(is_it)
    }

    /// Whether a picture is added to itself.
    pub(super) fn has_flash(&self) -> bool {
        let is_it = |shape: &Shape| matches!(shape, Shape::Mesh(mesh) if mesh.vertices.iter().any(|own| own.color == ADD));
        self.0.iter().any(is_it)
    }
}
