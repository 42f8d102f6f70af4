//! Plays moves in the real simulation, and steps back to earlier states.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::facts::{Analysis, Var};
use super::ways::Move;
use crate::sim::conditions::{Machine, Store};
use crate::sim::state::ObjectState;
use crate::sim::{Key, Shared};
use crate::*;

const PLAYER: &str = Interactables::PLAYER;
/// How many times the player waits for parts that rules keep sending to and fro.
const MAX_WAITS_FOR_REST: usize = 16;
const LONGEST_WAIT: f64 = 1e7;

/// A state, as its differences from the start.
#[derive(Clone)]
pub(super) struct Snapshot {
    objects: BTreeMap<Key, Rc<ObjectState>>,
    shared: Shared,
    /// The items that the game has given, since it has only one of each.
    received: BTreeSet<String>,
}

/// How finely states are told apart.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Detail {
    /// Levels and counts only as far as conditions tell them apart, and delays only as running.
    Rough,
    Exact,
}

/// What the player chooses: the place of a move, or `None` to wait.
pub(super) type Choice = Option<usize>;

pub(super) struct Player<'a> {
    analysis: &'a Analysis<'a>,
    moves: Vec<&'a Move>,
    goal: &'a str,
    sim: Interactables,
    /// The state that `sim` was last put in or read out to.
    now: Snapshot,
    /// The levels of each store at which a condition or a supply may change, in order.
    marks: BTreeMap<Store, Vec<f64>>,
    /// The largest count of each item that anything asks for.
    most_asked: BTreeMap<&'a str, u32>,
    /// The items that something takes away, so that having more than that is worth something.
    spendable: BTreeSet<&'a str>,
}

impl<'a> Player<'a> {
    pub(super) fn new(pack: &'a Pack, analysis: &'a Analysis<'a>, goal: &'a str) -> Self {
        let start = analysis.sim;
        let mut sim = start.clone();
        sim.changed.clear();
        let now = Snapshot {
            objects: BTreeMap::new(),
            shared: sim.shared.clone(),
            received: BTreeSet::new(),
        };
        let stores = analysis.vars.iter().filter_map(|var| match var {
            Var::Level(store) => Some((*store, vec![0.0, start.capacity(*store)])),
            _ => None,
        });
        let (mut marks, mut most_asked) =
            (stores.collect::<BTreeMap<_, _>>(), BTreeMap::<&str, u32>::new());
        let of_objects = start.objects().flat_map(|it| {
            it.spec().all_conditions().map(|(_, condition)| (Some(it.key(0)), condition))
        });
        for (owner, condition) in pack.own_conditions().map(|(_, it)| (None, it)).chain(of_objects)
        {
            for test in condition.all_tests() {
                match test {
                    Test::Holds(item, qty) => {
                        _ = most_asked
                            .insert(item, qty.max(most_asked.get(item).copied().unwrap_or(1)))
                    }
                    Test::Level(link, least, most) => {
                        let marks =
                            start.store(owner, link).and_then(|store| marks.get_mut(&store));
                        marks.into_iter().for_each(|marks| marks.extend([least, most]));
                    }
                    _ => {}
                }
            }
        }
        for marks in marks.values_mut() {
            let capacity = marks[1];
            marks.retain(|&mark| mark <= capacity);
            marks.sort_by(f64::total_cmp);
            marks.dedup();
        }
        let spendable =
            analysis.ways.iter().flat_map(|way| &way.gives).filter_map(|fact| match fact {
                (Var::Holds(item), false) => Some(item.as_str()),
                _ => None,
            });
        Self {
            analysis,
            moves: analysis.moves().collect(),
            goal,
            sim,
            now,
            marks,
            most_asked,
            spendable: spendable.collect(),
        }
    }

    pub(super) fn sim(&self) -> &Interactables {
        &self.sim
    }

    pub(super) fn snapshot(&mut self) -> Snapshot {
        for handle in self.sim.drain_changed() {
            let object = self.sim.get(handle).expect("playing removes no objects");
            self.now.objects.insert(object.key(0), Rc::new(object.state.clone()));
        }
        self.now.shared.clone_from(&self.sim.shared);
        self.now.clone()
    }

    pub(super) fn go_back(&mut self, to: &Snapshot) {
        let changed = self.sim.changed().filter_map(|handle| Some(self.sim.get(handle)?.key(0)));
        let same = |key: &Key| {
            self.now
                .objects
                .get(key)
                .zip(to.objects.get(key))
                .is_some_and(|(a, b)| Rc::ptr_eq(a, b))
        };
        let differing = self.now.objects.keys().chain(to.objects.keys()).filter(|key| !same(key));
        let keys: BTreeSet<_> = changed.chain(differing.copied()).collect();
        self.sim.shared.clone_from(&to.shared);
        for key in keys {
            let state = to.objects.get(&key).map_or(self.analysis.sim.state(key), |state| state);
            self.sim.set_attached(key, false);
            self.sim.objects[key].state.clone_from(state);
            self.sim.set_attached(key, true);
        }
        self.sim.plug_in();
        self.sim.changed.clear();
        self.now.objects.clone_from(&to.objects);
        self.now.received.clone_from(&to.received);
    }

    /// What can be done now.
    pub(super) fn choices(&self) -> Vec<Choice> {
        let all = (0..self.moves.len()).map(Some).chain([None]);
        all.filter(|&choice| self.step(choice).is_some()).collect()
    }

    /// The step for a choice, if it can be made now.
    fn step(&self, choice: Choice) -> Option<PlanStep> {
        let Some(place) = choice else { return self.next_change().map(wait) };
        let (sim, Move { step, conditions, from, .. }) = (&self.sim, self.moves[place]);
        let is_usable = |key| sim.why_not(key, PLAYER, &()).is_none();
        let allowed = from.is_none_or(|(part, is_out)| sim.part(part).is_out() == is_out)
            && conditions.iter().all(|(owner, it)| sim.holds_in(*owner, it, PLAYER, &()))
            && match step {
                PlanStep::Use(path) => is_usable(sim.linked::<InteractionSpec>(None, path)?),
                PlanStep::EnterCode { keypad, .. } => {
                    sim.keypad_interactions(sim.linked::<KeypadSpec>(None, keypad)?).any(is_usable)
                }
                PlanStep::Read(item) => sim.held(PLAYER, item) > 0,
                PlanStep::Destroy(target) => {
                    !sim.passes(None, Test::Destroyed(target), PLAYER, &())
                }
                PlanStep::SetFlag(flag) => !sim.flag(flag),
                PlanStep::Receive(item) => !self.now.received.contains(item),
                PlanStep::Wait(_) => true,
            };
        allowed.then(|| step.clone())
    }

    /// Makes a choice if it can be made, lets parts come to rest, and adds the steps to `plan`.
    /// Returns whether the goal was set on the way.
    pub(super) fn play(&mut self, choice: Choice, plan: &mut Vec<PlanStep>) -> bool {
        let mut next = self.step(choice);
        if let Some(PlanStep::Receive(item)) = &next {
            self.now.received.insert(item.clone());
        }
        for _ in 0..=MAX_WAITS_FOR_REST {
            let Some(step) = next.filter(|step| step.play(&mut self.sim).is_ok()) else { break };
            plan.push(step);
            let sets_goal = |event: &InteractEvent| matches!(event, InteractEvent::Flag { flag, on: true } if flag == self.goal);
            if self.sim.drain_events().iter().any(sets_goal) {
                return true;
            }
            next = self.time_to_rest().map(wait);
        }
        false
    }

    fn time_to_rest(&self) -> Option<f64> {
        let moving = self
            .sim
            .index
            .moving
            .iter()
            .filter(|&&key| self.analysis.vars.contains(&Var::Open(key)));
        let left = moving.map(|&key| {
            let part = self.sim.part(key);
            (part.target - part.t).abs() / self.sim.spec::<PartSpec>(key).motion.speed
        });
        left.reduce(f32::max).map(f64::from)
    }

    /// Seconds until a delay or a flush ends, or a level comes to one of its marks.
    fn next_change(&self) -> Option<f64> {
        let sim = &self.sim;
        let times = self.analysis.vars.iter().filter_map(|var| match var {
            Var::Rule(name) => sim.delay_left(name),
            Var::On(Machine::Fixture(key)) => {
                Some(sim.fixture(*key).flush).filter(|&left| left > 0.0)
            }
            Var::Level(store) => {
                let (level, rate, marks) =
                    (sim.stored(*store), sim.rate_of(*store), &self.marks[store]);
                // A level that stands on a mark has yet to leave it, unless that is empty or full.
                let is_stuck = level == if rate < 0.0 { 0.0 } else { sim.capacity(*store) };
                let times =
                    marks.iter().map(|mark| (mark - level) / rate).filter(|&time| time >= 0.0);
                times.reduce(f64::min).filter(|_| rate != 0.0 && !is_stuck)
            }
            _ => None,
        });
        times.chain(self.time_to_rest()).reduce(f64::min)
    }

    /// Numbers that are equal for two states that are alike in all that matters.
    pub(super) fn identity(&self, detail: Detail) -> Vec<i64> {
        let (sim, is_exact) = (&self.sim, detail == Detail::Exact);
        let rounded = |value: f64, steps: f64| (value * steps).round() as i64;
        let time = |left: f64| if is_exact { rounded(left, 1000.0) } else { i64::from(left > 0.0) };
        let number = |var: &&Var| match **var {
            Var::Holds(ref item) => {
                let (count, asked) = (
                    sim.held(PLAYER, item),
                    self.most_asked.get(item.as_str()).copied().unwrap_or(1),
                );
                let spare = if is_exact { u32::MAX } else { 2 };
                count
                    .min(asked.saturating_add(if self.spendable.contains(item.as_str()) {
                        spare
                    } else {
                        0
                    }))
                    .into()
            }
            Var::Open(key) => {
                let part = sim.part(key);
                rounded(part.t.into(), 100.0) * 128 + rounded(part.target.into(), 100.0)
            }
            Var::On(Machine::Burner(key)) => {
                i64::from(sim.burner(key).on) + i64::from(sim.burner(key).lit)
            }
            Var::On(Machine::Fixture(key)) => {
                i64::from(sim.fixture(key).on) + time(sim.fixture(key).flush)
            }
            Var::Level(store) if is_exact => rounded(sim.stored(store), 1e7),
            Var::Level(store) => {
                let level = sim.stored(store);
                self.marks[&store]
                    .iter()
                    .map(|&mark| i64::from(level >= mark) + i64::from(level > mark))
                    .sum()
            }
            Var::Channel(key) => sim.device(key).channel.into(),
            Var::Rule(ref name) => {
                let state = sim.shared.puzzle.rules[name];
                sim.delay_left(name).map_or(0, |left| 1 + time(left)) * 4
                    + i64::from(state.held) * 2
                    + i64::from(state.spent)
            }
            Var::Entry(key) => {
                // Only how far a right code has got, or a wrong one, makes a difference.
                let entry = &sim.state(key).keypads[key.index()];
                entry.chars().count() as i64 * 2
                    + i64::from(sim.spec::<KeypadSpec>(key).code.starts_with(entry))
            }
            _ => var.truth(sim).map_or(0, i64::from),
        };
        let gifts = self.moves.iter().filter_map(|it| match &it.step {
            PlanStep::Receive(item) => Some(i64::from(self.now.received.contains(item))),
            _ => None,
        });
        self.analysis.vars.iter().map(number).chain(gifts).collect()
    }
}

/// A wait of at least this long, in whole hundredths of a second.
fn wait(seconds: f64) -> PlanStep {
    PlanStep::Wait((seconds.min(LONGEST_WAIT) * 100.0 - 1e-4).ceil().max(1.0) / 100.0)
}
