//! Replaces derivatives by differences.
//!
//! The cpu back end's lanes are not neighbours, so a value is computed again from the inputs that
//! the next pixel would have. Only what a derivative depends on is left of those copies. The gpu back
//! end runs the same, which also makes derivatives sound inside branches.

use super::graph::{Graph, Id, Node};
use crate::shader::fields::{NORMAL, PIXEL, SMOOTH_NORMAL, VARYING};
use crate::shader::operation::Operation;

/// A graph without slopes, and where each node of `old` is in it. Without pixels, slopes are zero.
pub(super) fn without_slopes(old: &Graph, has_pixels: bool) -> (Graph, Vec<Id>) {
    let (mut graph, mut marks) = (Graph::new(), Vec::new());
    // For each old node: its value here, one pixel along X, and one pixel along Y.
    let mut copies: Vec<[Id; 3]> = Vec::with_capacity(old.nodes.len());
    for (&node, &kind) in old.nodes.iter().zip(&old.kinds) {
        let three = match node {
            Node::Constant(..) | Node::Word(..) => [graph.share(node, kind); 3],
            Node::Input(slot) if !has_pixels => [graph.input(slot); 3],
            Node::Input(slot) => {
                let here = graph.input(slot);
                let [x, y] = [0, 1].map(|axis| {
                    let slope = input_slope(&mut graph, slot, axis);
                    graph.add(here, slope)
                });
                [here, x, y]
            }
            Node::Compute(operation, operands) => [0, 1, 2].map(|copy| {
                let mut own = operands.map(|id| copies[id][copy]);
                if operation == Operation::Merge {
                    own[0] = copies[operands[0]][0];
                }
                graph.compute(operation, &own)
            }),
            Node::Sample(texture, operands) => [0, 1, 2].map(|copy| {
                let own =
                    std::array::from_fn(|at| copies[operands[at]][if at < 2 { copy } else { 0 }]);
                graph.sample(texture, own)[0]
            }),
            Node::Channel(sample, channel) => copies[sample].map(|red| red + channel),
            Node::Slope(axis, value) => {
                let (here, there) = (copies[value][0], copies[value][1 + axis]);
                [if here == there { graph.float(0.0) } else { graph.subtract(there, here) }; 3]
            }
            Node::Carry { first, .. } => copies[first].map(|first| graph.carry(first)),
            Node::Loop(flag) => {
                marks.push(graph.open(Node::Loop(copies[flag][0])));
                Default::default()
            }
            Node::Branch(flag) => {
                marks.push(graph.open(Node::Branch(copies[flag][0])));
                Default::default()
            }
            Node::End => {
                if let Some(mark) = marks.pop() {
                    graph.close(mark);
                }
                Default::default()
            }
        };
        copies.push(three);
    }
    for (node, carries) in old.nodes.iter().zip(&copies) {
        if let &Node::Carry { next, .. } = node {
            carries.iter().zip(copies[next]).for_each(|(&carry, next)| graph.set_next(carry, next));
        }
    }
    (graph, copies.into_iter().map(|three| three[0]).collect())
}

fn input_slope(graph: &mut Graph, slot: usize, axis: usize) -> Id {
    match slot {
        ..VARYING => graph.input(slot + (axis + 1) * VARYING),
        _ if NORMAL.slots().contains(&slot) => {
            graph.input(SMOOTH_NORMAL.slope(axis).at + slot - NORMAL.at)
        }
        _ => graph.float(if slot == PIXEL.at + axis { 1.0 } else { 0.0 }),
    }
}
