//! The one renderer. Cells live in integer textures and images in an atlas, and the shaders look up only the
//! cells in view, so a frame costs what is on screen, whatever the size of the map.

mod atlas;
mod map_cache;
mod overview;
mod quads;
mod scene;

use std::collections::HashMap;

use dungeon_content::Name;
use egui::vec2;
use wgpu::util::DeviceExt;

use atlas::{Atlas, Placement};
use map_cache::MapCache;
use quads::{Drawn, Quad, Shading};
pub(crate) use scene::rect_from_area;
pub use scene::{Camera, PlacedActor, Scene, Sprite};

/// Once the maps on the device hold more cells or are more than this, the others make way for the one being drawn.
const CACHED_CELLS: u64 = 1 << 26;
const CACHED_MAPS: usize = 256;

pub(crate) struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    format: wgpu::TextureFormat,
    module: wgpu::ShaderModule,
    /// Each is made when it is first needed, unless [`Self::prepare`] has made it.
    pipelines: HashMap<Shading, wgpu::RenderPipeline>,
    atlas: Atlas,
    smooth: wgpu::Sampler,
    maps: HashMap<Name, MapCache>,
    /// Goes up whenever `maps` is emptied.
    evictions: u64,
}

/// A texture to draw scenes into, premultiplied.
pub(crate) struct Target {
    pub(crate) view: wgpu::TextureView,
    /// What it shows: the map, the revisions of what that was drawn from, and the quads.
    shown: Option<(Name, [u64; 3], Vec<Drawn>)>,
}

impl Target {
    pub(crate) fn size(&self) -> [u32; 2] {
        [self.view.texture().width(), self.view.texture().height()]
    }
}

impl Renderer {
    pub(crate) fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        format: wgpu::TextureFormat,
    ) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            format,
            module: device.create_shader_module(wgpu::include_wgsl!("scene.wgsl")),
            pipelines: HashMap::new(),
            atlas: Atlas::new(device),
            smooth: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            maps: HashMap::new(),
            evictions: 0,
        }
    }

    /// Makes every pipeline now. Each takes some milliseconds, which a window had better spend as it opens.
    pub(crate) fn prepare(&mut self) {
        for shading in Shading::PIPELINES {
            self.pipelines.insert(
                shading,
                pipeline(&self.device, &self.module, self.format, shading),
            );
        }
    }

    pub(crate) fn target(&self, size: [u32; 2]) -> Target {
        Target {
            view: target_texture(&self.device, self.format, size).create_view(&Default::default()),
            shown: None,
        }
    }

    /// Makes `target` show `scene` on transparency, unless it already does.
    pub(crate) fn draw(&mut self, target: &mut Target, scene: &Scene<'_>) {
        let is_crowded = self.maps.len() >= CACHED_MAPS
            || self.maps.values().map(MapCache::cell_count).sum::<u64>() > CACHED_CELLS;
        if is_crowded && !self.maps.contains_key(scene.map_name) {
            self.maps.clear();
            self.evictions += 1;
        }
        let map = self
            .maps
            .entry(scene.map_name.clone())
            .or_insert_with(|| MapCache::new(&self.device, scene.content, scene.map));
        map.update(&self.device, scene.content, scene.map);

        let mut has_made_room = false;
        let placements: Vec<Placement> = loop {
            let atlas = &mut self.atlas;
            let legend = map.show_frame(&self.queue, atlas, scene.frame);
            match legend.and_then(|()| {
                scene
                    .sprites
                    .iter()
                    .map(|sprite| atlas.place(&self.queue, sprite.image))
                    .collect()
            }) {
                Some(placements) => break placements,
                None if atlas.make_room(&self.device, has_made_room) => has_made_room = true,
                None => return,
            }
        };

        let [width, height] = target.size();
        let drawn = quads::quads(
            scene,
            &map.legend,
            &placements,
            vec2(width as f32, height as f32),
        );
        for drawn in &drawn {
            map.upload(&self.device, &self.queue, scene.map, drawn);
        }
        let shown = Some((
            scene.map_name.clone(),
            [map.revision, self.atlas.generation, self.evictions],
            drawn,
        ));
        if target.shown != shown {
            target.shown = shown;
            self.submit(target);
        }
    }

    fn submit(&mut self, target: &Target) {
        let Some((map, drawn)) = target
            .shown
            .as_ref()
            .and_then(|(name, _, drawn)| Some((self.maps.get(name)?, drawn)))
        else {
            return;
        };
        let quads: Vec<Quad> = drawn.iter().map(|drawn| drawn.quad).collect();
        let contents = bytemuck::cast_slice(&quads);
        let buffer = self
            .device
            .create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: Some("quads"),
                contents,
                usage: wgpu::BufferUsages::VERTEX,
            });

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = clearing_pass(&mut encoder, &target.view);
        let mut first = 0;
        for run in drawn.chunk_by(|a, b| a.layer.is_none() && b.layer.is_none()) {
            let Drawn {
                shading,
                rectangles,
                ..
            } = run[0];
            let pipeline = self
                .pipelines
                .entry(if let Shading::Overview { .. } = shading {
                    Shading::Overview { level: 0 }
                } else {
                    shading
                })
                .or_insert_with(|| pipeline(&self.device, &self.module, self.format, shading));
            let texture = wgpu::BindingResource::TextureView;
            let atlas = Some(texture(&self.atlas.view));
            let legend = Some(texture(&map.legend.view));
            let cells = map.view_of(&run[0]).map(texture);
            let resources = match shading {
                Shading::Sprite { .. } => [atlas, None, None, None, None],
                Shading::Cells { .. } => [atlas, legend, cells, None, None],
                Shading::MeanColors => [None, legend, cells, None, None],
                Shading::Overview { .. } => [
                    None,
                    None,
                    None,
                    cells,
                    Some(wgpu::BindingResource::Sampler(&self.smooth)),
                ],
            };
            let entries: Vec<_> = (0..)
                .zip(resources)
                .filter_map(|(binding, resource)| {
                    Some(wgpu::BindGroupEntry {
                        binding,
                        resource: resource?,
                    })
                })
                .collect();
            let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &pipeline.get_bind_group_layout(0),
                entries: &entries,
            });
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.set_vertex_buffer(0, buffer.slice((first * size_of::<Quad>()) as u64..));
            pass.draw(0..6 * rectangles, 0..run.len() as u32);
            first += run.len();
        }
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }
}

fn pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    format: wgpu::TextureFormat,
    shading: Shading,
) -> wgpu::RenderPipeline {
    let vertex = if matches!(shading, Shading::Cells { .. }) {
        "cell_quads"
    } else {
        "whole_quad"
    };
    let fragment = match shading {
        Shading::Sprite { is_exact: true } | Shading::Cells { is_exact: true } => "exact_color",
        Shading::Sprite { .. } | Shading::Cells { .. } => "even_color",
        Shading::MeanColors => "mean_color",
        Shading::Overview { .. } => "overview_color",
    };
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(fragment),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
            buffers: &[Some(Quad::LAYOUT)],
            compilation_options: Default::default(),
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            targets: &[Some(wgpu::ColorTargetState {
                format,
                blend,
                write_mask: wgpu::ColorWrites::ALL,
            })],
            compilation_options: Default::default(),
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

pub(crate) fn clearing_pass(
    encoder: &mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
) -> wgpu::RenderPass<'static> {
    let ops = wgpu::Operations {
        load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT),
        store: wgpu::StoreOp::Store,
    };
    let attachment = wgpu::RenderPassColorAttachment {
        view,
        resolve_target: None,
        ops,
        depth_slice: None,
    };
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            ..Default::default()
        })
        .forget_lifetime()
}

pub(crate) fn target_texture(
    device: &wgpu::Device,
    format: wgpu::TextureFormat,
    [width, height]: [u32; 2],
) -> wgpu::Texture {
    texture(
        device,
        format,
        [width, height, 1],
        wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
    )
}

fn sampled_texture(
    device: &wgpu::Device,
    format: wgpu::TextureFormat,
    size: [u32; 3],
) -> wgpu::Texture {
    texture(device, format, size, wgpu::TextureUsages::COPY_DST)
}

fn texture(
    device: &wgpu::Device,
    format: wgpu::TextureFormat,
    [width, height, layers]: [u32; 3],
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: layers,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    })
}

fn write_texels(
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
    [x, y, z]: [u32; 3],
    [width, height]: [u32; 2],
    bytes: &[u8],
    row_bytes: u32,
) {
    queue.write_texture(
        wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x, y, z },
            ..texture.as_image_copy()
        },
        bytes,
        wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(row_bytes),
            rows_per_image: None,
        },
        wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: 1,
        },
    );
}
