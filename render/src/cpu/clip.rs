//! Cuts triangles and lines to the near plane and to a guard band around the picture.

use playhouse_math::nalgebra::Vector4;

pub(super) type ClipPoint = Vector4<f64>;

/// A triangle gains at most one corner from each plane; rounding may add a few.
const MOST_CORNERS: usize = 12;

/// The planes that keep X and Y within `guard` times W, and depth at most 1, facing inwards.
fn planes([x, y]: [f32; 2]) -> [ClipPoint; 5] {
    let (x, y) = (f64::from(x), f64::from(y));
    [
        [0.0, 0.0, -1.0, 1.0],
        [1.0, 0.0, 0.0, x],
        [-1.0, 0.0, 0.0, x],
        [0.0, 1.0, 0.0, y],
        [0.0, -1.0, 0.0, y],
    ]
    .map(ClipPoint::from)
}

/// Always measured from the inside, so that two triangles cut a shared edge at the same point.
fn crossing(plane: &ClipPoint, inside: &ClipPoint, outside: &ClipPoint) -> ClipPoint {
    let (near, far) = (plane.dot(inside), plane.dot(outside));
    inside + (outside - inside) * (near / (near - far))
}

/// What is left of a triangle, as a convex polygon and its number of corners.
pub(super) fn triangle(
    corners: [ClipPoint; 3],
    guard: [f32; 2],
) -> ([ClipPoint; MOST_CORNERS], usize) {
    let (mut polygon, mut count) = ([corners[0]; MOST_CORNERS], 3);
    polygon[..3].copy_from_slice(&corners);
    for plane in planes(guard) {
        let (old, old_count) = (polygon, std::mem::take(&mut count));
        let mut keep = |point: ClipPoint| {
            if count < MOST_CORNERS {
                polygon[count] = point;
                count += 1;
            }
        };
        for at in 0..old_count {
            let (here, next) = (&old[at], &old[(at + 1) % old_count]);
            match (plane.dot(here) >= 0.0, plane.dot(next) >= 0.0) {
                (true, true) => keep(*here),
                (true, false) => {
                    [*here, crossing(&plane, here, next)].into_iter().for_each(&mut keep)
                }
                (false, true) => keep(crossing(&plane, next, here)),
                (false, false) => {}
            }
        }
    }
    (polygon, count)
}

/// What is left of a line.
pub(super) fn line([mut a, mut b]: [ClipPoint; 2], guard: [f32; 2]) -> Option<[ClipPoint; 2]> {
    for plane in planes(guard) {
        match (plane.dot(&a) >= 0.0, plane.dot(&b) >= 0.0) {
            (true, true) => {}
            (true, false) => b = crossing(&plane, &a, &b),
            (false, true) => a = crossing(&plane, &b, &a),
            (false, false) => return None,
        }
    }
    (a.w > 0.0 && b.w > 0.0).then_some([a, b])
}
