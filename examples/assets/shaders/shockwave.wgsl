// A screen effect: a ring that spreads from a point, bending the picture and parting its colours.

// From (0, 0) at the top left to (1, 1).
var<uniform> center = vec2f(0.5);
// The level's time when it began, in seconds.
var<uniform> start = 0.0;

fn effect(in: Pixel) -> vec4f {
    let age = in.time - start;
    let shape = vec2(in.size.x / in.size.y, 1.0);
    let offset = (in.uv - center) * shape;
    let across = (length(offset) - age * 0.9) / 0.09;
    if abs(across) >= 1.0 {
        return in.color;
    }
    let strength = (1.0 - across * across) * saturate(1.0 - age);
    let bend = offset / (max(length(offset), 0.001) * shape) * across * strength * 0.05;
    let color = vec3(screen(in.uv - bend * 0.8).r, screen(in.uv - bend).g, screen(in.uv - bend * 1.2).b);
    return vec4(color * (1.0 + strength * 0.25), in.color.a);
}
