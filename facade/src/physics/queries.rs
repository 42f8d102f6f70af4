//! Asking a world what is where.

use playhouse_collision::{CastHit, ColliderRef, ColliderShape, CollisionFilter, CollisionWorld};
use playhouse_components::{Entity, Result};
use playhouse_kernel::InWorld;
use playhouse_math::{Aabb, Ray, Transform, Vec3, VectorExt};
use playhouse_render::{Mesh, ModelInstance, Node};

use super::{Collision, current, drawing, with_copy};
use crate::GameExt;

type Filter<'a> = CollisionFilter<'a, Entity>;

/// Collision queries, on a [`World`](playhouse_components::World) and on an
/// [`Actor`](playhouse_components::Actor). They see every object where it is now, and emit nothing.
/// Bad input finds nothing.
///
/// ```
/// use playhouse::prelude::*;
///
/// let engine = Engine::builder()
///     .level("range", |world| {
///         world.spawn((Mesh::cube(2.0), Collider::from_mesh(), pos(0.0, 0.0, -5.0), "target"))?;
///         Ok(())
///     })
///     .headless()?;
/// let world = engine.world();
/// let hit = world.raycast(Ray::new(ORIGIN, FORWARD), 100.0, &CollisionFilter::new()).unwrap();
/// assert!(world.has_tag(hit.owner, "target") && hit.distance == 4.0);
/// # Ok::<(), Error>(())
/// ```
pub trait CollisionExt: InWorld {
    /// The nearest hit within `max_distance`. A ray that starts inside a collider hits it at
    /// distance 0, so [`ignore`](CollisionFilter::ignore) the object that casts it.
    fn raycast(&self, ray: Ray, max_distance: f32, filter: &Filter<'_>) -> Option<CastHit<Entity>> {
        current(self.game())?.raycast(ray, max_distance, filter)
    }

    /// One hit for each collider on the ray, nearest first.
    fn raycast_all(
        &self,
        ray: Ray,
        max_distance: f32,
        filter: &Filter<'_>,
    ) -> Vec<CastHit<Entity>> {
        current(self.game()).map(|it| it.raycast_all(ray, max_distance, filter)).unwrap_or_default()
    }

    /// The first thing that `shape` touches on its way from `transform` along `direction`.
    fn cast_shape(
        &self,
        shape: &ColliderShape,
        transform: impl Into<Transform>,
        direction: Vec3,
        max_distance: f32,
        filter: &Filter<'_>,
    ) -> Option<CastHit<Entity>> {
        current(self.game())?.cast_shape(shape, transform, direction, max_distance, filter)
    }

    /// Every collider that `shape` touches at `transform`, in order of owner.
    fn overlap_shape(
        &self,
        shape: &ColliderShape,
        transform: impl Into<Transform>,
        filter: &Filter<'_>,
    ) -> Vec<ColliderRef<Entity>> {
        current(self.game())
            .map(|it| it.overlap_shape(shape, transform, filter))
            .unwrap_or_default()
    }

    /// Every collider that contains `point`, in order of owner.
    fn overlap_point(&self, point: Vec3, filter: &Filter<'_>) -> Vec<ColliderRef<Entity>> {
        current(self.game()).map(|it| it.overlap_point(point, filter)).unwrap_or_default()
    }

    /// Every collider that any of the colliders of `object` touches now and does not ignore.
    fn overlaps(&self, object: Entity) -> Vec<ColliderRef<Entity>> {
        current(self.game()).map(|it| it.overlaps(object)).unwrap_or_default()
    }

    /// The contacts of an object or attachment, as of the last frame's events.
    fn collisions(&self, object: Entity) -> Vec<Collision> {
        let Some(world) = current(self.game()) else { return Vec::new() };
        world.contacts_of(object).map(|contact| Collision::of(&contact.flipped())).collect()
    }

    /// The entity whose collider the character `object` stands on.
    fn ground(&self, object: Entity) -> Option<Entity> {
        current(self.game())?.ground(object)
    }

    /// The box around the collider of `entity`, in world space.
    fn collider_bounds(&self, entity: Entity) -> Option<Aabb> {
        current(self.game())?.bounds(entity)
    }

    /// The nearest collider under the pointer, skipping hidden objects, triggers, and whatever the
    /// camera is inside.
    fn pick(&self) -> Option<CastHit<Entity>> {
        let (world, ray) = (self.game(), self.game().pointer_ray());
        let shows = |it: ColliderRef<Entity>| {
            let entity = it.collider;
            let visible = (world.try_get::<Mesh>(entity).map(|mesh| mesh.visible))
                .or_else(|| world.try_get::<ModelInstance>(entity).map(|model| model.visible))
                .or_else(|| world.try_get::<Node>(entity).map(|tree| tree.visible));
            world.is_shown(entity) && visible != Some(false)
        };
        let around = self.overlap_point(ray.origin, &Filter::new());
        self.raycast(
            ray,
            f32::INFINITY,
            &Filter::new().matching(|it| shows(it) && !around.contains(&it)),
        )
    }

    /// Puts `object` at `position` in world space. Unlike a change to its transform, this sweeps
    /// nothing along the way.
    ///
    /// # Errors
    /// If the object does not exist, or `position` is not finite.
    fn teleport(&mut self, object: Entity, position: Vec3) -> Result {
        if !position.is_finite() {
            let (who, to) = (self.game().describe(object), position.as_slice());
            return Err(format!("cannot teleport {who} to {to:?}; use finite numbers").into());
        }
        with_copy(self.game_mut(), |world, copy| {
            if let Some(copied) = copy.collision.transform(object) {
                copy.collision.teleport(object, Transform { position, ..copied })?;
            }
            let place = Transform { position, ..world.world_transform(object)? };
            crate::objects::put(world, object, &place)?;
            copy.catch_up(world);
            for part in world.descendants(object) {
                if let Some(copied) = copy.collision.transform(part) {
                    copy.collision.teleport(part, copied)?;
                }
            }
            Ok(())
        })
    }

    /// Where `entity` is drawn. A body, and whatever is under it, is drawn between its last two
    /// fixed steps; for anything else this is its world transform.
    ///
    /// # Errors
    /// If the entity does not exist.
    fn drawn_transform(&self, entity: Entity) -> Result<Transform> {
        drawing::drawn_transform(self.game(), entity)
    }

    /// The acceleration of bodies and characters, in m/s². Default: 20 downwards.
    fn gravity(&self) -> Vec3 {
        current(self.game())
            .map_or_else(|| CollisionWorld::<Entity>::new().gravity(), |it| it.gravity())
    }

    /// Changes the gravity, for this level and later ones. Characters take only its Y.
    ///
    /// # Errors
    /// If it is not finite.
    fn set_gravity(&mut self, gravity: Vec3) -> Result {
        with_copy(self.game_mut(), |_, copy| Ok(copy.collision.set_gravity(gravity)?))
    }
}

impl<T: InWorld> CollisionExt for T {}
