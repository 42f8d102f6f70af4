//! A small shape over the middle of a large one's face, as anything is on a floor. GJK loses
//! centimetres there, since its precision is in proportion to the larger shape.

use parry3d::math::{Pose, Vector};

use super::{Convex, Gap};

impl Convex<'_> {
    /// The longest side of the box around it, or about that.
    pub(super) fn size(&self) -> f32 {
        match *self {
            Self::Round { half_height, radius } => 2.0 * (half_height + radius),
            Self::Cuboid { half } => 2.0 * half.max_element(),
            Self::Cylinder { half_height, radius } => 2.0 * half_height.max(radius),
            Self::Hull(hull) => hull.size,
            Self::Triangle(triangle) => triangle.local_aabb().extents().max_element(),
        }
    }

    /// Visits the normal of each plane around the shape, with the height of `point` over it. Of a
    /// round side that is the nearest tangent, and of a triangle only the sides.
    fn planes(&self, point: Vector, mut visit: impl FnMut(Vector, f32)) {
        let mut slab = |axis: Vector, half: f32| {
            for normal in [axis, -axis] {
                visit(normal, point.dot(normal) - half);
            }
        };
        match *self {
            Self::Round { .. } => {}
            Self::Cuboid { half } => (0..3).for_each(|axis| slab(Vector::AXES[axis], half[axis])),
            Self::Cylinder { half_height, radius } => {
                slab(Vector::Y, half_height);
                slab(point.with_y(0.0).normalize_or(Vector::X), radius);
            }
            Self::Hull(hull) => {
                hull.planes
                    .iter()
                    .for_each(|&(normal, on)| visit(normal, (point - on).dot(normal)));
            }
            Self::Triangle(triangle) => {
                let face = triangle.scaled_normal();
                for edge in triangle.edges() {
                    let normal = (edge.b - edge.a).cross(face).normalize_or_zero();
                    visit(normal, (point - edge.a).dot(normal));
                }
            }
        }
    }

    /// The face that `point` is furthest over, and its height there.
    fn face_under(&self, point: Vector) -> Option<(Vector, f32)> {
        if let Self::Triangle(triangle) = self {
            let normal = triangle.scaled_normal().try_normalize()?;
            let height = (point - triangle.a).dot(normal);
            return Some((normal * height.signum(), height.abs()));
        }
        let mut best: Option<(Vector, f32)> = None;
        self.planes(point, |normal, height| {
            best = best.filter(|best| best.1 >= height).or(Some((normal, height)));
        });
        best
    }
}

/// The gap from `small` at `pose` to `large` at the origin, if it is plainly across one face.
pub(super) fn gap(small: &Convex<'_>, pose: &Pose, large: &Convex<'_>) -> Option<Gap> {
    let ends =
        |up: Vector| small.with_support(|it| [-up, up].map(|side| it.support_point(pose, side)));
    // The centre of its bounds may lie outside it, and so on the other side of something thin.
    let [from, to] = ends(large.face_under(small.bounds(pose).center())?.0);
    let middle = from.midpoint(to);
    let (up, middle_height) = large.face_under(middle)?;
    let height = |point: Vector| (point - middle).dot(up) + middle_height;
    let [lowest, highest] = ends(up);
    let distance = height(lowest);
    let foot = lowest - up * distance;

    let rounding = large.size() * 1e-6;
    let is_on_face = |point: Vector, margin: f32| {
        let mut inside = true;
        large.planes(point, |normal, height| {
            inside &= height + margin * normal.cross(up).length() <= rounding;
        });
        inside
    };
    let across = |point| Some(Gap { distance, normal: -up, point });
    if distance >= 0.0 {
        return across(foot).filter(|_| is_on_face(foot, 0.0));
    }

    // Where the line from its lowest point to its highest comes up through the face.
    let crossing = lowest.lerp(highest, (distance / (distance - height(highest))).min(1.0));
    let crossing = crossing - up * height(crossing);
    across(crossing).filter(|_| match large {
        // A way out past an edge may be shorter, but usually leads into the next triangle.
        Convex::Triangle(_) => is_on_face(crossing, 0.0),
        _ => is_on_face(crossing, -distance) && is_on_face(foot, -distance),
    })
}
