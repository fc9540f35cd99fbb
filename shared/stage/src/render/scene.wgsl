// Draws layers and sprites. Every colour here is premultiplied, and stays in sRGB.

@group(0) @binding(0) var atlas: texture_2d_array<f32>;
// A placement for each tile, with its band above the page.
@group(0) @binding(1) var legend: texture_2d<u32>;
// A legend position counted from 1, above three bits for the vertical, horizontal and diagonal flips.
@group(0) @binding(2) var cells: texture_2d<u32>;

const LEGEND_WIDTH = 256u;
// A cell that is narrower than this on the screen shows its tile's mean colour, which does not shimmer.
const SMALLEST_DETAILED_CELL = 4.0;

struct Quad {
    @location(0) bounds: vec4f,
    @location(1) source: vec4f,
    @location(2) what: vec4u,
    @location(3) opacity: f32,
}

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) source: vec4f,
    @location(1) @interpolate(flat, either) what: vec4u,
    @location(2) @interpolate(flat, either) opacity: f32,
}

@vertex
fn corner(@builtin(vertex_index) index: u32, quad: Quad) -> Fragment {
    let at = select(quad.bounds.xy, quad.bounds.zw, vec2((index & 1u) != 0u, (index & 2u) != 0u));
    return Fragment(vec4(at, 0.0, 1.0), quad.source, quad.what, quad.opacity);
}

fn halves(packed: u32) -> vec2i {
    return vec2i(vec2(packed & 0xFFFFu, packed >> 16u));
}

fn image_pixel(placement: vec4u, at: vec2i) -> vec4f {
    let color = textureLoad(atlas, halves(placement.x) + at, placement.z & 0xFFFFu, 0);
    return vec4(color.rgb * color.a, color.a);
}

// At a whole zoom one sample is exact. At any other, four keep the pixels of the art even.
fn sample_count(in: Fragment) -> u32 {
    let zoom = 1.0 / in.source.zw;
    return select(4u, 1u, all(abs(zoom - round(zoom)) < vec2(0.001)) && all(zoom > vec2(0.5)));
}

fn sample_point(in: Fragment, index: u32, count: u32) -> vec2i {
    let offset = select(vec2f(vec2(index & 1u, index >> 1u)) * 0.5 - 0.25, vec2(0.0), count == 1u);
    return vec2i(floor(in.source.xy + (in.position.xy + offset) * in.source.zw));
}

// What the tile of `cell` shows at the layer's pixel `at`. An image stands on its cell's bottom left corner.
fn tile_pixel(cell: vec2i, at: vec2i, tile_size: i32, band: u32, is_far: bool) -> vec4f {
    if any(vec2u(cell) >= textureDimensions(cells)) {
        return vec4(0.0);
    }
    let bits = textureLoad(cells, cell, 0).r;
    if bits == 0u {
        return vec4(0.0);
    }
    let index = (bits >> 3u) - 1u;
    let placement = textureLoad(legend, vec2(index % LEGEND_WIDTH, index / LEGEND_WIDTH), 0);
    if placement.z >> 16u != band {
        return vec4(0.0);
    }
    if is_far {
        return unpack4x8unorm(placement.w);
    }
    let is_diagonal = (bits & 1u) != 0u;
    let size = select(halves(placement.y), halves(placement.y).yx, is_diagonal);
    let shown = at - cell * tile_size + vec2(0, size.y - tile_size);
    if any(vec2u(shown) >= vec2u(size)) {
        return vec4(0.0);
    }
    let unflipped = select(shown, size - 1 - shown, vec2((bits & 2u) != 0u, (bits & 4u) != 0u));
    return image_pixel(placement, select(unflipped, unflipped.yx, is_diagonal));
}

@fragment
fn layer_color(in: Fragment) -> @location(0) vec4f {
    let tile_size = i32(in.what.x);
    let is_far = f32(tile_size) < SMALLEST_DETAILED_CELL * in.source.z && in.source.z > 1.0;
    // An image that is larger than its cell reaches over the cells above it and to its right.
    let reach = select(i32(in.what.z), 1, is_far);
    let count = sample_count(in);
    var sum = vec4(0.0);
    for (var index = 0u; index < count; index++) {
        let at = max(sample_point(in, index, count), vec2(0));
        let home = vec2i((vec2f(at) + 0.5) / f32(tile_size));
        var color = vec4(0.0);
        for (var down = 0; down < reach; down++) {
            for (var left = reach - 1; left >= 0; left--) {
                let front = tile_pixel(home + vec2(-left, down), at, tile_size, in.what.y, is_far);
                color = front + color * (1.0 - front.a);
            }
        }
        sum += color;
    }
    return sum / f32(count) * in.opacity;
}

@fragment
fn sprite_color(in: Fragment) -> @location(0) vec4f {
    let count = sample_count(in);
    var sum = vec4(0.0);
    for (var index = 0u; index < count; index++) {
        sum += image_pixel(in.what, clamp(sample_point(in, index, count), vec2(0), halves(in.what.y) - 1));
    }
    return sum / f32(count) * in.opacity;
}
