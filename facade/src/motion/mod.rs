//! Everyday ways to move, change and end an object, all of them saved data.

mod appearance;
pub(crate) mod check;
mod follow;
mod lifespan;
mod move_to;
mod tween;

use playhouse_components::{Actor, Result, World};
use playhouse_kernel::{Failures, FrameStage, InPause, InWorld, Plugin, Setup};
use playhouse_math::Vec3;

use check::{check_amount, check_vector};
pub use follow::Follow;
pub use lifespan::Lifespan;
pub use move_to::{Arrived, MoveTo};
pub use tween::{Easing, Tween, TweenEnded};

use crate::objects::{each, travel};
use crate::stages;

/// Moves and animates an [`Actor`].
pub trait MotionExt: InWorld {
    /// Moves at `velocity`, in metres per second in world space, for the `dt` seconds of a tick.
    ///
    /// A `Character` or a `Body` is set walking instead, so walls stop it, and it goes on at that
    /// velocity until it is given another.
    ///
    /// # Errors
    /// If the object is gone, or a number is not finite.
    fn move_at(&mut self, velocity: Vec3, dt: f32) -> Result;

    /// Starts a tween beside those that the object has. It takes over from any that change the
    /// same thing.
    ///
    /// # Errors
    /// If the object is gone, or the tween has a bad number.
    fn tween(&mut self, tween: Tween) -> Result;
}

impl MotionExt for Actor<'_> {
    fn move_at(&mut self, velocity: Vec3, dt: f32) -> Result {
        check_vector("the velocity", velocity)?;
        check_amount("the time step", dt)?;
        let me = self.id();
        travel::go(self.world_mut(), me, velocity * dt, dt)
    }

    fn tween(&mut self, tween: Tween) -> Result {
        let me = self.id();
        tween::add(self.world_mut(), me, tween)
    }
}

/// Runs tweens, [`MoveTo`], [`Follow`] and [`Lifespan`].
#[derive(Debug)]
#[non_exhaustive]
pub struct MotionPlugin;

impl Plugin for MotionPlugin {
    fn install(self, setup: &mut Setup<'_>) -> Result {
        setup.add_stage(FrameStage::new(stages::MOTION, update).in_pause(InPause::MarkedObjects));
        setup
            .add_stage(FrameStage::new(stages::FOLLOWERS, finish).in_pause(InPause::MarkedObjects));
        setup.add_stage(
            FrameStage::new(stages::LATE_FOLLOWERS, follow::keep_up)
                .in_pause(InPause::MarkedObjects),
        );
        register(setup.world_mut())
    }
}

fn register(world: &mut World) -> Result {
    world.register::<Follow>()?.inspect(Follow::summary);
    world.register::<MoveTo>()?.inspect(MoveTo::summary).end(travel::halt_when_removed);
    world.register::<Lifespan>()?.inspect(Lifespan::summary).begin(Lifespan::begin);
    world.register::<Tween>()?.inspect(Tween::summary).begin(Tween::begin);
    Ok(())
}

/// Runs tweens, `MoveTo` and lifespans, before characters move and contacts are found.
fn update(world: &mut World, dt: f32) -> Result {
    let mut failures = Failures::default();
    failures.note(each::<Tween>(world, |world, object| tween::update(world, object, dt)));
    failures.note(each::<MoveTo>(world, |world, object| move_to::update(world, object, dt)));
    failures.note(each::<Lifespan>(world, |world, object| lifespan::update(world, object, dt)));
    failures.finish()
}

/// Ends the walks that have arrived and moves followers, after everything else has moved.
fn finish(world: &mut World, dt: f32) -> Result {
    let mut failures = Failures::default();
    failures.note(each::<MoveTo>(world, move_to::arrive));
    failures.note(follow::update(world, dt));
    failures.finish()
}
