//! Joint weights for meshes that come without them.

use playhouse_math::Vec3;

/// The four strongest of some pulls on a vertex, scaled to add up to 1. A vertex that nothing
/// pulls on follows joint 0.
pub(super) fn strongest_four(pulls: &mut [(u16, f32)]) -> ([u16; 4], [f32; 4]) {
    pulls.sort_by(|a, b| b.1.total_cmp(&a.1));
    let pull = |rank: usize| pulls.get(rank).copied().filter(|pull| pull.1 > 0.0);
    let kept = [0, 1, 2, 3].map(|rank| pull(rank).unwrap_or((0, 0.0)));
    let total: f64 = kept.iter().map(|pull| f64::from(pull.1)).sum();
    if total > 0.0 && total.is_finite() {
        (kept.map(|pull| pull.0), kept.map(|pull| (f64::from(pull.1) / total) as f32))
    } else {
        ([0; 4], [1.0, 0.0, 0.0, 0.0])
    }
}

/// A stretch of the skeleton that moves with one joint.
struct Bone {
    joint: usize,
    start: Vec3,
    end: Vec3,
}

impl Bone {
    fn distance_squared(&self, point: Vec3) -> f32 {
        let (along, offset) = (self.end - self.start, point - self.start);
        let fraction = offset.dot(&along) / along.norm_squared().max(f32::MIN_POSITIVE);
        (offset - along * fraction.clamp(0.0, 1.0)).norm_squared()
    }
}

/// Ties each vertex to the bones nearest to it.
///
/// `joints` gives each joint's position and which of them is its parent. A joint's bones run to
/// its children; one without children carries on from its parent for as far again.
pub(super) fn nearest_bones(
    positions: &[[f32; 3]],
    joints: &[(Vec3, Option<usize>)],
) -> (Vec<[u16; 4]>, Vec<[f32; 4]>) {
    let mut bones = Vec::new();
    let mut is_tip = vec![true; joints.len()];
    for &(end, parent) in joints {
        if let Some(joint) = parent {
            bones.push(Bone { joint, start: joints[joint].0, end });
            is_tip[joint] = false;
        }
    }
    for (joint, &(start, parent)) in joints.iter().enumerate().filter(|(j, _)| is_tip[*j]) {
        let end = parent.map_or(start, |parent| start * 2.0 - joints[parent].0);
        bones.push(Bone { joint, start, end });
    }

    let mut pulls = Vec::new();
    let weigh = |&position: &[f32; 3]| {
        pulls.clear();
        pulls.extend((0..joints.len()).map(|joint| (joint as u16, f32::MAX)));
        for bone in &bones {
            let distance = &mut pulls[bone.joint].1;
            *distance = distance.min(bone.distance_squared(position.into()).max(1e-12));
        }
        // Falling with the sixth power of distance blends round a joint and hardly beyond it.
        let nearest = pulls.iter().map(|pull| pull.1).fold(f32::MAX, f32::min);
        for (_, pull) in &mut pulls {
            let ratio = nearest / *pull;
            *pull = (ratio * ratio * ratio - 0.01).max(0.0);
        }
        strongest_four(&mut pulls)
    };
    positions.iter().map(weigh).unzip()
}
