//! Any two convex shapes, by parry's GJK and EPA, with their answers checked.
//!
//! EPA can give up or stop early when shapes are symmetric about the line between them, as they
//! often are in a level built on a grid. A wrong answer shows as a normal along which the shapes
//! overlap by something other than the depth, and is mended by starting from another direction.

use parry3d::math::{Pose, Vector};
use parry3d::query::details::contact_support_map_support_map_with_params as search;
use parry3d::query::gjk::{GJKResult, VoronoiSimplex};
use parry3d::shape::SupportMap;

use super::Gap;

/// Unit directions that line up with nothing.
const RESTARTS: [Vector; 3] = [
    Vector::new(0.48, 0.64, 0.6),
    Vector::new(-0.8, 0.36, -0.48),
    Vector::new(0.168, -0.96, -0.224),
];

/// The gap from `a` at the origin to `b` at `pose`, unless it is surely more than `limit`.
pub(super) fn gap(a: &dyn SupportMap, b: &dyn SupportMap, pose: &Pose, limit: f32) -> Option<Gap> {
    // How far apart they are along `normal`, and the size of what that was measured across.
    let along = |normal: Vector| {
        let (from, point) = (a.local_support_point(normal), b.support_point(pose, -normal));
        (Gap { distance: (point - from).dot(normal), normal, point }, from.distance(point))
    };
    let mut best: Option<Gap> = None;
    for start in [None].into_iter().chain(RESTARTS.map(Some)) {
        let nudged = pose.append_translation(start.unwrap_or_default() * 1e-4);
        let measured = match search(&nudged, a, b, limit, &mut VoronoiSimplex::new(), start) {
            GJKResult::ClosestPoints(from, point, normal) if normal.is_normalized() => {
                let normal = normal.normalize();
                let (distance, (measured, size)) = ((point - from).dot(normal), along(normal));
                let askew = (point - from - normal * distance).length();
                if distance > 1e-3
                    || (distance - measured.distance).max(askew) <= 1e-4 + size * 1e-3
                {
                    return Some(Gap { distance, normal, point });
                }
                Gap { point, ..measured }
            }
            GJKResult::NoIntersection(normal) => match along(normal.normalize_or(Vector::Y)).0 {
                apart if apart.distance > 0.0 => return None,
                measured => measured,
            },
            _ => continue,
        };
        best = best.filter(|best| best.distance >= measured.distance).or(Some(measured));
    }
    best
}
