// Rolling water that is clear in the shallows, foams at the shore and mirrors the sky at a slant.
// Put it on a level grid of about two vertices to the metre, with a low roughness.

var<uniform> wave_height = 0.07;
var<uniform> shallow = vec3f(0.05, 0.62, 0.55);
var<uniform> deep = vec3f(0.0, 0.13, 0.32);
var<uniform> sky = vec3f(0.55, 0.75, 0.95);
// Red is the depth, from 0 at the shore to 1 in the open. Without it the water is deep everywhere.
var depths: texture_2d<f32>;

// A wave's height, and its slopes along X and Z.
fn wave(place: vec2f, time: f32, heading: vec2f, share: f32) -> vec3f {
    let phase = dot(place, heading) - time * sqrt(length(heading)) * 1.4;
    return vec3(sin(phase), heading * cos(phase)) * share;
}

fn swell(place: vec2f, time: f32) -> vec3f {
    let long = wave(place, time, vec2(0.9, 0.5), 0.55);
    let short = wave(place, time, vec2(-0.7, 1.5), 0.3) + wave(place, time, vec2(2.1, -0.6), 0.15);
    return (long + short) * wave_height;
}

fn reach() -> f32 {
    return abs(wave_height);
}

fn vertex(in: Vertex) -> Vertex {
    var out = in;
    let here = swell(in.position.xz, in.time);
    out.position.y += here.x;
    out.normal = vec3(-here.y, 1.0, -here.z);
    return out;
}

fn surface(in: Surface) -> Surface {
    var out = in;
    let place = in.position.xz;
    let ripples = vec2(
        noise2(place * vec2(2.2, 3.1) + in.time * vec2(0.5, 0.3)),
        noise2(place.yx * vec2(3.7, 2.3) + in.time * vec2(-0.4, 0.6) + ripple_shift(place)),
    ) - 0.5;
    // Far ripples would only flicker.
    let near = 1.0 / (1.0 + distance(in.eye, in.position) * 0.05);
    out.normal = normalize(in.normal + vec3(ripples.x, 0.0, ripples.y) * (0.45 * near));

    let depth = sample(depths, in.uv).r;
    let shore = depth + (ripples.x + ripples.y) * 0.035;
    let lines = smoothstep(0.78, 0.92, sin(shore * 48.0 + in.time * 1.8));
    let foam = max(1.0 - smoothstep(0.05, 0.07, shore), lines * (1.0 - smoothstep(0.16, 0.36, shore)));
    let glints = smoothstep(0.06, 0.0, abs(ripples.x - ripples.y)) * (1.0 - depth) * 0.16;

    let mirrored = (0.02 + 0.9 * pow(1.0 - saturate(dot(out.normal, in.view)), 5.0)) * (1.0 - foam);
    let body = mix(shallow, deep, smoothstep(0.1, 1.0, depth)) + glints;
    out.color = mix(body, vec3(1.0), foam) * (1.0 - mirrored);
    out.emissive = sky * mirrored;
    out.roughness = mix(in.roughness, 1.0, foam);
    out.alpha *= mix(mix(0.5, 1.0, smoothstep(0.0, 0.75, depth)), 1.0, foam);
    return out;
}

// Keeps the two layers of noise from sharing a grid.
fn ripple_shift(place: vec2f) -> vec2f {
    return vec2(place.x, -place.y) * 1.3;
}
