//! The signed distance between two shapes, and casts built on it.

use parry3d::bounding_volume::Aabb;
use parry3d::math::{Pose, Vector};
use parry3d::shape::{Capsule, Cuboid, Cylinder, Segment, SupportMap};

use super::{Convex, Solid, boxes, face, grown, segment, stretched, support};

/// How near a cast gets before it counts as touching, in metres.
const CAST_TOLERANCE: f32 = 1e-4;

/// How two shapes lie to each other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    /// Negative when they penetrate.
    pub distance: f32,
    /// From the first towards the second.
    pub normal: Vector,
    /// On the second.
    pub point: Vector,
}

/// Where a moving shape first touches another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    /// The part of the motion that is done by then, from 0 to 1.
    pub fraction: f32,
    pub gap: Gap,
}

/// A convex shape at a place.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    pub pose: Pose,
    pub convex: Convex<'a>,
}

impl Gap {
    #[inline]
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, point: self.point - self.normal * self.distance, ..self }
    }

    #[inline]
    fn placed(self, pose: &Pose) -> Self {
        Self {
            normal: pose.rotation * self.normal,
            point: pose.transform_point(self.point),
            ..self
        }
    }
}

impl Piece<'_> {
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.convex.bounds(&self.pose)
    }

    /// The gap to `other`, if it is at most `limit`.
    pub fn gap(&self, other: &Piece<'_>, limit: f32) -> Option<Gap> {
        let gap = match (self.convex, other.convex) {
            (Convex::Round { half_height, radius }, _) => {
                round_gap(&self.pose, half_height, radius, other, limit)
            }
            (_, Convex::Round { half_height, radius }) => {
                round_gap(&other.pose, half_height, radius, self, limit).map(Gap::flipped)
            }
            (Convex::Cuboid { half: a }, Convex::Cuboid { half: b }) => {
                boxes::gap(a, b, &self.pose.inv_mul(&other.pose), limit)
                    .map(|gap| gap.placed(&self.pose))
            }
            (convex, _) => {
                self.over_face(other).or_else(|| other.over_face(self).map(Gap::flipped)).or_else(
                    || convex.with_support(|shape| support_gap(&self.pose, shape, other, limit)),
                )
            }
        };
        gap.filter(|gap| gap.distance <= limit && gap.normal.is_finite() && gap.point.is_finite())
    }

    /// The gap to a much larger piece, where that is across one of its faces.
    fn over_face(&self, large: &Piece<'_>) -> Option<Gap> {
        if large.convex.size() < 8.0 * self.convex.size() {
            return None;
        }
        let gap = face::gap(&self.convex, &large.pose.inv_mul(&self.pose), &large.convex)?;
        Some(gap.placed(&large.pose))
    }

    /// Moves along `motion` until the gap to `other` closes to `clearance`. A piece that starts
    /// nearer than that is stopped at once only if it is heading further in.
    pub fn cast(&self, motion: Vector, other: &Piece<'_>, clearance: f32) -> Option<Impact> {
        let length = motion.length();
        let (mut moved, mut fraction, mut last) = (*self, 0.0, None);
        // The distance is convex along a straight path, so Newton's steps never overshoot.
        for _ in 0..48 {
            moved.pose.translation = self.pose.translation + motion * fraction;
            let Some(gap) = moved.gap(other, f32::MAX) else { break };
            let approach = gap.normal.dot(motion);
            let room = gap.distance - clearance;
            if approach <= length * 1e-5 {
                // Rounding may land a step just inside, where the normal can point anywhere.
                return last.filter(|_| room < 0.0).map(|gap| Impact { fraction, gap });
            }
            last = Some(gap);
            let next = fraction + room / approach;
            if next > 1.0 {
                return None;
            }
            if room <= CAST_TOLERANCE || next <= fraction {
                break;
            }
            fraction = next;
        }
        last.map(|gap| Impact { fraction, gap })
    }
}

impl Convex<'_> {
    pub(super) fn with_support<R>(&self, work: impl FnOnce(&dyn SupportMap) -> R) -> R {
        match *self {
            Self::Round { half_height, radius } => work(&Capsule::new_y(half_height, radius)),
            Self::Cuboid { half } => work(&Cuboid::new(half)),
            Self::Cylinder { half_height, radius } => work(&Cylinder::new(half_height, radius)),
            Self::Hull(hull) => work(&*hull.shape),
            Self::Triangle(triangle) => work(&triangle),
        }
    }
}

/// The gap from a sphere or capsule: that from the segment at its core, less its radius.
fn round_gap(
    pose: &Pose,
    half_height: f32,
    radius: f32,
    other: &Piece<'_>,
    limit: f32,
) -> Option<Gap> {
    let arm = |pose: &Pose, half_height: f32| {
        if half_height == 0.0 { Vector::ZERO } else { pose.rotation * (Vector::Y * half_height) }
    };
    let own_arm = arm(pose, half_height);
    let local_core = || {
        let center = other.pose.inverse_transform_point(pose.translation);
        let arm = other.pose.inverse_transform_vector(own_arm);
        [center - arm, center + arm]
    };
    let core = match other.convex {
        Convex::Round { half_height, radius } => {
            let (center, arm) =
                (other.pose.translation - pose.translation, arm(&other.pose, half_height));
            let gap = segment::to_segment([-own_arm, own_arm], [center - arm, center + arm]);
            let point = pose.translation + gap.point - gap.normal * radius;
            Gap { distance: gap.distance - radius, normal: gap.normal, point }
        }
        Convex::Cuboid { half } => segment::to_cuboid(local_core(), half).placed(&other.pose),
        Convex::Triangle(triangle) => {
            segment::to_triangle(local_core(), *triangle.vertices()).placed(&other.pose)
        }
        Convex::Cylinder { .. } | Convex::Hull(_) => {
            let round = Piece { pose: *pose, convex: Convex::Round { half_height, radius } };
            if let Some(gap) = round.over_face(other) {
                return Some(gap);
            }
            let core = Segment::new(Vector::Y * -half_height, Vector::Y * half_height);
            match support_gap(pose, &core, other, (limit + radius + 1e-3).min(f32::MAX)) {
                Some(gap) if gap.distance.abs() > 1e-3 => gap,
                // A core that lies on the surface has no direction to it.
                _ => return support_gap(pose, &Capsule::new_y(half_height, radius), other, limit),
            }
        }
    };
    Some(Gap { distance: core.distance - radius, ..core })
}

/// The general case, by GJK and EPA.
fn support_gap(pose: &Pose, shape: &dyn SupportMap, other: &Piece<'_>, limit: f32) -> Option<Gap> {
    let relative = pose.inv_mul(&other.pose);
    let gap = other.convex.with_support(|other| support::gap(shape, other, &relative, limit));
    gap.map(|gap| gap.placed(pose))
}

impl Solid {
    /// The gap to `other`, if it is at most `limit`. For a mesh, that of its deepest triangle.
    #[inline]
    pub fn gap(&self, other: &Self, limit: f32) -> Option<Gap> {
        if let (Ok(a), Ok(b)) = (self.whole(), other.whole()) {
            return a.gap(&b, limit);
        }
        let mut deepest: Option<Gap> = None;
        self.pieces(&grown(&other.bounds(), limit), |a| {
            other.pieces(&grown(&a.bounds(), limit), |b| {
                let gap = a.gap(&b, limit);
                if gap.is_some_and(|gap| deepest.is_none_or(|best| gap.distance < best.distance)) {
                    deepest = gap;
                }
            });
        });
        deepest
    }

    /// Moves along `motion` until it touches `other`. Starting inside is an impact at once.
    pub fn cast(&self, motion: Vector, other: &Self) -> Option<Impact> {
        if let Some(gap) = self.gap(other, 0.0).filter(|gap| gap.distance < -CAST_TOLERANCE) {
            return Some(Impact { fraction: 0.0, gap });
        }
        let mut first: Option<Impact> = None;
        self.pieces(&stretched(&other.bounds(), -motion), |a| {
            other.pieces(&stretched(&a.bounds(), motion), |b| {
                let impact = a.cast(motion, &b, 0.0);
                if impact.is_some_and(|new| first.is_none_or(|old| new.fraction < old.fraction)) {
                    first = impact;
                }
            });
        });
        first
    }
}
