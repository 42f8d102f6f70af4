//! Running rules: what set them off, in what order they act, and their delays.

mod deeds;
mod index;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) use self::index::{LiveRule, Rules};
use super::Interactables;
use crate::{Host, InteractEvent, Moment, PartSpec};

/// The most times that rules are set off in answer to one use or one moment.
const MAX_FIRINGS: usize = 100_000;
/// The most pieces that one step is cut into for the sake of rules.
const MAX_SLICES: usize = 10_000;
/// Seconds by which a delay may fall short, so that rounding does not cost it a frame.
const SLACK: f64 = 1e-9;

/// The state that version 2 added. It takes no room in a save while it is empty.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Puzzle {
    /// The flags that are declared or have been set.
    pub flags: BTreeMap<String, bool>,
    /// By actor, and then by item.
    pub pockets: BTreeMap<String, BTreeMap<String, u32>>,
    /// Every rule, by name.
    pub rules: BTreeMap<String, RuleState>,
    /// The soonest first.
    pub delays: Vec<Delay>,
    /// What rules have yet to answer, oldest first.
    pub happened: Vec<Happening>,
    /// Whether the game asked for use events.
    pub reports_uses: bool,
}

impl Puzzle {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct RuleState {
    /// Whether its `when` held when it was last looked at.
    pub held: bool,
    /// Whether it acts only once, and has been set off.
    pub spent: bool,
}

/// A rule that has been set off, and has yet to act.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Delay {
    /// The simulation's time at which it does.
    pub due: f64,
    pub rule: String,
    pub actor: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Happening {
    moment: Moment,
    subject: String,
    actor: String,
}

struct Firing {
    rule: Arc<LiveRule>,
    actor: String,
    /// The place in the queue of the firing that set this one off.
    cause: Option<usize>,
    /// Whether it is the end of a delay, whose condition was tested at the start.
    is_due: bool,
}

impl Interactables {
    /// Seconds until a rule that has been set off acts: `"id"` for a pack's rule, or
    /// `"object:id"`. `None` if it is not waiting.
    pub fn delay_left(&self, rule: &str) -> Option<f64> {
        let delay = self.shared.puzzle.delays.iter().find(|delay| delay.rule == rule)?;
        Some((delay.due - self.shared.time).max(0.0))
    }

    /// Notes something for the rules that wait for it.
    pub(crate) fn happen(&mut self, moment: Moment, subject: String, actor: &str) {
        if self.index.rules.listeners(moment, &subject).next().is_some() {
            self.shared.puzzle.happened.push(Happening {
                moment,
                subject,
                actor: actor.to_owned(),
            });
        }
    }

    pub(super) fn signal(&mut self, name: &str, actor: &str) {
        self.events.push(InteractEvent::Signal { name: name.to_owned(), actor: actor.to_owned() });
        self.happen(Moment::Signal, name.to_owned(), actor);
    }

    /// Lets rules answer all that has happened, and one another, until none has more to do.
    /// `actor` is who a rule with a `when` acts for.
    pub(super) fn run_rules(&mut self, actor: &str, host: &(impl Host + ?Sized)) {
        if self.index.rules.is_empty() {
            return;
        }
        let (now, delays) = (self.shared.time + SLACK, &mut self.shared.puzzle.delays);
        let due = delays.drain(..delays.partition_point(|delay| delay.due <= now));
        let due = due.filter_map(|Delay { rule, actor, .. }| {
            Some(Firing {
                rule: self.index.rules.named(&rule)?.clone(),
                actor,
                cause: None,
                is_due: true,
            })
        });
        let mut queue: Vec<_> = due.collect();
        self.set_off(&mut queue, None, actor);
        let mut next = 0;
        while next < queue.len() {
            if queue.len() > MAX_FIRINGS {
                let chain = causes(&queue, next).map(|firing| firing.rule.name.clone()).collect();
                return self.stop_rule(&queue[next].rule, chain);
            }
            self.fire(&queue, next, host);
            let actor = queue[next].actor.clone();
            self.set_off(&mut queue, Some(next), &actor);
            next += 1;
        }
    }

    /// Queues the rules that wait for what has happened, and then those whose `when` has come to hold.
    fn set_off(&mut self, queue: &mut Vec<Firing>, cause: Option<usize>, actor: &str) {
        let firing = |rule: &Arc<LiveRule>, actor: &str| Firing {
            rule: rule.clone(),
            actor: actor.to_owned(),
            cause,
            is_due: false,
        };
        for Happening { moment, subject, actor } in std::mem::take(&mut self.shared.puzzle.happened)
        {
            queue.extend(
                self.index.rules.listeners(moment, &subject).map(|rule| firing(rule, &actor)),
            );
        }
        for rule in self.index.rules.take_touched() {
            if self.look_at(&rule) {
                queue.push(firing(&rule, actor));
            }
        }
    }

    /// Notes whether a rule's `when` holds, and returns whether that is new.
    fn look_at(&mut self, rule: &LiveRule) -> bool {
        let when = rule.spec.when.as_ref();
        let holds = when.is_some_and(|when| self.holds_in(rule.owner, when, "", &()));
        !std::mem::replace(&mut self.rule_state(rule).held, holds) && holds
    }

    fn rule_state(&mut self, rule: &LiveRule) -> &mut RuleState {
        self.shared.puzzle.rules.entry(rule.name.clone()).or_default()
    }

    fn fire(&mut self, queue: &[Firing], place: usize, host: &(impl Host + ?Sized)) {
        let Firing { rule, actor, is_due, .. } = &queue[place];
        if !is_due {
            let condition = rule.spec.condition.as_ref();
            if self.rule_state(rule).spent
                || condition.is_some_and(|it| !self.holds_in(rule.owner, it, actor, host))
            {
                return;
            }
            self.rule_state(rule).spent = rule.spec.once;
            if let Some(seconds) = rule.spec.after {
                let (due, delays) = (self.shared.time + seconds, &mut self.shared.puzzle.delays);
                delays.retain(|delay| (&delay.rule, &delay.actor) != (&rule.name, actor));
                let delay = Delay { due, rule: rule.name.clone(), actor: actor.clone() };
                return delays.insert(delays.partition_point(|delay| delay.due <= due), delay);
            }
            let earlier = || causes(queue, place).skip(1);
            if let Some(steps) = earlier().position(|firing| Arc::ptr_eq(&firing.rule, rule)) {
                let chain = earlier().take(steps + 1).map(|firing| firing.rule.name.clone());
                return self.stop_rule(rule, chain.collect());
            }
        }
        for deed in rule.spec.deeds() {
            self.perform(rule.owner, deed, actor, host);
        }
    }

    /// `chain` has the latest rule first.
    fn stop_rule(&mut self, rule: &LiveRule, mut chain: Vec<String>) {
        chain.reverse();
        self.events.push(InteractEvent::RuleStopped { rule: rule.name.clone(), chain });
    }

    /// Cuts a step at each moment that a rule may care about, so that a long one does what many
    /// short ones would.
    pub(super) fn step_with_rules(&mut self, dt: f64, host: &mut (impl Host + ?Sized)) {
        let mut left = dt;
        for slices in 1.. {
            let seconds = if slices < MAX_SLICES { self.next_moment(dt).min(left) } else { left };
            self.advance(seconds, host);
            self.run_rules(Self::PLAYER, host);
            left -= seconds;
            if left <= 0.0 {
                break;
            }
        }
    }

    /// Seconds until a delay ends, or within a long step until a part or a level may be another
    /// side of what a rule watches.
    fn next_moment(&self, dt: f64) -> f64 {
        const FRAME: f64 = 0.05;
        let delay = self.shared.puzzle.delays.first().map(|delay| delay.due - self.shared.time);
        let moving = self.index.moving.iter().filter(|_| dt > FRAME).filter_map(|&key| {
            let part = self.part(key);
            let left = (part.open_from() - part.t).abs() / self.spec::<PartSpec>(key).motion.speed;
            let crosses = part.is_open() != part.will_be_open() && !part.latch.blocked;
            crosses.then_some(f64::from(left) + 1e-3)
        });
        let index = &self.index;
        let drifts =
            [&index.burning, &index.fixtures_on, &index.leaking].iter().any(|it| !it.is_empty())
                || (self.shared.rain > 0.0 && !index.catching.is_empty());
        let drift = (drifts && index.rules.watches_supplies()).then_some(FRAME.max(dt / 3600.0));
        moving.chain(delay).chain(drift).fold(f64::INFINITY, f64::min).max(1e-6)
    }
}

/// A firing, what set it off, what set that off, and so on.
fn causes(queue: &[Firing], place: usize) -> impl Iterator<Item = &Firing> {
    std::iter::successors(queue.get(place), |firing| queue.get(firing.cause?))
}
