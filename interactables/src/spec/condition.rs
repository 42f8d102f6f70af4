//! Conditions: what must hold for something to be used, or for a rule to act.

use crate::format::{COUNT, NOT_NEGATIVE, record};

type Boxed = Box<Condition>;

record! {
    /// Tests that must all pass; one without any always holds. A member is named by its id in
    /// this object, or as "object:id".
    Condition
    optional {
        /// A flag that is set.
        flag: String,
        /// An item that the actor holds.
        holds: String,
        /// How many of `holds`, at least. Default 1.
        qty: u32 => COUNT,
        /// The actor's name, such as "player".
        actor: String,
        /// A part that is open.
        open: String,
        /// A part that is locked.
        locked: String,
        /// A device, burner or fixture that is turned on, working or not.
        on: String,
        /// A device that is on and has power.
        running: String,
        /// The channel, from 0, that `running` is on. Default any.
        channel: u32,
        /// A circuit whose breaker is on.
        breaker: String,
        /// Whether the grid is up.
        grid: bool,
        /// A burner that burns.
        lit: String,
        /// A fixture that water comes out of.
        flowing: String,
        /// A tank or a fuel source, whose level is held to `atLeast` and `atMost`.
        level: String,
        /// The fewest litres or kilograms in `level`.
        at_least as "atLeast": f64 => NOT_NEGATIVE,
        /// The most litres or kilograms in `level`.
        at_most as "atMost": f64 => NOT_NEGATIVE,
        /// A damage target with no hit points left.
        destroyed: String,
        /// A condition that does not hold.
        not: Boxed,
        /// What an actor that it refuses is told, as text or a string key.
        message: String,
    }
    lists {
        /// Conditions that all hold. The first that fails gives its own message, if it has one.
        all / and: Condition,
        /// Conditions of which at least one holds.
        any / or: Condition,
    }
}

/// One test of a [`Condition`], without the conditions inside it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Test<'a> {
    Flag(&'a str),
    Holds(&'a str, u32),
    Actor(&'a str),
    Open(&'a str),
    Locked(&'a str),
    On(&'a str),
    Running(&'a str, Option<u32>),
    Breaker(&'a str),
    Grid(bool),
    Lit(&'a str),
    Flowing(&'a str),
    /// The store, and the least and the most in it.
    Level(&'a str, f64, f64),
    Destroyed(&'a str),
}

impl Condition {
    /// Its own tests.
    pub(crate) fn tests(&self) -> impl Iterator<Item = Test<'_>> {
        let (least, most) = (self.at_least.unwrap_or(0.0), self.at_most.unwrap_or(f64::INFINITY));
        let tests = [
            self.flag.as_deref().map(Test::Flag),
            self.holds.as_deref().map(|item| Test::Holds(item, self.qty.unwrap_or(1))),
            self.actor.as_deref().map(Test::Actor),
            self.open.as_deref().map(Test::Open),
            self.locked.as_deref().map(Test::Locked),
            self.on.as_deref().map(Test::On),
            self.running.as_deref().map(|device| Test::Running(device, self.channel)),
            self.breaker.as_deref().map(Test::Breaker),
            self.grid.map(Test::Grid),
            self.lit.as_deref().map(Test::Lit),
            self.flowing.as_deref().map(Test::Flowing),
            self.level.as_deref().map(|store| Test::Level(store, least, most)),
            self.destroyed.as_deref().map(Test::Destroyed),
        ];
        tests.into_iter().flatten()
    }

    /// Itself, and every condition inside it.
    pub(crate) fn nested(&self) -> impl Iterator<Item = &Self> {
        let mut left = vec![self];
        std::iter::from_fn(move || {
            let next = left.pop()?;
            left.extend(next.all.iter().chain(&next.any).chain(next.not.as_deref()).rev());
            Some(next)
        })
    }

    /// Its tests, and those of every condition inside it.
    pub(crate) fn all_tests(&self) -> impl Iterator<Item = Test<'_>> {
        self.nested().flat_map(Self::tests)
    }
}
