// Fills the viewport. Every colour here is premultiplied, and stays in sRGB.

@group(0) @binding(0) var picture: texture_2d<f32>;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) first: vec4f,
    @location(1) @interpolate(flat, either) second: vec4f,
    // Where the picture or the squares start, in pixels, and how many squares there are to a pixel.
    @location(2) @interpolate(flat, either) grid: vec3f,
}

@vertex
fn whole_view(@builtin(vertex_index) index: u32, @location(0) first: vec4f, @location(1) second: vec4f, @location(2) grid: vec3f) -> Fragment {
    let corner = vec2f(vec2(index & 1u, index >> 1u));
    return Fragment(vec4(corner * 2.0 - 1.0, 0.0, 1.0), first, second, grid);
}

@fragment
fn solid(in: Fragment) -> @location(0) vec4f {
    return in.first;
}

@fragment
fn chequers(in: Fragment) -> @location(0) vec4f {
    let square = vec2i(floor((in.position.xy - in.grid.xy) * in.grid.z));
    return select(in.first, in.second, ((square.x + square.y) & 1) == 1);
}

@fragment
fn copied(in: Fragment) -> @location(0) vec4f {
    return textureLoad(picture, vec2i(in.position.xy - in.grid.xy), 0);
}
