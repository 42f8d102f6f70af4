//! Joints as components. The collision world knows each by the entity that has it.

use std::collections::BTreeSet;

use playhouse_collision::{Body, CollisionError, CollisionWorld};
use playhouse_components::{Context, Entity, Result, World};
use playhouse_kernel::{Failures, InWorld, PluginExt};
use playhouse_math::{Mat4, Vec3};

use super::current;
use super::stale_joints::can_be_held;
use super::sync::PhysicsCopy;
use crate::objects::lineage;

/// Holds the body that it is on, or is attached to, to another object or to the world.
///
/// Its anchor and axis are in the space of the entity that has it. Its methods are those of the
/// collision crate's [`Joint`](playhouse_collision::Joint).
///
/// ```
/// use playhouse::{physics::*, prelude::*};
///
/// let mut engine = Engine::builder().level("mill", |_| Ok(())).headless()?;
/// let axle = Joint::hinge(BACK).motor(Motor::speed(2.0));
/// let sails = engine.world_mut().spawn((Collider::cuboid(6.0, 0.5, 0.1), Body::dynamic(), axle))?.id();
/// engine.advance(60)?;
/// assert!((engine.world().get::<Joint>(sails)?.angle() - 2.0).abs() < 0.1);
/// # Ok::<(), Error>(())
/// ```
pub type Joint = playhouse_collision::Joint<Entity>;

/// Emitted once as a joint breaks, at the object that has it or that it is attached to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointBroke {
    /// The entity with the [`Joint`], which stays there, broken.
    pub joint: Entity,
    /// What was at the other end. `None` is the world.
    pub other: Option<Entity>,
    /// Where its anchor is, in world space.
    pub point: Vec3,
    /// Why it broke.
    pub cause: BreakCause,
}

/// Why a joint broke.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BreakCause {
    /// It carried more than its break force or break torque.
    Overloaded,
    /// The object at its other end was destroyed.
    EndDestroyed,
}

/// Questions about joints, on a [`World`] and on an [`Actor`](playhouse_components::Actor).
pub trait JointExt: InWorld {
    /// The objects that unbroken joints hold directly to `object`, whichever side has the joint, in
    /// order. A joint counts from the end of the frame that added it.
    fn joined_to(&self, object: Entity) -> Vec<Entity> {
        current(self.game()).map(|it| it.joined_to(object)).unwrap_or_default()
    }
}

impl<T: InWorld> JointExt for T {}

/// The nearest thing at or above `entity` that a joint can hold, and the matrix into its space if
/// that is another's.
fn end_of(world: &World, entity: Entity) -> Result<(Entity, Option<Mat4>)> {
    let mut into_end: Option<Mat4> = None;
    for it in lineage(world, entity) {
        if can_be_held(world, it) {
            return Ok((it, into_end));
        }
        into_end = Some(world.transform(it)?.matrix() * into_end.unwrap_or_else(Mat4::identity));
    }
    let who = world.describe(entity);
    Err(format!("a joint cannot hold {who}; give that a Body, a Collider or a Character").into())
}

/// The own end of the joint on `entity`, and that joint in the spaces of its two ends.
fn between_ends(world: &World, entity: Entity, mut joint: Joint) -> Result<(Entity, Joint)> {
    let moved = |matrix: &Mat4, point: Vec3| matrix.transform_point(&point.into()).coords;
    let (own, into_own) = end_of(world, entity)?;
    if let Some(matrix) = into_own {
        joint.anchor = moved(&matrix, joint.anchor);
        if let Some(axis) = joint.kind.axis_mut() {
            *axis = matrix.transform_vector(axis);
        }
    }
    if let Some((other, into_other)) = joint.other.map(|it| end_of(world, it)).transpose()? {
        joint.other = Some(other);
        if let Some(matrix) = into_other {
            let anchor = joint.other_anchor.or(joint.kind.has_length().then(Vec3::zeros));
            joint.other_anchor = anchor.map(|anchor| moved(&matrix, anchor));
        }
    }
    let body = |end| lineage(world, end).find(|&it| world.has::<Body>(it));
    if body(own) == joint.other.and_then(body) {
        world.warn_once(format_args!(
            "the joint of {} does nothing; put one end on a dynamic Body that the other is not on",
            world.describe(entity)
        ));
    }
    Ok((own, joint))
}

/// Copies one joint into the collision world, and says whether it is there now.
fn copy_joint(
    world: &World,
    collision: &mut CollisionWorld<Entity>,
    entity: Entity,
) -> Result<bool> {
    let joint = *world.get::<Joint>(entity)?;
    if joint.is_broken() || joint.other.is_some_and(|other| !world.is_alive(other)) {
        return Ok(false);
    }
    let (own, joint) = between_ends(world, entity, joint)?;
    match collision.insert_joint(entity, own, joint) {
        // The end is disabled, is scaled to nothing, or waits for its model.
        Err(CollisionError::NoCollider { .. }) => Ok(false),
        inserted => Ok(inserted.map(|()| true)?),
    }
}

/// Makes the collision world's joints equal to the components. New ones join their ends.
pub(super) fn copy_in(world: &mut World, copy: &mut PhysicsCopy) -> Result {
    if world.count::<Joint>() == 0 && copy.collision.joints().len() == 0 {
        return Ok(());
    }
    let (mut copied, mut gone) = (Vec::new(), Vec::new());
    for entity in copy.joints.take_stale(world, &copy.collision) {
        let is_enabled = world.is_component_enabled::<Joint>(entity);
        let outcome =
            if is_enabled { copy_joint(world, &mut copy.collision, entity) } else { Ok(false) };
        let is_there = matches!(outcome, Ok(true));
        copy.joints.note_copied(world, entity, is_there);
        if is_there { &mut copied } else { &mut gone }.push(entity);
        match outcome {
            Ok(_) => _ = copy.joints.refused.remove(&entity),
            Err(error) => {
                let message = error.to_string();
                if copy.joints.refused.insert(entity, message.clone()) != Some(message) {
                    copy.failures.note(Err(error).with_context(|| world.describe(entity)));
                }
            }
        }
    }
    gone.into_iter().for_each(|entity| _ = copy.collision.remove_joint(entity));
    copy_out(world, &copy.collision, copied.into_iter())
}

/// Gives some components what the collision world has learnt: their readings, and how they join.
pub(super) fn copy_out(
    world: &mut World,
    collision: &CollisionWorld<Entity>,
    entities: impl Iterator<Item = Entity>,
) -> Result {
    for (entity, mut joint) in entities.filter_map(|it| Some((it, *collision.joint(it)?))) {
        let old = world.get::<Joint>(entity)?;
        (joint.kind, joint.anchor) = (old.kind, old.anchor);
        (joint.other, joint.other_anchor) = (old.other, old.other_anchor);
        if joint != *old {
            *world.get_mut(entity)? = joint;
        }
    }
    Ok(())
}

/// Breaks the joints that have lost an end, and lists the events of those and of the overloaded ones,
/// each with the object that hears it.
pub(super) fn find_breaks(
    world: &mut World,
    copy: &PhysicsCopy,
) -> Result<Vec<(Entity, JointBroke)>> {
    let overloaded: BTreeSet<_> = copy.collision.newly_broken_joints().collect();
    let mut breaks = Vec::new();
    for &entity in overloaded.union(copy.joints.waiting()) {
        if !world.is_component_enabled::<Joint>(entity) {
            continue;
        }
        let joint = *world.get::<Joint>(entity)?;
        let cause = if overloaded.contains(&entity) {
            BreakCause::Overloaded
        } else if !joint.is_broken() && joint.other.is_some_and(|other| !world.is_alive(other)) {
            world.get_mut::<Joint>(entity)?.break_now();
            BreakCause::EndDestroyed
        } else {
            continue;
        };
        let point = world.world_matrix(entity)?.transform_point(&joint.anchor.into()).coords;
        let object = world.owner(entity).unwrap_or(entity);
        breaks.push((object, JointBroke { joint: entity, other: joint.other, point, cause }));
    }
    Ok(breaks)
}

pub(super) fn announce_breaks(world: &mut World, breaks: Vec<(Entity, JointBroke)>) -> Result {
    let mut failures = Failures::default();
    for (object, event) in breaks {
        if world.is_alive(event.joint) {
            failures.note(world.emit_at(object, event));
        }
    }
    failures.finish()
}
