//! Putting an object somewhere as if it had just been spawned there.

use playhouse_collision::Character;
use playhouse_components::{Actor, Entity, Hooks, Result, World};
use playhouse_kernel::InWorld;
use playhouse_math::{Euler, Transform, Vec3};
use playhouse_stats::{Knockback, Velocity};
use serde::{Deserialize, Serialize};

use super::chase_camera::ChaseCamera;
use super::events::Moves;
use super::first_person::FirstPerson;
use super::third_person::ThirdPerson;
use crate::objects::{put, travel};
use crate::{CollisionExt, Component, Follow};

/// The furthest from the origin that an object is put, in metres.
const FURTHEST: f32 = 1e9;

/// The event that [`respawn`](RespawnExt::respawn) emits at its object, once that is in place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Respawned {
    /// Where it was before, in world space.
    pub from: Vec3,
}

/// Respawns objects, on a [`World`] and on an [`Actor`].
pub trait RespawnExt: InWorld {
    /// Gives `object` the position and rotation of `place`, in world space, and brings it to rest.
    ///
    /// As with [`teleport`](CollisionExt::teleport), nothing is swept on the way. The speed of its
    /// `Character`, `Body` and `Velocity` is cleared, with any `Knockback`, and a controller forgets
    /// its jumps and stands up. A [`ChaseCamera`] or a [`Follow`] cuts to it with no easing. A
    /// character stays upright, and a [`FirstPerson`] takes any tilt as its pitch.
    ///
    /// # Errors
    /// If the object does not exist, or `place` is not finite; nothing changes then. Also if a
    /// handler of [`Respawned`] fails.
    fn respawn(&mut self, object: Entity, place: impl Into<Transform>) -> Result {
        respawn(self.game_mut(), object, place.into())
    }
}

impl<T: InWorld> RespawnExt for T {}

fn respawn(world: &mut World, object: Entity, mut place: Transform) -> Result {
    let from = travel::position(world, object)?;
    if !place.is_finite() || place.position.amax() > FURTHEST {
        let (who, to) = (world.describe(object), place.position.as_slice());
        let fix = "use a finite rotation and numbers within ±1e9";
        return Err(format!("cannot respawn {who} at {to:?}; {fix}").into());
    }
    let Euler { pitch, yaw, .. } = place.euler();
    if world.has::<Character>(object) {
        place.rotation = Euler::new(0.0, yaw, 0.0).into();
    }
    if let Some(mut player) = world.try_get::<FirstPerson>(object).copied() {
        player.reset(world, object, pitch)?;
        *world.get_mut(object)? = player;
    }
    put(world, object, &Transform { position: from, ..place })?;
    world.teleport(object, place.position)?;
    for part in std::iter::once(object).chain(world.descendants(object)).collect::<Vec<_>>() {
        stop(world, part)?;
    }
    cut_cameras(world, object, place.position)?;
    world.emit_at(object, Respawned { from })
}

fn stop(world: &mut World, object: Entity) -> Result {
    if let Some(character) = world.try_get_mut::<Character>(object) {
        character.stop();
    }
    #[cfg(feature = "dynamics")]
    if let Some(body) = world.try_get_mut::<playhouse_collision::Body>(object) {
        body.stop();
    }
    if let Some(hero) = world.try_get_mut::<ThirdPerson>(object) {
        hero.reset();
    }
    if let Some(velocity) = world.try_get_mut::<Velocity>(object) {
        *velocity = Velocity::default();
    }
    // A fall that a trigger has ended in the middle of a frame is no landing.
    if let Some(moves) = world.try_resource_mut::<Moves>() {
        moves.starts.retain(|start| start.object != object);
    }
    world.remove::<Knockback>(object).map(drop)
}

fn cut_cameras(world: &mut World, object: Entity, position: Vec3) -> Result {
    let cameras = world.query_ref::<(Entity, &ChaseCamera)>().into_iter();
    let own = cameras.filter(|(_, camera)| camera.followed(world) == Some(object));
    for camera in own.map(|(camera, _)| camera).collect::<Vec<_>>() {
        world.get_mut::<ChaseCamera>(camera)?.snap();
    }
    for follower in world.backrefs(object).of::<Follow>().to_vec() {
        let follow = world.try_get::<Follow>(follower);
        if let Some(follow) = follow.filter(|_| world.is_component_enabled::<Follow>(follower)) {
            travel::place(world, follower, position + follow.offset)?;
        }
    }
    Ok(())
}

/// [Respawns](RespawnExt::respawn) its object when that falls too low. Move its `place` to make a
/// checkpoint.
///
/// ```
/// use playhouse::{controls::*, prelude::*};
///
/// let hero = || (ThirdPerson::default(), RespawnPoint::below(-10.0), "hero");
/// let mut engine = Engine::builder().level("sky", move |world| world.spawn(hero()).map(drop)).headless()?;
/// engine.advance(70)?;
/// assert!(engine.world().transform(engine.world().tagged("hero")[0])?.position.y > -1.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(hooks, save, name = "playhouse.RespawnPoint", check = Self::validate)]
#[non_exhaustive]
pub struct RespawnPoint {
    /// Where the object comes back, in world space. Default: where it was when this was added.
    #[component(skip)]
    pub place: Transform,
    /// The height below which it comes back, in metres.
    pub below: f32,
    #[component(skip)]
    has_place: bool,
}

impl RespawnPoint {
    /// Brings the object back when it is lower than `height`, in metres.
    pub fn below(height: f32) -> Self {
        Self { place: Transform::default(), below: height, has_place: false }
    }

    /// Sets where it comes back.
    #[must_use]
    pub fn place(self, place: impl Into<Transform>) -> Self {
        Self { place: place.into(), has_place: true, ..self }
    }

    fn validate(&self) -> Result {
        let (height, below) = (self.place.position.y, self.below);
        if !below.is_finite() || !self.place.is_finite() {
            return Err("its place and height must be finite".into());
        }
        if self.has_place && height < below {
            let fix = "raise the place, or lower the height";
            return Err(
                format!("its place is at {height}, under its height of {below}; {fix}").into()
            );
        }
        Ok(())
    }
}

impl Hooks for RespawnPoint {
    fn begin(&mut self, me: &mut Actor) -> Result {
        if !self.has_place {
            *self = self.place(me.world_transform()?);
        }
        self.validate()
    }

    fn inspect(&self) -> Option<String> {
        Some(format!("{:.1?} when below {}", self.place.position.as_slice(), self.below))
    }
}

pub(super) fn catch_fall(world: &mut World, object: Entity) -> Result {
    let point = *world.get::<RespawnPoint>(object)?;
    point.validate()?;
    if travel::position(world, object)?.y < point.below {
        world.respawn(object, point.place)?;
    }
    Ok(())
}
