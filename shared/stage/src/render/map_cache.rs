//! One map on the device: each layer's cells in an integer texture, and its legend in another.

use std::sync::Arc;

use dungeon_content::{Content, Grid, Image, Map, Resolver, Size, Surface};

use super::atlas::{Atlas, Placement};
use super::{sampled_texture, write_texels};

/// The shader's `LEGEND_WIDTH`.
const LEGEND_WIDTH: usize = 256;

pub(super) struct MapCache {
    pub(super) layers: Vec<LayerCells>,
    pub(super) legend: Legend,
    /// Goes up with every upload.
    pub(super) revision: u64,
}

pub(super) struct LayerCells {
    uploaded: Arc<Grid>,
    pub(super) view: wgpu::TextureView,
}

pub(super) struct Legend {
    /// What the entries were worked out from.
    source: (Content, Arc<Vec<String>>),
    entries: Vec<Entry>,
    /// The distinct values of ZIndex that tiles set. A tile's band is its place here counted from 1, or else 0.
    pub(super) z_indices: Vec<i32>,
    /// The longest side of any of its images.
    pub(super) longest_side: u32,
    pub(super) view: wgpu::TextureView,
    /// The frame and the atlas generation that the texture shows.
    uploaded: Option<(u64, u64)>,
}

struct Entry {
    frames: Vec<Option<Arc<Image>>>,
    band: u32,
}

impl MapCache {
    pub(super) fn new(device: &wgpu::Device, content: &Content, map: &Map) -> Self {
        Self {
            layers: Vec::new(),
            legend: Legend::new(device, content, map),
            revision: 0,
        }
    }

    pub(super) fn cell_count(&self) -> u64 {
        self.layers
            .iter()
            .map(|layer| layer.uploaded.size().count())
            .sum()
    }

    /// Uploads the chunks that have changed.
    pub(super) fn update(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        content: &Content,
        map: &Map,
    ) {
        let (known, names) = &self.legend.source;
        if !(known.shares_traits_with(content)
            && known.shares_images_with(content)
            && Arc::ptr_eq(names, map.legend()))
        {
            self.legend = Legend::new(device, content, map);
        }
        self.layers
            .retain(|layer| layer.uploaded.size() == map.size());
        self.layers
            .resize_with(map.layers().len(), || LayerCells::new(device, map.size()));
        for (cached, layer) in self
            .layers
            .iter_mut()
            .zip(map.layers())
            .filter(|(cached, layer)| !Arc::ptr_eq(&cached.uploaded, layer.cells()))
        {
            for (area, cells) in layer.cells().chunks_changed_since(&cached.uploaded) {
                let bits: Vec<u32> = cells.iter().map(|cell| cell.bits()).collect();
                let (origin, size) = (
                    [area.origin.x as u32, area.origin.y as u32, 0],
                    [area.size.width, area.size.height],
                );
                write_texels(
                    queue,
                    cached.view.texture(),
                    origin,
                    size,
                    bytemuck::cast_slice(&bits),
                    Grid::CHUNK_SIDE as u32 * 4,
                );
            }
            cached.uploaded = layer.cells().clone();
            self.revision += 1;
        }
    }

    /// Points the legend at the images of `frame`. `None` if the atlas is full.
    pub(super) fn show_frame(
        &mut self,
        queue: &wgpu::Queue,
        atlas: &mut Atlas,
        frame: u64,
    ) -> Option<()> {
        let legend = &mut self.legend;
        let frame = if legend.entries.iter().any(|entry| entry.frames.len() > 1) {
            frame
        } else {
            0
        };
        if legend.uploaded == Some((frame, atlas.generation)) {
            return Some(());
        }
        let texture = legend.view.texture();
        let mut texels: Vec<Placement> = vec![[0; 4]; LEGEND_WIDTH * texture.height() as usize];
        for (texel, entry) in texels.iter_mut().zip(&legend.entries) {
            if let Some(Some(image)) = frame
                .checked_rem(entry.frames.len() as u64)
                .map(|index| &entry.frames[index as usize])
            {
                *texel = atlas.place(queue, image)?;
                texel[2] |= entry.band << 16;
            }
        }
        write_texels(
            queue,
            texture,
            [0; 3],
            [texture.width(), texture.height()],
            bytemuck::cast_slice(&texels),
            LEGEND_WIDTH as u32 * 16,
        );
        legend.uploaded = Some((frame, atlas.generation));
        self.revision += 1;
        Some(())
    }
}

impl LayerCells {
    fn new(device: &wgpu::Device, size: Size) -> Self {
        let texture = sampled_texture(
            device,
            wgpu::TextureFormat::R32Uint,
            [size.width, size.height, 1],
        );
        Self {
            uploaded: Arc::new(Grid::new(size)),
            view: texture.create_view(&Default::default()),
        }
    }
}

impl Legend {
    fn new(device: &wgpu::Device, content: &Content, map: &Map) -> Self {
        let resolver = Resolver::new(content);
        let tiles: Vec<_> = map
            .legend()
            .iter()
            .map(|name| resolver.tile(name))
            .collect();
        let mut z_indices: Vec<_> = tiles.iter().filter_map(|tile| tile.z_index).collect();
        z_indices.sort_unstable();
        z_indices.dedup();
        let entry = |tile: &dungeon_content::property::TileTraits| Entry {
            frames: tile
                .frames
                .frames()
                .iter()
                .map(|frame| content.image(frame).cloned())
                .collect(),
            band: tile
                .z_index
                .and_then(|z_index| z_indices.binary_search(&z_index).ok())
                .map_or(0, |index| index as u32 + 1),
        };
        let entries: Vec<_> = tiles.iter().map(entry).collect();
        let images = entries
            .iter()
            .flat_map(|entry| entry.frames.iter().flatten());
        let longest_side = images
            .map(|image| image.size().width.max(image.size().height))
            .max()
            .unwrap_or(1);
        let rows = (entries.len().div_ceil(LEGEND_WIDTH) as u32)
            .clamp(1, device.limits().max_texture_dimension_2d);
        let view = sampled_texture(
            device,
            wgpu::TextureFormat::Rgba32Uint,
            [LEGEND_WIDTH as u32, rows, 1],
        )
        .create_view(&Default::default());
        Self {
            source: (content.clone(), map.legend().clone()),
            entries,
            z_indices,
            longest_side,
            view,
            uploaded: None,
        }
    }
}
