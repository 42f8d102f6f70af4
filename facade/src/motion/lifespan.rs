//! Objects that end by themselves.

use playhouse_components::{Actor, Entity, Result, World};
use playhouse_kernel::Time;
use serde::{Deserialize, Serialize};

use super::appearance;
use super::check::check_amount;
use crate::{Component, GameExt};

/// Destroys its object after a time, counted from the next frame on.
///
/// ```
/// use playhouse::prelude::*;
///
/// let puff = || (Mesh::sphere(0.2), Lifespan::new(1.0).fade(0.5), "puff");
/// let mut engine = Engine::builder().level("sky", move |world| world.spawn(puff()).map(drop)).headless()?;
/// engine.advance(60)?;
/// assert!(engine.world().tagged("puff").is_empty());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(save, name = "playhouse.Lifespan", check = Self::validate)]
#[serde(default)]
pub struct Lifespan {
    remaining: f64,
    fade: f32,
    /// The share of its opacity that the object has left.
    shown: f32,
    /// The frame that it was added in. That frame's time passed before it existed, so does not count.
    frame: u64,
}

impl Lifespan {
    /// Lasts for `seconds` of game time.
    pub fn new(seconds: f32) -> Self {
        Self { remaining: seconds.into(), fade: 0.0, shown: 1.0, frame: 0 }
    }

    /// Fades out over the last `seconds` of that time: the meshes, models, lights, sprites, shapes
    /// and text of the object and of all under it. Default: 0.
    #[must_use]
    pub fn fade(self, seconds: f32) -> Self {
        Self { fade: seconds, ..self }
    }

    /// Seconds left.
    pub fn remaining(&self) -> f32 {
        self.remaining as f32
    }

    fn validate(&self) -> Result {
        check_amount("the lifespan", self.remaining())?;
        Ok(check_amount("the lifespan's fade", self.fade)?)
    }

    pub(super) fn begin(&mut self, me: &mut Actor) -> Result {
        self.frame = me.time().frame();
        self.fade = self.fade.min(self.remaining());
        Ok(())
    }

    pub(super) fn summary(&self) -> String {
        format!("{:.2} s left", self.remaining)
    }
}

/// One second, with no fade.
impl Default for Lifespan {
    fn default() -> Self {
        Self::new(1.0)
    }
}

pub(super) fn update(world: &mut World, object: Entity, dt: f32) -> Result {
    let frame = world.time().frame();
    let life = world.get_mut::<Lifespan>(object)?;
    if life.frame == frame {
        return Ok(());
    }
    life.remaining -= f64::from(dt);
    if life.remaining <= Time::SLACK {
        return world.destroy(object);
    }
    let shown = life.remaining() / life.fade;
    if shown < life.shown {
        let factor = shown / std::mem::replace(&mut life.shown, shown);
        appearance::dim(world, object, factor);
    }
    Ok(())
}
