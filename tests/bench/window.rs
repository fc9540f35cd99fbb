//! The real editor at 1280×720, drawn into a texture, with a clock on each frame. The tests' harness would add the cost
//! of describing every widget to a screen reader.

use std::time::{Duration, Instant};

use dungeon_content::Stored;
use dungeon_editor::{Editor, Launch};
use dungeon_slots::{Connection, Location};
use dungeon_tests::{Sandbox, name};
use eframe::App;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, vec2};
use egui_wgpu::{RenderState, wgpu};

use crate::milliseconds;

const SIZE: [u32; 2] = [1280, 720];

pub(crate) struct Window {
    pub(crate) editor: Editor,
    pub(crate) context: egui::Context,
    /// Whether the last frame asked for another, at any time.
    pub(crate) wants_repaint: bool,
    state: RenderState,
    screen: wgpu::TextureView,
    start: Instant,
    pub(crate) sandbox: Sandbox,
}

/// In milliseconds.
#[derive(Clone, Copy)]
pub(crate) struct Cost {
    /// The UI thread's processor time, until the frame is triangles.
    pub(crate) own: f64,
    /// The same by the clock on the wall, so that waiting counts.
    pub(crate) stall: f64,
    /// Until the adapter has drawn it.
    pub(crate) all: f64,
}

/// On the adapter that the editor would choose. The tests' own set-up prefers a software one.
pub(crate) fn render_state() -> RenderState {
    egui_kittest::wgpu::create_render_state(
        egui_wgpu::WgpuSetup::without_display_handle(),
        egui_wgpu::RendererOptions {
            dithering: false,
            ..Default::default()
        },
    )
}

fn key_events(modifiers: Modifiers, key: Key) -> Vec<Event> {
    let event = |pressed| Event::Key {
        key,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers,
    };
    vec![event(true), event(false)]
}

impl Window {
    /// As `joy`, with `game` in a slot.
    pub(crate) fn editing(game: Stored) -> Self {
        let sandbox = Sandbox::default();
        let slot = Location::Slot(name("draft"));
        let mut connection = Connection::default();
        sandbox.put(&slot, "joy", game.files());
        drop(game);
        connection.home = Some(sandbox.path("home"));
        connection.user = Some(name("joy"));
        let context = egui::Context::default();
        let state = render_state();
        dungeon_stage::fills::enable(&context, &state);
        let mut creation = eframe::CreationContext::_new_kittest(context.clone());
        creation.wgpu_render_state = Some(state.clone());
        let screen = state.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width: SIZE[0],
                height: SIZE[1],
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: state.target_format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        let editor = Editor::new(
            &creation,
            Launch::prepare(&connection, Some(slot)).expect("the slot opens"),
        )
        .expect("there is an adapter");
        let mut window = Self {
            editor,
            context,
            wants_repaint: true,
            state,
            screen: screen.create_view(&Default::default()),
            start: Instant::now(),
            sandbox,
        };
        window.settle();
        window
    }

    fn lay_out(&mut self, events: Vec<Event>) -> egui::FullOutput {
        let screen_rect = Some(Rect::from_min_size(
            Pos2::ZERO,
            vec2(SIZE[0] as f32, SIZE[1] as f32),
        ));
        let input = egui::RawInput {
            screen_rect,
            events,
            time: Some(self.start.elapsed().as_secs_f64()),
            focused: true,
            ..Default::default()
        };
        self.context.run_ui(input, |ui| {
            self.editor.ui(ui, &mut eframe::Frame::_new_kittest())
        })
    }

    /// Presses Ctrl+S, and gives the milliseconds until nothing is unsaved. A software adapter would take both cores
    /// from the save, so the frames between are not drawn.
    pub(crate) fn time_save(&mut self) -> f64 {
        let mut events = key_events(Modifiers::COMMAND, Key::S);
        let mut changes = Vec::new();
        let (sender, wakings) = std::sync::mpsc::channel();
        let own_thread = std::thread::current().id();
        self.context.set_request_repaint_callback(move |_| {
            if std::thread::current().id() != own_thread {
                _ = sender.send(());
            }
        });
        let time = crate::timed(|| {
            loop {
                changes.push(self.lay_out(std::mem::take(&mut events)).textures_delta);
                if !self.editor.is_unsaved() {
                    break;
                }
                _ = wakings.recv_timeout(Duration::from_millis(16));
            }
        });
        changes
            .iter_mut()
            .for_each(|change| self.update_textures(change));
        time
    }

    fn update_textures(&self, change: &mut egui::TexturesDelta) {
        let RenderState {
            device,
            queue,
            renderer,
            ..
        } = &self.state;
        for (id, deltas) in change.set.drain() {
            for delta in &deltas {
                renderer.write().update_texture(device, queue, id, delta);
            }
        }
        change.clear();
    }

    pub(crate) fn frame(&mut self, events: Vec<Event>) -> Cost {
        let (start, clock) = (Instant::now(), cpu_time::ThreadTime::now());
        let mut output = self.lay_out(events);
        let shapes = self
            .context
            .tessellate(std::mem::take(&mut output.shapes), 1.0);
        let (own, stall) = (milliseconds(clock.elapsed()), milliseconds(start.elapsed()));
        self.wants_repaint = output
            .viewport_output
            .values()
            .any(|viewport| viewport.repaint_delay != Duration::MAX);

        self.update_textures(&mut output.textures_delta);
        let RenderState { device, queue, .. } = &self.state;
        let mut renderer = self.state.renderer.write();
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: SIZE,
            pixels_per_point: 1.0,
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        renderer.update_buffers(device, queue, &mut encoder, &shapes, &screen);
        let attachment = wgpu::RenderPassColorAttachment {
            view: &self.screen,
            resolve_target: None,
            ops: Default::default(),
            depth_slice: None,
        };
        let mut pass = encoder
            .begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(attachment)],
                ..Default::default()
            })
            .forget_lifetime();
        renderer.render(&mut pass, &shapes, &screen);
        drop(pass);
        queue.submit([encoder.finish()]);
        device
            .poll(wgpu::PollType::wait_indefinitely())
            .expect("the adapter works");
        Cost {
            own,
            stall,
            all: milliseconds(start.elapsed()),
        }
    }

    /// Every frame until nothing is being worked on, and a few more.
    pub(crate) fn settle(&mut self) -> Vec<Cost> {
        let (mut costs, mut quiet) = (Vec::new(), 0);
        while quiet < 4 {
            costs.push(self.frame(Vec::new()));
            quiet = if self.editor.is_working() {
                0
            } else {
                quiet + 1
            };
        }
        costs
    }

    pub(crate) fn key(&mut self, modifiers: Modifiers, key: Key) -> Cost {
        self.frame(key_events(modifiers, key))
    }

    pub(crate) fn button(&mut self, pos: Pos2, pressed: bool) -> Cost {
        self.frame(vec![
            Event::PointerMoved(pos),
            Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed,
                modifiers: Modifiers::NONE,
            },
        ])
    }

    /// Types into the palette, and leaves Enter to the caller.
    pub(crate) fn find(&mut self, text: &str) {
        self.key(Modifiers::COMMAND, Key::K);
        self.settle();
        self.frame(vec![Event::Text(text.to_owned())]);
        self.settle();
    }
}
