//! Keeping a collision world equal to the components.
//!
//! Watchers only say where to look. What is done there depends on the components and the collision
//! world alone, so a loaded game, whose watchers report everything, changes nothing.

use std::borrow::Cow;

#[cfg(feature = "dynamics")]
use playhouse_collision::{Body, BodyKind};
use playhouse_collision::{Character, Collider, ColliderShape, CollisionWorld};
use playhouse_components::{
    Change, Component, Context, Entity, Result, Watcher, World, WorldMatrices,
};
use playhouse_math::{Transform, Vec3};
use playhouse_render::{Mesh, ModelInstance, Node};
use serde::{Deserialize, Serialize};

use super::fit::Fitter;
use crate::error::Failures;
use crate::motion::travel::{above, lineage};

#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Mirror {
    pub collision: CollisionWorld<Entity>,
    #[serde(skip)]
    pub failures: Failures,
    #[serde(skip)]
    watch: Box<Watch>,
    #[serde(skip)]
    fitter: Fitter,
}

#[derive(Default)]
struct Watch {
    started: bool,
    /// Something was mirrored when the watchers were last polled.
    busy: bool,
    matrices: WorldMatrices,
    colliders: Watcher<Collider>,
    characters: Watcher<Character>,
    #[cfg(feature = "dynamics")]
    bodies: Watcher<Body>,
    meshes: Watcher<Mesh>,
    models: Watcher<ModelInstance>,
    trees: Watcher<Node>,
    suspects: Vec<Entity>,
    /// Each suspect after whether it hangs from another, with its owner.
    queue: Vec<(bool, Entity, Entity)>,
}

fn subject<T>(change: &Change<'_, T>) -> Entity {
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

fn owner_of(world: &World, entity: Entity) -> Entity {
    lineage(world, entity)
        .find(|&it| carries(world, it))
        .or_else(|| world.owner(entity))
        .unwrap_or(entity)
}

/// Where the entity is, unless it has been shrunk to nothing, as things that fade away are.
fn place_of(world: &World, entity: Entity) -> Option<Transform> {
    let transform = world.world_transform(entity).ok()?;
    (!transform.scale.iter().any(|factor| factor.abs() < 1e-5)).then_some(transform)
}

/// Whether two places differ by no more than the rounding of a trip through a parent's matrix.
fn nearly_equal(a: &Transform, b: &Transform) -> bool {
    let (p, q) = (a.rotation.coords, b.rotation.coords);
    (a.position - b.position).amax() <= 1e-4 + 2e-6 * a.position.amax()
        && (p - q).amax().min((p + q).amax()) <= 1e-5
        && (a.scale - b.scale).amax() <= 1e-4 * a.scale.amax()
}

impl Watch {
    /// Lists the entities whose twins may be out of date.
    fn poll(&mut self, world: &World, fitter: &mut Fitter) {
        let suspects = &mut self.suspects;
        self.colliders.poll(world, |change| suspects.push(subject(&change)));
        self.characters.poll(world, |change| suspects.push(subject(&change)));
        #[cfg(feature = "dynamics")]
        self.bodies.poll(world, |change| suspects.push(subject(&change)));

        let mut drawn = |entity| suspects.extend(is_fitted(world, entity).then_some(entity));
        self.meshes.poll(world, |change| drawn(subject(&change)));
        self.models.poll(world, |change| drawn(subject(&change)));
        self.trees.poll(world, |change| {
            fitter.forget_tree(subject(&change));
            drawn(subject(&change));
        });

        self.matrices.update(world);
        let moved = self.matrices.changed().iter();
        suspects.extend(
            moved.filter(|&&entity| world.has::<Collider>(entity) || carries(world, entity)),
        );
    }
}

fn is_fitted(world: &World, entity: Entity) -> bool {
    world.try_get::<Collider>(entity).is_some_and(|it| matches!(it.shape, ColliderShape::Fitted(_)))
}

impl Mirror {
    pub fn catch_up(&mut self, world: &World) {
        let busy = world.count::<Collider>() + world.count::<Character>() > 0;
        #[cfg(feature = "dynamics")]
        let busy = busy || world.count::<Body>() > 0;
        if !std::mem::replace(&mut self.watch.started, true) {
            // A loaded mirror may hold things that went just before the save.
            self.watch.suspects.extend(self.collision.colliders().iter().map(|it| it.collider));
            #[cfg(feature = "dynamics")]
            self.watch.suspects.extend(self.collision.bodies().map(|(entity, _)| entity));
        } else if !busy && !self.watch.busy {
            return;
        }
        self.watch.busy = busy;
        if self.fitter.forget_reloaded() {
            let models = world.query_ref::<(Entity, &ModelInstance)>().into_iter().map(|it| it.0);
            self.watch.suspects.extend(models.filter(|&entity| is_fitted(world, entity)));
        }
        self.watch.poll(world, &mut self.fitter);

        let (mut suspects, mut queue) =
            (std::mem::take(&mut self.watch.suspects), std::mem::take(&mut self.watch.queue));
        suspects.sort_unstable();
        suspects.dedup();
        for nth in 0..suspects.len() {
            let entity = suspects[nth];
            if self.is_carrier(entity) != carries(world, entity) {
                suspects.extend(world.descendants(entity));
            }
            self.match_role(world, entity);
        }
        // A carrier takes its colliders along, so theirs must be the last word.
        queue.extend(suspects.drain(..).map(|entity| {
            let owner = owner_of(world, entity);
            (owner != entity, entity, owner)
        }));
        queue.sort_unstable();
        queue.dedup();
        for (_, entity, owner) in queue.drain(..) {
            if let Err(error) = self.match_collider(world, entity, owner) {
                self.collision.remove(entity);
                self.failures.note(Err(error).with_context(|| world.describe(entity)));
            }
        }
        (self.watch.suspects, self.watch.queue) = (suspects, queue);
    }

    /// Forgets every collider and body. The components that are left are mirrored again.
    pub fn clear(&mut self) {
        self.collision.clear();
        (self.watch, self.fitter) = Default::default();
    }

    fn is_carrier(&self, entity: Entity) -> bool {
        #[cfg(feature = "dynamics")]
        if self.collision.body(entity).is_some() {
            return true;
        }
        self.collision.is_character(entity)
    }

    fn match_role(&mut self, world: &World, entity: Entity) {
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

    /// Where the twin belongs. What was just written to a child does not read back exactly, and
    /// the difference must not count as the game moving it.
    fn target(&self, world: &World, entity: Entity) -> Option<Transform> {
        let place = place_of(world, entity)?;
        if above(world, entity).is_none() || !self.is_carrier(entity) {
            return Some(place);
        }
        self.collision.transform(entity).filter(|twin| nearly_equal(twin, &place)).or(Some(place))
    }

    fn match_collider(&mut self, world: &World, entity: Entity, owner: Entity) -> Result {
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
            && collision.transform(entity).is_some_and(|twin| twin.position != place.position)
        {
            // Its parent has carried it, so a platform that it stands on must not do so again.
            collision.teleport(entity, place)?;
        } else {
            collision.set_transform(entity, place)?;
        }
        if let Some(&(mut character)) = character.filter(|_| !collision.is_character(entity)) {
            // A bad number in it is reported when it moves.
            collision.move_character(entity, &mut character, 0.0).ok();
        }
        Ok(())
    }
}
