// What every shader of the world and its effects can use.

// As in backend/looks.rs.
const BRIGHTEST = 30000.0;

fn unit(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-36));
}

// The place of a pixel in an ordered pattern of four by four, from 0 to 15.
fn dither(at: vec2u) -> f32 {
    let mixed = at.x ^ at.y;
    return f32(((mixed & 1u) << 3u) | ((at.y & 1u) << 2u) | (mixed & 2u) | ((at.y & 2u) >> 1u));
}

// Where a direction lies in an octahedral square, from 0 to 1.
fn fold(direction: vec3f) -> vec2f {
    let size = abs(direction);
    let place = (size.xz + select(0.0, size.y, direction.y < 0.0)) / max(size.x + size.y + size.z, 1e-30);
    return select(place, -place, direction.xz < vec2(0.0)) * 0.5 + 0.5;
}
