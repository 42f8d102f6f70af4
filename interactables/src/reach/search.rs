//! The order in which states are tried, and the shortening of a plan.

use std::cmp::Reverse;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use std::rc::Rc;

use super::facts::{Analysis, Fact};
use super::player::{Choice, Detail, Player, Snapshot};
use crate::{Pack, PlanStep};

/// The most moves that are replayed to make a plan shorter.
const MAX_TRIMMING: usize = 100_000;

pub(super) enum Ending {
    Found(Vec<PlanStep>),
    /// Every state was tried. These are the facts that held in any.
    Exhausted(BTreeSet<Fact>),
    OutOfMoves,
}

pub(super) struct Search<'a> {
    player: Player<'a>,
    analysis: &'a Analysis<'a>,
    start: Rc<Place>,
    is_done_at_start: bool,
    limit: usize,
    pub tried: usize,
}

/// A state that has been tried, for those that follow it to start from.
struct Place {
    snapshot: Snapshot,
    /// Each variable's place with each value that it has had on the way here.
    history: BTreeSet<(usize, i64)>,
}

struct Node {
    /// The node before it, and the choice that leads from there.
    way_in: Option<(usize, Choice)>,
    /// The state before that choice, until this node has been tried.
    from: Option<Rc<Place>>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        pack: &'a Pack,
        analysis: &'a Analysis<'a>,
        flag: &'a str,
        limit: usize,
    ) -> Self {
        let mut player = Player::new(pack, analysis, flag);
        let start = Rc::new(Place { snapshot: player.snapshot(), history: BTreeSet::new() });
        Self { player, analysis, start, is_done_at_start: analysis.sim.flag(flag), limit, tried: 0 }
    }

    /// A rough search finds a plan soonest, but proves nothing once it has taken two different
    /// states for one.
    pub(super) fn run(&mut self) -> Ending {
        if self.is_done_at_start {
            return Ending::Found(Vec::new());
        }
        match self.explore(Detail::Rough) {
            (Ending::Exhausted(_), true) => self.explore(Detail::Exact).0,
            (ending, _) => ending,
        }
    }

    /// Takes turns between the oldest state and the most promising: one that shows something new
    /// among those that have got as far, and of such the furthest. The first gets out of dead ends
    /// and the second down long chains. Also returns whether different states were taken for one.
    fn explore(&mut self, detail: Detail) -> (Ending, bool) {
        let mut nodes = vec![Node { way_in: None, from: Some(self.start.clone()) }];
        self.player.go_back(&self.start.snapshot);
        let mut known =
            BTreeMap::from([(self.player.identity(detail), self.player.identity(Detail::Exact))]);
        let (mut promising, mut oldest) = (BinaryHeap::new(), 0);
        let (mut shown, mut facts, mut blurred) = (BTreeSet::new(), BTreeSet::new(), false);
        for turn in 0_usize.. {
            let best = std::iter::from_fn(|| promising.pop().map(|(_, _, Reverse(node))| node));
            let is_untried = |node: &usize| nodes[*node].from.is_some();
            let best = best.take(if turn % 4 == 0 { 0 } else { usize::MAX }).find(is_untried);
            oldest = (oldest..nodes.len()).find(is_untried).unwrap_or(nodes.len());
            let node = best.unwrap_or(oldest);
            let Some(here) = nodes.get_mut(node).map(|node| self.arrive(node)) else { break };
            let sim = self.player.sim();
            facts.extend(self.analysis.vars.iter().filter_map(|&var| Some((var, var.truth(sim)?))));
            for choice in self.player.choices() {
                if self.tried >= self.limit {
                    return (Ending::OutOfMoves, blurred);
                }
                self.tried += 1;
                self.player.go_back(&here.snapshot);
                if self.player.play(choice, &mut Vec::new()) {
                    let steps =
                        std::iter::successors(Some((node, choice)), |it| nodes[it.0].way_in);
                    let mut choices: Vec<_> = steps.map(|(_, choice)| choice).collect();
                    choices.reverse();
                    return (Ending::Found(self.trim(choices)), blurred);
                }
                let (rough, exact) =
                    (self.player.identity(Detail::Rough), self.player.identity(Detail::Exact));
                match known.entry(if detail == Detail::Rough {
                    rough.clone()
                } else {
                    exact.clone()
                }) {
                    Entry::Occupied(twin) => blurred |= *twin.get() != exact,
                    Entry::Vacant(entry) => {
                        entry.insert(exact);
                        let values = || rough.iter().copied().enumerate();
                        let progress = here.history.len()
                            + values().filter(|it| !here.history.contains(it)).count();
                        let is_new =
                            values().filter(|&value| shown.insert((progress, value))).count() > 0;
                        promising.push((is_new, progress, Reverse(nodes.len())));
                        nodes.push(Node { way_in: Some((node, choice)), from: Some(here.clone()) });
                    }
                }
            }
        }
        (
            Ending::Exhausted(facts.into_iter().map(|(var, value)| (var.clone(), value)).collect()),
            blurred,
        )
    }

    /// Puts the player in a node's state. Replaying its last move spares keeping a state for every
    /// node that waits to be tried.
    fn arrive(&mut self, node: &mut Node) -> Rc<Place> {
        let from = node.from.take().expect("a node is tried once");
        self.player.go_back(&from.snapshot);
        if let Some((_, choice)) = node.way_in {
            self.player.play(choice, &mut Vec::new());
        }
        let mut history = from.history.clone();
        history.extend(self.player.identity(Detail::Rough).into_iter().enumerate());
        Rc::new(Place { snapshot: self.player.snapshot(), history })
    }

    /// Leaves out each move that the goal can do without, alone or with the next of its kind, as
    /// when a switch is flipped and flipped back, and waits in place of one that only passes time.
    fn trim(&mut self, mut choices: Vec<Choice>) -> Vec<PlanStep> {
        let (mut plan, mut spent) = (Vec::new(), 0);
        if let Some(played) = self.replay(&choices) {
            (choices, plan) = played;
        }
        let (mut place, mut since_gain) = (0, 0);
        while since_gain < choices.len() && spent < MAX_TRIMMING {
            place %= choices.len();
            let twin = (place + 1..choices.len()).find(|&later| choices[later] == choices[place]);
            let without = |cut: [usize; 2]| {
                let kept = choices.iter().enumerate().filter(|(i, _)| !cut.contains(i));
                kept.map(|(_, &choice)| choice).collect::<Vec<_>>()
            };
            let waiting = choices[place]
                .map(|_| [&choices[..place], &[None; 4], &choices[place + 1..]].concat());
            let others =
                [Some(without([place, place])), twin.map(|twin| without([place, twin])), waiting];
            let shorter = others.into_iter().flatten().find_map(|other| {
                spent += choices.len();
                self.replay(&other)
            });
            match shorter {
                Some(played) => ((choices, plan), since_gain) = (played, 0),
                None => (place, since_gain) = (place + 1, since_gain + 1),
            }
        }
        plan
    }

    /// If these choices reach the goal from the start: those that could be made, and their steps.
    fn replay(&mut self, choices: &[Choice]) -> Option<(Vec<Choice>, Vec<PlanStep>)> {
        self.player.go_back(&self.start.snapshot);
        let (mut made, mut plan) = (Vec::new(), Vec::new());
        for &choice in choices {
            let steps = plan.len();
            let is_done = self.player.play(choice, &mut plan);
            made.extend((plan.len() > steps).then_some(choice));
            if is_done {
                return Some((made, plan));
            }
        }
        None
    }
}
