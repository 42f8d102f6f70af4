//! Timers that count game time.

use std::collections::BTreeMap;
use std::sync::Arc;

use playhouse_components::{Actor, Context, Entity, Error, Result, World};
use serde::{Deserialize, Serialize};

use super::Time;
use crate::{EngineError, Failures, InWorld};

/// Identifies a timer, to cancel it or to tell two of one name apart. Ids are never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TimerId(u64);

/// The event that a timer emits when it is due: at its object if it has one, else on the world.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timer {
    id: TimerId,
    name: Arc<str>,
}

impl Timer {
    /// The most times that a repeating timer fires in one long frame. The rest are dropped.
    pub const MAX_CATCH_UP: u32 = 100;

    /// Which timer it is.
    pub fn id(&self) -> TimerId {
        self.id
    }

    /// The name that it was started with.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it was started with this name.
    pub fn is(&self, name: &str) -> bool {
        *self.name == *name
    }
}

/// Starts timers on a [`World`], or bound to an [`Actor`].
///
/// Timers count game time from the next frame on, fire in the order that they were started, and
/// end with the level. One that is bound to an object stands still while the object is paused or
/// disabled, and ends with it.
///
/// ```
/// use playhouse_kernel::prelude::*;
///
/// let mut game = Kernel::builder()
///     .setup(|world| {
///         world.on(|world, timer: &Timer| world.spawn(timer.name().to_owned()).map(drop));
///         Ok(())
///     })
///     .level("field", |world| world.every(0.25, "sheep").map(drop))
///     .headless()?;
/// game.advance(60)?;
/// assert_eq!(game.world().tagged("sheep").len(), 4);
/// # Ok::<(), Error>(())
/// ```
pub trait TimerExt: InWorld {
    /// What a [`wait`](Self::wait) closure is given: the world, or the actor.
    type Subject<'w>;

    /// Emits a [`Timer`] once, after `seconds`.
    ///
    /// # Errors
    /// If `seconds` is negative or not finite.
    fn after(&mut self, seconds: f32, name: &str) -> Result<TimerId> {
        start(self, seconds, name, None)
    }

    /// Emits a [`Timer`] every `seconds`, without drift. At 0 it fires once a frame.
    ///
    /// # Errors
    /// If `seconds` is negative or not finite.
    fn every(&mut self, seconds: f32, name: &str) -> Result<TimerId> {
        start(self, seconds, name, Some(seconds.into()))
    }

    /// Calls `then` once, after `seconds`. The game cannot be saved meanwhile, since a closure
    /// cannot; a game that saves uses [`after`](Self::after).
    ///
    /// # Errors
    /// If `seconds` is negative or not finite.
    fn wait<F>(&mut self, seconds: f32, then: F) -> Result<TimerId>
    where
        F: for<'w> FnOnce(&mut Self::Subject<'w>) -> Result + Send + Sync + 'static;

    /// Stops a timer, and says whether it was running.
    fn cancel_timer(&mut self, id: TimerId) -> bool {
        remove(self.game_mut(), id).is_some()
    }

    /// The seconds until a timer is due, if it is running.
    fn timer_remaining(&self, id: TimerId) -> Option<f32> {
        Some(self.game().try_resource::<Timers>()?.running.get(&id)?.remaining.max(0.0) as f32)
    }
}

impl TimerExt for World {
    type Subject<'w> = World;

    fn wait<F>(&mut self, seconds: f32, then: F) -> Result<TimerId>
    where
        F: for<'w> FnOnce(&mut Self::Subject<'w>) -> Result + Send + Sync + 'static,
    {
        start_call(self, seconds, Box::new(then))
    }
}

impl TimerExt for Actor<'_> {
    type Subject<'w> = Actor<'w>;

    fn wait<F>(&mut self, seconds: f32, then: F) -> Result<TimerId>
    where
        F: for<'w> FnOnce(&mut Self::Subject<'w>) -> Result + Send + Sync + 'static,
    {
        let me = self.id();
        start_call(self, seconds, Box::new(move |world| then(&mut world.actor(me)?)))
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct Running {
    name: Arc<str>,
    owner: Option<Entity>,
    remaining: f64,
    interval: Option<f64>,
    /// The frame that it was started in, whose time had passed already.
    frame: u64,
}

/// The running timers, by id and so in the order started.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Timers {
    running: BTreeMap<TimerId, Running>,
    started: u64,
}

type Call = Box<dyn FnOnce(&mut World) -> Result + Send + Sync>;

/// The closures of the timers that have one. They are not saved.
#[derive(Default)]
pub(crate) struct Calls(BTreeMap<TimerId, Call>);

fn start(
    place: &mut (impl InWorld + ?Sized),
    seconds: f32,
    name: &str,
    interval: Option<f64>,
) -> Result<TimerId> {
    if !(seconds >= 0.0 && seconds.is_finite()) {
        let problem = format!("{name:?} is set to {seconds} s; use a finite time of 0 or more");
        return Err(EngineError::Setting { what: "the timer", problem }.into());
    }
    let (owner, world) = (place.subject(), place.game_mut());
    let frame = world.resource_or_default::<Time>().frame();
    let timers = world.resource_or_default::<Timers>();
    timers.started += 1;
    let id = TimerId(timers.started);
    timers.running.insert(
        id,
        Running { name: name.into(), owner, remaining: seconds.into(), interval, frame },
    );
    Ok(id)
}

fn start_call(place: &mut impl InWorld, seconds: f32, call: Call) -> Result<TimerId> {
    let id = start(place, seconds, "wait", None)?;
    place.game_mut().resource_or_default::<Calls>().0.insert(id, call);
    Ok(id)
}

/// Takes a timer off the list, and returns its closure if it has one.
fn remove(world: &mut World, id: TimerId) -> Option<Option<Call>> {
    world.resource_or_default::<Timers>().running.remove(&id)?;
    Some(world.resource_or_default::<Calls>().0.remove(&id))
}

pub(crate) fn clear(world: &mut World) {
    world.resource_or_default::<Timers>().running.clear();
}

/// Fails if a timer is waiting to call a closure.
pub(crate) fn check_savable(world: &World) -> Result {
    let (Some(timers), Some(calls)) =
        (world.try_resource::<Timers>(), world.try_resource::<Calls>())
    else {
        return Ok(());
    };
    let mut waiting = calls.0.keys().filter_map(|id| timers.running.get(id));
    let Some(timer) = waiting.find(|timer| timer.owner.is_none_or(|owner| world.is_alive(owner)))
    else {
        return Ok(());
    };
    let owner = timer.owner.map_or("the world".to_owned(), |owner| world.describe(owner));
    Err(format!(
        "{owner} has a `wait` closure, which cannot be saved; use `after` and handle `Timer`"
    )
    .into())
}

/// Counts this frame's game time off every timer, and fires those that are due. In a pause,
/// only the timers of objects that tick in one run, and by the clock.
pub(crate) fn update(world: &mut World) -> Result {
    let time = world.resource_or_default::<Time>();
    let (paused, frame) = (time.paused, time.frame());
    let dt = if paused { time.clock_dt } else { time.dt };
    let mut running = std::mem::take(&mut world.resource_or_default::<Timers>().running);
    let mut due = Vec::new();
    for (&id, timer) in running.iter_mut().filter(|(_, timer)| timer.frame != frame) {
        if timer.owner.is_some_and(|owner| !world.is_alive(owner)) {
            due.push(id);
        } else if timer.owner.map_or(!paused, |owner| world.is_active(owner)) {
            timer.remaining -= dt;
            if timer.is_due() {
                due.push(id);
            }
        }
    }
    world.resource_or_default::<Timers>().running = running;

    let mut failures = Failures::default();
    for id in due {
        for round in 1..=Timer::MAX_CATCH_UP {
            let Some((result, again)) = fire(world, id, round == Timer::MAX_CATCH_UP) else {
                break;
            };
            failures.note(result);
            if !again {
                break;
            }
        }
    }
    failures.finish()
}

impl Running {
    fn is_due(&self) -> bool {
        self.remaining <= Time::SLACK
    }
}

/// Fires a timer unless it has ended, and says whether it is due again.
fn fire(world: &mut World, id: TimerId, last_round: bool) -> Option<(Result, bool)> {
    let timer = world.resource_or_default::<Timers>().running.get_mut(&id)?;
    let (event, owner) = (Timer { id, name: timer.name.clone() }, timer.owner);
    let again = timer.interval.map(|interval| {
        timer.remaining += interval;
        if interval == 0.0 || last_round && timer.is_due() {
            timer.remaining = interval;
            return false;
        }
        timer.is_due()
    });
    if owner.is_some_and(|owner| !world.is_alive(owner)) {
        remove(world, id);
        return None;
    }
    let call = if again.is_none() { remove(world, id).flatten() } else { None };
    let result = match (call, owner) {
        (Some(call), _) => Error::catch(|| call(world)).context("a `wait` closure failed"),
        (None, Some(owner)) => world.emit_at(owner, event),
        (None, None) => world.emit(event),
    };
    Some((result, again == Some(true)))
}
