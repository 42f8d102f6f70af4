// Puts the picture together, and shows it. This is the WGSL of wgpu 0.12.

struct Layout {
    // sRGB-encoded and premultiplied.
    background: vec4<f32>;
    // The top left and bottom right corners of the world in the picture.
    field: vec4<f32>;
    // `x` is 1 when the screen layer shows something.
    covered: vec4<f32>;
};

[[group(0), binding(0)]] var source: texture_2d<f32>;
[[group(0), binding(1)]] var screen: texture_2d<f32>;
[[group(0), binding(2)]] var<uniform> picture: Layout;

[[stage(vertex)]]
fn cover([[builtin(vertex_index)]] index: u32) -> [[builtin(position)]] vec4<f32> {
    return vec4<f32>(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

// `source` is rend3's linear light.
[[stage(fragment)]]
fn compose([[builtin(position)]] pixel: vec4<f32>) -> [[location(0)]] vec4<f32> {
    var color = picture.background;
    if (all(pixel.xy > picture.field.xy) && all(pixel.xy < picture.field.zw)) {
        let light = textureLoad(source, vec2<i32>(pixel.xy - picture.field.xy), 0);
        // A cut-out leaves its own alpha behind, which must not open a hole in the background.
        let alpha = clamp(light.a, picture.background.a, 1.0);
        let c = clamp(light.rgb / max(alpha, 0.0001), vec3<f32>(0.0), vec3<f32>(1.0));
        let curve = 1.055 * pow(c, vec3<f32>(1.0 / 2.4)) - vec3<f32>(0.055);
        color = vec4<f32>(select(curve, c * 12.92, c <= vec3<f32>(0.0031308)) * alpha, alpha);
    }
    if (picture.covered.x > 0.0) {
        let above = textureLoad(screen, vec2<i32>(pixel.xy), 0);
        color = above + color * (1.0 - above.a);
    }
    return color;
}

// `source` is the finished picture, here and below.
[[stage(fragment)]]
fn copy([[builtin(position)]] pixel: vec4<f32>) -> [[location(0)]] vec4<f32> {
    return textureLoad(source, vec2<i32>(pixel.xy), 0);
}

// For a surface that takes linear light.
[[stage(fragment)]]
fn decode([[builtin(position)]] pixel: vec4<f32>) -> [[location(0)]] vec4<f32> {
    let c = textureLoad(source, vec2<i32>(pixel.xy), 0);
    let curve = pow((c.rgb + vec3<f32>(0.055)) / 1.055, vec3<f32>(2.4));
    return vec4<f32>(select(curve, c.rgb / 12.92, c.rgb <= vec3<f32>(0.04045)), c.a);
}
