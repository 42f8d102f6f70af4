// Bends grass and trees in gusts that sweep across the ground. What is level with the object's
// origin stays put, so give each plant an origin at its foot.

// The way that it blows, along X and Z.
var<uniform> heading = vec2f(0.9, 0.45);
// How far a point `height` metres up is pushed by the strongest gust, in metres.
var<uniform> sway = 0.2;
var<uniform> height = 0.5;

fn reach() -> f32 {
    return abs(sway) * 1.5;
}

fn vertex(in: Vertex) -> Vertex {
    var out = in;
    let way = normalize(heading);
    let gust = smoothstep(0.2, 0.9, noise2(in.origin.xz * 0.45 - way * in.time * 0.9));
    let flutter = sin(in.time * 4.0 + dot(in.position, vec3(5.0, 1.0, 7.0))) * 0.12;
    let up = saturate((in.position.y - in.origin.y) / height);
    let push = (gust + flutter) * sway * up * up;
    // A stem does not stretch, so it dips as it leans.
    out.position += vec3(way.x * push, -push * push / (2.0 * height), way.y * push);
    out.custom.x = gust * up;
    return out;
}

// Leaves that a gust has turned over catch more light.
fn surface(in: Surface) -> Surface {
    var out = in;
    out.color *= 1.0 + in.custom.x * 0.45;
    return out;
}
