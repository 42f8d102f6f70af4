//! Finds the nodes that a stage's outputs need, and for how long each is needed.

use super::graph::{Graph, Id, Node};
use crate::shader::operation::Operation;

/// A branch of fewer operations than this costs more to skip than to run.
const SMALLEST_BRANCH: usize = 16;

pub(super) struct Schedule {
    pub graph: Graph,
    /// Slots, and the nodes that go in them.
    pub outputs: Vec<(usize, Id)>,
    /// The nodes to run: leaves, and then the rest in the graph's order.
    pub order: Vec<Id>,
    /// The innermost loop or branch around each node, or the one that an `End` ends.
    pub scopes: Vec<Option<Id>>,
    /// The `End` of each loop and branch.
    pub ends: Vec<Id>,
    /// The last node that needs each value; past the graph's end for an output.
    pub last_uses: Vec<Id>,
    live: Vec<bool>,
}

impl Schedule {
    pub fn new(graph: Graph, outputs: Vec<(usize, Id)>) -> Self {
        let len = graph.nodes.len();
        let (mut scopes, mut ends, mut open) = (vec![None; len], vec![0; len], Vec::new());
        for (id, node) in graph.nodes.iter().enumerate().filter(|(_, node)| !node.is_leaf()) {
            scopes[id] = open.last().copied();
            match node {
                Node::Loop(_) | Node::Branch(_) => open.push(id),
                Node::End => open.pop().into_iter().for_each(|start| ends[start] = id),
                _ => {}
            }
        }
        let (order, last_uses, live) = (Vec::new(), vec![0; len], vec![false; len]);
        let mut schedule = Self { graph, outputs, order, scopes, ends, last_uses, live };
        schedule.mark_live();
        schedule.fuse();
        schedule.drop_small_branches();
        let Self { graph, live, order, .. } = &mut schedule;
        order.extend((0..len).filter(|&id| live[id]));
        order.sort_by_key(|&id| !graph.nodes[id].is_leaf());
        schedule.find_last_uses();
        schedule
    }

    /// The loops and branches that are kept around a node, innermost first.
    pub fn around(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(self.scopes[id], |&scope| self.scopes[scope])
            .filter(|&scope| self.live[scope])
    }

    /// The variables that a loop changes, each with its next value.
    pub fn carries(&self, start: Id) -> impl Iterator<Item = (Id, Id)> {
        let before = (0..start).rev().filter(|&id| !self.graph.nodes[id].is_leaf());
        let carries = before.map_while(|id| match self.graph.nodes[id] {
            Node::Carry { next, .. } => Some((id, next)),
            _ => None,
        });
        carries.filter(|&(id, next)| self.live[id] && id != next)
    }

    /// The branches that a value is computed in and needed after, innermost first.
    pub fn escaped(&self, id: Id) -> impl Iterator<Item = Id> {
        self.around(id).take_while(move |&scope| self.last_uses[id] > self.ends[scope])
    }

    fn mark_live(&mut self) {
        let mut waiting: Vec<Id> = self.outputs.iter().map(|output| output.1).collect();
        while let Some(id) = waiting.pop() {
            if !std::mem::replace(&mut self.live[id], true) {
                let node = &self.graph.nodes[id];
                waiting.extend(node.operands().iter().chain(&self.scopes[id]));
                match *node {
                    Node::Carry { next, .. } => {
                        // The loop that gives it that value is the next to start.
                        let is_loop = |&at: &Id| matches!(self.graph.nodes[at], Node::Loop(_));
                        waiting
                            .extend((id..self.live.len()).find(is_loop).into_iter().chain([next]));
                    }
                    Node::Loop(_) | Node::Branch(_) => waiting.push(self.ends[id]),
                    _ => {}
                }
            }
        }
    }

    /// Makes one step of each sum and a product that nothing else uses. The bits stay the same.
    fn fuse(&mut self) {
        let nodes = &mut self.graph.nodes;
        let mut uses = vec![0_u32; nodes.len()];
        self.outputs.iter().for_each(|output| uses[output.1] += 1);
        for (node, _) in nodes.iter().zip(&self.live).filter(|&(_, &live)| live) {
            node.operands().iter().for_each(|&operand| uses[operand] += 1);
            if let &Node::Carry { next, .. } = node {
                uses[next] += 1;
            }
        }
        for id in 0..nodes.len() {
            let Node::Compute(Operation::Add, [a, b, _]) = nodes[id] else { continue };
            for (product, other) in [(b, a), (a, b)] {
                if let Node::Compute(Operation::Multiply, [x, y, _]) = nodes[product]
                    && self.live[id]
                    && uses[product] == 1
                    && self.scopes[product] == self.scopes[id]
                {
                    nodes[id] = Node::Compute(Operation::MultiplyAdd, [x, y, other]);
                    self.live[product] = false;
                    break;
                }
            }
        }
    }

    fn drop_small_branches(&mut self) {
        let mut costs = vec![0; self.live.len()];
        for id in (0..self.live.len()).rev() {
            let (node, within) = (self.graph.nodes[id], costs[id]);
            if let Some(scope) = self.scopes[id].filter(|_| self.live[id]) {
                let heavy = matches!(node, Node::Sample(..) | Node::Loop(_));
                costs[scope] += within + if heavy { SMALLEST_BRANCH } else { 1 };
            }
            if matches!(node, Node::Branch(_)) && within < SMALLEST_BRANCH {
                (self.live[id], self.live[self.ends[id]]) = (false, false);
            }
        }
    }

    fn find_last_uses(&mut self) {
        let mut last_uses = std::mem::take(&mut self.last_uses);
        let mut note = |value: Id, user: Id| {
            // What a loop reads from before it is needed again in its next turn.
            let is_before = |start: Id| value < start || self.graph.nodes[value].is_leaf();
            let is_loop = |start: Id| matches!(self.graph.nodes[start], Node::Loop(_));
            let outermost = self.around(user).filter(|&at| is_loop(at) && is_before(at)).last();
            last_uses[value] = last_uses[value].max(outermost.map_or(user, |at| self.ends[at]));
        };
        for &id in &self.order {
            let node = &self.graph.nodes[id];
            node.operands().iter().for_each(|&operand| note(operand, id));
            if let &Node::Loop(flag) = node {
                let carried = self.carries(id).flat_map(|(carry, next)| [carry, next]);
                carried.chain([flag]).for_each(|value| note(value, self.ends[id]));
            }
        }
        self.outputs.iter().for_each(|output| last_uses[output.1] = self.live.len());
        self.last_uses = last_uses;
    }
}
