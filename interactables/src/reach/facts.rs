//! Facts about a simulation, which of them bear on a goal, and which could ever hold.

use std::collections::{BTreeMap, BTreeSet};

use super::ways::{Move, Way};
use crate::sim::Key;
use crate::sim::conditions::{Machine, Store};
use crate::{Interactables, Moment};

/// Something that can differ from one state to another.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Var {
    Flag(String),
    Holds(String),
    Open(Key),
    Locked(Key),
    On(Machine),
    Running(Key),
    Breaker(String),
    Grid,
    Lit(Key),
    Flowing(Key),
    Destroyed(Key),
    Switch(Key),
    /// Whether a container's slot is filled.
    Slot(Key, usize),
    /// As a fact, that it has risen, or with `false` that it has fallen.
    Level(Store),
    /// As a fact, that it has changed.
    Channel(Key),
    /// As a fact, that a burner has been lit by hand or by a rule.
    Sparked(Key),
    /// As a fact, that it has happened.
    Happened(Moment, String),
    /// The state of the rule of this name, with its delay.
    Rule(String),
    /// What has been typed at a keypad.
    Entry(Key),
}

pub(super) type Fact = (Var, bool);

impl Var {
    /// Whether it holds in a state. `None` if it is no plain matter of yes or no.
    pub(super) fn truth(&self, sim: &Interactables) -> Option<bool> {
        Some(match *self {
            Self::Flag(ref flag) => sim.flag(flag),
            Self::Holds(ref item) => sim.held(Interactables::PLAYER, item) > 0,
            Self::Open(key) => sim.part(key).is_open(),
            Self::Locked(key) => sim.part(key).is_locked(),
            Self::On(machine) => sim.is_turned_on(machine),
            Self::Running(key) => sim.device(key).running,
            Self::Breaker(ref circuit) => sim.breaker(circuit),
            Self::Grid => sim.grid(),
            Self::Lit(key) => sim.burner(key).lit,
            Self::Flowing(key) => sim.fixture(key).flowing,
            Self::Destroyed(key) => sim.state(key).damage[key.index()] == 0.0,
            Self::Switch(key) => sim.state(key).switches[key.index()],
            Self::Slot(key, slot) => sim.slots(key)[slot].is_some(),
            _ => return None,
        })
    }

    /// Whether it has a [`truth`](Self::truth), which a search can see.
    pub(super) fn is_lasting(&self) -> bool {
        use Var::*;
        !matches!(self, Level(_) | Channel(_) | Sparked(_) | Happened(..) | Rule(_) | Entry(_))
    }
}

/// What a way needs. It may ask for less than the simulation does, but it names every variable
/// that the outcome depends on.
#[derive(Debug, Clone)]
pub(super) enum Need {
    Is(Var, bool),
    /// Nothing, though either value of the variable may be the useful one.
    Reads(Var),
    /// Nothing, and nothing is gained by changing the variable for the sake of this way.
    Notes(Var),
    /// Something that never holds, in words.
    Never(String),
    All(Vec<Need>),
    Any(Vec<Need>),
}

impl Need {
    pub(super) const NOTHING: Self = Self::All(Vec::new());

    pub(super) fn is_met(&self, facts: &BTreeSet<Fact>) -> bool {
        match self {
            Self::Is(var, value) => facts.contains(&(var.clone(), *value)),
            Self::Reads(_) | Self::Notes(_) => true,
            Self::Never(_) => false,
            Self::All(needs) => needs.iter().all(|need| need.is_met(facts)),
            Self::Any(needs) => needs.iter().any(|need| need.is_met(facts)),
        }
    }

    /// Each variable in it, with the values that it has a use for.
    pub(super) fn leaves(&self) -> Vec<(&Var, &'static [bool])> {
        match self {
            Self::Is(var, value) => vec![(var, if *value { &[true] } else { &[false] })],
            Self::Reads(var) => vec![(var, &[false, true])],
            Self::Notes(var) => vec![(var, &[])],
            Self::Never(_) => Vec::new(),
            Self::All(needs) | Self::Any(needs) => needs.iter().flat_map(Self::leaves).collect(),
        }
    }
}

/// The part of a pack that bears on a goal.
pub(super) struct Analysis<'a> {
    /// The simulation at the start.
    pub sim: &'a Interactables,
    pub vars: BTreeSet<&'a Var>,
    /// In the order of the pack.
    pub ways: Vec<&'a Way>,
}

impl<'a> Analysis<'a> {
    /// Works back from the goal. Anything that changes a variable that matters, matters; but a
    /// player gains nothing by closing a part that is only ever needed open, and leaving those
    /// moves out spares the search every pattern of open doors.
    pub(super) fn new(sim: &'a Interactables, ways: &'a [Way], goal: &'a Fact) -> Self {
        let mut givers = BTreeMap::<&Var, Vec<(usize, bool)>>::new();
        for (place, way) in ways.iter().enumerate() {
            way.gives
                .iter()
                .for_each(|(var, value)| givers.entry(var).or_default().push((place, *value)));
        }
        let (mut asked, mut chosen) = (BTreeSet::new(), BTreeSet::new());
        let mut left: Vec<(&Var, &[bool])> = vec![(&goal.0, &[true])];
        while let Some((var, useful)) = left.pop() {
            if !asked.insert((var, useful)) {
                continue;
            }
            for &(place, value) in givers.get(var).into_iter().flatten() {
                let way = &ways[place];
                let is_idle =
                    way.by.is_some() && matches!(var, Var::Open(_)) && !useful.contains(&value);
                if !is_idle && chosen.insert(place) {
                    // What happens by itself may have to be kept from happening.
                    let widen = |useful| if way.by.is_some() { useful } else { &[false, true][..] };
                    left.extend(
                        way.needs.leaves().into_iter().map(|(var, useful)| (var, widen(useful))),
                    );
                }
            }
        }
        let vars = asked.into_iter().map(|(var, _)| var).collect();
        Self { sim, vars, ways: chosen.into_iter().map(|place| &ways[place]).collect() }
    }

    pub(super) fn moves(&self) -> impl Iterator<Item = &'a Move> {
        self.ways.iter().filter_map(|way| way.by.as_ref())
    }

    /// The facts that could hold if nothing were ever undone, of those that are `allowed`.
    pub(super) fn possible(&self, allowed: impl Fn(&Fact) -> bool) -> BTreeSet<Fact> {
        let at_start =
            self.vars.iter().filter_map(|&var| Some((var.clone(), var.truth(self.sim)?)));
        let mut facts: BTreeSet<_> = at_start.collect();
        let mut readers = BTreeMap::<&Var, Vec<&Way>>::new();
        for way in &self.ways {
            way.needs
                .leaves()
                .into_iter()
                .for_each(|(var, _)| readers.entry(var).or_default().push(way));
        }
        let mut left = self.ways.clone();
        while let Some(way) = left.pop() {
            if way.needs.is_met(&facts) {
                for fact in way.gives.iter().filter(|fact| allowed(fact)) {
                    if facts.insert(fact.clone()) {
                        left.extend(readers.get(&fact.0).into_iter().flatten());
                    }
                }
            }
        }
        facts
    }
}
