// Ambient occlusion, as backend/occlusion.rs describes it. It follows effects.wgsl, and the
// constants are written before it.

fn size() -> vec2i {
    return vec2i(textureDimensions(source));
}

fn nearest(at: vec2i) -> vec4f {
    return textureLoad(source, clamp(at, vec2(0), size() - 1), 0);
}

fn clip_w(distance: f32) -> f32 {
    return settings.depth.w - distance * settings.depth.z;
}

// What a pixel of the depth shows, with X to the right, Y down and Z away from the camera.
fn point(at: vec2i) -> vec3f {
    let depth = nearest(at).r;
    let lens = settings.depth;
    let found = min((lens.y - depth * lens.w) / max(lens.x - depth * lens.z, 1e-12), NOTHING);
    let distance = select(NOTHING, found, depth > 0.0);
    return vec3((vec2f(at) + 0.5 - vec2f(size()) / 2.0) * settings.pixel * clip_w(distance), distance);
}

// The way to the next pixel on whichever side is more surely of the same surface.
fn slope(here: vec3f, at: vec2i, step: vec2i) -> vec3f {
    let back = here - point(at - step);
    let on = point(at + step) - here;
    let place = dot(at, step);
    let backwards = (abs(back.z) < abs(on.z) && place > 0) || place == dot(size(), step) - 1;
    return unit(select(on, back, backwards));
}

// How open the pixel is, and how far away.
@fragment
fn gather(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = vec2i(pixel.xy);
    let here = point(at);
    if here.z >= NOTHING {
        return vec4(1.0, NOTHING, 0.0, 0.0);
    }
    let normal = unit(cross(slope(here, at, vec2(0, 1)), slope(here, at, vec2(1, 0))));
    let radius = settings.radius;
    let pixels = clamp(radius / settings.pixel.y / clip_w(here.z), 0.0, WIDEST * f32(size().y));
    let turn = dither(vec2u(at)) / 16.0;
    let start = (dither(vec2u(at.yx)) + 0.5) / 16.0;
    var sum = 0.0;
    for (var tap = 0.0; tap < TAPS; tap += 1.0) {
        let angle = 6.2831853 * fract(0.381966 * tap + turn);
        let there = at + vec2i(floor(vec2(cos(angle), sin(angle)) * (tap + start) / TAPS * pixels + 0.5));
        let span = point(there) - here;
        let rise = max(dot(unit(span), normal) - LEVEL, 0.0);
        let near = max(1.0 - dot(span, span) / (radius * radius), 0.0);
        sum += select(0.0, rise * near, all(there >= vec2(0)) && all(there < size()));
    }
    return vec4(exp(-sum * settings.darkness), here.z, 0.0, 0.0);
}

fn blur(at: vec2i, along: vec2i) -> vec4f {
    let distance = nearest(at).g;
    let per_metre = 1.0 / (abs(distance) * settings.tolerance.x + settings.tolerance.y);
    var sums = vec2(0.0);
    for (var step = -2; step <= 2; step++) {
        let texel = nearest(at + along * step);
        let likeness = max(1.0 - abs(texel.g - distance) * per_metre, 0.0);
        sums += vec2(texel.r, 1.0) * likeness * select(1.0, 0.5, abs(step) == 2);
    }
    return vec4(sums.x / sums.y, distance, 0.0, 0.0);
}

@fragment
fn blur_across(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return blur(vec2i(pixel.xy), vec2(1, 0));
}

@fragment
fn blur_down(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return blur(vec2i(pixel.xy), vec2(0, 1));
}
