// The light of the sky and the probes, and how much of it ambient occlusion lets in.

#if SURROUNDINGS
struct Probe {
    to_box: mat3x3f,
    center: vec3f,
    fade: f32,
    half: vec3f,
    intensity: f32,
    // Its first row of the atlas, and the side of its first level.
    rows: vec2f,
}

@group(2) @binding(7) var<storage> probes: array<Probe>;
// The prefiltered sky and then each probe, one below another.
@group(2) @binding(8) var atlas: texture_2d<f32>;

fn atlas_level(rows: vec2f, place: vec2f, level: f32) -> vec3f {
    let shrink = exp2(-level);
    let corner = vec2(1024.0 - 1024.0 * shrink, rows.x) + 0.5;
    let texel = corner + place * (max(rows.y * shrink, 16.0) - 1.0);
    return textureSampleLevel(atlas, bilinear, texel / vec2f(textureDimensions(atlas)), 0.0).rgb;
}

fn blurred(rows: vec2f, direction: vec3f, roughness: f32) -> vec3f {
    let place = fold(direction);
    let exact = 5.0 * roughness * (2.0 - roughness);
    let level = floor(exact);
    let sharper = atlas_level(rows, place, level);
    if exact == level {
        return sharper;
    }
    return mix(sharper, atlas_level(rows, place, level + 1.0), exact - level);
}

// The light that comes to a surface from a unit direction, blurred for this roughness.
fn arriving(s: Surface, direction: vec3f, roughness: f32) -> vec3f {
    var sum = vec3(0.0);
    var left = 1.0;
    for (var i = 0u; i < view.probe_count && left > 0.0; i++) {
        let probe = probes[i];
        let offset = s.offset + (view.eye - probe.center);
        let outside = abs(probe.to_box * (offset + s.smooth_normal * probe.fade)) - probe.half;
        let share = saturate(1.0 - max(outside.x, max(outside.y, outside.z)) / probe.fade) * left;
        if share > 0.0 {
            // Where the ray meets the box. Blurred light has no place.
            let start = probe.to_box * offset;
            let way = probe.to_box * direction;
            let exits = (probe.half - select(start, -start, way < vec3(0.0))) / max(abs(way), vec3(1e-6));
            let hit = unit(offset + direction * max(min(exits.x, min(exits.y, exits.z)), 0.0));
            sum += blurred(probe.rows, mix(hit, direction, roughness), roughness) * share * probe.intensity;
            left -= share;
        }
    }
    if left * view.sky_intensity > 0.0 {
        sum += blurred(vec2(0.0, view.sky_side), turned(direction), roughness) * left * view.sky_intensity;
    }
    return sum;
}

// How open a crevice of this colour looks, when the light that bounces in it is counted.
fn with_bounces(open: f32, color: vec3f) -> vec3f {
#if OCCLUSION_MAP
    let cubic = (color * 2.0404 - 0.3324) * open + 0.6417 - color * 4.7951;
    return max((cubic * open + color * 2.7552 + 0.6903) * open, vec3(open));
#else
    return vec3(1.0);
#endif
}

// What a lobe about this normal mirrors, before its own reflectance.
fn mirrored_light(s: Surface, normal: vec3f, roughness: f32, open: f32, f0: vec3f) -> vec3f {
    let a = roughness * roughness;
    let light = arriving(s, unit(mix(reflect(-s.to_eye, normal), normal, a * a)), roughness);
    // A narrow lobe is shut in less than a wide one.
    let facing = max(saturate(dot(normal, s.to_eye)) + open, 1e-9);
    return light * with_bounces(saturate(pow(facing, exp2(-16.0 * roughness - 1.0)) - 1.0 + open), f0);
}
#endif

#if OCCLUDED | GLASS
// Ambient occlusion for what is opaque, and for glass the picture behind it.
@group(2) @binding(9) var screen: texture_2d<f32>;
#endif

#if OCCLUDED
fn openness(pixel: vec2f, offset: vec3f) -> f32 {
    if view.occlusion.x == 0.0 {
        return 1.0;
    }
    let size = vec2i(textureDimensions(screen));
    let place = (pixel - view.cells.xy) / view.size * vec2f(size) - 0.5;
    let distance = dot(offset, view.forward);
    let per_metre = 1.0 / (abs(distance) * view.occlusion.x + view.occlusion.y);
    // Where no pixel is of this surface, it counts as open.
    var sums = vec2(1e-3);
    for (var i = 0; i < 4; i++) {
        let at = floor(place) + vec2f(vec2(i & 1, i >> 1u));
        let texel = textureLoad(screen, clamp(vec2i(at), vec2(0), size - 1), 0);
        let near = 1.0 - abs(at - place);
        sums += vec2(texel.r, 1.0) * near.x * near.y * max(1.0 - abs(texel.g - distance) * per_metre, 0.0);
    }
    return sums.x / sums.y;
}
#endif
