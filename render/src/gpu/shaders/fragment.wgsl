// Reads a material and colours a pixel.

// Two rows that turn (u, v, 1) into the coordinates to read. `u.w` is 1 for the second set.
struct Mapping {
    u: vec4f,
    v: vec4f,
}

struct Material {
    emissive: vec3f,
    alpha_cutoff: f32,
    metalness: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    mappings: array<Mapping, 12>,
    // X is 1 if the base map has a premultiplied copy, and Y if that is the emissive map's too.
    premultiplied: vec2f,
    shadow_opacity: f32,
    ior: f32,
    head_on: vec3f,
    specular: f32,
    absorption: vec3f,
    transmission: f32,
    thickness: f32,
    clearcoat: f32,
    clearcoat_roughness: f32,
    clearcoat_normal_scale: f32,
    softness: f32,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var base_map: texture_2d<f32>;
@group(1) @binding(2) var base_sampler: sampler;
@group(1) @binding(3) var emissive_map: texture_2d<f32>;
@group(1) @binding(4) var emissive_sampler: sampler;
@group(1) @binding(5) var finish_map: texture_2d<f32>;
@group(1) @binding(6) var finish_sampler: sampler;
@group(1) @binding(7) var normal_map: texture_2d<f32>;
@group(1) @binding(8) var normal_sampler: sampler;
@group(1) @binding(9) var occlusion_map: texture_2d<f32>;
@group(1) @binding(10) var occlusion_sampler: sampler;
@group(1) @binding(11) var premultiplied_map: texture_2d<f32>;

fn coordinates(in: Fragment, mapping: Mapping) -> vec2f {
    var uv = vec2(0.0);
#if UV0
    uv = select(in.uv0, uv, mapping.u.w > 0.0);
#endif
#if UV1
    uv = select(uv, in.uv1, mapping.u.w > 0.0);
#endif
    return vec2(dot(mapping.u.xyz, vec3(uv, 1.0)), dot(mapping.v.xyz, vec3(uv, 1.0)));
}

#if HIDES_CLEAR
// A filtered texel without the colours that its clear parts lent it.
fn visible_part(texel: vec4f, premultiplied: vec4f) -> vec4f {
    let fringed = texel.a < 1.0 && premultiplied.a > 0.0;
    return vec4(select(texel.rgb, saturate(premultiplied.rgb / premultiplied.a), fringed), texel.a);
}
#endif

// The base map times the vertex colour.
fn pattern(in: Fragment) -> vec4f {
    var color = vec4(1.0);
#if BASE_MAP
    let uv = coordinates(in, material.mappings[0]);
    color = textureSample(base_map, base_sampler, uv);
#if HIDES_CLEAR
    if material.premultiplied.x > 0.0 {
        color = visible_part(color, textureSample(premultiplied_map, base_sampler, uv));
    }
#endif
#endif
#if COLORS
    color *= in.color;
#endif
    return color;
}

#if LIT | SHOW_NORMALS | USER_MASK | USER_SURFACE
fn towards_eye(in: Fragment) -> vec3f {
#if LOCAL_LIGHTS
    return unit(in.to_eye.xyz);
#else
    return unit(view.to_eye * vec3(in.pixel.xy, 1.0));
#endif
}

// `side` is -1 on a back face, and otherwise 1.
fn surface_normal(in: Fragment, side: f32) -> vec3f {
#if NORMALS
    return unit(in.normal) * side;
#else
    let normal = unit(cross(dpdx(in.offset), dpdy(in.offset)));
    return select(normal, -normal, dot(normal, towards_eye(in)) <= 0.0);
#endif
}

#if NORMAL_MAP | COAT_NORMAL_MAP
// The normal that a map's texel at `uv` gives, with its tilt multiplied by `scale`.
fn bent_normal(in: Fragment, normal: vec3f, side: f32, uv: vec2f, texel: vec3f, scale: f32) -> vec3f {
    let tilt = texel * 2.0 - 1.0;
#if TANGENTS
    let right = unit(in.tangent.xyz);
    let up = unit(cross(normal * side, right)) * sign(in.tangent.w);
#else
    let across = dpdx(uv);
    let down = dpdy(uv);
    let winding = sign(across.x * down.y - across.y * down.x);
    let along_u = (dpdx(in.offset) * down.y - dpdy(in.offset) * across.y) * winding;
    let along_v = (dpdy(in.offset) * across.x - dpdx(in.offset) * down.x) * winding;
    let right = unit(along_u - normal * dot(normal, along_u));
    let up = unit(normal * dot(normal, along_v) - along_v);
#endif
    return unit((right * tilt.x + up * tilt.y) * (scale * side) + normal * tilt.z);
}
#endif

fn mapped_normal(in: Fragment, normal: vec3f, side: f32) -> vec3f {
#if NORMAL_MAP
    let uv = coordinates(in, material.mappings[3]);
    let texel = textureSample(normal_map, normal_sampler, uv).xyz;
    return bent_normal(in, normal, side, uv, texel, material.normal_scale);
#else
    return normal;
#endif
}
#endif

#if LIT
// What a material is like at one pixel, once its maps have been read.
struct Finish {
    albedo: vec3f,
    emissive: vec3f,
    // Before and after the normal map.
    smooth_normal: vec3f,
    normal: vec3f,
    metalness: f32,
    roughness: f32,
    occlusion: f32,
}

fn read_finish(in: Fragment, albedo: vec3f, side: f32) -> Finish {
    let smooth_normal = surface_normal(in, side);
    let normal = mapped_normal(in, smooth_normal, side);
    var m = Finish(
        albedo, material.emissive, smooth_normal, normal, material.metalness, material.roughness, 1.0);
#if FINISH_MAP
    let finish = textureSample(finish_map, finish_sampler, coordinates(in, material.mappings[2]));
    m.roughness *= finish.g;
    m.metalness *= finish.b;
#endif
#if EMISSIVE_MAP
    let glow_uv = coordinates(in, material.mappings[1]);
    var glow = textureSample(emissive_map, emissive_sampler, glow_uv);
#if HIDES_CLEAR
    if material.premultiplied.y > 0.0 {
        glow = visible_part(glow, textureSample(premultiplied_map, emissive_sampler, glow_uv));
    }
#endif
    m.emissive *= glow.rgb;
#endif
#if OCCLUSION_MAP
    let open = textureSample(
        occlusion_map, occlusion_sampler, coordinates(in, material.mappings[4])).r;
    m.occlusion = mix(1.0, open, material.occlusion_strength);
#endif
    return m;
}

// The linear light that goes from a pixel to the eye.
fn lit(in: Fragment, m: Finish, side: f32) -> vec3f {
    var s: Surface;
#if POSITION
    s.offset = in.offset;
#endif
    s.to_eye = towards_eye(in);
    s.smooth_normal = m.smooth_normal;
    s.normal = m.normal;
    s.diffuse = m.albedo * RECIPROCAL_PI;
    s.eye = view.eye;
#if NORMALS
    let to_smooth = inverseSqrt(max(dot(in.normal, in.normal), 1e-36)) * side;
#endif
#if LOCAL_LIGHTS
    s.squared_slice = in.to_eye.w;
#endif
#if SHADOWS
    s.shadow_texel = view.shadow_texel;
    s.sun_place = in.sun_place;
#if NORMALS
    s.sun_nudge = in.sun_normal * to_smooth;
#else
    s.sun_nudge = vec4(s.smooth_normal, 0.0) * view.to_sun_map;
#endif
    s.sun_nudge.z += view.towards_sun;
#endif
    var color = m.emissive;

#if STANDARD
    var roughness = max(m.roughness, 0.045);
    var curvature = 0.0;
#if NORMALS
    // A highlight narrower than a pixel would sparkle, so curved surfaces count as rougher.
#if LOCAL_LIGHTS
    let seen = in.normal_in_view * to_smooth;
#else
    let seen = view.rotation * s.smooth_normal;
#endif
    let bend = max(abs(dpdx(seen)), abs(dpdy(seen)));
    curvature = max(bend.x, max(bend.y, bend.z));
    roughness = min(roughness + curvature, 1.0);
#endif
    s.a2 = roughness * roughness * roughness * roughness;
    s.n_v = saturate(dot(s.normal, s.to_eye));
    s.glaze = vec4(vec3(0.04), 1.0);
#if PHYSICAL
    s.glaze = read_glaze(in);
    s.glaze.a = mix(s.glaze.a, 1.0, m.metalness);
#endif
    s.f0 = mix(s.glaze.rgb, m.albedo, m.metalness);
    s.diffuse *= 1.0 - m.metalness;
    let lobe = lobe_albedo(roughness, s.n_v);
    s.compensation = 1.0 + s.f0 * (1.0 / (lobe.x + lobe.y) - 1.0);
    let sheen = reflectance(s.glaze.rgb, s.glaze.a, lobe);
    let mirrored = mix(sheen, reflectance(m.albedo, s.glaze.a, lobe), m.metalness);
#endif
#if GLASS
    let passes = read_transmission(in);
    let entering = m.albedo * (1.0 - m.metalness) * (1.0 - s.f0 * lobe.x - s.glaze.a * lobe.y);
    color += passing(in, s, roughness) * entering * passes;
    s.diffuse *= 1.0 - passes;
#endif

    var indirect = vec3(0.0);
#if AMBIENT
    indirect = (view.ambient + view.ambient_slope * s.normal.y) * s.diffuse;
#if STANDARD
    indirect = indirect * (1.0 - sheen)
        + mirrored * RECIPROCAL_PI * ambient_mirrored(s.to_eye, s.normal, roughness);
#endif
    indirect *= m.occlusion;
#endif
#if SURROUNDINGS
    let around = arriving(s, s.normal, 1.0) * s.diffuse / RECIPROCAL_PI;
#if STANDARD
    indirect += around * (1.0 - sheen) * with_bounces(m.occlusion, m.albedo * (1.0 - m.metalness))
        + mirrored * mirrored_light(s, s.normal, roughness, m.occlusion, s.f0);
#else
    indirect += around * m.occlusion;
#endif
#endif
#if COAT
    s.coat = read_coat(in, s, side, curvature);
    color *= s.coat.under;
    indirect = indirect * s.coat.under + coat_reflection(s, m.occlusion);
#endif

#if OCCLUDED
    let open = openness(in.pixel.xy, in.offset);
    return color + indirect * open + direct_light(s, in.pixel.xy) * mix(1.0, open, view.occlusion.z);
#else
    return color + indirect + direct_light(s, in.pixel.xy);
#endif
}
#endif

#if SOFT
@group(3) @binding(0) var solid_depth: texture_depth_2d;

// How much of a fragment is left, by its distance from what is opaque at its pixel.
fn softened(pixel: vec4f) -> f32 {
    let solid = textureLoad(solid_depth, vec2i(pixel.xy), 0);
    let steps = (solid - pixel.z) * view.depth_scales;
    let gap = 1.0 / max(pixel.w + steps.x, 1e-9) - 1.0 / pixel.w - steps.y;
    return select(1.0, saturate(abs(gap) / material.softness), solid > 0.0);
}
#endif

#if DEPTH
@fragment
fn fragment(
    in: Fragment,
#if BACK_FACES
    @builtin(front_facing) front: bool,
#endif
) {
#if USER_MASK
    var side = 1.0;
#if BACK_FACES
    side = select(-1.0, 1.0, front);
#endif
    if user_mask(user_inputs(in, side, pattern(in))).kept == 0.0 {
        discard;
    }
#endif
#if ALPHA_TEST
    if pattern(in).a < material.alpha_cutoff {
        discard;
    }
#endif
#if DITHERED
    if in.tint.a * material.shadow_opacity <= (dither(vec2u(in.pixel.xy)) + 0.5) / 16.0 {
        discard;
    }
#endif
}
#else
@fragment
fn fragment(
    in: Fragment,
#if BACK_FACES
    @builtin(front_facing) front: bool,
#endif
) -> @location(0) vec4f {
#if BACK_FACES
    let side = select(-1.0, 1.0, front);
#else
    let side = 1.0;
#endif
    let base = pattern(in);
#if USER_MASK | USER_SURFACE
    let given = user_inputs(in, side, base);
#endif
    // In a linear view, the share of the pixel that is to be tone mapped.
    var toned = 1.0;

#if SHOW_NORMALS
    var color = mapped_normal(in, surface_normal(in, side), side) * 0.5 + 0.5;
#elif WHITE
    var color = vec3(1.0);
#else
    var color = base.rgb * in.tint.rgb;
#if USER_SURFACE
    let painted = user_color(in, side, given);
    color = painted.rgb;
#elif LIT
    color = lit(in, read_finish(in, color, side), side);
#endif
#if LINEAR
#if EXPOSED
    color *= view.exposure;
#else
    toned = 0.0;
#endif
    color = clamp(color, vec3(0.0), vec3(BRIGHTEST));
#else
#if EXPOSED
    // The cap keeps the curves' squares finite.
    color = tone_map(min(color * view.exposure, vec3(1e9)));
#endif
    color = to_srgb(color);
#endif
#if LINEAR_FOG | EXPONENTIAL_FOG
    let hazy = fogged(vec4(color, toned), in.offset);
    color = hazy.rgb;
    toned = hazy.a;
#endif
#endif

#if USER_MASK
    if user_mask(given).kept == 0.0 {
        discard;
    }
#endif
#if ALPHA_TEST
    if base.a < material.alpha_cutoff {
        discard;
    }
    let coverage = 1.0;
#else
    let coverage = base.a;
#endif
#if BLENDED
#if USER_SURFACE
    var alpha = saturate(painted.a);
#else
    var alpha = saturate(in.tint.a * coverage);
#endif
#if SOFT
    alpha *= softened(in.pixel);
#endif
    return vec4(color, 1.0) * alpha;
#elif LINEAR
    return vec4(color, toned);
#else
    return vec4(color, 1.0);
#endif
}
#endif
