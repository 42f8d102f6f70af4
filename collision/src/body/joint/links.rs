//! Keeping rapier's joints equal to ours.

use std::collections::BTreeMap;

use parry3d::math::{Pose, Vector};
use rapier3d::dynamics::{
    GenericJoint, ImpulseJointHandle, JointAxesMask, RigidBody, RigidBodyBuilder, RigidBodyHandle,
};
use rapier3d::pipeline::PhysicsWorld;
use serde::{Deserialize, Serialize};

use super::load::Load;
use crate::body::solver::{is_near, move_carrier, replace_unsure};

/// The fewest and the most passes in a substep over the constraints around a joint. Rapier's one
/// pass would let chains stretch.
const PASSES: (usize, usize) = (8, 256);

/// One joint that acts in this step. The step fills in `load` and `broke`.
#[derive(Clone)]
pub(in crate::body) struct Link {
    pub solver_id: u64,
    /// The other end, and then the own.
    pub(super) ends: [End; 2],
    pub(super) joint: GenericJoint,
    pub(super) is_moving: bool,
    /// The force and the torque that break it.
    pub(super) strength: [Option<f32>; 2],
    pub(super) load: Load,
    /// What it carried in the last substep.
    pub(super) last_load: Load,
    pub(super) broke: bool,
}

#[derive(Clone, Copy)]
pub(super) enum End {
    /// The index of a dynamic body.
    Body(usize),
    /// A frame that the joint cannot move, where this step takes it.
    Held(Pose),
}

impl End {
    pub fn body(&self) -> Option<usize> {
        if let Self::Body(nth) = *self { Some(nth) } else { None }
    }
}

impl Link {
    pub fn can_break(&self) -> bool {
        self.strength != [None; 2]
    }

    /// The index of each of its dynamic bodies, with a name for that end which lasts between steps.
    pub fn bodies(&self) -> impl Iterator<Item = (usize, [u64; 2])> {
        let ends = self.ends.iter().zip(0..);
        ends.filter_map(|(end, side)| Some((end.body()?, [self.solver_id, side])))
    }
}

/// Rapier's copies of the joints, keyed by solver id.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(in crate::body) struct Links(BTreeMap<u64, Copied>);

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Copied {
    joint: ImpulseJointHandle,
    /// The body that stands for a held end, and where that was last put. It is fixed until the
    /// first time that it moves.
    carrier: Option<(RigidBodyHandle, Pose)>,
}

impl Links {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn solver_ids(&self) -> impl Iterator<Item = u64> {
        self.0.keys().copied()
    }

    pub(super) fn handle(&self, link: &Link) -> ImpulseJointHandle {
        self.0[&link.solver_id].joint
    }

    /// The body that stands for the held end of `link`.
    pub fn carrier(&self, link: &Link) -> Option<RigidBodyHandle> {
        self.0[&link.solver_id].carrier.map(|it| it.0)
    }

    /// Matches rapier's joints to `links`, and removes the rest of those that are `unsure`. `handles`
    /// are those of the dynamic bodies.
    pub fn match_joints(
        &mut self,
        world: &mut PhysicsWorld,
        links: &[&Link],
        unsure: &mut Vec<u64>,
        handles: &[RigidBodyHandle],
    ) {
        for link in links {
            let copied = match_joint(world, link, handles, self.0.get(&link.solver_id).copied());
            self.0.insert(link.solver_id, copied);
        }
        let gone = replace_unsure(unsure, links.iter().map(|link| link.solver_id).collect());
        for gone in gone.iter().filter_map(|id| self.0.remove(id)) {
            world.remove_impulse_joint(gone.joint);
            if let Some((carrier, _)) = gone.carrier {
                world.remove_body(carrier);
            }
        }
        let mut passes = vec![0; handles.len()];
        for link in links {
            for (end, frame) in
                link.ends.iter().zip([link.joint.local_frame1, link.joint.local_frame2])
            {
                if let Some(nth) = end.body() {
                    let needed = extra_passes(&link.joint, &world.bodies[handles[nth]], &frame);
                    passes[nth] = needed.max(passes[nth]);
                }
            }
        }
        for (&handle, passes) in handles.iter().zip(passes) {
            if world.bodies[handle].additional_pgs_iterations() != passes {
                world.bodies[handle].set_additional_pgs_iterations(passes);
            }
        }
    }
}

/// How many more passes than rapier's one `body` needs, for a joint that holds it at `frame`.
///
/// Rapier solves a motor as if the body were loose. One that is far from the axis for its size
/// then gets only a small share of the motor's push in each pass.
fn extra_passes(joint: &GenericJoint, body: &RigidBody, frame: &Pose) -> usize {
    let (mass, frame) = (body.mass_properties(), body.position() * frame);
    let axis = frame.rotation * Vector::X;
    let arm = (frame.translation - mass.world_com).cross(axis);
    let turn = match joint.motor_axes {
        JointAxesMask::ANG_X => axis * arm.length(),
        JointAxesMask::LIN_X if !joint.locked_axes.is_empty() => arm,
        _ => Vector::ZERO,
    };
    // In this many passes the error shrinks to 1/e, and four times as many leave 2% of it.
    let slowness = body.mass() * turn.dot(mass.effective_world_inv_inertia.mul_vec(turn));
    ((4.0 * slowness) as usize).clamp(PASSES.0, PASSES.1).next_power_of_two() - 1
}

fn match_joint(
    world: &mut PhysicsWorld,
    link: &Link,
    handles: &[RigidBodyHandle],
    old: Option<Copied>,
) -> Copied {
    let (mut old_carrier, mut carrier) = (old.and_then(|old| old.carrier), None);
    let mut is_moving = link.is_moving;
    let bodies = link.ends.map(|end| match end {
        End::Body(nth) => handles[nth],
        End::Held(pose) => {
            is_moving |= old_carrier.is_some_and(|(_, from)| from != pose);
            carrier.insert((match_carrier(world, old_carrier.take(), pose), pose)).0
        }
    });
    if let Some((unused, _)) = old_carrier {
        world.remove_body(unused);
    }
    if is_moving {
        link.bodies().for_each(|(nth, _)| world.bodies[handles[nth]].wake_up(true));
    }

    let known = old.and_then(|old| Some((old.joint, world.impulse_joints.get(old.joint)?.clone())));
    let joint = match known {
        Some((handle, known)) if [known.body1(), known.body2()] == bodies => {
            let wanted = continued(link.joint, &known.data, world.bodies[bodies[1]].translation());
            if wanted != known.data
                && let Some(joint) = world.impulse_joints.get_mut(handle, true)
            {
                // What it carried on axes that are now free must not push when they lock again.
                if wanted.locked_axes != joint.data.locked_axes {
                    joint.impulses = Default::default();
                }
                joint.data = wanted;
            }
            handle
        }
        stale => {
            if let Some((handle, _)) = stale {
                world.remove_impulse_joint(handle);
            }
            world.insert_impulse_joint(bodies[0], bodies[1], link.joint)
        }
    };
    Copied { joint, carrier }
}

fn match_carrier(
    world: &mut PhysicsWorld,
    old: Option<(RigidBodyHandle, Pose)>,
    pose: Pose,
) -> RigidBodyHandle {
    let Some((mut carrier, from)) = old else {
        return world.insert_body(RigidBodyBuilder::fixed().pose(pose));
    };
    if from != pose {
        if world.bodies[carrier].is_fixed() {
            world.remove_body(carrier);
            carrier = world.insert_body(RigidBodyBuilder::kinematic_position_based().pose(from));
        }
        move_carrier(&mut world.bodies[carrier], &from, pose);
    }
    carrier
}

/// `wanted`, with the impulses that `known` has built up, and with its frames where those differ
/// only by the rounding of a trip through world space at `place`.
fn continued(mut wanted: GenericJoint, known: &GenericJoint, place: Vector) -> GenericJoint {
    for (new, old) in [
        (&mut wanted.local_frame1, known.local_frame1),
        (&mut wanted.local_frame2, known.local_frame2),
    ] {
        if is_near(&old, new, place) {
            *new = old;
        }
    }
    for axis in 0..6 {
        if wanted.limit_axes.bits() & (1 << axis) != 0 {
            wanted.limits[axis].impulse = known.limits[axis].impulse;
        }
        if wanted.motor_axes.bits() & (1 << axis) != 0 {
            wanted.motors[axis].impulse = known.motors[axis].impulse;
        }
    }
    wanted
}
