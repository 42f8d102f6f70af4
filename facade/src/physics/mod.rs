//! Colliders, characters, bodies and joints as components.
//!
//! The components are the truth. A collision world holds a copy of them, which is brought up to
//! date before anything reads it, so a query never sees an old position.

mod collision;
mod dispatch;
mod drawing;
mod fit;
#[cfg(feature = "dynamics")]
mod joints;
mod motion;
mod passing;
mod queries;
#[cfg(feature = "dynamics")]
mod stale_joints;
mod sync;

use std::ops::Deref;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

#[cfg(feature = "dynamics")]
use playhouse_collision::Body;
use playhouse_collision::{Character, Collider, CollisionCheckpoint, CollisionWorld};
#[cfg(feature = "dynamics")]
pub use playhouse_collision::{JointKind, Motor, MotorGoal};
use playhouse_components::{Entity, Result, World};
use playhouse_kernel::{Failures, FrameStage, InPause, Moment, Plugin, PluginId, Setup};
use serde::{Deserialize, Serialize};

pub use self::collision::{
    Collision, CollisionBegin, CollisionEnd, CollisionUpdate, TagCollisionExt, on_collide,
    on_collide_end, on_collide_update,
};
pub use self::dispatch::Clicked;
use self::drawing::{Smoothing, draw_overlay};
#[cfg(feature = "dynamics")]
pub use self::joints::{BreakCause, Joint, JointBroke, JointExt};
pub use self::passing::PassingExt;
pub use self::queries::CollisionExt;
use self::{dispatch::PendingEnds, sync::PhysicsCopy};
use crate::draw::{DrawPlugin, DrawSetupExt};
use crate::inspector::{InspectorPlugin, InspectorSetupExt};
use crate::stages;
use crate::topics::PhysicsPlugin;
use crate::view::DrawnTransform;
use crate::{GameExt, Key};

/// The name of the inspector's overlay of outlines.
pub(crate) const OVERLAY: &str = "colliders";

impl Plugin for PhysicsPlugin {
    fn requires(&self) -> Vec<PluginId> {
        vec![PluginId::of::<DrawPlugin>(), PluginId::of::<InspectorPlugin>()]
    }

    fn install(self, setup: &mut Setup<'_>) -> Result {
        register(setup.world_mut())?;
        #[cfg(feature = "dynamics")]
        setup.add_stage(FrameStage::new(stages::BODIES, motion::step));
        #[cfg(not(feature = "dynamics"))]
        setup.add_stage(FrameStage::new(stages::BODIES, |_, _| Ok(())));
        setup.add_stage(FrameStage::new(stages::COLLISION, update).in_pause(InPause::Run));
        setup.add_stage(
            FrameStage::new(stages::PHYSICS_SYNC, |world, _| finish_frame(world))
                .in_pause(InPause::Run),
        );
        setup.on(Moment::Started, finish_frame);
        // Contacts end while the level's objects can still hear of it.
        setup.on(Moment::LevelClosing, dispatch::end_all);
        // What was changed between frames is taken in, as any query or picture would.
        setup.on_saving(|world| {
            drop(current(world));
            Ok(())
        });
        // What a rewind put back is taken in before the game can change it again.
        setup.on(Moment::Restoring, |world| {
            if world.resource_or_default::<Physics>().copy_mut().is_just_rewound() {
                drop(current(world));
            }
            Ok(())
        });
        setup.world_mut().insert_resource(DrawnTransform::new(drawing::drawn_transform));
        setup.add_painter(Smoothing::default())?;
        setup.add_overlay(OVERLAY, Key::F3, draw_overlay)
    }
}

/// The saved resource. Queries have only `&World`, so the copy catches up behind a lock.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Physics {
    #[serde(rename = "mirror")]
    copy: RwLock<PhysicsCopy>,
    #[serde(rename = "ledger")]
    pending_ends: PendingEnds,
}

impl Physics {
    fn copy_mut(&mut self) -> &mut PhysicsCopy {
        self.copy.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    fn checkpoint(&self) -> (CollisionCheckpoint<Entity>, PendingEnds) {
        let mut copy = self.copy.write().unwrap_or_else(PoisonError::into_inner);
        (copy.collision.checkpoint(), self.pending_ends.clone())
    }

    fn rewind(&mut self, (collision, pending_ends): &(CollisionCheckpoint<Entity>, PendingEnds)) {
        self.copy_mut().rewind(collision);
        self.pending_ends.clone_from(pending_ends);
    }
}

/// The collision world as the components are now.
pub(crate) struct Current<'w>(RwLockReadGuard<'w, PhysicsCopy>);

impl Deref for Current<'_> {
    type Target = CollisionWorld<Entity>;

    fn deref(&self) -> &Self::Target {
        &self.0.collision
    }
}

/// `None` in a world that no engine made.
pub(crate) fn current(world: &World) -> Option<Current<'_>> {
    let lock = &world.try_resource::<Physics>()?.copy;
    // Whoever else holds the lock has borrowed this same world, and so has caught up or is doing
    // so. Never waiting to write is what lets a query's filter run a query of its own.
    if let Ok(mut copy) = lock.try_write() {
        copy.catch_up(world);
    }
    Some(Current(lock.read().unwrap_or_else(PoisonError::into_inner)))
}

/// The entities whose colliders may have been added, changed, moved or removed since the last call.
/// `None` means any of them: it is the first call, or the first after a load, a rewind or
/// a change of level. The list is handed over once, so it can have only one reader.
#[cfg(feature = "navigation")]
pub(crate) fn take_changed_colliders(world: &World) -> Option<std::collections::BTreeSet<Entity>> {
    let Current(copy) = current(world)?;
    let mut noted = copy.changed_colliders.lock().unwrap_or_else(PoisonError::into_inner);
    noted.replace(Default::default())
}

/// Runs `work` on the world and an up-to-date copy. It must run none of the game's code.
fn with_copy<T>(
    world: &mut World,
    work: impl FnOnce(&mut World, &mut PhysicsCopy) -> Result<T>,
) -> Result<T> {
    world.with_resource(|world, physics: &mut Physics| {
        let copy = physics.copy_mut();
        copy.catch_up(world);
        work(world, copy)
    })
}

fn register(world: &mut World) -> Result {
    world.insert_resource(Physics::default());
    world.save_resource::<Physics>("playhouse.Physics")?;
    world.checkpoint_resource_with(Physics::checkpoint, Physics::rewind);
    world
        .register::<Collider>()?
        .track_changes()
        .inspect(Collider::to_string)
        .end(dispatch::remember_tags);
    world
        .register::<Character>()?
        .track_changes()
        .inspect(Character::to_string)
        .end(dispatch::remember_tags);
    #[cfg(feature = "dynamics")]
    world.register::<Body>()?.track_changes().inspect(Body::to_string).conflicts::<Character>();
    #[cfg(feature = "dynamics")]
    world.register::<Joint>()?.track_changes().inspect(Joint::to_string);
    Ok(())
}

/// Moves the characters, finds the contacts and tells the objects. In a pause, contacts wait.
fn update(world: &mut World, dt: f32) -> Result {
    let mut failures = Failures::default();
    failures.note(with_copy(world, |world, copy| {
        // Ends that were joined in this frame must not be reported as hitting each other.
        #[cfg(feature = "dynamics")]
        joints::copy_in(world, copy)?;
        motion::move_characters(world, copy, dt)
    }));
    if world.is_game_paused() {
        dispatch::forget_unneeded_tags(world);
    } else {
        failures.note(dispatch::update(world));
    }
    if world.input().pressed(crate::PointerButton::Primary) {
        failures.note(dispatch::click(world));
    }
    failures.finish()
}

/// Ends a frame: updates the copy, so that no later query changes what is saved, and reports the
/// components that the collision world refused.
fn finish_frame(world: &mut World) -> Result {
    with_copy(world, |world, copy| {
        passing::forget_destroyed(world, &mut copy.collision);
        #[cfg(feature = "dynamics")]
        joints::copy_in(world, copy)?;
        std::mem::take(&mut copy.failures).finish()
    })
}
