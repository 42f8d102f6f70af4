//! Two boxes, by the separating-axis test.

use parry3d::math::{Matrix, Pose, Vector};

use super::{Gap, segment};

/// The gap from box `a` at the origin to box `b` at `pose`, unless an axis parts them by more than
/// `limit`. Between boxes that are apart it is the widest such parting, which may be less than
/// their distance.
pub(super) fn gap(a: Vector, b: Vector, pose: &Pose, limit: f32) -> Option<Gap> {
    let (turn, offset) = (Matrix::from_quat(pose.rotation), pose.translation);
    let back = turn.transpose();
    let faces_a = offset.abs() - a - turn.abs() * b;
    let faces_b = (back * offset).abs() - b - back.abs() * a;
    let (on_a, on_b) = (faces_a.max_element(), faces_b.max_element());
    if on_a > limit || on_b > limit {
        return None;
    }

    // Faces win near ties, as their normals are steadier.
    let mut edges = (on_a.max(on_b) + 1e-5, None);
    for (i, edge_a) in Vector::AXES.into_iter().enumerate() {
        for j in 0..3 {
            let axis = edge_a.cross(turn.col(j));
            let length = axis.length();
            if length < 1e-3 {
                continue;
            }
            let reach = axis.abs().dot(a) + (back * axis).abs().dot(b);
            let distance = (offset.dot(axis).abs() - reach) / length;
            if distance > limit {
                return None;
            }
            if distance > edges.0 {
                edges = (distance, Some((i, j, axis / length)));
            }
        }
    }

    let facing = |axis: Vector| if axis.dot(offset) < 0.0 { -axis } else { axis };
    Some(if let (distance, Some((i, j, axis))) = edges {
        let normal = facing(axis);
        let on_b = edge(b, j, back * -normal).map(|end| turn * end + offset);
        Gap { distance, normal, point: segment::closest_points(edge(a, i, normal), on_b).1 }
    } else if on_a >= on_b {
        let index = faces_a.max_position();
        let normal = facing(Vector::AXES[index]);
        Gap { distance: on_a, normal, point: face_point(a, b, index, normal, turn, offset) }
    } else {
        let index = faces_b.max_position();
        let normal = facing(turn.col(index));
        let point = face_point(b, a, index, back * -normal, back, back * -offset);
        Gap { distance: on_b, normal, point: turn * point + offset }
    })
}

/// The edge along axis `index` that lies furthest towards `direction`.
fn edge(half: Vector, index: usize, direction: Vector) -> [Vector; 2] {
    [-1.0, 1.0].map(|side| {
        let mut end = half.copysign(direction);
        end[index] = half[index] * side;
        end
    })
}

/// A point on the face of box `own` that looks along `normal`, where box `other` presses on it.
fn face_point(
    own: Vector,
    other: Vector,
    index: usize,
    normal: Vector,
    turn: Matrix,
    offset: Vector,
) -> Vector {
    let back = turn.transpose();
    let inwards = back * -normal;
    // The deepest corner; along an axis that lies flat on the face, the place nearest its middle.
    let flat = inwards.abs().cmplt(Vector::splat(1e-3));
    let deepest =
        Vector::select(flat, (back * -offset).clamp(-other, other), other.copysign(inwards));
    let mut point = turn * deepest + offset;
    // That corner may hang over the side: going back and forth closes in on the shared part.
    for _ in 0..8 {
        let inside = point.clamp(-own, own);
        if inside == point {
            break;
        }
        point = turn * (back * (inside - offset)).clamp(-other, other) + offset;
    }
    point = point.clamp(-own, own);
    point[index] = own[index].copysign(normal[index]);
    point
}
