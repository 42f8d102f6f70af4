// What every shader can use. It follows the user's text. stages.rs lists the same members in order.

struct Vertex {
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    custom: vec4f,
    color: vec4f,
    local: vec3f,
    origin: vec3f,
    eye: vec3f,
    time: f32,
}

struct Surface {
    color: vec3f,
    alpha: f32,
    normal: vec3f,
    emissive: vec3f,
    metalness: f32,
    roughness: f32,
    occlusion: f32,
    position: vec3f,
    uv: vec2f,
    custom: vec4f,
    local: vec3f,
    origin: vec3f,
    view: vec3f,
    pixel: vec2f,
    front: bool,
    eye: vec3f,
    time: f32,
}

struct Pixel {
    color: vec4f,
    uv: vec2f,
    pixel: vec2f,
    size: vec2f,
    time: f32,
}

var playhouse_sampler: sampler;
var playhouse_picture: texture_2d<f32>;

// The picture holds sRGB-encoded colour times alpha.
fn playhouse_screen(uv: vec2f) -> vec4f {
    let stored = textureSampleLevel(playhouse_picture, playhouse_sampler, uv, 0.0);
    let c = saturate(stored.rgb * (1.0 / max(stored.a, 1e-6)));
    let curve = pow(c * (1.0 / 1.055) + 0.055 / 1.055, vec3(2.4));
    return vec4(select(curve, c * (1.0 / 12.92), c <= vec3(0.04045)), stored.a);
}

fn playhouse_stored(color: vec4f) -> vec4f {
    let c = saturate(color);
    let curve = 1.055 * pow(c.rgb, vec3(1.0 / 2.4)) - 0.055;
    return vec4(select(curve, c.rgb * 12.92, c.rgb <= vec3(0.0031308)) * c.a, c.a);
}

// Integers hash alike on every device, which `fract(sin(x) * 43758.5)` does not.
fn playhouse_mixed(key: u32) -> f32 {
    var bits = (key ^ (key >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 13u)) * 0x297a2d39u;
    return bitcast<f32>((bits >> 9u) | 0x3f800000u) - 1.0;
}

const playhouse_strides = vec3(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);

fn playhouse_key(p: vec3f) -> u32 {
    // The low bits of this sum hold the cell's number, for less than a conversion costs.
    return dot(bitcast<vec3u>(floor(p) + 12582912.0), playhouse_strides);
}

fn playhouse_square(key: u32, t: vec2f) -> f32 {
    let s = playhouse_strides;
    let near = mix(playhouse_mixed(key), playhouse_mixed(key + s.x), t.x);
    return mix(near, mix(playhouse_mixed(key + s.y), playhouse_mixed(key + s.y + s.x), t.x), t.y);
}

fn playhouse_noise(p: vec3f) -> f32 {
    let key = playhouse_key(p);
    let t = smoothstep(vec3(0.0), vec3(1.0), fract(p));
    return mix(playhouse_square(key, t.xy), playhouse_square(key + playhouse_strides.z, t.xy), t.z);
}

fn playhouse_noise2(p: vec2f) -> f32 {
    return playhouse_square(playhouse_key(vec3(p, 0.0)), smoothstep(vec2(0.0), vec2(1.0), fract(p)));
}

// Each line from here on is left out if the shader uses its name for something else.
fn sample(t: texture_2d<f32>, uv: vec2f) -> vec4f { return textureSample(t, playhouse_sampler, uv); }
fn screen(uv: vec2f) -> vec4f { return playhouse_screen(uv); }
fn random(p: vec3f) -> f32 { return playhouse_mixed(playhouse_key(p)); }
fn noise(p: vec3f) -> f32 { return playhouse_noise(p); }
fn noise2(p: vec2f) -> f32 { return playhouse_noise2(p); }
