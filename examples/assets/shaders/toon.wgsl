// Flat bands of light with cool shadows, a bright rim and an ink line. Every light and shadow of
// the scene still counts. It suits a Lambert material on rounded shapes.

// Where the light passes from one band to the next, and how bright each of the three is.
var<uniform> edges = vec2f(0.42, 0.72);
var<uniform> levels = vec3f(0.42, 0.75, 1.05);
var<uniform> shade = vec3f(0.8, 0.78, 1.15);
var<uniform> ink = vec3f(0.02, 0.012, 0.03);
// In pixels.
var<uniform> line_width = 1.5;

const LUMA = vec3(0.2126, 0.7152, 0.0722);

fn finish(in: Surface, lit: vec3f) -> vec3f {
    let light = dot(lit - in.emissive, LUMA) / max(dot(in.color, LUMA), 0.001);
    let passed = smoothstep(edges - 0.012, edges + 0.012, vec2(light));
    let tone = mix(shade * levels.x, vec3(mix(levels.y, levels.z, passed.y)), passed.x);

    let facing = saturate(dot(in.normal, in.view));
    let rim = smoothstep(0.52, 0.5, facing) * passed.x * 0.18;
    // On a curve, the square of `facing` falls evenly to zero at the outline.
    let pixels_inside = facing * facing / max(fwidth(facing * facing), 1e-5);
    let inked = 1.0 - smoothstep(line_width - 0.5, line_width + 0.5, pixels_inside);
    return mix(in.color * tone + rim + in.emissive, ink, inked);
}
