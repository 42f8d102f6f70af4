//! What an object hears when it touches another, and handlers that choose by tag.

use std::ops::Deref;

use playhouse_collision::{CollisionResponse, Contact};
use playhouse_components::{Actor, Entity, Event, Handler, HandlerId, Result, World, on_event};
use playhouse_math::Vec3;

use super::Physics;

/// A contact, from the side of the object that hears of it.
///
/// The other side may have been destroyed: in an end because that is what ended the contact, and
/// in a begin if its own handler ran first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collision {
    /// The other object. For a collider under a body or character, that body or character.
    pub other: Entity,
    /// The entity that has the other collider: `other`, or an attachment or child of it.
    pub other_collider: Entity,
    /// The entity that has this side's collider.
    pub collider: Entity,
    /// Whether the pair overlaps or blocks.
    pub response: CollisionResponse,
    /// The unit direction from the other side towards this one: up, for something on a floor.
    pub normal: Vec3,
    /// How far this side must move along `normal` to be clear, in metres.
    pub depth: f32,
    /// A point where they meet, in world space.
    pub point: Vec3,
}

impl Collision {
    /// As side `b` of `contact` sees it.
    pub(super) fn of(contact: &Contact<Entity>) -> Self {
        Self {
            other: contact.a.owner,
            other_collider: contact.a.collider,
            collider: contact.b.collider,
            response: contact.response,
            normal: contact.manifold.normal,
            depth: contact.manifold.depth,
            point: contact.manifold.point,
        }
    }

    /// Whether the pair blocks, rather than overlaps.
    pub fn is_hit(&self) -> bool {
        self.response == CollisionResponse::Block
    }

    /// Whether the other object or its collider has `tag`, or had it when it was destroyed.
    pub fn other_is(&self, world: &World, tag: &str) -> bool {
        let pending_ends = world.try_resource::<Physics>().map(|physics| &physics.pending_ends);
        let is = |entity| {
            world.has_tag(entity, tag) || pending_ends.is_some_and(|it| it.had_tag(entity, tag))
        };
        tag == "*" || is(self.other) || is(self.other_collider)
    }
}

macro_rules! events {
    ($($(#[$doc:meta])* $event:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $event(pub(super) Collision);

        impl Deref for $event {
            type Target = Collision;

            fn deref(&self) -> &Collision {
                &self.0
            }
        }
    )*};
}

events! {
    /// Emitted at both sides of a pair that starts to overlap or hit.
    CollisionBegin
    /// Emitted at both sides of a pair in every frame that it touches, the first included.
    CollisionUpdate
    /// Emitted once for each [`CollisionBegin`], at each side that still exists.
    CollisionEnd
}

fn against<E: Event + Deref<Target = Collision>>(
    tag: &str,
    mut handler: impl FnMut(&mut Actor, &Collision) -> Result + Send + Sync + 'static,
) -> impl FnMut(&mut Actor, &E) -> Result + Send + Sync + 'static {
    let tag = tag.to_owned();
    move |me, event| if event.other_is(me.world(), &tag) { handler(me, event) } else { Ok(()) }
}

/// For a list: runs when the object starts to touch something tagged `tag`. `"*"` is anything.
///
/// ```
/// use playhouse::prelude::*;
///
/// let mut engine = Engine::builder()
///     .level("room", |world| {
///         world.spawn((Collider::sphere(0.3), "coin"))?;
///         let take = on_collide("coin", |me, touch| me.world_mut().destroy(touch.other));
///         world.spawn((Collider::capsule(0.3, 1.2), take))?;
///         Ok(())
///     })
///     .headless()?;
/// engine.advance(1)?;
/// assert!(engine.world().tagged("coin").is_empty());
/// # Ok::<(), Error>(())
/// ```
pub fn on_collide(
    tag: &str,
    handler: impl FnMut(&mut Actor, &Collision) -> Result + Send + Sync + 'static,
) -> Handler {
    on_event(against::<CollisionBegin>(tag, handler))
}

/// As [`on_collide`], in every frame that they touch.
pub fn on_collide_update(
    tag: &str,
    handler: impl FnMut(&mut Actor, &Collision) -> Result + Send + Sync + 'static,
) -> Handler {
    on_event(against::<CollisionUpdate>(tag, handler))
}

/// As [`on_collide`], when they stop touching.
pub fn on_collide_end(
    tag: &str,
    handler: impl FnMut(&mut Actor, &Collision) -> Result + Send + Sync + 'static,
) -> Handler {
    on_event(against::<CollisionEnd>(tag, handler))
}

/// Handlers for every pair of objects with two tags. `"*"` is any object.
pub trait TagCollisionExt: playhouse_kernel::InWorld {
    /// Runs on an object tagged `mine` when it starts to touch one tagged `theirs`.
    fn on_collide(
        &mut self,
        mine: &str,
        theirs: &str,
        handler: impl FnMut(&mut Actor, &Collision) -> Result + Send + Sync + 'static,
    ) -> HandlerId {
        self.game_mut().on_tag(mine, against::<CollisionBegin>(theirs, handler))
    }

    /// As [`on_collide`](Self::on_collide), in every frame that they touch.
    fn on_collide_update(
        &mut self,
        mine: &str,
        theirs: &str,
        handler: impl FnMut(&mut Actor, &Collision) -> Result + Send + Sync + 'static,
    ) -> HandlerId {
        self.game_mut().on_tag(mine, against::<CollisionUpdate>(theirs, handler))
    }

    /// As [`on_collide`](Self::on_collide), when they stop touching.
    fn on_collide_end(
        &mut self,
        mine: &str,
        theirs: &str,
        handler: impl FnMut(&mut Actor, &Collision) -> Result + Send + Sync + 'static,
    ) -> HandlerId {
        self.game_mut().on_tag(mine, against::<CollisionEnd>(theirs, handler))
    }
}

impl TagCollisionExt for World {}
