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
    mappings: array<Mapping, 5>,
    // X is 1 if the base map has a premultiplied copy, and Y if that is the emissive map's too.
    premultiplied: vec4f,
}

@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var base_map: texture_2d<f32>;
@group(2) @binding(2) var base_sampler: sampler;
@group(2) @binding(3) var emissive_map: texture_2d<f32>;
@group(2) @binding(4) var emissive_sampler: sampler;
@group(2) @binding(5) var finish_map: texture_2d<f32>;
@group(2) @binding(6) var finish_sampler: sampler;
@group(2) @binding(7) var normal_map: texture_2d<f32>;
@group(2) @binding(8) var normal_sampler: sampler;
@group(2) @binding(9) var occlusion_map: texture_2d<f32>;
@group(2) @binding(10) var occlusion_sampler: sampler;
@group(2) @binding(11) var premultiplied_map: texture_2d<f32>;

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

#if LIT | SHOW_NORMALS
fn towards_eye(in: Fragment) -> vec3f {
    return unit(view.to_eye * vec3(in.pixel.xy, 1.0));
}

// `side` is -1 on a back face, and otherwise 1.
fn surface_normal(in: Fragment, side: f32) -> vec3f {
#if NORMALS
    return unit(in.normal) * side;
#else
    let normal = unit(cross(dpdx(in.offset), dpdy(in.offset)));
    return select(normal, -normal, dot(normal, towards_eye(in)) < 0.0);
#endif
}

fn mapped_normal(in: Fragment, normal: vec3f, side: f32) -> vec3f {
#if NORMAL_MAP
    let uv = coordinates(in, material.mappings[3]);
    let tilt = textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0;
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
    return unit((right * tilt.x + up * tilt.y) * (material.normal_scale * side) + normal * tilt.z);
#else
    return normal;
#endif
}
#endif

#if LIT
fn lit(in: Fragment, albedo: vec3f, side: f32) -> vec3f {
    var s: Surface;
#if POSITION
    s.offset = in.offset;
#endif
    s.to_eye = towards_eye(in);
    s.smooth_normal = surface_normal(in, side);
    s.normal = mapped_normal(in, s.smooth_normal, side);
    s.diffuse = albedo * RECIPROCAL_PI;

#if STANDARD
    var finish = vec2(material.roughness, material.metalness);
#if FINISH_MAP
    finish *= textureSample(finish_map, finish_sampler, coordinates(in, material.mappings[2])).gb;
#endif
    var roughness = max(finish.x, 0.045);
#if NORMALS
    // A highlight narrower than a pixel would sparkle, so curved surfaces count as rougher.
    let seen = view.rotation * s.smooth_normal;
    let bend = max(abs(dpdx(seen)), abs(dpdy(seen)));
    roughness = min(roughness + max(bend.x, max(bend.y, bend.z)), 1.0);
#endif
    s.a2 = roughness * roughness * roughness * roughness;
    s.n_v = saturate(dot(s.normal, s.to_eye));
    s.f0 = mix(vec3(0.04), albedo, finish.y);
    s.diffuse *= 1.0 - finish.y;
    let lobe = textureSampleLevel(specular_table, specular_sampler, vec2(roughness, s.n_v), 0.0).rg;
    s.compensation = 1.0 + s.f0 * (1.0 / (lobe.x + lobe.y) - 1.0);
#endif

    var color = material.emissive;
#if EMISSIVE_MAP
    let glow_uv = coordinates(in, material.mappings[1]);
    var glow = textureSample(emissive_map, emissive_sampler, glow_uv);
#if HIDES_CLEAR
    if material.premultiplied.y > 0.0 {
        glow = visible_part(glow, textureSample(premultiplied_map, emissive_sampler, glow_uv));
    }
#endif
    color *= glow.rgb;
#endif
#if AMBIENT
    var indirect = (view.ambient + view.ambient_slope * s.normal.y) * s.diffuse;
#if STANDARD
    let coat = reflectance(vec3(0.04), lobe);
    let mirrored = mix(coat, reflectance(albedo, lobe), finish.y) * RECIPROCAL_PI;
    indirect = indirect * (1.0 - coat) + mirrored * surroundings(s, roughness);
#endif
#if OCCLUSION_MAP
    let open = textureSample(
        occlusion_map, occlusion_sampler, coordinates(in, material.mappings[4])).r;
    indirect *= mix(1.0, open, material.occlusion_strength);
#endif
    color += indirect;
#endif
    return color + direct_light(s, in.pixel.xy);
}
#endif

#if DEPTH
@fragment
fn fragment(in: Fragment) {
#if ALPHA_TEST
    if pattern(in).a < material.alpha_cutoff {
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

#if SHOW_NORMALS
    var color = mapped_normal(in, surface_normal(in, side), side) * 0.5 + 0.5;
#elif WHITE
    var color = vec3(1.0);
#else
    var color = base.rgb * in.tint.rgb;
#if LIT
    color = lit(in, color, side);
#endif
#if EXPOSED
    // The cap keeps the curves' squares finite.
    color = tone_map(min(color * view.exposure, vec3(1e9)));
#endif
    color = to_srgb(color);
#if LINEAR_FOG | EXPONENTIAL_FOG
    color = fogged(color, in.offset);
#endif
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
    return vec4(color, 1.0) * saturate(in.tint.a * coverage);
#else
    return vec4(color, 1.0);
#endif
}
#endif
