// Runs a user's effect on each pixel of the camera's field. shaded.rs appends the rest.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

fn custom_sample_4(uv: vec2f, dx: vec2f, dy: vec2f) -> vec4f {
    return textureSampleLevel(picture, bilinear, uv, 0.0);
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(vec2f(vec2(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var i: Fields;
    i.pixel = pixel.xy - bitcast<vec2f>(custom_words[1].zw);
    let o = user_effect(i);
    return vec4(o.color, o.alpha);
}
