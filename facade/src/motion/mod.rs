//! Everyday ways to move, change and end an object, all of them saved data.

mod appearance;
mod follow;
mod lifespan;
mod move_to;
pub(crate) mod travel;
mod tween;

use playhouse_components::{Active, Actor, Component, Enabled, Entity, Result, World};
use playhouse_math::Vec3;

pub use follow::Follow;
pub use lifespan::Lifespan;
pub use move_to::{Arrived, MoveTo};
pub use tween::{Easing, Tween, TweenEnded};

use crate::EngineError;
use crate::error::Failures;
use crate::game::sealed::InWorld;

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

pub(crate) fn install(world: &mut World) -> Result {
    world.register::<Follow>()?.inspect(Follow::summary);
    world.register::<MoveTo>()?.inspect(MoveTo::summary).end(travel::halt_when_removed);
    world.register::<Lifespan>()?.inspect(Lifespan::summary).begin(Lifespan::begin);
    world.register::<Tween>()?.inspect(Tween::summary).begin(Tween::begin);
    Ok(())
}

/// What comes before characters move and contacts are found.
pub(crate) fn update(world: &mut World, dt: f32) -> Result {
    let mut failures = Failures::default();
    failures.note(each::<Tween>(world, |world, object| tween::update(world, object, dt)));
    failures.note(each::<MoveTo>(world, |world, object| move_to::update(world, object, dt)));
    failures.note(each::<Lifespan>(world, |world, object| lifespan::update(world, object, dt)));
    failures.finish()
}

/// What comes after everything else has moved.
pub(crate) fn finish(world: &mut World, dt: f32) -> Result {
    let mut failures = Failures::default();
    failures.note(each::<MoveTo>(world, move_to::arrive));
    failures.note(follow::update(world, dt));
    failures.finish()
}

/// The objects whose `T` runs this frame.
pub(crate) fn running<T: Component>(world: &World) -> Vec<Entity> {
    let found = world.query_ref::<Entity>().with::<T>().filter::<(Active, Enabled<T>)>();
    if world.count::<T>() == 0 { Vec::new() } else { found.into_iter().collect() }
}

/// Works on each object whose `T` runs, unless earlier work has ended it. A failure names its
/// object and does not stop the rest.
pub(crate) fn each<T: Component>(
    world: &mut World,
    mut work: impl FnMut(&mut World, Entity) -> Result,
) -> Result {
    let mut failures = Failures::default();
    for object in running::<T>(world) {
        if world.is_alive(object)
            && world.has::<T>(object)
            && let Err(error) = work(world, object)
        {
            let name = T::NAME.unwrap_or_default().trim_start_matches("playhouse.");
            failures.note(Err(error.context(format!("the {name} of {}", world.describe(object)))));
        }
    }
    failures.finish()
}

/// The largest time, speed or coordinate. Sums and products of a few still fit an `f32`.
const LARGEST: f32 = 1e9;

fn check_amount(what: &'static str, value: f32) -> Result<(), EngineError> {
    if (0.0..=LARGEST).contains(&value) {
        return Ok(());
    }
    Err(EngineError::Setting { what, problem: format!("is {value}; use a number from 0 to 1e9") })
}

fn check_numbers(what: &'static str, values: &[f32]) -> Result<(), EngineError> {
    if values.iter().all(|value| value.abs() <= LARGEST) {
        return Ok(());
    }
    Err(EngineError::Setting { what, problem: format!("is {values:?}; use numbers within ±1e9") })
}

fn check_vector(what: &'static str, value: Vec3) -> Result<(), EngineError> {
    check_numbers(what, value.as_slice())
}
