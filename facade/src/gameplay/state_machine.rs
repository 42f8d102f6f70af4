//! An object that is in one of a few named states.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use playhouse_components::{Actor, Entity, Result, World};
use playhouse_kernel::{Failures, InWorld, PluginExt, Time};
use serde::{Deserialize, Serialize};

use super::object_of;
use crate::motion::check::check_amount;
use crate::{Component, GameExt};

/// Keeps its object in one named state at a time, and emits [`StateEntered`], [`StateUpdate`] and
/// [`StateExited`] at it. The first state is entered on the first frame.
///
/// Change it with [`enter_state`](StateMachineExt::enter_state).
///
/// ```
/// use playhouse::{gameplay::*, prelude::*};
///
/// let mind = || StateMachine::new("patrol").states(["patrol", "search"]).after("search", 2.0, "patrol");
/// let mut engine = Engine::builder().level("yard", move |world| world.spawn((mind(), "guard")).map(drop)).headless()?;
/// let guard = engine.world().tagged("guard")[0];
/// engine.world_mut().actor(guard)?.enter_state("search")?;
/// engine.advance(120)?;
/// assert!(engine.world().get::<StateMachine>(guard)?.is("patrol"));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(save, name = "playhouse.StateMachine", check = Self::validate)]
pub struct StateMachine {
    state: Arc<str>,
    /// Every state that there is. While it is empty, any name will do.
    states: Vec<Arc<str>>,
    /// For the states that have a rule: all that may follow them.
    transitions: BTreeMap<Arc<str>, Vec<Arc<str>>>,
    /// For the states that end by themselves: after how many seconds, and what follows.
    timeouts: BTreeMap<Arc<str>, (f32, Arc<str>)>,
    seconds: f64,
    /// The frame that the state was entered in, whose time had passed already.
    entered_in: Option<u64>,
    changes_in_that_frame: u32,
    /// The changes whose events are being emitted. One that a handler makes waits here for its turn.
    #[serde(skip)]
    announcing: VecDeque<StateEntered>,
}

/// The event that a [`StateMachine`] emits when a state begins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StateEntered {
    state: Arc<str>,
    previous: Option<Arc<str>>,
}

/// The event that a [`StateMachine`] emits when a state gives way to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StateExited {
    state: Arc<str>,
    next: Arc<str>,
}

/// The event that a [`StateMachine`] emits once a frame.
#[derive(Clone, Debug, PartialEq)]
pub struct StateUpdate {
    state: Arc<str>,
    dt: f32,
}

macro_rules! named_by_state {
    ($($type:ty),+) => {$(
        impl $type {
            /// The name of the state.
            pub fn state(&self) -> &str {
                &self.state
            }

            /// Whether the state has this name.
            pub fn is(&self, state: &str) -> bool {
                *self.state == *state
            }
        }
    )+};
}

named_by_state!(StateMachine, StateEntered, StateExited, StateUpdate);

impl StateEntered {
    /// The state before it, unless it is the first.
    pub fn previous(&self) -> Option<&str> {
        self.previous.as_deref()
    }
}

impl StateExited {
    /// The state after it.
    pub fn next(&self) -> &str {
        &self.next
    }
}

impl StateUpdate {
    /// The seconds in this frame.
    pub fn dt(&self) -> f32 {
        self.dt
    }
}

impl StateMachine {
    /// The most changes of one machine in one frame. More mean that states enter each other for ever.
    pub const MAX_CHANGES: u32 = 256;

    /// Starts in the state `initial`.
    pub fn new(initial: &str) -> Self {
        Self {
            state: initial.into(),
            states: Vec::new(),
            transitions: BTreeMap::new(),
            timeouts: BTreeMap::new(),
            seconds: 0.0,
            entered_in: None,
            changes_in_that_frame: 0,
            announcing: VecDeque::new(),
        }
    }

    /// Lists every state, so that a misspelt one is an error. Default: any name will do.
    #[must_use]
    pub fn states<'a>(self, states: impl IntoIterator<Item = &'a str>) -> Self {
        Self { states: states.into_iter().map(Arc::from).collect(), ..self }
    }

    /// Lets only `next` follow `state`; an empty list makes it final. Default: any may follow.
    #[must_use]
    pub fn allow<'a>(mut self, state: &str, next: impl IntoIterator<Item = &'a str>) -> Self {
        self.transitions.entry(state.into()).or_default().extend(next.into_iter().map(Arc::from));
        self
    }

    /// Goes on to `next` by itself after `seconds` of game time in `state`.
    #[must_use]
    pub fn after(mut self, state: &str, seconds: f32, next: &str) -> Self {
        self.timeouts.insert(state.into(), (seconds, next.into()));
        self
    }

    /// The seconds of game time since the state was entered.
    pub fn seconds_in_state(&self) -> f32 {
        self.seconds as f32
    }

    /// Whether `state` may follow the present one.
    pub fn can_enter(&self, state: &str) -> bool {
        self.check_change(&self.state, state).is_ok()
    }

    fn check_known(&self, state: &str) -> Result<(), String> {
        if self.states.is_empty() || self.states.iter().any(|it| **it == *state) {
            return Ok(());
        }
        Err(format!(
            "it has no state {state:?}; use one of {:?}, or add it to `states`",
            self.states
        ))
    }

    fn check_change(&self, from: &str, to: &str) -> Result<(), String> {
        self.check_known(to)?;
        match self.transitions.get(from) {
            Some(next) if !next.iter().any(|it| **it == *to) => {
                Err(format!("{from:?} allows only {next:?} to follow it; add {to:?} with `allow`"))
            }
            _ => Ok(()),
        }
    }

    fn validate(&self) -> Result {
        let mut named = self.transitions.iter().flat_map(|(from, to)| to.iter().chain([from]));
        named.try_for_each(|state| self.check_known(state))?;
        for (state, (seconds, next)) in &self.timeouts {
            check_amount("the time in a state", *seconds)?;
            self.check_known(state)?;
            self.check_change(state, next)?;
        }
        Ok(self.check_known(&self.state)?)
    }

    pub(super) fn summary(&self) -> String {
        format!("{} for {:.1} s", self.state, self.seconds)
    }
}

/// Reads and changes the [`StateMachine`] of an [`Actor`].
pub trait StateMachineExt: InWorld {
    /// Changes the state at once, and emits [`StateExited`] and then [`StateEntered`]. Entering the
    /// present state starts it again. A change made by a handler is announced after the one that it
    /// is handling.
    ///
    /// # Errors
    /// If the object has no machine, or that does not allow the change; nothing changes then. Also
    /// if a handler fails.
    fn enter_state(&mut self, state: &str) -> Result;

    /// Whether its machine is in `state`. A name that the machine does not list is warned of.
    fn in_state(&self, state: &str) -> bool;
}

impl StateMachineExt for Actor<'_> {
    fn enter_state(&mut self, state: &str) -> Result {
        let (object, world) = (self.id(), self.world_mut());
        let found = world.components_of::<StateMachine>(object).next();
        let refusal = match found {
            None => "it has no StateMachine; add one".to_owned(),
            Some((holder, machine)) => match machine.check_change(&machine.state, state) {
                Ok(()) => return enter(world, holder, state.into(), 0.0),
                Err(refusal) => refusal,
            },
        };
        Err(format!("{} cannot enter {state:?}: {refusal}", world.describe(object)).into())
    }

    fn in_state(&self, state: &str) -> bool {
        let (world, machine) = (self.world(), self.component::<StateMachine>());
        let known = machine.map_or_else(
            || Err("it has no StateMachine; add one".to_owned()),
            |machine| machine.check_known(state),
        );
        if let Err(mistake) = known {
            let who = world.describe(self.id());
            world.warn_once(format_args!("{who} is never in the state {state:?}: {mistake}"));
        }
        machine.is_some_and(|machine| machine.is(state))
    }
}

/// Enters `state`, which began `seconds` ago.
fn enter(world: &mut World, holder: Entity, state: Arc<str>, seconds: f64) -> Result {
    let (frame, object) = (world.time().frame(), object_of(world, holder));
    let machine = world.get_mut::<StateMachine>(holder)?;
    let changes = if machine.entered_in == Some(frame) { machine.changes_in_that_frame } else { 0 };
    if changes >= StateMachine::MAX_CHANGES {
        let from = machine.state.clone();
        return Err(format!(
            "{} has changed state {changes} times in one frame, and stays in {from:?}; stop \
             {from:?} and {state:?} from entering each other at once",
            world.describe(object)
        )
        .into());
    }
    let previous = std::mem::replace(&mut machine.state, state.clone());
    let previous = machine.entered_in.replace(frame).map(|_| previous);
    (machine.seconds, machine.changes_in_that_frame) = (seconds, changes + 1);
    machine.announcing.push_back(StateEntered { state, previous });
    if machine.announcing.len() > 1 {
        return Ok(());
    }

    let mut failures = Failures::default();
    let oldest = |world: &World| world.try_get::<StateMachine>(holder)?.announcing.front().cloned();
    while let Some(entered) = oldest(world) {
        if let Some(state) = entered.previous.clone() {
            let exited = StateExited { state, next: entered.state.clone() };
            failures.note(world.emit_at(object, exited));
        }
        failures.note(world.emit_at(object, entered));
        if let Some(machine) = world.try_get_mut::<StateMachine>(holder) {
            machine.announcing.pop_front();
        }
    }
    failures.finish()
}

pub(super) fn update(world: &mut World, holder: Entity, dt: f32) -> Result {
    let (frame, object) = (world.time().frame(), object_of(world, holder));
    let machine = world.get_mut::<StateMachine>(holder)?;
    let due = match machine.entered_in {
        None => Some((machine.state.clone(), 0.0)),
        Some(entered_in) if entered_in == frame => None,
        Some(_) => {
            machine.seconds += f64::from(dt);
            machine.timeouts.get(&machine.state).and_then(|(limit, next)| {
                // The next state gets the rest of the frame, so that a cycle does not drift.
                let over = machine.seconds - f64::from(*limit);
                (over >= -Time::SLACK).then(|| (next.clone(), over.clamp(0.0, dt.into())))
            })
        }
    };
    if let Some((state, seconds)) = due {
        enter(world, holder, state, seconds)?;
    }
    match world.try_get::<StateMachine>(holder).filter(|_| world.is_alive(holder)) {
        Some(machine) => world.emit_at(object, StateUpdate { state: machine.state.clone(), dt }),
        None => Ok(()),
    }
}
