// Draws layers and sprites. Every colour here is premultiplied, and stays in sRGB.
//
// The fragment shaders have no loop and no branch: a software adapter runs them for every pixel of every layer.

@group(0) @binding(0) var atlas: texture_2d_array<f32>;
// A placement for each tile, with its band above the page.
@group(0) @binding(1) var legend: texture_2d<u32>;
// A legend position counted from 1, above three bits for the vertical, horizontal and diagonal flips.
@group(0) @binding(2) var cells: texture_2d<u32>;
// The mean colours of squares of cells.
@group(0) @binding(3) var overview: texture_2d<f32>;
@group(0) @binding(4) var between_texels: sampler;

const LEGEND_WIDTH = 256u;

struct Quad {
    @location(0) bounds: vec4f,
    @location(1) source: vec4f,
    @location(2) what: vec4u,
    @location(3) view: vec2f,
    @location(4) opacity: f32,
}

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) source: vec4f,
    @location(1) @interpolate(flat, either) what: vec4u,
    // The opacity, and 1 if the image's axes are swapped.
    @location(2) @interpolate(flat, either) look: vec2f,
}

fn halves(packed: u32) -> vec2i {
    return vec2i(vec2(packed & 0xFFFFu, packed >> 16u));
}

// One of the six corners of the two triangles of `rect`, which is in the target's pixels, cut to the quad's bounds.
fn corner(index: u32, rect: vec4f, quad: Quad) -> vec4f {
    let is_far = ((vec2(0x1Au, 0x34u) >> vec2(index % 6u)) & vec2(1u)) == vec2(1u);
    let at = clamp(select(rect.xy, rect.zw, is_far), quad.bounds.xy, quad.bounds.zw) / quad.view * 2.0 - 1.0;
    return vec4(at.x, -at.y, 0.0, 1.0);
}

// What a cell shows in this band: all zero for nothing.
fn placement(bits: u32, band: u32) -> vec4u {
    let index = max(bits >> 3u, 1u) - 1u;
    let found = textureLoad(legend, vec2(index % LEGEND_WIDTH, index / LEGEND_WIDTH), 0);
    return select(vec4(0u), found, bits != 0u && (found.z >> 16u) == band);
}

@vertex
fn whole_quad(@builtin(vertex_index) index: u32, quad: Quad) -> Fragment {
    return Fragment(corner(index, quad.bounds, quad), quad.source, quad.what, vec2(quad.opacity, 0.0));
}

// Two triangles for each cell in view, of no size where the cell is empty. An image stands on its cell's bottom
// left corner, and may reach past the cell.
@vertex
fn cell_quads(@builtin(vertex_index) index: u32, quad: Quad) -> Fragment {
    let offset = vec2i(vec2(index / 6u % quad.what.w, index / 6u / quad.what.w));
    let bits = textureLoad(cells, halves(quad.what.z) + offset, 0).r;
    let image = placement(bits, quad.what.y);
    let is_diagonal = (bits & 1u) != 0u;
    let size = select(halves(image.y), halves(image.y).yx, is_diagonal);
    let tile_size = i32(quad.what.x);
    let first = offset * tile_size + vec2(0, tile_size - size.y);
    let rect = (vec4f(vec4(first, first + size)) - quad.source.xyxy) / quad.source.zwzw;

    let is_flipped = vec2((bits & 2u) != 0u, (bits & 4u) != 0u);
    let start = quad.source.xy - vec2f(first);
    let source = vec4(select(start, vec2f(size) - start, is_flipped), select(quad.source.zw, -quad.source.zw, is_flipped));
    return Fragment(corner(index, rect, quad), source, image, vec2(quad.opacity, f32(is_diagonal)));
}

fn image_pixel(in: Fragment, nudge: vec2f) -> vec4f {
    let shown = vec2i(floor(in.source.xy + (in.position.xy + nudge) * in.source.zw));
    let at = clamp(select(shown, shown.yx, in.look.y > 0.5), vec2(0), halves(in.what.y) - 1);
    let color = textureLoad(atlas, halves(in.what.x) + at, in.what.z & 0xFFFFu, 0);
    return vec4(color.rgb, 1.0) * color.a * in.look.x;
}

// For a whole zoom, at which one sample is exact.
@fragment
fn exact_color(in: Fragment) -> @location(0) vec4f {
    return image_pixel(in, vec2(0.0));
}

// For any other zoom, at which two samples keep the pixels of the art even.
@fragment
fn even_color(in: Fragment) -> @location(0) vec4f {
    return (image_pixel(in, vec2(-0.25)) + image_pixel(in, vec2(0.25))) / 2.0;
}

// For cells that are too small to show their images: each tile's mean colour, which does not shimmer.
@fragment
fn mean_color(in: Fragment) -> @location(0) vec4f {
    let at = (in.source.xy + in.position.xy * in.source.zw) / f32(in.what.x);
    let cell = clamp(halves(in.what.z) + vec2i(floor(at)), vec2(0), vec2i(textureDimensions(cells)) - 1);
    return unpack4x8unorm(placement(textureLoad(cells, cell, 0).r, in.what.y).w) * in.look.x;
}

// For cells that are smaller than a pixel.
@fragment
fn overview_color(in: Fragment) -> @location(0) vec4f {
    let cell = vec2f(halves(in.what.z)) + (in.source.xy + in.position.xy * in.source.zw) / f32(in.what.x);
    let covered = vec2f(textureDimensions(overview) << vec2(in.what.y));
    return textureSampleLevel(overview, between_texels, cell / covered, 0.0) * in.look.x;
}
