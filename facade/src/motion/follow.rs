//! Keeping up with another object.

use std::collections::BTreeSet;

use playhouse_components::{Context, Entity, Ref, Result, World};
use playhouse_kernel::Failures;
use playhouse_math::{ORIGIN, Vec3, float};
use serde::{Deserialize, Serialize};

use super::check::{check_amount, check_vector};
use crate::Component;
use crate::objects::{lineage, running, travel};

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

/// The followers that have moved in this frame, in that order, and how things stood afterwards.
#[derive(Default)]
struct Moved(Vec<(Entity, Places)>);

#[derive(Clone, Copy, PartialEq)]
struct Places {
    target: Vec3,
    own: Vec3,
    /// Its own, relative to its parent.
    local: Vec3,
}

impl Places {
    fn of(world: &World, object: Entity) -> Option<Self> {
        let target = travel::position(world, target_of(world, object)?).ok()?;
        let (own, local) =
            (travel::position(world, object).ok()?, world.transform(object).ok()?.position);
        Some(Self { target, own, local })
    }
}

fn target_of(world: &World, object: Entity) -> Option<Entity> {
    world.try_get::<Follow>(object)?.target.get()
}

/// Moves each follower after any that carries its target or itself, so that a chain has no delay.
pub(super) fn update(world: &mut World, dt: f32) -> Result {
    let mut waiting: BTreeSet<Entity> = running::<Follow>(world).into_iter().collect();
    if waiting.is_empty() {
        return Ok(());
    }
    let (mut chain, mut order, mut failures) = (Vec::new(), Vec::new(), Failures::default());
    while let Some(object) = chain.pop().or_else(|| waiting.pop_first()) {
        let starts = target_of(world, object).into_iter().chain(travel::above(world, object));
        let earlier = starts.flat_map(|start| lineage(world, start)).find(|it| waiting.remove(it));
        if let Some(earlier) = earlier {
            chain.extend([object, earlier]);
            continue;
        }
        failures.note(step(world, object, dt).with_context(|| name(world, object)));
        order.push(object);
    }
    let moved = order.into_iter().filter_map(|it| Some((it, Places::of(world, it)?))).collect();
    world.insert_resource(Moved(moved));
    failures.finish()
}

fn name(world: &World, object: Entity) -> String {
    format!("the Follow of {}", world.describe(object))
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

/// Puts each follower where it would have gone, had its target and its parents already been where
/// later stages have moved them.
pub(super) fn keep_up(world: &mut World, dt: f32) -> Result {
    let mut failures = Failures::default();
    for (object, then) in world.remove_resource::<Moved>().unwrap_or_default().0 {
        // One that a later stage has placed itself, such as an orbiting camera, stays there.
        let now = Places::of(world, object).filter(|now| *now != then && now.local == then.local);
        let Some((now, follow)) = now.zip(world.try_get::<Follow>(object)) else { continue };
        let place = match follow.lag {
            lag if lag > 0.0 => {
                then.own + (now.target - then.target) * (1.0 - float::exp(-dt / lag))
            }
            _ => now.target + follow.offset,
        };
        failures.note(travel::place(world, object, place).with_context(|| name(world, object)));
    }
    failures.finish()
}
