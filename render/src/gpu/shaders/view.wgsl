// What every draw of one pass shares. The layouts are those of uniforms.rs.

struct Light {
    color: vec3f,
    distance: f32,
    position: vec3f,
    decay: f32,
    direction: vec3f,
    // The cosine at the cone's edge, and one over the width of the fade from there.
    cone: vec2f,
    shadows: vec2u,
}

struct View {
    view_projection: mat4x4f,
    rotation: mat3x3f,
    billboard: mat3x3f,
    eye: vec3f,
    exposure: f32,
    // Turns a pixel's (x, y, 1) into the direction from there to the viewer.
    to_eye: mat3x3f,
    forward: vec3f,
    slice_scale: f32,
    // Ambient and hemisphere light is `ambient + ambient_slope * normal.y`.
    ambient: vec3f,
    directional_count: u32,
    ambient_slope: vec3f,
    shadow_texel: f32,
    fog_color: vec3f,
    // Fog follows `depth * fog.x + fog.y`.
    fog: vec2f,
    // Where this view's light masks start, and the length of one.
    grid: vec2u,
    // The viewport's corner, and grid cells to a pixel.
    cells: vec4f,
    // The first directional light again, where it is cheapest to read.
    sun: Light,
}

@group(0) @binding(0) var<uniform> view: View;

fn unit(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-36));
}
