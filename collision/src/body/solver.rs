//! The bridge to rapier. Each step it is handed the dynamic bodies and the obstacles near them,
//! updates rapier's copies to match, and removes the copies of whatever it was not handed.

use std::collections::{BTreeMap, BTreeSet};

use parry3d::math::{Pose, Vector};
use parry3d::shape::SharedShape;
use rapier3d::dynamics::{
    CoefficientCombineRule, MassProperties, RigidBody, RigidBodyBuilder, RigidBodyHandle,
};
use rapier3d::geometry::{ColliderBuilder, ColliderHandle, SolverFlags};
use rapier3d::pipeline::{
    ActiveHooks, ContactModificationContext, PairFilterContext, PhysicsHooks, PhysicsWorld,
};
use serde::{Deserialize, Serialize};

use super::Body;
use super::joint::links::{Link, Links};
use super::seams::{SMOOTHED, Seams};
use crate::geometry::{Form, Gap, Polytope, Solid, from_parry, in_range, to_parry};
use crate::response::ResponseSummary;
use crate::world::passing;
use crate::{Collider, CollisionResponse};

/// An obstacle that goes further than this in a step, in metres, was teleported and pushes nothing.
const LONGEST_PUSH: f32 = 2.0;

/// One collider, of a dynamic body or of an obstacle.
pub(super) struct Part<'a> {
    pub solver_id: u64,
    pub solid: &'a Solid,
    pub collider: &'a Collider,
    pub summary: ResponseSummary,
    pub friction: f32,
    pub bounce: f32,
}

/// One dynamic body. The step updates `body` and `pose`.
pub(super) struct DynamicBody<'a> {
    pub body: Body,
    pub pose: Pose,
    pub moved_by_caller: bool,
    pub parts: Vec<Part<'a>>,
    /// Names one of the joint ends that are on it.
    pub joint_end: Option<[u64; 2]>,
}

impl DynamicBody<'_> {
    /// What its copy is known by between steps; nothing, if it has nothing to remember. No collider
    /// has the solver id 0.
    fn key(&self) -> Vec<u64> {
        match self.joint_end.filter(|_| self.parts.is_empty()) {
            Some([joint, side]) => {
                vec![
                    0,
                    joint,
                    side,
                    self.body.mass.to_bits().into(),
                    self.body.lock_rotation.into(),
                ]
            }
            None => self.parts.iter().map(|part| part.solver_id).collect(),
        }
    }
}

/// What holds the bodies back in one step.
pub(super) struct Surroundings<'a> {
    pub obstacles: &'a [Part<'a>],
    pub near_seams: &'a [NearSeams<u64>],
    /// The pairs that pass through each other, with the lower solver id first.
    pub passing: &'a BTreeSet<[u64; 2]>,
    pub links: &'a mut [Link],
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
        Self { world, bodies, obstacles, links: self.links.clone() }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Obstacle {
    collider: ColliderHandle,
    /// A kinematic body to carry it, from the first time it moves.
    carrier: Option<RigidBodyHandle>,
    pose: Pose,
}

/// Answers rapier's questions during one step.
struct Hooks<'a> {
    parts: BTreeMap<u64, &'a Part<'a>>,
    passing: &'a BTreeSet<[u64; 2]>,
    seams: Seams,
}

impl PhysicsHooks for Hooks<'_> {
    fn filter_contact_pair(&self, pair: &PairFilterContext<'_>) -> Option<SolverFlags> {
        let part = |handle| self.parts.get(&(pair.colliders.get(handle)?.user_data as u64));
        let (a, b) = (part(pair.collider1)?, part(pair.collider2)?);
        if self.passing.contains(&passing::pair(a.solver_id, b.solver_id)) {
            return None;
        }
        let response = a.summary.with(b.summary, || (&a.collider.answers, &b.collider.answers));
        let hidden = |body, obstacle| {
            self.seams.hides_from_sweep(pair.bodies, &pair.colliders[body], obstacle) == Some(true)
        };
        // A sweep names the fast body first.
        (response == CollisionResponse::Block && !hidden(pair.collider1, pair.collider2))
            .then(SolverFlags::default)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext<'_>) {
        self.seams.smooth(context, |id| self.parts.get(&id).map(|part| part.solid));
    }
}

impl Solver {
    /// Returns the solver ids of the pairs that pushed on each other.
    pub fn step(
        &mut self,
        bodies: &mut [DynamicBody<'_>],
        Surroundings { obstacles, near_seams, passing, links }: Surroundings<'_>,
        gravity: Vector,
        dt: f32,
    ) -> Vec<(u64, u64, Gap)> {
        if std::mem::replace(&mut self.world.gravity, gravity) != gravity {
            self.world.wake_up_all(true);
        }
        self.world.integration_parameters.dt = dt;
        self.match_obstacles(obstacles);
        let handles = self.match_bodies(bodies);
        for (dynamic, &handle) in bodies.iter().zip(&handles) {
            self.write(dynamic, handle, dt);
        }

        let parts = bodies.iter().flat_map(|dynamic| &dynamic.parts).chain(obstacles);
        let parts = parts.map(|part| (part.solver_id, part)).collect();
        let seams = self.prepare_seams(near_seams, bodies, &handles, &parts);
        let (hooks, mut hits) = (Hooks { parts, passing, seams }, Vec::new());
        let mut grounded = BTreeSet::new();
        self.links.step(&mut self.world, links, &handles, |world| {
            world.step_with_events(&hooks, &());
            grounded = Self::contacts(world, &mut hits);
        });

        for (dynamic, &handle) in bodies.iter_mut().zip(&handles) {
            self.read(dynamic, handle);
            dynamic.body.grounded =
                dynamic.parts.iter().any(|part| grounded.contains(&part.solver_id));
            if dynamic.parts.is_empty() && dynamic.joint_end.is_none() {
                // A lone body with no collider has no key in `bodies`, and no contacts to remember.
                self.world.remove_body(handle);
            }
        }
        hits
    }

    /// Whether nothing that it holds is awake.
    pub fn is_idle(&self) -> bool {
        self.world.islands.num_active_bodies() == 0 && self.links.is_empty()
    }

    /// Takes steps in which nothing is awake, and nothing has changed.
    pub fn idle(&mut self, steps: u32) {
        let passing = &BTreeSet::new();
        let hooks = Hooks { parts: BTreeMap::new(), passing, seams: Seams::default() };
        (0..steps).for_each(|_| self.world.step_with_events(&hooks, &()));
    }

    /// `near_seams` is in the order of `bodies` and their parts.
    fn prepare_seams(
        &mut self,
        near_seams: &[NearSeams<u64>],
        bodies: &[DynamicBody<'_>],
        handles: &[RigidBodyHandle],
        parts: &BTreeMap<u64, &Part<'_>>,
    ) -> Seams {
        let (mut seams, mut near_seams) = (Seams::default(), near_seams.iter().peekable());
        for (dynamic, &handle) in bodies.iter().zip(handles) {
            for (nth, part) in dynamic.parts.iter().enumerate() {
                let Some(near) = near_seams.next_if(|it| it.collider == part.solver_id) else {
                    continue;
                };
                let collider = self.world.bodies[handle].colliders()[nth];
                let obstacles =
                    near.obstacles.iter().map(|id| (self.obstacles[id].collider, parts[id].solid));
                seams.prepare(&mut self.world, collider, obstacles, &near.strikers);
            }
        }
        seams.choose_dispatcher(&mut self.world);
        seams
    }

    fn match_obstacles(&mut self, parts: &[Part<'_>]) {
        let mut old = std::mem::take(&mut self.obstacles);
        for part in parts {
            let pose = part.solid.pose;
            let mut obstacle = match old.remove(&part.solver_id) {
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
            self.obstacles.insert(part.solver_id, obstacle);
        }
        for gone in old.into_values() {
            self.world.remove_collider(gone.collider);
            if let Some(carrier) = gone.carrier {
                self.world.remove_body(carrier);
            }
        }
    }

    fn match_bodies(&mut self, bodies: &[DynamicBody<'_>]) -> Vec<RigidBodyHandle> {
        let mut old = std::mem::take(&mut self.bodies);
        let mut handles = Vec::with_capacity(bodies.len());
        for dynamic in bodies {
            let key = dynamic.key();
            let handle = old.remove(&key).unwrap_or_else(|| self.build(dynamic));
            if !key.is_empty() {
                self.bodies.insert(key, handle);
            }
            handles.push(handle);
        }
        for gone in old.into_values() {
            self.world.remove_body(gone);
        }
        handles
    }

    fn build(&mut self, dynamic: &DynamicBody<'_>) -> RigidBodyHandle {
        let mut builder = RigidBodyBuilder::dynamic().pose(dynamic.pose);
        if dynamic.body.lock_rotation {
            builder = builder.lock_rotations();
        }
        if dynamic.parts.iter().any(|part| part.collider.swept) {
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
    /// left alone.
    fn write(&mut self, dynamic: &DynamicBody<'_>, handle: RigidBodyHandle, dt: f32) {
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
            return;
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
    }

    fn read(&mut self, dynamic: &mut DynamicBody<'_>, handle: RigidBodyHandle) {
        let rigid = &self.world.bodies[handle];
        let (pose, velocity, spin) = (*rigid.position(), rigid.linvel(), rigid.angvel());
        let valid =
            rigid.is_enabled() && pose.is_finite() && velocity.is_finite() && spin.is_finite();
        if valid && pose.rotation.length_squared() > 0.25 {
            dynamic.pose =
                if rigid.is_sleeping() && dynamic.body.asleep { dynamic.pose } else { pose };
            dynamic.body.velocity = from_parry(in_range(velocity));
            dynamic.body.angular_velocity = from_parry(in_range(spin));
            dynamic.body.asleep = rigid.is_sleeping();
        } else {
            // Extreme numbers broke rapier's copy. The body stops where it was, and is built again.
            [dynamic.body.velocity, dynamic.body.angular_velocity] = [from_parry(Vector::ZERO); 2];
            self.bodies.retain(|_, other| *other != handle);
            if self.links.is_empty() {
                self.world.remove_body(handle);
            } else {
                // Rapier does not save the news that joints went with it, so it goes in the next
                // step, which matches nothing to this key.
                self.bodies.insert(vec![0, handle.into_raw_parts().0.into()], handle);
            }
        }
    }

    /// Adds the pairs that pushed on each other to `hits`, and returns the solver ids of the
    /// colliders that rest on something.
    fn contacts(world: &PhysicsWorld, hits: &mut Vec<(u64, u64, Gap)>) -> BTreeSet<u64> {
        let mut grounded = BTreeSet::new();
        for pair in world.contact_pairs().filter(|pair| pair.has_any_active_contact()) {
            let colliders = &world.colliders;
            let (Some(a), Some(b)) = (colliders.get(pair.collider1), colliders.get(pair.collider2))
            else {
                continue;
            };
            let (first, second) = (a.user_data as u64, b.user_data as u64);
            let pushed = pair.total_impulse_magnitude() > 0.0;
            for manifold in pair.manifolds() {
                let near = manifold.points.iter().any(|point| point.dist < 0.02);
                let up = match manifold.data.user_data {
                    SMOOTHED => manifold.data.normal.y,
                    _ => (a.rotation() * manifold.local_n1).y,
                };
                if near && pushed && up.abs() > 0.7 {
                    grounded.insert(if up > 0.0 { second } else { first });
                }
            }
            let Some((manifold, contact)) = pair.find_deepest_contact().filter(|_| pushed) else {
                continue;
            };
            // Bodies have moved since the contact was found, so a static side gives the true point.
            let gap = if a.parent().is_none() {
                let normal = a.rotation() * manifold.local_n1;
                Gap { distance: contact.dist, normal, point: a.position() * contact.local_p1 }
            } else {
                let normal = b.rotation() * -manifold.local_n2;
                Gap { distance: contact.dist, normal, point: b.position() * contact.local_p2 }
            };
            if gap.normal.is_normalized() && gap.point.is_finite() && gap.distance.is_finite() {
                hits.push((first, second, gap));
            }
        }
        grounded
    }
}

impl Part<'_> {
    fn builder(&self, shape: SharedShape) -> ColliderBuilder {
        ColliderBuilder::new(shape)
            .user_data(self.solver_id.into())
            .friction(self.friction)
            .friction_combine_rule(CoefficientCombineRule::GeometricMean)
            .restitution(self.bounce)
            .restitution_combine_rule(CoefficientCombineRule::Max)
    }

    fn shape(&self) -> SharedShape {
        match self.solid.form {
            Form::Round { half_height: 0.0, radius } => SharedShape::ball(radius),
            Form::Round { half_height, radius } => SharedShape::capsule_y(half_height, radius),
            Form::Cuboid { half } => SharedShape::cuboid(half.x, half.y, half.z),
            Form::Cylinder { half_height, radius } => SharedShape::cylinder(half_height, radius),
            Form::Hull(ref hull) => SharedShape(hull.shape.clone()),
            Form::Mesh(ref mesh) => SharedShape(mesh.clone()),
        }
    }

    /// A shape with a volume: a mesh becomes its convex hull, thickened if it is flat.
    fn filled_shape(&self) -> SharedShape {
        let Form::Mesh(surface) = &self.solid.form else { return self.shape() };
        let hull = Polytope::new(surface.vertices()).or_else(|_| {
            let depth = 0.005_f32.max(surface.local_aabb().extents().length() * 1e-4);
            let side = surface.triangles().find_map(|it| it.normal()).unwrap_or(Vector::Y) * depth;
            Polytope::new(
                &surface
                    .vertices()
                    .iter()
                    .flat_map(|&it| [it - side, it + side])
                    .collect::<Vec<_>>(),
            )
        });
        hull.map_or_else(|_| SharedShape::ball(0.01), |hull| SharedShape(hull.shape))
    }
}
