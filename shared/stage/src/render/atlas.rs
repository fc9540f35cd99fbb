//! The images in use, packed into the pages of one texture.

use std::sync::Arc;

use dungeon_content::{Image, Surface};
use etagere::{AtlasAllocator, size2};
use rustc_hash::FxHashMap;

const PAGE_SIDE: u32 = 1024;
/// OpenGL takes a texture with one layer for one that is no array.
const FIRST_PAGES: usize = 2;

pub(super) struct Atlas {
    pub(super) view: wgpu::TextureView,
    pages: Vec<AtlasAllocator>,
    /// The key is the image's address. The image is held, so that no other can take that.
    placed: FxHashMap<usize, (Arc<Image>, Placement)>,
    /// Goes up whenever all placements become void.
    pub(super) generation: u64,
}

/// Where an image is, as the shader reads it: `x | y << 16`, `width | height << 16`, the page, and its mean
/// colour, premultiplied. All zero is no image.
pub(super) type Placement = [u32; 4];

impl Atlas {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        Self::with_pages(device, FIRST_PAGES, 0)
    }

    fn with_pages(device: &wgpu::Device, count: usize, generation: u64) -> Self {
        let texture = super::sampled_texture(
            device,
            wgpu::TextureFormat::Rgba8Unorm,
            [PAGE_SIDE, PAGE_SIDE, count as u32],
        );
        let view = texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2Array),
            ..Default::default()
        });
        let pages = (0..count)
            .map(|_| AtlasAllocator::new(size2(PAGE_SIDE as i32, PAGE_SIDE as i32)))
            .collect();
        Self {
            view,
            pages,
            placed: FxHashMap::default(),
            generation,
        }
    }

    /// Forgets every image, so that those of edits long past leave room. With `grow`, also doubles the pages,
    /// and says whether the device allowed that.
    pub(super) fn make_room(&mut self, device: &wgpu::Device, grow: bool) -> bool {
        let old = self.pages.len();
        let most = device.limits().max_texture_array_layers as usize;
        *self = Self::with_pages(
            device,
            if grow { most.min(2 * old) } else { old },
            self.generation + 1,
        );
        !grow || self.pages.len() > old
    }

    /// `None` if there is no room.
    pub(super) fn place(&mut self, queue: &wgpu::Queue, image: &Arc<Image>) -> Option<Placement> {
        let address = Arc::as_ptr(image).addr();
        if let Some((_, placement)) = self.placed.get(&address) {
            return Some(*placement);
        }
        let width = image.size().width;
        let height = image.size().height;
        let mut pages = self.pages.iter_mut().zip(0..);
        let (corner, page) = pages.find_map(|(allocator, page)| {
            Some((
                allocator
                    .allocate(size2(width as i32, height as i32))?
                    .rectangle
                    .min,
                page,
            ))
        })?;
        let x = corner.x as u32;
        let y = corner.y as u32;
        let bytes: Vec<u8> = image.values().iter().flat_map(|color| color.0).collect();
        super::write_texels(
            queue,
            self.view.texture(),
            [x, y, page],
            [width, height],
            &bytes,
            width * 4,
        );
        let placement = [x | y << 16, width | height << 16, page, mean_color(image)];
        self.placed.insert(address, (image.clone(), placement));
        Some(placement)
    }
}

pub(super) fn mean_color(image: &Image) -> u32 {
    let mut sums = [0_u64; 4];
    for [red, green, blue, alpha] in image.values().iter().map(|color| color.0.map(u64::from)) {
        for (sum, channel) in sums.iter_mut().zip([red, green, blue, 255]) {
            *sum += channel * alpha;
        }
    }
    u32::from_le_bytes(sums.map(|sum| (sum / (255 * image.size().count().max(1))) as u8))
}
