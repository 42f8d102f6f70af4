//! The bridge to rapier. Each step it is handed the restless bodies and the obstacles near them,
//! updates rapier's copies to match, and removes the copies of what has gone.

mod contacts;
mod hooks;
mod part;

use std::collections::{BTreeMap, BTreeSet};

use parry3d::math::{Pose, Vector};
use rapier3d::dynamics::{MassProperties, RigidBody, RigidBodyBuilder, RigidBodyHandle};
use rapier3d::geometry::ColliderHandle;
use rapier3d::pipeline::{ActiveHooks, PhysicsWorld};
use serde::{Deserialize, Serialize};

use self::hooks::{Hooks, Known};
pub(super) use self::part::Part;
use super::Body;
use super::joint::links::{Link, Links};
use super::joint::parts::Parts;
use super::seams::Seams;
use crate::geometry::{Solid, from_parry, in_range, to_parry};

/// An obstacle that goes further than this in a step, in metres, was teleported and pushes nothing.
const LONGEST_PUSH: f32 = 2.0;

pub(super) struct DynamicBody<'a> {
    pub body: &'a Body,
    pub pose: Pose,
    pub moved_by_caller: bool,
    pub parts: &'a [Part<'a>],
    /// Names one of the joint ends that are on it.
    pub joint_end: Option<[u64; 2]>,
}

impl DynamicBody<'_> {
    /// What its copy is known by between steps; nothing, if it has nothing to remember. No collider
    /// has the solver id 0.
    fn write_key(&self, key: &mut Vec<u64>) {
        key.clear();
        let Body { mass, lock_rotation, .. } = *self.body;
        match self.joint_end.filter(|_| self.parts.is_empty()) {
            Some([joint, side]) => {
                key.extend([0, joint, side, mass.to_bits().into(), lock_rotation.into()])
            }
            None => key.extend(self.parts.iter().map(|part| part.solver_id)),
        }
    }
}

/// What holds the bodies back in one step.
pub(super) struct Surroundings<'a> {
    pub obstacles: &'a [Part<'a>],
    pub near_seams: &'a [NearSeams<u64>],
    pub links: &'a [&'a Link],
    /// Whether any joint could break, resting or not.
    pub can_break: bool,
    /// By slot.
    pub solids: &'a [Solid],
}

/// The copies that the next step removes unless it is handed them. Any other is a resting one's.
#[derive(Clone, Default)]
pub(super) struct Unsure {
    pub bodies: Vec<RigidBodyHandle>,
    pub obstacles: Vec<u64>,
    pub links: Vec<u64>,
}

impl Unsure {
    pub fn is_empty(&self) -> bool {
        self.bodies.is_empty() && self.obstacles.is_empty() && self.links.is_empty()
    }
}

/// Replaces `unsure` by what a step was `handed`, and returns the rest of it, in order.
pub(super) fn replace_unsure(unsure: &mut Vec<u64>, handed: Vec<u64>) -> BTreeSet<u64> {
    let old = std::mem::replace(unsure, handed);
    let mut gone = if old == *unsure { BTreeSet::new() } else { BTreeSet::from_iter(old) };
    if !gone.is_empty() {
        unsure.iter().for_each(|id| _ = gone.remove(id));
    }
    gone
}

/// A step that is under way.
pub(super) struct Step {
    seams: Seams,
    /// Only a world with joints has them.
    parts: Option<Parts>,
}

impl Step {
    pub fn parts(&self) -> usize {
        self.parts.as_ref().map_or(1, |parts| parts.count)
    }

    /// The link of a joint that has rested until `part`.
    pub fn resumed(&self, link: &Link, part: usize) -> Link {
        self.parts.as_ref().map_or_else(|| link.clone(), |parts| parts.resumed(link, part))
    }
}

/// Has the kinematic body `carrier` go from one pose to another in the next step.
pub(super) fn move_carrier(carrier: &mut RigidBody, from: &Pose, to: Pose) {
    if from.translation.distance(to.translation) > LONGEST_PUSH {
        carrier.set_position(to, true);
    }
    carrier.set_next_kinematic_position(to);
}

/// Whether two poses on a body differ only by the rounding of a trip through world space at `place`.
pub(super) fn is_near(old: &Pose, new: &Pose, place: Vector) -> bool {
    old.translation.abs_diff_eq(new.translation, 1e-4 + 2e-6 * place.abs().max_element())
        && [new.rotation, -new.rotation].iter().any(|&new| old.rotation.abs_diff_eq(new, 1e-4))
}

/// A collider of a dynamic body that is near enough to several obstacles, or to a mesh, to meet a
/// seam in this step. Colliders are named by `Key`.
pub(super) struct NearSeams<Key> {
    pub collider: Key,
    pub obstacles: Vec<Key>,
    /// The velocities of the bodies that may hit it.
    pub strikers: Vec<Vector>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Solver {
    #[serde(with = "super::snapshot::rigid_part")]
    pub world: PhysicsWorld,
    /// Keyed by the solver ids of their colliders.
    bodies: BTreeMap<Vec<u64>, RigidBodyHandle>,
    obstacles: BTreeMap<u64, Obstacle>,
    #[serde(skip)]
    pub links: Links,
    #[serde(skip)]
    known: Known,
    /// Whether a joint could break in the last step.
    #[serde(skip)]
    can_break: bool,
}

/// Leaves out what a save does: rapier's scratch space, and its kinds of body that are never used.
impl Clone for Solver {
    fn clone(&self) -> Self {
        let world = PhysicsWorld {
            gravity: self.world.gravity,
            integration_parameters: self.world.integration_parameters,
            islands: self.world.islands.clone(),
            broad_phase: self.world.broad_phase.clone(),
            narrow_phase: self.world.narrow_phase.clone(),
            bodies: self.world.bodies.clone(),
            colliders: self.world.colliders.clone(),
            impulse_joints: self.world.impulse_joints.clone(),
            ..PhysicsWorld::new()
        };
        let (bodies, obstacles) = (self.bodies.clone(), self.obstacles.clone());
        let (links, known) = (self.links.clone(), self.known.clone());
        Self { world, bodies, obstacles, links, known, can_break: self.can_break }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Obstacle {
    collider: ColliderHandle,
    /// A kinematic body to carry it, from the first time it moves.
    carrier: Option<RigidBodyHandle>,
    pose: Pose,
}

impl Solver {
    /// Every copy that it holds.
    pub fn contents(&self) -> Unsure {
        Unsure {
            bodies: self.bodies.values().copied().collect(),
            obstacles: self.obstacles.keys().copied().collect(),
            links: self.links.solver_ids().collect(),
        }
    }

    /// Prepares a step, after which `unsure` lists what it was handed, in the same order. It also
    /// returns, for each body, whether there was nothing to pass on or to look out for.
    pub fn begin(
        &mut self,
        bodies: &[DynamicBody<'_>],
        around: &Surroundings<'_>,
        unsure: &mut Unsure,
        gravity: Vector,
        dt: f32,
    ) -> (Step, Vec<bool>) {
        if std::mem::replace(&mut self.world.gravity, gravity) != gravity {
            self.world.wake_up_all(true);
        }
        (self.world.integration_parameters.dt, self.can_break) = (dt, around.can_break);
        let mut carriers = self.match_obstacles(around.obstacles, &mut unsure.obstacles);
        self.match_bodies(bodies, &mut unsure.bodies);
        let handles = &unsure.bodies;
        let mut untouched: Vec<_> = bodies
            .iter()
            .zip(handles)
            .map(|(body, &handle)| !self.write(body, handle, dt))
            .collect();
        let seams = self.prepare_seams(around, bodies, handles);
        for (is_untouched, body) in untouched.iter_mut().zip(bodies) {
            *is_untouched &= !body.parts.iter().any(|part| seams.minds(part.solver_id));
        }
        let parts = (!around.links.is_empty() || !self.links.is_empty()).then(|| {
            self.links.match_joints(&mut self.world, around.links, &mut unsure.links, handles);
            carriers.extend(around.links.iter().filter_map(|link| self.links.carrier(link)));
            Parts::begin(&mut self.world, around.can_break, carriers, handles)
        });
        (Step { seams, parts }, untouched)
    }

    /// Takes one part of a step. `passing` has the pairs that pass through each other.
    pub fn advance(
        &mut self,
        step: &Step,
        part: usize,
        solids: &[Solid],
        passing: Option<&BTreeSet<[u64; 2]>>,
    ) {
        step.parts.iter().for_each(|parts| parts.prepare(&mut self.world, part));
        let hooks = Hooks { known: &self.known, solids, passing, seams: &step.seams };
        self.world.step_with_events(&hooks, &());
    }

    /// Adds what `link` carried in the part just taken, and breaks it if that is too much.
    pub fn weigh(&mut self, step: &Step, part: usize, link: &mut Link) {
        step.parts.iter().for_each(|parts| parts.weigh(&mut self.world, &self.links, part, link));
    }

    pub fn finish(&mut self, step: &Step) {
        step.parts.iter().for_each(|parts| parts.finish(&mut self.world, &self.links));
    }

    /// Whether nothing that it holds is awake.
    pub fn is_idle(&self) -> bool {
        self.world.islands.num_active_bodies() == 0
    }

    /// Takes steps in which nothing is awake, and nothing has changed.
    pub fn idle(&mut self, steps: u32) {
        let parts = (!self.links.is_empty())
            .then(|| Parts::begin(&mut self.world, self.can_break, Vec::new(), &[]));
        let step = Step { seams: Seams::default(), parts };
        for part in (0..steps).flat_map(|_| 0..step.parts()) {
            self.advance(&step, part, &[], None);
        }
        self.finish(&step);
    }

    /// `near_seams` is in the order of `bodies` and their parts.
    fn prepare_seams(
        &mut self,
        around: &Surroundings<'_>,
        bodies: &[DynamicBody<'_>],
        handles: &[RigidBodyHandle],
    ) -> Seams {
        let (mut seams, mut near_seams) = (Seams::default(), around.near_seams.iter().peekable());
        for (dynamic, &handle) in bodies.iter().zip(handles) {
            for (nth, part) in dynamic.parts.iter().enumerate() {
                let Some(near) = near_seams.next_if(|it| it.collider == part.solver_id) else {
                    continue;
                };
                let collider = self.world.bodies[handle].colliders()[nth];
                let obstacles = near.obstacles.iter().filter_map(|id| {
                    Some((
                        self.obstacles[id].collider,
                        &around.solids[self.known.slot(*id)? as usize],
                    ))
                });
                seams.prepare(&mut self.world, collider, obstacles, &near.strikers);
            }
        }
        seams.choose_dispatcher(&mut self.world);
        seams
    }

    /// Returns the bodies that carry those of `parts` which have ever moved.
    fn match_obstacles(
        &mut self,
        parts: &[Part<'_>],
        unsure: &mut Vec<u64>,
    ) -> Vec<RigidBodyHandle> {
        let mut carriers = Vec::new();
        for part in parts {
            let pose = part.solid.pose;
            let mut obstacle = match self.obstacles.get(&part.solver_id).copied() {
                Some(obstacle) if obstacle.carrier.is_none() && obstacle.pose != pose => {
                    self.world.remove_collider(obstacle.collider);
                    let carrier = RigidBodyBuilder::kinematic_position_based().pose(obstacle.pose);
                    let (carrier, collider) =
                        self.world.insert(carrier, part.builder(part.shape()));
                    Obstacle { collider, carrier: Some(carrier), ..obstacle }
                }
                Some(obstacle) => obstacle,
                None => {
                    let builder = part.builder(part.shape()).position(pose);
                    Obstacle {
                        collider: self.world.insert_collider(builder, None),
                        carrier: None,
                        pose,
                    }
                }
            };
            if let Some(carrier) = obstacle.carrier.filter(|_| obstacle.pose != pose) {
                move_carrier(&mut self.world.bodies[carrier], &obstacle.pose, pose);
            }
            obstacle.pose = pose;
            carriers.extend(obstacle.carrier);
            self.obstacles.insert(part.solver_id, obstacle);
        }
        for id in replace_unsure(unsure, parts.iter().map(|part| part.solver_id).collect()) {
            let Some(gone) = self.obstacles.remove(&id) else { continue };
            self.known.forget(id);
            self.world.remove_collider(gone.collider);
            if let Some(carrier) = gone.carrier {
                self.world.remove_body(carrier);
            }
        }
        carriers
    }

    fn match_bodies(&mut self, bodies: &[DynamicBody<'_>], unsure: &mut Vec<RigidBodyHandle>) {
        let (old, mut key) =
            (std::mem::replace(unsure, Vec::with_capacity(bodies.len())), Vec::new());
        for dynamic in bodies {
            dynamic.write_key(&mut key);
            unsure.push(self.bodies.get(&key).copied().unwrap_or_else(|| {
                let handle = self.build(dynamic);
                self.bodies.extend((!key.is_empty()).then(|| (key.clone(), handle)));
                handle
            }));
        }
        if old == *unsure {
            return;
        }
        let handed: BTreeSet<_> = unsure.iter().map(|it| it.into_raw_parts()).collect();
        let old = old.into_iter().filter(|&it| self.world.bodies.contains(it));
        let gone: BTreeSet<_> =
            old.map(|it| it.into_raw_parts()).filter(|it| !handed.contains(it)).collect();
        if !gone.is_empty() {
            let is_gone = |_: &_, it: &mut RigidBodyHandle| gone.contains(&it.into_raw_parts());
            for (key, handle) in self.bodies.extract_if(.., is_gone) {
                key.iter().take_while(|&&id| id != 0).for_each(|&id| self.known.forget(id));
                self.world.remove_body(handle);
            }
        }
    }

    fn build(&mut self, dynamic: &DynamicBody<'_>) -> RigidBodyHandle {
        let mut builder = RigidBodyBuilder::dynamic().pose(dynamic.pose);
        if dynamic.body.lock_rotation {
            builder = builder.lock_rotations();
        }
        if dynamic.parts.iter().any(|part| part.is_swept) {
            // Looking ahead is what stops two swept bodies, which rapier's own sweeps leave out.
            builder = builder.ccd_enabled(true).soft_ccd_prediction(10.0);
        }
        if dynamic.parts.is_empty() {
            let inertia = Vector::splat(dynamic.body.mass);
            builder = builder.additional_mass_properties(MassProperties::new(
                Vector::ZERO,
                dynamic.body.mass,
                inertia,
            ));
        }
        let handle = self.world.insert_body(builder);
        let shapes: Vec<_> = dynamic.parts.iter().map(Part::filled_shape).collect();
        let volume: f32 = shapes.iter().map(|shape| shape.mass_properties(1.0).mass()).sum();
        for (part, shape) in dynamic.parts.iter().zip(shapes) {
            let builder = part.builder(shape).density(dynamic.body.mass / volume.max(1e-18));
            let builder = builder.position(dynamic.pose.inv_mul(&part.solid.pose));
            self.world.insert_collider(
                builder.active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS),
                Some(handle),
            );
        }
        self.world.bodies[handle].recompute_mass_properties_from_colliders(&self.world.colliders);
        handle
    }

    /// Passes on what the caller changed. Any write wakes a rapier body, so an unchanged one is
    /// left alone. Returns whether there was anything.
    fn write(&mut self, dynamic: &DynamicBody<'_>, handle: RigidBodyHandle, dt: f32) -> bool {
        let PhysicsWorld { bodies, colliders, .. } = &mut self.world;
        let (body, rigid) = (&dynamic.body, &bodies[handle]);
        let (velocity, spin) = (to_parry(body.velocity), to_parry(body.angular_velocity));
        let mut changed = dynamic.moved_by_caller
            || (rigid.linvel(), rigid.angvel()) != (velocity, spin)
            || (rigid.linear_damping(), rigid.angular_damping())
                != (body.damping, body.angular_damping)
            || rigid.gravity_scale() != body.gravity_scale
            || [body.torque, body.twist, body.twist_impulse].map(to_parry) != [Vector::ZERO; 3];

        for (part, &collider) in dynamic.parts.iter().zip(rigid.colliders()) {
            let mount = dynamic.pose.inv_mul(&part.solid.pose);
            let kept = colliders[collider]
                .position_wrt_parent()
                .is_some_and(|old| is_near(old, &mount, dynamic.pose.translation));
            if !kept {
                colliders[collider].set_position_wrt_parent(mount);
                changed = true;
            }
        }
        if !changed {
            return false;
        }

        let rigid = &mut bodies[handle];
        rigid.wake_up(true);
        if dynamic.moved_by_caller {
            rigid.set_position(dynamic.pose, true);
        }
        rigid.set_linvel(velocity, true);
        rigid.set_angvel(spin, true);
        rigid.set_linear_damping(body.damping);
        rigid.set_angular_damping(body.angular_damping);
        rigid.set_gravity_scale(body.gravity_scale, true);
        let center = dynamic.pose.transform_point(rigid.local_center_of_mass());
        let twist =
            to_parry(body.twist + body.torque * dt) - center.cross(to_parry(body.twist_impulse));
        rigid.apply_torque_impulse(twist, true);
        true
    }

    /// Updates `body`, which began the step at `start`, and returns its pose unless the step failed.
    pub fn read(&mut self, handle: RigidBodyHandle, body: &mut Body, start: Pose) -> Option<Pose> {
        let rigid = &self.world.bodies[handle];
        let (pose, velocity, spin) = (*rigid.position(), rigid.linvel(), rigid.angvel());
        let valid =
            rigid.is_enabled() && pose.is_finite() && velocity.is_finite() && spin.is_finite();
        if valid && pose.rotation.length_squared() > 0.25 {
            let has_slept = std::mem::replace(&mut body.asleep, rigid.is_sleeping()) && body.asleep;
            body.velocity = from_parry(in_range(velocity));
            body.angular_velocity = from_parry(in_range(spin));
            return Some(if has_slept { start } else { pose });
        }
        // Extreme numbers broke rapier's copy. The body stops where it was, and is built again.
        [body.velocity, body.angular_velocity] = [from_parry(Vector::ZERO); 2];
        self.bodies.retain(|_, other| *other != handle);
        if self.links.is_empty() {
            self.world.remove_body(handle);
        } else {
            // Rapier does not save the news that joints went with it, so it goes in the next step,
            // which matches nothing to this key.
            self.bodies.insert(vec![0, handle.into_raw_parts().0.into()], handle);
        }
        None
    }
}
