// How a lit surface answers light. docs/rendering.md gives the formulas.

#if LIT
const RECIPROCAL_PI = 0.3183098862;

@group(2) @binding(5) var specular_table: texture_2d<f32>;
@group(2) @binding(6) var bilinear: sampler;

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
    // Read from the view once, since a software driver would read them again for each light.
    eye: vec3f,
    shadow_texel: f32,
    // See `LightGrid::slice`.
    squared_slice: f32,
    // Its place in the first directional light's first map, and what a metre of normal offset adds.
    sun_place: vec3f,
    sun_nudge: vec3f,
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
#endif
