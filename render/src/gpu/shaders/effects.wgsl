// Passes over a whole picture. The layout of `Settings` is that of effects.rs.

struct Settings {
    // The viewport's centre, and half its size.
    viewport: vec4f,
    // Intensity, threshold, spread and knee.
    bloom: vec4f,
    balance: vec3f,
    most_excess: f32,
    shadows: vec3f,
    saturation: f32,
    highlights: vec3f,
    contrast: f32,
    vignette: vec3f,
    vignette_strength: f32,
    fade: vec4f,
    // See `Lens` in backend/occlusion.rs.
    depth: vec4f,
    pixel: vec2f,
    radius: f32,
    darkness: f32,
    tolerance: vec2f,
    vignette_radius: f32,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var glow: texture_2d<f32>;
@group(0) @binding(3) var bilinear: sampler;

@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(vec2f(vec2(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

fn bounded(light: vec4f) -> vec4f {
    return min(light, vec4(2.0 * BRIGHTEST));
}

@fragment
fn copy(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return bounded(textureLoad(source, vec2u(pixel.xy), 0));
}

// The mean of four samples, `reach` texels along each diagonal from a place in the source.
fn around(place: vec2f, reach: f32) -> vec4f {
    let texel = 1.0 / vec2f(textureDimensions(source));
    let d = vec2(reach, -reach);
    return 0.25 * (
        bounded(textureSampleLevel(source, bilinear, (place + d.xx) * texel, 0.0))
        + bounded(textureSampleLevel(source, bilinear, (place + d.xy) * texel, 0.0))
        + bounded(textureSampleLevel(source, bilinear, (place + d.yx) * texel, 0.0))
        + bounded(textureSampleLevel(source, bilinear, (place + d.yy) * texel, 0.0)));
}

@fragment
fn halve(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return around(pixel.xy * 2.0, 0.75);
}

@fragment
fn threshold(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let light = around(pixel.xy * 2.0, 0.75);
    let peak = clamp(max(light.r, max(light.g, light.b)), 1e-6, BRIGHTEST);
    let excess = clamp(peak - settings.bloom.y, 0.0, settings.most_excess);
    return light * (excess * excess / ((excess + settings.bloom.w) * peak));
}

// Blended over the next larger level.
@fragment
fn spread(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return vec4(around(pixel.xy * 0.5, 0.5).rgb, 1.0) * settings.bloom.z;
}

@fragment
fn develop(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let drawn = bounded(textureLoad(source, vec2u(pixel.xy), 0));
    var light = drawn.rgb;
#if BLOOM
    let uv = pixel.xy * 0.5 / vec2f(textureDimensions(glow));
    light += textureSampleLevel(glow, bilinear, uv, 0.0).rgb * settings.bloom.x;
#endif
#if GRADE
    light *= settings.balance;
#endif
    var color = to_srgb(mix(saturate(light), saturate(tone_map(light)), saturate(drawn.a)));
#if GRADE
    let grey = dot(color, vec3(0.2126, 0.7152, 0.0722));
    color = saturate(mix(vec3(0.5), mix(vec3(grey), color, settings.saturation), settings.contrast));
    color = mix(settings.shadows, settings.highlights, color);
    let out = length((pixel.xy - settings.viewport.xy) / settings.viewport.zw) * sqrt(0.5);
    let share = smoothstep(settings.vignette_radius, 1.0, out) * settings.vignette_strength;
    color = mix(color, settings.vignette, share);
#endif
    return vec4(color, 1.0);
}

@fragment
fn fade() -> @location(0) vec4f {
    return settings.fade;
}
