//! Large areas of a window, filled by shaders that do nothing else. On a software adapter, egui's own shader costs many
//! times as much for each pixel, and a panel, its canvas, the chequers and the scene all cover the same ones.

use std::sync::Arc;

use egui::emath::GuiRounding;
use egui::{Color32, Id, PaintCallbackInfo, Painter, Pos2, Rect, Shape};
use egui_wgpu::{CallbackResources, CallbackTrait, RenderState};
use wgpu::util::DeviceExt;

/// For fewer square points than this, a draw call of its own costs more than it saves.
const LEAST_AREA: f32 = 128.0 * 128.0;

struct Pipelines {
    device: wgpu::Device,
    solid: wgpu::RenderPipeline,
    chequers: wgpu::RenderPipeline,
    copied: wgpu::RenderPipeline,
}

#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
struct Look {
    colors: [[u8; 4]; 2],
    grid: [f32; 3],
}

struct Fill {
    pipeline: wgpu::RenderPipeline,
    look: wgpu::Buffer,
    picture: Option<wgpu::BindGroup>,
}

fn key() -> Id {
    Id::unique("fills")
}

/// Lets `context` use them. Its window must have neither multisampling nor a depth buffer, which only its host knows.
pub fn enable(context: &egui::Context, state: &RenderState) {
    if state.target_format.is_srgb() {
        return;
    }
    let device = &state.device;
    let module = device.create_shader_module(wgpu::include_wgsl!("fills.wgsl"));
    let look = wgpu::VertexBufferLayout {
        array_stride: size_of::<Look>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Unorm8x4, 1 => Unorm8x4, 2 => Float32x3],
    };
    let pipeline = |fragment, blend| {
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout: None,
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some("whole_view"),
                buffers: &[Some(look.clone())],
                compilation_options: Default::default(),
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some(fragment),
                targets: &[Some(wgpu::ColorTargetState {
                    blend,
                    ..state.target_format.into()
                })],
                compilation_options: Default::default(),
            }),
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    };
    let pipelines = Arc::new(Pipelines {
        device: device.clone(),
        solid: pipeline("solid", None),
        chequers: pipeline("chequers", None),
        copied: pipeline(
            "copied",
            Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        ),
    });
    context.data_mut(|data| data.insert_temp(key(), pipelines));
}

/// A rectangle of one colour.
pub fn solid(painter: &Painter, rect: Rect, color: Color32) -> Shape {
    let look = Look {
        colors: [color.to_array(); 2],
        ..Look::default()
    };
    match Pipelines::for_area(painter, rect).filter(|_| color.is_opaque()) {
        Some(all) => all.shape(painter, rect, &all.solid, look, None),
        None => Shape::rect_filled(rect, 0.0, color),
    }
}

/// Opaque squares of `side` points from the top left corner, or `None` where egui had better draw them.
pub fn chequers(painter: &Painter, rect: Rect, side: f32, colors: [Color32; 2]) -> Option<Shape> {
    let all = Pipelines::for_area(painter, rect)?;
    let look = Look {
        colors: colors.map(|color| color.to_array()),
        grid: grid(painter, rect.min, 1.0 / (side * painter.pixels_per_point())),
    };
    Some(all.shape(painter, rect, &all.chequers, look, None))
}

/// A texture that has the size of `rect` in pixels, or `None` where egui had better draw it.
pub(crate) fn copied(painter: &Painter, rect: Rect, view: &wgpu::TextureView) -> Option<Shape> {
    let all = Pipelines::for_area(painter, rect)?;
    let picture = all.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &all.copied.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry {
            binding: 0,
            resource: wgpu::BindingResource::TextureView(view),
        }],
    });
    let look = Look {
        grid: grid(painter, rect.min, 1.0),
        ..Look::default()
    };
    Some(all.shape(painter, rect, &all.copied, look, Some(picture)))
}

fn grid(painter: &Painter, origin: Pos2, density: f32) -> [f32; 3] {
    let origin = (origin * painter.pixels_per_point()).round();
    [origin.x, origin.y, density]
}

impl Pipelines {
    /// Only egui can fade a shape.
    fn for_area(painter: &Painter, rect: Rect) -> Option<Arc<Self>> {
        let seen = rect.intersect(painter.clip_rect());
        let pays = seen.is_positive() && seen.area() >= LEAST_AREA && painter.opacity() == 1.0;
        pays.then(|| painter.ctx().data(|data| data.get_temp(key())))?
    }

    fn shape(
        &self,
        painter: &Painter,
        rect: Rect,
        pipeline: &wgpu::RenderPipeline,
        look: Look,
        picture: Option<wgpu::BindGroup>,
    ) -> Shape {
        let look = self
            .device
            .create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: Some("fill"),
                contents: bytemuck::bytes_of(&look),
                usage: wgpu::BufferUsages::VERTEX,
            });
        let seen = rect
            .intersect(painter.clip_rect())
            .round_to_pixels(painter.pixels_per_point());
        let pipeline = pipeline.clone();
        egui_wgpu::Callback::new_paint_callback(
            seen,
            Fill {
                pipeline,
                look,
                picture,
            },
        )
        .into()
    }
}

impl CallbackTrait for Fill {
    fn paint(
        &self,
        _: PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &CallbackResources,
    ) {
        pass.set_pipeline(&self.pipeline);
        if let Some(picture) = &self.picture {
            pass.set_bind_group(0, picture, &[]);
        }
        pass.set_vertex_buffer(0, self.look.slice(..));
        pass.draw(0..4, 0..1);
    }
}
