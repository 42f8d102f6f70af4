//! Every way in which a fact can come about: by the player, by a rule, or by itself.
//!
//! A way may need less and give more than the simulation would, never the reverse.

mod moves;
mod supplies;

use std::collections::{BTreeMap, BTreeSet};

use super::facts::{Fact, Need, Var};
use crate::sim::Key;
use crate::sim::conditions::{Machine, Store};
use crate::*;

pub(super) struct Way {
    /// What it is, to begin a sentence with.
    pub name: String,
    pub needs: Need,
    pub gives: Vec<Fact>,
    /// The move that takes it, unless it happens by itself.
    pub by: Option<Move>,
}

/// Something that the player or the game may choose to do.
#[derive(Clone)]
pub(super) struct Move {
    pub step: PlanStep,
    /// What the simulation does not ask for itself: rooms, clues and `byGame`. Each is after the
    /// object whose members it may name.
    pub conditions: Vec<(Option<Key>, Condition)>,
    /// A part, and whether it is out, for a move that is one direction of a toggle.
    pub from: Option<(Key, bool)>,
    /// Whether it enters a right code that nothing gives away.
    pub guesses: bool,
}

struct Lister<'a> {
    sim: &'a Interactables,
    /// The condition of the room of each object that has one.
    rooms: BTreeMap<&'a str, &'a Condition>,
    /// What rules wait for.
    awaited: BTreeSet<&'a (Moment, String)>,
    /// The parts that rules lock or move.
    ruled: BTreeSet<Key>,
    /// The damage targets that conditions test.
    breakable: BTreeSet<Key>,
    ways: Vec<Way>,
}

pub(super) fn of(pack: &Pack, sim: &Interactables) -> Vec<Way> {
    let rooms = pack
        .objects
        .iter()
        .filter_map(|it| Some((it.id.as_str(), pack.rooms.get(it.room.as_ref()?)?)));
    let mut lister = Lister {
        sim,
        rooms: rooms.collect(),
        awaited: sim.index.rules.all().filter_map(|rule| rule.awaits.as_ref()).collect(),
        ruled: BTreeSet::new(),
        breakable: BTreeSet::new(),
        ways: Vec::new(),
    };
    lister.rules();
    for object in sim.objects() {
        lister.uses(object);
        lister.supplies(object);
    }
    lister.by_game(pack);
    lister.breaking();
    lister.ways
}

fn both(var: Var) -> [Fact; 2] {
    [(var.clone(), false), (var, true)]
}

impl Lister<'_> {
    fn by_itself(&mut self, name: String, needs: Vec<Need>, gives: impl IntoIterator<Item = Fact>) {
        self.ways.push(Way {
            name,
            needs: Need::All(needs),
            gives: gives.into_iter().collect(),
            by: None,
        });
    }

    /// What it takes for a condition to hold, or with `holds` false to fail.
    fn condition(&mut self, owner: Option<Key>, condition: &Condition, holds: bool) -> Need {
        let mut needs: Vec<_> =
            condition.tests().map(|test| self.test(owner, test, holds)).collect();
        needs.extend(condition.all.iter().map(|inner| self.condition(owner, inner, holds)));
        needs.extend(condition.not.iter().map(|inner| self.condition(owner, inner, !holds)));
        if !condition.any.is_empty() {
            let any =
                condition.any.iter().map(|inner| self.condition(owner, inner, holds)).collect();
            needs.push(if holds { Need::Any(any) } else { Need::All(any) });
        }
        if holds { Need::All(needs) } else { Need::Any(needs) }
    }

    fn test(&mut self, owner: Option<Key>, test: Test<'_>, passes: bool) -> Need {
        let sim = self.sim;
        let plain = |var: Option<Var>| var.map(|var| Need::Is(var, passes));
        let need = match test {
            Test::Flag(flag) => plain(Some(Var::Flag(flag.to_owned()))),
            Test::Holds(item, _) if passes => plain(Some(Var::Holds(item.to_owned()))),
            Test::Holds(item, _) => Some(Need::Reads(Var::Holds(item.to_owned()))),
            Test::Actor(name) if (name == Interactables::PLAYER) == passes => Some(Need::NOTHING),
            Test::Actor(_) => Some(Need::Never("an actor other than the player".to_owned())),
            Test::Open(link) => plain(sim.linked::<PartSpec>(owner, link).map(Var::Open)),
            Test::Locked(link) => plain(sim.linked::<PartSpec>(owner, link).map(Var::Locked)),
            Test::On(link) => plain(sim.machine(owner, link).map(Var::On)),
            Test::Running(link, None) => {
                plain(sim.linked::<DeviceSpec>(owner, link).map(Var::Running))
            }
            Test::Running(link, Some(channel)) => {
                sim.linked::<DeviceSpec>(owner, link).map(|key| {
                    let (running, tuned) = (Var::Running(key), Var::Channel(key));
                    Need::All(match (passes, channel) {
                        (false, _) => vec![Need::Reads(running), Need::Reads(tuned)],
                        (true, 0) => vec![Need::Is(running, true), Need::Reads(tuned)],
                        (true, _) => vec![Need::Is(running, true), Need::Is(tuned, true)],
                    })
                })
            }
            Test::Breaker(circuit) => plain(Some(Var::Breaker(circuit.to_owned()))),
            Test::Grid(up) => Some(Need::Is(Var::Grid, up == passes)),
            Test::Lit(link) => plain(sim.linked::<BurnerSpec>(owner, link).map(Var::Lit)),
            Test::Flowing(link) => plain(sim.linked::<FixtureSpec>(owner, link).map(Var::Flowing)),
            Test::Level(link, least, most) => {
                sim.store(owner, link).map(|store| self.level(store, least, most, passes))
            }
            Test::Destroyed(link) => {
                let target = sim.linked::<DamageSpec>(owner, link);
                self.breakable.extend(target);
                plain(target.map(Var::Destroyed))
            }
        };
        need.unwrap_or_else(|| {
            if passes {
                Need::Never("an object that is not there".to_owned())
            } else {
                Need::NOTHING
            }
        })
    }

    /// What it takes for a level to be within bounds, or outside them.
    fn level(&self, store: Store, least: f64, most: f64, within: bool) -> Need {
        let (var, level, capacity) =
            (Var::Level(store), self.sim.stored(store), self.sim.capacity(store));
        match (within, (least..=most).contains(&level)) {
            (true, true) | (false, false) => Need::Reads(var),
            (true, false) if least > capacity => Need::Never(format!(
                "{least} in {}, which holds {capacity}",
                self.sim.store_path(store)
            )),
            (true, false) => Need::Is(var, level < least),
            (false, true) => Need::Any(vec![Need::Is(var.clone(), false), Need::Is(var, true)]),
        }
    }

    fn rules(&mut self) {
        let sim = self.sim;
        for rule in sim.index.rules.all() {
            let mut needs = vec![Need::Reads(Var::Rule(rule.name.clone()))];
            needs.extend(
                rule.awaits.clone().map(|(moment, it)| Need::Is(Var::Happened(moment, it), true)),
            );
            for condition in rule.spec.when.iter().chain(&rule.spec.condition) {
                needs.push(self.condition(rule.owner, condition, true));
            }
            let mut gives = Vec::new();
            rule.spec.deeds().for_each(|deed| self.deed(rule.owner, deed, &mut needs, &mut gives));
            self.by_itself(format!("the rule {:?}", rule.name), needs, gives);
        }
    }

    fn deed(
        &mut self,
        owner: Option<Key>,
        deed: Deed<'_>,
        needs: &mut Vec<Need>,
        gives: &mut Vec<Fact>,
    ) {
        let sim = self.sim;
        match deed {
            Deed::Flag(flag, on) => gives.push((Var::Flag(flag.to_owned()), on)),
            Deed::Toggle(name) => {
                let first = gives.len();
                for on in [false, true] {
                    let deed = match sim.toggling(owner, name) {
                        Some(Deed::Open(..)) => Deed::Open(name, on),
                        Some(Deed::Turn(..)) => Deed::Turn(name, on),
                        _ => Deed::Flag(name, on),
                    };
                    self.deed(owner, deed, needs, gives);
                }
                needs.extend(gives[first..].iter().map(|(var, _)| Need::Reads(var.clone())));
            }
            Deed::Open(link, open) => {
                for part in
                    sim.linked::<PartSpec>(owner, link).into_iter().flat_map(|it| sim.group_of(it))
                {
                    self.ruled.insert(part);
                    self.moving(part, open, needs, gives);
                }
            }
            Deed::Lock(link, locked) => {
                let part = sim.linked::<PartSpec>(owner, link);
                self.ruled.extend(part);
                gives.extend(part.map(|part| (Var::Locked(part), locked)));
            }
            Deed::Turn(link, on) => {
                let machine = sim.machine(owner, link);
                gives.extend(machine.map(|machine| (Var::On(machine), on)));
                if let Some(Machine::Burner(key)) = machine.filter(|_| on) {
                    gives.push((Var::Sparked(key), true));
                }
            }
            Deed::Breaker(circuit, on) => gives.push((Var::Breaker(circuit.to_owned()), on)),
            Deed::Grid(up) => gives.push((Var::Grid, up)),
            Deed::Fill(link, amount) => {
                gives.extend(sim.store(owner, link).map(|it| (Var::Level(it), amount > 0.0)))
            }
            Deed::Give(item, _) => gives.push((Var::Holds(item.to_owned()), true)),
            Deed::Take(item, _) => gives.push((Var::Holds(item.to_owned()), false)),
            Deed::Emit(signal) => {
                gives.push((Var::Happened(Moment::Signal, signal.to_owned()), true))
            }
            Deed::Say(_) | Deed::Play(_) => {}
        }
    }

    /// The part that must be open for this one to open.
    fn gate(&self, part: Key) -> Option<Key> {
        self.sim.objects[part].named::<PartSpec>(&self.sim.spec::<PartSpec>(part).requires)
    }

    /// What comes of sending one part open or shut: those behind it close with it.
    fn moving(&self, part: Key, open: bool, needs: &mut Vec<Need>, gives: &mut Vec<Fact>) {
        gives.push((Var::Open(part), open));
        if open {
            let gate = self.gate(part).map(|gate| Need::Is(Var::Open(gate), true));
            needs.extend(gate.map(|gate| Need::Any(vec![Need::NOTHING, gate])));
            return;
        }
        let is_behind = |other: &Key| {
            std::iter::successors(self.gate(*other), |&it| self.gate(it)).any(|it| it == part)
        };
        let others = self.sim.objects[part].each::<PartSpec>().map(|(key, _)| key);
        gives.extend(others.filter(is_behind).map(|other| (Var::Open(other), false)));
    }
}
