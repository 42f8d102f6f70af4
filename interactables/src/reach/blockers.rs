//! Why a goal is out of reach, in words.

use std::collections::{BTreeSet, VecDeque};

use super::facts::{Analysis, Fact, Need, Var};
use crate::sim::conditions::Machine;
use crate::*;

const MAX_LINES: usize = 40;

/// One line for each way to the goal with what it lacks, then the same for each thing lacked.
pub(super) fn explain(
    analysis: &Analysis<'_>,
    possible: &BTreeSet<Fact>,
    goal: &Fact,
) -> Vec<String> {
    let words = Words { sim: analysis.sim, possible };
    let (mut lines, mut left) = (Vec::new(), VecDeque::from([goal.clone()]));
    let mut listed = BTreeSet::from([goal.clone()]);
    while let Some(fact) = left.pop_front() {
        if lines.len() >= MAX_LINES {
            lines.push(format!("and {} more", left.len() + 1));
            break;
        }
        let (first, subject) = (lines.len(), words.fact(&fact));
        let mut is_circular = false;
        for way in analysis.ways.iter().filter(|way| way.gives.contains(&fact)) {
            let mut lacking = Vec::new();
            let line = match words.need(&way.needs, true, &mut lacking) {
                // Opening a lock is a way to have it unlocked, which tells no one anything.
                _ if lacking.contains(&fact) && matches!(fact.0, Var::Locked(_)) => {
                    is_circular = true;
                    continue;
                }
                Some(lack) => format!("needs {lack}"),
                None => match words.need(&way.needs, false, &mut Vec::new()) {
                    Some(all) => format!(
                        "needs {all}, and no order of moves gives it enough of that at the right moment"
                    ),
                    None => "never does it".to_owned(),
                },
            };
            lines.push(format!("To get {subject}, {} {line}.", way.name));
            left.extend(lacking.into_iter().filter(|fact| listed.insert(fact.clone())));
        }
        if lines.len() == first {
            lines
                .push(format!("Nothing {}gets {subject}.", if is_circular { "else " } else { "" }));
        }
    }
    lines.dedup();
    lines
}

struct Words<'a> {
    sim: &'a Interactables,
    possible: &'a BTreeSet<Fact>,
}

impl Words<'_> {
    /// A need, or with `only_unmet` what it lacks. Its facts are added to `named`.
    fn need(&self, need: &Need, only_unmet: bool, named: &mut Vec<Fact>) -> Option<String> {
        if only_unmet && need.is_met(self.possible) {
            return None;
        }
        let (needs, joint) = match need {
            Need::Is(var, value) => {
                named.push((var.clone(), *value));
                return named.last().map(|fact| self.fact(fact));
            }
            Need::Reads(_) | Need::Notes(_) => return None,
            Need::Never(words) => return Some(words.clone()),
            Need::Any(needs) if needs.is_empty() => {
                return Some("an empty condition to fail".to_owned());
            }
            Need::Any(needs) if needs.iter().any(|it| it.is_met(&BTreeSet::new())) => return None,
            Need::All(needs) => (needs, " and "),
            Need::Any(needs) => (needs, " or "),
        };
        let mut parts: Vec<_> =
            needs.iter().filter_map(|it| self.need(it, only_unmet, named)).collect();
        parts.dedup();
        let other = if joint == " or " { " and " } else { " or " };
        if parts.len() > 1 {
            parts
                .iter_mut()
                .filter(|part| part.contains(other))
                .for_each(|part| *part = format!("({part})"));
        }
        (!parts.is_empty()).then(|| parts.join(joint))
    }

    /// Words that can follow both "get" and "needs".
    fn fact(&self, (var, value): &Fact) -> String {
        let sim = self.sim;
        let (subject, yes, no) = match *var {
            Var::Flag(ref flag) => (format!("the flag {flag:?}"), "set", "clear"),
            Var::Holds(ref item) => (format!("the item {item:?}"), "held", "gone"),
            Var::Open(key) => (sim.path::<PartSpec>(key), "open", "shut"),
            Var::Locked(key) => (sim.path::<PartSpec>(key), "locked", "unlocked"),
            Var::On(Machine::Device(key)) => (sim.path::<DeviceSpec>(key), "on", "off"),
            Var::On(Machine::Burner(key)) => (sim.path::<BurnerSpec>(key), "on", "off"),
            Var::On(Machine::Fixture(key)) => (sim.path::<FixtureSpec>(key), "on", "off"),
            Var::Switch(key) => (sim.path::<SwitchSpec>(key), "on", "off"),
            Var::Running(key) => (sim.path::<DeviceSpec>(key), "running", "stopped"),
            Var::Channel(key) => (sim.path::<DeviceSpec>(key), "on another channel", "tuned"),
            Var::Breaker(ref circuit) => (format!("the breaker {circuit:?}"), "on", "off"),
            Var::Grid => ("the grid".to_owned(), "up", "down"),
            Var::Lit(key) => (sim.path::<BurnerSpec>(key), "lit", "out"),
            Var::Sparked(key) => (sim.path::<BurnerSpec>(key), "ignited", "out"),
            Var::Flowing(key) => (sim.path::<FixtureSpec>(key), "flowing", "dry"),
            Var::Destroyed(key) => (sim.path::<DamageSpec>(key), "destroyed", "whole"),
            Var::Slot(key, _) => (sim.path::<ContainerSpec>(key), "filled", "emptied"),
            Var::Level(store) => (sim.store_path(store), "fuller", "emptier"),
            Var::Entry(key) => (sim.path::<KeypadSpec>(key), "typed on", "cleared"),
            Var::Rule(ref name) => (format!("the rule {name:?}"), "set off", "at rest"),
            Var::Happened(moment, ref subject) => {
                return match moment {
                    Moment::Used => format!("{subject} used"),
                    Moment::Picked => format!("the item {subject:?} picked up"),
                    Moment::Read => format!("the item {subject:?} read"),
                    Moment::Accepted => format!("the right code at {subject}"),
                    Moment::Rejected => format!("a wrong code at {subject}"),
                    Moment::Signal => format!("the signal {subject:?}"),
                };
            }
        };
        format!("{subject} {}", if *value { yes } else { no })
    }
}
