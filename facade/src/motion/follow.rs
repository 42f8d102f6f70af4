//! Keeping up with another object.

use std::collections::BTreeSet;

use playhouse_components::{Context, Entity, Ref, Result, World};
use playhouse_math::{ORIGIN, Vec3, float};
use serde::{Deserialize, Serialize};

use super::check::{check_amount, check_vector};
use super::running::running;
use super::travel;
use crate::Component;
use crate::error::Failures;

/// Keeps its object at another's position, without its rotation or scale.
///
/// It acts at the end of the frame, after the target has moved. When the target is destroyed the
/// follower stays where it is.
///
/// ```
/// use playhouse::prelude::*;
///
/// let mut engine = Engine::builder()
///     .level("road", |world| {
///         let car = world.spawn(pos(7.0, 0.0, 0.0)).map(|car| car.id())?;
///         world.spawn((Camera::default(), Follow::new(car).offset(vec3(0.0, 2.0, 6.0)))).map(drop)
///     })
///     .headless()?;
/// engine.advance(1)?;
/// assert_eq!(engine.world().view().transform.position, vec3(7.0, 2.0, 6.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Component, Serialize, Deserialize)]
#[component(save, name = "playhouse.Follow", check = Self::validate)]
#[serde(default)]
#[non_exhaustive]
pub struct Follow {
    /// What it follows.
    pub target: Ref,
    /// Metres from the target, in world space. Default: zero.
    pub offset: Vec3,
    /// How many seconds it trails a steadily moving target by. Default: 0, which is rigid.
    pub lag: f32,
}

impl Follow {
    /// Stays exactly on `target`.
    pub fn new(target: Entity) -> Self {
        Self { target: Ref::to(target), offset: ORIGIN, lag: 0.0 }
    }

    /// Sets where it stays, in metres from the target.
    #[must_use]
    pub fn offset(self, offset: Vec3) -> Self {
        Self { offset, ..self }
    }

    /// Eases towards its place: it closes 63% of the gap in this many seconds, at any frame rate.
    #[must_use]
    pub fn lag(self, seconds: f32) -> Self {
        Self { lag: seconds, ..self }
    }

    fn validate(&self) -> Result {
        check_vector("the follower's offset", self.offset)?;
        Ok(check_amount("the follower's lag", self.lag)?)
    }

    pub(super) fn summary(&self) -> String {
        self.target.get().map_or("nothing".to_owned(), |target| format!("object {target}"))
    }
}

/// Moves each follower after the one that it follows, so that a chain has no delay.
pub(super) fn update(world: &mut World, dt: f32) -> Result {
    let mut waiting: BTreeSet<Entity> = running::<Follow>(world).into_iter().collect();
    let (mut chain, mut failures) = (Vec::new(), Failures::default());
    while let Some(&first) = waiting.first() {
        let mut next = Some(first);
        while let Some(object) = next.filter(|object| waiting.remove(object)) {
            chain.push(object);
            next = world.try_get::<Follow>(object).and_then(|follow| follow.target.get());
        }
        while let Some(object) = chain.pop() {
            let moved = step(world, object, dt);
            failures
                .note(moved.with_context(|| format!("the Follow of {}", world.describe(object))));
        }
    }
    failures.finish()
}

fn step(world: &mut World, object: Entity, dt: f32) -> Result {
    let follow = world.get::<Follow>(object)?;
    follow.validate()?;
    let Some(target) = follow.target.get() else { return Ok(()) };
    let mut place = travel::position(world, target)? + follow.offset;
    if follow.lag > 0.0 {
        place += (travel::position(world, object)? - place) * float::exp(-dt / follow.lag);
    }
    travel::place(world, object, place)
}
