// An image of the screen layer, sampled as `screen/raster/picture.rs` samples it.

@group(0) @binding(0) var texels: texture_2d<f32>;

struct Quad {
    @location(0) corners: vec4f,
    @location(1) inverse: vec4f,
    @location(2) shift_and_origin: vec4f,
    @location(3) start_and_extent: vec4f,
    @location(4) across_and_nearest: vec3f,
    @location(5) tint: vec4f,
}

struct Corner {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat) inverse: vec4f,
    @location(1) @interpolate(flat) shift_and_origin: vec4f,
    @location(2) @interpolate(flat) start_and_extent: vec4f,
    @location(3) @interpolate(flat) across_and_nearest: vec3f,
    @location(4) @interpolate(flat) tint: vec4f,
}

@vertex
fn place(@builtin(vertex_index) index: u32, quad: Quad) -> Corner {
    let corner = select(quad.corners.xy, quad.corners.zw, vec2((index & 1u) == 1u, index > 1u));
    return Corner(
        vec4(corner, 0.0, 1.0),
        quad.inverse,
        quad.shift_and_origin,
        quad.start_and_extent,
        quad.across_and_nearest,
        quad.tint,
    );
}

fn texel(at: vec2i) -> vec4f {
    return textureLoad(texels, clamp(at, vec2(0), vec2i(textureDimensions(texels)) - 1), 0);
}

@fragment
fn paint(in: Corner) -> @location(0) vec4f {
    let pixel = in.pixel.xy - in.shift_and_origin.zw;
    let unit = in.inverse.xy * pixel.x + in.inverse.zw * pixel.y + in.shift_and_origin.xy;
    let across = in.across_and_nearest.xy;
    let inside = max(min(unit * across + 0.5, vec2(1.0)) + min((1.0 - unit) * across + 0.5, vec2(1.0)) - 1.0, vec2(0.0));
    let at = in.start_and_extent.xy + unit * in.start_and_extent.zw;
    let between = select(at - 0.5, floor(at + 1e-3), in.across_and_nearest.z > 0.0);
    let first = vec2i(floor(between));
    let share = fract(between);
    let upper = mix(texel(first), texel(first + vec2(1, 0)), share.x);
    let lower = mix(texel(first + vec2(0, 1)), texel(first + 1), share.x);
    return mix(upper, lower, share.y) * inside.x * inside.y * in.tint;
}
