//! Stepping a world that has joints, and breaking those that are overloaded.

use parry3d::math::{Pose, Vector};
use rapier3d::dynamics::{IntegrationParameters, RigidBodyHandle};
use rapier3d::pipeline::PhysicsWorld;

use super::links::{Link, Links};
use super::load::Load;

/// How many substeps rapier cuts a step into.
const SUBSTEPS: usize = 4;

/// One step, whole or in parts.
///
/// Rapier tells only what a joint carried in its last substep, and a blow may be over by then. So
/// where that decides a break, each substep is made a step of its own.
pub(in crate::body) struct Parts {
    pub count: usize,
    whole: IntegrationParameters,
    /// The kinematic bodies that move, with where from and where to.
    carriers: Vec<(RigidBodyHandle, Pose, Pose)>,
    /// How fast the bodies came in. One that is not listed was still.
    speeds: Vec<(RigidBodyHandle, f32)>,
}

impl Parts {
    /// `carriers` has every kinematic body that may move, and `bodies` every dynamic one.
    pub fn begin(
        world: &mut PhysicsWorld,
        can_break: bool,
        mut carriers: Vec<RigidBodyHandle>,
        bodies: &[RigidBodyHandle],
    ) -> Self {
        let (count, whole) = (if can_break { SUBSTEPS } else { 1 }, world.integration_parameters);
        world.integration_parameters.dt = whole.dt / count as f32;
        world.integration_parameters.num_solver_iterations = SUBSTEPS / count;
        world.integration_parameters.warmstart_joints = true;
        carriers.sort_unstable_by_key(|handle| handle.into_raw_parts());
        let carriers = (carriers.into_iter().map(|handle| (handle, &world.bodies[handle])))
            .filter(|(_, body)| body.is_kinematic() && body.position() != body.next_position())
            .map(|(handle, body)| (handle, *body.position(), *body.next_position()))
            .collect();
        let speeds = (bodies.iter().filter(|_| can_break))
            .map(|&handle| (handle, world.bodies[handle].linvel().length()))
            .collect();
        Self { count, whole, carriers, speeds }
    }

    /// Comes before each part. They count from 0.
    pub fn prepare(&self, world: &mut PhysicsWorld, part: usize) {
        for &(carrier, from, to) in &self.carriers {
            let share = (part + 1) as f32 / self.count as f32;
            let between = Pose::from_parts(
                from.translation.lerp(to.translation, share),
                from.rotation.lerp(to.rotation, share),
            );
            let next = if part + 1 == self.count { to } else { between };
            world.bodies[carrier].set_next_kinematic_position(next);
        }
        // This drops the order of joints that rapier keeps between steps and does not save.
        world.impulse_joints.map_attached_joints_mut(RigidBodyHandle::invalid(), |_, _, _, _| {});
    }

    /// The link of a joint that has rested until `part`.
    pub fn resumed(&self, link: &Link, part: usize) -> Link {
        let mut load = Load::default();
        (0..part).for_each(|_| load.add(&link.last_load, self.substeps()));
        Link { load, ..link.clone() }
    }

    /// Adds what `link` carried in the part just taken, and breaks it if that is too much.
    pub fn weigh(&self, world: &mut PhysicsWorld, links: &Links, part: usize, link: &mut Link) {
        let handle = links.handle(link);
        let Some(joint) = world.impulse_joints.get(handle).filter(|_| !link.broke) else { return };
        let bodies = [joint.body1(), joint.body2()];
        link.last_load = Load::of(joint, &world.bodies);
        link.load.add(&link.last_load, self.substeps());
        let Some(excess) = link.load.excess(link.strength, self.whole.dt) else { return };
        link.broke = true;
        give_back(world, bodies, link.load.impulse * excess, &self.speeds);
        // Rapier does not save the news of a removal, so the last part leaves that to the next step.
        if part + 1 < self.count {
            world.remove_impulse_joint(handle);
        }
    }

    pub fn finish(&self, world: &mut PhysicsWorld, links: &Links) {
        world.integration_parameters = self.whole;
        if links.is_empty() {
            // Neither is saved with a world that has no joints, so a loaded one would differ.
            (world.impulse_joints, world.physics_pipeline) = Default::default();
        }
    }

    fn substeps(&self) -> f32 {
        (SUBSTEPS / self.count) as f32
    }
}

/// Undoes the part of a joint's pull that was beyond its strength, so that a blow carries on
/// through what it breaks. No end leaves faster than it, or anything that touches it, came in;
/// `speeds` has those.
fn give_back(
    world: &mut PhysicsWorld,
    ends: [RigidBodyHandle; 2],
    impulse: Vector,
    speeds: &[(RigidBodyHandle, f32)],
) {
    let colliders = ends.iter().flat_map(|&end| world.bodies[end].colliders());
    let pairs = colliders.flat_map(|&collider| world.narrow_phase.contact_pairs_with(collider));
    let touching = (pairs.filter(|pair| pair.has_any_active_contact()))
        .flat_map(|pair| [pair.collider1, pair.collider2])
        .filter_map(|collider| world.colliders.get(collider)?.parent());
    let near: Vec<_> = touching.chain(ends).collect();
    let before = speeds.iter().filter(|(body, _)| near.contains(body)).map(|&(_, speed)| speed);
    let now = near.iter().map(|&body| world.bodies[body].linvel().length());
    let fastest = before.chain(now).fold(0.0, f32::max);
    for (end, sign) in ends.into_iter().zip([-1.0, 1.0]) {
        let body = &world.bodies[end];
        let velocity = body.linvel() + impulse * (sign / body.mass());
        if body.is_dynamic() && velocity.is_finite() {
            world.bodies[end].set_linvel(velocity.clamp_length_max(fastest), true);
        }
    }
}
