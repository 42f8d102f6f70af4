// Lines over the world. Their colours come sRGB-encoded and premultiplied.

struct End {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat) color: vec4f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) color: vec4f) -> End {
    return End(view.view_projection * vec4(position, 1.0), color);
}

@fragment
fn fragment(in: End) -> @location(0) vec4f {
    return in.color;
}
