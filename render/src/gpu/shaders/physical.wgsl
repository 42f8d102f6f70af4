// The physical part of a material: its specular colour, its varnish, and light that passes through.
// Only the maps that it has are bound, one after another.

#if SPECULAR_MAP
@group(1) @binding(NEXT) var specular_map: texture_2d<f32>;
@group(1) @binding(NEXT) var specular_sampler: sampler;
#endif
#if SPECULAR_COLOR_MAP
@group(1) @binding(NEXT) var specular_color_map: texture_2d<f32>;
@group(1) @binding(NEXT) var specular_color_sampler: sampler;
#endif
#if COAT_MAP
@group(1) @binding(NEXT) var coat_map: texture_2d<f32>;
@group(1) @binding(NEXT) var coat_sampler: sampler;
#endif
#if COAT_ROUGHNESS_MAP
@group(1) @binding(NEXT) var coat_roughness_map: texture_2d<f32>;
@group(1) @binding(NEXT) var coat_roughness_sampler: sampler;
#endif
#if COAT_NORMAL_MAP
@group(1) @binding(NEXT) var coat_normal_map: texture_2d<f32>;
@group(1) @binding(NEXT) var coat_normal_sampler: sampler;
#endif
#if TRANSMISSION_MAP
@group(1) @binding(NEXT) var transmission_map: texture_2d<f32>;
@group(1) @binding(NEXT) var transmission_sampler: sampler;
#endif
#if THICKNESS_MAP
@group(1) @binding(NEXT) var thickness_map: texture_2d<f32>;
@group(1) @binding(NEXT) var thickness_sampler: sampler;
#endif

#if PHYSICAL
// What a non-metal reflects head on, and at a grazing angle.
fn read_glaze(in: Fragment) -> vec4f {
    var share = material.specular;
    var tint = material.head_on;
#if SPECULAR_MAP
    share *= textureSample(specular_map, specular_sampler, coordinates(in, material.mappings[5])).a;
#endif
#if SPECULAR_COLOR_MAP
    let uv = coordinates(in, material.mappings[6]);
    tint *= textureSample(specular_color_map, specular_color_sampler, uv).rgb;
#endif
    return vec4(min(tint, vec3(1.0)), 1.0) * share;
}
#endif

#if COAT
fn read_coat(in: Fragment, s: Surface, side: f32, curvature: f32) -> Coat {
    var coat = Coat(s.smooth_normal, material.clearcoat, material.clearcoat_roughness, 0.0, 0.0);
#if COAT_MAP
    coat.amount *= textureSample(coat_map, coat_sampler, coordinates(in, material.mappings[7])).r;
#endif
#if COAT_ROUGHNESS_MAP
    let uv = coordinates(in, material.mappings[8]);
    coat.roughness *= textureSample(coat_roughness_map, coat_roughness_sampler, uv).g;
#endif
#if COAT_NORMAL_MAP
    let bump_uv = coordinates(in, material.mappings[9]);
    let texel = textureSample(coat_normal_map, coat_normal_sampler, bump_uv).xyz;
    coat.normal = bent_normal(in, s.smooth_normal, side, bump_uv, texel, material.clearcoat_normal_scale);
#endif
    coat.roughness = min(max(coat.roughness, 0.045) + curvature, 1.0);
    coat.n_v = saturate(dot(coat.normal, s.to_eye));
    coat.under = 1.0 - coat.amount * mix(0.04, 1.0, fifth_power(1.0 - coat.n_v));
    return coat;
}

// The ambient light and the surroundings that the varnish mirrors.
fn coat_reflection(s: Surface, open: f32) -> vec3f {
    let coat = s.coat;
    var light = ambient_mirrored(s.to_eye, coat.normal, coat.roughness) * open * RECIPROCAL_PI;
#if SURROUNDINGS
    light += mirrored_light(s, coat.normal, coat.roughness, open, vec3(0.04));
#endif
    let lobe = lobe_albedo(coat.roughness, coat.n_v);
    return light * (0.04 * lobe.x + lobe.y) * coat.amount;
}
#endif

#if GLASS
fn read_transmission(in: Fragment) -> f32 {
    var share = material.transmission;
#if TRANSMISSION_MAP
    let uv = coordinates(in, material.mappings[10]);
    share *= textureSample(transmission_map, transmission_sampler, uv).r;
#endif
    return share;
}

fn behind(pixel: vec2f, level: u32) -> vec3f {
    // Some drivers give neighbouring pixels the size of one level, when each asks for its own.
    let size = vec2f(max(textureDimensions(screen) >> vec2(level), vec2(1u)) << vec2(level));
    return textureSampleLevel(screen, bilinear, pixel / size, f32(level)).rgb;
}

// The light that comes through from what is behind.
fn passing(in: Fragment, s: Surface, roughness: f32) -> vec3f {
    var length = material.thickness;
#if THICKNESS_MAP
    length *= textureSample(thickness_map, thickness_sampler, coordinates(in, material.mappings[11])).g;
#endif
#if SCALED_GLASS
    length *= in.scale;
#endif
    let ratio = 1.0 / material.ior;
    let inward = sqrt(max(1.0 - ratio * ratio * (1.0 - s.n_v * s.n_v), 0.0));
    let ray = s.normal * (ratio * s.n_v - inward) - s.to_eye * ratio;
    let clip = view.view_projection * vec4(view.eye + s.offset + ray * length, 1.0);
    let place = saturate(clip.xy / max(clip.w, 1e-6) * vec2(0.5, -0.5) + 0.5);
    let pixel = view.cells.xy + place * view.size;

    let last = textureNumLevels(screen) - 1u;
    let stops = view.blur_stops * min(2.0 * material.ior - 2.0, 1.0);
    let level = clamp((roughness - 0.045) * stops, 0.0, f32(last));
    var light = mix(behind(pixel, u32(level)), behind(pixel, min(u32(level) + 1u, last)), fract(level));
#if EXPOSED
    light /= max(view.exposure, 1e-6);
#endif
    return light * exp2(material.absorption * length);
}
#endif
