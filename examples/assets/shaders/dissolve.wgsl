// Burns any material away, and its shadow with it. Make it double-sided to see the inside.

// From 0 (whole) to 1 (gone).
var<uniform> amount = 0.0;
var<uniform> glow = vec3f(1.0, 0.25, 0.02);
// Holes to the metre.
var<uniform> grain = 3.5;

fn surface(in: Surface) -> Surface {
    let place = (in.position - in.origin) * grain;
    let fuel = noise(place) * 0.75 + noise(place * 3.1) * 0.25;
    let left = fuel - mix(-0.15, 1.0, amount);
    if left < 0.0 {
        discard;
    }
    var out = in;
    let heat = 1.0 - smoothstep(0.0, 0.06, left);
    let unburnt = smoothstep(0.03, 0.14, left);
    out.color *= unburnt;
    out.roughness = mix(1.0, in.roughness, unburnt);
    out.emissive += (glow * 2.5 + vec3(1.0, 0.9, 0.3) * heat * heat) * heat;
    return out;
}
