// What every draw of one pass shares. The layouts are those of uniforms.rs.

struct Light {
    color: vec3f,
    // One over the square of its range, or 0.
    per_square_metre: f32,
    position: vec3f,
    decay: f32,
    direction: vec3f,
    shadow_strength: f32,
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
    // The size of the viewport.
    size: vec2f,
    // The cosine and sine of the sky's rotation.
    sky_turn: vec2f,
    to_sun: vec3f,
    sky_intensity: f32,
    disc: vec3f,
    sky_side: f32,
    disc_edge: vec2f,
    probe_count: u32,
    blur_stops: f32,
    // Depths within `depth * x + y` are of one surface, and direct light is dimmed by `z`. All
    // are 0 in a view without ambient occlusion.
    occlusion: vec3f,
    // See `View::depth_scales`.
    depth_scales: vec2f,
    // The first directional light's maps are the first of all. These rows give a place in its first.
    to_sun_map: mat3x4f,
    // For each: what shifts and scales a place in the first to one in it, and its normal offset.
    cascades: array<vec4f, 6>,
    // The depth that their light offsets add, for each metre of normal offset.
    towards_sun: f32,
    // A bit for each lamp that is a point light and casts no shadow. There are none among many.
    plain_lamps: array<vec4u, 2>,
}

@group(0) @binding(0) var<uniform> view: View;

// A direction in the sky's own axes.
fn turned(v: vec3f) -> vec3f {
    let turn = view.sky_turn;
    return vec3(turn.x * v.x - turn.y * v.z, v.y, turn.y * v.x + turn.x * v.z);
}
