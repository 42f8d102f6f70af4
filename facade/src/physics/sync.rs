//! Keeping a collision world equal to the components.
//!
//! Watchers list the entities that may have changed. After a load they list every entity, and after
//! a rewind those that it put back, so copying one that has not changed must leave the collision world exactly as it is.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

#[cfg(feature = "dynamics")]
use playhouse_collision::{Body, BodyKind};
use playhouse_collision::{
    Character, Collider, ColliderShape, CollisionCheckpoint, CollisionWorld,
};
use playhouse_components::{
    Change, Component, Context, Entity, Result, Watcher, World, WorldMatrices,
};
use playhouse_math::{Transform, Vec3};
use playhouse_render::{Mesh, ModelInstance, Node};
use serde::{Deserialize, Serialize};

use super::fit::Fitter;
#[cfg(feature = "dynamics")]
use super::stale_joints::StaleJoints;
use crate::objects::same_rotation;
use crate::objects::travel::{above, lineage};
use playhouse_kernel::Failures;

#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct PhysicsCopy {
    pub collision: CollisionWorld<Entity>,
    #[serde(skip)]
    pub failures: Failures,
    /// The colliders copied since they were last asked for. Nothing is noted until someone asks.
    #[serde(skip)]
    pub changed_colliders: Mutex<Option<BTreeSet<Entity>>>,
    /// The characters that are not known to stand still, or to be paused or disabled.
    #[serde(skip)]
    pub walkers: BTreeSet<Entity>,
    #[cfg(feature = "dynamics")]
    #[serde(skip)]
    pub joints: StaleJoints,
    #[serde(skip)]
    watchers: Box<Watchers>,
    #[serde(skip)]
    fitter: Fitter,
}

#[derive(Default)]
struct Watchers {
    started: bool,
    /// The collision world has been rewound since they were last polled.
    rewound: bool,
    /// There was a collider, character or body when the watchers were last polled.
    busy: bool,
    matrices: WorldMatrices,
    colliders: Watcher<Collider>,
    characters: Watcher<Character>,
    #[cfg(feature = "dynamics")]
    bodies: Watcher<Body>,
    meshes: Watcher<Mesh>,
    models: Watcher<ModelInstance>,
    trees: Watcher<Node>,
    /// The entities whose copies may be out of date.
    changed: Vec<Entity>,
    /// Those of them whose shapes may be, in order.
    reshaped: Vec<Entity>,
    /// For each changed entity: whether it is part of another object, itself, and that object.
    queue: Vec<(bool, Entity, Entity)>,
}

fn changed_entity<T>(change: &Change<'_, T>) -> Entity {
    let (Change::Added(entity, _) | Change::Changed(entity, _) | Change::Removed(entity)) = change;
    *entity
}

pub(super) fn enabled<T: Component>(world: &World, entity: Entity) -> Option<&T> {
    world.try_get(entity).filter(|_| world.is_component_enabled::<T>(entity))
}

/// Whether the entity is a body or a character, and so carries the colliders under it.
fn carries(world: &World, entity: Entity) -> bool {
    #[cfg(feature = "dynamics")]
    if world.is_component_enabled::<Body>(entity) {
        return true;
    }
    world.is_component_enabled::<Character>(entity)
}

/// The body or character that carries the entity, or else the object that it is a part of. `known`
/// keeps the carrier of each ancestor on the way, so that no line is climbed twice.
fn owner_of(world: &World, entity: Entity, known: &mut BTreeMap<Entity, Option<Entity>>) -> Entity {
    let top = lineage(world, entity).find(|&it| carries(world, it) || known.contains_key(&it));
    let carrier = top.and_then(|top| known.get(&top).copied().unwrap_or(Some(top)));
    let climbed = lineage(world, entity).take_while(|&it| Some(it) != top);
    known.extend(climbed.skip(1).map(|it| (it, carrier)));
    carrier.or_else(|| world.owner(entity)).unwrap_or(entity)
}

/// Where the entity is, unless it has been shrunk to nothing, as things that fade away are.
fn place_of(world: &World, entity: Entity, matrices: &WorldMatrices) -> Option<Transform> {
    // From this depth on the world would climb to the root for the same matrix.
    let transform = if lineage(world, entity).nth(2).is_some() && world.is_alive(entity) {
        Transform::from_matrix(matrices.get(entity))
    } else {
        world.world_transform(entity).ok()?
    };
    (!transform.scale.iter().any(|factor| factor.abs() < 1e-5)).then_some(transform)
}

/// Whether two places differ by no more than the rounding of a trip through a parent's matrix.
fn nearly_equal(a: &Transform, b: &Transform) -> bool {
    (a.position - b.position).amax() <= 1e-4 + 2e-6 * a.position.amax()
        && same_rotation(&a.rotation, &b.rotation, 1e-5)
        && (a.scale - b.scale).amax() <= 1e-4 * a.scale.amax()
}

/// Whether a child has left the position of its copy. A difference that is only the rounding of its
/// parent's matrix does not count, unless it has been turned too.
fn has_moved(copied: &Transform, place: &Transform) -> bool {
    let distance = (copied.position - place.position).amax();
    let turned = !same_rotation(&copied.rotation, &place.rotation, 1e-5);
    distance > if turned { 0.0 } else { 1e-5 + 2e-6 * copied.position.amax() }
}

impl Watchers {
    /// Lists the entities whose copies may be out of date.
    fn poll(&mut self, world: &World, fitter: &mut Fitter) {
        let changed = &mut self.changed;
        self.colliders.poll(world, |change| changed.push(changed_entity(&change)));
        self.characters.poll(world, |change| changed.push(changed_entity(&change)));

        let mut drawn = |entity| changed.extend(is_fitted(world, entity).then_some(entity));
        self.meshes.poll(world, |change| drawn(changed_entity(&change)));
        self.models.poll(world, |change| drawn(changed_entity(&change)));
        self.trees.poll(world, |change| {
            fitter.forget_tree(changed_entity(&change));
            drawn(changed_entity(&change));
        });

        self.reshaped.clone_from(changed);
        self.reshaped.sort_unstable();

        #[cfg(feature = "dynamics")]
        self.bodies.poll(world, |change| changed.push(changed_entity(&change)));
        self.matrices.update(world);
        let moved = self.matrices.changed().iter();
        changed.extend(
            moved.filter(|&&entity| world.has::<Collider>(entity) || carries(world, entity)),
        );
    }
}

fn is_fitted(world: &World, entity: Entity) -> bool {
    world.try_get::<Collider>(entity).is_some_and(|it| matches!(it.shape, ColliderShape::Fitted(_)))
}

impl PhysicsCopy {
    pub fn catch_up(&mut self, world: &World) {
        let busy = world.count::<Collider>() + world.count::<Character>() > 0;
        #[cfg(feature = "dynamics")]
        let busy = busy || world.count::<Body>() > 0;
        let is_first = !std::mem::replace(&mut self.watchers.started, true);
        let is_restored = std::mem::take(&mut self.watchers.rewound) || is_first;
        if is_first {
            // A loaded copy may hold objects that were destroyed just before the save.
            self.watchers.changed.extend(self.collision.colliders().iter().map(|it| it.collider));
            #[cfg(feature = "dynamics")]
            self.watchers.changed.extend(self.collision.bodies().map(|(entity, _)| entity));
        } else if !busy && !self.watchers.busy && !is_restored {
            return;
        }
        self.watchers.busy = busy;
        if self.fitter.forget_reloaded() {
            let models = world.query_ref::<(Entity, &ModelInstance)>().into_iter().map(|it| it.0);
            self.watchers.changed.extend(models.filter(|&entity| is_fitted(world, entity)));
        }
        self.watchers.poll(world, &mut self.fitter);

        let (mut changed, mut queue) =
            (std::mem::take(&mut self.watchers.changed), std::mem::take(&mut self.watchers.queue));
        // The watchers list them in a few runs that are each in order.
        changed.sort();
        changed.dedup();
        for nth in 0..changed.len() {
            let entity = changed[nth];
            if self.is_carrier(entity) != carries(world, entity) {
                changed.extend(world.descendants(entity));
            }
            #[cfg(feature = "dynamics")]
            if is_restored && self.has_paused_copy(world, entity) {
                continue;
            }
            self.copy_body_or_character(world, entity);
        }
        self.walkers.extend(changed.iter().filter(|&&it| world.has::<Character>(it)));
        #[cfg(feature = "dynamics")]
        for entities in [&changed, self.watchers.matrices.changed()] {
            self.joints.note_changes(entities);
        }
        let list = self.changed_colliders.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(noted) = list {
            noted.extend(&changed);
            // A reader that has stopped asking must not make the list grow for ever.
            if noted.len() > 1024 + 2 * self.collision.len() {
                *list = None;
            }
        }
        // Moving a body or character moves its other colliders too, so those are placed after it.
        let mut carriers = BTreeMap::new();
        changed.retain(|&entity| !self.has_only_moved_as_a_body(world, entity));
        queue.extend(changed.drain(..).map(|entity| {
            let owner = owner_of(world, entity, &mut carriers);
            (owner != entity, entity, owner)
        }));
        queue.sort();
        queue.dedup();
        for (_, entity, owner) in queue.drain(..) {
            if let Err(error) = self.copy_collider(world, entity, owner) {
                self.collision.remove(entity);
                self.failures.note(Err(error).with_context(|| world.describe(entity)));
            }
        }
        (self.watchers.changed, self.watchers.queue) = (changed, queue);
        self.fitter.drop_unused();
    }

    /// Goes back to a checkpoint, as the components do at the same time.
    pub fn rewind(&mut self, checkpoint: &CollisionCheckpoint<Entity>) {
        self.collision.rewind(checkpoint);
        (self.watchers.rewound, self.failures) = (true, Failures::default());
        #[cfg(feature = "dynamics")]
        self.joints.doubt_all();
    }

    pub fn is_just_rewound(&self) -> bool {
        self.watchers.rewound
    }

    /// Forgets every collider and body. The components that are left are copied again.
    pub fn clear(&mut self) {
        self.collision.clear();
        (self.watchers, self.fitter, self.changed_colliders) = Default::default();
        #[cfg(feature = "dynamics")]
        self.joints.doubt_all();
    }

    /// Whether `entity` is a body with no parent that has taken its unchanged collider along.
    fn has_only_moved_as_a_body(&self, world: &World, entity: Entity) -> bool {
        self.is_carrier(entity)
            && !self.collision.is_character(entity)
            && above(world, entity).is_none()
            && self.collision.owner(entity) == Some(entity)
            && self.watchers.reshaped.binary_search(&entity).is_err()
    }

    fn is_carrier(&self, entity: Entity) -> bool {
        #[cfg(feature = "dynamics")]
        if self.collision.body(entity).is_some() {
            return true;
        }
        self.collision.is_character(entity)
    }

    /// Whether `entity` is a paused body whose static copy is already here. Steps clear that copy's
    /// forces and flags but not the component's, so copying it again after a load would change it.
    #[cfg(feature = "dynamics")]
    fn has_paused_copy(&self, world: &World, entity: Entity) -> bool {
        let body = enabled::<Body>(world, entity).filter(|_| world.is_paused(entity));
        body.zip(self.collision.body(entity)).is_some_and(|(body, copied)| {
            copied.kind == BodyKind::Static
                && (copied.friction, copied.bounce) == (body.friction, body.bounce)
                && self.collision.transform(entity) == self.target(world, entity)
        })
    }

    fn copy_body_or_character(&mut self, world: &World, entity: Entity) {
        if !world.is_component_enabled::<Character>(entity) {
            self.collision.remove_character(entity);
        }
        #[cfg(feature = "dynamics")]
        match enabled::<Body>(world, entity).copied().zip(self.target(world, entity)) {
            Some((mut body, place)) => {
                if world.is_paused(entity) {
                    body.kind = BodyKind::Static;
                }
                if let Err(error) = self.collision.insert_body(entity, body, place) {
                    self.collision.remove_body(entity);
                    self.failures.note(Err(error).with_context(|| world.describe(entity)));
                }
            }
            None => drop(self.collision.remove_body(entity)),
        }
    }

    /// Where the copy belongs. What was just written to a child does not read back exactly, and
    /// the difference must not count as the game moving it.
    fn target(&self, world: &World, entity: Entity) -> Option<Transform> {
        let place = place_of(world, entity, &self.watchers.matrices)?;
        if above(world, entity).is_none() || !self.is_carrier(entity) {
            return Some(place);
        }
        self.collision
            .transform(entity)
            .filter(|copied| nearly_equal(copied, &place))
            .or(Some(place))
    }

    fn copy_collider(&mut self, world: &World, entity: Entity, owner: Entity) -> Result {
        self.fitter.release(entity);
        let (character, mut place) =
            (enabled::<Character>(world, entity), self.target(world, entity));
        let collider = match enabled::<Collider>(world, entity) {
            Some(collider) => match collider.shape {
                ColliderShape::Fitted(fit) => {
                    self.fitter.fit(world, entity, collider, fit)?.map(Cow::Owned)
                }
                _ => Some(Cow::Borrowed(collider)),
            },
            None => None,
        };
        let collider = collider.or_else(|| {
            place = place.map(|place| place.with_scale(Vec3::repeat(1.0)));
            character.map(|character| Cow::Owned(character.collider()))
        });
        let (Some(collider), Some(place)) = (collider, place) else {
            self.collision.remove(entity);
            return Ok(());
        };

        let collision = &mut self.collision;
        if collision.collider(entity) != Some(&collider) || collision.owner(entity) != Some(owner) {
            collision.attach(owner, entity, collider.into_owned(), place)?;
        } else if character.is_some()
            && above(world, entity).is_some()
            && collision.transform(entity).is_some_and(|copied| has_moved(&copied, &place))
        {
            // Its parent has carried it, so a platform that it stands on must not do so again.
            collision.teleport(entity, place)?;
        } else {
            collision.set_transform(entity, place)?;
        }
        if let Some(&(mut character)) = character.filter(|_| !collision.is_character(entity)) {
            // A bad number in it is reported when it moves.
            collision.move_character_keeping_collider(entity, &mut character, 0.0).ok();
        }
        Ok(())
    }
}
