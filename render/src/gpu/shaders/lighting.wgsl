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
@group(1) @binding(6) var specular_sampler: sampler;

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
#endif
}

// The share of a light from this direction that goes to the eye.
fn reflected(s: Surface, to_light: vec3f) -> vec3f {
    let n_l = saturate(dot(s.normal, to_light));
#if STANDARD
    let halfway = unit(to_light + s.to_eye);
    let n_h = saturate(dot(s.normal, halfway));
    let grazing = 1.0 - saturate(dot(s.to_eye, halfway));
    let fresnel = grazing * grazing * grazing * grazing * grazing;
    let spread = n_h * n_h * (s.a2 - 1.0) + 1.0;
    let masking = n_l * sqrt(s.a2 + (1.0 - s.a2) * s.n_v * s.n_v)
        + s.n_v * sqrt(s.a2 + (1.0 - s.a2) * n_l * n_l);
    let lobe = 0.5 * RECIPROCAL_PI * s.a2 / (max(masking, 1e-6) * spread * spread);
    let specular = (s.f0 + (1.0 - s.f0) * fresnel) * s.compensation * lobe;
    return n_l * (specular + s.diffuse * (0.96 - 0.96 * fresnel));
#else
    return n_l * s.diffuse;
#endif
}

#if STANDARD
// The share of even surroundings that is mirrored. `lobe` is from the specular table.
fn reflectance(f0: vec3f, lobe: vec2f) -> vec3f {
    let mean_fresnel = mix(min(f0, vec3(1.0)), vec3(1.0), 1.0 / 21.0);
    return (f0 * lobe.x + lobe.y) / (1.0 - (1.0 - lobe.x - lobe.y) * mean_fresnel);
}

// The ambient and hemisphere light that a surface mirrors. Roughness blurs the horizon.
fn surroundings(s: Surface, roughness: f32) -> vec3f {
    let direction = mix(reflect(-s.to_eye, s.normal), s.normal, s.a2);
    let blur = 2.0 * roughness * roughness / (1.0 + roughness * roughness);
    return view.ambient + view.ambient_slope * unit(direction * vec3(blur, 1.0, blur)).y;
}
#endif

// The share of a light that its shadow maps let through.
fn unshadowed(s: Surface, maps: vec2u, to_light: vec3f) -> f32 {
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
        let depth = max(found.z, 0.0);
        let d = vec2(0.5, -0.5) * view.shadow_texel;
        return 0.25 * (
            textureSampleCompareLevel(shadow_depths, shadow_sampler, uv + d.xx, layer, depth)
            + textureSampleCompareLevel(shadow_depths, shadow_sampler, uv + d.xy, layer, depth)
            + textureSampleCompareLevel(shadow_depths, shadow_sampler, uv + d.yx, layer, depth)
            + textureSampleCompareLevel(shadow_depths, shadow_sampler, uv + d.yy, layer, depth));
    }
#endif
    return 1.0;
}

fn directional_light(s: Surface, light: Light) -> vec3f {
    let to_light = -light.direction;
    return light.color * reflected(s, to_light) * unshadowed(s, light.shadows, to_light);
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
    return light.color * reflected(s, to_light) * falloff * unshadowed(s, light.shadows, to_light);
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
