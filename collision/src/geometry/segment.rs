//! Exact gaps from a segment, the core of every sphere and capsule. Iterative methods leave noise
//! in the normals of large, flat things, which a character would feel.

use parry3d::math::Vector;

use super::Gap;

/// Below this distance two closest points no longer give a direction.
const TOUCHING: f32 = 1e-4;

/// The closest point on each of two segments, either of which may be a point.
#[inline]
pub(super) fn closest_points([a0, a1]: [Vector; 2], [b0, b1]: [Vector; 2]) -> (Vector, Vector) {
    let (u, v, w) = (a1 - a0, b1 - b0, a0 - b0);
    let (uu, vv, uv, uw, vw) = (u.dot(u), v.dot(v), u.dot(v), u.dot(w), v.dot(w));
    let ratio =
        |top: f32, bottom: f32| if bottom > 0.0 { (top / bottom).clamp(0.0, 1.0) } else { 0.0 };
    let across = u.cross(v);
    let skew = across.length_squared();
    let s = if skew > uu * vv * 1e-12 { ratio(v.cross(w).dot(across), skew) } else { 0.5 };
    let t = ratio(uv * s + vw, vv);
    let s = ratio(uv * t - uw, uu);
    (a0 + u * s, b0 + v * t)
}

#[inline]
pub(super) fn to_segment(a: [Vector; 2], b: [Vector; 2]) -> Gap {
    let (from, point) = closest_points(a, b);
    let distance = from.distance(point);
    if distance > 1e-6 {
        return Gap { distance, normal: (point - from) / distance, point };
    }
    let (u, v) = ((a[1] - a[0]).normalize_or_zero(), (b[1] - b[0]).normalize_or_zero());
    let normal = match u.cross(v) {
        across if across.length_squared() > 1e-8 => across.normalize(),
        _ if u != Vector::ZERO => u.any_orthonormal_vector(),
        _ if v != Vector::ZERO => v.any_orthonormal_vector(),
        _ => Vector::Y,
    };
    Gap { distance, normal, point }
}

/// The gap to a box around the origin.
pub(super) fn to_cuboid(core: [Vector; 2], half: Vector) -> Gap {
    let (start, along) = (core[0], core[1] - core[0]);
    // The slope of the squared distance along the segment rises, and is linear between the places
    // where the segment crosses the plane of a face.
    let slope = |t: f32| {
        let point = start + along * t;
        (point - point.clamp(-half, half)).dot(along)
    };
    let (mut low, mut high) = ((0.0, slope(0.0)), (1.0, slope(1.0)));
    let t = if low.1 >= 0.0 {
        0.0
    } else if high.1 <= 0.0 {
        1.0
    } else {
        let crossings = [(half - start) / along, (-half - start) / along];
        for t in crossings.into_iter().flat_map(|crossing| crossing.to_array()) {
            if t > low.0 && t < high.0 {
                let slope = slope(t);
                *(if slope < 0.0 { &mut low } else { &mut high }) = (t, slope);
            }
        }
        low.0 + (high.0 - low.0) * low.1 / (low.1 - high.1)
    };
    let from = start + along * t;
    let point = from.clamp(-half, half);
    let distance = from.distance(point);
    if distance > TOUCHING {
        return Gap { distance, normal: (point - from) / distance, point };
    }
    let axes = Vector::AXES.into_iter().chain(Vector::AXES.map(|axis| axis.cross(along)));
    let (distance, normal) = least_overlap(core, axes, |axis| {
        let reach = axis.abs().dot(half);
        (-reach, reach)
    });
    // Out through the nearest face that the normal leaves by.
    let exits = (half + point * normal.signum()) / normal.abs().max(Vector::splat(1e-12));
    Gap { distance, normal, point: point - normal * exits.min_element() }
}

pub(super) fn to_triangle(core: [Vector; 2], [a, b, c]: [Vector; 3]) -> Gap {
    let edges = [[a, b], [b, c], [c, a]];
    let face = (b - a).cross(c - a).normalize_or(Vector::Y);
    let covers =
        |point: Vector| edges.iter().all(|&[p, q]| (q - p).cross(point - p).dot(face) >= 0.0);
    let heights = core.map(|end| (end - a).dot(face));
    let along = core[1] - core[0];

    let lower = usize::from(heights[1].abs() < heights[0].abs());
    let over_face = |end: usize| Gap {
        distance: heights[end].abs(),
        normal: face * -heights[end].signum(),
        point: core[end] - face * heights[end],
    };
    let crossing = (heights[0] * heights[1] < 0.0)
        .then(|| core[0] + along * (heights[0] / (heights[0] - heights[1])));
    let nearest = match crossing {
        Some(point) if covers(point) => Gap { distance: 0.0, normal: face, point },
        None if covers(core[lower]) => return over_face(lower),
        _ => {
            let ends = (0..2).filter(|&end| covers(core[end])).map(over_face);
            let gaps = ends.chain(edges.iter().map(|&edge| to_segment(core, edge)));
            gaps.min_by(|a, b| a.distance.total_cmp(&b.distance)).unwrap_or(over_face(lower))
        }
    };
    if nearest.distance > TOUCHING {
        return nearest;
    }
    // A way out past an edge may be shorter, but usually leads into the next triangle.
    let (distance, normal) =
        least_overlap(core, [face].into_iter(), |axis| (a.dot(axis), a.dot(axis)));
    Gap { distance, normal, point: nearest.point }
}

/// The separating-axis test: the greatest signed distance over `axes`, and its direction. `span`
/// gives the other shape's extent along a unit axis.
fn least_overlap(
    core: [Vector; 2],
    axes: impl Iterator<Item = Vector>,
    span: impl Fn(Vector) -> (f32, f32),
) -> (f32, Vector) {
    let mut best = (f32::MIN, Vector::Y);
    for axis in axes.filter(|axis| axis.length_squared() > 1e-14).map(Vector::normalize) {
        let (min, max) = span(axis);
        let (p, q) = (core[0].dot(axis), core[1].dot(axis));
        for candidate in [(p.min(q) - max, -axis), (min - p.max(q), axis)] {
            if candidate.0 > best.0 {
                best = candidate;
            }
        }
    }
    best
}
