// Passes that cover their whole target with one triangle.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

struct Corner {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2f(vec2(index & 1u, index >> 1u)) * 2.0;
    return Corner(vec4(uv * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0), uv);
}

@fragment
fn copy(in: Corner) -> @location(0) vec4f {
    return textureLoad(source, vec2u(in.pixel.xy), 0);
}

fn to_linear(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, srgb <= vec3(0.04045));
}

// For a target that takes linear light.
@fragment
fn decode(in: Corner) -> @location(0) vec4f {
    let c = textureLoad(source, vec2u(in.pixel.xy), 0);
    return vec4(to_linear(c.rgb), c.a);
}

@fragment
fn resize(in: Corner) -> @location(0) vec4f {
    return textureSampleLevel(source, bilinear, in.uv, 0.0);
}

// From linear light with straight alpha.
@fragment
fn premultiply(in: Corner) -> @location(0) vec4f {
    let c = textureLoad(source, vec2u(in.pixel.xy), 0);
    return vec4(c.rgb * c.a, c.a);
}

// From what a view drew, which was premultiplied after it was encoded as sRGB.
@fragment
fn premultiply_drawn(in: Corner) -> @location(0) vec4f {
    let c = textureLoad(source, vec2u(in.pixel.xy), 0);
    return vec4(to_linear(saturate(c.rgb / max(c.a, 1e-6))) * c.a, c.a);
}
