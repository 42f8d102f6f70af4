// Sums the lights that reach a surface.

#if LIT
const GRID_CELLS = 32u;

// The directional lights, and then the others.
#if MANY_LIGHTS
@group(2) @binding(0) var<storage> lights: array<Light>;
#else
@group(2) @binding(10) var<uniform> lights: array<Light, 256>;
#endif
@group(2) @binding(1) var<storage> light_masks: array<u32>;

#if LOCAL_LIGHTS
// The direction of a lamp that is `span` away, and how much of it is left at that distance.
fn arriving_from(light: Light, span: vec3f) -> vec4f {
    let squared = max(dot(span, span), 1e-18);
    let reach = min(squared * light.per_square_metre, 1.0);
    let window = 1.0 - reach * reach;
    let falloff = min(exp2(-0.5 * light.decay * log2(squared)), 100.0);
    return vec4(span * inverseSqrt(squared), window * window * falloff);
}

fn plain_lamp(s: Surface, light: Light) -> vec3f {
    let arrives = arriving_from(light, (light.position - s.eye) - s.offset);
    if !is_lit_by(s, arrives) {
        return vec3(0.0);
    }
    return light.color * reflected(s, arrives.xyz) * arrives.w;
}

#if ANY_LAMPS
fn any_lamp(s: Surface, light: Light) -> vec3f {
    let span = (light.position - s.eye) - s.offset;
    var arrives = arriving_from(light, span);
    let edge = saturate((dot(-arrives.xyz, light.direction) - light.cone.x) * light.cone.y);
    arrives.w *= edge * edge * (3.0 - 2.0 * edge);
    if !is_lit_by(s, arrives) {
        return vec3(0.0);
    }
    return light.color * reflected(s, arrives.xyz) * (arrives.w * lit_by_lamp(s, light, span, arrives.xyz));
}
#endif

// Visits only the lights whose bit is set in the pixel's column, row and slice.
fn local_lights(s: Surface, pixel: vec2f) -> vec3f {
    let slice = sqrt(max(s.squared_slice, 0.0));
    let place = vec3((pixel - view.cells.xy) * view.cells.zw, slice);
    let cell = vec3u(clamp(place, vec3(0.0), vec3(f32(GRID_CELLS - 1u))));
    let masks = view.grid.x + (cell + vec3(0u, 1u, 2u) * GRID_CELLS) * view.grid.y;
    var sum = vec3(0.0);
    // Each loop tests at its end, since a software driver runs a whole round to find that it is over.
    // Keeping `view.grid.y` in a variable outside them makes lavapipe a fifth slower.
    var word = 0u;
    loop {
        let at = masks + word;
        let first = view.directional_count + word * 32u;
        let near = select(0u, light_masks[at.x] & light_masks[at.y] & light_masks[at.z], view.grid.y > 0u);
#if ANY_LAMPS
        let plain = view.plain_lamps[(word / 4u) % 2u][word % 4u];
        var bits = vec2(near & plain, near & ~plain);
#else
        var bits = vec2(near, 0u);
#endif
        if bits.x != 0u {
            loop {
                sum += plain_lamp(s, lights[first + firstTrailingBit(bits.x)]);
                continuing {
                    bits.x &= bits.x - 1u;
                    break if bits.x == 0u;
                }
            }
        }
#if ANY_LAMPS
        if bits.y != 0u {
            loop {
                sum += any_lamp(s, lights[first + firstTrailingBit(bits.y)]);
                continuing {
                    bits.y &= bits.y - 1u;
                    break if bits.y == 0u;
                }
            }
        }
#endif
        continuing {
            word++;
            break if word >= view.grid.y;
        }
    }
    return sum;
}
#endif

// Whether any light from a direction, with a strength, falls on the surface's front.
fn is_lit_by(s: Surface, arrives: vec4f) -> bool {
#if COAT
    return arrives.w > 0.0;
#else
    return min(dot(s.normal, arrives.xyz), arrives.w) > 0.0;
#endif
}

fn direct_light(s: Surface, pixel: vec2f) -> vec3f {
    var sum = vec3(0.0);
#if SUN
    if is_lit_by(s, vec4(-view.sun.direction, 1.0)) {
        sum = view.sun.color * reflected(s, -view.sun.direction) * sunlit(s);
    }
#endif
#if MORE_SUNS
    for (var i = 1u; i < view.directional_count; i++) {
        let light = lights[i];
        sum += light.color * reflected(s, -light.direction) * lit_by_sun(s, light);
    }
#endif
#if LOCAL_LIGHTS
    sum += local_lights(s, pixel);
#endif
    return sum;
}
#endif
