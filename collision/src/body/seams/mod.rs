//! Sliding over the seams between flush colliders, which are also called ghost collisions.
//!
//! Rapier looks at each pair of colliders alone, so it takes the hidden side of the next floor tile
//! for a wall. Such a contact is given the normal of the surface that the tiles make together.
//!
//! The hook that does so is switched on by a flag that is part of the saved state. A collider gets
//! that flag only when a seam is about to push it, so a game that meets none keeps its hashes.

mod approach;
mod refresh;
mod surface;

use std::collections::BTreeMap;

use parry3d::bounding_volume::BoundingVolume;
use parry3d::math::{Pose, Vector};
use parry3d::query::DefaultQueryDispatcher;
use rapier3d::dynamics::RigidBodySet;
use rapier3d::geometry::{Collider, ColliderHandle};
use rapier3d::pipeline::{ActiveHooks, ContactModificationContext, PhysicsWorld};

use self::approach::Approach;
use self::refresh::RefreshingDispatcher;
use self::surface::{ContactPoint, Surfaces};
use crate::geometry::{Form, Solid};

/// The `user_data` of a manifold whose solver normal is that of a surface, and not its own.
pub(super) const SMOOTHED: u32 = 1;

/// What is around the colliders that could meet a seam in one step.
#[derive(Default)]
pub(super) struct Seams {
    /// Keyed by solver id.
    neighbours: BTreeMap<u64, Neighbours>,
    /// One of those colliders has the flag.
    any_met: bool,
}

#[derive(Default)]
struct Neighbours {
    handles: Vec<ColliderHandle>,
    /// For each handle, the obstacle where it is when the step begins.
    solids: Vec<Solid>,
}

impl Neighbours {
    /// The surfaces around `collider` at `pose`, and the one that is `obstacle`.
    fn surfaces<'a>(
        &'a self,
        collider: &'a Collider,
        pose: Pose,
        obstacle: ColliderHandle,
    ) -> Option<(Surfaces<'a>, &'a Solid)> {
        let nth = self.handles.iter().position(|&handle| handle == obstacle)?;
        let shape = collider.shape().as_support_map()?;
        Some((Surfaces { obstacles: &self.solids, shape, pose }, &self.solids[nth]))
    }
}

impl Seams {
    /// Prepares a step for the collider `handle` of a body. Each of `obstacles`
    /// is where the step takes it, and `strikers` are the velocities of bodies that may hit this one.
    pub fn prepare<'a>(
        &mut self,
        world: &mut PhysicsWorld,
        handle: ColliderHandle,
        obstacles: impl Iterator<Item = (ColliderHandle, &'a Solid)> + Clone,
        strikers: &[Vector],
    ) {
        let (collider, dt) = (&world.colliders[handle], world.integration_parameters.dt);
        let velocity = |(handle, solid): (ColliderHandle, &Solid)| {
            (solid.pose.translation - world.colliders[handle].translation()) / dt
        };
        let moving = obstacles.clone().map(velocity).filter(|&it| it != Vector::ZERO);
        let strikers: Vec<_> = moving.chain(strikers.iter().copied()).collect();
        let asleep = collider.parent().is_none_or(|body| world.bodies[body].is_sleeping());
        if asleep && strikers.is_empty() {
            return;
        }

        let mut neighbours = Neighbours::default();
        for (handle, solid) in obstacles.clone() {
            let pose = *world.colliders[handle].position();
            neighbours.handles.push(handle);
            neighbours.solids.push(Solid { pose, form: solid.form.clone() });
        }
        let (id, hooks) = (collider.user_data as u64, collider.active_hooks());
        let approach = Approach { world, handle, neighbours: &neighbours, strikers };
        if !hooks.contains(ActiveHooks::MODIFY_SOLVER_CONTACTS) && { obstacles }
            .any(|it| approach.is_pushed_by_seam(it.0, velocity(it)) == Some(true))
        {
            world.colliders[handle].set_active_hooks(hooks | ActiveHooks::MODIFY_SOLVER_CONTACTS);
        }
        let hooks = world.colliders[handle].active_hooks();
        self.any_met |= hooks.contains(ActiveHooks::MODIFY_SOLVER_CONTACTS);
        self.neighbours.insert(id, neighbours);
    }

    /// Whether the collider with this solver id could meet a seam in this step.
    pub fn minds(&self, id: u64) -> bool {
        self.neighbours.contains_key(&id)
    }

    /// Ends the preparations for a step.
    pub fn choose_dispatcher(&self, world: &mut PhysicsWorld) {
        if self.any_met {
            world.narrow_phase.set_query_dispatcher(RefreshingDispatcher);
        } else {
            world.narrow_phase.set_query_dispatcher(DefaultQueryDispatcher);
        }
    }

    /// If a contact is at a seam, makes it a contact with the surface there. `solid` gives the shape
    /// that has a solver id.
    pub fn smooth<'a>(
        &self,
        context: &mut ContactModificationContext<'_>,
        solid: impl Fn(u64) -> Option<&'a Solid>,
    ) -> Option<()> {
        let (colliders, mut pair) = (context.colliders, [context.collider1, context.collider2]);
        let contact = context.rigid_mut()?;
        *contact.user_data = 0;
        let body_is_first = self.neighbours.contains_key(&(colliders[pair[0]].user_data as u64));
        if !body_is_first {
            pair.reverse();
        }
        let (collider, side) = (&colliders[pair[0]], if body_is_first { -1.0 } else { 1.0 });
        let (id, pose) = (collider.user_data as u64, *collider.position());
        let (surfaces, obstacle) = self.neighbours.get(&id)?.surfaces(collider, pose, pair[1])?;
        let ordered = |[a, b]: [Vector; 2]| if body_is_first { [a, b] } else { [b, a] };
        let points: Vec<_> = (contact.solver_contacts.iter())
            .map(|point| {
                let [on_body, on_obstacle] = ordered([point.anchor1, point.anchor2]);
                ContactPoint { on_body, on_obstacle, distance: point.dist }
            })
            .collect();
        let normal = *contact.normal * side;
        let plane = surfaces.under_false_contact(obstacle, normal, &points)?;

        let form = &solid(id)?.form;
        for (point, old) in contact.solver_contacts.iter_mut().zip(points) {
            let on_body = roll_point(form, &pose, old.on_body, normal, plane.normal);
            [point.anchor1, point.anchor2] = ordered([on_body, plane.project(on_body)]);
            point.dist = plane.height(on_body);
        }
        (*contact.normal, *contact.user_data) = (plane.normal * side, SMOOTHED);
        Some(())
    }

    /// Whether rapier's sweep of a fast body's `collider` should leave out `obstacle`, because it
    /// would stop the body short at a seam.
    pub fn hides_from_sweep(
        &self,
        bodies: &RigidBodySet,
        collider: &Collider,
        obstacle: ColliderHandle,
    ) -> Option<bool> {
        let neighbours = self.neighbours.get(&(collider.user_data as u64))?;
        let body = &bodies[collider.parent()?];
        // Rapier asks the same question when it looks for contacts, before the body has a motion.
        if body.next_position() == body.position() {
            return None;
        }
        let end = body.next_position() * collider.position_wrt_parent()?;
        let path = collider.compute_aabb().merged(&collider.shape().compute_aabb(&end));
        let (surfaces, obstacle) = neighbours.surfaces(collider, *collider.position(), obstacle)?;
        Some(surfaces.slides_onto(obstacle, &end, &path))
    }
}

/// Takes the `point` where a shape touches a surface whose normal is `from`, to where it would
/// touch one whose normal is `to`. Only on a round shape is that another point.
fn roll_point(form: &Form, pose: &Pose, point: Vector, from: Vector, to: Vector) -> Vector {
    match *form {
        Form::Round { radius, .. } => point + (from - to) * radius,
        Form::Cylinder { radius, .. } => {
            let axis = pose.rotation * Vector::Y;
            let down = -to.reject_from_normalized(axis);
            let on_axis = pose.translation + (point - pose.translation).project_onto(axis);
            let is_on_its_end = down.length() < 0.3;
            if is_on_its_end { point } else { on_axis + down.normalize() * radius }
        }
        _ => point,
    }
}
