//! A timer that fires at once, and then a set number of times.

use std::sync::Arc;

use playhouse_components::{Actor, Entity, Result, World};
use playhouse_kernel::{Failures, Time, Timer};
use serde::{Deserialize, Serialize};

use super::object_of;
use crate::motion::check::check_amount;
use crate::{Component, GameExt};

/// Emits [`Counted`] at its object: at once, and then at an interval of game time, without drift.
///
/// After the last time it removes itself. For several on one object, `attach` each; an attachment
/// ends with its timer.
///
/// ```
/// use playhouse::{gameplay::*, prelude::*};
///
/// let mut engine = Engine::builder()
///     .setup(|world| {
///         world.on(|world, _: &Counted| world.spawn("arrow").map(drop));
///         Ok(())
///     })
///     .level("wall", |world| world.spawn(CountedTimer::new("volley", 0.2).times(3)).map(drop))
///     .headless()?;
/// engine.advance(60)?;
/// assert_eq!(engine.world().tagged("arrow").len(), 3);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(save, name = "playhouse.CountedTimer", check = Self::validate)]
pub struct CountedTimer {
    name: Arc<str>,
    interval: f32,
    times: Option<u32>,
    count: u32,
    remaining: f64,
    /// The frame that it was added in, whose time had passed already.
    frame: u64,
}

/// The event that a [`CountedTimer`] emits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counted {
    name: Arc<str>,
    count: u32,
    is_last: bool,
}

impl Counted {
    /// The name of the timer.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the timer has this name.
    pub fn is(&self, name: &str) -> bool {
        *self.name == *name
    }

    /// Which time this is, from 1.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// Whether the timer has ended with it.
    pub fn is_last(&self) -> bool {
        self.is_last
    }
}

impl CountedTimer {
    /// Fires every `seconds` until it is removed. At 0 it fires once a frame.
    pub fn new(name: &str, seconds: f32) -> Self {
        Self {
            name: name.into(),
            interval: seconds,
            times: None,
            count: 0,
            remaining: 0.0,
            frame: 0,
        }
    }

    /// Fires this many times in all.
    #[must_use]
    pub fn times(self, times: u32) -> Self {
        Self { times: Some(times), ..self }
    }

    /// Waits `seconds` before the first time. Default: 0.
    #[must_use]
    pub fn delay(self, seconds: f32) -> Self {
        Self { remaining: seconds.into(), ..self }
    }

    /// How many times it has fired.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The seconds until it next fires.
    pub fn remaining(&self) -> f32 {
        self.remaining.max(0.0) as f32
    }

    fn is_over(&self) -> bool {
        self.times.is_some_and(|times| self.count >= times)
    }

    fn validate(&self) -> Result {
        check_amount("the timer's interval", self.interval)?;
        Ok(check_amount("the timer's delay", self.remaining as f32)?)
    }

    pub(super) fn begin(&mut self, me: &mut Actor) -> Result {
        self.frame = me.time().frame();
        Ok(())
    }

    pub(super) fn summary(&self) -> String {
        let times = self.times.map_or(String::new(), |times| format!(" of {times}"));
        format!("{}: {}{times}, next in {:.2} s", self.name, self.count, self.remaining())
    }
}

pub(super) fn update(world: &mut World, holder: Entity, dt: f32) -> Result {
    let (frame, object) = (world.time().frame(), object_of(world, holder));
    let timer = world.get_mut::<CountedTimer>(holder)?;
    if timer.is_over() {
        return finish(world, holder);
    }
    if timer.frame != frame {
        timer.remaining -= f64::from(dt);
    }
    let mut failures = Failures::default();
    for round in 1..=Timer::MAX_CATCH_UP {
        // A handler may have removed the timer, or put another in its place.
        let alive = world.is_alive(holder);
        let timer = world.try_get_mut::<CountedTimer>(holder);
        let Some(timer) = timer.filter(|it| alive && it.remaining <= Time::SLACK && !it.is_over())
        else {
            break;
        };
        timer.count = timer.count.saturating_add(1);
        timer.remaining += f64::from(timer.interval);
        let waits = timer.interval == 0.0 || round == Timer::MAX_CATCH_UP;
        if waits {
            timer.remaining = timer.interval.into();
        }
        let is_last = timer.is_over();
        let event = Counted { name: timer.name.clone(), count: timer.count, is_last };
        if is_last {
            failures.note(finish(world, holder));
        }
        failures.note(world.emit_at(object, event));
        if waits || is_last {
            break;
        }
    }
    failures.finish()
}

fn finish(world: &mut World, holder: Entity) -> Result {
    match world.owner(holder) {
        Some(_) => world.detach(holder),
        None => world.remove::<CountedTimer>(holder).map(drop),
    }
}
