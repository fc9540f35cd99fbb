//! One map on the device: each layer's cells in an integer texture, and its legend in another.

use std::collections::HashMap;
use std::sync::Arc;

use dungeon_content::{Content, Grid, Image, Map, Resolver, Size, Surface};

use super::atlas::{Atlas, Placement, mean_color};
use super::overview::Overview;
use super::quads::{Drawn, Shading};
use super::{sampled_texture, write_texels};

/// The shader's `LEGEND_WIDTH`.
const LEGEND_WIDTH: usize = 256;

pub(super) struct MapCache {
    /// By layer. Each is made when it is first drawn, and holds only what has been in view.
    cells: HashMap<usize, LayerCells>,
    /// They are kept by layer and level.
    overviews: HashMap<(usize, u32), Overview>,
    pub(super) legend: Legend,
    /// Goes up with every upload.
    pub(super) revision: u64,
}

struct LayerCells {
    uploaded: Grid,
    view: wgpu::TextureView,
}

pub(super) struct Legend {
    /// What the entries were worked out from.
    source: (Content, Arc<Vec<String>>),
    entries: Vec<Entry>,
    /// The first stands for no tile, and the rest for each entry's first frame.
    mean_colors: Vec<u32>,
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
            cells: HashMap::new(),
            overviews: HashMap::new(),
            legend: Legend::new(device, content, map),
            revision: 0,
        }
    }

    pub(super) fn cell_count(&self) -> u64 {
        self.cells
            .values()
            .map(|layer| layer.uploaded.size().count())
            .sum()
    }

    /// Forgets what no longer holds.
    pub(super) fn update(&mut self, device: &wgpu::Device, content: &Content, map: &Map) {
        let (known, names) = &self.legend.source;
        if !(known.shares_traits_with(content)
            && known.shares_images_with(content)
            && Arc::ptr_eq(names, map.legend()))
        {
            let old = std::mem::replace(&mut self.legend, Legend::new(device, content, map));
            if old
                .mean_colors
                .iter()
                .zip(&self.legend.mean_colors)
                .any(|(was, is)| was != is)
            {
                self.overviews.clear();
            }
        }
        self.cells.retain(|layer, cells| {
            *layer < map.layers().len() && cells.uploaded.size() == map.size()
        });
        self.overviews.retain(|(layer, _), overview| {
            *layer < map.layers().len() && overview.cells() == map.size()
        });
    }

    /// Uploads the chunks that have changed, of those that `drawn` shows.
    pub(super) fn upload(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        map: &Map,
        drawn: &Drawn,
    ) {
        let Some((layer, in_view)) = drawn.layer else {
            return;
        };
        let cells = map.layers()[layer].cells();
        if let Shading::Overview { level } = drawn.shading {
            let overview = self
                .overviews
                .entry((layer, level))
                .or_insert_with(|| Overview::new(device, map.size(), level));
            self.revision +=
                u64::from(overview.catch_up(queue, cells, in_view, &self.legend.mean_colors));
            return;
        }
        let LayerCells { uploaded, view } = self
            .cells
            .entry(layer)
            .or_insert_with(|| LayerCells::new(device, map.size()));
        uploaded.catch_up(cells, in_view, |area, cells| {
            let bits: Vec<u32> = cells.iter().map(|cell| cell.bits()).collect();
            let origin = [area.origin.x as u32, area.origin.y as u32, 0];
            let size = [area.size.width, area.size.height];
            write_texels(
                queue,
                view.texture(),
                origin,
                size,
                bytemuck::cast_slice(&bits),
                Grid::CHUNK_SIDE as u32 * 4,
            );
            self.revision += 1;
        });
    }

    /// The texture that [`Self::upload`] has filled for `drawn`.
    pub(super) fn view_of(&self, drawn: &Drawn) -> Option<&wgpu::TextureView> {
        match (drawn.layer?.0, drawn.shading) {
            (layer, Shading::Overview { level }) => {
                Some(&self.overviews.get(&(layer, level))?.view)
            }
            (layer, _) => Some(&self.cells.get(&layer)?.view),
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
            uploaded: Grid::new(size),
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
            mean_colors: std::iter::once(0)
                .chain(entries.iter().map(|entry| {
                    entry
                        .frames
                        .first()
                        .and_then(Option::as_deref)
                        .map_or(0, mean_color)
                }))
                .collect(),
            entries,
            z_indices,
            longest_side,
            view,
            uploaded: None,
        }
    }
}
