// A rectangle at depth 0, between two opposite corners.

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) corners: vec4f) -> @builtin(position) vec4f {
    return vec4(select(corners.xy, corners.zw, vec2(index & 1u, index & 2u) != vec2(0u)), 0.0, 1.0);
}
