//! Which rules there are, and which of them each change concerns.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::super::{Interactables, Key, set_member};
use crate::{Condition, Moment, RuleSpec, Test};

/// A rule's place in the order of acting.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    /// Counted through the packs, which are sorted by name.
    Pack(usize),
    Object(Key),
}

#[derive(Debug)]
pub(crate) struct LiveRule {
    /// Its id, after that of its object if it has one.
    pub name: String,
    pub owner: Option<Key>,
    pub spec: RuleSpec,
    /// What its `on` waits for, with a member named in full.
    pub awaits: Option<(Moment, String)>,
    /// The [topics](Rules::watchers) that its `when` reads.
    topics: BTreeSet<String>,
}

/// The topic of the grid and the breakers. No object's id has a colon.
const POWER: &str = ":";

#[derive(Clone, Default)]
pub(crate) struct Rules {
    live: BTreeMap<Turn, Arc<LiveRule>>,
    by_name: BTreeMap<String, Turn>,
    listeners: BTreeMap<(Moment, String), BTreeSet<Turn>>,
    /// By topic: an object's id, a colon and a flag, or [`POWER`].
    watchers: BTreeMap<String, BTreeSet<Turn>>,
    /// The rules whose `when` reads a level, a flame or a flow, which change with no one's help.
    supplies: BTreeSet<Turn>,
    /// The rules whose `when` may have changed.
    touched: BTreeSet<Turn>,
    /// The rules whose `when` has not been looked at yet.
    fresh: BTreeSet<Turn>,
}

impl LiveRule {
    fn new(spec: &RuleSpec, owner: Option<(Key, &str)>) -> Self {
        let in_full = |link: &str| match owner {
            Some((_, object)) if !link.contains(':') => format!("{object}:{link}"),
            _ => link.to_owned(),
        };
        let awaits = spec.on.iter().flat_map(|on| on.moments()).next().map(|(moment, subject)| {
            (moment, if moment.is_of_member() { in_full(subject) } else { subject.to_owned() })
        });
        let topic = |test| match test {
            Test::Flag(flag) => Some(format!(":{flag}")),
            Test::Breaker(_) | Test::Grid(_) => Some(POWER.to_owned()),
            Test::Holds(..) | Test::Actor(_) => None,
            Test::Open(link)
            | Test::Locked(link)
            | Test::On(link)
            | Test::Running(link, _)
            | Test::Lit(link)
            | Test::Flowing(link)
            | Test::Level(link, ..)
            | Test::Destroyed(link) => in_full(link).split(':').next().map(str::to_owned),
        };
        let topics = spec.when.iter().flat_map(Condition::all_tests).filter_map(topic).collect();
        Self {
            name: in_full(&spec.id),
            owner: owner.map(|it| it.0),
            spec: spec.clone(),
            awaits,
            topics,
        }
    }
}

fn set_entry<K: Ord + Clone>(
    map: &mut BTreeMap<K, BTreeSet<Turn>>,
    key: &K,
    turn: Turn,
    present: bool,
) {
    let turns = map.entry(key.clone()).or_default();
    set_member(turns, turn, present);
    if turns.is_empty() {
        map.remove(key);
    }
}

impl Rules {
    pub(crate) fn is_empty(&self) -> bool {
        self.live.is_empty()
    }

    /// In the order of acting.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Arc<LiveRule>> {
        self.live.values()
    }

    pub(crate) fn named(&self, name: &str) -> Option<&Arc<LiveRule>> {
        self.live.get(self.by_name.get(name)?)
    }

    pub(super) fn listeners(
        &self,
        moment: Moment,
        subject: &str,
    ) -> impl Iterator<Item = &Arc<LiveRule>> + use<'_> {
        let turns = self.listeners.get(&(moment, subject.to_owned()));
        turns.into_iter().flatten().map(|turn| &self.live[turn])
    }

    pub(super) fn watches_supplies(&self) -> bool {
        !self.supplies.is_empty()
    }

    pub(crate) fn touch_object(&mut self, id: &str) {
        if let Some(turns) = self.watchers.get(id) {
            self.touched.extend(turns);
        }
    }

    pub(crate) fn touch_flag(&mut self, flag: &str) {
        self.touch_object(&format!(":{flag}"));
    }

    pub(crate) fn touch_power(&mut self) {
        self.touch_object(POWER);
    }

    pub(super) fn take_touched(&mut self) -> Vec<Arc<LiveRule>> {
        std::mem::take(&mut self.touched).iter().map(|turn| self.live[turn].clone()).collect()
    }

    fn enter(&mut self, turn: Turn, rule: LiveRule, is_fresh: bool) {
        self.link(turn, &rule, true);
        set_member(&mut self.fresh, turn, is_fresh);
        self.by_name.insert(rule.name.clone(), turn);
        self.live.insert(turn, Arc::new(rule));
    }

    fn withdraw(&mut self, turn: Turn) -> Option<Arc<LiveRule>> {
        let rule = self.live.remove(&turn)?;
        self.link(turn, &rule, false);
        self.fresh.remove(&turn);
        self.by_name.remove(&rule.name);
        Some(rule)
    }

    fn link(&mut self, turn: Turn, rule: &LiveRule, present: bool) {
        rule.awaits.iter().for_each(|it| set_entry(&mut self.listeners, it, turn, present));
        rule.topics.iter().for_each(|it| set_entry(&mut self.watchers, it, turn, present));
        let mut tests = rule.spec.when.iter().flat_map(Condition::all_tests);
        let drifts = tests.any(|it| {
            matches!(it, Test::Level(..) | Test::Lit(_) | Test::Flowing(_) | Test::On(_))
        });
        set_member(&mut self.supplies, turn, present && drifts);
        set_member(&mut self.touched, turn, present && rule.spec.when.is_some());
    }
}

impl Interactables {
    /// Makes an object's rules those of its spec, or with `present` false takes them all away.
    pub(crate) fn index_object_rules(&mut self, key: Key, present: bool) {
        let object = &self.objects[key];
        self.index.rules.touch_object(&object.id);
        let specs = object.each::<RuleSpec>().filter(|_| present);
        let new = specs
            .map(|(key, spec)| (Turn::Object(key), LiveRule::new(spec, Some((key, &object.id)))));
        let turns = Turn::Object(key.at(0))..=Turn::Object(key.at(u32::MAX as usize));
        self.replace_rules(turns, new.collect());
    }

    /// Makes the rules that belong to no object those of the packs.
    pub(crate) fn index_pack_rules(&mut self) {
        let specs = self.catalog.packs.values().flat_map(|pack| &pack.rules).enumerate();
        let new = specs.map(|(place, spec)| (Turn::Pack(place), LiveRule::new(spec, None)));
        self.replace_rules(Turn::Pack(0)..=Turn::Pack(usize::MAX), new.collect());
    }

    /// A rule that keeps its name keeps its state and its delay.
    fn replace_rules(&mut self, turns: std::ops::RangeInclusive<Turn>, new: Vec<(Turn, LiveRule)>) {
        let (rules, puzzle) = (&mut self.index.rules, &mut self.shared.puzzle);
        let turns: Vec<_> = rules.live.range(turns).map(|(&turn, _)| turn).collect();
        let old = turns.into_iter().filter_map(|turn| rules.withdraw(turn));
        let mut old: BTreeMap<_, _> = old.map(|rule| (rule.name.clone(), rule)).collect();
        for (turn, rule) in new {
            let is_edited =
                old.remove(&rule.name).is_some_and(|old| old.spec.when != rule.spec.when);
            let is_fresh = is_edited || !puzzle.rules.contains_key(&rule.name);
            rules.enter(turn, rule, is_fresh);
        }
        if !old.is_empty() {
            old.keys().for_each(|name| _ = puzzle.rules.remove(name));
            puzzle.delays.retain(|delay| !old.contains_key(&delay.rule));
        }
    }

    /// Looks at each new rule for the first time. What holds from the start sets nothing off.
    pub(crate) fn settle_rules(&mut self) {
        for turn in std::mem::take(&mut self.index.rules.fresh) {
            let rule = self.index.rules.live[&turn].clone();
            self.look_at(&rule);
        }
    }
}
