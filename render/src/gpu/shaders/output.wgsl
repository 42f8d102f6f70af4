// From linear light to the bytes of the picture.

fn tone_map(color: vec3f) -> vec3f {
#if REINHARD
    return color / (1.0 + color);
#elif ACES
    let into = mat3x3f(
        0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    let back = mat3x3f(
        1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
    let v = (color / 0.6) * into;
    let fit = (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081);
    return fit * back;
#elif NEUTRAL
    let least = min(min(color.r, color.g), min(color.b, 0.08));
    let lowered = color - (least - 6.25 * least * least);
    let peak = max(max(lowered.r, lowered.g), max(lowered.b, 0.76));
    let rolled = 1.0 - 0.24 * 0.24 / (peak - 0.52);
    return mix(vec3(rolled), lowered * rolled / peak, 1.0 / (0.15 * (peak - rolled) + 1.0));
#elif AGX
    let into = mat3x3f(
        0.544812, 0.373797, 0.081381, 0.140419, 0.754108, 0.105397, 0.088817, 0.17886, 0.732315);
    let back = mat3x3f(
        1.127101, -0.110607, -0.016494, -0.14133, 1.157824, -0.016494, -0.14133, -0.110607, 1.251936);
    let primaries = mat3x3f(1.6605, -0.5876, -0.0728, -0.1246, 1.1329, -0.0083, -0.0182, -0.1006, 1.1187);
    let x = saturate((log2(max(color * into, vec3(1e-10))) + 12.47393) / 16.5);
    let curved = ((((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x) - 0.00232;
    return pow(max(curved * back, vec3(1e-10)), vec3(2.2)) * primaries;
#else
    return color;
#endif
}

fn to_srgb(color: vec3f) -> vec3f {
    let c = saturate(color);
    return select(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, c * 12.92, c <= vec3(0.0031308));
}

#if LINEAR_FOG | EXPONENTIAL_FOG
// The last channel goes to 1.
fn fogged(color: vec4f, offset: vec3f) -> vec4f {
    let t = dot(offset, view.forward) * view.fog.x + view.fog.y;
#if ADDED
    // Added light fades to nothing.
    let haze = vec4(0.0, 0.0, 0.0, 1.0);
#else
    let haze = vec4(view.fog_color, 1.0);
#endif
#if LINEAR_FOG
    return mix(color, haze, smoothstep(0.0, 1.0, t));
#else
    return mix(haze, color, exp(-t * t));
#endif
}
#endif
