// Reads shadow maps, as `ShadowMap` in backend/lighting.rs describes.

#if SHADOWS
struct ShadowMap {
    view_projection: mat4x4f,
    normal_offset: f32,
    light_offset: f32,
    // In perspective, clip-space Z is W times the first, plus the second.
    depth: vec2f,
}

@group(2) @binding(2) var<uniform> shadow_maps: array<ShadowMap, 56>;
@group(2) @binding(3) var shadow_depths: texture_depth_2d_array;
@group(2) @binding(4) var shadow_sampler: sampler_comparison;

fn compare(uv: vec2f, layer: u32, depth: f32) -> f32 {
    return textureSampleCompareLevel(shadow_depths, shadow_sampler, uv, layer, depth);
}

fn lit_share(uv: vec2f, layer: u32, depth: f32, texel: f32) -> f32 {
#if SOFT_SHADOWS
    // A box four texels wide touches five, which three bilinear comparisons can weigh.
    let place = uv / texel;
    let part = fract(place);
    let weights = array(2.0 - part, vec2(1.0), 1.0 + part);
    let steps = array(1.0 / weights[0] - 1.5, vec2(0.5), 1.5 + part / weights[2]);
    var sum = 0.0;
    for (var y = 0; y < 3; y++) {
        for (var x = 0; x < 3; x++) {
            let at = (floor(place) + vec2(steps[x].x, steps[y].y)) * texel;
            sum += compare(at, layer, depth) * weights[x].x * weights[y].y;
        }
    }
    return sum / 16.0;
#else
    let d = vec2(0.5, -0.5) * texel;
    return 0.25 * (compare(uv + d.xx, layer, depth) + compare(uv + d.xy, layer, depth)
        + compare(uv + d.yx, layer, depth) + compare(uv + d.yy, layer, depth));
#endif
}

// The share of a light that gets to a place in the clip space of a map, if the map `holds` it.
fn let_through(s: Surface, holds: bool, place: vec3f, layer: u32, strength: f32) -> f32 {
    if !holds {
        return 1.0;
    }
    let uv = place.xy * vec2(0.5, -0.5) + 0.5;
    return lit_share(uv, layer, max(place.z, 0.0), s.shadow_texel) * strength + (1.0 - strength);
}

fn is_held(place: vec2f, texel: f32) -> bool {
    return max(abs(place.x), abs(place.y)) <= 1.0 - 4.0 * texel;
}
#endif

#if SUN
// The share of the first directional light that its shadow maps let through.
fn sunlit(s: Surface) -> f32 {
#if SHADOWS
    var layer = 0u;
    var place: vec3f;
    var holds: bool;
    loop {
        let cascade = view.cascades[layer];
        let moved = s.sun_place + s.sun_nudge * cascade.w;
        place = vec3(moved.xy * cascade.z + cascade.xy, moved.z);
        holds = is_held(place.xy, s.shadow_texel);
        continuing {
            layer++;
            break if holds || layer >= view.sun.shadows.y;
        }
    }
    return let_through(s, holds && layer <= view.sun.shadows.y, place, layer - 1u, view.sun.shadow_strength);
#else
    return 1.0;
#endif
}
#endif

#if MORE_SUNS
// The same for another.
fn lit_by_sun(s: Surface, light: Light) -> f32 {
#if SHADOWS
    var place: vec3f;
    var layer = light.shadows.x;
    for (; layer < light.shadows.y; layer++) {
        let map = shadow_maps[layer];
        let nudge = s.smooth_normal * map.normal_offset - light.direction * map.light_offset;
        place = (map.view_projection * vec4(s.offset + s.eye + nudge, 1.0)).xyz;
        if is_held(place.xy, s.shadow_texel) {
            break;
        }
    }
    return let_through(s, layer < light.shadows.y, place, layer, light.shadow_strength);
#else
    return 1.0;
#endif
}
#endif

#if ANY_LAMPS
// The same for a point or spot light that is `span` away.
fn lit_by_lamp(s: Surface, light: Light, span: vec3f, to_light: vec3f) -> f32 {
#if SHADOWS
    var layer = light.shadows.x;
    if layer == light.shadows.y {
        return 1.0;
    }
    var ahead = light.direction;
#if POINT_SHADOWS
    if light.shadows.y - layer == 6u {
        // Only the map that looks most nearly at the surface is read.
        let size = abs(span);
        let upright = select(vec3(0.0, 0.0, 1.0), vec3(0.0, 1.0, 0.0), size.z <= size.y);
        let axis = select(upright, vec3(1.0, 0.0, 0.0), max(size.y, size.z) <= size.x);
        let backwards = dot(span, axis) > 0.0;
        ahead = select(axis, -axis, backwards);
        layer += u32(2.0 * axis.y + 4.0 * axis.z) + u32(backwards);
    }
#endif
    // The map looks straight ahead from the light, so one row of its matrix gives the others.
    let map = shadow_maps[layer];
    let across = vec3(map.view_projection[0].x, map.view_projection[1].x, map.view_projection[2].x);
    let nudge = s.smooth_normal * map.normal_offset + to_light * map.light_offset;
    let point = -span - nudge * dot(span, ahead);
    let w = dot(point, ahead);
    let place = vec3(dot(point, across), dot(point, cross(across, ahead)), map.depth.x * w + map.depth.y) / w;
    return let_through(s, w > 0.0 && is_held(place.xy, s.shadow_texel), place, layer, light.shadow_strength);
#else
    return 1.0;
#endif
}
#endif
