//! The graphics device, and scenes shown inside an egui window.

use std::sync::mpsc::{Receiver, Sender, channel};

use egui::emath::GuiRounding;
use egui::{Color32, Painter, Rect, TextureId, pos2};
use egui_wgpu::RenderState;

use crate::fills;
use crate::render::{Renderer, Scene, Target};

/// Colours are blended as they are stored, in sRGB, as image editors and Tiled blend them.
const VIEW_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const DISPLAY_ADVICE: &str = "Start it from a desktop, or install xvfb and start it with xvfb-run. On Debian or Ubuntu, X11 needs libxkbcommon-x11-0, libxcursor1, libxi6, libxrandr2 and libx11-xcb1, and drawing needs mesa-vulkan-drivers and libvulkan1.";
const DRIVER_ADVICE: &str = "Install a graphics driver, with Vulkan on Linux: OpenGL may not be enough. On Debian or Ubuntu, mesa-vulkan-drivers and libvulkan1 give one that needs no graphics card.";

pub struct Gpu {
    pub(crate) state: RenderState,
    renderer: Renderer,
    /// The textures of views that are gone, each with the last frame that shows it. That frame may not be drawn yet.
    retired: (Sender<Retired>, Receiver<Retired>),
}

type Retired = (TextureId, u64);

#[derive(Debug, thiserror::Error)]
pub enum GpuError {
    #[error("there is no graphics adapter ({0}). {DRIVER_ADVICE}")]
    NoAdapter(String),
    #[error(
        "the picture would be {width}×{height} pixels, and {} in all is the most; use a smaller scale",
        dungeon_content::limits::PICTURE_PIXELS
    )]
    TooLarge { width: u64, height: u64 },
    #[error("there is no map named \"{0}\"")]
    NoSuchMap(String),
    #[error("the graphics adapter failed: {0}")]
    Failed(String),
}

/// What to tell someone whose window did not open.
pub fn explain_window_failure(cause: &dyn std::fmt::Display) -> String {
    let cause = cause.to_string();
    // The window library puts its own source line first.
    let cause = cause
        .split_once(".rs:")
        .and_then(|(_, rest)| rest.split_once(": "))
        .map_or(&*cause, |(_, cause)| cause);
    let advice = if cause.contains("DISPLAY") || cause.contains("X server") || cause.contains(".so")
    {
        DISPLAY_ADVICE
    } else {
        DRIVER_ADVICE
    };
    format!(
        "could not open a window: {cause}\nA window needs a display (X11 or Wayland on Linux) and a graphics adapter. {advice}"
    )
}

impl Gpu {
    /// Shares the device of an eframe window.
    pub fn new(state: &RenderState) -> Self {
        let mut gpu = Self::on(state);
        gpu.renderer.prepare();
        gpu
    }

    pub(crate) fn on(state: &RenderState) -> Self {
        Self {
            renderer: Renderer::new(&state.device, &state.queue, VIEW_FORMAT),
            state: state.clone(),
            retired: channel(),
        }
    }

    fn free_retired(&self, frame: u64) {
        let (sender, receiver) = &self.retired;
        for (texture, last_frame) in receiver.try_iter().collect::<Vec<_>>() {
            if last_frame == frame {
                _ = sender.send((texture, last_frame));
            } else {
                self.state.renderer.write().free_texture(&texture);
            }
        }
    }
}

/// A place in a window where a scene is shown. It is drawn again only when something in it changes.
#[derive(Default)]
pub struct View {
    shown: Option<Shown>,
}

struct Shown {
    target: Target,
    texture: TextureId,
    last_frame: u64,
    retired: Sender<Retired>,
}

impl Drop for Shown {
    fn drop(&mut self) {
        _ = self.retired.send((self.texture, self.last_frame));
    }
}

impl View {
    /// Paints `scene` over whatever is in `rect`. Its camera's zoom counts physical pixels.
    pub fn paint(&mut self, gpu: &mut Gpu, painter: &Painter, rect: Rect, scene: &Scene<'_>) {
        let rect = rect.round_to_pixels(painter.pixels_per_point());
        let largest = gpu.state.device.limits().max_texture_dimension_2d;
        let size = [rect.width(), rect.height()]
            .map(|side| ((side * painter.pixels_per_point()).round() as u32).clamp(1, largest));
        let state = &gpu.state;
        let frame = painter.ctx().cumulative_frame_nr();
        gpu.free_retired(frame);
        let shown = self.shown.get_or_insert_with(|| {
            let target = gpu.renderer.target(size);
            let texture = state.renderer.write().register_native_texture(
                &state.device,
                &target.view,
                wgpu::FilterMode::Nearest,
            );
            Shown {
                target,
                texture,
                last_frame: frame,
                retired: gpu.retired.0.clone(),
            }
        });
        shown.last_frame = frame;
        if shown.target.size() != size {
            shown.target = gpu.renderer.target(size);
            let mut textures = state.renderer.write();
            textures.update_egui_texture_from_wgpu_texture(
                &state.device,
                &shown.target.view,
                wgpu::FilterMode::Nearest,
                shown.texture,
            );
        }
        gpu.renderer.draw(&mut shown.target, scene);
        if size.iter().all(|side| *side < largest)
            && let Some(shape) = fills::copied(painter, rect, &shown.target.view)
        {
            painter.add(shape);
            return;
        }
        painter.image(
            shown.texture,
            rect,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
    }
}
