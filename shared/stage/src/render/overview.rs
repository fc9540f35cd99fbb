//! A layer from so far away that several cells share a pixel. Each texel is the mean of a square of cells, so nothing
//! shimmers as the view moves.

use dungeon_content::{Area, Cell, Grid, Position, Size, Surface};

use super::{sampled_texture, write_texels};

pub(super) struct Overview {
    /// A texel is `1 << level` cells wide, and no wider than a chunk.
    level: u32,
    summed: Grid,
    size: Size,
    texels: Vec<u32>,
    pub(super) view: wgpu::TextureView,
}

impl Overview {
    /// The level at which a texel has a pixel or more, where a cell has less than one.
    pub(super) fn level_for(cell_pixels: f32) -> Option<u32> {
        (cell_pixels < 1.0)
            .then(|| ((1.0 / cell_pixels).log2().ceil() as u32).clamp(1, Grid::CHUNK_SIDE.ilog2()))
    }

    pub(super) fn new(device: &wgpu::Device, cells: Size, level: u32) -> Self {
        let size = Size::new(
            cells.width.div_ceil(1 << level),
            cells.height.div_ceil(1 << level),
        );
        let view = sampled_texture(
            device,
            wgpu::TextureFormat::Rgba8Unorm,
            [size.width, size.height, 1],
        )
        .create_view(&Default::default());
        Self {
            level,
            summed: Grid::new(cells),
            size,
            texels: vec![0; size.count() as usize],
            view,
        }
    }

    /// `colors` are the legend's mean colours, after one for no tile. Says whether anything changed.
    pub(super) fn catch_up(
        &mut self,
        queue: &wgpu::Queue,
        cells: &Grid,
        within: Area,
        colors: &[u32],
    ) -> bool {
        let level = self.level;
        let side = 1_usize << self.level;
        let stride = self.size.width as usize;
        // A channel in each 16 bits, which hold the sum of a row of a chunk.
        let spread = |color: &u32| {
            color
                .to_le_bytes()
                .iter()
                .rev()
                .fold(0, |spread, channel| spread << 16 | u64::from(*channel))
        };
        let mut spreads = Vec::new();
        let mut changed = Area::default();
        let mut last = None::<(usize, Area)>;
        self.summed.catch_up(cells, within, |area, cells| {
            spreads.extend(colors[spreads.len()..].iter().map(spread));
            let texel = |at: Position| Position::new(at.x >> level, at.y >> level);
            let part = Area::between(texel(area.origin), texel(area.last()));
            let span = |part: Area, row: usize| {
                let start = (part.origin.y as usize + row) * stride + part.origin.x as usize;
                start..start + part.size.width as usize
            };
            changed = changed.union(part);
            // After a fill, many chunks are one.
            let is_whole = area.size.count() == cells.len() as u64;
            if let Some((address, same)) = last
                && address == cells.as_ptr().addr()
                && same.size == part.size
                && is_whole
            {
                for row in 0..part.size.height as usize {
                    self.texels
                        .copy_within(span(same, row), span(part, row).start);
                }
                return;
            }
            last = Some((cells.as_ptr().addr(), part));
            let rows = &cells[..area.size.height as usize * Grid::CHUNK_SIDE];
            for (row, band) in rows.chunks(side * Grid::CHUNK_SIDE).enumerate() {
                let texels = &mut self.texels[span(part, row)];
                average(band, area.size.width as usize, side, &spreads, texels);
            }
        });
        if !changed.is_empty() {
            let x = changed.origin.x as usize;
            let y = changed.origin.y as usize;
            let rows = &self.texels[y * stride + x
                ..changed.last().y as usize * stride + changed.last().x as usize + 1];
            write_texels(
                queue,
                self.view.texture(),
                [x as u32, y as u32, 0],
                [changed.size.width, changed.size.height],
                bytemuck::cast_slice(rows),
                self.size.width * 4,
            );
        }
        !changed.is_empty()
    }

    pub(super) fn cells(&self) -> Size {
        self.summed.size()
    }
}

/// Fills `texels` with the mean colour of each square of `side` cells in a band of a chunk's rows, `width` cells wide.
fn average(band: &[Cell], width: usize, side: usize, spreads: &[u64], texels: &mut [u32]) {
    /// Two channels in each half, with room for a whole chunk's sum.
    const LOW: u64 = 0x0000_FFFF_0000_FFFF;

    let mut columns = [0_u64; Grid::CHUNK_SIDE];
    // Of a large square, a few rows tell its colour. The step is odd, so that stripes do not fool it.
    let step = (side / 4).saturating_sub(1).max(1);
    let lines = band.chunks_exact(Grid::CHUNK_SIDE).step_by(step);
    let line_count = lines.len();
    for line in lines {
        for (sum, cell) in columns.iter_mut().zip(line) {
            *sum += spreads.get(cell.bits() as usize >> 3).unwrap_or(&0);
        }
    }
    for (texel, columns) in texels.iter_mut().zip(columns[..width].chunks(side)) {
        let (even, odd) = columns.iter().fold((0, 0), |(even, odd), sum| {
            (even + (sum & LOW), odd + (sum >> 16 & LOW))
        });
        let count = (columns.len() * line_count) as u32;
        let mean = |sum: u64| match count.is_power_of_two() {
            true => sum as u32 >> count.ilog2(),
            false => sum as u32 / count,
        };
        *texel = u32::from_le_bytes([even, odd, even >> 32, odd >> 32].map(|sum| mean(sum) as u8));
    }
}
