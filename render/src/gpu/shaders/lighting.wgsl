// The light that leaves a lit surface. docs/rendering.md gives the formulas.

#if LIT
const RECIPROCAL_PI = 0.3183098862;
const GRID_CELLS = 32u;

struct ShadowMap {
    view_projection: mat4x4f,
    normal_offset: f32,
    light_offset: f32,
}

// The directional lights, and then the others.
@group(1) @binding(0) var<storage> lights: array<Light>;
@group(1) @binding(1) var<storage> light_masks: array<u32>;
@group(1) @binding(2) var<storage> shadow_maps: array<ShadowMap>;
@group(1) @binding(3) var shadow_depths: texture_depth_2d_array;
@group(1) @binding(4) var shadow_sampler: sampler_comparison;
@group(1) @binding(5) var specular_table: texture_2d<f32>;
@group(1) @binding(6) var bilinear: sampler;

#if COAT
struct Coat {
    normal: vec3f,
    amount: f32,
    roughness: f32,
    n_v: f32,
    // The share of the light from beneath that gets through.
    under: f32,
}
#endif

struct Surface {
    offset: vec3f,
    normal: vec3f,
    // The normal before any normal map.
    smooth_normal: vec3f,
    to_eye: vec3f,
    // The diffuse albedo over pi.
    diffuse: vec3f,
#if STANDARD
    f0: vec3f,
    // Makes up for the light that bounces more than once among the microfacets.
    compensation: vec3f,
    // Roughness to the fourth power.
    a2: f32,
    n_v: f32,
    // What a non-metal reflects head on, and what the surface does at a grazing angle.
    glaze: vec4f,
#endif
#if COAT
    coat: Coat,
#endif
}

#if STANDARD
fn fifth_power(x: f32) -> f32 {
    return x * x * x * x * x;
}

// The GGX distribution times its masking term.
fn highlight(a2: f32, n_l: f32, n_v: f32, n_h: f32) -> f32 {
    let spread = n_h * n_h * (a2 - 1.0) + 1.0;
    let masking = n_l * sqrt(a2 + (1.0 - a2) * n_v * n_v) + n_v * sqrt(a2 + (1.0 - a2) * n_l * n_l);
    return 0.5 * RECIPROCAL_PI * a2 / (max(masking, 1e-6) * spread * spread);
}

// The scale and bias of the specular table.
fn lobe_albedo(roughness: f32, n_v: f32) -> vec2f {
    return textureSampleLevel(specular_table, bilinear, vec2(roughness, n_v), 0.0).rg;
}

// The share of even surroundings that is mirrored. `lobe` is from the specular table.
fn reflectance(f0: vec3f, f90: f32, lobe: vec2f) -> vec3f {
    let mean_fresnel = mix(min(f0, vec3(1.0)), vec3(1.0), 1.0 / 21.0);
    return (f0 * lobe.x + f90 * lobe.y) / (1.0 - (1.0 - lobe.x - lobe.y) * mean_fresnel);
}

// The ambient and hemisphere light that a surface mirrors. Roughness blurs the horizon.
fn ambient_mirrored(to_eye: vec3f, normal: vec3f, roughness: f32) -> vec3f {
    let a2 = roughness * roughness * roughness * roughness;
    let direction = mix(reflect(-to_eye, normal), normal, a2);
    let blur = 2.0 * roughness * roughness / (1.0 + roughness * roughness);
    return view.ambient + view.ambient_slope * unit(direction * vec3(blur, 1.0, blur)).y;
}
#endif

// The share of a light from this direction that goes to the eye.
fn reflected(s: Surface, to_light: vec3f) -> vec3f {
    let n_l = saturate(dot(s.normal, to_light));
#if STANDARD
    let halfway = unit(to_light + s.to_eye);
    let fresnel = fifth_power(1.0 - saturate(dot(s.to_eye, halfway)));
    let lobe = highlight(s.a2, n_l, s.n_v, saturate(dot(s.normal, halfway)));
    let specular = (s.f0 + (s.glaze.a - s.f0) * fresnel) * s.compensation * lobe;
#if PHYSICAL
    let entering = 1.0 - s.glaze.rgb;
#else
    let entering = 0.96;
#endif
    let base = n_l * (specular + s.diffuse * (entering - entering * fresnel));
#if COAT
    let coat = s.coat;
    let facing = saturate(dot(coat.normal, to_light));
    let a = coat.roughness * coat.roughness;
    let shine = highlight(a * a, facing, coat.n_v, saturate(dot(coat.normal, halfway)));
    return base * coat.under + facing * shine * mix(0.04, 1.0, fresnel) * coat.amount;
#else
    return base;
#endif
#else
    return n_l * s.diffuse;
#endif
}

#if SHADOWS
fn compare(uv: vec2f, layer: u32, depth: f32) -> f32 {
    return textureSampleCompareLevel(shadow_depths, shadow_sampler, uv, layer, depth);
}

fn lit_share(uv: vec2f, layer: u32, depth: f32) -> f32 {
#if SOFT_SHADOWS
    // A box four texels wide touches five, which three bilinear comparisons can weigh.
    let place = uv / view.shadow_texel;
    let part = fract(place);
    let weights = array(2.0 - part, vec2(1.0), 1.0 + part);
    let steps = array(1.0 / weights[0] - 1.5, vec2(0.5), 1.5 + part / weights[2]);
    var sum = 0.0;
    for (var y = 0; y < 3; y++) {
        for (var x = 0; x < 3; x++) {
            let at = (floor(place) + vec2(steps[x].x, steps[y].y)) * view.shadow_texel;
            sum += compare(at, layer, depth) * weights[x].x * weights[y].y;
        }
    }
    return sum / 16.0;
#else
    let d = vec2(0.5, -0.5) * view.shadow_texel;
    return 0.25 * (compare(uv + d.xx, layer, depth) + compare(uv + d.xy, layer, depth)
        + compare(uv + d.yx, layer, depth) + compare(uv + d.yy, layer, depth));
#endif
}
#endif

// The share of a light that its shadow maps let through.
fn unshadowed(s: Surface, maps: vec2u, strength: f32, to_light: vec3f) -> f32 {
#if SHADOWS
    let world = s.offset + view.eye;
    var found = vec3(0.0);
    var layer = maps.y;
    for (var i = maps.x; i < maps.y; i++) {
        let map = shadow_maps[i];
        let w = (map.view_projection * vec4(world, 1.0)).w;
        let nudge = s.smooth_normal * map.normal_offset + to_light * map.light_offset;
        let clip = map.view_projection * vec4(world + nudge * w, 1.0);
        if clip.w > 0.0 && all(abs(clip.xy) <= vec2(clip.w * (1.0 - 4.0 * view.shadow_texel))) {
            found = clip.xyz / clip.w;
            layer = i;
            break;
        }
    }
    if layer < maps.y {
        let uv = found.xy * vec2(0.5, -0.5) + 0.5;
        return lit_share(uv, layer, max(found.z, 0.0)) * strength + (1.0 - strength);
    }
#endif
    return 1.0;
}

fn directional_light(s: Surface, light: Light) -> vec3f {
    let to_light = -light.direction;
    let share = unshadowed(s, light.shadows, light.shadow_strength, to_light);
    return light.color * reflected(s, to_light) * share;
}

#if LOCAL_LIGHTS
fn local_light(s: Surface, light: Light) -> vec3f {
    let span = (light.position - view.eye) - s.offset;
    let distance = max(length(span), 1e-9);
    let to_light = span / distance;
    let edge = saturate((dot(-to_light, light.direction) - light.cone.x) * light.cone.y);
    let reach = select(0.0, distance / light.distance, light.distance > 0.0);
    let window = saturate(1.0 - reach * reach * reach * reach);
    let share = edge * edge * (3.0 - 2.0 * edge) * window * window;
    if share <= 0.0 {
        return vec3(0.0);
    }
    let falloff = share / max(pow(distance, light.decay), 0.01);
    var maps = light.shadows;
#if POINT_SHADOWS
    if maps.y - maps.x == 6u {
        // Only the map that looks most nearly at the surface is read.
        let size = abs(span);
        let axis = select(select(2u, 1u, size.z <= size.y), 0u, max(size.y, size.z) <= size.x);
        maps = maps.x + 2u * axis + u32(span[axis] > 0.0) + vec2(0u, 1u);
    }
#endif
    let lit = unshadowed(s, maps, light.shadow_strength, to_light);
    return light.color * reflected(s, to_light) * falloff * lit;
}

// Visits only the lights whose bit is set in the pixel's column, row and slice.
fn local_lights(s: Surface, pixel: vec2f) -> vec3f {
    let slice = sqrt(max(dot(s.offset, view.forward) * view.slice_scale, 0.0));
    let place = vec3((pixel - view.cells.xy) * view.cells.zw, slice);
    let cell = vec3u(clamp(place, vec3(0.0), vec3(f32(GRID_CELLS - 1u))));
    let masks = view.grid.x + (cell + vec3(0u, 1u, 2u) * GRID_CELLS) * view.grid.y;
    var sum = vec3(0.0);
    for (var word = 0u; word < view.grid.y; word++) {
        let at = masks + word;
        var bits = light_masks[at.x] & light_masks[at.y] & light_masks[at.z];
        while bits != 0u {
            let index = view.directional_count + word * 32u + firstTrailingBit(bits);
            sum += local_light(s, lights[index]);
            bits &= bits - 1u;
        }
    }
    return sum;
}
#endif

fn direct_light(s: Surface, pixel: vec2f) -> vec3f {
    var sum = vec3(0.0);
#if SUN
    sum += directional_light(s, view.sun);
#endif
#if MORE_SUNS
    for (var i = 1u; i < view.directional_count; i++) {
        sum += directional_light(s, lights[i]);
    }
#endif
#if LOCAL_LIGHTS
    sum += local_lights(s, pixel);
#endif
    return sum;
}
#endif
