//! What a joint carries.
//!
//! Rapier makes a joint's constraints orthogonal before it solves them, and reports its impulses
//! along those new directions. They are made again here, in its order, to get a force and a torque.

use parry3d::math::{Rotation, Vector};
use rapier3d::dynamics::{ImpulseJoint, RigidBodySet};

/// The impulse that a joint gave its other end, and the angular impulse about its anchor.
#[derive(Clone, Copy, Default)]
pub(super) struct Load {
    pub impulse: Vector,
    twist: Vector,
}

impl Load {
    fn along(impulse: Vector) -> Self {
        Self { impulse, twist: Vector::ZERO }
    }

    fn about(twist: Vector) -> Self {
        Self { impulse: Vector::ZERO, twist }
    }

    pub fn add(&mut self, other: &Self, times: f32) {
        self.impulse += other.impulse * times;
        self.twist += other.twist * times;
    }

    /// The mean force and torque, if it was given in `dt` seconds.
    pub fn over(&self, dt: f32) -> [f32; 2] {
        [self.impulse, self.twist]
            .map(|it| it.length() / dt)
            .map(|it| if it.is_finite() { it } else { 0.0 })
    }

    /// If it is more than the force or torque in `strength`, the share of it that is too much.
    pub fn excess(&self, strength: [Option<f32>; 2], dt: f32) -> Option<f32> {
        let loads = self.over(dt).into_iter().zip(strength);
        let shares =
            loads.filter_map(|(load, most)| Some(1.0 - most.filter(|&it| load > it)? / load));
        shares.reduce(f32::max)
    }

    /// What `joint` gave in its last substep.
    pub fn of(joint: &ImpulseJoint, bodies: &RigidBodySet) -> Self {
        let (data, ends) = (&joint.data, [&bodies[joint.body1()], &bodies[joint.body2()]]);
        let (other, own) =
            (ends[0].position() * data.local_frame1, ends[1].position() * data.local_frame2);
        // How much speed along one direction a unit of impulse along another gives.
        let coupling = |a: &Self, b: &Self| -> f32 {
            let moved = ends.iter().filter(|end| end.is_dynamic()).map(|end| {
                let mass = end.mass_properties();
                let turn =
                    |it: &Self| (own.translation - mass.world_com).cross(it.impulse) + it.twist;
                a.impulse.dot(mass.effective_inv_mass * b.impulse)
                    + turn(a).dot(mass.effective_world_inv_inertia.mul_vec(turn(b)))
            });
            moved.sum()
        };
        let orthogonal = |mut direction: Self, locks: &[(Self, f32)]| {
            for (lock, size) in locks {
                direction.add(lock, -coupling(&direction, lock) / size);
            }
            direction
        };

        let (mut total, mut locks) = (Self::default(), Vec::with_capacity(6));
        for axis in
            [3, 4, 5, 0, 1, 2].into_iter().filter(|it| data.locked_axes.bits() & (1 << it) != 0)
        {
            let lock = match axis {
                0..3 => Self::along(other.rotation * Vector::AXES[axis]),
                _ => Self::about(misalignment_gradient(other.rotation, own.rotation, axis - 3)),
            };
            let lock = orthogonal(lock, &locks);
            total.add(&lock, joint.impulses[axis]);
            locks.extend(Some((lock, coupling(&lock, &lock))).filter(|&(_, size)| size > 0.0));
        }

        let (x, own_x) = (other.rotation * Vector::X, own.rotation * Vector::X);
        let has_length = data.locked_axes.is_empty();
        let line =
            if has_length { (own.translation - other.translation).normalize_or_zero() } else { x };
        let cone = Self::about(x.cross(own_x).normalize_or_zero());
        for (axis, free) in [(0, Self::along(line)), (3, Self::about(x)), (4, cone)] {
            total.add(&orthogonal(free, &locks), data.limits[axis].impulse);
            total.add(&free, data.motors[axis].impulse);
        }
        total
    }
}

/// How one part of the quaternion from `other` to `own` changes as `own` turns in world space.
fn misalignment_gradient(other: Rotation, own: Rotation, part: usize) -> Vector {
    let change = |axis: Vector| {
        (other.conjugate() * Rotation::from_vec4(axis.extend(0.0)) * own).xyz()[part]
    };
    Vector::from_array(Vector::AXES.map(change)) * 0.5_f32.copysign(other.dot(own))
}
