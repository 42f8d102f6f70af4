// The sky, where nothing opaque has been drawn.

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var bilinear: sampler;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(vec2f(vec2(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let direction = -unit(view.to_eye * vec3(pixel.xy, 1.0));
    let side = vec2f(textureDimensions(picture));
    let uv = (fold(turned(direction)) * (side - 1.0) + 0.5) / side;
    let apart = direction - view.to_sun;
    let disc = 1.0 - smoothstep(view.disc_edge.x, view.disc_edge.y, dot(apart, apart));
    let light = textureSampleLevel(picture, bilinear, uv, 0.0).rgb
        + view.disc * disc * saturate(direction.y * 100.0 + 1.0);
    let exposed = min(light * view.sky_intensity * view.exposure, vec3(BRIGHTEST));
#if LINEAR
    return vec4(exposed, 1.0);
#else
    return vec4(to_srgb(tone_map(exposed)), 1.0);
#endif
}
